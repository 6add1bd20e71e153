//! `--watch`: the same command again on each save. The cache spares what the save didn't touch.
//!
//! Each round is a process of its own, so a save can end one at once, and nothing loaded is ever
//! out of date. Files are polled, since no event comes from a network or a Windows drive.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use crate::code::is_header;
use crate::model::{Result, Stop};
use crate::sandbox::Cancel;
use crate::store::Stamp;
use crate::task::{Status, open_set};
use crate::text::{is_litter, printable};

const PAUSE: Duration = Duration::from_millis(60);
/// A large set is looked at less often, so that looking takes this small a share of a core.
const PAUSES_PER_LOOK: u32 = 20;

type Snapshot = BTreeMap<PathBuf, Stamp>;

pub struct Watch {
    pub problems: Vec<String>,
    pub programs: Vec<PathBuf>,
    /// What the command itself writes.
    pub outputs: Vec<PathBuf>,
    /// The arguments that run the command once.
    pub round: Vec<OsString>,
    pub cancel: Cancel,
}

impl Watch {
    pub fn run(&self) -> Result<Status> {
        self.rounds().map_err(|error| Stop::judge(format!("can't watch: {error}")))?;
        Ok(Status::Interrupted)
    }

    fn rounds(&self) -> io::Result<()> {
        let mut changed = None;
        while !self.cancel.is_requested() {
            let places = self.places();
            // An editor saves in several steps, and a checkout touches many files.
            let mut seen = self.snapshot(&places);
            while let Some(now) = self.changed(&places, &seen) {
                seen = now;
            }
            announce(changed.as_deref());
            let mut round =
                Some(Command::new("/proc/self/exe").arg0("judge").args(&self.round).spawn()?);
            while !self.cancel.is_requested() {
                if round.as_mut().map(Child::try_wait).transpose()?.flatten().is_some() {
                    round = None;
                    let _ = writeln!(io::stderr(), "\nwatching for changes; Ctrl-C ends");
                }
                if let Some(now) = self.changed(&places, &seen) {
                    let differs = |path: &&PathBuf| now.get(*path) != seen.get(*path);
                    changed = now.keys().chain(seen.keys()).find(differs).cloned();
                    break;
                }
            }
            if let Some(mut round) = round {
                round.kill()?;
                round.wait()?;
            }
        }
        Ok(())
    }

    /// Each with how deep it is searched.
    fn places(&self) -> Vec<(PathBuf, usize)> {
        let here = std::env::current_dir().unwrap_or_default();
        let mut trees: Vec<PathBuf> = self.problems.iter().map(PathBuf::from).collect();
        trees.extend(self.programs.iter().cloned());
        let found = open_set().map(|set| set.find(&self.problems)).unwrap_or_default();
        let roots: Vec<PathBuf> = found.iter().flatten().map(|it| it.source().to_owned()).collect();
        let configs = (roots.iter().flat_map(|root| root.canonicalize()).chain([here]))
            .flat_map(|folder| Vec::from_iter(folder.ancestors().map(|it| it.join("judge.toml"))));
        let mut places: Vec<_> = configs.map(|path| (path, 0)).collect();
        if self.problems.is_empty() {
            // Where a new problem would show.
            let parents = roots.iter().filter_map(|root| root.parent()).chain([Path::new("")]);
            places.extend(parents.map(|parent| (Path::new(".").join(parent), 0)));
        }

        places.extend(trees.into_iter().chain(roots).map(|tree| (tree, usize::MAX)));
        places.sort();
        places.dedup();
        places
    }

    fn snapshot(&self, places: &[(PathBuf, usize)]) -> Snapshot {
        let streams = ["/dev/stdout", "/dev/stderr"].map(PathBuf::from);
        let own: Vec<Stamp> =
            self.outputs.iter().chain(&streams).flat_map(|it| Stamp::of(it)).collect();
        let is_wanted = |entry: &DirEntry| {
            let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() == 0 || !(is_cache || is_litter(&entry.file_name().to_string_lossy()))
        };
        let mut snapshot = Snapshot::new();
        // Listed at each look, since one may be new.
        let beside =
            Vec::from_iter(self.programs.iter().flat_map(|it| neighbours(it)).map(|it| (it, 0)));
        for (place, depth) in places.iter().chain(&beside) {
            let walk = WalkDir::new(place).follow_links(true).max_depth((*depth).max(1));
            for entry in walk.into_iter().filter_entry(is_wanted).flatten() {
                // Of a folder that is not searched, only which folders it holds.
                let stamp = match (entry.file_type().is_dir(), *depth, entry.depth()) {
                    (true, 0, 1) => Some(Stamp::default()),
                    (true, ..) | (false, 0, 1) => None,
                    (false, ..) => Stamp::of(entry.path()),
                };
                let stamp = stamp.filter(|it| !own.iter().any(|own| own.is_same_file(it)));
                snapshot.extend(stamp.map(|stamp| (entry.into_path(), stamp)));
            }
        }
        snapshot
    }

    /// Looks again after a pause.
    fn changed(&self, places: &[(PathBuf, usize)], seen: &Snapshot) -> Option<Snapshot> {
        std::thread::sleep(PAUSE);
        let began = Instant::now();
        let now = self.snapshot(places);
        // A report that is replaced during one look can pass for a user's file.
        if now != *seen && self.snapshot(places) != *seen {
            return Some(now).filter(|_| !self.cancel.is_requested());
        }
        std::thread::sleep((began.elapsed() * PAUSES_PER_LOOK).min(Duration::from_secs(1)));
        None
    }
}

/// The headers and modules that a source may bring along.
fn neighbours(program: &Path) -> Vec<PathBuf> {
    let folder = Path::new(".").join(program.parent().unwrap_or(program));
    let is_code = |path: &PathBuf| {
        path.extension().is_some_and(|it| Some(it) == program.extension())
            || is_header(&path.to_string_lossy())
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let own = entries.filter(|it| !is_litter(&it.file_name().to_string_lossy()));
    own.map(|entry| entry.path()).filter(is_code).collect()
}

fn announce(changed: Option<&Path>) {
    const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";
    let Some(changed) = changed else { return };
    let lead = if io::stderr().is_terminal() { CLEAR_SCREEN } else { "\n" };
    let _ = writeln!(io::stderr(), "{lead}{} changed\n", printable(&changed.to_string_lossy()));
}
