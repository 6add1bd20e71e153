//! Telling how a download is laid out.

use std::collections::{BTreeMap, BTreeSet};

use clap::ValueEnum;

use super::Request;
use super::course::{self, Label};
use super::files::Download;
use super::gradescope::is_metadata;
use super::item::Item;
use super::names::{Problems, is_generic};
use super::whole::is_one_program;
use crate::model::{Code, Finding, Result, Stop};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Layout {
    /// A folder or archive for each contestant; with one problem, a file will do
    ByContestant,
    /// A folder for each problem, and in it a file or folder for each contestant
    ByProblem,
    /// Moodle's "Download all submissions"
    Moodle,
    /// Canvas's "Download Submissions"
    Canvas,
    /// Blackboard's "Assignment File Download"
    Blackboard,
    /// Brightspace's download of a submission folder
    Brightspace,
    /// Gradescope's "Export Submissions"
    Gradescope,
    /// GitHub Classroom's repositories
    Classroom,
    /// All of it is one contestant's work
    Single,
}

/// Those that label each name, with the plainest labels last.
pub const SITES: [Layout; 4] =
    [Layout::Moodle, Layout::Blackboard, Layout::Brightspace, Layout::Canvas];

impl Layout {
    fn word(self) -> String {
        self.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
    }

    fn shape(self) -> &'static str {
        match self {
            Self::ByContestant => "a folder or file for each contestant",
            Self::ByProblem => {
                "a folder for each problem, with a file or folder for each contestant"
            }
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Blackboard => "a Blackboard download",
            Self::Brightspace => "a Brightspace download",
            Self::Gradescope => "a Gradescope export",
            Self::Classroom => "a GitHub Classroom repository for each contestant",
            Self::Single => "one contestant's work",
        }
    }

    pub(super) fn statement(self, download: &Download) -> String {
        let place = match &download.titles[1..] {
            [] => String::new(),
            wrappers => format!(", inside `{}`", wrappers.join("/")),
        };
        format!("the layout is {}: {}{place}", self.word(), self.shape())
    }

    pub(super) fn is_site(self) -> bool {
        self == Self::Gradescope || SITES.contains(&self)
    }

    pub(super) fn label(self, name: &str) -> Option<Label<'_>> {
        match self {
            Self::Moodle => course::moodle(name),
            Self::Canvas => course::canvas(name),
            Self::Blackboard => course::blackboard(name),
            Self::Brightspace => course::brightspace(name),
            _ => None,
        }
    }
}

/// Takes off the folders that only wrap the rest, and tells the layout of what is left.
pub fn settle(download: &mut Download, request: &Request, problems: &Problems) -> Result<Layout> {
    while let Some(wrapper) = wrapper(download, request.layout, problems) {
        let beside = download.items.extract_if(.., |it| it.folders.is_empty());
        download.outside.extend(beside);
        download.items.iter_mut().for_each(|it| drop(it.folders.remove(0)));
        download.items.retain(|it| !it.top().is_empty());
        download.titles.push(wrapper);
    }
    let refuse = |why: String| Stop::from(Finding::error(Code::Layout, why).at(request.path));
    if let Some(layout) = request.layout {
        let fits = |it: &Item| {
            layout.label(it.top()).is_some() || (layout == Layout::Gradescope && is_metadata(it, 0))
        };
        if layout.is_site() && !download.items.iter().any(fits) {
            let shape = layout.shape();
            return Err(refuse(format!(
                "no name here is like those in {shape}; leave --layout out"
            )));
        }
        return Ok(layout);
    }
    match candidates(download, problems)[..] {
        [layout] => Ok(layout),
        [] => Err(refuse(format!(
            "nothing here is laid out as <contestant>/<problem> or <problem>/<contestant> for these \
             problems (`{}` is not); name the one problem with --problem, or give --layout \
             by-contestant, by-problem or single",
            download.items.iter().find(|it| it.is_program()).unwrap_or(&download.items[0]).shown
        ))),
        ref several => {
            let choice = |it: &Layout| format!("--layout {} ({})", it.word(), it.shape());
            let choices: Vec<String> = several.iter().map(choice).collect();
            Err(refuse(format!("the layout is in doubt; choose {}", choices.join(" or "))))
        }
    }
}

