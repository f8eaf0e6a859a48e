// Sequences as relations from 0, 1, 2, ... to their elements. The `seq` keyword opens this module.
module util/sequniv

// Unlike `prevs` and `nexts`, these hold for a computed index that lies outside the bitwidth.
private fun below[i: Int]: set Int { { n: Int | some i and n < integer/max[i] } }
private fun above[i: Int]: set Int { { n: Int | some i and n > integer/min[i] } }

pred isSeq[s: Int -> univ] {
  s in seq/Int -> lone univ
  (s.univ).(integer/prev) & seq/Int in s.univ
}
pred isEmpty[s: Int -> univ] { no s }
pred hasDups[s: Int -> univ] { some e: Int.s | not lone s.e }

fun elems[s: Int -> univ]: set Int.s { seq/Int.s }
fun first[s: Int -> univ]: lone Int.s { 0.s }
fun last[s: Int -> univ]: lone Int.s { lastIdx[s].s }

fun inds[s: Int -> univ]: set Int { s.univ }
fun indsOf[s: Int -> univ, e: univ]: set Int { s.e }
fun idxOf[s: Int -> univ, e: univ]: lone Int { integer/min[s.e] }
fun lastIdxOf[s: Int -> univ, e: univ]: lone Int { integer/max[s.e] }
fun lastIdx[s: Int -> univ]: lone Int { integer/max[s.univ] }
// Empty when the sequence is full.
fun afterLastIdx[s: Int -> univ]: lone Int { integer/min[seq/Int - s.univ] }

fun rest[s: Int -> univ]: s { seq/Int <: (integer/next).s }
fun butlast[s: Int -> univ]: s { (seq/Int - lastIdx[s]) <: s }
// Leaves a full sequence as it is.
fun add[s: Int -> univ, e: univ]: s + seq/Int -> e { s ++ afterLastIdx[s] -> e }
fun setAt[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e { s ++ i -> e }

// These two drop what does not fit.
fun insert[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e {
  seq/Int <: ((below[i] <: s) + i -> e + (above[i] <: (integer/prev).s))
}
fun append[s, t: Int -> univ]: s + t {
  some s => s + { to, from: seq/Int | to = from fun/add (lastIdx[s] fun/add 1) }.t else t
}

fun delete[s: Int -> univ, i: Int]: s { (below[i] <: s) + (integer/next).(above[i] <: s) }
// Both ends are included. An end that is empty sets no limit.
fun subseq[s: Int -> univ, start, end: Int]: s {
  { to, from: seq/Int | from = to fun/add start and from not in above[end] }.s
}
