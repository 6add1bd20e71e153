//! Kattis packages, and DOMjudge's kind of them.

use sha2::{Digest, Sha256};

use super::kattis_groups::Groups;
use super::{Target, limits, report_assignment, report_leftovers};
use crate::export::draft::{Aspect, Material, Package, Result, refuse};
use crate::export::graders::{self, Grader, graders};
use crate::export::names::{list, number, quoted};
use crate::export::referee::{Host, Referees};
use crate::export::save::Tree;
use crate::export::scheme::Scheme;
use crate::export::solutions::{Carried, carried};
use crate::export::validators::{Validators, grammars, plain_word};
use crate::export::{sources, statement};
use crate::model::{CompareMode, Comparison, Io, Kind, LineBreaks, Passes, Protocol, Verdict};
use crate::store::Blob;
use crate::units::{KIB, MIB, format_decimal};

/// Neither tool reads the other's.
const PROBLEMTOOLS_VERSION: &str = "2023-07-draft";
const BAPCTOOLS_VERSION: &str = "2025-09";
const USUAL_CODE_LIMIT: u64 = 128 * KIB;

pub fn write(material: &Material, target: Target, package: &mut Package) -> Result {
    let problem = material.problem;
    let mut referees = Referees::of(material, package)?;
    let graders = graders(material)?;
    check_kind(&referees, &graders, target)?;
    report_assignment(problem, target, package)?;
    report_leftovers(problem, target, package)?;
    let default_flags = referees.compare_with(package, default_flags)?;
    let mut scheme = Scheme::of(material, referees.gives_shares(), package)?;
    if target == Target::Bapctools && !scheme.is_pass_fail() {
        package.lose(
            Aspect::Scoring,
            "BAPCtools counts no points, so the problem would be all or nothing",
        );
        scheme.make_pass_fail();
    }
    let (flags, takes_worth) = match default_flags {
        Some(flags) => (flags, false),
        None => write_validator(&referees, &scheme, target, package)?,
    };

    let mut validators = Validators::of(material, &[Protocol::Kattis], usize::MAX)?;
    let (package_flags, group_flags) =
        if target == Target::Domjudge { (flags, Vec::new()) } else { (Vec::new(), flags) };

    Groups {
        material,
        scheme: &scheme,
        target,
        validators: &mut validators,
        flags: group_flags,
        takes_worth,
        package,
    }
    .write();
    validators.write("input_validators/", None, [42, 43], &mut package.files);
    for (name, file) in grammars(material)? {
        package.files.add(format!("input_validators/{name}"), file);
    }
    if !problem.has_validator() && target.is_kattis() {
        package.warn("Kattis needs an input validator, so one is added that accepts only today's inputs; write a real one");
        package.files.add_text("input_validators/known_inputs.py", known_inputs(material)?);
    }

    graders::write_folders(&graders, language_code, package);
    for grader in &graders {
        if let Some((stem, language)) = grader.imported_stem().zip(grader.language) {
            package.warn(format!("Kattis does not rename a submission, so tell those who write {language} to call their file `{stem}`"));
        }
    }
    let mut solutions = carried(material, package);
    for solution in &mut solutions {
        if target == Target::Domjudge {
            tag_with_score(solution);
        }
        solution.write(
            &format!("submissions/{}/{}", folder(solution, &scheme, target), solution.stem),
            &graders,
            package,
        );
    }
    if target.is_kattis() && solutions.iter().all(|it| folder(it, &scheme, target) != "accepted") {
        package.warn("Kattis needs an accepted solution; add one");
    }
    statement::write_attachments(material, "attachments/", package)?;
    statement::write_lone_dialogues(material, "data/sample/", package)?;
    let languages = write_statement(material, target, package)?;

    let mut lines = about(material, target, &languages);
    lines.extend(kind(&referees, &scheme, target));
    if !package_flags.is_empty() {
        lines.push(format!("validator_flags: {}", quoted(&package_flags.join(" "))));
    }
    lines.extend(limit_lines(material, target, package));
    package.files.add_lines("problem.yaml", &lines);
    if target == Target::Domjudge && !scheme.is_pass_fail() {
        package.warn("DOMjudge counts points from version 10 on, and earlier ones judge this as pass or fail");
    }
    Ok(())
}

