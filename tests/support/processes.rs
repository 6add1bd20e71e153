//! The processes that a test started, as `/proc` shows them.

use std::fs;
use std::time::{Duration, Instant};

/// Well short of the 50 s after which a judged program gives up by itself.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub name: String,
}

/// Zombies are left out: in a container nobody may be there to collect an orphan.
pub fn living() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let parent = rest.split(' ').nth(1)?.parse().ok()?;
        (!rest.starts_with(['Z', 'X'])).then(|| Process { id, parent, name: name.to_owned() })
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

/// A process and all its descendants, each after its parent.
pub fn family(head: u32) -> Vec<Process> {
    let everyone = living();
    let mut family = Vec::from_iter(everyone.iter().find(|it| it.id == head).cloned());
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|it| it.id) {
        family.extend(everyone.iter().filter(|it| it.parent == parent).cloned());
        next += 1;
    }
    family
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
