//! What a program may use.

use std::time::Duration;

use crate::units::MIB;

/// CPU time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TimeLimit {
    Stated(Duration),
    /// The slowest time that must pass, times [`Timing::headroom`], rounded up to a multiple of
    /// [`Timing::resolution`].
    ToDerive,
    Derived(Duration),
}

impl TimeLimit {
    pub const USUAL: Duration = Duration::from_secs(2);

    pub fn known(self) -> Option<Duration> {
        match self {
            Self::Stated(time) | Self::Derived(time) => Some(time),
            Self::ToDerive => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    pub time: TimeLimit,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
    /// CPU time for one run of a checker, validator or generator.
    pub jury_time: Duration,
    /// The setting that would change `jury_time`.
    pub jury_time_key: &'static str,
    /// The size of a submission's source.
    pub code: Option<u64>,
}

impl Limits {
    /// To follow the words that a jury's program ran out of time.
    pub fn jury_time_remedy(&self) -> String {
        format!("; if it needs longer, raise {}", self.jury_time_key)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: TimeLimit::Stated(TimeLimit::USUAL),
            memory: 512 * MIB,
            output: 64 * MIB,
            jury_time: Duration::from_secs(30),
            jury_time_key: "jury_time_limit under [defaults] in judge.toml",
            code: None,
        }
    }
}

/// How the time limit relates to the jury's solutions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    pub headroom: f64,
    pub resolution: Duration,
    /// A solution that must be too slow should take this many times the limit.
    pub margin: f64,
}

impl Timing {
    pub const CEILING: Duration = Duration::from_secs(60);
}

impl Default for Timing {
    fn default() -> Self {
        Self { headroom: 2.0, resolution: Duration::from_secs(1), margin: 1.5 }
    }
}
