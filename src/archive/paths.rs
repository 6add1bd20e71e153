//! Where an entry may land, and where a link may point.

const DEEPEST: usize = 64;
const LONGEST_PART: usize = 255;
const LONGEST_PATH: usize = 2048;

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

/// The name as plain parts joined by `/`, empty for the top. `None` if it could lead outside.
pub fn confined(name: &str) -> Option<String> {
    let parts: Vec<_> = parts(name).collect();
    // Some sites' downloads list their top as `/`.
    (parts.is_empty() || !(is_absolute(name) || parts.contains(&".."))).then(|| parts.join("/"))
}

/// Why no file can have this confined path, if none can.
pub fn unfit(path: &str) -> Option<String> {
    if path.is_empty() || path.contains('\0') {
        Some("has no usable name; rename it".into())
    } else if parts(path).count() > DEEPEST {
        Some(format!("lies more than {DEEPEST} folders deep; flatten them"))
    } else if path.len() > LONGEST_PATH || parts(path).any(|part| part.len() > LONGEST_PART) {
        Some(format!(
            "has a name of more than {LONGEST_PART} bytes, or a path of more than {LONGEST_PATH}; \
             shorten it"
        ))
    } else {
        None
    }
}

/// What the link at `path` is to point at, if that is sure to be inside.
///
/// `..` may only come first: after a part that is itself a link, it could climb anywhere.
pub fn link_target(path: &str, target: &str) -> Option<String> {
    let steps: Vec<_> = parts(target).collect();
    let ups = steps.iter().take_while(|step| **step == "..").count();
    let is_inside =
        !is_absolute(target) && ups < parts(path).count() && !steps[ups..].contains(&"..");
    let target = if steps.is_empty() { ".".to_owned() } else { steps.join("/") };
    (is_inside && unfit(&target).is_none()).then_some(target)
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_confined_path_only_descends(name in r"(a|é|\.|\.\.|/|\\|C:| ){0,8}") {
            if let Some(path) = confined(&name) {
                prop_assert!(Path::new(&path).components().all(|it| matches!(it, Component::Normal(_))));
                prop_assert!(!path.contains('\\'));
            }
        }

        #[test]
        fn ordinary_names_are_kept(steps in prop::collection::vec(r"\.{0,2}[a-zé ]{1,4}\.{0,2}", 1..5)) {
            prop_assert_eq!(confined(&steps.join("\\")), Some(steps.join("/")));
            prop_assert_eq!(confined(&format!("./{}/", steps.join("//"))), Some(steps.join("/")));
        }

        #[test]
        fn no_chain_of_allowed_links_leaves_the_folder(
            links in prop::collection::btree_map("(d/)?[ab]", r"((\.\.|\.|a|b|d)/){1,3}", 1..5),
        ) {
            let outside = tempfile::tempdir().unwrap();
            let top = outside.path().canonicalize().unwrap().join("top");
            std::fs::create_dir_all(top.join("d")).unwrap();
            for (path, target) in &links {
                if let Some(target) = link_target(path, target) {
                    std::os::unix::fs::symlink(target, top.join(path)).unwrap();
                }
            }
            for end in links.keys().filter_map(|path| top.join(path).canonicalize().ok()) {
                prop_assert!(end.starts_with(&top));
            }
        }
    }
}
