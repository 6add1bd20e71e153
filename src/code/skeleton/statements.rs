//! Clauses as statements of a few kinds: every loop is a `while`, and a declaration an assignment.

use super::clauses::Clause;
use super::declarations::{self, Declarator, names_in};
use super::grammar::Grammar;
use super::spelling::{Range, as_assignment, as_condition, as_range};
use super::words::{Word, WordKind, find_outermost, outermost, split_outermost, unbracketed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Of a variable that is given no value.
    Declaration,
    Loop,
    Branch,
    /// Any other head, such as `else` or `try`.
    Block,
    Function,
    Type,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub role: Role,
    /// What it does. For a function or a type, its name.
    pub words: Vec<Word<'a>>,
    /// Its other words, such as types.
    pub aside: Vec<Word<'a>>,
    /// The variables that it declares. A head's belong to its block.
    pub declares: Vec<Word<'a>>,
    /// An earlier statement.
    pub parent: Option<usize>,
    /// The nearest function or type around it.
    pub owner: Option<usize>,
    pub file: usize,
    /// The first and the last.
    pub lines: (u32, u32),
}

impl Role {
    pub fn is_definition(self) -> bool {
        matches!(self, Self::Function | Self::Type)
    }
}

pub struct Lowering<'s, 'a> {
    pub statements: &'s mut Vec<Statement<'a>>,
    pub grammar: Grammar,
    pub file: usize,
}

/// A head's statement, and a loop's step. A step that is one name counts that up.
type Head<'w, 'a> = (usize, Option<&'w [Word<'a>]>);

