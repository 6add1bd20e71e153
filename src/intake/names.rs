//! Reading the names that people give to files.

use std::collections::HashMap;

use super::{Request, Wanted, loose};
use crate::text::{excerpt, is_number, joined, key, nearest, suggest, words};

/// `sum (2)` as a browser numbers a second download.
pub fn bracketed_copy(stem: &str) -> Option<(&str, u32)> {
    let (base, number) = stem.strip_suffix(')')?.rsplit_once('(')?;
    let base = base.trim_end();
    (!base.is_empty() && is_number(number)).then_some((base, number.parse().ok()?))
}

/// `sum-2` as Canvas numbers a file that is handed in again.
pub fn dashed_copy(stem: &str) -> Option<(&str, u32)> {
    let (base, number) = stem.rsplit_once('-')?;
    let is_count = is_number(number) && number.len() <= 2;
    (!base.is_empty() && is_count).then_some((base, number.parse().ok()?))
}

/// A name that says what a file is to a program, and not whose it is.
pub fn is_generic(stem: &str) -> bool {
    let others = ["src", "lib", "include", "util", "utils", "helper", "helpers", "code"];
    is_main(stem) || others.contains(&&*key(stem))
}

pub fn is_main(stem: &str) -> bool {
    ["main", "solution", "program"].contains(&&*key(stem))
}

/// The problems, by every name that a file may call them.
pub struct Problems<'a> {
    pub all: &'a [Wanted],
    /// `None` where two problems share the key.
    by_key: HashMap<String, Option<usize>>,
}

impl<'a> Problems<'a> {
    pub fn new(all: &'a [Wanted]) -> Self {
        let spellings: [fn(&Wanted) -> &str; 3] =
            [|it| &it.title, |it| it.name.rsplit('/').next().unwrap_or_default(), |it| &it.name];
        let mut by_key = HashMap::new();
        // The later spelling outranks the earlier.
        for spelling in spellings {
            let mut keys = HashMap::new();
            for (index, problem) in all.iter().enumerate() {
                keys.entry(key(spelling(problem)))
                    .and_modify(|it| *it = None)
                    .or_insert(Some(index));
            }
            by_key.extend(keys);
        }
        by_key.remove("");
        Self { all, by_key }
    }

    pub fn is_one(&self) -> bool {
        self.all.len() == 1
    }

    /// The problem of this name, with no mark of a copy allowed.
    pub fn exactly(&self, stem: &str) -> Option<usize> {
        let spelled = self.all.iter().position(|it| it.name == stem);
        spelled.or_else(|| *self.by_key.get(&key(stem))?)
    }

    pub fn called(&self, stem: &str) -> Option<usize> {
        let stem = bracketed_copy(stem).map_or(stem, |it| it.0);
        self.exactly(stem).or_else(|| self.exactly(dashed_copy(stem)?.0)).or_else(|| {
            match &words(stem)[..] {
                [name @ .., last] if last == "copy" => *self.by_key.get(&joined(name))?,
                [first, name @ ..] if first == "problem" || first == "task" => {
                    *self.by_key.get(&joined(name))?
                }
                _ => None,
            }
        })
    }

    /// The only problem that a name fits, though it is not called that.
    pub fn fitting(&self, name: &str) -> Option<usize> {
        loose::fitting(self.all, name)
    }

    /// What a sheet's cell names: one problem or, if it is empty, all. `None` if the row is for a
    /// problem that is not graded now.
    pub fn in_sheet(&self, cell: &str, request: &Request) -> Result<Option<Option<usize>>, String> {
        match self.exactly(cell) {
            None if cell.is_empty() => Ok(Some(None)),
            None if (request.is_elsewhere)(cell) => Ok(None),
            None => {
                let names = || self.all.iter().map(|it| it.name.as_str());
                // `lab1` is another week's, and no slip for `lab2`.
                let is_sibling = |name: &&str| {
                    key(name).trim_end_matches(char::is_numeric)
                        == key(cell).trim_end_matches(char::is_numeric)
                };
                let advice = suggest(
                    nearest(cell, names().filter(|it| !is_sibling(it))),
                    format!("there are {}", Vec::from_iter(names()).join(", ")),
                );
                Err(format!("there is no problem `{}`; {advice}", excerpt(cell.as_bytes(), 60)))
            }
            found => Ok(Some(found)),
        }
    }

    /// Why a name is no problem's, and what to do.
    pub fn unknown(&self, stem: &str) -> String {
        let names = || self.all.iter().map(|it| it.name.as_str());
        let words = words(stem);
        let within = names().find(|name| words.contains(&key(name)));
        let advice = match within.or_else(|| nearest(stem, names())) {
            Some(name) => format!("if it is for `{name}`, call it that"),
            None if self.all.len() > 12 => "name it after its problem".to_owned(),
            None => format!("name it after one of {}", names().collect::<Vec<_>>().join(", ")),
        };
        format!("`{stem}` is not the name of one problem; {advice}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_number_of_a_copy_never_makes_another_problems_name() {
        let all = ["p1", "p11", "sum", "sum1", "a-b", "ab"].map(|it| Wanted::new(it, None));
        let problems = Problems::new(&all);
        let found = ["p1-1", "p1 (1)", "P_11", "sum (1)", "sum-1", "sum-2", "ab", "A_B"]
            .map(|stem| problems.called(stem).map_or("", |it| &all[it].name));
        assert_eq!(found, ["p1", "p1", "p11", "sum", "sum1", "sum", "ab", ""]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_spelling_finds_its_problem(
            parts in prop::collection::vec("[a-z]{1,6}", 1..4),
            gap in "[-_ .]?",
            copy in "( ?\\([1-9]\\)|-[1-9]| - Copy)?",
        ) {
            let all = [Wanted::new("0", None), Wanted::new(&parts.join("-"), None)];
            let stem = parts.join(&gap).to_uppercase() + &copy;
            prop_assert_eq!(Problems::new(&all).called(&stem), Some(1));
        }
    }
}
