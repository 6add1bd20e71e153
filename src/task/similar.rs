//! Comparing a class's hand-ins with each other, and with earlier work.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::context::{Context, catalog};
use super::machine::physical_cores;
use crate::archive::archive_stem;
use crate::dates::Clock;
use crate::intake::{self, Intake, Layout, Sheets, Wanted};
use crate::language::Catalog;
use crate::model::{Code, Document, Entry, Event, Finding, Level, Problem, Result, Stop, Verdict};
use crate::similar::{self, Class, Work, read_sources};
use crate::store::Cache;
use crate::text::{file_name, key, nearest, suggest};
use crate::threads::map_on_threads;

/// How hand-ins are compared, by `similar` and by `grade`.
#[derive(Debug)]
pub struct Comparing {
    pub starter: Vec<PathBuf>,
    pub prior: Vec<PathBuf>,
    pub min_similarity: Option<f64>,
}

#[derive(Debug)]
pub struct Similar {
    pub submissions: PathBuf,
    /// Problems, or only their names.
    pub problems: Vec<String>,
    pub layout: Option<Layout>,
    pub sheets: Sheets,
    /// Only pairs with one of these. With none, all.
    pub contestants: Vec<String>,
    pub comparing: Comparing,
}

/// The works for one problem.
struct Pile {
    problem: String,
    works: Vec<Work>,
    prior: Vec<Work>,
}

/// What a class is compared with.
pub(super) struct Background {
    starter: Vec<Vec<Document>>,
    /// Each with its problem.
    prior: Vec<(String, Work)>,
}

fn download_name(path: &Path) -> String {
    let name = file_name(&path.canonicalize().unwrap_or(path.to_owned())).into_owned();
    archive_stem(&name).unwrap_or(&name).to_owned()
}

fn threads(context: &Context) -> usize {
    context.runtime.jobs.map_or_else(physical_cores, usize::from)
}

fn sources(path: &Path, shown: &str, languages: &Catalog) -> (Vec<Document>, Vec<Finding>) {
    read_sources(path, shown, &|name| languages.of_file(name).is_some())
}

/// For each entry that has sources, its work.
fn works<'e>(
    context: &Context,
    entries: &[&'e Entry],
    languages: &Catalog,
) -> Vec<(&'e Entry, Work)> {
    let read = map_on_threads(threads(context), entries.len(), |at| match &entries[at] {
        Entry { fault: Some(why), program, .. } => (
            Vec::new(),
            vec![
                Finding::warning(Code::NotCompared, format!("not compared: {why}"))
                    .at(&program.name),
            ],
        ),
        Entry { program, .. } => sources(&program.path, &program.name, languages),
    });
    let work = |(entry, (sources, findings)): (&&'e Entry, (Vec<Document>, Vec<Finding>))| {
        if sources.is_empty() && findings.iter().all(|it| it.level == Level::Note) {
            context.say(
                Finding::warning(Code::NotCompared, "not compared: it holds no source")
                    .at(&entry.program.name),
            );
        }
        findings.into_iter().for_each(|it| context.say(it));
        (!sources.is_empty())
            .then(|| (*entry, Work { owner: entry.contestant.clone(), sources, ..Work::default() }))
    };
    entries.iter().zip(read).filter_map(work).collect()
}

impl Comparing {
    /// Reads the starter code and the earlier work as `request` reads the class.
    pub(super) fn background(
        &self,
        context: &Context,
        request: &intake::Request,
        problems: &[Problem],
    ) -> Result<Background> {
        let request = intake::Request {
            sheets: &Sheets::default(),
            every_attempt: false,
            needs_times: false,
            ..*request
        };
        let attached = problems.iter().filter_map(|it| it.attachments.as_deref());
        let starter = attached.map(|it| sources(it, "", request.languages).0).collect();
        let mut background = Background { starter, prior: Vec::new() };
        let find = |flag: &str, request: &intake::Request| {
            let in_flag =
                |it: Finding| Finding { message: format!("{flag}: {}", it.message), ..it };
            let found = intake::find(request)
                .map_err(|stop| Stop(stop.0.into_iter().map(in_flag).collect()))?;
            let found_works = works(context, &Vec::from_iter(&found.entries), request.languages);
            if found_works.is_empty() {
                let message =
                    format!("{flag}: no source here is for the problems that are compared");
                return Err(Stop::from(
                    Finding::error(Code::NoSubmissions, message).at(request.path),
                ));
            }
            let lost = found
                .findings
                .iter()
                .filter(|it| it.level == Level::Warning && it.code != Code::NotJudged);
            lost.for_each(|it| context.say(in_flag(Finding { contestant: None, ..it.clone() })));
            Ok(Vec::from_iter(
                found_works.into_iter().map(|(entry, work)| (entry.problem.clone(), work)),
            ))
        };
        for path in &self.starter {
            let whole = intake::Request {
                path,
                problems: &[Wanted::anything("starter")],
                layout: Some(Layout::Single),
                ..request
            };
            background
                .starter
                .extend(find("starter code", &whole)?.into_iter().map(|it| it.1.sources));
        }
        for path in &self.prior {
            let found = find("earlier work", &intake::Request { path, layout: None, ..request })?;
            let name = download_name(path);
            let named = |(problem, work): (String, Work)| {
                (problem, Work { owner: format!("{name}/{}", work.owner), ..work })
            };
            background.prior.extend(found.into_iter().map(named));
        }
        Ok(background)
    }

