//! Markdown as wrapped, styled lines.

use std::mem::take;

use anstyle::Style;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use crate::report::line::{BOLD, CYAN, DIM, Line, PLAIN};
use crate::report::table::{self, Align};
use crate::statement::{events, readable};
use crate::text::printable_lines;

/// Deeper lists and quotes are indented no further.
const DEEPEST: usize = 8;
const NARROWEST: usize = 10;
/// Holds a short formula or piece of code together while its paragraph is wrapped.
const GLUE: char = '\u{a0}';
const LONGEST_GLUED: usize = 30;

pub fn render(markdown: &str, title: &str, width: usize, has_colour: bool) -> Vec<Line> {
    let mut prose = Prose { title, width, has_colour, ..Prose::default() };
    for event in events(markdown.trim_start_matches('\u{feff}')) {
        prose.event(event);
    }
    prose.lines
}

/// What a list item or a quote puts before its lines.
struct Margin {
    first: Option<Line>,
    rest: Line,
}

#[derive(Default)]
struct Prose<'a> {
    title: &'a str,
    width: usize,
    has_colour: bool,
    lines: Vec<Line>,
    /// The paragraph, heading or cell being read.
    text: Line,
    /// The block of code or HTML being read.
    verbatim: Option<String>,
    wants_gap: bool,
    styles: Vec<Style>,
    margins: Vec<Margin>,
    /// For each open list, its next number.
    numbers: Vec<Option<u64>>,
    links: Vec<String>,
    /// Those of the table being read.
    columns: Vec<Align>,
    rows: Vec<Vec<Line>>,
}

