//! Reading a program from disk: its files, its language, and where it starts.

mod calls;
mod companions;
mod constants;
mod data;
mod encoding;
mod entry;
mod fallbacks;
mod folder;
mod forbidden;
mod headers;
mod includes;
mod project;
mod python;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::constants::fill as fill_constants;
pub use self::constants::with_constants;
pub use self::data::java_folder;
use super::{Catalog, Language, binary, foreign};
use crate::code::public_java_type;
use crate::model::{Content, Include, Program, Syntax};
use crate::store::{Blob, Files};
use crate::text::{is_draft, normalize};
use crate::units::{MIB, format_size};

const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 256 * MIB;

pub type Result<T, E = SourceError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// The author's fault.
    #[error("{0}")]
    Unfit(String),
    #[error("{0}")]
    Unknown(String),
    /// A well-known language that has no definition.
    #[error("{}", foreign::advice(.0))]
    Undefined(&'static str),
    #[error("can't read the program: {0}")]
    Io(#[from] io::Error),
}

#[derive(Debug, Clone, Default)]
pub enum Form {
    Language(Arc<Language>),
    #[default]
    Binary,
    Script {
        interpreter: String,
        args: Vec<String>,
    },
    /// A folder with a `build` or a `run` script.
    Scripts,
    /// A folder that is built and started as its problem says.
    Project,
}

/// What a problem adds to the reading of a program.
#[derive(Debug, Clone, Copy)]
pub struct Setting<'a> {
    /// The problem's folder, if the program is part of it. Links and the names of companion files
    /// may reach that far, and otherwise only as far as the program's own folder.
    pub home: Option<&'a Path>,
    /// How far the links of a program with a home may lead beyond it.
    pub boundary: Option<&'a Path>,
    pub takes_scripts: bool,
    /// Its input is a call of one of its functions.
    pub is_called: bool,
    pub includes: &'a [Include],
    pub constants: &'a BTreeMap<String, String>,
    /// As [`crate::model::Problem::headers`].
    pub headers: &'a BTreeMap<String, Content>,
    pub catalog: &'a Catalog,
}

/// A setting with what one program says of itself.
#[derive(Clone, Copy)]
struct Reading<'a> {
    setting: Setting<'a>,
    search: &'a [PathBuf],
    chosen: Option<&'a Arc<Language>>,
}

/// A snapshot of a program, with its text as plain UTF-8 and LF.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub form: Form,
    pub files: Files,
    /// The one of `files` that the program starts in. Empty where that is unclear.
    pub main: String,
    /// Those of `files` that are in its language.
    pub sources: Vec<String>,
    /// The author's main file: its name among `files`, and what the author called it.
    pub shown: (String, String),
    /// The class to start in, where it is not left to a guess.
    pub class: Option<String>,
    /// Its own and the included files that are not code, which it finds in its working folder.
    pub data: Files,
    /// The bytes of the author's own files, as they were saved.
    pub size: u64,
    /// Nothing names its version, but it can only be Python 2.
    pub seems_python2: bool,
    /// The sources that a fallback is built without.
    pub left_out: Vec<String>,
    /// Those of `sources` that the problem adds.
    provided: Vec<String>,
    /// Where the program's own folder is among `files`: empty, or ending in `/`.
    folder: String,
    is_lone: bool,
}

