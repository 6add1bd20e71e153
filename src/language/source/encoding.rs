//! Sources that were saved in a Windows code page.

use super::{MOST_BYTES, Source};
use crate::code::is_header;
use crate::model::Syntax;
use crate::store::Blob;
use crate::text::{decode, from_code_page, guess_code_page};

impl Source {
    /// Mends what a toolchain would misread without failing the build.
    pub(super) fn mend_encoding(&mut self) {
        let is_lenient = |name: &str| ["kotlin", "javascript"].contains(&name);
        match self.syntax() {
            Some(Syntax::C) => self.rewrite_code(without_false_splices),
            Some(Syntax::Python) => {
                self.rewrite_code(|it| if names_code_page(it) { None } else { in_utf8(it) })
            }
            _ if self.language().is_some_and(|it| is_lenient(&it.name)) => {
                self.rewrite_code(in_utf8)
            }
            _ => false,
        };
    }

    /// `None` if that changes nothing.
    pub(super) fn recoded(&self) -> Option<Self> {
        let mut source = self.clone();
        if self.syntax() == Some(Syntax::Python) || !source.rewrite_code(in_utf8) {
            return None;
        }
        if source.syntax() == Some(Syntax::Java) {
            source.name_java_files();
        }
        Some(source)
    }

    /// Returns whether `rewrite` gave a new text for any source, header or module.
    fn rewrite_code(&mut self, rewrite: impl Fn(&[u8]) -> Option<Vec<u8>>) -> bool {
        let Some(language) = self.language().cloned() else { return false };
        let mut is_changed = false;
        for (name, file) in &mut self.files {
            let is_module = language.claims(name) || name.ends_with(".py");
            if (is_module || is_header(name) || self.sources.contains(name))
                && let Some(text) = file.head(MOST_BYTES).ok().and_then(|it| rewrite(&it))
            {
                (*file, is_changed) = (Blob::from_bytes(text), true);
            }
        }
        is_changed
    }
}

fn in_utf8(bytes: &[u8]) -> Option<Vec<u8>> {
    from_code_page(bytes).map(String::into_bytes)
}

/// Whether a comment on its first two lines tells Python of an encoding other than UTF-8.
fn names_code_page(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let name = line.split_once("coding").and_then(|it| it.1.strip_prefix([':', '=']));
        line.trim_start().starts_with('#') && name.is_some_and(|it| !it.trim().starts_with("utf"))
    })
}

/// In Shift JIS, GBK and Big5 a character may end in the byte of `\`. At the end of a comment,
/// that would make the next line part of it.
fn without_false_splices(bytes: &[u8]) -> Option<Vec<u8>> {
    let code_page = guess_code_page(bytes).filter(|it| !it.is_single_byte())?;
    let mended = |line: &[u8]| {
        let code = line.trim_ascii_end();
        match code.ends_with(b"\\") && !decode(code, code_page).text.ends_with('\\') {
            true => [code, b".\n"].concat(),
            false => line.to_vec(),
        }
    };
    Some(bytes.split_inclusive(|&byte| byte == b'\n').flat_map(mended).collect())
}
