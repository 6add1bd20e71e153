//! This judge's own format.

use std::time::Duration;

use super::{Target, limits, report_leftovers};
use crate::export::draft::{Material, Package, Result, refuse};
use crate::export::graders::{self, graders};
use crate::export::names::{in_order, list, number, quoted};
use crate::export::referee::{Host, Referees, Role, Stage};
use crate::export::scheme::{Folded, Scheme};
use crate::export::solutions::carried;
use crate::export::validators::{Validators, grammars};
use crate::export::{scripts, sources, statement};
use crate::model::{
    CompareMode, Comparison, Kind, LineBreaks, Origin, Passes, Protocol, Scoring, Verdict,
};
use crate::store::Blob;
use crate::units::{KIB, MIB};

/// A problem.toml, whose plain keys must come before its tables.
#[derive(Default)]
pub struct Config {
    pub keys: Vec<String>,
    pub tables: Vec<String>,
}

impl Config {
    pub fn table(&mut self, header: &str, lines: &[String]) {
        if !lines.is_empty() {
            self.tables.push(format!("\n{header}\n{}", lines.join("\n")));
        }
    }

    pub fn write(self, package: &mut Package) {
        package.files.add_lines("problem.toml", &[self.keys, self.tables].concat());
    }
}

pub fn write(material: &Material, target: Target, package: &mut Package) -> Result {
    let problem = material.problem;
    if problem.kind.suite().is_some() || problem.assignment.project.is_some() {
        return copy(material, package);
    }
    report_leftovers(problem, target, package)?;
    let mut config = settings(material, package)?;
    let scheme = write_jury(material, &mut config, package)?;
    let mut validators = Validators::of(material, &[Protocol::Testlib, Protocol::Kattis], 1)?;
    write_tests(material, &scheme, &mut validators, &mut config, package)?;
    validators.write("", Some("validator"), [0, 1], &mut package.files);
    if validators.direct_protocol() == Some(Protocol::Kattis) {
        config.table("[validator]", &["protocol = \"kattis\"".to_owned()]);
    }
    for (index, (name, file)) in grammars(material)?.into_iter().enumerate() {
        package.files.add(
            if index == 0 { "validator.ctd".to_owned() } else { format!("validator.{name}") },
            file,
        );
    }

    let graders = write_graders(material, package)?;
    for solution in carried(material, package) {
        let path =
            solution.write(&format!("solutions/{}", solution.native_place()), &graders, package);
        let demand = match (solution.native_folder(), solution.partial_score()) {
            // An autograder holds no solutions.
            _ if target == Target::Gradescope => continue,
            (_, Some(score)) => format!(
                "score = [{}, {}]",
                number((score * 1e4 + 1e-3).floor() / 1e4),
                number((score * 1e4 - 1e-3).ceil() / 1e4)
            ),
            ("rejected", _) if solution.verdict() != Verdict::Ac => {
                format!("required = [\"{}\"]", solution.verdict())
            }
            _ => continue,
        };
        config.table(
            "[[expect]]",
            &[format!("solutions = {}", quoted(&path["solutions/".len()..])), demand],
        );
    }
    statement::write_native(material, target, package);
    statement::write_attachments(material, "attachments/", package)?;
    config.write(package);
    Ok(())
}

/// Unit tests and a hand-in's own build mean nothing apart from their folder.
fn copy(material: &Material, package: &mut Package) -> Result {
    let problem = material.problem;
    if let (Origin::File(_), Some(project)) = (&problem.origin, &problem.assignment.project) {
        for (name, path) in project.files.iter().chain(&project.spares) {
            package.files.add(name, Blob::from_path(path)?);
        }
    } else {
        package.files = statement::folder(material, &problem.root)?;
        let classroom = ".github/classroom/autograding.json";
        Blob::from_path(&problem.root.join(classroom))
            .into_iter()
            .for_each(|it| package.files.add(classroom, it));
    }
    let mut defaults = vec!["[defaults]".to_owned()];
    defaults.extend(limit_lines(material, (problem.time_limit(), problem.limits.memory)));
    package.files.add_lines("judge.toml", &defaults);
    package.origins =
        problem.tests.iter().enumerate().map(|(index, it)| (it.name.clone(), index)).collect();
    let path = |(index, it): (usize, &crate::model::Solution)| {
        (index, problem.relative(&it.program.path).to_string_lossy().into_owned())
    };
    package.solutions = problem.solutions.iter().enumerate().map(path).collect();
    Ok(())
}

fn size(bytes: u64) -> String {
    let (unit, name) = [(MIB, "MiB"), (KIB, "KiB")]
        .into_iter()
        .find(|it| bytes.is_multiple_of(it.0))
        .unwrap_or((1, "B"));
    format!("\"{}{name}\"", bytes / unit)
}

