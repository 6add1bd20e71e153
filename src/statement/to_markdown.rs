//! A tree as Markdown.

use super::tree::{Formula, Kind, Node, Picture, Size, plain_text};
use super::{grid, latex};

/// Who reads the Markdown.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Formulas become Unicode, and images are only named.
    Terminal,
    /// As a terminal, but formulas stay between dollars.
    Report,
    /// Another judge, which shows images and footnotes, and a little HTML.
    Site,
}

pub fn to_markdown(nodes: &[Node], audience: Audience) -> String {
    let mut writer = Writer { audience, footnotes: Vec::new(), room: 1.0 };
    let mut text = writer.blocks(nodes);
    for (number, note) in (1..).zip(writer.footnotes) {
        text += &format!("\n\n[^{number}]: {}", indented(&note, "    "));
    }
    text + "\n"
}

struct Writer {
    audience: Audience,
    footnotes: Vec<String>,
    /// The share of the width that the present figure has.
    room: f64,
}

impl Writer {
    fn is_rich(&self) -> bool {
        self.audience == Audience::Site
    }

    fn blocks(&mut self, nodes: &[Node]) -> String {
        let blocks = nodes.iter().map(|it| self.node(it)).filter(|it| !it.is_empty());
        blocks.collect::<Vec<_>>().join("\n\n")
    }

    fn content(&mut self, nodes: &[Node]) -> String {
        match nodes.first().is_some_and(Node::is_block) {
            true => self.blocks(nodes),
            false => nodes.iter().map(|it| self.node(it)).fold(String::new(), joined),
        }
    }

    fn node(&mut self, node: &Node) -> String {
        match node {
            Node::Text(text) | Node::Lost(text) => escaped(text),
            Node::Unknown(command) if self.is_rich() => escaped(command),
            Node::LineBreak => "  \n".to_owned(),
            Node::Rule => "***".to_owned(),
            Node::Formula(formula) => self.formula(formula),
            Node::Picture(picture) => self.picture(picture),

            Node::Element(kind, inside) => self.element(kind, inside),
            _ => String::new(),
        }
    }

    fn element(&mut self, kind: &Kind, inside: &[Node]) -> String {
        let is_text = inside.iter().all(|it| matches!(it, Node::Text(_)));
        match kind {
            Kind::Table { .. } => return self.table(inside),
            Kind::List(numbering) => return self.list(inside, numbering.map(|it| it.start)),
            Kind::Listing if is_text => return code_block(&plain_text(inside)),
            Kind::Code if is_text => return code_span(&plain_text(inside)),
            _ => {}
        }
        let outer = self.room;
        if let Kind::Aside(share) | Kind::Column(Size::Share(share)) = kind {
            self.room *= share;
        }
        let text = self.content(inside);
        self.room = outer;
        match kind {
            _ if text.trim().is_empty() => text,
            Kind::Heading(level) => format!("{} {}", "#".repeat((*level).into()), one_line(&text)),
            Kind::Quote => format!("> {}", text.replace('\n', "\n> ")),
            Kind::Listing => format!("> {}", text.replace('\n', "  \n> ")),
            Kind::Footnote if self.is_rich() => {
                self.footnotes.push(text);
                format!("[^{}]", self.footnotes.len())
            }
            Kind::Footnote => format!(" ({})", one_line(&text)),
            Kind::Column(_) => format!("\n\n{text}\n\n"),
            _ if text.contains("\n\n") => text,
            Kind::Link(address) if self.is_rich() => {
                format!("[{text}](<{}>)", address.replace(['<', '>', '\n', '\\'], ""))
            }
            Kind::Emphasis | Kind::Underline => self.marked(&text, "*", "em"),
            Kind::Strong => self.marked(&text, "**", "strong"),
            Kind::Struck => self.marked(&text, "~~", "del"),
            Kind::Raised if self.is_rich() => format!("<sup>{text}</sup>"),
            Kind::Lowered if self.is_rich() => format!("<sub>{text}</sub>"),
            _ => text,
        }
    }

    /// Markdown's marks work only when they touch a word.
    fn marked(&self, text: &str, mark: &str, tag: &str) -> String {
        let start = text.find(char::is_alphanumeric).unwrap_or(text.len());
        let (before, rest) = text.split_at(start);
        let words = rest.trim_end_matches(|it: char| !it.is_alphanumeric());
        match words.is_empty() || text.contains(['\n', '`', '*', '$', '<', '[']) {
            true if self.is_rich() => format!("<{tag}>{text}</{tag}>"),
            true => text.to_owned(),
            false => format!("{before}{mark}{words}{mark}{}", &rest[words.len()..]),
        }
    }

