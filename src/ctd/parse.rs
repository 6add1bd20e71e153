//! Tokens as commands. Operators bind as in the language's own grammar, where `&&` and `||` are
//! equals, `^` groups to the left, and `!` takes all that follows it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use super::Flaw;
use super::number::{Operator, Value};
use super::pattern::Pattern;
use super::syntax::{Action, Bound, Command, Condition, Expression, Float, Loop, Script, Variable};
use super::tokens::{END_OF_SCRIPT, Token, tokens};
use crate::diagnostic::Diagnostic;

/// Blocks, brackets and the operators of one chain all count.
const DEEPEST: usize = 128;
/// Loosest first.
const OPERATORS: [&[(&str, Operator)]; 3] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
    &[("^", Operator::Power)],
];
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];

type Parsed<T> = Result<T, Flaw>;

/// What a bracket holds is known only at its end.
enum Term {
    Value(Expression),
    Truth(Condition),
}

impl Script {
    pub fn parse(path: &Path, text: &str) -> Result<Self, Diagnostic> {
        let parsed = tokens(text).and_then(|tokens| {
            let mut parser = Parser { tokens, next: 0, depth: 0, names: HashMap::new() };
            let mut commands = parser.block()?;
            if !parser.is_at(END_OF_SCRIPT) {
                return parser.flaw("this closes no block; remove it");
            }
            commands.push(Command { action: Action::End, span: text.len()..text.len() });
            let mut names = vec![String::new(); parser.names.len()];
            parser.names.into_iter().for_each(|(name, index)| name.clone_into(&mut names[index]));
            Ok(Self { text: text.to_owned(), commands, names })
        });
        parsed.map_err(|(message, span)| Diagnostic::new(path, message).at(text, span))
    }
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
    names: HashMap<&'a str, usize>,
}

/// Small constants are worked out at once, since `10^9` may be met a million times.
fn arithmetic(operator: Operator, operands: [Expression; 2]) -> Expression {
    const SMALL: usize = 1024;
    if let [Expression::Constant(left), Expression::Constant(right)] = &operands
        && left.weight() + right.weight() < SMALL
        && (operator != Operator::Power || (left.weight() == 0 && *right <= Value::Integer(10_000)))
        && let Ok(value) = left.apply(operator, right)
    {
        return Expression::Constant(value);
    }
    Expression::Arithmetic(operator, Box::new(operands))
}

