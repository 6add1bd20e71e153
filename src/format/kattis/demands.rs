//! What a submission must earn: by its folder, and by the rules of submissions.yaml.

use std::collections::BTreeSet;
use std::ops::Bound;

use globset::{GlobBuilder, GlobMatcher};

use crate::format::package::Package;
use crate::format::values::quoted;
use crate::format::yaml::{Node, Value};
use crate::model::Verdict::{Ac, Mle, Ole, Rte, Tle, Wa};
use crate::model::{Code, Expectation, ExpectedScore, Level, Problem, TimeBound, Verdict};
use crate::text::nearest;

const DEMANDS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const ABOUT_PROGRAM: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
/// The format has no name for passing the memory or output limit.
const CRASH: &[Verdict] = &[Rte, Mle, Ole];
const VERDICTS: [(&str, &[Verdict]); 4] =
    [("AC", &[Ac]), ("WA", &[Wa]), ("TLE", &[Tle]), ("RTE", CRASH)];

/// How the standard folders are read.
#[derive(Clone, Copy)]
pub struct Folders {
    /// Legacy's looser rules, under which the first failure decides.
    pub legacy: bool,
    /// A group may be accepted with tests that aren't.
    pub by_graders: bool,
    pub minimizes: bool,
    pub scoring: bool,
}

impl Folders {
    pub fn expectation(self, folder: &str, problem: &Problem) -> Option<Expectation> {
        let with_ac = |verdicts: &[Verdict]| [&[Ac], verdicts].concat();
        let (permitted, required) = match folder.to_lowercase().as_str() {
            "accepted" => (vec![Ac], Vec::new()),
            "rejected" => (Vec::new(), Verdict::FAILURES.to_vec()),
            "wrong_answer" => (vec![Ac, Wa], vec![Wa]),
            "time_limit_exceeded" if self.legacy => (vec![Ac, Wa, Tle], vec![Tle]),
            "time_limit_exceeded" => (vec![Ac, Tle], vec![Tle]),
            "run_time_error" if self.legacy => (Vec::new(), CRASH.to_vec()),
            "run_time_error" => (with_ac(CRASH), CRASH.to_vec()),
            "brute_force" => (with_ac(&[Tle, Rte, Mle, Ole]), vec![Tle, Rte, Mle, Ole]),
            "partially_accepted" => return Some(self.partial(folder, problem)),
            _ => return None,
        };
        let mut expectation = Expectation {
            source: folder.to_owned(),
            first_failure_decides: self.legacy,
            permitted,
            required,
            ..Expectation::default()
        };
        if !self.legacy || expectation.permitted == [Ac] || expectation.required == [Tle] {
            expectation.bounds_time = implied_bound(&expectation);
        }
        Some(expectation)
    }

    fn partial(self, folder: &str, problem: &Problem) -> Expectation {
        let root = &problem.groups[0];
        let range = match self.minimizes {
            true => root.range.as_ref().map(|it| (Bound::Excluded(*it.start()), Bound::Unbounded)),
            false => root.max_score.bound().map(|most| (Bound::Unbounded, Bound::Excluded(most))),
        };
        Expectation {
            source: folder.to_owned(),
            overall: if self.by_graders { vec![Ac] } else { Vec::new() },
            score: range.map(|range| ExpectedScore { group: String::new(), range }),
            first_failure_decides: true,
            ..Expectation::default()
        }
    }
}

fn implied_bound(expectation: &Expectation) -> TimeBound {
    match (&expectation.permitted[..], &expectation.required[..]) {
        (_, [Tle]) => TimeBound::Upper,
        (permitted @ [_, ..], _) if !permitted.contains(&Tle) => TimeBound::Lower,
        _ => TimeBound::None,
    }
}

pub struct Pattern(GlobMatcher);

impl Pattern {
    fn new(package: &mut Package, key: &Node) -> Option<Self> {
        let text = key.text(package)?.trim_end_matches('/');
        if text.len() > 1000 {
            return key.refuse(package, "this pattern is longer than 1000 bytes; split it");
        }
        match GlobBuilder::new(text).literal_separator(true).empty_alternates(true).build() {
            Ok(glob) => Some(Self(glob.compile_matcher())),
            Err(error) => key.refuse(package, &format!("this is no pattern: {}", error.kind())),
        }
    }

    /// Whether it matches the path, or a folder on the way to it.
    pub fn covers(&self, path: &str) -> bool {
        self.0.is_match(path)
            || path.match_indices('/').any(|(end, _)| self.0.is_match(&path[..end]))
    }
}

/// One top-level entry of submissions.yaml.
pub struct Rule<'a> {
    pub key: &'a Node,
    pub pattern: Pattern,
    pub language: Option<&'a str>,
    pub entry: Option<&'a str>,
    pub is_model: bool,
    /// It names a standard folder, whose demands are part of its own.
    pub replaces_folder: bool,
    pub expectations: Vec<Expectation>,
}

