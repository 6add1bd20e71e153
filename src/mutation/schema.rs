//! Many mutants in one source, of which an environment variable chooses one as the program starts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::mutate::{Kind, Mutant, brackets};
use crate::code::{Token, TokenKind, tokens};
use crate::model::Syntax;

/// Holds the mutant's index plus one.
pub const MUTANT_VARIABLE: &str = "JUDGE_MUTANT";

/// It needs no header, whose names the program may have redefined. It runs before any constructor.
const C_SWITCH: &str = r#"static int judge_mutant;
char *judge_variable(const char *) __asm__("getenv");
__attribute__((constructor(101))) static void judge_choose(void) {
    const char *digit = judge_variable("JUDGE_MUTANT");
    while (digit && *digit) judge_mutant = judge_mutant * 10 + (*digit++ - '0');
}
"#;
const JAVA_SWITCH: &str = r#"
class JudgeMutant {
    static final int CHOSEN = java.lang.Integer.parseInt(java.lang.System.getenv().getOrDefault("JUDGE_MUTANT", "0"));
}
"#;
const RUST_SWITCH: &str = r#"
fn judge_mutant() -> usize {
    static CHOSEN: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CHOSEN.get_or_init(|| std::env::var("JUDGE_MUTANT").map_or(0, |it| it.parse().unwrap_or(0)))
}
"#;
/// A comparison's operands reach no further than these.
const BOUNDARIES: [&str; 24] = [
    ";", ",", "{", "}", "?", ":", "=", "+=", "-=", "<<=", ">>=", "=>", "return", "if", "while",
    "else", "do", "and", "or", "case", "assert", "match", "in", "\\",
];
/// A statement with one of these needs its numbers while it is compiled.
const COMPILED: [&str; 8] =
    ["constexpr", "static_assert", "case", "enum", "typedef", "using", "template", "match"];

/// An expression that stands in for another when its mutant is chosen.
struct Switch {
    span: Range<usize>,
    new: String,
    lines: Range<usize>,
}

pub struct Schema<'a> {
    source: &'a str,
    syntax: Syntax,
    /// By the mutant's index.
    switches: BTreeMap<usize, Switch>,
}

struct Code<'a> {
    source: &'a str,
    syntax: Syntax,
    /// With literals and directives.
    tokens: Vec<Token<'a>>,
    brackets: HashSet<usize>,
}

