//! Holding a file to a script.

use std::collections::BTreeMap;
use std::ops::Range;

use regex_automata::hybrid::dfa::Cache;

use super::number::Value;
use super::pattern::Pattern;
use super::syntax::{Action, Bound, Command, Condition, Expression, Float, Loop, Script, Variable};
use super::tokens::digits;
use super::variables::{Cells, Index};
use super::{Failure, Outcome, give_up, mismatch, mistake};
use crate::text::excerpt;

const MOST_STORED: usize = 2 << 30;
/// So much work is done between two questions whether to go on.
const STRIDE: usize = 1 << 14;

impl Script {
    /// `may_go_on` is asked now and then.
    pub fn check(&self, data: &[u8], may_go_on: &dyn Fn() -> bool) -> Result<(), Failure> {
        let mut run = Run::new(self, data, may_go_on);
        run.block(&self.commands).map_err(|objection| {
            let (command, before) = (run.place.0.clone(), &data[..run.place.1]);
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |it| it + 1) + 1;
            Failure { kind: objection.0, message: objection.1, command, line, column }
        })
    }
}

pub(super) struct Run<'a> {
    script: &'a Script,
    data: &'a [u8],
    at: usize,
    /// The command under way, and where in the data it began.
    place: (&'a Range<usize>, usize),
    variables: Vec<Cells>,
    /// By where the command starts.
    caches: BTreeMap<usize, Option<Cache>>,
    work: usize,
    may_go_on: &'a dyn Fn() -> bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(script: &'a Script, data: &'a [u8], may_go_on: &'a dyn Fn() -> bool) -> Self {
        let variables = script.names.iter().map(|_| Cells::default()).collect();
        let caches = BTreeMap::new();
        Self { script, data, at: 0, place: (&(0..0), 0), variables, caches, work: 0, may_go_on }
    }

    fn rest(&self) -> &'a [u8] {
        &self.data[self.at..]
    }

    fn takes(&mut self, bytes: &[u8]) -> bool {
        let is_there = self.rest().first().is_some_and(|it| bytes.contains(it));
        self.at += usize::from(is_there);
        is_there
    }

    fn digits(&mut self) -> &'a [u8] {
        let found = digits(self.rest());
        self.at += found.len();
        found
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Outcome<T> {
        let rest = &self.data[self.place.1..];
        let found = match rest {
            [] => "the end of the file".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', ..] => "a space".to_owned(),
            _ => {
                let len = rest.iter().take(64).take_while(|it| !b" \n".contains(it)).count();
                format!("\"{}\"", excerpt(&rest[..len], 40))
            }
        };
        mismatch(format!("expected {what}, found {found}"))
    }

    #[inline]
    fn spend(&mut self, work: usize) -> Outcome<()> {
        self.work += work;
        if self.work < STRIDE {
            return Ok(());
        }
        self.work = 0;
        if self.variables.iter().map(|it| it.weight).sum::<usize>() > MOST_STORED {
            return give_up("it stores more than 2 GiB; UNSET what it no longer needs");
        }
        if (self.may_go_on)() {
            Ok(())
        } else {
            give_up("it ran out of time; see that its loops end")
        }
    }

    fn block(&mut self, commands: &'a [Command]) -> Outcome<()> {
        commands.iter().try_for_each(|command| self.command(command))
    }

    pub(super) fn command(&mut self, command: &'a Command) -> Outcome<()> {
        self.place = (&command.span, self.at);
        match &command.action {
            &Action::Byte(byte) if self.rest().first() == Some(&byte) => self.at += 1,
            Action::Byte(b' ') => return self.expected("a space"),
            Action::Byte(_) => return self.expected("the end of the line"),
            Action::End if self.rest().is_empty() => {}
            Action::End => return self.expected("the end of the file"),
            Action::Integer { range, target } => {
                let (is_negative, digits) = (self.takes(b"-"), self.digits());
                if digits.first().is_none_or(|&it| it == b'0' && (is_negative || digits.len() > 1))
                {
                    return self.expected(if digits.is_empty() {
                        "an integer"
                    } else {
                        "an integer with no leading zero"
                    });
                }
                self.keep_within(Value::integer(is_negative, digits)?, range, target)?;
            }
            Action::Float(float) => self.float(float)?,
            Action::Text(text) => {
                let text = self.value(text)?;
                if !self.rest().starts_with(text.bytes()?) {
                    return self.expected(&text.to_string());
                }
                self.at += text.bytes()?.len();
            }
            Action::Regex { source, pattern, target } => {
                self.regex(source, pattern.as_deref(), target)?
            }
            Action::Assert(condition) if self.holds(condition)? => {}
            Action::Assert(_) => {
                return mismatch(format!(
                    "{} fails",
                    excerpt(self.script.text[command.span.clone()].as_bytes(), 100)
                ));
            }
            Action::Set(assignments) => {
                for (target, expression) in assignments {
                    let value = self.value(expression)?;
                    self.set(target, value)?;
                }
            }
            Action::Unset(names) => {
                names.iter().for_each(|&it| self.variables[it] = Cells::default())
            }
            Action::Loop(own) => self.repeat(own, &command.span)?,
            Action::If { condition, then, otherwise } => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                self.block(chosen)?;
            }
        }
        Ok(())
    }

    fn repeat(&mut self, own: &'a Loop, span: &'a Range<usize>) -> Outcome<()> {
        let mut times = 0;
        for round in 0.. {
            self.place = (span, self.at);
            if let Some(counter) = &own.counter {
                self.set(counter, Value::Integer(round))?;
            }
            let goes_on = match &own.bound {
                Bound::While(condition) => self.holds(condition)?,
                Bound::Times(count) if round == 0 => {
                    times = self.count(count)?;
                    times > 0
                }
                Bound::Times(_) => round < times,
            };
            if !goes_on {
                break;
            }
            if let Some(separator) = own.separator.as_ref().filter(|_| round > 0) {
                self.command(separator)?;
            }
            self.spend(own.body.len() + 1)?;
            self.block(&own.body)?;
        }
        Ok(())
    }

    pub(super) fn count(&mut self, expression: &Expression) -> Outcome<i64> {
        match self.value(expression)? {
            Value::Integer(count @ 0..) => Ok(count),
            other => mistake(format!("{other} is no count")),
        }
    }

    #[inline]
    fn keep_within(
        &mut self,
        value: Value,
        [low, high]: &[Expression; 2],
        target: &Option<Variable>,
    ) -> Outcome<()> {
        let (low, high) = (self.value(low)?, self.value(high)?);
        self.spend(low.weight() + high.weight())?;
        let fits =
            |bound: &Value| if value.is_integer() { bound.is_integer() } else { !bound.is_text() };
        if !fits(&low) || !fits(&high) {
            let kind = if value.is_integer() { "integers" } else { "numbers" };
            return mistake(format!("the bounds {low} and {high} must be {kind}"));
        }
        if value < low || value > high {
            return self.expected(&format!("a number from {low} to {high}"));
        }
        target.as_ref().map_or(Ok(()), |target| self.set(target, value))
    }

    fn float(&mut self, float: &Float) -> Outcome<()> {
        let is_padded = |digits: &[u8]| matches!(digits, [] | [b'0', _, ..]);
        let (is_negative, whole) = (self.takes(b"-"), self.digits());
        let part = self.takes(b".").then(|| self.digits());
        if is_padded(whole) || part.is_some_and(<[u8]>::is_empty) {
            return self
                .expected("a number, with no leading zero and with digits around any point");
        }
        let mut exponent: &[u8] = &[];
        if float.is_scientific != Some(false) && self.takes(b"eE") {
            let start = self.at;
            self.takes(b"+-");
            if is_padded(self.digits()) {
                return self.expected("an exponent with no leading zero");
            }
            exponent = &self.data[start..self.at];
        } else if float.is_scientific == Some(true) {
            return self.expected("a number with an exponent");
        }
        if let Some([least, most]) = &float.decimals {
            if !exponent.is_empty() && (whole.len() > 1 || whole == b"0" || part.is_none()) {
                return self.expected("one digit other than 0 before the point");
            }
            let (least, most) = (self.count(least)?, self.count(most)?);
            if !(least..=most).contains(&(part.unwrap_or_default().len() as i64)) {
                return self.expected(&format!("{least} to {most} decimals"));
            }
        }
        let value = Value::float(is_negative, whole, part.unwrap_or_default(), exponent)?;
        self.spend(value.weight())?;
        self.keep_within(value, &float.range, &float.target)
    }

    fn regex(
        &mut self,
        source: &Expression,
        pattern: Option<&Pattern>,
        target: &Option<Variable>,
    ) -> Outcome<()> {
        let rest = self.rest();
        let found = match pattern {
            Some(pattern) => pattern.find(rest, self.caches.entry(self.place.0.start).or_default()),
            None => {
                self.spend(STRIDE)?;
                Pattern::new(self.value(source)?.bytes()?).or_else(mistake)?.find(rest, &mut None)
            }
        };
        let Some(len) = found else {
            let source = self.value(source)?;
            return self.expected(&format!("a match of {source}"));
        };
        self.at += len;
        target.as_ref().map_or(Ok(()), |target| self.set(target, Value::text(&rest[..len])))
    }

    #[inline]
    fn index(&mut self, variable: &Variable) -> Outcome<Index> {
        let values = match &variable.indices[..] {
            [] => return Ok(Index::None),
            [only] => match self.value(only)? {
                Value::Integer(at) => return Ok(Index::One(at)),
                other => vec![other],
            },
            [first, second] => match [self.value(first)?, self.value(second)?] {
                [Value::Integer(first), Value::Integer(second)] => {
                    return Ok(Index::Two(first, second));
                }
                others => others.to_vec(),
            },
            all => all.iter().map(|it| self.value(it)).collect::<Outcome<_>>()?,
        };
        match values.iter().find(|it| !it.is_integer()) {
            Some(other) => mistake(format!("the index {other} is no integer")),
            None => Ok(Index::Other(values)),
        }
    }

    #[inline]
    pub(super) fn set(&mut self, variable: &Variable, value: Value) -> Outcome<()> {
        let (index, weight) = (self.index(variable)?, value.weight());
        self.variables[variable.name].set(index, value);
        self.spend(weight)
    }

    #[cold]
    fn unset<T>(&self, name: usize) -> Outcome<T> {
        mistake(format!("`{}` is used where it has no value", self.script.names[name]))
    }

    #[inline]
    pub(super) fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            _ => self.work_out(expression),
        }
    }

    fn work_out(&mut self, expression: &Expression) -> Outcome<Value> {
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Variable(variable) => {
                let index = self.index(variable)?;
                let value = self.variables[variable.name].get(&index);
                value.map_or_else(|| self.unset(variable.name), |it| Ok(it.clone()))
            }
            Expression::Length(text) => Ok(Value::Integer(self.value(text)?.bytes()?.len() as i64)),
            Expression::Arithmetic(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                let result = left.apply(*operator, &right)?;
                self.spend(left.weight() + result.weight()).map(|()| result)
            }
        }
    }

    pub(super) fn holds(&mut self, condition: &Condition) -> Outcome<bool> {
        Ok(match condition {
            Condition::Not(inner) => !self.holds(inner)?,
            Condition::And(both) => self.holds(&both[0])? && self.holds(&both[1])?,
            Condition::Or(both) => self.holds(&both[0])? || self.holds(&both[1])?,
            Condition::Compare(holds, [left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.spend(left.weight() + right.weight())?;
                if left.is_text() != right.is_text() {
                    return mistake(format!("{left} and {right} can't be compared"));
                }
                holds[(left.cmp(&right) as i8 + 1) as usize]
            }
            Condition::AtEnd => self.rest().is_empty(),
            Condition::NextIsAmong(text) => {
                let text = self.value(text)?;
                text.bytes()?.iter().any(|it| self.rest().first() == Some(it))
            }
            Condition::Unique(names) => self.are_unique(names)?,
            &Condition::InArray(ref value, name) => match self.value(value)? {
                _ if self.variables[name].is_empty() => return self.unset(name),
                value => self.variables[name].holds(&value),
            },
        })
    }

    /// As in the original, a repeat rejects the file wherever the test stands.
    fn are_unique(&mut self, names: &[usize]) -> Outcome<bool> {
        if let Some(&name) = names.iter().find(|&&it| self.variables[it].is_empty()) {
            return self.unset(name);
        }
        let count = self.variables[names[0]].all().count();
        self.spend(count)?;
        let columns = || names.iter().map(|&it| &self.variables[it]);
        let mut values = Vec::with_capacity(count * names.len());
        for (index, _) in self.variables[names[0]].all() {
            values.extend(columns().filter_map(|it| it.get(&index).cloned()));
        }
        if values.len() < count * names.len() || columns().any(|it| it.all().count() > count) {
            return mismatch("the variables of UNIQUE have different indices");
        }
        let mut rows = Vec::new();
        let repeated = if names.len() == 1 {
            values.sort_unstable();
            values.windows(2).find(|it| it[0] == it[1]).map(|it| &it[..1])
        } else {
            rows.extend(values.chunks(names.len()));
            rows.sort_unstable();
            rows.windows(2).find(|it| it[0] == it[1]).map(|it| it[0])
        };
        let Some(row) = repeated else { return Ok(true) };
        mismatch(format!(
            "({}) occurs twice",
            Vec::from_iter(row.iter().map(Value::to_string)).join(", ")
        ))
    }
}
