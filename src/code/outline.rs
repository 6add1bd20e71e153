//! The names that a source gives to others, and those that it takes from them.

use std::collections::HashSet;

use super::lexer::{Token, TokenKind, tokens};
use crate::model::Syntax;

const TYPE_WORDS: [&str; 3] = ["class", "interface", "enum"];
const DEFINING_WORDS: [&str; 13] = [
    "record",
    "object",
    "struct",
    "type",
    "typealias",
    "fun",
    "func",
    "fn",
    "def",
    "function",
    "val",
    "var",
    "const",
];
const OPERATOR: &str = "operator";

/// It is read from tokens alone, so a source need not be well-formed. A member is `Type::name`,
/// and a C variable is `extern name`, since only such a declaration can mean it.
#[derive(Debug, Default)]
pub struct Outline {
    pub defined: HashSet<String>,
    /// Defined for this file alone, and for those that `#include` it.
    pub private: HashSet<String>,
    pub used: HashSet<String>,
}

fn is_word(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
}

impl Outline {
    pub fn of(source: &str, syntax: Option<Syntax>) -> Self {
        let mut outline = Self::default();
        match syntax {
            Some(Syntax::C) => outline.read_c(source),
            _ => outline.read_keywords(source, syntax.unwrap_or(Syntax::Java)),
        }
        outline.used.retain(|it| it != "main" && !outline.private.contains(it));
        outline
    }

    /// Adds another file of the same program.
    pub fn add(&mut self, other: &Self) {
        self.defined.extend(other.defined.iter().cloned());
        self.used.extend(other.used.iter().cloned());
    }

    fn uses(&self, name: &str) -> bool {
        name.split("::").next().is_some_and(|it| self.used.contains(it))
    }

