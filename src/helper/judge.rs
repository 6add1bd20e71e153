//! The helper for checkers, interactors, validators and generators.
//!
//! A program says `mod judge;` and calls one of [`check`], [`interact`], [`validate`] and
//! [`generate`] from `main`. Arguments and exit statuses are testlib's.

// No one program uses all of it.
#![allow(dead_code)]

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

const EXIT_ACCEPTED: i32 = 0;
const EXIT_WRONG: i32 = 1;
const EXIT_FAILED: i32 = 3;
const EXIT_POINTS: i32 = 7;

enum Shares {
    AsPoints,
    AsFractions,
    Refused,
}

/// `judge export` changes this for a system that reads partial marks in another way.
const SHARES: Shares = Shares::AsPoints;

/// Room for every digit of any `f64`.
const LONGEST_NUMBER: usize = 4096;
/// A file has a size, but a contestant can feed an interactor one token for ever.
const LONGEST_TEXT_FROM_PIPE: usize = 64 << 20;
const LONGEST_EXCERPT: usize = 32;

/// Runs a checker, which is started with the arguments `input output answer`.
///
/// `checker` gets a reader for each, in that order. Output that it leaves unread, other than
/// whitespace, makes the answer wrong.
pub fn check(checker: impl FnOnce(&mut Reader, &mut Reader, &mut Reader) -> Verdict) -> ! {
    fail_on_panic();
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output, answer, ..] = &paths[..] else {
        fail("a checker takes the arguments: input output answer")
    };
    let mut input = Reader::open("input", input.as_ref(), EXIT_FAILED);
    let mut output = Reader::open("output", output.as_ref(), EXIT_WRONG);
    let mut answer = Reader::open("answer", answer.as_ref(), EXIT_FAILED);
    let verdict = checker(&mut input, &mut output, &mut answer);
    output.end();
    stop(verdict.status, verdict.message)
}

/// Runs an interactor, which is started with the arguments `input tout [answer]`.
///
/// Unlike [`check`], it doesn't wait for the end of the output, since the contestant may be
/// waiting for the end of its input. Call [`Reader::end`] where the protocol rules that out.
pub fn interact(interactor: impl FnOnce(&mut Interaction) -> Verdict) -> ! {
    fail_on_panic();
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, tout, rest @ ..] = &paths[..] else {
        fail("an interactor takes the arguments: input tout [answer]")
    };
    let mut output = Source::new("output", io::stdin(), EXIT_WRONG);
    output.longest_text = LONGEST_TEXT_FROM_PIPE;
    let verdict = interactor(&mut Interaction {
        input: Reader::open("input", input.as_ref(), EXIT_FAILED),
        output: Reader(output),
        answer: rest.first().map(|path| Reader::open("answer", path.as_ref(), EXIT_FAILED)),
        tout: File::create(tout)
            .unwrap_or_else(|error| fail(format!("cannot create tout: {error}"))),
    });
    stop(verdict.status, verdict.message)
}

/// Runs a validator on standard input. Any byte that it leaves unread makes the input invalid.
pub fn validate(validator: impl FnOnce(&mut StrictReader)) -> ! {
    fail_on_panic();
    let mut input = StrictReader(Source::new("input", io::stdin(), EXIT_FAILED));
    validator(&mut input);
    if !input.at_end() {
        input.0.unexpected("the end of the input");
    }
    stop(EXIT_ACCEPTED, "")
}

/// Runs a generator, with a random stream seeded by all of its command-line arguments.
pub fn generate(generator: impl FnOnce(&mut Arguments, &mut Random)) -> ! {
    fail_on_panic();
    let words: Vec<String> = std::env::args().skip(1).collect();
    // FNV-1a. The zero after each word tells `1 23` from `12 3`.
    let bytes = words.iter().flat_map(|word| word.bytes().chain([0]));
    let seed = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    generator(&mut Arguments { words, taken: 0 }, &mut Random::new(seed));
    if let Err(error) = io::stdout().flush() {
        fail(format!("cannot write the test: {error}"));
    }
    stop(EXIT_ACCEPTED, "")
}

