//! `invar repl`: evaluates expressions in an instance, and moves from one instance to another.
//!
//! Invariant: a line that fails, is interrupted or finds nothing leaves the instance as it was.

mod prompt;

use super::arguments::Repl;
use super::output::to_standard_output;
use super::{inspect, terminal};
use crate::analysis::{Job, Move, Spec, Tour};
use crate::answer::{Answer, Instance, Outcome, Status};
use crate::halt::Stop;
use crate::report::{write_state, write_text};
use crate::source::{Diagnostic, Sources};
use itertools::Itertools;
use prompt::Prompt;
use std::io::Result;

const HELP: &str = "\
EXPR           evaluate it in the present state; it may name atoms (Node$0) and witnesses
:run COMMAND   answer a command, by name or index
:list          list the commands
:show          show the instance again
:next          another instance
:previous      the instance before
:config        another trace, with other static relations
:path          another trace, with the same static relations
:fork          another trace that agrees up to the present state, and differs there
:state N       go to state N of the trace
:step          go one state on
:back          go one state back
:add FORMULA   solve again with this as a fact
:reload        read the file again
:help          show this
:quit          leave";

fn print(text: &str) -> Result<()> {
    to_standard_output(|out| writeln!(out, "{text}"))
}

/// The work on one reading of the file.
struct Visit<'a> {
    job: Job<'a>,
    /// The model's files, and each line that was typed.
    sources: Sources,
    here: Option<(Tour<'a>, Answer)>,
    state: usize,
    stop: &'a Stop,
}

impl Visit<'_> {
    fn instance(&self) -> Option<&Instance> {
        self.here.as_ref()?.1.instance.as_ref()
    }

    fn show(&self, answer: &Answer) -> Result<()> {
        terminal::show(&answer.diagnostics, &self.sources);
        to_standard_output(|out| write_text(out, answer, &self.sources))
    }

    /// Says which command that was, if any.
    fn run(&mut self, pattern: Option<&str>) -> Result<Option<String>> {
        let spec = self.job.spec;
        let Ok(indices) = spec.select(pattern).map_err(|error| terminal::show([&error], &self.sources)) else {
            return Ok(None);
        };
        self.job.index = indices[0];
        let (answer, tour) = Tour::start(self.job, self.stop);
        self.show(&answer)?;
        (self.here, self.state) = (tour.map(|tour| (tour, answer)), 0);
        Ok(Some(spec.commands[indices[0]].name.clone()))
    }

    fn names(&self) -> Vec<String> {
        let model = self.job.spec.alloy().into_iter();
        let declared =
            model.flat_map(|model| model.visible_names().chain(model.commands.iter().map(|command| &*command.name)));
        let verbs = HELP.split_whitespace().filter(|word| word.starts_with(':'));
        let shown = self.instance().into_iter().flat_map(|it| {
            it.atoms.iter().map(|atom| &*atom.name).chain(it.relations.iter().map(|relation| &*relation.name))
        });
        declared.chain(verbs).chain(shown).sorted().dedup().map(str::to_owned).collect()
    }

    fn arrive(&mut self, answer: Answer, otherwise: &str) -> Result<()> {
        match (answer.outcome, &mut self.here) {
            (Outcome::Sat, Some(here)) => {
                self.state = self.state.min(answer.instance.as_ref().map_or(0, |instance| instance.states.len() - 1));
                here.1 = answer.clone();
                self.show(&answer)
            }
            (Outcome::Unsat, _) => print(otherwise),
            (Outcome::Refused, _) => {
                terminal::show(&answer.diagnostics, &self.sources);
                Ok(())
            }
            _ => self.show(&answer),
        }
    }

    fn go_to(&mut self, state: Option<usize>) -> Result<()> {
        let Some(instance) = self.instance().filter(|instance| instance.loop_start.is_some()) else {
            return print("this instance is not a trace");
        };
        let Some(state) = state.filter(|&state| state < instance.states.len()) else {
            return print(&format!("the states are 0 to {}", instance.states.len() - 1));
        };
        to_standard_output(|out| write_state(out, instance, state))?;
        self.state = state;
        Ok(())
    }

    /// A line that needs an instance.
    fn explore(&mut self, verb: &str, rest: &str) -> Result<()> {
        let Some((tour, answer)) = &mut self.here else { return print("there is no instance; `:run` another command") };
        let way = match verb {
            ":next" => Move::Next,
            ":previous" => Move::Back,
            ":config" => Move::Configuration,
            ":path" => Move::Path,
            ":fork" => Move::Fork(self.state),
            ":show" => return to_standard_output(|out| write_text(out, answer, &self.sources)),
            ":state" => return self.go_to(rest.parse().ok()),
            ":back" => return self.go_to(self.state.checked_sub(1)),
            ":step" => {
                let next = answer
                    .instance
                    .as_ref()
                    .and_then(|it| if self.state + 1 < it.states.len() { Some(self.state + 1) } else { it.loop_start });
                return self.go_to(next);
            }
            ":add" => {
                let answer = tour.assume(self.sources.add("input", rest, false), &self.sources, self.stop);
                return self.arrive(answer, "no instance has that too, so it is not added");
            }
            "" => {
                return match tour.evaluate(self.sources.add("input", rest, false), &self.sources, self.stop) {
                    Ok(instance) => print(&instance.show_result(&instance.evaluations[0].1[self.state])),
                    Err(answer) => self.arrive(*answer, ""),
                };
            }
            _ => return print(&format!("there is no `{verb}`; `:help` lists what there is")),
        };
        let answer = tour.go(way, self.stop);
        self.arrive(answer, "there is no other")
    }
}

