//! From what is written to the instant that is meant.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::{Offset, TimeZone};
use regex::Regex;

use super::moment::Moment;
use super::written::{Order, Written, likely_orders};
use crate::text::{excerpt, is_number};

const EXAMPLE: &str = "write it as 2025-03-07 23:59";
/// Those that mean one thing everywhere, with their hours from UTC.
const ZONES: [(&str, i8); 19] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("WET", 0),
    ("WEST", 1),
    ("CET", 1),
    ("MEZ", 1),
    ("CEST", 2),
    ("MESZ", 2),
    ("EET", 2),
    ("EEST", 3),
    ("JST", 9),
    ("EST", -5),
    ("EDT", -4),
    ("CDT", -5),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];

/// What a time is for. It decides what a bare date means, and which of the two is meant in the hour
/// that is repeated when the clocks go back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// As late as it can be read.
    Deadline,
    /// As early as it can be read, and it needs a time of day.
    Event,
}

/// Reads the times of one file.
#[derive(Debug, Clone)]
pub struct Clock {
    /// The error is why the machine's zone is not known, which matters only once a time needs it.
    zone: Result<TimeZone, String>,
    orders: Vec<Order>,
}

enum Zone<'a> {
    Local,
    Known(TimeZone),
    /// Such as `CST`, which is believed only if it is what the local zone is called at that time.
    Short(&'a str),
}

/// A time of day, then an offset, or a zone's name, or both. Git puts the year between them.
static ENDING: LazyLock<Regex> = LazyLock::new(|| {
    let time =
        r"[0-9]:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)?(?:\s*[AaPp]\.?[Mm]\.?)?(?: 20[0-9]{2})?";
    let offset = r"(?:UTC|GMT)?([-+−])([0-9]{1,2}):?([0-9]{2})?";
    let name = r"[\[(]?([A-Za-z_]+(?:/[-+A-Za-z0-9_]+)+|Z|[A-Z]{3,5})[\])]?";
    Regex::new(&format!(r"^(.*?{time})\s*(?:{offset})?\s*(?:{name})?$")).expect("a valid pattern")
});

fn split_zone(text: &str) -> Option<(&str, Zone<'_>)> {
    let Some(parts) = ENDING.captures(text) else { return Some((text, Zone::Local)) };
    let part = |at| parts.get(at).map(|it| it.as_str());
    let fixed = |seconds| Some(Zone::Known(TimeZone::fixed(Offset::from_seconds(seconds).ok()?)));
    let zone = match (part(2), part(5)) {
        (Some(sign), _) => {
            let [hours, minutes] = [3, 4].map(|at| part(at).unwrap_or("0").parse::<i32>());
            fixed((hours.ok()? * 3600 + minutes.ok()? * 60) * if sign == "+" { 1 } else { -1 })?
        }
        (None, Some(name)) if name.contains('/') => Zone::Known(TimeZone::get(name).ok()?),
        (None, Some(name)) => match ZONES.iter().find(|it| it.0 == name) {
            Some(known) => fixed(i32::from(known.1) * 3600)?,
            None => Zone::Short(name),
        },
        (None, None) => Zone::Local,
    };
    Some((part(1)?, zone))
}

impl Clock {
    /// In the zone of this name, or else the machine's.
    pub fn new(zone: Option<&str>) -> Result<Self, String> {
        let unknown =
            |name: &str| format!("`{name}` is no time zone; name one such as Europe/Berlin");
        let zone = match (zone, std::env::var("TZ")) {
            (Some(name), _) => Ok(TimeZone::get(name).map_err(|_| unknown(name))?),
            (None, Ok(name)) => {
                TimeZone::try_system().map_err(|_| format!("in TZ, {}", unknown(&name)))
            }
            (None, Err(_)) => Ok(TimeZone::try_system().unwrap_or(TimeZone::UTC)),
        };
        Ok(Self { zone, orders: likely_orders(&[]) })
    }

