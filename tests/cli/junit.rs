//! `-t junit`.
//!
//! Invariant: the output is read by an XML parser, never matched as text.

use crate::harness::{Folder, exec};

#[test]
fn each_command_is_a_case_and_a_broken_file_an_error() {
    let model = "sig A { s: String }\nrun fine {}\ncheck broken { A.s != \"<&]]>\u{1}\" }";
    let run = Folder::with_model(model)
        .and("<bad>.als", "sig {")
        .invar(&["exec", "model.als", "<bad>.als", "-t", "junit"])
        .exits(2);
    let document = roxmltree::Document::parse(&run.stdout).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases: Vec<_> = cases
        .map(|case| {
            (
                case.attribute("classname").unwrap(),
                case.attribute("name").unwrap(),
                case.first_element_child().map(|child| child.tag_name().name()),
            )
        })
        .collect();
    assert_eq!(
        cases,
        [
            ("model.als", "run fine", Some("system-out")),
            ("model.als", "check broken", Some("failure")),
            ("<bad>.als", "load", Some("error"))
        ]
    );
}

/// The name and the text of each case.
fn cases(model: &str, flags: &[&str]) -> Vec<(String, String)> {
    let run = exec(model, &[&["-t", "junit"], flags].concat());
    let document = roxmltree::Document::parse(&run.stdout).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let text = |case: roxmltree::Node| case.first_element_child().unwrap().text().unwrap().to_owned();
    cases.map(|case| (case.attribute("name").unwrap().to_owned(), text(case))).collect()
}

#[test]
fn no_two_cases_have_one_name() {
    let names = |model, flags| cases(model, flags).into_iter().map(|case| case.0).collect::<Vec<_>>();
    let model = "sig A {}\nassert few { lone A }\ncheck few for 1\ncheck few for 2\ncheck few for 3";
    assert_eq!(names(model, &[]), ["check few", "check few (2)", "check few (3)"]);
    assert_eq!(names("sig A {}\nrun show {} for 1", &["-r", "0"]), ["run show", "run show (2)"]);
}

#[test]
fn a_pass_carries_its_bounds_its_doubts_and_its_proof() {
    let text = cases("var sig A {}\nfact { always no A }\ncheck { always no A } for 2", &["--prove"]).remove(0).1;
    for words in ["proved", "2 A, 4 Int, 1.. steps", "`A` is empty in every instance"] {
        assert!(text.contains(words), "{text}");
    }
}
