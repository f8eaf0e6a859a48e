//! Carries out the page's requests, one after another.
//!
//! Invariant: a request that finds nothing, or is cancelled, leaves the instance that is shown.

use super::Explorer;
use super::board::{Board, Choice, Evaluation, Request};
use super::watch::modified;
use crate::analysis::{Job, Move, Options, Spec, Tour};
use crate::answer::{Answer, Instance, Outcome, RelationKind, Value};
use crate::halt::Stop;
use crate::report::picture::{Theme, projectable, projected};
use crate::report::{Look, headline, page, render, title};
use itertools::Itertools;
use std::path::PathBuf;

/// What the user has chosen, which outlives a reload.
struct Choices {
    command: Option<String>,
    view: Option<(Vec<String>, Vec<String>)>,
}

/// The work on one reading of the files.
struct Visit<'a> {
    job: Job<'a>,
    board: &'a Board,
    theme: Theme,
    answer: Option<Answer>,
    tour: Option<Tour<'a>>,
}

fn evaluation(instance: &Instance, value: &Value) -> Evaluation {
    let atoms = match value {
        Value::Relation(tuples) => tuples.iter().flatten().unique().map(|&element| instance.show(element)).collect(),
        _ => Vec::new(),
    };
    Evaluation { text: instance.show_result(value), atoms }
}

impl Visit<'_> {
    fn say(&self, notice: String) {
        self.board.change(|contents| (contents.shown.notice, contents.shown.evaluation) = (notice, Vec::new()));
    }

    fn draw(&self) {
        let (spec, answer) = (self.job.spec, self.answer.as_ref());
        let article = answer.map(|answer| page::article(answer, &spec.sources, &self.theme).0).unwrap_or_default();
        let html = article + &page::diagnostics(&spec.diagnostics, &spec.sources).0;
        let instance = answer.and_then(|answer| answer.instance.as_ref());
        let is_trace = self.tour.is_some() && instance.is_some_and(|instance| instance.loop_start.is_some());
        let offers = [
            (&["next", "evaluate"][..], self.tour.is_some()),
            (&["save"], instance.is_some()),
            (&["back"], self.tour.as_ref().is_some_and(Tour::can_go_back)),
            (&["config", "path", "fork"], is_trace),
            (
                &["explain"],
                answer.is_some_and(|answer| {
                    answer.kind.is_of_alloy() && answer.outcome == Outcome::Unsat && answer.explanations.is_empty()
                }),
            ),
        ];
        let (mut projections, mut relations) = (Vec::new(), Vec::new());
        if let Some(instance) = instance {
            let on = projected(instance, &self.theme);
            projections.extend(
                projectable(instance)
                    .map(|sig| Choice { name: instance.relations[sig].name.clone(), is_on: on.contains(&sig) }),
            );
            let listed = instance
                .relations
                .iter()
                .filter(|info| !matches!(info.kind, RelationKind::Sig { is_one: true, parent: Some(_), .. }));
            relations.extend(
                listed.map(|info| Choice { name: info.key.clone(), is_on: !self.theme.hidden.contains(&info.key) }),
            );
        }
        self.board.change(|contents| {
            let shown = &mut contents.shown;
            shown.offers = offers.iter().filter(|offer| offer.1).flat_map(|offer| offer.0).copied().collect();
            (shown.html, shown.index, shown.projections, shown.relations) =
                (html, self.job.index, projections, relations);
            contents.picture = answer.map(|answer| (answer.clone(), self.theme.clone()));
        });
    }

    fn arrive(&mut self, answer: Option<Answer>) {
        self.answer = answer;
        self.say(String::new());
        self.draw();
    }

    fn run(&mut self, index: usize, stop: &Stop) {
        (self.job.index, self.tour) = (index, None);
        self.board.change(|contents| contents.shown.index = index);
        let (answer, tour) = Tour::start(self.job, stop);
        self.tour = tour;
        self.arrive(Some(answer));
    }

    fn go(&mut self, way: Move, stop: &Stop) {
        match self.tour.as_mut().map(|tour| tour.go(way, stop)) {
            Some(answer) if answer.outcome == Outcome::Sat => self.arrive(Some(answer)),
            Some(answer) if answer.outcome != Outcome::Unsat => self.say(headline(&answer)),
            _ => self.say("There is no other.".to_owned()),
        }
    }

    fn evaluate(&mut self, text: &str, stop: &Stop) {
        let mut sources = self.job.spec.sources.clone();
        let file = sources.add("expression", text, false);
        match self.tour.as_mut().filter(|_| !text.trim().is_empty()).map(|tour| tour.evaluate(file, &sources, stop)) {
            Some(Ok(instance)) => {
                let values = instance.evaluations[0].1.iter().map(|value| evaluation(&instance, value)).collect();
                self.board
                    .change(|contents| (contents.shown.notice, contents.shown.evaluation) = (String::new(), values));
            }
            Some(Err(answer)) => self.say(
                answer
                    .diagnostics
                    .first()
                    .map_or_else(|| headline(&answer), |error| render(error, &sources, Look::PLAIN)),
            ),
            None => self.say(String::new()),
        }
    }

    fn serve(&mut self, request: Request, choices: &mut Choices, stop: &Stop) {
        match request {
            Request::Run { index } if index < self.job.spec.commands.len() => {
                choices.command = Some(self.job.spec.commands[index].name.clone());
                self.run(index, stop);
            }
            Request::Explain if self.answer.is_some() && self.tour.is_none() => {
                let (options, mut explained) = (Options { explain: true, ..self.job.options.clone() }, None);
                Job { options: &options, ..self.job }.run(stop, &mut |answer| explained = Some(answer));
                self.arrive(explained);
            }
            Request::Next => self.go(Move::Next, stop),
            Request::Back => self.go(Move::Back, stop),
            Request::Config => self.go(Move::Configuration, stop),
            Request::Path => self.go(Move::Path, stop),
            Request::Fork { state } => self.go(Move::Fork(state.min(u32::MAX as usize)), stop),
            Request::Evaluate { text } => self.evaluate(&text, stop),
            Request::View { projection, hidden } => {
                choices.view = Some((projection.clone(), hidden.clone()));
                (self.theme.projection, self.theme.hidden) = (Some(projection), hidden);
                self.draw();
            }
            _ => {}
        }
    }
}

