//! Whether verdicts and measurements hold while other work loads every core.
//!
//! `cargo bench --bench accuracy`, on an idle machine. With `-- --small` a miss is no failure.

mod support;

use std::process::ExitCode;

use serde_json::Value;
use support::samples::Samples;
use support::workload::Workload;
use support::{cores, is_small, load, machine, print_table};

const TIME_LIMIT_MS: f64 = 200.0;
const VERDICTS: [(f64, &str); 2] = [(0.5, "AC"), (1.5, "TLE")];
/// A figure may be off by this share, or by the amount below if that is more.
const TOLERANCE: f64 = 0.05;
const CPU_SLACK_MS: f64 = 5.0;
const MEMORY_SLACK_MIB: f64 = 2.0;

/// What `programs/subject.rs` is to do. The work and the memory are each thread's and child's.
struct Shape {
    name: &'static str,
    threads: u64,
    children: u64,
    work_ms: f64,
    mib: u64,
}

const TINY: Shape = Shape { name: "tiny", threads: 1, children: 0, work_ms: 0.0, mib: 0 };
const SHAPES: [Shape; 4] = [
    TINY,
    Shape { name: "large", work_ms: 100.0, mib: 256, ..TINY },
    Shape { name: "4 threads", threads: 4, work_ms: 30.0, mib: 16, ..TINY },
    Shape { name: "3 children", children: 3, work_ms: 30.0, mib: 24, ..TINY },
];

struct Bench {
    workload: Workload,
    steps_per_ms: f64,
}

fn number(test: &Value, field: &str) -> f64 {
    test[field].as_f64().unwrap_or_else(|| panic!("no {field}: {test}"))
}

/// The program's own figures: milliseconds of CPU time and MiB.
fn own_figures(stderr: &str) -> [f64; 2] {
    let figures: Vec<f64> = stderr.split_whitespace().map_while(|it| it.parse().ok()).collect();
    let [cpu, kib] = figures[..] else { panic!("the program said {stderr:?}") };
    [cpu, kib / 1024.0]
}

impl Bench {
    fn calibrated(rounds: usize) -> Self {
        const STEPS: f64 = 5e7;
        let workload = Workload::new();
        workload.compile_rust("subject", include_str!("programs/subject.rs"));
        let mut bench = Self { workload, steps_per_ms: 1.0 };
        let unjudged = bench.unjudged_cpu(&Shape { work_ms: STEPS, ..TINY }, rounds);
        bench.steps_per_ms = STEPS / unjudged.median();
        bench
    }

    fn input(&self, shape: &Shape) -> String {
        let steps = (shape.work_ms * self.steps_per_ms) as u64;
        format!("{} {} {steps} {}\n", shape.threads, shape.children, shape.mib)
    }

    /// With no judge involved, so that it is not its own yardstick.
    fn unjudged_cpu(&self, shape: &Shape, runs: usize) -> Samples {
        self.workload.write("input", self.input(shape));
        let run = |_| {
            let input = std::fs::File::open(self.workload.path("input")).expect("it was written");
            let output = self.workload.command(self.workload.path("subject")).stdin(input).output();
            own_figures(&String::from_utf8_lossy(&output.expect("it starts").stderr))[0]
        };
        (0..runs).map(run).collect()
    }

    /// Each run is a test of a problem made for the purpose.
    fn judge(&self, shape: &Shape, runs: usize, answer: &str, limit_ms: f64) -> Vec<Value> {
        let problem = format!("{}-{}", shape.name.replace(' ', "-"), shape.work_ms);
        for run in 0..runs {
            self.workload.test(&problem, &run.to_string(), &self.input(shape), answer);
        }
        let line =
            format!("run {problem} subject --no-cache --all-tests --time-limit {limit_ms}ms");
        let tests = self.workload.judge(&line).tests().to_vec();
        assert!(tests.len() == runs && tests.iter().all(|test| test["cached"] == false));
        tests
    }

    /// Returns the number of wrong verdicts.
    fn verdicts(&self, runs: usize, idle: [Samples; 2]) -> usize {
        let (mut rows, mut misses) = (Vec::new(), 0);
        for ((share, verdict), idle) in VERDICTS.into_iter().zip(idle) {
            let tests = self.judge(&fixed_work(share), runs, "ok\n", TIME_LIMIT_MS);
            let right = tests.iter().filter(|test| test["verdict"] == verdict).count();
            let of = |field| tests.iter().filter_map(|it| it[field].as_f64()).collect::<Samples>();
            misses += runs - right;
            rows.push([
                format!("{share}× {TIME_LIMIT_MS} ms"),
                idle.summary(),
                of("cpu_ms").summary(),
                of("wall_ms").summary(),
                format!("{verdict} {right} of {runs}"),
            ]);
        }
        print_table(["work", "idle CPU, ms", "loaded CPU, ms", "loaded wall, ms", "right"], &rows);
        misses
    }

    /// Returns the number of figures out of bounds.
    fn figures(&self, runs: usize) -> usize {
        let (mut rows, mut misses) = (Vec::new(), 0);
        for shape in &SHAPES {
            // Standard error is reported only for a test that fails.
            let tests = self.judge(shape, runs, "another answer\n", 20_000.0);
            let own = |test: &Value| own_figures(test["stderr"].as_str().unwrap_or_default());
            let cpu = tests.iter().map(|it| (own(it)[0], number(it, "cpu_ms")));
            let memory = tests.iter().map(|it| (own(it)[1], number(it, "memory_kib") / 1024.0));
            let figures: [(_, Vec<_>, _); 2] = [
                ("CPU, ms", cpu.collect(), CPU_SLACK_MS),
                ("memory, MiB", memory.collect(), MEMORY_SLACK_MIB),
            ];
            for (figure, pairs, slack) in figures {
                let error = |&(own, reported): &(f64, f64)| (reported - own).abs();
                let within = pairs.iter().filter(|it| error(it) <= slack.max(it.0 * TOLERANCE));
                let within = within.count();
                misses += runs - within;
                rows.push([
                    shape.name.to_owned(),
                    figure.to_owned(),
                    pairs.iter().map(|pair| pair.0).collect::<Samples>().summary(),
                    pairs.iter().map(|pair| pair.1).collect::<Samples>().summary(),
                    format!("{:.1}", pairs.iter().map(error).collect::<Samples>().most()),
                    format!("{within} of {runs}"),
                ]);
            }
        }
        print_table(["program", "figure", "its own", "reported", "worst error", "within"], &rows);
        misses
    }
}

fn fixed_work(share: f64) -> Shape {
    Shape { name: "fixed", work_ms: share * TIME_LIMIT_MS, ..TINY }
}

fn main() -> ExitCode {
    let (idle_runs, verdict_runs, figure_runs) = if is_small() { (1, 2, 1) } else { (7, 100, 10) };
    let bench = Bench::calibrated(idle_runs);
    let idle = VERDICTS.map(|(share, _)| bench.unjudged_cpu(&fixed_work(share), idle_runs));
    bench.workload.test("probe", "1", &bench.input(&TINY), "ok\n");
    let probe = bench.workload.judge("run probe subject");
    assert_eq!(probe.tests()[0]["verdict"], "AC", "{:#}", probe.report);
    println!("{}; sandbox {}", machine(), probe.report["sandbox"]);
    println!("{} busy threads; figures are median (least–most)", cores());
    let misses =
        load::on_every_core(|| bench.verdicts(verdict_runs, idle) + bench.figures(figure_runs));
    println!("\n{misses} misses");
    if misses == 0 || is_small() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
