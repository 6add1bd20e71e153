//! The sheet that a course site exported, with the marks filled in and nothing else changed.

mod column;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use self::column::{GradeColumn, Site};
use crate::intake::{Roster, read_roster};
use crate::marks::{Fitted, Gradebook, Row, format_mark};
use crate::model::{Code, Contestant, Finding, Level, Result};
use crate::sheet::{Saved, number};
use crate::text::{among, key};
use crate::units::count;

/// What a site writes for someone who need not do the assignment.
const EXCUSED: &str = "ex excused exempt exempted na";
const MOST_NAMED: usize = 8;

#[derive(Debug)]
pub struct GradeSheet {
    roster: Roster,
    saved: Saved,
    column: GradeColumn,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// Why a cell is left as it was, or what is to be said though it is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    NotListed,
    MayBeUnmatched,
    AboveMaximum,
    NoMark,
    Excused,
    MarkedAlready,
    UnjudgedWork,
    Replaced,
}

impl Remark {
    fn finding(self, names: &[&str]) -> Finding {
        use Code::{NotUploaded, ReplacedMark};
        use Level::{Error, Note, Warning};
        let (level, code, words) = match self {
            Self::NotListed => (
                Error,
                NotUploaded,
                "the sheet has no row for them, so their marks are not in it; export it again, or correct their names",
            ),
            Self::MayBeUnmatched => (
                Warning,
                NotUploaded,
                "left as it was, since the work that has no row may be theirs",
            ),
            Self::AboveMaximum => (
                Error,
                NotUploaded,
                "left as it was, since Moodle takes no mark above the maximum; lower the mark",
            ),
            Self::NoMark => (Warning, NotUploaded, "left as it was, since they have no mark yet"),
            Self::Excused => {
                (Note, NotUploaded, "left as it was, since the sheet says that they are excused")
            }
            Self::MarkedAlready => (
                Warning,
                NotUploaded,
                "left as it was, since it holds a mark and no work of theirs was judged; set the mark in --adjust to change it",
            ),
            Self::UnjudgedWork => (
                Warning,
                Code::NotJudged,
                "the sheet gives 0 for work of theirs that was not judged; look at it before you upload",
            ),
            Self::Replaced => (
                Warning,
                ReplacedMark,
                "the sheet held another mark, which is replaced; put a mark that should stay in --adjust",
            ),
        };
        let others = Some(names.len().saturating_sub(MOST_NAMED)).filter(|it| *it > 0);
        let others = others.map(|it| format!(" and {}", count(it, "other"))).unwrap_or_default();
        let listed = names[..names.len().min(MOST_NAMED)].join("; ");
        let finding = Finding::new(level, code, format!("{listed}{others}: {words}"));
        if others.is_empty() {
            finding
        } else {
            finding.with_detail(names[MOST_NAMED..].join("\n"))
        }
    }
}

impl GradeSheet {
    /// `column` is a heading, or a title in one.
    pub fn open(path: &Path, column: Option<&str>) -> Result<Self> {
        let roster = read_roster(path)?;
        let refuse = |why: String| Finding {
            code: Code::BadSheet,
            ..roster.sheet.fault(roster.sheet.header(), why)
        };
        let column = column::choose(&roster, column).map_err(refuse)?;
        let saved = Saved::of(&roster.sheet)
            .map_err(|error| refuse(format!("can't read this: {error}")))?;
        Ok(Self { roster, saved, column })
    }

    fn about(&self, level: Level, message: String) -> Finding {
        Finding::new(level, Code::SheetScale, message).at(&self.roster.sheet.path)
    }

    /// With no points of the teacher's, the marks take the sheet's scale.
    pub fn lend_scale(
        &self,
        scheme: &mut Fitted,
        contestants: &[Contestant],
    ) -> Result<Option<Finding>> {
        let Some(most) = self.column.most.filter(|it| *it > 0.0 && !scheme.has_points()) else {
            return Ok(None);
        };
        let Some(own) = scheme.most().filter(|it| *it != most) else { return Ok(None) };
        let [own, shown] = [own, most].map(|it| format_mark(Some(it)));
        if contestants.iter().flat_map(|it| &it.adjustments).any(|it| it.mark.is_some()) {
            let why = format!(
                "the marks in --adjust could be out of {own}, as the tests are, or of {shown}, as this sheet is; say which with --points"
            );
            return Err(self.about(Level::Error, why).into());
        }
        scheme.scale_to(most);
        Ok(Some(self.about(
            Level::Note,
            format!("marks are out of {shown}, as `{}` is in this sheet", self.column.title),
        )))
    }

    /// Says if the marks are out of something else than the column.
    pub fn check_scale(&self, own: Option<f64>) -> Option<Finding> {
        let (own, most) = own.zip(self.column.most).filter(|it| it.0 != it.1)?;
        let level = if own > most && self.column.site == Site::Moodle {
            Level::Error
        } else {
            Level::Warning
        };
        let ([own, most], title) =
            ([own, most].map(|it| format_mark(Some(it))), &self.column.title);
        Some(self.about(level, format!("marks are out of {own}, and `{title}` is out of {most}; make --points add up to {most}")))
    }

