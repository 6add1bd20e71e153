//! A real lab in C, beside `gcc` and a loop. `--lab` names a copy of the C-Pack-IPAs data set.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::race::{Race, Table, in_parallel, timed};
use crate::support::workload::Workload;
use crate::support::{cores, values_of};

const SUBMISSIONS: &str = "all_submissions/year-1/lab02";
const TESTS: &str = "tests/lab02";
const CONFIG: &str =
    "[defaults]\ntime_limit = 1\nexit_status = \"any\"\ncompare.mode = \"exact\"\n";

fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    all.map(|it| it.into_path())
        .filter(|it| it.extension().is_some_and(|it| it == extension))
        .collect()
}

/// Whether it builds, and prints each answer. Every test is run, since each earns points.
fn passes(workload: &Workload, source: &Path, inputs: &[PathBuf], binary: &str) -> bool {
    let mut gcc = workload.command("gcc");
    let built = gcc.args(["-O2", "-w", "-o", binary]).arg(source).arg("-lm").output();
    let prints_answer = |input: &PathBuf| {
        // These programs run unconfined, and some never end.
        let limits = "ulimit -t 1; ulimit -f 2048; ulimit -v 1048576; exec \"$0\" >\"$0.out\"";
        let mut shell = workload.command("sh");
        shell.args(["-c", limits]).arg(workload.path(binary));
        shell.stdin(File::open(input).expect("it was listed")).status().expect("it starts");
        fs::read(workload.path(&format!("{binary}.out"))).ok()
            == fs::read(input.with_extension("out")).ok()
    };
    built.expect("gcc starts").status.success()
        && inputs.iter().filter(|it| prints_answer(it)).count() == inputs.len()
}

pub fn measure(table: &mut Table) {
    let Some(root) = values_of("--lab").pop() else {
        return eprintln!("skipped the real lab: give --lab FOLDER");
    };
    let (root, workload) = (fs::canonicalize(root).expect("the folder exists"), &Workload::new());
    let read = |path: &Path| fs::read(path).expect("it can be read");
    workload.write("judge.toml", CONFIG);
    let mut hand_ins = Vec::new();
    for (index, source) in files_below(&root.join(SUBMISSIONS), "c").into_iter().enumerate() {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let exercise = name.split('-').next().unwrap_or_default();
        workload.write(&format!("class/s{index}/{exercise}.c"), read(&source));
        let inputs = files_below(&root.join(TESTS).join(exercise), "in");
        for (number, input) in inputs.iter().enumerate() {
            workload.write(&format!("{exercise}/tests/{number}.in"), read(input));
            workload.write(
                &format!("{exercise}/tests/{number}.ans"),
                read(&input.with_extension("out")),
            );
        }
        hand_ins.push((source, inputs));
    }
    let [ours, theirs] = [0, 0].map(AtomicUsize::new);
    let judge = || {
        workload.empty_cache();
        let judged = workload.judge(&format!("grade class -j{}", cores()));
        let results = judged.report["results"].as_array().expect("it lists them");
        assert_eq!(results.len(), hand_ins.len(), "{}", judged.report["findings"]);
        ours.store(results.iter().filter(|it| it["verdict"] == "AC").count(), Ordering::Relaxed);
        judged.took.as_secs_f64()
    };
    let plain = || {
        theirs.store(0, Ordering::Relaxed);
        timed(|| {
            in_parallel(cores(), hand_ins.len(), |index| {
                let (source, inputs) = &hand_ins[index];
                let has_passed = passes(workload, source, inputs, &format!("built-{index}"));
                theirs.fetch_add(has_passed.into(), Ordering::Relaxed);
            })
        })
    };
    let times = Race::default().with("judge", judge).with("gcc and a loop", plain).run(5);
    // Some read memory that they never set, so the two need not be equal.
    eprintln!("accepted: {ours:?} by judge, {theirs:?} by the loop");
    let name = format!("{} real hand-ins in C", hand_ins.len());
    table.row(&name, &times, ["judge", "gcc and a loop"], 1.0);
}
