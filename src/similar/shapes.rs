//! Statements as numbers that are equal where only the program's own names differ.

use crate::code::{Role, Word, WordKind};

pub fn mix(hash: u64, more: u64) -> u64 {
    (hash.rotate_left(23) ^ more).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn of_text(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| mix(hash, byte.into()))
}

/// A word of a statement, once it is known whose it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Atom<'a> {
    /// The program chose it.
    Name(&'a str, Option<u32>),
    /// The language or its library chose it, or it is a constant.
    Fixed(u64),
}

/// Without `std::` and `this.`, and with every way to read a value as one.
pub fn atoms<'a>(words: &[Word<'a>]) -> Vec<Atom<'a>> {
    let text = |at: usize| words.get(at).map_or("", |it| it.text);
    let mut atoms = Vec::with_capacity(words.len());
    for (at, word) in words.iter().enumerate() {
        let (before, after) = (text(at.wrapping_sub(1)), text(at + 1));
        let is_owner = |it: &str| matches!(it, "std" | "this" | "self");
        let is_path = |it: &str| matches!(it, "." | "::" | "->");
        if (is_owner(word.text) && is_path(after)) || (is_owner(before) && is_path(word.text)) {
            continue;
        }
        let is_library = word.symbol.is_none()
            && (matches!(after, "(" | "::" | "!")
                || (is_path(before) && !is_owner(text(at.wrapping_sub(2))))
                || matches!(
                    word.text,
                    "cin"
                        | "cout"
                        | "endl"
                        | "System"
                        | "Math"
                        | "Console"
                        | "console"
                        | "fmt"
                        | "math"
                ));
        atoms.push(match word.kind {
            WordKind::Name if after == "(" && before == "." && word.text.starts_with("next") => {
                Atom::Fixed(1)
            }
            WordKind::Name if !is_library => Atom::Name(word.text, word.symbol),
            WordKind::Text if word.text.len() > 3 => Atom::Fixed(2),
            _ => Atom::Fixed(of_text(word.text)),
        });
    }
    atoms
}

/// Names count by the order in which they first appear, so `a = a + b` is not `a = b + c`.
pub fn shape(role: Role, atoms: &[Atom]) -> u64 {
    const MOST_TOLD_APART: usize = 16;
    let mut seen = Vec::new();

    atoms.iter().fold(role as u64, |hash, atom| match *atom {
        Atom::Fixed(own) => mix(hash, own),
        Atom::Name(name, _) => {
            let place = seen.iter().position(|it| *it == name).unwrap_or(seen.len());
            seen.extend((place == seen.len() && place < MOST_TOLD_APART).then_some(name));
            mix(hash, 16 + place as u64)
        }
    })
}
