//! The HTML in a Markdown statement. Known tags give their layout, and any other stays text.

use pulldown_cmark::Event;

use super::{Mark, Reader, events, with_formulas};
use crate::statement::grid::span;
use crate::statement::tree::{Cell, Kind, Node, Numbering, Size};
use crate::text::among;

/// These count only in a text that closes them somewhere, since `<a>` is as likely a placeholder.
const PAIRED: &str = "a b i u s em strong del strike ins sub sup code tt kbd samp var span font \
    small big p div center blockquote pre ul ol table thead tbody tfoot colgroup caption figure \
    figcaption details summary section h1 h2 h3 h4 h5 h6 dl";
const UNPAIRED: &str = "br hr img li tr td th col dt dd";

pub fn closed_tags(text: &str) -> Vec<&'static str> {
    let text = text.to_ascii_lowercase();
    PAIRED.split(' ').filter(|it| text.contains(&format!("</{it}>"))).collect()
}

struct Tag<'a> {
    name: String,
    is_end: bool,
    attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Tag<'a> {
    /// With the text after it. An attribute needs a value, or `a<b and c>d` would be a tag.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let is_name = |it: char| it.is_ascii_alphanumeric() || it == '-' || it == ':';
        let word =
            |text: &'a str| text.split_at(text.find(|it| !is_name(it)).unwrap_or(text.len()));
        let (is_end, text) = text.strip_prefix("</").map_or((false, &text[1..]), |it| (true, it));
        let (name, mut rest) = word(text);
        let mut tag = Self { name: name.to_ascii_lowercase(), is_end, attributes: Vec::new() };
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix('>').or(rest.strip_prefix("/>")) {
                return Some((tag, after));
            }
            let (key, after) = word(rest);
            let after = after.trim_start().strip_prefix('=')?.trim_start();
            let value;
            (value, rest) = match after.chars().next()? {
                quote @ ('"' | '\'') => {
                    let end = after[1..].find([quote, '<'])?;
                    (&after[1..=end], after[end + 1..].strip_prefix(quote)?)
                }
                _ => after.split_at(after.find([' ', '\n', '>', '<'])?),
            };
            tag.attributes.push((key, value));
        }
    }

    /// An attribute, or a property of its style.
    fn get(&self, key: &str) -> Option<&'a str> {
        let attribute =
            |key| self.attributes.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1);
        let mut style =
            attribute("style").unwrap_or("").split(';').filter_map(|it| it.split_once(':'));
        attribute(key).or_else(|| Some(style.find(|it| it.0.trim() == key)?.1.trim()))
    }

    fn align(&self) -> &'static str {
        let align = self.get("align").or(self.get("text-align")).unwrap_or_default();
        ["center", "right"].into_iter().find(|it| align.eq_ignore_ascii_case(it)).unwrap_or("left")
    }

    fn kind(&self) -> Kind {
        match &*self.name {
            "b" | "strong" | "summary" => Kind::Strong,
            "i" | "em" | "var" => Kind::Emphasis,
            "u" | "ins" => Kind::Underline,
            "s" | "del" | "strike" => Kind::Struck,
            "sup" => Kind::Raised,
            "sub" => Kind::Lowered,
            "code" | "tt" | "kbd" | "samp" => Kind::Code,
            "a" => Kind::link(&unescaped(self.get("href").unwrap_or_default())),
            "span" | "font" => Kind::coloured(self.get("color").unwrap_or_default()),
            "center" => Kind::Centred,
            "p" | "div" if self.align() == "center" => Kind::Centred,
            "blockquote" => Kind::Quote,
            "figure" => Kind::Figure,
            "figcaption" | "caption" => Kind::Caption,
            "ul" => Kind::List(None),
            "ol" => {
                let start = self.get("start").and_then(|it| it.parse::<u32>().ok());
                let style =
                    self.get("type").and_then(|it| it.chars().find(|it| "aAiI".contains(*it)));
                Kind::List(Some(Numbering {
                    start: start.unwrap_or(1).into(),
                    style: style.unwrap_or('1'),
                }))
            }
            "li" => Kind::Item,
            "table" => Kind::Table { is_ruled: true },
            "tr" => Kind::Row,
            "td" | "th" => {
                let [columns, rows] = ["colspan", "rowspan"].map(|it| self.get(it).map_or(1, span));
                Kind::Cell(Cell { is_head: self.name == "th", align: self.align(), columns, rows })
            }
            name => match name.strip_prefix('h').and_then(|it| it.parse().ok()) {
                Some(level) => Kind::Heading(level),
                None => Kind::Plain,
            },
        }
    }
}

/// From lengths such as `300`, `300px` and `50%`.
pub fn size(width: Option<&str>, height: Option<&str>) -> Size {
    let number = |text: &str| text.parse::<f64>().ok().filter(|it| *it > 0.0 && it.is_finite());
    let points = |text: &str| Some((number(text.trim_end_matches("px"))? * 0.75).clamp(1.0, 700.0));
    let share = || Some(Size::Share((number(width?.strip_suffix('%')?)? / 100.0).clamp(0.01, 1.0)));
    let fixed =
        || width.and_then(points).map(Size::Wide).or(height.and_then(points).map(Size::High));
    share().or_else(fixed).unwrap_or(Size::OnScreen)
}

