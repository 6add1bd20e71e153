//! The rules by which a class is marked.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use super::{Gradebook, attempts, format_mark, rounded};
use crate::dates::{Clock, Moment, Role};
use crate::model::{Attempts, Code, Deadline, Finding, Problem, Rate, Results, TaskKind};
use crate::text::{nearest, suggest};

#[derive(Debug)]
pub struct Scheme {
    pub points: Option<Points>,
    pub attempts: Attempts,
    /// Each is a time, or `PROBLEM=TIME`.
    pub due: Vec<String>,
    pub grace: Duration,
    pub rate: Option<Rate>,
}

/// A scheme as it applies to some problems.
pub struct Fitted {
    points: BTreeMap<String, f64>,
    /// What each problem is out of by itself.
    own_most: Vec<(String, Option<f64>)>,
    deadlines: BTreeMap<String, Deadline>,
    attempts: Attempts,
}

impl Scheme {
    /// Refuses rules that don't fit the problems, before anything is judged. `is_elsewhere` tells
    /// the problems that are not graded now.
    pub fn fit(
        &self,
        columns: &[String],
        problems: &[Problem],
        clock: &Clock,
        is_elsewhere: &dyn Fn(&str) -> bool,
    ) -> Result<Fitted, String> {
        let points = self.points.as_ref().map(|it| it.by_problem(columns)).transpose()?;
        let points = points.unwrap_or_default();
        let most = |it: &Problem| it.groups[0].max_score.bound().filter(|most| *most > 0.0);
        if let Some(Problem { name, .. }) =
            problems.iter().find(|it| most(it).is_none() && points.contains_key(&it.name))
        {
            return Err(format!("--points can't weight `{name}`, whose score has no maximum"));
        }
        let own_most = |name: &String| {
            (name.clone(), problems.iter().find(|it| it.name == *name).and_then(most))
        };
        let grace_ms = self.grace.as_millis() as i64;
        let dues = self.dues(columns, clock, is_elsewhere)?.into_iter();
        Ok(Fitted {
            points,
            own_most: columns.iter().map(own_most).collect(),
            deadlines: dues
                .map(|(name, due)| (name, Deadline { due, grace_ms, rate: self.rate }))
                .collect(),
            attempts: self.attempts,
        })
    }

    fn dues(
        &self,
        columns: &[String],
        clock: &Clock,
        is_elsewhere: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<(String, Moment)>, String> {
        let mut given = BTreeMap::new();
        for text in &self.due {
            let (name, time) =
                text.rsplit_once('=').map_or((None, &**text), |it| (Some(it.0.trim()), it.1));
            let due = clock.read(time, Role::Deadline).map_err(|why| format!("in --due, {why}"))?;
            let problem = match name.map(|it| (it, named(it, columns))) {
                Some((name, Err(_))) if is_elsewhere(name) => continue,
                Some((_, found)) => Some(found.map_err(|why| format!("--due {why}"))?),
                None => None,
            };
            if given.insert(problem, due).is_some_and(|other| other != due) {
                return Err(
                    "--due gives one problem two times; keep one, or write PROBLEM=TIME".to_owned()
                );
            }
        }
        let due = |name: &String| match given.get(&Some(name)).or(given.get(&None)) {
            Some(due) => Some(Ok((name.clone(), *due))),
            None => self.rate.map(|_| {
                Err(format!(
                    "--late needs the time at which `{name}` was due; add --due '2025-03-07 23:59'"
                ))
            }),
        };
        columns.iter().filter_map(due).collect()
    }
}

impl Fitted {
    pub fn has_deadline(&self) -> bool {
        !self.deadlines.is_empty()
    }

    pub fn has_points(&self) -> bool {
        !self.points.is_empty()
    }

    /// What the total is out of.
    pub fn most(&self) -> Option<f64> {
        let each =
            self.own_most.iter().map(|(name, most)| self.points.get(name).copied().or(*most));
        each.sum::<Option<f64>>().map(rounded)
    }

    /// Shares `total` out among the problems, so that full marks add up to it exactly.
    pub fn scale_to(&mut self, total: f64) {
        let (Some(whole), mut before) = (self.most(), 0.0) else { return };
        for (name, most) in &self.own_most {
            let after = before + most.unwrap_or(0.0) * total / whole;
            self.points.insert(name.clone(), rounded(rounded(after) - rounded(before)));
            before = after;
        }
    }

