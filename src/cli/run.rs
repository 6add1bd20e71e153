use std::path::PathBuf;

use super::args::{Judging, Reports};
use super::context::{Context, Timed, catalog, load_one, reporting};
use super::status::{Status, Stop};
use super::watch::Watch;
use crate::archive::is_archive;
use crate::batch;
use crate::model::{Code, Finding, Problem, Program};
use crate::report::{Verbosity, View};

#[derive(Debug, clap::Args)]
pub struct Run {
    /// A problem's name, or its folder or archive
    problem: String,
    /// Source files, folders or archives of sources, or executables [default: the reference solver]
    #[arg(value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// The programs' language, where their names don't tell it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Judge again whenever a file is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

impl Run {
    pub fn execute(self, verbosity: Verbosity) -> Status {
        if self.watch {
            let outputs = self.judging.outputs(&self.reports);
            return Watch {
                problems: std::slice::from_ref(&self.problem),
                programs: &self.programs,
                outputs,
            }
            .run();
        }
        reporting(View::Run, verbosity, &self.reports, false, |context| {
            context.get_ready(&self.judging);
            let problem = load_one(&context.set, &self.problem)?;
            let (programs, absent) = self.programs(context, &problem)?;
            if programs.is_empty() {
                return Err(Stop(absent));
            }
            context.judge(vec![problem], &self.judging, Timed::Yes, |session, problems| {
                let judged = batch::run(session, &problems[0], &programs);
                if judged && absent.is_empty() { Ok(()) } else { Err(Stop(absent)) }
            })
        })
    }

    /// The programs that exist, and an error for each of the others.
    fn programs(
        &self,
        context: &Context,
        problem: &Problem,
    ) -> Result<(Vec<Program>, Vec<Finding>), Stop> {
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
                        Err(refusal) => absent.extend(refusal.findings),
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
