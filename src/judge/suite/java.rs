//! The runner for JUnit, and the hand-in compiled with the tests.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::Bench;
use super::functions::Runner;
use crate::code::{java_package, public_java_type};
use crate::exec::{Job, JobOutcome, PROGRAM_FOLDER, Reuse, Side};
use crate::judge::build::{build_caps, build_job, complaint};
use crate::judge::{BuildError, Executable, JudgeError, Result, solver_caps};
use crate::language::{Form, Language, Source, java_folder};
use crate::model::{Framework, TestFunction};
use crate::store::{Blob, Bundle, Files};
use crate::text::{file_name, in_any_code_page};

const SYSTEM_JARS: &str = "/usr/share/java";
/// What the tests import, Debian's package, and its jars.
const LIBRARIES: [(&str, &str, &[&str]); 4] = [
    ("", "junit4", &["junit4", "hamcrest"]),
    (
        "org.junit.jupiter",
        "junit5",
        &[
            "junit-jupiter-api",
            "junit-jupiter-engine",
            "junit-jupiter-params",
            "junit-platform-commons",
            "junit-platform-engine",
            "junit-platform-launcher",
            "junit-vintage-engine",
            "opentest4j",
            "apiguardian-api",
            "univocity-parsers",
        ],
    ),
    ("org.assertj", "libassertj-core-java", &["assertj-core", "byte-buddy"]),
    (
        "org.mockito",
        "libmockito-java",
        &["mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis"],
    ),
];

/// By where each must lie for its package and its class.
fn sources_in_place<'f>(files: impl Iterator<Item = (&'f String, &'f Blob)>) -> Result<Files> {
    let mut files = Vec::from_iter(
        files.filter(|it| it.0.ends_with(".java") && !it.0.ends_with("module-info.java")),
    );
    // Of two that would lie in one place, the one that is nearer to the top stays.
    files.sort_by_key(|it| std::cmp::Reverse((!it.0.contains("src/"), it.0.len())));
    let placed = |(name, file): (&String, &Blob)| {
        let bytes = file.head(file.len())?;
        let text = in_any_code_page(&bytes);
        let own = public_java_type(&text)
            .map_or_else(|| file_name(Path::new(name)).into_owned(), |it| format!("{it}.java"));
        Ok((format!("src/{}{own}", java_folder(&text)), Blob::from_bytes(text)))
    };
    files.into_iter().map(placed).collect()
}

