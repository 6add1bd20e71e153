//! The limits, and the rule for a time limit that isn't stated.

use std::time::Duration;

use super::domjudge::Extras;
use super::metadata::{Metadata, Version};
use crate::format::config::Settings;
use crate::format::package::Package;
use crate::format::yaml::Node;
use crate::model::{Code, Level, Limits, TimeLimit, Timing};
use crate::units::{KIB, MIB, format_duration, parse_size};

const DECIDES: [&str; 10] = [
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "time_resolution",
    "memory",
    "output",
    "code",
    "validation_time",
    "validation_passes",
];
const NOT_APPLIED: [&str; 4] =
    ["compilation_time", "compilation_memory", "validation_memory", "validation_output"];

/// A bare number is in `unit`.
fn size(package: &mut Package, node: &Node, unit: u64) -> Option<u64> {
    let text = node.text(package)?;
    let in_kib = unit == KIB && text.parse::<f64>().is_ok();
    let parsed = parse_size(&format!("{text}{}", if in_kib { "KiB" } else { "" }));
    parsed.map_err(|error| node.refuse::<()>(package, &error.to_string())).ok()
}

fn factor(package: &mut Package, node: &Node) -> Option<f64> {
    match node.number(package, 1.0)? {
        factor if factor <= 1000.0 => Some(factor),
        _ => node.refuse(package, "this factor is too large; write 1000 or less"),
    }
}

/// With the number of passes, for a multi-pass problem.
pub fn load(
    package: &mut Package,
    metadata: &Metadata,
    extras: &Extras,
    defaults: &Settings,
) -> (Limits, Timing, Option<usize>) {
    let get = |key| metadata.get("limits")?.get(key);
    metadata.get("limits").inspect(|it| it.check_keys(package, &DECIDES, &NOT_APPLIED));
    for (key, node) in NOT_APPLIED.iter().filter_map(|key| Some((key, get(key)?))) {
        let message = format!("`{key}` is not applied; the judge's own limit holds");
        node.report(package, Level::Note, Code::Unsupported, &message);
    }

    let mut stated: Option<Duration> = None;
    let sources = [get("time_limit"), extras.get("timelimit"), extras.time_limit.as_ref()];
    for node in sources.into_iter().flatten() {
        let Some(time) = node.duration(package) else { continue };
        let first = *stated.get_or_insert(time);
        if first != time {
            let first = format_duration(first);
            let message = format!("another file's time limit of {first} counts; make them agree");
            node.report(package, Level::Warning, Code::ConflictingLimit, &message);
        }
    }
    let mut size_of = |key, ini_key| match get(key) {
        Some(node) => size(package, node, MIB),
        None => size(package, extras.get(ini_key)?, KIB),
    };
    let limits = Limits {
        time: stated.map_or(TimeLimit::ToDerive, TimeLimit::Stated),
        memory: size_of("memory", "memlimit").or(defaults.memory_limit).unwrap_or(2048 * MIB),
        output: size_of("output", "outputlimit").or(defaults.output_limit).unwrap_or(8 * MIB),
        code: get("code").and_then(|it| size(package, it, KIB)),
        jury_time: get("validation_time")
            .and_then(|it| it.duration(package))
            .or(defaults.jury_time_limit)
            .unwrap_or(Duration::from_secs(60)),
        jury_time_key: get("validation_time")
            .map_or(Limits::default().jury_time_key, |_| "validation_time in problem.yaml"),
    };

    let multipliers = get("time_multipliers");
    multipliers
        .inspect(|it| it.check_keys(package, &["ac_to_time_limit", "time_limit_to_tle"], &[]));
    let mut factor_of = |key, legacy_key| {
        factor(package, multipliers.and_then(|it| it.get(key)).or(get(legacy_key))?)
    };
    let (headroom, margin) =
        if metadata.version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let timing = Timing {
        headroom: factor_of("ac_to_time_limit", "time_multiplier").unwrap_or(headroom),
        margin: factor_of("time_limit_to_tle", "time_safety_margin").unwrap_or(margin),
        resolution: get("time_resolution")
            .and_then(|it| it.duration(package))
            .unwrap_or(Duration::from_secs(1)),
    };
    let passes = get("validation_passes").and_then(|node| match node.number(package, 2.0)? {
        passes if passes.fract() == 0.0 => Some(passes as usize),
        _ => node.refuse(package, "write a whole number of passes"),
    });
    (limits, timing, metadata.multi_pass.then_some(passes.unwrap_or(2)))
}
