//! The meaning of a term at a moment of one trace.
//!
//! Invariant: it shares no code with invar. Time counts along the unrolled trace, and never folds back.

use crate::algebra::{Atom, Integers, Relation, allows, closure, combine, integers, set_of, transpose};
use crate::context::{Bindings, Budget, Meaning, State, Trace};
use crate::scopes::sequence_length;
use crate::sequences;
use crate::syntax::{Command, Declaration, Model, Scope, Term, Word};
use itertools::Itertools;

pub struct Evaluator<'a> {
    pub model: &'a Model,
    pub scope: &'a Scope,
    pub trace: &'a Trace,
    pub budget: &'a Budget,
    /// At least the [`crate::context::laps`] of every term that is evaluated.
    pub laps: usize,
}

impl<'a> Evaluator<'a> {
    pub fn obeys_facts(&self) -> bool {
        let obeys_sig_facts = |now| {
            self.model.sigs.iter().filter_map(|sig| Some((&sig.name, sig.fact.as_ref()?))).all(|(sig, fact)| {
                self.state(now)[sig].iter().all(|this| self.holds(fact, &Bindings::of_this(this[0]), now))
            })
        };
        self.future(0).all(obeys_sig_facts)
            && self.model.facts.iter().all(|fact| self.holds(fact, &Bindings::default(), 0))
    }

    /// Whether the trace is an instance of the `run`, or a counterexample to the `check`.
    pub fn answers(&self, command: &'a Command) -> bool {
        let choices = self.assignments(&command.witnesses, &Bindings::default(), 0);
        choices.iter().any(|(_, bindings)| self.holds(&command.body, bindings, 0) != command.is_check)
    }

    fn integers(&self) -> Integers {
        Integers::of(self.model, self.scope)
    }

    fn state(&self, now: usize) -> &State {
        let Trace { states, loop_start } = self.trace;
        &states[now.checked_sub(*loop_start).map_or(now, |past| loop_start + past % (states.len() - loop_start))]
    }

    /// The moments from `now` until nothing new can happen.
    fn future(&self, now: usize) -> std::ops::Range<usize> {
        let period = self.trace.states.len() - self.trace.loop_start;
        now..now.max(self.trace.loop_start + self.laps * period) + period
    }

