//! What counts as a failure, and the words for it. Every report asks here, so none can disagree.

use crate::model::{
    Code, Finding, Level, ProblemSummary, Results, SubmissionResult, TaskKind, Verdict,
};
use crate::units::{KIB, count, format_decimal, format_millis, format_size};

/// A result that falls short, with the findings that say what was expected of it.
pub struct Failure<'a> {
    pub result: &'a SubmissionResult,
    pub reasons: Vec<&'a Finding>,
}

/// The failures, and the findings that belong to none of them.
pub fn failures(results: &Results) -> (Vec<Failure<'_>>, Vec<&Finding>) {
    let short = results.results.iter().filter(|result| result.falls_short());
    let mut failures: Vec<_> = short.map(|result| Failure { result, reasons: vec![] }).collect();
    let mut others = Vec::new();
    for finding in &results.findings {
        let concerns = |failure: &&mut Failure| {
            finding.problem.as_ref() == Some(&failure.result.problem)
                && finding.path.as_ref() == Some(&failure.result.submission)
        };
        let is_reason = matches!(finding.code, Code::UnexpectedVerdict | Code::ChangedVerdict);
        match is_reason.then(|| failures.iter_mut().find(concerns)).flatten() {
            Some(failure) => failure.reasons.push(finding),
            None => others.push(finding),
        }
    }
    (failures, others)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Good,
    Warned,
    Bad,
}

pub struct Summary {
    pub standing: Standing,
    /// Made of counts alone, so it is safe in any medium.
    pub text: String,
}

pub fn summarise(results: &Results) -> Summary {
    let (failures, findings) = failures(results);
    let coded = |code: Code| findings.iter().filter(|it| it.code == code).count();
    let at_level = |level| {
        let counted_apart = |it: &Finding| {
            [Code::Interrupted, Code::Drift, Code::Hole, Code::Counterexample].contains(&it.code)
        };
        findings.iter().filter(|it| it.level == level && !counted_apart(it)).count()
    };
    let (errors, warnings) = (at_level(Level::Error), at_level(Level::Warning));
    let (interrupted, drifted) = (coded(Code::Interrupted) > 0, coded(Code::Drift));
    let unjudged = failures.iter().filter(|it| it.result.verdict == Verdict::Je).count();
    let holes =
        findings.iter().filter(|it| it.code == Code::Hole && it.level == Level::Error).count();
    let unsure_holes = coded(Code::Hole) - holes;
    let bad = interrupted || !failures.is_empty() || errors + drifted + holes > 0;

    let (total, problems) = (results.results.len(), count(results.problems.len(), "problem"));
    let share = |noun| match total - failures.len() {
        good if good == total => count(total, noun),
        good => format!("{good} of {}", count(total, noun)),
    };
    let people = count(results.contestants.len(), "contestant");
    let work = match results.task {
        TaskKind::Run | TaskKind::Check if total == 0 => Some("nothing was judged".to_owned()),
        TaskKind::Run | TaskKind::Check if results.results.iter().all(is_output_file) => {
            Some(format!("{} accepted", share("output")))
        }
        TaskKind::Run | TaskKind::Check => Some(format!("{} accepted", share("program"))),
        TaskKind::Verify if total == 0 => Some(format!("{problems}, no solution judged")),
        TaskKind::Verify => Some(format!("{problems}, {} as expected", share("solution"))),
        TaskKind::Export if coded(Code::Written) == 0 => Some("nothing written".to_owned()),
        TaskKind::Export => {
            Some(format!("{problems} exported, {} judged again", count(total, "solution")))
        }
        TaskKind::Grade => Some(format!("{people}, {} graded", share("submission"))),
        TaskKind::DryRun => {
            Some(format!("{people}, {} found and none judged", count(total, "submission")))
        }
        TaskKind::Regen => match coded(Code::Written) {
            0 if drifted > 0 => None,
            0 if bad || coded(Code::Unwritten) > 0 => Some("no file written".to_owned()),
            0 => Some("everything is up to date".to_owned()),
            written => Some(format!("{} written", count(written, "file"))),
        },
        TaskKind::List => Some(problems),
        TaskKind::Similar => Some(format!(
            "{} compared",
            count(results.compared.iter().map(|it| it.hand_ins).sum(), "hand-in")
        )),
        TaskKind::Standings => {
            Some(format!("{} ranked", count(results.standings.len(), "contestant")))
        }
        TaskKind::Stress if coded(Code::Counterexample) > 0 => {
            Some("a failing input was found".to_owned())
        }
        TaskKind::Stress if total > failures.len() => Some("no failing input was found".to_owned()),
        TaskKind::Stress => Some("the program was not tested".to_owned()),
        TaskKind::Audit if coded(Code::Hole) == 0 => Some(format!("{problems}, no hole found")),
        TaskKind::Audit if holes == 0 => {
            Some(format!("{problems}, {}", count(unsure_holes, "likely hole")))
        }
        TaskKind::Audit => Some(format!("{problems}, {}", count(coded(Code::Hole), "hole"))),
    };
    let passed_over: usize = results.contestants.iter().map(|it| it.unjudged.len()).sum();
    let parts = [
        work,
        super::similar::found(results),
        (passed_over > 0).then(|| format!("{passed_over} handed in but not judged")),
        (drifted > 0).then(|| format!("{} out of date", count(drifted, "file"))),
        (unjudged > 0).then(|| format!("{unjudged} could not be judged")),
        (errors > 0).then(|| count(errors, "error")),
        (warnings > 0).then(|| count(warnings, "warning")),
    ];
    let text = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    Summary {
        standing: match (bad, warnings + unsure_holes) {
            (true, _) => Standing::Bad,
            (false, 0) => Standing::Good,
            (false, _) => Standing::Warned,
        },
        text: if interrupted { format!("interrupted; so far {text}") } else { text },
    }
}

