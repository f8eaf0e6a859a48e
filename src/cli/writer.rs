//! Writes the answers of `exec` in the format that was asked for.
//!
//! Invariant: a verdict that the format cannot hold is said on standard error, and a warning is said once for each file.

use super::arguments::{Exec, Format};
use super::output::{Output, name_part, to_standard_output};
use super::terminal;
use crate::analysis::Spec;
use crate::answer::{Answer, Export, Status};
use crate::report::picture::{Scene, Theme, write_dot, write_svg};
use crate::report::{Junit, caption, page, write_aiger, write_dimacs, write_itf, write_json, write_text, write_xml};
use crate::source::Diagnostic;
use rustc_hash::FxHashMap;
use std::io::{Result, Write};
use std::path::Path;

/// How far a command may have moved in its file. A number beyond that, such as a year, is the user's own.
const FARTHEST_MOVE: usize = 100;

pub struct Writer<'a> {
    arguments: &'a Exec,
    /// By the name of the spec.
    themes: FxHashMap<&'a str, &'a Theme>,
    output: Output,
    junit: Junit,
    /// The file whose answers are being written, and what has been said of it.
    file: Option<(String, Vec<Diagnostic>)>,
    last_task: Option<usize>,
}

impl<'a> Writer<'a> {
    pub fn new(arguments: &'a Exec, themes: FxHashMap<&'a str, &'a Theme>) -> Result<Self> {
        let output = Output::new(arguments.output(), arguments.format.extension())?;
        Ok(Writer { arguments, themes, output, junit: Junit::default(), file: None, last_task: None })
    }

    fn begin_file(&mut self, spec: &Spec, answer: &Answer) -> Result<()> {
        self.file = Some((spec.name.clone(), Vec::new()));
        let dialect =
            if answer.is_older_dialect { " (read as Alloy 4/5: primes and temporal keywords are names)" } else { "" };
        if self.arguments.format == Format::Text
            && self.output.is_standard()
            && (self.arguments.files.len() > 1 || answer.is_older_dialect)
        {
            to_standard_output(|out| writeln!(out, "{}{dialect}", spec.name))?;
        }
        Ok(())
    }

    /// The command's earlier files go, also if it had another index then.
    fn begin_command(&mut self, spec: &Spec, answer: &Answer) -> Result<()> {
        let model = name_part(&Path::new(&spec.name).file_stem().unwrap_or_default().to_string_lossy());
        let name = name_part(&answer.name);
        let stem = |index: usize| format!("{model}-{index}-{name}");
        self.output.begin(stem(answer.index))?;
        if !self.output.has_earlier_files() {
            return Ok(());
        }
        let is_free = |&index: &usize| spec.commands.get(index).is_none_or(|other| name_part(&other.name) != name);
        let earlier_indices = answer.index.saturating_sub(FARTHEST_MOVE)..=answer.index + FARTHEST_MOVE;
        earlier_indices.filter(is_free).try_for_each(|index| self.output.discard(&stem(index)))
    }

    fn write_result(&mut self, task: usize, spec: &Spec, answer: &Answer, export: Option<&Export>) -> Result<()> {
        let format = self.arguments.format;
        let sources = &spec.sources;
        let theme = self.themes[&*spec.name];
        let last_task = self.last_task.replace(task);
        let is_new_file = last_task.is_none_or(|last| last != task && !self.output.is_standard());
        if is_new_file && format != Format::Junit {
            self.begin_command(spec, answer)?;
        }
        let ordinal = answer.ordinal.filter(|_| format.holds_one());
        let mut put = |write: &dyn Fn(&mut dyn Write) -> Result<()>| self.output.write(ordinal, write);
        match (format, answer.instance.as_ref().zip(answer.scope.as_ref())) {
            (Format::Text, _) => put(&|out| write_text(out, answer, sources)),
            (Format::Json, _) => put(&|out| write_json(out, answer, sources)),
            (Format::Junit, _) => self.junit.add(answer, &spec.diagnostics, sources),
            (Format::Html, _) => {
                let opening = if is_new_file { page::opening_of_file(&spec.name).0 } else { String::new() };
                put(&|out| writeln!(out, "{opening}{}", page::article(answer, sources, theme).0))
            }
            _ if let Some(Export::Clauses(clauses)) = export => put(&|out| write_dimacs(out, answer, clauses)),
            _ if let Some(Export::Circuit(graph)) = export => put(&|out| write_aiger(out, answer, graph)),
            (Format::Itf, Some((instance, _))) => put(&|out| write_itf(out, answer, instance)),
            (Format::Xml, Some((instance, scope))) => put(&|out| write_xml(out, answer, instance, scope)),
            (Format::Dot, Some((instance, _))) => {
                put(&|out| write_dot(out, &caption(answer), &Scene::new(instance, theme)))
            }
            (Format::Svg, Some((instance, _))) => {
                put(&|out| write_svg(out, &caption(answer), &Scene::new(instance, theme)))
            }
            _ => write_text(&mut std::io::stderr(), answer, sources).or(Ok(())),
        }
    }

    pub fn write(&mut self, task: usize, spec: &Spec, answer: &Answer, export: Option<&Export>) -> Result<()> {
        if self.file.as_ref().is_none_or(|(name, _)| *name != spec.name) {
            self.begin_file(spec, answer)?;
        }
        self.write_result(task, spec, answer, export)?;
        if let Some((_, said)) = &mut self.file {
            let known = said.len();
            for diagnostic in &answer.diagnostics {
                if diagnostic.is_error() || !said.contains(diagnostic) {
                    said.push(diagnostic.clone());
                }
            }
            terminal::show(&said[known..], &spec.sources);
        }
        Ok(())
    }

    /// `unanswered` are the commands that never began.
    pub fn finish<'s>(mut self, specs: &[Spec], unanswered: impl Iterator<Item = (&'s Spec, usize)>) -> Result<()> {
        if self.arguments.format == Format::Junit {
            for (spec, status) in specs.iter().filter_map(|spec| Some((spec, spec.failure()?))) {
                self.junit.add_unanswered(&spec.name, "load", status, &spec.diagnostics, &spec.sources);
            }
            for (spec, index) in unanswered {
                self.junit.add_unanswered(
                    &spec.name,
                    &spec.commands[index].name,
                    Status::Undecided,
                    &[],
                    &spec.sources,
                );
            }
            self.output.begin("junit".to_owned())?;
            self.output.write(None, |out| self.junit.write(out))?;
        }
        self.output.finish()
    }
}
