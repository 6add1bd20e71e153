//! A `javac` or `kotlinc` that stays running in its own sandbox, since starting it is most of a build.
//!
//! It is given only sources and has annotation processing off, so no contestant's code runs in it.
//! Its folder is emptied after each build. Whatever it does not plainly finish is built anew.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::collect::collect;
use super::pool::Warm;
use super::{Job, JobOutcome, Local, PROGRAM_FOLDER};
use crate::sandbox::{Caps, Ending, Report, Streams, Usage};
use crate::store::{Blob, Bundle, Files, Scratch, write_files};

const SERVER: (&str, &str) = ("CompilerServer.java", include_str!("CompilerServer.java"));
/// Starting one takes about as long as this many builds.
const WORTH_AFTER: usize = 2;
/// Java before 11 can't start one at all.
const MOST_FAILURES: usize = 4;
const LIFETIME: Duration = Duration::from_secs(3600);
/// A sandbox shortens more than this, in its own way.
const LONGEST_MESSAGE: usize = 16 << 10;

#[derive(Default)]
pub struct Compilers {
    idle: Mutex<Vec<Compiler>>,
    builds: AtomicUsize,
    failures: AtomicUsize,
}

struct Compiler {
    /// The job that it runs, as text.
    terms: String,
    warm: Warm,
    requests: PipeWriter,
    replies: PipeReader,
}

/// How a server does what a build's command would.
struct Service<'a> {
    /// Of the files that it takes.
    extension: &'static str,
    /// The compiler's options that are known to be harmless.
    known: &'static [&'static str],
    java_options: Vec<String>,
    /// The server's own argument.
    jar: Option<String>,
    arguments: Vec<&'a str>,
}

fn javac(words: &[String]) -> Option<Service<'_>> {
    let (own, arguments): (Vec<&str>, Vec<&str>) =
        words.iter().map(String::as_str).partition(|it| it.starts_with("-J"));
    arguments.contains(&"-proc:none").then(|| Service {
        extension: ".java",
        known: &["-proc:none", "-encoding", "-d"],
        java_options: own.iter().map(|it| it[2..].to_owned()).collect(),
        jar: None,
        arguments,
    })
}

fn kotlinc<'a>(job: &Job, words: &'a [String]) -> Option<Service<'a>> {
    let script = job.toolchain.as_ref()?.tools.get("kotlinc")?.canonicalize().ok()?;
    let home = script.parent()?.parent()?;
    let jar = Some(home.join("lib/kotlin-compiler.jar")).filter(|it| it.is_file())?;
    let own = job.env.get("JAVA_OPTS")?.split_whitespace().map(String::from);
    Some(Service {
        extension: ".kt",
        known: &["-nowarn", "-include-runtime", "-d"],
        java_options: own.chain([format!("-Dkotlin.home={}", home.to_str()?)]).collect(),
        jar: Some(jar.to_str()?.to_owned()),
        arguments: words.iter().map(String::as_str).collect(),
    })
}

/// The job of a server for this build, and the compiler's own arguments.
fn served(job: &Job) -> Option<(Job, Vec<&str>)> {
    let Service { extension, known, java_options, jar, mut arguments } =
        match job.argv.split_first()? {
            (tool, words) if tool == "javac" => javac(words)?,
            (tool, words) if tool == "kotlinc" => kotlinc(job, words)?,
            _ => return None,
        };
    let is_source = |(name, file): (&String, &Blob)| name.ends_with(extension) || file.len() == 0;
    let is_plain = |word: &&str| {
        known.contains(word) || !(word.starts_with(['-', '@']) || word.contains(['\0', '\n', '\r']))
    };
    let is_fit = job.toolchain.as_ref()?.tools.contains_key("java")
        && arguments.iter().all(is_plain)
        && job.files.iter().all(is_source)
        && job.program.is_none()
        && job.stderr_file.is_none()
        && !job.env.contains_key("CLASSPATH");
    if !is_fit {
        return None;
    }
    if jar.is_none() {
        arguments.splice(..0, ["-cp", "."]);
    }
    let start = ["-Xlog:disable".to_owned(), format!("{PROGRAM_FOLDER}/{}", SERVER.0)];
    let words = java_options.into_iter().chain(start).chain(jar);
    let argv = ["java".to_owned()].into_iter().chain(words).collect();
    let program = Bundle::new(Files::from([(SERVER.0.to_owned(), Blob::from_bytes(SERVER.1))]));
    let caps = Caps { cpu: LIFETIME, wall: LIFETIME, ..job.caps };
    let server = Job {
        toolchain: job.toolchain.clone(),
        program: Some(program),
        env: job.env.clone(),
        ..Job::new(job.side, argv, caps)
    };
    Some((server, arguments))
}

