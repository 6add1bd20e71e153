//! Problem folders for DMOJ's judge.

use std::collections::BTreeMap;

use super::{Target, limits, native, report_assignment, report_leftovers};
use crate::export::draft::{Aspect, Material, Package, Result, refuse};
use crate::export::graders::{Grader, graders};
use crate::export::names::{in_order, list, number, quoted};
use crate::export::referee::{Host, Referees};
use crate::export::scheme::{Folded, Scheme};
use crate::export::scripts::Portable;
use crate::export::solutions::carried;
use crate::export::sources::{self, family, is_c};
use crate::export::statement;
use crate::model::{CompareMode, Comparison, LineBreaks, Protocol, Scoring};
use crate::store::Blob;
use crate::units::{format_duration, format_size};

/// The line of the Rust helper that says how it gives a share.
const HELPER_SHARES: &str = "const SHARES: Shares = Shares::AsPoints;";

pub fn write(material: &Material, package: &mut Package) -> Result {
    let problem = material.problem;
    let mut referees = Referees::of(material, package)?;
    referees.demand_streams("DMOJ")?;
    if problem.kind.is_output_only() || problem.kind.most_passes() > 1 {
        return refuse(
            "DMOJ runs a program once on each test, and can't judge this kind of problem",
        );
    }
    report_assignment(problem, Target::Dmoj, package)?;
    report_leftovers(problem, Target::Dmoj, package)?;
    let own_checker = referees.compare_with(package, own_checker)?;
    let scheme = Scheme::of(material, referees.gives_shares(), package)?;
    scheme.report_lost_shares("DMOJ", package);

    let mut lines = vec![format!("output_limit_length: {}", problem.limits.output)];
    // Otherwise DMOJ would change how their lines end.
    let is_kept =
        |file: &Blob| file.with_lines_ended().and_then(|it| it.same_content(file)).unwrap_or(false);
    let is_binary =
        problem.raw || !material.tests.iter().all(|it| is_kept(&it.input) && is_kept(&it.answer));
    lines.extend(is_binary.then(|| "binary_data: true".to_owned()));
    lines.extend(problem.dialect.unbuffered.then(|| "unbuffered: true".to_owned()));
    let io = problem.kind.io();
    let mut links = problem.tests.first().map(|it| it.setup.links.clone()).unwrap_or_default();
    links.extend(
        [(&io.input, "/dev/stdin"), (&io.output, "/dev/stdout")]
            .into_iter()
            .filter_map(|it| Some((it.0.clone()?, it.1.to_owned()))),
    );
    if !links.is_empty() {
        lines.push(format!("symlinks: {}", serde_json::json!(links)));
    }
    if io.input.is_some() || io.output.is_some() {
        package
            .note("the program's files are links to its standard streams, so it may use those too");
    }
    match own_checker {
        Some(checker) => lines.push(format!("checker: {checker}")),
        None => lines.extend(write_referee(&referees, &scheme, package)?),
    }
    if referees.talks() {
        package
            .note("DMOJ lets a rejected program run on, so it may show as a crash or as too slow");
    }
    let graders = graders(material)?;
    let languages = write_grader(&graders, referees.talks(), &mut lines, package)?;
    lines.extend(write_cases(material, &scheme, package));
    package.files.add_lines("init.yml", &lines);

    for solution in carried(material, package) {
        if languages.as_ref().is_some_and(|it| !it.contains(&solution.language())) {
            solution.leave_out("its language has no grader there", package);
        } else {
            solution.write_as_one_file(
                &format!("solutions/{}", solution.native_place()),
                |it| it,
                package,
            );
        }
    }
    statement::write_native(material, Target::Dmoj, package);
    statement::write_attachments(material, "attachments/", package)?;
    let (time, memory) = limits(problem, Target::Dmoj, package);
    let mut defaults = vec![
        "# DMOJ keeps the limits on its site, and does not read this file.\n[defaults]".to_owned(),
    ];
    defaults.extend(native::limit_lines(material, (time, memory)));
    package.files.add_lines("judge.toml", &defaults);
    let (time, memory) = (format_duration(time), format_size(memory));
    let partial = if scheme.is_pass_fail() { "" } else { ", and allow partial points" };
    package.warn(format!("DMOJ keeps the limits and the statement on its site; enter {time} and {memory} there{partial}"));
    Ok(())
}

