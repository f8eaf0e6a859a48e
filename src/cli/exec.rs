//! `invar exec`: answers commands, and writes each answer as soon as its turn comes.
//!
//! Invariant: the exit status is the worst of all files and commands.

use super::arguments::{Exec, Format};
use super::output::to_standard_output;
use super::progress::Progress;
use super::terminal;
use super::writer::Writer;
use crate::analysis::{Dump, Job, Spec, Wanted, in_order, round_robin};
use crate::answer::{Answer, Export, Status};
use crate::halt::Stop;
use crate::report::{Tally, headline, picture::Theme};
use std::io::Result;
use std::path::Path;

/// The commands to run, after saying what is wrong with each file.
fn choose_commands<'a>(specs: &'a [Spec], pattern: Option<&str>, tally: &mut Tally) -> Vec<(&'a Spec, usize)> {
    let (mut tasks, mut misses) = (Vec::new(), Vec::new());
    for spec in specs {
        terminal::show(&spec.diagnostics, &spec.sources);
        match spec.select(pattern) {
            _ if let Some(status) = spec.failure() => tally.add(status),
            Ok(indices) => tasks.extend(indices.into_iter().map(|index| (spec, index))),
            Err(error) => misses.push(error),
        }
    }
    // Among several files, a pattern need only match in one.
    if tasks.is_empty() && !misses.is_empty() {
        terminal::show(&misses, &Default::default());
        tally.add(Status::BadInput);
    }
    tasks
}

/// With the theme that its pictures need. A fault in that is a fault of the spec.
fn read(path: &Path, arguments: &Exec, stop: &Stop) -> (Spec, Theme) {
    let mut spec = Spec::read(path, arguments.reading(), stop);
    let theme =
        arguments.format.is_drawn().then(|| Theme::for_model(path, arguments.theme.as_deref(), &mut spec.sources));
    let theme = theme.transpose().map_err(|error| spec.fail([error])).ok().flatten();
    (spec, theme.unwrap_or_default())
}

pub fn run(arguments: &Exec, stop: &Stop) -> Result<Status> {
    let (specs, themes): (Vec<Spec>, Vec<Theme>) =
        arguments.files.iter().map(|path| read(path, arguments, stop)).unzip();
    let mut tally = Tally::default();
    let tasks = choose_commands(&specs, arguments.command.as_deref(), &mut tally);
    let (options, cores, progress) = (arguments.options(), arguments.settings.solving.cores(), Progress::new());
    if arguments.format.holds_one()
        && arguments.output().is_none()
        && (tasks.len() > 1 || matches!(options.wanted, Wanted::Several(_)))
    {
        return Err(std::io::Error::other(
            "this format holds one result: choose a command with `-c`, or a folder with `-o`",
        ));
    }
    let mut writer = Writer::new(arguments, specs.iter().map(|spec| &*spec.name).zip(&themes).collect())?;
    let mut statuses = vec![None; tasks.len()];
    let mut written = Ok(());
    let work_stop = stop.child(None);
    let dump = match arguments.format {
        Format::Dimacs => Some(Dump::Clauses),
        Format::Aiger => Some(Dump::Circuit),
        _ => None,
    };
    let jobs: Vec<Job> = tasks
        .iter()
        .map(|&(spec, index)| Job { spec, index, options: &options, cores: &cores, progress: &drop })
        .collect();
    let work = |task: usize, stop: &Stop, emit: &mut dyn FnMut((Answer, Option<Export>))| {
        let (spec, index) = tasks[task];
        let line = progress.line(spec.commands[index].name.clone());
        let job = Job { progress: &|length| line.refuted(length), ..jobs[task] };
        match dump {
            Some(dump) => emit(job.export(dump, stop)),
            None => job.run(stop, &mut |answer| emit((answer, None))),
        }
    };
    let mut receive = |task: usize, (answer, export): (Answer, Option<Export>)| {
        let status = match &export {
            Some(_) if answer.fails_strictly() => Status::NotAsHoped,
            Some(_) => Status::AsHoped,
            None => answer.status(),
        };
        statuses[task] = statuses[task].max(Some(status));
        if written.is_ok() {
            written = progress.suspend(|| writer.write(task, tasks[task].0, &answer, export.as_ref()));
        }
        if written.is_err() {
            work_stop.request();
        }
    };
    if jobs.len() > 1 && dump.is_none() && jobs.iter().any(Job::is_open_ended) {
        let answer = |task, stop: &Stop| {
            let mut only = None;
            work(task, stop, &mut |(answer, _)| only = Some(answer));
            only.expect("a command ends with an answer")
        };
        let announce = |answer: &Answer| {
            let line = format!("{}: {}; the rest of this answer follows in its turn", answer.file, headline(answer));
            progress.suspend(|| terminal::say(&line));
        };
        round_robin(&jobs, &cores, &work_stop, answer, announce, |task, answer| receive(task, (answer, None)))?;
    } else {
        in_order(jobs.len(), &cores, &work_stop, work, receive);
    }
    written?;
    let unanswered = tasks.iter().zip(&statuses).filter(|(_, status)| status.is_none()).map(|(&task, _)| task);
    writer.finish(&specs, unanswered)?;
    statuses.into_iter().for_each(|status| tally.add(status.unwrap_or(Status::Undecided)));
    match tally.summary() {
        Some(summary) if arguments.format == Format::Text => to_standard_output(|out| writeln!(out, "{summary}"))?,
        Some(summary) => terminal::say(&summary),
        None => {}
    }
    Ok(tally.worst())
}
