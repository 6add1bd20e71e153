//! Giving the files of a course site's download to their owners, and putting attempts in order.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::course::{self, Label};

use super::gradescope::{self, METADATA, Submission, Submitter};
use super::item::{Item, Kind};
use super::layout::Layout;
use super::names::{Problems, dashed_copy};
use super::owners::{Class, Upload};
use super::reply::Reply;
use crate::dates::{self, Order, Written};
use crate::model::{Code, Finding, Result};
use crate::text::read_text;
use crate::units::MIB;

/// The heading for the name in a Blackboard receipt.
pub const FULL_NAME: &str = "Full name";
/// For a team these two are the team's, from another sequence than the students'.
pub const MOODLE_ID: &str = "Moodle id";
pub const BRIGHTSPACE_ID: &str = "Brightspace id";
/// For a team it is one member's.
pub const CANVAS_ID: &str = "Canvas id";

impl Class<'_> {
    pub fn by_label(&mut self, mut items: Vec<Item>, layout: Layout) {
        if layout == Layout::Brightspace {
            items.retain(|it| !it.top().eq_ignore_ascii_case("index.html"));
        }
        let (labelled, added): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|it| layout.label(it.top()).is_some());
        let tops: Vec<String> = labelled.iter().map(|it| it.top().to_owned()).collect();
        let labels: Vec<Label> = tops.iter().filter_map(|it| layout.label(it)).collect();
        let users = if layout == Layout::Blackboard { users(&labelled) } else { HashMap::new() };
        let dated = if layout == Layout::Brightspace { dated(&labels) } else { HashMap::new() };
        let with_files = labels
            .iter()
            .zip(&labelled)
            .filter(|it| !it.0.file.is_empty() || !it.1.folders.is_empty());
        let with_files = BTreeSet::from_iter(with_files.map(|it| (it.0.who, it.0.stamp)));
        for (mut item, label) in labelled.into_iter().zip(&labels) {
            let reply = Reply::of(layout, item.top(), label);
            let written_time = Some(label.date.to_owned()).filter(|it| !it.is_empty());
            let mut attempt = Some(label.stamp);
            let (who, id) = match (users.get(label.who), dated.get(&label.owner())) {
                (Some((user, full_name)), _) => (user.as_str(), (FULL_NAME, full_name.as_str())),
                (_, Some(Dated { name, dates })) => {
                    attempt = dates
                        .iter()
                        .flatten()
                        .zip(0..)
                        .find(|it| *it.0 == label.date)
                        .map(|it| it.1);
                    (*name, (BRIGHTSPACE_ID, label.id))
                }
                _ if layout == Layout::Moodle => (label.who, (MOODLE_ID, label.id)),
                _ => (label.who, (CANVAS_ID, label.id)),
            };
            let person = self.person(who, label.id);
            if person.ids.is_empty() && !id.1.is_empty() {
                person.ids.push((id.0.to_owned(), id.1.to_owned()));
            }
            match (item.folders.first_mut(), label.file) {
                (Some(_), "") => drop(item.folders.remove(0)),
                (Some(folder), file) => file.clone_into(folder),
                (None, "") if layout == Layout::Blackboard => {
                    if with_files.contains(&(label.who, label.stamp)) {
                        continue;
                    }
                    let why = "is the receipt of an attempt with no file; if a program was typed \
                               into Blackboard, it stands in there, so save that as a source";
                    item.kind = Kind::Unusable(why.to_owned());
                }
                (None, "") => {}
                (None, file) => file.clone_into(&mut item.name),
            }
            if attempt.is_none() && item.is_readable() {
                let why = "is in one of several attempts whose dates can't be put in order; keep \
                           only the last, or download them with the site set to English";
                item.kind = Kind::Unusable(why.to_owned());
            }
            let attempt = attempt.unwrap_or(0);
            person.files.push(Upload {
                attempt,
                late: label.late,
                written_time,
                reply,
                ..Upload::new(item, None)
            });
        }
        if layout == Layout::Canvas {
            self.people.values_mut().for_each(|it| number_uploads(&mut it.files, self.problems));
            if labels.iter().any(|it| it.id.is_empty()) {
                let message = "grading is anonymous, so rows have Canvas's anonymous ids for \
                               names; download again once the names are shown";
                self.findings.push(Finding::note(Code::Layout, message));
            }
        }
        // What the teacher put in afterwards.
        self.by_name(added, None, "");
    }

    pub fn by_metadata(&mut self, mut items: Vec<Item>) -> Result<()> {
        let metadata = items.extract_if(.., |it| gradescope::is_metadata(it, 0)).last();
        let submitters = metadata.map(|it| gradescope::read(&it)).transpose()?.unwrap_or_default();
        let mut submissions: BTreeMap<String, Vec<Item>> = BTreeMap::new();
        for item in items {
            submissions.entry(item.top().to_owned()).or_default().push(item);
        }
        for (submission, Submission { team, created_at }) in &submitters {
            let digits = submission.trim_matches(|it: char| !it.is_ascii_digit());
            let upload = |mut item: Item| {
                item.folders.drain(..item.folders.len().min(1));
                let written_time = Some(created_at.clone()).filter(|it| !it.is_empty());
                Upload {
                    attempt: digits.parse().unwrap_or(0),
                    written_time,
                    ..Upload::new(item, None)
                }
            };
            let files: Vec<Upload> =
                submissions.remove(submission).into_iter().flatten().map(upload).collect();
            if files.is_empty() {
                let message = format!("`{submission}` is listed here, but is not in the export");
                self.findings.push(Finding::warning(Code::Layout, message).at(METADATA));
            }
            for Submitter { name, student_id, email } in team {
                let first = |texts: [&String; 3]| {
                    texts.into_iter().find(|it| !it.is_empty()).unwrap_or(submission).clone()
                };
                // Namesakes with no ids are still two people.
                let id = first([email, student_id, submission]);
                let person = self.person(&first([name, email, student_id]), &id);
                let ids = [("Student id", student_id), ("Email", email)].into_iter();
                let ids = ids.filter(|it| !it.1.is_empty());
                person.ids = ids.map(|it| (it.0.to_owned(), it.1.clone())).collect();
                person.team = (team.len() > 1).then(|| submission.clone());
                person.files.extend(files.iter().cloned());
            }
        }
        for unlisted in submissions.keys().filter(|it| it.starts_with("submission_")) {
            let message =
                format!("`{METADATA}` does not say whose this is, so it has a row of its own");
            self.findings.push(Finding::warning(Code::UnknownNaming, message).at(unlisted));
        }
        self.by_name(submissions.into_values().flatten().collect(), None, "");
        Ok(())
    }
}