/// What a checker or an interactor returns: [`accept`] or [`partial`].
#[must_use = "a verdict counts only when it is returned"]
pub struct Verdict {
    status: i32,
    message: String,
}

/// The answer is right.
pub fn accept() -> Verdict {
    Verdict { status: EXIT_ACCEPTED, message: String::new() }
}

/// The answer earns `share` of the test, from 0 to 1.
pub fn partial(share: f64, message: impl Display) -> Verdict {
    if !(0.0..=1.0).contains(&share) {
        fail(format!("a partial score must be from 0 to 1, not {share}"));
    }
    // `abs` keeps -0 from being printed with its sign.
    let (status, message) = match SHARES {
        Shares::AsPoints => (EXIT_POINTS, format!("points {} {message}", share.abs())),
        _ if share == 1.0 => (EXIT_ACCEPTED, message.to_string()),
        Shares::AsFractions if share > 0.0 => {
            (EXIT_POINTS, format!("partial {:.0}/1000000000\n{message}", share * 1e9))
        }
        Shares::AsFractions | Shares::Refused => (EXIT_WRONG, message.to_string()),
    };
    Verdict { status, message }
}

/// Ends the program: the contestant's answer is wrong.
pub fn wrong(message: impl Display) -> ! {
    stop(EXIT_WRONG, message)
}

/// Ends the program: the fault is the jury's. In a validator, the input is invalid.
pub fn fail(message: impl Display) -> ! {
    stop(EXIT_FAILED, message)
}

/// Quotes untrusted text for a message: short, on one line, and in printable ASCII.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let shown = &text[..text.len().min(LONGEST_EXCERPT)];
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("\"{}\"{ellipsis}", shown.escape_ascii())
}

fn stop(status: i32, message: impl Display) -> ! {
    let message = message.to_string();
    if !message.is_empty() {
        // The status must get out even if nobody reads standard error.
        let _ = writeln!(io::stderr(), "{}", message.trim_end());
    }
    std::process::exit(status)
}

fn fail_on_panic() {
    std::panic::set_hook(Box::new(|panic| fail(panic.to_string().replace('\n', " "))));
}

/// Reads tokens and lines, whatever the whitespace between them.
///
/// A fault ends the program: as a wrong answer if it is in the contestant's output, and as a
/// failure if it is in the input or the jury's answer. `name` says in the message what was wanted.
pub struct Reader(Source);

impl Reader {
    fn open(role: &'static str, path: &std::path::Path, status_on_fault: i32) -> Self {
        match File::open(path) {
            Ok(file) => Self(Source::new(role, file, status_on_fault)),
            Err(error) => fail(format!("cannot open {}: {error}", path.display())),
        }
    }

    /// The next token, as an integer in `range`. `+1`, `01` and `-0` are refused.
    pub fn int<T: Integer>(&mut self, name: &str, range: impl RangeBounds<T>) -> T {
        self.0.skip_while(is_space);
        self.0.int(name, &range)
    }

