//! `similar` beside Dolos, and on ten times the class.

use std::collections::BTreeSet;
use std::path::Path;

use crate::programs::LANGUAGES;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::Workload;
use crate::support::{is_small, values_of};

/// On the whole class it takes many minutes.
const DOLOS_SECONDS: &str = "30";
const STOPPED: i32 = 124;
const DOLOS: &str = "import { readdirSync } from 'node:fs';
const { Dolos } = await import(process.argv[1]);
const report = await new Dolos().analyzePaths(readdirSync('class').map(it => `class/${it}`));
console.log(report.allPairs().filter(it => it.similarity > 0.75).length);";

/// Of about 200 lines each. Every hundredth is a disguised copy of the one before.
fn write_class(workload: &Workload, folder: &str, size: u64) -> BTreeSet<[String; 2]> {
    let mut planted = BTreeSet::new();
    for number in 0..size {
        let is_copy = number % 100 == 1;
        workload.write(
            &format!("{folder}/s{number}.c"),
            LANGUAGES[0].program(number - u64::from(is_copy), 9, is_copy),
        );
        planted.extend(is_copy.then(|| [number - 1, number].map(|it| format!("s{it}"))));
    }
    planted
}

pub fn measure(table: &mut Table) {
    let size = if is_small() { 40 } else { 1000 };
    let workload = Workload::new();
    let (planted, more_planted) =
        (write_class(&workload, "class", size), write_class(&workload, "large", size * 10));
    let judge = |folder: &str, planted: &BTreeSet<[String; 2]>| {
        let judged = workload.judge(&format!("similar {folder} --html page.html"));
        let pairs = judged.report["pairs"].as_array().into_iter().flatten();
        let found = BTreeSet::from_iter(
            pairs.map(|pair| ["a", "b"].map(|it| pair[it].as_str().unwrap_or_default().to_owned())),
        );
        assert_eq!(found, *planted);
        judged.took.as_secs_f64()
    };
    let mut race = Race::default()
        .with("a tenth of it", || judge("class", &planted))
        .with("large", || judge("large", &more_planted));
    let dolos = values_of("--dolos")
        .pop()
        .map(|it| Path::new(&it).join("node_modules/@dodona/dolos-lib/dist/index.js"));
    match dolos.map(|it| it.canonicalize().expect("Dolos is installed")) {
        Some(library) => {
            let mut command = workload.command("timeout");
            command.args([DOLOS_SECONDS, "node"]);
            command
                .args(["--max-old-space-size=16384", "--input-type=module", "--eval", DOLOS])
                .arg(library);
            race = race.with("Dolos", move || {
                timed(|| {
                    let status = command.status().expect("node starts").code();
                    assert!(matches!(status, Some(0 | STOPPED)), "Dolos failed");
                    if status == Some(STOPPED) {
                        eprintln!("Dolos was stopped, so the true ratio is lower");
                    }
                })
            });
        }
        None => eprintln!(
            "skipped Dolos: give --dolos FOLDER, after `npm install --prefix FOLDER @dodona/dolos-lib`"
        ),
    }
    let times = race.run(3);
    if times.has("Dolos") {
        table.row(&format!("`similar`, {size} hand-ins"), &times, ["a tenth of it", "Dolos"], 0.2);
    }
    table.row(
        &format!("`similar`, {} hand-ins", size * 10),
        &times,
        ["large", "a tenth of it"],
        20.0,
    );
    table.memory(
        &format!("`similar`, {size} hand-ins"),
        workload.peak_mib("similar class --html page.html"),
        300.0,
    );
}
