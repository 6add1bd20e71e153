//! Which tier is used, and saying so.

use std::ffi::c_long;
use std::process::Command;

use libc::{SYS_landlock_create_ruleset, SYS_mount, SYS_ptrace, SYS_seccomp, SYS_unshare};

use super::probe::*;
use crate::support::tiers::{Setting, Site, in_each, in_each_tier};
use crate::support::{Outcome, Scratch};

const SUM: &str = r#"#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }"#;

#[test]
fn every_report_names_the_tier() {
    in_each_tier(Scratch::with_sum, |site| {
        let tier = site.setting.tier;
        site.compile_c("add", SUM);
        let outcome = site.json("run sum add --junit report.xml --markdown report.md");
        outcome.exits(0).verdicts(&["AC"]).says(&format!("sandbox: {tier}"));
        assert_eq!(outcome.report()["sandbox"], tier);
        assert!(site.read("report.xml").contains(&format!(r#"name="sandbox" value="{tier}""#)));
        assert!(site.read("report.md").contains(&format!("Sandbox: `{tier}`")));
    });
}

/// `judge` on a machine that refuses these system calls.
fn refusing(site: &Site, calls: &[c_long]) -> Command {
    site.compile_c("launcher", LAUNCHER);
    let calls: Vec<_> = calls.iter().map(c_long::to_string).collect();
    let mut launcher = site.command_of(site.path("launcher"));
    launcher.args(["refuse", &calls.join(",")]).arg(site.binary());
    launcher
}

fn where_it_works(tier: &str, body: impl Fn(&Site) + Sync) {
    let settings = Setting::all().into_iter().filter(|setting| setting.tier == tier);
    in_each(settings.collect(), with_probe, |site| {
        write_attempts(site, &[attempt!("read", at(site, "sum/tests/secret/1.ans"))]);
        body(site);
    });
}

/// Asserts the tier that `auto` takes, and what then comes of reading an answer.
fn auto(site: &Site, refused: &[c_long], tier: &str, reply: &str) -> Outcome {
    let outcome = Outcome::of(refusing(site, refused), "run attempts probe --no-cache --json -");
    let report = outcome.exits(1).report();
    assert_eq!(report["sandbox"], tier, "refusing {refused:?}");
    assert_eq!(report["results"][0]["tests"][0]["stderr"], reply, "refusing {refused:?}");
    outcome
}

#[test]
fn auto_takes_full_even_without_landlock_or_ptrace() {
    where_it_works("full", |site| {
        for refused in [&[][..], &[SYS_landlock_create_ruleset], &[SYS_ptrace]] {
            auto(site, refused, "full", &error(libc::ENOENT)).never_says("unconfined");
        }
    });
}

#[test]
fn without_user_namespaces_auto_falls_to_landlock() {
    where_it_works("landlock", |site| {
        // Docker refuses the namespace, and Ubuntu the mounts in it.
        for refused in [&[SYS_unshare][..], &[SYS_mount], &[SYS_unshare, SYS_ptrace]] {
            auto(site, refused, "landlock", &error(libc::EACCES)).never_says("unconfined");
        }
    });
}

#[test]
fn with_no_tier_left_auto_warns() {
    where_it_works("landlock", |site| {
        for refused in [&[SYS_unshare, SYS_landlock_create_ruleset][..], &[SYS_seccomp]] {
            let outcome = auto(site, refused, "none", "ok");
            assert_eq!(outcome.says("run unconfined").finding("unconfined")["level"], "warning");
        }
    });
}

#[test]
fn a_named_tier_that_cannot_be_set_up_runs_nothing() {
    in_each_tier(with_probe, |site| {
        let tier = site.setting.tier;
        let own = if tier == "full" { libc::SYS_chroot } else { libc::SYS_landlock_restrict_self };
        for refused in [&[SYS_unshare, SYS_landlock_create_ruleset][..], &[own], &[SYS_seccomp]] {
            let line = format!("run sum probe --sandbox {tier} --json -");
            let outcome = Outcome::of(refusing(site, refused), &line);
            outcome.exits(3).verdicts(&[]).says(&format!("the {tier} sandbox can't be set up"));
        }
    });
}

#[test]
fn a_failed_exec_is_a_judge_error_and_status_127_is_not() {
    in_each_tier(Scratch::with_sum, |site| {
        site.write("judge.toml", "[languages.toy]\nextensions = ['toy']\nrun = '{dir}/missing'\n");
        site.write("main.toy", "anything").write("mimic", "#!/bin/sh\nexit 127\n");
        site.json("run sum main.toy mimic").exits(3).verdicts(&["JE", "RTE"]).says("executing");
    });
}
