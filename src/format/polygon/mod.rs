//! Polygon packages, standard and full, which `docs/polygon.md` describes.

mod cases;
mod groups;
mod jury;
mod manifest;
mod paths;
mod probes;
#[cfg(test)]
mod properties;
mod resources;
mod solutions;
mod sources;
mod statements;
mod xml;

use std::path::PathBuf;

use roxmltree::Node;

use self::manifest::Manifest;
use self::xml::{attribute, below, child, is_set};
use super::config::Settings;
use super::package::{Entry, Kind, Package};
use crate::model::{Answers, Code, Level, Limits, Problem, TimeLimit};
use crate::units::{MIB, duration_from_seconds, size_from_mib};

const MANIFEST: &str = "problem.xml";
/// The testset that is judged.
const TESTSET: &str = "tests";
/// A package states none.
const OUTPUT_LIMIT: u64 = 256 * MIB;

/// Other tools have a problem.xml too, so one of a package's folders must lie beside it.
pub fn recognizes(inside: &[Entry]) -> bool {
    let has = |name| inside.iter().any(|entry| entry.is_named(name));
    has(MANIFEST) && ["tests", "files", "solutions", "statements"].into_iter().any(has)
}

pub fn load(package: &mut Package, defaults: &Settings) -> Problem {
    // Each way to `None` has reported an error.
    read(package, defaults).unwrap_or_default()
}

fn read(package: &mut Package, defaults: &Settings) -> Option<Problem> {
    let root = package.root.clone();
    let inside = package.list(&root);
    let Some(path) = package.named(&inside, MANIFEST, Kind::File) else {
        package.error(Code::Unreadable, &root, "problem.xml can't be opened");
        return None;
    };
    let mut refuse = |fault| package.report(Level::Error, Code::BadConfig, fault);
    let text = xml::read(&path).map_err(&mut refuse).ok()?;
    let document = xml::parse(&path, &text).map_err(refuse).ok()?;
    let manifest = &mut Manifest::new(package, path);
    let top = document.root_element();
    let judging = manifest.required(top, "judging")?;
    let testset = judged_testset(manifest, judging)?;

    let mut problem = Problem {
        name: manifest.package.name.clone(),
        title: title(top).unwrap_or(&manifest.package.name).to_owned(),
        format: "polygon",
        root,
        statement: statement(manifest, top),
        limits: limits(manifest, testset, defaults),
        answers: Answers::OnDemand,
        kind: jury::kind(manifest, top, judging).unwrap_or_default(),
        ..Problem::default()
    };

    problem.statements.all = statements::list(&problem.root, top, problem.statement.as_deref());
    let validators = jury::validators(manifest, top, &mut problem);
    let files = resources::load(manifest, top, &mut problem);
    let listed = cases::load(manifest, top, testset, files, &mut problem)?;
    groups::load(manifest, judging, testset, &listed, &mut problem);
    jury::add_scorer(manifest, top, &mut problem);
    solutions::load(manifest, top, &listed, &mut problem);
    probes::load(manifest, top, &validators, &mut problem);
    Some(problem)
}

fn judged_testset<'a>(manifest: &mut Manifest, judging: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    let all = below(judging, "testset");
    let (named, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| all.len() == 1 || attribute(**it, "name") == Some(TESTSET));
    let [judged] = named[..] else {
        manifest
            .fault(judging, "exactly one <testset> must be named `tests`; it is the one judged");
        return None;
    };
    for other in others {
        let name = attribute(other, "name").unwrap_or_default();
        let message = format!("the testset `{name}` is not judged; only `tests` is");
        manifest.report(Level::Note, Code::Unsupported, other, message);
    }
    Some(judged)
}

fn limits(manifest: &mut Manifest, testset: Node, defaults: &Settings) -> Limits {
    let usual = Limits::default();
    let time = manifest.quantity(testset, "time-limit", "milliseconds", |millis| {
        duration_from_seconds(millis / 1000.0).ok()
    });
    let memory = manifest.quantity(testset, "memory-limit", "bytes", |bytes| {
        size_from_mib(bytes / MIB as f64).ok().filter(|&size| size >= MIB)
    });
    Limits {
        time: time.map_or(usual.time, TimeLimit::Stated),
        memory: memory.unwrap_or(usual.memory),
        output: defaults.output_limit.unwrap_or(OUTPUT_LIMIT),
        jury_time: defaults.jury_time_limit.unwrap_or(usual.jury_time),
        ..usual
    }
}

/// The main language first, then English, then the order of the file.
fn language_rank(node: &Node) -> (bool, bool) {
    (!is_set(*node, "main"), attribute(*node, "language") != Some("english"))
}

fn title<'a>(top: Node<'a, 'a>) -> Option<&'a str> {
    let mut names = below(top, "names/name");
    names.sort_by_key(language_rank);
    names.into_iter().find_map(|name| attribute(name, "value")).or(attribute(top, "short-name"))
}

fn statement(manifest: &mut Manifest, top: Node) -> Option<PathBuf> {
    let mut all = below(child(top, "statements")?, "statement");
    all.sort_by_key(|it| (attribute(*it, "type") != Some("application/x-tex"), language_rank(it)));
    all.into_iter()
        .find_map(|node| manifest.locate(node, attribute(node, "path")?).filter(|it| it.is_file()))
}
