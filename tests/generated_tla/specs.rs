//! Writes whole specs with their configs.
//!
//! Invariant: a spec has finitely many states and one check, so one verdict and one length describe it.

use crate::expressions::{Writer, universe};
use crate::grammar::{CONSTANTS, PREAMBLE};

const SMALL_TYPES: &[&str] = &["i", "i", "b", "t", "m", "o", "Sm", "Fb"];
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "i", "w", "w", "Si", "St", "So", "SSm", "SPb", "SRm", "Qi", "Qm", "Qo", "QSm", "Fi", "Fo", "FSm", "FQb", "FRb", "Gb", "Gm",
    "Ri", "RQm", "Pt", "SFb",
];
const ACTIONS: [&str; 3] = ["A", "B", "C"];

#[rustfmt::skip]
const TEMPORAL: &[&str] = &[
    "<>$b", "[]<>$b", "<>[]$b", "$b ~> $b", "[]($b => <>[]$b)", r"[]<>$b \/ <>[]$b", "[]<>$b => []<>$b", "[]<><<A>>_vars",
    "<>[][B]_vars", "WF_vars(C)", "SF_vars(A)", r"\A & \in Procs : <>?b", "<>[]~ENABLED <<B>>_vars", r"\E & \in Procs : []<>?b",
];

pub struct Spec {
    pub module: String,
    pub config: String,
}

fn spec(body: &str, config: &str) -> Spec {
    Spec { module: format!("---- MODULE Spec ----\n{PREAMBLE}{body}====\n"), config: format!("{CONSTANTS}{config}") }
}

/// Its invariant says that an expression of the variables agrees with a table made from constants.
pub fn tabled(seed: u64) -> Spec {
    let mut writer = Writer::new(seed);
    let (first, second) = (writer.any(TYPES), writer.any(SMALL_TYPES));
    writer.names = vec![("a".to_owned(), first.to_owned()), ("c".to_owned(), second.to_owned())];
    let kind = writer.any_type();
    let (expression, xs, ys) = (writer.expression(&kind, 3), universe(first), universe(second));
    let body = format!(
        "VARIABLES x, y\nE(a, c) == {expression}\nTable == [a \\in {xs}, c \\in {ys} |-> E(a, c)]\n\
         Init == x \\in {xs} /\\ y \\in {ys}\nNext == UNCHANGED <<x, y>>\nCheck == E(x, y) = Table[x, y]\n"
    );
    spec(&body, "INIT Init NEXT Next INVARIANT Check CHECK_DEADLOCK FALSE\n")
}

impl Writer {
    fn formula(&mut self, text: &'static str) -> String {
        self.fill(("b", "m", text), "b", 2)
    }

    fn assignment(&mut self, name: &str, kind: &str) -> String {
        match self.rng.u8(..12) {
            8.. => format!("{name}' = ({})", self.nudged(name, kind)),
            0..3 => format!("UNCHANGED {name}"),
            3 => format!("{name}' \\in {}", self.expression(&format!("S{kind}"), 2)),
            4 => {
                let (condition, value) = (self.expression("b", 1), self.expression(kind, 2));
                format!("(IF {condition} THEN {name}' = {value} ELSE {name}' = {name})")
            }
            5 => format!("({name}' = {} \\/ {name}' = {})", self.expression(kind, 1), self.expression(kind, 2)),
            _ => format!("{name}' = {}", self.expression(kind, 2)),
        }
    }

    /// A later conjunct may read what an earlier one gave.
    fn assignments(&mut self, variables: &[(String, String)]) -> String {
        let Some(((name, kind), rest)) = variables.split_first() else { return "TRUE".to_owned() };
        let own = self.assignment(name, kind);
        let others = match self.rng.u8(..4) {
            0 => self.binding(&format!("{name}'"), kind, |this| this.assignments(rest)),
            _ => self.assignments(rest),
        };
        format!("{own} /\\ {others}")
    }

