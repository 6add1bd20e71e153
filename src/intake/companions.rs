//! The files that a program is built and run with.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::driver::Driver;
use super::item::Kind;
use super::program::Part;
use crate::code::{DataNames, Outline, is_named_as_test};
use crate::text::is_project_file;
use crate::units::MIB;

/// A program's data is copied for every test.
const MOST_DATA: u64 = 64 * MIB;
/// For a file that the program may open, but does not name.
const LARGEST_UNNAMED: u64 = MIB;

/// The search for one program's files.
pub struct Gathering<'a> {
    pub parts: &'a [Part<'a>],
    pub main: usize,
    /// The programs that are for this problem alone.
    pub own: &'a [usize],
    /// The files that are for no other problem.
    pub free: &'a [usize],
    pub driver: Option<&'a Driver<'a>>,
}

/// Of several `util.h`, one for each problem, a file means the nearest.
fn is_nearest(parts: &[Part], at: usize, user: &Part) -> bool {
    let nearness = |part: &Part| {
        (part.shared_folders(user), part.item.folders == user.item.folders, !part.is_draft())
    };
    let part = &parts[at];
    part.is_package()
        || !parts.iter().any(|it| it.item.name == part.item.name && nearness(it) > nearness(part))
}

/// Adds all that the files in `found` name, from the one at `next` on.
pub fn add_named(parts: &[Part], found: &mut Vec<usize>, mut next: usize) {
    let mut rest: Vec<usize> = (0..parts.len()).filter(|at| !found.contains(at)).collect();
    while let Some(&user) = found.get(next).filter(|_| !rest.is_empty()) {
        next += 1;
        let user = &parts[user];
        found.extend(rest.extract_if(.., |at| {
            user.needs(&parts[*at])
                && (user.spells_out(&parts[*at]) || is_nearest(parts, *at, user))
        }));
    }
}

impl Gathering<'_> {
    /// The main file and all the code that it needs.
    pub fn code(&self) -> Vec<usize> {
        let mut found = vec![self.main];
        found.extend(self.own.iter().copied().filter(|&at| self.is_linked(at)));
        found.extend(self.drivers_modules());
        let mut next = 0;
        while next < found.len() {
            add_named(self.parts, &mut found, next);
            next = found.len();
            found.extend(self.definers(&found));
        }
        found.extend(self.manifest(&found));
        found
    }

    fn start(&self) -> &Part<'_> {
        &self.parts[self.main]
    }

    /// A source in or below the main file's folder is linked in even if nothing names it.
    fn is_linked(&self, at: usize) -> bool {
        let (start, part) = (self.start(), &self.parts[at]);
        start.is_linked()
            && at != self.main
            && start.shares_language(part)
            && part.item.folders.starts_with(&start.item.folders)
            && !(start.is_in("go") && part.item.folders != start.item.folders)
            && !part.is_test()
            && !part.has_main()
            && (start.has_main() || self.driver.is_some())
    }

    /// The nearest file of each name that the driver imports.
    fn drivers_modules(&self) -> Vec<usize> {
        let Some(driver) = self.driver else { return Vec::new() };
        let mut modules: Vec<usize> =
            self.free.iter().copied().filter(|&at| driver.imports(&self.parts[at])).collect();
        modules.sort_by_key(|&at| {
            let part = &self.parts[at];
            (part.is_draft(), Reverse(part.shared_folders(self.start())), part.item.folders.len())
        });
        let mut seen = HashSet::from([self.start().module_name()]);
        modules.retain(|&at| seen.insert(self.parts[at].module_name()));
        modules
    }

    /// The sources, wherever they lie, that define what the program uses and lacks.
    fn definers(&self, found: &[usize]) -> Vec<usize> {
        let start = self.start();
        let may_join = |at: &usize| {
            let part = &self.parts[*at];
            start.is_linked()
                && !found.contains(at)
                && part.item.is_program()
                && start.shares_language(part)
                && (part.has_classes() || !part.has_sure_main())
                && !(start.is_in("go") && part.item.folders != start.item.folders)
        };
        let mut others: Vec<usize> = self.free.iter().copied().filter(may_join).collect();
        if others.is_empty() {
            return others;
        }
        let mut whole = Outline::default();
        let contents = found.iter().map(|&at| self.parts[at].content());
        for content in contents.chain(self.driver.map(|it| &it.content)) {
            whole.add(content.outline());
            whole.defined.extend(content.outline().private.iter().cloned());
        }
        others.retain(|&at| whole.lacks(self.parts[at].content().outline()).next().is_some());
        others
    }

    /// The file without which the toolchain would not find the program's packages or modules.
    fn manifest(&self, found: &[usize]) -> Option<usize> {
        let start = self.start();
        let is_spread = found.iter().any(|&at| self.parts[at].item.folders != start.item.folders);
        let is_it = |part: &Part| match &*part.item.name {
            "go.mod" => start.is_in("go") && is_spread,
            "package.json" => {
                start.is_in("javascript") && part.content().text.contains("\"module\"")
            }
            _ => false,
        };
        let above = (0..self.parts.len()).filter(|at| {
            let part = &self.parts[*at];
            start.item.folders.starts_with(&part.item.folders)
                && part.item.is_readable()
                && is_it(part)
        });
        above.max_by_key(|&at| self.parts[at].item.folders.len()).filter(|at| !found.contains(at))
    }

    pub fn data_names(&self, code: &[usize]) -> DataNames {
        let mut names = DataNames::default();
        let contents = code.iter().map(|&at| self.parts[at].content());
        contents.chain(self.driver.map(|it| &it.content)).for_each(|it| names.read(&it.text));
        names
    }

    /// The data files that the program may open, as far as they fit in the problem's code limit.
    pub fn data(&self, code: &[usize], limit: Option<u64>) -> Vec<usize> {
        let is_data = |at: &usize| {
            let item = self.parts[*at].item;
            matches!(item.kind, Kind::Other) && !code.contains(at) && !is_named_as_test(&item.name)
        };
        let mut data: Vec<usize> = (0..self.parts.len()).filter(is_data).collect();
        if data.is_empty() {
            return data;
        }
        let (names, start) = (self.data_names(code), self.start());
        let size = |at: usize| self.parts[at].item.real.metadata().map_or(0, |it| it.len());
        let is_named = |at: usize| names.names(&self.parts[at].item.name);
        data.retain(|&at| {
            let part = &self.parts[at];
            let is_free = self.free.contains(&at);
            match is_named(at) {
                true => is_free || is_nearest(self.parts, at, start),
                false => {
                    is_free
                        && names.may_open(&part.path_from(part.shared_folders(start)))
                        && !is_project_file(&part.item.name)
                        && size(at) <= LARGEST_UNNAMED
                }
            }
        });
        data.sort_by_key(|&at| !is_named(at));
        let used: u64 = code.iter().map(|&at| size(at)).sum();
        let mut room = limit.map_or(MOST_DATA, |it| it.saturating_sub(used).min(MOST_DATA));
        data.retain(|&at| room.checked_sub(size(at)).map(|left| room = left).is_some());
        data
    }
}