    /// The next `count` tokens, as integers in `range`.
    pub fn ints<T: Integer>(
        &mut self,
        name: &str,
        count: usize,
        range: impl RangeBounds<T>,
    ) -> Vec<T> {
        // `count` may be the contestant's, so nothing is reserved for it.
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.int(name, (range.start_bound(), range.end_bound())));
        }
        values
    }

    /// The next token, as a finite number in `range`. It may have an exponent.
    pub fn float(&mut self, name: &str, range: impl RangeBounds<f64>) -> f64 {
        self.0.skip_while(is_space);
        let token = self.0.token(name, LONGEST_NUMBER);
        self.0.float(name, &token, &range)
    }

    /// The next run of characters other than whitespace.
    pub fn token(&mut self, name: &str) -> String {
        self.0.skip_while(is_space);
        self.0.token(name, self.0.longest_text)
    }

    /// The next line, without the whitespace at its end.
    ///
    /// After a token it is the rest of that token's line or, if that is blank, the line after.
    pub fn line(&mut self, name: &str) -> String {
        if self.0.next.column > 1 && self.0.skip_while(is_blank) == Some(b'\n') {
            self.0.advance(b'\n');
        }
        let mut line = self.0.rest_of_line(name);
        self.0.skip_newline();
        line.truncate(line.trim_end_matches(is_space_character).len());
        line
    }

    /// Demands that only whitespace is left on this line, and moves to the next.
    pub fn end_line(&mut self) {
        if self.0.skip_while(is_blank).is_some_and(|byte| byte != b'\n') {
            self.0.unexpected("the end of the line");
        }
        self.0.skip_newline();
    }

    /// Skips whitespace, and tells whether nothing else is left.
    pub fn at_end(&mut self) -> bool {
        self.0.skip_while(is_space).is_none()
    }

    /// Demands that only whitespace is left.
    pub fn end(&mut self) {
        if !self.at_end() {
            self.0.unexpected(format!("the end of the {}", self.0.role));
        }
    }

    /// Ends the program with a fault at the token or line read last.
    pub fn reject(&self, message: impl Display) -> ! {
        self.0.reject(message)
    }
}

/// An interactor's files and its line to the contestant.
pub struct Interaction {
    /// The test's input, which the contestant doesn't see.
    pub input: Reader,
    /// What the contestant writes. A read waits for no more than the byte that ends its item.
    pub output: Reader,
    /// The jury's answer, if the test has one.
    pub answer: Option<Reader>,
    tout: File,
}

impl Interaction {
    /// Sends one line to the contestant, at once.
    pub fn send(&mut self, line: impl Display) {
        let mut stdout = io::stdout().lock();
        let sent = writeln!(stdout, "{line}").and_then(|()| stdout.flush());
        match sent {
            // Whether a contestant who has left is wrong shows at the next read, without a race.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                fail(format!("cannot write to the contestant: {error}"))
            }
            _ => {}
        }
    }

    /// Adds one line to `tout`, which a checker then reads as the output.
    pub fn record(&mut self, line: impl Display) {
        if let Err(error) = self.tout.write_all(format!("{line}\n").as_bytes()) {
            fail(format!("cannot write to tout: {error}"));
        }
    }
}

/// Reads a validator's input byte for byte: it skips nothing unasked.
pub struct StrictReader(Source);

impl StrictReader {
    /// An integer in `range`. `+1`, `01` and `-0` are refused.
    pub fn int<T: Integer>(&mut self, name: &str, range: impl RangeBounds<T>) -> T {
        self.0.int(name, &range)
    }

    /// `count` integers in `range`, with one space between neighbours.
    pub fn ints<T: Integer>(
        &mut self,
        name: &str,
        count: usize,
        range: impl RangeBounds<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for index in 0..count {
            if index > 0 {
                self.space();
            }
            values.push(self.0.int(name, &range));
        }
        values
    }

    /// A number in `range` such as `-1.50`, with a count of digits after the point in `decimals`.
    pub fn float(
        &mut self,
        name: &str,
        range: impl RangeBounds<f64>,
        decimals: impl RangeBounds<usize>,
    ) -> f64 {
        let token = self.0.token(name, LONGEST_NUMBER);
        let value = self.0.float(name, &token, &range);
        let unsigned = token.strip_prefix('-').unwrap_or(&token);
        let (whole, fraction) = match unsigned.split_once('.') {
            Some((whole, fraction)) => (whole, Some(fraction)),
            None => (unsigned, None),
        };
        let negative_zero = value == 0.0 && value.is_sign_negative();
        if !is_natural(whole) || !fraction.is_none_or(is_digits) || negative_zero {
            let found = excerpt(&token);
            self.reject(format!("{name} must be a plain decimal, found {found}"));
        }
        let found = fraction.map_or(0, str::len);
        if let Err(bounds) = within(found as i128, &decimals) {
            self.reject(format!("{name} must have {bounds} decimals, found {found}"));
        }
        value
    }

