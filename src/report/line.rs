//! A line of styled text that knows its width and holds nothing that a terminal would obey.

use std::fmt;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::printable;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// `{}` writes the text alone, and `{:#}` its styles too.
#[derive(Debug, Clone, Default)]
pub struct Line {
    spans: Vec<(Style, String)>,
}

fn columns(character: char) -> usize {
    character.width().unwrap_or(0)
}

impl Line {
    pub fn new(style: Style, text: impl AsRef<str>) -> Self {
        Self::default().with(style, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::new(PLAIN, text)
    }

    pub fn spaces(width: usize) -> Self {
        Self::plain(" ".repeat(width))
    }

    pub fn push(&mut self, style: Style, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some((last, held)) if *last == style => held.push_str(&text),
            _ => self.spans.push((style, text.into_owned())),
        }
    }

    pub fn with(mut self, style: Style, text: impl AsRef<str>) -> Self {
        self.push(style, text);
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn indented(self, width: usize) -> Self {
        Self::spaces(width).then(self)
    }

    pub fn left_aligned(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.then(Self::spaces(missing))
    }

    pub fn right_aligned(self, width: usize) -> Self {
        let missing = width.saturating_sub(self.width());
        self.indented(missing)
    }

    pub fn trimmed_end(mut self) -> Self {
        while let Some((_, text)) = self.spans.last_mut() {
            text.truncate(text.trim_end_matches(' ').len());
            if !text.is_empty() {
                break;
            }
            self.spans.pop();
        }
        self
    }

    pub fn characters(&self) -> impl DoubleEndedIterator<Item = (Style, char)> {
        self.spans.iter().flat_map(|(style, text)| text.chars().map(|it| (*style, it)))
    }

    /// At most `width` columns, with `…` in place of the end.
    pub fn cut_end(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let kept = fitting(self.characters(), width.saturating_sub(1));
        self.characters().take(kept).collect::<Self>().with(DIM, "…")
    }

    /// A path in at most `width` columns, with `…` in place of its first folders.
    pub fn cut_path(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let kept = fitting(self.characters().rev(), width.saturating_sub(1));
        let dropped = self.characters().count() - kept;
        let part_of_a_folder = self.characters().skip(dropped).position(|(_, it)| it == '/');
        let rest = self.characters().skip(dropped + part_of_a_folder.unwrap_or(0));
        Self::new(DIM, "…").then(rest.collect())
    }

    /// Breaks at spaces and between wide characters. A longer word stays whole, to be copied.
    pub fn wrap(&self, width: usize) -> Vec<Self> {
        let characters: Vec<_> = self.characters().collect();
        let words = characters.chunk_by(|(_, left), (_, right)| {
            let spaceless_script = columns(*left) == 2 && right.is_alphanumeric();
            *right == ' ' || !(*left == ' ' || spaceless_script)
        });
        let (mut lines, mut line, mut used) = (Vec::new(), Self::default(), 0);
        for word in words {
            let word: Self = word.iter().copied().collect();
            if used > 0 && used + word.clone().trimmed_end().width() > width {
                lines.push(std::mem::take(&mut line).trimmed_end());
                used = 0;
            }
            used += word.width();
            line.extend(word.characters());
        }
        lines.push(line.trimmed_end());
        lines
    }

    /// Breaks after every `width` columns, inside words too.
    pub fn chop(&self, width: usize) -> Vec<Self> {
        let characters: Vec<_> = self.characters().collect();
        let (mut lines, mut rest) = (Vec::new(), characters.as_slice());
        while !rest.is_empty() {
            let (line, after) = rest.split_at(fitting(rest.iter().copied(), width).max(1));
            lines.push(line.iter().copied().collect());
            rest = after;
        }
        lines
    }
}

/// How many of the characters fit into `width` columns.
fn fitting(characters: impl Iterator<Item = (Style, char)>, width: usize) -> usize {
    let mut used = 0;
    let fits = |(_, character): &(Style, char)| {
        used += columns(*character);
        used <= width
    };
    characters.take_while(fits).count()
}

impl Extend<(Style, char)> for Line {
    fn extend<I: IntoIterator<Item = (Style, char)>>(&mut self, characters: I) {
        for (style, character) in characters {
            self.push(style, character.encode_utf8(&mut [0; 4]));
        }
    }
}

impl FromIterator<(Style, char)> for Line {
    fn from_iter<I: IntoIterator<Item = (Style, char)>>(characters: I) -> Self {
        let mut line = Self::default();
        line.extend(characters);
        line
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let styled = out.alternate();
        self.spans.iter().try_for_each(|(style, text)| {
            if styled { write!(out, "{style}{text}{style:#}") } else { out.write_str(text) }
        })
    }
}

/// The lines without their styles, each with its line end.
pub fn unstyled(lines: &[Line]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_wide_character_takes_two_columns() {
        let line = Line::plain("李李李.cpp");
        assert_eq!(line.clone().right_aligned(12).to_string(), "  李李李.cpp");
        assert_eq!(line.clone().cut_end(6).to_string(), "李李…");
        assert_eq!(line.cut_path(8).to_string(), "…李.cpp");
        assert_eq!(Line::plain("folder/李.cpp").cut_path(10).to_string(), "…/李.cpp");
        assert_eq!(unstyled(&Line::plain("求两数，之和").wrap(6)), "求两\n数，之\n和\n");
    }

    #[test]
    fn wrapping_keeps_inner_spaces_and_long_words() {
        let lines = Line::plain("got \"a  b\" in /a/very/long/path ok").wrap(10);
        assert_eq!(unstyled(&lines), "got \"a  b\"\nin\n/a/very/long/path\nok\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn breaking_loses_nothing_and_fits(text in "[a李é \x1b]{0,40}", width in 2..12_usize) {
            let line = Line::plain(text);
            let lines: Vec<_> = line.wrap(width).iter().flat_map(|it| it.chop(width)).collect();
            prop_assert!(lines.iter().all(|it| it.width() <= width));
            let ink = |text: String| text.replace([' ', '\n'], "");
            prop_assert_eq!(ink(unstyled(&lines)), ink(line.to_string()));
        }
    }
}
