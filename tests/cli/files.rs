//! Files as editors and operating systems write them.
//!
//! Invariant: an encoding or a line ending changes neither a verdict nor a place in a message.

use crate::harness::{Folder, exec, exec_json, tla_folder};

fn encodings(text: &str) -> [(&'static str, Vec<u8>); 6] {
    let (marked, crlf) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    [
        ("UTF-8 with a byte order mark", marked.clone().into()),
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE with CRLF", utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes)),
    ]
}

#[test]
fn every_encoding_gives_the_same_answers() {
    for (encoding, bytes) in encodings("sig Café {} -- a comment ends with its line\nrun déjà { one Café }\n") {
        assert_eq!(exec_json(bytes, &[]).exits(0).column("name"), ["déjà"], "{encoding}");
    }
}

#[test]
fn every_encoding_gives_the_same_message() {
    let model = "sig Café {}\n\nrun { some Café + Tea }\n";
    let plain = exec(model, &[]).exits(2).says("model.als:3:19");
    for (encoding, bytes) in encodings(model) {
        assert_eq!(exec(bytes, &[]).exits(2).stderr, plain.stderr, "{encoding}");
    }
}

#[test]
fn bytes_that_do_not_decode_matter_only_outside_comments() {
    exec(b"-- caf\xe9\nrun {}", &[]).exits(0);
    exec(b"sig Caf\xe9 {}\nrun {}", &[]).exits(2).says("model.als:1:8");
}

#[test]
fn a_path_that_cannot_be_read_is_named() {
    let folder = Folder::with_model("").and("folder/inner.als", "");
    for path in ["absent.als", "folder"] {
        folder.invar(&["exec", path]).exits(2).says(&format!("cannot read `{path}`"));
    }
}

#[test]
fn modules_are_found_beside_the_model_in_any_encoding() {
    for (encoding, bytes) in encodings("module parts/wheel\nsig Wheel {}\n") {
        let folder = Folder::with_model("")
            .and("my cars/car.als", "open parts/wheel\nrun { some Wheel }")
            .and("my cars/parts/wheel.als", bytes);
        let run = folder.invar(&["exec", "my cars/car.als", "-t", "json"]).exits(0);
        assert_eq!(run.column("outcome"), ["sat"], "{encoding}");
    }
}

#[test]
fn a_tla_spec_and_its_config_are_read_in_any_encoding() {
    let body = "VARIABLE x \\* größer\nInit == x = 0\nNext == /\\ x < 5\n        /\\ x' = x + 1\nSmall == x ≤ 2";
    let clean = tla_folder(body, "INIT Init \\* é\nNEXT Next\nINVARIANT Small");
    let pairs = encodings(&clean.read("Spec.tla")).into_iter().zip(encodings(&clean.read("Spec.cfg")));
    for ((encoding, spec), (_, config)) in pairs {
        let folder = Folder::with_model("").and("my specs/Spec.tla", spec).and("my specs/Spec.cfg", config);
        let run = folder.invar(&["exec", "my specs/Spec.tla", "-c", "Small", "-t", "json"]).exits(1);
        assert_eq!(run.lines()[0]["instances"][0]["states"].as_array().unwrap().len(), 4, "{encoding}");
    }
}

#[test]
fn strings_that_differ_in_bytes_that_do_not_decode_are_refused() {
    exec(b"check { \"caf\xe9\" = \"caf\xe8\" }", &[]).exits(2).says("not UTF-8").says("model.als:1:9");
}

#[test]
fn a_file_without_alloy_is_an_error() {
    for text in ["", " \n", "-- check { no univ }\n/* sig A {} */"] {
        exec(text, &[]).exits(2).says("there is no Alloy in `model.als`");
    }
    for text in ["", "# Title\n\n    sig A {}\n", "```als\nsig A {}\n```\n", "```alloy\n```\n"] {
        let folder = Folder::with_model("open notes\nrun {}").and("notes.md", text);
        for file in ["notes.md", "model.als"] {
            folder.invar(&["exec", file]).exits(2).says("there is no Alloy in `notes.md`");
        }
    }
}

#[test]
fn a_first_line_of_dashes_is_a_comment_unless_blocks_follow() {
    assert_eq!(exec_json("---\nsig A {}\ncheck empty { no A }", &[]).exits(1).column("name"), ["empty"]);
}

#[test]
fn places_in_nested_markdown_blocks_are_those_of_the_file() {
    let text = "Café\n\n> - Ünïcode\n>\n>   ~~~alloy\n>   sig A {}\n>\trun { some Tea }\n>   ~~~\n";
    Folder::with_model("").and("page.md", text).invar(&["exec", "page.md"]).exits(2).says("`Tea`").says("page.md:7:14");
}

#[test]
fn a_fence_that_html_swallows_is_an_error() {
    let text = "```alloy\nsig A {}\n```\n<details>\n```alloy\ncheck { no A }\n```\n</details>\n";
    Folder::with_model("").and("page.md", text).invar(&["exec", "page.md"]).exits(2).says("page.md:5:1");
}

#[test]
fn a_copy_of_the_integer_module_replaces_the_bundled_one() {
    let model = "open util/integer\nopen util/ordering[A]\nopen other\nsig A {}\ncheck { plus[1, 2] = three }";
    Folder::with_model(model)
        .and("util/integer.als", "module util/integer\nfun plus[a, b: Int]: Int { a fun/add b }")
        .and("other.als", "fun three: Int { plus[2, 1] }")
        .invar(&["exec", "model.als"])
        .exits(0);
}

#[test]
fn an_indented_block_counts_in_markdown_and_is_never_skipped_silently_in_an_als_file() {
    let page = |block: &str| {
        format!("---\ntitle: t\n---\n```alloy\nsig A {{}}\ncheck {{ no A }}\n```\n ```alloy\n{block}\n ```\n")
    };
    Folder::with_model("").and("PAGE.MD", page("fact { no A }")).invar(&["exec", "PAGE.MD"]).exits(0);
    exec(page("fact { no A }"), &[]).exits(1).says("no part of the model").says("model.als:8:2");
    exec(page("check { some A }"), &[]).exits(2).says("no part of the model");
}
