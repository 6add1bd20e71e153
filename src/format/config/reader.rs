//! Typed access to TOML values. A wrong one is recorded with its line, and reads as absent.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{FileKind, advice, header};
use super::source::{Place, Source};
use crate::diagnostic::Diagnostic;
use crate::format::error::listing;
use crate::text::{excerpt, nearest};
use crate::units::UnitError;

const MOST_FAULTS: usize = 50;

/// A key and its value.
pub struct Item<'a> {
    /// The dotted name of the table that holds it.
    pub table: String,
    pub key: &'a str,
    pub key_span: Range<usize>,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub fn dotted_name(&self) -> String {
        let dot = if self.table.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.table, brief(self.key))
    }

    /// Each value of a list under the list's key. Any other value is a list of one.
    pub fn elements(&self) -> Vec<Item<'a>> {
        let with = |value| Item {
            table: self.table.clone(),
            key: self.key,
            key_span: self.key_span.clone(),
            value,
        };
        match self.value.get_ref() {
            DeValue::Array(values) => values.iter().map(with).collect(),
            _ => vec![with(self.value)],
        }
    }
}

/// Text from the file, short enough for a message.
pub fn brief(text: &str) -> String {
    excerpt(text.as_bytes(), 60)
}

/// In the file's order.
fn items<'a>(name: &str, table: &'a DeTable<'a>) -> Vec<Item<'a>> {
    let item = |(key, value): (&'a Spanned<toml::de::DeString<'a>>, _)| Item {
        table: name.to_owned(),
        key: key.get_ref(),
        key_span: key.span(),
        value,
    };
    let mut items: Vec<_> = table.iter().map(item).collect();
    items.sort_by_key(|item| item.key_span.start);
    items
}

pub struct Reader {
    pub file: FileKind,
    source: Arc<Source>,
    faults: Vec<Diagnostic>,
    unlisted: usize,
}

impl Reader {
    /// Gives the file's top-level items to `read`, and returns all that was wrong.
    pub fn run(
        file: FileKind,
        source: &Arc<Source>,
        read: impl FnOnce(&mut Self, &[Item]),
    ) -> Vec<Diagnostic> {
        let table = match source.parse() {
            Ok(table) => table,
            Err(faults) => return faults,
        };
        let mut reader = Self { file, source: Arc::clone(source), faults: Vec::new(), unlisted: 0 };
        read(&mut reader, &items("", &table));
        if reader.unlisted > 0 {
            let message = format!("and {} more mistakes", reader.unlisted);
            reader.faults.push(Diagnostic::new(&source.path, message));
        }
        reader.faults
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place { source: Arc::clone(&self.source), span }
    }

    pub fn placed<T>(&self, item: &Item, value: T) -> (T, Place) {
        (value, self.place(item.value.span()))
    }

    pub fn fault(&mut self, span: Range<usize>, message: &str, help: &str) {
        // One slot is kept for the count of the rest.
        if self.faults.len() + 1 < MOST_FAULTS {
            self.faults.push(self.place(span).diagnostic(message).with_help(help));
        } else {
            self.unlisted += 1;
        }
    }

    pub fn unknown(&mut self, item: &Item) {
        let key = brief(item.key);
        let message = match item.table.as_str() {
            "" => format!("unknown key `{key}`"),
            table => format!("unknown key `{key}` in {}", header(table)),
        };
        self.fault(item.key_span.clone(), &message, &advice(self.file, &item.table, &key));
    }

    pub fn bad_value<T>(&mut self, item: &Item, help: &str) -> Option<T> {
        self.fault(item.value.span(), &format!("bad value for `{}`", brief(item.key)), help);
        None
    }

    pub fn wrong_type<T>(&mut self, item: &Item, wanted: &str, help: &str) -> Option<T> {
        let found = match item.value.get_ref() {
            DeValue::String(_) => "text",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "true or false",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        let message = format!("`{}` must be {wanted}, not {found}", brief(item.key));
        self.fault(item.value.span(), &message, help);
        None
    }

    /// `example` is a line that the table might hold.
    pub fn table<'a>(&mut self, item: &Item<'a>, example: &str) -> Vec<Item<'a>> {
        let name = item.dotted_name();
        match item.value.get_ref() {
            DeValue::Table(table) => items(&name, table),
            _ => {
                let help =
                    format!("write [{name}] on a line, and below it `{example}` or the like");
                self.wrong_type(item, "a table", &help).unwrap_or_default()
            }
        }
    }

    pub fn text<'a>(&mut self, item: &Item<'a>) -> Option<&'a str> {
        let text = item.value.get_ref().as_str();
        text.or_else(|| self.wrong_type(item, "text", "write it in quotes"))
    }

    pub fn boolean(&mut self, item: &Item) -> Option<bool> {
        let boolean = item.value.get_ref().as_bool();
        boolean.or_else(|| self.wrong_type(item, "true or false", "write it without quotes"))
    }

    /// In quotes too, as the limits beside it are written.
    pub fn number(&mut self, item: &Item, example: &str) -> Option<f64> {
        let quoted = item.value.get_ref().as_str().and_then(|text| text.trim().parse().ok());
        quoted
            .or(number(item))
            .or_else(|| self.wrong_type(item, "a number", &format!("write it as {example}")))
    }

    /// A bare number, or text with a unit such as `example`.
    pub fn quantity<T>(
        &mut self,
        item: &Item,
        example: &str,
        parse: fn(&str) -> Result<T, UnitError>,
    ) -> Option<T> {
        let text = item.value.get_ref().as_str().map(str::to_owned);
        let Some(text) = text.or_else(|| Some(number(item)?.to_string())) else {
            let help = format!("write it as \"{example}\"");
            return self.wrong_type(item, "a number or text", &help);
        };
        parse(&text).map_or_else(|error| self.bad_value(item, &error.to_string()), Some)
    }

    /// One of some words, in any letter case.
    pub fn choice<T: Copy>(&mut self, item: &Item, choices: &[(&str, T)]) -> Option<T> {
        let words = || choices.iter().map(|(word, _)| *word);
        let all = format!("write {}", listing(words().map(|word| format!("\"{word}\"")), "or"));
        let Some(typed) = item.value.get_ref().as_str().map(str::trim) else {
            return self.wrong_type(item, "text", &all);
        };
        if let Some((_, value)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(typed))
        {
            return Some(*value);
        }
        let meant = nearest(&brief(typed), words()).map(|word| format!("did you mean \"{word}\"?"));
        self.bad_value(item, &meant.unwrap_or(all))
    }
}

fn number(item: &Item) -> Option<f64> {
    match item.value.get_ref() {
        DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str().parse().ok(),
        DeValue::Integer(integer) => {
            let value = u64::from_str_radix(integer.as_str(), integer.radix());
            Some(value.map_or(f64::INFINITY, |value| value as f64))
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}
