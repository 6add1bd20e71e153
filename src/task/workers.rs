//! What is said of the machines that ran the jobs.

use crate::model::{Code, Finding, Worker};
use crate::sandbox::Tier;
use crate::units::format_decimal;

/// Two measurements of one machine differ by less than this.
const ALIKE: f64 = 1.25;

pub fn weakest_sandbox<'a>(tiers: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let rank = |name: &&str| {
        Tier::STRONGEST_FIRST.iter().position(|it| it.name() == *name).unwrap_or(usize::MAX)
    };
    tiers.into_iter().max_by_key(rank)
}

pub fn uneven_workers(workers: &[Worker]) -> Option<Finding> {
    let mut workers: Vec<&Worker> = workers.iter().filter(|it| it.lap_ms > 0.0).collect();
    workers.sort_by(|a, b| a.lap_ms.total_cmp(&b.lap_ms));
    let (quickest, slowest) = (workers.first()?, workers.last()?);
    let times = |it: &Worker| format_decimal(it.lap_ms / quickest.lap_ms, 2);
    (slowest.lap_ms > quickest.lap_ms * ALIKE).then(|| {
        let message = format!(
            "{} takes {} times as long as {} on the same work, so a verdict near a time limit may depend on the worker; use machines of one kind",
            slowest.name, times(slowest), quickest.name
        );
        let rows: Vec<_> = workers.iter().map(|it| format!("{}×  {}  {}", times(it), it.name, it.processor)).collect();
        Finding::warning(Code::UnevenWorkers, message).with_detail(rows.join("\n"))
    })
}
