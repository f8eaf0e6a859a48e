// Sequences as atoms. No two have the same contents, and an operation whose result
// does not fit in SeqIdx is false.
module util/sequence[elem]

open util/ordering[SeqIdx] as ord

sig SeqIdx {}
sig Seq { seqElems: SeqIdx -> lone elem } { (seqElems.elem).(ord/prev) in seqElems.elem }

fact { all disj s, t: Seq | s.seqElems != t.seqElems }

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

// Takes each index to the one that lies as far beyond `start` as it lies beyond the first.
private fun offsetBy[start: SeqIdx]: SeqIdx -> SeqIdx {
  { from, to: SeqIdx | ord/gte[to, start] and fun/sameSize[ord/prevs[from], ord/prevs[to] - ord/prevs[start]] }
}

fun at[s: Seq, i: SeqIdx]: lone elem { i.(s.seqElems) }
fun elems[s: Seq]: set elem { SeqIdx.(s.seqElems) }
fun first[s: Seq]: lone elem { at[s, firstIdx] }
fun last[s: Seq]: lone elem { at[s, lastIdx[s]] }

fun inds[s: Seq]: set SeqIdx { s.seqElems.elem }
fun indsOf[s: Seq, e: elem]: set SeqIdx { s.seqElems.e }
fun idxOf[s: Seq, e: elem]: lone SeqIdx { ord/min[indsOf[s, e]] }
fun lastIdxOf[s: Seq, e: elem]: lone SeqIdx { ord/max[indsOf[s, e]] }
fun lastIdx[s: Seq]: lone SeqIdx { ord/max[inds[s]] }
fun afterLastIdx[s: Seq]: lone SeqIdx { ord/min[SeqIdx - inds[s]] }

pred isEmpty[s: Seq] { no s.seqElems }
pred hasDups[s: Seq] { some e: elem | not lone indsOf[s, e] }
pred noDuplicates { no s: Seq | hasDups[s] }

// Every sequence that fits has an atom.
pred allExist {
  some s: Seq | isEmpty[s]
  all s: Seq, e: elem | some afterLastIdx[s] implies some longer: Seq | this/add[s, e, longer]
}
// The atoms are exactly the sequences without repeats.
pred allExistNoDuplicates {
  noDuplicates
  some s: Seq | isEmpty[s]
  all s: Seq, e: elem - elems[s] | some afterLastIdx[s] implies some longer: Seq | this/add[s, e, longer]
}

private pred isOneLonger[out, s: Seq] { one inds[out] - inds[s] }

pred startsWith[s, prefix: Seq] { inds[prefix] <: s.seqElems = prefix.seqElems }
pred rest[s, out: Seq] { some s.seqElems and out.seqElems = (ord/next).(s.seqElems) }
pred add[s: Seq, e: elem, out: Seq] {
  isOneLonger[out, s]
  out.seqElems = s.seqElems + afterLastIdx[s] -> e
}
pred setAt[s: Seq, i: SeqIdx, e: elem, out: Seq] { out.seqElems = s.seqElems ++ i -> e }
pred insert[s: Seq, i: SeqIdx, e: elem, out: Seq] {
  isOneLonger[out, s]
  at[out, i] = e
  ord/prevs[i] <: out.seqElems = ord/prevs[i] <: s.seqElems
  ord/nexts[i] <: out.seqElems = ord/nexts[i] <: (ord/prev).(s.seqElems)
}
// s occurs in out, from index i on.
pred copy[s, out: Seq, i: SeqIdx] { s.seqElems = inds[s] <: offsetBy[i].(out.seqElems) }
pred append[s, t, out: Seq] {
  startsWith[out, s]
  t.seqElems = offsetBy[afterLastIdx[s]].(out.seqElems)
}
// Both ends are included, and lie inside s.
pred subseq[s, out: Seq, start, end: SeqIdx] {
  ord/lte[start, end]
  end in inds[s] and (some end implies some start)
  out.seqElems = offsetBy[start].((end + ord/prevs[end]) <: s.seqElems)
}
