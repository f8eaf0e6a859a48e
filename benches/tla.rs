//! The first invariant of a TLA+ spec, from the file to the verdict, bounded and proved.
//!
//! Invariant: every invariant holds, so a wrong answer cannot look fast.

use divan::Bencher;
use invar::internals::analysis::{Cores, Job, Options, Reading, Spec};
use invar::internals::answer::Status;
use invar::internals::halt::Stop;
use std::path::Path;

/// As in the command itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `sizes` are scope specs, and perhaps `prove`.
fn check(bencher: Bencher, file: &str, sizes: &str) {
    let scopes = sizes.split(' ').filter_map(|spec| spec.parse().ok()).collect();
    let (options, cores) = (Options { scopes, prove: sizes.ends_with("prove"), ..Options::default() }, Cores::new(2));
    bencher.bench_local(|| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        let spec = Spec::read(&path, Reading::default(), &Stop::default());
        let _own_core = cores.take();
        let job = Job { spec: &spec, index: 0, options: &options, cores: &cores, progress: &drop };
        job.run(&Stop::default(), &mut |answer| assert_eq!(answer.status(), Status::AsHoped));
    });
}

#[divan::bench(args = ["Size=3 Highest=81 steps=10", "Size=5 Highest=625 steps=10", "Size=3 Highest=81 prove", "Size=5 Highest=625 prove"], sample_count = 3)]
fn luby(bencher: Bencher, sizes: &str) {
    check(bencher, "models/tla/Luby.tla", sizes);
}

#[divan::bench(args = ["Member=3 steps=11", "Member=7 steps=11", "Member=7 prove", "Member=20 prove"], sample_count = 3)]
fn two_phase_commit(bencher: Bencher, sizes: &str) {
    check(bencher, "benches/models/Commit.tla", sizes);
}

fn main() {
    divan::main();
}
