//! The statement in each language: its whole source, or else its sections, or else its PDF.

use std::path::Path;

use roxmltree::Node;

use super::xml::{attribute, below};
use crate::format::package::entries;
use crate::format::statements::led_by;
use crate::model::{Markup, Statement, language_code};

pub fn list(root: &Path, top: Node, shown: Option<&Path>) -> Vec<Statement> {
    let names = below(top, "names/name");
    let statement = |language: &str, path, markup| {
        let name = names.iter().find(|it| attribute(**it, "language") == Some(language));
        // The source has its own, in LaTeX.
        let title = name.filter(|_| markup == Markup::Pdf).and_then(|it| attribute(*it, "value"));
        Statement { language: language_code(language), path, markup, title: title.map(Into::into) }
    };
    let listed = |node: Node| {
        let markup = match attribute(node, "type")? {
            "application/x-tex" => Markup::Latex,
            "application/pdf" => Markup::Pdf,
            _ => return None,
        };
        let path = root.join(attribute(node, "path")?.replace('\\', "/"));
        path.is_file().then(|| statement(attribute(node, "language").unwrap_or(""), path, markup))
    };
    let mut all = Vec::from_iter(below(top, "statements/statement").into_iter().filter_map(listed));
    let mut folders = entries(&root.join("statement-sections")).unwrap_or_default();
    folders.retain(|it| it.path.join("legend.tex").is_file());
    folders.sort_by(|a, b| a.name.cmp(&b.name));
    all.extend(folders.into_iter().map(|it| statement(&it.name, it.path, Markup::LatexSections)));
    all.sort_by_key(|it| (it.markup, it.language.as_deref() != Some("en")));
    led_by(all, shown.filter(|it| it.extension().is_some_and(|it| it == "tex")))
}
