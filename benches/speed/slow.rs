//! How long `stress --slow` takes to make a quadratic solution time out, with no generator.

#[path = "../../tests/setting/c.rs"]
mod c;
#[path = "../../tests/setting/quadratic.rs"]
mod quadratic;

use crate::support::is_small;
use crate::support::race::{Race, Table};
use crate::support::workload::Workload;

const ALLOWED_SECONDS: f64 = 30.0;

pub fn measure(table: &mut Table) {
    let chosen =
        quadratic::PLANTED.iter().filter(|it| !is_small() || it.name.starts_with("palindromes"));
    for planted in chosen {
        let workload = Workload::new();
        planted.files().into_iter().for_each(|(file, text)| workload.write(file, text));
        workload.judge("regen p");
        std::fs::remove_dir_all(workload.path("p/generators")).expect("it was written");
        workload.write("p/problem.toml", "time_limit = 1");
        workload.judge("run p slow.c").accepted(5);
        let mut seeds = (1..).step_by(1000);
        let search = || {
            let seed = seeds.next().unwrap_or(1);
            let judged = workload.judge(&format!(
                "stress p slow.c --slow --seed {seed} --duration {ALLOWED_SECONDS}s"
            ));
            let is_found = judged.report["results"][0]["verdict"] == "TLE";
            if is_found { judged.took.as_secs_f64() } else { f64::INFINITY }
        };
        let times = Race::default()
            .with("judge", search)
            .with("the default duration", || ALLOWED_SECONDS)
            .run(3);
        table.row(
            &format!("`--slow`: {}", planted.name),
            &times,
            ["judge", "the default duration"],
            1.0,
        );
    }
}
