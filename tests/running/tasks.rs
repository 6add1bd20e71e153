//! Threads, children and signals at their most awkward for the process that follows them.

use super::{Acts, every_setting, every_tier};
use crate::support::tiers::with_each;

#[test]
fn ending_or_executing_amid_other_tasks_is_judged_normally() {
    let races = [
        "exit_amid_threads",
        "exit_amid_vforks",
        "exec_amid_threads",
        "rival_execs",
        "exit_amid_child_execs",
        "kill_amid_threads",
    ];
    let acts = Acts::new();
    let mut names = Vec::new();
    for (race, round) in races.into_iter().flat_map(|race| (0..12).map(move |it| (race, it))) {
        let name = format!("{race}-{round}");
        acts.add_as(&name, race, round * 250);
        names.push(name);
    }
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 -j3");
        for name in &names {
            run.expect(name, "AC", "");
        }
    });
}

#[test]
fn many_tasks_and_signals_in_turn_are_judged_normally() {
    let counts = [
        ("threads_in_turn", 400),
        ("children_in_turn", 200),
        ("spawns_in_turn", 20),
        ("leader_leaves", 0),
        ("signal_storm", 500),
        ("stop_and_continue", 200),
        ("leave_stopped_child", 0),
    ];
    let acts = Acts::new();
    for (name, count) in counts {
        acts.add(name, count);
    }
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 20 -j4");
        for (name, _) in counts {
            run.expect(name, "AC", "");
        }
    });
}

#[test]
fn an_endless_storm_of_signals_is_too_slow() {
    let acts = Acts::new();
    acts.add("endless_storm", 100);
    with_each(every_tier(), |setting| {
        acts.run(&setting, "--time-limit 30ms").expect("endless_storm", "TLE", "");
    });
}

#[test]
fn too_many_processes_at_once_are_stopped() {
    let acts = Acts::new();
    acts.add("children_at_once", 200);
    with_each(every_setting(), |setting| {
        acts.run(&setting, "--time-limit 20").expect("children_at_once", "RTE", "128 processes");
    });
}

#[test]
fn a_crash_is_named_and_can_leave_no_core() {
    let acts = Acts::new();
    acts.add("crash", 0).add("no_core", 0);
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "");
        run.expect("crash", "RTE", "SIGSEGV");
        run.expect("no_core", "AC", "");
    });
}