    /// Blackboard starts each file's name with the assignment's title.
    fn check_title(&self, book: &Gradebook) -> Option<Finding> {
        let results = book.rows.iter().flat_map(|it| &it.cells).filter_map(|it| it.result);
        let starts = results.filter_map(|it| Some(it.submission.split_once("_attempt_")?.0));
        let (starts, title) = (Vec::from_iter(starts), &self.column.title);
        let is_other = self.column.site == Site::Blackboard
            && !starts.is_empty()
            && !starts.iter().any(|it| key(it).contains(&key(title)));
        let message = format!(
            "the marks go into `{title}`, but the download's files are named after another assignment; check that this is the right column"
        );
        is_other.then(|| Finding::warning(Code::BadSheet, message).at(&self.roster.sheet.path))
    }

    /// For each row of the roster, the contestant who has its name and all of its ids.
    fn owners<'a>(&self, book: &'a Gradebook) -> Vec<Option<&'a Row<'a>>> {
        let mut by_id: HashMap<_, Vec<&Row>> = HashMap::new();
        for row in &book.rows {
            let ids = row.contestant.ids.iter().map(|it| &it.1);
            ids.chain([&row.contestant.name]).for_each(|it| by_id.entry(it).or_default().push(row));
        }
        let owners = self.roster.rows.iter().map(|listed| {
            let candidates = by_id.get(listed.ids.first().map_or(&listed.name, |it| &it.1))?;
            candidates.iter().copied().find(|Row { contestant, .. }| {
                let told_apart = contestant.name.strip_prefix(&listed.name);
                told_apart.is_some_and(|it| it.is_empty() || it.starts_with(" ("))
                    && listed.ids.iter().all(|it| contestant.ids.contains(it))
            })
        });
        owners.collect()
    }

    pub fn fill(&self, book: &Gradebook) -> Filled {
        let (owners, sheet) = (self.owners(book), &self.roster.sheet);
        let cells = HashMap::<_, _>::from_iter(
            sheet.body().map(|it| (it.line, it.cell(self.column.place))),
        );
        let listed = HashSet::<_>::from_iter(owners.iter().flatten().map(|it| &it.contestant.name));
        let has_work = |row: &Row| row.cells.iter().any(|it| it.result.is_some() || it.is_unjudged);
        let strays =
            book.rows.iter().filter(|it| has_work(it) && !listed.contains(&it.contestant.name));
        let mut remarks: BTreeMap<Remark, Vec<&str>> = BTreeMap::new();
        strays
            .for_each(|it| remarks.entry(Remark::NotListed).or_default().push(&it.contestant.name));
        let has_strays = !remarks.is_empty();
        let mut numbers = BTreeMap::new();
        for (listed, row) in
            self.roster.rows.iter().zip(owners).filter_map(|it| Some((it.0, it.1?)))
        {
            let old = cells[&listed.line];
            let is_decided =
                row.set_total.is_some() || row.cells.iter().any(|it| it.is_set_by_hand());
            let is_empty_handed = !is_decided && row.cells.iter().all(|it| it.result.is_none());
            let (is_written, remark) = match (row.total, number(old)) {
                (None, _) => (false, Some(Remark::NoMark)),
                _ if !is_decided && among(EXCUSED, &key(old)) => (false, Some(Remark::Excused)),
                (_, Some(old)) if is_empty_handed && old != 0.0 => {
                    (false, Some(Remark::MarkedAlready))
                }
                _ if is_empty_handed && has_strays && !has_work(row) => {
                    (false, Some(Remark::MayBeUnmatched))
                }
                (total, _)
                    if self.column.site == Site::Moodle
                        && self.column.most.is_some_and(|it| total > Some(it)) =>
                {
                    (false, Some(Remark::AboveMaximum))
                }
                (total, old) if total == old => (false, None),
                (_, Some(_)) if !is_decided => (true, Some(Remark::Replaced)),
                _ => (
                    true,
                    row.cells
                        .iter()
                        .any(|it| it.is_unjudged && !is_decided)
                        .then_some(Remark::UnjudgedWork),
                ),
            };
            remark
                .into_iter()
                .for_each(|it| remarks.entry(it).or_default().push(&row.contestant.name));
            let mark = format_mark(row.total).replace('.', self.column.decimal_sign);
            let lines =
                [&listed.line].into_iter().chain(&listed.other_lines).filter(|_| is_written);
            numbers.extend(lines.map(|line| (*line, mark.clone())));
        }
        let findings =
            remarks.into_iter().map(|(remark, names)| remark.finding(&names).at(&sheet.path));
        Filled {
            bytes: self.saved.with_column(self.column.place, &numbers),
            findings: findings.chain(self.check_title(book)).collect(),
        }
    }
}
