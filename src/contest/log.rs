//! A sheet with a row for each run.

use std::collections::HashMap;

use super::{Request, verdicts};
use crate::dates::{Clock, Role, clock_millis};
use crate::model::{Code, Competitor, Contest, ContestRun, FULL_SCORE, Finding, Result, Ruling};
use crate::sheet::{Columns, Heading, Sheet, number};
use crate::text::{excerpt, natural_order};

const WANTED: [Heading; 6] = [
    Heading("contestant team teamname name student participant user username"),
    Heading::PROBLEM,
    Heading("time minute minutes contesttime date timestamp submitted submittedat"),
    Heading("verdict result outcome judgement judgment status"),
    Heading("score points"),
    Heading("subtask"),
];

/// From the start. A bare number is minutes.
fn millis(text: &str, start: Option<&str>, clock: &Clock) -> Result<i64, String> {
    let of_day = start.filter(|it| it.contains(':')).and_then(clock_millis);
    match (clock_millis(text), start) {
        (Some(millis), _) if !text.contains(':') => Ok(millis),
        (Some(millis), None) => Ok(millis),
        (Some(millis), Some(_)) => of_day.map(|start| millis - start).ok_or_else(|| {
            format!("`{text}` could be a time of day or a time since the start; give --start as a time of day, or leave it out")
        }),
        (None, start) => {
            let time = clock.read(text, Role::Event)?;
            let start = start.ok_or(format!("`{text}` is a date, so the start is needed; add --start '{time}' or the like"))?;
            Ok(time.millis_since(clock.read(start, Role::Event).map_err(|why| format!("in --start, {why}"))?))
        }
    }
}

/// Names that differ only in letter case are one.
#[derive(Default)]
struct Names {
    all: Vec<String>,
    places: HashMap<String, usize>,
}

impl Names {
    fn place(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_lowercase()).or_insert_with(|| {
            self.all.push(name.to_owned());
            self.all.len() - 1
        })
    }
}

pub fn read(request: &Request, findings: &mut Vec<Finding>) -> Result<Contest> {
    let known = |cells: &[String]| {
        cells.iter().filter(|cell| WANTED.iter().any(|it| it.fits(cell))).count()
    };
    let sheet = Sheet::read(request.path, "runs", Code::BadRuns, known)?;
    let Columns { places: [contestant, problem, time, verdict, score, subtask], unused } =
        sheet.columns(WANTED, |_| false)?;
    let needed = [
        contestant,
        problem,
        time.or(Some(0).filter(|_| !request.needs_times)),
        verdict.or(score.filter(|_| !request.needs_times)),
    ];
    if let Some((_, missing)) = needed.iter().zip(WANTED).find(|it| it.0.is_none()) {
        let why = format!(
            "there is no column `{}`; start the sheet with contestant,problem,time,verdict",
            missing.name()
        );
        return Err(sheet.fault(sheet.header(), why).into());
    }
    findings.extend(unused);
    let clock = request.clock.of_file(sheet.body().map(|it| it.cell(time)));
    let (mut contestants, mut problems) = (Names::default(), Names::default());
    let mut in_order =
        Vec::from_iter(sheet.body().map(|it| it.cell(problem)).filter(|it| !it.is_empty()));
    in_order.sort_by(|a, b| natural_order(a, b));
    in_order.into_iter().for_each(|it| _ = problems.place(it));
    let runs = sheet.rows(|record| {
        let [name, task, when, points] =
            [contestant, problem, time, score].map(|it| record.cell(it));
        if name.is_empty() {
            return Err("this row names nobody; fill in the contestant".to_owned());
        }
        let contestant = contestants.place(name);
        // A name alone lists someone who has no runs.
        if record.cells.iter().filter(|it| !it.is_empty()).count() == 1 {
            return Ok(None);
        }
        if task.is_empty() || (when.is_empty() && request.needs_times) {
            return Err("this run lacks its problem or its time; fill that in".to_owned());
        }
        let not_a_score = || {
            format!("`{}` is not a score; write it as 70 or 12.5", excerpt(points.as_bytes(), 60))
        };
        let points = Some(points)
            .filter(|it| !it.is_empty())
            .map(|it| number(it).ok_or_else(not_a_score))
            .transpose()?;
        let ruling = match (record.cell(verdict), points) {
            ("", Some(points)) => {
                if points == FULL_SCORE && subtask.is_none() {
                    Ruling::Accepted
                } else {
                    Ruling::Rejected
                }
            }
            (verdict, _) => verdicts::ruling(verdict)?,
        };
        let points = points.or((ruling == Ruling::Accepted).then_some(FULL_SCORE));
        Ok(Some(ContestRun {
            contestant,
            problem: problems.place(task),
            millis: Some(when)
                .filter(|it| !it.is_empty())
                .map(|it| millis(it, request.start, &clock))
                .transpose()?,
            ruling,
            scores: Vec::from_iter(points.map(|it| (record.cell(subtask).to_owned(), it))),
        }))
    })?;
    Ok(Contest {
        problems: problems.all,
        contestants: contestants
            .all
            .into_iter()
            .map(|name| Competitor { name, id: None })
            .collect(),
        runs: runs.into_iter().flatten().collect(),
        ..Contest::default()
    })
}
