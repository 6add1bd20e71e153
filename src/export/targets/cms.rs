//! Tasks for CMS's loader of the Italian format.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Target, limits, report_assignment, report_leftovers};
use crate::export::draft::{Aspect, Material, Package, Refusal, Result, refuse};
use crate::export::graders::{Grader, graders, report_prelude};
use crate::export::names::{Taken, number, plain, quoted};
use crate::export::referee::{Host, Referees, WHOLE_MARKS};
use crate::export::scheme::Scheme;
use crate::export::scripts::{self, script};
use crate::export::solutions::{Carried, carried};
use crate::export::statement;
use crate::judge::BuildError;
use crate::model::{Comparison, Kind, LineBreaks, Link, Protocol, Scoring, Verdict};
use crate::store::{Blob, Files};
use crate::units::MIB;

/// A checker runs on workers that may have other libraries.
const LINKING: &str = "-static -s";

/// Scored by its worst test.
struct Group {
    name: String,
    points: f64,
    tests: BTreeSet<usize>,
}

pub fn write(material: &Material, package: &mut Package) -> Result {
    let problem = material.problem;
    let mut referees = Referees::of(material, package)?;
    let link = link(&referees, package)?;
    report_assignment(problem, Target::Cms, package)?;
    report_leftovers(problem, Target::Cms, package)?;
    let usual = Comparison { line_breaks: LineBreaks::Same, ..Comparison::default() };
    referees.compare_with(package, |it| (it == usual).then_some(()))?;
    let scheme = Scheme::of(material, referees.gives_shares(), package)?;
    scheme.report_lost_shares("CMS", package);
    if !referees.stages.is_empty() {
        write_referee(&referees, &scheme, package)?;
    }

    let groups = groups(&scheme);
    let numbers = write_tests(material, &groups, package);
    let graders = graders(material)?;
    let task = graders.iter().find_map(Grader::own_stem).unwrap_or(material.name);
    let lost =
        write_graders(&graders, task, if link.is_some() { "stub" } else { "grader" }, package)?;
    for solution in carried(material, package) {
        let is_taken = |stem: &str| {
            ["solution", "soluzione", "grader", "stub"].contains(&stem)
                || stem.starts_with("template")
        };
        let stem = match &*solution.stem.to_lowercase() {
            _ if solution.is_reference => "solution".to_owned(),
            stem if is_taken(stem) => format!("other_{stem}"),
            _ => solution.stem.clone(),
        };
        if lost.contains(&solution.language()) {
            solution.leave_out("its language has no grader there", package);
        } else {
            let edit = |file| with_checks(file, &solution, &groups, link.is_some());
            solution.write_as_one_file(&format!("sol/{stem}"), edit, package);
        }
    }
    statement::write_attachments(material, "att/", package)?;
    material
        .statement
        .prose
        .iter()
        .for_each(|it| it.write("statement/", "statement.md", &it.markdown, package));
    match &material.statement.pdf {
        Some(pdf) => package.files.add("statement/statement.pdf", pdf.clone()),
        None => package.warn(
            "there is no statement/statement.pdf, so CMS imports this only with --no-statement",
        ),
    }

    let (time, memory) = limits(problem, Target::Cms, package);
    let io = problem.kind.io();
    let mut lines = vec![
        format!("name: {}", quoted(task)),
        format!("title: {}", quoted(material.title())),
        format!("primary_language: {}", quoted(&material.statement.language)),
        format!("time_limit: {}", number(time.as_secs_f64())),
        format!("memory_limit: {}", memory.div_ceil(MIB)),
        format!("infile: {}", quoted(io.input.as_deref().unwrap_or_default())),
        format!("outfile: {}", quoted(io.output.as_deref().unwrap_or_default())),
        "token_mode: disabled\npublic_testcases: all".to_owned(),
    ];
    lines.extend(problem.kind.is_output_only().then(|| "output_only: true".to_owned()));
    if let Some((copies, as_streams)) = link {
        lines.push(format!(
            "num_processes: {copies}\nuser_io: {}",
            if as_streams { "std_io" } else { "fifo_io" }
        ));
    }
    let is_whole = |it: &Group| it.points.fract() == 0.0;
    lines.extend(
        (scheme.keeps_shares || !groups.iter().all(is_whole))
            .then(|| "score_precision: 2".to_owned()),
    );
    lines.push(format!("n_input: {}\nscore_type: GroupMin\nscore_type_parameters:", numbers.len()));
    for group in &groups {
        let names = Vec::from_iter(group.tests.iter().map(|it| format!("{:03}", numbers[it])));
        lines.push(format!("  - [{}, \"^({})$\"]", number(group.points), names.join("|")));
    }
    package.files.add_lines("task.yaml", &lines);
    Ok(())
}

