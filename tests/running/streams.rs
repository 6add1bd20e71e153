use super::{Acts, every_tier};
use crate::support::tiers::with_each;

#[test]
fn a_program_that_leaves_its_input_unread_is_judged_on_its_output() {
    let acts = Acts::new();
    for name in ["nothing", "close_input"] {
        acts.test(name, format!("{name} 0 {}", "x".repeat(2 << 20)), "ok\n");
    }
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "");
        run.expect("nothing", "AC", "");
        run.expect("close_input", "AC", "");
    });
}

#[test]
fn standard_error_never_decides_and_its_start_is_kept() {
    let acts = Acts::new();
    acts.add_as("line", "complain", 1).add("complain", 8 << 20).add("complain_and_fail", 8 << 20);
    let endless = Acts::new();
    endless.add("complain_for_ever", 1 << 20);
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --output-limit 1");
        run.expect("line", "AC", "");
        run.expect("complain", "AC", "");
        let stopped = endless.run(&setting, "--time-limit 50ms --output-limit 1");
        for test in [
            run.expect("complain_and_fail", "RTE", "status 3"),
            stopped.expect("complain_for_ever", "TLE", ""),
        ] {
            assert!(test["stderr"].as_str().unwrap().starts_with("first words\n"), "{setting}");
        }
    });
}

#[test]
fn the_output_limit_is_exact() {
    let acts = Acts::new();
    acts.add_as("exact", "print", 1 << 20).add_as("over", "print", (1 << 20) + 1);
    acts.add_as("flood", "print", 1 << 30);
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 --output-limit 1");
        run.expect("exact", "AC", "");
        run.expect("over", "OLE", "output limit");
        run.expect("flood", "OLE", "output limit");
    });
}

#[test]
fn silence_is_an_output_and_a_failure_outranks_the_right_one() {
    let acts = Acts::new();
    acts.add("print_nothing", 0).add("right_then_fail", 0);
    acts.test("empty", "print_nothing 0", "");
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "");
        run.expect("print_nothing", "WA", "");
        run.expect("empty", "AC", "");
        run.expect("right_then_fail", "RTE", "status 1");
    });
}