impl<'a> Rule<'a> {
    pub fn read(
        package: &mut Package,
        (key, body): &'a (Node, Node),
        folders: Folders,
        problem: &Problem,
    ) -> Option<Self> {
        let pattern = Pattern::new(package, key)?;
        let source = key.as_str();
        let base = folders.expectation(source, problem);
        let replaces_folder = base.is_some();
        let base = base.unwrap_or(Expectation { source: source.to_owned(), ..Default::default() });
        let mut expectations = refine(package, body, base, &[""]);
        let known = || DEMANDS.iter().chain(&ABOUT_PROGRAM).copied();
        for (part, demands) in body.map(package)? {
            if known().any(|it| it.eq_ignore_ascii_case(part.as_str())) {
                continue;
            }
            if !matches!(demands.value, Value::Map(_) | Value::Null) {
                let help = nearest(part.as_str(), known()).unwrap_or("permitted");
                let message =
                    format!("{} is no key here; did you mean `{help}`?", quoted(part.as_str()));
                part.report(package, Level::Warning, Code::UnknownKey, &message);
                continue;
            }
            demands.check_keys(package, &DEMANDS, &[]);
            let Some(pattern) = Pattern::new(package, part) else { continue };
            let names = problem.tests.iter().map(|test| &test.name);
            let tests: BTreeSet<_> = names.filter(|it| pattern.covers(it)).cloned().collect();
            if tests.is_empty() {
                let message = "this matches no test; write a path below data/, like secret/group1";
                part.report(package, Level::Warning, Code::UnmatchedPattern, message);
                continue;
            }
            let groups = problem.groups[1..].iter().map(|group| group.name.as_str());
            let groups: Vec<_> = groups.filter(|it| pattern.0.is_match(it)).collect();
            let source = format!("{source}: {}", part.as_str());
            let base = Expectation { source, tests: Some(tests), ..Expectation::default() };
            expectations.extend(refine(package, demands, base, &groups));
        }
        Some(Self {
            key,
            pattern,
            language: body.get("language").and_then(|it| it.text(package)),
            entry: body.get("entrypoint").and_then(|it| it.text(package)),
            is_model: body.get("model_solution").and_then(|it| it.flag(package)) == Some(true),
            replaces_folder,
            expectations,
        })
    }
}

/// `base` with the demands of `body` in place of its own. A score is that of each of `groups`.
fn refine(
    package: &mut Package,
    body: &Node,
    mut base: Expectation,
    groups: &[&str],
) -> Vec<Expectation> {
    let blank = Expectation {
        source: base.source.clone(),
        tests: base.tests.clone(),
        ..Default::default()
    };
    if DEMANDS.iter().all(|key| body.get(key).is_none()) {
        return if base == blank { Vec::new() } else { vec![base] };
    }
    base.first_failure_decides = false;
    for (key, list) in [("permitted", &mut base.permitted), ("required", &mut base.required)] {
        let Some(node) = body.get(key) else { continue };
        let words = node.words(package);
        if words.is_empty() {
            node.refuse::<()>(package, "no submission can meet an empty list; name a verdict");
        }
        let named = words.iter().filter_map(|it| node.pick(package, it, &VERDICTS));
        *list = named.flatten().copied().collect();
    }
    base.message = body.get("message").and_then(|it| it.text(package)).map(str::to_owned);
    base.message.take_if(|it| it.is_empty());
    base.bounds_time = implied_bound(&base);

    let mut more = Vec::new();
    let (lower, upper) = (Some(TimeBound::Lower), Some(TimeBound::Upper));
    let uses =
        [("false", Some(TimeBound::None)), ("true", None), ("lower", lower), ("upper", upper)];
    if let Some(bound) = body.get("use_for_time_limit").and_then(|it| it.choice(package, &uses)?) {
        base.bounds_time = TimeBound::None;
        let bounding = Expectation { bounds_time: bound, ..blank.clone() };
        more.extend(match bound {
            TimeBound::Lower => {
                Some(Expectation { permitted: vec![Ac, Wa, Rte, Mle, Ole], ..bounding })
            }
            TimeBound::Upper => Some(Expectation { required: vec![Tle], ..bounding }),
            TimeBound::None => None,
        });
    }
    if let Some(node) = body.get("score") {
        base.score = None;
        if groups.is_empty() {
            node.refuse::<()>(package, "only a group has a score; put this under a group's name");
        }
        let range = score_range(package, node);
        for &group in groups {
            let score = range.map(|range| ExpectedScore { group: group.to_owned(), range });
            more.push(Expectation { score, ..blank.clone() });
        }
    }
    more.insert(0, base);
    more
}

fn score_range(package: &mut Package, node: &Node) -> Option<(Bound<f64>, Bound<f64>)> {
    let ends: Vec<_> = node.words(package).iter().map(|it| it.parse::<f64>()).collect();
    match ends[..] {
        [Ok(low @ high)] | [Ok(low), Ok(high)] if low <= high => {
            Some((Bound::Included(low), Bound::Included(high)))
        }
        _ => node.refuse(package, "write a score, or the lowest and the highest, like [20, 50]"),
    }
}
