use super::{Acts, every_setting, every_tier, is_traced, number};
use crate::support::tiers::with_each;

const WORKERS: [&str; 6] = ["alone", "threads", "waited", "unwaited", "orphans", "ignored"];

#[test]
fn cpu_time_covers_every_thread_and_child_once() {
    with_each(every_setting(), |setting| {
        // Polling can't see children that come and go between two samples.
        if is_traced(&setting) {
            let run = Acts::new().add("brief_ignored", 30).run(&setting, "--time-limit 20");
            assert!(number(run.expect("brief_ignored", "AC", ""), "cpu_ms") >= 89.0);
        }
        // A busy machine can add to one figure, but counting twice adds to them all.
        let mut doubtful = WORKERS.to_vec();
        for _ in 0..5 {
            let acts = Acts::new();
            for name in &doubtful {
                acts.add(name, 30).add_as(&format!("idle-{name}"), name, 0);
            }
            let run = acts.run(&setting, "--time-limit 20");
            let cpu = |name: &str| number(run.expect(name, "AC", ""), "cpu_ms");
            doubtful.retain(|name| {
                assert!(cpu(name) >= 89.0, "{name} did 90 ms of work, not {}", cpu(name));
                cpu(name) - cpu(&format!("idle-{name}")) > 135.0
            });
            if doubtful.is_empty() {
                return;
            }
        }
        panic!("the work of {doubtful:?} is counted more than once");
    });
}

#[test]
fn work_shared_out_among_threads_or_children_is_still_too_slow() {
    let acts = Acts::new();
    for name in WORKERS {
        acts.add(name, 40);
    }
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 80ms");
        for name in WORKERS {
            run.expect(name, "TLE", "CPU time");
        }
    });
}

#[test]
fn ending_or_crashing_just_after_the_limit_is_too_slow() {
    let acts = Acts::new();
    acts.add("alone", 34).add("then_crash", 34);
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 100ms");
        run.expect("alone", "TLE", "CPU time");
        run.expect("then_crash", "TLE", "CPU time");
    });
}

#[test]
fn a_program_that_waits_is_stopped_at_the_wall_limit() {
    let waiters = ["sleep", "blocked", "stop_self", "vfork_sleeps"];
    let acts = Acts::new();
    for name in waiters {
        acts.add(name, 0);
    }
    with_each(every_tier(), |setting| {
        let run = acts.run(&setting, "--time-limit 100ms -j4");
        for name in waiters {
            assert!(number(run.expect(name, "TLE", "wall"), "wall_ms") >= 1200.0);
        }
    });
}

#[test]
fn threads_that_waited_for_one_another_do_not_make_the_machine_seem_busy() {
    let acts = Acts::new();
    acts.add("crowd_then_sleep", 200);
    acts.run(&every_tier()[0], "--time-limit 400ms").expect("crowd_then_sleep", "TLE", "wall");
}

#[test]
fn a_crowded_core_gives_the_same_verdicts() {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
    // The judge and its programs inherit this thread's one core.
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    sched_setaffinity(None, &core).unwrap();
    let acts = Acts::new();
    // Each needs a fifth of the time limit, and together they need more than the wall limit.
    let light: Vec<String> = (0..32).map(|copy| format!("light-{copy}")).collect();
    for name in &light {
        // Equal inputs would be run only once.
        acts.test(name, format!("alone 16 {name}\n"), "ok\n");
    }
    acts.add_as("heavy", "alone", 15_000);
    let run = acts.run(&every_tier()[0], "--time-limit 240ms -j33");
    let passed: Vec<_> = light.iter().map(|name| run.expect(name, "AC", "")).collect();
    let has_waited = |test| number(test, "wall_ms") > 2.0 * number(test, "cpu_ms");
    assert!(passed.into_iter().any(has_waited), "the core was not crowded");
    run.expect("heavy", "TLE", "CPU time");
}