/// The names of the outermost folders, below any that holds the whole download.
pub fn top_folders(request: &Request) -> Result<BTreeSet<String>> {
    let items = super::files::list(request)?.items;
    let at_depth = |depth: usize| {
        BTreeSet::from_iter(
            items
                .iter()
                .filter(|it| it.is_program())
                .filter_map(|it| it.folders.get(depth).cloned()),
        )
    };
    let is_wrapper = |depth: &usize| at_depth(*depth).len() == 1 && at_depth(depth + 1).len() > 1;
    Ok(at_depth((0..).take_while(is_wrapper).count()))
}

fn is_work(item: &Item, problems: &Problems) -> bool {
    item.is_program() || problems.all.iter().any(|it| it.takes_output(&item.name))
}

/// The names at one depth that hold work.
fn names_at<'a>(
    items: impl IntoIterator<Item = &'a Item>,
    depth: usize,
    problems: &Problems,
) -> BTreeSet<&'a str> {
    items.into_iter().filter(|it| is_work(it, problems)).filter_map(|it| it.part(depth)).collect()
}

/// Whether the names at this depth are mostly those of problems, or of the parts of a program.
fn is_one_persons(items: &[Item], depth: usize, problems: &Problems) -> bool {
    let names = names_at(items, depth, problems);
    let is_part = |name: &str| {
        problems.called(name).is_some()
            || is_generic(name)
            || problems.all.iter().any(|it| it.takes_output(name))
    };
    let parts = names.iter().filter(|it| is_part(it)).count();
    parts > 0 && parts * 2 >= names.len()
}

/// Whether these look like `<problem>/<contestant>` from this depth.
fn holds_contestants(items: &[Item], depth: usize, problems: &Problems) -> bool {
    let is_below =
        |it: &&Item| it.folders.get(depth).is_some_and(|it| problems.exactly(it).is_some());
    let inner: Vec<Item> = items.iter().filter(is_below).cloned().collect();
    !names_at(&inner, depth + 1, problems).is_empty()
        && !is_one_persons(&inner, depth + 1, problems)
}

fn wrapper(download: &Download, layout: Option<Layout>, problems: &Problems) -> Option<String> {
    let items = &download.items[..];
    let name = items.iter().find_map(|it| it.folders.first())?;
    let is_site = |name: &str| SITES.iter().any(|it| it.label(name).is_some());
    let is_beside = |it: &Item| match it.folders.first() {
        Some(folder) => folder != name,
        None if is_metadata(it, 0) => true,
        None => is_work(it, problems) || is_site(&it.name) || !it.is_readable(),
    };
    if layout == Some(Layout::Single) || is_site(name) || items.iter().any(is_beside) {
        return None;
    }
    let inner = || items.iter().filter(|it| !it.folders.is_empty());
    let is_problem = problems.exactly(name).is_some();
    let is_sites = |it: &Item| is_metadata(it, 1) || is_site(it.folders.get(1).unwrap_or(&it.name));
    let wraps = if inner().any(is_sites) {
        true
    } else if layout == Some(Layout::ByProblem) {
        !is_problem && inner().any(|it| it.folders.len() > 1)
    } else if is_problem && !problems.is_one() {
        false
    } else if holds_contestants(items, 1, problems) {
        layout.is_none()
    } else {
        let is_lone_file = || {
            inner().all(|it| it.folders.len() == 1)
                && !is_problem
                && inner().filter_map(|it| it.part(1)).collect::<BTreeSet<_>>().len() == 1
        };
        !names_at(items, 1, problems).is_empty()
            && !is_one_persons(items, 1, problems)
            && !is_lone_file()
            && !is_one_program(items, 1)
    };
    wraps.then(|| name.clone())
}

