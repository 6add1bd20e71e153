//! Keeps other jobs, and the machine, from deciding a verdict.

use parking_lot::RwLock;

use super::blame::{Trust, deserves_second_run, trust};
use super::{ExecError, Executor, Job, JobOutcome, Result};
use crate::sandbox::{Exceeded, Report};

/// A time this close to the limit, as a share of it, is measured again.
const CLOSE: f64 = 0.1;

/// Runs a doubtful job again with nothing beside it. Only that run counts.
pub struct Steady<E> {
    inner: E,
    machine: RwLock<()>,
}

impl<E> Steady<E> {
    pub fn new(inner: E) -> Self {
        Self { inner, machine: RwLock::new(()) }
    }
}

fn is_doubtful(job: &Job, report: &Report) -> bool {
    let usage = &report.usage;
    let share = |limit| usage.cpu.div_duration_f64(limit);
    match job.time_limit {
        Some(limit) if (share(limit) - 1.0).abs() <= CLOSE => true,
        Some(limit) if share(limit) > 1.0 => false,
        // One that hardly ran and hardly waited for a core was asleep, and would be again.
        _ => {
            let awake = (usage.cpu + usage.starved).div_duration_f64(job.caps.wall);
            report.exceeded == Some(Exceeded::Wall) && awake > CLOSE
        }
    }
}

/// It hit the wall limit while waiting for a core most of the time.
fn is_starved(job: &Job, report: &Report) -> bool {
    report.exceeded == Some(Exceeded::Wall)
        && job.time_limit.is_none_or(|limit| report.usage.cpu <= limit)
        && report.usage.wall.saturating_sub(report.usage.starved) < job.caps.wall
}

impl<E: Executor> Executor for Steady<E> {
    fn execute(&self, job: &Job) -> Result<JobOutcome> {
        let shared = self.machine.read();
        let first = self.inner.execute(job);
        drop(shared);
        let is_close = first.as_ref().is_ok_and(|first| is_doubtful(job, &first.report));
        if !is_close && !deserves_second_run(job, &first) {
            return first;
        }
        let _alone = self.machine.write();
        let second = self.inner.execute(job)?;
        match trust(job, &second) {
            Trust::Spoiled(error) => Err(error),
            _ if is_starved(job, &second.report) => Err(ExecError::Overloaded),
            Trust::Sound | Trust::Doubtful => Ok(second),
        }
    }
}

#[cfg(test)]
mod tests {

    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use parking_lot::Mutex;

    use super::*;
    use crate::exec::Side;
    use crate::sandbox::{Caps, Disturbance, Ending, Usage};
    use crate::store::{Blob, Files};

    struct Fake<F>(F);

    impl<F: Fn(&Job) -> Report + Send + Sync> Executor for Fake<F> {
        fn execute(&self, job: &Job) -> Result<JobOutcome> {
            Ok(JobOutcome::new(self.0(job), Blob::empty(), Files::new()))
        }
    }

    /// With a time limit of 1 s and a wall limit of 3 s.
    fn job() -> Job {
        let (cpu, wall) = (Duration::from_millis(1200), Duration::from_secs(3));
        let caps = Caps { cpu, wall, memory: 1, stack: 1, output: 1, disk: 1, tasks: 1 };
        let time_limit = Some(Duration::from_secs(1));
        Job { time_limit, ..Job::new(Side::Contestant, Vec::new(), caps) }
    }

    fn report(exceeded: Option<Exceeded>, millis: [u64; 3]) -> Report {
        let [cpu, wall, starved] = millis.map(Duration::from_millis);
        let usage = Usage { cpu, wall, starved, ..Usage::default() };
        Report {
            ending: Ending::Exit(0),
            exceeded,
            usage,
            disturbance: None,
            refused: None,
            stderr: String::new(),
        }
    }

    fn took(cpu: u64) -> Report {
        report(None, [cpu, cpu, 0])
    }

    fn timed_out(cpu: u64, wall: u64, starved: u64) -> Report {
        report(Some(Exceeded::Wall), [cpu, wall, starved])
    }

    /// The CPU time that counts, when the job is run exactly as often as there are reports.
    #[track_caller]
    fn counted<const RUNS: usize>(job: &Job, reports: [Report; RUNS]) -> Result<u128> {
        let reports = Mutex::new(reports.into_iter());
        let next = |_: &Job| reports.lock().next().expect("one run too many");
        let outcome = Steady::new(Fake(next)).execute(job);
        assert_eq!(reports.lock().len(), 0, "one run too few");
        Ok(outcome?.report.usage.cpu.as_millis())
    }

    #[test]
    fn a_clear_time_is_measured_once() {
        for cpu in [0, 899, 1101, 1200] {
            assert_eq!(counted(&job(), [took(cpu)]).unwrap(), cpu.into());
        }
    }

    #[test]
    fn of_a_close_time_only_the_second_run_counts() {
        for (first, second) in [(901, 1050), (1099, 800), (1000, 999)] {
            assert_eq!(counted(&job(), [took(first), took(second)]).unwrap(), second.into());
        }
    }

    #[test]
    fn a_wall_time_out_is_repeated_unless_the_program_slept() {
        assert_eq!(counted(&job(), [timed_out(2, 3010, 5)]).unwrap(), 2);
        for job in [job(), Job { time_limit: None, ..job() }] {
            assert_eq!(counted(&job, [timed_out(100, 15_000, 14_000), took(500)]).unwrap(), 500);
        }
    }

    #[test]
    fn a_program_starved_even_alone_gets_no_verdict() {
        let starved = || timed_out(100, 15_010, 14_900);
        assert!(matches!(counted(&job(), [starved(), starved()]), Err(ExecError::Overloaded)));
        assert_eq!(counted(&job(), [starved(), timed_out(400, 4010, 1000)]).unwrap(), 400);
    }

    #[test]
    fn a_disturbed_run_is_repeated_and_blames_the_program_only_if_nobody_else_was_seen() {
        let disturbed = |it| Report { disturbance: Some(it), ..took(1) };
        let killed = || disturbed(Disturbance::OutsideSignal(libc::SIGKILL));
        let died = || disturbed(Disturbance::UnexplainedSignal);
        assert_eq!(counted(&job(), [killed(), took(5)]).unwrap(), 5);
        assert!(matches!(counted(&job(), [killed(), killed()]), Err(ExecError::Killed(_))));
        assert_eq!(counted(&job(), [died(), took(5)]).unwrap(), 5);
        assert_eq!(counted(&job(), [died(), died()]).unwrap(), 1);
    }

    #[test]
    fn nothing_runs_beside_a_second_run() {
        let (running, started) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let runs = Mutex::new(std::collections::BTreeMap::<_, Vec<bool>>::new());
        let steady = Steady::new(Fake(|job: &Job| {
            let (others, before) = (running.fetch_add(1, SeqCst), started.fetch_add(1, SeqCst));
            std::thread::sleep(Duration::from_millis(2));
            let alone = others == 0 && started.load(SeqCst) == before + 1;
            running.fetch_sub(1, SeqCst);
            runs.lock().entry(job.argv.clone()).or_default().push(alone);
            took(1000)
        }));
        std::thread::scope(|scope| {
            for id in 0..16 {
                let (steady, job) = (&steady, Job { argv: vec![id.to_string()], ..job() });
                scope.spawn(move || steady.execute(&job).unwrap());
            }
        });
        assert!(runs.lock().values().all(|alone| matches!(alone[..], [_, true])));
        assert_eq!(started.load(SeqCst), 32);
    }
}
