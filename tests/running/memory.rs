use super::{Acts, every_setting, every_tier, is_traced, number};
use crate::support::tiers::with_each;

fn mib(test: &serde_json::Value) -> f64 {
    number(test, "memory_kib") / 1024.0
}

/// Without ptrace no figure is below the init's own size, which is large in a debug build.
const INIT_MIB: f64 = 36.0;

#[test]
fn memory_covers_every_thread_and_child_and_counts_shared_pages_once() {
    let names = [
        "touch",
        "touch_and_free",
        "touch_shared",
        "touch_in_threads",
        "touch_in_child",
        "touch_together",
        "touch_together_unwaited",
        "touch_together_ignored",
        "touch_then_fork",
        "touch_then_vfork",
    ];
    let acts = Acts::new();
    for name in names {
        acts.add(name, 24);
    }
    with_each(every_setting(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --memory-limit 44 -j6");
        for name in names {
            let used = mib(run.expect(name, "AC", ""));
            assert!((23.0..40.0).contains(&used), "{setting}: {name} held 24 MiB, not {used}");
        }
    });
}

/// Only a peak above the sandbox's own size outlasts an `exec`, and a debug build's is some 30 MiB.
#[test]
fn memory_covers_what_was_held_before_an_exec() {
    let acts = Acts::new();
    acts.add("touch_and_exec", 80);
    with_each(every_setting(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --memory-limit 100");
        let used = mib(run.expect("touch_and_exec", "AC", ""));
        assert!((79.0..96.0).contains(&used), "{setting}: it held 80 MiB, not {used}");
    });
}

#[test]
fn a_limit_below_the_size_of_the_judge_can_be_met() {
    let acts = Acts::new();
    acts.add("nothing", 0);
    with_each(every_tier(), |setting| {
        acts.run(&setting, "--memory-limit 3").expect("nothing", "AC", "");
    });
}

#[test]
fn passing_the_limit_is_told_from_crashing() {
    let names = [
        "touch_and_free",
        "touch_and_abort",
        "touch_and_fail",
        "touch_shared",
        "touch_in_child",
        "touch_together",
        "touch_together_ignored",
        "recurse",
        "refused",
    ];
    let acts = Acts::new();
    for name in names {
        acts.add(name, 96);
    }
    acts.add_as("small_abort", "touch_and_abort", 8).add_as("greedy", "touch", 1024);
    with_each(every_setting(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --memory-limit 60 -j4");
        for name in names {
            run.expect(name, "MLE", "60 MiB");
        }
        assert!(mib(run.expect("greedy", "MLE", "60 MiB")) > 60.0);
        run.expect("small_abort", "RTE", "SIGABRT");
    });
}

#[test]
fn reserving_much_and_recursing_deep_are_judged_normally() {
    let acts = Acts::new();
    acts.add("reserve", 64 << 10).add("static_array", 0);
    acts.add("recurse", 40).add("recurse_in_threads", 40);
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --memory-limit 64");
        let most = if is_traced(&setting) { 16.0 } else { INIT_MIB };
        assert!(mib(run.expect("reserve", "AC", "")) < most);
        assert!(mib(run.expect("static_array", "AC", "")) < most);
        assert!(mib(run.expect("recurse", "AC", "")) > 38.0);
        run.expect("recurse_in_threads", "AC", "");
    });
}

#[test]
fn a_tiny_program_is_charged_neither_its_input_nor_the_judge_nor_the_run_before() {
    let acts = Acts::new();
    acts.add_as("1", "touch", 48).add_as("2", "nothing", 0);
    acts.test("3", format!("read_all 0 {}", "x".repeat(40 << 20)), "ok\n");
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 -j1");
        for name in ["2", "3"] {
            let used = mib(run.expect(name, "AC", ""));
            let most = if is_traced(&setting) { 3.0 } else { INIT_MIB };
            assert!(used > 0.0 && used < most, "{setting}: test {name} is charged {used} MiB");
        }
    });
}
