use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::Scratch;
use crate::support::scripts::ADD;

struct Watcher {
    judge: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(scratch: &Scratch, line: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = scratch.command();
        command.args(line.split(' ')).env("JUDGE_CACHE_DIR", scratch.path("sum/cache"));
        let judge = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { judge: judge.spawn().unwrap(), lines }
    }

    /// All that it prints up to a line with these words.
    fn until(&self, words: &str) -> String {
        let mut said = String::new();
        while !said.contains(words) {
            let line = self.lines.recv_timeout(Duration::from_secs(50));
            said += &(line.unwrap_or_else(|_| panic!("no {words:?} in:\n{said}")) + "\n");
        }
        said
    }

    fn round(&self) -> String {
        self.until("watching for changes")
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.judge), Signal::TERM).unwrap();
        let status = self.judge.wait().unwrap();
        assert!(std::thread::panicking() || status.code() == Some(130));
    }
}

#[test]
fn verify_does_again_only_what_a_save_touched() {
    let scratch = Scratch::with_sum();
    scratch.sh("sum/solutions/reference.sh", ADD).sh("sum/solutions/accepted/a.sh", "echo 3");
    let watcher = Watcher::start(&scratch, "verify --watch --json sum/report.json");
    assert!(watcher.round().contains("1 of 2 solutions"));
    // Neither this, nor the report, nor the cache starts a round.
    scratch.write("sum/.a.sh.swp", "");
    std::thread::sleep(Duration::from_millis(400));
    scratch.sh("sum/solutions/accepted/a.sh", &format!("{ADD} # mended"));
    let said = watcher.round();
    assert!(said.contains("accepted/a.sh changed") && said.contains("2 solutions as"), "{said}");
    let report: serde_json::Value = serde_json::from_str(&scratch.read("sum/report.json")).unwrap();
    assert_eq!([0, 1].map(|it| &report["results"][it]["tests"][0]["cached"]), [true, false]);
    scratch.write("sum/problem.toml", "time_limt = 1");
    assert!(watcher.round().contains("time_limit"));
    scratch.remove("sum/problem.toml");
    assert!(watcher.round().contains("2 solutions as"));
    scratch.test(".new", "1", "", "");
    std::fs::rename(scratch.path(".new"), scratch.path("new")).unwrap();
    assert!(watcher.round().contains("2 problems"));
}

#[test]
fn a_save_ends_a_run_that_is_under_way() {
    let scratch = Scratch::with_sum();
    scratch.sh("quick.sh", ADD).sh("slow.sh", "sleep 58");
    let watcher = Watcher::start(&scratch, "run sum quick.sh slow.sh --watch --time-limit 40 -j1");
    watcher.until("quick.sh");
    scratch.sh("slow.sh", ADD);
    assert!(watcher.round().contains("2 programs accepted"));
}

#[test]
fn a_template_header_beside_the_program_starts_a_round() {
    let scratch = Scratch::with_sum();
    let watcher = Watcher::start(scratch.sh("a.sh", ADD), "run sum a.sh --watch");
    assert!(watcher.round().contains("1 program accepted"));
    for name in ["list.tcc", "list.ipp"] {
        scratch.write(name, "");
        assert!(watcher.round().contains(name));
    }
}
