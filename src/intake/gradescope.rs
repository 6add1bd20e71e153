//! The list of submitters in Gradescope's export.

use std::collections::BTreeMap;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::item::Item;
use crate::model::{Code, Finding, Result, Stop};
use crate::text::read_text;
use crate::units::GIB;

pub const METADATA: &str = "submission_metadata.yml";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Submitter {
    pub name: String,
    pub student_id: String,
    pub email: String,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Submission {
    pub team: Vec<Submitter>,
    pub created_at: String,
}

/// By the name of the submission's folder or file.
pub type Submitters = BTreeMap<String, Submission>;

/// Whether it is the metadata, this many folders deep.
pub fn is_metadata(item: &Item, depth: usize) -> bool {
    item.folders.len() == depth && item.name.eq_ignore_ascii_case(METADATA)
}

pub fn read(metadata: &Item) -> Result<Submitters> {
    let refuse = |line, why: String| {
        let message = format!(
            "{why}; export the submissions again, or give --layout by-contestant to grade them \
             without names"
        );
        Stop::from(Finding { line, ..Finding::error(Code::Layout, message).at(&metadata.shown) })
    };
    let text = read_text(&metadata.real, GIB)
        .map_err(|error| refuse(None, format!("can't read this: {error}")))?;
    match parse(&text) {
        Ok(found) if found.is_empty() => Err(refuse(None, "this lists no submitters".to_owned())),
        Ok(found) => Ok(found),
        Err((line, why)) => Err(refuse(Some(line), format!("this is not valid YAML: {why}"))),
    }
}

/// Where the parser stands in a list or a map.
enum Within {
    List,
    /// With the key whose value comes next, unless a key does.
    Map(Option<String>),
}

/// No tree is built, since the file also holds every test's output for every past attempt.
fn parse(text: &str) -> Result<Submitters, (usize, String)> {
    use Within::{List, Map};
    let (mut found, mut times, mut path) = (Submitters::new(), BTreeMap::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, _) = event.map_err(|error| {
            let breaks = text.chars().take(error.marker().index()).filter(|it| *it == '\n');
            (breaks.count() + 1, error.kind().to_string())
        })?;
        let value = match event {
            Event::SequenceStart { .. } => {
                path.push(List);
                continue;
            }
            Event::MappingStart { .. } => {
                path.push(Map(None));
                if let Some((submission, _)) = in_submitter(&path) {
                    found.entry(submission.to_owned()).or_default().team.push(Submitter::default());
                }
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                path.pop();
                String::new()
            }
            Event::Scalar { value, style, .. } => {
                let is_null =
                    matches!(style, ScalarStyle::Plain { .. }) && matches!(&*value, "~" | "null");
                if is_null { String::new() } else { value.trim().to_owned() }
            }
            Event::Alias { .. } => String::new(),
            _ => continue,
        };
        if let Some((submission, Some(field))) = in_submitter(&path)
            && let Some(submitter) = found.get_mut(submission).and_then(|it| it.team.last_mut())
        {
            match field {
                "name" => submitter.name.clone_from(&value),
                "sid" => submitter.student_id.clone_from(&value),
                "email" => submitter.email.clone_from(&value),
                _ => {}
            }
        }
        if let [Map(Some(submission)), Map(Some(key))] = &path[..]
            && key == "created_at"
        {
            times.insert(submission.clone(), value.clone());
        }
        if let Some(Map(key)) = path.last_mut() {
            // Ruby writes a symbol as `:name`.
            *key = key.is_none().then(|| value.trim_start_matches(':').to_owned());
        }
    }
    found.iter_mut().for_each(|(name, it)| it.created_at = times.remove(name).unwrap_or_default());
    Ok(found)
}

/// The submission and the field, where the path leads into one of its submitters.
fn in_submitter(path: &[Within]) -> Option<(&str, Option<&str>)> {
    use Within::{List, Map};
    match path {
        [Map(Some(submission)), Map(Some(key)), List, Map(field)] if key == "submitters" => {
            Some((submission, field.as_deref()))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_submitters_are_read_and_those_of_past_attempts_are_not(
            people in prop::collection::vec(("[a-zé李][a-z:#]{0,8}", "[0-9]{0,6}"), 1..4),
        ) {
            let list = people.iter().map(|(name, id)| format!("  - :name: \"{name}\"\n    :sid: {id}\n"));
            let text = format!(
                "---\nsubmission_1:\n  :created_at: &1 2024-09-24 21:26:00 Z\n  :submitters:\n{}  \
                 :history:\n  - :created_at: *1\n    :submitters:\n    - :name: Other\n",
                list.collect::<String>()
            );
            let expected = people.into_iter().map(|(name, student_id)| Submitter { name, student_id, email: String::new() });
            let expected = Submission { team: expected.collect(), created_at: "2024-09-24 21:26:00 Z".to_owned() };
            prop_assert_eq!(parse(&text), Ok([("submission_1".to_owned(), expected)].into()));
        }

        #[test]
        fn any_text_parses_or_names_a_line(text in r#"(a|:submitters|: |- |\n|  |\[|\]|\{|\}|&a |\*a|"|\?){0,40}"#) {
            if let Err((line, _)) = parse(&text) {
                prop_assert!(line <= text.lines().count() + 1);
            }
        }
    }
}
