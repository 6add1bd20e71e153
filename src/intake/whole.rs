//! Telling the parts of one program from the work of several people, by what the files say.

use std::collections::BTreeSet;

use super::item::{Item, Kind};
use super::owners::Upload;
use super::program::Part;

/// More sources than this are taken for a class without being read.
const MOST_SOURCES: usize = 100;

/// Whether a project file lies at this depth, or most names there only serve another one.
pub fn is_one_program(items: &[Item], depth: usize) -> bool {
    // Not those that an editor makes on merely opening a folder, as a teacher's may have.
    const PROJECTS: [&str; 6] = [".dev", ".cbp", ".csproj", ".vcxproj", ".lpi", "go.mod"];
    if items
        .iter()
        .any(|it| it.folders.len() == depth && PROJECTS.iter().any(|end| it.name.ends_with(end)))
    {
        return true;
    }
    let sources = Vec::from_iter(items.iter().filter(|it| {
        (it.language().is_some() || matches!(it.kind, Kind::Header))
            && it.part(depth).is_some_and(|it| !it.starts_with("test_"))
    }));
    let names = BTreeSet::from_iter(sources.iter().map(|it| it.part(depth)));
    if names.len() < 2 || sources.len() > MOST_SOURCES {
        return false;
    }
    let files = Vec::from_iter(sources.into_iter().map(|it| Upload::new(it.clone(), None)));
    let parts = Vec::from_iter(files.iter().map(Part::new));
    let mains = Vec::from_iter(parts.iter().filter(|it| it.has_main()));
    let serves = |part: &&Part| {
        let is_user = |user: &Part| {
            let has_own = |it: &Part| {
                it.item.part(depth) == user.item.part(depth) && it.item.name == part.item.name
            };
            let is_linked = user.is_linked()
                && user.shares_language(part)
                && user.content().outline().lacks(part.content().outline()).next().is_some();
            (if user.is_linked() {
                (is_linked || user.needs(part)) && mains.len() == 1
            } else {
                user.needs(part)
            }) && !parts.iter().any(has_own)
        };
        !part.has_main() && parts.iter().any(is_user)
    };
    let serving = BTreeSet::from_iter(parts.iter().filter(serves).map(|it| it.item.part(depth)));
    serving.len() * 2 >= names.len()
}
