//! What contestants may have: the statement, the samples, and a way to try their work on those.

use super::Target;
use super::native::{self, Config};
use crate::export::draft::{Material, Package, Result, TestData, refuse};
use crate::export::solutions::carried;
use crate::export::statement;

use crate::store::Blob;

/// In place of a secret checker. It never calls an output wrong.
const CAUTIOUS_CHECKER: &str = r#"#!/bin/sh
# Several answers may be right, and only the jury's checker can tell which.
words() { tr -s '[:space:]' '\n' <"$1" | grep -v '^$'; }
[ "$(words "$2")" = "$(words "$3")" ] && exit 0
echo "nothing is broken: this is not the sample's answer, but it may be right too; check it yourself" >&2
exit 3
"#;

pub fn write(material: &Material, package: &mut Package) -> Result {
    let (problem, printed) = (material.problem, &material.statement);
    if problem.kind.suite().is_some() || problem.assignment.project.is_some() {
        return refuse(
            "which of its files students may see is unknown; hand out the starter code and the open tests yourself",
        );
    }
    let has_statement = statement::write_native(material, Target::Public, package);
    for (name, file) in [("statement.pdf", &printed.pdf), ("statement.html", &printed.html)] {
        file.iter().for_each(|it| package.files.add(name, it.clone()));
    }
    if !has_statement && printed.pdf.is_none() {
        package.warn("there is no statement");
    }
    if let Some(top) = &problem.attachments {
        package.files.graft("attachments/", statement::folder(material, top)?);
    }
    let samples = Vec::from_iter((0..problem.tests.len()).filter(|&it| material.is_sample(it)));
    if problem.kind.is_output_only() {
        for (test, data) in problem.tests.iter().zip(&material.tests) {
            package.files.add(format!("inputs/{}.txt", test.name), data.input.clone());
        }
    }
    let needs_jury =
        (problem.kind.talks() || !problem.includes.is_empty()) && !material.reveals_jury;
    if samples.is_empty() {
        package.warn("there are no open sample tests for contestants to run");
    } else if needs_jury {
        package.warn("contestants can't run the samples without the jury's program that runs theirs; if that is no secret, add --with-jury");
    }
    let is_hidden =
        |test: usize| statement::stand_in(material, test, "in").is_some() && !material.reveals_jury;
    let is_runnable = !needs_jury && !samples.iter().any(|&it| is_hidden(it));
    for (&test, number) in samples.iter().zip(1..).filter(|_| !is_runnable) {
        let TestData { input, answer } = material.tests[test].clone();
        for (ending, name, real) in [("in", "input", input), ("ans", "answer", answer)] {
            // An interaction's files are the interactor's secret.
            let file = statement::stand_in(material, test, ending).or(problem
                .kind
                .peer()
                .is_none()
                .then_some(real));
            file.into_iter()
                .for_each(|it| package.files.add(format!("samples/{name}{number}"), it));
        }
        if !needs_jury {
            package.warn("contestants can't run the samples, since one is shown with another input than its own; if that is no secret, add --with-jury");
        }
    }
    if is_runnable && !samples.is_empty() {
        write_problem(material, &samples, package)?;
    }
    if package.files.files().next().is_none() {
        return refuse(
            "it has no statement, open sample or attachment to give to contestants; add one",
        );
    }
    Ok(())
}

fn write_problem(material: &Material, samples: &[usize], package: &mut Package) -> Result {
    // So that nothing that is written for the checker can tell of a secret test.
    let mut open = material.problem.clone();
    open.keep_tests(|test| samples.iter().any(|&it| material.problem.tests[it].name == test.name));
    crate::format::rescore(&mut open, crate::model::Scoring::All);
    let reduced = Material {
        problem: &open,
        tests: samples.iter().map(|&it| material.tests[it].clone()).collect(),
        results: Vec::new(),
        statement: statement::Printed {
            title: material.statement.title.clone(),
            ..Default::default()
        },
        ..*material
    };
    let mut config: Config = native::settings(&reduced, package)?;
    let is_secret = open.kind.checker().is_some() && !material.reveals_jury;
    let graders = native::write_graders(&reduced, package)?;
    if is_secret {
        package.warn("the checker is kept secret, so an output that differs from a sample's answer can't be judged; if it is no secret, add --with-jury");
        package.checks_roughly = true;
        package.files.add_program("checker.sh", Blob::from_bytes(CAUTIOUS_CHECKER));
    } else {
        native::write_jury(&reduced, &mut config, package)?;
    }
    config.write(package);
    package.scores_roughly = true;
    native::write_folder(material, "sample", samples, package)?;
    package.files.add_text("README.md", "Try your program on the samples like this, in this folder:\n\n```sh\njudge run . YOUR-PROGRAM\n```\n");
    for solution in carried(material, &mut Package::default()).iter().filter(|_| !is_secret) {
        solution.write(&format!("solutions/accepted/{}", solution.stem), &graders, package);
    }
    package.aside = package.files.split_off("solutions/");
    Ok(())
}
