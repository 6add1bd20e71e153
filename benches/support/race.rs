//! Timing things side by side, and the table of their ratios.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::samples::Samples;
use super::{is_small, machine, print_table, values_of};

/// The seconds that `work` takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Calls `work` with each number below `count`, on `threads` threads.
pub fn in_parallel(threads: usize, count: usize, work: impl Fn(usize) + Sync) {
    let next = AtomicUsize::new(0);
    let indices = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| std::iter::from_fn(indices).for_each(&work));
        }
    });
}

/// It checks its own verdicts, and gives its seconds.
type Runner<'a> = Box<dyn FnMut() -> f64 + 'a>;

#[derive(Default)]
pub struct Race<'a>(Vec<(&'static str, Runner<'a>)>);

impl<'a> Race<'a> {
    pub fn with(mut self, name: &'static str, runner: impl FnMut() -> f64 + 'a) -> Self {
        self.0.push((name, Box::new(runner)));
        self
    }

    /// Each round runs everyone once, so that a slow spell of the machine hits all alike.
    pub fn run(mut self, rounds: usize) -> Times {
        let asked = values_of("--rounds").pop().map(|it| it.parse().expect("--rounds N"));
        let mut times = Times::default();
        for _ in 0..asked.unwrap_or(if is_small() { 1 } else { rounds }) {
            for (name, runner) in &mut self.0 {
                times.0.entry(name).or_default().push(runner());
            }
        }
        times
    }
}

/// By runner, each round's seconds.
#[derive(Default)]
pub struct Times(pub BTreeMap<&'static str, Vec<f64>>);

impl Times {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Adds a figure that is worked out from each round's times.
    pub fn derive<const N: usize>(
        &mut self,
        name: &'static str,
        from: [&str; N],
        figure: impl Fn([f64; N]) -> f64,
    ) {
        let rounds = 0..self.0[from[0]].len();
        let figures = rounds.map(|round| figure(from.map(|it| self.0[it][round]))).collect();
        self.0.insert(name, figures);
    }
}

#[derive(Default)]
pub struct Table(Vec<[String; 6]>);

/// With three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

impl Table {
    /// `ours` over `theirs`, round by round, beside the most that it should be.
    pub fn row(&mut self, workload: &str, times: &Times, [ours, theirs]: [&str; 2], most: f64) {
        let median = |name| figure(times.0[name].iter().copied().collect::<Samples>().median());
        let ratios: Samples =
            times.0[ours].iter().zip(&times.0[theirs]).map(|(a, b)| a / b).collect();
        let spread = match times.0[ours].len() {
            1 => "one round".to_owned(),
            _ => format!("{}–{}", figure(ratios.least()), figure(ratios.most())),
        };
        let row = [
            workload.to_owned(),
            theirs.to_owned(),
            median(ours),
            median(theirs),
            format!("{} ({spread})", figure(ratios.median())),
            format!("{}{}", figure(most), if ratios.median() > most { ", **missed**" } else { "" }),
        ];
        eprintln!("{}", row.join(" | "));
        self.0.push(row);
    }

    /// A peak of resident memory, in MiB.
    pub fn memory(&mut self, workload: &str, peak: f64, most: f64) {
        let target = format!("{most} MiB{}", if peak > most { ", **missed**" } else { "" });
        let row = [workload, "", &format!("{peak:.0} MiB"), "", "", &target];
        self.0.push(row.map(String::from));
    }

    pub fn print(&self) {
        println!("{}", machine());
        let header = ["workload", "against", "judge, s", "other, s", "ratio", "target, at most"];
        print_table(header, &self.0);
    }
}
