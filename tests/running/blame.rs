//! A verdict against a program needs evidence that the program caused it.

use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;

use super::pausing::{PAUSE, Paused, at_each_pause};
use super::{every_setting, every_tier};
use crate::support::scripts::ADD;
use crate::support::tiers::{Site, in_each, in_each_tier};
use crate::support::{Outcome, Scratch, have};

const OWN_LANGUAGE: &str =
    "[languages.own]\nextensions = ['own']\nbuild = 'sh {main}'\nrun = 'echo 3'";

fn under(site: &Site, limits: &str, line: &str) -> Outcome {
    let mut command = site.command_of("sh");
    command.args(["-c", &format!("{limits} && exec \"$@\""), "sh"]).arg(site.binary());
    Outcome::of(command, &format!("{line} --json - --sandbox {}", site.setting.tier))
}

#[test]
fn a_signal_from_outside_is_a_judge_error_and_is_not_remembered() {
    in_each_tier(Scratch::with_sum, |site| {
        site.sh("sum.sh", &format!("{PAUSE}; {ADD}"));
        for (signal, name) in [(Signal::TERM, "SIGTERM"), (Signal::KILL, "SIGKILL")] {
            let hit = at_each_pause(site, "run sum sum.sh", |it| it.signal_script(signal));
            hit.exits(3).verdicts(&["JE"]).scores(None).says(&format!("{name} came from outside"));
        }
        at_each_pause(site, "run sum sum.sh", Paused::resume).exits(0).verdicts(&["AC"]);
    });
}

#[test]
fn a_program_that_is_killed_once_is_run_again() {
    in_each(every_tier(), Scratch::with_sum, |site| {
        site.sh("sum.sh", &format!("{PAUSE}; {ADD}"));
        let is_first = AtomicBool::new(true);
        let act = |paused: Paused| match is_first.swap(false, Ordering::Relaxed) {
            true => paused.signal_script(Signal::KILL),
            false => paused.resume(),
        };
        at_each_pause(site, "run sum sum.sh", act).exits(0).verdicts(&["AC"]);
    });
}

#[test]
fn a_compilers_child_that_is_killed_is_no_compile_error() {
    in_each_tier(Scratch::with_sum, |site| {
        site.write("judge.toml", OWN_LANGUAGE).write("sum.own", "(sleep 50 & wait $!) || exit 1\n");
        let hit = at_each_pause(site, "run sum sum.own", Paused::kill_child);
        hit.exits(3).verdicts(&["JE"]).says("SIGKILL came from outside");
    });
}

#[test]
fn a_signal_that_a_program_sends_itself_is_its_own_crash() {
    in_each(every_setting(), Scratch::with_sum, |site| {
        site.sh("term.sh", "kill -TERM $$").sh("kill.sh", "kill -KILL $$");
        site.sh("child.sh", "(kill -KILL $$); sleep 5");
        site.sh("tidy.sh", &format!("sleep 5 & kill -KILL $!; wait; {ADD}"));
        let outcome = site.json("run sum term.sh kill.sh child.sh tidy.sh --test sample");
        outcome.verdicts(&["RTE", "RTE", "RTE", "AC"]);
    });
}

#[test]
fn a_failure_under_a_low_hard_limit_is_a_judge_error_and_is_not_remembered() {
    in_each_tier(Scratch::with_sum, |site| {
        site.sh("big.sh", &format!("set -e; head -c 400000 /dev/zero > scratch; {ADD}"));
        site.sh("wrong.sh", "echo 0");
        let clamped = under(site, "ulimit -f 200", "run sum big.sh wrong.sh");
        clamped.exits(3).verdicts(&["JE", "WA"]).says("ulimit -Hf");
        site.json("run sum big.sh").exits(0).verdicts(&["AC"]);
    });
}

#[test]
fn a_result_under_a_hard_limit_is_not_reused_without_it() {
    in_each_tier(Scratch::with_sum, |site| {
        site.sh("a.sh", &format!("[ $(ulimit -v) = unlimited ] || exit 0; {ADD}"));
        under(site, "ulimit -v 3000000", "run sum a.sh -j1")
            .verdicts(&["WA"])
            .finding("clamped-limit");
        site.json("run sum a.sh").exits(0).verdicts(&["AC"]);
    });
}

#[test]
fn no_cache_replaces_what_the_cache_held() {
    let scratch = Scratch::with_sum();
    let mended = scratch.path("mended");
    scratch.sh("a.sh", &format!("[ -e {} ] || exit 1; {ADD}", mended.display()));
    let run = |flags| scratch.json(&format!("run sum a.sh --sandbox none {flags}"));
    run("").verdicts(&["RTE"]);
    scratch.write("mended", "");
    run("").verdicts(&["RTE"]);
    run("--no-cache").verdicts(&["AC"]);
    assert_eq!(run("").verdicts(&["AC"]).first_result()["tests"][0]["cached"], true);
}

#[test]
fn a_verdict_follows_an_edited_wrapper_or_a_file_under_paths() {
    let scratch = Scratch::with_sum();
    let (wrapper, library) = (scratch.path("tools/wrap"), scratch.path("library"));
    let (wrapper, library) = (wrapper.display(), library.display());
    let language =
        format!("extensions = ['own']\nbuild = '{wrapper}'\nrun = 'echo 3'\npaths = ['{library}']");
    scratch.write("judge.toml", format!("[languages.own]\n{language}")).write("a.own", "");
    let version = "#!/bin/sh\n[ \"$1\" = --version ] && echo 1 && exit\n";
    for (script, header, verdict) in
        [(".", "true", "AC"), (".", "false", "CE"), ("! .", "false", "AC"), ("! .", "true", "CE")]
    {
        scratch.write_executable("tools/wrap", format!("{version}{script} {library}/header\n"));
        scratch
            .write("library/header", header)
            .json("run sum a.own --test sample")
            .verdicts(&[verdict]);
    }
}

#[test]
fn threads_start_under_a_memory_limit_above_the_machines() {
    const THREAD: &str = "#include <pthread.h>\n#include <stdio.h>\n#include <sys/stat.h>\n\
        void *work(void *none) { return none; }\n\
        int main(void) { pthread_t it; struct sched_param usual = {0};\n\
        return pthread_create(&it, 0, work, 0) || pthread_setschedparam(pthread_self(), SCHED_OTHER, &usual)\n\
        || mkfifo(\"fifo\", 0600) || puts(\"3\") < 0; }";
    if have("cc") {
        in_each_tier(Scratch::with_sum, |site| {
            site.compile_c("thread", THREAD);
            site.json("run sum thread --test sample --memory-limit 1024GiB").verdicts(&["AC"]);
        });
    }
}
