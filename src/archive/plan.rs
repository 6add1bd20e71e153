//! From headers to what will be written where. Nothing here touches the disk.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Decoder;
use super::reader::{Header, Kind};
use super::{ArchiveError, Budget, PassedOver, Policy, Result, paths};
use crate::text::excerpt;

pub struct PlannedFile {
    pub path: String,
    pub size: u64,
    pub executable: bool,
}

/// No path in it is used twice, and each one's parents are among `folders`.
pub struct Plan {
    policy: Policy,
    /// Parents sort before their children.
    pub folders: BTreeSet<String>,
    /// By index among the headers.
    pub files: BTreeMap<usize, PlannedFile>,
    /// Each with the path of its original.
    pub hard_links: Vec<(String, String)>,
    /// Each with its target.
    pub links: Vec<(String, String)>,
    pub passed_over: Vec<PassedOver>,
    pub cost: Budget,
    /// Whatever is not a folder, with its size if it is a file.
    taken: BTreeMap<String, Option<u64>>,
}

pub fn make(headers: Vec<Header>, policy: Policy, budget: Budget) -> Result<Plan> {
    let decoder = Decoder::for_names(headers.iter().map(|header| &header.name[..]));
    let mut plan = Plan {
        policy,
        folders: BTreeSet::new(),
        files: BTreeMap::new(),
        hard_links: Vec::new(),
        links: Vec::new(),
        passed_over: Vec::new(),
        cost: Budget { bytes: 0, entries: 0 },
        taken: BTreeMap::new(),
    };
    for (index, Header { name, kind }) in headers.into_iter().enumerate() {
        let name = decoder.decode(&name);
        let Some(path) = paths::confined(&name) else {
            let why = "would land outside the archive's folder; pack it with relative paths".into();
            return Err(ArchiveError::Entry { name, why });
        };
        let kind = if name.ends_with(['/', '\\']) { Kind::Folder } else { kind };
        let is_top = path.is_empty() && kind == Kind::Folder;
        if is_top || path.split('/').any(|part| part == "__MACOSX") {
            continue;
        }
        if let Err(why) = plan.add(index, &path, kind, &decoder) {
            plan.give_up_on(path, why)?;
        }
        // Folders that are only implied, and hard links, cost more than their headers show.
        plan.cost.entries = (plan.folders.len() + plan.taken.len()) as u64;
        if plan.cost.entries > budget.entries {
            return Err(ArchiveError::TooMany(budget.entries));
        } else if plan.cost.bytes > budget.bytes {
            return Err(ArchiveError::TooLarge(budget.bytes));
        }
    }
    Ok(plan)
}

impl Plan {
    pub fn give_up_on(&mut self, name: String, why: String) -> Result<()> {
        if self.policy == Policy::Whole {
            return Err(ArchiveError::Entry { name, why });
        }
        self.passed_over.push(PassedOver { name, why });
        Ok(())
    }

    fn add(
        &mut self,
        index: usize,
        path: &str,
        kind: Kind,
        decoder: &Decoder,
    ) -> Result<(), String> {
        paths::unfit(path).map_or(Ok(()), Err)?;
        let parents = || path.match_indices('/').map(|(end, _)| &path[..end]);
        if let Some(parent) = parents().find(|parent| self.taken.contains_key(*parent)) {
            let parent = excerpt(parent.as_bytes(), 200);
            return Err(format!("lies below `{parent}`, which is a file or a link; pack it again"));
        }
        if self.taken.contains_key(path) || (kind != Kind::Folder && self.folders.contains(path)) {
            return Err("is in the archive twice; pack it again with one of them".into());
        }
        let is_folder = kind == Kind::Folder;
        let size = match kind {
            Kind::Unusable(why) => return Err(why),
            Kind::Folder => None,
            Kind::File { size, executable } => {
                self.files.insert(index, PlannedFile { path: path.to_owned(), size, executable });
                Some(size)
            }
            Kind::HardLink(original) => {
                let original = paths::confined(&decoder.decode(&original)).unwrap_or_default();
                let size = self.taken.get(&original).copied().flatten();
                let size = size.ok_or("is a hard link to no file of the archive; pack it again")?;
                self.hard_links.push((path.to_owned(), original));
                Some(size)
            }
            Kind::Link(_) if self.policy == Policy::Salvage => {
                return Err("is a symbolic link; pack the file itself".into());
            }
            Kind::Link(target) => {
                let target = decoder.decode(&target);
                let inside = paths::link_target(path, &target).ok_or_else(|| {
                    let target = excerpt(target.as_bytes(), 200);
                    format!("links to `{target}`, which may be outside the archive; pack the file itself")
                })?;
                self.links.push((path.to_owned(), inside));
                None
            }
        };
        self.folders.extend(parents().chain(is_folder.then_some(path)).map(str::to_owned));
        if !is_folder {
            self.taken.insert(path.to_owned(), size);
        }
        self.cost.bytes = self.cost.bytes.saturating_add(size.unwrap_or(0));
        Ok(())
    }
}
