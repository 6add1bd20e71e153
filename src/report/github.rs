//! Under GitHub Actions: annotations on files, and the job's summary.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::Page;
use super::evidence::Evidence;
use super::line::unstyled;
use super::summary::failures;
use crate::marks::Gradebook;
use crate::model::{Level, Results};

const EVIDENCE: Evidence = Evidence { page: Page::LOG, in_full: false };

/// Between its opening and its closing, the runner takes no line of the log for a command. A
/// contestant's output could otherwise give one.
pub struct Actions {
    token: String,
}

fn escaped(text: &str) -> String {
    text.trim_end().replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}

/// From the repository's top. `None` for a file outside it, or inside an archive.
fn in_repository(results: &Results, problem: Option<&str>, path: Option<&str>) -> Option<PathBuf> {
    let folder = results.problems.iter().find(|it| Some(&*it.name) == problem).map(|it| &*it.path);
    let folder = folder.or(problem).unwrap_or_default();
    let places = [Path::new(folder).join(path.unwrap_or_default()), path.unwrap_or(folder).into()];
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or(PathBuf::from("."), PathBuf::from);
    let file = places.iter().find_map(|place| {
        // The file itself may be missing, or a link.
        let folder = std::path::absolute(place).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(place.file_name()?))
    })?;
    file.strip_prefix(top.canonicalize().ok()?).ok().map(Path::to_owned)
}

fn annotation(
    level: Level,
    title: &str,
    file: Option<PathBuf>,
    line: Option<usize>,
    text: &str,
) -> String {
    let kind = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let line =
        line.filter(|_| file.is_some()).map(|line| format!("line={line},")).unwrap_or_default();
    let file =
        file.map(|it| format!("file={},", property(&it.to_string_lossy()))).unwrap_or_default();
    format!("::{kind} {file}{line}title={}::{}\n", property(title), escaped(text))
}

impl Actions {
    pub fn detect() -> Option<Self> {
        let token = || std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        std::env::var("GITHUB_ACTIONS")
            .is_ok_and(|it| it == "true")
            .then(|| Self { token: token() })
    }

    pub fn opening(&self) -> String {
        format!("::stop-commands::{}\n", self.token)
    }

    /// Errors first, since GitHub shows only the first few annotations.
    pub fn closing(&self, results: &Results) -> String {
        let (failures, mut findings) = failures(results);
        findings.sort_by_key(|finding| finding.level);
        let failed = failures.iter().map(|failure| {
            let result = failure.result;
            let file = in_repository(results, Some(&result.problem), Some(&result.submission));
            let title = format!("{}: {}", result.problem, result.verdict.meaning());
            annotation(Level::Error, &title, file, None, &unstyled(&EVIDENCE.of_failure(failure)))
        });
        let found = findings.into_iter().map(|finding| {
            let file = in_repository(results, finding.problem.as_deref(), finding.path.as_deref());
            let lines = [
                EVIDENCE.message(Default::default(), &finding.message),
                EVIDENCE.of_finding(finding),
            ];
            let problem = finding.problem.as_ref().map(|it| format!("{it}: "));
            let title = format!("{}{}", problem.unwrap_or_default(), finding.code);
            annotation(finding.level, &title, file, finding.line, &unstyled(&lines.concat()))
        });
        [format!("::{}::\n", self.token)].into_iter().chain(failed).chain(found).collect()
    }

    pub fn write_summary(&self, results: &Results, book: &Gradebook) -> io::Result<()> {
        let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        let text = super::markdown::render(results, book);
        OpenOptions::new().append(true).create(true).open(path)?.write_all(text.as_bytes())
    }
}
