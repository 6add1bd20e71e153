//! What the benchmarks share: a folder to judge in, other work for the cores, and statistics.
#![allow(dead_code)]

pub mod load;
pub mod race;
pub mod samples;
pub mod workload;

/// `--small` asks for a few seconds' run that only shows that the benchmark works. A debug
/// build, as under `cargo test --all-targets`, is good for no more, unless `--judge` names another.
pub fn is_small() -> bool {
    let is_debug = cfg!(debug_assertions) && values_of("--judge").is_empty();
    is_debug || std::env::args().any(|argument| argument == "--small")
}

/// The word after each use of `flag`.
pub fn values_of(flag: &str) -> Vec<String> {
    let words: Vec<String> = std::env::args().collect();
    words.windows(2).filter(|pair| pair[0] == flag).map(|pair| pair[1].clone()).collect()
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The hardware that a figure belongs to.
pub fn machine() -> String {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let cpus = read("/proc/cpuinfo");
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let (model, kernel) = (model.map_or("unknown", |it| it.1), read("/proc/sys/kernel/osrelease"));
    format!("{} cores ({model}), Linux {}", cores(), kernel.trim())
}

/// In Markdown, to paste into the docs.
pub fn print_table<const COLUMNS: usize>(header: [&str; COLUMNS], rows: &[[String; COLUMNS]]) {
    let header = header.map(String::from);
    let lines = || [&header].into_iter().chain(rows);
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        lines().map(|line| line[column].chars().count()).max().unwrap_or(0)
    });
    let rule = widths.map(|width| "-".repeat(width));
    println!();
    for line in [&header, &rule].into_iter().chain(rows) {
        let cells = line.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        println!("| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}
