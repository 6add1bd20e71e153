//! Reading values from problem.xml, with each fault reported at its line.

use std::collections::HashMap;
use std::path::PathBuf;

use roxmltree::Node;

use super::xml::{attribute, below, content};
use crate::diagnostic::Diagnostic;
use crate::format::package::{Entry, Package};
use crate::model::{Code, Level};

const MOST_POINTS: f64 = 1e12;

pub struct Manifest<'p> {
    pub package: &'p mut Package,
    path: PathBuf,
    /// The folders that paths have led through: their entries, by name in lower case.
    pub listings: HashMap<PathBuf, HashMap<String, Vec<Entry>>>,
}

impl<'p> Manifest<'p> {
    pub fn new(package: &'p mut Package, path: PathBuf) -> Self {
        Self { package, path, listings: HashMap::new() }
    }

    pub fn report(&mut self, level: Level, code: Code, node: Node, message: impl AsRef<str>) {
        let (path, text) = (&self.path, node.document().input_text());
        let describe = || Diagnostic::new(path, message.as_ref()).at(text, node.range());
        self.package.report_with(level, code, describe);
    }

    pub fn fault(&mut self, node: Node, message: impl AsRef<str>) {
        self.report(Level::Error, Code::BadConfig, node, message);
    }

    /// The child of this name, of which there may be only one.
    pub fn optional<'a>(&mut self, parent: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
        let found = below(parent, name);
        if let Some(&second) = found.get(1) {
            self.fault(second, format!("<{}> is given twice; keep one", second.tag_name().name()));
        }
        found.first().copied()
    }

    pub fn required<'a>(&mut self, parent: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
        let found = self.optional(parent, name);
        if found.is_none() {
            self.fault(parent, format!("<{}> has no <{name}>; add it", parent.tag_name().name()));
        }
        found
    }

    pub fn required_attribute<'a>(&mut self, node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
        let found = attribute(node, name);
        if found.is_none() {
            self.fault(node, format!("<{}> has no `{name}`; add it", node.tag_name().name()));
        }
        found
    }

    /// The number in a required child. `convert` refuses one that is out of range.
    pub fn quantity<T>(
        &mut self,
        parent: Node,
        name: &str,
        unit: &str,
        convert: impl Fn(f64) -> Option<T>,
    ) -> Option<T> {
        let node = self.required(parent, name)?;
        let value = content(node).parse().ok().and_then(convert);
        if value.is_none() {
            self.fault(node, format!("this is no usable <{name}>; write a number of {unit}"));
        }
        value
    }

    pub fn points(&mut self, node: Node) -> Option<f64> {
        let text = attribute(node, "points")?;
        let points = text.parse().ok().filter(|it| (0.0..=MOST_POINTS).contains(it));
        if points.is_none() {
            self.fault(node, "`points` must be a number from 0 to 1e12, such as 2.5");
        }
        points
    }

    pub fn flag(&mut self, node: Node, name: &str) -> bool {
        let value = attribute(node, name).map_or(Ok(false), |it| it.to_lowercase().parse());
        value.unwrap_or_else(|_| {
            self.fault(node, format!("`{name}` must be true or false"));
            false
        })
    }
}
