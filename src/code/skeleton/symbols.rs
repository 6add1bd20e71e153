//! Which declaration each name stands for.
//!
//! A local variable is found by its scope. Functions, types, fields and globals are found by
//! their names alone, since no types are worked out.

use std::collections::HashMap;

use super::grammar::Grammar;
use super::statements::{Role, Statement};
use super::words::Word;

#[derive(Debug)]
pub struct Symbol {
    /// Assigning to it may be seen by a caller.
    pub is_parameter: bool,
}

#[derive(Default)]
struct Scopes<'a> {
    symbols: Vec<Symbol>,
    /// Each name's symbols, by the head of their block, or none for the whole program.
    names: HashMap<&'a str, Vec<(Option<usize>, u32)>>,
}

/// A name that is declared more often is looked for only among its first and latest declarations.
const MOST_SEARCHED: usize = 64;

impl<'a> Scopes<'a> {
    fn declare(&mut self, scope: Option<usize>, name: &'a str, is_parameter: bool) {
        let (known, symbol) =
            (self.names.entry(name).or_default(), (scope, self.symbols.len() as u32));
        if scope.is_none() {
            known.insert(0, symbol)
        } else {
            known.push(symbol)
        }
        self.symbols.push(Symbol { is_parameter });
    }

    /// `around` are the heads of the blocks to look in.
    fn find(&self, name: &str, around: &[usize]) -> Option<(Option<usize>, u32)> {
        let known = self.names.get(name)?;
        let mut latest = known.iter().rev().take(MOST_SEARCHED).chain(known.first());
        latest.find(|it| it.0.is_none_or(|scope| around.contains(&scope))).copied()
    }

    fn declare_once(&mut self, scope: Option<usize>, name: &'a str, is_parameter: bool) {
        if self.find(name, scope.as_slice()).is_none_or(|it| it.0 != scope) {
            self.declare(scope, name, is_parameter);
        }
    }

    fn resolve(&self, words: &mut [Word<'a>], around: &[usize]) {
        let mut is_member = false;
        for word in words {
            if word.is_name() {
                word.symbol =
                    self.find(word.text, if is_member { &[] } else { around }).map(|it| it.1);
            }
            is_member = matches!(word.text, "." | "->" | "::");
        }
    }
}

/// Gives each name its symbol. `grammars` are those of the files.
pub fn resolve<'a>(statements: &mut [Statement<'a>], grammars: &[Grammar]) -> Vec<Symbol> {
    let mut scopes = Scopes::default();
    let functions = Vec::from_iter(
        statements.iter().map(|it| it.owner.filter(|it| statements[*it].role == Role::Function)),
    );
    let is_local = |at: usize, statement: &Statement| {
        functions[at].is_some() || statement.role == Role::Function
    };
    for (at, statement) in statements.iter().enumerate() {
        match &statement.words[..] {
            [name] if statement.role.is_definition() => scopes.declare_once(None, name.text, false),
            [own, _, field, sign, ..] if matches!(own.text, "self" | "this") && sign.is("=") => {
                scopes.declare_once(None, field.text, false);
            }
            _ if is_local(at, statement) => {}
            _ => statement.declares.iter().for_each(|it| scopes.declare_once(None, it.text, false)),
        }
    }
    let mut around = Vec::new();
    for at in 0..statements.len() {
        around.clear();
        around.extend(std::iter::successors(Some(at), |it| statements[*it].parent));
        let statement = &mut statements[at];
        let targets = statement.declares.len().min(statement.words.len());
        // The value of `let x = x + 1` reads the earlier `x`.
        scopes.resolve(&mut statement.words[targets..], &around);
        for name in statement.declares.iter().map(|it| it.text).filter(|_| is_local(at, statement))
        {
            match (statement.role, grammars[statement.file]) {
                (Role::Function, _) => scopes.declare(Some(at), name, true),
                // It may have been called `global`.
                (_, Grammar::Python) if scopes.find(name, &around).is_some() => {}
                (_, Grammar::Python) => scopes.declare(functions[at], name, false),
                (Role::Loop, _) => scopes.declare(Some(at), name, false),
                _ => scopes.declare(statement.parent, name, false),
            }
        }

        scopes.resolve(
            &mut statement.words[..targets],
            if statement.role == Role::Function { &[] } else { &around },
        );
        scopes.resolve(&mut statement.aside, &around);
        scopes.resolve(&mut statement.declares, &around);
    }
    scopes.symbols
}
