//! The roster's teams, and the work that is named after one.

use std::collections::{BTreeMap, HashMap};

use super::Row;
use super::index::{Index, Rows};
use crate::intake::owners::Person;
use crate::intake::sites::CANVAS_ID;
use crate::text::words;

pub struct Team {
    pub name: String,
    pub members: Rows,
}

pub struct Teams {
    pub all: Vec<Team>,
    /// By [`spellings`], strictest first.
    by_name: [HashMap<String, Vec<usize>>; 2],
}

/// Sites drop or replace all but the letters and digits of a team's name.
fn spellings(name: &str) -> [String; 2] {
    [name.to_lowercase(), words(name).concat().replace(|it: char| !it.is_alphanumeric(), "")]
}

impl Teams {
    pub fn new(rows: &[Row]) -> Self {
        let mut found: BTreeMap<(usize, String), Team> = BTreeMap::new();
        for (at, row) in rows.iter().enumerate() {
            for (column, name) in &row.teams {
                let new = || Team { name: name.clone(), members: Rows::new() };
                found.entry((*column, name.to_lowercase())).or_insert_with(new).members.insert(at);
            }
        }
        let mut teams = Self { all: found.into_values().collect(), by_name: Default::default() };
        for (at, team) in teams.all.iter().enumerate() {
            for (names, spelling) in teams.by_name.iter_mut().zip(spellings(&team.name)) {
                names.entry(spelling).or_default().push(at);
            }
        }
        teams.by_name[1].remove("");
        teams
    }

    /// The teams whose work this may be.
    pub fn find(&self, person: &Person, index: &Index) -> Vec<usize> {
        // Brightspace adds the member who uploaded it.
        let names =
            [&*person.name].into_iter().chain(person.name.rsplit_once(" - ").map(|it| it.0));
        let mut tiers = names.flat_map(|name| self.by_name.iter().zip(spellings(name)));
        let named = tiers.find_map(|(names, spelling)| names.get(&spelling));
        let mut found = named.cloned().unwrap_or_default();
        let member = person.ids.iter().find(|it| it.0 == CANVAS_ID);
        if let Some(member) = member.and_then(|it| index.with_id(&it.1)) {
            found.retain(|&it| !self.all[it].members.is_disjoint(member));
        }
        found.dedup_by(|a, b| self.all[*a].members == self.all[*b].members);
        found
    }
}