    fn action(&mut self, variables: &[(String, String)]) -> String {
        let (name, kind) = (self.fresh_name(), self.any_type());
        let set =
            if kind.len() == 1 && kind != "w" { universe(&kind) } else { self.expression(&format!("S{kind}"), 2) };
        let body = self.binding(&name, &kind, |this| {
            // TLC goes on to both sides of a disjunction in an action, unless it is inside a value.
            let guard = if this.rng.u8(..3) == 0 { this.formula(r"$b = TRUE /\ ") } else { String::new() };
            guard + &this.assignments(variables)
        });
        format!("\\E {name} \\in {set} : {body}")
    }

    /// The formula `Check`, and the config's line for it.
    fn check(&mut self) -> (String, &'static str) {
        match self.rng.u8(..10) {
            0..3 => (self.formula(r"Init \/ $b \/ $b"), "INVARIANT Check"),
            3 => (self.formula(r"Init \/ (ENABLED A => $b) \/ ENABLED <<B>>_x"), "INVARIANT Check"),
            4 | 5 => ("TRUE".to_owned(), ""),
            6 => (self.formula(r"[][$b \/ $b' \/ A]_vars"), "PROPERTY Check"),
            _ => {
                let text = self.any(TEMPORAL);
                (self.formula(text), "PROPERTY Check")
            }
        }
    }
}

pub fn machine(seed: u64) -> Spec {
    let mut writer = Writer::new(seed);
    let kinds = [writer.any(TYPES), writer.any(SMALL_TYPES), writer.any(SMALL_TYPES)];
    let mut variables: Vec<_> = ["x", "y", "z"].into_iter().zip(kinds).map(|(a, b)| (a.into(), b.to_owned())).collect();
    let conjoined = |parts: Vec<String>| parts.join(r" /\ ");
    let bounds = variables.iter().map(|(name, kind)| format!("{name} \\in {}", universe(kind))).collect();
    let starts = variables
        .iter()
        .map(|(name, kind)| format!("{name} \\in {{{}, {}}}", writer.expression(kind, 0), writer.expression(kind, 0)));
    let mut body = format!(
        "VARIABLES x, y, z\nvars == <<x, y, z>>\nBounded == {}\nInit == {}\n",
        conjoined(bounds),
        conjoined(starts.collect())
    );
    (writer.names, writer.allows_errors) = (variables.clone(), writer.rng.u8(..5) == 0);
    let (check, line) = writer.check();
    let is_constrained = line != "PROPERTY Check" && writer.rng.u8(..3) == 0;
    let (mut fairness, bound) = (String::new(), if is_constrained { "" } else { r" /\ Bounded' = TRUE" });
    for name in ACTIONS {
        writer.rng.shuffle(&mut variables);
        body += &format!("{name} == ({}){bound}\n", writer.action(&variables));
        fairness += &writer.any(&["", r" /\ WF_vars(&)", r" /\ SF_vars(&)", r" /\ WF_x(&)"]).replace('&', name);
    }
    let next = writer.any(&[r"A \/ B \/ C", r"A \/ B \/ C", r"A \/ B \/ (~ENABLED A /\ C)"]);
    body += &format!("Next == {next}\nSpec == Init /\\ [][Next]_vars{fairness}\nCheck == {check}\n");
    let mut config =
        format!("SPECIFICATION Spec\n{line}\nCHECK_DEADLOCK {}\n", ["FALSE", "TRUE"][line.is_empty() as usize]);
    if is_constrained {
        body += &format!("Lawful == {}\n", writer.formula(r"$b \/ $b'"));
        config += writer.any(&["CONSTRAINT Bounded\n", "CONSTRAINT Bounded\nACTION_CONSTRAINT Lawful\n"]);
    }
    if writer.rng.u8(..3) == 0 {
        body = as_instance(&body, writer.any(&["u1, y <- u2, z <- u3", "u3, y <- u1, z <- u2"]));
    }
    spec(&body, &config)
}

/// The same spec, as an instance of a module within it.
fn as_instance(body: &str, substitutes: &str) -> String {
    format!("---- MODULE Inner ----\n{body}====\nVARIABLES u1, u2, u3\nINSTANCE Inner WITH x <- {substitutes}\n")
}
