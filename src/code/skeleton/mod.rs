//! A program as its statements, without what a copier can change for free.
//!
//! No parser is used, so a source that does not compile has a skeleton too. `words` reads a file,
//! `clauses` finds its blocks, `statements` spells them one way, `symbols` ties names to their
//! declarations, and `liveness` finds what matters.

mod clauses;
mod declarations;
mod grammar;
mod liveness;
mod spelling;
mod statements;
mod streams;
mod symbols;
#[cfg(test)]
mod tests;
mod words;

use std::collections::HashSet;

pub use grammar::Grammar;
pub use statements::Role;
use statements::Statement;
use symbols::Symbol;
use words::Comment;
pub use words::{Word, WordKind};

#[derive(Debug)]
pub struct SourceFile<'a> {
    pub words: Vec<Word<'a>>,
    pub comments: Vec<Comment<'a>>,
}

#[derive(Debug)]
pub struct Skeleton<'a> {
    pub files: Vec<SourceFile<'a>>,
    /// A statement comes after its parent, and the files' in their order.
    pub statements: Vec<Statement<'a>>,
    pub symbols: Vec<Symbol>,
}

fn is_main(name: &str) -> bool {
    name == "main" || name == "Main"
}

impl<'a> Skeleton<'a> {
    pub fn of(sources: impl IntoIterator<Item = (&'a str, Grammar)>) -> Self {
        let (mut files, mut statements, mut grammars) = (Vec::new(), Vec::new(), Vec::new());
        for (file, (source, grammar)) in sources.into_iter().enumerate() {
            let (words, comments) = words::read(source, grammar);
            statements::Lowering { statements: &mut statements, grammar, file }
                .add_all(&clauses::cut(&words, grammar));
            files.push(SourceFile { words, comments });
            grammars.push(grammar);
        }
        let symbols = symbols::resolve(&mut statements, &grammars);
        Self { files, statements, symbols }
    }

    pub fn functions(&self) -> impl Iterator<Item = &'a str> {
        self.statements.iter().filter(|it| it.role == Role::Function).map(|it| it.words[0].text)
    }

    /// Whether it has a `main`, or calls something outside all functions.
    pub fn runs_by_itself(&self) -> bool {
        let is_call = |it: &Statement| {
            it.role == Role::Plain
                && it.owner.is_none()
                && it.declares.is_empty()
                && it.words.iter().any(|it| it.is("("))
        };
        self.functions().any(is_main) || self.statements.iter().any(is_call)
    }

    /// For each statement, whether it matters, given the functions that something outside calls.
    pub fn live(&self, is_called: &dyn Fn(&str) -> bool) -> Vec<bool> {
        let live = |is_entry: &dyn Fn(&str) -> bool| {
            liveness::live(&self.statements, &self.symbols, &|name| {
                is_main(name) || is_called(name) || is_entry(name)
            })
        };
        let is_library = !self.runs_by_itself();
        let reached = live(&|_| is_library);
        let is_guard = |it: &Statement| {
            it.role == Role::Branch && it.words.first().is_some_and(|it| it.is("__name__"))
        };
        if !self.statements.iter().any(is_guard) {
            return reached;
        }
        // What a module does by itself may only demonstrate it. So the classes that this uses count
        // whole, and all does if it uses little.
        let uses_little = reached.iter().filter(|it| **it).count() * 4 < reached.len();
        let is_in_use = |owner: usize| reached[owner] && self.statements[owner].role == Role::Type;
        let methods = self
            .statements
            .iter()
            .filter(|it| it.role == Role::Function && it.owner.is_some_and(is_in_use));
        let methods = HashSet::<&str>::from_iter(methods.map(|it| it.words[0].text));
        live(&|name| uses_little || methods.contains(name))
    }

    /// For each statement, whether it is part of a fast reader or writer.
    pub fn stream_code(&self) -> Vec<bool> {
        streams::stream_code(&self.statements)
    }
}
