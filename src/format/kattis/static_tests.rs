//! The tests on which a static validator judges a submission's source.

use std::sync::Arc;

use super::data::{Data, Use};
use super::jury::Jury;
use crate::format::groups::sort_tests;
use crate::format::package::Package;
use crate::model::{Code, Test, TestSetup, Worth};

const KEY: &str = "static_validation_score";

/// Adds one to each group that asks for it.
pub fn add(package: &mut Package, data: &Data, jury: &Jury, tests: &mut Vec<Test>) {
    for folder in data.configs.keys() {
        let Some(node) = data.own(folder, KEY) else { continue };
        let Some(validator) = &jury.static_validator else {
            node.refuse::<()>(
                package,
                "there is no static validator; put one in static_validator/, or remove this",
            );
            continue;
        };
        let Some(purpose @ (Use::Sample | Use::Secret)) = Use::of(folder) else {
            node.refuse::<()>(
                package,
                "only sample, secret and their groups are judged; move this there",
            );
            continue;
        };
        let checker_args = data
            .own(folder, "static_validator_args")
            .map(|it| it.words(package))
            .unwrap_or_default();
        tests.push(Test {
            name: format!("{folder}/static validation"),
            sample: purpose == Use::Sample,
            input: validator.program.path.clone(),
            setup: Arc::new(TestSetup {
                is_static: true,
                reads_nothing: true,
                ignores_output: true,
                checker_args,
                ..TestSetup::default()
            }),
            ..Test::default()
        });
        sort_tests(tests, str::cmp);
    }
    if let Some(unused) =
        jury.static_validator.as_ref().filter(|_| !tests.iter().any(|it| it.setup.is_static))
    {
        let message = format!("this is not run, since no group asks for it; set `{KEY}` in one");
        package.warn(Code::UnusedFile, &unused.program.path, message);
    }
}

/// Gives a group's static test its worth, and says what that is. `tests` are all in the group.
pub fn score(
    package: &mut Package,
    data: &Data,
    group: (usize, &str),
    tests: &mut [Test],
) -> Option<f64> {
    let node =
        data.own(group.1, KEY).filter(|it| !it.as_str().eq_ignore_ascii_case("pass-fail"))?;
    let points = node.number(package, 0.0)?;
    tests.iter_mut().find(|it| it.setup.is_static && it.group == group.0)?.worth =
        Worth::of(points);
    Some(points)
}
