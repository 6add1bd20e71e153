//! A problem's statement, limits and samples in the terminal.

use std::io::Read;
use std::path::Path;

use crate::batch::summary;
use crate::model::{Code, Finding, LARGEST_STATEMENT, Problem, Result, Stop, Test};
use crate::report::{Sample, Statement, print_findings, show};
use crate::task::{load_one, open_set};
use crate::text::{normalize, read_text};
use crate::units::KIB;

/// More of a sample than a terminal will show.
const SAMPLE_START: u64 = 256 * KIB;

pub fn show_problem(selector: &str) -> Result<()> {
    let set = open_set()?;
    let problem = load_one(&set, selector)?;
    let statement = problem.statement.as_deref().map(|path| statement(&problem, path));
    let samples = problem.tests.iter().filter(|test| test.sample);
    let samples: Vec<Sample> =
        samples.map(|test| sample(&problem, test)).collect::<Result<_, _>>()?;
    show(&summary(&problem), statement.transpose()?, &samples).map_err(Stop::judge)?;
    print_findings(&problem.findings);
    Ok(())
}

fn statement(problem: &Problem, path: &Path) -> Result<Statement> {
    let text = || read_text(path, LARGEST_STATEMENT).map_err(|it| unreadable(problem, path, &it));
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("tex") => Statement::Latex(text()?),
        Some("pdf" | "html" | "htm") => Statement::Elsewhere(match problem.archive() {
            Some(archive) => {
                format!("{}, inside {}", problem.relative(path).display(), archive.display())
            }
            None => path.display().to_string(),
        }),
        _ => Statement::Markdown(text()?),
    })
}

fn unreadable(problem: &Problem, path: &Path, error: &std::io::Error) -> Stop {
    Stop(vec![
        problem.place(Finding::error(Code::Unreadable, format!("can't read this: {error}")), path),
    ])
}

fn sample(problem: &Problem, test: &Test) -> Result<Sample> {
    let start = |path: &Path| {
        let mut text = Vec::new();
        match std::fs::File::open(path)
            .and_then(|file| normalize(file.take(SAMPLE_START), &mut text))
        {
            Ok(()) => Ok(String::from_utf8_lossy(&text).into_owned()),
            Err(_) if !path.exists() => Ok("(missing; run `judge regen`)".to_owned()),
            Err(error) => Err(unreadable(problem, path, &error)),
        }
    };
    let unless = |is_absent, path| if is_absent { Ok(String::new()) } else { start(path) };
    let (input, answer) = (
        unless(test.setup.reads_nothing, &test.input)?,
        unless(test.setup.ignores_output, &test.answer)?,
    );
    Ok(Sample { name: test.name.clone(), input, answer })
}