fn check_kind(referees: &Referees, graders: &[Grader], target: Target) -> Result {
    let (kind, name) = (&referees.material.problem.kind, target.name());
    referees.demand_streams(name)?;
    let is_foreign = referees.lone(&[Protocol::Kattis]).is_none();
    let what = match kind {
        _ if *kind.io() != Io::default() => {
            "give a program its input, or take its output, as a file"
        }
        Kind::OutputOnly { .. } if target != Target::Kattis => "take outputs in place of a program",
        Kind::Interactive { passes: Passes::LastAlone(_), .. } => {
            "run a last pass without the interactor"
        }
        _ if kind.most_passes() > 1 && is_foreign => {
            "pass a testlib interactor's output on to another pass"
        }
        _ if !graders.is_empty() && target != Target::Kattis => "build a grader with a submission",
        _ => return Ok(()),
    };
    refuse(format!("{name} can't {what}"))
}

fn language_code(name: &str) -> &str {
    if name == "python" || name == "pypy" { "python3" } else { name }
}

fn default_flags(comparison: Comparison) -> Option<Vec<String>> {
    let keeps_space = match comparison.mode {
        _ if comparison.line_breaks != LineBreaks::Free || comparison.ends_lines => return None,
        CompareMode::Exact => true,
        CompareMode::Tokens => comparison.space_sensitive,
        _ => return None,
    };
    let mut flags = Vec::from_iter((!comparison.ignore_case).then(|| "case_sensitive".to_owned()));
    flags.extend(keeps_space.then(|| "space_change_sensitive".to_owned()));
    for (kind, tolerance) in
        [("absolute", comparison.absolute_tolerance), ("relative", comparison.relative_tolerance)]
    {
        flags.extend(
            tolerance
                .into_iter()
                .flat_map(|it| [format!("float_{kind}_tolerance"), format!("{it:e}")]),
        );
    }
    Some(flags)
}

/// Gives its flags, and whether it must be told what a test is worth.
fn write_validator(
    referees: &Referees,
    scheme: &Scheme,
    target: Target,
    package: &mut Package,
) -> Result<(Vec<String>, bool)> {
    let has_passes = referees.material.problem.kind.most_passes() > 1;
    let stage =
        referees.lone(&[Protocol::Kattis]).filter(|_| has_passes || !referees.gives_shares());
    let args = referees.common_args().filter(|it| it.iter().all(|it| plain_word(it)));
    let direct = stage.zip(args);
    let lone = direct
        .as_ref()
        .filter(|it| target.is_kattis() && it.0.program.needs_no_script())
        .and_then(|(stage, _)| {
            let source = &stage.program.source;
            sources::as_one_file(source)
                .filter(|_| source.language().is_some())
                .map(|it| (sources::given_name(source), it))
        });
    let (tree, flags) = match direct {
        Some((stage, args)) => (stage.program.with_scripts(""), Some(args)),
        None if has_passes => {
            return refuse(
                "the passes of a test can't be told their arguments; give all tests the same",
            );
        }
        None => (referees.adapted(Host::Kattis, scheme, "")?, None),
    };
    if let Some((name, _)) = tree.files().find(|it| it.0.contains('/') && target != Target::Kattis)
    {
        return refuse(format!(
            "{} keeps a checker's files in one folder, and it needs {name}; move that beside it",
            target.name()
        ));
    }
    for stage in referees.stages.iter().filter(|it| !sources::is_c(&it.program.source)) {
        if let Some(language) = stage.program.source.language() {
            package.note(format!(
                "the machines that judge need {} for {}",
                language.family(),
                stage.program.name
            ));
        }
    }
    // problemtools looks for a program in the folder, and BAPCtools takes the folder for one.
    match (target, lone) {
        (_, Some((name, file))) => package.files.add(format!("output_validator/{name}"), file),
        (Target::Domjudge, _) => package.files.graft("output_validators/checker/", tree),
        (Target::Kattis, _) => package.files.graft("output_validator/checker/", tree),
        _ => package.files.graft("output_validator/", tree),
    }
    let takes_worth = flags.is_none() && scheme.keeps_shares;
    Ok((flags.unwrap_or_default(), takes_worth))
}