impl Code<'_> {
    fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |it| it.text)
    }

    /// How much deeper in brackets the code after this token is.
    fn nesting(&self, index: usize) -> isize {
        match self.text(index) {
            "(" | "[" => 1,
            ")" | "]" => -1,
            "<" if self.brackets.contains(&index) => 1,
            text if self.brackets.contains(&index) => -(text.len() as isize),
            _ => 0,
        }
    }

    fn line_start(&self, index: usize) -> usize {
        self.source[..self.tokens[index].start].rfind('\n').map_or(0, |it| it + 1)
    }

    fn is_in_macro(&self, index: usize) -> bool {
        self.syntax == Syntax::C
            && self.source[self.line_start(index)..].trim_start().starts_with('#')
    }

    /// Whether a directive ends between this token and the next.
    fn ends_directive(&self, index: usize) -> bool {
        let next = self.tokens.get(index + 1).map_or(self.source.len(), |it| it.start);
        self.source[self.tokens[index].end()..next].contains('\n') && self.is_in_macro(index)
    }

    /// The tokens of its statement before this one, or of its macro.
    fn statement_before(&self, index: usize) -> Range<usize> {
        let ends =
            |&it: &usize| [";", "{", "}"].contains(&self.text(it)) || self.ends_directive(it);
        (index.saturating_sub(500)..index)
            .rfind(ends)
            .map_or(index.saturating_sub(500), |it| it + 1)..index
    }

    fn has_before(&self, index: usize, words: &[&str]) -> bool {
        self.statement_before(index).any(|it| words.contains(&self.text(it)))
    }

    /// As the size of an array, the argument of a template or the label of a case is.
    fn is_compiled(&self, index: usize) -> bool {
        let before = self.statement_before(index);
        let is_open = |of: &dyn Fn(usize) -> bool| {
            before.clone().filter(|&it| of(it)).map(|it| self.nesting(it)).sum::<isize>() > 0
        };
        let is_word = |it: usize| {
            self.tokens[it].kind == TokenKind::Word && !["return", "else"].contains(&self.text(it))
        };
        let declares = before.len() > 2
            && ((is_word(before.start) && is_word(before.start + 1))
                || before.clone().any(|it| self.brackets.contains(&it)))
            && !self.has_before(index, &["=", "(", "#"]);
        self.has_before(index, &COMPILED)
            || is_open(&|it| self.brackets.contains(&it))
            || (self.syntax == Syntax::C
                && declares
                && is_open(&|it| ["[", "]"].contains(&self.text(it))))
            || (self.syntax == Syntax::Rust
                && (self.has_before(index, &["const", "static"]) || self.text(index + 1) == "=>"))
    }

    /// The constant or the macro that this token helps to define.
    fn defined_name(&self, index: usize) -> Option<&str> {
        let before = self.statement_before(index);
        match self.text(before.start) {
            "#" => Some(self.text(before.start + 2)),
            _ if self.has_before(index, &["const", "final"]) => before
                .rev()
                .find(|&it| self.text(it) == "=")
                .map(|it| self.text(it.saturating_sub(1))),
            _ => None,
        }
    }

    /// The names whose values are needed while the program is compiled.
    fn compiled_names(&self) -> HashSet<&str> {
        let words = || (0..self.tokens.len()).filter(|&it| self.tokens[it].kind == TokenKind::Word);
        let mut names =
            HashSet::from_iter(words().filter(|&it| self.is_compiled(it)).map(|it| self.text(it)));
        // A constant is defined before it is used.
        for index in words().rev() {
            if self.defined_name(index).is_some_and(|it| names.contains(it)) {
                names.insert(self.text(index));
            }
        }
        names
    }

    /// The tokens of an expression around this one that can be put in brackets.
    fn expression_around(&self, index: usize) -> Option<Range<usize>> {
        let is_doubled =
            |it: usize| ["&", "|"].contains(&self.text(it)) && self.text(it + 1) == self.text(it);
        let is_boundary = |it: usize| {
            BOUNDARIES.contains(&self.text(it)) || is_doubled(it) || (it > 0 && is_doubled(it - 1))
        };
        let reach = |mut places: Box<dyn Iterator<Item = usize>>, sign: isize| {
            let mut depth = 0;
            places.find(|&it| {
                let was_outside = depth == 0;
                depth += sign * self.nesting(it);
                depth < 0 || (was_outside && is_boundary(it))
            })
        };
        let start = reach(Box::new((0..index).rev().take(200)), -1)? + 1;
        let end = reach(Box::new((index + 1..self.tokens.len()).take(200)), 1)?;
        let is_plain = |it: usize| {
            self.tokens[it].kind != TokenKind::Directive && !["#", "\\"].contains(&self.text(it))
        };
        let is_whole = (start..end - 1).all(|it| !self.ends_directive(it))
            && self.text(end) != "\\"
            && self.text(start - 1) != "\\";
        (start < index && index + 1 < end && is_whole && (start..end).all(is_plain))
            .then_some(start..end)
    }

    fn switch(&self, mutant: &Mutant, compiled_names: &HashSet<&str>) -> Option<Switch> {
        let index = self.tokens.partition_point(|it| it.end() < mutant.span.end);
        let is_fixed = index >= self.tokens.len()
            || self.is_compiled(index)
            || self.defined_name(index).is_some_and(|it| compiled_names.contains(it));
        let (places, new) = match mutant.kind {
            _ if is_fixed => return None,
            Kind::Constant => (index..index + 1, &*mutant.new),
            // To add nothing is to leave the addition out.
            Kind::OffByOne
                if mutant.new.is_empty()
                    && !["*", "/", "%", ".", "as"].contains(&self.text(index + 1)) =>
            {
                (index..index + 1, "0")
            }
            Kind::Comparison => (self.expression_around(index)?, &*mutant.new),
            Kind::OffByOne | Kind::Narrowed => return None,
        };
        let span = self.tokens[places.start].start..self.tokens[places.end - 1].end();
        // On one line, so that the compiler's messages keep their places.
        let spaced = |it: usize| {
            let gap = if it > places.start && self.tokens[it - 1].end() < self.tokens[it].start {
                " "
            } else {
                ""
            };
            [gap, if it == index { new } else { self.text(it) }]
        };
        let line = |at: usize| self.source[..at].matches('\n').count() + 1;
        Some(Switch {
            new: places.clone().flat_map(spaced).collect(),
            lines: line(span.start)..line(span.end) + 1,
            span,
        })
    }
}