    /// Writes the rules into the results, so that saved results give the same marks. Returns what
    /// is to be said of those marks.
    pub fn record(&self, results: &mut Results) -> Vec<Finding> {
        for problem in &mut results.problems {
            problem.points = self.points.get(&problem.name).copied();
            problem.deadline = self.deadlines.get(&problem.name).copied();
            problem.attempts = self.attempts;
        }
        let is_dry = results.task == TaskKind::DryRun;
        let mut findings = attempts::settle(results, is_dry);
        findings.extend(doubts(&Gradebook::of(results), is_dry));
        findings
    }
}

/// Work with no time, and marks set by hand that may be on another scale.
fn doubts(book: &Gradebook, is_dry: bool) -> Vec<Finding> {
    let (mut findings, mut untimed) = (Vec::new(), 0);
    for row in &book.rows {
        let name = &row.contestant.name;
        let too_high = |mark: Option<f64>, most: Option<f64>| {
            let [shown, most] = [mark, most.filter(|_| mark > most.map(rounded))].map(format_mark);
            let message = format!(
                "`{name}` is given {shown} by hand, of {most}; check the scale, unless that is a bonus"
            );
            (!most.is_empty()).then(|| Finding::warning(Code::HighMark, message))
        };
        findings.extend(too_high(row.set_total.and_then(|it| it.mark), book.most()));
        for (column, cell) in book.columns.iter().zip(&row.cells) {
            let problem = &column.problem.name;
            findings.extend(
                too_high(cell.mark.filter(|_| cell.is_set_by_hand()), column.most)
                    .map(|it| it.of(problem)),
            );
            let deadline =
                column.problem.deadline.filter(|_| cell.result.is_some_and(|it| it.time.is_none()));
            untimed += usize::from(deadline.is_some_and(|it| is_dry || it.rate.is_none()));
            let is_counted = !cell.is_set_by_hand() && row.set_total.is_none();
            let dues = cell
                .lateness
                .filter(|_| is_counted)
                .map(|it| it.due())
                .zip(column.problem.deadline);
            if let Some((own, usual)) = dues.filter(|it| it.0 < it.1.due) {
                let message = format!(
                    "`{name}` is late by a due time of their own, {own}, which is before the class's {}; if that is left over, remove it or give a later one in --adjust",
                    usual.due
                );
                findings.push(Finding::warning(Code::BadAdjustment, message).of(problem));
            }
            if cell.lacks_time && row.set_total.is_none() {
                let file = cell.result.map_or("", |it| &it.submission);
                let message = format!(
                    "`{name}` has no mark, since it is not known when `{file}` was handed in; give its time in --times, or a mark in --adjust"
                );
                findings.push(Finding::error(Code::NoTime, message).of(problem));
            }
        }
    }
    let message = format!(
        "it is not known when {untimed} of the submissions came, so nor whether they are late; give their times in --times"
    );
    findings.extend((untimed > 0).then(|| Finding::warning(Code::NoTime, message)));
    findings
}

/// The error reads on from a flag's name.
fn named<'a>(name: &str, problems: &'a [String]) -> Result<&'a String, String> {
    let exact = problems.iter().find(|it| *it == name);
    exact.or_else(|| problems.iter().find(|it| it.eq_ignore_ascii_case(name))).ok_or_else(|| {
        let meant = nearest(name, problems.iter().map(String::as_str));
        format!(
            "names no problem `{name}`; {}",
            suggest(meant, format!("there are {}", problems.join(", ")))
        )
    })
}

/// What full marks on each problem are worth.
#[derive(Debug, Clone)]
pub enum Points {
    Each(f64),
    Named(Vec<(String, f64)>),
}

fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().parse().ok().filter(|points| (0.0..=1e9).contains(points));
    parsed.ok_or_else(|| {
        format!("`{text}` is not a number of points; write 10, 2.5 or sum=30,sort=70")
    })
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains('=') {
            return number(text).map(Self::Each);
        }
        let pair = |item: &str| {
            let (name, points) = item
                .rsplit_once('=')
                .ok_or(format!("`{item}` lacks its points; write {item}=10"))?;
            Ok((name.trim().to_owned(), number(points)?))
        };
        text.split(',').map(pair).collect::<Result<_, _>>().map(Self::Named)
    }
}

impl Points {
    /// A list must name every problem once: one left at 100 beside others at 10 would go unseen.
    fn by_problem(&self, problems: &[String]) -> Result<BTreeMap<String, f64>, String> {
        let listed = match self {
            Self::Each(points) => {
                return Ok(problems.iter().map(|name| (name.clone(), *points)).collect());
            }
            Self::Named(named) => named,
        };
        let mut found = BTreeMap::new();
        for (name, points) in listed {
            let problem = named(name, problems).map_err(|why| format!("--points {why}"))?;
            if found.insert(problem.clone(), *points).is_some() {
                return Err(format!("--points names `{problem}` twice"));
            }
        }
        match problems.iter().find(|name| !found.contains_key(*name)) {
            Some(name) => Err(format!("--points leaves out `{name}`; add {name}=POINTS")),
            None => Ok(found),
        }
    }
}
