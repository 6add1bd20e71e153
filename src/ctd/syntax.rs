//! A parsed script.

use std::ops::Range;

use super::number::{Operator, Value};
use super::pattern::Pattern;

#[derive(Debug)]
pub struct Script {
    pub text: String,
    pub commands: Vec<Command>,
    /// Of the variables, which are known by their index here.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub struct Command {
    pub action: Action,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum Action {
    /// `SPACE` or `NEWLINE`.
    Byte(u8),
    End,
    Integer {
        range: [Expression; 2],
        target: Option<Variable>,
    },
    Float(Box<Float>),
    Text(Expression),
    /// The pattern is there if the expression is a constant.
    Regex {
        source: Expression,
        pattern: Option<Box<Pattern>>,
        target: Option<Variable>,
    },
    Assert(Condition),
    Set(Vec<(Variable, Expression)>),
    Unset(Vec<usize>),
    Loop(Box<Loop>),
    If {
        condition: Condition,
        then: Vec<Command>,
        otherwise: Vec<Command>,
    },
}

#[derive(Debug)]
pub struct Float {
    pub range: [Expression; 2],
    pub decimals: Option<[Expression; 2]>,
    pub target: Option<Variable>,
    /// Whether it must have an exponent, if that is not left open.
    pub is_scientific: Option<bool>,
}

#[derive(Debug)]
pub struct Loop {
    pub counter: Option<Variable>,
    pub bound: Bound,
    pub separator: Option<Command>,
    pub body: Vec<Command>,
}

#[derive(Debug)]
pub enum Bound {
    Times(Expression),
    While(Condition),
}

#[derive(Debug)]
pub struct Variable {
    pub name: usize,
    pub indices: Vec<Expression>,
}

#[derive(Debug)]
pub enum Expression {
    Constant(Value),
    Variable(Variable),
    Length(Box<Expression>),
    Arithmetic(Operator, Box<[Expression; 2]>),
}

#[derive(Debug)]
pub enum Condition {
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    /// With whether it holds where the left is less, equal and greater.
    Compare([bool; 3], [Expression; 2]),
    AtEnd,
    NextIsAmong(Expression),
    Unique(Vec<usize>),
    InArray(Expression, usize),
}
