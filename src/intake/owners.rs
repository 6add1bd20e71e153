//! Giving each file of a download to the person who handed it in.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::files::Download;
use super::item::{Item, Kind};
use super::layout::{Layout, assignment};
use super::names::{Problems, bracketed_copy};
use super::reply::Reply;
use crate::dates::Moment;
use crate::model::{Adjustment, Code, Finding, Result};
use crate::text::{key, natural_order};

#[derive(Debug, Default)]
pub struct Person {
    pub name: String,
    pub ids: Vec<(String, String)>,
    /// Its other members have the same files.
    pub team: Option<String>,
    /// By the roster, whether or not they hand in together.
    pub listed_team: Option<String>,
    pub files: Vec<Upload>,
    /// As the roster writes them: when the work came, and a due time of their own.
    pub handed_in: Option<String>,
    pub extension: Option<String>,
    /// Their number in Moodle's worksheet.
    pub participant: Option<String>,
    pub adjustments: Vec<Adjustment>,
}

/// A file, with its folders and name as its owner gave them.
#[derive(Debug, Clone)]
pub struct Upload {
    pub item: Item,
    /// Where the layout says which it is for.
    pub problem: Option<usize>,
    /// Later ones are higher.
    pub attempt: u64,
    pub late: bool,
    /// When it was handed in, as the download writes it.
    pub written_time: Option<String>,
    pub time: Option<Moment>,
    /// How the course site takes a file back to whoever handed this in.
    pub reply: Option<Reply>,
}

pub struct Class<'a> {
    pub problems: &'a Problems<'a>,
    /// By name and course id.
    pub people: BTreeMap<(String, String), Person>,
    pub findings: &'a mut Vec<Finding>,
}

/// The people in natural order of their names, which may not be unique yet.
pub fn divide(
    download: Download,
    layout: Layout,
    problems: &Problems,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Person>> {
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
        Layout::Moodle | Layout::Canvas | Layout::Blackboard | Layout::Brightspace => {
            class.by_label(items, layout)
        }
        Layout::Gradescope => class.by_metadata(items)?,
    }
    let mut people: Vec<Person> = class.people.into_values().collect();
    people.sort_by(|a, b| natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    Ok(people)
}

impl Upload {
    pub fn new(item: Item, problem: Option<usize>) -> Self {
        Self { item, problem, attempt: 0, late: false, written_time: None, time: None, reply: None }
    }
}

impl Class<'_> {
    pub fn person(&mut self, name: &str, id: &str) -> &mut Person {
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
    pub fn by_name(&mut self, items: Vec<Item>, problem: Option<usize>, start: &str) {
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
