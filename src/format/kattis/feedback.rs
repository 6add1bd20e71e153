//! What a package tells a contestant who fails a test.

use super::data::{Data, parent};
use crate::format::package::Package;
use crate::format::values::text_of;
use crate::model::{Feedback, Test};

/// In characters. Every failed result holds a copy.
const LONGEST_HINT: usize = 2000;

pub fn load(package: &mut Package, data: &Data, test: &mut Test) {
    let case = &data.cases[&test.name];
    let find = |key| {
        let own = case.config.as_ref().and_then(|config| config.get(key));
        own.or_else(|| data.inherited(parent(&test.name), &[key]))
    };
    test.feedback = match (find("full_feedback").and_then(|it| it.flag(package)), test.sample) {
        (Some(true), false) => Feedback::OnFailure,
        (Some(false), true) => Feedback::Withheld,
        _ => Feedback::Usual,
    };
    let hint = match &case.hint {
        Some(path) => text_of(package, path),
        None => find("hint").map(|it| it.as_str().to_owned()),
    };
    let hint = hint.map(|it| it.trim().chars().take(LONGEST_HINT).collect::<String>());
    test.hint = hint.filter(|it| !it.is_empty());
}
