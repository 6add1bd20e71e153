//! GitHub Classroom's `autograding.json`, and the workflow steps that replaced it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::runners::chosen_by;
use super::{as_tests, test_in_suite};
use crate::compare::pattern_fault;
use crate::diagnostic::Diagnostic;
use crate::format::groups::{build_groups, share_out};
use crate::format::package::Package;
use crate::format::yaml::{self, Node, Value};
use crate::model::{
    Code, FULL_SCORE, Group, Level, Matching, MaxScore, Scorer, Scoring, Step, Suite, SuiteTest,
    Test, TestFunction, Timing, Worth,
};
use crate::text::read_text;
use crate::units::MIB;

const GRADERS: &str = "classroom-resources/autograding-";
const JSON_KEYS: [&str; 6] = ["name", "setup", "run", "output", "comparison", "points"];
const WORKFLOW_KEYS: [&str; 6] =
    ["test-name", "setup-command", "command", "expected-output", "comparison-method", "max-score"];
const INSTALLERS: [&str; 13] = [
    "sudo",
    "apt",
    "apt-get",
    "pip",
    "pip3",
    "conda",
    "curl",
    "wget",
    "gem",
    "yarn",
    "npm install",
    "npm ci",
    "git clone",
];

pub fn config_in(folder: &Path) -> Option<PathBuf> {
    let workflows = folder.join(".github/workflows").read_dir().into_iter().flatten().flatten();
    let has_graders =
        |it: &PathBuf| it.is_file() && read_text(it, MIB).is_ok_and(|it| it.contains(GRADERS));
    let workflow = workflows.map(|it| it.path()).filter(has_graders).min();
    workflow.or_else(|| {
        Some(folder.join(".github/classroom/autograding.json")).filter(|it| it.is_file())
    })
}

struct Declared {
    name: String,
    step: Step,
    points: Option<f64>,
    /// Each of its functions earns a share.
    is_shared_out: bool,
    node: Node,
}

fn items(node: Option<&Node>) -> &[Node] {
    if let Some(Value::List(items)) = node.map(|it| &it.value) { items } else { &[] }
}

fn text(node: &Node, key: &str) -> String {
    match node.get(key).map(|it| &it.value) {
        Some(Value::Text(text)) => text.replace("\r\n", "\n"),
        _ => String::new(),
    }
}

fn number(node: &Node, key: &str) -> Result<Option<f64>, Diagnostic> {
    let Some(value) = node.get(key).filter(|it| !it.as_str().is_empty()) else { return Ok(None) };
    let number = value.as_str().parse().ok().filter(|it| (0.0..1e9).contains(it));
    number
        .map(Some)
        .ok_or_else(|| value.diagnostic(format!("`{key}` is no number from 0 up; write one")))
}

fn declared(
    node: &Node,
    [name, setup, run, output, comparison, points]: [&str; 6],
) -> Result<Declared, Diagnostic> {
    let (expected, input) = (text(node, output), text(node, "input"));
    let matching = match &*text(node, comparison).to_lowercase() {
        "exact" => Matching::Exact,
        "regex" => Matching::Regex,
        "" | "included" | "contains" => Matching::Included,
        _ => {
            return Err(node
                .get(comparison)
                .unwrap_or(node)
                .diagnostic("there is no such comparison; write exact, included or regex"));
        }
    };
    if matching == Matching::Regex
        && let Err(error) = regex::Regex::new(&expected)
    {
        return Err(node.get(output).unwrap_or(node).diagnostic(pattern_fault(&error)));
    }
    let timeout = number(node, "timeout")?.filter(|it| *it > 0.0).unwrap_or(1.0);
    let step = Step {
        setup: text(node, setup),
        run: text(node, run).trim().to_owned(),
        expected: (!expected.is_empty() || !input.is_empty()).then_some((matching, expected)),
        input,
        time_limit: Some(Duration::from_secs_f64(timeout * 60.0).min(Timing::CEILING)),
    };
    let name = text(node, name).trim().replace('/', "-");
    Ok(Declared {
        name,
        step,
        points: number(node, points)?,
        is_shared_out: false,
        node: node.clone(),
    })
}

fn of_workflow(top: &Node) -> Result<Vec<Declared>, Diagnostic> {
    let jobs = top.get("jobs").map(Node::pairs).unwrap_or_default();
    let (mut all, mut before) = (Vec::new(), String::new());
    for step in jobs.iter().flat_map(|it| items(it.1.get("steps"))) {
        let uses = text(step, "uses");
        let Some(grader) = uses.strip_prefix(GRADERS).filter(|it| it.contains("-grader")) else {
            before = before + &text(step, "run") + "\n";
            continue;
        };
        let mut test = declared(step.get("with").unwrap_or(step), WORKFLOW_KEYS)?;
        if grader.starts_with("python") {
            (test.name, test.step.run, test.is_shared_out) =
                (text(step, "name").replace('/', "-"), "pytest".to_owned(), true);
        }
        test.step.setup.insert_str(0, &std::mem::take(&mut before));
        test.step.input = test.step.input.trim().to_owned();
        all.push(test);
    }
    Ok(all)
}

