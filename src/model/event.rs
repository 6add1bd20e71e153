use parking_lot::Mutex;

use super::{
    Compared, Contestant, Finding, OpenTest, Pair, ProblemSummary, Rank, Results, Scoreboard,
    Shard, SubmissionResult, TaskKind, Worker,
};

/// What a batch tells its reports. Problems, results and findings arrive in their final order,
/// whatever the number of threads.
#[derive(Debug, Clone)]
pub enum Event {
    /// Comes first.
    Task(TaskKind),
    /// The name of the sandbox tier in use.
    Sandbox(String),
    Shard(Shard),
    Workers(Vec<Worker>),
    /// Comes before the problem's results.
    Problem(ProblemSummary),
    /// Comes before their results.
    Contestant(Contestant),
    /// A stage of work begins, replacing the one before.
    Stage {
        name: &'static str,
        steps: usize,
    },
    /// Why the present stage takes long. It is shown at once, and is in no report.
    Delay(String),
    /// One step of the current stage is done.
    Step,
    Result(SubmissionResult),
    Finding(Finding),
    /// Comes once for each test that some program failed, in no fixed order.
    FailedTest {
        problem: String,
        test: OpenTest,
    },
    Standings(Scoreboard, Vec<Rank>),
    Similar(Vec<Compared>, Vec<Pair>),
}

/// Whoever follows a run as it goes.
pub trait Sink: Sync {
    fn emit(&self, event: &Event);
}

/// Passes events on to a sink, and adds them up.
pub struct Recorder<'a> {
    sink: &'a dyn Sink,
    pub results: Mutex<Results>,
}

impl<'a> Recorder<'a> {
    pub fn new(sink: &'a dyn Sink) -> Self {
        Self { sink, results: Mutex::default() }
    }

    pub fn say(&self, finding: Finding) {
        self.emit(Event::Finding(finding));
    }

    pub fn emit(&self, event: Event) {
        self.sink.emit(&event);
        let results = || self.results.lock();
        match event {
            Event::Stage { .. } | Event::Delay(_) | Event::Step => {}
            Event::Task(task) => results().task = task,
            Event::Sandbox(tier) => results().sandbox = tier,
            Event::Shard(shard) => results().shard = Some(shard),
            Event::Workers(workers) => results().workers = workers,
            Event::Problem(problem) => results().problems.push(problem),
            Event::Contestant(contestant) => results().contestants.push(contestant),
            Event::Result(result) => results().results.push(result),
            Event::Finding(finding) => results().findings.push(finding),
            Event::FailedTest { problem, test } => {
                if let Some(summary) = results().problems.iter_mut().rfind(|it| it.name == problem)
                {
                    summary.add_failed_test(test);
                }
            }
            Event::Similar(compared, pairs) => {
                let mut results = results();
                (results.compared, results.pairs) = (compared, Some(pairs));
            }
            Event::Standings(scoreboard, standings) => {
                let mut results = results();
                (results.scoreboard, results.standings) = (Some(scoreboard), standings);
            }
        }
    }
}
