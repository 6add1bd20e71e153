//! Cases and batches, and how they score.

use std::path::Path;
use std::sync::Arc;

use super::files::Files;
use super::{Scope, jury};
use crate::format::manifests::{check_count, index_among};
use crate::format::package::Package;
use crate::format::subtasks::{MOST_SUBTASKS, Subtask, score_by};
use crate::format::yaml::{Node, Value};
use crate::model::{Content, Problem, Recipe, Stated, Test, TestSetup, Worth, Yield};

/// A batch, or a case on its own.
struct Entry<'a> {
    scope: Scope<'a>,
    is_batch: bool,
    points: f64,
    cases: Vec<Case<'a>>,
}

struct Case<'a> {
    scope: Scope<'a>,
    /// The names of its input and its answer.
    files: [Option<String>; 2],
}

fn points(package: &mut Package, node: Option<&Node>) -> f64 {
    node.and_then(|it| it.number(package, 0.0)).unwrap_or(1.0)
}

fn listed<'a>(package: &mut Package, top: &Scope<'a>, list: &'a Node) -> Vec<Entry<'a>> {
    let case = |scope: Scope<'a>| Case {
        files: ["in", "out"].map(|key| Some(scope.get(key)?.as_str().to_owned())),
        scope,
    };
    let entry = |node: &'a Node| {
        let scope = top.within(package, node);
        let cases = match node.get("batched") {
            Some(cases) => Vec::from_iter(cases.each().iter().map(|it| {
                it.get("batched")
                    .and_then(|it| it.refuse::<()>(package, "batches can't nest; flatten this"));
                case(scope.within(package, it))
            })),
            None => vec![case(scope.clone())],
        };
        Entry {
            is_batch: node.get("batched").is_some(),
            points: points(package, scope.get("points")),
            scope,
            cases,
        }
    };
    list.each().iter().map(entry).collect()
}

fn implied<'a>(package: &mut Package, top: &Scope<'a>, files: &Files) -> Option<Vec<Entry<'a>>> {
    let formats = top.get("test_cases").unwrap_or(top.0[0]);
    let (all, given) = (files.implied(package, formats)?, formats.get("case_points"));
    if let Some(node) = given.filter(|it| it.items().len() < all.len()) {
        return node.refuse(
            package,
            &format!("there are {} cases and batches; give points for each", all.len()),
        );
    }
    let entries = all.into_iter().enumerate().map(|(index, it)| Entry {
        scope: top.clone(),
        is_batch: it.is_batch,
        points: points(package, given.map(|it| &it.items()[index]).or(top.get("points"))),
        cases: it.cases.into_iter().map(|files| Case { scope: top.clone(), files }).collect(),
    });
    Some(entries.collect())
}

