//! The class list, and who on it handed in what.

mod columns;
mod read;

use std::collections::{BTreeSet, HashMap};

pub use read::read;

use super::names::{is_number, joined, key, words};
use super::owners::{FULL_NAME, Person};
use crate::model::{Code, Finding};
use crate::text::nearest;

/// Beyond this many pairs, no nearest name is looked for.
const MOST_COMPARISONS: usize = 100_000;

pub struct Roster {
    path: String,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    name: String,
    ids: Vec<(String, String)>,
}

type Rows = BTreeSet<usize>;

#[derive(Default)]
struct Index {
    ids: HashMap<String, Rows>,
    /// By [`spellings`], strictest first.
    names: [HashMap<String, Rows>; 3],
}

/// A spreadsheet drops leading zeros, and Moodle writes `Participant 12`.
fn id_key(id: &str) -> String {
    let id = id.to_lowercase();
    let number = id.strip_prefix("participant ").unwrap_or(&id).trim_end_matches(".0");
    if is_number(number) { number.trim_start_matches('0').to_owned() } else { id }
}

fn spellings(name: &str) -> [String; 3] {
    let mut sorted = words(name);
    sorted.sort();
    [name.to_lowercase(), key(name), sorted.join(" ")]
}

impl Index {
    fn new(rows: &[Row]) -> Self {
        let mut index = Self::default();
        for (at, row) in rows.iter().enumerate() {
            for (_, id) in &row.ids {
                for id in [id.as_str()].into_iter().chain(id.split_once('@').map(|it| it.0)) {
                    index.ids.entry(id_key(id)).or_default().insert(at);
                }
            }
            for (names, spelling) in index.names.iter_mut().zip(spellings(&row.name)) {
                names.entry(spelling).or_default().insert(at);
            }
            // Canvas runs the last name and the first together.
            let words = words(&row.name);
            for turn in 1..words.len().min(8) {
                let turned = joined(words[turn..].iter().chain(&words[..turn]));
                index.names[1].entry(turned).or_default().insert(at);
            }
        }
        index
    }

    /// The rows that a person may be, and how loosely they match.
    fn rows_for(&self, person: &Person) -> (Rows, usize) {
        let (full_names, ids): (Vec<_>, Vec<_>) =
            person.ids.iter().partition(|it| it.0 == FULL_NAME);
        let with_id = |id: &String| self.ids.get(&id_key(id));
        let by_course_id = ids.iter().find_map(|it| with_id(&it.1));
        let by_name =
            [&person.name].into_iter().chain(full_names.iter().map(|it| &it.1)).find_map(|name| {
                let mut tiers = self.names.iter().zip(spellings(name)).enumerate();
                tiers.find_map(|(tier, (names, spelling))| Some((names.get(&spelling)?, tier + 1)))
            });
        match (by_course_id.or_else(|| with_id(&person.name)), by_name) {
            (Some(ids), Some((names, _))) if ids.is_disjoint(names) => (ids | names, 0),
            (Some(ids), Some((names, _))) => (ids & names, 0),
            (Some(ids), None) => (ids.clone(), 0),
            (None, Some((names, tier))) => (names.clone(), tier),
            (None, None) => (Rows::new(), 0),
        }
    }
}

/// Everyone on the roster, in its order and under its names, then those who are not on it. The
/// findings name other people, so they are for the teacher alone.
pub fn enrol(people: Vec<Person>, roster: Roster, findings: &mut Vec<Finding>) -> Vec<Person> {
    let Roster { path, rows } = roster;
    let index = Index::new(&rows);
    let matches: Vec<(Rows, usize)> = people.iter().map(|it| index.rows_for(it)).collect();
    let only = |rows: &Rows| rows.first().copied().filter(|_| rows.len() == 1);
    let mut claims = vec![[0_usize; 4]; rows.len()];
    for (rows, tier) in &matches {
        only(rows).into_iter().for_each(|row| claims[row][*tier] += 1);
    }
    let unclaimed = || rows.iter().zip(&claims).filter(|it| *it.1 == [0; 4]).map(|it| &*it.0.name);
    let unclaimed: Vec<&str> = unclaimed().collect();
    let strangers = matches.iter().filter(|it| it.0.is_empty()).count();
    let mut class: Vec<Person> = (rows.iter())
        .map(|row| Person { name: row.name.clone(), ids: row.ids.clone(), files: Vec::new() })
        .collect();
    for (person, (found, tier)) in people.into_iter().zip(matches) {
        let is_best = |row: &usize| claims[*row][..=tier].iter().sum::<usize>() == 1;
        if let Some(row) = only(&found).filter(is_best) {
            let own = &mut class[row];
            let new: Vec<_> = (person.ids.into_iter())
                .filter(|id| id.0 != FULL_NAME && own.ids.iter().all(|it| it.0 != id.0))
                .collect();
            own.ids.extend(new);
            own.files = person.files;
            continue;
        }
        let line = |&it: &usize| format!("`{}` (line {})", rows[it].name, rows[it].line);
        let lines: Vec<String> = found.iter().take(5).map(line).collect();
        let (code, why) = match &lines[..] {
            [] => {
                let is_cheap = strangers * unclaimed.len() <= MOST_COMPARISONS;
                let near =
                    is_cheap.then(|| nearest(&person.name, unclaimed.iter().copied())).flatten();
                let advice = near.map(|it| format!("; the nearest with no work is `{it}`"));
                (Code::NotOnRoster, format!("is not on the roster{}", advice.unwrap_or_default()))
            }
            [line] => {
                (Code::RosterAmbiguous, format!("could be {line}, but so could another contestant"))
            }
            _ => (Code::RosterAmbiguous, format!("could be {}", lines.join(" or "))),
        };
        let id = person.ids.first().map(|it| format!(" ({} {})", it.0, it.1)).unwrap_or_default();
        let message = format!(
            "`{}`{id} {why}. The work has a row of its own; to join them, put that name or id in \
             the roster's `id` or `login` column",
            person.name
        );
        findings.push(Finding::warning(code, message).at(&path));
        class.push(person);
    }
    class
}
