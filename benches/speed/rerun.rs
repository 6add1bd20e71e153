//! A setter's loop: a whole set verified again, with nothing or one solution changed.

use std::cell::Cell;

use crate::support::race::{Race, Table};
use crate::support::workload::Workload;
use crate::support::{cores, is_small};

const TESTS: usize = 20;
const NUMBERS: usize = 36_000;

/// Sorts the numbers by insertion. `edition` makes it another program.
fn solution(edition: usize) -> String {
    format!(
        "#include <cstdio>\n#include <vector>\nint main() {{
            int n; if (std::scanf(\"%d\", &n) != 1 || n == -{edition}) return 1;
            std::vector<int> v(n);
            for (int i = 0, x, j; i < n && std::scanf(\"%d\", &x) == 1; v[j] = x, i++)
                for (j = i; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];
            for (int x : v) std::printf(\"%d \", x);
        }}\n"
    )
}

const PYTHON: &str = "input()\nprint(*sorted(map(int, input().split())))\n";
const VALIDATOR: &str = "#include <stdio.h>
int main(void) { int n, x; for (scanf(\"%d\", &n); scanf(\"%d\", &x) == 1;) n--; return n != 0; }\n";

fn write_problem(workload: &Workload, index: usize, tests: usize) {
    let name = format!("p{index}");
    let mut random = fastrand::Rng::with_seed(index as u64);
    let line = |numbers: &[u32]| numbers.iter().map(|it| format!("{it} ")).collect::<String>();
    for test in 0..tests {
        let mut numbers: Vec<u32> = (0..NUMBERS).map(|_| random.u32(..1_000_000_000)).collect();
        let input = format!("{NUMBERS}\n{}\n", line(&numbers));
        numbers.sort_unstable();
        workload.test(&name, &test.to_string(), &input, &(line(&numbers).replace(' ', "\n")));
    }
    for solver in 0..3 {
        let path = format!("{name}/solutions/accepted/s{solver}.cpp");
        workload.write(&path, solution(index * 3 + solver));
    }
    workload.write(&format!("{name}/solutions/accepted/s.py"), PYTHON);
    workload.write(&format!("{name}/validator.c"), VALIDATOR);
    workload.write(&format!("{name}/problem.toml"), "time_limit = 10\n");
}

pub fn measure(table: &mut Table) {
    let (problems, tests) = if is_small() { (1, 2) } else { (12, TESTS) };
    let workload = Workload::new();
    (0..problems).for_each(|index| write_problem(&workload, index, tests));
    let verify = || workload.judge(&format!("verify -j{}", cores())).accepted(problems * 4 * tests);
    let cold = verify();
    let edition = Cell::new(1000);
    let edit = || {
        workload.write("p0/solutions/accepted/s0.cpp", solution(edition.replace(edition.get() + 1)))
    };
    let mut times = Race::default()
        .with("its cold run", || cold)
        .with("unchanged", verify)
        .with("alone", || {
            edit();
            workload
                .judge(&format!("run p0 solutions/accepted/s0.cpp -j{}", cores()))
                .accepted(tests)
        })
        .with("edited", || {
            edit();
            verify()
        })
        .run(7);
    const ALLOWED: &str = "1.1 × that solution alone + the unchanged run";
    times.derive(ALLOWED, ["alone", "unchanged"], |[alone, unchanged]| 1.1 * alone + unchanged);
    let name = format!("`verify` of {problems} problems, unchanged");
    table.row(&name, &times, ["unchanged", "its cold run"], 0.002);
    table.row("The same, one solution edited", &times, ["edited", ALLOWED], 1.0);
}
