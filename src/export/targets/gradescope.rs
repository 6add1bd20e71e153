//! An autograder: native problems, this very program, and the two scripts that Gradescope calls.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::{Target, native};
use crate::export::draft::{Material, Package, Result};
use crate::export::save::Tree;
use crate::export::scripts::{script, words};
use crate::model::{Framework, Problem};
use crate::store::Blob;

/// Those that every autograder gets come first.
const PACKAGES: [(&str, &str); 12] = [
    ("c", "gcc libc6-dev make"),
    ("cpp", "g++"),
    ("python", "python3"),
    ("java", "default-jdk-headless"),
    ("rust", "rustc"),
    ("go", "golang-go"),
    ("javascript", "nodejs"),
    ("kotlin", "kotlin"),
    ("ruby", "ruby"),
    ("php", "php-cli"),
    ("haskell", "ghc"),
    ("pascal", "fp-compiler"),
];
const ALWAYS: usize = 4;

pub fn write_problem(material: &Material, package: &mut Package) -> Result {
    native::write(material, Target::Gradescope, package)?;
    // Students' programs run on the machine that holds these files.
    package.aside = package.files.split_off("solutions/");
    Ok(())
}

fn packages(problems: &[Problem], languages: &BTreeSet<String>) -> String {
    let wanted = PACKAGES
        .iter()
        .enumerate()
        .filter(|(index, it)| *index < ALWAYS || languages.contains(it.0));
    let of_tests = problems.iter().filter_map(|it| match it.kind.suite()?.framework.as_ref()? {
        Framework::Pytest => Some("python3-pytest"),
        Framework::Junit4 => Some("junit4"),
        Framework::Junit5 => Some("junit5"),
        Framework::Unittest | Framework::Command { .. } => None,
    });
    Vec::from_iter(wanted.map(|it| it.1.1).chain(BTreeSet::from_iter(of_tests))).join(" ")
}

/// `folders` has each problem's files with its name. `languages` are those that its programs use.
pub fn autograder(
    folders: Vec<(&str, Tree)>,
    problems: &[Problem],
    languages: &BTreeSet<String>,
    points: Option<f64>,
) -> io::Result<Tree> {
    let mut tree = Tree::default();
    let mut command = vec!["./judge".to_owned(), "grade".to_owned(), "../submission".to_owned()];
    for (name, files) in folders {
        tree.graft(&format!("problems/{name}/"), files);
        command.extend(["--problem".to_owned(), format!("problems/{name}")]);
    }
    command.extend(points.into_iter().flat_map(|it| ["--points".to_owned(), it.to_string()]));
    command.extend(["--gradescope", "../results/results.json"].map(String::from));
    ["probe/1.in", "probe/1.ans"].into_iter().for_each(|it| tree.add_text(it, "1\n"));
    tree.add_program("judge", Blob::from_path(Path::new("/proc/self/exe"))?);
    let setup = [
        "export DEBIAN_FRONTEND=noninteractive\napt-get update".to_owned(),
        format!("apt-get install -y --no-install-recommends {}", packages(problems, languages)),
        "cd \"${AUTOGRADER:-/autograder}/source\"\nchmod +x judge\n./judge --version".to_owned(),
    ];
    tree.add_program("setup.sh", script(&setup));
    let command = words(&command);
    let run = [
        "cd \"${AUTOGRADER:-/autograder}/source\"\nmkdir -p ../results".to_owned(),
        "# Where the kernel offers no sandbox, the container is all that confines a program.".to_owned(),
        "for tier in full landlock none; do".to_owned(),
        "    if ./judge check probe 1 probe/1.ans --sandbox $tier >/dev/null 2>&1; then break; fi\ndone".to_owned(),
        format!("{command} --sandbox $tier || test -s ../results/results.json"),
    ];
    tree.add_program("run_autograder", script(&run));
    Ok(tree)
}
