//! The operators that the evaluator knows, and the modules that provide them.
//!
//! Invariant: no parameter of a primitive is an operator.

use crate::answer::Datum;
use crate::source::Span;
use crate::tla::model::{Expr, Form, Node, Op};

#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    Plain(Op),
    Negated(Op),
    Greater,
    AtMost,
    Minus,
    Truth(bool),
    Booleans,
    /// `TLCGet`, which is a statistic for some keys.
    Register,
    Statistic,
    Unsupported,
}

use Primitive::{Negated, Plain, Unsupported};

/// A name, its arity and its meaning.
pub type Row = (&'static str, usize, Primitive);

#[rustfmt::skip]
pub const BUILT_IN: &[Row] = &[
    ("=", 2, Plain(Op::Equal)), ("#", 2, Negated(Op::Equal)), (r"\in", 2, Plain(Op::In)),
    (r"\notin", 2, Negated(Op::In)), (r"/\", 2, Plain(Op::And)), (r"\/", 2, Plain(Op::Or)), ("~", 1, Plain(Op::Not)),
    ("=>", 2, Plain(Op::Implies)), ("<=>", 2, Plain(Op::Iff)),
    ("TRUE", 0, Primitive::Truth(true)), ("FALSE", 0, Primitive::Truth(false)), ("BOOLEAN", 0, Primitive::Booleans),
    ("STRING", 0, Plain(Op::Strings)), (r"\subseteq", 2, Plain(Op::Subseteq)), (r"\cup", 2, Plain(Op::Union)),
    (r"\cap", 2, Plain(Op::Intersection)), (r"\", 2, Plain(Op::Difference)), (r"\X", 2, Plain(Op::Product)),
    ("SUBSET", 1, Plain(Op::PowerSet)), ("UNION", 1, Plain(Op::BigUnion)), ("DOMAIN", 1, Plain(Op::Domain)),
    ("'", 1, Plain(Op::Prime)), ("UNCHANGED", 1, Plain(Op::Unchanged)), ("ENABLED", 1, Plain(Op::Enabled)),
    ("[]", 1, Plain(Op::Always)), ("<>", 1, Plain(Op::Eventually)), ("~>", 2, Plain(Op::LeadsTo)),
    (r"\cdot", 2, Plain(Op::Compose)), ("-+->", 2, Unsupported),
];

#[rustfmt::skip]
const BY_MODULE: &[(&str, &[Row])] = &[
    ("Naturals", &[
        ("Nat", 0, Plain(Op::Naturals)), ("+", 2, Plain(Op::Add)), ("-", 2, Plain(Op::Subtract)),
        ("*", 2, Plain(Op::Multiply)), ("^", 2, Plain(Op::Power)), (r"\div", 2, Plain(Op::Divide)),
        ("%", 2, Plain(Op::Modulo)), ("..", 2, Plain(Op::Range)), ("<", 2, Plain(Op::Less)),
        (">", 2, Primitive::Greater), ("<=", 2, Primitive::AtMost), (">=", 2, Negated(Op::Less)),
    ]),
    ("Integers", &[("Int", 0, Plain(Op::Integers)), ("-.", 1, Primitive::Minus)]),
    ("Reals", &[("Real", 0, Unsupported), ("/", 2, Unsupported), ("Infinity", 0, Unsupported)]),
    ("Sequences", &[
        ("Seq", 1, Plain(Op::Sequences)), ("Len", 1, Plain(Op::Length)), (r"\o", 2, Plain(Op::Concatenate)),
        ("Append", 2, Plain(Op::Append)), ("Head", 1, Plain(Op::Head)), ("Tail", 1, Plain(Op::Tail)),
        ("SubSeq", 3, Plain(Op::SubSequence)),
    ]),
    ("FiniteSets", &[("Cardinality", 1, Plain(Op::Cardinality)), ("IsFiniteSet", 1, Plain(Op::IsFiniteSet))]),
    ("TLC", &[
        ("@@", 2, Plain(Op::Merge)), ("Assert", 2, Plain(Op::Assert)), ("ToString", 1, Plain(Op::ToString)),
        ("Print", 2, Plain(Op::Print)), ("TLCGet", 1, Primitive::Register), ("TLCSet", 2, Unsupported),
        ("RandomElement", 1, Unsupported), ("JavaTime", 0, Primitive::Statistic), ("Any", 0, Unsupported),
    ]),
];

/// Modules for files, pictures and chance. A spec may name their operators, as in an `ALIAS`, but not evaluate them.
#[rustfmt::skip]
const FOR_TOOLS: &[(&str, &[(&str, usize)])] = &[
    ("CSV", &[("CSVWrite", 3), ("CSVWriteRecord", 4), ("CSVRead", 3), ("CSVRecords", 1)]),
    ("IOUtils", &[
        ("IOSerialize", 3), ("IODeserialize", 2), ("Serialize", 3), ("Deserialize", 2), ("IOExec", 1), ("IOEnvExec", 2),
        ("IOExecTemplate", 2), ("IOEnvExecTemplate", 3), ("IOEnv", 0), ("atoi", 1), ("zeroPadN", 2),
    ]),
    ("Json", &[
        ("ToJson", 1), ("ToJsonArray", 1), ("ToJsonObject", 1), ("JsonSerialize", 2), ("JsonDeserialize", 1),
        ("ndJsonSerialize", 2), ("ndJsonDeserialize", 1),
    ]),
    ("Randomization", &[("RandomSubset", 2), ("RandomSetOfSubsets", 3), ("TestRandomSetOfSubsets", 3)]),
    ("SVG", &[
        ("Line", 5), ("Circle", 4), ("Rect", 5), ("Text", 4), ("Image", 6), ("Group", 2), ("Svg", 2), ("SVGElem", 4),
        ("SVGElemToString", 1), ("SVGDoc", 6), ("SVGSerialize", 3), ("NodeOfRingNetwork", 5),
        ("NodesOfDirectedMultiGraph", 3), ("PointOnLine", 3),
    ]),
    ("TLCExt", &[
        ("AssertEq", 2), ("AssertError", 2), ("Trace", 0), ("CounterExample", 0), ("ToTrace", 1), ("TLCModelValue", 1),
        ("TLCDefer", 1), ("TLCNoOp", 1), ("TLCCache", 2), ("TLCFP", 1), ("PickSuccessor", 1),
    ]),
];

fn is_key_of_statistic(key: &Node) -> bool {
    const KEYS: [&str; 6] = ["diameter", "distinct", "duration", "generated", "level", "queue"];
    matches!(&key.form, Form::Literal(Datum::Text(key)) if KEYS.contains(&&*key.text))
}

pub fn is_for_tools(module: &str) -> bool {
    FOR_TOOLS.iter().any(|entry| entry.0 == module)
}

/// The primitives of a bundled module.
pub fn rows_of(module: &str) -> impl Iterator<Item = Row> {
    let evaluated = BY_MODULE.iter().filter(move |entry| entry.0 == module).flat_map(|entry| entry.1).copied();
    let named = FOR_TOOLS.iter().filter(move |entry| entry.0 == module).flat_map(|entry| entry.1);
    evaluated.chain(named.map(|&(name, arity)| (name, arity, Unsupported)))
}

pub fn built_in(name: &str) -> Option<&'static Row> {
    BUILT_IN.iter().find(|row| row.0 == name)
}

/// The standard module that has a primitive of this name.
pub fn provider(name: &str) -> Option<&'static str> {
    BY_MODULE.iter().find(|(_, rows)| rows.iter().any(|row| row.0 == name)).map(|entry| entry.0)
}

impl Primitive {
    pub fn apply(self, name: &str, mut operands: Vec<Expr>, span: Span) -> Expr {
        if matches!(self, Primitive::Greater | Primitive::AtMost) {
            operands.reverse();
        }
        let form = match self {
            Plain(op) => Form::Apply(op, operands),
            Negated(op) => Form::Apply(Op::Not, vec![Plain(op).apply(name, operands, span)]),
            Primitive::Greater => Form::Apply(Op::Less, operands),
            Primitive::AtMost => return Negated(Op::Less).apply(name, operands, span),
            Primitive::Minus => {
                operands.insert(0, Node::new(Form::Literal(Datum::Integer(0)), span));
                Form::Apply(Op::Subtract, operands)
            }
            Primitive::Truth(truth) => Form::Literal(Datum::Truth(truth)),
            Primitive::Booleans => Form::Literal(Datum::set([false, true].map(Datum::Truth))),
            Primitive::Register if is_key_of_statistic(&operands[0]) => Form::Statistic(format!("`{name}`")),
            Primitive::Statistic => Form::Statistic(format!("`{name}`")),
            Primitive::Register | Unsupported => Form::Unsupported(format!("`{name}`")),
        };
        Node::new(form, span)
    }
}
