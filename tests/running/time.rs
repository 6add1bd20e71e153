use super::{Acts, every_setting, every_tier, is_traced, number};

const WORKERS: [&str; 6] = ["alone", "threads", "waited", "unwaited", "orphans", "ignored"];

#[test]
fn cpu_time_covers_every_thread_and_child_once() {
    let acts = Acts::new();
    for name in WORKERS.into_iter().chain(["brief_ignored"]) {
        acts.add(name, 30);
    }
    for setting in every_setting() {
        let run = acts.run(&setting, "--time-limit 20");
        // Polling can't see children that come and go between two samples.
        for name in WORKERS.into_iter().chain(is_traced(&setting).then_some("brief_ignored")) {
            let cpu = number(run.expect(name, "AC", ""), "cpu_ms");
            let most = if name == "brief_ignored" { f64::MAX } else { 175.0 };
            assert!((89.0..most).contains(&cpu), "{setting}: {name} did 90 ms of work, not {cpu}");
        }
    }
}

#[test]
fn work_shared_out_among_threads_or_children_is_still_too_slow() {
    let acts = Acts::new();
    for name in WORKERS {
        acts.add(name, 40);
    }
    for setting in every_tier() {
        let run = acts.run(&setting, "--time-limit 80ms");
        for name in WORKERS {
            run.expect(name, "TLE", "CPU time");
        }
    }
}

#[test]
fn ending_or_crashing_just_after_the_limit_is_too_slow() {
    let acts = Acts::new();
    acts.add("alone", 34).add("then_crash", 34);
    for setting in every_tier() {
        let run = acts.run(&setting, "--time-limit 100ms");
        run.expect("alone", "TLE", "CPU time");
        run.expect("then_crash", "TLE", "CPU time");
    }
}

#[test]
fn a_program_that_waits_is_stopped_at_the_wall_limit() {
    let waiters = ["sleep", "blocked", "stop_self", "vfork_sleeps"];
    let acts = Acts::new();
    for name in waiters {
        acts.add(name, 0);
    }
    for setting in every_tier() {
        let run = acts.run(&setting, "--time-limit 100ms -j4");
        for name in waiters {
            assert!(number(run.expect(name, "TLE", "wall"), "wall_ms") >= 1200.0);
        }
    }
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
    // Together they need more than the wall limit of 1.4 s.
    let light: Vec<String> = (0..16).map(|copy| format!("light-{copy}")).collect();
    for name in &light {
        acts.add_as(name, "alone", 33);
    }
    acts.add_as("heavy", "alone", 100);
    let run = acts.run(&every_tier()[0], "--time-limit 200ms -j17");
    for name in &light {
        run.expect(name, "AC", "");
    }
    run.expect("heavy", "TLE", "CPU time");
}
