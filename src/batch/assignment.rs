//! What is said of an assignment's further checks: of memory, and of tests that its framework knows.

use super::prepared::Prepared;
use crate::judge::{BuildError, Judge, Purpose, Remark};
use crate::model::{Code, Finding, Problem, Program, SuiteTest, Verdict};

pub fn memory_finding(remark: Remark, test: &str, verdict: Verdict) -> Finding {
    match remark {
        Remark::Differs(other) => Finding::warning(
            Code::Optimisation,
            format!(
                "on {test} this is {verdict} as it is built, and {other} with -O0; it may read a variable before setting it"
            ),
        ),
        Remark::Unfinished(why) => Finding::warning(
            Code::NotMemchecked,
            format!("its memory could not be checked on {test}: {why}"),
        ),
    }
}

impl Prepared<'_> {
    /// A warning, once for the problem, of those that are none of its tests.
    pub fn unlisted_tests(&self, names: &[String]) -> Option<Finding> {
        let is_known = |name: &&String| {
            let own = name.rsplit('/').next().unwrap_or(name);
            let mut parts = self.problem.tests.iter().flat_map(|it| &it.setup.in_suite);
            parts.any(|it| matches!(it, SuiteTest::Function(it) if it.name == own))
                || self
                    .problem
                    .assignment
                    .project
                    .iter()
                    .any(|it| it.idle_tests.iter().any(|it| it == own))
        };
        let names = Vec::from_iter(names.iter().filter(|it| !is_known(it)).cloned());
        if names.is_empty() || self.session.selective || self.told_of_unlisted.set(()).is_err() {
            return None;
        }
        let message = "the framework has tests that can't be seen in their files' text, and these earn no marks; write each as a function of its own";
        Some(
            Finding::warning(Code::UnlistedTest, message)
                .with_detail(names.join("\n"))
                .of(&self.problem.name),
        )
    }
}

/// The tests that a problem's command reports on the reference solution, or else on the starter code.
pub fn reported_tests(judge: &Judge, problem: &Problem) -> Result<Vec<String>, Box<Finding>> {
    let program =
        problem.reference.clone().unwrap_or_else(|| Program::new(&problem.name, &problem.root));
    let listed = judge
        .build(problem, &program, Purpose::Solution)
        .result
        .and_then(|it| judge.list_suite(problem, &it));
    listed.map_err(|error| {
        let detail = match error {
            BuildError::Compile(words) => words,
            BuildError::Judge(error) => error.in_full(),
        };
        let message = "the command under [unit] does not tell which tests there are; add a solution as solutions/reference, or list them under `tests`";
        Box::new(Finding::error(Code::NoTests, message).with_detail(detail).of(&problem.name))
    })
}
