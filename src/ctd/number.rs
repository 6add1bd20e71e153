//! Values, with exact arithmetic. Most numbers fit in a machine word, and never allocate.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::{Outcome, give_up, mistake};
use crate::text::excerpt;

const MOST_DIGITS: usize = 1_200_000;
const MOST_BITS: u64 = 1 << 22;
/// Reducing a larger denominator costs more than it saves.
const MOST_REDUCED_BITS: u64 = 1 << 13;
const WORD_DIGITS: usize = 18;

#[derive(Debug, Clone)]
pub enum Value {
    Integer(i64),
    /// Never one that fits in the above.
    BigInteger(Arc<BigInt>),
    /// Its digits, and how many of them follow the point.
    Decimal(i64, u8),
    Fraction(Arc<Fraction>),
    Text(Arc<Vec<u8>>),
}

/// The denominator is positive.
#[derive(Debug, Clone)]
pub struct Fraction(BigInt, BigInt);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

fn too_large<T>() -> Outcome<T> {
    give_up(format!("a number has more than {MOST_DIGITS} digits"))
}

fn word(digits: &[u8], start: i64) -> i64 {
    digits.iter().fold(start, |value, digit| value * 10 + i64::from(digit - b'0'))
}

fn big(digits: &[u8], is_negative: bool) -> Outcome<BigInt> {
    if digits.len() > MOST_DIGITS {
        return too_large();
    }
    let value = BigInt::parse_bytes(digits, 10).unwrap_or_default();
    Ok(if is_negative { -value } else { value })
}

impl Value {
    pub fn text(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Text(Arc::new(bytes.into()))
    }

    #[inline]
    pub fn integer(is_negative: bool, digits: &[u8]) -> Outcome<Self> {
        if digits.len() > WORD_DIGITS {
            return Self::of_big(big(digits, is_negative)?);
        }
        Ok(Self::Integer(if is_negative { -word(digits, 0) } else { word(digits, 0) }))
    }

    /// `exponent` is its digits with any sign, or empty.
    pub fn float(is_negative: bool, whole: &[u8], part: &[u8], exponent: &[u8]) -> Outcome<Self> {
        if exponent.is_empty() && whole.len() + part.len() <= WORD_DIGITS {
            let digits = word(part, word(whole, 0));
            return Ok(Self::Decimal(if is_negative { -digits } else { digits }, part.len() as u8));
        }
        let exponent = match String::from_utf8_lossy(exponent).parse::<i32>() {
            _ if exponent.is_empty() => 0,
            Ok(exponent) if exponent.unsigned_abs() as usize <= MOST_DIGITS => i64::from(exponent),
            _ => return too_large(),
        };
        let (digits, shift) =
            (big(&[whole, part].concat(), is_negative)?, exponent - part.len() as i64);
        let scale = BigInt::from(10).pow(shift.unsigned_abs() as u32);
        if shift < 0 {
            Self::of_fraction(digits, scale)
        } else {
            Self::of_fraction(digits * scale, 1.into())
        }
    }

    fn of_big(value: BigInt) -> Outcome<Self> {
        match i64::try_from(&value) {
            Ok(small) => Ok(Self::Integer(small)),
            Err(_) if value.bits() > MOST_BITS => too_large(),
            Err(_) => Ok(Self::BigInteger(Arc::new(value))),
        }
    }

