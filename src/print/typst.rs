//! Pages as Typst source. Whatever an author wrote goes in as a string, and never as markup.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::math;
use super::page::Page;
use crate::judge::TYPST_SOURCE;
use crate::model::{Code, Finding};
use crate::statement::tree::{Kind, Node, Numbering, Picture, Sample, Size, Turn, plain_text};
use crate::statement::{Image, Words, grid, without_region};

/// In characters of the fixed font: a box across the page, half of that, and a turn of a dialogue.
const FULL_WIDTH: usize = 82;
const HALF_WIDTH: usize = 40;
const TURN_WIDTH: usize = 50;
/// A longer sample may run over the end of a page.
const MOST_UNBROKEN_LINES: usize = 25;

pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' | '\t' | '\u{2028}' | '\u{2029}' => literal.push(' '),
            control if control.is_control() => literal += &format!("U+{:04X}", u32::from(control)),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

pub fn source(pages: &[Page], title: Option<&str>) -> String {
    let mut source = include_str!("layout.typ").to_owned();
    let titles = Vec::from_iter(pages.iter().map(|it| plain_text(&it.document.title)));
    let name = string(title.unwrap_or(&titles.join(", ")));
    source += &format!("#set document(title: {name}, date: none)\n");
    if let Some(first) = pages.first().filter(|it| it.letter.is_some()) {
        let row = |(index, page): (usize, &Page)| {
            let limits = Vec::from_iter(page.limits.iter().take(2).map(|it| it.1.as_str()));
            let [letter, limits] =
                [page.letter.as_deref().unwrap_or(""), &limits.join(", ")].map(string);
            format!(
                ", ({letter}, [{}], {limits})",
                Writer::new(page, index).all(&page.document.title)
            )
        };
        let (rows, title) =
            (String::from_iter(pages.iter().enumerate().map(row)), string(title.unwrap_or("")));
        source += &format!("#set text(font: serif({}))\n#cover({title}{rows})\n", language(first));
    }
    source.extend(pages.iter().enumerate().map(|(index, page)| problem(page, index)));
    source
}

fn language(page: &Page) -> String {
    string(without_region(&page.document.language))
}

/// `index` keeps its images apart from the other problems'.
pub fn problem(page: &Page, index: usize) -> String {
    let mut writer = Writer::new(page, index);
    let limit =
        |(label, value): &(&str, String)| format!("{},", string(&format!("{label}: {value}")));
    let (label, limits) = (string(&page.label()), String::from_iter(page.limits.iter().map(limit)));
    let (title, body) = (writer.all(&page.document.title), writer.all(&page.document.body));
    format!("#problem({}, [#{label}{title}], ({limits}))[{body}]\n", language(page))
}

/// Each with its name beside the source, and its page.
pub fn images<'a>(pages: &'a [Page]) -> impl Iterator<Item = (String, &'a Page<'a>, &'a Image)> {
    pages.iter().enumerate().flat_map(|(index, page)| {
        page.document.images.iter().map(move |it| (format!("{index}-{}", it.name), page, it))
    })
}

/// The line of the source that each error names, and its words.
fn complaint_lines(complaints: &str) -> impl Iterator<Item = (usize, &str)> {
    complaints.lines().filter_map(|complaint| {
        let (place, words) = complaint.split_once(": error: ")?;
        let line = place.split_once(TYPST_SOURCE)?.1.split(':').nth(1)?.parse().ok();
        Some((line.filter(|it| *it > 0)?, words))
    })
}

/// The likeliest cause of a refusal is an image that Typst can't read.
pub fn blame(complaints: &str, source: &str, pages: &[Page]) -> Finding {
    let of_image = complaint_lines(complaints).find_map(|(line, words)| {
        let line = source.lines().nth(line - 1)?;
        let (_, page, image) =
            images(pages).find(|it| line == format!("image({})", string(&it.0)))?;
        let message =
            format!("the image `{}` can't be printed ({words}); save it again", image.name);
        let finding =
            Finding { line: Some(image.place.line), ..Finding::error(Code::Unprintable, message) };
        Some(page.problem.place(finding, &image.place.file))
    });
    of_image.unwrap_or_else(|| {
        let errors = Vec::from_iter(complaints.lines().filter(|it| !it.contains(": warning: ")));
        Finding::error(Code::JudgeError, "Typst could not set the statement")
            .with_detail(errors.join("\n"))
    })
}

struct Writer {
    words: &'static Words,
    index: usize,
    samples: usize,
}

impl Writer {
    fn new(page: &Page, index: usize) -> Self {
        Self { words: page.document.words(), index, samples: 0 }
    }

