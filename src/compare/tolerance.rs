//! Whether two tokens are numbers close enough to each other, and by how much they are not.

use super::decimal::{Decimal, sum};
use crate::model::Comparison;
use crate::units::{MIB, format_size};

/// In bytes. A longer token is text.
pub const LONGEST_NUMBER: usize = MIB as usize;

/// One tolerance, also as the decimal that its author wrote: the shortest that gives this `f64`.
#[derive(Debug, Clone, Copy)]
struct Bound {
    value: f64,
    significand: i64,
    exponent: i32,
}

impl Bound {
    fn new(value: Option<f64>) -> Option<Self> {
        let value = value.filter(|value| *value >= 0.0)?.abs().min(f64::MAX);
        let text = format!("{value:e}");
        let (digits, exponent) = text.split_once('e')?;
        let digits = digits.replace('.', "");
        let exponent = exponent.parse::<i32>().ok()? - (digits.len() as i32 - 1);
        Some(Self { value, significand: digits.parse().ok()?, exponent })
    }

    /// Whether `|found - expected| <= self × |unit|`.
    fn covers(&self, found: Decimal, expected: Decimal, unit: Decimal) -> bool {
        let margin = unit.scaled(self.significand, self.exponent);
        sum(&[margin, found, expected.negated()]).significand >= 0
            && sum(&[margin, found.negated(), expected]).significand >= 0
    }

    /// Gives the error with as many digits as it takes to show it above the bound.
    fn exceeded_by(&self, error: f64, kind: &str) -> String {
        let shown = (2..15)
            .filter_map(|places| format!("{error:.places$e}").parse::<f64>().ok())
            .find(|rounded| rounded.is_finite() && *rounded > self.value);
        match shown {
            Some(error) => format!("{kind} error {} > {}", short(error), short(self.value)),
            None => format!("{kind} error > {}", short(self.value)),
        }
    }
}

#[derive(Debug)]
pub struct Tolerance {
    absolute: Option<Bound>,
    relative: Option<Bound>,
    allows_rounding: bool,
}

impl Tolerance {
    pub fn of(comparison: &Comparison) -> Option<Self> {
        let absolute = Bound::new(comparison.absolute_tolerance);
        let relative = Bound::new(comparison.relative_tolerance);
        (comparison.mode.takes_tolerance() && (absolute.is_some() || relative.is_some()))
            .then_some(Self { absolute, relative, allows_rounding: comparison.allows_rounding })
    }

    pub fn accepts(&self, found: &[u8], expected: &[u8]) -> bool {
        self.clearly_accepts(found, expected)
            || self.exactly_accepts(found, expected)
            || (self.allows_rounding && self.accepts_as_doubles(found, expected))
    }

    fn allowed(&self, expected: f64) -> f64 {
        let value = |bound: Option<Bound>| bound.map_or(0.0, |bound| bound.value);
        value(self.absolute).max(value(self.relative) * expected.abs())
    }

    fn accepts_as_doubles(&self, found: &[u8], expected: &[u8]) -> bool {
        let double = |token: &[u8]| {
            number(token)?;
            str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
        };
        let doubles = double(found).zip(double(expected));
        doubles.is_some_and(|(found, expected)| (found - expected).abs() <= self.allowed(expected))
    }

    /// The quick way, for errors that stay within the tolerance however `f64` has rounded.
    fn clearly_accepts(&self, found: &[u8], expected: &[u8]) -> bool {
        const ROUNDING: f64 = 8.0 * f64::EPSILON;
        let (Some(found), Some(expected)) = (short_float(found), short_float(expected)) else {
            return false;
        };
        let doubt = (found.abs() + expected.abs()) * ROUNDING + f64::MIN_POSITIVE;
        (found - expected).abs() + doubt < self.allowed(expected) * (1.0 - ROUNDING)
    }

    fn exactly_accepts(&self, found: &[u8], expected: &[u8]) -> bool {
        let (Some(found), Some(expected)) = (number(found), number(expected)) else { return false };
        self.absolute.is_some_and(|bound| bound.covers(found, expected, Decimal::ONE))
            || self.relative.is_some_and(|bound| bound.covers(found, expected, expected))
    }

    /// Why `found` was not accepted, if `expected` is a number.
    pub fn explain(&self, found: &[u8], expected: &[u8]) -> Option<String> {
        let expected_number = Decimal::parse(expected)?;
        let Some(found_number) = Decimal::parse(found) else {
            return Some("that is not a number".to_owned());
        };
        if found.len().max(expected.len()) > LONGEST_NUMBER {
            let limit = format_size(LONGEST_NUMBER as u64);
            return Some(format!("a number longer than {limit} is compared as text"));
        }
        let error = sum(&[found_number, expected_number.negated()]).to_f64().abs();
        let size = sum(&[expected_number]).to_f64().abs();
        let absolute = self.absolute.map(|bound| bound.exceeded_by(error, "absolute"));
        let relative = self.relative.map(|bound| bound.exceeded_by(error / size, "relative"));
        Some([absolute, relative].into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

pub fn same_number(found: &[u8], expected: &[u8]) -> bool {
    let numbers = number(found).zip(number(expected));
    numbers.is_some_and(|(found, expected)| sum(&[found, expected.negated()]).significand == 0)
}

fn number(token: &[u8]) -> Option<Decimal<'_>> {
    Decimal::parse(token).filter(|_| token.len() <= LONGEST_NUMBER)
}

/// The parser's grammar is that of [`Decimal`] but for `inf` and `nan`, and no token this short passes
/// its limits. Subnormal numbers are left out since they are rounded more coarsely.
fn short_float(token: &[u8]) -> Option<f64> {
    const LONGEST: usize = 32;
    if token.len() > LONGEST {
        return None;
    }
    let value: f64 = fast_float2::parse(token).ok()?;
    (value.is_normal() || value == 0.0).then_some(value)
}

fn short(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}
