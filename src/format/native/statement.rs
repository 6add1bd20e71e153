//! A title from the statement.

use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::format::package::Package;
use crate::model::{Code, LARGEST_STATEMENT};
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