    /// A run of characters other than whitespace and control characters.
    pub fn token(&mut self, name: &str) -> String {
        let token = self.0.token(name, self.0.longest_text);
        self.refuse_control_characters(&token);
        token
    }

    /// The rest of the line, which must have no control characters and must end with LF.
    pub fn line(&mut self, name: &str) -> String {
        let line = self.0.rest_of_line(name);
        self.refuse_control_characters(&line);
        self.newline();
        line
    }

    /// Exactly one space.
    pub fn space(&mut self) {
        self.expect(b' ', "a space");
    }

    /// Exactly one LF.
    pub fn newline(&mut self) {
        self.expect(b'\n', "a newline");
    }

    /// Whether every byte has been read.
    pub fn at_end(&mut self) -> bool {
        self.0.peek().is_none()
    }

    /// Ends the program: the input is invalid at the token or line read last.
    pub fn reject(&self, message: impl Display) -> ! {
        self.0.reject(message)
    }

    fn expect(&mut self, byte: u8, name: &str) {
        if self.0.peek() != Some(byte) {
            self.0.unexpected(name);
        }
        self.0.advance(byte);
    }

    fn refuse_control_characters(&mut self, text: &str) {
        if let Some((offset, control)) = text.chars().enumerate().find(|(_, c)| c.is_control()) {
            self.0.item.column += offset;
            self.reject(format!("unexpected control character {control:?}"));
        }
    }
}

/// Both count from 1; columns count characters.
#[derive(Clone, Copy)]
struct Position {
    line: usize,
    column: usize,
}

/// A stream of bytes that knows where it is and who is to blame for it.
struct Source {
    role: &'static str,
    bytes: BufReader<Box<dyn Read>>,
    status_on_fault: i32,
    longest_text: usize,
    next: Position,
    /// Where the latest token or line began.
    item: Position,
}

