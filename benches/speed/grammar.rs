//! A Checktestdata grammar on one large input, beside `pyctd`.

use std::fmt::Write;
use std::path::Path;

use crate::peers;
use crate::support::is_small;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::Workload;

/// A graph with a weight on each node and edge.
const GRAMMAR: &str = "INT(2, 10^6, n) SPACE INT(1, 10^6, m) NEWLINE
REP(n, SPACE) INT(-10^9, 10^9) END NEWLINE
REP(m)
  INT(1, n, u) SPACE INT(1, n, v) SPACE INT(1, 10^9) NEWLINE
  ASSERT(u != v)
END
EOF
";
const INPUT: &str = "p/tests/1.in";

/// Its last edge leads from node 1 to `last`.
fn graph(edges: usize, last: usize) -> String {
    let (nodes, mut random) = (edges / 4, fastrand::Rng::with_seed(1));
    let weights: Vec<String> =
        (0..nodes).map(|_| random.i32(-1_000_000_000..=1_000_000_000).to_string()).collect();
    let mut text = format!("{nodes} {edges}\n{}\n", weights.join(" "));
    for _ in 1..edges {
        let from = random.usize(1..nodes);
        let (to, weight) = (random.usize(from + 1..=nodes), random.u32(1..=1_000_000_000));
        writeln!(text, "{from} {to} {weight}").expect("a string takes it");
    }
    text + &format!("1 {last} 1\n")
}

fn by_judge(workload: &Workload, is_valid: bool) -> f64 {
    workload.empty_cache();
    let judged = workload.judge("verify p");
    let findings = judged.report["findings"].as_array().expect("it lists them");
    let errors = findings.iter().filter(|it| it["level"] == "error");
    let codes: Vec<_> = errors.filter_map(|it| it["code"].as_str()).collect();
    assert_eq!(codes, Vec::from_iter((!is_valid).then_some("invalid-input")), "{findings:?}");
    judged.took.as_secs_f64()
}

fn by_pyctd(workload: &Workload, pyctd: &Path, is_valid: bool) -> f64 {
    let mut command = workload.command(pyctd);
    command.args(["p/validator.ctd", INPUT]);
    timed(|| {
        let output = command.output().expect("it starts");
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let sign = if is_valid { "testdata ok" } else { "ASSERT" };
        assert!(output.status.success() == is_valid && said.contains(sign), "pyctd: {said}");
    })
}

pub fn measure(table: &mut Table) {
    let edges = if is_small() { 2_000 } else { 413_000 };
    let (workload, pyctd) = (&Workload::new(), peers::program("pyctd"));
    workload.write("p/problem.toml", "");
    workload.write("p/validator.ctd", GRAMMAR);

    // A fault on the last line shows that each reads to the end.
    workload.test("p", "1", &graph(edges, 1), "0\n");
    by_judge(workload, false);
    let mut race = Race::default().with("judge", || by_judge(workload, true));
    if let Some(pyctd) = &pyctd {
        by_pyctd(workload, pyctd, false);
        race = race.with("pyctd", || by_pyctd(workload, pyctd, true));
    }

    let input = graph(edges, 2);
    workload.write(INPUT, &input);
    let times = race.run(5);
    if times.has("pyctd") {
        let name = format!("Checktestdata on {:.1} MB, empty cache", input.len() as f64 / 1e6);
        table.row(&name, &times, ["judge", "pyctd"], 0.1);
    }
}
