//! What a source's text tells: its tokens, what it imports, and whether a program starts in it.

mod entry;
mod imports;
mod jvm;
mod lexer;
mod python;

pub use entry::{EntryPoint, narrow_down};
pub use imports::{
    Mentions, imported_files, imports_file, is_header, quoted_includes, words_beside_import,
};
pub use jvm::{kotlin_main_class, public_java_type};
pub use lexer::{Token, TokenKind, tokens};
pub use python::{has_relative_import, needs_python2};
