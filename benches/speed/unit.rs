//! A class under pytest tests, beside plain pytest in each hand-in.

use crate::support::race::{Race, Table, in_parallel, timed};
use crate::support::workload::{Workload, succeed};
use crate::support::{cores, is_small};

const TESTS: usize = 20;

pub fn measure(table: &mut Table) {
    let count = if is_small() { 2 } else { 100 };
    let workload = &Workload::new();
    let test = |n: usize| {
        format!(
            "def test_{n}():\n    assert total(range({n})) == {}\n",
            n * n.saturating_sub(1) / 2
        )
    };
    let tests = "from lab import total\n".to_owned() + &String::from_iter((0..TESTS).map(test));
    workload.write("test_lab.py", &tests);
    for index in 0..count {
        workload.write(
            &format!("class/s{index}/lab.py"),
            format!("def total(all):  # {index}\n    return sum(all)\n"),
        );
        workload.write(&format!("class/s{index}/test_lab.py"), &tests);
    }
    let plain = |index: usize| {
        let mut command = workload.command("python3");
        command.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]);
        succeed(command.current_dir(workload.path(&format!("class/s{index}"))));
    };
    let judge = || {
        workload.empty_cache();
        workload
            .judge(&format!("grade class --problem test_lab.py -j{}", cores()))
            .accepted(count * TESTS)
    };
    let times = Race::default()
        .with("judge", judge)
        .with("pytest", || timed(|| in_parallel(cores(), count, plain)))
        .run(3);
    table.row(
        &format!("{count} hand-ins under {TESTS} pytest tests"),
        &times,
        ["judge", "pytest"],
        0.33,
    );
}
