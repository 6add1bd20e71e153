//! Jobs in this machine's sandboxes.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use rustix::fs::{MemfdFlags, SealFlags};

use super::pool::{Pool, Warm};
use super::{
    Collect, ExecError, Executor, FIFO_FOLDER, Job, JobOutcome, PROGRAM_FOLDER, Result, Side,
    WORK_FOLDER,
};
use crate::sandbox::{
    Cancel, Exceeded, Features, Fifos, Report, Request, SandboxError, Streams, Tier,
};
use crate::store::{Blob, Files, Scratch, write_files};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// With less free than this, a program's failure may be the disk's.
const NEARLY_FULL: u64 = 1 << 20;

pub struct Local {
    pool: Pool,
    features: Features,
    runs_binaries: bool,
}

impl Local {
    /// Fails if the tier can't be set up here.
    pub fn start(
        tier: Tier,
        scratch: &Arc<Scratch>,
        cancel: &Cancel,
    ) -> Result<Self, SandboxError> {
        let pool = Pool::new(tier, Arc::clone(scratch), cancel.clone());
        let first = pool.take(Side::Contestant, None)?;
        let features = first.sandbox.features();
        pool.give_back(first);
        Ok(Self { pool, features, runs_binaries: scratch.runs_programs() })
    }

    pub fn features(&self) -> Features {
        self.features
    }

    pub(super) fn scratch(&self) -> &Scratch {
        &self.pool.scratch
    }

    pub(super) fn begin(&self, job: &Job, streams: Streams, fifos: Option<Fifos>) -> Result<Warm> {
        if !self.runs_binaries && job.argv.first().is_some_and(|it| it.starts_with(PROGRAM_FOLDER))
        {
            return Err(ExecError::NoExec);
        }
        let program = job.program.as_ref().map(|it| it.folder(&self.pool.scratch)).transpose()?;
        let mut warm = self.pool.take(job.side, program.as_deref())?;
        let sandbox = &mut warm.sandbox;
        write_files(&job.files, &sandbox.work_folder())?;
        for (name, target) in job.links.iter().filter(|it| !job.files.contains_key(it.0)) {
            std::os::unix::fs::symlink(target, sandbox.work_folder().join(name))?;
        }
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let work = text(&sandbox.work_path_inside());
        let own = program.as_ref().map(|folder| text(sandbox.program_path_inside(folder)));
        let shared = fifos.as_ref().map(|it| text(sandbox.fifos_path_inside(&it.folder)));
        let fill = |word: &String| {
            let word = word
                .replace(WORK_FOLDER, &work)
                .replace(PROGRAM_FOLDER, own.as_ref().unwrap_or(&work));
            if let Some(shared) = &shared { word.replace(FIFO_FOLDER, shared) } else { word }
        };

        let tools = job.toolchain.iter().flat_map(|toolchain| &toolchain.tools);
        let mut argv: Vec<String> = job.argv.iter().map(fill).collect();
        if let Some((_, path)) = tools.clone().find(|(name, _)| Some(*name) == argv.first()) {
            argv[0] = text(path);
        }
        if let Some(name) = &job.stderr_file {
            argv.splice(..0, ["/bin/sh", "-c", "exec \"$@\" 2>\"$0\"", name].map(String::from));
        }
        let search: Vec<String> = tools.filter_map(|(_, path)| path.parent()).map(text).collect();
        let search = [&search[..], &[SYSTEM_PATH.to_owned()]].concat().join(":");
        let standard = [
            ("PATH", &*search),
            ("HOME", &work),
            ("TMPDIR", &work),
            ("LANG", "C.UTF-8"),
            // The leak checker needs ptrace, and would fail a binary that has it built in.
            ("ASAN_OPTIONS", "detect_leaks=0"),
        ];
        // Some of conda's programs are scripts that find the real one by this.
        let mut roots = job.toolchain.iter().flat_map(|toolchain| &toolchain.roots);
        let conda = roots.find(|root| root.join("conda-meta").is_dir()).map(|root| text(root));
        let conda = conda.as_deref().map(|prefix| ("CONDA_PREFIX", prefix));
        let standard =
            standard.into_iter().chain(conda).filter(|(name, _)| !job.env.contains_key(*name));
        let env = standard
            .map(|(name, value)| format!("{name}={value}"))
            .chain(job.env.iter().map(|(name, value)| format!("{name}={}", fill(value))));

        let request = Request {
            argv,
            env: env.collect(),
            program,
            toolchain: job.toolchain.as_ref().map(|it| it.roots.clone()).unwrap_or_default(),
            caps: job.caps,
            given_bytes: job.files.values().map(|file| file.len().next_multiple_of(4096)).sum(),
            fifos,
        };
        sandbox.begin(&request, streams)?;
        Ok(warm)
    }

