use std::collections::BTreeSet;

use super::cluster::Cluster;
use super::{GRADE, assert_same_results, class};
use crate::formats;
use crate::support::scripts::ADD;
use crate::support::{Scratch, have, strings};

#[test]
fn three_workers_give_the_same_gradebook() {
    let Some(cluster) = Cluster::new(3).filter(|_| have("gcc") && have("python3")) else { return };
    let (scratch, gradebook) = class(9, &["c", "py", "sh"]);
    for is_cached in [false, true] {
        let outcome = cluster.judge(&scratch, &format!("{GRADE} --csv spread.csv"));
        assert_same_results(outcome.exits(0), &scratch.read("alone.json"));
        assert_eq!(scratch.read("spread.csv"), gradebook);
        let report = outcome.report();
        let tests: Vec<_> = report["results"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["tests"].as_array().unwrap())
            .collect();
        let named: BTreeSet<_> = tests.iter().map(|it| it["worker"].as_str().unwrap()).collect();
        assert_eq!(named, BTreeSet::from(["w0", "w1", "w2"]));
        assert_eq!(tests.iter().all(|it| it["cached"] == true), is_cached);
        assert_eq!(strings(&report["workers"], "name"), ["w0", "w1", "w2"]);
        assert!(
            report["workers"][0]["lap_ms"].as_f64().unwrap() > 0.0 && report["sandbox"] != "none"
        );
    }
}

#[test]
fn regen_verify_and_interactions_run_on_workers() {
    let Some(cluster) = Cluster::new(1) else { return };
    let scratch = Scratch::new();
    scratch.judge("new demo").exits(0);
    let answer = scratch.read("demo/tests/secret/random-large.ans");
    scratch
        .remove("demo/tests/secret/random-large.in")
        .remove("demo/tests/secret/random-large.ans");
    cluster.judge(&scratch, "regen demo").exits(0);
    assert_eq!(scratch.read("demo/tests/secret/random-large.ans"), answer);
    cluster.judge(&scratch, "verify demo").exits(0).verdicts(&["AC", "WA"]);
    scratch
        .write("talk/tests/1.in", "1 2\n")
        .sh("talk/interactor.sh", "cat $1; read n; [ $n = 3 ]");
    scratch.sh("a.sh", ADD).write("b.sh", "read a; echo 4");
    cluster.judge(&scratch, "run talk a.sh b.sh").verdicts(&["AC", "WA"]).says("program │ 4");
}

#[test]
fn tests_are_made_and_managers_run_on_workers() {
    let Some(cluster) = Cluster::new(1) else { return };
    let scratch = formats::problem(formats::managers::TASK);
    scratch.write("same.sh", "read n; echo $n");
    let outcome = cluster.judge(&scratch, "run p p/sol/solution.sh same.sh");
    assert_eq!(outcome.verdicts(&["AC", "WA"]).first_result()["tests"][0]["worker"], "w0");
}

#[test]
fn a_test_of_200_mb_passes_through_and_is_fetched_once() {
    let Some(cluster) = Cluster::new(1) else { return };
    let scratch = Scratch::new();
    let input = "1234567 9\n".repeat(20_000_000);
    scratch.test("p", "1", &input, "200000000\n").test(
        "p",
        "2",
        &input[..3_000_000],
        &input[..3_000_000],
    );
    scratch.write("p/problem.toml", "time_limit = 20").sh("count.sh", "wc -c").sh("copy.sh", "cat");
    let sent_by_server = || {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", cluster.server.id())).unwrap();
        counts.lines().find_map(|it| it.strip_prefix("wchar: ")?.parse::<u64>().ok()).unwrap()
    };
    cluster.judge(&scratch, "run p count.sh --test 1").exits(0);
    let once = sent_by_server();
    cluster.judge(&scratch, "run p count.sh --test 1 --no-cache").exits(0);
    assert!(once > 200_000_000 && sent_by_server() - once < 1_000_000);
    cluster.judge(&scratch, "run p copy.sh --test 2").exits(0);
}

#[test]
fn a_job_waits_for_a_worker_with_its_toolchain() {
    let Some(mut cluster) = Cluster::new(1) else { return };
    let scratch = Scratch::with_sum();
    let language = "[languages.own]\nextensions = ['own']\nrun = 'sh {main}'";
    scratch.write("judge.toml", language).write("a.own", ADD).sh("b.sh", ADD);
    let outcome = cluster.judge(&scratch, "run sum a.own b.sh --nats-wait 3s");
    outcome
        .exits(3)
        .verdicts(&["JE", "AC"])
        .says("no worker with this machine's version of own")
        .says("for 3 s");
    assert!(cluster.log(0).contains("there is no language `own`"));
    cluster.home.write("judge.toml", format!("{language}\nversion = ['-c', 'echo another']"));
    cluster.add_worker();
    cluster.judge(&scratch, "run sum a.own --nats-wait 1s").exits(3);
    crate::support::nats::until("the refusal", || {
        cluster.log(1).contains("another version of own")
    });
    cluster.home.write("judge.toml", language);
    cluster.add_worker();
    assert_eq!(
        cluster.judge(&scratch, "run sum a.own").exits(0).first_result()["tests"][0]["worker"],
        "w2"
    );
}

#[test]
fn a_worker_always_confines() {
    let Some(cluster) = Cluster::new(1) else { return };
    let scratch = Scratch::with_sum();
    let secret = cluster.home.write("secret", "3\n").path("secret");
    scratch.sh("a.sh", &format!("cat {}", secret.display()));
    cluster.judge(&scratch, "run sum a.sh --sandbox none").verdicts(&["RTE"]);
    scratch
        .judge(&format!("worker --nats {} --sandbox none", cluster.url))
        .exits(2)
        .says("only in a sandbox");
}

#[test]
fn a_timing_is_not_used_again_on_another_kind_of_processor() {
    let Some(mut cluster) = Cluster::new(1) else { return };
    let scratch = Scratch::with_sum();
    scratch.sh("a.sh", crate::support::scripts::ADD);
    let is_cached = |cluster: &Cluster| {
        cluster.judge(&scratch, "run sum a.sh").verdicts(&["AC"]).first_result()["tests"][0]["cached"]
            == true
    };
    assert!(!is_cached(&cluster));
    assert!(is_cached(&cluster));
    cluster.workers[0].0.kill().unwrap();
    cluster.home.write("cpuinfo", "model name\t: another kind\n");
    let disguise = "mount --bind cpuinfo /proc/cpuinfo && exec \"$@\"";
    cluster.add_worker_behind(&["unshare", "-rm", "sh", "-c", disguise, "sh"]);
    assert!(!is_cached(&cluster));
}
