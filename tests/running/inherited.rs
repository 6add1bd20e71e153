//! What the judge was started with, or is doing meanwhile, doesn't reach a program.

use super::{Acts, Run, every_tier};
use crate::support::Outcome;
use crate::support::tiers::with_each;

const DEAFEN: &str = r"
#include <signal.h>
#include <unistd.h>
int main(int argc, char **argv) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, 0);
    for (int number = 1; number < 32; number++) signal(number, SIG_IGN);
    return execv(argv[1], argv + 1);
}";

#[test]
fn a_program_starts_with_default_signals() {
    let acts = Acts::new();
    acts.add("default_signals", 0);
    with_each(every_tier(), |setting| {
        let site = acts.site(&setting);
        site.compile_c("deafen", DEAFEN);
        let mut command = site.command_of(site.path("deafen"));
        command.arg(site.binary());
        let line = format!("run acts act --json - --sandbox {}", setting.tier);
        Run::of(&setting, &Outcome::of(command, &line)).expect("default_signals", "AC", "");
    });
}

#[test]
fn low_soft_limits_are_lifted_and_low_hard_limits_are_told() {
    let acts = Acts::new();
    acts.add("recurse", 12).add("print", 2 << 20).add("nothing", 0);
    with_each(every_tier(), |setting| {
        let site = acts.site(&setting);
        let under = |limits: &str| {
            let mut command = site.command_of("sh");
            command.args(["-c", &format!("{limits} && exec \"$@\""), "sh"]).arg(site.binary());
            let line = format!("run acts act --all-tests --json - --sandbox {}", setting.tier);
            Outcome::of(command, &line)
        };
        under("ulimit -Ss 4096 && ulimit -Sf 100 && ulimit -Sn 12").exits(0).never_says("clamped");
        let clamped = under("ulimit -s 4096");
        assert!(clamped.finding("clamped-limit")["message"].as_str().unwrap().contains("4 MiB"));
        Run::of(&setting, &clamped).expect("nothing", "AC", "");
    });
}

#[test]
fn binaries_written_while_sandboxes_start_are_not_busy() {
    let acts = Acts::new();
    acts.add("nothing", 0);
    with_each(every_tier(), |setting| {
        let site = acts.site(&setting);
        let binary = std::fs::read(site.path("act")).unwrap();
        let names: Vec<String> = (0..16).map(|copy| format!("act-{copy}")).collect();
        for name in &names {
            site.write_executable(name, [&binary, name.as_bytes()].concat());
        }
        site.json(&format!("run acts {} -j8", names.join(" "))).verdicts(&["AC"; 16]);
    });
}
