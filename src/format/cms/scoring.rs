//! `score_type` and its parameters, and the score of a task with no subtasks.

use std::collections::BTreeSet;

use super::Config;
use super::plan::Plan;
use crate::format::package::Package;
use crate::format::subtasks::Subtask;
use crate::format::values::quoted;
use crate::format::yaml::{Node, Value};
use crate::model::{Code, FULL_SCORE, Scoring};

pub fn settle(package: &mut Package, config: &Config, plan: &mut Plan) -> Option<()> {
    let rule = match config.file.get("score_type") {
        None => None,
        Some(node) => Some(match &*node.as_str().to_lowercase() {
            "sum" => Scoring::Sum,
            "min" | "groupmin" => Scoring::Min,
            _ => node.unsupported(package, &format!("the score type {}", quoted(node.as_str())))?,
        }),
    };
    let (count, mut total) =
        (plan.inputs.len(), config.file.get("total_value").and_then(|it| it.number(package, 0.0)));
    if let Some(parameters) =
        config.file.get("score_type_parameters").filter(|_| config.is_plain && rule.is_some())
    {
        if let Value::List(groups) = &parameters.value {
            plan.subtasks = listed(package, groups, plan)?;
        } else {
            total = Some(parameters.number(package, 0.0)? * count as f64);
            plan.subtasks.clear();
        }
    }
    let is_toml = config.path.extension().is_some_and(|it| it == "toml");
    let rule = rule.unwrap_or_else(|| match plan.subtasks.len() {
        0 => Scoring::Sum,
        1 if config.is_plain && count > 1 => {
            let message = "with one subtask, CMS scores its worst test and task-maker adds them up; \
                           it is judged as in CMS, unless you set `score_type: Sum`";
            package.warn(Code::BadConfig, &config.path, message);
            Scoring::Min
        }
        1 if !is_toml => Scoring::Sum,
        _ => Scoring::Min,
    });
    if plan.subtasks.is_empty() {
        plan.subtasks.push(Subtask {
            own: 0..count,
            ..Subtask::new("all", Some(total.unwrap_or(FULL_SCORE)), 0)
        });
    }
    plan.subtasks.iter_mut().for_each(|it| it.rule = rule);
    Some(())
}

/// Each has its points, and either a count of the next tests or a pattern for their names.
fn listed(package: &mut Package, groups: &[Node], plan: &Plan) -> Option<Vec<Subtask>> {
    let (mut subtasks, mut next, count) = (Vec::new(), 0, plan.inputs.len());
    for (index, group) in groups.iter().enumerate() {
        let (points, tests) = match group.items() {
            [points, tests, ..] => (points, tests),
            _ => (group.required(package, "max_score")?, group.required(package, "testcases")?),
        };
        let name =
            plan.subtasks.get(index).map_or(format!("subtask {}", index + 1), |it| it.name.clone());
        let mut subtask = Subtask::new(name, Some(points.number(package, 0.0)?), next);
        if !tests.is_quoted()
            && tests.as_str().parse::<usize>().is_ok_and(|_| !tests.as_str().starts_with('0'))
        {
            subtask.own.end += tests.whole(package, 1, count - next)?;
        } else {
            subtask.shares = matching(package, tests, count)?;
            subtask.own.end += (next..count).take_while(|it| subtask.shares.contains(it)).count();
        }
        next = subtask.own.end;
        subtasks.push(subtask);
    }
    Some(subtasks)
}

fn matching(package: &mut Package, tests: &Node, count: usize) -> Option<BTreeSet<usize>> {
    let names =
        Vec::from_iter(tests.items().iter().map(|it| regex::escape(it.as_str()) + "$")).join("|");
    let pattern = regex::Regex::new(&format!("^(?:{}{names})", tests.as_str())).ok();
    let found = pattern.map(|it| {
        BTreeSet::from_iter((0..count).filter(|test| it.is_match(&format!("{test:03}"))))
    });
    found.filter(|it| !it.is_empty()).or_else(|| {
        tests.refuse(package, "this names no test; write a count, or a pattern such as \"00[0-4]\"")
    })
}
