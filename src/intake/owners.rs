//! Giving each file of a download to the person who handed it in.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::course;
use super::files::Download;
use super::item::{Item, Kind};
use super::layout::{Layout, assignment};
use super::names::{Problems, bracketed_copy, dashed_copy, key};
use crate::model::{Code, Finding};
use crate::text::{natural_order, read_text};
use crate::units::MIB;

/// The heading for the name in a Blackboard receipt.
pub const FULL_NAME: &str = "Full name";

#[derive(Debug, Default)]
pub struct Person {
    pub name: String,
    pub ids: Vec<(String, String)>,
    pub files: Vec<Upload>,
}

/// A file, with its folders and name as its owner gave them.
#[derive(Debug)]
pub struct Upload {
    pub item: Item,
    /// Where the layout says which it is for.
    pub problem: Option<usize>,
    /// Later ones are higher.
    pub attempt: u64,
    pub late: bool,
}

struct Class<'a> {
    problems: &'a Problems<'a>,
    /// By name and course id.
    people: BTreeMap<(String, String), Person>,
    findings: &'a mut Vec<Finding>,
}

/// The people in natural order of their names, which may not be unique yet.
pub fn divide(
    download: Download,
    layout: Layout,
    problems: &Problems,
    findings: &mut Vec<Finding>,
) -> Vec<Person> {
    let start = assignment(&download, problems).filter(|_| layout == Layout::Classroom);
    let Download { items, titles, outside, .. } = download;
    let mut class = Class { problems, people: BTreeMap::new(), findings };
    outside.iter().for_each(|it| class.stray(it, "it is in no contestant's folder"));
    match layout {
        Layout::Single => {
            let title = titles.last().map_or("", String::as_str);
            let name = match &items[..] {
                [only] if only.shown == title => only.stem().to_owned(),
                _ => title.to_owned(),
            };
            let files = items.into_iter().map(|it| Upload::new(it, None));
            let name = if name.is_empty() { "contestant" } else { &name };
            class.person(name, "").files.extend(files);
        }
        Layout::ByContestant | Layout::Classroom => {
            class.by_name(items, None, &start.map(|it| it.0).unwrap_or_default());
        }
        Layout::ByProblem => class.by_problem(items),
        Layout::Moodle | Layout::Canvas | Layout::Blackboard => class.by_label(items, layout),
    }
    let mut people: Vec<Person> = class.people.into_values().collect();
    people.sort_by(|a, b| natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    people
}

impl Upload {
    fn new(item: Item, problem: Option<usize>) -> Self {
        Self { item, problem, attempt: 0, late: false }
    }
}

impl Class<'_> {
    fn person(&mut self, name: &str, id: &str) -> &mut Person {
        let new = || Person { name: name.nfc().collect(), ..Person::default() };
        self.people.entry((name.nfc().collect(), id.to_owned())).or_insert_with(new)
    }

    fn stray(&mut self, item: &Item, why: &str) {
        if !matches!(item.kind, Kind::Empty) {
            self.findings.push(
                Finding::warning(Code::NoOwner, format!("not judged: {why}")).at(&item.shown),
            );
        }
    }

    /// Each folder or file is named after its owner, a folder with `start` before the name.
    fn by_name(&mut self, items: Vec<Item>, problem: Option<usize>, start: &str) {
        let owner = |item: &Item| match item.folders.first() {
            Some(folder) => folder.strip_prefix(start).unwrap_or(folder).to_owned(),
            None => bracketed_copy(item.stem()).map_or(item.stem(), |it| it.0).to_owned(),
        };
        let problems = self.problems;
        let is_teachers = |item: &Item| {
            let (stem, extension) = item.split_name();
            let is_paper = matches!(item.kind, Kind::Header)
                || ["readme", "license", "makefile", "notes", "statement", "grades"]
                    .contains(&&*key(stem))
                || [".csv", ".tsv", ".xlsx", ".json", ".html", ".toml", ".xml"]
                    .contains(&extension);
            let is_problems = problems.called(stem).is_some();
            item.folders.is_empty()
                && match item.is_program() {
                    true => is_problems && problem.is_none() && !problems.is_one(),
                    false => is_problems || is_paper,
                }
        };
        let owners: HashSet<String> =
            items.iter().filter(|it| !is_teachers(it)).map(owner).collect();
        for mut item in items {
            let name = owner(&item);
            if name.is_empty() || !owners.contains(&name) {
                let why = "it is named after no contestant, and is in no contestant's folder";
                self.stray(&item, why);
                continue;
            }
            item.folders.drain(..item.folders.len().min(1));
            self.person(&name, "").files.push(Upload::new(item, problem));
        }
    }

    fn by_problem(&mut self, items: Vec<Item>) {
        let mut folders: BTreeMap<String, Vec<Item>> = BTreeMap::new();
        for mut item in items {
            match item.folders.is_empty() {
                true => self.stray(&item, "it is in no problem's folder"),
                false => folders.entry(item.folders.remove(0)).or_default().push(item),
            }
        }
        for (folder, mut items) in folders {
            let problem = self.problems.called(&folder);
            if problem.is_none() {
                // Their owners keep their rows.
                let why =
                    format!("is in a folder of no problem: {}", self.problems.unknown(&folder));
                let files = items.iter_mut().filter(|it| it.is_readable());
                files.for_each(|it| it.kind = Kind::Unusable(why.clone()));
            }
            self.by_name(items, problem, "");
        }
        self.join_spellings();
    }

    /// `sum/Lee.java` and `sort/lee.py` are one person's, but not `sum/Lee.py` and `sum/lee.py`.
    fn join_spellings(&mut self) {
        let mut alike: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for place in self.people.keys() {
            alike.entry(place.0.to_lowercase()).or_default().push(place.clone());
        }
        for places in alike.into_values().filter(|it| it.len() > 1) {
            let solved = |place| {
                self.people[place].files.iter().map(|it| it.problem).collect::<BTreeSet<_>>()
            };
            let mut seen = BTreeSet::new();
            if !places.iter().flat_map(solved).all(|problem| seen.insert(problem)) {
                continue;
            }
            let name = &places[0].0;
            for place in &places[1..] {
                let files = self.people.remove(place).unwrap_or_default().files;
                self.person(name, "").files.extend(files);
                let message = format!("`{}` and `{name}` are taken for one contestant", place.0);
                self.findings.push(Finding::note(Code::SameContestant, message));
            }
        }
    }

    fn by_label(&mut self, items: Vec<Item>, layout: Layout) {
        let (labelled, added): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|it| layout.label(it.top()).is_some());
        let users = if layout == Layout::Blackboard { users(&labelled) } else { HashMap::new() };
        for mut item in labelled {
            let top = item.top().to_owned();
            let Some(label) = layout.label(&top) else { continue };
            let (who, id) = match (layout, users.get(label.who)) {
                (_, Some((user, full_name))) => (user.as_str(), (FULL_NAME, full_name.as_str())),
                (Layout::Moodle, _) => (label.who, ("Moodle id", label.id)),
                _ => (label.who, ("Canvas id", label.id)),
            };
            let person = self.person(who, label.id);
            if person.ids.is_empty() && !id.1.is_empty() {
                person.ids.push((id.0.to_owned(), id.1.to_owned()));
            }
            match (item.folders.first_mut(), label.file) {
                (Some(_), "") => drop(item.folders.remove(0)),
                (Some(folder), file) => file.clone_into(folder),
                (None, "") if layout == Layout::Blackboard => continue,
                (None, "") => {}
                (None, file) => file.clone_into(&mut item.name),
            }
            person.files.push(Upload {
                item,
                problem: None,
                attempt: label.stamp,
                late: label.late,
            });
        }
        if layout == Layout::Canvas {
            self.people.values_mut().for_each(|it| number_uploads(&mut it.files, self.problems));
        }
        // What the teacher put in afterwards.
        self.by_name(added, None, "");
    }
}

