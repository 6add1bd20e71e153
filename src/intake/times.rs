//! When each piece of work was handed in: by the download, the roster, or the teacher's sheet of times.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::Request;
use super::attempts::LATEST;
use super::names::Problems;
use super::owners::{Person, Upload};
use super::program::Part;
use super::purpose::Purposes;
use super::roster::{Directory, Naming};
use crate::dates::{Moment, Role};
use crate::model::{Adjustment, Code, Entry, Finding, Level, Result};
use crate::sheet::{Columns, Heading};
use crate::text::file_name;
use crate::units::count;

const FILE: Heading = Heading("file filename path folder submission");

/// Reads the times that the download and the roster hold.
pub fn read_written(people: &mut [Person], request: &Request, findings: &mut Vec<Finding>) {
    let of_files = people.iter().flat_map(|it| &it.files).flat_map(|it| &it.written_time);
    let texts = of_files.chain(people.iter().flat_map(|it| &it.handed_in));
    let clock = request.clock.of_file(BTreeSet::from_iter(texts.map(String::as_str)));
    for person in people {
        let mut faults = BTreeSet::new();
        let mut read =
            |text: &str, role| clock.read(text, role).map_err(|why| faults.insert(why)).ok();
        let mut known = HashMap::new();
        for file in &mut person.files {
            let Some(text) = file.written_time.as_ref().or(person.handed_in.as_ref()) else {
                continue;
            };
            file.time = *known.entry(text.clone()).or_insert_with(|| read(text, Role::Event));
        }
        if let Some(text) = person.extension.as_ref().filter(|_| request.needs_times) {
            let (due, reason) =
                (read(text, Role::Deadline), "granted on the course site".to_owned());
            person.adjustments.push(Adjustment { due, reason, ..Adjustment::default() });
            // Against the class's due time, their work would be punished for nothing.
            person.files.iter_mut().filter(|_| due.is_none()).for_each(|it| it.time = None);
        }
        let warn = |why| {
            Finding::warning(Code::BadTimes, format!("the course site's time {why} in --times"))
                .by(&person.name)
        };
        findings.extend(faults.into_iter().filter(|_| request.needs_times).map(warn));
    }
}

#[derive(Clone)]
struct Row {
    line: usize,
    problem: Option<usize>,
    /// Empty if the row names none.
    file: String,
    time: Moment,
}

/// The sheet of times.
#[derive(Default)]
pub struct Times {
    path: PathBuf,
    problems: Vec<String>,
    by_person: HashMap<usize, Vec<Row>>,
}

fn names_file(row: &Row, file: &Upload) -> bool {
    let path = format!("/{}/", file.item.shown).to_lowercase();
    path.contains(&format!("/{}/", row.file.to_lowercase())) || file.item.name == row.file
}

impl Times {
    pub fn read(
        request: &Request,
        directory: &Directory,
        problems: &Problems,
        findings: &mut Vec<Finding>,
    ) -> Result<Self> {
        let Some(path) = &request.sheets.times else { return Ok(Self::default()) };
        let wanted = [Heading::TIME, Heading::PROBLEM, FILE];
        let (sheet, naming, Columns { places: [time, problem, file], unused }) =
            Naming::open(path, "times", Code::BadTimes, wanted)?;
        if time.is_none() {
            return Err(sheet.fault(sheet.header(), "there is no column `time`; add one").into());
        }
        findings.extend(unused);
        let clock = request.clock.of_file(sheet.body().map(|it| it.cell(time)));
        let download = format!("/{}/", file_name(request.path));
        let rows = sheet.rows(|record| {
            // A list of the whole class has no time for those who handed in nothing.
            if ["", "-"].contains(&record.cell(time)) {
                return Ok(None);
            }
            let Some(problem) = problems.in_sheet(record.cell(problem), request)? else {
                return Ok(None);
            };
            let (people, time) =
                (directory.find(&naming, record)?, clock.read(record.cell(time), Role::Event)?);
            let file =
                format!("/{}", record.cell(file).replace('\\', "/").trim_start_matches("./"));
            let file =
                file.split_once(&download).map_or(&*file, |it| it.1).trim_matches('/').to_owned();
            Ok(Some((people, Row { line: record.line, problem, file, time })))
        })?;
        let mut by_person: HashMap<usize, Vec<Row>> = HashMap::new();
        for (people, row) in rows.into_iter().flatten() {
            // A team's work came at one time, whichever member handed it in.
            for person in
                BTreeSet::from_iter(people.into_iter().flat_map(|it| directory.with_teammates(it)))
            {
                by_person.entry(person).or_default().push(row.clone());
            }
        }
        let problems = problems.all.iter().map(|it| it.name.clone()).collect();
        Ok(Self { path: path.clone(), problems, by_person })
    }

    fn rows(&self, person: usize) -> impl Iterator<Item = &Row> + Clone {
        self.by_person.get(&person).into_iter().flatten()
    }

    fn fault(&self, row: &Row, why: String) -> Finding {
        Finding { line: Some(row.line), ..Finding::error(Code::BadTimes, why).at(&self.path) }
    }

