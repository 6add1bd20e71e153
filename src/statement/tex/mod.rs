//! Reads the LaTeX that statements are written in. It runs nothing, and opens files only through
//! a [`Folder`]. Of a command that it doesn't know, the arguments are kept.

mod commands;
mod environments;
mod inclusions;
mod input;
mod macros;
mod vocabulary;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use self::environments::Environment;
use self::input::Input;
use self::macros::{MOST_ADDED, Macro};
use super::Parsed;
use super::builder::{Builder, DEEPEST};
use super::faults::Faults;
use super::folder::Folder;
use super::tidy;
use super::tree::{Kind, Node, Place, visit};
use super::words::Words;

/// What closes a group.
enum Mark {
    Brace,
    /// A brace that closes the group around it too.
    LastArgument,
    /// A brace, whose content is no part of the text.
    Title,
    Environment(Environment),
    Cell,
    /// The end of the group around it, as for `\bf` and `\item`.
    Switch,
}

/// With no `folder`, other files are passed over.
pub fn parse(source: String, file: &Path, words: &Words, folder: Option<&mut Folder>) -> Parsed {
    let mut tex = Tex::new(source, file, words, folder);
    while let Some(next) = tex.input.take() {
        tex.character(next);
    }
    tex.finish()
}

/// For Markdown, where a formula may define macros for those that follow it.
pub fn expand_formulas(nodes: &mut [Node], file: &Path, faults: &mut Faults) {
    let mut tex = Tex::new(String::new(), file, Words::of("en"), None);
    visit(nodes, &mut |node| {
        let Node::Formula(formula) = node else { return };
        tex.place = formula.place.clone();
        formula.tex = tex.expanded(std::mem::take(&mut formula.tex), &formula.place);
        if formula.tex.trim().is_empty() {
            *node = Node::text("");
        }
    });
    faults.extend(tex.faults);
}

struct Tex<'a, 'p> {
    input: Input,
    /// Where the command or formula that is being read began.
    place: Place,
    tree: Builder<Mark>,
    title: Vec<Node>,
    faults: Faults,
    sources: Vec<(Arc<Path>, String)>,
    words: &'a Words,
    folder: Option<&'a mut Folder<'p>>,
    macros: HashMap<String, Macro>,
    /// The bytes that macros and files may still add.
    room: Option<usize>,
    symbols: HashMap<String, Option<String>>,
    labels: HashMap<String, String>,
    /// What a `\label` here would stand for.
    last_number: String,
    /// Of the last numbered list.
    last_item: u64,
    figures: usize,
    tables: usize,
    equations: usize,
}

impl<'a, 'p> Tex<'a, 'p> {
    fn new(
        source: String,
        file: &Path,
        words: &'a Words,
        folder: Option<&'a mut Folder<'p>>,
    ) -> Self {
        let place = Place::start_of(file);
        Self {
            input: Input::new(source, place.clone()),
            place,
            tree: Builder::new(),
            title: Vec::new(),
            faults: Faults::default(),
            sources: Vec::new(),
            words,
            folder,
            macros: HashMap::new(),
            room: Some(MOST_ADDED),
            symbols: HashMap::new(),
            labels: HashMap::new(),
            last_number: String::new(),
            last_item: 0,
            figures: 0,
            tables: 0,
            equations: 0,
        }
    }

    fn fault(&mut self, message: impl Into<String>) {
        self.faults.unprintable(&self.place, message);
    }

    fn character(&mut self, next: char) {
        let is_code = self.tree.is_inside(&Kind::Code);
        match next {
            '\\' => self.command(),
            '{' => self.tree.open(Mark::Brace, Kind::Plain),
            '}' => self.close_brace(),
            '%' => self.input.skip_comment(),
            '\n' if self.input.is_at_blank_line() => self.tree.push(Node::Gap),
            '\n' => self.tree.line_end(),
            ' ' | '\t' => self.tree.space(),
            '~' => self.tree.text("\u{a0}"),
            '$' => {
                self.place = self.input.place();
                let is_display = self.input.eat("$");
                self.formula(if is_display { "$$" } else { "$" }, is_display);
            }
            '&' => self.next_cell(),
            '`' if self.input.eat("`") => self.tree.text("“"),
            '\'' if self.input.eat("'") => self.tree.text("”"),
            other if is_code => self.tree.text(other.encode_utf8(&mut [0; 4])),
            // Russian's dash, too.
            '"' if self.input.eat("---") => self.tree.text("—"),
            '-' if self.input.eat("--") => self.tree.text("—"),
            '-' if self.input.eat("-") => self.tree.text("–"),
            '`' => self.tree.text("‘"),
            '\'' => self.tree.text("’"),
            '<' if self.input.eat("<") => self.tree.text("«"),
            '>' if self.input.eat(">") => self.tree.text("»"),
            other => self.tree.text(other.encode_utf8(&mut [0; 4])),
        }
        if self.tree.is_too_deep() && matches!(next, '{' | '\\') {
            let message = format!("groups nest more than {DEEPEST} deep here; close some");
            self.faults.unprintable(&self.input.place(), message);
        }
    }