fn known_inputs(material: &Material) -> Result<String> {
    let mut hashes = std::collections::BTreeSet::new();
    for test in &material.tests {
        let mut hasher = Sha256::new();
        std::io::copy(&mut test.input.reader()?, &mut hasher)?;
        hashes.insert(format!("    \"{:x}\",\n", hasher.finalize()));
    }
    Ok(format!(
        "#!/usr/bin/env python3\n\"\"\"Accepts only the inputs that this problem was exported with.\"\"\"\n\
         import hashlib\nimport sys\n\nKNOWN = {{\n{}}}\n\
         sys.exit(42 if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() in KNOWN else 43)\n",
        String::from_iter(hashes)
    ))
}

/// DOMjudge has no folder for a partial score, but reads one from a comment.
fn tag_with_score(solution: &mut Carried) {
    const TAG: &str = "@EXPECTED_SCORE@";
    let is_tagged = sources::own_text(&solution.source).contains(TAG);
    if let Some((mark, score)) =
        solution.comment_mark().zip(solution.partial_score()).filter(|_| !is_tagged)
        && let Some(file) = solution.source.files.get_mut(&solution.source.main)
        && let Ok(text) = file.head(file.len())
    {
        let tag = format!("\n{mark} {TAG}: {}\n", format_decimal(score, 2));
        *file = Blob::from_bytes([text.trim_ascii_end(), tag.as_bytes()].concat());
    }
}

/// By the verdict that the groups give it.
fn folder(solution: &Carried, scheme: &Scheme, target: Target) -> &'static str {
    let counted = scheme
        .subtasks
        .iter()
        .flat_map(|it| it.needs.iter().chain(&it.tests))
        .chain(&scheme.unscored);
    let passes_some =
        !scheme.unscored.is_empty() && solution.verdict_on(scheme.unscored.clone()) == Verdict::Ac;
    let has_points = solution.result.score.is_some_and(|it| it > 0.0);
    let accepts_parts = !scheme.is_pass_fail() && target == Target::Kattis && solution.is_judged();
    match solution.verdict_on(counted.copied()) {
        Verdict::Ac if solution.partial_score().is_none() => "accepted",
        Verdict::Ac if target == Target::Bapctools => "rejected",
        Verdict::Ac => "partially_accepted",
        verdict if target == Target::Bapctools && !solution.fails_only_by(verdict) => "rejected",
        _ if accepts_parts && (passes_some || has_points) => "partially_accepted",
        // Its partial marks on a test were a wrong answer at home, and are none here.
        Verdict::Wa
            if solution.result.tests.iter().all(|it| it.share != Some(0.0))
                && scheme.keeps_shares =>
        {
            "partially_accepted"
        }
        Verdict::Wa => "wrong_answer",
        Verdict::Tle => "time_limit_exceeded",
        _ => "run_time_error",
    }
}

