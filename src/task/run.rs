//! Judging named programs on one problem.

use std::path::PathBuf;

use super::context::{Context, catalog, load_one};
use super::judging::Needs;
use crate::archive::is_archive;
use crate::batch;
use crate::model::{Code, Finding, Problem, Program, Result, Stop};

#[derive(Debug)]
pub struct Run {
    pub problem: String,
    /// With none, the reference solver.
    pub programs: Vec<PathBuf>,
    pub language: Option<String>,
}

impl Run {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        context.get_ready();
        let problem = context.with_tests_listed(load_one(&context.set, &self.problem)?)?;
        let (programs, absent) = self.programs(context, &problem)?;
        if programs.is_empty() {
            return Err(Stop(absent));
        }
        context.judge(vec![problem], Needs::TIMED, |session, problems| {
            let judged = batch::run(session, &problems[0], &programs);
            if judged && absent.is_empty() { Ok(()) } else { Err(Stop(absent)) }
        })
    }

    /// The programs that exist, and an error for each of the others.
    fn programs(
        &self,
        context: &Context,
        problem: &Problem,
    ) -> Result<(Vec<Program>, Vec<Finding>)> {
        if let Some(name) = &self.language {
            catalog(&context.set)?.named(name).map_err(Stop::usage)?;
        }
        let (mut programs, mut absent) = (Vec::new(), Vec::new());
        if self.programs.is_empty() {
            let message = "there is no reference solver; name the programs to judge";
            programs.extend(problem.reference.clone());
            absent.extend(
                programs.is_empty().then(|| Finding::error(Code::Usage, message).of(&problem.name)),
            );
        }
        for given in &self.programs {
            match [given.clone(), problem.root.join(given)].into_iter().find(|path| path.exists()) {
                Some(path) if is_archive(&path) => {
                    match context.set.unpack_submission(&path, given) {
                        Ok((folder, warnings)) => {
                            warnings.into_iter().for_each(|warning| context.say(warning));
                            let archive = Some(given.clone());
                            programs.push(Program {
                                archive,
                                ..Program::new(given.to_string_lossy(), folder)
                            });
                        }
                        Err(refusal) => absent.extend(refusal.0),
                    }
                }
                Some(path) => programs.push(Program::new(given.to_string_lossy(), path)),
                None => {
                    absent.push(Finding::error(Code::Usage, "there is no such program").at(given))
                }
            }
        }
        for program in programs.iter_mut().filter(|_| self.language.is_some()) {
            program.language.clone_from(&self.language);
        }
        Ok((programs, absent))
    }
}
