//! Tests made from `generators.yaml`, beside `bt generate`: from nothing, then with nothing changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::peers::{self, CPP_FLAGS};
use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, succeed};
use crate::support::{is_small, values_of};

const CPP_GENERATOR: &str = r#"#include <cstdio>
#include <cstdlib>
#include <random>
int main(int, char** argv) {
    int n = std::atoi(argv[1]);
    std::mt19937 random(std::atoll(argv[2]));
    std::printf("%d\n", n);
    while (n--) std::printf("%d%c", int(random() % 1000000000), n ? ' ' : '\n');
}
"#;
const PYTHON_GENERATOR: &str = "import random
import sys
n = int(sys.argv[1])
random.seed(int(sys.argv[2]))
print(n)
print(*sorted(random.randrange(10**9) for _ in range(n)))
";
const SOLUTION: &str = r#"#include <cstdio>
int main() {
    long long n, x, sum = 0;
    if (std::scanf("%lld", &n) != 1) return 1;
    while (std::scanf("%lld", &x) == 1) sum += x;
    std::printf("%lld\n", sum);
}
"#;
const GRAMMAR: &str = "INT(1, 10^6, n) NEWLINE\nREP(n, SPACE) INT(0, 10^9) END NEWLINE\nEOF\n";
const VALIDATOR: &str = r#"#include <cstdio>
int main() {
    int n, x;
    if (std::scanf("%d", &n) != 1) return 43;
    while (std::scanf("%d", &x) == 1 && x >= 0) n--;
    return n ? 43 : 42;
}
"#;

/// Its programs are marked as its own, so that no build serves two problems.
fn write_problem(workload: &Workload, index: usize, tests: usize) {
    let write = |name: &str, text: &str| workload.write(&format!("source/p{index}/{name}"), text);
    let cpp = |name: &str, text: &str| write(name, &format!("{text}int problem = {index};\n"));
    let id = format!("00000000-0000-4000-8000-{index:012}");
    let limits = "limits:\n  time_limit: 2.0\n";
    write(
        "problem.yaml",
        &format!("problem_format_version: 2025-09\nname: P\nuuid: {id}\n{limits}"),
    );
    write("statement/problem.en.tex", "\\problemname{P}\n");
    cpp("submissions/accepted/sum.cpp", SOLUTION);
    cpp("generators/uniform.cpp", CPP_GENERATOR);
    write("generators/rising.py", &format!("{PYTHON_GENERATOR}problem = {index}\n"));
    // Real problems have both kinds, and a grammar costs `bt` far more.
    match index % 2 {
        0 => write("input_validators/validate.ctd", GRAMMAR),
        _ => cpp("input_validators/validate.cpp", VALIDATOR),
    }
    let mut rules =
        "solution: /submissions/accepted/sum.cpp\ndata:\n  sample:\n    data:\n".to_owned();
    rules += "      - '': uniform.cpp 3 {seed}\n  secret:\n    data:\n";
    for test in 1..tests {
        let generator = ["uniform.cpp", "rising.py"][test % 2];
        let count = [10, 1_000, 100_000][(test - 1) % 3] + index;
        rules += &format!("      - random: {generator} {count} {{seed:{test}}}\n");
    }
    write("generators/generators.yaml", &rules);
}

/// The samples and secret tests below `set`, by their paths from there.
fn tests_in(set: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let is_test = |path: &Path| {
        let below: PathBuf = path.iter().skip(1).collect();
        (below.starts_with("data/sample") || below.starts_with("data/secret"))
            && path.extension().is_some_and(|it| it == "in" || it == "ans")
    };
    let files = walkdir::WalkDir::new(set).into_iter().flatten();
    let names = files.filter_map(|it| Some(it.path().strip_prefix(set).ok()?.to_owned()));
    let read = |name: PathBuf| (name.clone(), fs::read(set.join(name)).expect("it can be read"));
    names.filter(|it| is_test(it)).map(read).collect()
}

/// Holds the benchmark's own problems to their answers, which needs no peer.
fn check_sums(set: &Path, count: usize) {
    let tests = tests_in(set);
    assert_eq!(tests.len(), 2 * count, "{:?}", tests.keys());
    let numbers = |bytes: &[u8]| -> Vec<u64> {
        let text = String::from_utf8_lossy(bytes);
        text.split_whitespace().map(|it| it.parse().expect("it is a number")).collect()
    };
    for (name, input) in tests.iter().filter(|it| it.0.extension().is_some_and(|it| it == "in")) {
        let (input, answer) = (numbers(input), numbers(&tests[&name.with_extension("ans")]));
        assert_eq!(input[0], input.len() as u64 - 1, "{name:?}");
        assert_eq!(answer, [input[1..].iter().sum::<u64>()], "{name:?}");
    }
}

