//! Grading a class: who handed in what, their results, and their marks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::{Context, catalog};
use super::hack::Hack;
use super::judging::Needs;
use super::saved::read_results;
use super::selection::Selection;
use super::similar::Comparing;
use crate::batch::{self, Share};
use crate::dates::Clock;
use crate::format::Located;
use crate::intake::{self, Intake, Layout, Sheets, Wanted};
use crate::marks::{self, Scheme};
use crate::model::{
    Code, Event, Finding, Level, Problem, ProblemSummary, Result, Results, Stop, Verdict,
};
use crate::store::Cache;

use crate::upload::GradeSheet;

const MANY_ENTRIES: usize = 10;

#[derive(Debug)]
pub struct Grade {
    pub submissions: PathBuf,
    pub problems: Vec<String>,
    pub layout: Option<Layout>,
    pub sheets: Sheets,
    /// The sheet that is to take the marks.
    pub upload: Option<Arc<GradeSheet>>,
    pub time_zone: Option<String>,
    /// What is said of the settings that were not typed.
    pub settings: Option<Finding>,
    /// With none, everyone.
    pub contestants: Vec<String>,
    pub scheme: Scheme,
    pub reveal: Selection,
    /// Earlier results, to list the grades that differ.
    pub since: Option<PathBuf>,
    pub shard: Option<Share>,
    pub dry_run: bool,
    pub hack: Option<Hack>,
    pub similar: Option<Comparing>,
}

impl Grade {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let events = context.events;
        self.settings.iter().for_each(|it| context.say(it.clone()));
        let old = self.since.as_deref().map(read_grades).transpose()?;
        let clock = Clock::new(self.time_zone.as_deref()).map_err(Stop::usage)?;
        let scratch = Cache::open().and_then(|cache| cache.scratch()).map_err(Stop::judge)?;
        let is_elsewhere = |name: &str| {
            let found = context.set.find(&[name.to_owned()]);
            matches!(&found[..], [Ok(only)] if only.name.eq_ignore_ascii_case(name))
        };
        let request = intake::Request {
            path: &self.submissions,
            problems: &[],
            layout: self.layout,
            sheets: &self.sheets,
            every_attempt: !self.scheme.attempts.is_latest(),
            clock: &clock,
            needs_times: false,
            is_elsewhere: &is_elsewhere,
            languages: &catalog(&context.set)?,
            scratch: &scratch,
        };
        let (mut problems, mut columns) =
            context.load_columns(self.find_problems(context, request));
        if problems.is_empty() {
            return Ok(());
        }
        self.reveal.check(&problems)?;
        let is_revealed = self.reveal.matcher();
        let tests = problems.iter_mut().flat_map(|it| &mut it.tests);
        tests.for_each(|it| it.revealed = is_revealed(it));
        // They decide what each problem is out of.
        problems.iter_mut().for_each(|it| context.terms.overrides.apply(it));
        let mut scheme =
            self.scheme.fit(&columns, &problems, &clock, &is_elsewhere).map_err(Stop::usage)?;

        let loaded = |name: &str| problems.iter().find(|problem| problem.name == name);
        let wanted: Vec<_> = columns.iter().map(|name| Wanted::new(name, loaded(name))).collect();
        let needs_times = scheme.has_deadline();
        let request = intake::Request { problems: &wanted, needs_times, ..request };
        let mut found = intake::find(&request)?;
        // Rarity is that in the whole class, whoever is graded.
        let comparing = self
            .similar
            .as_ref()
            .map(|it| {
                Ok::<_, Stop>((it, it.background(context, &request, &problems)?, found.clone()))
            })
            .transpose()?;
        if let Some(sheet) = &self.upload {
            found.findings.extend(sheet.lend_scale(&mut scheme, &found.contestants)?);
            match sheet.check_scale(scheme.most()) {
                Some(misfit) if misfit.level == Level::Error => return Err(misfit.into()),
                remark => found.findings.extend(remark),
            }
        }
        let record_scheme = || {
            let findings = scheme.record(&mut events.results.lock());
            findings.into_iter().for_each(|finding| context.say(finding));
        };
        self.keep_chosen(&mut found)?;
        if let Some(share) = self.shard {
            let (shard, own) =
                share.of_class(&columns, &problems, &found.contestants, &found.entries);
            events.emit(Event::Shard(shard));
            keep(&mut found, |name| own.has(name));
        }
        let Intake { mut contestants, entries, findings, .. } = found;
        findings.into_iter().for_each(|finding| context.say(finding));
        if !self.dry_run {
            for name in without_chosen_tests(&context.terms.tests, &problems)? {
                let message = "--test chooses none of this problem's tests, so it is left out";
                context.say(Finding::note(Code::NoChosenTests, message).of(&name));
                columns.retain(|it| *it != name);
                contestants.iter_mut().for_each(|it| it.unjudged.retain(|it| *it != name));
            }
        }
        let announce =
            || contestants.iter().for_each(|it| events.emit(Event::Contestant(it.clone())));

