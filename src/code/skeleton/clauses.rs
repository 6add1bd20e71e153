//! Words cut into clauses, each inside the one that opened its block. Any words can be.

use super::grammar::Grammar;
use super::words::{Word, WordKind};

/// Blocks that lie deeper count as part of the one around them.
const DEEPEST: usize = 60;

#[derive(Debug)]
pub struct Clause<'w, 'a> {
    pub words: &'w [Word<'a>],
    /// An earlier clause.
    pub parent: Option<usize>,
    pub opens_block: bool,
}

#[derive(Clone, Copy)]
enum Closer {
    /// With the brackets that were open around it.
    Brace { brackets: usize },
    /// The next statement, as in `if (x) y();`.
    Statement,
    /// A line that is indented no further than this.
    Indent(usize),
}

struct Cutter<'w, 'a> {
    words: &'w [Word<'a>],
    grammar: Grammar,
    clauses: Vec<Clause<'w, 'a>>,
    open: Vec<(usize, Closer)>,
    /// Where the current clause starts.
    start: usize,
    /// How many of its brackets are open, and how many braces of lists.
    brackets: usize,
    lists: usize,
}

pub fn cut<'w, 'a>(words: &'w [Word<'a>], grammar: Grammar) -> Vec<Clause<'w, 'a>> {
    let mut cutter = Cutter {
        words,
        grammar,
        clauses: Vec::new(),
        open: Vec::new(),
        start: 0,
        brackets: 0,
        lists: 0,
    };
    match grammar {
        Grammar::Python => cutter.by_indent(),
        Grammar::Plain(_) => cutter.by_line(),
        _ => cutter.by_brace(),
    }
    cutter.end(words.len(), 0);
    cutter.clauses
}

fn is_control(word: &Word) -> bool {
    word.kind == WordKind::Keyword && matches!(word.text, "if" | "for" | "foreach" | "while")
}

/// Whether a brace after these words gives a variable its value, as in `vector<int> v{1, 2}`.
fn is_initialised(words: &[Word]) -> bool {
    let opens_block =
        |it: &Word| matches!(it.text, ")" | "struct" | "class" | "enum" | "union" | "namespace");
    matches!(words, [_, .., name] if name.is_name())
        && !words.iter().rev().take(30).any(opens_block)
}

impl Cutter<'_, '_> {
    fn push(&mut self, end: usize, skipped: usize, closer: Option<Closer>) {
        let parent = self.open.get(DEEPEST).or(self.open.last()).map(|it| it.0);
        self.open.extend(closer.map(|it| (self.clauses.len(), it)));
        let words = &self.words[self.start.min(end)..end];
        self.clauses.push(Clause { words, parent, opens_block: closer.is_some() });
        (self.start, self.brackets, self.lists) = (end + skipped, 0, 0);
    }

    fn close_braceless(&mut self) {
        while self.open.pop_if(|it| matches!(it.1, Closer::Statement)).is_some() {}
    }

    /// Ends a statement before the word at `end`.
    fn end(&mut self, end: usize, skipped: usize) {
        if self.start < end {
            self.push(end, skipped, None);
        }
        (self.start, self.brackets, self.lists) = (end + skipped, 0, 0);
        self.close_braceless();
    }

    fn by_line(&mut self) {
        for (at, word) in self.words.iter().enumerate() {
            if word.is(";") || word.starts_line() {
                self.end(at, usize::from(word.is(";")));
            }
        }
    }

    fn by_indent(&mut self) {
        let mut indent = 0;
        for (at, word) in self.words.iter().enumerate() {
            // No bracket holds these, so one was left open.
            let is_sure = matches!(word.text, "def" | "class" | "while" | "return" | "elif");
            if word.starts_line()
                && (self.brackets == 0 || is_sure)
                && !(at > 0 && self.words[at - 1].is("\\"))
            {
                self.end(at, 0);
                let margin = word.gap.rsplit('\n').next().unwrap_or_default();
                indent = margin.bytes().map(|it| if it == b'\t' { 4 } else { 1 }).sum();
                while self
                    .open
                    .pop_if(|it| matches!(it.1, Closer::Indent(outer) if outer >= indent))
                    .is_some()
                {}
            }
            self.brackets = self.brackets.saturating_add_signed(word.nesting() as isize);
            let first = &self.words[self.start.min(at)];
            let is_head = first.kind == WordKind::Keyword
                && !matches!(first.text, "return" | "self")
                || self.words.get(at + 1).is_some_and(Word::starts_line);
            match word.text {
                ";" => self.end(at, 1),
                ":" if self.brackets == 0 && is_head => {
                    self.push(at, 1, Some(Closer::Indent(indent)))
                }
                _ => {}
            }
        }
    }