/// One owner's attempts in Brightspace.
struct Dated<'a> {
    name: &'a str,
    /// From the earliest, unless they can't be put in order.
    dates: Option<Vec<&'a str>>,
}

/// By [`Label::owner`].
fn dated<'a>(labels: &[Label<'a>]) -> HashMap<(&'a str, &'a str), Dated<'a>> {
    let mut owners: HashMap<_, (BTreeSet<&str>, BTreeSet<&str>)> = HashMap::new();
    for label in labels {
        let (names, dates) = owners.entry(label.owner()).or_default();
        names.insert(label.who);
        dates.insert(label.date);
    }
    let all: Vec<&str> = owners.values().flat_map(|it| &it.1).copied().collect();
    let orders = dates::likely_orders(&all);
    let each = owners.into_iter().map(|(owner, (names, dates))| {
        let name = names.first().filter(|_| names.len() == 1).copied().unwrap_or(owner.0);
        (owner, Dated { name, dates: sorted(&Vec::from_iter(dates), &orders) })
    });
    each.collect()
}

/// The dates from the earliest to the latest, unless that is in doubt.
fn sorted<'a>(dates: &[&'a str], orders: &[Order]) -> Option<Vec<&'a str>> {
    if dates.len() < 2 {
        return Some(dates.to_vec());
    }
    let sort = |order: &Order| {
        let read = dates.iter().map(|it| Some((Written::read(it, *order)?, *it)));
        let read: BTreeSet<_> = read.collect::<Option<_>>()?;
        Some(Vec::from_iter(read.into_iter().map(|it| it.1)))
    };
    let mut readings = orders.iter().map(sort);
    let first = readings.next()?;
    if readings.all(|it| it == first) { first } else { None }
}

/// For each `<assignment>_<user>` of Blackboard, the user and the full name, if that is known.
fn users(items: &[Item]) -> HashMap<String, (String, String)> {
    let labels = || items.iter().filter_map(|it| Some((it, course::blackboard(it.top())?)));
    let mut users = HashMap::new();
    let mut start = None;
    for (item, label) in labels().filter(|(it, label)| label.file.is_empty() && it.is_readable()) {
        let text = read_text(&item.real, MIB).unwrap_or_default();
        if let Some((assignment, user, name)) = course::receipt(&text, label.who) {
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
    let plain = |stem: &str| {
        let counted = dashed_copy(stem).filter(|_| problems.exactly(stem).is_none());
        course::without_uuid(stem).or(counted.map(|it| it.0)).unwrap_or(stem).to_owned()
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
