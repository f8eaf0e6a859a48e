//! A loaded model, and the running of its commands.
//!
//! Invariant: work runs on a stack that is deep enough for any model, whatever the caller's is.

use super::{Answer, Error, Instance, Options, Verdict};
use crate::analysis::{Job, Reading, Spec, Wanted, with_deep_stack};
use crate::halt::Stop;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};

/// An Alloy model, or a TLA+ spec with its config. Clones are cheap, and threads can share one.
#[derive(Clone)]
pub struct Model(Arc<Spec>);

/// The instances of a command, each found when it is asked for. Dropping this stops the search.
pub struct Instances {
    answers: Receiver<Result<Answer, Error>>,
    stop: Stop,
}

impl Model {
    fn of(read: impl FnOnce() -> Spec) -> Result<Model, Error> {
        let spec = with_deep_stack(read);
        if spec.model.is_some() { Ok(Model(Arc::new(spec))) } else { Err(Error::of(&spec.diagnostics, &spec.sources)) }
    }

    /// Reads an Alloy model, or a `.tla` spec with the `.cfg` of its own name.
    pub fn load(path: impl AsRef<Path>) -> Result<Model, Error> {
        Model::of(|| Spec::read(path.as_ref(), Reading::default(), &Stop::default()))
    }

    /// Reads a TLA+ spec with this config.
    pub fn load_with_config(spec: impl AsRef<Path>, config: impl AsRef<Path>) -> Result<Model, Error> {
        Model::of(|| {
            Spec::read(spec.as_ref(), Reading { config: Some(config.as_ref()), ..Reading::default() }, &Stop::default())
        })
    }

    /// An Alloy model from its text. `path` names it in messages, and says where its `open`s start from.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Model, Error> {
        Model::of(|| Spec::of_text(path.as_ref(), text))
    }

    /// The names of its commands, in order.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.0.commands.iter().map(|command| &*command.name)
    }

    fn index_of(&self, command: &str) -> Result<usize, Error> {
        match self.0.select(Some(command)).map_err(|error| Error::of([&error], &self.0.sources))?[..] {
            [only] => Ok(only),
            _ => Err(Error(format!("several commands match `{command}`; give the index of one"))),
        }
    }

    fn answer(&self, index: usize, options: &Options, stop: &Stop, mut emit: impl FnMut(Result<Answer, Error>)) {
        let cores = options.cores();
        let (job, _own_core) =
            (Job { spec: &self.0, index, options: &options.inner, cores: &cores, progress: &drop }, cores.take());
        with_deep_stack(|| job.run(stop, &mut |answer| emit(Answer::new(answer, &self.0))));
    }

    /// Answers the command with this name or index.
    pub fn run(&self, command: &str, options: &Options) -> Result<Answer, Error> {
        let mut only = None;
        self.answer(self.index_of(command)?, options, &options.stop(), |answer| only = Some(answer));
        only.expect("a command ends with an answer")
    }

    /// Lists the instances of an Alloy command, each once up to renaming of atoms. A timeout or a
    /// cancellation ends the list with an error, so a list that ends without one is complete.
    pub fn instances(&self, command: &str, options: &Options) -> Result<Instances, Error> {
        let (model, index, mut options, (sender, answers)) =
            (self.clone(), self.index_of(command)?, options.clone(), sync_channel(0));
        options.inner.wanted = Wanted::Several(u64::MAX);
        let stop = options.stop();
        let list = {
            let stop = stop.clone();
            move || model.answer(index, &options, &stop, |answer| _ = sender.send(answer))
        };
        std::thread::Builder::new().spawn(list).map_err(|cause| Error(format!("cannot start a thread: {cause}")))?;
        Ok(Instances { answers, stop })
    }
}

impl Iterator for Instances {
    type Item = Result<Instance, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.answers.recv().ok()? {
            Ok(answer) if answer.verdict() == Verdict::Undecided => {
                Some(Err(Error("the search was stopped before its end".to_owned())))
            }
            Ok(answer) => answer.instance().map(Ok),
            Err(error) => Some(Err(error)),
        }
    }
}

impl Drop for Instances {
    fn drop(&mut self) {
        self.stop.request();
    }
}