    /// Applies the rows that name a file, and returns their errors.
    pub fn give_to_files(
        &self,
        index: usize,
        person: &mut Person,
        problems: &Problems,
        findings: &mut Vec<Finding>,
    ) -> Vec<Finding> {
        let (mut faults, mut given) = (Vec::new(), HashMap::<usize, &Row>::new());
        for row in self.rows(index).filter(|it| !it.file.is_empty()) {
            let is_meant = |file: &Upload| {
                names_file(row, file) && row.problem.zip(file.problem).is_none_or(|it| it.0 == it.1)
            };
            let named =
                Vec::from_iter((0..person.files.len()).filter(|&at| is_meant(&person.files[at])));
            let attempts = BTreeSet::from_iter(named.iter().map(|&at| person.files[at].attempt));
            let other = named.iter().filter_map(|at| given.get(at)).find(|it| it.time != row.time);
            let (name, file) = (&person.name, &row.file);
            let why = match (attempts.len(), other) {
                (0, _) => {
                    format!("`{name}` handed in no `{file}`; give its path as --dry-run shows it")
                }
                (1, Some(other)) => {
                    format!("line {} gives `{file}` another time; keep one", other.line)
                }
                (1, None) => {
                    for at in named {
                        let file = &mut person.files[at];
                        (file.time, file.problem) = (Some(row.time), file.problem.or(row.problem));
                        given.insert(at, row);
                    }
                    continue;
                }
                (several, _) => {
                    format!("`{file}` is in {several} attempts of `{name}`; give its folder too")
                }
            };
            faults.push(self.fault(row, why));
        }
        if !given.is_empty() && person.files.iter().all(|it| it.attempt == person.files[0].attempt)
        {
            part_rivals(person, problems, findings);
        }
        faults
    }

    /// Applies the other rows, and returns their errors. `entries` are the person's.
    pub fn give_to_entries(
        &self,
        index: usize,
        person: &Person,
        entries: &mut [Entry],
        findings: &mut Vec<Finding>,
    ) -> Vec<Finding> {
        let rows = self.rows(index).filter(|it| it.file.is_empty());
        let has_file_rows = self.rows(index).any(|it| !it.file.is_empty());
        let problem_of = |row: &Row| row.problem.map(|it| &self.problems[it]);
        let (name, mut faults) = (&person.name, Vec::new());
        for series in entries.chunk_by_mut(|a, b| a.problem == b.problem) {
            let (problem, attempts) = (series[0].problem.clone(), series[0].attempts);
            let meant = rows.clone().any(|it| problem_of(it) == Some(&problem)).then_some(&problem);
            let own = BTreeMap::from_iter(
                rows.clone().filter(|it| problem_of(it) == meant).map(|it| (it.time, it)),
            );
            let own = Vec::from_iter(own.into_values());
            if own.len() > 1 && own.len() != attempts {
                let (times, attempts) = (own.len(), count(attempts, "attempt"));
                let why = format!(
                    "`{name}` has {times} times here, and {attempts} at `{problem}`; keep one time for each attempt, or add a column `file`"
                );
                faults.push(self.fault(own[1], why));
                continue;
            }
            for entry in series.iter_mut().filter(|it| it.time.is_none() || !has_file_rows) {
                let row = own.iter().nth_back(attempts - entry.attempt);
                entry.time = row.map(|it| it.time).or(entry.time);
            }
        }
        for row in rows.filter(|row| {
            !entries.iter().any(|it| problem_of(row).is_none_or(|own| *own == it.problem))
        }) {
            let why = format!(
                "`{name}` has a time here, and no work for it to judge; check that the download is whole"
            );
            findings.push(Finding { level: Level::Warning, ..self.fault(row, why) });
        }
        faults
    }
}

/// Programs for one problem that lie side by side and came at different times are attempts. Each
/// has the files that came with it, and those that came with none.
fn part_rivals(person: &mut Person, problems: &Problems, findings: &mut Vec<Finding>) {
    let parts = Vec::from_iter(person.files.iter().map(Part::new));
    let meant = Purposes::of(&parts, problems).meant;
    let is_rival = |at: usize| {
        let part = &parts[at];
        let is_needed =
            |user: &Part| !user.is_test() && user.item.shown != part.item.shown && user.needs(part);
        part.item.is_program()
            && (part.is_script() || part.has_main())
            && !part.is_test()
            && !parts.iter().any(is_needed)
    };
    let rivals =
        BTreeSet::from_iter((0..parts.len()).filter(|&at| meant[at].is_some() && is_rival(at)));
    // From the latest. One with no time may be that, so it comes first.
    let series = |problem: Option<usize>| {
        let times = BTreeSet::from_iter(
            rivals.iter().filter(|&&at| meant[at] == problem).map(|&at| parts[at].file.time),
        );
        let mut times = Vec::from_iter(times.into_iter().rev());
        times.sort_by_key(Option::is_some);
        if times.iter().flatten().count() < 2 { Vec::new() } else { times }
    };
    let series = BTreeMap::from_iter(
        BTreeSet::from_iter(meant.iter().copied()).into_iter().map(|it| (it, series(it))),
    );
    let longest = series.values().map(Vec::len).max().unwrap_or(0);
    let mut files = Vec::new();
    for (at, file) in person.files.iter().enumerate() {
        let times = &series[&meant[at]];
        let age = times
            .iter()
            .position(|it| *it == file.time)
            .filter(|_| file.time.is_some() || rivals.contains(&at));
        if age.is_some() && file.time.is_none() {
            let message =
                "the times leave this attempt out, so it is taken for the latest; give it a row";
            findings.push(
                Finding::warning(Code::EarlierAttempt, message)
                    .at(&file.item.shown)
                    .by(&person.name),
            );
        }
        let shared = 0..if meant[at].is_some() { times.len() } else { longest }.max(1);
        let ages = age.map_or(shared, |it| it..it + 1);
        files.extend(ages.map(|age| Upload { attempt: LATEST - age as u64, ..file.clone() }));
    }
    person.files = files;
}
