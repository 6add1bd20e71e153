//! Taking what a job wants to keep out of its working folder.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{Collect, Job};
use crate::sandbox::Sandbox;
use crate::store::{Blob, Files, Scratch};

/// `None` if it is more than the job may leave.
pub fn collect(job: &Job, sandbox: &Sandbox, scratch: &Scratch) -> io::Result<Option<Files>> {
    let (work, given) = (sandbox.work_folder(), job.files.values().map(Blob::len).sum::<u64>());
    let mut collector = Collector {
        keeps_hidden: matches!(job.collect, Collect::Only(_) | Collect::Each(_)),
        ending: if let Collect::Ending(ending) = &job.collect { ending } else { "" },
        scratch,
        room: job.caps.disk + given,
        files: Files::new(),
    };
    let fitted = match &job.collect {
        Collect::Nothing => true,
        Collect::Names => return Ok(Some(new_names(job, &work))),
        Collect::Only(name) => collector.add(&work, name)?,
        Collect::Each(names) => names
            .iter()
            .try_fold(true, |fit, it| io::Result::Ok(fit && collector.add(&work, it)?))?,
        Collect::Ending(_) | Collect::Everything => collector.add_folder(&work, "")?,
    };
    Ok(fitted.then_some(collector.files))
}

fn new_names(job: &Job, work: &Path) -> Files {
    const MOST: usize = 20;
    let entries = fs::read_dir(work).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_file()));
    let names = files.filter_map(|entry| entry.file_name().into_string().ok());
    let new = names.filter(|name| !name.starts_with('.') && !job.files.contains_key(name));
    new.take(MOST).map(|name| (name, Blob::empty())).collect()
}

/// Takes plain files out of a working folder. No process is left to race with it.
struct Collector<'a> {
    scratch: &'a Scratch,
    room: u64,
    /// Compilers leave their caches under such names, but a checker keeps its state there.
    keeps_hidden: bool,
    ending: &'a str,
    files: Files,
}

impl Collector<'_> {
    const MOST_FILES: usize = 20_000;
    const LONGEST_NAME: usize = 1024;

    /// Returns whether it all fitted. A link is passed over: it could lead to an answer.
    fn add(&mut self, work: &Path, name: &str) -> io::Result<bool> {
        let path = work.join(name);
        if Path::new(name)
            .ancestors()
            .skip(1)
            .any(|it| !work.join(it).symlink_metadata().is_ok_and(|it| it.is_dir()))
        {
            return Ok(true);
        }
        let found = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
            other => other?,
        };
        if !(found.is_dir() || (found.is_file() && name.ends_with(self.ending))) {
            return Ok(true);
        }
        let too_many = self.files.len() >= Self::MOST_FILES || name.len() > Self::LONGEST_NAME;
        if too_many || (found.is_file() && found.len() > self.room) {
            return Ok(false);
        }
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
        if found.is_dir() {
            let (folder, before) = (format!("{name}/"), self.files.len());
            let fitted = self.add_folder(work, &folder)?;
            // A later command may need a folder that an earlier one made.
            if self.files.len() == before && !self.keeps_hidden && self.ending.is_empty() {
                self.files.insert(folder, Blob::empty());
            }
            return Ok(fitted);
        }
        self.room -= found.len();
        self.files.insert(name.to_owned(), self.scratch.keep(File::open(path)?)?);
        Ok(true)
    }

    fn add_folder(&mut self, work: &Path, prefix: &str) -> io::Result<bool> {
        for entry in fs::read_dir(work.join(prefix))? {
            let name = entry?.file_name();
            if let Some(name) =
                name.to_str().filter(|name| self.keeps_hidden || !name.starts_with('.'))
                && !self.add(work, &format!("{prefix}{name}"))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
