//! The runner for pytest and `unittest`.

use std::sync::Arc;

use super::Bench;
use super::functions::Runner;
use crate::exec::Side;
use crate::judge::{Executable, JudgeError, Result, solver_caps};
use crate::language::{Form, Source};
use crate::model::{Framework, TestFunction};
use crate::store::{Blob, Bundle, Files};
use crate::text::from_code_page;

const FILES: [(&str, &str); 4] = [
    ("judge_runner.py", include_str!("runners/judge_runner.py")),
    ("judge_records.py", include_str!("runners/judge_records.py")),
    ("judge_pytest.py", include_str!("runners/judge_pytest.py")),
    ("judge_unittest.py", include_str!("runners/judge_unittest.py")),
];

/// A warm Python loads these once for the whole class.
const RUNNER_MODULES: &str = "ast json pathlib shutil traceback typing";
const PYTEST_MODULES: &str = "judge_pytest _pytest.helpconfig _pytest.junitxml _pytest.unittest _pytest.skipping _pytest.setuponly \
    _pytest.setupplan _pytest.stepwise _pytest.pastebin _pytest.warnings _pytest.unraisableexception _pytest.threadexception";

impl Bench<'_> {
    pub(super) fn python_runner(&self, framework: &Framework) -> Result<Runner> {
        let language = self.judge.languages.named("python").map_err(JudgeError::new)?;
        let toolchain = Arc::clone(&language.installed().map_err(JudgeError::new)?.toolchain);
        let mut data = self.hand_in.data.clone();
        for (_, file) in data.iter_mut().filter(|it| it.0.ends_with(".py")) {
            let bytes = file.head(file.len())?;
            let names_coding =
                memchr::memmem::find(&bytes[..bytes.len().min(200)], b"coding").is_some();
            if let Some(text) = from_code_page(&bytes).filter(|_| !names_coding) {
                *file = Blob::from_bytes(text);
            }
        }
        let names = serde_json::json!({
            "framework": if *framework == Framework::Pytest { "pytest" } else { "unittest" },
            "teachers": Vec::from_iter(self.project.files.iter().map(|it| &it.0)),
            "starter": self.project.starter,
        });
        let mut own =
            Files::from(FILES.map(|(name, text)| (name.to_owned(), Blob::from_bytes(text))));
        own.insert("judge_plan.json".to_owned(), Blob::from_bytes(names.to_string()));
        let own =
            self.judge.runners.lock().entry(names.to_string()).or_insert(Bundle::new(own)).clone();
        let runner = Executable {
            form: Form::Language(Arc::clone(language)),
            toolchain: Some(toolchain),
            main: FILES[0].0.to_owned(),
            data,
            ..Executable::of(&Source::default(), own)
        };
        let heavy = if *framework == Framework::Pytest { PYTEST_MODULES } else { "judge_unittest" };
        let runner = runner.with_variable("JUDGE_PRELOAD", format!("{RUNNER_MODULES} {heavy}"));
        let describe =
            |it: &TestFunction| format!("{}\t{}\t{}", it.file, it.classes.join("."), it.name);
        Ok(Runner {
            job: runner.job(Side::Contestant, &[], solver_caps(&self.problem.limits)),
            describe: Box::new(describe),
        })
    }
}