impl Parser<'_> {
    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next.saturating_sub(1)].1.end
    }

    fn flaw<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err((message.into(), self.span()))
    }

    fn is_at(&self, word: &str) -> bool {
        matches!(self.tokens[self.next].0, Token::Word(own) if own == word)
    }

    fn takes(&mut self, word: &str) -> bool {
        let is_there = self.is_at(word);
        self.next += usize::from(is_there);
        is_there
    }

    fn needs(&mut self, word: &str) -> Parsed<()> {
        if self.takes(word) {
            Ok(())
        } else {
            self.flaw(format!("`{word}` is missing here; add it"))
        }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => self
                .flaw(format!("this nests or chains more than {DEEPEST} deep; split it with SET")),
            false => Ok(()),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let before = self.depth;
        self.deepen()?;
        let read = read(self);
        self.depth = before;
        read
    }

    fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.needs("(")?;
        let inside = self.nested(read)?;
        self.needs(")").map(|()| inside)
    }

    fn list<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![read(self)?];
        while self.takes(",") {
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.takes(",").then(|| read(self)).transpose()
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = Vec::new();
        while !["END", "ELSE", END_OF_SCRIPT].iter().any(|it| self.is_at(it)) {
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    fn close(&mut self, opening: &Range<usize>) -> Parsed<()> {
        match self.takes("END") {
            true => Ok(()),
            false if self.is_at("ELSE") => {
                self.flaw("this follows no IF; close the block before it with END")
            }
            false => Err(("this block is not closed; add its END".to_owned(), opening.clone())),
        }
    }

    fn command(&mut self) -> Parsed<Command> {
        let start = self.span().start;
        if self.takes("IF") {
            let (condition, span) = (self.bracketed(Self::condition)?, self.since(start));
            let then = self.nested(Self::block)?;
            let otherwise = if self.takes("ELSE") { self.nested(Self::block)? } else { Vec::new() };
            self.close(&span)?;
            return Ok(Command { action: Action::If { condition, then, otherwise }, span });
        }
        let Some(word) = ["REP", "REPI", "WHILE", "WHILEI"].into_iter().find(|it| self.takes(it))
        else {
            return self.plain_command();
        };
        let (mut own, span) = (self.bracketed(|it| it.loop_head(word))?, self.since(start));
        own.body = self.nested(Self::block)?;
        self.close(&span)?;
        Ok(Command { action: Action::Loop(own), span })
    }

    fn loop_head(&mut self, word: &str) -> Parsed<Box<Loop>> {
        let counter = word.ends_with('I').then(|| self.variable()).transpose()?;
        if counter.is_some() {
            self.needs(",")?;
        }
        let bound = match word.starts_with("REP") {
            true => Bound::Times(self.expression()?),
            false => Bound::While(self.condition()?),
        };
        let separator = self.optional(Self::plain_command)?;
        Ok(Box::new(Loop { counter, bound, separator, body: Vec::new() }))
    }

    fn plain_command(&mut self) -> Parsed<Command> {
        let (start, token) = (self.span().start, &self.tokens[self.next].0);
        let word = if let Token::Word(word) = token { *word } else { "" };
        let read: fn(&mut Self) -> Parsed<Action> = match word {
            "SPACE" => |_| Ok(Action::Byte(b' ')),
            "NEWLINE" => |_| Ok(Action::Byte(b'\n')),
            "EOF" => |_| Ok(Action::End),
            "INT" => |it| it.bracketed(Self::integer),
            "FLOAT" => |it| it.bracketed(|it| it.float(false)),
            "FLOATP" => |it| it.bracketed(|it| it.float(true)),
            "STRING" => |it| it.bracketed(Self::expression).map(Action::Text),
            "REGEX" => |it| it.bracketed(Self::regex),
            "ASSERT" => |it| it.bracketed(Self::condition).map(Action::Assert),
            "SET" => |it| it.bracketed(|it| it.list(Self::assignment)).map(Action::Set),
            "UNSET" => |it| it.bracketed(|it| it.list(Self::name)).map(Action::Unset),
            _ => return self.flaw("a command belongs here; write one such as INT(1, 10) or SPACE"),
        };
        self.next += 1;
        Ok(Command { action: read(self)?, span: self.since(start) })
    }

    fn pair(&mut self) -> Parsed<[Expression; 2]> {
        let low = self.expression()?;
        self.needs(",")?;
        Ok([low, self.expression()?])
    }

    fn integer(&mut self) -> Parsed<Action> {
        Ok(Action::Integer { range: self.pair()?, target: self.optional(Self::variable)? })
    }

    fn float(&mut self, has_decimals: bool) -> Parsed<Action> {
        let range = self.pair()?;
        let decimals =
            has_decimals.then(|| self.needs(",").and_then(|()| self.pair())).transpose()?;
        let target = self.optional(Self::variable)?;
        let is_scientific = self.optional(|it| {
            match ["FIXED", "SCIENTIFIC"].iter().position(|word| it.takes(word)) {
                Some(choice) => Ok(choice == 1),
                None => it.flaw("this is no notation; write FIXED or SCIENTIFIC"),
            }
        })?;
        Ok(Action::Float(Box::new(Float { range, decimals, target, is_scientific })))
    }

    fn regex(&mut self) -> Parsed<Action> {
        let (span, source) = (self.span(), self.expression()?);
        let pattern = match &source {
            Expression::Constant(Value::Text(text)) => {
                Some(Box::new(Pattern::new(text).map_err(|why| (why, span))?))
            }
            _ => None,
        };
        Ok(Action::Regex { source, pattern, target: self.optional(Self::variable)? })
    }

    fn assignment(&mut self) -> Parsed<(Variable, Expression)> {
        let target = self.variable()?;
        self.needs("=")?;
        Ok((target, self.expression()?))
    }

    fn name(&mut self) -> Parsed<usize> {
        let Token::Name(name) = self.tokens[self.next].0 else {
            return self.flaw("a variable belongs here; name it in small letters and digits");
        };
        self.next += 1;
        let count = self.names.len();
        Ok(*self.names.entry(name).or_insert(count))
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let (name, mut indices) = (self.name()?, Vec::new());
        if self.takes("[") {
            indices = self.nested(|it| it.list(Self::expression))?;
            self.needs("]")?;
        }
        Ok(Variable { name, indices })
    }

    fn as_value(&self, term: Term) -> Parsed<Expression> {
        match term {
            Term::Value(expression) => Ok(expression),
            Term::Truth(_) => self.flaw("a test ends here, where a value is needed; use IF"),
        }
    }

    fn as_truth(&self, term: Term) -> Parsed<Condition> {
        match term {
            Term::Truth(condition) => Ok(condition),
            Term::Value(_) => self.flaw("a value is no test; compare it, as with =="),
        }
    }

    fn expression(&mut self) -> Parsed<Expression> {
        self.chain(0).and_then(|term| self.as_value(term))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        self.logic().and_then(|term| self.as_truth(term))
    }

    fn logic(&mut self) -> Parsed<Term> {
        let (mut left, before) = (self.comparison()?, self.depth);
        while let Some(word) = ["&&", "||"].into_iter().find(|it| self.is_at(it)) {
            let first = self.as_truth(left)?;
            self.next += 1;
            self.deepen()?;
            let both = Box::new([first, self.comparison().and_then(|it| self.as_truth(it))?]);
            left =
                Term::Truth(if word == "&&" { Condition::And(both) } else { Condition::Or(both) });
        }
        self.depth = before;
        Ok(left)
    }

    fn comparison(&mut self) -> Parsed<Term> {
        if self.takes("!") {
            return Ok(Term::Truth(Condition::Not(Box::new(self.nested(Self::condition)?))));
        }
        let left = self.chain(0)?;
        let Some(&(_, holds)) = COMPARISONS.iter().find(|it| self.takes(it.0)) else {
            return Ok(left);
        };
        Ok(Term::Truth(Condition::Compare(holds, [self.as_value(left)?, self.expression()?])))
    }

    /// Operands joined by the operators of one level and of those that bind tighter.
    fn chain(&mut self, level: usize) -> Parsed<Term> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let (mut left, before) = (self.chain(level + 1)?, self.depth);
        while let Some(&(_, operator)) = operators.iter().find(|it| self.takes(it.0)) {
            self.deepen()?;
            let right = self.chain(level + 1)?;
            left = Term::Value(arithmetic(operator, [self.as_value(left)?, self.as_value(right)?]));
        }
        self.depth = before;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Term> {
        let word = match self.tokens[self.next].0.clone() {
            Token::Name(_) => return Ok(Term::Value(Expression::Variable(self.variable()?))),
            Token::Constant(value) => {
                self.next += 1;
                return Ok(Term::Value(Expression::Constant(value)));
            }
            Token::Word("(") => return self.bracketed(Self::logic),
            Token::Word(word) => word,
        };
        let read: fn(&mut Self) -> Parsed<Term> = match word {
            "-" => |it| {
                let inner = it.nested(|it| it.chain(OPERATORS.len() - 1))?;
                let operands = [Expression::Constant(Value::Integer(0)), it.as_value(inner)?];
                Ok(Term::Value(arithmetic(Operator::Subtract, operands)))
            },
            "STRLEN" => {
                |it| Ok(Term::Value(Expression::Length(Box::new(it.bracketed(Self::expression)?))))
            }
            "ISEOF" => |_| Ok(Term::Truth(Condition::AtEnd)),
            "MATCH" => {
                |it| Ok(Term::Truth(Condition::NextIsAmong(it.bracketed(Self::expression)?)))
            }
            "UNIQUE" => {
                |it| Ok(Term::Truth(Condition::Unique(it.bracketed(|it| it.list(Self::name))?)))
            }
            "INARRAY" => |it| it.bracketed(Self::in_array),
            _ => {
                return self
                    .flaw("a value is missing here; write a number, a string or a variable");
            }
        };
        self.next += 1;
        read(self)
    }

    fn in_array(&mut self) -> Parsed<Term> {
        let value = self.expression()?;
        self.needs(",")?;
        Ok(Term::Truth(Condition::InArray(value, self.variable()?.name)))
    }
}
