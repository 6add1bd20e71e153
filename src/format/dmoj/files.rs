//! A problem's files, in its folder or its archive, and the tests that their names imply.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use regex::{Regex, RegexBuilder};

use crate::archive::{Policy, file_names};
use crate::format::package::Package;
use crate::format::yaml::Node;
use crate::model::Code;

const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

#[derive(Default)]
pub struct Files {
    unpacked: Option<PathBuf>,
    /// In the archive's order.
    names: Vec<String>,
}

/// Words sort before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Word(String),
    Number(u64),
}

/// A batch, or a case on its own, with the names of each input and answer.
pub struct Implied {
    pub is_batch: bool,
    pub cases: Vec<[Option<String>; 2]>,
}

impl Files {
    pub fn open(package: &mut Package, archive: Option<&Node>) -> Option<Self> {
        let Some(archive) = archive else { return Some(Self::default()) };
        let path = archive.file_in(package, &package.root.clone())?;
        let opened = file_names(&path)
            .and_then(|names| Ok((names, package.unpacked.lock().unpack(&path, Policy::Whole)?.0)));
        let (names, folder) = opened
            .map_err(|error| package.error(Code::BadArchive, &path, error.to_string()))
            .ok()?;
        Some(Self { unpacked: Some(folder), names })
    }

    /// The folder's comes before the archive's.
    pub fn find(&self, package: &mut Package, at: &Node, name: &str) -> Option<PathBuf> {
        let stays_inside = Path::new(name)
            .components()
            .all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
        let packed = self
            .unpacked
            .as_ref()
            .map(|it| it.join(name))
            .filter(|it| stays_inside && it.is_file());
        packed
            .filter(|_| !package.root.join(name).is_file())
            .or_else(|| at.locate(package, &package.root.clone(), name))
    }

    /// `formats` may hold a pattern for inputs and one for answers.
    pub fn implied(&self, package: &mut Package, formats: &Node) -> Option<Vec<Implied>> {
        if self.unpacked.is_none() {
            return formats.refuse(
                package,
                "there are no tests; list `test_cases`, or name an `archive` in which to find them",
            );
        }
        let mut groups = BTreeMap::<Key, (bool, BTreeMap<Key, [Option<String>; 2]>)>::new();
        for (side, (key, mark)) in
            [("input_format", "in"), ("output_format", "out")].into_iter().enumerate()
        {
            let own = formats.get(key);
            let pattern =
                pattern(package, own.unwrap_or(formats), own.map_or(NUMBERS, Node::as_str))?;
            let has_mark =
                |name: &str| name.starts_with(mark) || name.contains(&format!(".{mark}"));
            for name in self.names.iter().filter(|it| own.is_some() || has_mark(&it.to_lowercase()))
            {
                let Some(found) = pattern.captures(name) else { continue };
                let [batch, case] = ["batch", "case"].map(|group| {
                    found.name(group).map(|it| {
                        it.as_str()
                            .parse()
                            .map_or_else(|_| Key::Word(it.as_str().to_owned()), Key::Number)
                    })
                });
                let case = case.or_else(|| {
                    formats.refuse(
                        package,
                        "the pattern gives no case number; add a group (?P<case>…)",
                    )
                })?;
                let group = groups.entry(batch.clone().unwrap_or(case.clone())).or_default();
                group.0 |= batch.is_some();
                group.1.entry(case).or_default()[side] = Some(name.clone());
            }
        }
        Some(
            groups
                .into_values()
                .map(|(is_batch, cases)| Implied { is_batch, cases: cases.into_values().collect() })
                .collect(),
        )
    }
}

fn pattern(package: &mut Package, at: &Node, text: &str) -> Option<Regex> {
    let built = RegexBuilder::new(&format!("^(?:{text})")).case_insensitive(true).build().ok();
    built.or_else(|| at.refuse(package, "this pattern can't be read; write it with no look-around or back-reference, or list the cases"))
}