    /// For the file that holds these times, which show whether it puts the day or the month first.
    pub fn of_file<'a>(&self, times: impl IntoIterator<Item = &'a str>) -> Self {
        let dates = times.into_iter().filter_map(|it| Some(split_zone(it.trim())?.0));
        Self { zone: self.zone.clone(), orders: likely_orders(&Vec::from_iter(dates)) }
    }

    /// The error names the text, the cause and the remedy.
    pub fn read(&self, text: &str, role: Role) -> Result<Moment, String> {
        let (text, local) = (text.trim(), self.zone.clone()?);
        let shown = excerpt(text.as_bytes(), 60);
        let unreadable = || format!("`{shown}` is not a date and time; {EXAMPLE}");
        if is_number(text) && text.len() == 10 && text.starts_with('1') {
            let instant = text.parse().ok().and_then(|it| Timestamp::from_second(it).ok());
            return Ok(instant.ok_or_else(unreadable)?.to_zoned_datetime(local).into());
        }
        if text.replace(',', ".").parse::<f64>().is_ok_and(|it| (36526.0..73050.0).contains(&it)) {
            return Err(format!(
                "`{shown}` is a spreadsheet's number for a date; format the column as a date, and save it again"
            ));
        }
        let (date, zone) = split_zone(text).ok_or_else(unreadable)?;
        let written = Written::surely(date, &self.orders).map_err(|readings| {
            let [one, other] = readings.map(|it| it.date.strftime("%-d %B %Y"));
            format!("`{shown}` could be {one} or {other}; {EXAMPLE}")
        })?;
        let Written { date, time } = written.ok_or_else(unreadable)?;
        let time = time
            .or((role == Role::Deadline).then_some(Time::MAX))
            .ok_or_else(|| format!("`{shown}` has no time of day; {EXAMPLE}"))?;
        let own = if let Zone::Known(known) = &zone { known } else { &local };
        let readings = own.to_ambiguous_zoned_datetime(date.to_datetime(time));
        let mut readings =
            Vec::from_iter([readings.clone().compatible(), readings.later()].into_iter().flatten());
        if let Zone::Short(name) = zone {
            readings.retain(|it| local.to_offset_info(it.timestamp()).abbreviation() == name);
            if readings.is_empty() {
                return Err(format!(
                    "in `{shown}`, the zone `{name}` is not known here; write an offset such as -06:00"
                ));
            }
        }
        let meant = if role == Role::Deadline { readings.last() } else { readings.first() };
        Ok(meant.ok_or_else(unreadable)?.with_time_zone(local).into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str, role: Role) -> Result<String, String> {
        let moment = Clock::new(Some("America/Chicago"))?.read(text, role)?;
        Ok(moment.instant.strftime("%F %T").to_string())
    }

    #[test]
    fn a_zone_is_read_however_it_is_written() {
        for text in [
            "2024-09-24 21:26",
            "9/24/24 9:26 PM",
            "9/24/2024 9:26:00 PM CDT",
            "Tuesday, September 24, 2024 10:26:00 PM EDT",
            "2024-09-25T02:26:00Z",
            "2024-09-25 02:26:00.000000000 Z",
            "2024-09-24 19:26:00 -0700",
            "2024-09-24 19:26 -07:00",
            "2024-09-25T07:56+05:30",
            "2024-09-25 04:26 UTC+2",
            "2024-09-25 04:26 Europe/Berlin",
            "2024-09-25T04:26+02:00[Europe/Berlin]",
            "Wed Sep 25 04:26:00 2024 +0200",
            "1727231160",
        ] {
            assert_eq!(read(text, Role::Event).as_deref(), Ok("2024-09-25 02:26:00"), "{text}");
        }
    }

    #[test]
    fn what_is_in_doubt_is_refused_by_its_cause() {
        for (text, cause) in [
            ("03/04/2025 10:00", "3 April 2025 or 4 March 2025"),
            ("2025-03-04", "no time of day"),
            ("45559.89", "spreadsheet"),
            ("2025-03-04 10:00 IST", "the zone `IST`"),
            ("2025-03-04 10:00 Mars/Base", "not a date"),
            ("Friday", "not a date"),
        ] {
            assert!(read(text, Role::Event).is_err_and(|it| it.contains(cause)), "{text}");
        }
    }

    #[test]
    fn a_doubtful_hour_or_a_bare_date_favours_the_contestant() {
        assert_eq!(read("2024-11-03 01:30", Role::Event).unwrap(), "2024-11-03 06:30:00");
        assert_eq!(read("2024-11-03 01:30", Role::Deadline).unwrap(), "2024-11-03 07:30:00");
        assert_eq!(read("2024-11-03 01:30 CST", Role::Event).unwrap(), "2024-11-03 07:30:00");
        assert_eq!(read("2024-09-24", Role::Deadline).unwrap(), "2024-09-25 04:59:59");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_is_read_is_saved_and_opened_as_it_was(
            text in r"(2024-03-10|24/9/24|\PC{0,3})[ T]?[0-9]{1,2}:[0-9]{2}( PM|Z|[-+][0-9]{1,4}|\PC{0,3})",
        ) {
            if let Ok(moment) = Clock::new(Some("America/Chicago")).unwrap().read(&text, Role::Event) {
                let opened: Moment = serde_json::from_str(&serde_json::to_string(&moment)?)?;
                prop_assert_eq!((opened, opened.to_string()), (moment, moment.to_string()));
            }
        }
    }
}
