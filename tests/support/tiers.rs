//! One test body in each sandbox tier, as root and as an ordinary user.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use super::parallel::labelled;
use super::{JUDGE, Outcome, Scratch, available};

/// The user and group that stand for an ordinary user when the tests run as root.
pub const NOBODY: u32 = 65534;
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum User {
    Root,
    Ordinary,
}

impl User {
    /// Those whom the tests can be. Only root can be both.
    pub fn all() -> Vec<Self> {
        let is_root = available("root, for its part as root", is_root());
        is_root.then_some(Self::Root).into_iter().chain([Self::Ordinary]).collect()
    }
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// How `judge` is started.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    pub tier: &'static str,
    pub user: User,
    pub variables: &'static [(&'static str, &'static str)],
}

impl Setting {
    /// Each confining tier that works here, for each user.
    pub fn all() -> Vec<Self> {
        let tiers = |user| ["full", "landlock"].map(|tier| Self { tier, user, variables: &[] });
        User::all().into_iter().flat_map(tiers).filter(Self::works).collect()
    }

    /// Only the kernel's refusal is a reason to skip. Any other failure is for a test to find.
    pub fn works(&self) -> bool {
        static KNOWN: Mutex<BTreeMap<(&str, User), bool>> = Mutex::new(BTreeMap::new());
        let try_it = || {
            let site = Site::new(Self { variables: &[], ..*self }, Scratch::with_sum());
            site.write("empty.sh", "");
            let said = site.judge("run sum empty.sh").text();
            !["user namespace", "asking the kernel"].iter().any(|sign| said.contains(sign))
        };
        let works = *KNOWN.lock().unwrap().entry((self.tier, self.user)).or_insert_with(try_it);
        available(&format!("the {} sandbox", self.tier), works)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "--sandbox {} as {:?}", self.tier, self.user)?;
        self.variables.iter().try_for_each(|(name, value)| write!(out, " {name}={value}"))
    }
}

/// Runs `body` in each of [`Setting::all`], each time in a new folder from `prepare`.
pub fn in_each_tier(prepare: impl Fn() -> Scratch + Sync, body: impl Fn(&Site) + Sync) {
    in_each(Setting::all(), prepare, body);
}

pub fn in_each(
    settings: Vec<Setting>,
    prepare: impl Fn() -> Scratch + Sync,
    body: impl Fn(&Site) + Sync,
) {
    with_each(settings, |setting| body(&Site::new(setting, prepare())));
}

/// Runs `body` for each setting, several at a time. A failure names its setting.
pub fn with_each(settings: Vec<Setting>, body: impl Fn(Setting) + Sync) {
    labelled(settings.into_iter().map(|it| (it.to_string(), it)).collect(), body);
}

/// A [`Scratch`] whose `judge` runs in one setting, with a new cache of its own.
pub struct Site {
    pub setting: Setting,
    scratch: Scratch,
    /// The cache, and the home and the binary of [`NOBODY`].
    private: Scratch,
}

impl Deref for Site {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Site {
    pub fn new(setting: Setting, scratch: Scratch) -> Self {
        let site = Self { setting, scratch, private: Scratch::new() };
        if site.is_nobody() {
            // The build folder may lie in root's home.
            if fs::hard_link(JUDGE, site.binary()).is_err() {
                copy_executable(Path::new(JUDGE), &site.binary());
            }
            lchown(site.private.root(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        site
    }

    /// Such a user has only [`SYSTEM_PATH`], and no toolchain that lies in root's home.
    pub fn is_nobody(&self) -> bool {
        self.setting.user == User::Ordinary && is_root()
    }

    pub fn binary(&self) -> PathBuf {
        if self.is_nobody() { self.private.path("judge") } else { JUDGE.into() }
    }

    pub fn cache(&self) -> PathBuf {
        self.private.path("cache")
    }

    /// `judge` as this user, with no `--sandbox` yet.
    pub fn command(&self) -> Command {
        self.command_of(self.binary())
    }

    /// Any program as this user, who is given all that the scratch folder holds by now.
    pub fn command_of(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.scratch.command_of(program);
        command.env_remove("JUDGE_LANDLOCK_ABI").env_remove("JUDGE_NO_PTRACE");
        if self.is_nobody() {
            for entry in walkdir::WalkDir::new(self.root()).into_iter().flatten() {
                let _ = lchown(entry.path(), Some(NOBODY), Some(NOBODY));
            }
            command.uid(NOBODY).gid(NOBODY).env_clear();
            command.env("PATH", SYSTEM_PATH).env("HOME", self.private.root());
        }
        command.env("JUDGE_CACHE_DIR", self.cache()).envs(self.setting.variables.iter().copied());
        command
    }

    /// Runs `judge` with the words of `line` and this setting's `--sandbox`.
    pub fn judge(&self, line: &str) -> Outcome {
        Outcome::of(self.command(), &format!("{line} --sandbox {}", self.setting.tier))
    }

    /// The same with `--json -`.
    pub fn json(&self, line: &str) -> Outcome {
        self.judge(&format!("{line} --json -"))
    }
}

/// By another process: a file that this one had open could be busy in any thread's fork.
pub fn copy_executable(from: &Path, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    assert!(Command::new("cp").arg(from).arg(to).status().unwrap().success());
}

impl Scratch {
    /// Puts the binary of a C program at `name`. Each source is compiled once.
    pub fn compile_c(&self, name: &str, source: &str) -> &Self {
        static COMPILING: Mutex<()> = Mutex::new(());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let binary = folder.join(format!("c-{}", blake3::hash(source.as_bytes())));
        let turn = COMPILING.lock();
        if !binary.exists() {
            let work = tempfile::tempdir_in(folder).unwrap();
            fs::write(work.path().join("main.c"), source).unwrap();
            let mut cc = Command::new("cc");
            cc.current_dir(work.path());
            Outcome::of(cc, "-O1 -D_GNU_SOURCE main.c -o main -pthread").exits(0);
            fs::rename(work.path().join("main"), &binary).unwrap();
        }
        drop(turn);
        copy_executable(&binary, &self.path(name));
        self
    }
}