    fn close_brace(&mut self) {
        if self.tree.is_too_deep() {
            return self.tree.close(1);
        }
        match self.tree.find(|it| !matches!(it, Mark::Switch)) {
            Some((inside, Mark::Brace, _)) => self.tree.close(inside + 1),
            Some((inside, Mark::LastArgument, _)) => self.tree.close(inside + 2),
            Some((inside, Mark::Title, _)) => {
                self.tree.close(inside);
                self.title = self.tree.take_group().map(|it| it.1).unwrap_or_default();
            }
            _ => {}
        }
    }

    fn argument(&mut self) -> String {
        self.input.argument().unwrap_or_else(|| {
            self.fault("this command's argument never ends; add the missing `}`");
            String::new()
        })
    }

    /// With the options before each, and before what follows.
    fn skip_arguments(&mut self, count: usize) {
        while self.input.option().is_some() {}
        for left in (0..count).rev() {
            self.argument();
            while left > 0 && self.input.option().is_some() {}
        }
    }

    fn until(&mut self, end: &str) -> String {
        self.input.until(end).unwrap_or_else(|| {
            self.fault(format!("this never ends; add the missing `{end}`"));
            String::new()
        })
    }

    /// Has the next argument read as the content of a group.
    fn open_argument(&mut self, mark: Mark, kind: Kind) {
        self.input.skip_spaces();
        if !self.input.eat("{") {
            let argument = self.argument();
            self.input.insert(argument + "}", None);
        }
        self.tree.open(mark, kind);
    }

    fn reread(&mut self, text: String) {
        if self.afford(text.len()) {
            self.input.insert(text, None);
        }
    }

    fn formula_source(&mut self, end: &str) -> Option<String> {
        let source = self.input.formula(end);
        if source.is_none() {
            self.fault(format!("this formula never ends; add the missing `{end}` or `}}`"));
            self.tree.push(Node::Lost("[formula]".to_owned()));
        }
        source
    }

    fn formula(&mut self, end: &str, is_display: bool) {
        if let Some(tex) = self.formula_source(end) {
            self.push_formula(tex, is_display);
        }
    }

    /// Only an equation with a label gets a number, since no other can be referred to.
    fn push_formula(&mut self, tex: String, is_display: bool) {
        let place = self.place.clone();
        let tex = self.expanded(tex, &place);
        let mut pieces = tex.split("\\label{");
        let (mut numbered, mut number) = (pieces.next().unwrap_or_default().to_owned(), None);
        for (label, mut rest) in pieces.map(|it| it.split_once('}').unwrap_or((it, ""))) {
            self.equations += 1;
            self.labels.insert(label.to_owned(), self.equations.to_string());
            let tag = format!("\\qquad({})", self.equations);
            match rest.find("\\\\").or(rest.rfind("\\end{")).filter(|_| !rest.contains("\\begin")) {
                Some(end) => {
                    numbered += &(rest[..end].to_owned() + &tag);
                    rest = &rest[end..];
                }
                None => number = Some(tag),
            }
            numbered += rest;
        }
        numbered.extend(number);
        if !numbered.trim().is_empty() {
            self.tree.push(Node::formula(&numbered, is_display, place));
        }
    }

    /// Its definitions and its title stay.
    fn forget_preamble(&mut self) {
        (self.tree, self.faults) = (Builder::new(), Faults::default());
    }

    fn finish(mut self) -> Parsed {
        self.place = self.input.place();
        if let Some(name) = self.unended_environment() {
            self.fault(format!("\\begin{{{name}}} never ends; add \\end{{{name}}}"));
        } else if self.tree.marks().any(|it| matches!(it, Mark::Title)) {
            self.fault("the title never ends; add the missing `}`");
        }
        let Self { tree, title, mut faults, labels, sources, .. } = self;
        let (mut title, mut body) = (tidy::line(title), tidy::blocks(tree.finish()));
        let mut resolve = |node: &mut Node| {
            let Node::Reference(label, place) = node else { return };
            *node = match labels.get(label).filter(|it| !it.is_empty()) {
                Some(number) => Node::text(number),
                None => {
                    let message = format!(
                        "no figure, table, item or equation has the label `{label}`; correct it"
                    );
                    faults.unprintable(place, message);
                    Node::Lost("??".to_owned())
                }
            };
        };
        visit(&mut title, &mut resolve);
        visit(&mut body, &mut resolve);
        Parsed { title, body, faults, sources }
    }
}
