//! The record of the tests that `regen` has made. Nothing else tells one whose line was taken out
//! of `[generate]` from one that was written by hand.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;

use crate::model::{Answers, Code, Finding, Origin, Problem, Test};
use crate::store::replace;
use crate::text::read_text;
use crate::units::MIB;

const NAME: &str = ".generated";
const HEADING: &str = "# The tests that `judge regen` has made. Keep this file with them.\n";

pub struct Record<'a> {
    problem: &'a Problem,
    pub path: PathBuf,
    /// `None` where there is no record yet.
    names: Option<BTreeSet<String>>,
}

impl<'a> Record<'a> {
    /// `None` for a problem whose generators do not own its inputs.
    pub fn of(problem: &'a Problem) -> Option<Self> {
        let (Origin::Folder { tests }, Answers::Exact) = (&problem.origin, problem.answers) else {
            return None;
        };
        let path = tests.join(NAME);
        let names =
            read_text(&path, 64 * MIB).ok().map(|text| text.lines().map(String::from).collect());
        Some(Self { problem, path, names })
    }

    fn is_orphan(&self, test: &Test) -> bool {
        test.recipe.is_none() && self.names.as_ref().is_some_and(|it| it.contains(&test.name))
    }

    pub fn orphans(&self) -> Vec<Finding> {
        let message = format!(
            "this test was generated, and nothing makes it any more; delete its files, or take \
             its line out of {} to keep it",
            self.problem.relative(&self.path).display()
        );
        let finding = |test: &Test| {
            self.problem.place(Finding::error(Code::OrphanedTest, &message), &test.input)
        };
        self.problem.tests.iter().filter(|it| self.is_orphan(it)).map(finding).collect()
    }

    /// With no record, the tests that lie among generated ones and may have been made too.
    pub fn doubt(&self) -> Option<Finding> {
        let tests = || self.problem.tests.iter().filter(|_| self.names.is_none());
        let made: HashSet<usize> =
            tests().filter(|it| it.recipe.is_some() && it.was_whole).map(|it| it.group).collect();
        let others = Vec::from_iter(
            tests().filter(|it| it.recipe.is_none() && !it.sample && made.contains(&it.group)),
        );
        let message = "nothing generates these tests, so they are kept as they are; delete any that \
                       you did not write by hand";
        let names = Vec::from_iter(others.iter().map(|it| it.name.as_str())).join(", ");
        let note = Finding::note(Code::OrphanedTest, message).with_detail(names);
        Some(self.problem.place(note, &others.first()?.input))
    }

    /// A record is begun only along with a new input, so that a problem that is up to date stays
    /// untouched.
    pub fn update(&self, made_input: bool) -> io::Result<()> {
        let listed =
            self.problem.tests.iter().filter(|it| it.recipe.is_some() || self.is_orphan(it));
        let text = listed.fold(HEADING.to_owned(), |text, test| text + &test.name + "\n");
        let is_current = |old: &BTreeSet<String>| *old == text.lines().map(String::from).collect();
        match self.names.as_ref().map_or(!made_input, is_current) {
            true => Ok(()),
            false => replace(&self.path, |file| file.write_all(text.as_bytes())),
        }
    }
}
