//! The samples as contestants are shown them, and their places in a statement.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::faults::Faults;
use super::folder::{self, decoded};
use super::tree::{Kind, Node, Place, Sample, Turn, Wanted, visit};
use super::words::Words;
use crate::model::{Code, Content, Finding, Problem, ShownSamples, Test};
use crate::store::Blob;
use crate::text::{file_name, natural_order};
use crate::units::{KIB, format_size};

const LARGEST_SAMPLE: u64 = 64 * KIB;
/// Any but the last makes a sample by itself.
const SHOWN_ENDINGS: [&str; 4] = [".interaction", ".in.statement", ".ans.statement", ".out"];

/// Gives a test's input and answer, which may first have to be made.
pub type TestFiles<'a> = &'a dyn Fn(usize) -> Result<[Option<Blob>; 2], Box<Finding>>;

/// Each with its name, without folders. What can't be shown is among the `findings`.
pub fn gather(
    problem: &Problem,
    files: TestFiles,
    findings: &mut Vec<Finding>,
) -> Vec<(String, Sample)> {
    if let ShownSamples::Public(folder) = &problem.statements.samples {
        return Gatherer { problem, files, shown: BTreeMap::new(), findings }.public(folder);
    }
    let tests = problem.tests.iter().enumerate().filter(|it| it.1.sample && !it.1.setup.is_static);
    let mut stems =
        Vec::from_iter(tests.map(|(index, it)| (it.input.with_extension(""), Some(index))));
    let shown = shown_files(problem, &stems);
    let only_shown = shown.keys().filter_map(|path| {
        let stem = |it| Some(PathBuf::from(path.to_str()?.strip_suffix(it)?));
        SHOWN_ENDINGS[..3].iter().find_map(stem)
    });
    let only_shown: BTreeSet<_> =
        only_shown.filter(|it| stems.iter().all(|known| known.0 != *it)).collect();
    if !only_shown.is_empty() {
        stems.extend(only_shown.into_iter().map(|it| (it, None)));
        stems.sort_by(|a, b| natural_order(&a.0.to_string_lossy(), &b.0.to_string_lossy()));
    }
    let mut gatherer = Gatherer { problem, files, shown, findings };
    let named = |(stem, index): (PathBuf, Option<usize>)| {
        let name = index.map_or(&*stem, |it| Path::new(&problem.tests[it].name));
        Some((file_name(name).into_owned(), gatherer.sample(&stem, index)?))
    };
    stems.into_iter().filter_map(named).collect()
}

fn kattis_folder(problem: &Problem) -> Option<&Path> {
    if let ShownSamples::Kattis(folder) = &problem.statements.samples { Some(folder) } else { None }
}

/// By path, those files of a folder that are wanted and may be read.
fn files_in(
    problem: &Problem,
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<(PathBuf, Blob)> {
    let all = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let wanted = all.filter(|it| is_wanted(it) && folder::check(problem, it).is_ok());
    wanted.filter_map(|it| Some((it.clone(), Blob::from_path(&it).ok()?))).collect()
}

/// The files beside the samples that say what to show in their place.
fn shown_files(problem: &Problem, stems: &[(PathBuf, Option<usize>)]) -> BTreeMap<PathBuf, Blob> {
    let beside = stems.iter().filter_map(|it| it.0.parent());
    let folders: BTreeSet<_> = beside.chain(kattis_folder(problem)).collect();
    let is_shown = |path: &Path| {
        SHOWN_ENDINGS.iter().any(|it| file_name(path).ends_with(it))
            && path.parent().is_some_and(|it| folders.contains(it))
    };
    let stated =
        problem.side_files.iter().filter(|it| is_shown(&it.0)).filter_map(|(path, content)| {
            let Content::Text(text) = content else { return None };
            Some((path.clone(), Blob::from_bytes(text.clone())))
        });
    stated.chain(folders.iter().flat_map(|it| files_in(problem, it, is_shown))).collect()
}

struct Gatherer<'a> {
    problem: &'a Problem,
    files: TestFiles<'a>,
    shown: BTreeMap<PathBuf, Blob>,
    findings: &'a mut Vec<Finding>,
}

