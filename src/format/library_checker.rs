//! Problems of Library Checker, which `docs/online-judges.md` describes.

use std::path::Path;

use super::config::Settings;
use super::groups::{build_groups, rescore};
use super::languages::Languages;
use super::manifests::{
    MOST_TESTS, begin, check_count, folders_above, has, include_of, program_at, statement_among,
    test_at,
};
use super::package::{self, Entry, Package};
use super::trees::{read_json, read_toml};
use super::yaml::Node;
use crate::code::is_header;
use crate::model::{
    Checking, Code, Content, Dialect, Expectation, Io, JuryProgram, Kind, LARGEST_STATEMENT,
    Markup, Problem, Program, Protocol, Recipe, Scoring, Solution, Stated, Statement, Statements,
    TimeBound, TimeLimit, Verdict,
};
use crate::text::read_text;
use crate::units::GIB;

const FAILURES: [(&str, &[Verdict]); 3] = [
    ("WA", &[Verdict::Wa]),
    ("TLE", &[Verdict::Tle]),
    ("RE", &[Verdict::Rte, Verdict::Mle, Verdict::Ole]),
];

/// Other tools have an info.toml too.
pub fn recognizes(inside: &[Entry]) -> bool {
    has(inside, "info.toml") && ["gen", "sol", "hash.json"].iter().any(|it| has(inside, it))
}

pub fn load(package: &mut Package, defaults: &Settings) -> Problem {
    // Each way to `None` has reported an error.
    read(package, defaults).unwrap_or_default()
}

fn read(package: &mut Package, defaults: &Settings) -> Option<Problem> {
    let root = package.root.clone();
    let entries = package.list(&root);
    let path = package.named(&entries, "info.toml", package::Kind::File)?;
    let file = read_toml(package, &path)?;
    file.check_keys(
        package,
        &["timelimit", "tests", "solutions", "params", "checker", "verifier"],
        &["title", "forum"],
    );
    let mut problem =
        begin(package, "library-checker", file.get("title").map(Node::as_str), defaults);
    problem.limits.time =
        TimeLimit::Stated(file.required(package, "timelimit")?.duration(package)?);
    // The site's, which no problem states.
    problem.limits.memory = defaults.memory_limit.unwrap_or(GIB);
    (problem.dialect, problem.raw) = (Dialect::of_cpp(17), true);
    problem.statement = statement_among(package, &entries, &["task"]);
    problem.statements = statements(&problem, file.get("params").map_or(&[][..], Node::pairs));
    let params = Content::Text(
        file.get("params").map_or(&[][..], Node::pairs).iter().map(definition).collect(),
    );
    problem.side_files.push((root.join("params.h"), params.clone()));
    problem.headers.insert("params.h".to_owned(), params);

    let search = Vec::from_iter(
        folders_above(package).into_iter().map(|it| it.join("common")).find(|it| it.is_dir()),
    );
    let program = |package: &Package, path: &Path| Program {
        search: search.clone(),
        ..program_at(package, path)
    };
    let mut jury = |key| {
        let node = file.get(key);
        let path = node.unwrap_or(&file).locate(
            package,
            &root,
            node.map_or(&format!("{key}.cpp"), Node::as_str),
        )?;
        Some(JuryProgram::new(program(package, &path), Protocol::Testlib))
    };
    let (checker, verifier) = (jury("checker"), jury("verifier"));
    (problem.kind, problem.validators) =
        (Kind::Batch { io: Io::default(), checking: Checking::Checker(checker?) }, vec![verifier?]);

    let hashes = package
        .named(&entries, "hash.json", package::Kind::File)
        .and_then(|it| read_json(package, &it));
    for entry in file.required(package, "tests")?.each() {
        add_tests(package, entry, &program, &mut problem);
    }
    check_count(package, problem.tests.len(), &path).then_some(())?;
    add_hashes(package, hashes.as_ref(), &mut problem);
    problem.groups = build_groups(&mut problem.tests);
    rescore(&mut problem, Scoring::All);

    let path = file.locate(package, &root, "sol/correct.cpp")?;
    problem.reference = Some(program(package, &path));
    problem.solutions.push(Solution {
        program: program(package, &path),
        expectations: vec![expectation(package, None)],
    });
    let (languages, graders) = (Languages::new(package), package.inside(&entries, &["grader"]));
    for entry in file.get("solutions").map_or(&[][..], Node::each) {
        entry.check_keys(
            package,
            &["name", "expect", "allow_wa", "allow_re", "allow_tle", "function", "wrong"],
            &[],
        );
        let Some(path) =
            entry.required(package, "name").and_then(|it| it.file_in(package, &root.join("sol")))
        else {
            continue;
        };
        let mut program = program(package, &path);
        if entry.get("function").and_then(|it| it.flag(package)) == Some(true) {
            // A grader takes its input routines from the shared headers.
            let shared = search.iter().flat_map(|it| package.list(it)).collect::<Vec<_>>();
            let headers = shared.into_iter().filter(|it| is_header(&it.name));
            let own = graders.iter().filter(|it| package.holds(&it.path)).map(|it| it.path.clone());
            program.include = Some(include_of(own.chain(headers.map(|it| it.path))));
        }
        if problem.reference.as_ref() != Some(&program) && languages.admits(package, &program) {
            problem
                .solutions
                .push(Solution { program, expectations: vec![expectation(package, Some(entry))] });
        }
    }
    Some(problem)
}

