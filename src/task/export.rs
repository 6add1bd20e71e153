//! Exporting: each problem is written aside, loaded and judged again, and only then put in place.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::ValueEnum;

use super::context::{Context, load_one};
use super::export_statement::printed;
use super::judging::Needs;
use crate::batch::{self, Original, Pair, Session};
use crate::export::{self, Aspect, Material, Package, Remark, Target, Tree, Weight};
use crate::format::ProblemSet;
use crate::model::{Code, Event, Finding, Level, Problem, Result, Stop, SubmissionResult, Verdict};

use crate::text::file_name;

#[derive(Debug)]
pub struct Export {
    pub problems: Vec<String>,
    pub target: Target,
    pub path: PathBuf,
    pub accepted: Vec<Aspect>,
    pub reveals_jury: bool,
    /// Of the statement.
    pub language: Option<String>,
    /// What an autograder gives for each problem.
    pub points: Option<f64>,
}

/// One problem's files, once they are proved.
struct Proved {
    files: Tree,
    languages: BTreeSet<String>,
}

impl Export {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        self.check_path()?;
        context.get_ready();
        let problems = context.load(&self.problems);
        let count = problems.len();
        if context.floor.get() != super::Status::Fine {
            return Ok(());
        }
        context.judge(problems, Needs::TIMED, |session, problems| {
            let names = export::short_names(problems);
            let each = problems
                .iter()
                .zip(&names)
                .map(|(problem, name)| self.export(context, session, problem, name));
            let proved: Option<Vec<_>> = Vec::from_iter(each).into_iter().collect();
            match proved.filter(|it| it.len() == count && !context.cancel.is_requested()) {
                Some(proved) => self.publish(context, session, problems, &names, proved),
                None => Ok(()),
            }
        })
    }

    fn check_path(&self) -> Result<()> {
        let is_empty = self.path.read_dir().is_ok_and(|mut it| it.next().is_none());
        let is_spare = is_empty
            && !Tree::names_zip(&self.path)
            && !self.path.is_symlink()
            && self.path.file_name().is_some();
        if self.path.symlink_metadata().is_ok() && !is_spare {
            return Err(Finding::error(
                Code::Usage,
                "this exists already; remove it, or name another place",
            )
            .at(&self.path)
            .into());
        }
        Ok(())
    }

    fn finding(&self, Remark { weight, message }: Remark) -> Finding {
        let (message, detail) = message.split_once('\n').unwrap_or((&message, ""));
        let finding = match weight {
            Weight::Note => Finding::note(Code::NotCarried, message),
            Weight::Warning => Finding::warning(Code::NotCarried, message),
            Weight::Loss(aspect) => {
                let code = if aspect == Aspect::Verdicts {
                    Code::ChangedVerdict
                } else {
                    Code::NotCarried
                };
                let name = aspect
                    .to_possible_value()
                    .map(|it| it.get_name().to_owned())
                    .unwrap_or_default();
                match self.accepted.contains(&aspect) {
                    true => Finding::warning(code, message),
                    false => Finding::error(
                        code,
                        format!("{message}; to export it so, add `--accept {name}`"),
                    ),
                }
            }
        };
        finding.with_detail(detail)
    }

    fn export(
        &self,
        context: &Context,
        session: &Session,
        problem: &Problem,
        name: &str,
    ) -> Option<Proved> {
        let say = |finding: Finding| {
            let is_fine = finding.level != Level::Error;
            context.say(finding.of(&problem.name));
            is_fine
        };
        context.events.emit(Event::Problem(batch::summary(problem)));
        problem.findings.iter().for_each(|it| context.say(it.clone()));
        let original =
            batch::original(session, problem).map_err(|it| context.report(Stop(it))).ok()?;
        for fault in &original.faults {
            say(Finding { level: Level::Warning, ..fault.clone() });
        }
        for result in original.results.iter().filter(|it| it.verdict == Verdict::Je) {
            let message =
                "this can't be judged here, so nothing shows that it earns the same there";
            say(Finding::warning(Code::Unproved, message)
                .at(&result.submission)
                .with_detail(&result.message));
        }
        let material = Material {
            problem,
            judge: &session.judge,
            name,
            tests: original.tests.clone(),
            results: original.results.clone(),
            statement: printed(context, session, problem, self.target, self.language.as_deref())?,
            reveals_jury: self.reveals_jury,
        };
        let mut package = self
            .target
            .package(&material)
            .map_err(|refusal| {
                let (message, detail) = refusal.0.split_once('\n').unwrap_or((&refusal.0, ""));
                say(Finding::error(Code::Inexpressible, message).with_detail(detail))
            })
            .ok()?;
        let remarks = std::mem::take(&mut package.remarks).into_iter();
        if Vec::from_iter(remarks.map(|it| say(self.finding(it)))).contains(&false) {
            return None;
        }
        let is_proved = self.prove(context, session, (problem, &original), &package);
        is_proved.map_err(|it| context.report(it)).ok().filter(|it| *it)?;
        let jury =
            problem.kind.checker().into_iter().chain(problem.kind.peer()).map(|it| &it.program);
        let of_jury = jury.filter_map(|it| {
            session.judge.build(problem, it, crate::judge::Purpose::Jury).language
        });
        let of_solutions = original.results.iter().filter_map(|it| it.language.clone());
        Some(Proved { files: package.files, languages: of_solutions.chain(of_jury).collect() })
    }

    fn prove(
        &self,
        context: &Context,
        session: &Session,
        (home, original): (&Problem, &Original),
        package: &Package,
    ) -> Result<bool> {
        if package.origins.is_empty() {
            return Ok(true);
        }
        // Away from the set, whose defaults would make up for what the package lacks.
        let folder = session.scratch.folder("export").map_err(Stop::judge)?;
        let root = folder.path().join("problem");
        let mut set = ProblemSet::open(&std::env::current_dir().map_err(Stop::judge)?)?;
        set.languages.clone_from(&context.set.languages);
        let load_with = |tree: &Tree| {
            tree.write_into(&root, context.cancel).map_err(Stop::judge)?;
            load_one(&set, &root.to_string_lossy())
                .and_then(|it| context.with_tests_listed(it))
                .map_err(|Stop(faults)| {
                    let message = "what was written does not load, which is a bug in judge";
                    let faults = Vec::from_iter(faults.iter().map(Finding::with_path)).join("\n");
                    Stop::from(
                        Finding::error(Code::JudgeError, message)
                            .with_detail(faults)
                            .of(&home.name),
                    )
                })
        };
        // It must load as it is delivered too, without what only the proof needs.
        let mut exported = load_with(&package.files)?;
        if package.aside.files().next().is_some() {
            exported = load_with(&package.aside)?;
        }
        let is_excerpt = self.target == Target::Public;
        let proof = Pair { home, original, exported: &exported, package }.prove(session);
        let changed = |message| {
            self.finding(Remark { weight: Weight::Loss(Aspect::Verdicts), message }).of(&home.name)
        };
        let mut findings = Vec::from_iter(
            BTreeSet::from_iter(proof.differences)
                .into_iter()
                .map(|it| changed(format!("once exported, {it}"))),
        );
        if proof.results.is_empty() && findings.is_empty() && !is_excerpt {
            let message = "it has no solution to judge again, so only its tests and its checker were compared";
            findings.push(Finding::warning(Code::Unproved, message).of(&home.name));
        }
        for (result, difference) in
            proof.results.into_iter().filter(|it| it.0.verdict != Verdict::Je || it.1.is_some())
        {
            let finding = difference.map(|it| changed(it).at(&result.submission));
            let is_same = finding.as_ref().is_none_or(|it| it.level != Level::Error);
            let tests = result
                .tests
                .into_iter()
                .map(|it| crate::model::TestResult { reproduce: None, ..it })
                .collect();
            context.events.emit(Event::Result(SubmissionResult {
                as_expected: Some(is_same),
                reproduce: None,
                tests,
                ..result
            }));
            findings.extend(finding);
        }
        let holds = findings.iter().all(|it| it.level != Level::Error);
        findings.into_iter().for_each(|it| context.say(it));
        Ok(holds)
    }

    fn publish(
        &self,
        context: &Context,
        session: &Session,
        problems: &[Problem],
        names: &[String],
        proved: Vec<Proved>,
    ) -> Result<()> {
        let unwritten = |error| {
            Stop::from(
                Finding::error(Code::JudgeError, format!("can't write this: {error}"))
                    .at(&self.path),
            )
        };
        let is_in_folders = problems.len() > 1 || self.target == Target::Gradescope;
        for (problem, name) in
            problems.iter().zip(names).filter(|it| is_in_folders && it.0.name != *it.1)
        {
            let message = format!(
                "it is called `{name}` there, since every target takes small letters and digits"
            );
            context.say(Finding::note(Code::NotCarried, message).of(&problem.name));
        }
        let languages = proved.iter().flat_map(|it| it.languages.clone()).collect();
        let mut folders = Vec::from_iter(
            names.iter().map(String::as_str).zip(proved.into_iter().map(|it| it.files)),
        );
        let mut tree = Tree::default();
        if self.target == Target::Gradescope {
            tree = export::autograder(folders, problems, &languages, self.points)
                .map_err(unwritten)?;
        } else if folders.len() == 1 {
            tree = folders.remove(0).1;
            let stem = file_name(&self.path.with_extension("")).into_owned();
            if self.target.is_kattis()
                && !stem.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
            {
                let message = format!(
                    "Kattis takes only small letters and digits in a package's name; call it {}",
                    names[0]
                );
                context.say(Finding::warning(Code::NotCarried, message).at(&self.path));
            }
        } else {
            for (name, files) in folders {
                if self.target == Target::Domjudge {
                    let zip = export::zipped(&files, &session.scratch, context.cancel)
                        .map_err(unwritten)?;
                    tree.add(format!("{name}.zip"), zip);
                } else {
                    tree.graft(&format!("{name}/"), files);
                }
            }
        }
        tree.publish(&self.path, context.cancel).map_err(unwritten)?;
        context.say(
            Finding::note(Code::Written, format!("written for {}", self.target.name()))
                .at(&self.path),
        );
        Ok(())
    }
}
