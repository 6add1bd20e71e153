//! The groups that make up a score.

use crate::model::{GroupResult, SubmissionResult};

/// The innermost subtasks that make up the score, none of them twice. Empty where they would
/// say no more than the score does.
pub fn subtasks(result: &SubmissionResult) -> Vec<&GroupResult> {
    let all: Vec<_> = result.groups.iter().filter(|group| group.subtask).collect();
    let mut shown = innermost(&all);
    if shown.len() == 1 && shown[0].barred_by.is_none() {
        shown.clear();
    }
    shown
}

/// `groups` has each parent just before those inside it.
fn innermost<'a>(mut groups: &[&'a GroupResult]) -> Vec<&'a GroupResult> {
    let mut found = Vec::new();
    while let [group, rest @ ..] = groups {
        let prefix = format!("{}/", group.name);
        let inside = rest.iter().take_while(|it| it.name.starts_with(&prefix)).count();
        let parts = innermost(&rest[..inside]);
        let sum = parts.iter().map(|it| it.max_score).sum::<Option<f64>>();
        let add_up = sum.zip(group.max_score).is_none_or(|(sum, most)| (sum - most).abs() < 1e-6);
        found.extend(if add_up && !parts.is_empty() { parts } else { vec![*group] });
        groups = &rest[inside..];
    }
    found
}
