//! The forms that generated expressions take.
//!
//! A type is a word: `b` truth value, `i` integer, `w` wide integer, `t` string, `m` model value and
//! `o` integer or `Nil`, after any of `S` set, `Q` sequence, `F` function on `Procs`, `G` function on some
//! integers, `R` record and `P` pair. In a form, `$` and a type is a hole; `?` is a hole that also sees the
//! bound name `&`. `T` is the rest of the form's own type, and `U` is any type.
//!
//! Invariant: a form in [`TOTAL`] has a value whenever its holes have.

/// The type, the type of `&`, and the text.
pub type Form = (&'static str, &'static str, &'static str);

pub const PREAMBLE: &str = r#"EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANTS Procs, p1, p2, Nil
Words == {"b", "a", "c"}
RECURSIVE Sum(_), Halvings(_), Backwards(_)
Sum(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Sum(S \ {e})
Halvings(n) == IF n <= 0 THEN 0 ELSE 1 + Halvings(n \div 2)
Backwards(s) == IF s = <<>> THEN s ELSE Append(Backwards(Tail(s)), Head(s))
triangle[n \in Nat] == IF n = 0 THEN 0 ELSE n + triangle[n - 1]
Twice(Op(_), v) == Op(Op(v))
Short(S) == {<<>>} \cup [1..1 -> S] \cup [1..2 -> S]
Ranked(S) == IF S = {} THEN {} ELSE {CHOOSE e \in S : TRUE}
"#;

pub const CONSTANTS: &str = "CONSTANTS Procs = {p1, p2} p1 = p1 p2 = p2 Nil = Nil\n";

#[rustfmt::skip]
pub const LITERALS: &[(&str, &[&str])] = &[
    ("b", &["TRUE", "FALSE"]), ("i", &["0", "1", "2", "3", "(-1)", "1", "2"]), ("w", &["0", "7", "41", "(-9)", "60"]),
    ("t", &["\"a\"", "\"b\"", "\"c\""]), ("m", &["p1", "p2"]), ("o", &["Nil", "$i"]),
    ("ST", &["{}", "{$T}", "{$T, $T}"]), ("QT", &["<<>>", "<<$T>>", "<<$T, $T>>"]),
    ("FT", &["(p1 :> $T @@ p2 :> $T)"]), ("GT", &["<<>>", "(0 :> $T)", "(2 :> $T @@ 1 :> $T)"]),
    ("RT", &["[val |-> $T, on |-> $b]", "[on |-> $b, val |-> $T]"]), ("PT", &["<<$T, $m>>"]),
];

/// The values that a variable may have. Here `$T` is those of `T`.
#[rustfmt::skip]
pub const UNIVERSES: &[(&str, &str)] = &[
    ("b", "BOOLEAN"), ("i", "(-1..3)"), ("w", "(-9..60)"), ("t", "Words"), ("m", "Procs"), ("o", r"((0..2) \cup {Nil})"),
    ("S", "(SUBSET $T)"), ("Q", "Short($T)"), ("F", "[Procs -> $T]"), ("G", r"(UNION {[D -> $T] : D \in SUBSET (0..2)})"),
    ("R", "[val : $T, on : BOOLEAN]"), ("P", r"($T \X Procs)"),
];

/// Small changes to a variable `VAR` that make for long paths.
#[rustfmt::skip]
pub const NUDGES: &[(&str, &str)] = &[
    ("b", "~VAR"), ("i", "(VAR + 1) % 4"), ("w", "(VAR * 5 + $i) % 61"), ("T", "$T"),
    ("ST", r"VAR \cup {$T}"), ("QT", "IF Len(VAR) < 2 THEN Append(VAR, $T) ELSE Tail(VAR)"),
    ("FT", "[VAR EXCEPT ![$m] = $T]"), ("GT", "($i % 3) :> $T @@ VAR"),
];

#[rustfmt::skip]
pub const TOTAL: &[Form] = &[
    ("T", "", "IF $b THEN $T ELSE $T"), ("T", "", "CASE $b -> $T [] $b -> $T [] OTHER -> $T"),
    ("T", "U", "LET & == $U IN ?T"), ("T", "", "$FT[$m]"), ("T", "", "$RT.val"), ("T", "", "$PT[1]"),
    ("T", "QT", "LET & == $QT IN IF & = <<>> THEN $T ELSE Head(&)"),
    ("T", "QT", "LET & == $QT IN IF Len(&) > 0 THEN &[Len(&)] ELSE $T"),
    ("T", "GT", r"LET & == $GT IN IF 1 \in DOMAIN & THEN &[1] ELSE $T"),
    ("T", "T", r"CHOOSE & \in $ST \cup {$T} : TRUE"), ("T", "T", "Twice(LAMBDA & : ?T, $T)"),

    ("b", "", r"$b /\ $b"), ("b", "", r"$b \/ $b"), ("b", "", "~$b"), ("b", "", "$b => $b"), ("b", "", "$b <=> $b"),
    ("b", "", "$U = $U"), ("b", "", "$U # $U"), ("b", "", "$U = $U"), ("b", "", "$i < $i"), ("b", "", "$w >= $w"),
    ("b", "", r"$U \in $SU"), ("b", "", r"$U \notin $SU"), ("b", "", r"$SU \subseteq $SU"), ("b", "", "$RU.on"),
    ("b", "U", r"\A & \in $SU : ?b"), ("b", "U", r"\E & \in $SU : ?b"), ("b", "", r"$w \in Nat"),
    ("b", "", r"$QU \in Seq($SU)"), ("b", "", r"$SU \in SUBSET $SU"), ("b", "", r"$FU \in [Procs -> $SU]"),
    ("b", "", r"$GU \in [$Si -> $SU]"), ("b", "", r"$RU \in [val : $SU, on : $Sb]"), ("b", "", r"$PU \in $SU \X $Sm"),
    ("b", "", r"$w \in $w..$w"), ("b", "", r"$Fi \in [$Sm -> Nat \ $Si]"), ("b", "", r"$o \in {Nil} \cup Nat"),
    ("b", "U", r"\E <<&, &p>> \in $SPU : ?b \/ &p = $m"), ("b", "w", r"\E & \in $w..$w : ?b"),
    ("b", "", "IsFiniteSet(IF $b THEN Nat ELSE $Si)"), ("b", "", "PrintT($U)"),

    ("i", "", "$i + $i"), ("i", "", "$i - $i"), ("i", "", "$i * $i"), ("i", "", "-$i"), ("i", "", "$w % 3"),
    ("i", "", r"$i \div 2"), ("i", "", r"$w \div 17"), ("i", "", "($i + 1) % 4"), ("i", "", "Cardinality($SU)"),
    ("i", "", "Len($QU)"), ("i", "", "Sum($Si)"), ("i", "", "Halvings($w)"), ("i", "", "triangle[$i % 3]"),
    ("i", "o", "LET & == $o IN IF & = Nil THEN $i ELSE &"), ("i", "", "2 ^ ($i % 3)"),
    ("i", "i", r"LET &f[& \in 0..2] == IF & = 0 THEN $i ELSE &f[& - 1] + ?i IN &f[$i % 3]"),
    ("w", "", "$w + $w"), ("w", "", "$w - $i"), ("w", "", "$w * $i"), ("w", "", "$i"), ("w", "", "($w * 7 + 3) % 59"),
    ("w", "w", r"LET & == $w IN IF & = 0 THEN 1 ELSE $w \div &"), ("w", "w", "LET & == $w IN IF & > 0 THEN $w % & ELSE &"),
    ("w", "", "Sum($Sw)"), ("m", "", "$PU[2]"), ("o", "", "IF $b THEN Nil ELSE $i"),
    ("t", "t", r#"LET & == $t IN CASE & = "a" -> "b" [] & = "b" -> "c" [] OTHER -> $t"#),

    ("ST", "", r"$ST \cup $ST"), ("ST", "", r"$ST \cup {$T}"), ("ST", "", r"$ST \cap $ST"), ("ST", "", r"$ST \ $ST"),
    ("ST", "T", r"{& \in $ST : ?b}"), ("ST", "U", r"{?T : & \in $SU}"), ("ST", "", "UNION $SST"), ("ST", "", "Ranked($ST)"),
    ("ST", "QT", r"LET & == $QT IN {&[&k] : &k \in DOMAIN &}"), ("ST", "U", r"UNION {?ST : & \in $SU}"),
    ("Si", "", "($i % 3)..($i % 5)"), ("Si", "", "DOMAIN $QU"), ("Si", "", "DOMAIN $GU"), ("Sm", "", "DOMAIN $FU"),
    ("St", "", "Words"), ("SST", "", "SUBSET {$T, $T}"), ("SSm", "", "SUBSET $Sm"), ("SFT", "", "[Procs -> {$T, $T}]"),
    ("SPT", "", r"$ST \X $Sm"), ("SRT", "", "[val : $ST, on : $Sb]"), ("SGT", "", r"[$Si \cap (0..2) -> {$T, $T}]"),

    ("QT", "", "Append($QT, $T)"), ("QT", "", r"$QT \o $QT"), ("QT", "", "Backwards($QT)"),
    ("QT", "QT", "LET & == $QT IN IF & # <<>> THEN Tail(&) ELSE &"), ("QT", "T", "SelectSeq($QT, LAMBDA & : ?b)"),
    ("QT", "QT", "LET & == $QT IN SubSeq(&, 1 + ($i % 2), Len(&) - ($i % 2))"), ("QT", "i", r"[& \in 1..($i % 3) |-> ?T]"),
    ("QT", "", "[$QT EXCEPT ![$i] = $T]"), ("Qi", "", "SortSeq($Qi, <)"),
    ("Qi", "", "SortSeq($Qi, LAMBDA &a, &b : &a % 2 <= &b % 2)"),
    ("FT", "m", r"[& \in Procs |-> ?T]"), ("FT", "", "[$FT EXCEPT ![$m] = $T]"),
    ("FT", "T", "[$FT EXCEPT ![$m] = LET & == @ IN ?T, ![$m] = @]"), ("FRT", "", "[$FRT EXCEPT ![$m].val = $T]"),
    ("FQT", "", "[$FQT EXCEPT ![$m] = Append(@, $T)]"), ("FT", "", "$m :> $T @@ $FT"),
    ("GT", "i", r"[& \in $Si |-> ?T]"), ("GT", "", "$i :> $T @@ $GT"), ("GT", "", "$GT @@ $GT"), ("GT", "", "$QT"),
    ("GT", "", "[$GT EXCEPT ![$i] = $T]"),
    ("RT", "", "[$RT EXCEPT !.val = $T]"), ("RT", "", "[$RT EXCEPT !.on = ~@]"), ("PT", "", "[$PT EXCEPT ![1] = $T]"),
];

#[rustfmt::skip]
pub const PARTIAL: &[Form] = &[
    ("T", "", "Head($QT)"), ("T", "", "$QT[$i]"), ("T", "", "$GT[$i]"), ("T", "T", r"CHOOSE & \in $ST : ?b"),
    ("T", "", "CASE $b -> $T [] $b -> $T"), ("i", "", r"$i \div $i"), ("w", "", "$w % $w"), ("i", "", "$o + 1"),
    ("QT", "", "Tail($QT)"), ("QT", "", "SubSeq($QT, $i, $i)"), ("b", "", r#"Assert($b, "no")"#),
    ("b", "", r"(IF $b THEN $t ELSE $i) \in $Si"), ("b", "", "<<IF $b THEN $t ELSE $i>> = $Qi"),
    ("i", "", "Cardinality(IF $b THEN Nat ELSE $Si)"),
];
