// Sequences as relations from the ordered atoms of SeqIdx to their elements.
module util/seqrel[elem]

open util/ordering[SeqIdx] as ord

sig SeqIdx {}

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

// Takes each index to the one that lies as far beyond `start` as it lies beyond the first.
private fun offsetBy[start: SeqIdx]: SeqIdx -> SeqIdx {
  { from, to: SeqIdx | to not in ord/prevs[start] and fun/sameSize[ord/prevs[from], ord/prevs[to] - ord/prevs[start]] }
}

pred isSeq[s: SeqIdx -> elem] {
  s in SeqIdx -> lone elem
  inds[s].(ord/prev) in inds[s]
}
pred isEmpty[s: SeqIdx -> elem] { no s }
pred hasDups[s: SeqIdx -> elem] { some e: elem | not lone s.e }

fun elems[s: SeqIdx -> elem]: set elem { SeqIdx.s }
fun first[s: SeqIdx -> elem]: lone elem { firstIdx.s }
fun last[s: SeqIdx -> elem]: lone elem { lastIdx[s].s }

fun inds[s: SeqIdx -> elem]: set SeqIdx { s.elem }
fun indsOf[s: SeqIdx -> elem, e: elem]: set SeqIdx { s.e }
fun idxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/min[s.e] }
fun lastIdxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/max[s.e] }
fun lastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/max[s.elem] }
// Empty when the sequence is full.
fun afterLastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/min[SeqIdx - s.elem] }

fun rest[s: SeqIdx -> elem]: SeqIdx -> elem { (ord/next).s }
fun butlast[s: SeqIdx -> elem]: SeqIdx -> elem { (SeqIdx - lastIdx[s]) <: s }
// Leaves a full sequence as it is.
fun add[s: SeqIdx -> elem, e: elem]: SeqIdx -> elem { s ++ afterLastIdx[s] -> e }
fun setAt[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { s ++ i -> e }

// These two drop what does not fit.
fun insert[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem {
  (ord/prevs[i] <: s) + i -> e + (ord/nexts[i] <: (ord/prev).s)
}
fun append[s, t: SeqIdx -> elem]: SeqIdx -> elem {
  finalIdx in inds[s] => s else s + ~(offsetBy[lastIdx[s].(ord/next)]).t
}

fun delete[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem { (ord/prevs[i] <: s) + (ord/next).(ord/nexts[i] <: s) }
// Both ends are included. An end that is empty sets no limit.
fun subseq[s: SeqIdx -> elem, start, end: SeqIdx]: SeqIdx -> elem { offsetBy[start].(s - (ord/nexts[end] <: s)) }