impl Gatherer<'_> {
    fn public(mut self, folder: &Path) -> Vec<(String, Sample)> {
        self.shown.extend(files_in(self.problem, folder, |_| true));
        let inputs = self.shown.keys().filter(|it| it.extension().is_some_and(|it| it == "in"));
        let mut stems = Vec::from_iter(inputs.map(|it| it.with_extension("")));
        stems.sort_by(|a, b| natural_order(&file_name(a), &file_name(b)));
        if stems.is_empty() && self.problem.tests.iter().any(|it| it.sample) {
            let message = "the sample tests are not printed, since they may hold the grader's \
                           secrets; put those for contestants here";
            self.findings
                .push(self.problem.place(Finding::note(Code::HiddenSample, message), folder));
        }
        let sample = |stem: PathBuf| {
            let [input, output] = [".in", ".out"].map(|it| self.shown(&stem, it));
            (file_name(&stem).into_owned(), Sample::Pair { input, output })
        };
        stems.into_iter().map(sample).collect()
    }

    fn sample(&mut self, stem: &Path, index: Option<usize>) -> Option<Sample> {
        if let Some(log) = self.shown(stem, ".interaction") {
            return Some(Sample::Interaction(turns(&log)));
        }
        // Elsewhere than in a Kattis package, `.out` is the answer itself.
        let has_out = kattis_folder(self.problem).is_some();
        let mut input = self.shown(stem, ".in.statement");
        let mut output = self.shown(stem, ".ans.statement");
        output = output.or_else(|| has_out.then(|| self.shown(stem, ".out"))?);
        let is_interactive = self.problem.kind.peer().is_some();
        let is_stated = (input.is_some() && output.is_some())
            || (is_interactive && (input.is_some() || output.is_some()));
        let Some(index) = index.filter(|_| !is_stated) else {
            return Some(Sample::Pair { input, output });
        };
        let test = &self.problem.tests[index];
        if is_interactive {
            let message = format!(
                "only the interactor reads this sample, so it is not printed; to show the dialogue, \
                 write it in {}.interaction",
                file_name(stem)
            );
            self.findings
                .push(self.problem.place(Finding::note(Code::HiddenSample, message), &test.input));
            return None;
        }
        let [own_input, answer] = (self.files)(index).map_err(|it| self.findings.push(*it)).ok()?;
        let Test { setup, .. } = test;
        if !setup.reads_nothing && input.is_none() {
            input = own_input.map(|it| self.text(&it, &test.input));
        }
        if !setup.ignores_output && output.is_none() {
            output = answer.map(|it| self.text(&it, &test.answer));
        }
        (input.is_some() || output.is_some()).then_some(Sample::Pair { input, output })
    }

    fn shown(&mut self, stem: &Path, ending: &str) -> Option<String> {
        let path = stem.with_file_name(format!("{}{ending}", file_name(stem)));
        let file = self.shown.get(&path)?.clone();
        Some(self.text(&file, &path))
    }

    fn text(&mut self, file: &Blob, path: &Path) -> String {
        let mut bytes = Vec::new();
        let read =
            file.head(LARGEST_SAMPLE).and_then(|it| crate::text::normalize(&it[..], &mut bytes));
        let fault = match read {
            Err(error) => format!("can't read this sample: {error}"),
            Ok(()) if bytes.contains(&0) => {
                "this sample is not text; make it a secret test".to_owned()
            }
            Ok(()) if file.len() <= LARGEST_SAMPLE => return decoded(&bytes),
            Ok(()) => format!(
                "this sample is larger than {}, which is too much to print; make it a secret test",
                format_size(LARGEST_SAMPLE)
            ),
        };
        self.findings.push(self.problem.place(Finding::warning(Code::Unprintable, fault), path));
        "…".to_owned()
    }
}

