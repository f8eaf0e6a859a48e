---- MODULE TLC ----
\* @@, Assert, Print and ToString are primitive.
\* TLCGet, TLCSet, RandomElement, JavaTime and Any can be named, but not evaluated.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

key :> value == [x \in {key} |-> value]
PrintT(out) == Print(out, TRUE)
TLCEval(value) == value
Permutations(S) == {f \in [S -> S] : \A y \in S : \E x \in S : f[x] = y}

\* Each item in turn moves to the left for as long as it is `Before` its neighbour.
\* So under `<` ties keep their order, and under `<=` they are reversed, as in TLC.
SortSeq(s, Before(_, _)) ==
  LET sorted[n \in 0..Len(s)] ==
        IF n = 0 THEN <<>> ELSE
        LET front == sorted[n - 1]
            place == n - (CHOOSE moves \in 0..(n - 1) : moves = n - 1 \/ ~Before(s[n], front[n - 1 - moves]))
        IN [i \in 1..n |-> IF i < place THEN front[i] ELSE IF i = place THEN s[n] ELSE front[i - 1]]
  IN sorted[Len(s)]
====
