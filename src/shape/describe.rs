//! A shape in a few lines, for a person to check.

use std::collections::HashSet;

use super::Shape;
use super::domain::CLASSES;
use super::graphs::GraphKind;
use super::layout::{Count, FieldId, Form, Kind, LoopId, Part, ROOT, Summary, Term};
use super::rules::{Relation, Rule};

const SIZE_NAMES: &str = "nmkqt";
const WORD_NAMES: &str = "swz";
const OTHER_NAMES: &str = "abcdefghpruvxy";

fn signed(plus: i64) -> String {
    match plus {
        0 => String::new(),
        ..0 => format!(" - {}", plus.unsigned_abs()),
        _ => format!(" + {plus}"),
    }
}

fn letters(alphabet: &[i64]) -> String {
    let letter =
        |code: &i64| char::from_u32(*code as u32).unwrap_or('?').escape_debug().to_string();
    let run = |run: &[i64]| match run {
        [first, _, _, .., last] => format!("{}-{}", letter(first), letter(last)),
        _ => run.iter().map(letter).collect(),
    };
    let goes_on =
        |a: &i64, b: &i64| a + 1 == *b && CLASSES.iter().any(|it| it.contains(a) && it.contains(b));
    let mut runs = Vec::from_iter(alphabet.chunk_by(goes_on).map(run));
    // Anywhere else, a dash would read as a range.
    runs.sort_by_key(|it| it != "-");
    format!("[{}]", runs.concat())
}