/// The number of copies of the program, and whether they talk on their standard streams.
fn link(referees: &Referees, package: &mut Package) -> Result<Option<(usize, bool)>> {
    let kind = &referees.material.problem.kind;
    let what = match *kind {
        _ if kind.most_passes() > 1 => "run a program in several passes",
        Kind::Managed { then: Some(_), .. } => "check what a manager printed",
        Kind::TwoSteps { .. } => "import a task that runs in two steps",
        Kind::Managed { link: Link::OnRequest { .. }, .. } => "import a task with a controller",
        Kind::Managed { link: Link::Fifos { copies, as_streams, numbered }, .. } => {
            if numbered && copies == 1 {
                package.note("CMS does not give a lone copy of the program its index");
            }
            return Ok(Some((copies, as_streams)));
        }
        Kind::Interactive { .. } => {
            package.note("under CMS, a program that the interactor rejects may show as a crash or as too slow");
            if !referees.has_small_answers()
                && referees.material.tests.iter().any(|it| it.answer.len() > 0)
            {
                package.warn("CMS gives an interactor no answer file, and these are too large to build into it");
            }
            return Ok(Some((1, true)));
        }
        _ => return Ok(None),
    };
    refuse(format!("CMS can't {what}"))
}

/// CMS builds nothing of the jury's, and takes one file.
fn write_referee(referees: &Referees, scheme: &Scheme, package: &mut Package) -> Result {
    let is_managed = matches!(referees.material.problem.kind, Kind::Managed { .. });
    let is_direct = referees.takes_no_args() && (scheme.keeps_shares || !referees.gives_shares());
    let tree = match referees.lone(&[Protocol::Cms]).filter(|_| is_direct) {
        Some(stage) => stage.program.with_scripts(LINKING),
        None if is_managed => with_own_args(referees),
        None => referees.adapted(Host::Cms, scheme, LINKING)?,
    };
    let given = Files::from_iter(tree.files().map(|(name, file)| (name.clone(), file.clone())));
    let built = referees.material.judge.run_build_script(given.clone()).map_err(|error| {
        Refusal(match error {
            BuildError::Compile(words) => {
                format!("the checker does not build as a static program\n{words}")
            }
            BuildError::Judge(error) => error.in_full(),
        })
    })?;
    let stands_alone = !given.contains_key("run")
        && !given.contains_key("adapter.c")
        && referees.stages.iter().all(|it| it.program.source.data.is_empty());
    let role = if referees.talks() { "manager" } else { "checker" };
    let program =
        if stands_alone { built["run"].clone() } else { self_extracting(&built, scheme)? };
    package.files.add_program(format!("check/{role}"), program);
    if !stands_alone && referees.talks() {
        package.warn("the manager starts processes, which CMS allows only in a contest that has Java or another language with threads");
    }
    package.files.graft("check/source/", tree);
    package.note(format!("check/{role} is built for Linux on {}", std::env::consts::ARCH));
    Ok(())
}

/// A manager that wants more arguments than its FIFOs.
fn with_own_args(referees: &Referees) -> crate::export::Tree {
    let mut workshop = scripts::Workshop::default();
    for stage in &referees.stages {
        let command = scripts::line(&workshop.add(&stage.program, LINKING));
        // They name logs, and its folder is not writable.
        let args = scripts::words(stage.jury.args.iter().flatten().map(|_| "/dev/null"));
        workshop
            .tree
            .add_program("run", scripts::starter(&[format!("exec {command} \"$@\" {args}")]));
    }
    workshop.finish()
}

fn self_extracting(files: &Files, scheme: &Scheme) -> Result<Blob> {
    let mut lines = vec![
        "here=$(mktemp -d 2>/dev/null || mktemp -d -p /dev/shm 2>/dev/null || mktemp -d -p \"$PWD\")".to_owned(),
        "trap 'rm -rf \"$here\"' EXIT".to_owned(),
    ];
    lines.extend((!scheme.keeps_shares).then(|| format!("# {WHOLE_MARKS}")));
    for (name, file) in
        files.iter().filter(|it| it.0 != "build" && !it.0.starts_with('.') && !it.0.ends_with('/'))
    {
        let place = |name: &str| scripts::line(&[format!("{}/{name}", scripts::HERE)]);
        lines.extend(name.rsplit_once('/').map(|it| format!("mkdir -p {}", place(it.0))));
        // By the shell's own `printf`, since a here-document may need a folder to write in.
        let text = BASE64_STANDARD.encode(file.head(file.len())?);
        lines.push(format!("printf %s '{text}' | base64 -d >{}", place(name)));
    }
    lines.push("chmod -R u+x \"$here\"\n\"$here\"/run \"$@\"".to_owned());
    Ok(script(&lines))
}

