//! Writes a generated model as Alloy text.
//!
//! Invariant: every compound term has brackets, so its meaning does not rest on precedence.

use crate::syntax::{Column, Command, Declaration, Definition, Model, Place, Scope, Term};
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let list = |terms: &[Term]| terms.iter().join(", ");
        match self {
            Term::Name(name) | Term::Own(name) => write!(out, "{name}"),
            Term::Literal(number) if *number < 0 => write!(out, "({number})"),
            Term::Literal(number) => write!(out, "{number}"),
            Term::Text(index) => write!(out, "\"text{index}\""),
            Term::Prefix("int", operand) => write!(out, "(int[{operand}])"),
            Term::Prefix(operator, operand) => write!(out, "({operator} {operand})"),
            Term::Infix(left, "[]", right) => write!(out, "({right}[{left}])"),
            Term::Infix(left, operator, right) => write!(out, "({left} {operator} {right})"),
            Term::Prime(operand) => write!(out, "({operand}')"),
            Term::Conditional(condition, then, otherwise) => write!(out, "({condition} => {then} else {otherwise})"),
            Term::Quantified(word, variables, body) => write!(out, "({word} {} | {body})", variables.iter().join(", ")),
            Term::Comprehension(variables, body) => write!(out, "{{{} | {body}}}", variables.iter().join(", ")),
            Term::Let(name, value, body) => write!(out, "(let {name} = {value} | {body})"),
            Term::Call(index, arguments) if arguments.is_empty() => write!(out, "d{index}"),
            Term::Call(index, arguments) => write!(out, "(d{index}[{}])", list(arguments)),
            Term::Arithmetic(function, arguments) => write!(out, "(integer/{function}[{}])", list(arguments)),
            Term::Order(sig, function, arguments) if arguments.is_empty() => write!(out, "o{sig}/{function}"),
            Term::Order(sig, function, arguments) => write!(out, "(o{sig}/{function}[{}])", list(arguments)),
            Term::Sequence(function, arguments) => write!(out, "(sq/{function}[{}])", list(arguments)),
            Term::Arrow(left, before, after, right) => write!(out, "({left} {before} -> {after} {right})"),
            Term::Counted(multiplicity, set) => write!(out, "{multiplicity} {set}"),
        }
    }
}

impl Display for Declaration {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}: {}", when(self.is_disjoint, "disj "), self.names.join(", "), self.bound)
    }
}

fn when(is_written: bool, text: &str) -> &str {
    if is_written { text } else { "" }
}

impl Model {
    /// All but the opens and the commands.
    pub fn paragraphs(&self) -> Vec<String> {
        let sigs = (0..self.sigs.len()).filter_map(|sig| self.sig_text(sig));
        let definitions = (0..self.definitions.len()).map(|index| self.definition_text(index));
        let facts = self.facts.iter().map(|fact| format!("fact {{ {fact} }}"));
        sigs.chain(definitions).chain(facts).collect()
    }

    fn definition_text(&self, index: usize) -> String {
        let Definition { is_macro, parameters, result, body } = &self.definitions[index];
        if *is_macro {
            let names = parameters.iter().map(|(name, _)| name).join(", ");
            return format!("let d{index}{} {{ {body} }}", when(!names.is_empty(), &format!("[{names}]")));
        }
        let parameters =
            parameters.iter().map(|(name, columns)| format!("{name}: {}", self.type_text(columns))).join(", ");
        match result {
            Some(result) => format!("fun d{index}[{parameters}]: {} {{ {body} }}", self.type_text(result)),
            None => format!("pred d{index}[{parameters}] {{ {body} }}"),
        }
    }

    fn type_text(&self, columns: &[Column]) -> String {
        let product = columns.iter().map(|&column| self.column_name(column)).join(" -> ");
        format!("{}{product}", when(columns.len() == 1, "set "))
    }

    fn sig_text(&self, index: usize) -> Option<String> {
        let sig = &self.sigs[index];
        if sig.is_enum {
            let members = self.children(index).map(|member| &self.sigs[member].name).join(", ");
            return (sig.place == Place::Top).then(|| format!("enum {} {{ {members} }}", sig.name));
        }
        let place = match sig.place {
            Place::Top => String::new(),
            Place::Extends(parent) => format!(" extends {}", self.sigs[parent].name),
            Place::In(parent) => format!(" in {}", self.sigs[parent].name),
        };
        let mut fields = self.fields.iter().filter(|field| field.owner == index).map(|field| {
            let sign = if field.is_defined { " =" } else { ":" };
            let disjoint = when(field.is_disjoint, "disj ");
            format!("{}{}{sign} {disjoint}{}", when(field.is_var, "var "), field.name, field.bound)
        });
        let multiplicity = when(sig.multiplicity != "set", sig.multiplicity);
        let words = [when(sig.is_var, "var"), when(sig.is_abstract, "abstract"), multiplicity, "sig"];
        let words = words.iter().filter(|word| !word.is_empty()).join(" ");
        let fact = sig.fact.as_ref().map_or(String::new(), |fact| format!(" {{ {fact} }}"));
        Some(format!("{words} {}{place} {{ {} }}{fact}", sig.name, fields.join(", ")))
    }

    /// One line.
    pub fn command_text(&self, index: usize, command: &Command, scope: &Scope) -> String {
        let mut parts = Vec::new();
        for (sig, limit) in self.sigs.iter().zip(&scope.limits) {
            parts
                .extend(limit.map(|limit| format!("{}{} {}", when(limit.is_exact, "exactly "), limit.atoms, sig.name)));
        }
        parts.extend(scope.is_bitwidth_written.then(|| format!("{} Int", scope.bitwidth)));
        parts.extend(scope.sequence_length.map(|length| format!("{length} seq")));
        parts.extend((scope.strings > 0).then(|| format!("exactly {} String", scope.strings)));
        if self.is_temporal {
            parts.push(format!("{}..{} steps", scope.fewest_states, scope.most_states));
        }
        let scope = format!("for {}{}{}", scope.overall, when(!parts.is_empty(), " but "), parts.join(", "));
        let Command { is_check, witnesses, body } = command;
        if witnesses.is_empty() {
            format!("{} c{index} {{ {body} }} {scope}\n", if *is_check { "check" } else { "run" })
        } else {
            format!("pred c{index}[{}] {{ {body} }} run c{index} {scope}\n", witnesses.iter().join(", "))
        }
    }
}
