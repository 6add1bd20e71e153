//! LaTeX source as it is read: a file, with macros and other files opened in its midst.

use crate::statement::tree::Place;

/// A `[` with no `]` this near is text.
const LONGEST_OPTION: usize = 400;

struct Frame {
    text: String,
    at: usize,
    place: Place,
    /// A macro's text stays at the place where it was used.
    is_file: bool,
}

pub struct Input {
    top: Frame,
    below: Vec<Frame>,
}

impl Input {
    pub fn new(text: String, place: Place) -> Self {
        Self { top: Frame { text, at: 0, place, is_file: true }, below: Vec::new() }
    }

    pub fn place(&self) -> Place {
        self.top.place.clone()
    }

    pub fn depth(&self) -> usize {
        self.below.len()
    }

    /// Has `text` read next. With a place, it is a file's.
    pub fn insert(&mut self, text: String, place: Option<Place>) {
        let (is_file, place) = (place.is_some(), place.unwrap_or_else(|| self.place()));
        self.rest();
        self.below.push(std::mem::replace(&mut self.top, Frame { text, at: 0, place, is_file }));
    }

    /// Of the innermost text that has any left.
    pub fn rest(&mut self) -> &str {
        while self.top.at == self.top.text.len()
            && let Some(below) = self.below.pop()
        {
            self.top = below;
        }
        &self.top.text[self.top.at..]
    }

    fn advance(&mut self, bytes: usize) -> &str {
        let Frame { text, at, place, is_file } = &mut self.top;
        let passed = &text[*at..*at + bytes];
        *at += bytes;
        place.line += if *is_file { passed.matches('\n').count() } else { 0 };
        passed
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.advance(next.len_utf8());
        Some(next)
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let rest = self.rest();
        let length = rest.find(|it| !is_wanted(it)).unwrap_or(rest.len());
        self.advance(length).to_owned()
    }

    pub fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.advance(if is_there { start.len() } else { 0 });
        is_there
    }

    /// `None` if `end` never comes, and then all is read.
    pub fn until(&mut self, end: &str) -> Option<String> {
        let rest = self.rest();
        let (found, length) = (rest.find(end), rest.len());
        let inside = self.advance(found.unwrap_or(length)).to_owned();
        found.map(|_| self.advance(end.len())).map(|_| inside)
    }

    pub fn skip_all(&mut self) {
        while !self.take_while(|_| true).is_empty() {}
    }

    /// After a line end: whether the next line is blank.
    pub fn is_at_blank_line(&mut self) -> bool {
        self.rest().trim_start_matches([' ', '\t']).starts_with('\n')
    }

    /// After a `%`. A blank line that follows still ends the paragraph.
    pub fn skip_comment(&mut self) {
        self.take_while(|it| it != '\n');
        self.skip_line_end();
    }

    fn skip_line_end(&mut self) {
        let next_line = self.rest().strip_prefix('\n').map(|it| it.trim_start_matches([' ', '\t']));
        if next_line.is_some_and(|it| !it.starts_with('\n')) {
            self.advance(1);
            self.take_while(|it| it == ' ' || it == '\t');
        }
    }

    /// As TeX does after a command's name: comments too, but not the end of a paragraph.
    pub fn skip_spaces(&mut self) {
        loop {
            self.take_while(|it| it == ' ' || it == '\t');
            self.skip_line_end();
            if !self.eat("%") {
                return;
            }
            self.skip_comment();
        }
    }

    /// After a backslash: a word, or one other character.
    pub fn name(&mut self) -> String {
        match self.take_while(|it| it.is_ascii_alphabetic()) {
            word if word.is_empty() => String::from_iter(self.take()),
            word => word,
        }
    }

    pub fn option(&mut self) -> Option<String> {
        let inside = self.rest().strip_prefix('[')?;
        let mut depth = 0;
        let length = inside[..inside.floor_char_boundary(LONGEST_OPTION)].find(|it| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            it == ']' && depth == 0
        })?;
        Some(self.advance(length + 2)[1..=length].to_owned())
    }

    /// The next group in braces, command or character, as it is written. `None` if it never ends.
    pub fn argument(&mut self) -> Option<String> {
        self.skip_spaces();
        if self.rest().starts_with('}') {
            return Some(String::new());
        }
        match self.take()? {
            '{' => {}
            '\\' => return Some(format!("\\{}", self.name())),
            other => return Some(other.to_string()),
        }
        let (mut text, mut depth) = (String::new(), 1);
        loop {
            let next = self.take()?;
            depth += usize::from(next == '{');
            depth -= usize::from(next == '}');
            if depth == 0 {
                return Some(text);
            }
            text.push(next);
            if next == '\\' {
                text.extend(self.take());
            }
        }
    }

    /// A formula up to `end`, without comments. `None` if its paragraph ends first.
    pub fn formula(&mut self, end: &str) -> Option<String> {
        let (mut text, mut depth) = (String::new(), 0);
        while depth > 0 || !self.eat(end) {
            match self.take()? {
                // Polygon's pages show `$5%$` as it is meant.
                '%' if end == "$" && self.rest().starts_with('$') => text += "\\%",
                '%' => self.skip_comment(),
                '\n' if end == "$" && self.is_at_blank_line() => return None,
                '\\' => text.extend(['\\', self.take()?]),
                other => {
                    depth += i32::from(other == '{') - i32::from(other == '}');
                    text.push(other);
                }
            }
        }
        Some(text)
    }
}
