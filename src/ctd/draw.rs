//! Writing a file that keeps a script, by choosing each value where the script would read one.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::check::Run;
use super::number::Value;
use super::pattern::parsed;
use super::syntax::{Action, Bound, Command, Condition, Expression, Float, Loop, Script, Variable};
use crate::shape::{Pick, Scale};

const LARGEST: usize = 16 << 20;
const MOST_COMMANDS: usize = 20_000_000;
/// Of a round of a loop that breaks an assertion, and of the whole file.
const ATTEMPTS: usize = 12;
/// For a loop or a repetition that has no count, in the largest files.
const LONGEST_OPEN: i64 = 1000;

fn add_names(expression: &Expression, names: &mut BTreeSet<usize>) {
    match expression {
        Expression::Constant(_) | Expression::Length(_) => {}
        Expression::Variable(variable) => drop(names.insert(variable.name)),
        Expression::Arithmetic(_, both) => both.iter().for_each(|it| add_names(it, names)),
    }
}

/// The variables that say how often a loop runs.
fn add_sizes(commands: &[Command], names: &mut BTreeSet<usize>) {
    for command in commands {
        match &command.action {
            Action::Loop(own) => {
                if let Bound::Times(count) = &own.bound {
                    add_names(count, names);
                }
                add_sizes(&own.body, names);
            }
            Action::If { then, otherwise, .. } => {
                [then, otherwise].iter().for_each(|it| add_sizes(it, names))
            }
            _ => {}
        }
    }
}

/// Such a condition is a choice of the writer's.
fn looks_ahead(condition: &Condition) -> bool {
    match condition {
        Condition::AtEnd | Condition::NextIsAmong(_) => true,
        Condition::Not(inner) => looks_ahead(inner),
        Condition::And(both) | Condition::Or(both) => both.iter().any(looks_ahead),
        _ => false,
    }
}

struct Pen<'a> {
    run: Run<'a>,
    text: Vec<u8>,
    random: &'a mut Rng,
    sizes: &'a BTreeSet<usize>,
    reach: Option<i64>,
    mood: Pick,
    /// By where a command starts: how it chooses, and what it chose last.
    habits: BTreeMap<usize, (Pick, Option<i64>)>,
    commands: usize,
    is_retrying: bool,
}

impl<'a> Pen<'a> {
    fn store(&mut self, target: &Option<Variable>, value: Value) -> Option<()> {
        target.iter().try_for_each(|it| self.run.set(it, value.clone()).ok())
    }

    /// In units of the last of `places` decimals.
    fn limits(&mut self, range: &[Expression; 2], places: u32) -> Option<(i64, i64)> {
        let mut scaled =
            |bound: &Expression, round: fn(f64) -> f64| match self.run.value(bound).ok()? {
                Value::Integer(it) => Some(it.saturating_mul(10_i64.pow(places))),
                other => {
                    Some(round(other.to_string().parse::<f64>().ok()? * 10_f64.powi(places as i32))
                        as i64)
                }
            };
        let [low, high] = [scaled(&range[0], f64::ceil)?, scaled(&range[1], f64::floor)?];
        (low <= high).then_some((low.max(-i64::MAX / 4), high.min(i64::MAX / 4)))
    }

    fn number(&mut self, command: &Command, limits: (i64, i64)) -> i64 {
        let others = Vec::from_iter(self.habits.values().filter_map(|it| it.1));
        let own = |random: &mut Rng| if random.bool() { self.mood } else { Pick::any(random) };
        let habit =
            self.habits.entry(command.span.start).or_insert_with(|| (own(self.random), None));
        let pick = if self.is_retrying { Pick::Mixed } else { habit.0 };
        *habit.1.insert(pick.draw(limits, &others, self.random))
    }

    fn integer(
        &mut self,
        command: &Command,
        range: &[Expression; 2],
        target: &Option<Variable>,
    ) -> Option<()> {
        let (low, high) = self.limits(range, 0)?;
        let value = match self.reach {
            _ if !target.as_ref().is_some_and(|it| self.sizes.contains(&it.name)) => {
                self.number(command, (low, high))
            }
            Some(reach) => self.random.i64(low..=high.min(low + reach).max(low)),
            None => high,
        };
        self.habits.entry(command.span.start).or_insert((self.mood, None)).1 = Some(value);
        self.text.extend(value.to_string().bytes());
        self.store(target, Value::Integer(value))
    }

    fn float(&mut self, command: &Command, float: &Float) -> Option<()> {
        let (least, most) = match &float.decimals {
            Some([least, most]) => (self.run.count(least).ok()?, self.run.count(most).ok()?),
            None => (0, 6),
        };
        let places = u32::try_from(self.random.i64(least..=most.min(9).max(least)))
            .ok()
            .filter(|&it| it < 16)?;
        let limits = self.limits(&float.range, places)?;
        let value = self.number(command, limits);
        let (unit, width) = (10_u64.pow(places), places as usize);
        let (whole, part) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
        let sign = if value < 0 { "-" } else { "" };
        let part = if places > 0 { format!(".{part:0width$}") } else { String::new() };
        self.text.extend(format!("{sign}{whole}{part}").bytes());
        self.store(&float.target, Value::Decimal(value, places as u8))
    }