/// An output file is judged without anything being run and measured.
fn is_output_file(result: &SubmissionResult) -> bool {
    !matches!(result.verdict, Verdict::Ce | Verdict::Je | Verdict::Skip)
        && result.tests.iter().all(|test| test.cpu_ms.is_none())
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    }
}

/// `problem/path:line`, or as much of it as is known.
pub fn place(finding: &Finding) -> String {
    match (&finding.problem, &finding.path) {
        (problem, None) => problem.clone().unwrap_or_default(),
        (problem, Some(path)) => {
            let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
            match problem {
                Some(problem) if path.is_empty() => problem.clone(),
                Some(problem) if !path.starts_with('/') => format!("{problem}/{path}{line}"),
                _ => format!("{path}{line}"),
            }
        }
    }
}

pub fn time_limit(problem: &ProblemSummary) -> String {
    problem.time_limit_ms.map_or_else(|| "auto".to_owned(), |limit| format_millis(limit as f64))
}

pub fn memory_limit(problem: &ProblemSummary) -> String {
    format_size(problem.memory_limit_kib.saturating_mul(KIB))
}

/// The test count and the limits.
pub fn terms(problem: &ProblemSummary) -> String {
    [count(problem.tests, "test"), time_limit(problem), memory_limit(problem)].join(" · ")
}

/// A measured time in at most six columns, up to 1000 s; empty where there is none.
pub fn time(millis: Option<f64>) -> String {
    match millis {
        None => String::new(),
        Some(millis @ ..9.95) => format!("{millis:.1} ms"),
        Some(millis @ ..999.5) => format!("{millis:.0} ms"),
        Some(millis @ ..9995.0) => format!("{:.2} s", millis / 1000.0),
        Some(millis @ ..99950.0) => format!("{:.1} s", millis / 1000.0),
        Some(millis) => format!("{:.0} s", millis / 1000.0),
    }
}

/// Measured memory in at most seven columns; empty where there is none.
pub fn memory(kib: Option<u64>) -> String {
    match kib.map(|kib| kib as f64 / 1024.0) {
        None => String::new(),
        Some(mib @ ..9.95) => format!("{mib:.1} MiB"),
        Some(mib @ ..999.5) => format!("{mib:.0} MiB"),
        Some(mib @ ..10188.0) => format!("{:.1} GiB", mib / 1024.0),
        Some(mib) => format!("{:.0} GiB", mib / 1024.0),
    }
}

pub fn slowest(result: &SubmissionResult) -> String {
    time(result.tests.iter().filter_map(|test| test.cpu_ms).max_by(f64::total_cmp))
}

pub fn peak_memory(result: &SubmissionResult) -> String {
    memory(result.tests.iter().filter_map(|test| test.memory_kib).max())
}

pub fn score(result: &SubmissionResult) -> Option<String> {
    Some(out_of(result.score?, result.max_score))
}

/// `60/100`. Only a full score is ever rounded to the maximum.
pub fn out_of(score: f64, max_score: Option<f64>) -> String {
    let rounded = format_decimal(score, 2);
    let Some(max_score) = max_score else { return rounded };
    let most = format_decimal(max_score, 2);
    let hides_a_loss = rounded == most && max_score - score > 1e-9;
    format!("{}/{most}", if hides_a_loss { format_decimal(score, 9) } else { rounded })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{result, results};

    #[test]
    fn an_interrupted_run_never_claims_success() {
        let mut results = results(vec![result("a.py", "..")]);
        assert_eq!(summarise(&results).standing, Standing::Good);
        results.findings.push(Finding::note(Code::Interrupted, "stopped"));
        for task in [TaskKind::Run, TaskKind::Verify, TaskKind::Regen] {
            results.task = task;
            let Summary { standing, text } = summarise(&results);
            assert_eq!(standing, Standing::Bad);
            assert!(text.starts_with("interrupted") && !text.contains("up to date"), "{text}");
        }
    }

    #[test]
    fn regen_is_up_to_date_only_without_errors() {
        let text = |findings| {
            summarise(&Results { findings, task: TaskKind::Regen, ..results(vec![]) }).text
        };
        assert_eq!(text(vec![]), "everything is up to date");
        assert_eq!(text(vec![Finding::note(Code::Written, ""); 2]), "2 files written");
        assert_eq!(text(vec![Finding::error(Code::Drift, "")]), "1 file out of date");
        assert_eq!(text(vec![Finding::error(Code::SolverFailed, "")]), "no file written, 1 error");
    }

    #[test]
    fn a_lost_point_is_not_rounded_away() {
        let scored = |it| score(&SubmissionResult { score: Some(it), ..result("a.py", "W") });
        assert_eq!(scored(200.0 / 3.0).unwrap(), "66.67/100");
        assert_eq!(scored(99.999).unwrap(), "99.999/100");
    }
}
