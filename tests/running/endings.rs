//! However a program or the judge ends, nothing is left running.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Acts, every_setting, every_tier};
use crate::support::processes::{eventually, family, living};
use crate::support::strings;
use crate::support::tiers::{Setting, Site, with_each};

/// A number that an act puts in the name of its processes.
fn new_mark() -> u64 {
    static MADE: AtomicU64 = AtomicU64::new(0);
    u64::from(std::process::id()) * 1000 + MADE.fetch_add(1, Ordering::Relaxed)
}

fn marked(mark: u64) -> usize {
    living().iter().filter(|process| process.name == format!("m{mark}")).count()
}

/// A judge in a process group of its own, that is done with one program and in the middle of
/// another, which has three processes.
struct Busy {
    site: Site,
    judge: Child,
    mark: u64,
    family: Vec<u32>,
}

impl Busy {
    fn start(setting: &Setting) -> Self {
        let (acts, mark) = (Acts::new(), new_mark());
        let site = acts.add_as("1", "nothing", 0).add_as("2", "family_sleeps", mark).site(setting);
        site.sh("done", "echo ok");
        let mut command = site.command();
        command
            .args("run acts done act -j1 --time-limit 60 --json r.json --junit r.xml".split(' '));
        command.args(["--sandbox", setting.tier]).process_group(0).stdout(Stdio::null());
        let judge = command.stderr(Stdio::null()).spawn().unwrap();
        eventually("the program starts", || marked(mark) >= 3);
        let family = family(judge.id()).iter().map(|it| it.id).collect();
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
    with_each(every_setting(), |setting| {
        let (acts, mark) = (Acts::new(), new_mark());
        acts.add("leave_family", mark).run(&setting, "").expect("leave_family", "AC", "");
        assert_eq!(marked(mark), 0, "{setting}");
    });
}

#[test]
fn a_program_that_is_too_slow_leaves_no_process() {
    with_each(every_setting(), |setting| {
        let (acts, mark) = (Acts::new(), new_mark());
        let run = acts.add("family_spins", mark).run(&setting, "--time-limit 40ms");
        run.expect("family_spins", "TLE", "CPU");
        assert_eq!(marked(mark), 0, "{setting}");
    });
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
    with_each(every_tier(), |setting| {
        for interrupt in interruptions {
            let mut busy = Busy::start(&setting);
            interrupt(busy.pid());
            assert_eq!(busy.status(), Some(130));
            assert!(busy.is_all_gone());
            assert_eq!(busy.scratch_folders(), 0);
            let report: serde_json::Value =
                serde_json::from_str(&busy.site.read("r.json")).unwrap();
            assert_eq!(report["findings"][0]["code"], "interrupted");
            // `act` has passed one test of two, which earns no verdict.
            assert_eq!(strings(&report["results"], "submission"), ["done"]);
            assert_eq!(report["results"][0]["verdict"], "AC");
            assert!(busy.site.read("r.xml").contains("interrupted"));
        }
    });
}

#[test]
fn a_killed_judge_leaves_no_process_and_the_next_run_clears_its_files() {
    with_each(every_setting(), |setting| {
        for kill in [kill_process, kill_process_group] {
            let mut busy = Busy::start(&setting);
            kill(busy.pid(), Signal::KILL).unwrap();
            assert_eq!(busy.status(), None);
            eventually("its processes end", || busy.is_all_gone());
            assert_eq!(busy.scratch_folders(), 1);
            busy.site.judge("run acts act --test 1").exits(0);
            assert_eq!(busy.scratch_folders(), 0);
        }
    });
}
