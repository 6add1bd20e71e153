//! Many tests, many round trips, many problems.

use std::cell::Cell;
use std::path::Path;
use std::process::Stdio;

use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, judge_binary, succeed};
use crate::support::{cores, is_small};
use crate::tiny::{self, RUN};

/// Its own `ru_maxrss` would start at this benchmark's size, so a small parent asks for it.
const PEAK: &str = "#include <stdio.h>\n#include <sys/resource.h>\n#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    struct rusage usage;
    if (!fork()) execv(argv[1], argv + 1);
    wait3(NULL, 0, &usage);
    fprintf(fopen(\"peak.txt\", \"w\"), \"%ld\", usage.ru_maxrss);
}\n";

/// The seconds that judge took to accept `tests` tests, and its peak memory in MiB.
pub fn with_peak_memory(workload: &Workload, line: &str, tests: usize) -> (f64, f64) {
    let mut command = workload.command(workload.compile_c("peak", PEAK));
    command.arg(judge_binary());
    let took = workload.judge_with(command, line).accepted(tests);
    let peak =
        std::fs::read_to_string(workload.path("peak.txt")).ok().and_then(|it| it.parse().ok());
    (took, f64::from(peak.unwrap_or(u32::MAX)) / 1024.0)
}

pub fn many_tests(table: &mut Table) {
    let few = if is_small() { 20 } else { 10_000 };
    let peak = Cell::new(0.0_f64);
    let runner = |count| {
        let (workload, peak) = (tiny::workload(count), &peak);
        move || {
            workload.empty_cache();
            let (took, memory) =
                with_peak_memory(&workload, &format!("{RUN} -j{}", cores()), count);
            peak.set(peak.get().max(memory));
            took
        }
    };
    const TENTH: &str = "a tenth as many";
    let times = Race::default().with(TENTH, runner(few)).with("many", runner(few * 10)).run(3);
    table.row(&format!("{} tests, empty cache", few * 10), &times, ["many", TENTH], 11.0);
    table.memory("The same: memory", peak.get(), 100.0);
}

const INTERACTOR: &str = "#include <stdio.h>
int main(int argc, char **argv) {
    int rounds, reply;
    if (fscanf(fopen(argv[1], \"r\"), \"%d\", &rounds) != 1) return 3;
    for (int n = 1; n <= rounds; n++) {
        printf(\"%d\\n\", n); fflush(stdout);
        if (scanf(\"%d\", &reply) != 1 || reply != 2 * n) return 1;
    }
    puts(\"0\");
}\n";
const DOUBLER: &str = "#include <stdio.h>
int main(void) { int n; while (scanf(\"%d\", &n) == 1 && n) { printf(\"%d\\n\", 2 * n); fflush(stdout); } }\n";

pub fn interaction(table: &mut Table) {
    let trips = if is_small() { 100 } else { 100_000 };
    let workload = Workload::new();
    workload.write("p/tests/1.in", format!("{trips}\n"));
    workload.write("p/problem.toml", "time_limit = 30\n");
    workload.write("p/interactor.c", INTERACTOR);
    let programs = [("interactor", INTERACTOR), ("doubler", DOUBLER)];
    let [interactor, doubler] = programs.map(|(name, source)| workload.compile_c(name, source));
    let bare = || {
        let (hears, says) = std::io::pipe().expect("a pipe can be made");
        let asking = workload
            .command(&interactor)
            .arg("p/tests/1.in")
            .stdin(hears)
            .stdout(Stdio::piped())
            .spawn();
        let mut asking = asking.expect("it starts");
        succeed(
            workload
                .command(&doubler)
                .stdin(asking.stdout.take().expect("it is piped"))
                .stdout(says),
        );
        assert!(asking.wait().is_ok_and(|status| status.success()));
    };
    let judge = || workload.judge("run p doubler --no-cache").accepted(1);
    // Builds the interactor.
    judge();
    let times = Race::default().with("judge", judge).with("bare pipes", || timed(bare)).run(9);
    table.row(
        &format!("An interaction of {trips} round trips"),
        &times,
        ["judge", "bare pipes"],
        1.2,
    );
}

pub fn many_problems(table: &mut Table) {
    let count = if is_small() { 10 } else { 1000 };
    let workload = Workload::new();
    for name in (0..count).map(|index| format!("problem{index}")) {
        workload.write(&format!("{name}/problem.toml"), "time_limit = 1\nmemory_limit = 256\n");
        workload.write(&format!("{name}/statement.md"), "# Sum\n\nAdd two numbers.\n");
        workload.write(&format!("{name}/solutions/reference.py"), "print(3)\n");
        for test in 0..20 {
            let group = if test < 2 { "sample" } else { "secret" };
            workload.test(&name, &format!("{group}/{test}"), "1 2\n", "3\n");
        }
    }
    let lists = |program: &Path, argument: &str, sign: &str| {
        let mut said = String::new();
        let took = timed(|| said = succeed(workload.command(program).arg(argument)));
        assert_eq!(said.matches(sign).count(), count);
        took
    };
    let times = Race::default()
        .with("judge", || lists(&judge_binary(), "list", "256 MiB"))
        .with("`find`", || lists(Path::new("find"), ".", "problem.toml"))
        .run(15);
    table.row(&format!("`list` on {count} problems of 20 tests"), &times, ["judge", "`find`"], 3.0);
}