fn own_checker(comparison: Comparison) -> Option<String> {
    let standard = Comparison { line_breaks: LineBreaks::SameButBlank, ..Comparison::default() };
    let exact = Comparison { mode: CompareMode::Exact, ..Comparison::default() };
    [(standard, "standard"), (exact, "identical")]
        .iter()
        .find(|it| it.0 == comparison)
        .map(|it| it.1.to_owned())
}

/// DMOJ's sandbox lets no program start another, so only C and C++ can be wrapped.
fn write_referee(
    referees: &Referees,
    scheme: &Scheme,
    package: &mut Package,
) -> Result<Vec<String>> {
    let is_plain = referees.takes_no_args() && !referees.gives_shares();
    let direct =
        referees.lone(&[Protocol::Testlib, Protocol::Status]).filter(|_| referees.takes_no_args());
    let (mut program, kind) = match (direct, referees.linked(Host::Dmoj, scheme)?) {
        (Some(stage), _) if is_plain => (stage.program.clone(), "testlib"),
        (_, Some(linked)) => (linked, "coci"),
        (Some(stage), None) => (with_fractions(stage.program.clone(), scheme)?, "coci"),
        (None, None) => {
            let names = Vec::from_iter(referees.stages.iter().map(|it| it.program.name.as_str()))
                .join(" and ");
            return refuse(format!(
                "DMOJ can't run {names}; it takes one checker or interactor, in C or C++, or else one that replies as testlib does"
            ));
        }
    };
    if !is_c(&program.source) {
        let file =
            sources::as_one_file(&program.source).filter(|_| program.source.language().is_some());
        let Some(file) = file else {
            return refuse(format!(
                "DMOJ takes {} only as one source file; join its files",
                program.name
            ));
        };
        program.source.files = [(program.source.main.clone(), file)].into();
    }
    let language = match family(&program.source) {
        "cpp" if needs_cpp20(referees) => "CPP20",
        "cpp" => "CPP17",
        "c" => "C11",
        "python" => "PY3",
        "rust" => "RUST",
        "java" => "JAVA8",
        "go" => "GO",
        other => {
            return refuse(format!(
                "DMOJ's name for {other} is unknown; write {} in C, C++, Python or Rust",
                program.name
            ));
        }
    };
    let mut files = Vec::from_iter(program.source.files.keys());
    files.sort_by_key(|it| **it != program.source.main);
    package.files.graft("jury/", sources::tree(&program.source));
    let settings = [
        format!("files: {}", list(files.iter().map(|it| format!("jury/{it}")))),
        format!("lang: {language}"),
        format!("type: {kind}"),
        format!("flags: {}", list(&program.flags)),
        "args_format_string: \"{input_file} {output_file} {answer_file}\"".to_owned(),
        // Its words may give the answer away.
        "feedback: false".to_owned(),
    ];
    let (head, indent) = match referees.talks() {
        true => (
            format!(
                "interactive:\n  unbuffered: false\n  preprocessing_time: {}",
                jury_seconds(referees)
            ),
            "  ",
        ),
        false => (
            format!(
                "checker:\n  name: bridged\n  args:\n    time_limit: {}",
                jury_seconds(referees)
            ),
            "    ",
        ),
    };
    let settings =
        settings.iter().filter(|it| *it != "flags: []").map(|it| format!("{indent}{it}"));
    // testlib takes longer to build than DMOJ allows by default.
    Ok([head]
        .into_iter()
        .chain(settings)
        .chain([format!("{indent}compiler_time_limit: 60")])
        .collect())
}

fn jury_seconds(referees: &Referees) -> f64 {
    referees.material.problem.limits.jury_time.as_secs_f64().ceil()
}

fn needs_cpp20(referees: &Referees) -> bool {
    let problem = referees.material.problem;
    referees
        .stages
        .iter()
        .any(|it| it.jury.program.dialect.unwrap_or(problem.dialect).cpp.is_none_or(|it| it > 17))
}

/// DMOJ takes a share only as a fraction, which the Rust helper can give.
fn with_fractions(mut program: Portable, scheme: &Scheme) -> Result<Portable> {
    let helper = program
        .source
        .files
        .get("judge.rs")
        .map(sources::whole)
        .filter(|it| it.contains(HELPER_SHARES));
    let Some(helper) = helper else {
        return refuse(format!(
            "DMOJ can't read the partial marks of {}; write it in C or C++, or with the Rust helper",
            program.name
        ));
    };
    let wanted = HELPER_SHARES
        .replace("AsPoints", if scheme.keeps_shares { "AsFractions" } else { "Refused" });
    program
        .source
        .files
        .insert("judge.rs".to_owned(), Blob::from_bytes(helper.replace(HELPER_SHARES, &wanted)));
    Ok(program)
}