pub fn limit_lines(material: &Material, (time, memory): (Duration, u64)) -> Vec<String> {
    let limits = material.problem.limits;
    vec![
        format!("time_limit = \"{}s\"", number(time.as_secs_f64())),
        format!("memory_limit = {}", size(memory)),
        format!("output_limit = {}", size(limits.output)),
        format!("jury_time_limit = \"{}s\"", number(limits.jury_time.as_secs_f64())),
    ]
}

/// How a program is built and run.
pub fn settings(material: &Material, package: &mut Package) -> Result<Config> {
    let problem = material.problem;
    let (assignment, io, passes) =
        (&problem.assignment, problem.kind.io(), problem.kind.most_passes());
    if let Kind::Interactive { passes: Passes::LastAlone(_), .. } = problem.kind {
        return refuse("a native problem can't run a last pass without the interactor");
    }
    let mut config = Config::default();
    config.keys.push(format!("title = {}", quoted(material.title())));
    config.keys.extend(limit_lines(material, limits(problem, Target::Native, package)));
    let keys = [
        (problem.raw, "raw = true".to_owned()),
        (passes > 1, format!("passes = {passes}")),
        (problem.kind.is_output_only(), "output_only = true".to_owned()),
        (assignment.takes_any_status, "exit_status = \"any\"".to_owned()),
        (assignment.memcheck, "memcheck = true".to_owned()),
        (assignment.calls, "call = true".to_owned()),
        (!assignment.forbidden.is_empty(), format!("forbid = {}", list(&assignment.forbidden))),
    ];
    config.keys.extend(keys.into_iter().filter(|it| it.0).map(|it| it.1));
    let files = [("input", &io.input), ("output", &io.output)]
        .map(|it| Some(format!("{} = {}", it.0, quoted(it.1.as_ref()?))));
    config.table("[io]", &Vec::from_iter(files.into_iter().flatten()));
    let flags = assignment.flags.iter().map(|(language, flags)| {
        format!("{} = {}", quoted(language), quoted(&scripts::words(flags)))
    });
    config.table("[flags]", &Vec::from_iter(flags));
    Ok(config)
}

pub fn compare_table(comparison: Comparison) -> Option<Vec<String>> {
    let is_plain = comparison.line_breaks == LineBreaks::Free && !comparison.ends_lines;
    let has_tolerance = comparison.absolute_tolerance.or(comparison.relative_tolerance).is_some();
    let mode = match comparison.mode {
        _ if !is_plain || (comparison.space_sensitive && has_tolerance) => return None,
        CompareMode::Tokens if comparison.space_sensitive => Some(CompareMode::Exact),
        // `call` chooses it.
        CompareMode::Values => None,
        mode => Some(mode),
    };
    let lines = [
        mode.map(|it| format!("mode = \"{}\"", it.name())),
        comparison.ignore_case.then(|| "ignore_case = true".to_owned()),
        comparison.absolute_tolerance.map(|it| format!("absolute_tolerance = {it:e}")),
        comparison.relative_tolerance.map(|it| format!("relative_tolerance = {it:e}")),
    ];
    Some(lines.into_iter().flatten().collect())
}

/// The comparison, or the checker and the interactor.
pub fn write_jury(
    material: &Material,
    config: &mut Config,
    package: &mut Package,
) -> Result<Scheme> {
    let mut referees = Referees::of(material, package)?;
    referees.demand_streams("a native problem")?;
    let table = referees.compare_with(package, compare_table)?;
    let scheme = Scheme::of(material, referees.gives_shares(), package)?;
    let role = |stage: &Stage| if stage.role == Role::Checker { "checker" } else { "interactor" };
    let is_direct = |stage: &Stage| {
        let (scores, protocol) = (stage.jury.scores, stage.jury.protocol);
        let scores_alike = scores.full_points == Some(1.0)
            && !scores.in_whole_points
            && protocol != Protocol::Kattis;
        stage.role != Role::Manager
            && referees.is_usual(stage)
            && [Protocol::Testlib, Protocol::Kattis, Protocol::Cms].contains(&protocol)
            && (scores_alike || !referees.gives_shares() || material.problem.kind.most_passes() > 1)
    };
    let roles_differ = referees.stages.len() <= 1 + usize::from(referees.talks());
    if let Some(table) = table {
        config.table("[compare]", &table);
    } else if roles_differ && referees.takes_no_args() && referees.stages.iter().all(is_direct) {
        for stage in &referees.stages {
            if stage.program.flags.is_empty() {
                sources::place(&stage.program.source, role(stage), &mut package.files);
            } else {
                package.files.graft(&format!("{}/", role(stage)), stage.program.with_scripts(""));
            }
            let protocol = format!("{:?}", stage.jury.protocol).to_lowercase();
            config.table(&format!("[{}]", role(stage)), &[format!("protocol = \"{protocol}\"")]);
        }
    } else if material.problem.kind.most_passes() > 1 {
        return refuse("a native problem can't give arguments to the checker of several passes");
    } else {
        let role = if referees.talks() { "interactor" } else { "checker" };
        package.files.graft(&format!("{role}/"), referees.adapted(Host::Testlib, &scheme, "")?);
        config.table(&format!("[{role}]"), &["protocol = \"testlib\"".to_owned()]);
    }
    Ok(scheme)
}

