//! Running `probe.c`, with one attempt on each test of a problem.

use std::process::Command;

use crate::support::tiers::{Setting, Site, in_each};
use crate::support::{Outcome, Scratch};

pub const SOURCE: &str = include_str!("probe.c");
pub const LAUNCHER: &str = include_str!("launcher.c");

const ABI: &str = "JUDGE_LANDLOCK_ABI";
const NO_PTRACE: (&str, &str) = ("JUDGE_NO_PTRACE", "1");

/// One line of the probe's input.
macro_rules! attempt {
    ($($word:expr),+) => { [$($word.to_string()),+].join("\t") };
}
pub(super) use attempt;

/// Each tier and user, also as on older kernels and where ptrace is refused.
pub fn on_each_kernel(body: impl Fn(&Site) + Sync) {
    let any: [&[_]; 6] =
        [&[], &[(ABI, "1")], &[(ABI, "2")], &[(ABI, "4")], &[NO_PTRACE], &[(ABI, "2"), NO_PTRACE]];
    let no_landlock: [&[_]; 2] = [&[(ABI, "0")], &[(ABI, "0"), NO_PTRACE]];
    let kernels = |setting: Setting| {
        let more = no_landlock.into_iter().filter(move |_| setting.tier == "full");
        any.into_iter().chain(more).map(move |variables| Setting { variables, ..setting })
    };
    in_each(Setting::all().into_iter().flat_map(kernels).collect(), with_probe, body);
}

pub fn with_probe() -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.compile_c("probe", SOURCE);
    scratch
}

pub fn is_traced(site: &Site) -> bool {
    !site.setting.variables.contains(&NO_PTRACE)
}

/// Whether to show here that the attempts succeed without the sandbox. Neither the tier nor the
/// version of Landlock has a part in that.
pub fn is_control(site: &Site) -> bool {
    let Setting { tier, user, variables } = site.setting;
    let is_first = || Setting::all().iter().find(|it| it.user == user).unwrap().tier == tier;
    variables.iter().all(|(name, _)| *name != ABI) && is_first()
}

pub fn at(site: &Site, name: &str) -> String {
    site.path(name).display().to_string()
}

pub fn error(errno: i32) -> String {
    format!("error {errno}")
}

/// What the probe says to each attempt in the site's tier.
pub fn confined(site: &Site, attempts: &[String]) -> Vec<String> {
    run(site, site.setting.tier, attempts)
}

pub fn unconfined(site: &Site, attempts: &[String]) -> Vec<String> {
    run(site, "none", attempts)
}

fn run(site: &Site, tier: &str, attempts: &[String]) -> Vec<String> {
    write_attempts(site, attempts);
    replies(site.command(), &format!("probe --sandbox {tier}")).remove(0)
}

/// No answer fits, so that each result keeps what the probe said.
pub fn write_attempts(site: &Site, attempts: &[String]) {
    if site.path("attempts/tests").exists() {
        site.remove("attempts/tests");
    }
    for (index, line) in attempts.iter().enumerate() {
        site.test("attempts", &index.to_string(), format!("{line}\n"), "unsaid\n");
    }
}

/// For each program, its word on each attempt, or the verdict if it was stopped.
pub fn replies(judge: Command, words: &str) -> Vec<Vec<String>> {
    let outcome = Outcome::of(judge, &format!("run attempts {words} -j1 --all-tests --json -"));
    let reply = |test: &serde_json::Value| {
        let text = |field: &str| test[field].as_str().unwrap_or_default();
        match text("verdict") {
            "WA" => text("stderr").to_owned(),
            verdict => format!("{verdict}: {}", text("message")),
        }
    };
    let report = outcome.exits(1).report();
    let results = report["results"].as_array().unwrap().iter();
    results.map(|result| result["tests"].as_array().unwrap().iter().map(reply).collect()).collect()
}

/// Asserts that each reply starts with one of `starts`.
#[track_caller]
pub fn assert_all(attempts: &[String], replies: &[String], starts: &[&str]) {
    assert_eq!(attempts.len(), replies.len());
    for (attempt, reply) in attempts.iter().zip(replies) {
        assert!(starts.iter().any(|start| reply.starts_with(start)), "{attempt}: {reply}");
    }
}

/// Each attempt fails in the sandbox, and succeeds without it.
#[track_caller]
pub fn assert_walled(site: &Site, attempts: &[String]) {
    assert_all(attempts, &confined(site, attempts), &["error"]);
    if is_control(site) {
        assert_all(attempts, &unconfined(site, attempts), &["ok"]);
    }
}
