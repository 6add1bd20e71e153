//! The paths that problem.xml names. None may leave the package.

use std::collections::HashMap;
use std::path::PathBuf;

use roxmltree::Node;

use super::manifest::Manifest;
use super::xml::content;
use crate::format::package::{Entry, entries};
use crate::model::{Code, Level};

const LONGEST_PATH: usize = 1024;

pub fn is_plain_name(name: &str) -> bool {
    parts(name).is_some_and(|parts| parts == [name])
}

/// `None` unless the path stays below where it starts. Windows' separator counts too.
pub fn parts(path: &str) -> Option<Vec<&str>> {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    let parts: Vec<_> = path.split(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect();
    let is_odd = path.len() > LONGEST_PATH || path.contains(char::is_control);
    (!is_absolute && !is_odd && !parts.is_empty() && !parts.contains(&"..")).then_some(parts)
}

/// A path with one `%d` or `%0Nd` for a test's number.
pub struct Pattern<'a> {
    node: Node<'a, 'a>,
    before: String,
    width: usize,
    after: String,
}

/// What comes before the number, its width, and what comes after.
fn split_pattern(text: &str) -> Option<(&str, usize, &str)> {
    let (before, rest) = text.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = match width.as_bytes() {
        [] => 0,
        [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
        _ => return None,
    };
    (!after.contains('%')).then_some((before, width, after))
}

impl<'a> Pattern<'a> {
    pub fn read(manifest: &mut Manifest, testset: Node<'a, 'a>, name: &str) -> Option<Self> {
        let node = manifest.required(testset, name)?;
        let text = content(node);
        manifest.inside(node, &text)?;
        let Some((before, width, after)) = split_pattern(&text) else {
            manifest.fault(node, "a pattern needs one place for the number, as in `tests/%02d`");
            return None;
        };
        Some(Self { node, before: before.to_owned(), width, after: after.to_owned() })
    }

    pub fn label(&self, number: usize) -> String {
        format!("{number:0width$}", width = self.width)
    }

    pub fn locate(&self, manifest: &mut Manifest, number: usize) -> Option<PathBuf> {
        manifest.locate(self.node, &format!("{}{}{}", self.before, self.label(number), self.after))
    }
}

impl Manifest<'_> {
    pub fn inside<'t>(&mut self, node: Node, written: &'t str) -> Option<Vec<&'t str>> {
        let parts = parts(written);
        if parts.is_none() {
            let message = "this path must stay inside the package; write it from the folder of \
                           problem.xml, without `..`";
            self.report(Level::Error, Code::BadPath, node, message);
        }
        parts
    }

    /// Where a file lies, in any letter case, or where it belongs. `None` after an error.
    pub fn locate(&mut self, node: Node, written: &str) -> Option<PathBuf> {
        let mut path = self.package.root.clone();
        for part in self.inside(node, written)? {
            let listing = self.listings.entry(path.clone()).or_insert_with(|| {
                let mut listing: HashMap<_, Vec<Entry>> = HashMap::new();
                for entry in entries(&path).unwrap_or_default() {
                    listing.entry(entry.name.to_lowercase()).or_default().push(entry);
                }
                listing
            });
            path.push(part);
            // Asked of the disk, since a listing leaves out hidden names.
            let entry = match path.symlink_metadata() {
                Ok(found) => Entry {
                    name: part.to_owned(),
                    path: path.clone(),
                    file_type: found.file_type(),
                },
                Err(_) => {
                    let alike: Vec<_> =
                        listing.get(&part.to_lowercase()).into_iter().flatten().collect();
                    let Some(entry) = self.package.only(part, &alike) else { continue };
                    entry.clone()
                }
            };
            self.package.kind(&entry)?;
            path = entry.path;
        }
        if path.is_dir() {
            let message = format!("{written} is a folder; name a file");
            self.report(Level::Error, Code::BadFile, node, message);
            return None;
        }
        Some(path)
    }
}