    /// A length between the limits. It is often a number from before, which an assertion may want.
    fn length(&mut self, least: i64, most: Option<i64>) -> i64 {
        let earlier = Vec::from_iter(self.habits.values().filter_map(|it| it.1));
        let echo = self
            .random
            .choice(earlier)
            .filter(|it| (least..=most.unwrap_or(LARGEST as i64)).contains(it));
        match (
            echo.filter(|&it| {
                self.random.u8(..3) > 0 && self.reach.is_none_or(|reach| it <= least + 2 * reach)
            }),
            self.reach,
        ) {
            (Some(echo), _) => echo,
            (None, Some(reach)) => {
                self.random.i64(least..=most.unwrap_or(i64::MAX).min(least + reach))
            }
            (None, None) => most.unwrap_or(least + LONGEST_OPEN),
        }
    }

    /// A class gives only its first `variety` characters.
    fn matching(&mut self, hir: &Hir, variety: usize) -> Option<()> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.extend_from_slice(&literal.0),
            HirKind::Class(class) => {
                let class = match class {
                    Class::Bytes(class) => std::borrow::Cow::Borrowed(class),
                    Class::Unicode(class) => std::borrow::Cow::Owned(class.to_byte_class()?),
                };
                let all = || {
                    class
                        .iter()
                        .flat_map(|it| it.start().max(b' ')..=it.end().min(b'~'))
                        .take(variety)
                };
                self.text.push(all().nth(self.random.usize(..all().count().max(1)))?);
            }
            HirKind::Repetition(repetition) => {
                for _ in 0..self.length(repetition.min.into(), repetition.max.map(i64::from)) {
                    self.spend()?;
                    self.matching(&repetition.sub, variety)?;
                }
            }
            HirKind::Capture(capture) => self.matching(&capture.sub, variety)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|it| self.matching(it, variety))?,
            HirKind::Alternation(choices) => {
                let choice = self.random.choice(choices)?;
                self.matching(choice, variety)?;
            }
        }
        Some(())
    }

    fn spend(&mut self) -> Option<()> {
        self.commands += 1;
        (self.commands < MOST_COMMANDS && self.text.len() < LARGEST).then_some(())
    }

    fn repeat(&mut self, own: &'a Loop) -> Option<()> {
        let rounds = match &own.bound {
            Bound::Times(count) => Some(self.run.count(count).ok()?),
            Bound::While(condition) => looks_ahead(condition).then(|| self.length(1, None)),
        };
        for round in 0.. {
            self.store(&own.counter, Value::Integer(round))?;
            let goes_on = match (&own.bound, rounds) {
                (Bound::While(condition), None) => self.run.holds(condition).ok()?,
                _ => Some(round) < rounds,
            };
            if !goes_on {
                break;
            }
            own.separator.iter().filter(|_| round > 0).try_for_each(|it| self.command(it))?;
            let start = self.text.len();
            (0..ATTEMPTS).find_map(|attempt| {
                self.text.truncate(start);
                self.is_retrying = attempt > 0;
                self.spend().and_then(|()| self.block(&own.body))
            })?;
        }
        Some(())
    }

    fn block(&mut self, commands: &'a [Command]) -> Option<()> {
        commands.iter().try_for_each(|it| self.command(it))
    }

    fn command(&mut self, command: &'a Command) -> Option<()> {
        self.spend()?;
        match &command.action {
            &Action::Byte(byte) => self.text.push(byte),
            Action::End => {}
            Action::Integer { range, target } => self.integer(command, range, target)?,
            Action::Float(float) => self.float(command, float)?,
            Action::Text(text) => self.text.extend(self.run.value(text).ok()?.bytes().ok()?),
            Action::Regex { source, target, .. } => {
                let hir = parsed(self.run.value(source).ok()?.bytes().ok()?).ok()?;
                let (start, variety) = (
                    self.text.len(),
                    if let Pick::Small(reach) = self.mood { reach + 1 } else { 256 },
                );
                self.commands += 100;
                self.matching(&hir, variety as usize)?;
                self.store(target, Value::text(&self.text[start..]))?;
            }
            Action::Assert(condition) if looks_ahead(condition) => {}
            Action::Assert(_) | Action::Set(_) | Action::Unset(_) => {
                self.run.command(command).ok()?
            }
            Action::Loop(own) => self.repeat(own)?,
            Action::If { condition, then, otherwise } => {
                let holds = if looks_ahead(condition) {
                    self.random.bool()
                } else {
                    self.run.holds(condition).ok()?
                };
                self.block(if holds { then } else { otherwise })?;
            }
        }
        Some(())
    }
}

impl Script {
    /// `None` if several attempts all broke the script.
    pub fn draw(&self, scale: Scale, random: &mut Rng) -> Option<Vec<u8>> {
        let (mut sizes, reach) = (BTreeSet::new(), scale.reach(random));
        add_sizes(&self.commands, &mut sizes);
        let strides = std::cell::Cell::new(0);
        let may_go_on = || strides.replace(strides.get() + 1) < 2000;
        (0..if reach.is_some() { ATTEMPTS } else { 1 }).find_map(|_| {
            let (run, mood) = (Run::new(self, &[], &may_go_on), Pick::any(random));
            let (text, habits, commands, is_retrying) = Default::default();
            let mut pen = Pen {
                run,
                text,
                random,
                sizes: &sizes,
                reach,
                mood,
                habits,
                commands,
                is_retrying,
            };
            pen.block(&self.commands)?;
            self.check(&pen.text, &may_go_on).is_ok().then_some(pen.text)
        })
    }
}
