//! `stress` beside the loop that contestants write for it.

use crate::support::is_small;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, succeed};
use crate::tiny::SUM;

const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>
int main(int argc, char **argv) { srand(atoi(argv[1])); printf(\"%d %d\\n\", rand(), rand()); }\n";

pub fn measure(table: &mut Table) {
    let cases = if is_small() { 10 } else { 1000 };
    let workload = Workload::new();
    workload.compile_c("generator", GENERATOR);
    workload.compile_c("reference", SUM);
    workload.compile_c("program", &SUM.replace("a + b", "b + a"));
    let script = format!(
        "for ((i = 1; i <= {cases}; i++)); do ./generator $i > in && ./reference < in > answer && \
         ./program < in > output && cmp -s answer output || exit 1; done"
    );
    let judge = |flags: &str| {
        let files = "program --generator generator --reference reference";
        let judged = workload.judge(&format!("stress {files} --runs {cases} --seed 1 {flags}"));
        let message = judged.report["results"][0]["message"].as_str().unwrap_or_default();
        assert!(message.contains(&format!("passed {cases} inputs")), "{}", judged.report);
        judged.took.as_secs_f64()
    };
    let times = Race::default()
        .with("all cores", || judge(""))
        .with("one", || judge("-j1"))
        .with("a shell loop", || timed(|| succeed(workload.command("bash").args(["-c", &script]))))
        .run(5);
    table.row(
        &format!("`stress`, {cases} cases"),
        &times,
        ["all cores", "a shell loop"],
        1.0 / 1.5,
    );
    table.row("The same, `-j1`", &times, ["one", "a shell loop"], 1.0 / 1.5);
}