impl<'a> Lowering<'_, 'a> {
    pub fn add_all(mut self, clauses: &[Clause<'_, 'a>]) {
        // For each clause, the statement that holds its block.
        let mut heads: Vec<Option<usize>> = Vec::with_capacity(clauses.len());
        // The steps of the loops that are open, which come after their bodies.
        let mut steps: Vec<(usize, &[Word<'a>])> = Vec::new();
        for clause in clauses {
            let parent = clause.parent.and_then(|it| heads[it]);
            while let Some((head, step)) = steps.pop_if(|it| parent < Some(it.0)) {
                self.step(head, step);
            }
            let (words, mut head) = (without_annotations(clause.words), parent);
            match words.first() {
                None => {}
                Some(first) if first.is("#") => self.define(words, parent),
                Some(_) if clause.opens_block => {
                    let (at, step) = self.head(words, parent);
                    steps.extend(step.map(|it| (at, it)));
                    head = Some(at);
                }
                Some(_) => self.simple(words, parent),
            }
            heads.push(head);
        }
        steps.into_iter().rev().for_each(|(head, step)| self.step(head, step));
    }

    fn owner(&self, parent: Option<usize>) -> Option<usize> {
        let around = &self.statements[parent?];
        if around.role.is_definition() { parent } else { around.owner }
    }

    fn push(
        &mut self,
        role: Role,
        words: Vec<Word<'a>>,
        written: &[Word],
        parent: Option<usize>,
    ) -> usize {
        let line = |it: Option<&Word>| it.map_or(1, |it| it.line);
        let (lines, file, owner) =
            ((line(written.first()), line(written.last())), self.file, self.owner(parent));
        self.statements.push(Statement {
            role,
            words,
            aside: Vec::new(),
            declares: Vec::new(),
            parent,
            owner,
            file,
            lines,
        });
        self.statements.len() - 1
    }

    fn is_in_function(&self, parent: Option<usize>) -> bool {
        self.owner(parent).is_some_and(|it| self.statements[it].role == Role::Function)
    }

    /// A macro is a constant, or a function of one statement.
    fn define(&mut self, words: &[Word<'a>], parent: Option<usize>) {
        let [_, _, name, body @ ..] = words else { return };
        if body.first().is_some_and(|it| it.is("(") && it.gap.is_empty()) {
            let end = body.iter().position(|it| it.is(")")).map_or(body.len(), |it| it + 1);
            let head = self.push(Role::Function, vec![*name], words, parent);
            self.statements[head].declares = names_in(&body[..end]);
            self.push(Role::Plain, body[end..].to_vec(), words, Some(head));
        } else {
            self.declare(
                Declarator { names: vec![*name], kind: Vec::new(), value: body },
                words,
                parent,
            );
        }
    }

    fn declare(&mut self, declarator: Declarator<'_, 'a>, written: &[Word], parent: Option<usize>) {
        let Declarator { names, kind, value } = declarator;
        let role = if value.is_empty() { Role::Declaration } else { Role::Plain };
        let words = [&names[..], &[names[0].beside("=")], unbracketed(value)].concat();
        let at = self.push(role, as_assignment(words), written, parent);
        (self.statements[at].declares, self.statements[at].aside) = (names, kind);
    }

    fn simple(&mut self, words: &[Word<'a>], parent: Option<usize>) {
        let is_import = |it: &Word| {
            it.kind == WordKind::Keyword
                && matches!(it.text, "import" | "from" | "using" | "use" | "package" | "pass")
        };
        if words.iter().all(|it| it.kind == WordKind::Sign) || is_import(&words[0]) {
            return;
        }
        match declarations::variables(words, self.grammar) {
            Some(found) if self.grammar.puts_type_first() && is_prototype(found[0].value) => {}
            Some(found) => found.into_iter().for_each(|it| self.declare(it, words, parent)),
            None => {
                let at = self.push(Role::Plain, as_assignment(words.to_vec()), words, parent);
                // With no declarations to go by, every name may be the program's own.
                if let Grammar::Plain(_) = self.grammar {
                    self.statements[at].declares = names_in(words);
                }
            }
        }
    }

    fn step(&mut self, head: usize, step: &[Word<'a>]) {
        match step {
            [counter] if counter.is_name() => {
                self.simple(&[*counter, counter.beside("++")], Some(head))
            }
            _ => split_outermost(step, ",").into_iter().for_each(|it| self.simple(it, Some(head))),
        }
    }

    fn head<'w>(&mut self, words: &'w [Word<'a>], parent: Option<usize>) -> Head<'w, 'a> {
        let rest = unbracketed(&words[1..]);
        let head = match words[0].text {
            "for" | "foreach" => return self.counting(rest, words, parent),
            "while" => self.push(Role::Loop, as_condition(rest), words, parent),
            "if" | "elif" => self.push(Role::Branch, as_condition(rest), words, parent),
            "else" | "do" | "try" | "finally" | "loop" | "namespace" | "mod" => {
                self.push(Role::Block, Vec::new(), words, parent)
            }
            _ => self
                .definition(words, parent)
                .unwrap_or_else(|| self.push(Role::Block, words.to_vec(), words, parent)),
        };
        (head, None)
    }

    fn definition(&mut self, words: &[Word<'a>], parent: Option<usize>) -> Option<usize> {
        let is_marked = words.iter().take(3).any(|it| {
            it.kind == WordKind::Keyword
                && matches!(it.text, "def" | "fn" | "fun" | "func" | "function")
        });
        let is_member = parent.is_some_and(|it| self.statements[it].role == Role::Type);
        let (role, name, declares) =
            if let Some(name) = declarations::type_name(words).filter(|_| !is_marked) {
                (Role::Type, name, Vec::new())
            } else if let Some(found) =
                declarations::variables(words, self.grammar).filter(|it| is_closure(it[0].value))
            {
                (Role::Function, found[0].names[0], names_in(found[0].value))
            } else if is_marked
                || is_member
                || (self.grammar.puts_type_first() && !self.is_in_function(parent))
            {
                let (name, parameters) = declarations::function(words, self.grammar)?;
                (Role::Function, name, parameters)
            } else {
                return None;
            };
        let at = self.push(role, vec![name], words, parent);
        (self.statements[at].declares, self.statements[at].aside) = (declares, words.to_vec());
        Some(at)
    }

    fn counting<'w>(
        &mut self,
        inside: &'w [Word<'a>],
        written: &[Word],
        parent: Option<usize>,
    ) -> Head<'w, 'a> {
        // The counter is the loop's own, and hides no other variable after it.
        let scope = Some(self.push(Role::Block, Vec::new(), written, parent));
        if let [start, condition, step] = split_outermost(inside, ";")[..] {
            match declarations::variables(start, self.grammar) {
                Some(_) => self.simple(start, scope),
                None => {
                    split_outermost(start, ",").into_iter().for_each(|it| self.simple(it, scope))
                }
            }
            return (self.push(Role::Loop, as_condition(condition), written, scope), Some(step));
        }
        let Some(at) = find_outermost(inside, |it| matches!(it, ":" | "in" | "of" | ":=")) else {
            return (self.push(Role::Loop, as_condition(inside), written, scope), None);
        };
        let (pattern, over) = (&inside[..at], &inside[at + 1..]);
        if let ([counter], Some(Range { from, sign, to })) = (pattern, as_range(over, self.grammar))
        {
            let zero = [counter.beside("0")];
            let value = if from.is_empty() { &zero } else { from };
            self.declare(
                Declarator { names: vec![*counter], kind: Vec::new(), value },
                written,
                scope,
            );
            let condition = [&[*counter, counter.beside(sign)], to].concat();
            return (self.push(Role::Loop, condition, written, scope), Some(pattern));
        }
        let names = declarations::bound_names(pattern, self.grammar);
        let head = self.push(
            Role::Loop,
            [&names[..], &[inside[at].beside(":")], over].concat(),
            written,
            scope,
        );
        (self.statements[head].declares, self.statements[head].aside) = (names, pattern.to_vec());
        (head, None)
    }
}

fn without_annotations<'w, 'a>(mut words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    while let [at, _, rest @ ..] = words
        && at.is("@")
    {
        let arguments = rest.first().filter(|it| it.is("(")).map(|_| outermost(rest).nth(1));
        words = &rest[arguments.map_or(0, |close| close.map_or(rest.len(), |it| it.0 + 1))..];
    }
    words
}

/// Whether a value is the head of a function with no name.
fn is_closure(value: &[Word]) -> bool {
    value
        .first()
        .is_some_and(|it| matches!(it.text, "[" | "|" | "||" | "function" | "func" | "async"))
        || outermost(value).last().is_some_and(|it| matches!(it.1.text, "=>" | "->"))
}

/// Whether these are the brackets of `int f(int x);`, and not those of `vector<int> v(9);`.
fn is_prototype(value: &[Word]) -> bool {
    let is_typed = |it: &[Word]| {
        matches!(it[1].text, "int" | "void" | "char" | "const")
            || (it[0].is_word() && it[1].is_word())
    };
    value.first().is_some_and(|it| it.is("(") && it.gap.is_empty())
        && outermost(value).nth(2).is_none_or(|it| it.1.is("const"))
        && (value.len() == 2 || value.windows(2).take(5).any(is_typed))
}
