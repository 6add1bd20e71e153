//! The native format, which `docs/problems.md` describes.

mod cases;
mod jury;
mod layout;
mod statement;

pub use layout::recognizes;

use super::config::{Resolved, Settings};
use super::groups::{build_groups, share_out};
use super::package::{Kind, Package};
use crate::model::{FULL_SCORE, Level, Problem};

pub fn load(package: &mut Package, defaults: &Settings) -> Problem {
    let root = package.root.clone();
    let entries = package.list(&root);
    layout::warn_of_near_misses(package, &entries);

    let config = package.named(&entries, "problem.toml", Kind::File);
    let (own, faults) = config.map(|path| Settings::read(&path)).unwrap_or_default();
    for fault in faults {
        package.report(Level::Error, "bad-config", fault);
    }
    let settings = Resolved::new(package, &own, defaults);

    let jury = jury::load(package, &entries, &own, &settings);
    let mut tests = cases::load(package, &entries, &settings.generate, &jury.generators);
    let mut groups = build_groups(&mut tests);
    share_out(&mut groups, &mut tests, 0, settings.scoring, FULL_SCORE);
    let statement = package.named(&entries, "statement.md", Kind::File);
    let title = settings.title.or_else(|| statement::heading(package, statement.as_deref()?));

    Problem {
        name: package.name.clone(),
        title: title.unwrap_or_else(|| package.name.clone()),
        format: "native",
        root,
        statement,
        limits: settings.limits,
        io: settings.io,
        raw: settings.raw,
        comparison: settings.comparison,
        checker: jury.checker,
        validators: jury.validator.into_iter().collect(),
        generators: jury.generators,
        reference: jury.reference,
        solutions: jury.solutions,
        tests,
        groups,
        exact_answers: true,
        ..Problem::default()
    }
}