pub fn work(explorer: &Explorer, board: &Board) {
    let mut choices = Choices { command: explorer.command.map(str::to_owned), view: None };
    let (mut next, _own_core) = (board.take(), explorer.cores.take());
    while let Some((_reload, stop)) = next {
        let began = modified(explorer.file);
        let mut spec = Spec::read(explorer.file, explorer.reading, &stop);
        let mut theme = Theme::for_model(explorer.file, explorer.theme, &mut spec.sources).unwrap_or_else(|error| {
            spec.diagnostics.push(error);
            Theme::default()
        });
        if let Some((projection, hidden)) = choices.view.clone() {
            (theme.projection, theme.hidden) = (Some(projection), hidden);
        }
        let others = spec.sources.files().iter().filter(|file| !file.bundled).map(|file| PathBuf::from(&file.name));
        board.change(|contents| {
            contents.files =
                others.map(|path| (path.clone(), modified(&path))).chain([(explorer.file.to_owned(), began)]).collect();
            contents.shown.commands = spec.commands.iter().map(|command| title(command.kind, &command.name)).collect();
        });
        let job = Job { spec: &spec, index: 0, options: &explorer.options, cores: &explorer.cores, progress: &drop };
        let mut visit = Visit { job, board, theme, answer: None, tour: None };
        let chosen = spec.select(choices.command.as_deref()).or_else(|_| spec.select(None));
        match chosen.ok().and_then(|indices| indices.first().copied()) {
            Some(index) => visit.run(index, &stop),
            None => visit.arrive(None),
        }
        next = loop {
            match board.take() {
                Some((request, stop)) if !matches!(request, Request::Reload) => {
                    visit.serve(request, &mut choices, &stop)
                }
                other => break other,
            }
        };
    }
}