impl Prose<'_> {
    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or(PLAIN)
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) => match &mut self.verbatim {
                Some(block) => block.push_str(&text),
                None => self.text.push(self.style(), text.replace('\t', " ")),
            },
            // Nothing else would tell the character `.` from a full stop.
            Event::Code(code) if !self.has_colour => self.glued(PLAIN, &format!("`{code}`")),
            Event::Code(code) => self.glued(CYAN.effects(self.style().get_effects()), &code),
            Event::DisplayMath(formula) if self.columns.is_empty() => {
                self.flush();
                for line in Line::plain(readable(&formula)).wrap(self.room() - 4) {
                    self.emit(line.indented(4));
                }
            }
            Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                self.glued(self.style(), &readable(&formula));
            }
            Event::InlineHtml(html) => match html.trim_end_matches(['>', '/', ' ']) {
                "<br" if self.columns.is_empty() => self.flush(),
                "<br" => self.text.push(PLAIN, " "),
                "<sup" => self.text.push(self.style(), "^"),
                "<sub" => self.text.push(self.style(), "_"),
                "</sup" | "</sub" => {}
                comment if comment.starts_with("<!--") => {}
                // As likely `vector<int>` as markup.
                _ => self.text.push(self.style(), html.replace(['\r', '\n'], " ")),
            },
            Event::SoftBreak => self.text.push(self.style(), " "),
            Event::HardBreak => self.flush(),
            Event::Rule => {
                self.end_block();
                self.emit(Line::new(DIM, "─".repeat(self.room())));
                self.end_block();
            }
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        let mut style = self.style();
        match tag {
            Tag::Heading { level, .. } => {
                self.end_block();
                style = if level <= HeadingLevel::H2 { BOLD.underline() } else { BOLD };
            }
            Tag::Emphasis => style = style.italic(),
            Tag::Strong => style = style.bold(),
            Tag::Strikethrough => style = style.strikethrough(),
            Tag::Link { dest_url, .. } => self.links.push(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                self.text.push(DIM, "[image] ");
                self.links.push(dest_url.into_string());
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::MetadataBlock(_) => {
                self.flush();
                self.verbatim = Some(String::new());
            }
            Tag::BlockQuote(_) => {
                self.end_block();
                self.close_gap();
                self.margins.push(Margin { first: None, rest: Line::new(DIM, "│ ") });
            }
            Tag::List(first) => {
                self.flush();
                self.numbers.push(first);
            }
            Tag::Item => {
                let bullet = match self.numbers.last_mut() {
                    Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
                    _ => "• ".to_owned(),
                };
                let first = Line::plain(bullet);
                self.margins.push(Margin { rest: Line::spaces(first.width()), first: Some(first) });
            }
            Tag::Table(alignments) => {
                self.end_block();
                let align = |it| if it == Alignment::Right { Align::Right } else { Align::Left };
                self.columns = alignments.into_iter().map(align).collect();
            }
            Tag::TableHead => {
                style = BOLD;
                self.rows.push(Vec::new());
            }
            Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
        self.styles.push(style);
    }

    fn end(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::Heading(_) if self.lines.is_empty() && self.repeats_title() => {
                self.text = Line::default();
            }
            TagEnd::Paragraph | TagEnd::Heading(_) => self.end_block(),
            TagEnd::Link | TagEnd::Image => {
                let address = self.links.pop().unwrap_or_default();
                let backwards = self.text.characters().rev().map(|(_, it)| it);
                if !backwards.take(address.chars().count()).eq(address.chars().rev()) {
                    self.text.push(DIM, format!(" ({address})"));
                }
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                let block = self.verbatim.take().unwrap_or_default();
                let is_comment = block.starts_with("<!--") && block.trim_end().ends_with("-->");
                if tag == TagEnd::CodeBlock || !is_comment {
                    let style = if tag == TagEnd::CodeBlock { CYAN } else { DIM };
                    printable_lines(&block)
                        .for_each(|it| self.emit(Line::new(style, it).indented(4)));
                    self.end_block();
                }
            }
            TagEnd::MetadataBlock(_) => self.verbatim = None,
            TagEnd::BlockQuote(_) | TagEnd::Item => {
                self.flush();
                self.margins.pop();
            }
            TagEnd::List(_) => {
                self.numbers.pop();
                self.wants_gap |= self.numbers.is_empty();
            }
            TagEnd::TableCell => {
                let cell = take(&mut self.text);
                self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                let lines =
                    table::fitted(&take(&mut self.rows), &take(&mut self.columns), self.room());
                lines.into_iter().for_each(|line| self.emit(line));
                self.end_block();
            }
            _ => {}
        }
    }

    fn repeats_title(&self) -> bool {
        let letters =
            |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        letters(&self.text.to_string()) == letters(self.title)
    }

    fn glued(&mut self, style: Style, text: &str) {
        let is_short = text.chars().count() <= LONGEST_GLUED;
        self.text
            .extend(text.chars().map(|it| (style, if it == ' ' && is_short { GLUE } else { it })));
    }

    fn room(&self) -> usize {
        let used = self.margins.iter().take(DEEPEST).map(|margin| margin.rest.width()).sum();
        self.width.saturating_sub(used).max(NARROWEST)
    }

    fn flush(&mut self) {
        let text = take(&mut self.text);
        let text: Line = text.characters().skip_while(|(_, it)| *it == ' ').collect();
        if !text.is_empty() {
            text.wrap(self.room()).into_iter().for_each(|line| self.emit(line));
        }
    }

    fn end_block(&mut self) {
        self.flush();
        self.wants_gap = true;
    }

    fn close_gap(&mut self) {
        if take(&mut self.wants_gap) && self.lines.last().is_some_and(|line| !line.is_empty()) {
            let margins = self.margins.iter().take(DEEPEST);
            let gap = margins.fold(Line::default(), |line, it| line.then(it.rest.clone()));
            self.lines.push(gap.trimmed_end());
        }
    }

    fn emit(&mut self, text: Line) {
        self.close_gap();
        let mut line = Line::default();
        for margin in self.margins.iter_mut().take(DEEPEST) {
            line = line.then(margin.first.take().unwrap_or_else(|| margin.rest.clone()));
        }
        line.extend(
            text.characters().map(|(style, it)| (style, if it == GLUE { ' ' } else { it })),
        );
        self.lines.push(line.trimmed_end());
    }
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;
    use proptest::prelude::*;

    use super::*;
    use crate::report::line::unstyled;

    const STATEMENT: &str = "# Sum\n\nAdd *two* integers, where it is known that $1 \\le a_i \\le 10^9$.\n\n\
        ## Input\n\n1. A `vector<int>`, see [the notes](notes.md) for all the rest\n   - nested\n2. b\n\n\
        > Quoted\n>\n> twice\n\n$$\\frac{a+b}{2}$$\n\n```\n1  2\n```\n\n<!-- hidden -->\n\n\
        | n | meaning |\n| --: | --- |\n| 100 | a cell that is too long to stay on one line |\n";

    #[test]
    fn renders_each_kind_of_block() {
        let clean = unstyled(&render(STATEMENT, "Sum", 40, false));
        assert_snapshot!(clean, @r"
        Add two integers, where it is known that
        1 ≤ aᵢ ≤ 10⁹.

        Input

        1. A `vector<int>`, see the notes
           (notes.md) for all the rest
           • nested
        2. b

        │ Quoted
        │
        │ twice

            (a+b)/2

            1  2

          n  meaning
        ───  ───────────────────────────────────
        100  a cell that is too long to stay on
             one line
        ");
        let from_windows = format!("\u{feff}{}", STATEMENT.replace('\n', "\r\n"));
        assert_eq!(unstyled(&render(&from_windows, "Sum", 40, false)), clean);
    }

    #[test]
    fn deep_nesting_stops_indenting() {
        let lines = render(&format!("{}deep", "> ".repeat(10_000)), "", 40, false);
        assert_eq!(unstyled(&lines), format!("{}deep\n", "│ ".repeat(DEEPEST)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_markdown_is_inert(text in "([-#>|*`$a\n\x1b李 ]|&#27;|1\\. |<br>){0,60}") {
            let shown = unstyled(&render(&text, "", 40, false));
            prop_assert!(!shown.contains(|it: char| it.is_control() && it != '\n'));
        }
    }
}
