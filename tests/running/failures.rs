//! When the judge's own means of running a job fail, nobody is blamed and nothing is remembered.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::every_tier;
use super::pausing::{PAUSE, Paused, at_each_pause};
use crate::support::Scratch;
use crate::support::scripts::ADD;
use crate::support::tiers::{Setting, User, in_each};

/// The file `pausing` pauses before it goes on to `rest`.
fn a_killed_init_is_a_judge_error(pausing: &str, rest: &str, config: &str) {
    in_each(every_tier(), Scratch::with_sum, |site| {
        site.write("judge.toml", config).sh("sum.sh", ADD).sh(pausing, &format!("{PAUSE}; {rest}"));
        let line = if config.is_empty() { "run sum sum.sh" } else { "run sum sum.own" };
        let failed = at_each_pause(site, line, Paused::kill_init);
        failed.exits(3).verdicts(&["JE"]).scores(None).says("the sandbox's helper process failed");
        // It pauses again, so the job was not remembered.
        at_each_pause(site, line, Paused::resume).exits(0).verdicts(&["AC"]);
    });
}

#[test]
fn an_init_that_dies_under_a_program_is_no_crash() {
    a_killed_init_is_a_judge_error("sum.sh", ADD, "");
}

#[test]
fn an_init_that_dies_under_a_compiler_is_no_compile_error() {
    let language = "[languages.own]\nextensions = ['own']\nbuild = 'sh {main}'\nrun = 'echo 3'";
    a_killed_init_is_a_judge_error("sum.own", "true", language);
}

#[test]
fn an_init_that_dies_under_a_checker_is_no_wrong_answer() {
    a_killed_init_is_a_judge_error("sum/checker.sh", "cmp $2 $3", "");
}

#[test]
fn an_init_that_dies_under_an_interactor_is_no_wrong_answer() {
    a_killed_init_is_a_judge_error("sum/interactor.sh", "cat $1; read n; [ $n = 3 ]", "");
}

#[test]
fn an_init_that_dies_costs_no_mark_and_stops_no_other_contestant() {
    in_each(every_tier(), Scratch::with_sum, |site| {
        site.sh("class/student-a.sh", &format!("{PAUSE}; {ADD}")).sh("class/student-b.sh", ADD);
        let graded =
            at_each_pause(site, "grade class --problem sum --csv out.csv", Paused::kill_init);
        graded.exits(3).verdicts(&["JE", "AC"]);
        let marks = site.read("out.csv");
        assert!(marks.contains("student-a,,,") && marks.contains("student-b,100,100"), "{marks}");
    });
}

#[test]
fn a_scratch_folder_that_cannot_be_written_is_a_judge_error() {
    // No mode stops root.
    let settings = Setting::all().into_iter().filter(|it| it.user == User::Ordinary);
    in_each(settings.collect(), Scratch::with_sum, |site| {
        site.sh("first.sh", &format!("{PAUSE}; {ADD}")).sh("second.sh", ADD);
        let scratch = site.cache().join("judge-cache-1/scratch");
        let outcome = at_each_pause(site, "run sum first.sh second.sh", |paused| {
            let own = fs::read_dir(&scratch).unwrap().next().unwrap().unwrap().path();
            fs::set_permissions(own, Permissions::from_mode(0o500)).unwrap();
            paused.resume();
        });
        outcome.exits(3).verdicts(&["AC", "JE"]).says("Permission denied");

        let second = || site.json("run sum second.sh --test sample --time-limit 60");
        fs::set_permissions(&scratch, Permissions::from_mode(0o500)).unwrap();
        second().exits(3).verdicts(&[]).says("Permission denied");
        fs::set_permissions(&scratch, Permissions::from_mode(0o700)).unwrap();
        for is_cached in [false, true] {
            assert_eq!(second().exits(0).first_result()["tests"][0]["cached"], is_cached);
        }
    });
}