pub fn run(arguments: &Repl, stop: &Stop) -> Result<Status> {
    let read = || {
        let mut spec = Spec::read(&arguments.file, arguments.reading(), stop);
        if spec.model.is_some() && spec.alloy().is_none() {
            spec.fail([Diagnostic::error("the REPL is for Alloy models only")
                .help("`invar exec --eval` evaluates an expression in each state of a TLA+ trace")]);
        }
        terminal::show(&spec.diagnostics, &spec.sources);
        Some(spec).filter(|spec| spec.model.is_some())
    };
    let Some(mut spec) = read() else { return Ok(Status::BadInput) };
    let (options, cores, mut prompt) = (arguments.options(), arguments.settings.solving.cores(), Prompt::new()?);
    let (mut command, _own_core) = (arguments.command.clone(), cores.take());
    loop {
        let job = Job { spec: &spec, index: 0, options: &options, cores: &cores, progress: &drop };
        let mut visit = Visit { job, sources: spec.sources.clone(), here: None, state: 0, stop };
        visit.run(command.as_deref())?;
        let reread = loop {
            let is_trace = visit.instance().is_some_and(|instance| instance.loop_start.is_some());
            let lead = if is_trace { format!("state {}> ", visit.state) } else { "> ".to_owned() };
            stop.withdraw();
            let Some(line) = prompt.read(&lead, visit.names())? else { return Ok(Status::AsHoped) };
            let line = line.trim();
            let (verb, rest) =
                if line.starts_with(':') { line.split_once(' ').unwrap_or((line, "")) } else { ("", line) };
            match (verb, rest.trim()) {
                ("", "") => {}
                (":quit" | ":q", _) => return Ok(Status::AsHoped),
                (":help", _) => print(HELP)?,
                (":list", _) => inspect::write_commands(&spec)?,
                (":run", "") => drop(visit.run(command.as_deref())?),
                (":run", pattern) => command = visit.run(Some(pattern))?.or(command),
                (":reload", _) => match read() {
                    Some(reread) => break reread,
                    None => print("the model stays as it was")?,
                },
                (verb, rest) => visit.explore(verb, rest)?,
            }
        };
        drop(visit);
        spec = reread;
    }
}