        if self.dry_run {
            announce();
            for name in columns {
                let summary = loaded(&name).map(batch::summary);
                events.emit(Event::Problem(
                    summary.unwrap_or(ProblemSummary { name, ..Default::default() }),
                ));
            }
            for entry in &entries {
                let verdict = if entry.fault.is_some() { Verdict::Je } else { Verdict::Skip };
                events.emit(batch::unjudged(entry, verdict, entry.fault.as_deref().unwrap_or("")));
            }
            record_scheme();
            return Ok(());
        }
        let needs =
            Needs { builds_many: entries.len() >= MANY_ENTRIES, class: true, ..Needs::TIMED };
        context.judge(problems, needs, |session, problems| {
            announce();
            if !batch::grade(session, &columns, problems, &contestants, &entries) {
                context.report(Stop(Vec::new()));
            }
            self.hack.iter().for_each(|it| it.perform(context, session, problems, &entries));
            Ok(())
        })?;

        record_scheme();
        if let Some((comparing, background, class)) = comparing {
            comparing.perform(context, &class, &request, &background, &self.contestants);
        }
        let results = events.results.lock();
        let mut findings = marks::identical_findings(&results);
        findings.extend(marks::shared_failures(&results));
        findings.extend(marks::prompts(&results));
        if let Some(old) = old.filter(|_| !context.cancel.is_requested()) {
            findings.extend(marks::changes(&old, &results));
        }
        drop(results);
        findings.into_iter().for_each(|finding| context.say(finding));
        Ok(())
    }

    /// The subfolders of a tests folder are problems, not groups, if the hand-ins are named after them.
    fn find_problems(&self, context: &Context, request: intake::Request) -> Vec<Result<Located>> {
        let found = context.search(&self.problems);
        let [Ok(whole)] = &found[..] else { return found };
        let parts = context.set.parts_of(whole);
        let wanted = Vec::from_iter(parts.iter().map(|it| Wanted::new(&it.name, None)));
        if parts.is_empty()
            || !intake::are_named_after(&intake::Request { problems: &wanted, ..request })
        {
            return found;
        }
        let message = "each folder of tests is a problem, since the hand-ins are named after them; \
                       to make them the groups of one, put a problem.toml here";
        context.say(Finding::note(Code::SplitProblem, message).at(whole.source()));
        parts.into_iter().map(Ok).collect()
    }

    fn keep_chosen(&self, found: &mut Intake) -> Result<()> {
        found.check_names(&self.contestants)?;
        keep(found, |name| {
            self.contestants.is_empty() || self.contestants.iter().any(|it| it == name)
        });
        Ok(())
    }
}

fn without_chosen_tests(tests: &Selection, problems: &[Problem]) -> Result<Vec<String>> {
    tests.check(problems)?;
    let is_chosen = tests.matcher();
    let lacks = |it: &&Problem| !tests.0.is_empty() && !it.tests.iter().any(&is_chosen);
    Ok(problems.iter().filter(lacks).map(|it| it.name.clone()).collect())
}

fn read_grades(path: &Path) -> Result<Results> {
    let message = "this holds no grades; give one from `judge grade --json`";
    let grades = Some(read_results(path)?).filter(|it| !it.contestants.is_empty());
    grades.ok_or_else(|| Stop::from(Finding::error(Code::Usage, message).at(path)))
}

fn keep(found: &mut Intake, is_kept: impl Fn(&str) -> bool) {
    found.contestants.retain(|it| is_kept(&it.name));
    found.entries.retain(|it| is_kept(&it.contestant));
    found.findings.retain(|it| it.contestant.as_deref().is_none_or(&is_kept));
}
