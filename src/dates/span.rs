//! Lengths of time on the scale of a course or a contest.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

/// `15m`, `1h 30m`, `2 days` or `5:00:00`. A bare number is minutes.
pub fn parse_span(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let in_words = || {
        let span = text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours());
        i64::try_from(span.ok()?.as_millis()).ok()
    };
    let millis = clock_millis(&text).or_else(in_words).and_then(|it| u64::try_from(it).ok());
    millis
        .map(Duration::from_millis)
        .ok_or_else(|| "not a length of time; write it as 15m, 2h or 1d".to_owned())
}

/// Minutes, `h:mm` or `h:mm:ss`, with any sign and fraction.
pub fn clock_millis(text: &str) -> Option<i64> {
    let (sign, text) = text.trim().strip_prefix('-').map_or((1.0, text.trim()), |it| (-1.0, it));
    let number = |part: &str| {
        let is_plain = part.chars().all(|it| it.is_ascii_digit() || ".,".contains(it));
        part.replace(',', ".").parse::<f64>().ok().filter(|it| is_plain && *it < 1e8)
    };
    let seconds = match text.split(':').map(number).collect::<Option<Vec<_>>>()?[..] {
        [minutes] => minutes * 60.0,
        [hours, minutes @ ..60.0] => hours * 3600.0 + minutes * 60.0,
        [hours, minutes @ ..60.0, seconds @ ..60.0] => hours * 3600.0 + minutes * 60.0 + seconds,
        _ => return None,
    };
    // Rounded down, or the last instant of a minute would fall in the next.
    Some((sign * (seconds * 1000.0 + 1e-4).floor()) as i64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_spelling_gives_the_same_length(hours in 0..200_u64, minutes in 0..60_u64) {
            let all = hours * 60 + minutes;
            for text in [format!("{all}"), format!("{all} Min"), format!("{hours}h {minutes}m"), format!("{hours}:{minutes:02}:00.000")] {
                prop_assert_eq!(parse_span(&text), Ok(Duration::from_secs(all * 60)), "{}", text);
            }
            let last = clock_millis(&format!("{hours}:{minutes:02}:59.9999"));
            prop_assert_eq!(last, Some(all as i64 * 60_000 + 59_999));
        }
    }
}
