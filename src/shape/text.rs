//! From an input's text to its values, and back.

use std::fmt::Write;

use super::data::Data;
use super::layout::{FieldId, Form, Kind, LARGEST_VALUE, Layout, LoopId, Part, ROOT, Spelling};

pub fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r')
}

impl Spelling {
    /// The number at the start of `text`, and its length.
    pub fn read(self, text: &str) -> Option<(i64, usize)> {
        let bytes = text.as_bytes();
        let digits =
            |from: usize| bytes[from..].iter().take_while(|it| it.is_ascii_digit()).count();
        let sign = usize::from(bytes.first() == Some(&b'-'));
        let whole = &bytes[sign..sign + digits(sign)];
        let mut end = sign + whole.len();
        let is_spelled = match self.width {
            0 => matches!(whole, [_] | [b'1'..=b'9', ..]),
            width => whole.len() == width,
        };
        let mut part: &[u8] = &[];
        if self.places > 0 && bytes.get(end) == Some(&b'.') {
            part = &bytes[end + 1..end + 1 + digits(end + 1)];
            end += 1 + part.len();
        }
        let zeros = std::iter::repeat_n(&b'0', self.places.checked_sub(part.len())?);
        let value = whole.iter().chain(part).chain(zeros).try_fold(0_i64, |value, digit| {
            value.checked_mul(10)?.checked_add(i64::from(digit - b'0'))
        })?;
        (is_spelled && value <= LARGEST_VALUE)
            .then_some((if sign == 1 { -value } else { value }, end))
    }

    pub fn read_whole(self, token: &str) -> Option<i64> {
        self.read(token).filter(|it| it.1 == token.len()).map(|it| it.0)
    }

    pub fn write(self, value: i64, text: &mut String) {
        let Self { places, least_places, width } = self;
        let width = width.max(1) + places;
        text.extend((value < 0).then_some('-'));
        write!(text, "{:0width$}", value.unsigned_abs()).ok();
        let zeros = text.bytes().rev().take(places - least_places).take_while(|&it| it == b'0');
        let kept = places - zeros.count();
        text.truncate(text.len() - (places - kept));
        if kept > 0 {
            text.insert(text.len() - kept, '.');
        }
    }
}

struct Reader<'a> {
    layout: &'a Layout,
    rest: &'a str,
    /// In bytes.
    last_line: usize,
    /// How many more rounds may be run. An empty one takes no text, so the text sets no limit.
    allowance: usize,
    data: Data,
}

impl Reader<'_> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(is_blank);
    }

    fn word(&self) -> &str {
        &self.rest[..self.rest.find(|it| is_blank(it) || it == '\n').unwrap_or(self.rest.len())]
    }

    fn field(&mut self, field: FieldId) -> Option<()> {
        let kind = &self.layout.fields[field].kind;
        if *kind != Kind::Letter {
            self.skip_blanks();
        }
        let (value, length) = match kind {
            Kind::Number(spelling) => spelling.read(self.rest)?,
            Kind::Keyword(words) => {
                let index = words.iter().position(|it| it == self.word())?;
                (index as i64, words[index].len())
            }
            _ => self.rest.chars().next().map(|it| (i64::from(u32::from(it)), it.len_utf8()))?,
        };
        self.rest = &self.rest[length..];
        self.data.columns[field].push(value);
        Some(())
    }

    fn has_more(&mut self, form: Form) -> bool {
        if form == Form::Items {
            self.skip_blanks();
        }
        match (form, self.rest.chars().next()) {
            (_, None) => false,
            (Form::Lines | Form::Branch, _) => true,
            (Form::LinesBeforeLast, _) => self.rest.len() > self.last_line,
            (Form::Word, Some(next)) => next != '\n' && !is_blank(next),
            (Form::Items | Form::Text, Some(next)) => next != '\n' && next != '\r',
        }
    }

    fn repeat(&mut self, id: LoopId) -> Option<()> {
        let layout = self.layout;
        let (own, length) = (&layout.loops[id], layout.length_of(id));
        let latest = |field: FieldId| self.data.columns[field].last().copied().unwrap_or(0);
        let stated = length.is_none().then(|| usize::try_from(own.count.value(latest)));
        let stated = stated.transpose().ok()?;
        if own.form == Form::Word {
            self.skip_blanks();
        }
        let index = layout.fields_of(id).find(|&it| layout.fields[it].kind == Kind::Index);
        let mut rounds = 0;
        while stated.map_or_else(|| self.has_more(own.form), |it| rounds < it) {
            if own.form == Form::Word && !self.has_more(Form::Word) {
                return None;
            }
            self.allowance = self.allowance.checked_sub(1)?;
            rounds += 1;
            index.into_iter().for_each(|it| self.data.columns[it].push(rounds as i64));
            self.body(id)?;
        }
        length.into_iter().for_each(|it| self.data.columns[it].push(rounds as i64));
        self.data.add_run(id, rounds);
        (own.form != Form::Word || !self.has_more(Form::Word)).then_some(())
    }

    fn body(&mut self, id: LoopId) -> Option<()> {
        for part in &self.layout.loops[id].body {
            match part {
                Part::Field(field) => self.field(*field)?,
                Part::Loop(inner) => self.repeat(*inner)?,
                Part::Joint(joint) => self.rest = self.rest.strip_prefix(&**joint)?,
                Part::Newline => {
                    self.skip_blanks();
                    self.rest =
                        self.rest.strip_prefix('\n').or(self.rest.is_empty().then_some(""))?;
                }
            }
        }
        Some(())
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    data: &'a Data,
    text: String,
    needs_space: bool,
}

impl Writer<'_> {
    fn start_token(&mut self) {
        self.text.extend(std::mem::replace(&mut self.needs_space, true).then_some(' '));
    }

    fn field(&mut self, field: FieldId, value: i64) {
        match &self.layout.fields[field].kind {
            Kind::Number(spelling) => {
                self.start_token();
                spelling.write(value, &mut self.text);
            }
            Kind::Keyword(words) => {
                self.start_token();
                self.text += &words[value as usize];
            }
            _ => self.text.extend(char::from_u32(value as u32)),
        }
    }

    fn body(&mut self, id: LoopId, round: usize) {
        for part in &self.layout.loops[id].body {
            match part {
                &Part::Field(field) => self.field(field, self.data.columns[field][round]),
                &Part::Loop(inner) => {
                    let rounds = self.data.run(inner, round);
                    if self.layout.loops[inner].form == Form::Word && !rounds.is_empty() {
                        self.start_token();
                    }
                    rounds.for_each(|it| self.body(inner, it));
                }
                Part::Joint(joint) => {
                    self.text += joint;
                    self.needs_space = false;
                }
                Part::Newline => {
                    self.text.push('\n');
                    self.needs_space = false;
                }
            }
        }
    }
}

impl Layout {
    /// `None` if the text is not laid out so.
    pub fn read(&self, text: &str) -> Option<Data> {
        let rest = text.trim_end_matches(['\n', '\r']);
        let last_line = rest.len() - rest.rfind('\n').map_or(0, |it| it + 1);
        let (allowance, data) = (4 * text.len() + 16, Data::empty(self));
        let mut reader = Reader { layout: self, rest, last_line, allowance, data };
        reader.body(ROOT)?;
        reader.rest.trim().is_empty().then_some(reader.data)
    }

    pub fn write(&self, data: &Data) -> String {
        let mut writer = Writer { layout: self, data, text: String::new(), needs_space: false };
        writer.body(ROOT, 0);
        writer.text
    }
}
