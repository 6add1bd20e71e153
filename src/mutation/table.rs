//! A test's text as lines of tokens.

/// A line and a token in it, from 0.
pub type Place = (usize, usize);

/// Tokens are split at single spaces, so the text comes back byte for byte.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub lines: Vec<Vec<String>>,
    ends_line: bool,
}

/// Only one that prints back as it is written, so `007` is a word.
pub fn integer(token: &str) -> Option<i128> {
    let value: i128 = token.parse().ok().filter(|_| token.len() <= 30)?;
    (value.to_string() == token).then_some(value)
}

/// The integers that a source or a test spells out, also as `1e9` or `100_000`.
pub fn numbers_in(text: &str) -> impl Iterator<Item = i128> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"_'".contains(it));
    words
        .filter_map(|word| {
            let word = word.replace(['_', '\''], "");
            let word = word.trim_end_matches(['l', 'L', 'u', 'U']);
            let (digits, power) = word.split_once('e').unwrap_or((word, "0"));
            integer(digits)?.checked_mul(10_i128.checked_pow(power.parse().ok()?)?)
        })
        .filter(|number| *number < 10_i128.pow(30))
}

impl Table {
    pub fn new(text: &str) -> Self {
        let tokens = |line: &str| match line {
            "" => Vec::new(),
            _ => line.split(' ').map(str::to_owned).collect(),
        };
        Self {
            lines: text.split_terminator('\n').map(tokens).collect(),
            ends_line: text.ends_with('\n'),
        }
    }

    pub fn text(&self) -> String {
        let mut text: String = self.lines.iter().map(|line| line.join(" ") + "\n").collect();
        if !self.ends_line {
            text.pop();
        }
        text
    }

    pub fn tokens(&self) -> impl Iterator<Item = (Place, &str)> {
        self.lines.iter().enumerate().flat_map(|(row, line)| {
            line.iter().enumerate().map(move |(column, token)| ((row, column), token.as_str()))
        })
    }

    pub fn integers(&self) -> impl Iterator<Item = (Place, i128)> {
        self.tokens().filter_map(|(place, token)| Some((place, integer(token)?)))
    }

    pub fn with(mut self, (row, column): Place, token: impl ToString) -> Self {
        self.lines[row][column] = token.to_string();
        self
    }

    /// With the integers changed for which `change` gives another.
    pub fn mapped(mut self, change: impl Fn(Place, i128) -> Option<i128>) -> Self {
        for (row, line) in self.lines.iter_mut().enumerate() {
            for (column, token) in line.iter_mut().enumerate() {
                if let Some(value) = integer(token).and_then(|it| change((row, column), it)) {
                    *token = value.to_string();
                }
            }
        }
        self
    }
}
