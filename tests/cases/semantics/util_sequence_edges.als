-- Arguments that are empty, or lie outside the sequence.
open util/sequence[E] as q
sig E {}
check subseq_ends_inside { all s, t: Seq, i, j: SeqIdx | q/subseq[s, t, i, j] implies j in q/inds[s] } expect 0
run subseq_to_the_end { some s, t: Seq | q/subseq[s, t, q/firstIdx, q/finalIdx] } expect 1
run subseq_without_start { some s, t: Seq, j: SeqIdx | q/subseq[s, t, none, j] } expect 0
run subseq_without_end { some s, t: Seq, i: SeqIdx | q/subseq[s, t, i, none] } expect 0
run subseq_without_either { some s, t: Seq | q/subseq[s, t, none, none] and q/isEmpty[t] } expect 1
run add_nothing { some s, t: Seq | q/add[s, none, t] } expect 0
run insert_nothing { some s, t: Seq, i: SeqIdx | q/insert[s, i, none, t] } expect 0
run insert_nowhere { some s, t: Seq, e: E | q/insert[s, none, e, t] } expect 0
run insert_past_the_end { some s, t: Seq, e: E | q/isEmpty[s] and q/insert[s, q/finalIdx, e, t] } expect 0
run copy_to_nowhere { some s, t: Seq | not q/isEmpty[s] and q/copy[s, t, none] } expect 0
run starts_with_a_set { some disj s, t: Seq | q/first[s] != q/first[t] and one q/first[t] and one q/first[s] and q/startsWith[s + t, s] } expect 0