    fn formula(&self, Formula { tex, is_display, .. }: &Formula) -> String {
        if self.audience == Audience::Terminal || (tex.contains('$') && !self.is_rich()) {
            return escaped(&one_line(&latex::readable(tex)));
        }
        // A bar would end a table's cell.
        let tex = one_line(
            &super::formula::standard(tex).replace("\\|", "\\Vert ").replace('|', "\\vert "),
        );
        if *is_display { format!("$${tex}$$") } else { format!("${tex}$") }
    }

    fn picture(&self, Picture { name, description, size, .. }: &Picture) -> String {
        let width = match size {
            _ if !self.is_rich() => return format!("\\[image: {}\\]", escaped(name)),
            Size::Share(share) if share * self.room < 1.0 => {
                format!(" \"{:.0}%\"", share * self.room * 100.0)
            }
            Size::Wide(points) => format!(" \"{:.0}\"", points / 0.75),
            _ => String::new(),
        };
        format!("![{}]({name}{width})", escaped(description))
    }

    fn list(&mut self, items: &[Node], start: Option<u64>) -> String {
        let item = |(index, item): (u64, &Node)| {
            let bullet = start.map_or("- ".to_owned(), |it| format!("{}. ", it + index));
            let text = self.blocks(item.children());
            format!("{bullet}{}", indented(text.trim(), &" ".repeat(bullet.len())))
        };
        (0..).zip(items).map(item).collect::<Vec<_>>().join("\n")
    }

    fn table(&mut self, rows: &[Node]) -> String {
        let (cells, columns) = grid::layout(rows);
        let mut lines = Vec::new();
        for row in cells.chunk_by(|a, b| a.row == b.row) {
            let least = if lines.is_empty() { columns } else { 0 };
            let mut texts = vec![String::new(); least.max(row[row.len() - 1].column + 1)];
            for placed in row {
                let text = one_line(&self.blocks(placed.content));
                texts[placed.column] = text.replace("\\|", "|").replace('|', "\\|");
            }
            lines.push(format!("| {} |", texts.join(" | ")));
        }
        lines.insert(lines.len().min(1), format!("|{}", " --- |".repeat(columns)));
        lines.join("\n")
    }
}

/// Keeps two pieces from making markup where they meet.
fn joined(mut text: String, more: String) -> String {
    match (text.chars().next_back(), more.chars().next()) {
        (Some('!'), Some('[')) => text.insert(text.len() - 1, '\\'),
        (Some(']'), Some('(' | ':')) => text += "&#8203;",
        (Some('$'), Some('$')) | (Some('`'), Some('`')) => text += "&#8203;",
        _ => {}
    }
    text + &more
}

fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn indented(text: &str, indent: &str) -> String {
    text.replace('\n', &format!("\n{indent}")).replace(&format!("\n{indent}\n"), "\n\n")
}

/// Only what could be markup, so that the text stays pleasant to edit.
fn escaped(text: &str) -> String {
    let (mut markdown, mut may_start_block) = (String::new(), true);
    for character in text.chars() {
        match character {
            '<' => markdown += "&lt;",
            // After a backslash, some sites would take these for the ends of a formula.
            '^' if markdown.ends_with('[') => markdown += "&#94;",
            '(' | ':' if markdown.ends_with(']') => {
                markdown += &format!("&#{};", u32::from(character))
            }
            ')' if may_start_block && !markdown.is_empty() => markdown += "&#41;",
            '\\' | '`' | '*' | '_' | '$' | '&' | '|' | '~' | '#' => {
                markdown.extend(['\\', character])
            }
            '.' if may_start_block && !markdown.is_empty() => markdown += "\\.",
            '-' | '+' | '>' | '=' if may_start_block => markdown.extend(['\\', character]),
            _ => markdown.push(character),
        }
        may_start_block &= character.is_ascii_digit();
    }
    markdown
}

fn longest_run_of_backticks(code: &str) -> usize {
    code.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}

fn code_span(code: &str) -> String {
    let marks = "`".repeat(longest_run_of_backticks(code) + 1);
    let space = if code.contains('`') { " " } else { "" };
    let code = code.replace(['\n', '\u{a0}'], " ");
    if code.is_empty() { code } else { format!("{marks}{space}{code}{space}{marks}") }
}

fn code_block(code: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(code).max(2) + 1);
    format!("{fence}\n{}\n{fence}", code.trim_end())
}
