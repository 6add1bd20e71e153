//! Kattis packages that the user names, verified with an empty cache.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::peers::Peer;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, judge_binary};
use crate::support::{cores, values_of};

/// The report, the seconds that it took, and the seconds of all that it built and ran.
fn verify(workload: &Workload, folders: &[PathBuf]) -> (Value, f64, f64) {
    workload.empty_cache();
    workload.write("trace", "");
    let mut command = workload.command(judge_binary());
    command.env("JUDGE_TRACE", workload.path("trace")).arg("verify").args(folders);
    let judged = workload.judge_with(command, &format!("-j{}", cores()));
    let trace = fs::read_to_string(workload.path("trace")).expect("it was written");
    let own = |line| serde_json::from_str::<Value>(line).ok()?["wall_ms"].as_f64();
    (judged.report, judged.took.as_secs_f64(), trace.lines().filter_map(own).sum::<f64>() / 1000.0)
}

/// Names each solution to which the peer gave a verdict that judge's tests don't hold.
fn compare(peer: &str, said: &str, problem: &Value, report: &Value) -> [usize; 2] {
    let mut counts = [0, 0];
    let results = report["results"].as_array().into_iter().flatten();
    for result in results.filter(|it| it["problem"] == problem["name"]) {
        let name = result["submission"].as_str().unwrap_or_default();
        let name = name.trim_start_matches("submissions/");
        let is_its = |line: &&str| line.split([' ', ':']).any(|word| word == name);
        let words = said.lines().filter(is_its).flat_map(|line| line.split([' ', ':']));
        let mut verdicts = words.filter(|word| ["AC", "WA", "TLE", "RTE"].contains(word));
        let Some(theirs) = verdicts.next() else { continue };
        let ours = result["verdict"].as_str().unwrap_or_default();
        // The peers have no verdict of their own for memory or output.
        let is_crash = theirs == "RTE" && ["MLE", "OLE"].contains(&ours);
        // And they call a partial score `AC (40)`.
        let score = format!(" AC ({:.0})", result["score"].as_f64().unwrap_or(-1.0));
        let agrees =
            ours == theirs || is_crash || said.lines().filter(is_its).any(|it| it.contains(&score));
        counts[usize::from(!agrees)] += 1;
        if !agrees {
            eprintln!("{} {name}: judge {ours}, {peer} {theirs}", problem["name"]);
        }
    }
    counts
}

pub fn measure(table: &mut Table) {
    let folders = values_of("--packages").into_iter().map(fs::canonicalize);
    let folders: Vec<PathBuf> = folders.map(|it| it.expect("the folder exists")).collect();
    if folders.is_empty() {
        return eprintln!("skipped the real packages: give --packages FOLDER");
    }
    let workload = &Workload::new();
    let mut list = workload.command(judge_binary());
    list.arg("list").args(&folders);
    let problems = workload.judge_with(list, "");
    let problems = problems.report["problems"].as_array().expect("it lists them");
    let root = |problem: &Value| PathBuf::from(problem["path"].as_str().unwrap_or_default());
    let is_legacy = |root: &Path| {
        let config = fs::read_to_string(root.join("problem.yaml")).unwrap_or_default();
        !config.lines().any(|it| it.starts_with("problem_format_version") && !it.contains("legacy"))
    };
    for (peer, reads_legacy) in [("verifyproblem", true), ("bt", false)] {
        let read: Vec<&Value> =
            problems.iter().filter(|it| is_legacy(&root(it)) == reads_legacy).collect();
        let roots: Vec<PathBuf> = read.iter().map(|it| root(it)).collect();
        if roots.is_empty() {
            continue;
        }
        let (report, own_time) = (&Cell::new(Value::Null), Cell::new(0.0));
        const OWN: &str = "their programs' own time ÷ cores";
        let mut race = Race::default()
            .with("judge", || {
                let (judged, took, own) = verify(workload, &roots);
                report.set(judged);
                own_time.set(own / cores() as f64);
                took
            })
            .with(OWN, || own_time.get());
        if let Some(peer) = Peer::all(workload).find(|it| it.name == peer) {
            race = race.with(peer.name, move || {
                let (report, mut took, mut total) = (report.take(), 0.0, [0, 0]);
                for problem in report["problems"].as_array().into_iter().flatten() {
                    let (mut command, mut said) =
                        (peer.command(&root(problem), "", cores()), vec![]);
                    took += timed(|| {
                        let output = command.output().expect("it starts");
                        said = [output.stdout, output.stderr].concat();
                    });
                    let counts =
                        compare(peer.name, &String::from_utf8_lossy(&said), problem, &report);
                    total = [0, 1].map(|it| total[it] + counts[it]);
                }
                eprintln!("{}: {} verdicts agree, {} differ", peer.name, total[0], total[1]);
                took
            });
        }
        let times = race.run(1);
        let kind = if reads_legacy { "legacy" } else { "current" };
        let name = format!("{} real {kind} Kattis packages, empty cache", roots.len());
        table.row(&name, &times, ["judge", OWN], 1.15);
        if times.has(peer) {
            table.row("The same", &times, ["judge", peer], 0.9);
        }
    }
}
