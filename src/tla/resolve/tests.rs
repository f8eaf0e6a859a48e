//! Checks what specs and configs resolve to.
//!
//! Invariant: each test loads files of its own, and the first of them is the main module.

use crate::source::Sources;
use crate::tla::load::bundled_modules;
use crate::tla::model::{Expr, Form};
use crate::tla::{Model, load};
use itertools::Itertools;

fn model(modules: &[(&str, &str)], config: &str, query: &str) -> Result<Model, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(format!("{name}.tla"));
    for (name, body) in modules {
        std::fs::write(path(name), format!("---- MODULE {name} ----\n{body}\n====")).unwrap();
    }
    let main = path(modules[0].0);
    std::fs::write(main.with_extension("cfg"), config).unwrap();
    load(&main, None, &[query.to_owned()], &mut Sources::default())
        .map_err(|errors| [Some(&errors[0].message), errors[0].help.as_ref()].into_iter().flatten().join("; "))
}

/// A call is shown with the body of its definition, in braces.
fn show(model: &Model, expr: &Expr) -> String {
    let head = match &expr.form {
        Form::Literal(datum) => datum.to_string(),
        Form::Variable(index) => model.variables[*index].clone(),
        Form::Mapped(_, value) | Form::Passed(_, value) => return show(model, value),
        Form::Local(local, _) => model.locals[*local].clone(),
        Form::Call(id, _) => {
            format!("{}{{{}}}", model.definitions[*id].name, show(model, &model.definitions[*id].body))
        }
        Form::Apply(op, _) => format!("{op:?}"),
        Form::Let(..) => "Let".to_owned(),
        other => panic!("no test shows {other:?}"),
    };
    let operands = expr.children().into_iter().map(|child| show(model, child)).join(", ");
    if operands.is_empty() { head } else { format!("{head}({operands})") }
}

fn meaning(modules: &[(&str, &str)], config: &str, query: &str) -> String {
    model(modules, config, query).map_or_else(|error| error, |model| show(&model, &model.queries[0]))
}

#[test]
fn instances_substitute_and_take_their_parameters_first() {
    let cell = ("Cell", "CONSTANT K VARIABLE v Set(n) == v' = <<K, n>>");
    let modules = [("M", "VARIABLES v, w I(k) == INSTANCE Cell WITH K <- k, v <- w"), cell];
    assert_eq!(meaning(&modules, "", "I(1)!Set(2)"), "I!Set{Equal(Prime(w), Tuple(k, n))}(1, 2)");
    assert_eq!(
        meaning(&modules, "", "LET K == 3 J == INSTANCE Cell IN J!Set(4)"),
        "Let(3, J!Set{Equal(Prime(v), Tuple(K, n))}(K, 4))"
    );
}

#[test]
fn a_diamond_has_one_copy_and_instances_assume_nothing() {
    let top = ("M", "EXTENDS L, R I == INSTANCE Base AXIOM FALSE");
    let modules = [top, ("L", "EXTENDS Base"), ("R", "EXTENDS Base"), ("Base", "VARIABLE v\nASSUME TRUE")];
    let model = model(&modules, "", "v").unwrap();
    assert_eq!(model.variables, ["v"]);
    assert_eq!(model.assumptions.iter().map(|one| &one.name).collect_vec(), ["Base:3"]);
}

#[test]
fn a_config_replaces_constants_definitions_and_standard_operators() {
    let main = ("M", "EXTENDS Naturals CONSTANT N Few == {1} I == INSTANCE Lib");
    let modules = [main, ("Lib", "Size == 9")];
    let config = "CONSTANTS N = {-1, m} Nat <- Few Size <- [Lib] Few";
    assert_eq!(
        meaning(&modules, config, "<<N, Nat, I!Size, m>>"),
        "Tuple(N{{m, -1}}, Nat{Few{SetOf(1)}}, I!Size{Few{SetOf(1)}}, m)"
    );
}

