//! The statements that take part in what a program does.
//!
//! Left out are functions that nothing calls, values that nothing reads, blocks that hold only
//! those, and code that can't be reached.

use std::collections::HashSet;

use super::statements::{Role, Statement};
use super::symbols::Symbol;
use super::words::Word;
use crate::text::among;

/// Methods that a language or its library calls.
const IMPLICIT: &str = "operator constructor toString ToString compareTo CompareTo compare Compare equals Equals \
    hashCode GetHashCode run call iterator hasNext next actionPerformed paintComponent init fmt cmp \
    partial_cmp eq drop default from Len Less Swap Push Pop String";

struct Marking<'s, 'a> {
    statements: &'s [Statement<'a>],
    symbols: &'s [Symbol],
    /// For each statement, and last for the whole program, those of which it is the owner.
    members: Vec<Vec<usize>>,
    /// For each symbol, the statements that matter once it is read.
    givers: Vec<Vec<usize>>,
    is_read: Vec<bool>,
    is_barred: Vec<bool>,
    is_live: Vec<bool>,
    waiting: Vec<usize>,
}

fn has_call(words: &[Word]) -> bool {
    let is_call = |at: usize| {
        words[at].is("(")
            && words[at - 1].is_name()
            && !words[..at].iter().rev().take(8).any(|it| it.is("new"))
    };
    (1..words.len()).any(is_call)
}

fn changes_something(words: &[Word]) -> bool {
    has_call(words) || words.iter().any(|it| matches!(it.text, "++" | "--" | "=" | ">>"))
}

/// The symbol to which a statement only gives a value or a meaning.
fn given(statement: &Statement, symbols: &[Symbol]) -> Option<u32> {
    match (statement.role, &statement.words[..]) {
        (Role::Function | Role::Type | Role::Declaration, [name, ..]) => name.symbol,
        (Role::Plain, [name, sign, value @ ..])
            if matches!(sign.text, "=" | "+=" | "-=" | "*=" | "/=" | "%=") =>
        {
            name.symbol.filter(|it| !symbols[*it as usize].is_parameter && !has_call(value))
        }
        _ => None,
    }
}

/// For each statement, whether it follows a function's `return` or lies under `if (false)`.
fn barred(statements: &[Statement]) -> Vec<bool> {
    let (mut is_barred, mut left) = (Vec::<bool>::new(), HashSet::new());
    for statement in statements {
        let is_never = matches!(statement.role, Role::Branch | Role::Loop)
            && matches!(&statement.words[..], [only] if matches!(only.text, "false" | "False" | "0"));
        let is_label = statement.words.get(1).is_some_and(|it| it.is(":"));
        if statement.role.is_definition() || is_label {
            left.remove(&statement.parent);
        }
        is_barred.push(
            is_never
                || left.contains(&statement.parent)
                || statement.parent.is_some_and(|it| is_barred[it]),
        );
        let is_return = statement.role == Role::Plain
            && statement.words.first().is_some_and(|it| it.is("return"));
        if is_return && statement.parent.is_some_and(|it| statements[it].role == Role::Function) {
            left.insert(statement.parent);
        }
    }
    is_barred
}

impl Marking<'_, '_> {
    fn is_needed(&self, at: usize) -> bool {
        let statement = &self.statements[at];
        let is_used = given(statement, self.symbols).is_none_or(|it| self.is_read[it as usize]);
        match statement.role {
            Role::Function => {
                let name = statement.words[0].text;
                is_used || among(IMPLICIT, name) || name.starts_with("__")
            }
            Role::Loop | Role::Branch | Role::Block => changes_something(&statement.words),
            _ => is_used,
        }
    }

    fn mark(&mut self, at: usize) {
        if !self.is_barred[at] && !std::mem::replace(&mut self.is_live[at], true) {
            self.waiting.push(at);
        }
    }

    fn open(&mut self, owner: usize) {
        for at in std::mem::take(&mut self.members[owner]) {
            if self.is_needed(at) {
                self.mark(at);
            }
        }
    }

    fn spread(&mut self) {
        while let Some(at) = self.waiting.pop() {
            let statement = &self.statements[at];
            statement.parent.into_iter().for_each(|it| self.mark(it));
            self.open(at);
            let read = statement.words.iter().chain(&statement.aside).filter_map(|it| it.symbol);
            for symbol in read.map(|it| it as usize) {
                self.is_read[symbol] = true;
                for giver in std::mem::take(&mut self.givers[symbol]) {
                    if self.statements[giver].owner.is_none_or(|it| self.is_live[it]) {
                        self.mark(giver);
                    }
                }
            }
        }
    }
}

/// For each statement, whether it matters. `is_entry` names the functions that are called from outside.
pub fn live(
    statements: &[Statement],
    symbols: &[Symbol],
    is_entry: &dyn Fn(&str) -> bool,
) -> Vec<bool> {
    let count = statements.len();
    let mut marking = Marking {
        statements,
        symbols,
        members: vec![Vec::new(); count + 1],
        givers: vec![Vec::new(); symbols.len()],
        is_read: vec![false; symbols.len()],
        is_barred: barred(statements),
        is_live: vec![false; count],
        waiting: Vec::new(),
    };
    for (at, statement) in statements.iter().enumerate() {
        marking.members[statement.owner.unwrap_or(count)].push(at);
        given(statement, symbols).into_iter().for_each(|it| marking.givers[it as usize].push(at));
        if statement.role == Role::Function && is_entry(statement.words[0].text) {
            marking.mark(at);
        }
    }
    marking.open(count);
    marking.spread();
    marking.is_live
}
