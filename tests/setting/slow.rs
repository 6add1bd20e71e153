//! `stress --slow`, on problems that do not keep their generator.

use super::c::{generator, program};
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
    outcome.says("add one to search more widely");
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

#[test]
fn an_input_that_is_slow_in_three_ways_at_once_is_climbed_to_and_has_a_seed() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::new();
    let making = r#"printf("%d\n", n);
        FOR(list, 3) FOR(i, n) printf("%d%c", R(1, m), i + 1 < n ? ' ' : '\n');"#;
    // Each list that rises makes it six times as slow.
    let slow = r#"int n, a[200]; long clock(void), spin = 2000; scanf("%d", &n);
        FOR(list, 3) {
            int rises = 0;
            FOR(i, n) { scanf("%d", a + i); rises += i && a[i - 1] < a[i]; }
            if (rises > 150 && a[0] + 500 < a[n - 1]) spin *= 6;
        }
        while (spin > 2000 && clock() < spin);
        puts("0");"#;
    let tests = [2, 5, 9, 40, 200].map(|it| format!("{it} = 'random {it} 1000 {it}'\n")).concat();
    scratch.write("p/problem.toml", format!("time_limit = 0.2\n[generate]\n{tests}"));
    scratch.write("p/generators/random.c", generator(making)).write("slow.c", program(slow));
    scratch.write("p/solutions/reference.c", program(r#"puts("0");"#)).judge("regen p").exits(0);
    scratch.remove("p/generators").write("p/problem.toml", "time_limit = 0.2");

    let outcome = scratch.json("stress p slow.c --slow --seed 1 --runs 850 -j1");
    let name = outcome.verdicts(&["TLE"]).report()["results"][0]["tests"][0]["name"].clone();
    let seed: u64 = name.as_str().unwrap().trim_start_matches("seed ").parse().unwrap();
    assert!(seed >= 1 << 63, "it was drawn at once, from {seed}");
    scratch.json(&format!("stress p slow.c --slow --seed {seed} --runs 1")).verdicts(&["TLE"]);
}