/// For each `<assignment>_<user>` of Blackboard, the user and the full name, if that is known.
fn users(items: &[Item]) -> HashMap<String, (String, String)> {
    let labels = || items.iter().filter_map(|it| Some((it, course::blackboard(it.top())?)));
    let mut users = HashMap::new();
    let mut start = None;
    for (item, label) in labels().filter(|(it, label)| label.file.is_empty() && it.is_readable()) {
        let text = read_text(&item.real, MIB).unwrap_or_default();
        if let Some((name, user)) = course::receipt(&text)
            && let Some(assignment) = label.who.strip_suffix(user).filter(|it| it.ends_with('_'))
        {
            start = Some(assignment);
            users.insert(label.who.to_owned(), (user.to_owned(), name.to_owned()));
        }
    }
    let heads: Vec<&str> = labels().map(|it| it.1.who).collect();
    let start = start.or(course::shared_starts(&heads, '_').pop());
    for head in heads {
        let user =
            start.and_then(|it| head.strip_prefix(it)).or(head.split_once('_').map(|it| it.1));
        let user = user.filter(|it| !it.is_empty()).unwrap_or(head);
        users.entry(head.to_owned()).or_insert_with(|| (user.to_owned(), String::new()));
    }
    users
}

/// Canvas numbers each file, not each attempt. The last upload of every name is the latest
/// attempt, and gets back the name under which other files import it.
fn number_uploads(files: &mut [Upload], problems: &Problems) {
    let mut uploads: HashMap<String, BTreeSet<u64>> = HashMap::new();
    let plain = |stem: &str| match dashed_copy(stem) {
        Some((base, _)) if problems.exactly(stem).is_none() => base.to_owned(),
        _ => stem.to_owned(),
    };
    for Upload { item, attempt, .. } in &mut *files {
        match item.folders.first_mut() {
            Some(folder) => *folder = plain(folder),
            None => item.name = plain(item.stem()) + item.split_name().1,
        }
        uploads.entry(item.top().to_lowercase()).or_default().insert(*attempt);
    }
    for file in files {
        let from_here = uploads[&file.item.top().to_lowercase()].range(file.attempt..).count();
        file.attempt = u64::MAX - from_here as u64;
    }
}

/// Puts an id after each name that several people have.
pub fn tell_apart(people: &mut [Person]) {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    people.iter().for_each(|it| *bearers.entry(it.name.clone()).or_default() += 1);
    let mut taken: HashSet<String> = bearers.keys().cloned().collect();
    let mut numbered = Vec::new();
    for person in people.iter_mut().filter(|it| bearers[&it.name] > 1) {
        let mut names = person.ids.iter().map(|it| format!("{} ({})", person.name, it.1));
        match names.find(|it| taken.insert(it.clone())) {
            Some(name) => person.name = name,
            None => numbered.push(person),
        }
    }
    // Last, so that a count never takes the place of someone's id.
    let mut counts: HashMap<String, usize> = HashMap::new();
    for person in numbered {
        let count = counts.entry(person.name.clone()).or_default();
        person.name = loop {
            *count += 1;
            let name = format!("{} ({count})", person.name);
            if taken.insert(name.clone()) {
                break name;
            }
        };
    }
}
