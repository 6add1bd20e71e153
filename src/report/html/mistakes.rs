//! What many in a class got wrong in the same way.

use super::listing::Index;
use super::{line, lines};
use crate::marks::{Cause, causes};
use crate::model::{Results, SubmissionResult};
use crate::text::shortened;

const LONGEST_WORDS: usize = 200;

pub struct Mistake {
    pub problem: String,
    pub words: String,
    /// The test's input and answer and the output, under their headings.
    pub texts: Vec<(&'static str, String)>,
    /// Each with the place of their submission.
    pub owners: Vec<(usize, String)>,
}

pub fn of(results: &Results, index: &Index) -> Vec<Mistake> {
    let mistake = |Cause { words, test, results: alike }: Cause| {
        let problem = results.problems.iter().find(|it| it.name == alike[0].problem);
        let files =
            test.and_then(|test| problem?.failed_tests.iter().find(|it| it.name == test.name));
        let texts = [
            ("Input", files.map(|it| &it.input)),
            ("Answer", files.map(|it| &it.answer)),
            ("Output", test.and_then(|it| it.output.as_ref())),
        ];
        let place =
            test.filter(|it| !words.contains(&it.name)).map(|it| format!(", on {}", it.name));
        let owner = |it: &&SubmissionResult| {
            (index.place(it), line(it.contestant.as_deref().unwrap_or_default()))
        };
        Mistake {
            problem: line(&alike[0].problem),
            words: line(&(shortened(words.as_bytes(), LONGEST_WORDS) + &place.unwrap_or_default())),
            texts: texts
                .into_iter()
                .filter_map(|(heading, text)| Some((heading, lines(text?))))
                .collect(),
            owners: alike.iter().map(owner).collect(),
        }
    };
    causes(results).into_iter().map(mistake).collect()
}
