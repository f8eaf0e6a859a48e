//! Runs commands of which some may never end, so that none of those hides another's violation.
//!
//! When there are more commands than cores, one that has had its time slice makes way, and starts again later with a
//! longer one. Once a spec has a violation its exit status is known, and its open-ended commands get no more slices.
//!
//! Invariant: answers are handed over in the order of the jobs, one for each job that began.

use super::Job;
use super::cores::{Cores, spawn};
use crate::answer::{Answer, Outcome, Status};
use crate::halt::Stop;
use crate::source::Diagnostic;
use std::collections::VecDeque;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

const FIRST_SLICE: Duration = Duration::from_secs(2);
/// A command loses its work when it makes way, so slices grow fast.
const SLICE_GROWTH: u32 = 8;
const LOOK_INTERVAL: Duration = Duration::from_millis(50);

struct Slice {
    job: usize,
    length: Duration,
}

struct Running {
    slice: Slice,
    began: Instant,
    stop: Stop,
}

struct Queue<'a> {
    jobs: &'a [Job<'a>],
    waiting: VecDeque<Slice>,
    running: Vec<Running>,
    /// The latest of each job, until it is handed over.
    answers: Vec<Option<Answer>>,
    /// The jobs that have found a violation.
    violated: Vec<usize>,
    /// The jobs that ended badly, and that the user has not heard of.
    unannounced: Vec<usize>,
}

impl Queue<'_> {
    /// A violated command of the same spec, if that is a reason to end this one.
    fn violation_beside(&self, job: usize) -> Option<Job<'_>> {
        let mut violated = self.violated.iter().map(|&other| self.jobs[other]);
        violated.find(|other| std::ptr::eq(other.spec, self.jobs[job].spec) && self.jobs[job].is_open_ended())
    }

    fn is_unfinished(&self, job: usize) -> bool {
        self.waiting.iter().chain(self.running.iter().map(|running| &running.slice)).any(|slice| slice.job == job)
    }

    fn end_slices_that_are_over(&mut self) {
        for running in &self.running {
            let Slice { job, length } = running.slice;
            let elapsed = running.began.elapsed();
            let must_make_way = elapsed > length && self.waiting.iter().any(|other| other.length <= length);
            let is_needless = (elapsed > FIRST_SLICE || length > FIRST_SLICE) && self.violation_beside(job).is_some();
            if is_needless || must_make_way && self.jobs[job].is_open_ended() {
                running.stop.request();
            }
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|slice| slice.length == FIRST_SLICE || self.violation_beside(slice.job).is_none());
        self.waiting = waiting;
    }

    fn record(&mut self, job: usize, mut answer: Answer) {
        let place = self.running.iter().position(|running| running.slice.job == job).expect("it was running");
        let Slice { length, .. } = self.running.swap_remove(place).slice;
        match answer.outcome {
            Outcome::Interrupted => self.waiting.push_back(Slice { job, length: length * SLICE_GROWTH }),
            Outcome::Sat => self.violated.push(job),
            _ => {}
        }
        if answer.status() > Status::Undecided {
            self.unannounced.push(job);
        }
        let refuted_earlier = self.answers[job].as_ref().map_or(0, |earlier| earlier.refuted_length);
        answer.refuted_length = answer.refuted_length.max(refuted_earlier);
        self.answers[job] = Some(answer);
    }

    fn take_final_answer(&mut self, job: usize, stop: &Stop) -> Option<Answer> {
        let mut answer = self.answers[job].take()?;
        if let Some(violated) = self.violation_beside(job).filter(|_| answer.outcome == Outcome::Interrupted)
            && !stop.is_due()
        {
            let [own, other] = [self.jobs[job], violated].map(|job| &job.spec.commands[job.index].name);
            let note = Diagnostic::note(format!("`{own}` was left undecided, since `{other}` has a violation"));
            answer.outcome = Outcome::GaveUp;
            answer.diagnostics.push(note.help("to go on with it, choose it with `-c`, or give a `--timeout`"));
        }
        Some(answer)
    }
}

/// `work` answers the job with the given index, and may get one several times. No job starts once `stop` is due.
/// `announce` hears of a failure that has to wait for a slow job before it.
pub fn round_robin(
    jobs: &[Job],
    cores: &Cores,
    stop: &Stop,
    work: impl Fn(usize, &Stop) -> Answer + Sync,
    announce: impl Fn(&Answer),
    mut receive: impl FnMut(usize, Answer),
) -> std::io::Result<()> {
    let mut queue = Queue {
        jobs,
        waiting: (0..jobs.len()).map(|job| Slice { job, length: FIRST_SLICE }).collect(),
        running: Vec::new(),
        answers: vec![None; jobs.len()],
        violated: Vec::new(),
        unannounced: Vec::new(),
    };
    let (sender, ended) = channel();
    let began = Instant::now();
    let mut next = 0;
    std::thread::scope(|scope| {
        while next < jobs.len() {
            if stop.is_due() {
                queue.waiting.clear();
            }
            while queue.running.len() < cores.total()
                && let Some(slice) = queue.waiting.pop_front()
            {
                let running = Running { slice, began: Instant::now(), stop: stop.child(None) };
                let job = running.slice.job;
                let own_stop = running.stop.clone();
                let core = cores.take();
                let sender = sender.clone();
                let work = &work;
                let started = spawn(scope, move || {
                    let answer = work(job, &own_stop);
                    drop(core);
                    let _ = sender.send((job, answer));
                });
                // The scope waits for its threads, which might never end.
                started.inspect_err(|_| stop.request())?;
                queue.running.push(running);
            }
            if !queue.running.is_empty()
                && let Ok((job, answer)) = ended.recv_timeout(LOOK_INTERVAL)
            {
                queue.record(job, answer);
            }
            queue.end_slices_that_are_over();
            while next < jobs.len() && !queue.is_unfinished(next) {
                queue.take_final_answer(next, stop).into_iter().for_each(|answer| receive(next, answer));
                next += 1;
            }
            if began.elapsed() > FIRST_SLICE / 2 {
                queue.unannounced.drain(..).filter_map(|job| queue.answers[job].as_ref()).for_each(&announce);
            }
        }
        Ok(())
    })
}