    /// One work for each team and problem: the attempt that counts, with what it printed if it was judged.
    fn piles(
        context: &Context,
        class: &Intake,
        request: &intake::Request,
        background: &Background,
    ) -> Vec<Pile> {
        let results = context.events.results.lock();
        let judged = results
            .results
            .iter()
            .filter_map(|it| Some(((it.contestant.clone()?, it.problem.clone(), it.attempt?), it)));
        let judged: HashMap<_, _> = judged.collect();
        let team = |entry: &Entry| class.teams.get(&entry.contestant);
        let result = |entry: &Entry| {
            judged.get(&(entry.contestant.clone(), entry.problem.clone(), entry.attempt)).copied()
        };
        let mut seen = HashSet::new();
        let counted = class.entries.iter().filter(|entry| {
            result(entry).map_or(entry.attempt == entry.attempts, |it| !it.superseded)
                && team(entry)
                    .is_none_or(|team| seen.insert((team, &entry.problem, &entry.program.name)))
        });
        let counted = Vec::from_iter(counted);
        let wrong_outputs = |entry: &Entry| {
            let wrong = result(entry)
                .into_iter()
                .flat_map(|it| &it.tests)
                .filter(|it| it.verdict == Verdict::Wa);
            let printed = wrong.filter_map(|it| {
                Some(Document { name: it.name.clone(), text: it.output.clone()? })
            });
            Vec::from_iter(printed.filter(|it| !it.text.trim().is_empty()))
        };
        let mut outputs: HashMap<_, _> =
            counted.iter().map(|it| ((&it.contestant, &it.problem), wrong_outputs(it))).collect();
        drop(results);

        let pile = |wanted: &Wanted| {
            let prior =
                background.prior.iter().filter(|it| it.0 == wanted.name).map(|it| it.1.clone());

            Pile { problem: wanted.name.clone(), works: Vec::new(), prior: prior.collect() }
        };
        let mut piles = Vec::from_iter(request.problems.iter().map(pile));
        for (entry, work) in works(context, &counted, request.languages) {
            let wrong_outputs =
                outputs.remove(&(&entry.contestant, &entry.problem)).unwrap_or_default();
            if let Some(pile) = piles.iter_mut().find(|it| it.problem == entry.problem) {
                pile.works.push(Work { team: team(entry).cloned(), wrong_outputs, ..work });
            }
        }
        piles
    }

    /// `chosen` are the contestants whose pairs are wanted, if not all.
    pub(super) fn perform(
        &self,
        context: &Context,
        class: &Intake,
        request: &intake::Request,
        background: &Background,
        chosen: &[String],
    ) {
        let mut piles = Self::piles(context, class, request, background);
        if let ([whole], [wanted]) = (&mut piles[..], request.problems)
            && wanted.is_anything
        {
            piles = by_exercise(context, whole);
        }
        let teams = Vec::from_iter(chosen.iter().filter_map(|it| class.teams.get(it)));
        let is_wanted = |work: &Work| {
            chosen.is_empty()
                || chosen.contains(&work.owner)
                || work.team.as_ref().is_some_and(|it| teams.contains(&it))
        };
        let (mut all, mut pairs) = (Vec::new(), Vec::new());
        piles.retain(|it| !it.works.is_empty());
        for Pile { problem, works, prior } in
            piles.iter().take_while(|_| !context.cancel.is_requested())
        {
            let class = Class {
                problem,
                works,
                prior,
                starter: &background.starter,
                min_similarity: self.min_similarity.unwrap_or(similar::THRESHOLD),
                is_wanted: &is_wanted,
                threads: threads(context),
            };
            let (compared, own) = similar::compare(&class);

            similar::cautions(&class, &compared, &own)
                .into_iter()
                .for_each(|it| context.say(it.of(problem)));
            all.push(compared);
            pairs.extend(own);
        }
        pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        context.events.emit(Event::Similar(all, pairs));
    }
}

