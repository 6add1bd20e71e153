//! Outputs that are nearly their answers: one hard pair of tokens among easy ones.

use fastrand::Rng;

/// `digits` × 10^`exponent`.
#[derive(Clone, Copy)]
pub struct Number(pub i128, pub i32);

pub struct Flags {
    pub case_sensitive: bool,
    pub space_sensitive: bool,
    pub absolute: Option<Number>,
    pub relative: Option<Number>,
}

impl Flags {
    pub fn all() -> Vec<Self> {
        let [zero, half, milli, micro, nano] =
            [(0, 0), (5, -1), (1, -3), (1, -6), (25, -10)].map(|(a, b)| Some(Number(a, b)));
        let tolerances = [
            (None, None),
            (zero, zero),
            (half, None),
            (micro, None),
            (None, half),
            (None, micro),
            (micro, micro),
            (nano, nano),
            (milli, micro),
            (nano, milli),
        ];
        let with_switches = |(absolute, relative)| {
            [(false, false), (false, true), (true, false), (true, true)].map(
                |(case_sensitive, space_sensitive)| Self {
                    case_sensitive,
                    space_sensitive,
                    absolute,
                    relative,
                },
            )
        };
        tolerances.into_iter().flat_map(with_switches).collect()
    }

    pub fn words(&self) -> Vec<String> {
        let text = |it: Option<Number>| it.map(|Number(digits, power)| format!("{digits}e{power}"));
        let tolerances = match (text(self.absolute), text(self.relative)) {
            (absolute, relative) if absolute == relative => vec![("float", absolute)],
            (absolute, relative) => {
                vec![("float_absolute", absolute), ("float_relative", relative)]
            }
        };
        let mut words = Vec::new();
        words.extend(self.case_sensitive.then(|| "case_sensitive".to_owned()));
        words.extend(self.space_sensitive.then(|| "space_change_sensitive".to_owned()));
        for (name, value) in tolerances {
            words.extend(value.into_iter().flat_map(|value| [format!("{name}_tolerance"), value]));
        }
        words
    }
}

pub struct Case {
    pub output: Vec<u8>,
    pub answer: Vec<u8>,
}

const ODD: [&str; 40] = [
    "0",
    "-0",
    "+0.0",
    "0e5",
    "1",
    "1.",
    "+1",
    "01",
    "1e0",
    "1E+0",
    "10e-1",
    ".1e1",
    "1.e0",
    "16",
    "0x10",
    "0X1p4",
    "1e",
    "1e+",
    "1f",
    "1,0",
    "1.0.0",
    "1_0",
    "--1",
    ".",
    "-",
    "e1",
    "inf",
    "INF",
    "-inf",
    "infinity",
    "nan",
    "NaN",
    "1e999",
    "10e998",
    "1e-999",
    "1e308",
    "5e-324",
    "1d0",
    "１",
    "1e00000000000000000000",
];
const LETTERS: &[u8] = b"azAZyY@[`{1.\x00\x01\x1c\x7f\x85\xa0\xc9\xe9\xff";
const SPACES: [&str; 9] = [" ", " ", "\n", "\n", "\t", "\r", "\r\n", "\x0b", "\x0c"];

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn spell(Number(digits, power): Number, random: &mut Rng) -> Vec<u8> {
    let exponent = if random.bool() { 0 } else { power + random.i32(-3..25) };
    let (zeros, places) = ((power - exponent).max(0) as usize, (exponent - power).max(0) as usize);
    let text = format!("{:0>places$}{}", digits.abs(), "0".repeat(zeros));
    let (whole, fraction) = text.split_at(text.len() - places);
    let sign = if digits < 0 { "-" } else { pick(random, &["", "", "", "+"]) };
    let lead = pick(random, &["", "", "0", "00"]);
    let point = if places > 0 || random.bool() { "." } else { "" };
    let trail = if point.is_empty() { "" } else { pick(random, &["", "", "000"]) };
    let exponent = match random.u8(..3) {
        _ if exponent == 0 => String::new(),
        0 => format!("E{exponent:+03}"),
        _ => format!("e{exponent}"),
    };
    format!("{sign}{lead}{whole}{point}{fraction}{trail}{exponent}").into_bytes()
}

/// An error of the tolerance, give or take a share of it from a half down to 10^-12, or nothing.
fn near_the_tolerance(flags: &Flags, random: &mut Rng) -> [Vec<u8>; 2] {
    let size = 10_i128.pow(random.u32(..10));
    let answer = Number(random.i128(-size..=size), random.i32(-8..3));
    let relative = flags.relative.map(|it| Number(it.0 * answer.0.abs(), it.1 + answer.1));
    let margin =
        if random.bool() { flags.absolute.or(relative) } else { relative.or(flags.absolute) };
    let margin = margin.unwrap_or(Number(0, answer.1));
    let finer = random.i32(..).rem_euclid(13);
    let unit = answer.1.min(margin.1 - finer);
    let in_units = |it: Number| it.0 * 10_i128.pow((it.1 - unit) as u32);
    let beyond = random.i128(-5..=5) * (in_units(margin) / 10_i128.pow(finer as u32 + 1)).max(1);
    let error = (in_units(margin) + beyond) * pick(random, &[-1, 1]);
    [spell(Number(in_units(answer) + error, unit), random), spell(answer, random)]
}

fn hard_pair(flags: &Flags, random: &mut Rng) -> [Vec<u8>; 2] {
    let word: Vec<u8> = (0..random.usize(1..12)).map(|_| pick(random, LETTERS)).collect();
    let (mut changed, at) = (word.clone(), random.usize(..word.len()));
    match random.u8(..20) {
        0..8 => return near_the_tolerance(flags, random),
        8..11 => return [(); 2].map(|()| pick(random, &ODD).into()),
        11 => {
            let large = 10_i128.pow(random.u32(14..30));
            let large = random.i128(large..large * 9);
            return [large + random.i128(-1..=1), large].map(|it| it.to_string().into());
        }
        12 | 13 => changed.make_ascii_uppercase(),
        // Not a space, which is NUL's other case.
        14 => changed[at] ^= if word[at] == 0 { 1 } else { 0x20 },
        15 => changed[at] = pick(random, LETTERS),
        16 => changed.truncate(at),
        17 => changed.insert(at, b' '),
        _ => {}
    }
    if random.bool() { [changed, word] } else { [word, changed] }
}

fn space(random: &mut Rng, least: usize) -> Vec<u8> {
    (0..random.usize(least..3)).flat_map(|_| pick(random, &SPACES).bytes()).collect()
}

impl Case {
    pub fn new(flags: &Flags, random: &mut Rng) -> Self {
        let count = random.usize(1..5);
        let (hard, respaced) = (random.usize(..count), random.usize(..count * 4 + 1));
        let mut pieces: Vec<[Vec<u8>; 2]> = Vec::new();
        for index in 0..=count {
            let least = usize::from(index > 0 && index < count);
            let same = space(random, least);
            pieces
                .push([if index == respaced { space(random, least) } else { same.clone() }, same]);
            if index == hard {
                pieces.push(hard_pair(flags, random));
            } else if index < count {
                let easy = pick(random, &["YES", "no", "42", "-0.125", "é"]);
                pieces.push([easy.into(), easy.into()]);
            }
        }
        let [output, answer] =
            [0, 1].map(|side| pieces.iter().flat_map(|it| it[side].clone()).collect());
        Self { output, answer }
    }
}