impl Shape {
    fn names_for(&self, field: FieldId) -> &'static str {
        match self.layout.fields[field].kind {
            Kind::Index => "",
            Kind::Length => "l",
            Kind::Letter => WORD_NAMES,
            _ if self.layout.is_size(field) => SIZE_NAMES,
            _ => OTHER_NAMES,
        }
    }

    fn name(&self, field: FieldId) -> String {
        let (layout, names) = (&self.layout, self.names_for(field));
        let measured = (1..layout.loops.len()).find(|&it| layout.length_of(it) == Some(field));
        let measured = measured
            .filter(|&it| !matches!(layout.loops[it].form, Form::Lines | Form::LinesBeforeLast));
        let written = |&it: &FieldId| !matches!(layout.fields[it].kind, Kind::Index | Kind::Length);
        if let Some(first) = measured.and_then(|it| layout.fields_of(it).find(written)) {
            return format!("|{}|", self.name(first));
        }
        let earlier = (0..field).filter(|&it| self.names_for(it) == names).count();
        match (names.get(earlier..=earlier), names.get(..1)) {
            (Some(name), _) => name.to_owned(),
            (None, Some(first)) => format!("{first}{}", earlier + 1),
            (None, None) => "i".to_owned(),
        }
    }

    fn value(&self, field: FieldId, value: i64) -> String {
        let mut text = String::new();
        match &self.layout.fields[field].kind {
            Kind::Number(spelling) => spelling.write(value, &mut text),
            Kind::Letter => text = letters(&[value]),
            Kind::Keyword(words) => text.extend(words.get(value as usize).cloned()),
            Kind::Index | Kind::Length => text = value.to_string(),
        }
        text
    }

    fn term(&self, term: Term) -> String {
        let name = |field| self.name(field);
        match term {
            Term::Constant(value) => value.to_string(),
            Term::Field(a) => name(a),
            Term::Sum(a, b) if a == b => format!("2{}", name(a)),
            Term::Sum(a, b) => format!("{} + {}", name(a), name(b)),
            Term::Difference(a, b) => format!("{} - {}", name(a), name(b)),
            Term::Product(a, b) => format!("{}·{}", name(a), name(b)),
            Term::Volume(all) => all.map(name).join("·"),
            Term::Pairs(a) => format!("{0}({0} - 1)/2", name(a)),
            Term::PowerOfTwo(a) => format!("2^{}", name(a)),
            Term::Is(a, value) => format!("{} is {}", name(a), self.value(a, value)),
            Term::Over(Summary::Total, a, _) => format!("sum({})", name(a)),
            Term::Over(Summary::Span, a, _) => format!("max({0}) - min({0})", name(a)),
            Term::Over(Summary::First, a, _) => format!("first({})", name(a)),
            Term::Over(Summary::Last, a, _) => format!("last({})", name(a)),
            Term::Over(Summary::Tally(value), a, _) => {
                format!("count({} in {})", self.value(a, value), name(a))
            }
            Term::Over(Summary::Hash, a, _) => name(a),
            Term::Over(Summary::Length, a, _) => format!("|{}|", name(a)),
        }
    }

    fn count(&self, id: LoopId) -> String {
        let Count { term, plus } = self.layout.loops[id].count;
        self.term(term) + &signed(plus)
    }

    fn lines(&self, id: LoopId) -> Vec<String> {
        let (mut lines, mut line, mut branches) = (Vec::new(), String::new(), Vec::new());
        for part in &self.layout.loops[id].body {
            match part {
                Part::Field(field) => line += &(self.name(*field) + " "),
                Part::Joint(joint) => line = line.trim_end().to_owned() + joint,
                Part::Newline => {
                    lines.push(std::mem::take(&mut line).trim_end().to_owned());
                    lines.append(&mut branches);
                }
                &Part::Loop(inner) => {
                    let (body, count) = (self.lines(inner), self.count(inner));
                    let first = body.first().map_or("nothing", String::as_str);
                    match self.layout.loops[inner].form {
                        Form::Branch => branches.push(format!("  then, if {count}: {first}")),
                        Form::Items => line += &format!("{first} × ({count}) "),
                        Form::Word | Form::Text if self.layout.length_of(inner).is_some() => {
                            line += &format!("{first} ")
                        }
                        Form::Word | Form::Text => line += &format!("{first}[{count}] "),
                        _ if body.len() == 1 => lines.push(format!("{count} lines: {first}")),
                        _ => {
                            lines.push(format!("{count} times:"));
                            lines.extend(body.iter().map(|it| format!("  {it}")));
                        }
                    }
                }
            }
        }
        lines.extend((!line.is_empty()).then(|| line.trim_end().to_owned()));
        lines
    }

    fn domain(&self, field: FieldId) -> Option<String> {
        let (domain, name) = (&self.domains[field], self.name(field));
        let [low, high] = [domain.low, domain.high].map(|it| self.value(field, it));
        let mut text = match &self.layout.fields[field].kind {
            Kind::Index => return None,
            Kind::Letter => format!("{name} of {}", letters(&domain.alphabet)),
            Kind::Keyword(words) => format!("{name} is {}", words.join(" or ")),
            _ if low == high => format!("{name} = {low}"),
            _ => format!("{low} ≤ {name} ≤ {high}"),
        };
        text.extend(
            (domain.step > 1).then(|| format!(" in steps of {}", self.value(field, domain.step))),
        );
        text.extend(domain.skips_zero.then_some(" but not 0"));
        Some(text)
    }

    fn bound(&self, left: Term, right: Term, slack: i64) -> Option<String> {
        let side = |term: Term, other: Term| match (term, other) {
            (Term::Constant(value), Term::Over(summary, field, _))
                if !matches!(summary, Summary::Tally(_)) =>
            {
                self.value(field, value)
            }
            _ => self.term(term),
        };
        let (a, b) = (side(left, right), side(right, left));
        let position = |left, right, slack| {
            self.rules.iter().position(|it| *it == Rule::AtMost { left, right, slack })
        };
        Some(match position(right, left, -slack) {
            reverse @ Some(_) if reverse < position(left, right, slack) => return None,
            Some(_) => format!("{a} = {b}{}", signed(slack)),
            None if slack == -1 => format!("{a} < {b}"),
            None => format!("{a} ≤ {b}{}", signed(slack)),
        })
    }

    fn rule(&self, rule: &Rule) -> Option<String> {
        let name = |field| self.name(field);
        Some(match *rule {
            Rule::AtMost { left: left @ Term::Product(..), right: Term::Constant(cap), .. }
                if left.value(|it| self.domains[it].high) <= cap =>
            {
                return None;
            }
            Rule::AtMost { left, right, slack } => self.bound(left, right, slack)?,
            Rule::Follows { later, earlier, sign, gap } => {
                let sign = [["≤", "<"], ["≥", ">"]][usize::from(sign > 0)][gap as usize];
                format!("{} {sign} the previous {}", name(later), name(earlier))
            }
            Rule::Pair(Relation::Differ, a, b)
                if self.rules.contains(&Rule::AtMost {
                    left: Term::Field(a),
                    right: Term::Field(b),
                    slack: -1,
                }) =>
            {
                return None;
            }
            Rule::Pair(Relation::Differ, a, b) => format!("{} ≠ {}", name(a), name(b)),
            Rule::Pair(Relation::Coprime, a, b) => format!("gcd({}, {}) = 1", name(a), name(b)),
            Rule::Pair(Relation::Divides, a, b) => format!("{} divides {}", name(a), name(b)),
            Rule::Pair(Relation::NotBoth(value), a, b) => {
                format!("{} and {} are not both {value}", name(a), name(b))
            }
            Rule::Disjoint(a, b) => format!("no {} is among the {}", name(b), name(a)),
            Rule::Prime(a) => format!("{} is prime", name(a)),
            Rule::Distinct { ref terms, is_unordered } => {
                let terms = Vec::from_iter(terms.iter().map(|&it| self.term(it))).join(" ");
                format!(
                    "no {terms} occurs twice{}",
                    if is_unordered { ", in either order" } else { "" }
                )
            }
            Rule::Graph { ends: [a, b], kind, .. } => {
                let what = match kind {
                    GraphKind::Any => return None,
                    GraphKind::Forest => "form no cycle",
                    GraphKind::Connected => "connect all vertices",
                    GraphKind::Acyclic => "form no directed cycle",
                };
                format!("the edges {} {} {what}", name(a), name(b))
            }
            Rule::Cell { field, ref at, value, .. } => {
                let at = Vec::from_iter(at.iter().map(|&it| name(it))).join(", ");
                format!("{} has {} at {at}", name(field), self.value(field, value))
            }
            Rule::Border { field, ref allowed } => {
                format!("the border of {} is of {}", name(field), letters(allowed))
            }
            Rule::Symmetric(a) => format!("{} is symmetric", name(a)),
            Rule::Diagonal(a, value) => {
                format!("the diagonal of {} is {}", name(a), self.value(a, value))
            }
            Rule::Phrased(a, _) => format!(
                "digits, letters, spaces and signs follow each other in {} as in the tests",
                name(a)
            ),
            Rule::Balanced(a) => format!("the brackets of {} match", name(a)),
        })
    }

    /// The input's lines, with a name for each value.
    pub fn outline(&self) -> String {
        self.lines(ROOT).join("\n")
    }

    pub fn describe(&self) -> String {
        let domains = Vec::from_iter((0..self.domains.len()).filter_map(|it| self.domain(it)));
        let mut seen = HashSet::new();
        let rules = self.rules.iter().filter_map(|it| self.rule(it));
        let rules = Vec::from_iter(rules.filter(|it| seen.insert(it.clone())));
        let rows = domains.chunks(3).chain(rules.chunks(4)).map(|it| it.join("; "));
        let leads = std::iter::once("where").chain(std::iter::repeat("     "));
        leads.zip(rows).fold(self.outline(), |text, (lead, row)| format!("{text}\n{lead} {row}"))
    }

    /// The values of an input that lie outside the ranges.
    pub fn excess(&self, text: &str) -> Vec<String> {
        let columns = self.layout.read(text).map(|it| it.columns).unwrap_or_default();
        let outside = |(field, column): (FieldId, &Vec<i64>)| {
            let value = *column.iter().find(|&&it| !self.domains[field].holds(it))?;
            (self.layout.fields[field].kind != Kind::Index)
                .then(|| format!("{} = {}", self.name(field), self.value(field, value)))
        };
        columns.iter().enumerate().filter_map(outside).collect()
    }

    /// The limits of `allowed`, a wider shape of the same layout, that this one stops short of.
    pub fn short_of(&self, allowed: &Self) -> Vec<String> {
        let (mut all, mut nearly) = (Vec::new(), Vec::new());
        for (field, (own, wide)) in self.domains.iter().zip(&allowed.domains).enumerate() {
            if !matches!(self.layout.fields[field].kind, Kind::Number(_) | Kind::Length) {
                continue;
            }
            // What a size limits is as short of that as the size is.
            let is_own = allowed.size_above(field).is_none();
            let ends = [
                (own.low, wide.low, "least", wide.low < own.low),
                (own.high, wide.high, "most", wide.high > own.high && is_own),
            ];
            for (own, wide, side, _) in ends.into_iter().filter(|it| it.3) {
                if own.abs_diff(wide) <= wide.unsigned_abs() / 50 && !self.layout.is_size(field) {
                    nearly.push(self.name(field));
                } else {
                    let [own, wide] = [own, wide].map(|it| self.value(field, it));
                    all.push(format!("{} may be {wide}, but is at {side} {own}", self.name(field)));
                }
            }
        }
        nearly.dedup();
        all.extend(
            (!nearly.is_empty())
                .then(|| format!("a limit is missed by up to 2% for {}", nearly.join(", "))),
        );
        all
    }
}
