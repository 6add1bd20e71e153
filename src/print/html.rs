//! Pages as one file of HTML that runs nothing and loads nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::page::Page;
use crate::statement::Document;
use crate::statement::tree::{
    Cell, Kind, Node, Numbering, Picture, Sample, Size, Turn, plain_text,
};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

fn escaped(text: &str) -> String {
    let mut markup = String::new();
    for character in text.chars() {
        match character {
            '&' => markup += "&amp;",
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '"' => markup += "&quot;",
            '\n' | '\t' => markup.push(character),
            control if control.is_control() => markup += &format!("U+{:04X}", u32::from(control)),
            _ => markup.push(character),
        }
    }
    markup
}

pub fn render(pages: &[Page], title: Option<&str>) -> String {
    let titles = Vec::from_iter(pages.iter().map(|it| plain_text(&it.document.title)));
    let name = escaped(title.unwrap_or(&titles.join(", ")));
    let language = escaped(pages.first().map_or("en", |it| &it.document.language));
    let (style, cover) = (include_str!("style.css"), cover(pages, title));
    let articles = String::from_iter(pages.iter().map(article));
    format!(
        "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{name}</title>\n<style>\n{style}</style>\n</head>\n<body>\n{cover}{articles}</body>\n</html>\n"
    )
}

fn cover(pages: &[Page], title: Option<&str>) -> String {
    let row = |page: &Page| {
        let (letter, title) = (page.letter.as_ref()?, Writer::new(page).all(&page.document.title));
        let limits = Vec::from_iter(page.limits.iter().take(2).map(|it| it.1.as_str())).join(", ");
        Some(format!(
            "<tr><th>{letter}</th><td><a href=\"#{letter}\">{title}</a></td><td>{limits}</td></tr>\n"
        ))
    };
    let heading = title.map(|it| format!("<h1>{}</h1>", escaped(it))).unwrap_or_default();
    match String::from_iter(pages.iter().filter_map(row)) {
        rows if rows.is_empty() => rows,
        rows => format!("<nav>{heading}<table>\n{rows}</table></nav>\n"),
    }
}

fn article(page: &Page) -> String {
    let (document, mut writer) = (&page.document, Writer::new(page));
    let (title, body) = (writer.all(&document.title), writer.all(&document.body));
    let limit =
        |(label, value): &(&str, String)| format!("<span>{label}: {}</span> ", escaped(value));
    let limits = String::from_iter(page.limits.iter().map(limit));
    let footnotes = match writer.footnotes.join("</li><li>") {
        notes if notes.is_empty() => notes,
        notes => format!("<footer><ol><li>{notes}</li></ol></footer>\n"),
    };
    let id = page.letter.as_ref().map(|it| format!(" id=\"{it}\"")).unwrap_or_default();
    let (language, label) = (escaped(&document.language), page.label());
    format!(
        "<article{id} lang=\"{language}\">\n<h1>{label}{title}</h1>\n<p class=\"limits\">{limits}</p>\n\
         {body}{footnotes}</article>\n"
    )
}

