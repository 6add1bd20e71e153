//! Numbers and lists of the kinds that programs get wrong.

use fastrand::Rng;

use super::rules::is_prime;

/// The least and the most that a value may be.
pub type Limits = (i64, i64);

/// How one number is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pick {
    Lowest,
    Highest,
    /// Within this much of zero, or of the limit nearest to it.
    Small(i64),
    NearHighest,
    NearEitherEnd,
    Uniform,
    /// Each number of digits is as likely.
    AnyMagnitude,
    /// A prime, or at or beside a power, a square or a pattern of digits.
    Notable,
    /// Mostly one of the largest.
    PowerOfTwo,
    /// At or beside another value, or a sum or product of two.
    Echo,
    /// Any of the others, anew each time.
    Mixed,
}

/// How a list's numbers stand to each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pattern {
    Independent,
    Equal,
    NearlyEqual,
    FewValues,
    MostlyOne,
    Rising,
    Falling,
    Mountain,
    /// One up or down at each step.
    Counting,
    Periodic,
    Runs,
    /// All equal but one.
    Outlier,
    Mirrored,
    Multiples,
    /// The least value for a while, as zeros in front are.
    Padded,
}

impl Pattern {
    pub fn any(random: &mut Rng) -> Self {
        use Pattern::*;
        const OTHERS: [Pattern; 14] = [
            Equal,
            NearlyEqual,
            FewValues,
            MostlyOne,
            Rising,
            Falling,
            Mountain,
            Counting,
            Periodic,
            Runs,
            Outlier,
            Mirrored,
            Multiples,
            Padded,
        ];
        OTHERS[random.usize(..OTHERS.len())]
    }
}

pub fn one_of<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}

fn notable(most: i64, random: &mut Rng) -> i64 {
    let digits = most.max(1).ilog10();
    let power = 10_i64.pow(if random.bool() {
        digits.saturating_sub(random.u32(..2))
    } else {
        random.u32(..=digits)
    });
    let exact = match random.u8(..9) {
        0 => power,
        1 | 2 => power.saturating_mul(random.i64(1..=9)),
        3 => power / 10 * random.i64(10..=40),
        4 => {
            let bits = most.max(1).ilog2();
            1 << if random.bool() {
                bits.saturating_sub(random.u32(..3))
            } else {
                random.u32(..=bits)
            }
        }
        5 => Pick::AnyMagnitude.draw((1, most.max(1).isqrt()), &[], random).pow(2),
        6 => power / 9 * random.i64(1..=9),
        // Many divisors, or the power of one.
        7 => {
            let only = random.bool().then(|| random.i64(2..=13));
            let factors = (0..random.u32(1..=most.max(2).ilog2()))
                .map(|_| only.unwrap_or_else(|| random.i64(2..=7)));
            Vec::from_iter(factors)
                .into_iter()
                .fold(1_i64, |it, by| it.checked_mul(by).filter(|&it| it <= most).unwrap_or(it))
        }
        _ => {
            let start = one_of(random, [most, power]);
            return (2..=start).rev().find(|&it| is_prime(it)).unwrap_or(2);
        }
    };
    exact.saturating_add(one_of(random, [0, 0, 0, -1, -1, 1, -2]))
}

fn echo(others: &[i64], random: &mut Rng) -> Option<i64> {
    let (a, b) = (*random.choice(others)?, *random.choice(others)?);
    let exact = match random.u8(..10) {
        0 => a.saturating_add(b),
        1 => a.saturating_sub(b),
        2 => a.saturating_mul(b),
        3 => a.saturating_mul(random.i64(2..=4)),
        4 => a / 2,
        5 => a.saturating_neg(),
        _ => a,
    };
    Some(exact.saturating_add(one_of(random, [0, 0, 0, 1, -1])))
}

impl Pick {
    pub fn any(random: &mut Rng) -> Self {
        use Pick::*;
        let small = Small(one_of(random, [1, 2, 3, 5, 10, 10, 20, 100]));
        let usual = [small, small, small, small, Uniform, Uniform, AnyMagnitude, Mixed, Mixed];
        match random.u8(..16) {
            at @ ..9 => usual[usize::from(at)],
            _ => one_of(
                random,
                [Lowest, Highest, NearHighest, NearEitherEnd, Notable, Notable, Echo],
            ),
        }
    }