/// Gives the checker that all cases have, if they name one.
pub fn load<'a>(
    package: &mut Package,
    top: &Scope<'a>,
    files: &Files,
    config: &Path,
    problem: &mut Problem,
) -> Option<Option<&'a Node>> {
    let mut entries =
        top.get("pretest_test_cases").map(|it| listed(package, top, it)).unwrap_or_default();
    entries.iter_mut().for_each(|it| it.points = 0.0);
    entries.extend(match top.get("test_cases").filter(|it| matches!(it.value, Value::List(_))) {
        Some(list) => listed(package, top, list),
        None => implied(package, top, files)?,
    });
    let cases = || entries.iter().flat_map(|it| &it.cases);
    check_count(package, cases().count(), config).then_some(())?;
    let checker = cases().next()?.scope.get("checker");
    for case in cases() {
        for (key, first) in [("checker", checker), ("binary_data", top.get("binary_data"))] {
            let own = case.scope.get(key);
            if own.map(std::ptr::from_ref) != first.map(std::ptr::from_ref)
                && own.map(Node::to_yaml) != first.map(Node::to_yaml)
            {
                return own
                    .or(first)?
                    .unsupported(package, &format!("a `{key}` for only some cases"));
            }
        }
    }

    let (mut subtasks, mut batches, mut gate) = (Vec::new(), Vec::new(), None);
    for entry in &entries {
        let first = problem.tests.len();
        for case in &entry.cases {
            let test = test(package, case, files, config, problem)?;
            problem.tests.push(Test { worth: Worth::of(entry.points), ..test });
        }
        // Failing what is worth nothing ends the judging.
        if !entry.is_batch && entry.points > 0.0 && gate.is_none() {
            continue;
        }
        let name = if entry.is_batch {
            format!("batch {}", batches.len() + 1)
        } else {
            format!("case {}", first + 1)
        };
        let mut subtask = Subtask {
            own: first..problem.tests.len(),
            requires: Vec::from_iter(gate),
            ..Subtask::new(name, Some(entry.points), first)
        };
        for number in
            entry.scope.get("dependencies").filter(|_| entry.is_batch).map_or(&[][..], Node::each)
        {
            let earlier = number
                .as_str()
                .parse::<usize>()
                .ok()
                .and_then(|it| batches.get(it.checked_sub(1)?));
            subtask.requires.push(*earlier.or_else(|| {
                number.refuse(package, "write the number of an earlier batch, from 1")
            })?);
        }
        if subtasks.len() == MOST_SUBTASKS {
            return entry.scope.0[0].refuse(package, &format!("there are more than {MOST_SUBTASKS} batches and cases that depend on others; join some"));
        }
        batches.extend(entry.is_batch.then_some(subtasks.len()));
        gate = (entry.points == 0.0).then_some(subtasks.len()).or(gate);
        subtasks.push(subtask);
    }
    score_by(problem, &subtasks);
    Some(checker)
}

fn test(
    package: &mut Package,
    Case { scope, files: names }: &Case,
    files: &Files,
    config: &Path,
    problem: &mut Problem,
) -> Option<Test> {
    let mut find = |key, name: &Option<String>| match name {
        Some(name) => files
            .find(package, scope.get(key).unwrap_or(scope.0[0]), name)
            .map(|it| Some(Content::File(it))),
        None => Some(None),
    };
    let mut stated = Stated {
        input: find("in", &names[0])?,
        answer: find("out", &names[1])?,
        ..Stated::default()
    };
    let (args, stdin) = (scope.get("generator_args"), scope.get("generator_in"));
    if let Some(node) =
        args.or(stdin).filter(|_| stated.input.is_some() && scope.get("generator").is_some())
    {
        return node.refuse(package, "this case has an `in` too; keep one of them");
    }
    let mut recipe = None;
    if let Some(generator) =
        scope.get("generator").filter(|_| stated.input.is_none() || stated.answer.is_none())
    {
        let program =
            jury::program(package, generator, generator.get("source").unwrap_or(generator))?;
        recipe = Some(Recipe {
            generator: index_among(&mut problem.generators, program),
            args: args.or(generator.get("args")).map(|it| it.words(package)).unwrap_or_default(),
            stdin: stdin.map_or(Some(None), |it| files.find(package, it, it.as_str()).map(Some))?,
            yields: Yield::BothStreams,
            ..Recipe::default()
        });
    } else {
        stated.input.get_or_insert(Content::Text(String::new()));
        stated.answer.get_or_insert(Content::Text(String::new()));
    }
    let mut setup = TestSetup::default();
    for (name, target) in scope.get("symlinks").map_or(&[][..], Node::pairs) {
        if !["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null"].contains(&target.as_str()) {
            return target.unsupported(package, "a link to anything but a standard stream");
        }
        setup.links.insert(name.file_name(package)?.to_owned(), target.as_str().to_owned());
    }
    let [input, answer] =
        names.clone().map(|name| name.map_or(config.to_owned(), |it| package.root.join(it)));
    let name = (problem.tests.len() + 1).to_string();
    Some(Test {
        name,
        input,
        answer,
        recipe: recipe.map(Box::new),
        stated: Some(Box::new(stated)),
        setup: Arc::new(setup),
        ..Test::default()
    })
}
