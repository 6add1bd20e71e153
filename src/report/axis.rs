//! CPU times along a logarithmic axis, whose places run from 0 to 100.

use std::collections::BTreeSet;

use crate::units::format_millis;

pub struct Axis {
    longest_ms: f64,
    pub limit: Option<f64>,
    pub ticks: Vec<(f64, String)>,
}

/// Shorter times are all drawn here.
const SHORTEST_MS: f64 = 0.5;
/// A label this close to the limit's would run into it.
const LABEL_ROOM: f64 = 18.0;

impl Axis {
    pub fn new(limit_ms: Option<u64>, slowest_ms: f64) -> Self {
        let limit_ms = limit_ms.map(|it| it as f64);
        let longest_ms = limit_ms.unwrap_or_default().max(slowest_ms).max(10.0) * 2.5;
        let mut axis = Self { longest_ms, limit: None, ticks: Vec::new() };
        axis.limit = limit_ms.map(|it| axis.place(it));
        let decades = (0..9).map(|power| 10_f64.powi(power));
        axis.ticks = decades
            .map(|millis| (axis.place(millis), format_millis(millis)))
            .filter(|(at, _)| {
                *at < 95.0 && axis.limit.is_none_or(|it| (it - at).abs() > LABEL_ROOM)
            })
            .collect();
        axis
    }

    pub fn place(&self, millis: f64) -> f64 {
        let share = (millis / SHORTEST_MS).max(1.0).ln() / (self.longest_ms / SHORTEST_MS).ln();
        (share * 400.0).round() / 4.0
    }

    /// An SVG path with a dot for each time. Dots that coincide are drawn once.
    pub fn dots(&self, times: impl Iterator<Item = f64>, height: u8) -> String {
        let quarters: BTreeSet<u16> = times.map(|it| (self.place(it) * 4.0) as u16).collect();
        quarters.into_iter().map(|it| format!("M{} {height}h0", f64::from(it) / 4.0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_lies_on_its_side_of_the_limit() {
        let axis = Axis::new(Some(2000), 2400.0);
        let limit = axis.limit.unwrap();
        assert!(axis.place(1800.0) < limit && limit < axis.place(2200.0));
        assert!(axis.place(2400.0) < 100.0);
        assert_eq!(axis.dots([0.0, 0.1, 0.5].into_iter(), 5), "M0 5h0");
    }
}
