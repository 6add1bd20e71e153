//! An instant, with the offset of the clocks on which it is shown.

use std::cmp::Ordering;
use std::fmt;

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Saved as RFC 3339, so that it reads the same on a machine in any zone.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub instant: Timestamp,
    offset: Offset,
}

impl From<ZonedDateTime> for Moment {
    fn from(zoned: ZonedDateTime) -> Self {
        Self { instant: zoned.timestamp(), offset: zoned.offset() }
    }
}

impl Moment {
    pub fn millis_since(self, earlier: Self) -> i64 {
        self.instant.as_millisecond() - earlier.instant.as_millisecond()
    }

    /// The same by the clocks on the wall, which may have been put back or forward in between.
    pub fn wall_millis_since(self, earlier: Self) -> i64 {
        self.millis_since(earlier)
            + i64::from(self.offset.seconds() - earlier.offset.seconds()) * 1000
    }

    fn parse(text: &str) -> Option<Self> {
        let offset = Pieces::parse(text).ok()?.to_numeric_offset()?;
        Some(Self { instant: text.parse().ok()?, offset })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wall = self.offset.to_datetime(self.instant);
        let format = if wall.second() == 0 { "%F %H:%M" } else { "%F %T" };
        write!(out, "{}", wall.strftime(format))
    }
}

impl Ord for Moment {
    fn cmp(&self, other: &Self) -> Ordering {
        self.instant.cmp(&other.instant)
    }
}

impl PartialOrd for Moment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Moment {
    fn eq(&self, other: &Self) -> bool {
        self.instant == other.instant
    }
}

impl Eq for Moment {}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.instant.display_with_offset(self.offset))
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("a time must be like 2025-03-07T23:59:00+01:00"))
    }
}
