//! Looking a person up in the roster, by their ids and their name.

use std::collections::{BTreeSet, HashMap};

use super::Row;
use crate::intake::owners::Person;
use crate::intake::sites::FULL_NAME;
use crate::text::{is_number, joined, key, words};

/// What Moodle writes before a student's number, and for their name when marking is blind.
const PARTICIPANT: &str = "participant participante partecipante teilnehmer teilnehmerin \
                           deelnemer deltagare deltaker deltager";
/// How loosely a match may fit: by an id, by a name in three spellings, by an id alone.
pub const TIERS: usize = 5;

pub type Rows = BTreeSet<usize>;

#[derive(Default)]
pub struct Match {
    pub rows: Rows,
    pub tier: usize,
    /// An id and the name lead to the same rows.
    pub is_confirmed: bool,
    /// The heading and the value of an id that leads there, though the name fits no row.
    pub lone_id: Option<(String, String)>,
}

pub struct Index<'a> {
    rows: &'a [Row],
    ids: HashMap<String, Rows>,
    /// By [`spellings`], strictest first.
    names: [HashMap<String, Rows>; 3],
}

fn is_participant(word: &str) -> bool {
    let word = key(word);
    PARTICIPANT.split_whitespace().any(|it| it == word)
}

/// A spreadsheet drops leading zeros, Moodle writes `Participant 12`, and Brightspace `#12`.
pub fn id_key(id: &str) -> String {
    let id = id.trim_start_matches('#').to_lowercase();
    let (word, rest) = id.split_at(id.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
    let number = if is_participant(word) { rest } else { &id }.trim_end_matches(".0");
    if is_number(number) { number.trim_start_matches('0').to_owned() } else { id }
}

fn spellings(name: &str) -> [String; 3] {
    let mut sorted = words(name);
    sorted.sort();
    [name.to_lowercase(), key(name), sorted.join(" ")]
}

/// Whether one name is the other with more words, such as a middle name.
fn resembles(name: &str, listed: &str) -> bool {
    let (own, whole, listed) = (words(name), key(name), words(listed));
    let is_pair = |first: &String| {
        listed.iter().any(|it| it != first && whole.strip_prefix(&**first) == Some(it))
    };
    (listed.len() > 1 && listed.iter().all(|it| own.contains(it)))
        || (own.len() > 1 && own.iter().all(|it| listed.contains(it)))
        || (listed.len() > 1 && own.len() == 1 && listed.iter().all(|it| whole.contains(it)))
        || listed.iter().any(is_pair)
}

impl<'a> Index<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        let mut index = Self { rows, ids: HashMap::new(), names: Default::default() };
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

    pub fn with_id(&self, id: &str) -> Option<&Rows> {
        self.ids.get(&id_key(id))
    }

    /// By the strictest spelling that fits any.
    pub fn named(&self, name: &str) -> Option<&Rows> {
        let words = words(name);
        let turned = |turn| self.names[1].get(&joined(words[turn..].iter().chain(&words[..turn])));
        let mut tiers = self.names.iter().zip(spellings(name));
        tiers
            .find_map(|(names, spelling)| names.get(&spelling))
            .or_else(|| (1..words.len().min(8)).find_map(turned))
    }

    /// The rows that a person may be.
    pub fn find(&self, person: &Person) -> Match {
        let (full_names, ids): (Vec<_>, Vec<_>) =
            person.ids.iter().partition(|it| it.0 == FULL_NAME);
        let names = || [&person.name].into_iter().chain(full_names.iter().map(|it| &it.1));
        let by_name = names().find_map(|name| {
            let mut tiers = self.names.iter().zip(spellings(name)).enumerate();
            tiers.find_map(|(tier, (names, spelling))| Some((names.get(&spelling)?, tier + 1)))
        });
        let by_login = self.with_id(&person.name);
        let by_course_id = ids.iter().find_map(|it| Some((self.with_id(&it.1)?, (*it).clone())));
        let login = || ("user name".to_owned(), person.name.clone());
        let Some((found, id)) = by_course_id.or_else(|| Some((by_login?, login()))) else {
            let (rows, tier) = by_name.map(|it| (it.0.clone(), it.1)).unwrap_or_default();
            return Match { rows, tier, ..Match::default() };
        };
        let confirmed = |rows| Match { rows, is_confirmed: true, ..Match::default() };
        let is_alike = |row: &usize| names().any(|it| resembles(it, &self.rows[*row].name));
        // On a site's download, a name that is only a number may well be a team's.
        let is_numbered = !ids.is_empty() && is_number(&person.name) && id.1 == person.name;
        let is_login = by_login == Some(found) && !is_numbered;
        // A login, or Moodle's `Participant`, is no name that could disagree.
        let is_nameless = full_names.is_empty() && (is_login || is_participant(&person.name));
        match by_name {
            Some((named, _)) if found.is_disjoint(named) => {
                Match { rows: found | named, ..Match::default() }
            }
            Some((named, _)) => confirmed(found & named),
            None if found.iter().any(is_alike) => {
                confirmed(found.iter().copied().filter(is_alike).collect())
            }
            None if is_nameless => Match { rows: found.clone(), ..Match::default() },
            None => Match {
                rows: found.clone(),
                tier: TIERS - 1,
                is_confirmed: false,
                lone_id: Some(id),
            },
        }
    }
}