impl Compiler {
    fn start(server: &Job, terms: String, local: &Local) -> Option<Self> {
        let ((stdin, requests), (replies, stdout)) = (io::pipe().ok()?, io::pipe().ok()?);
        let warm = local
            .begin(
                server,
                Streams { stdin: stdin.as_fd(), stdout: stdout.as_fd(), halt: None },
                None,
            )
            .ok()?;
        Some(Self { terms, warm, requests, replies })
    }

    fn build(&mut self, job: &Job, arguments: &[&str], scratch: &Scratch) -> Option<JobOutcome> {
        let (work, began) = (self.warm.sandbox.work_folder(), Instant::now());
        write_files(&job.files, &work).ok()?;
        self.requests.write_all((arguments.join("\0") + "\n").as_bytes()).ok()?;
        // Well within what a fresh compiler is allowed.
        let patience = Timespec::try_from(job.caps.cpu / 6).ok()?;
        poll(&mut [PollFd::new(&self.replies, PollFlags::IN)], Some(&patience))
            .ok()
            .filter(|it| *it > 0)?;
        let mut head = [[0; 4]; 2];
        self.replies.read_exact(head.as_flattened_mut()).ok()?;
        let [status, length] = head.map(u32::from_be_bytes);
        // 1 is for errors in the source, and more for a crash.
        if status > 1 || length as usize > LONGEST_MESSAGE {
            return None;
        }
        let mut said = vec![0; length as usize];
        self.replies.read_exact(&mut said).ok()?;
        let files = collect(job, &self.warm.sandbox, scratch).ok()??;
        Scratch::empty(&work).ok()?;
        // A server's CPU time is not one build's.
        let wall = began.elapsed();
        let report = Report {
            ending: Ending::Exit(status as i32),
            exceeded: None,
            usage: Usage { cpu: wall, wall, ..Usage::default() },
            disturbance: None,
            refused: None,
            stderr: String::from_utf8_lossy(&said).into_owned(),
        };
        Some(JobOutcome::new(report, Blob::empty(), files))
    }

    /// It ends by itself when it is left idle.
    fn has_ended(&self) -> bool {
        poll(&mut [PollFd::new(&self.replies, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
    }
}

impl Compilers {
    /// `None` if the job is to be run as it stands.
    pub fn build(&self, job: &Job, local: &Local) -> Option<JobOutcome> {
        let (server, arguments) = served(job)?;
        if self.builds.fetch_add(1, Ordering::Relaxed) < WORTH_AFTER
            || self.failures.load(Ordering::Relaxed) >= MOST_FAILURES
        {
            return None;
        }
        let terms = serde_json::to_string(&server).ok()?;
        let mut idle = self.idle.lock();
        idle.retain(|it| !it.has_ended());
        let known = idle.iter().rposition(|it| it.terms == terms).map(|it| idle.remove(it));
        drop(idle);
        let mut compiler = known.or_else(|| Compiler::start(&server, terms, local))?;
        let outcome = compiler.build(job, &arguments, local.scratch());
        match outcome {
            Some(_) => self.idle.lock().push(compiler),
            None => _ = self.failures.fetch_add(1, Ordering::Relaxed),
        }
        outcome
    }
}
