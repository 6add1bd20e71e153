//! Giving each piece of work to its row of the roster, or to the rows of its team.

use std::path::PathBuf;

use super::index::{Index, Match, Rows, TIERS};
use super::teams::{Team, Teams};
use super::{Roster, Row};
use crate::dates::looks_like_date;
use crate::intake::item::{Item, Kind};
use crate::intake::owners::{Person, Upload};
use crate::intake::sites::{BRIGHTSPACE_ID, CANVAS_ID, FULL_NAME, MOODLE_ID};
use crate::model::{Code, Finding};
use crate::text::{key, nearest};

/// Beyond this many pairs, no nearest name is looked for.
const MOST_COMPARISONS: usize = 100_000;
/// The account with which a teacher tries an assignment in Canvas.
pub(super) const TEST_STUDENT: [&str; 2] = ["studenttest", "teststudent"];
/// A larger group whose members each hand in is a section of the class.
const LARGEST_TEAM: usize = 6;
const TEAM_ADVICE: &str = "if it is a team, name its members in a `Group` column of the roster";

struct Work {
    person: Person,
    found: Match,
    teams: Vec<usize>,
}

impl Work {
    fn names_a_person(&self) -> bool {
        !self.found.rows.is_empty() && self.found.lone_id.is_none()
    }
}

struct Enrolment<'a> {
    rows: &'a [Row],
    teams: &'a [Team],
    /// One for each row, then those who are on none.
    class: Vec<Person>,
    /// The rows that have work of their own.
    taken: Rows,
    findings: Vec<Finding>,
}

/// Everyone on the roster, in its order and under its names, then those who are not on it. The
/// findings name other people, so they are for the teacher alone.
pub fn enrol(people: Vec<Person>, roster: Roster, findings: &mut Vec<Finding>) -> Vec<Person> {
    let Roster { sheet, rows } = roster;
    let (index, teams) = (Index::new(&rows), Teams::new(&rows));
    let look_up =
        |person| Work { found: index.find(&person), teams: teams.find(&person, &index), person };
    let listed = |row: &Row| Person {
        name: row.name.clone(),
        ids: row.ids.clone(),
        handed_in: row.handed_in.clone(),
        extension: row.extension.clone(),
        participant: row.participant.clone(),
        ..Person::default()
    };
    let mut enrolment = Enrolment {
        rows: &rows,
        teams: &teams.all,
        class: rows.iter().map(listed).collect(),
        taken: Rows::new(),
        findings: Vec::new(),
    };
    for team in teams.all.iter().filter(|it| it.members.len() <= LARGEST_TEAM) {
        team.members
            .iter()
            .for_each(|&row| enrolment.class[row].listed_team = Some(team.name.clone()));
    }
    let (of_teams, of_people) = enrolment.part(people.into_iter().map(look_up).collect());
    let of_people = enrolment.weigh_lone_ids(of_people, !of_teams.is_empty());
    enrolment.seat_people(of_people);
    enrolment.seat_teams(of_teams);
    enrolment.class.iter_mut().for_each(miss_work);
    findings.extend(enrolment.findings.into_iter().map(|it| it.at(&sheet.path)));
    enrolment.class
}

/// Work that the site says it has, and that the download lacks, must not pass for none.
fn miss_work(person: &mut Person) {
    let time = person.handed_in.as_ref().filter(|it| looks_like_date(it));
    let Some(time) = time.filter(|_| person.files.is_empty()) else { return };
    let why = format!(
        "has work from {time} by the roster, and none in the download; download the work again, \
         or set the mark in --adjust"
    );
    let item = Item {
        folders: vec![person.name.clone()],
        name: String::new(),
        shown: person.name.clone(),
        real: PathBuf::new(),
        kind: Kind::Unread { why, may_be_code: true },
    };
    person.files.push(Upload::new(item, None));
}

fn shown(person: &Person) -> String {
    let id = person.ids.first().map(|it| format!(" ({} {})", it.0, it.1)).unwrap_or_default();
    format!("`{}`{id}", person.name)
}

