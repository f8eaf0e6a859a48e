//! Feeds any text to one of invar's readers, which `READER` names: `alloy`, `tla`, `config`, `theme` or `scope`.
//!
//! Invariant: whatever the text, a reader gives a result or diagnostics that can be shown, and never panics.
#![no_main]

use invar::internals::analysis::{Cores, Job, Options, Reading, Spec, with_deep_stack};
use invar::internals::halt::Stop;
use invar::internals::report::picture::{Scene, Theme, write_svg};
use invar::internals::report::{Look, render};
use invar::internals::source::Diagnostic;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;

const MODEL: &str = include_str!("../models/register_reset.als");
const SPEC: &str = include_str!("../models/tla/TwoFlagLock.tla");
const CONFIG: &str = include_str!("../models/tla/TwoFlagLock.cfg");

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
static SAMPLE: LazyLock<Spec> = LazyLock::new(|| Spec::of_text(Path::new("model.als"), MODEL));

fn show(diagnostics: &[Diagnostic], spec: &Spec) {
    diagnostics.iter().take(5).for_each(|diagnostic| drop(render(diagnostic, &spec.sources, Look::PLAIN)));
}

fn read_tla(spec: &str, config: &str) {
    let path = FOLDER.path().join("TwoFlagLock.tla");
    std::fs::write(&path, spec).unwrap();
    std::fs::write(path.with_extension("cfg"), config).unwrap();
    let spec = Spec::read(&path, Reading::default(), &Stop::default());
    show(&spec.diagnostics, &spec);
}

fn with_job(options: &Options, work: impl FnOnce(Job)) {
    work(Job { spec: &SAMPLE, index: 0, options, cores: &Cores::new(1), progress: &drop });
}

libfuzzer_sys::fuzz_target!(|text: &str| with_deep_stack(|| match READER.as_str() {
    "alloy" => {
        let spec = Spec::of_text(&FOLDER.path().join("model.als"), text);
        show(&spec.diagnostics, &spec);
    }
    // A config may follow the module.
    "tla" => read_tla(text, text.rsplit_once("====").map_or(CONFIG, |parts| parts.1)),
    "config" => read_tla(SPEC, text),
    "theme" => {
        let Ok(theme) = Theme::parse(text) else { return };
        let mut draw = |answer: invar::internals::answer::Answer| {
            write_svg(&mut std::io::sink(), "", &Scene::new(&answer.instance.unwrap(), &theme)).unwrap();
        };
        with_job(&Options::default(), |job| job.run(&Stop::default(), &mut draw));
    }
    _ => {
        let Ok(scopes) = text.split(';').map(str::parse).collect() else { return };
        with_job(&Options { scopes, ..Options::default() }, |job| show(&job.lint(&Stop::default()), &SAMPLE));
    }
}));
