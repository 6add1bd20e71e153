//! Reads Markdown with formulas, and with the HTML that statements use for layout.

mod html;
pub mod library_checker;
mod lines;

use std::collections::HashMap;
use std::path::Path;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub use self::lines::Lines;
use super::builder::{Builder, DEEPEST};
use super::faults::Faults;
use super::tree::{Cell, Kind, Node, Numbering, Picture, Place, Sample, Size, Wanted};
use super::tree::{plain_text, visit};
use super::{Parsed, tex, tidy, with_dollars};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub fn events(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, OPTIONS)
}

#[derive(PartialEq)]
enum Mark {
    Markdown,
    Image(String, Size),
    Footnote(String),
    /// A tag's name.
    Html(String),
}

/// Library Checker finds formulas after Markdown has been read: in code too, and unescaped.
pub fn parse(lines: Lines, file: &Path, is_library_checkers: bool) -> Parsed {
    let (text, numbers) = lines.with_formulas_mended().into_text();
    let text = with_dollars(&text);
    let starts = Vec::from_iter(text.match_indices('\n').map(|it| it.0 + 1));
    let mut reader = Reader {
        tree: Builder::new(),
        faults: Faults::default(),
        place: Place::start_of(file),
        closed_tags: html::closed_tags(&text),
        is_library_checkers,
        verbatim: None,
        columns: Vec::new(),
        column: 0,
        is_head: false,
        footnotes: HashMap::new(),
    };
    let parser = Parser::new_ext(&text, OPTIONS | Options::ENABLE_FOOTNOTES);
    for (event, range) in parser.into_offset_iter() {
        let line = starts.partition_point(|it| *it <= range.start);
        reader.place.line = numbers.get(line).copied().unwrap_or(1);
        reader.event(event, &text[range]);
    }
    reader.finish()
}

/// Plain text, in which dollars enclose formulas.
pub fn with_formulas(text: &str, place: &Place) -> Vec<Node> {
    let mut place = place.clone();
    let node = |piece| {
        let (lines::Piece::Text(text) | lines::Piece::Formula(text, _)) = piece;
        let node = match piece {
            lines::Piece::Text(_) => Node::text(text),
            lines::Piece::Formula(_, is_display) => Node::formula(text, is_display, place.clone()),
        };
        place.line += text.matches('\n').count();
        node
    };
    lines::pieces(text).into_iter().map(node).collect()
}

struct Reader {
    tree: Builder<Mark>,
    faults: Faults,
    place: Place,
    closed_tags: Vec<&'static str>,
    is_library_checkers: bool,
    /// The block of code or HTML being read: what its fence says, and its text.
    verbatim: Option<(String, String)>,
    /// Those of the table being read.
    columns: Vec<Alignment>,
    column: usize,
    is_head: bool,
    footnotes: HashMap<String, Vec<Node>>,
}