impl Bench<'_> {
    pub(super) fn java_runner(
        &self,
        framework: &Framework,
        left_out: &mut Vec<String>,
    ) -> Result<Runner, BuildError> {
        let language = self.judge.languages.named("java").map_err(JudgeError::new)?;
        let all = &self.hand_in.data;
        let is_teachers = |name: &String| self.project.files.iter().any(|it| it.0 == *name);
        let tests = sources_in_place(all.iter().filter(|it| is_teachers(it.0)))?;
        let text = tests.values().map(|it| it.text(it.len())).collect::<Result<String, _>>()?;
        let own_jars = all.iter().filter(|it| is_teachers(it.0) && it.0.ends_with(".jar"));
        let mut bundle = jars(own_jars, &text)?;

        let class = if *framework == Framework::Junit5 { "JudgeJunit5" } else { "JudgeJunit4" };
        let main = if *framework == Framework::Junit5 {
            include_str!("runners/JudgeJunit5.java")
        } else {
            include_str!("runners/JudgeJunit4.java")
        };
        let own = [(class, main), ("JudgeRecords", include_str!("runners/JudgeRecords.java"))];
        let own = Files::from(
            own.map(|(name, text)| (format!("src/{name}.java"), Blob::from_bytes(text))),
        );
        let runner = self.javac(language, &bundle, &own, &own, &[])?;
        if !runner.report.is_success() {
            let message = "the JUnit that is here can't be started; install Debian's junit4 or junit5, or put all of its jars beside the tests";
            return Err(JudgeError::new(message).with_detail(runner.report.stderr).into());
        }
        let mut work = sources_in_place(all.iter().filter(|it| !is_teachers(it.0)))?;
        work.retain(|_, file| file.text(file.len()).is_ok_and(|it| !it.contains("org.junit")));
        let built = self.with_tests(language, &bundle, work, &tests, left_out)?;
        let resources = all.iter().filter_map(|(name, file)| {
            Some((format!("classes/{}", name.split_once("/resources/")?.1), file.clone()))
        });
        bundle.extend(resources.chain(
            built.into_iter().chain(runner.files).filter(|it| it.0.starts_with("classes/")),
        ));

        let executable = Executable {
            form: Form::Language(Arc::clone(language)),
            toolchain: Some(Arc::clone(&language.installed().map_err(JudgeError::new)?.toolchain)),
            class: class.to_owned(),
            data: all.clone().into_iter().filter(|it| !it.0.ends_with(".jar")).collect(),
            ..Executable::of(&Source::default(), Bundle::new(bundle))
        };
        let mut job = executable.job(Side::Contestant, &[], solver_caps(&self.problem.limits));
        // The framework comes first, so that no class of a hand-in can stand in for one of its own.
        let path = job.argv.iter_mut().filter(|it| it.ends_with("/classes"));
        path.for_each(|it| it.insert_str(0, &format!("{PROGRAM_FOLDER}/lib/*:")));
        job.argv.insert(1, "-ea".to_owned());
        let packages: HashMap<String, String> =
            (all.iter().filter(|it| is_teachers(it.0) && it.0.ends_with(".java")))
                .map(|(name, file)| {
                    (name.clone(), java_package(&file.text(file.len()).unwrap_or_default()))
                })
                .collect();
        let describe = move |it: &TestFunction| {
            let package =
                packages.get(&it.file).filter(|it| !it.is_empty()).map(|it| format!("{it}."));
            format!("{}{}\t{}", package.unwrap_or_default(), it.classes.join("$"), it.name)
        };
        Ok(Runner { job, describe: Box::new(describe) })
    }

    /// Compiles `named`, and those of `sources` that they need.
    fn javac(
        &self,
        language: &Language,
        jars: &Files,
        sources: &Files,
        named: &Files,
        flags: &[&str],
    ) -> Result<JobOutcome> {
        let mut source = Source::default();
        source.files = jars.clone().into_iter().chain(sources.clone()).collect();
        source.sources = named.keys().cloned().collect();
        let job = build_job(language, &source, &[], Side::Contestant)?;
        let mut job =
            job.ok_or_else(|| JudgeError::new("[languages.java] has no build command"))?;
        let jars = Vec::from_iter(jars.keys().map(String::as_str)).join(":");
        job.argv.splice(
            1..1,
            ["-nowarn", "-g", "-sourcepath", "src", "-cp", &jars]
                .iter()
                .chain(flags)
                .map(|it| it.to_string()),
        );
        Ok(self.judge.executor.execute(&Job {
            reuse: Reuse::AnyExit,
            collect: crate::exec::Collect::Only("classes".into()),
            ..job
        })?)
    }

    fn with_tests(
        &self,
        language: &Language,
        jars: &Files,
        mut sources: Files,
        tests: &Files,
        left_out: &mut Vec<String>,
    ) -> Result<Files, BuildError> {
        sources.extend(tests.clone());
        // A source that the tests don't need must not cost the hand-in its build.
        let mut outcome = self.javac(language, jars, &sources, &sources, &[])?;
        if !outcome.report.is_success() {
            let said = &outcome.report.stderr;
            let is_broken = |name: &&String| said.contains(&format!("{name}:"));
            left_out
                .extend(sources.keys().filter(is_broken).map(|it| it["src/".len()..].to_owned()));
            outcome = self.javac(language, jars, &sources, tests, &[])?;
        }
        if outcome.report.is_success() {
            return Ok(outcome.files);
        }
        let words =
            complaint("the compiler", &build_caps(&language.spec), &Source::default(), &outcome)?;
        let parsed = self.javac(
            language,
            jars,
            tests,
            tests,
            &["-XDshould-stop.ifError=PARSE", "-XDshould-stop.ifNoError=PARSE"],
        )?;
        if parsed.report.status() == Some(1) {
            return Err(JudgeError::of_jury("the tests have a syntax error; correct it")
                .with_detail(parsed.report.stderr)
                .into());
        }
        let is_library = |package: &&str| {
            let folder = format!("/{}/", Vec::from_iter(package.split('.').take(2)).join("/"));
            ["org.", "com.", "net.", "io."].iter().any(|it| package.starts_with(it))
                && !tests.keys().chain(&self.project.starter).any(|it| it.contains(&folder))
        };
        let of_tests = words.lines().filter(|line| tests.keys().any(|it| line.contains(it)));
        let mut absent = of_tests
            .filter_map(|it| it.split_once("error: package ")?.1.strip_suffix(" does not exist"));
        Err(match absent.find(is_library) {
            Some(package) => JudgeError::new(format!(
                "the tests use {package}, which is not here; put its jar beside them"
            ))
            .with_detail(&words)
            .into(),
            None => BuildError::Compile(words),
        })
    }
}

/// The teacher's own, and this machine's for each library that the tests name and those lack.
fn jars<'f>(own: impl Iterator<Item = (&'f String, &'f Blob)>, tests: &str) -> Result<Files> {
    let mut jars = Files::from_iter(
        own.map(|(name, file)| (format!("lib/{}", file_name(Path::new(name))), file.clone())),
    );
    let brought = Vec::from_iter(jars.keys().cloned()).join(" ");
    for (sign, package, names) in LIBRARIES.into_iter().filter(|it| tests.contains(it.0)) {
        let marks: &[&str] = match package {
            "junit4" => &["junit-4", "junit4", "junit.jar", "standalone"],
            "junit5" => &["launcher", "standalone"],
            _ => &[sign.trim_start_matches("org.")],
        };
        if marks.iter().any(|it| brought.contains(it)) {
            continue;
        }
        // Part of one version does not work with the rest of another.
        jars.retain(|name, _| !names.iter().any(|it| name.starts_with(&format!("lib/{it}"))));
        for name in names {
            match Blob::from_path(&Path::new(SYSTEM_JARS).join(format!("{name}.jar"))) {
                Ok(jar) => jars.extend([(format!("lib/{name}.jar"), jar)]),
                Err(_) if sign.is_empty() && tests.contains("org.junit.jupiter") => {}
                Err(_) => {
                    return Err(JudgeError::new(format!(
                        "{name}.jar is not in {SYSTEM_JARS}; install Debian's {package}, or put its jars beside the tests"
                    )));
                }
            }
        }
    }
    Ok(jars)
}