    /// What `other` defines, and this uses without defining.
    pub fn lacks<'a>(&self, other: &'a Self) -> impl Iterator<Item = &'a String> {
        other.defined.iter().filter(|it| self.uses(it) && !self.defined.contains(*it))
    }

    /// In C++ a name that is defined may be defined again, and an operator is used by no name.
    pub fn may_use(&self, other: &Self) -> bool {
        other.defined.iter().any(|it| it == OPERATOR || self.uses(it))
    }

    fn read_keywords(&mut self, source: &str, syntax: Syntax) {
        let code: Vec<Token> = tokens(source, syntax).filter(Token::is_code).collect();
        let is_keyword = |word: &str| TYPE_WORDS.contains(&word) || DEFINING_WORDS.contains(&word);
        let (mut depth, mut is_group) = (0_usize, false);
        for (at, token) in code.iter().enumerate() {
            let rest = || code[at + 1..].iter().take(40).map(|it| it.text);
            let starts_line =
                || source[..token.start].trim_end_matches([' ', '\t']).ends_with('\n');
            let name = match token.text {
                "{" | "(" => {
                    depth += 1;
                    None
                }
                "}" | ")" => {
                    depth = depth.saturating_sub(1);
                    is_group &= depth > 0;
                    None
                }
                // Go's `var ( … )`.
                word if is_group && depth == 1 && starts_line() => Some(word.to_owned()),
                "var" | "const" | "type" if depth == 0 && rest().next() == Some("(") => {
                    is_group = true;
                    None
                }
                "func" if depth == 0 && rest().next() == Some("(") => {
                    let mut rest = rest();
                    let receiver = rest.by_ref().take_while(|it| *it != ")").last();
                    receiver.zip(rest.next()).map(|(owner, name)| format!("{owner}::{name}"))
                }
                // Kotlin's `fun <T> List<T>.second()`.
                "fun" if depth == 0 => {
                    rest().take_while(|it| !["(", "{"].contains(it)).last().map(str::to_owned)
                }
                word if TYPE_WORDS.contains(&word) || (depth == 0 && is_keyword(word)) => {
                    rest().next().map(str::to_owned)
                }
                _ => None,
            };
            if let Some(name) = name.filter(|it| is_word(it) && !is_keyword(it)) {
                if depth == 0 || is_group { &mut self.defined } else { &mut self.private }
                    .insert(name);
            }
            if token.kind == TokenKind::Word {
                self.used.insert(token.text.to_owned());
            }
        }
    }

    fn read_c(&mut self, source: &str) {
        // The declaration so far, outside all braces.
        let mut head: Vec<&str> = Vec::new();
        let (mut depth, mut conditions, mut previous) = (0_usize, 0_usize, "");
        let (mut in_macro, mut in_extern, mut in_function) = (false, false, false);
        for token @ Token { kind, text, .. } in tokens(source, Syntax::C) {
            if kind == TokenKind::Directive {
                let word = text[1..].trim_start();
                conditions += usize::from(word.starts_with("if"));
                conditions = conditions.saturating_sub(usize::from(word.starts_with("endif")));
            }
            let ends_line = kind == TokenKind::Space && text.contains('\n') && previous != "\\";
            in_macro = (in_macro && !ends_line) || text == "#";
            if !token.is_code() {
                continue;
            }
            in_extern = (in_extern && ![";", "{"].contains(&text)) || text == "extern";
            if kind == TokenKind::Word && in_extern {
                self.used.insert(format!("extern {text}"));
            }
            let is_member = [".", "->"].contains(&previous);
            if kind == TokenKind::Word && (depth > 0 || in_macro) && !is_member {
                self.used.insert(text.to_owned());
            }
            previous = text;
            match (text, depth) {
                _ if in_macro => {}
                ("{", 0) if head.contains(&"namespace") || head == ["extern"] => head.clear(),
                ("{", 0) => {
                    in_function = self.define_function(&head, conditions > 0);
                    depth = 1;
                }
                ("{", _) => depth += 1,
                ("}", 0) => head.clear(),
                ("}", 1) if in_function => (head, depth) = (Vec::new(), 0),
                ("}", _) => depth -= 1,
                (";", 0) => self.define_variables(&std::mem::take(&mut head)),
                // No declaration is this long, and each `{` looks through it.
                (_, 0) if head.len() < 200 => head.push(text),
                _ => {}
            }
        }
    }

    fn use_words(&mut self, head: &[&str]) {
        self.used.extend(head.iter().filter(|it| is_word(it)).map(|it| (*it).to_owned()));
    }

    /// Returns whether `head` starts a function. A `main` under an `#if` is for trying a module out.
    fn define_function(&mut self, head: &[&str], is_conditional: bool) -> bool {
        self.use_words(head);
        let Some(end) = head.iter().position(|it| ["(", "=", OPERATOR].contains(it)) else {
            return false;
        };
        let name = match (&head[..end], head[end]) {
            (_, "=") => return false,
            ([.., owner, "::"], OPERATOR) => format!("{owner}::{OPERATOR}"),
            (_, OPERATOR) => OPERATOR.to_owned(),
            ([.., owner, "::", name] | [.., owner, "::", "~", name], _) => {
                format!("{owner}::{name}")
            }
            ([.., "if" | "for" | "while" | "switch" | "catch"] | [], _) => return true,
            ([.., "main"], _) if is_conditional => return true,
            ([.., name], _) => (*name).to_owned(),
        };
        let is_private = ["static", "inline", "template"].iter().any(|it| head[..end].contains(it));
        if is_private { &mut self.private } else { &mut self.defined }.insert(name);
        true
    }

    fn define_variables(&mut self, head: &[&str]) {
        let end = head.iter().position(|it| ["(", "="].contains(it)).unwrap_or(head.len());
        // A prototype needs nothing until it is called, but `Type name(1);` looks just like one.
        let is_prototype = head.get(end) == Some(&"(");
        self.use_words(if is_prototype { &head[..end.saturating_sub(1)] } else { head });
        if ["extern", "static", "typedef", "using"].iter().any(|it| head.contains(it)) {
            return;
        }
        let declared = if is_prototype { &head[..end] } else { head };
        for at in 1..declared.len() {
            if declared.get(at + 1).is_none_or(|it| ["=", "[", ","].contains(it)) {
                self.defined.insert(match declared[..=at] {
                    [.., owner, "::", name] => format!("{owner}::{name}"),
                    _ => format!("extern {}", declared[at]),
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const C: Option<Syntax> = Some(Syntax::C);
    /// A use, and the definition that it needs.
    const PAIRS: &[(Option<Syntax>, &str, &str)] = &[
        (C, "int f() { return add(1); }", "int add(int a) { return a; }"),
        (C, "#define A add(1)\n", "namespace n { int add(int a) { return a; } }"),
        (C, "extern int size;", "int other = 1, size = 2;"),
        (C, "void f() { Pile p; }", "Pile::~Pile() {}"),
        (C, "Pile pile;", "int Pile::count = 0;"),
        (Some(Syntax::Java), "class A extends Pile {}", "final class Pile { int a; }"),
        (None, "fun f() = a.second()", "fun <T> List<T>.second() = 1"),
        (None, "func f(p Pile) {}", "func (p *Pile) Len() int { return 1 }"),
        (None, "func f() int { return size }", "const (\n\tone = 1\n\tsize = 2\n)"),
    ];

    fn needs(user: &str, other: &str, syntax: Option<Syntax>) -> bool {
        Outline::of(user, syntax).lacks(&Outline::of(other, syntax)).next().is_some()
    }

    #[test]
    fn a_name_that_only_looks_the_same_is_not_needed() {
        let user =
            "int idle(); static int own() {} int main() { int a; own(); for (;;) b.push(); }";
        for other in ["int a;", "int idle() {}", "int own() {}", "for (;;) {}", "void push() {}"] {
            assert!(!needs(user, other, C), "{other}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_definition_is_found_whatever_surrounds_it(
            (syntax, user, other) in select(PAIRS),
            noise in prop::collection::vec(select(&["// {\n", "/* ( */", "\n", "#if 1\n"][..]), 0..4),
        ) {
            let noise = noise.concat();
            let surrounded = |text: &str| [&*noise, text, "\n", &noise].concat();
            let commented = format!("/* {other} */");
            prop_assert!(needs(&surrounded(user), &surrounded(other), syntax));
            prop_assert!(!needs(user, &commented, syntax));
        }

        #[test]
        fn only_what_a_text_holds_is_defined(
            source in "(func |fun |var |class |operator|extern |::|[a(){};=,~#é\\\\\n ]){0,30}",
            syntax in select(&[C, None][..]),
        ) {
            for name in Outline::of(&source, syntax).defined {
                let name = name.strip_prefix("extern ").unwrap_or(&name);
                prop_assert!(name.split("::").all(|it| source.contains(it)));
            }
        }
    }
}