fn read(config: &Path) -> Result<Vec<Declared>, Diagnostic> {
    let text = read_text(config, 4 * MIB)
        .map_err(|why| Diagnostic::new(config, format!("can't read this: {why}")))?;
    let is_json = config.extension().is_some_and(|it| it == "json");
    let Some(top) = yaml::parse(config, &text)? else { return Ok(Vec::new()) };
    let all = match is_json {
        true => items(top.get("tests"))
            .iter()
            .map(|it| declared(it, JSON_KEYS))
            .collect::<Result<_, _>>()?,
        false => of_workflow(&top)?,
    };
    match all.iter().find(|it| it.step.run.is_empty()) {
        Some(test) => Err(test.node.diagnostic("this test has no command to run; add one")),
        None => Ok(all),
    }
}

/// Replaces each command that installs something with one that does nothing, and returns those.
fn drop_installs(setup: &mut String) -> Vec<String> {
    let installs = |command: &&str| {
        let command =
            command.trim_start_matches("python3 -m ").trim_start_matches("python -m ").to_owned()
                + " ";
        INSTALLERS.iter().any(|it| command.strip_prefix(it).is_some_and(|it| it.starts_with(' ')))
    };
    let commands = setup.split(['\n', ';']).flat_map(|it| it.split("&&")).map(str::trim);
    let mut dropped = Vec::from_iter(commands.filter(installs).map(str::to_owned));
    dropped.sort_by_key(|it| std::cmp::Reverse(it.len()));
    for command in &dropped {
        *setup = setup.replace(command, ":");
    }
    dropped
}

/// Also fills in the suite's steps.
pub fn tests(
    package: &mut Package,
    config: &Path,
    suite: &mut Suite,
    functions: &[TestFunction],
    scoring: Scoring,
) -> (Vec<Test>, Vec<Group>) {
    let all = read(config)
        .map_err(|fault| package.report(Level::Error, Code::BadConfig, fault))
        .unwrap_or_default();
    let (mut tests, mut worths, mut names) = (Vec::new(), Vec::new(), HashSet::new());
    for Declared { name, mut step, points, is_shared_out, node } in all {
        for command in drop_installs(&mut step.setup) {
            let message = format!(
                "`{command}` needs the network, so it is not run; install that on this machine yourself"
            );
            package.warn(Code::NeedsNetwork, config, message);
        }
        let base = if name.is_empty() { "test".to_owned() } else { name };
        let mut candidates =
            [base.clone()].into_iter().chain((2..).map(|it| format!("{base} ({it})")));
        let name = candidates.find(|it| names.insert(it.clone())).unwrap_or_default();
        match chosen_by(&step.run, functions).filter(|_| step.expected.is_none()) {
            Some(chosen) if chosen.is_empty() => {
                let message =
                    format!("`{}` chooses none of the tests here; correct its names", step.run);
                package.report(Level::Error, Code::BadConfig, node.diagnostic(message));
            }
            Some(chosen) => {
                tests.extend(as_tests(&chosen, &format!("{name}/"), |_| Some(config)));
            }
            None => {
                tests.push(test_in_suite(name.clone(), config, SuiteTest::Step(suite.steps.len())));
                suite.steps.push(step);
            }
        }
        worths.push((name, points, if is_shared_out { Scoring::Sum } else { Scoring::All }));
    }

    let mut groups = build_groups(&mut tests);
    let total: f64 = worths.iter().filter_map(|it| it.1).sum();
    share_out(&mut groups, &mut tests, 0, scoring, FULL_SCORE);
    if total > 0.0 {
        (groups[0].scorer, groups[0].max_score) =
            (Scorer::Rule(Scoring::Sum), MaxScore::Implied(total));
        for (name, points, scoring) in worths {
            let points = points.unwrap_or_default();
            if let Some(index) = groups.iter().position(|it| it.name == name) {
                share_out(&mut groups, &mut tests, index, scoring, points);
                groups[index].max_score = MaxScore::Stated(points);
            } else if let Some(test) = tests.iter_mut().find(|it| it.name == name) {
                test.worth = Worth::of(points);
            }
        }
    }
    (tests, groups)
}
