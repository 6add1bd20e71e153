//! `stress --slow`, on problems that do not keep their generator.

use super::quadratic::PLANTED;
use crate::support::scripts::SPIN;
use crate::support::{Scratch, have};

fn problem(name: &str) -> Scratch {
    let scratch = Scratch::new();
    for (file, text) in PLANTED.iter().find(|it| it.name.starts_with(name)).unwrap().files() {
        scratch.write(file, text);
    }
    scratch.judge("regen p").exits(0);
    scratch.remove("p/generators").write("p/problem.toml", "time_limit = 0.3");
    scratch.judge("run p slow.c").exits(0);
    scratch
}

#[test]
fn the_input_that_makes_a_quadratic_solution_time_out_is_found() {
    if !have("gcc") {
        return;
    }
    let scratch = problem("palindromes");
    let outcome = scratch.json("stress p slow.c --slow --seed 1 --runs 300 --save worst");
    outcome.exits(1).verdicts(&["TLE"]).says("times the limit of 300 ms");
    scratch.json("run p solutions/reference.c --test worst").verdicts(&["AC"]);
    let outcome = scratch.json("stress p solutions/reference.c --slow --runs 5");
    outcome.exits(0).says("% of the limit of 300 ms").finding("slowest");
}

#[test]
fn an_audit_breaks_a_solution_that_is_declared_too_slow_and_passes() {
    if !have("gcc") {
        return;
    }
    let scratch = problem("a word's own beginning");
    scratch.write("p/solutions/time_limit_exceeded/slow.c", scratch.read("slow.c"));
    scratch.sh("p/solutions/time_limit_exceeded/spin.sh", SPIN);
    let outcome = scratch.json("audit p --seed 1 --runs 10 --duration 10m");
    outcome.says("meant to fail and passes every test").finds("too-slow", &["spin.sh"]);
}