struct Writer<'a> {
    document: &'a Document,
    samples: usize,
    footnotes: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(page: &'a Page) -> Self {
        Self { document: &page.document, samples: 0, footnotes: Vec::new() }
    }

    fn all(&mut self, nodes: &[Node]) -> String {
        nodes.iter().map(|it| self.node(it)).collect()
    }

    fn node(&mut self, node: &Node) -> String {
        match node {
            Node::Text(text) => escaped(text),
            Node::LineBreak => "<br>".to_owned(),
            Node::Rule => "<hr>\n".to_owned(),
            Node::Formula(formula) => formula.mathml.clone(),
            Node::Picture(picture) => self.picture(picture),
            Node::Sample(sample) => self.sample(sample),
            Node::Unknown(text) | Node::Lost(text) => {
                format!("<mark><code>{}</code></mark>", escaped(text))
            }
            Node::Element(Kind::Footnote, note) => {
                let note = self.all(note);
                self.footnotes.push(note);
                format!("<sup>{}</sup>", self.footnotes.len())
            }
            Node::Element(kind, inside) => {
                let (tag, content) = (opening_tag(kind, inside), self.all(inside));
                let name = tag.split(' ').next().unwrap_or_default();
                format!("<{tag}>{content}</{name}>{}", if node.is_block() { "\n" } else { "" })
            }
            Node::Gap | Node::Reference(..) | Node::Samples(..) => String::new(),
        }
    }

    fn picture(&self, Picture { name, description, size, .. }: &Picture) -> String {
        let Some(image) = self.document.images.iter().find(|it| it.name == *name) else {
            return escaped(name);
        };
        let (media, data) = (image.format.media_type(), STANDARD.encode(&image.bytes));
        let (description, style) = (escaped(description), sized(*size));
        format!("<img alt=\"{description}\" style=\"{style}\" src=\"data:{media};base64,{data}\">")
    }

    fn sample(&mut self, sample: &Sample) -> String {
        self.samples += 1;
        let (words, number) = (self.document.words(), self.samples);
        // A browser drops one line end after the tag.
        let lines = |class: &str, text: &str| format!("<pre{class}>\n{}</pre>", escaped(text));
        match sample {
            Sample::Pair { input, output } => {
                let part = |(word, text): (&String, &Option<String>)| {
                    Some(format!("<div><b>{word} {number}</b>{}</div>", lines("", text.as_ref()?)))
                };
                let parts = [(&words.sample_input, input), (&words.sample_output, output)];
                format!(
                    "<div class=\"sample\">{}</div>\n",
                    String::from_iter(parts.into_iter().filter_map(part))
                )
            }
            Sample::Interaction(turns) => {
                let mut pass = 1;
                let turns = String::from_iter(turns.iter().map(|turn| match turn {
                    Turn::Read(text) => lines(" class=\"read\"", text),
                    Turn::Written(text) => lines(" class=\"written\"", text),
                    Turn::NextPass => {
                        pass += 1;
                        format!("<p class=\"centred\"><em>{} {pass}</em></p>", words.pass)
                    }
                }));
                let (read, title, write) = (&words.read, &words.sample_interaction, &words.write);
                format!(
                    "<div class=\"interaction\"><header><b>{read}</b><b>{title} {number}</b><b>{write}</b>\
                     </header>{turns}</div>\n"
                )
            }
        }
    }
}

fn sized(size: Size) -> String {
    match size {
        Size::NATURAL | Size::OnScreen => String::new(),
        Size::Scaled(scale) => format!("zoom:{scale}"),
        Size::Share(share) => format!("width:{:.1}%", share * 99.0),
        Size::Wide(points) => format!("width:{points:.0}pt"),
        Size::High(points) => format!("height:{points:.0}pt"),
    }
}

/// Without its angle brackets.
fn opening_tag(kind: &Kind, inside: &[Node]) -> String {
    let is_column = |it: &Node| matches!(it, Node::Element(Kind::Column(_), _));
    let tag = match kind {
        Kind::Coloured(colour) => return format!("span style=\"color:#{colour}\""),
        Kind::Link(address) => return format!("a href=\"{}\"", escaped(address)),
        Kind::Column(size) => return format!("div class=\"column\" style=\"{}\"", sized(*size)),
        Kind::Heading(level) => return format!("h{level}"),
        Kind::Aside(share) => return format!("aside style=\"{}\"", sized(Size::Share(*share))),
        Kind::List(Some(Numbering { start, style })) => {
            return format!("ol start=\"{start}\" type=\"{style}\"");
        }
        Kind::Cell(Cell { is_head, align, columns, rows }) => {
            let name = if *is_head { "th" } else { "td" };
            return format!(
                "{name} colspan=\"{columns}\" rowspan=\"{rows}\" style=\"text-align:{align}\""
            );
        }
        Kind::Paragraph
            if inside.iter().all(|it| matches!(it, Node::Picture(_)) || it.is_blank()) =>
        {
            "p class=\"centred\""
        }
        // A paragraph would end at the first of them.
        Kind::Paragraph if inside.iter().any(is_column) => "div",
        Kind::Paragraph => "p",
        Kind::Emphasis => "em",
        Kind::Strong => "strong",
        Kind::Underline => "u",
        Kind::Struck => "s",
        Kind::Raised => "sup",
        Kind::Lowered => "sub",
        Kind::Code => "code",
        Kind::Quote => "blockquote",
        Kind::Centred => "div class=\"centred\"",
        Kind::Figure => "figure",
        Kind::Caption => "div class=\"caption\"",
        Kind::Listing => "pre",
        Kind::List(None) => "ul",
        Kind::Item => "li",
        Kind::Table { is_ruled: true } => "table class=\"ruled\"",
        Kind::Table { is_ruled: false } => "table",
        Kind::Row => "tr",
        Kind::Plain | Kind::Block | Kind::Footnote => "div",
    };
    tag.to_owned()
}