/// Gives the languages that it is written in.
fn write_statement(
    material: &Material,
    target: Target,
    package: &mut Package,
) -> Result<Vec<String>> {
    let (printed, problem) = (&material.statement, material.problem);
    let name = format!("problem.{}.md", printed.language);
    if target == Target::Domjudge {
        match (&printed.pdf, &printed.html) {
            (Some(pdf), _) => package.files.add("problem.pdf", pdf.clone()),
            (None, Some(html)) => package.files.add("problem.html", html.clone()),
            (None, None) => package.warn("there is no statement to show to teams"),
        }
        printed
            .prose
            .iter()
            .for_each(|it| it.write("problem_statement/", &name, &it.markdown, package));
        return Ok(Vec::new());
    }
    if let Some((languages, files)) = own_statements(material)? {
        package.files.graft("statement/", files);
        return Ok(languages);
    }
    let all = || printed.prose.iter().chain(&printed.translations);
    all().for_each(|it| {
        it.write("statement/", &format!("problem.{}.md", it.language), &it.markdown, package)
    });
    if printed.prose.is_none() {
        package.warn(
            "Kattis needs a statement in Markdown or LaTeX, so an empty one is added; write it",
        );
        package
            .files
            .add_text(format!("statement/{name}"), "The statement is yet to be written.\n");
    }
    if target == Target::Bapctools {
        package.warn("the statement is in Markdown, and BAPCtools prints only LaTeX; print it with `judge statement`");
    } else if problem.title != problem.name
        && problem.title.contains(['_', '^', '#', '%', '&', '$', '\\', '{', '}'])
    {
        package.warn("problemtools can't print this title, since it has one of LaTeX's signs; change the name in problem.yaml");
    }
    let is_taken = |name: &str| [".png", ".jpg", ".jpeg"].iter().any(|it| name.ends_with(it));
    for (name, _) in all().flat_map(|it| &it.images).filter(|it| !is_taken(&it.0)) {
        package.warn(format!("Kattis takes only PNG and JPEG images in Markdown; convert {name}"));
    }
    Ok([&printed.language]
        .into_iter()
        .chain(printed.translations.iter().map(|it| &it.language))
        .cloned()
        .collect())
}

/// Statements that were written for Kattis's own LaTeX class go as they are, in every language.
fn own_statements(material: &Material) -> Result<Option<(Vec<String>, Tree)>> {
    let Some(top) = material.problem.statement.as_deref().and_then(|it| it.parent()) else {
        return Ok(None);
    };
    let language = |name: &str| {
        let rest = name.strip_prefix("problem.")?;
        let middle = rest.strip_suffix("tex").or(rest.strip_suffix("md"))?;
        Some(if middle.is_empty() { "en" } else { middle.strip_suffix('.')? }.to_owned())
    };
    let is_own = |path: &std::path::Path| {
        language(&crate::text::file_name(path)).is_some()
            && crate::text::read_text(path, MIB).is_ok_and(|it| it.contains("\\problemname"))
    };
    if !material.problem.statement.as_deref().is_some_and(is_own) || top == material.problem.root {
        return Ok(None);
    }
    let (mut languages, mut files) = (Vec::new(), Tree::default());
    for (name, file) in statement::folder(material, top)?.files() {
        let code = language(name);
        let file = if name.ends_with(".tex") || code.is_some() {
            with_constants(material, sources::read_filled(material, &top.join(name))?)?
        } else {
            file.clone()
        };
        files.add(
            code.as_ref().map_or(name.clone(), |it| {
                format!("problem.{it}.{}", if name.ends_with("md") { "md" } else { "tex" })
            }),
            file,
        );
        languages.extend(code);
    }
    Ok(Some((languages, files)))
}

/// problemtools does not know `\constant`.
fn with_constants(material: &Material, file: Blob) -> Result<Blob> {
    let Ok(mut text) = String::from_utf8(file.head(file.len())?) else { return Ok(file) };
    for (name, value) in &material.problem.constants {
        text = text.replace(&format!("\\constant{{{name}}}"), &format!("{{{value}}}"));
    }
    Ok(Blob::from_bytes(text))
}