impl Enrolment<'_> {
    fn lines(&self, rows: &Rows) -> String {
        Vec::from_iter(rows.iter().take(5).map(|&it| self.rows[it].shown())).join(" or ")
    }

    fn warn(&mut self, code: Code, message: String) {
        self.findings.push(Finding::warning(code, message));
    }

    fn set_apart(&mut self, person: Person, code: Code, why: &str, advice: &str) {
        self.warn(
            code,
            format!("{} {why}. The work has a row of its own; {advice}", shown(&person)),
        );
        self.class.push(person);
    }

    /// The teams' work, and the rest. A name that fits both goes the way of most other names.
    fn part(&mut self, all: Vec<Work>) -> (Vec<Work>, Vec<Work>) {
        let teams = all.iter().filter(|it| !it.teams.is_empty() && !it.names_a_person()).count();
        let people = all.iter().filter(|it| it.teams.is_empty() && it.names_a_person()).count();
        all.into_iter().partition(|work| {
            let Some(&team) = work.teams.first() else { return false };
            if !work.names_a_person() {
                return true;
            }
            let Team { name, members } = &self.teams[team];
            if teams == people && *members != work.found.rows {
                let message = format!(
                    "{} is taken for {}, but could be the team `{name}`; if it is the team, give \
                     that a name that nobody has",
                    shown(&work.person),
                    self.lines(&work.found.rows)
                );
                self.warn(Code::RosterAmbiguous, message);
            }
            teams > people
        })
    }

    /// Says of each id whose name fits no row whether it is believed. Returns the work to seat.
    fn weigh_lone_ids(&mut self, all: Vec<Work>, has_teams: bool) -> Vec<Work> {
        let confirmed = all.iter().filter(|it| it.found.is_confirmed).count();
        let lone = all.iter().filter(|it| it.found.lone_id.is_some()).count();
        let (mut kept, mut unchecked) = (Vec::new(), 0);
        for work in all {
            let Some((heading, id)) = &work.found.lone_id else {
                kept.push(work);
                continue;
            };
            let has_names = work.found.rows.iter().any(|&it| self.rows[it].has_name());
            let may_be_teams = [MOODLE_ID, BRIGHTSPACE_ID].contains(&&**heading);
            let lines = self.lines(&work.found.rows);
            if may_be_teams && (has_teams || (has_names && confirmed <= lone)) {
                let why = format!(
                    "has the id of {lines}, but its name fits no row, and a team's id can be the \
                     same as a student's"
                );
                let advice = format!("correct the name in the roster, or {TEAM_ADVICE}");
                self.set_apart(work.person, Code::UnconfirmedId, &why, &advice);
                continue;
            }
            if has_names {
                let message = format!(
                    "{} is taken for {lines} by the {heading} {id} alone, since its name fits no \
                     row; check that, and {TEAM_ADVICE}",
                    shown(&work.person)
                );
                self.warn(Code::UnconfirmedId, message);
            } else if may_be_teams || heading == CANVAS_ID {
                unchecked += 1;
            }
            kept.push(work);
        }
        if unchecked > 0 {
            let message = format!(
                "the work of {unchecked} is matched by the site's id alone, which goes wrong for \
                 teams; give the roster a `Name` column, and a `Group` column if there are teams"
            );
            self.warn(Code::UnconfirmedId, message);
        }
        kept
    }

    fn seat_people(&mut self, all: Vec<Work>) {
        let only = |rows: &Rows| rows.first().copied().filter(|_| rows.len() == 1);
        let mut claims = vec![[0_usize; TIERS]; self.rows.len()];
        for Work { found, .. } in &all {
            only(&found.rows).into_iter().for_each(|row| claims[row][found.tier] += 1);
        }
        let unclaimed = self.rows.iter().zip(&claims).filter(|it| *it.1 == [0; TIERS]);
        let unclaimed: Vec<&str> = unclaimed.map(|it| &*it.0.name).collect();
        let strangers = all.iter().filter(|it| it.found.rows.is_empty()).count();
        for Work { person, found, .. } in all {
            let is_best = |row: &usize| claims[*row][..=found.tier].iter().sum::<usize>() == 1;
            if let Some(row) = only(&found.rows).filter(is_best) {
                let own = &mut self.class[row];
                let new: Vec<_> = (person.ids.into_iter())
                    .filter(|id| id.0 != FULL_NAME && own.ids.iter().all(|it| it.0 != id.0))
                    .collect();
                own.ids.extend(new);
                (own.files, own.team) = (person.files, person.team);
                self.taken.insert(row);
                continue;
            }
            if found.rows.is_empty() && TEST_STUDENT.contains(&&*key(&person.name)) {
                let message = format!("not judged: {} is the site's test student", shown(&person));
                self.findings.push(Finding::note(Code::NotOnRoster, message));
                continue;
            }
            let lines = self.lines(&found.rows);
            let mut advice =
                "to join them, put that name or id in the roster's `id` or `login` column"
                    .to_owned();
            let (code, why) = match found.rows.len() {
                0 => {
                    let is_cheap = strangers * unclaimed.len() <= MOST_COMPARISONS;
                    let near = is_cheap.then(|| nearest(&person.name, unclaimed.iter().copied()));
                    let near =
                        near.flatten().map(|it| format!("; the nearest with no work is `{it}`"));
                    advice = format!("{advice}, or {TEAM_ADVICE}");
                    (Code::NotOnRoster, format!("is not on the roster{}", near.unwrap_or_default()))
                }
                1 => (
                    Code::RosterAmbiguous,
                    format!("could be {lines}, but so could another contestant"),
                ),
                _ => (Code::RosterAmbiguous, format!("could be {lines}")),
            };
            self.set_apart(person, code, &why, &advice);
        }
    }

    fn seat_teams(&mut self, all: Vec<Work>) {
        let mut claims = vec![0; self.teams.len()];
        all.iter().flat_map(|it| &it.teams).for_each(|&team| claims[team] += 1);
        for Work { person, teams, .. } in all {
            let team = &self.teams[teams[0]];
            let with_own = team.members.intersection(&self.taken).count();
            let (doubt, advice) = if teams.len() > 1 {
                ("another team of that name", "keep one column of teams, with a name for each")
            } else if claims[teams[0]] > 1 {
                ("someone else's, as other work has that name too", "give each team its own name")
            } else if with_own * 2 > team.members.len() {
                ("a stray, as most members have work of their own", "remove what should not count")
            } else {
                self.seat_team(&person, team);
                continue;
            };
            let why = format!("could be the work of the team `{}`, or {doubt}", team.name);
            self.set_apart(person, Code::RosterAmbiguous, &why, advice);
        }
    }

    fn seat_team(&mut self, work: &Person, team: &Team) {
        let mut members = Vec::new();
        for &row in &team.members {
            let (line, name) = (self.rows[row].shown(), &team.name);
            if self.taken.contains(&row) {
                let message = format!(
                    "{line} is in the team `{name}`, but has work of their own, which counts \
                     instead; remove that if the team's should"
                );
                self.warn(Code::RosterAmbiguous, message);
                continue;
            }
            let member = &mut self.class[row];
            let is_in_another = !member.files.is_empty();
            member.files.extend(work.files.iter().cloned());
            member.team = Some(name.clone()).filter(|_| !is_in_another);
            if is_in_another {
                let why = "is the work of one of several teams that this contestant is in";
                let files = member.files.iter_mut().filter(|it| it.item.is_readable());
                files.for_each(|it| it.item.kind = Kind::Unusable(why.to_owned()));
                let message = format!("{line} is in `{name}` and in another team; keep one");
                self.warn(Code::RosterAmbiguous, message);
            } else {
                members.push(&*self.rows[row].name);
            }
        }
        let message = format!("{} counts for the team of {}", shown(work), members.join("; "));
        self.findings.push(Finding::note(Code::Team, message));
    }
}
