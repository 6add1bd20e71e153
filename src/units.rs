//! Durations and sizes as people write and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
const LARGEST: u64 = 1024 * GIB;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum UnitError {
    #[error("not a time; write it as 2, 1.5, 2s or 500ms")]
    NotATime,
    #[error("not a size; write it as 256 (MiB), 64KiB, 256MiB or 1GiB")]
    NotASize,
    #[error("a time must be from 1ms to 24h; a bare number is seconds")]
    TimeOutOfRange,
    #[error("a size must be from 1B to 1024GiB; a bare number is MiB")]
    SizeOutOfRange,
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let number: f64 = digits.trim_end().parse().ok()?;
    Some((number, text[digits.len()..].to_ascii_lowercase()))
}

pub fn duration_from_seconds(seconds: f64) -> Result<Duration, UnitError> {
    // Whole microseconds, so that 1.2 is not 1.199999999.
    let duration = Duration::from_micros((seconds * 1e6).round() as u64);
    let is_in_range = (Duration::from_millis(1)..=LONGEST).contains(&duration);
    is_in_range.then_some(duration).ok_or(UnitError::TimeOutOfRange)
}

/// A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, UnitError> {
    let (number, unit) = split_unit(text).ok_or(UnitError::NotATime)?;
    let scale = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" | "sec" | "second" | "seconds" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => return Err(UnitError::NotATime),
    };
    duration_from_seconds(number * scale)
}

pub fn size_from_mib(mib: f64) -> Result<u64, UnitError> {
    let bytes = (mib * MIB as f64).round() as u64;
    (1..=LARGEST).contains(&bytes).then_some(bytes).ok_or(UnitError::SizeOutOfRange)
}

/// A bare number is MiB. `MB` means MiB, as it does in every problem statement.
pub fn parse_size(text: &str) -> Result<u64, UnitError> {
    let (number, unit) = split_unit(text).ok_or(UnitError::NotASize)?;
    let scale = match unit.as_str() {
        "b" => 1,
        "k" | "kb" | "kib" => KIB,
        "" | "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => return Err(UnitError::NotASize),
    };
    size_from_mib(number * scale as f64 / MIB as f64)
}

/// `value` with at most `places` decimals and no trailing zeros.
pub fn format_decimal(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    if places == 0 {
        return text;
    }
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn format_duration(duration: Duration) -> String {
    format_millis(millis(duration))
}

pub fn format_millis(millis: f64) -> String {
    match millis {
        ..10.0 => format!("{} ms", format_decimal(millis, 1)),
        ..999.5 => format!("{millis:.0} ms"),
        _ => format!("{} s", format_decimal(millis / 1000.0, 3)),
    }
}

pub fn format_size(bytes: u64) -> String {
    let (scale, unit) = match bytes {
        ..KIB => (1, "B"),
        KIB..MIB => (KIB, "KiB"),
        MIB..GIB => (MIB, "MiB"),
        GIB.. => (GIB, "GiB"),
    };
    format!("{} {unit}", format_decimal(bytes as f64 / scale as f64, 1))
}

/// Milliseconds, to the microsecond.
pub fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_times_without_rounding() {
        for (text, micros) in [("1.2", 1_200_000), (" 500 MS", 500_000), ("2s", 2_000_000)] {
            assert_eq!(parse_duration(text), Ok(Duration::from_micros(micros)));
        }
        for text in ["0", "-1", "1e99", "nan", "inf", "", "s", "2 parsecs", "1,5"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_sizes() {
        assert_eq!(parse_size("256"), Ok(256 * MIB));
        assert_eq!(parse_size("256 MB"), Ok(256 * MIB));
        assert_eq!(parse_size("1.5GiB"), Ok(1536 * MIB));
        assert_eq!(parse_size("268435456"), Err(UnitError::SizeOutOfRange));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_time_reads_back(millis in 1..86_400_000_u64) {
            let duration = Duration::from_millis(millis);
            prop_assert_eq!(parse_duration(&format_duration(duration)), Ok(duration));
        }

        #[test]
        fn a_size_in_bytes_is_exact(bytes in 1..LARGEST) {
            prop_assert_eq!(parse_size(&format!("{bytes}B")), Ok(bytes));
        }

        #[test]
        fn any_text_is_in_range_or_refused(text in "[-+0-9.eé ]{0,8}[a-zA-Zé]{0,3}") {
            prop_assert!(parse_size(&text).ok().is_none_or(|size| (1..=LARGEST).contains(&size)));
            prop_assert!(parse_duration(&text).ok().is_none_or(|time| time <= LONGEST));
        }
    }
}