/// One file holds every language. It is English and Japanese, or the same for both.
fn statements(problem: &Problem, params: &[(Node, Node)]) -> Statements {
    let statement = |language: &str| {
        let (path, title) = (problem.statement.clone()?, Some(problem.title.clone()));
        let text = read_text(&path, LARGEST_STATEMENT).unwrap_or_default();
        let has = |language| text.contains(&format!("@{{lang.{language}}}"));
        let is_there = has(language) || (language == "en" && !has("ja"));
        let language = Some(language.to_owned());
        is_there.then_some(Statement { language, path, markup: Markup::LibraryChecker, title })
    };
    let parameters = params.iter().map(|it| (it.0.as_str().into(), it.1.as_str().into())).collect();
    let all = ["en", "ja"].into_iter().filter_map(statement).collect();
    Statements { all, parameters, ..Statements::default() }
}

fn definition((name, value): &(Node, Node)) -> String {
    let value = match value.as_str() {
        text if value.is_quoted() => format!("\"{text}\""),
        number if number.parse::<i128>().is_ok() => format!("(long long){number}"),
        number => number.to_owned(),
    };
    format!("#define {} {value}\n", name.as_str())
}

fn add_tests(
    package: &mut Package,
    entry: &Node,
    program: &dyn Fn(&Package, &Path) -> Program,
    problem: &mut Problem,
) -> Option<()> {
    entry.check_keys(package, &["name", "number"], &[]);
    let (node, folder) = (entry.required(package, "name")?, package.root.join("gen"));
    let name = node.file_name(package)?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if problem.tests.iter().any(|it| it.name == format!("{stem}_00")) {
        return node.refuse(package, "tests of this name are listed already; keep one entry");
    }
    if extension != "in" {
        let path = node.file_in(package, &folder)?;
        problem.generators.push(program(package, &path));
    }
    for index in
        0..entry.required(package, "number")?.whole(package, 0, MOST_TESTS - problem.tests.len())?
    {
        let name = format!("{stem}_{index:02}");
        let (input, answer) = (
            package.root.join(format!("in/{name}.in")),
            package.root.join(format!("out/{name}.out")),
        );
        let mut test = test_at(package, name, input, answer);
        let mut stated = Stated::default();
        if extension == "in" {
            stated.input =
                Some(Content::File(node.locate(package, &folder, &format!("{}.in", test.name))?));
        } else {
            test.recipe = Some(Box::new(Recipe {
                generator: problem.generators.len() - 1,
                args: vec![index.to_string()],
                ..Recipe::default()
            }));
        }
        (test.sample, test.stated) = (stem == "example", Some(Box::new(stated)));
        problem.tests.push(test);
    }
    Some(())
}

fn add_hashes(package: &mut Package, file: Option<&Node>, problem: &mut Problem) {
    let path = package.root.join("hash.json");
    let Some(file) = file else {
        return package.warn(Code::MissingSource, &path, "this is missing, so nothing shows that the tests are the author's; make it with `generate.py --dev`");
    };
    let mut listed = std::collections::BTreeMap::from_iter(
        file.pairs().iter().map(|(name, hash)| (name.as_str(), hash.as_str())),
    );
    for test in &mut problem.tests {
        let hash = |extension| {
            Some(listed.remove(&*format!("{}.{extension}", test.name)).unwrap_or("none").to_owned())
        };
        test.stated.get_or_insert_default().sha256 = ["in", "out"].map(hash);
    }
    if let Some(name) = listed.keys().next() {
        package.warn(
            Code::OrphanedTest,
            &path,
            format!("{name} is listed here, and info.toml makes no such test; update either"),
        );
    }
}

fn expectation(package: &mut Package, entry: Option<&Node>) -> Expectation {
    let expect = entry.and_then(|it| it.get("expect"));
    let required = expect.and_then(|it| it.choice(package, &FAILURES)).unwrap_or_default();
    let mut is_set = |key: &str| entry.and_then(|it| it.get(key)?.flag(package)) == Some(true);
    // Older problems say only that a solution must fail, and not how.
    let any_failure = Vec::from_iter(FAILURES.iter().flat_map(|it| it.1).copied());
    let is_wrong = is_set("wrong");
    let allowed = FAILURES
        .iter()
        .filter(|it| is_wrong || it.1 == required || is_set(&format!("allow_{}", it.0)))
        .flat_map(|it| it.1);
    let permitted = Vec::from_iter([&Verdict::Ac].into_iter().chain(allowed).copied());
    Expectation {
        source: "info.toml".to_owned(),
        bounds_time: if permitted.len() == 1 { TimeBound::Lower } else { TimeBound::None },
        required: if is_wrong && required.is_empty() { any_failure } else { required.to_vec() },
        permitted,
        first_failure_decides: true,
        ..Expectation::default()
    }
}
