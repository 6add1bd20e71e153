//! Attempts that lie side by side in numbered or dated folders, such as `001/` and `002/`.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Layout;
use super::names::Problems;
use super::owners::{Person, Upload};
use crate::dates::{Order, Written};
use crate::model::{Code, Finding};
use crate::text::key;

const WORDS: &str = "attempt try sub submission submit resubmission upload handin delivery \
                     v ver version rev revision";
pub const LATEST: u64 = u64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Serial {
    Number(u64),
    Time(Written),
}

/// The word in a folder's name, and its number or time.
fn numbered(folder: &str) -> Option<(String, Serial)> {
    let (word, number) = folder.split_at(folder.find(|it: char| it.is_ascii_digit())?);
    let word = key(word);
    if !word.is_empty() && !WORDS.split_whitespace().any(|it| it == word) {
        return None;
    }
    let [time, other] = [Order::DayFirst, Order::MonthFirst].map(|it| Written::read(number, it));
    match time.filter(|_| time == other) {
        Some(time) => Some((format!("{word} at"), Serial::Time(time))),
        None => Some((word, Serial::Number(number.trim_end_matches(')').parse().ok()?))),
    }
}

/// The problem that the layout gives, and the folders that lead to the attempts.
type Place = (Option<usize>, Vec<String>);

/// Makes each such folder an attempt, unless the course site has already told the attempts apart.
pub fn number(
    person: &mut Person,
    layout: Layout,
    problems: &Problems,
    findings: &mut Vec<Finding>,
) {
    let files = &mut person.files;
    if files.iter().any(|it| it.attempt != files[0].attempt) {
        return;
    }
    let place = |Upload { item, problem, .. }: &Upload| {
        let is_attempt = |it: &String| numbered(it).is_some() && problems.exactly(it).is_none();
        let depth = item.folders.iter().position(is_attempt)?;
        Some((*problem, item.folders[..depth].to_vec()))
    };
    let places: BTreeSet<Place> = files.iter().filter_map(place).collect();
    files.iter_mut().for_each(|it| it.attempt = LATEST);
    for place in places {
        let Some(Series { ages, guess }) = series(files, &place, problems) else { continue };
        let depth = place.1.len();
        for file in files.iter_mut().filter(|it| is_in(it, &place)) {
            if let Some(age) = file.item.folders.get(depth).and_then(|it| ages.get(it)) {
                file.attempt = LATEST - age;
                let folder = file.item.folders.remove(depth);
                // Inside a site's download, the contestant named the folder.
                if !layout.is_site()
                    && let Some((_, Serial::Time(_))) = numbered(&folder)
                {
                    file.written_time =
                        Some(folder.trim_start_matches(|it: char| !it.is_ascii_digit()).to_owned());
                }
            }
        }
        findings.extend(guess.map(|it| it.by(&person.name)));
    }
}

fn is_in(file: &Upload, (problem, folders): &Place) -> bool {
    file.problem == *problem && file.item.folders.starts_with(folders)
}

struct Series {
    /// By folder, how many attempts came after it.
    ages: BTreeMap<String, u64>,
    /// A warning, where the folders could also be exercises.
    guess: Option<Finding>,
}

fn series(files: &[Upload], place: &Place, problems: &Problems) -> Option<Series> {
    let depth = place.1.len();
    let is_for_one = place.1.iter().any(|it| problems.called(it).is_some());
    let programs = files.iter().filter(|it| it.problem == place.0 && it.item.is_program());
    let (inside, outside): (Vec<_>, Vec<_>) = programs.partition(|it| is_in(it, place));
    // `api/v1/` and `api/v2/` are parts of the program that lies beside them.
    if !outside.is_empty() && !is_for_one {
        return None;
    }
    let mut stems: BTreeMap<(String, Serial), BTreeSet<String>> = BTreeMap::new();
    for file in &inside {
        let folder = file.item.folders.get(depth).filter(|it| problems.exactly(it).is_none())?;
        let named = file.item.folders[depth + 1..].iter().find(|it| problems.called(it).is_some());
        let name = named.map_or(file.item.stem(), String::as_str).to_lowercase();
        stems.entry(numbered(folder)?).or_default().insert(name);
    }
    let ((word, _), last) = stems.pop_last()?;
    if stems.keys().any(|it| it.0 != word) {
        return None;
    }
    let folders = files.iter().filter(|it| is_in(it, place));
    let folders: BTreeSet<&String> = folders.filter_map(|it| it.item.folders.get(depth)).collect();
    let mut folders: Vec<(Serial, &String)> = (folders.into_iter())
        .filter_map(|name| numbered(name).filter(|it| it.0 == word).map(|it| (it.1, name)))
        .collect();
    folders.sort();
    let is_lone_time = matches!(folders[..], [(Serial::Time(_), _)]);
    if (folders.len() < 2 && !is_lone_time) || folders.windows(2).any(|it| it[0].0 == it[1].0) {
        return None;
    }
    let mut guess = None;
    let is_named = |stem: &String| problems.called(stem).is_some();
    // A bare number could be an exercise's, unless it lies where the problem is already known.
    if word.is_empty() && place.0.is_none() && !is_for_one && !last.iter().any(is_named) {
        let earlier: BTreeSet<String> = stems.into_values().flatten().collect();
        let is_alike = last.is_subset(&earlier) || earlier.is_subset(&last);
        if !problems.is_one() || !is_alike || earlier.iter().any(is_named) {
            return None;
        }
        let message = format!(
            "the numbered folders are taken for attempts, of which `{}` is the last; if they are \
             not, keep only the one to judge",
            folders.last()?.1
        );
        guess = Some(Finding::warning(Code::EarlierAttempt, message));
    }
    Some(Series {
        ages: folders.into_iter().rev().map(|it| it.1.clone()).zip(0..).collect(),
        guess,
    })
}