fn unfit<T>(message: impl Into<String>) -> Result<T, SourceError> {
    Err(SourceError::Unfit(message.into()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn stem_of(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Empty, or ending in `/`.
fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |at| at + 1)]
}

/// Of files that would do as well, `user` likely means the one for which this is greatest.
fn closeness(name: &str, user: &str) -> (bool, usize, Reverse<usize>) {
    let folders = || folder_of(name).split_terminator('/');
    let is_aside = is_draft(&stem_of(name)) || folders().any(is_draft);
    let shared = folders().zip(user.split('/')).take_while(|(own, other)| own == other).count();
    (!is_aside, shared, Reverse(folders().count()))
}

fn snapshot(path: &Path) -> Result<Vec<u8>, SourceError> {
    let blob = Blob::from_path(path)?;
    if blob.len() > MOST_BYTES {
        return unfit(format!("{} is larger than {}", file_name(path), format_size(MOST_BYTES)));
    }
    Ok(blob.head(MOST_BYTES)?)
}

fn plain_text(name: &str, bytes: &[u8]) -> Result<Vec<u8>, SourceError> {
    let mut text = Vec::with_capacity(bytes.len());
    normalize(bytes, &mut text).map(|()| text).or_else(|error| unfit(format!("{name}: {error}")))
}

impl Source {
    pub fn read(program: &Program, setting: &Setting) -> Result<Self, SourceError> {
        let catalog = setting.catalog;
        let named = |name| {
            let unknown = |why| {
                foreign::named(name).map_or(SourceError::Unknown(why), SourceError::Undefined)
            };
            catalog.named(name).map_err(unknown)
        };
        let chosen = program.language.as_deref().map(named).transpose()?;
        let home = setting.home.map(Path::canonicalize).transpose()?;

        let search: Vec<_> = program.search.iter().flat_map(|it| it.canonicalize()).collect();
        let setting = Setting { home: home.as_deref(), ..*setting };
        let reading = Reading { setting, search: &search, chosen };
        let real = program.path.canonicalize();
        let mut source = match &real {
            _ if let Some((text, language)) = program.built_in.zip(chosen) => {
                Self::of_text(language, text)
            }
            Ok(real) if real.is_dir() => Self::of_folder(real, reading)?,
            _ => Self::of_file(&program.path, reading)?,
        };
        if source.is_lone {
            source.shown.0.clone_from(&source.main);
        }
        if chosen.is_none() {
            source.choose_python(home.is_some(), catalog);
        }
        if home.is_some() {
            for file in source.files.values_mut() {
                *file = constants::fill(file, setting.constants)?;
            }
        }
        source.gather_data(setting.takes_scripts);
        let driver = source.add_includes(&setting, program.entry.as_deref())?;
        source.mend_encoding();
        if source.syntax() == Some(Syntax::C) {
            source.lead_to_headers();
            source.set_own_main_aside();
        }
        if source.syntax() == Some(Syntax::Java) {
            source.name_java_files();
        }
        let driver = driver.filter(|name| source.files.contains_key(name) && !setting.is_called);
        source.settle_entry(driver, program.entry.as_deref(), &file_name(&real?))?;
        if source.syntax() == Some(Syntax::Python) {
            source.drop_unused_modules();
            if setting.is_called {
                source.start_in_caller();
            } else {
                source.start_as_package();
            }
        }
        source.keep_to_go_package();
        source.order_ocaml_modules();
        Ok(source)
    }

    /// A lone source that is not on disk.
    pub fn of_text(language: &Arc<Language>, text: impl Into<Vec<u8>>) -> Self {
        let main = format!("main.{}", language.extensions().first().map_or("txt", String::as_str));
        Self::lone(Form::Language(Arc::clone(language)), main.clone(), text.into(), main)
    }

    fn lone(form: Form, main: String, content: Vec<u8>, given_name: String) -> Self {
        let size = content.len() as u64;
        let files = Files::from([(main.clone(), Blob::from_bytes(content))]);
        let (sources, shown) = (vec![main.clone()], (main.clone(), given_name));
        Self { form, files, main, sources, shown, size, is_lone: true, ..Self::default() }
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(file) = self.files.remove(old) {
            self.files.insert(new.to_owned(), file);
        }
        let names = self.sources.iter_mut().chain(&mut self.provided);
        let names = names.chain([&mut self.main, &mut self.shown.0]);
        names.filter(|name| *name == old).for_each(|name| new.clone_into(name));
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.form {
            Form::Language(language) => Some(language),
            Form::Binary | Form::Script { .. } | Form::Scripts | Form::Project => None,
        }
    }

    fn syntax(&self) -> Option<Syntax> {
        self.language()?.spec.syntax
    }

    /// The files are in memory, so reading one can't fail.
    fn text_of(&self, name: &str) -> String {
        self.files.get(name).and_then(|file| file.text(MOST_BYTES).ok()).unwrap_or_default()
    }

    /// A lone file is built as `main`, so that its name can neither confuse a tool nor hide a
    /// library, and copies under other names share one build.
    fn of_file(path: &Path, reading: Reading) -> Result<Self, SourceError> {
        let Reading { setting: Setting { home, catalog, takes_scripts, .. }, chosen, .. } = reading;
        let (name, bytes) = (file_name(path), snapshot(path)?);
        if let Some(runnable) = binary::inspect(&bytes, bytes.len() as u64) {
            runnable.map_err(SourceError::Unfit)?;
            return Ok(Self::lone(Form::Binary, "main".into(), bytes, name));
        }
        let text = plain_text(&name, &bytes)?;
        let shebang = binary::interpreter(&text);
        let by_shebang = shebang.as_ref().and_then(|(program, _)| catalog.of_interpreter(program));
        let Some(language) = chosen.or(by_shebang).or_else(|| catalog.of_file(&name)) else {
            let Some((interpreter, args)) = shebang else {
                if let Some(language) = foreign::of_file(&name) {
                    return Err(SourceError::Undefined(language));
                }
                return unfit(format!(
                    "the language of {name} is unknown; give it its usual extension, or name the \
                     language with --language"
                ));
            };
            return Ok(Self::lone(Form::Script { interpreter, args }, "main".into(), text, name));
        };
        if chosen.or(by_shebang).is_none() && language.name == "perl" && foreign::is_prolog(&text) {
            return Err(SourceError::Undefined("prolog"));
        }
        let own = name.rsplit_once('.').map(|(_, it)| it.to_lowercase());
        // Some tools go by it: `.mjs`.
        let extension = own.filter(|it| language.extensions().contains(it));
        let extension = extension.or_else(|| language.extensions().first().cloned());
        let main = format!("main.{}", extension.as_deref().unwrap_or("txt"));
        let mut source = Self::lone(Form::Language(Arc::clone(language)), main, text, name);
        source.size = bytes.len() as u64;
        let real = path.canonicalize()?;
        let folder = real.parent().unwrap_or(&real);
        source.add_companions(folder, home.unwrap_or(folder), reading)?;
        if let Some(home) = home.filter(|_| takes_scripts) {
            source.add_neighbours(folder, home, catalog)?;
        }
        Ok(source)
    }

    fn name_java_files(&mut self) {
        for old in self.sources.clone() {
            let text = self.text_of(&old);
            let Some(public) = public_java_type(&text) else { continue };
            let new = Path::new(&old).with_file_name(format!("{public}.java"));
            let new = new.to_string_lossy().into_owned();
            if !self.files.contains_key(&new) {
                self.rename(&old, &new);
            }
        }
    }
}
