-- A computed index keeps its place among the integers, outside the bitwidth too.
sig E {}
one sig H { s: seq E }
check deletePastTheEnd { H.s.delete[plus[7, 2]] = H.s } expect 0
check insertPastTheEnd { all e: E | H.s.insert[plus[7, 2], e] = H.s } expect 0
check subseqPastTheEnd { H.s.subseq[0, plus[7, 2]] = H.s } expect 0
check subseqBeforeTheStart { no H.s.subseq[0, minus[-8, 2]] } expect 0
