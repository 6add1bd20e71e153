//! The statement in each language, and a title from it.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::format::package::{Entry, Package};
use crate::format::statements::{among, led_by};
use crate::model::{Code, LARGEST_STATEMENT, Statements};
use crate::text::read_text;

/// The first heading, without its markup.
pub fn heading(package: &mut Package, path: &Path) -> Option<String> {
    let warn = |it| package.warn(Code::Unreadable, path, format!("can't read the statement: {it}"));
    let text = read_text(path, LARGEST_STATEMENT).map_err(warn).ok()?;
    let events = Parser::new_ext(&text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let mut heading = String::new();
    for event in events {
        match event {
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::SoftBreak | Event::HardBreak => heading.push(' '),
            _ => {}
        }
    }
    Some(heading.trim().to_owned()).filter(|heading| !heading.is_empty())
}

/// A stated `title` is that of the one that is `shown`. Each of the others has its own in its text.
pub fn all(entries: &[Entry], shown: Option<&Path>, title: Option<&str>) -> Statements {
    let is_named = |it: &&Entry| it.name.to_lowercase().starts_with("statement");
    let named = Vec::from_iter(entries.iter().filter(is_named).cloned());
    let mut all = led_by(among(&named, &["statement"]), shown);
    for statement in all.iter_mut().filter(|it| Some(&*it.path) == shown) {
        statement.title = title.map(str::to_owned);
    }
    Statements { all, ..Statements::default() }
}