/// Markdown knows HTML's entities, so each is read as Markdown.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_entity =
            |it: &(&str, &str)| it.0.chars().all(|it| it.is_alphanumeric() || it == '#');
        let Some((name, rest)) = piece.split_once(';').filter(is_entity) else {
            plain.extend(["&", piece]);
            continue;
        };
        for event in events(&format!("&{name};")) {
            if let Event::Text(text) = event {
                plain += &text;
            }
        }
        plain += rest;
    }
    plain
}

impl Reader {
    pub(super) fn html(&mut self, mut rest: &str) {
        let mut from = 0;
        while let Some(at) = rest[from..].find('<').map(|it| it + from) {
            let after = if let Some(comment) = rest[at..].strip_prefix("<!--") {
                self.html_text(&rest[..at]);
                comment.split_once("-->").map_or("", |it| it.1)
            } else if let Some((tag, after)) = self.known_tag(&rest[at..]) {
                self.html_text(&rest[..at]);
                self.tag(&tag, after)
            } else {
                from = at + 1;
                continue;
            };
            self.place.line += rest[at..rest.len() - after.len()].matches('\n').count();
            (rest, from) = (after, 0);
        }
        self.html_text(rest);
    }

    fn known_tag<'a>(&mut self, text: &'a str) -> Option<(Tag<'a>, &'a str)> {
        let read = Tag::read(text);
        let is_named = |name: &str| text.get(1..=name.len()).is_some_and(|it| it == name);
        if is_named("svg ") || (is_named("img ") && read.is_none()) {
            let message = "this picture can't be printed; save it as a file, and write ![](FILE)";
            self.faults.unprintable(&self.place, message);
        }
        read.filter(|it| among(UNPAIRED, &it.0.name) || self.closed_tags.contains(&&*it.0.name))
    }

    fn html_text(&mut self, text: &str) {
        for node in with_formulas(&unescaped(text), &self.place) {
            let Node::Text(text) = node else {
                self.tree.push(node);
                continue;
            };
            for character in text.chars() {
                match character {
                    '\n' => self.tree.line_end(),
                    ' ' | '\t' => self.tree.space(),
                    other => self.tree.text(other.encode_utf8(&mut [0; 4])),
                }
            }
        }
        self.place.line += text.matches('\n').count();
    }

    /// Returns what is left of the text `after` it.
    fn tag<'a>(&mut self, tag: &Tag, after: &'a str) -> &'a str {
        match (&*tag.name, tag.is_end) {
            ("br", _) => self.tree.push(Node::LineBreak),
            ("hr", false) => self.tree.push(Node::Rule),
            ("img", false) => {
                let [name, description] =
                    ["src", "alt"].map(|it| unescaped(tag.get(it).unwrap_or_default()));
                self.picture(name, description, size(tag.get("width"), tag.get("height")));
            }
            ("pre", false) => return self.preformatted(after),
            ("hr" | "img" | "col", _) => {}
            (name, is_end) => {
                // These end the one before them.
                match name {
                    _ if is_end => self.close_tag(name, ""),
                    "p" => self.close_tag("p", "li td th div center blockquote"),
                    "li" => self.close_tag("li", "ul ol"),
                    "tr" => self.close_tag("tr", "table"),
                    "td" | "th" => self.close_tag("td th", "table"),
                    _ => {}
                }
                if among("p div details section dl dt dd", name) {
                    self.tree.push(Node::Gap);
                }
                if !is_end && !among("dt dd", name) {
                    self.tree.open(Mark::Html(tag.name.clone()), tag.kind());
                }
            }
        }
        after
    }

    /// Closes the innermost of `names`, unless Markdown or one of the `walls` was opened since.
    fn close_tag(&mut self, names: &str, walls: &str) {
        if self.tree.is_too_deep() {
            return self.tree.close(1);
        }
        let stops = |it: &Mark| match it {
            Mark::Html(name) => among(names, name) || among(walls, name),
            _ => true,
        };
        if let Some((inside, Mark::Html(name), _)) = self.tree.find(stops)
            && among(names, name)
        {
            self.tree.close(inside + 1);
        }
    }

    fn preformatted<'a>(&mut self, text: &'a str) -> &'a str {
        let (mut inside, after) = text.split_once("</pre>").unwrap_or((text, ""));
        let (mut code, mut info) = (String::new(), "");
        while let Some(at) = inside.find('<') {
            code += &inside[..at];
            let Some((tag, rest)) = self.known_tag(&inside[at..]) else {
                code.push('<');
                inside = &inside[at + 1..];
                continue;
            };
            match &*tag.name {
                "br" => code.push('\n'),
                "img" => drop(self.tag(&tag, "")),
                "sup" if !tag.is_end => code.push('^'),
                "sub" if !tag.is_end => code.push('_'),
                _ => {
                    info =
                        tag.get("class").and_then(|it| it.strip_prefix("language-")).unwrap_or(info)
                }
            }
            inside = rest;
        }
        self.code_block(info, &unescaped(&(code + inside)));
        after
    }
}