/// Kattis's log: `<` before what the program reads, `>` before what it writes, `---` between passes.
fn turns(log: &str) -> Vec<Turn> {
    let mut turns = Vec::new();
    for line in log.lines().filter(|it| !it.is_empty()) {
        let text = format!("{}\n", line.strip_prefix(['<', '>']).unwrap_or(line));
        match (line.starts_with('>'), turns.last_mut()) {
            _ if line.trim_end() == "---" => turns.push(Turn::NextPass),
            (true, Some(Turn::Written(before))) | (false, Some(Turn::Read(before))) => {
                *before += &text
            }
            (true, _) => turns.push(Turn::Written(text)),
            (false, _) => turns.push(Turn::Read(text)),
        }
    }
    turns
}

/// With headings and listings, for a reader that knows no samples.
pub fn spelled_out(sample: &Sample, words: &Words) -> Node {
    let part = |heading: &str, text: &str| {
        [
            Node::Element(Kind::Heading(2), vec![Node::text(heading)]),
            Node::Element(Kind::Listing, vec![Node::text(text)]),
        ]
    };
    let parts = match sample {
        Sample::Pair { input, output } => {
            let texts = [(&words.sample_input, input), (&words.sample_output, output)];
            texts
                .iter()
                .filter_map(|(heading, text)| Some(part(heading, text.as_ref()?)))
                .flatten()
                .collect()
        }
        Sample::Interaction(turns) => {
            let marked = |mark: char, text: &str| {
                String::from_iter(text.lines().map(|it| format!("{mark} {it}\n")))
            };
            let log = turns.iter().map(|turn| match turn {
                Turn::Read(text) => marked('<', text),
                Turn::Written(text) => marked('>', text),
                Turn::NextPass => "---\n".to_owned(),
            });
            part(
                &format!("{} (< {}, > {})", words.sample_interaction, words.read, words.write),
                &String::from_iter(log),
            )
            .to_vec()
        }
    };
    Node::Element(Kind::Block, parts)
}

pub fn has_own(body: &[Node]) -> bool {
    body.iter().any(|it| matches!(it, Node::Sample(_)) || has_own(it.children()))
}

/// Puts each where the statement asks for it, and the rest at its end.
pub fn put_in(body: &mut Vec<Node>, samples: Vec<(String, Sample)>, faults: &mut Faults) {
    let mut left = Vec::from_iter(samples.iter());
    let mut take = |wanted: &Wanted, place: &Place| match wanted {
        Wanted::Remaining => std::mem::take(&mut left),
        Wanted::Next => left.drain(..left.len().min(1)).collect(),
        Wanted::Named(name) => {
            let found = Vec::from_iter(left.extract_if(.., |it| it.0 == *name));
            if samples.iter().all(|it| it.0 != *name) {
                faults.unprintable(place, format!("there is no sample `{name}`; correct the name"));
            }
            found
        }
    };
    let nodes = |taken: Vec<&(String, Sample)>| {
        Vec::from_iter(taken.into_iter().map(|it| Node::Sample(it.1.clone())))
    };
    visit(body, &mut |node| {
        if let Node::Samples(wanted, place) = node {
            *node = Node::Element(Kind::Block, nodes(take(wanted, place)));
        }
    });
    body.extend(nodes(left));
}

/// Takes out the places for samples, and with `own_too` the statement's own samples. A heading
/// that had nothing else under it goes too.
pub fn take_out(body: &mut Vec<Node>, own_too: bool) {
    let goes =
        |it: &Node| matches!(it, Node::Samples(..)) || (own_too && matches!(it, Node::Sample(_)));
    let is_heading = |it: &Node| matches!(it, Node::Element(Kind::Heading(_), _));
    let sections = body.chunk_by(|_, next| !is_heading(next));
    let kept =
        sections.filter(|it| !(is_heading(&it[0]) && it.len() > 1 && it[1..].iter().all(goes)));
    *body = kept.flatten().cloned().collect();
    visit(body, &mut |node| {
        if goes(node) {
            *node = Node::Element(Kind::Block, Vec::new());
        }
    });
}
