//! Classes in Python and Java, where most of the time goes to starting interpreters and compilers.

use std::fs::File;
use std::path::PathBuf;

use crate::support::race::{Race, Table, in_parallel, timed};
use crate::support::workload::{Workload, succeed};
use crate::support::{cores, is_small};
use crate::tiny::sums;

const JAVA: &str = "public class Main { public static void main(String[] args) throws Exception {
    String[] words = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine().split(\" \");
    System.out.println(Long.parseLong(words[0]) + Long.parseLong(words[1])); } }";

fn workload(tests: usize) -> Workload {
    let workload = Workload::new();
    for (index, (input, answer)) in sums(tests).iter().enumerate() {
        workload.test("p", &index.to_string(), input, answer);
    }
    workload
}

/// Checks the answer too.
fn run_plain(workload: &Workload, words: &[&str], test: usize) {
    let input = File::open(workload.path(&format!("p/tests/{test}.in"))).expect("it was written");
    assert_eq!(
        succeed(workload.command(words[0]).args(&words[1..]).stdin(input)).trim(),
        (test * 8).to_string()
    );
}

fn graded(workload: &Workload, tests: usize) -> f64 {
    workload.empty_cache();
    workload.judge(&format!("grade class --problem p -j{}", cores())).accepted(tests)
}

pub fn python(table: &mut Table) {
    let (count, tests) = if is_small() { (2, 3) } else { (100, 20) };
    let workload = &workload(tests);
    for index in 0..count {
        workload.write(
            &format!("class/s{index}.py"),
            format!("a, b = map(int, input().split())  # {index}\nprint(a + b)\n"),
        );
    }
    // Not a shim, which would take longer than Python itself.
    let python = PathBuf::from(
        succeed(workload.command("python3").args(["-c", "import sys; print(sys.executable)"]))
            .trim(),
    );
    let plain = |run: usize| {
        run_plain(
            workload,
            &[&python.to_string_lossy(), &format!("class/s{}.py", run / tests)],
            run % tests,
        )
    };
    let times = Race::default()
        .with("judge", || graded(workload, count * tests))
        .with("python3", || timed(|| in_parallel(cores(), count * tests, plain)))
        .run(5);
    table.row(
        &format!("{count} Python hand-ins on {tests} tests"),
        &times,
        ["judge", "python3"],
        0.33,
    );
}

pub fn java(table: &mut Table) {
    let (count, runs) = if is_small() { (3, 2) } else { (100, 200) };
    let class = &workload(1);
    (0..count).for_each(|index| {
        class.write(&format!("class/s{index}/Main.java"), format!("{JAVA} // {index}\n"))
    });
    let build = |index: usize| {
        _ = succeed(class.command("javac").args([
            "-d",
            &format!("built/{index}"),
            &format!("class/s{index}/Main.java"),
        ]))
    };
    let times = Race::default()
        .with("judge", || graded(class, count))
        .with("javac", || timed(|| in_parallel(cores(), count, build)))
        .run(3);
    table.row(
        &format!("{count} Java hand-ins, built and run once"),
        &times,
        ["judge", "javac"],
        0.25,
    );

    let one = &workload(runs);
    one.write("Main.java", JAVA);
    succeed(one.command("javac").args(["-d", "built", "Main.java"]));
    let judge = || one.judge("run p Main.java -j1 --no-cache").accepted(runs);
    one.judge("run p Main.java --test 0");
    let plain = || {
        timed(|| (0..runs).for_each(|test| run_plain(one, &["java", "-cp", "built", "Main"], test)))
    };
    table.row(
        &format!("{runs} Java runs"),
        &Race::default().with("judge", judge).with("java", plain).run(5),
        ["judge", "java"],
        1.1,
    );
}
