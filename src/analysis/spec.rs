//! A file that has been read, and the choice of its commands.
//!
//! Invariant: a [`Spec`] without a model has no commands, and at least one error among its diagnostics.

use crate::alloy::{self, Library};
use crate::answer::{Heading, Kind, Status};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::memory;
use crate::source::{Diagnostic, FileId, Sources, Unsaved, read_text};
use crate::tla;
use std::path::Path;
use std::time::{Duration, Instant};

/// Loading always gets this long, so that a very short timeout still gets each command an answer.
const LEAST_LOADING_TIME: Duration = Duration::from_millis(100);

pub enum Model {
    Alloy(Box<alloy::Model>),
    Tla(Box<tla::Program>),
}

/// What to read beside the file itself.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// For a TLA+ spec; by default the one of its own name.
    pub config: Option<&'a Path>,
    /// Expressions to evaluate in every instance.
    pub queries: &'a [String],
    /// Whether more expressions may come later.
    pub is_interactive: bool,
    pub timeout: Option<Duration>,
}

#[derive(Default)]
pub struct Spec {
    pub name: String,
    pub model: Option<Model>,
    pub commands: Vec<Heading>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub load_time: Duration,
    /// A timeout or an interrupt ended the loading.
    was_stopped: bool,
    /// Each of these holds an Alloy expression to evaluate in every instance.
    pub(super) queries: Vec<FileId>,
}

impl Spec {
    pub fn read(path: &Path, reading: Reading, stop: &Stop) -> Spec {
        let began = Instant::now();
        let stop = stop.child(reading.timeout.map(|limit| limit.max(LEAST_LOADING_TIME))).minding_memory();
        let spec = interruptible(&stop, || Spec::read_whole(path, reading, &stop));
        Spec { load_time: began.elapsed(), ..spec.unwrap_or_else(|_| Spec::cut_short(path, &stop)) }
    }

    fn cut_short(path: &Path, stop: &Stop) -> Spec {
        let name = path.display().to_string();
        let message = match stop {
            _ if stop.is_out_of_memory() => format!("loading `{name}` needs more than {}", memory::describe_limit()),
            _ if stop.is_requested() => format!("interrupted while loading `{name}`"),
            _ => format!("timed out while loading `{name}`"),
        };
        Spec {
            name,
            diagnostics: vec![Diagnostic::error(message)],
            was_stopped: !stop.is_out_of_memory(),
            ..Spec::default()
        }
    }

    /// How a run ends because this did not load; `None` if it did.
    pub fn failure(&self) -> Option<Status> {
        self.model.is_none().then_some(if self.was_stopped { Status::Undecided } else { Status::BadInput })
    }

    fn read_whole(path: &Path, reading: Reading, stop: &Stop) -> Result<Spec, Halt> {
        let mut spec = Spec { name: path.display().to_string(), ..Spec::default() };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tla")) {
            spec.read_tla(path, reading, stop)?;
        } else if reading.config.is_some() {
            spec.fail([Diagnostic::error(format!(
                "`--config` is for TLA+, and `{}` does not end in `.tla`",
                spec.name
            ))]);
        } else {
            let library =
                if reading.is_interactive || !reading.queries.is_empty() { Library::Whole } else { Library::Mentioned };
            match read_text(path) {
                Ok(text) => spec = Spec::load(path, &text, library, &|_| None),
                Err(cause) => spec.fail([Diagnostic::error(format!("cannot read `{}`: {cause}", spec.name))]),
            }
            reading.queries.iter().for_each(|query| spec.add_query(query));
        }
        Ok(spec)
    }

    fn read_tla(&mut self, path: &Path, reading: Reading, stop: &Stop) -> Result<(), Halt> {
        let model = tla::load(path, reading.config, reading.queries, &mut self.sources);
        match model.map(|model| tla::Program::new(model, stop)) {
            Ok(Ok(program)) => {
                self.commands = program.commands.iter().map(|command| command.0.clone()).collect();
                self.model = Some(Model::Tla(Box::new(program)));
            }
            Ok(Err(Halt::Refused(error))) => self.fail([*error]),
            Ok(Err(Halt::Stopped)) => return Err(Halt::Stopped),
            Ok(Err(Halt::Internal(cause))) => unreachable!("loading solves nothing: {cause}"),
            Err(errors) => self.fail(errors),
        }
        Ok(())
    }

    /// An Alloy model. `path` names the text in messages, and says where its `open`s start from.
    pub fn of_text(path: &Path, text: &str) -> Spec {
        Spec::load(path, text, Library::Mentioned, &|_| None)
    }

    pub fn load(path: &Path, text: &str, library: Library, unsaved: Unsaved) -> Spec {
        let alloy::Loaded { model, sources, diagnostics } = alloy::load(path, text, library, unsaved);
        let commands = model.iter().flat_map(|model| &model.commands);
        let commands = commands
            .map(|it| Heading {
                name: it.name.clone(),
                kind: if it.is_check { Kind::Check } else { Kind::Run },
                span: it.span,
            })
            .collect();
        Spec {
            name: path.display().to_string(),
            model: model.map(|model| Model::Alloy(Box::new(model))),
            commands,
            sources,
            diagnostics,
            ..Spec::default()
        }
    }

    pub fn alloy(&self) -> Option<&alloy::Model> {
        if let Some(Model::Alloy(model)) = &self.model { Some(model) } else { None }
    }

    /// A fault in it is a fault of the spec.
    fn add_query(&mut self, text: &str) {
        let file = self.sources.add("--eval", text, false);
        self.queries.push(file);
        if let Some(Err(errors)) = self.alloy().map(|model| alloy::check_query(model, file, text)) {
            self.fail(errors);
        }
    }

    pub fn fail(&mut self, errors: impl IntoIterator<Item = Diagnostic>) {
        self.diagnostics.extend(errors);
        (self.model, self.commands) = (None, Vec::new());
    }

    /// The indices of the commands that a name, an index or a glob picks; all, without one.
    pub fn select(&self, pattern: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
        let names: Vec<&str> = self.commands.iter().map(|command| &*command.name).collect();
        if names.is_empty() && self.model.is_some() {
            let error = Diagnostic::error(format!("`{}` has nothing to check", self.name));
            return Err(error.help(
                "it needs a config with SPECIFICATION, or INIT and NEXT: the `.cfg` of its own name, or `--config`",
            ));
        }
        let Some(pattern) = pattern else { return Ok((0..names.len()).collect()) };
        let matching = |test: &dyn Fn(usize) -> bool| {
            Some((0..names.len()).filter(|&index| test(index)).collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let by_glob = || {
            let glob = glob::Pattern::new(pattern).ok()?;
            matching(&|index| glob.matches(names[index]))
        };
        matching(&|index| names[index] == pattern || pattern.parse() == Ok(index)).or_else(by_glob).ok_or_else(|| {
            let listing = format!(
                "its commands have the indices 0 to {}; `invar list` shows them",
                names.len().saturating_sub(1)
            );
            let error = Diagnostic::error(format!("no command of `{}` matches `{pattern}`", self.name));
            error.help(listing).suggest(pattern, names.iter().copied())
        })
    }
}
