//! How late a piece of work is, and what that costs.

use crate::dates::Moment;
use crate::model::{Deadline, Period, Rate};
use crate::units::{count, format_decimal};

const MINUTE: i64 = 60_000;
const PERIODS: [(Period, &str, i64); 4] = [
    (Period::Minute, "minute", MINUTE),
    (Period::Hour, "hour", 60 * MINUTE),
    (Period::Day, "day", 24 * 60 * MINUTE),
    (Period::Week, "week", 7 * 24 * 60 * MINUTE),
];

/// `10%/day`, or `50%` for a penalty that is taken once.
pub fn parse_rate(text: &str) -> Result<Rate, String> {
    let read = || {
        let (percent, per) = text.split_once('%')?;
        let percent = percent
            .trim()
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|it| (0.0..=100.0).contains(it))?;
        let per = per.to_lowercase();
        let per = per.trim_start().trim_start_matches('/').trim_start_matches("per ").trim();
        let period = PERIODS.iter().find(|it| it.1.starts_with(per)).map(|it| it.0);
        Some(Rate { percent, per: if per.is_empty() { None } else { Some(period?) } })
    };
    read().ok_or_else(|| {
        "not a penalty; write it as 10%/day, 2%/hour, 0.5%/minute, or 50% to take it once"
            .to_owned()
    })
}

#[derive(Debug, Clone, Copy)]
pub struct Lateness {
    pub time: Moment,
    deadline: Deadline,
}

impl Lateness {
    /// `None` for work that is in time.
    pub fn of(time: Moment, deadline: Deadline) -> Option<Self> {
        (time.millis_since(deadline.due) > deadline.grace_ms).then_some(Self { time, deadline })
    }

    pub fn due(self) -> Moment {
        self.deadline.due
    }

    /// How many have begun, and their name. When the clocks change, a day is 24 hours or a day on
    /// the calendar, whichever is longer.
    fn periods(self, period: Period) -> (usize, &'static str) {
        let (_, name, length) = PERIODS[period as usize];
        let elapsed = self.time.millis_since(self.deadline.due);
        let on_the_wall = if matches!(period, Period::Day | Period::Week) {
            self.time.wall_millis_since(self.deadline.due)
        } else {
            elapsed
        };
        let over = (elapsed.min(on_the_wall) - self.deadline.grace_ms).max(1);
        (((over + length - 1) / length) as usize, name)
    }

    /// Of the earned mark.
    pub fn percent_lost(self) -> f64 {
        let lost = |rate: Rate| rate.percent * rate.per.map_or(1, |it| self.periods(it).0) as f64;
        self.deadline.rate.map_or(0.0, lost).min(100.0)
    }

    pub fn describe(self) -> String {
        let Deadline { due, rate, grace_ms } = self.deadline;
        let length = rate.and_then(|it| it.per).map(|it| self.periods(it));
        let length = length.map(|(periods, name)| count(periods, name) + " ").unwrap_or_default();
        let grace = match grace_ms {
            0 => String::new(),
            _ => {
                format!(" with {} min of grace", format_decimal(grace_ms as f64 / MINUTE as f64, 2))
            }
        };
        let cost = rate.map(|_| format!(", {}% off", format_decimal(self.percent_lost(), 2)));
        format!(
            "{length}late (handed in {}, due {due}{grace}){}",
            self.time,
            cost.unwrap_or_default()
        )
    }
}