#[test]
fn a_replacement_reaches_into_instances_only_from_the_original() {
    let lib = ("Lib", "CONSTANT K D == 1 Uses == D");
    let config = "CONSTANTS K = 0 D = 2";
    assert_eq!(
        meaning(&[("M", "EXTENDS Lib I == INSTANCE Lib"), lib], config, "<<D, I!Uses, I!D>>"),
        "Tuple(D{2}, I!Uses{I!D{2}}, I!D{1})"
    );
    assert_eq!(meaning(&[("M", "CONSTANT K INSTANCE Lib"), lib], config, "<<D, Uses>>"), "Tuple(D{2}, Uses{D{1}})");
}

#[test]
fn subexpression_names_see_a_chain_as_nested() {
    let modules = [("M", "List == /\\ 1\n        /\\ 2\n        /\\ 3\nChain == 1 /\\ 2 /\\ 3")];
    assert_eq!(meaning(&modules, "", "<<List!2, Chain!2, Chain!1!2>>"), "Tuple(List!2{2}, Chain!2{3}, Chain!1!2{2})");
}

#[test]
fn texts_are_ranked_as_tlc_meets_them() {
    let main = ("M", r#"EXTENDS Lib, Naturals CONSTANT K S == {"own", "late", "b", "a"} late == 1"#);
    let model = model(&[main, ("Lib", r#"inner == "imported""#)], "CONSTANT K = {z, y}", "K").unwrap();
    let ranks = ["z", "y", "late", "inner", "a", "b", "imported", "own"].map(|text| model.ranks[text]);
    assert!(ranks.is_sorted(), "{ranks:?}");
}

#[test]
fn a_module_can_stand_within_another_or_after_it() {
    let nested = "A == 1 ---- MODULE In ---- B == A ==== INSTANCE In";
    assert_eq!(meaning(&[("M", nested)], "", "B"), "B{A{1}}");
    assert_eq!(meaning(&[("M", "EXTENDS After ==== prose ---- MODULE After ---- B == 2")], "", "B"), "B{2}");
}

#[test]
fn every_bundled_module_resolves() {
    let body = format!("EXTENDS {}", bundled_modules().join(", "));
    assert_eq!(meaning(&[("M", &body)], "", "1 >= 2"), "Not(Less(1, 2))");
}

#[test]
fn errors_name_their_cause() {
    for (body, config, expected) in [
        ("Total == 1 A == Totl", "", "`Totl` is not defined; did you mean `Total`?"),
        ("A == 1 + 1", "", "`+` is not defined; add `Naturals` to `EXTENDS`"),
        ("F(x) == x A == F", "", "`F` takes 1 argument, but is given 0"),
        (r"VARIABLE x A == \E x \in {} : x", "", "`x` already has a meaning"),
        ("RECURSIVE F(_)", "", "`F` is declared `RECURSIVE`, but never defined"),
        ("EXTENDS Integer", "", "there is no module `Integer`; did you mean `Integers`?"),
        ("INSTANCE M", "", "module `M` depends on itself"),
        ("CONSTANT N", "", "the config gives the constant `N` no value; add `CONSTANT N = ...` to it"),
        ("Init == TRUE", "INIT Init", "a config needs either `SPECIFICATION`, or both `INIT` and `NEXT`"),
        ("", "SPECIFICATON Spec", "unexpected `SPECIFICATON`; did you mean `SPECIFICATION`?"),
    ] {
        assert_eq!(meaning(&[("M", body)], config, "1"), expected);
    }
}

#[test]
fn instances_cannot_multiply_without_limit() {
    let level = |n: usize| (format!("M{n}"), format!("CONSTANT K I == INSTANCE M{} WITH K <- <<K, K>>", n + 1));
    let levels = (0..40).map(level).chain([("M40".to_owned(), "CONSTANT K".to_owned())]).collect_vec();
    let modules = levels.iter().map(|(name, body)| (name.as_str(), body.as_str())).collect_vec();
    assert!(meaning(&modules, "CONSTANT K = 1", "1").ends_with("which is the limit"));
}