impl<'a> Schema<'a> {
    /// With those of the mutants that change a value which is worked out as the program runs.
    pub fn new(source: &'a str, syntax: Syntax, mutants: &[Mutant]) -> Self {
        let tokens = tokens(source, syntax)
            .filter(|it| ![TokenKind::Space, TokenKind::Comment].contains(&it.kind));
        let tokens = Vec::from_iter(tokens.take_while(|_| syntax != Syntax::Python));
        let code = Code { source, syntax, brackets: brackets(&tokens), tokens };
        let names = code.compiled_names();
        let switches = mutants
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, code.switch(it, &names)?)));
        Self { source, syntax, switches: switches.collect() }
    }

    pub fn holds(&self, mutant: usize) -> bool {
        self.switches.contains_key(&mutant)
    }

    /// Leaves out the mutants on these lines. Returns whether there were any.
    pub fn leave_out(&mut self, lines: &[usize]) -> bool {
        let before = self.switches.len();
        self.switches.retain(|_, it| !lines.iter().any(|line| it.lines.contains(line)));
        self.switches.len() < before
    }

    /// What goes before and after the original expression.
    fn around(&self, mutant: usize, new: &str) -> (String, &'static str) {
        let number = mutant + 1;
        match self.syntax {
            Syntax::Rust => {
                (format!("(if crate::judge_mutant() == {number} {{ {new} }} else {{ "), " })")
            }
            Syntax::Java => (format!("(JudgeMutant.CHOSEN == {number} ? ({new}) : ("), "))"),
            _ => (format!("(judge_mutant == {number} ? ({new}) : ("), "))"),
        }
    }

    pub fn text(&self) -> String {
        let mut switches = Vec::from_iter(&self.switches);
        switches.sort_by_key(|(_, it)| (it.span.start, Reverse(it.span.end)));
        let mut insertions = Vec::new();
        for (&mutant, Switch { span, new, .. }) in switches {
            let (before, after) = self.around(mutant, new);
            insertions
                .extend([((span.start, true), before), ((span.end, false), after.to_owned())]);
        }
        let end = (self.source.len(), true);
        insertions.push(match self.syntax {
            Syntax::Rust => (end, RUST_SWITCH.to_owned()),
            Syntax::Java => (end, JAVA_SWITCH.to_owned()),
            _ => {
                // A header can be precompiled only if it is included before all else.
                let first = tokens(self.source, self.syntax)
                    .find(|it| ![TokenKind::Space, TokenKind::Comment].contains(&it.kind));
                let at = first
                    .filter(|it| it.kind == TokenKind::Directive && it.text.contains("include"))
                    .map_or(0, |it| it.end());
                (
                    (at, false),
                    format!("\n{C_SWITCH}#line {}\n", self.source[..at].matches('\n').count() + 1),
                )
            }
        });
        insertions.sort_by_key(|it| it.0);
        let (mut text, mut done) = (String::new(), 0);
        for ((at, _), insertion) in &insertions {
            text.extend([&self.source[std::mem::replace(&mut done, *at)..*at], insertion]);
        }
        text + &self.source[done..]
    }
}
