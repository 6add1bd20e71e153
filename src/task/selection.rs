//! Tests chosen by name.

use globset::Glob;

use crate::model::{Problem, Result, Stop, Test};
use crate::text::{nearest, suggest};

/// Names of tests or groups, or patterns.
#[derive(Debug)]
pub struct Selection(pub Vec<String>);

impl Selection {
    pub fn matcher(&self) -> impl Fn(&Test) -> bool {
        // A text that is no pattern can still be a test's name.
        let globs = self.0.iter().filter_map(|text| Glob::new(text).ok());
        let globs: Vec<_> = globs.map(|glob| glob.compile_matcher()).collect();
        move |test| {
            let names = |text: &String| {
                let rest = test.name.strip_prefix(text.trim_end_matches('/'));
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            self.0.iter().any(names) || globs.iter().any(|glob| glob.is_match(&test.name))
        }
    }

    /// Each text must choose some test.
    pub fn check(&self, problems: &[Problem]) -> Result<()> {
        let tests = || problems.iter().flat_map(|problem| &problem.tests);
        let unused = self.0.iter().find(|&text| !tests().any(Self(vec![text.clone()]).matcher()));
        unused.map_or(Ok(()), |text| Err(no_such_test(text, problems)))
    }
}

pub fn no_such_test(wanted: &str, problems: &[Problem]) -> Stop {
    let names = || problems.iter().flat_map(|it| &it.tests).map(|test| test.name.as_str());
    let first = names().next().unwrap_or("secret/01");
    let advice = suggest(nearest(wanted, names()), format!("a test's name is like `{first}`"));
    Stop::usage(format!("no test matches `{wanted}`; {advice}"))
}