/// Gives the languages that can be used with it.
fn write_grader<'a>(
    graders: &[Grader<'a>],
    talks: bool,
    lines: &mut Vec<String>,
    package: &mut Package,
) -> Result<Option<Vec<&'a str>>> {
    if graders.is_empty() {
        return Ok(None);
    }
    let chosen =
        ["cpp", "c"].iter().find_map(|name| graders.iter().find(|it| it.language == Some(name)));
    let parts = chosen.filter(|it| !talks && it.imported_stem().is_none()).and_then(Grader::split);
    let Some((grader, ((name, entry), headers))) = chosen.zip(parts).filter(|it| it.1.1.len() <= 1)
    else {
        return refuse(
            "DMOJ takes a grader only as one C or C++ source with one header, and with no interactor",
        );
    };
    let is_same =
        |it: &&Grader| it.split().is_some_and(|it| it.0.1.same_content(entry).unwrap_or(false));
    let kept = Vec::from_iter(graders.iter().filter(is_same).filter_map(|it| it.language));
    for language in graders
        .iter()
        .map(|it| it.language.unwrap_or("other languages"))
        .filter(|it| !kept.contains(it))
    {
        package.lose(
            Aspect::Languages,
            format!("DMOJ has one grader, for C or C++, so {language} would have none"),
        );
    }
    let (header, text) = headers
        .first()
        .map_or(("grader.h".to_owned(), String::new()), |it| (it.0.clone(), sources::whole(&it.1)));
    // DMOJ includes it before a submission that may include it too.
    package.files.add_text(
        &header,
        format!("#ifndef JUDGE_GRADER_HEADER\n#define JUDGE_GRADER_HEADER\n{text}\n#endif\n"),
    );
    package.files.add(name, entry.clone());
    let keeps_main = !grader.include.prelude.contains("#define main");
    lines.push(format!(
        "signature_grader: {{entry: {}, header: {}, allow_main: {keeps_main}}}",
        quoted(name),
        quoted(&header)
    ));
    Ok(Some(kept))
}

/// Those without points come last, since failing one ends the judging.
fn write_cases(material: &Material, scheme: &Scheme, package: &mut Package) -> Vec<String> {
    let problem = material.problem;
    let mut paths = BTreeMap::new();
    for (folder, is_sample) in [("sample", true), ("secret", false)] {
        let tests = Vec::from_iter(
            (0..problem.tests.len()).filter(|&it| material.is_sample(it) == is_sample),
        );
        let names = in_order(tests.iter().map(|&it| problem.tests[it].name.as_str()));
        paths.extend(tests.into_iter().zip(names.iter().map(|it| format!("{folder}/{it}"))));
    }
    let mut case = |test: usize| {
        let (path, data) = (&paths[&test], &material.tests[test]);
        package.files.add(format!("{path}.in"), data.input.clone());
        package.files.add(format!("{path}.out"), data.answer.clone());
        package.origins.insert((package.origins.len() + 1).to_string(), test);
        format!("in: {path}.in, out: {path}.out")
    };
    let (mut lines, mut batches, mut count) = (vec!["test_cases:".to_owned()], BTreeMap::new(), 0);
    let mut add = |points: f64, requires: &[usize], tests: &[usize]| {
        lines.push(format!("- points: {}", number(points)));
        lines.extend((!requires.is_empty()).then(|| format!("  dependencies: {requires:?}")));
        lines.push("  batched:".to_owned());
        lines.extend(tests.iter().map(|&it| format!("  - {{{}}}", case(it))));
        count += 1;
        count
    };
    for (index, subtask) in scheme.subtasks.iter().enumerate() {
        let Folded { requires, tests, needs } = scheme.folded(index, index);
        let requires = Vec::from_iter(requires.iter().flat_map(|it| &batches[it]).copied());
        let parts = Vec::from_iter(tests.chunks(if subtask.rule == Scoring::Sum {
            1
        } else {
            tests.len()
        }));
        let own = parts.iter().map(|it| add(subtask.worth(), &requires, &[&needs, *it].concat()));
        batches.insert(index, Vec::from_iter(own));
    }
    let is_scored = |test: &usize| {
        scheme.subtasks.iter().any(|it| it.tests.contains(test) || it.needs.contains(test))
    };
    let rest = Vec::from_iter(
        scheme.samples.iter().filter(|it| !is_scored(it)).chain(&scheme.unscored).copied(),
    );
    if !rest.is_empty() {
        add(0.0, &[], &rest);
    }
    lines
}
