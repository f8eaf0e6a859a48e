-- Arguments that are empty, or lie outside the sequence.
sig E {}
one sig H { s: seq E }
check subseq_without_end { H.s.subseq[0, none] = H.s } expect 0
check subseq_up_to_the_first_free_index { H.s.subseq[0, H.s.afterLastIdx] = H.s } expect 0
check subseq_without_start { H.s.subseq[none, 1] = H.s.subseq[0, 1] } expect 0
check subseq_to_the_least_end { H.s.subseq[0, 1 + 2] = H.s.subseq[0, 1] } expect 0
check subseq_before_the_start { all e: E | (0 -> e).subseq[-1, 0] = 1 -> e and no H.s.subseq[0, -1] } expect 0
check append_to_empty_keeps_all { all e: E | (none -> none).append[6 -> e] = 6 -> e } expect 0
check past_the_end { H.s.delete[6] = H.s and all e: E | H.s.insert[6, e] = H.s } expect 0
check nowhere { no H.s.delete[none] and all e: E | no H.s.insert[none, e] } expect 0
