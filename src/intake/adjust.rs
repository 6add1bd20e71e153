//! The teacher's sheet of extensions, and of marks that are set by hand.

use std::collections::HashMap;

use super::Request;
use super::names::Problems;
use super::owners::Person;
use super::roster::{Directory, Naming};
use crate::dates::Role;
use crate::model::{Adjustment, Code, Finding, Level, Result};
use crate::sheet::{Columns, Heading, number};
use crate::text::excerpt;

const MARK: Heading = Heading("mark marks grade score points newmark");
const DUE: Heading = Heading("due duedate duetime deadline extension extendedto until");
const REASON: Heading = Heading("reason reasons comment comments remark notes why");

fn mark(text: &str) -> Result<f64, String> {
    let advice = match text.starts_with(['+', '-', '−']) {
        true => "it stands in place of the earned one, so write the whole mark, from 0 up",
        false => "write it on the gradebook's scale, as 7 or 7.5",
    };
    number(text)
        .ok_or_else(|| format!("`{}` is not a mark; {advice}", excerpt(text.as_bytes(), 60)))
}

pub fn apply(
    people: &mut [Person],
    request: &Request,
    directory: &Directory,
    problems: &Problems,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let Some(path) = &request.sheets.adjust else { return Ok(()) };
    let (sheet, naming, Columns { places: [marks, dues, problem, reason], unused }) = Naming::open(
        path,
        "adjustments",
        Code::BadAdjustment,
        [MARK, DUE, Heading::PROBLEM, REASON],
    )?;
    if marks.or(dues).or(reason).is_none() {
        return Err(sheet
            .fault(sheet.header(), "there is no column `mark` or `due`; add one")
            .into());
    }
    findings.extend(unused);
    let clock = request.clock.of_file(sheet.body().map(|it| it.cell(dues)));
    let (mut lines, mut idle_extension) = (HashMap::new(), None);
    sheet.rows(|record| {
        let filled = |column| Some(record.cell(column)).filter(|it| !["", "-"].contains(it));
        if [marks, dues, reason].into_iter().all(|it| filled(it).is_none()) {
            return Ok(());
        }
        let Some(problem) = problems.in_sheet(record.cell(problem), request)? else {
            return Ok(());
        };
        marks.map_or(Ok(()), |it| sheet.check_unsplit(record, it))?;
        let problem = problem.or(problems.is_one().then_some(0));
        let adjustment = Adjustment {
            problem: problem.map(|it| problems.all[it].name.clone()),
            mark: filled(marks).map(mark).transpose()?,
            due: filled(dues).map(|it| clock.read(it, Role::Deadline)).transpose()?,
            reason: record.cell(reason).to_owned(),
        };
        if adjustment.due.is_some() && !request.needs_times {
            let why =
                "an extension changes nothing, since no due time is given; add --due and --late";
            idle_extension
                .get_or_insert(Finding { level: Level::Warning, ..sheet.fault(record, why) });
        }
        for index in directory.find(&naming, record)? {
            let person = &mut people[index];
            let values = [
                ("mark", adjustment.mark.map(|it| it.to_string())),
                ("due time", adjustment.due.map(|it| it.to_string())),
            ];
            for (what, value) in values.into_iter().filter(|it| it.1.is_some()) {
                let (line, first) =
                    lines.entry((index, problem, what)).or_insert((record.line, value.clone()));
                if *first != value {
                    return Err(format!(
                        "line {line} gives `{}` another {what}; keep one",
                        person.name
                    ));
                }
            }
            if !person.adjustments.contains(&adjustment) {
                person.adjustments.push(adjustment.clone());
            }
        }
        Ok(())
    })?;
    findings.extend(idle_extension);
    Ok(())
}