pub fn write_graders<'a>(
    material: &Material<'a>,
    package: &mut Package,
) -> Result<Vec<graders::Grader<'a>>> {
    let graders = graders(material)?;
    graders::write_folders(&graders, |it| it, package);
    for (stem, language) in graders.iter().filter_map(|it| it.own_stem().zip(it.language)) {
        package.warn(format!(
            "tell those who write {language} to call their file `{stem}`, as its grader does"
        ));
    }
    Ok(graders)
}

/// With all that a test has beside its input and its answer.
pub fn write_folder(
    material: &Material,
    folder: &str,
    tests: &[usize],
    package: &mut Package,
) -> Result {
    let problem = material.problem;
    let names = in_order(tests.iter().map(|&it| problem.tests[it].name.as_str()));
    for (&test, name) in tests.iter().zip(names) {
        let (setup, path) = (&problem.tests[test].setup, format!("tests/{folder}/{name}"));
        package.add_test(material, "tests", format!("{folder}/{name}"), test);
        if folder == "sample" {
            statement::write_shown(material, test, &path, package);
        }
        if setup.ignores_output
            || (!problem.has_answers() && material.tests[test].answer.len() == 0)
        {
            package.files.split_off(&format!("{path}.ans"));
        }
        if !setup.solver_args.is_empty() {
            package.files.add_lines(format!("{path}.args"), &[scripts::words(&setup.solver_args)]);
        }
        setup
            .status
            .inspect(|it| package.files.add_lines(format!("{path}.exit"), &[it.to_string()]));
        for (kind, files) in [("files", &setup.files), ("expect", &setup.expected_files)] {
            for (name, file) in files {
                package.files.add(format!("{path}.{kind}/{name}"), Blob::from_path(file)?);
            }
        }
    }
    Ok(())
}

fn write_tests(
    material: &Material,
    scheme: &Scheme,
    validators: &mut Validators,
    config: &mut Config,
    package: &mut Package,
) -> Result {
    let rule = |rule: Scoring| format!("scoring = \"{}\"", format!("{rule:?}").to_lowercase());
    config.keys.extend(scheme.whole.map(rule));
    let mut add = |folder: &str, tests: &[usize], declared, mut lines: Vec<String>| {
        let args = validators.args_for(tests, declared, package);
        lines.extend((!args.is_empty()).then(|| format!("validator_args = {}", list(args))));
        if !tests.is_empty() && !lines.is_empty() {
            lines.insert(0, format!("name = {}", quoted(folder)));
            config.table("[[group]]", &lines);
        }
        write_folder(material, folder, tests, package)
    };
    add("sample", &scheme.samples, None, Vec::new())?;
    if scheme.whole.is_some() {
        return add("secret", &scheme.secret(), None, Vec::new());
    }
    let folders = scheme.folders();
    for (index, (subtask, folder)) in scheme.subtasks.iter().zip(&folders).enumerate() {
        let Folded { requires, mut tests, mut needs } = scheme.folded(index, scheme.subtasks.len());
        let mut requires = Vec::from_iter(requires.iter().map(|&it| folders[it].clone()));
        let is_secret = |it: &usize| !scheme.samples.contains(it);
        let is_whole = subtask.rule == Scoring::All && tests.iter().any(is_secret);
        let is_held = |it: &usize| needs.contains(it) || (is_whole && tests.contains(it));
        if !scheme.samples.is_empty() && scheme.samples.iter().all(is_held) {
            needs.retain(is_secret);
            tests.retain(|it| !is_whole || is_secret(it));
            requires.insert(0, "sample".to_owned());
        }
        if !needs.is_empty() {
            let copies = folder.replacen("secret", "required", 1);
            add(&copies, &needs, Some(&[]), vec!["points = 0".to_owned()])?;
            requires.push(copies);
        }
        let mut lines = vec![format!("points = {}", number(subtask.points)), rule(subtask.rule)];
        lines.extend((!requires.is_empty()).then(|| format!("requires = {}", list(&requires))));
        add(folder, &tests, Some(&subtask.declared), lines)?;
    }
    let folder = folders.get(scheme.subtasks.len()).map_or("", String::as_str);
    add(folder, &scheme.unscored, None, vec!["points = 0".to_owned()])
}
