//! The specification's rules in big integers, sharing no code with `judge`.

use num_bigint::{BigInt, BigUint};

use super::cases::{Flags, Number};

/// Every number is counted in units of 10^-`PLACES`.
const PLACES: i32 = 1100;

fn is_space(byte: &u8) -> bool {
    b" \x0c\n\r\t\x0b".contains(byte)
}

fn pieces<'a>(flags: &Flags, text: &'a [u8]) -> Vec<&'a [u8]> {
    let runs = text.chunk_by(|a, b| is_space(a) == is_space(b));
    runs.filter(|run| flags.space_sensitive || !is_space(&run[0])).collect()
}

fn power(exponent: i32) -> BigUint {
    BigUint::from(10_u8).pow(u32::try_from(exponent).expect("no case is that fine"))
}

fn number(token: &[u8]) -> Option<BigInt> {
    let text = str::from_utf8(token).ok()?;
    let (significand, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = significand.strip_prefix(['+', '-']).unwrap_or(significand);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits =
        Some(format!("{whole}{fraction}")).filter(|it| it.bytes().all(|it| it.is_ascii_digit()))?;
    let (digits, exponent): (BigUint, i32) = (digits.parse().ok()?, exponent.parse().ok()?);
    let size = BigInt::from(digits * power(PLACES + exponent - fraction.len() as i32));
    Some(if text.starts_with('-') { -size } else { size })
}

/// By how much the error stays within the wider tolerance; below zero if it doesn't.
fn slack(flags: &Flags, found: &BigInt, expected: &BigInt) -> Option<BigInt> {
    let share = |Number(digits, exponent), of: &BigUint| of * digits as u128 / power(-exponent);
    let absolute = flags.absolute.map(|it| share(it, &power(PLACES)));
    let relative = flags.relative.map(|it| share(it, expected.magnitude()));
    Some(
        BigInt::from(absolute.max(relative)?)
            - BigInt::from((found - expected).magnitude().clone()),
    )
}

pub fn accepts(flags: &Flags, output: &[u8], answer: &[u8]) -> bool {
    let has_tolerance = flags.absolute.or(flags.relative).is_some();
    let matches = |(found, expected): (&&[u8], &&[u8])| match number(expected) {
        Some(expected) if has_tolerance => {
            number(found).and_then(|found| slack(flags, &found, &expected)) >= Some(BigInt::ZERO)
        }
        _ if flags.case_sensitive => found == expected,
        _ => found.eq_ignore_ascii_case(expected),
    };
    let (found, expected) = (pieces(flags, output), pieces(flags, answer));
    found.len() == expected.len() && found.iter().zip(&expected).all(matches)
}

pub struct Flaw {
    pub name: &'static str,
    /// The specification allows doubles, so what they accept stands.
    pub is_rounding: bool,
}

/// Why a validator that uses C's strings, `scanf` and doubles may get this case wrong.
pub fn flaw(flags: &Flags, output: &[u8], answer: &[u8]) -> Option<Flaw> {
    let pairs = pieces(flags, output).into_iter().zip(pieces(flags, answer));
    pairs.filter(|(found, expected)| found != expected).find_map(|(found, expected)| {
        let either = |test: &dyn Fn(&str) -> bool| {
            [found, expected].iter().any(|it| test(&String::from_utf8_lossy(it).to_lowercase()))
        };
        if either(&|it| it.contains('\0')) {
            return Some(Flaw { name: "a token holds NUL", is_rounding: false });
        }
        flags.absolute.or(flags.relative)?;
        if either(&|it| it.starts_with("0x") || it.ends_with('e') || it.ends_with("e+")) {
            return Some(Flaw { name: "a token is like `0x10` or `1e`", is_rounding: false });
        }
        let (found, expected) = (number(found)?, number(expected)?);
        let size = found.magnitude() + expected.magnitude();
        let slack = slack(flags, &found, &expected).filter(|slack| *slack >= BigInt::ZERO)?;
        let is_rounded_out = found != expected && slack.magnitude() << 51 <= size;
        (is_rounded_out || size > power(PLACES + 308)).then_some(Flaw {
            name: "within the tolerance, by less than doubles can tell",
            is_rounding: true,
        })
    })
}
