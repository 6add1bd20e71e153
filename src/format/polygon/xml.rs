//! problem.xml from bytes to a tree, and short ways through that tree.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use roxmltree::{Document, Error, Node};

use crate::diagnostic::Diagnostic;
use crate::text::{check_xml_shape, decode, read_normalized};
use crate::units::MIB;

const LARGEST: u64 = 8 * MIB;
const DEEPEST: usize = 32;

/// The text, with its declaration blanked so that space before that is no fault.
pub fn read(path: &Path) -> Result<String, Diagnostic> {
    let unreadable = |error| Diagnostic::new(path, format!("can't read this: {error}"));
    let bytes = read_normalized(path, LARGEST).map_err(unreadable)?;
    let declared = declaration(&String::from_utf8_lossy(&bytes)).and_then(declared_encoding);
    let mut text = decode(&bytes, declared.unwrap_or(WINDOWS_1252)).text;
    if let Some(declaration) = declaration(&text) {
        let blank = declaration.replace(|it| it != '\n', " ");
        text.replace_range(..declaration.len(), &blank);
    }
    Ok(text)
}

fn declaration(text: &str) -> Option<&str> {
    text.trim_start().starts_with("<?xml").then(|| Some(&text[..text.find("?>")? + 2]))?
}

fn declared_encoding(declaration: &str) -> Option<&'static Encoding> {
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|it| it.is_ascii_compatible() && *it != UTF_8)
}

pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>, Diagnostic> {
    let fault = |at: usize, message: String| Diagnostic::new(path, message).at(text, at..at + 1);
    check_xml_shape(text, DEEPEST).map_err(|(at, message)| fault(at, message))?;
    let document = Document::parse(text).map_err(|error| {
        let place = error.pos();
        let lines = text.split_inclusive('\n').take(place.row as usize - 1);
        let line_start: usize = lines.map(str::len).sum();
        let column = text[line_start..].chars().take(place.col as usize - 1);
        let at = match error {
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.len(),
            Error::DtdDetected => text.find("<!DOCTYPE").unwrap_or(0),
            _ => line_start + column.map(char::len_utf8).sum::<usize>(),
        };
        let why = error.to_string().replace(&format!(" at {place}"), "");
        fault(at, format!("this can't be read as XML: {why}"))
            .with_help("mend it, or download the package again")
    })?;
    let top = document.root_element();
    if !top.has_tag_name("problem") {
        return Err(fault(top.range().start, "a Polygon problem.xml starts with <problem>".into()));
    }
    Ok(document)
}

/// The elements at a path such as `assets/solutions/solution`.
pub fn below<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(name)).collect()
    })
}

pub fn child<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    below(node, path).first().copied()
}

/// Trimmed, and `None` if that leaves nothing.
pub fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
}

pub fn is_set(node: Node, name: &str) -> bool {
    attribute(node, name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

/// An element's text, trimmed and without comments.
pub fn content(node: Node) -> String {
    let parts = node.children().filter(Node::is_text).filter_map(|it| it.text());
    parts.collect::<String>().trim().to_owned()
}
