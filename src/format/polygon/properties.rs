//! Seeded properties of the loader.

use std::fs;
use std::path::Component;

use proptest::prelude::*;

use super::{Package, Problem, Settings, load, paths};
use crate::model::{Code, Result};

const SOUND: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging input-file="" run-count="1"><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="generated" cmd="gen 1" group="a" points="1"/></tests>
<groups><group name="a" points-policy="complete-group"/></groups></testset></judging>
<files><executables><executable><source path="gen.sh"/></executable></executables></files>
<assets><solutions><solution tag="main"><source path="gen.sh"/></solution></solutions></assets>
</problem>"#;

fn loaded(text: &str) -> Result<Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("problem.xml"), text).unwrap();
    fs::write(folder.path().join("gen.sh"), "").unwrap();
    let mut package = Package::new("p", folder.path(), folder.path());
    let problem = load(&mut package, &Settings::default());
    package.finish(problem)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_file_loads_whole_or_says_where_it_is_wrong(
        at in 0..SOUND.len(),
        length in 0..12_usize,
        patch in r#"([<>/"'&%é\n0-9a-]|\.\./|<!--|<a>|<\?xml|1e999){0,4}"#,
    ) {
        let mut text = SOUND.to_owned();
        text.replace_range(at..SOUND.len().min(at + length), &patch);
        match loaded(&text) {
            Ok(problem) => {
                prop_assert_eq!(&problem.groups[0].tests, &(0..problem.tests.len()));
                prop_assert!(problem.tests.iter().all(|it| it.input.starts_with(&problem.root)));
            }
            Err(error) => prop_assert!(
                error.0.iter().all(|it| it.line.is_some() || it.code == Code::MissingInput)
            ),
        }
    }

    #[test]
    fn an_accepted_path_only_goes_down(path in r"(\.\.|\.|/|\\|a|C:| ){0,8}") {
        if let Some(parts) = paths::parts(&path) {
            let joined: std::path::PathBuf = parts.iter().collect();
            prop_assert!(joined.components().all(|it| matches!(it, Component::Normal(_))));
        }
    }

    #[test]
    fn groups_in_any_order_keep_their_tests_and_points(
        tests in prop::collection::vec(("[abc]?", 1..9_u32), 1..12),
    ) {
        let listed: String = tests.iter().map(|(group, points)| {
            format!(r#"<test method="generated" cmd="gen" group="{group}" points="{points}"/>"#)
        }).collect();
        let (start, end) = (SOUND.find("<test ").unwrap(), SOUND.find("</tests>").unwrap());
        let problem = loaded(&[&SOUND[..start], &listed, &SOUND[end..]].concat()).unwrap();
        let points_of = |name: &str| -> f64 {
            tests.iter().filter(|it| it.0 == name).map(|it| f64::from(it.1)).sum()
        };
        for (index, (test, (name, _))) in problem.tests.iter().zip(&tests).enumerate() {
            let group = &problem.groups[test.group];
            prop_assert!(group.tests.contains(&index));
            prop_assert_eq!(group.name.split(' ').next(), Some(name.as_str()));
        }
        for name in ["a", "b", "c"] {
            let parts = problem.groups.iter().filter(|it| it.name.starts_with(name));
            prop_assert_eq!(parts.filter_map(|it| it.max_score.bound()).sum::<f64>(), points_of(name));
        }
    }
}