fn by_exercise(context: &Context, whole: &mut Pile) -> Vec<Pile> {
    let names = similar::exercises(&whole.works);
    let works = std::mem::take(&mut whole.works);
    let prior = Vec::from_iter(
        std::mem::take(&mut whole.prior).into_iter().flat_map(|it| similar::separated(it, &names)),
    );
    let pile =
        |problem: &String| Pile { problem: problem.clone(), works: Vec::new(), prior: Vec::new() };
    if names.is_empty() {
        return vec![Pile { works, prior, ..pile(&whole.problem) }];
    }
    context.say(match names.len() > 2 * works.len() {
        true => Finding::warning(Code::SplitProblem, "each hand-in holds many programs; if the outermost folders are problems and not contestants, give --layout by-problem"),
        false => Finding::note(Code::SplitProblem, format!("each hand-in holds several programs, which are compared apart: {}", names.join(", "))),
    });
    let mut piles = Vec::from_iter(names.iter().chain([&"other files".to_owned()]).map(pile));
    for (work, is_prior) in
        works.iter().map(|it| (it, false)).chain(prior.iter().map(|it| (it, true)))
    {
        for (pile, part) in piles
            .iter_mut()
            .zip(similar::divided(work, &names))
            .filter(|it| !it.1.sources.is_empty())
        {
            if is_prior { pile.prior.push(part) } else { pile.works.push(part) }
        }
    }
    piles
}

impl Similar {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let request = intake::Request {
            path: &self.submissions,
            problems: &[],
            layout: self.layout,
            sheets: &self.sheets,
            every_attempt: false,
            clock: &Clock::new(None).map_err(Stop::usage)?,
            needs_times: false,
            is_elsewhere: &|_| false,
            languages: &catalog(&context.set)?,
            scratch: &Cache::open().and_then(|cache| cache.scratch()).map_err(Stop::judge)?,
        };
        let (mut problems, mut wanted) = (Vec::new(), Vec::new());
        for name in &self.problems {
            let found =
                Vec::from_iter(context.set.find(std::slice::from_ref(name)).into_iter().flatten());
            if found.is_empty() && name.contains('/') {
                return Err(Finding::error(
                    Code::UnknownProblem,
                    "there is no problem here; give its folder, or only its name",
                )
                .at(name)
                .into());
            }
            wanted.extend(found.is_empty().then(|| Wanted::new(name, None)));
            for located in found {
                let problem = context.set.load(&located).ok();
                wanted.push(Wanted::new(&located.name, problem.as_ref()));
                problems.extend(problem);
            }
        }
        if wanted.is_empty() && self.layout == Some(Layout::ByProblem) {
            wanted.extend(intake::top_folders(&request)?.iter().map(|it| Wanted::anything(it)));
        }
        if wanted.is_empty() {
            wanted.push(Wanted::anything(&download_name(&self.submissions)));
        }
        let request = intake::Request { problems: &wanted, ..request };
        let background = self.comparing.background(context, &request, &problems)?;
        let class = intake::find(&request)?;
        class.check_names(&self.contestants)?;
        if let ([name], []) = (&self.problems[..], &problems[..])
            && class.findings.iter().any(|it| it.code == Code::TwoCandidates)
            && !class.entries.iter().any(|it| key(&it.program.name).contains(&key(name)))
        {
            let stems = class
                .findings
                .iter()
                .filter_map(|it| Path::new(it.path.as_ref()?).file_stem()?.to_str());
            let advice = suggest(nearest(name, stems), "leave --problem out");
            return Err(Stop::usage(format!("no program here is named after `{name}`; {advice}")));
        }
        class.findings.iter().for_each(|it| context.say(it.clone()));
        self.comparing.perform(context, &class, &request, &background, &self.contestants);
        Ok(())
    }
}
