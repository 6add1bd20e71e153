//! A tests folder whose subfolders could be problems as well as groups.

use super::loose::{has_rules, is_home_of_tests, is_tests_folder, names_pair};
use super::package::entries;
use super::select::Located;
use super::set::ProblemSet;

impl ProblemSet {
    /// A problem for each subfolder of its tests. There are none if anything but their place says
    /// that they belong together.
    pub fn parts_of(&self, problem: &Located) -> Vec<Located> {
        self.parts_if_any(problem).filter(|it| it.len() > 1).unwrap_or_default()
    }

    fn parts_if_any(&self, problem: &Located) -> Option<Vec<Located>> {
        let inside = entries(&problem.found.folder)
            .ok()
            .filter(|it| !has_rules(it) && !problem.found.is_suite())?;
        let mut homes = inside.iter().filter(|it| is_home_of_tests(&it.name) && it.path.is_dir());
        let home = homes.next().filter(|it| is_tests_folder(&it.name) && homes.next().is_none())?;
        let mut below = entries(&home.path).ok().filter(|it| !has_rules(it))?;
        if [&inside, &below].iter().any(|it| names_pair(it.iter().map(|it| it.name.as_str()))) {
            return None;
        }
        below.retain(|it| it.file_type.is_dir());
        below.sort_by(|a, b| crate::text::natural_order(&a.name, &b.name));
        let mut parts = Vec::new();
        for folder in below {
            let [part] = <[Located; 1]>::try_from(self.below(&folder.path).problems).ok()?;
            if is_home_of_tests(&folder.name) || part.found.folder != folder.path {
                return None;
            }
            parts.push(Located { name: folder.name, ..part });
        }
        Some(parts)
    }
}