    fn by_brace(&mut self) {
        let (words, is_bare) = (self.words, self.grammar.has_bare_conditions());
        for (at, word) in words.iter().enumerate() {
            if at > self.start && word.starts_line() && self.ends_with_line(at) {
                self.end(at, 0);
            }
            let (first, next) = (&words[self.start.min(at)], words.get(at + 1));
            let has_brace = next.is_some_and(|it| it.is("{"));
            match word.text {
                _ if first.is("#") => {}
                "(" | "[" => self.brackets += 1,
                ")" | "]" => {
                    self.brackets = self.brackets.saturating_sub(1);
                    if self.brackets == 0 && is_control(first) && !is_bare && !has_brace {
                        self.push(at + 1, 0, Some(Closer::Statement));
                    }
                }
                "else" if at == self.start && next.is_some_and(|it| it.is("if")) => self.start += 1,
                "else" | "do" if at == self.start && !has_brace => {
                    self.push(at + 1, 0, Some(Closer::Statement))
                }
                ";" if is_control(first) && (self.brackets > 0 || is_bare) => {}
                ";" if self.grammar == Grammar::Rust && self.brackets > 0 => {}
                ";" => self.end(at, 1),
                ":" if first.is("case") => self.end(at, 1),
                ":" if at == self.start + 1 && first.kind == WordKind::Keyword => {
                    self.start = at + 1
                }
                "{" if self.opens_list(at) => self.lists += 1,
                "{" => self.push(at, 1, Some(Closer::Brace { brackets: self.brackets })),
                "}" if self.lists > 0 => self.lists -= 1,
                "}" => {
                    self.end(at, 1);
                    if let Some((_, Closer::Brace { brackets })) = self.open.pop() {
                        self.brackets = brackets;
                    }
                    self.close_braceless();
                }
                _ => {}
            }
        }
    }

    /// Whether the clause ends before the word at `at`, which starts a line.
    fn ends_with_line(&self, at: usize) -> bool {
        let (last, next) = (&self.words[at - 1], &self.words[at]);
        if self.words[self.start].is("#") || next.is("#") {
            return !last.is("\\");
        }
        let is_whole = last.kind != WordKind::Sign
            || matches!(last.text, ")" | "]" | "}" | "++" | "--" | "!" | "*" | ">");
        let goes_on = next.kind == WordKind::Sign
            && !matches!(next.text, "++" | "--" | "[" | "(" | "*" | "@" | "!");
        self.grammar.ends_at_line_break() && self.brackets + self.lists == 0 && is_whole && !goes_on
    }

    /// Whether the brace at `at` starts a list of values, and not a block.
    fn opens_list(&self, at: usize) -> bool {
        let [.., last] = &self.words[self.start.min(at)..at] else { return false };
        let first = &self.words[self.start];
        let is_head = is_control(first)
            || matches!(first.text, "switch" | "match" | "func" | "fn" | "pub" | "impl");
        let is_value = || match self.grammar {
            Grammar::Kotlin => false,
            Grammar::C if is_initialised(&self.words[self.start..at]) => true,
            Grammar::JavaScript => matches!(last.text, "let" | "const" | "var" | "import"),
            _ => {
                let before = self.words[self.start..at].iter().rev().take(12);
                let has_sign = before
                    .take_while(|it| !it.is(")"))
                    .any(|it| matches!(it.text, "=" | ":=" | "return" | "("));
                !is_head
                    && has_sign
                    && (last.is_name() || matches!(last.text, "]" | ">" | "int" | "string"))
            }
        };
        matches!(last.text, "=" | "," | "(" | "[" | "return" | ":" | "{") || is_value()
    }
}