/// The layouts that the names speak for.
fn candidates(download: &Download, problems: &Problems) -> Vec<Layout> {
    use Layout::{ByContestant, ByProblem, Canvas, Classroom, Single};
    let items = &download.items[..];
    if items.iter().any(|it| is_metadata(it, 0)) {
        return vec![Layout::Gradescope];
    }
    let is_weighty = |it: &&Item| !it.folders.is_empty() || is_work(it, problems);
    let tops: BTreeSet<&str> = items.iter().map(Item::top).collect();
    let weighty: BTreeSet<&str> = items.iter().filter(is_weighty).map(Item::top).collect();
    for site in SITES {
        let named = tops.iter().filter(|it| site.label(it).is_some()).count();
        let others = weighty.iter().filter(|it| site.label(it).is_none()).count();
        match named {
            0 => {}
            _ if named >= others => return vec![site],
            // Its names are plain enough to come about by chance.
            _ if site == Canvas => {}
            _ => return vec![site, ByContestant],
        }
    }
    let mut folders: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in items.iter().filter(|it| !it.folders.is_empty()) {
        folders.entry(item.top()).or_default().push(item);
    }
    if folders.is_empty() && names_at(items, 0, problems).len() <= 1 && tops.len() == 1 {
        return vec![Single];
    }
    let names_problem = |item: &&Item| {
        let mut parts = (1..=item.folders.len()).filter_map(|depth| item.part(depth));
        parts.any(|it| problems.called(it).is_some())
            || problems.all.iter().any(|it| it.takes_output(&item.name))
    };
    let (of_problems, others): (Vec<_>, Vec<_>) =
        folders.iter().partition(|(name, _)| problems.exactly(name).is_some());
    let of_people = others.iter().filter(|(_, items)| items.iter().any(names_problem)).count();
    if holds_contestants(items, 0, problems) {
        let names = |side: &[(&&str, &Vec<&Item>)]| -> BTreeSet<String> {
            let items = side.iter().flat_map(|it| it.1.iter().copied());
            names_at(items, 1, problems).into_iter().map(str::to_lowercase).collect()
        };
        // Other folders with the same people in them are problems that were not asked for.
        let are_problems =
            others.len() <= of_problems.len() || !names(&others).is_disjoint(&names(&of_problems));
        let has_loose_work = items.iter().any(|it| it.folders.is_empty() && is_work(it, problems));
        return match of_people == 0 && are_problems && !(has_loose_work && of_problems.len() == 1) {
            true => vec![ByProblem],
            false => vec![ByContestant, ByProblem],
        };
    }
    if problems.is_one() && is_one_program(items, 0) {
        return vec![Single];
    }
    if of_people == 0 && is_one_persons(items, 0, problems) {
        let names = names_at(items, 0, problems);
        let is_crossed = of_problems.iter().flat_map(|it| it.1).any(|item| {
            item.part(1)
                .and_then(|it| problems.exactly(it))
                .is_some_and(|it| Some(it) != problems.exactly(item.top()))
        });
        return match is_crossed {
            true => vec![ByContestant, ByProblem, Single],
            false if problems.is_one() && names.len() > 1 && items.iter().any(Item::is_program) => {
                vec![ByContestant, Single]
            }
            false => vec![Single],
        };
    }
    let fits_loosely = |item: &Item| {
        (1..=item.folders.len())
            .filter_map(|it| item.part(it))
            .any(|it| problems.fitting(it).is_some())
    };
    let is_nameless = of_people == 0 && !problems.is_one() && !items.iter().any(fits_loosely);
    if is_nameless && items.iter().any(|it| is_work(it, problems)) {
        return Vec::new();
    }
    let is_classroom = assignment(download, problems)
        .is_some_and(|(_, is_sure)| is_sure || (download.has_repositories && folders.len() > 1));
    vec![if is_classroom { Classroom } else { ByContestant }]
}

/// The start that GitHub Classroom gave every folder, and whether it surely is that.
pub fn assignment(download: &Download, problems: &Problems) -> Option<(String, bool)> {
    let folders = download.items.iter().filter_map(|it| it.folders.first().map(String::as_str));
    let folders = Vec::from_iter(folders.collect::<BTreeSet<_>>());
    let titles = download.titles.iter().chain(problems.all.iter().map(|it| &it.name));
    let titles: Vec<&str> = titles.map(String::as_str).collect();
    course::assignment(&folders, &titles).map(|(start, is_sure)| (start.to_owned(), is_sure))
}