    fn all(&mut self, mut nodes: &[Node]) -> String {
        let mut source = String::new();
        while let [node, rest @ ..] = nodes {
            nodes = rest;
            if let Node::Element(Kind::Aside(share), figure) = node {
                let is_text =
                    |it: &&Node| matches!(it, Node::Element(Kind::Paragraph | Kind::List(_), _));
                let beside;
                (beside, nodes) = rest.split_at(rest.iter().take_while(is_text).count());
                let figure = self.all(figure);
                let beside =
                    String::from_iter(beside.iter().map(|it| format!(", [{}]", self.node(it))));
                source += &format!("#beside({share}, [{figure}]{beside})");
            } else {
                source += &self.node(node);
            }
        }
        source
    }

    fn node(&mut self, node: &Node) -> String {
        match node {
            Node::Text(text) => format!("#{}", string(text)),
            Node::LineBreak => "#linebreak()".to_owned(),
            Node::Rule => "#line(length: 100%, stroke: rule)".to_owned(),
            Node::Formula(it) => {
                let call = if it.is_display { "displayed" } else { "math.equation" };
                format!("#{call}({})", math::from_mathml(&it.mathml))
            }
            Node::Picture(picture) => self.picture(picture),
            Node::Sample(sample) => self.sample(sample),
            Node::Unknown(text) | Node::Lost(text) => format!("#lost({})", string(text)),
            Node::Element(kind, inside) => self.element(kind, inside),
            Node::Gap | Node::Reference(..) | Node::Samples(..) => String::new(),
        }
    }

    fn element(&mut self, kind: &Kind, inside: &[Node]) -> String {
        let call = match kind {
            Kind::Listing => return format!("#listing[{}]", self.listing(inside, FULL_WIDTH)),
            Kind::Table { is_ruled } => return self.table(inside, *is_ruled),
            Kind::List(numbering) => return self.list(inside, *numbering),
            Kind::Paragraph => {
                let is_figure =
                    inside.iter().all(|it| matches!(it, Node::Picture(_)) || it.is_blank());
                let text = format!("[#parbreak(){}#parbreak()]", self.all(inside));
                return format!("#{}{text}", if is_figure { "centred" } else { "" });
            }
            Kind::Emphasis => "emph".into(),
            Kind::Strong => "strong".into(),
            Kind::Underline => "underline".into(),
            Kind::Struck => "strike".into(),
            Kind::Raised => "super(typographic: false)".into(),
            Kind::Lowered => "sub(typographic: false)".into(),
            Kind::Code => "code".into(),
            Kind::Coloured(colour) => format!("text(fill: rgb(\"{colour}\"))"),
            Kind::Link(address) => format!("link({})", string(address)),
            Kind::Footnote => "footnote".into(),
            // A box can't go on to the next page.
            Kind::Column(_) if is_long(inside) => "block".into(),
            Kind::Column(Size::Share(share)) => format!("box(width: {}%)", share * 99.0),
            Kind::Column(Size::Wide(points)) => format!("box(width: {}pt)", points.min(470.0)),
            Kind::Heading(level) => format!("heading(level: {level})"),
            Kind::Quote => "quotation".into(),
            Kind::Centred => "centred".into(),
            Kind::Caption => "caption".into(),
            Kind::Figure | Kind::Aside(_) => {
                return format!(
                    "#block(width: 100%, breakable: {}, centred[{}])",
                    is_long(inside),
                    self.all(inside)
                );
            }
            _ => String::new(),
        };
        // Only a lone paragraph's text, so that a footnote starts beside its number.
        let inside = match (kind, inside) {
            (Kind::Footnote, [Node::Element(Kind::Paragraph, text)]) => text,
            _ => inside,
        };
        format!("#{call}[{}]", self.all(inside))
    }

    fn picture(&self, Picture { name, size, .. }: &Picture) -> String {
        let size = match size {
            Size::OnScreen if name.ends_with(".svg") || name.ends_with(".pdf") => "scale: 1".into(),
            Size::OnScreen => "scale: 0.75".into(),
            Size::Scaled(scale) => format!("scale: {scale}"),
            Size::Share(share) => format!("share: {}%", share * 100.0),
            Size::Wide(points) => format!("width: {points}pt"),
            Size::High(points) => format!("height: {points}pt"),
        };
        // On a line of its own, by which a complaint names it.
        format!("#picture(\nimage({})\n, {size})", string(&format!("{}-{name}", self.index)))
    }

    fn list(&mut self, items: &[Node], numbering: Option<Numbering>) -> String {
        let items =
            String::from_iter(items.iter().map(|it| format!(", [{}]", self.all(it.children()))));
        match numbering {
            Some(Numbering { start, style }) => {
                format!(
                    "#enum(tight: false, spacing: 0.7em, start: {start}, numbering: \"{style}.\"{items})"
                )
            }
            None => format!("#list(tight: false, spacing: 0.7em{items})"),
        }
    }

