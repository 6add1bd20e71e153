//! However a program or the judge ends, nothing is left running.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Acts, every_setting, every_tier};
use crate::support::tiers::{Setting, Site};

/// Well short of the 50 s after which an act gives up by itself.
const PATIENCE: Duration = Duration::from_secs(30);

struct Process {
    id: u32,
    parent: u32,
    name: String,
}

/// Zombies are left out: in a container nobody may be there to collect an orphan.
fn living() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let parent = rest.split(' ').nth(1)?.parse().ok()?;
        let id = entry.file_name().to_str()?.parse().ok()?;
        (!rest.starts_with(['Z', 'X'])).then(|| Process { id, parent, name: name.to_owned() })
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

/// A number that an act puts in the name of its processes.
fn new_mark() -> u64 {
    static MADE: AtomicU64 = AtomicU64::new(0);
    u64::from(std::process::id()) * 1000 + MADE.fetch_add(1, Ordering::Relaxed)
}

fn marked(mark: u64) -> usize {
    living().iter().filter(|process| process.name == format!("m{mark}")).count()
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A judge in a process group of its own, in the middle of a program with three processes.
struct Busy {
    site: Site,
    judge: Child,
    mark: u64,
    family: Vec<u32>,
}

impl Busy {
    fn start(setting: &Setting) -> Self {
        println!("with {setting}");
        let (acts, mark) = (Acts::new(), new_mark());
        let site = acts.add_as("1", "nothing", 0).add_as("2", "family_sleeps", mark).site(setting);
        let mut command = site.command();
        command.args("run acts act -j1 --time-limit 60 --json r.json --junit r.xml".split(' '));
        command.args(["--sandbox", setting.tier]).process_group(0).stdout(Stdio::null());
        let judge = command.stderr(Stdio::null()).spawn().unwrap();
        eventually("the program starts", || marked(mark) >= 3);
        let (everyone, mut family, mut next) = (living(), vec![judge.id()], 0);
        while let Some(&parent) = family.get(next) {
            family.extend(everyone.iter().filter(|it| it.parent == parent).map(|it| it.id));
            next += 1;
        }
        Self { site, judge, mark, family }
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.judge)
    }

    fn status(&mut self) -> Option<i32> {
        eventually("the judge ends", || self.judge.try_wait().unwrap().is_some());
        self.judge.wait().unwrap().code()
    }

    fn is_all_gone(&self) -> bool {
        marked(self.mark) == 0 && !living().iter().any(|it| self.family.contains(&it.id))
    }

    fn scratch_folders(&self) -> usize {
        let entries = walkdir::WalkDir::new(self.site.cache()).into_iter().map(Result::unwrap);
        entries.filter(|entry| entry.path().parent().unwrap().ends_with("scratch")).count()
    }
}

#[test]
fn descendants_that_hold_the_output_open_end_with_the_program() {
    for setting in every_setting() {
        let (acts, mark) = (Acts::new(), new_mark());
        acts.add("leave_family", mark).run(&setting, "").expect("leave_family", "AC", "");
        assert_eq!(marked(mark), 0, "{setting}");
    }
}

#[test]
fn a_program_that_is_too_slow_leaves_no_process() {
    for setting in every_setting() {
        let (acts, mark) = (Acts::new(), new_mark());
        let run = acts.add("family_spins", mark).run(&setting, "--time-limit 40ms");
        run.expect("family_spins", "TLE", "CPU");
        assert_eq!(marked(mark), 0, "{setting}");
    }
}

#[test]
fn an_interrupted_judge_writes_its_reports_and_leaves_nothing() {
    let interruptions: [fn(Pid); 3] = [
        |judge| kill_process_group(judge, Signal::INT).unwrap(),
        |judge| kill_process(judge, Signal::TERM).unwrap(),
        // As `timeout` does it. The judge is a zombie at worst, so the group is still its own.
        |judge| {
            kill_process(judge, Signal::TERM).unwrap();
            std::thread::sleep(Duration::from_micros(200));
            let _ = kill_process_group(judge, Signal::TERM);
        },
    ];
    for setting in every_tier() {
        for interrupt in interruptions {
            let mut busy = Busy::start(&setting);
            interrupt(busy.pid());
            assert_eq!(busy.status(), Some(130));
            assert!(busy.is_all_gone());
            assert_eq!(busy.scratch_folders(), 0);
            let report: serde_json::Value =
                serde_json::from_str(&busy.site.read("r.json")).unwrap();
            assert_eq!(report["findings"][0]["code"], "interrupted");
            assert!(report["results"].as_array().unwrap().iter().all(|it| it["verdict"] != "AC"));
            assert!(busy.site.read("r.xml").contains("interrupted"));
        }
    }
}

#[test]
fn a_killed_judge_leaves_no_process_and_the_next_run_clears_its_files() {
    for setting in every_setting() {
        for kill in [kill_process, kill_process_group] {
            let mut busy = Busy::start(&setting);
            kill(busy.pid(), Signal::KILL).unwrap();
            assert_eq!(busy.status(), None);
            eventually("its processes end", || busy.is_all_gone());
            assert_eq!(busy.scratch_folders(), 1);
            busy.site.judge("run acts act --test 1").exits(0);
            assert_eq!(busy.scratch_folders(), 0);
        }
    }
}