impl Source {
    fn new(role: &'static str, bytes: impl Read + 'static, status_on_fault: i32) -> Self {
        let start = Position { line: 1, column: 1 };
        Self {
            role,
            bytes: BufReader::with_capacity(1 << 16, Box::new(bytes)),
            status_on_fault,
            longest_text: usize::MAX,
            next: start,
            item: start,
        }
    }

    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.bytes.fill_buf() {
                Ok(bytes) => return bytes.first().copied(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => fail(format!("cannot read the {}: {error}", self.role)),
            }
        }
    }

    fn advance(&mut self, peeked: u8) {
        self.bytes.consume(1);
        let continues_a_character = peeked & 0xc0 == 0x80;
        if peeked == b'\n' {
            self.next.line += 1;
            self.next.column = 1;
        } else if !continues_a_character {
            self.next.column += 1;
        }
    }

    /// Returns the first byte that is not skipped.
    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            match self.peek() {
                Some(byte) if skipped(byte) => self.advance(byte),
                other => return other,
            }
        }
    }

    fn skip_newline(&mut self) {
        if self.peek() == Some(b'\n') {
            self.advance(b'\n');
        }
    }

    fn text_until(&mut self, name: &str, longest: usize, ends: impl Fn(u8) -> bool) -> String {
        self.item = self.next;
        let mut text = Vec::new();
        while let Some(byte) = self.peek().filter(|&byte| !ends(byte)) {
            if text.len() == longest {
                self.reject(format!("{name} is too long: {}", excerpt(text)));
            }
            text.push(byte);
            self.advance(byte);
        }
        String::from_utf8(text).unwrap_or_else(|error| {
            let found = excerpt(error.as_bytes());
            self.reject(format!("{name} is not valid UTF-8: {found}"))
        })
    }

    fn token(&mut self, name: &str, longest: usize) -> String {
        if self.peek().is_none_or(is_space) {
            self.unexpected(name);
        }
        self.text_until(name, longest, is_space)
    }

    fn rest_of_line(&mut self, name: &str) -> String {
        if self.peek().is_none() {
            self.unexpected(name);
        }
        self.text_until(name, self.longest_text, |byte| byte == b'\n')
    }

    fn int<T: Integer>(&mut self, name: &str, range: &impl RangeBounds<T>) -> T {
        let token = self.token(name, LONGEST_NUMBER);
        parse_int(&token, range).unwrap_or_else(|rule| self.reject(format!("{name} {rule}")))
    }

    fn float(&self, name: &str, token: &str, range: &impl RangeBounds<f64>) -> f64 {
        let rule = match token.parse::<f64>() {
            Ok(value) if value.is_finite() && range.contains(&value) => return value,
            Ok(value) if value.is_finite() => format!("in {}", interval(range)),
            _ => "a finite number".to_owned(),
        };
        self.reject(format!("{name} must be {rule}, found {}", excerpt(token)))
    }

    fn unexpected(&mut self, expected: impl Display) -> ! {
        self.item = self.next;
        let found = match self.peek() {
            None => format!("the end of the {}", self.role),
            Some(b' ') => "a space".to_owned(),
            Some(b'\n') => "a newline".to_owned(),
            Some(byte) if is_space(byte) => excerpt([byte]),
            // Only what has arrived: more might never come.
            Some(_) => {
                let mut tokens = self.bytes.buffer().split(|&byte| is_space(byte));
                excerpt(tokens.next().unwrap_or_default())
            }
        };
        self.reject(format!("expected {expected}, found {found}"))
    }

    fn reject(&self, message: impl Display) -> ! {
        let Position { line, column } = self.item;
        let message = format!("{} line {line}, column {column}: {message}", self.role);
        stop(self.status_on_fault, message)
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_space_character(character: char) -> bool {
    u8::try_from(character).is_ok_and(is_space)
}

fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_natural(text: &str) -> bool {
    is_digits(text) && (text == "0" || !text.starts_with('0'))
}

/// The error completes a sentence that starts with the value's name.
fn parse_int<T: Integer>(token: &str, range: &impl RangeBounds<T>) -> Result<T, String> {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let rule = if !is_digits(unsigned) {
        "an integer".to_owned()
    } else if !is_natural(unsigned) || token == "-0" {
        "an integer without a leading zero".to_owned()
    } else {
        match token.parse().map(|value| within(value, range)) {
            Ok(Ok(value)) => return Ok(value),
            _ => describe(range),
        }
    };
    Err(format!("must be {rule}, found {}", excerpt(token)))
}

/// The error describes the range.
fn within<T: Integer>(value: i128, range: &impl RangeBounds<T>) -> Result<T, String> {
    match inclusive_ends(range) {
        Some((low, high)) if (low..=high).contains(&value) => Ok(T::narrow(value)),
        _ => Err(describe(range)),
    }
}

/// `None` if the range is empty.
fn inclusive_ends<T: Integer>(range: &impl RangeBounds<T>) -> Option<(i128, i128)> {
    let low = match range.start_bound() {
        Bound::Included(low) => low.widen(),
        Bound::Excluded(low) => low.widen().checked_add(1)?,
        Bound::Unbounded => T::LOWEST.widen(),
    };
    let high = match range.end_bound() {
        Bound::Included(high) => high.widen(),
        Bound::Excluded(high) => high.widen().checked_sub(1)?,
        Bound::Unbounded => T::HIGHEST.widen(),
    };
    (low <= high).then_some((low, high))
}

fn describe<T: Integer>(range: &impl RangeBounds<T>) -> String {
    match inclusive_ends(range) {
        Some((low, high)) if low == high => low.to_string(),
        Some((low, high)) => format!("from {low} to {high}"),
        None => "in an empty range".to_owned(),
    }
}

fn interval(range: &impl RangeBounds<f64>) -> String {
    let low = match range.start_bound() {
        Bound::Included(low) => format!("[{low:?}"),
        Bound::Excluded(low) => format!("({low:?}"),
        Bound::Unbounded => "(-inf".to_owned(),
    };
    match range.end_bound() {
        Bound::Included(high) => format!("{low}, {high:?}]"),
        Bound::Excluded(high) => format!("{low}, {high:?})"),
        Bound::Unbounded => format!("{low}, inf)"),
    }
}

/// Every primitive integer type but `u128`.
pub trait Integer: sealed::Widen {}

mod sealed {
    pub trait Widen: Copy {
        const LOWEST: Self;
        const HIGHEST: Self;
        fn widen(self) -> i128;
        fn narrow(value: i128) -> Self;
    }

    macro_rules! integers {
        ($($type:ty),*) => {$(
            impl super::Integer for $type {}
            impl Widen for $type {
                const LOWEST: Self = Self::MIN;
                const HIGHEST: Self = Self::MAX;
                fn widen(self) -> i128 {
                    self as i128
                }
                fn narrow(value: i128) -> Self {
                    value as Self
                }
            }
        )*};
    }
    integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);
}