fn about(material: &Material, target: Target, languages: &[String]) -> Vec<String> {
    let problem = material.problem;
    // problemtools hands a title to LaTeX as it is.
    let is_name = target.is_kattis() && problem.title == problem.name;
    let title = quoted(&if is_name {
        problem.title.replace('_', " ")
    } else {
        material.title().to_owned()
    });
    if target == Target::Domjudge {
        let credits =
            problem.credits.iter().map(|(key, value)| format!("{key}: {}", quoted(value)));
        return [format!("name: {title}")].into_iter().chain(credits).collect();
    }
    let version = if target == Target::Kattis { PROBLEMTOOLS_VERSION } else { BAPCTOOLS_VERSION };
    let mut lines = vec![format!("problem_format_version: {version}"), "name:".to_owned()];
    for language in languages {
        let own = material
            .statement
            .prose
            .iter()
            .chain(&material.statement.translations)
            .find(|it| it.language == *language);
        let own = own.map(|it| &*it.title).filter(|it| *it != problem.title && !it.is_empty());
        lines.push(format!("  {}: {}", quoted(language), own.map_or(title.clone(), quoted)));
    }
    if !problem.credits.contains_key("uuid") {
        // From what is least likely to change, so that a later export is the same problem.
        let hex = format!("{:x}", Sha256::digest(format!("{}\n{}", material.name, problem.title)));
        lines.push(format!(
            "uuid: {}-{}-8{}-8{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[12..15],
            &hex[15..18],
            &hex[18..30]
        ));
    }
    for (key, value) in &problem.credits {
        lines.push(format!(
            "{}: {}",
            if *key == "author" { "credits" } else { key },
            quoted(value)
        ));
    }
    if let Some(allowed) = &problem.languages {
        let codes =
            std::collections::BTreeSet::from_iter(allowed.iter().map(|it| language_code(it)));
        lines.push(format!("languages: {}", list(codes)));
    }
    let constants = problem.constants.iter().filter(|it| !it.0.contains('.'));
    let constants = Vec::from_iter(
        constants.map(|(name, value)| format!("{}: {}", quoted(name), quoted(value))),
    );
    lines.extend(
        (!constants.is_empty()).then(|| format!("constants: {{{}}}", constants.join(", "))),
    );
    lines
}

fn kind(referees: &Referees, scheme: &Scheme, target: Target) -> Vec<String> {
    let kind = &referees.material.problem.kind;
    let ways = [
        ("interactive", referees.talks()),
        ("multi-pass", kind.most_passes() > 1),
        ("submit-answer", kind.is_output_only()),
    ];
    let ways = Vec::from_iter(ways.into_iter().filter(|it| it.1).map(|it| it.0));
    let types =
        [&[if scheme.is_pass_fail() { "pass-fail" } else { "scoring" }], &ways[..]].concat();
    if target.is_kattis() {
        return vec![format!("type: {}", list(types))];
    }
    // DOMjudge knows only one word after `custom`, and reads the others from `type`.
    let needs_type = !scheme.is_pass_fail() || ways.len() > 1;
    let mut lines = Vec::from_iter(needs_type.then(|| format!("type: {}", types.join(" "))));
    if !referees.stages.is_empty() {
        lines.push(
            format!("validation: custom {}", ways.first().unwrap_or(&"")).trim_end().to_owned(),
        );
    }
    lines
}

fn limit_lines(material: &Material, target: Target, package: &mut Package) -> Vec<String> {
    let problem = material.problem;
    let (time, memory) = limits(problem, target, package);
    let seconds = number(time.as_secs_f64());
    let mut lines = vec!["limits:".to_owned()];
    if target == Target::Domjudge {
        package.files.add_text("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
    } else {
        lines.push(format!("  time_limit: {seconds}"));
        lines.extend((time.subsec_nanos() > 0).then(|| format!("  time_resolution: {seconds}")));
    }
    lines.push(format!("  memory: {}", memory.div_ceil(MIB)));
    lines.push(format!("  output: {}", problem.limits.output.div_ceil(MIB)));
    lines.push(format!("  validation_time: {}", problem.limits.jury_time.as_secs_f64().ceil()));
    let size = |path: &String| {
        package.files.files().filter(|it| it.0.starts_with(path)).map(|it| it.1.len()).sum()
    };
    let largest: Option<u64> = package.solutions.iter().map(|it| size(&it.1)).max();
    let code = problem.limits.code.or(largest.filter(|it| *it > USUAL_CODE_LIMIT).map(|it| 2 * it));
    lines.extend(code.map(|it| format!("  code: {}", it.div_ceil(KIB))));
    let passes = problem.kind.most_passes();
    lines.extend((passes > 1).then(|| format!("  validation_passes: {passes}")));
    lines
}
