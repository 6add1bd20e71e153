//! What a statement holds that can't be printed.

use super::tree::Place;
use crate::model::{Code, Finding, Problem};

/// Of each kind. Past this, one more says that there are others.
const MOST: usize = 50;

#[derive(Debug, Default)]
pub struct Faults(Vec<(Code, Place, String)>);

impl Faults {
    pub fn add(&mut self, code: Code, place: &Place, message: impl Into<String>) {
        let message = match self.0.iter().filter(|it| it.0 == code).count() {
            ..MOST => message.into(),
            MOST => "there are more faults from here on; mend those above first".to_owned(),
            _ => return,
        };
        // Once for each file is enough, since one change mends them all.
        if !self.0.iter().any(|it| it.1.file == place.file && it.2 == message) {
            self.0.push((code, place.clone(), message));
        }
    }

    pub fn unprintable(&mut self, place: &Place, message: impl Into<String>) {
        self.add(Code::Unprintable, place, message);
    }

    pub fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    /// As warnings, in the order of the text.
    pub fn into_findings(mut self, problem: &Problem) -> Vec<Finding> {
        self.0.sort_by_key(|it| (it.1.file.clone(), it.1.line));
        let finding = |(code, place, message): (Code, Place, String)| {
            let finding = Finding { line: Some(place.line), ..Finding::warning(code, message) };
            problem.place(finding, &place.file)
        };
        self.0.into_iter().map(finding).collect()
    }
}
