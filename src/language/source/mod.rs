//! Reading a program from disk: its files, its language, and where it starts.

mod companions;
mod folder;
mod names;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Catalog, Language, binary, java};
use crate::model::{Program, Syntax};
use crate::store::{Blob, Files};
use crate::text::normalize;
use crate::units::{MIB, format_size};

const MOST_FILES: usize = 2000;
const MOST_BYTES: u64 = 256 * MIB;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    /// The author's fault.
    #[error("{0}")]
    Unfit(String),
    #[error("{0}")]
    Unknown(String),
    #[error("can't read the program: {0}")]
    Io(#[from] io::Error),
}

#[derive(Debug, Clone)]
pub enum Form {
    Language(Arc<Language>),
    Binary,
    Script { interpreter: String, args: Vec<String> },
}

/// A snapshot of a program, with its text as plain UTF-8 and LF.
#[derive(Debug, Clone)]
pub struct Source {
    pub form: Form,
    pub files: Files,
    /// The one of `files` that the program starts in. Empty where that is unclear.
    pub main: String,
    /// Those of `files` that are in its language.
    pub sources: Vec<String>,
    /// What the author called `main`.
    pub given_name: String,
}

fn unfit<T>(message: impl Into<String>) -> Result<T, SourceError> {
    Err(SourceError::Unfit(message.into()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
    match normalize(bytes, &mut text) {
        Ok(()) => Ok(text),
        Err(error) => unfit(format!("{name}: {error}")),
    }
}

impl Source {
    /// Links and the names of companion files may reach as far as the folder `home`, which by
    /// default is the program's own.
    pub fn read(
        program: &Program,
        home: Option<&Path>,
        catalog: &Catalog,
    ) -> Result<Self, SourceError> {
        let chosen = program.language.as_deref().map(|name| catalog.named(name)).transpose();
        let chosen = chosen.map_err(SourceError::Unknown)?;
        let home = home.map(Path::canonicalize).transpose()?;
        let mut source = if program.path.is_dir() {
            Self::of_folder(&program.path.canonicalize()?, home, chosen, catalog)?
        } else {
            Self::of_file(&program.path, home, chosen, catalog)?
        };
        if source.syntax() == Some(Syntax::Java) {
            source.name_java_files()?;
        }
        Ok(source)
    }

    /// A lone source that is not on disk.
    pub fn of_text(language: &Arc<Language>, text: impl Into<Vec<u8>>) -> Self {
        let main = format!("main.{}", language.extensions().first().map_or("txt", String::as_str));
        Self::lone(Form::Language(Arc::clone(language)), main.clone(), text.into(), main)
    }

    fn lone(form: Form, main: String, content: Vec<u8>, given_name: String) -> Self {
        let files = Files::from([(main.clone(), Blob::from_bytes(content))]);
        Self { form, files, sources: vec![main.clone()], main, given_name }
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.form {
            Form::Language(language) => Some(language),
            Form::Binary | Form::Script { .. } => None,
        }
    }

    fn syntax(&self) -> Option<Syntax> {
        self.language()?.spec.syntax
    }

    fn text_of(&self, name: &str) -> io::Result<String> {
        self.files.get(name).map_or(Ok(String::new()), |file| file.text(MOST_BYTES))
    }

    /// A lone file is built as `main`, so that its name can neither confuse a tool nor hide a
    /// library, and copies under other names share one build.
    fn of_file(
        path: &Path,
        home: Option<PathBuf>,
        chosen: Option<&Arc<Language>>,
        catalog: &Catalog,
    ) -> Result<Self, SourceError> {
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
                return unfit(format!(
                    "the language of {name} is unknown; give it its usual extension, or name the \
                     language with --language"
                ));
            };
            return Ok(Self::lone(Form::Script { interpreter, args }, "main".into(), text, name));
        };
        let own = name.rsplit_once('.').map(|(_, it)| it.to_lowercase());
        // Some tools go by it: `.mjs`.
        let extension = own.filter(|it| language.extensions().contains(it));
        let extension = extension.or_else(|| language.extensions().first().cloned());
        let main = format!("main.{}", extension.as_deref().unwrap_or("txt"));
        let mut source = Self::lone(Form::Language(Arc::clone(language)), main, text, name);
        let real = path.canonicalize()?;
        let folder = real.parent().unwrap_or(&real);
        source.add_companions(folder, home.as_deref().unwrap_or(folder))?;
        Ok(source)
    }

    fn name_java_files(&mut self) -> io::Result<()> {
        for index in 0..self.sources.len() {
            let old = self.sources[index].clone();
            let text = self.text_of(&old)?;
            let Some(public) = java::public_type(&text) else { continue };
            let new = Path::new(&old).with_file_name(format!("{public}.java"));
            let new = new.to_string_lossy().into_owned();
            if !self.files.contains_key(&new)
                && let Some(file) = self.files.remove(&old)
            {
                self.files.insert(new.clone(), file);
                if self.main == old {
                    self.main.clone_from(&new);
                }
                self.sources[index] = new;
            }
        }
        Ok(())
    }
}
