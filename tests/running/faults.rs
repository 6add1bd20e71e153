//! A class is graded on a machine in trouble. `JUDGE_FAULT_ROUNDS` asks for a longer run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use fastrand::Rng;
use rustix::process::{Pid, PidfdFlags, Signal, pidfd_open, pidfd_send_signal};

use crate::support::class::{Class, Grades, Layout, PROBLEMS, QUICK_FATES, grades_in};
use crate::support::processes::family;
use crate::support::tiers::{Site, User, in_each_tier};
use crate::support::{Scratch, available, have};

const GRADE: &str = "grade class --problem problems --scoring sum --time-limit 20 -q --json -";
const MOST_HARMLESS_ROUNDS: usize = 30;
const LIMITS: [&str; 8] =
    ["-v 250000", "-v 1000000", "-d 100000", "-f 200", "-f 1", "-n 40", "-s 512", "-t 1"];

/// A small disk for the cache, in a mount namespace that lasts as long as this value.
struct Disk<'a> {
    site: &'a Site,
    holder: Child,
}

impl<'a> Disk<'a> {
    fn mount(site: &'a Site) -> Option<Self> {
        site.write("disk/.keep", "");
        let mut command = site.command_of("unshare");
        if site.setting.user == User::Ordinary {
            command.args(["--map-current-user", "--keep-caps"]);
        }
        command.args([
            "-m",
            "sh",
            "-c",
            "mount -t tmpfs -o size=32m none disk && : > disk/ballast && echo && read _",
        ]);
        let mut holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let is_ready = BufReader::new(holder.stdout.take().unwrap()).lines().next().is_some();
        let disk = Self { site, holder };
        available("a mount namespace", is_ready).then_some(disk)
    }

    fn path(&self, name: &str) -> PathBuf {
        format!("/proc/{}/root{}/{name}", self.holder.id(), self.site.path("disk").display()).into()
    }

    /// Leaves at most `spare` bytes free.
    fn fill(&self, spare: u64) {
        let mut ballast = File::options().append(true).open(self.path("ballast")).unwrap();
        io::copy(&mut io::repeat(0), &mut ballast).unwrap_err();
        ballast.set_len(ballast.metadata().unwrap().len().saturating_sub(spare)).unwrap();
    }

    fn free(&self) {
        File::options().write(true).truncate(true).open(self.path("ballast")).unwrap();
    }

    /// `judge grade`, after the shell has run `first`.
    fn grade(&self, first: &str) -> Command {
        let mut command = self.site.command_of("nsenter");
        if self.site.setting.user == User::Ordinary {
            command.args(["--user", "--preserve-credentials"]);
        }
        command.args(["-m", "-w", "-t", &self.holder.id().to_string()]);
        command.args(["sh", "-c", &format!("{first} && exec \"$@\""), "sh"]);
        command.arg(self.site.binary()).args(GRADE.split(' '));
        command.args(["--sandbox", self.site.setting.tier]);
        command.env("JUDGE_CACHE_DIR", self.site.path("disk/cache"));
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }
}

impl Drop for Disk<'_> {
    fn drop(&mut self) {
        drop(self.holder.stdin.take());
        self.holder.wait().unwrap();
    }
}

/// The number may have passed to a stranger, so it is looked up again once it is held.
fn kill_a_descendant(judge: u32, random: &mut Rng) {
    let Some(victim) = random.choice(Vec::from_iter(family(judge).into_iter().skip(1))) else {
        return;
    };
    let held = pidfd_open(Pid::from_raw(victim.id as i32).unwrap(), PidfdFlags::empty());
    if let Some(held) = held.ok().filter(|_| family(judge).iter().any(|it| it.id == victim.id)) {
        let _ = pidfd_send_signal(held, if random.bool() { Signal::KILL } else { Signal::TERM });
    }
}

/// The grades of a run during which `harm` is done again and again, and whether it exited with 0.
fn run(mut command: Command, mut harm: impl FnMut(u32)) -> (Grades, bool) {
    let mut judge = command.spawn().unwrap();
    let mut output = judge.stdout.take().unwrap();
    let reader = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        output.read_to_end(&mut bytes).map(|_| bytes).unwrap()
    });
    while judge.try_wait().unwrap().is_none() {
        harm(judge.id());
    }
    let report = serde_json::from_slice(&reader.join().unwrap());
    (report.map(|it| grades_in(&it)).unwrap_or_default(), judge.wait().unwrap().success())
}

fn write_class(site: &Site) -> Grades {
    let (languages, fates, layout) = (&["sh", "c"], &QUICK_FATES, Layout::FilePerProblem);
    let mut truth = Class { contestants: 3, tests: 3, languages, fates, layout }.write(site.root());
    site.sh("problems/product/checker.sh", r#"[ "$(cat "$2")" = "$(cat "$3")" ]"#);
    // On a full disk this one prints nothing, and exits with 0.

    for (problem, operator) in PROBLEMS {
        let script = format!("read a b; echo $((a {operator} b)) > kept; cat kept; exit 0");
        site.sh(&format!("class/keeper/{problem}.sh"), &script);
        truth.insert(("keeper".into(), problem.into()), ("AC".into(), Some(100.0)));
    }
    truth
}

#[test]
fn no_fault_of_the_machine_gives_a_wrong_mark_then_or_later() {
    if !have("gcc") {
        return;
    }
    let rounds = std::env::var("JUDGE_FAULT_ROUNDS").map_or(3, |it| it.parse().unwrap());
    in_each_tier(Scratch::new, |site| {
        let truth = write_class(site);
        let Some(disk) = Disk::mount(site) else { return };
        let (mut random, mut harmed) = (Rng::with_seed(1), 0);
        // The judge often gets over a fault by itself, so a short run goes on until one has told.
        for round in 0..rounds.max(MOST_HARMLESS_ROUNDS) {
            if round >= rounds && harmed > 0 {
                break;
            }
            // The faults come one by one at first, and later in every mix.
            let mix = [1, 2, 4, 3, 5, 6, 7][round % 7];
            let (kills, fills, lowers) = (mix & 1 != 0, mix & 2 != 0, mix & 4 != 0);
            let limit = if lowers { LIMITS[random.usize(..LIMITS.len())] } else { "-c 0" };
            let first = format!("rm -rf disk/cache && ulimit {limit}");
            let longest_pause = random.u64(10..100);
            let (grades, is_success) = run(disk.grade(&first), |judge| {
                std::thread::sleep(Duration::from_millis(random.u64(..longest_pause)));
                if !disk.path("cache").exists() {
                    return;
                }
                if kills {
                    kill_a_descendant(judge, &mut random);
                }
                match random.u8(..4) {
                    0 if fills => disk.fill(random.u64(..4) * 4096),
                    1 | 2 if fills => disk.free(),
                    _ => {}
                }
            });
            let story = format!("round {round}: kills {kills}, fills {fills}, ulimit {limit}");
            for (cell, grade) in &grades {
                let is_unmarked = *grade == ("JE".to_owned(), None);
                assert!(*grade == truth[cell] || is_unmarked, "{story}: {cell:?} got {grade:?}");
            }
            assert_eq!(is_success, grades == truth, "{story}: the exit status misleads");
            harmed += usize::from(!is_success);
            disk.free();
            let clean = run(disk.grade(":"), |_| std::thread::sleep(Duration::from_millis(10)));
            assert_eq!(clean, (truth.clone(), true), "after {story}");
        }
        println!("{}: {harmed} runs left a mark empty", site.setting);
        assert!(harmed > 0, "no fault had any effect");
    });
}
