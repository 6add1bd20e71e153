//! The columns of a sheet that a user wrote for `judge`.

use super::{Record, Sheet};
use crate::model::{Finding, Level, Result, Stop};
use crate::text::{among, excerpt, is_near, is_number, key};

const MOST_FAULTS: usize = 50;

/// The headings that a column may have, with its own name first.
#[derive(Debug, Clone, Copy)]
pub struct Heading(pub &'static str);

impl Heading {
    pub const PROBLEM: Self = Self("problem task exercise assignment question problemid");
    pub const TIME: Self = Self(
        "time date datetime timestamp submitted submittedat submissiontime submissiondate handedin",
    );

    pub fn name(self) -> &'static str {
        self.0.split(' ').next().unwrap_or_default()
    }

    /// A remark in brackets, as in `Mark (of 10)`, does not count.
    pub fn fits(self, heading: &str) -> bool {
        among(self.0, &key(heading.split(['(', '[']).next().unwrap_or_default()))
    }
}

pub struct Columns<const N: usize> {
    /// Where each wanted column is.
    pub places: [Option<usize>; N],
    /// A warning, if some other column holds something.
    pub unused: Option<Finding>,
}

impl Sheet {
    /// `is_used` tells the headings that the caller reads in another way.
    pub fn columns<const N: usize>(
        &self,
        wanted: [Heading; N],
        is_used: impl Fn(&str) -> bool,
    ) -> Result<Columns<N>> {
        let headings = self.headings();
        let refuse = |why: String| Stop::from(self.fault(self.header(), why));
        let mut places = [None; N];
        for (place, wanted) in places.iter_mut().zip(wanted) {
            let mut fitting =
                Vec::from_iter((0..headings.len()).filter(|&at| wanted.fits(&headings[at])));
            if fitting.iter().any(|&at| key(&headings[at]) == wanted.name()) {
                fitting.retain(|&at| key(&headings[at]) == wanted.name());
            }
            if let [one, other, ..] = fitting[..] {
                let (one, other, name) = (&headings[one], &headings[other], wanted.name());
                return Err(refuse(format!(
                    "`{one}` and `{other}` could each be the {name}; call only one of them `{name}`"
                )));
            }
            *place = fitting.pop();
        }
        let mut unused = Vec::new();
        for (at, heading) in headings.iter().enumerate() {
            if places.contains(&Some(at))
                || is_used(heading)
                || self.body().all(|it| it.cell(at).is_empty())
            {
                continue;
            }
            let shown = excerpt(heading.as_bytes(), 60);
            let mut missing =
                wanted.iter().zip(places).filter(|it| it.1.is_none()).map(|it| it.0.name());
            if let Some(meant) = missing.find(|name| name.len() > 4 && is_near(heading, name)) {
                return Err(refuse(format!("unknown column `{shown}`; did you mean `{meant}`?")));
            }
            unused.push(format!("`{shown}`"));
        }
        let unused = (!unused.is_empty()).then(|| {
            let known = wanted.map(Heading::name).join(", ");
            let why = format!(
                "not used: the column {}; those that are read are {known}",
                unused.join(", ")
            );
            Finding { level: Level::Warning, ..self.fault(self.header(), why) }
        });
        Ok(Columns { places, unused })
    }

    /// Reads each row, and lists all that are wrong at once.
    pub fn rows<T>(&self, mut read: impl FnMut(&Record) -> Result<T, String>) -> Result<Vec<T>> {
        let (mut rows, mut faults) = (Vec::new(), Vec::new());
        for record in self.body() {
            let row = match record.cells.len() > self.headings().len() {
                true => Err("this row has more cells than there are headings; put quotes around a cell with a comma".to_owned()),
                false => read(record),
            };
            match row {
                Ok(row) => rows.push(row),
                Err(why) if faults.len() + 1 < MOST_FAULTS => faults.push(self.fault(record, why)),
                Err(why) => {
                    faults.push(self.fault(record, format!("{why} (later rows are not read)")));
                    break;
                }
            }
        }
        if faults.is_empty() { Ok(rows) } else { Err(Stop(faults)) }
    }

    /// Refuses `7,5` without quotes among commas, whose `5` has slipped into the next column.
    pub fn check_unsplit(&self, record: &Record, column: usize) -> Result<(), String> {
        let (whole, next) = (record.cell(column), record.cell(column + 1));
        match self.delimiter == b',' && is_number(whole) && is_number(next) && next.len() <= 2 {
            true => Err(format!("`{whole},{next}` is split at its comma; write {whole}.{next}")),
            false => Ok(()),
        }
    }
}