impl Reader {
    fn event(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, source),
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some((_, block)) => block.push_str(&text),
                None => self.tree.text(&text.replace('\t', " ")),
            },
            Event::Code(code) if self.is_library_checkers => {
                self.tree.push(Node::Element(Kind::Code, with_formulas(&code, &self.place)));
            }
            Event::Code(code) => self.tree.push(Node::Element(Kind::Code, vec![Node::text(code)])),
            Event::InlineMath(tex) => self.formula(&tex, false),
            Event::DisplayMath(tex) => self.formula(&tex, true),
            Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak => self.tree.line_end(),
            Event::HardBreak => self.tree.push(Node::LineBreak),
            Event::Rule => self.tree.push(Node::Rule),
            Event::FootnoteReference(label) => {
                self.tree.push(Node::Reference(label.to_lowercase(), self.place.clone()));
            }
            Event::TaskListMarker(_) => {}
        }
        if self.tree.is_too_deep() {
            let message =
                format!("lists, quotes and tags nest more than {DEEPEST} deep here; close some");
            self.faults.unprintable(&self.place, message);
        }
    }

    fn formula(&mut self, tex: &str, is_display: bool) {
        let tex = if self.is_library_checkers { &library_checker::unescaped(tex) } else { tex };
        self.tree.push(Node::formula(tex, is_display, self.place.clone()));
    }

    fn start(&mut self, tag: Tag) {
        let kind = match tag {
            Tag::Paragraph => return self.tree.push(Node::Gap),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                return self.verbatim = Some((info.into_string(), String::new()));
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => {
                return self.verbatim = Some(Default::default());
            }
            Tag::Image { dest_url, title, .. } => {
                // TPS gives the width in the title.
                let size = html::size(Some(&title), None);
                return self.tree.open(Mark::Image(dest_url.into_string(), size), Kind::Plain);
            }
            Tag::FootnoteDefinition(label) => {
                return self.tree.open(Mark::Footnote(label.to_lowercase()), Kind::Plain);
            }
            Tag::Heading { level, .. } => Kind::Heading(level as u8),
            Tag::Emphasis => Kind::Emphasis,
            Tag::Strong => Kind::Strong,
            Tag::Strikethrough => Kind::Struck,
            Tag::Link { dest_url, .. } => Kind::link(&dest_url),
            Tag::BlockQuote(_) => Kind::Quote,
            Tag::List(start) => Kind::List(start.map(|start| Numbering { start, style: '1' })),
            Tag::Item => Kind::Item,
            Tag::Table(columns) => {
                self.columns = columns;
                Kind::Table { is_ruled: true }
            }
            Tag::TableHead | Tag::TableRow => {
                (self.column, self.is_head) = (0, tag == Tag::TableHead);
                Kind::Row
            }
            Tag::TableCell => {
                let align = match self.columns.get(self.column) {
                    Some(Alignment::Center) => "center",
                    Some(Alignment::Right) => "right",
                    _ => "left",
                };
                self.column += 1;
                Kind::Cell(Cell { is_head: self.is_head, align, ..Cell::default() })
            }
            _ => Kind::Plain,
        };
        self.tree.open(Mark::Markdown, kind);
    }

    fn end(&mut self, tag: TagEnd, source: &str) {
        match tag {
            TagEnd::Paragraph => self.end_paragraph(source),
            TagEnd::MetadataBlock(_) => self.verbatim = None,
            TagEnd::CodeBlock => {
                let (info, code) = self.verbatim.take().unwrap_or_default();
                self.code_block(&info, &code);
            }
            TagEnd::HtmlBlock => {
                let (_, html) = self.verbatim.take().unwrap_or_default();
                self.html(&html);
                self.tree.push(Node::Gap);
            }
            _ if self.tree.is_too_deep() => self.tree.close(1),
            _ => self.close(),
        }
    }

    fn end_paragraph(&mut self, source: &str) {
        let named = source.trim().strip_prefix("@{example.").and_then(|it| it.strip_suffix('}'));
        let wanted = match source.trim() {
            "{{nextsample}}" => Some(Wanted::Next),
            "{{remainingsamples}}" => Some(Wanted::Remaining),
            _ => named.map(|name| Wanted::Named(name.to_owned())),
        };
        if let Some(wanted) = wanted {
            self.tree.drop_paragraph();
            self.tree.push(Node::Samples(wanted, self.place.clone()));
        }
        self.tree.push(Node::Gap);
    }

    /// With the tags that were left open inside.
    fn close(&mut self) {
        let Some((inside, ..)) = self.tree.find(|it| !matches!(it, Mark::Html(_))) else { return };
        self.tree.close(inside);
        let mark = self.tree.find(|_| true).map(|it| std::mem::replace(it.1, Mark::Markdown));
        if let Some(Mark::Markdown) | None = mark {
            return self.tree.close(1);
        }
        let content = self.tree.take_group().map(|it| it.1).unwrap_or_default();
        match mark {
            Some(Mark::Image(name, size)) => self.picture(name, plain_text(&content), size),
            Some(Mark::Footnote(label)) => drop(self.footnotes.insert(label, content)),
            _ => {}
        }
    }

    fn picture(&mut self, name: String, description: String, size: Size) {
        let place = self.place.clone();
        self.tree.push(Node::Picture(Picture { name, description, size, place }));
    }

    fn code_block(&mut self, info: &str, code: &str) {
        // Hydro's samples are blocks that are marked `input1` and `output1`.
        let is_marked = |word| info.strip_prefix(word).is_some_and(|it| it.parse::<u8>().is_ok());
        if is_marked("input") {
            self.tree.push(Node::Sample(Sample::Pair { input: Some(code.into()), output: None }));
        } else if is_marked("output") {
            match self.tree.last_seen() {
                Some(Node::Sample(Sample::Pair { output: output @ None, .. })) => {
                    *output = Some(code.into());
                }
                _ => self
                    .tree
                    .push(Node::Sample(Sample::Pair { input: None, output: Some(code.into()) })),
            }
        } else if info == "math" {
            self.tree.push(Node::formula(code, true, self.place.clone()));
        } else if self.is_library_checkers {
            let place = Place { line: self.place.line + 1, ..self.place.clone() };
            self.tree.push(Node::Element(Kind::Listing, with_formulas(code.trim_end(), &place)));
        } else {
            self.tree.push(Node::listing(code));
        }
    }

    fn finish(self) -> Parsed {
        let Self { tree, mut faults, mut footnotes, place, .. } = self;
        let (mut body, mut numbers) = (tidy::blocks(tree.finish()), HashMap::new());
        // A footnote in a footnote is only named, so that they can't nest without end.
        for note in footnotes.values_mut() {
            visit(note, &mut |node| {
                if let Node::Reference(label, _) = node {
                    *node = Node::text(format!("[{label}]"));
                }
            });
        }
        visit(&mut body, &mut |node| {
            let Node::Reference(label, _) = node else { return };
            let next = numbers.len() + 1;
            let number = numbers.entry(label.clone()).or_insert(next).to_string();
            *node = match footnotes.remove(label) {
                Some(note) => Node::Element(Kind::Footnote, tidy::blocks(note)),
                None => Node::Element(Kind::Raised, vec![Node::Text(number)]),
            };
        });
        tex::expand_formulas(&mut body, &place.file, &mut faults);
        Parsed { title: Vec::new(), body, faults, sources: Vec::new() }
    }
}