    fn table(&mut self, rows: &[Node], is_ruled: bool) -> String {
        let (cells, columns) = grid::layout(rows);
        let stroke = if is_ruled { "rule" } else { "none" };
        let mut source = format!("#table(columns: {}, stroke: {stroke}", columns.max(1));
        let in_head = cells.iter().take_while(|it| it.row == 0).count();
        // It is repeated on each page.
        let has_head =
            in_head > 0 && cells[..in_head].iter().all(|it| it.cell.is_head && it.cell.rows == 1);
        for (at, grid::Placed { row, column, cell, content }) in cells.into_iter().enumerate() {
            let (content, weight) = (self.all(content), if cell.is_head { "strong" } else { "" });
            let (open, close) = (
                if has_head && at == 0 { "table.header(" } else { "" },
                if has_head && at + 1 == in_head { ")" } else { "" },
            );
            source += &format!(
                ", {open}table.cell(x: {column}, y: {row}, colspan: {}, rowspan: {}, align: {} + horizon, {weight}[{content}]){close}",
                cell.columns, cell.rows, cell.align
            );
        }
        source + ")"
    }

    /// Spaces keep their width, and a line that is too long goes on after a mark.
    fn listing(&mut self, nodes: &[Node], width: usize) -> String {
        let (mut source, mut run, mut column) = (String::new(), String::new(), 0);
        let code = |run: &mut String| format!("#code({})", string(&std::mem::take(run)));
        for node in nodes {
            let Node::Text(text) = node else {
                source += &(code(&mut run) + &self.node(node));
                continue;
            };
            for character in text.chars() {
                if character == '\n' || column >= width {
                    let mark = if character == '\n' { "" } else { "#wrapped" };
                    source += &format!("{}{mark}#linebreak()", code(&mut run));
                    column = 0;
                }
                let spaces = match character {
                    '\n' => continue,
                    '\t' => 4 - column % 4,
                    other => usize::from(other == ' '),
                };
                run.extend(
                    std::iter::repeat_n('\u{a0}', spaces).chain((spaces == 0).then_some(character)),
                );
                column += spaces.max(character.width().unwrap_or(1));
            }
        }
        source + &code(&mut run)
    }

    fn lines(&mut self, text: &str, width: usize) -> String {
        format!("[{}]", self.listing(&[Node::text(text.strip_suffix('\n').unwrap_or(text))], width))
    }

    fn sample(&mut self, sample: &Sample) -> String {
        self.samples += 1;
        let (words, number) = (self.words, self.samples);
        let head = |word: &str| string(&format!("{word} {number}"));
        match sample {
            Sample::Pair { input, output } => {
                let parts = [(&words.sample_input, input), (&words.sample_output, output)];
                let parts =
                    Vec::from_iter(parts.into_iter().filter_map(|it| Some((it.0, it.1.as_ref()?))));
                let is_wide =
                    parts.iter().flat_map(|it| it.1.lines()).any(|it| it.width() > HALF_WIDTH);
                let row = |row: &[(&String, &String)]| {
                    let width = if row.len() == 1 { FULL_WIDTH } else { HALF_WIDTH };
                    let height = |text: &str| text.lines().count() + text.len() / width;
                    let is_long = row.iter().any(|it| height(it.1) > MOST_UNBROKEN_LINES);
                    let heads = String::from_iter(row.iter().map(|it| head(it.0) + ","));
                    let texts =
                        String::from_iter(row.iter().map(|it| self.lines(it.1, width) + ","));
                    format!("#sample({is_long}, ({heads}), {texts})")
                };
                parts.chunks(if is_wide { 1 } else { 2 }).map(row).collect()
            }
            Sample::Interaction(turns) => {
                let mut pass = 1;
                let turns = turns.iter().map(|turn| match turn {
                    Turn::Read(text) => format!("#turn(left, {})", self.lines(text, TURN_WIDTH)),
                    Turn::Written(text) => {
                        format!("#turn(right, {})", self.lines(text, TURN_WIDTH))
                    }
                    Turn::NextPass => {
                        pass += 1;
                        format!("#centred(emph({}))", string(&format!("{} {pass}", words.pass)))
                    }
                });
                let (read, write) = (string(&words.read), string(&words.write));
                let title = head(&words.sample_interaction);
                format!("#interaction({read}, {title}, {write})[{}]", String::from_iter(turns))
            }
        }
    }
}

/// Whether it might not fit on one page, where what is kept together would run off the paper.
fn is_long(figure: &[Node]) -> bool {
    fn weight(node: &Node) -> usize {
        match node {
            Node::Picture(_) => 10,
            Node::Text(text) => text.len() / 80 + text.matches('\n').count(),
            Node::Element(Kind::Row | Kind::Item, _) => 1 + plain_text(node.children()).len() / 80,
            Node::Element(Kind::Paragraph, inside) => 1 + inside.iter().map(weight).sum::<usize>(),
            Node::LineBreak | Node::Formula(_) => {
                usize::from(node.is_block() || *node == Node::LineBreak)
            }
            Node::Sample(_) => 20,
            other => other.children().iter().map(weight).sum(),
        }
    }
    figure.iter().map(weight).sum::<usize>() > 35
}