    /// With its own standard streams.
    pub(super) fn run_alone(&self, job: &Job, fifos: Option<Fifos>) -> Result<JobOutcome> {
        let stdin = sealed_copy(job.stdin.as_ref())?;
        let stdout = File::from(memory_file("output", MemfdFlags::empty())?);
        // Processes that write at once must not share an offset that nothing locks.
        rustix::fs::fcntl_setfl(&stdout, rustix::fs::OFlags::APPEND).map_err(io::Error::from)?;
        let streams = Streams { stdin: stdin.as_fd(), stdout: stdout.as_fd(), halt: None };
        let sandbox = self.begin(job, streams, fifos)?;
        let (report, files) = self.finish(job, sandbox)?;
        Ok(JobOutcome::new(report, Blob::from_file(stdout)?, files))
    }

    pub(super) fn finish(&self, job: &Job, mut warm: Warm) -> Result<(Report, Files)> {
        let mut report = warm.sandbox.finish()?;
        let work = warm.sandbox.work_folder();
        if report.exceeded.is_none() && disk_failed_it(&report, &work) {
            return Err(ExecError::DiskFull);
        }
        let given: u64 = job.files.values().map(Blob::len).sum();
        let mut collector = Collector {
            keeps_hidden: matches!(job.collect, Collect::Only(_) | Collect::Each(_)),
            ending: if let Collect::Ending(ending) = &job.collect { ending } else { "" },
            scratch: &self.pool.scratch,
            room: job.caps.disk + given,
            files: Files::new(),
        };
        let fitted = match &job.collect {
            _ if report.exceeded.is_some() => true,
            Collect::Nothing => true,
            Collect::Names if warm.sandbox.is_untouched() => true,
            Collect::Names => {
                collector.files = new_names(job, &work);
                true
            }
            Collect::Only(name) => collector.add(&work, name)?,
            Collect::Each(names) => names
                .iter()
                .try_fold(true, |fit, it| io::Result::Ok(fit && collector.add(&work, it)?))?,
            Collect::Ending(_) | Collect::Everything => collector.add_folder(&work, "")?,
        };
        if !fitted {
            report.exceeded = Some(Exceeded::Disk);
        }
        self.pool.give_back(warm);
        Ok((report, collector.files))
    }
}

impl Executor for Local {
    fn execute(&self, job: &Job) -> Result<JobOutcome> {
        if let Some(peer) = &job.peer {
            return job
                .link
                .map_or_else(|| self.interact(job, peer), |link| self.manage(job, peer, link));
        }
        self.run_alone(job, None)
    }
}

fn memory_file(name: &str, flags: MemfdFlags) -> io::Result<std::os::fd::OwnedFd> {
    Ok(rustix::fs::memfd_create(name, flags | MemfdFlags::CLOEXEC)?)
}

/// A descriptor of the test's own file would tell its path, and let it be opened anew to write.
fn sealed_copy(input: Option<&Blob>) -> io::Result<File> {
    let mut file = File::from(memory_file("input", MemfdFlags::ALLOW_SEALING)?);
    if let Some(input) = input {
        input.copy_to(&mut file)?;
        file.rewind()?;
    }
    // The plain write seal would also refuse a shared mapping for reading, before Linux 6.7.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL;
    rustix::fs::fcntl_add_seals(&file, seals)?;
    Ok(file)
}

/// Compilers remove their half-written files, so a disk that was full may show some room again.
fn disk_failed_it(report: &Report, work: &Path) -> bool {
    let free = || rustix::fs::statvfs(work).map_or(u64::MAX, |disk| disk.f_bavail * disk.f_frsize);
    let blames_disk = || report.stderr.to_lowercase().contains("no space left on device");
    // Few programs notice that a write failed, so even one that exits 0 may have been harmed.
    free() < if blames_disk() { 256 * NEARLY_FULL } else { NEARLY_FULL }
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