/// A generator's command-line arguments, taken in order. Those left over only vary the seed.
pub struct Arguments {
    words: Vec<String>,
    taken: usize,
}

impl Arguments {
    /// The next argument, as an integer in `range`.
    pub fn int<T: Integer>(&mut self, name: &str, range: impl RangeBounds<T>) -> T {
        self.take(name, |word| parse_int(word, &range))
    }

    /// The next argument, which must be one of `choices`.
    pub fn one_of<'a>(&mut self, name: &str, choices: &[&'a str]) -> &'a str {
        self.take(name, |word| {
            let choice = choices.iter().copied().find(|&choice| choice == word);
            let listed = choices.join(", ");
            choice.ok_or_else(|| format!("must be one of {listed}, found {}", excerpt(word)))
        })
    }

    /// The next argument, as any type that can be parsed.
    pub fn parse<T: FromStr<Err: Display>>(&mut self, name: &str) -> T {
        self.take(name, |word| {
            word.parse().map_err(|error| format!("cannot be {}: {error}", excerpt(word)))
        })
    }

    fn take<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> T {
        let parsed = match self.words.get(self.taken) {
            Some(word) => parse(word),
            None => Err("is missing".to_owned()),
        };
        self.taken += 1;
        parsed.unwrap_or_else(|rule| fail(format!("argument {} ({name}) {rule}", self.taken)))
    }
}

/// Random numbers (SplitMix64).
///
/// Checked-in tests depend on the stream, so what each method draws and returns never changes.
#[derive(Clone)]
pub struct Random {
    state: u64,
}

impl Random {
    /// A stream of its own, as for an interactor that is seeded from the input.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// An integer in `range`, each as likely as any other, whatever the type.
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let Some((low, high)) = inclusive_ends(&range) else {
            fail("cannot draw from an empty range")
        };
        let span = high.abs_diff(low);
        let mask = u128::MAX.checked_shr(span.leading_zeros()).unwrap_or(0);
        // Drawing again, unlike taking a remainder, favours no value.
        loop {
            let mut bits = u128::from(self.next_bits());
            if span > u128::from(u64::MAX) {
                bits = bits << 64 | u128::from(self.next_bits());
            }
            if bits & mask <= span {
                return T::narrow(low.wrapping_add_unsigned(bits & mask));
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    pub fn float(&mut self) -> f64 {
        (self.next_bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.float() < probability
    }

    /// One of `items`.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.int(0..items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.int(0..=last));
        }
    }

    fn next_bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}