    fn of_fraction(mut above: BigInt, mut below: BigInt) -> Outcome<Self> {
        if below.sign() == Sign::Minus {
            (above, below) = (-above, -below);
        }
        if below.bits() <= MOST_REDUCED_BITS {
            let common = below.gcd(&(&above % &below));
            (above, below) = (above / &common, below / common);
        }
        if above.bits().max(below.bits()) > MOST_BITS {
            return too_large();
        }
        let small = i64::try_from(&above).ok().zip(i64::try_from(&below).ok());
        let decimal = small.and_then(|(above, below)| {
            let places = (0..=WORD_DIGITS as u32).find(|&it| 10_i64.pow(it) % below == 0)?;
            Some(Self::Decimal(above.checked_mul(10_i64.pow(places) / below)?, places as u8))
        });
        Ok(decimal.unwrap_or_else(|| Self::Fraction(Arc::new(Fraction(above, below)))))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::BigInteger(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn bytes(&self) -> Outcome<&[u8]> {
        match self {
            Self::Text(bytes) => Ok(bytes),
            number => mistake(format!("{number} is a number, where a string is needed")),
        }
    }

    /// The memory that it holds beside itself.
    #[inline]
    pub fn weight(&self) -> usize {
        const BOX: usize = 64;
        match self {
            Self::Integer(_) | Self::Decimal(..) => 0,
            Self::BigInteger(value) => BOX + value.bits() as usize / 8,
            Self::Fraction(value) => BOX + (value.0.bits() + value.1.bits()) as usize / 8,
            Self::Text(bytes) => BOX + bytes.len(),
        }
    }

    fn small(&self) -> Option<(i128, i128)> {
        match *self {
            Self::Integer(value) => Some((value.into(), 1)),
            Self::Decimal(digits, places) => {
                Some((digits.into(), 10_i64.pow(places.into()).into()))
            }
            _ => None,
        }
    }

    fn fraction(&self) -> Option<Fraction> {
        match self {
            Self::BigInteger(value) => Some(Fraction((**value).clone(), 1.into())),
            Self::Fraction(value) => Some((**value).clone()),
            _ => self.small().map(|(above, below)| Fraction(above.into(), below.into())),
        }
    }

    #[inline]
    pub fn apply(&self, operator: Operator, other: &Self) -> Outcome<Self> {
        if let (&Self::Integer(left), &Self::Integer(right)) = (self, other) {
            let result = match operator {
                Operator::Add => left.checked_add(right),
                Operator::Subtract => left.checked_sub(right),
                Operator::Multiply => left.checked_mul(right),
                Operator::Divide => left.checked_div(right),
                Operator::Remainder => left.checked_rem(right),
                Operator::Power => u32::try_from(right).ok().and_then(|it| left.checked_pow(it)),
            };
            if let Some(result) = result {
                return Ok(Self::Integer(result));
            }
        }
        self.apply_exactly(operator, other)
    }

    fn apply_exactly(&self, operator: Operator, other: &Self) -> Outcome<Self> {
        let (Some(Fraction(a, b)), Some(Fraction(c, d))) = (self.fraction(), other.fraction())
        else {
            return mistake("strings can only be compared");
        };
        let is_whole = self.is_integer() && other.is_integer();
        let (above, below) = match operator {
            Operator::Add => (a * &d + c * &b, b * d),
            Operator::Subtract => (a * &d - c * &b, b * d),
            Operator::Multiply => (a * c, b * d),
            Operator::Remainder if !is_whole => return mistake("% takes integers"),
            Operator::Divide | Operator::Remainder if c == BigInt::ZERO => {
                return mistake("this divides by zero");
            }
            Operator::Remainder => (a % c, b),
            Operator::Divide if is_whole => (a / c, b),
            Operator::Divide => (a * d, b * c),
            Operator::Power => {
                let Some(exponent) = u64::try_from(&c).ok().filter(|_| other.is_integer()) else {
                    return mistake(format!(
                        "the exponent {other} is no integer from 0 to 2^64 - 1"
                    ));
                };
                if (a.bits().max(b.bits()) - 1).saturating_mul(exponent) > MOST_BITS {
                    return too_large();
                }
                // Only 0, 1 and -1 get here with a larger one, and for those its parity is all.
                let exponent = exponent.min(2 * MOST_BITS + exponent % 2) as u32;
                (a.pow(exponent), b.pow(exponent))
            }
        };
        if is_whole { Self::of_big(above) } else { Self::of_fraction(above, below) }
    }

    fn compare_exactly(&self, other: &Self) -> Ordering {
        if let Some(((a, b), (c, d))) = self.small().zip(other.small()) {
            return (a * d).cmp(&(c * b));
        }
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::BigInteger(left), Self::BigInteger(right)) => left.cmp(right),
            (Self::BigInteger(left), Self::Integer(_)) => left.sign().cmp(&Sign::NoSign),
            (Self::Integer(_), Self::BigInteger(right)) => Sign::NoSign.cmp(&right.sign()),
            _ => match self.fraction().zip(other.fraction()) {
                Some((Fraction(a, b), Fraction(c, d))) => (a * d).cmp(&(c * b)),
                None => self.is_text().cmp(&other.is_text()),
            },
        }
    }
}

/// By value, and numbers before strings.
impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            _ => self.compare_exactly(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// Short enough for a message.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(bytes) => write!(out, "\"{}\"", excerpt(bytes, 40)),
            _ if self.weight() > 128 => write!(out, "a number of over 150 digits"),
            Self::Integer(value) | Self::Decimal(value, 0) => write!(out, "{value}"),
            Self::BigInteger(value) => write!(out, "{value}"),
            &Self::Decimal(digits, places) => {
                let (sign, places) = (if digits < 0 { "-" } else { "" }, usize::from(places));
                let digits = format!("{:01$}", digits.unsigned_abs(), places + 1);
                let (whole, part) = digits.split_at(digits.len() - places);
                write!(out, "{sign}{whole}.{part}")
            }
            Self::Fraction(value) if value.1 == 1.into() => write!(out, "{}", value.0),
            Self::Fraction(value) => write!(out, "{}/{}", value.0, value.1),
        }
    }
}
