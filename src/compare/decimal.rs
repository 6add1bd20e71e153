//! Decimal numbers as written, and sums of them whose sign is exact.

/// Far beyond any real number, and short enough that sums of exponents fit an `i128`.
const MOST_EXPONENT_DIGITS: usize = 30;

/// `factor` × the digits × 10^`exponent`, with the point between `whole` and `fraction`.
#[derive(Debug, Clone, Copy)]
pub struct Decimal<'a> {
    factor: i64,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i128,
}

/// `significand` × 10^`exponent`.
#[derive(Debug, Clone, Copy)]
pub struct Scientific {
    pub significand: i128,
    pub exponent: i128,
}

impl Scientific {
    pub fn to_f64(self) -> f64 {
        format!("{}e{}", self.significand, self.exponent).parse().unwrap_or(f64::NAN)
    }
}

impl<'a> Decimal<'a> {
    pub const ONE: Self = Self { factor: 1, whole: b"1", fraction: b"", exponent: 0 };

    /// A sign, digits with at most one point among them, and an exponent; only digits are required.
    pub fn parse(token: &'a [u8]) -> Option<Self> {
        let (factor, rest) = split_sign(token);
        let (whole, rest) = split_digits(rest);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), split_digits);
        let exponent = match rest {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => parse_exponent(exponent)?,
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then_some(Self { factor, whole, fraction, exponent })
    }

    pub fn negated(self) -> Self {
        Self { factor: -self.factor, ..self }
    }

    /// The magnitude times `significand` × 10^`exponent`, for a number that is not yet scaled.
    pub fn scaled(self, significand: i64, exponent: i32) -> Self {
        Self { factor: significand, exponent: self.exponent + i128::from(exponent), ..self }
    }

    /// The highest power of ten below `power` that has a digit.
    fn next_power(&self, power: i128) -> Option<i128> {
        let highest = self.exponent + self.whole.len() as i128 - 1;
        let lowest = self.exponent - self.fraction.len() as i128;
        (power > lowest).then(|| highest.min(power - 1))
    }

    fn share_at(&self, power: i128) -> i128 {
        let index = usize::try_from(self.exponent + self.whole.len() as i128 - 1 - power).ok();
        let digit = index.and_then(|index| {
            self.whole.get(index).or_else(|| self.fraction.get(index - self.whole.len()))
        });
        digit.map_or(0, |digit| i128::from(digit - b'0') * i128::from(self.factor))
    }
}

/// Adds from the highest digit down, until the digits left are too small to matter: they add less
/// than the sum of the factors, which is below 10^20. The sign is exact, and so are 16 digits.
/// A gap between exponents is jumped or ends the sum, so `1e999999999` costs no more than `1`.
pub fn sum(terms: &[Decimal]) -> Scientific {
    const SETTLED: i128 = 10_i128.pow(36);
    let (mut significand, mut power) = (0_i128, i128::MAX);
    while significand.abs() < SETTLED
        && let Some(next) = terms.iter().filter_map(|term| term.next_power(power)).max()
    {
        power = if significand == 0 { next } else { power - 1 };
        significand =
            significand * 10 + terms.iter().map(|term| term.share_at(power)).sum::<i128>();
    }
    Scientific { significand, exponent: power }
}

fn split_sign(text: &[u8]) -> (i64, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, text),
    }
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}

fn parse_exponent(text: &[u8]) -> Option<i128> {
    let (sign, rest) = split_sign(text);
    let (digits @ [_, ..], []) = split_digits(rest) else { return None };
    let significant = digits.iter().skip_while(|&&digit| digit == b'0');
    (significant.clone().count() <= MOST_EXPONENT_DIGITS).then(|| {
        i128::from(sign) * significant.fold(0, |value, digit| value * 10 + i128::from(digit - b'0'))
    })
}