    /// The body of a `let` or a call, with what its names stand for.
    fn unfold(&self, term: &'a Term, outer: &Bindings<'a>) -> (&'a Term, Bindings<'a>) {
        let substituted = |value| Meaning::Substituted(value, outer.clone());
        match term {
            Term::Let(name, value, body) => (body, outer.with(name, substituted(value))),
            Term::Call(index, arguments) => {
                let definition = &self.model.definitions[*index];
                let pairs = definition.parameters.iter().zip(arguments);
                let bind = |inner: Bindings<'a>, ((name, _), value): (&'a (String, _), _)| {
                    inner.with(name, substituted(value))
                };
                (&definition.body, pairs.fold(Bindings::default(), bind))
            }
            _ => unreachable!("{term}"),
        }
    }

    fn assignments(
        &self,
        declarations: &'a [Declaration],
        outer: &Bindings<'a>,
        now: usize,
    ) -> Vec<(Vec<Atom>, Bindings<'a>)> {
        let mut found = vec![(Vec::new(), outer.clone())];
        for Declaration { is_disjoint, names, bound } in declarations {
            for (atoms, bindings) in std::mem::take(&mut found) {
                let whole = self.value(bound, &bindings, now);
                let values: Vec<Relation> = match bound {
                    Term::Counted(multiplicity, _) => whole
                        .into_iter()
                        .powerset()
                        .filter(|set| allows(multiplicity, set.len()))
                        .map(Relation::from_iter)
                        .collect(),
                    _ => whole.into_iter().map(|tuple| Relation::from([tuple])).collect(),
                };
                for choice in names.iter().map(|_| &values).multi_cartesian_product() {
                    if !is_disjoint || choice.iter().copied().flatten().all_unique() {
                        let atoms = atoms.iter().chain(choice.iter().copied().flatten().flatten()).copied().collect();
                        let pairs = names.iter().zip(choice);
                        let inner = pairs.fold(bindings.clone(), |inner, (name, value)| {
                            inner.with(name, Meaning::Rigid(value.clone()))
                        });
                        found.push((atoms, inner));
                    }
                }
            }
        }
        found
    }

    pub fn fits(&self, value: &Relation, bound: &'a Term, bindings: &Bindings<'a>, now: usize) -> bool {
        let whole = |term| self.value(term, bindings, now);
        let side_fits = |multiplicity, side: Relation, bound| {
            allows(multiplicity, side.len()) && self.fits(&side, bound, bindings, now)
        };
        value.is_subset(&whole(bound))
            && match bound {
                Term::Counted("seq", _) => sequences::is_sequence(value),
                Term::Counted(multiplicity, _) => allows(multiplicity, value.len()),
                Term::Arrow(left, before, after, right) => {
                    let image = |start: &[Atom]| {
                        value.iter().filter_map(|tuple| Some(tuple.strip_prefix(start)?.to_vec())).collect()
                    };
                    let preimage = |end: &[Atom]| {
                        value.iter().filter_map(|tuple| Some(tuple.strip_suffix(end)?.to_vec())).collect()
                    };
                    whole(left).iter().all(|start| side_fits(after, image(start), right))
                        && whole(right).iter().all(|end| side_fits(before, preimage(end), left))
                }
                _ => true,
            }
    }

    fn holds(&self, term: &'a Term, bindings: &Bindings<'a>, now: usize) -> bool {
        let at = |term, moment| self.holds(term, bindings, moment);
        let value = |term| self.value(term, bindings, now);
        let number = |term| self.integers().sum(&value(term));
        match term {
            Term::Prefix(operator, operand) => match *operator {
                "not" => !at(operand, now),
                "after" => at(operand, now + 1),
                "before" => now > 0 && at(operand, now - 1),
                "always" => self.future(now).all(|moment| at(operand, moment)),
                "eventually" => self.future(now).any(|moment| at(operand, moment)),
                "historically" => (0..=now).all(|moment| at(operand, moment)),
                "once" => (0..=now).any(|moment| at(operand, moment)),
                multiplicity => allows(multiplicity, value(operand).len()),
            },
            Term::Infix(left, operator, right) => {
                // The first moment that settles `until` (for the goal true) or `releases` (for false).
                let settle = |goal: bool, moment| {
                    if at(right, moment) == goal { Some(goal) } else { (at(left, moment) != goal).then_some(!goal) }
                };
                match *operator {
                    "and" => at(left, now) && at(right, now),
                    "or" => at(left, now) || at(right, now),
                    "implies" => !at(left, now) || at(right, now),
                    "iff" => at(left, now) == at(right, now),
                    ";" => at(left, now) && at(right, now + 1),
                    "until" => self.future(now).find_map(|moment| settle(true, moment)).unwrap_or(false),
                    "releases" => self.future(now).find_map(|moment| settle(false, moment)).unwrap_or(true),
                    "since" => (0..=now).rev().find_map(|moment| settle(true, moment)).unwrap_or(false),
                    "triggered" => (0..=now).rev().find_map(|moment| settle(false, moment)).unwrap_or(true),
                    "in" => self.fits(&value(left), right, bindings, now),
                    "!in" => !value(left).is_subset(&value(right)),
                    "=" => value(left) == value(right),
                    "!=" => value(left) != value(right),
                    "<" | "!>=" => number(left) < number(right),
                    ">=" | "!<" => number(left) >= number(right),
                    ">" => number(left) > number(right),
                    "=<" => number(left) <= number(right),
                    _ => unreachable!("{term}"),
                }
            }
            Term::Conditional(condition, then, otherwise) => at(if at(condition, now) { then } else { otherwise }, now),
            Term::Quantified(quantifier, declarations, body) => {
                let choices = self.assignments(declarations, bindings, now);
                let mut truths = choices.iter().map(|(_, inner)| self.holds(body, inner, now));
                match *quantifier {
                    "all" => truths.all(|truth| truth),
                    multiplicity => allows(multiplicity, truths.filter(|&truth| truth).take(2).count()),
                }
            }
            Term::Sequence(predicate, arguments) => sequences::test(predicate, &value(&arguments[0])),
            Term::Name(parameter) if let Some(Meaning::Substituted(formula, outer)) = bindings.get(parameter) => {
                self.holds(formula, outer, now)
            }
            Term::Order(sig, comparison, arguments) => {
                let (left, right) = (value(&arguments[0]), value(&arguments[1]));
                let side = if comparison.starts_with("lt") { "prevs" } else { "nexts" };
                comparison.ends_with('e') && left == right || left.is_subset(&self.ordering(sig, side, &right, now))
            }
            _ => {
                let (body, inner) = self.unfold(term, bindings);
                self.holds(body, &inner, now)
            }
        }
    }

    pub fn value(&self, term: &'a Term, bindings: &Bindings<'a>, now: usize) -> Relation {
        let value = if self.budget.is_spent() { Relation::new() } else { self.compute(term, bindings, now) };
        self.budget.spend(1 + value.len());
        value
    }

    fn compute(&self, term: &'a Term, bindings: &Bindings<'a>, now: usize) -> Relation {
        let value = |term| self.value(term, bindings, now);
        let number = |term| self.integers().sum(&value(term));
        match term {
            Term::Name(name) => self.named(name, bindings, now),
            Term::Own(field) => combine(&self.named("this", bindings, now), ".", &self.state(now)[field]),
            Term::Literal(number) => self.integers().single(*number),
            Term::Text(index) => set_of([Atom::Text(*index)]),
            Term::Prefix("#", operand) => self.integers().single(value(operand).len() as i64),
            Term::Prefix("int", operand) => self.integers().single(number(operand)),
            Term::Prefix("~", operand) => transpose(&value(operand)),
            Term::Prefix("^", operand) => closure(&value(operand)),
            Term::Prefix("*", operand) => &closure(&value(operand)) | &self.named("iden", bindings, now),
            Term::Infix(left, shift @ ("<<" | ">>" | ">>>"), right) => {
                self.integers().calculate(number(left), shift, number(right))
            }
            Term::Infix(left, operator, right) => combine(&value(left), operator, &value(right)),
            Term::Arrow(left, _, _, right) => combine(&value(left), "->", &value(right)),
            Term::Counted("seq", set) => combine(&self.named("seq/Int", bindings, now), "->", &value(set)),
            Term::Counted(_, set) => value(set),
            Term::Sequence(function, arguments) => {
                sequences::apply(function, &arguments.iter().map(value).collect_vec(), sequence_length(self.scope))
            }
            Term::Prime(operand) => self.value(operand, bindings, now + 1),
            Term::Conditional(condition, then, otherwise) => {
                value(if self.holds(condition, bindings, now) { then } else { otherwise })
            }
            Term::Quantified(_, declarations, body) => {
                let choices = self.assignments(declarations, bindings, now);
                self.integers()
                    .single(choices.iter().map(|(_, inner)| self.integers().sum(&self.value(body, inner, now))).sum())
            }
            Term::Comprehension(declarations, body) => {
                let choices = self.assignments(declarations, bindings, now).into_iter();
                choices.filter(|(_, inner)| self.holds(body, inner, now)).map(|(tuple, _)| tuple).collect()
            }
            Term::Arithmetic(function, arguments) => match &arguments[..] {
                [left, right] => self.integers().calculate(number(left), function, number(right)),
                _ => self.integers().select(function, &integers(&value(&arguments[0])).collect_vec()),
            },
            Term::Order(sig, function, arguments) => {
                self.ordering(sig, function, &arguments.first().map(value).unwrap_or_default(), now)
            }
            _ => {
                let (body, inner) = self.unfold(term, bindings);
                self.value(body, &inner, now)
            }
        }
    }

    fn named(&self, name: &str, bindings: &Bindings<'a>, now: usize) -> Relation {
        match (bindings.get(name), name) {
            (Some(Meaning::Rigid(value)), _) => value.clone(),
            (Some(Meaning::Substituted(term, outer)), _) => self.value(term, outer, now),
            (None, "none") => Relation::new(),
            (None, "Int") => set_of(self.integers().all().map(Atom::Int)),
            (None, "seq/Int") => set_of((0..sequence_length(self.scope)).map(sequences::index)),
            (None, "String") => set_of((0..self.scope.strings).map(Atom::Text)),
            (None, "iden") => self.named("univ", bindings, now).iter().map(|atom| atom.repeat(2)).collect(),
            (None, "univ") => {
                let sigs = &self.model.sigs;
                let atoms = self.model.tops().flat_map(|top| &self.state(now)[&sigs[top].name]).map(|atom| atom[0]);
                let ordered = sigs.iter().positions(|sig| sig.is_ordered || sig.is_enum && sig.is_abstract);
                let built_in = &self.named("Int", bindings, now) | &self.named("String", bindings, now);
                &set_of(atoms.chain(ordered.map(Atom::Ordering))) | &built_in
            }
            (None, _) => self.state(now)[name.trim_start_matches('@')].clone(),
        }
    }

    fn ordering(&self, sig: &str, function: Word, set: &Relation, now: usize) -> Relation {
        let next = &self.state(now)[&format!("{sig}/next")];
        match function {
            "next" => next.clone(),
            "prev" => transpose(next),
            "nexts" => combine(set, ".", &closure(next)),
            "prevs" => combine(&closure(next), ".", set),
            "min" => set - &self.ordering(sig, "nexts", set, now),
            "max" => set - &self.ordering(sig, "prevs", set, now),
            "first" => self.ordering(sig, "min", &self.state(now)[sig], now),
            "last" => self.ordering(sig, "max", &self.state(now)[sig], now),
            _ => unreachable!("{function}"),
        }
    }
}