fn check_alike(workload: &Workload) {
    let [ours, theirs] = ["ours", "theirs"].map(|it| tests_in(&workload.path(it)));
    let names: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let unlike: Vec<_> = names.into_iter().filter(|&it| ours.get(it) != theirs.get(it)).collect();
    assert!(!ours.is_empty() && unlike.is_empty(), "judge and bt differ on {unlike:#?}");
}

fn copy_afresh(workload: &Workload, source: &Path, name: &str) {
    let _ = fs::remove_dir_all(workload.path(name));
    // Links are followed, so that nothing is written through one into the original.
    succeed(workload.command("cp").arg("-RL").arg(source).arg(name));
}

fn by_judge(workload: &Workload, line: &str) -> f64 {
    let judged = workload.judge(line);
    let findings = judged.report["findings"].as_array().expect("it lists them");
    assert!(findings.iter().all(|it| it["level"] != "error"), "judge {line}: {findings:#?}");
    judged.took.as_secs_f64()
}

/// One start for the whole set, as judge has. Gives the seconds, and what it printed.
fn by_bt(workload: &Workload, bt: &Path, problems: usize) -> (f64, String) {
    let mut command = peers::offline(workload, bt);
    command.args(["generate", "--no-bar", "--no-visualizer", "--no-test-case-sanity-checks"]);
    // By itself it would take only half of the cores.
    command
        .arg("--jobs")
        .arg(std::thread::available_parallelism().map_or(1, usize::from).to_string());
    command.current_dir(workload.path("theirs")).env("TMPDIR", workload.path("bt-cache"));
    let mut said = String::new();
    let took = timed(|| {
        let output = command.output().expect("it starts");
        said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    });
    // Its exit status is no guide, since a mere warning makes that 1.
    let is_done = |line: &&str| line.contains(" cases generated") && !line.contains(" failed");
    assert_eq!(said.lines().filter(is_done).count(), problems, "bt: {said}");
    (took, said)
}

pub fn measure(table: &mut Table) {
    let (workload, bt) = (&Workload::new(), peers::program("bt"));
    let real = values_of("--generators").pop();
    let real = real.map(|it| fs::canonicalize(it).expect("the folder exists"));
    let (own, tests) = if is_small() { (2, 2) } else { (5, 30) };
    if real.is_none() {
        (0..own).for_each(|index| write_problem(workload, index, tests));
    }
    let source = &real.clone().unwrap_or_else(|| workload.path("source"));
    let folders = fs::read_dir(source).expect("it is a folder").flatten();
    let problems = folders.filter(|it| it.path().join("problem.yaml").exists()).count();
    assert!(problems > 0, "--generators takes a folder of problems");

    let mut race = Race::default()
        .with("judge", || {
            copy_afresh(workload, source, "ours");
            workload.empty_cache();
            let took = by_judge(workload, "regen ours");
            if real.is_none() {
                check_sums(&workload.path("ours"), own * tests);
            }
            took
        })
        .with("judge again", || by_judge(workload, "regen ours --check"));
    if let Some(bt) = &bt {
        // Both build a Kattis package's C++ as C++23, and run its Python on PyPy.
        let flags = CPP_FLAGS.replace("++20", "++23");
        let languages = format!("cpp:\n  compile: g++ {flags} -o {{binary}} {{files}}\n");
        race = race
            .with("bt", move || {
                copy_afresh(workload, source, "theirs");
                workload.write("theirs/languages.yaml", &languages);
                let _ = fs::remove_dir_all(workload.path("bt-cache"));
                fs::create_dir(workload.path("bt-cache")).expect("a folder can be made");
                let (took, _) = by_bt(workload, bt, problems);
                check_alike(workload);
                took
            })
            .with("bt again", move || {
                let (took, said) = by_bt(workload, bt, problems);
                assert!(!said.contains("NEW:") && !said.contains("CHANGED:"), "bt: {said}");
                check_alike(workload);
                took
            });
    }
    let times = race.run(if real.is_some() { 1 } else { 3 });
    if times.has("bt") {
        let kind = if real.is_some() { "real " } else { "" };
        let name = format!("`regen` of {problems} {kind}`generators.yaml` problems, empty cache");
        table.row(&name, &times, ["judge", "bt"], 1.0 / 1.5);
        table.row("The same with `--check`, unchanged", &times, ["judge again", "bt again"], 0.05);
    }
}
