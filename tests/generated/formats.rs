//! Each output format of `exec` on generated models.
//!
//! Invariant: output is read by a parser that is not invar's, wherever there is one to hand.

use crate::case::Case;
use crate::models::Recipe;
use crate::seeds;
use itertools::Itertools;
use roxmltree::Document;

const PROJECTING_THEME: &str = r#"<alloy><view><projection><type name="S0"/></projection></view></alloy>"#;

/// The file of each command, if it has one, and the context for a failure.
fn files(case: &Case, format: &str) -> (Vec<Option<Vec<u8>>>, String) {
    let run = case.folder.solve("exec", &["-t", format, "-o", format]).decided();
    let paths = std::fs::read_dir(case.folder.path(format)).into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = paths.collect_vec();
    let file_of = |index: usize| {
        let path =
            paths.iter().find(|path| path.file_stem().unwrap().to_str().unwrap().ends_with(&format!("-c{index}")));
        path.map(|path| std::fs::read(path).unwrap())
    };
    ((0..case.commands.len()).map(file_of).collect(), run.context)
}

fn check_dimacs(case: &Case) {
    let (files, context) = files(case, "dimacs");
    for (index, (file, truth)) in files.into_iter().zip(&case.truths).enumerate() {
        let mut solver = varisat::Solver::new();
        solver.add_dimacs_cnf(&file.expect(&context)[..]).expect(&context);
        assert_eq!(solver.solve().unwrap(), truth.shortest.is_some(), "{context}command {index}");
    }
}

/// `is_right` gets the text of each instance, and the number of its states.
fn check_instances(case: &Case, format: &str, is_right: impl Fn(&str, usize) -> bool) {
    let (files, context) = files(case, format);
    for (index, (file, truth)) in files.into_iter().zip(&case.truths).enumerate() {
        let text = file.map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(text.is_some(), truth.shortest.is_some(), "{context}command {index}");
        if let Some((text, states)) = text.zip(truth.shortest) {
            assert!(is_right(&text, states), "{context}command {index}\n{text}");
        }
    }
}

/// One element for each state, in which every reference to a signature leads to one.
fn is_alloy_xml(text: &str, states: usize) -> bool {
    let Ok(document) = Document::parse(text) else { return false };
    let instances = document.descendants().filter(|node| node.has_tag_name("instance")).collect_vec();
    instances.len() == states
        && instances.iter().all(|instance| {
            let sigs = instance.children().filter(|node| node.has_tag_name("sig"));
            let ids = sigs.filter_map(|sig| sig.attribute("ID")).collect_vec();
            let mut references = instance.descendants().filter_map(|node| {
                if node.has_tag_name("type") { node.attribute("ID") } else { node.attribute("parentID") }
            });
            ids.iter().all_unique() && references.all(|id| ids.contains(&id))
        })
}

fn is_svg(text: &str, _: usize) -> bool {
    let has_numbers = !text.contains("NaN") && !text.contains("inf\"");
    has_numbers && Document::parse(text).is_ok_and(|document| document.root_element().has_tag_name("svg"))
}

fn is_dot(text: &str, _: usize) -> bool {
    text.starts_with("digraph") && text.matches('{').count() == text.matches('}').count()
}

/// Whether each command fails: the rule for the exit status.
fn failures(case: &Case) -> Vec<bool> {
    let pairs = case.commands.iter().zip(&case.truths);
    pairs.map(|(command, truth)| case.classes.is_empty() || truth.shortest.is_some() == command.is_check).collect()
}

fn check_junit(case: &Case) {
    let run = case.folder.solve("exec", &["-t", "junit"]).decided();
    let document = Document::parse(&run.stdout).expect(&run.context);
    let tests = document.descendants().filter(|node| node.has_tag_name("testcase")).collect_vec();
    assert!(tests.iter().map(|test| test.attribute("name")).all_unique(), "{}", run.context);
    let failed = tests.iter().map(|test| test.children().any(|child| child.has_tag_name("failure"))).collect_vec();
    assert_eq!(failed, failures(case), "{}", run.context);
}

fn check_whole_report(case: &Case, flags: &[&str]) {
    let run = case.folder.solve("exec", flags);
    assert_eq!(run.status, i32::from(failures(case).contains(&true)), "{}", run.context);
    assert!((0..case.commands.len()).all(|index| run.stdout.contains(&format!("c{index}"))), "{}", run.context);
}

#[test]
fn every_format_is_well_formed_and_has_the_verdict() {
    for seed in seeds(12) {
        let case = Case::new(seed, Recipe::mixed(seed));
        check_dimacs(&case);
        check_junit(&case);
        check_instances(&case, "xml", is_alloy_xml);
        check_instances(&case, "svg", is_svg);
        check_instances(&case, "dot", is_dot);
        check_whole_report(&case, &["-t", "text", "--explain", "--eval", "univ"]);
        check_whole_report(&case, &["-t", "html"]);
        std::fs::write(case.folder.path("projected.thm"), PROJECTING_THEME).unwrap();
        check_whole_report(&case, &["-t", "html", "--theme", "projected.thm"]);
        // These two refuse some commands or all, which must not be a crash.
        for format in ["aiger", "itf"] {
            case.folder.solve("exec", &["-t", format, "-o", format]);
        }
    }
}
