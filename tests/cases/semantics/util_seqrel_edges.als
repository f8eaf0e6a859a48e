-- Arguments that are empty, or are not sequences.
open util/seqrel[E] as q
open util/ordering[SeqIdx] as ord
sig E {}
one sig H { s: SeqIdx -> lone E }
let second = ord/next[q/firstIdx]
check subseq_without_start { all j: SeqIdx | q/subseq[H.s, none, j] = q/subseq[H.s, q/firstIdx, j] } expect 0
check subseq_without_end { all i: SeqIdx | q/subseq[H.s, i, none] = q/subseq[H.s, i, q/finalIdx] } expect 0
check subseq_backwards { no q/subseq[H.s, q/finalIdx, q/firstIdx] } expect 0
check append_after_a_gap { all e: E | q/append[second -> e, q/firstIdx -> e] = (second + q/finalIdx) -> e } expect 0
check append_to_full { all e: E | q/append[SeqIdx -> e, H.s] = SeqIdx -> e } expect 0
check nowhere { no q/delete[H.s, none] and all e: E | no q/insert[H.s, none, e] } expect 0