fn groups(scheme: &Scheme) -> Vec<Group> {
    let (mut groups, mut taken) = (Vec::new(), Taken::default());
    let mut add = |name: &str, points: f64, tests: BTreeSet<usize>| {
        let name = plain(name.rsplit('/').next().unwrap_or(name)).replace(['.', '-'], "_");
        groups.extend((!tests.is_empty()).then(|| Group {
            name: taken.claim(&name, "_"),
            points,
            tests,
        }));
    };
    add("samples", 0.0, scheme.samples.iter().copied().collect());
    for subtask in &scheme.subtasks {
        if subtask.rule != Scoring::Sum {
            add(&subtask.name, subtask.points, subtask.with_needs());
            continue;
        }
        for (&test, number) in subtask.tests.iter().zip(1..) {
            add(
                &format!("{}_{number}", subtask.name),
                subtask.worth(),
                subtask.needs.iter().copied().chain([test]).collect(),
            );
        }
    }
    add("unscored", 0.0, scheme.unscored.iter().copied().collect());
    groups
}

/// Gives each test's number. gen/GEN only names the subtasks and the samples.
fn write_tests(
    material: &Material,
    groups: &[Group],
    package: &mut Package,
) -> BTreeMap<usize, usize> {
    let (mut numbers, mut lines) = (BTreeMap::new(), Vec::new());
    for group in groups {
        lines.push(format!("#ST: {}\n#STNAME: {}", number(group.points), group.name));
        for &test in &group.tests {
            let next = numbers.len();
            if *numbers.entry(test).or_insert(next) != next {
                continue;
            }
            let (data, own) = (&material.tests[test], &material.problem.tests[test]);
            package.files.add(format!("input/input{next}.txt"), data.input.clone());
            package.files.add(format!("output/output{next}.txt"), data.answer.clone());
            package.origins.insert(format!("{next:03}"), test);
            if material.is_sample(test)
                && !material.problem.kind.talks()
                && statement::stand_in(material, test, "in").is_none()
            {
                package.files.add(format!("att/input{next}.txt"), data.input.clone());
                package.files.add(format!("att/output{next}.txt"), data.answer.clone());
                lines.push(format!("#COPY: att/input{next}.txt"));
            } else if material.is_sample(test) {
                package.files.add(format!("gen/input{next}.txt"), data.input.clone());
                lines.push(format!("#COPY: gen/input{next}.txt"));
            } else {
                lines.push(plain(&own.name));
            }
        }
    }
    package.files.add_lines("gen/GEN", &lines);
    numbers
}

/// Gives the languages that lose theirs.
fn write_graders<'a>(
    graders: &[Grader<'a>],
    task: &str,
    role: &str,
    package: &mut Package,
) -> Result<Vec<&'a str>> {
    let mut lost = Vec::new();
    for grader in graders {
        let Some(language) = grader.language else {
            return refuse("CMS takes graders only by language; move include/default");
        };
        let fits = grader.imported_stem().is_none_or(|it| it == task);
        let Some(((name, file), headers)) = grader.split().filter(|_| fits) else {
            let message = format!(
                "CMS takes a grader of one source that knows the submission as `{task}`, so {language} would have none"
            );
            package.lose(Aspect::Languages, message);
            lost.push(language);
            continue;
        };
        let extension =
            if language == "cpp" { "cpp" } else { name.rsplit('.').next().unwrap_or_default() };
        package.files.add(format!("sol/{role}.{extension}"), file.clone());
        headers
            .into_iter()
            .for_each(|(name, file)| package.files.add(format!("sol/{name}"), file.clone()));
        report_prelude(grader, package);
    }
    Ok(lost)
}

/// With task-maker's comments on what it earns, in place of any that name the old subtasks.
fn with_checks(file: Blob, solution: &Carried, groups: &[Group], is_managed: bool) -> Blob {
    let Some(mark) = solution.comment_mark() else { return file };
    let mut checks = BTreeMap::<_, Vec<&str>>::new();
    for group in groups.iter().filter(|_| solution.is_judged()) {
        let results = || group.tests.iter().map(|&it| &solution.result.tests[it]);
        let worst = results().find(|it| it.share == Some(0.0)).map(|it| it.verdict);
        let check = match worst {
            None if results().all(|it| it.share == Some(1.0) && it.points.is_none()) => "accepted",
            None => continue,
            _ if is_managed => "zero",
            Some(Verdict::Wa) => "wrong-answer",
            Some(Verdict::Tle) => "time-limit-exceeded",
            Some(Verdict::Mle) => "memory-limit-exceeded",
            Some(Verdict::Rte) => "runtime-error",
            Some(_) => "zero",
        };
        checks.entry(check).or_default().push(&group.name);
    }
    let Ok(text) = String::from_utf8(file.head(file.len()).unwrap_or_default()) else {
        return file;
    };
    let comments =
        checks.iter().map(|(check, names)| format!("{mark} @check-{check}: {}\n", names.join(" ")));
    Blob::from_bytes(format!(
        "{}\n{}",
        text.replace("@check-", "was check-").trim_end(),
        String::from_iter(comments)
    ))
}
