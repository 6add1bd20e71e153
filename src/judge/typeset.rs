//! Typst, run confined: it sees the files that it is given, the fonts and the system's folders.

use std::path::PathBuf;
use std::sync::Arc;

use super::build::build_caps;
use super::{Judge, JudgeError, Result};
use crate::exec::{Collect, Job, Side, Toolchain};
use crate::language::find_tool;
use crate::model::LanguageSpec;
use crate::sandbox::is_system_path;
use crate::store::{Blob, Files};

const TYPST: &str = "typst";
/// The first that takes a PDF as an image.
const OLDEST: [u32; 2] = [0, 14];
const REMEDY: &str =
    "Typst 0.14 or later, as one file from its makers or with `cargo install typst-cli`";
/// What the source is called in Typst's messages.
pub const TYPST_SOURCE: &str = "main.typ";

pub struct Typesetter<'a> {
    judge: &'a Judge,
    toolchain: Arc<Toolchain>,
    font_folders: Vec<PathBuf>,
    pub version: String,
}

#[derive(Default)]
pub struct Typesetting<'a> {
    pub source: &'a str,
    /// Beside the source.
    pub files: Files,
    /// The extension of what is to be made: `pdf` or `svg`.
    pub format: &'a str,
    /// Without them, the same source gives the same bytes on any machine.
    pub uses_installed_fonts: bool,
    /// Makes PDF/A, in which a character that no font has is an error.
    pub is_archival: bool,
}

impl Judge {
    /// Or why there is none, and what to install.
    pub fn typesetter(&self) -> Result<Typesetter<'_>, String> {
        let installed = find_tool(TYPST, REMEDY)?;
        let number = installed.version.split(' ').nth(1).unwrap_or_default();
        let parts =
            Vec::from_iter(number.split('.').take(2).map_while(|it| it.parse::<u32>().ok()));
        if parts[..] < OLDEST[..] {
            return Err(format!("`{}` is too old; install {REMEDY}", installed.version));
        }
        let font_folders = font_folders();
        let Toolchain { identity, name, tools, roots } = &*installed.toolchain;
        let own_fonts = font_folders.iter().filter(|it| !is_system_path(it));
        let roots = roots.iter().chain(own_fonts).cloned().collect();
        let toolchain =
            Toolchain { identity: *identity, name: name.clone(), tools: tools.clone(), roots };
        Ok(Typesetter {
            judge: self,
            toolchain: toolchain.into(),
            font_folders,
            version: installed.version,
        })
    }
}

fn font_folders() -> Vec<PathBuf> {
    let named = std::env::var_os("TYPST_FONT_PATHS").unwrap_or_default();
    let own = [".local/share/fonts", ".fonts"].map(|it| Some(std::env::home_dir()?.join(it)));
    let system = ["/usr/share/fonts", "/usr/local/share/fonts"].map(PathBuf::from);
    let all = std::env::split_paths(&named).chain(own.into_iter().flatten()).chain(system);
    all.filter_map(|it| it.canonicalize().ok()).collect()
}

impl Typesetter<'_> {
    /// What it made, or else its complaints, one a line.
    pub fn run(&self, typesetting: Typesetting) -> Result<Result<Vec<u8>, String>> {
        let Typesetting { source, mut files, format, uses_installed_fonts, is_archival } =
            typesetting;
        // No image is called this, since their names have one dot.
        let made = format!("main.out.{format}");
        files.insert(TYPST_SOURCE.to_owned(), Blob::from_bytes(source));
        let flags = "compile --jobs 1 --ignore-system-fonts --creation-timestamp 0 --diagnostic-format short";
        let mut argv =
            Vec::from_iter([TYPST].into_iter().chain(flags.split(' ')).map(String::from));
        let fonts = self.font_folders.iter().filter(|_| uses_installed_fonts);
        argv.extend(fonts.map(|it| format!("--font-path={}", it.display())));
        argv.extend(is_archival.then(|| "--pdf-standard=a-2b".to_owned()));
        argv.extend([TYPST_SOURCE.to_owned(), made.clone()]);
        let outcome = self.judge.executor.execute(&Job {
            toolchain: Some(Arc::clone(&self.toolchain)),
            files,
            collect: Collect::Only(made.clone()),
            ..Job::new(Side::Jury, argv, build_caps(&LanguageSpec::default()))
        })?;
        let report = outcome.report;
        match (report.status(), outcome.files.get(&made)) {
            (Some(0), Some(file)) => Ok(Ok(file.head(file.len())?)),
            (Some(1), _) => Ok(Err(report.stderr)),
            _ => {
                let message = match report.exceeded {
                    Some(_) => {
                        "Typst ran out of time, memory or space; print fewer problems, or smaller images"
                    }
                    None => "Typst failed; see `judge doctor`",
                };
                Err(JudgeError::new(message).with_detail(report.stderr))
            }
        }
    }
}
