//! The commands and environments that a statement defines for itself.

use super::input::Input;
use super::{Tex, vocabulary};
use crate::statement::tree::Place;
use crate::text::among;
use crate::units::{MIB, format_size};

/// All that macros and included files may add to a statement.
pub const MOST_ADDED: usize = 2 * MIB as usize;
/// So that an empty macro, too, uses some of that up.
const COST_OF_A_USE: usize = 32;
const DEEPEST_USE: usize = 100;

#[derive(Clone, Default)]
pub struct Macro {
    arguments: usize,
    /// Of the first argument, which is then optional.
    default: Option<String>,
    body: String,
}

impl Tex<'_, '_> {
    /// Returns false if `command` defines nothing.
    pub(super) fn definition(&mut self, command: &str) -> bool {
        let (name, definition) = match command {
            "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand" => {
                (self.defined_name(), self.signature_and_body())
            }
            "newenvironment" | "renewenvironment" => {
                let (name, start) = (self.defined_name(), self.signature_and_body());
                let end = Macro { body: self.argument(), ..Macro::default() };
                self.macros.insert(format!("end {name}"), end);
                (format!("begin {name}"), start)
            }
            "def" | "gdef" | "edef" => {
                let name = self.defined_name();
                let parameters = self.input.take_while(|it| it != '{' && it != '\n');
                if !parameters.chars().all(|it| "# 123456789".contains(it)) {
                    self.fault("a \\def with delimiters can't be printed; use \\newcommand");
                }
                let arguments = parameters.matches('#').count().min(9);
                (name, Macro { arguments, default: None, body: self.argument() })
            }
            "let" => {
                let name = self.defined_name();
                self.input.skip_spaces();
                self.input.eat("=");
                let body = self.argument();
                let known = self.macros.get(body.trim_start_matches('\\')).cloned();
                let definition = known.unwrap_or(Macro { body, ..Macro::default() });
                if !self.afford(definition.body.len()) {
                    return true;
                }
                (name, definition)
            }
            "DeclareMathOperator" => {
                let name = self.defined_name();
                let body = format!("\\operatorname{{{}}}", self.argument());
                (name, Macro { body, ..Macro::default() })
            }
            "sbox" => (self.defined_name(), Macro { body: self.argument(), ..Macro::default() }),
            _ => return false,
        };
        if command != "providecommand" || !self.macros.contains_key(&name) {
            self.macros.insert(name, definition);
        }
        true
    }

    fn defined_name(&mut self) -> String {
        self.argument().trim().trim_start_matches('\\').to_owned()
    }

    fn signature_and_body(&mut self) -> Macro {
        self.input.skip_spaces();
        let arguments = self.input.option().and_then(|it| it.trim().parse().ok()).unwrap_or(0);
        let default = self.input.option();
        Macro { arguments: usize::min(arguments, 9), default, body: self.argument() }
    }

    /// Has a macro's text read next. Returns false if there is none of this name.
    pub(super) fn expand(&mut self, name: &str) -> bool {
        let Some(size) = self.macros.get(name).map(|it| it.body.len()) else { return false };
        if !self.afford(size) {
            return true;
        }
        let Macro { arguments: count, default, body } = self.macros[name].clone();
        let mut arguments = Vec::from_iter(default.map(|it| self.input.option().unwrap_or(it)));
        while arguments.len() < count {
            arguments.push(self.argument());
        }
        let (mut text, mut rest) = (String::new(), body.chars().peekable());
        while let Some(next) = rest.next() {
            match (next, rest.peek().and_then(|it| it.to_digit(10))) {
                ('\\', _) => text.extend([next].into_iter().chain(rest.next())),
                ('#', Some(number @ 1..)) => {
                    rest.next();
                    let argument = arguments.get(number as usize - 1).map_or("", String::as_str);
                    if !self.afford(argument.len()) {
                        return true;
                    }
                    join(&mut text, argument);
                }
                ('#', _) => text.push(rest.next_if_eq(&'#').unwrap_or(next)),
                _ => text.push(next),
            }
        }
        self.input.insert(text, None);
        true
    }

    /// Whether so much more text may be opened here. Once not, never again.
    pub(super) fn afford(&mut self, bytes: usize) -> bool {
        let left = self.room.and_then(|it| it.checked_sub(bytes + COST_OF_A_USE));
        let left = left.filter(|_| self.input.depth() < DEEPEST_USE);
        if std::mem::replace(&mut self.room, left).is_some() && left.is_none() {
            let most = format_size(MOST_ADDED as u64);
            self.fault(format!(
                "macros and included files nest more than {DEEPEST_USE} deep or add more than \
                 {most} here; see whether one uses itself"
            ));
        }
        left.is_some()
    }

    /// A formula or a file's name, with the statement's macros written out.
    pub(super) fn expanded(&mut self, text: String, place: &Place) -> String {
        let outer = std::mem::replace(&mut self.input, Input::new(text, place.clone()));
        let (mut expanded, mut after_word) = (String::new(), false);
        while let Some(next) = self.input.take() {
            if next != '\\' {
                expanded.extend((after_word && next.is_alphabetic()).then_some(' '));
                expanded.push(next);
                after_word = false;
                continue;
            }
            let name = self.input.name();
            if self.expand(&name) || self.definition(&name) {
                continue;
            }
            if name == "constant" {
                self.constant();
            } else if let Some(quantity) = self.quantity(&name) {
                expanded += &format!("\\text{{{quantity}}}");
            } else if !["ensuremath", "xspace"].contains(&&*name) {
                expanded += &format!("\\{name}");
                after_word = name.starts_with(char::is_alphabetic);
            }
        }
        self.input = outer;
        expanded
    }

    /// What one of siunitx's commands stands for, if it is one.
    pub(super) fn quantity(&mut self, command: &str) -> Option<String> {
        among("SI qty si unit", command).then(|| {
            self.input.option();
            let number = among("SI qty", command).then(|| self.argument() + "\\,");
            number.unwrap_or_default() + &vocabulary::unit(&self.argument()).replace('%', "\\%")
        })
    }

    /// Kattis's `\constant{name}`.
    pub(super) fn constant(&mut self) {
        let name = self.argument();
        let Some(constants) = self.folder.as_ref().map(|it| &it.problem.constants) else {
            return self.tree.text(&name);
        };
        let value = constants.get(&name).or_else(|| constants.get(name.strip_suffix(".value")?));
        match value {
            Some(value) if self.afford(value.len()) => self.input.insert(value.clone(), None),
            Some(_) => {}
            None => self.fault(format!("there is no constant `{name}`; add it to problem.yaml")),
        }
    }
}

/// Keeps `\le` and `n` from becoming `\len`.
fn join(text: &mut String, more: &str) {
    const LONGEST_NAME: usize = 64;
    let letters = text.bytes().rev().take(LONGEST_NAME).take_while(u8::is_ascii_alphabetic).count();
    if letters > 0 && text[..text.len() - letters].ends_with('\\') {
        text.push(' ');
    }
    text.push_str(more);
}
