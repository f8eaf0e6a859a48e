//! What `-o` leaves on disk, and flags that name something in the model.
//!
//! Invariant: a folder of results never holds an answer that the last run contradicts.

use crate::harness::{Folder, entries, exec, exec_json};
use serde_json::json;

fn names(folder: &Folder) -> Vec<String> {
    entries(&folder.path("out")).iter().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn a_dash_is_standard_output() {
    let folder = Folder::with_model("sig A {}\nrun {}");
    folder.invar(&["exec", "model.als", "-o", "-"]).exits(0).prints("instance found");
    folder.invar(&["man", "-o", "-"]).exits(0).prints(".SH NAME");
    assert!(!folder.path("-").exists());
}

#[test]
fn the_picture_of_a_counterexample_goes_when_it_does() {
    let model = "sig A {}\ncheck few { lone A }\nrun show { some A }";
    let folder = Folder::with_model(model).and("out/mine.svg", "").and("out/model-0-few-mine.svg", "");
    let draw = |flags: &[&str]| folder.invar(&[&["exec", "model.als", "-t", "svg", "-o", "out"], flags].concat());
    let mine = ["mine.svg", "model-0-few-mine.svg"];
    draw(&["-c", "few", "-r", "0"]).exits(1);
    assert_eq!(names(&folder), [mine[0], "model-0-few-1.svg", "model-0-few-2.svg", mine[1]]);
    draw(&[]).exits(1);
    assert_eq!(names(&folder), [mine[0], mine[1], "model-0-few.svg", "model-1-show.svg"]);
    draw(&["-c", "few", "--scope", "A=1"]).exits(0);
    assert_eq!(names(&folder), [mine[0], mine[1], "model-1-show.svg"]);

    draw(&["-c", "few"]).exits(1);
    std::fs::write(folder.path("model.als"), "sig A {}\nrun first {}\nrun show {}\ncheck few { A in A }").unwrap();
    draw(&["-c", "few"]).exits(0);
    assert_eq!(names(&folder), [mine[0], mine[1], "model-1-show.svg"], "the command has moved");
}

#[test]
fn no_other_file_goes() {
    let long = "a".repeat(70);
    let mine = ["model-0-safe-2026.json", "model-2026-safe.json"];
    let folder = Folder::with_model(format!("sig A {{}}\nrun safe {{}}\nrun {long}1 {{}}\nrun {long}2 {{}}"));
    let folder = mine.iter().fold(folder, |folder, name| folder.and(&format!("out/{name}"), ""));
    for command in ["*", "0", "1"] {
        folder.invar(&["exec", "model.als", "-t", "json", "-o", "out", "-c", command]).exits(0);
        assert_eq!(names(&folder).len(), 5);
    }
}

#[test]
fn a_name_that_does_not_exist_is_refused_even_on_a_pass() {
    let model = "sig Node { link: lone Node }\ncheck safe { all n: Node | lone n.link }";
    for wrong in ["Nod", "Nod$0", "n.lnk", "$safe_m", "Node.link.link.link +"] {
        exec(model, &["--eval", wrong]).exits(2).says("--eval:1:");
    }
    for right in ["Node$0.link", "n.link", "$safe_n in Node", "{ m: Node | m = n }", "#Node"] {
        exec(model, &["--eval", right]).exits(0);
    }
    Folder::with_model(model).invar(&["serve", "model.als", "-c", "saef"]).exits(2).says("did you mean `safe`?");
}

#[test]
fn a_minimal_instance_does_not_rest_on_the_cells_of_the_first_search() {
    let line =
        exec_json("sig A { f: set A }\ncheck { all a: A | some a.f }", &["--minimal"]).exits(1).lines().remove(0);
    let state = &line["instances"][0]["states"][0];
    assert_eq!((&state["A"], &state["A.f"]), (&json!([["A$0"]]), &json!([])));
}