    /// `others` are values that it may echo.
    pub fn draw(self, (low, high): Limits, others: &[i64], random: &mut Rng) -> i64 {
        if low >= high {
            return low;
        }
        let (centre, most) = (0.clamp(low, high), low.abs().max(high.abs()));
        let signed = |it: i64, random: &mut Rng| {
            if low < 0 && (high <= 0 || random.bool()) { it.saturating_neg() } else { it }
        };
        let wanted = match self {
            Self::Lowest => Some(low),
            Self::Highest => Some(high),
            Self::Small(reach) => {
                Some(random.i64(low.max(centre - reach)..=high.min(centre + reach)))
            }
            Self::NearHighest => Some(random.i64(low.max(high - 3)..=high)),
            Self::NearEitherEnd => Some(one_of(random, [low, low, low + 1, high - 1, high, high])),
            Self::Uniform => None,
            Self::AnyMagnitude => {
                let reach = (high - centre).max(centre - low);
                let bits = random.u32(..=reach.ilog2());
                let away = random.i64((1 << bits) - 1..=reach.min(i64::MAX >> (62 - bits)));
                Some(centre + signed(away, random))
            }
            Self::Notable => Some(signed(notable(most, random), random)),
            Self::PowerOfTwo => {
                let (bits, any) = (most.max(1).ilog2(), random.u32(..64));
                let bits = one_of(random, [bits, bits, bits.saturating_sub(1), 32, any]).min(bits);
                Some(signed(1 << bits, random))
            }
            Self::Echo => echo(others, random),
            Self::Mixed => Some(Self::any(random).draw((low, high), others, random)),
        };
        wanted.filter(|it| (low..=high).contains(it)).unwrap_or_else(|| random.i64(low..=high))
    }
}

/// One value for each of `limits`. A pattern may take some past theirs.
pub fn list(
    (pick, pattern): (Pick, Pattern),
    limits: &[Limits],
    others: &[i64],
    random: &mut Rng,
) -> Vec<i64> {
    let mut values = Vec::from_iter(limits.iter().map(|&it| pick.draw(it, others, random)));
    let (count, Some(&(low, high))) = (values.len(), limits.last()) else { return values };
    let last = values[count - 1];
    let few = Vec::from_iter((0..random.usize(2..=4)).map(|_| values[random.usize(..count)]));
    let mut each = |value: &mut dyn FnMut(usize, i64, &mut Rng) -> i64| {
        values.iter_mut().enumerate().for_each(|(at, it)| *it = value(at, *it, random));
    };
    match pattern {
        Pattern::Independent => {}
        Pattern::Equal => values.fill(last),
        Pattern::NearlyEqual => each(&mut |_, _, random| last + random.i64(-1..=1)),
        Pattern::FewValues => each(&mut |_, _, random| few[random.usize(..few.len())]),
        Pattern::MostlyOne => {
            each(&mut |_, own, random| if random.u8(..4) == 0 { own } else { last })
        }
        Pattern::Periodic => each(&mut |at, _, _| few[at % few.len()]),
        Pattern::Runs => {
            let length = count.div_ceil(few.len());
            each(&mut |at, _, _| few[at / length]);
        }
        Pattern::Padded if pick == Pick::PowerOfTwo && count > 1 => {
            values[..1 << (count - 1).ilog2()].fill(0.clamp(low, high));
        }
        Pattern::Padded => values[..random.usize(..count)].fill(0.clamp(low, high)),
        Pattern::Multiples => each(&mut |_, own, _| own - own % (2 + last.rem_euclid(9))),
        Pattern::Counting => {
            let start = last.min(high - count as i64 + 1).max(low);
            each(&mut |at, _, _| low + (start - low + at as i64) % (high - low + 1).max(1));
            if random.bool() {
                values.reverse();
            }
        }
        Pattern::Rising => values.sort_unstable(),
        Pattern::Falling => values.sort_unstable_by(|a, b| b.cmp(a)),
        Pattern::Mountain => {
            let (up, down) = values.split_at_mut(count / 2);
            up.sort_unstable();
            down.sort_unstable_by(|a, b| b.cmp(a));
        }
        Pattern::Outlier => {
            values.fill(last);
            let anywhere = random.usize(..count);
            let at = one_of(random, [0, count - 1, anywhere]);
            values[at] = Pick::Mixed.draw(limits[at], others, random);
        }
        Pattern::Mirrored => (0..count / 2).for_each(|at| values[count - 1 - at] = values[at]),
    }
    values
}

/// Moves sorted values as little as it takes for each to lie `gap` above the one before.
pub fn spread(values: &mut [i64], gap: i64, high: i64) {
    for at in 1..values.len() {
        values[at] = values[at].max(values[at - 1].saturating_add(gap));
    }
    let mut most = high;
    for value in values.iter_mut().rev() {
        *value = (*value).min(most);
        most = value.saturating_sub(gap);
    }
}
