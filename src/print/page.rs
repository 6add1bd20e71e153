//! One problem as it is printed: its statement with its samples, its letter and its limits.

use super::Options;
use crate::batch::{Session, test_files};
use crate::model::{Code, Finding, Problem, Result, Stop, Test};
use crate::statement::{Document, Words, choose};
use crate::units::{MIB, format_decimal};

pub struct Page<'a> {
    pub problem: &'a Problem,
    pub document: Document,
    /// In a booklet.
    pub letter: Option<String>,
    /// Each one's label and value.
    pub limits: Vec<(&'static str, String)>,
}

impl<'a> Page<'a> {
    /// Stops with what is wrong in all of them.
    pub fn all(session: &Session, problems: &'a [Problem], options: &Options) -> Result<Vec<Self>> {
        let is_booklet = problems.len() > 1 || options.title.is_some();
        let (mut pages, mut errors) = (Vec::new(), Vec::new());
        for (index, problem) in problems.iter().enumerate() {
            match Self::of(session, problem, options.language.as_deref()) {
                Ok(page) => pages.push(Self { letter: is_booklet.then(|| letter(index)), ..page }),
                Err(stop) => errors.extend(stop.0),
            }
        }
        if errors.is_empty() { Ok(pages) } else { Err(Stop(errors)) }
    }

    fn of(session: &Session, problem: &'a Problem, language: Option<&str>) -> Result<Self> {
        let mut document = Document::read(problem, &choose(problem, language, true)?)?;
        document.add_samples(problem, &test_files(session, problem));
        let limits = limits(problem, document.words())?;
        Ok(Self { problem, document, letter: None, limits })
    }

    /// What goes before the title.
    pub fn label(&self) -> String {
        let word = &self.document.words().problem;
        self.letter.as_ref().map(|letter| format!("{word} {letter}. ")).unwrap_or_default()
    }
}

pub fn findings(pages: Vec<Page>) -> Vec<Finding> {
    pages.into_iter().flat_map(|it| it.document.findings).collect()
}

/// A to Z, and then AA.
fn letter(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letter(index / 26 - 1)) }
}

fn limits(problem: &Problem, words: &'static Words) -> Result<Vec<(&'static str, String)>> {
    if problem.kind.is_output_only() {
        return Ok(Vec::new());
    }
    let unknown = "there is no time limit to print; state one";
    let unknown = || Finding::error(Code::NoTimeLimit, unknown).of(&problem.name);
    let time = problem.limits.time.known().ok_or_else(unknown)?;
    // Tests may have limits of their own.
    let range = |of: &dyn Fn(&Test) -> f64, unit: &str| {
        let all = || problem.tests.iter().map(of);
        let ends = [all().reduce(f64::min), all().reduce(f64::max)];
        let [least, most] =
            ends.map(|it| format_decimal(it.unwrap_or_else(|| of(&Test::default())), 3));
        if least == most { format!("{most} {unit}") } else { format!("{least}–{most} {unit}") }
    };
    let seconds = |it: &Test| it.setup.time_limit.unwrap_or(time).as_secs_f64();
    let memory =
        |it: &Test| it.setup.memory_limit.unwrap_or(problem.limits.memory) as f64 / MIB as f64;
    let io = problem.kind.io();
    let all = [
        (&*words.time_limit, Some(range(&seconds, &words.seconds))),
        (&*words.memory_limit, Some(range(&memory, &words.mebibytes))),
        (&*words.input_file, io.input.clone()),
        (&*words.output_file, io.output.clone()),
    ];
    Ok(all.into_iter().filter_map(|(label, value)| Some((label, value?))).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn letters_go_on_after_z() {
        assert_eq!([0, 25, 26, 52].map(super::letter), ["A", "Z", "AA", "BA"]);
    }
}
