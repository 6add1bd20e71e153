//! What a source's text tells: its tokens, what it imports, and whether a program starts in it.

mod data;
mod entry;
mod imports;
mod inclusion;
mod jvm;
mod lexer;
mod outline;
mod phrase;
mod python;
mod skeleton;
mod unit_tests;

pub use data::{DataNames, is_named_as_test};
pub use entry::{EntryPoint, is_driver_name, narrow_down};
pub use imports::{Mentions, imported_files, imports_file, is_header, quoted_includes};
pub use inclusion::{Inclusion, path_parts, shared_ending};
pub use jvm::{java_package, kotlin_main_class, public_java_type};
pub use lexer::{Token, TokenKind, tokens};
pub use outline::Outline;
pub use phrase::line_with;
pub use python::{has_relative_import, needs_python2, python_modules};
pub use skeleton::{Grammar, Role, Skeleton, SourceFile, Word, WordKind};
pub use unit_tests::{TestClass, called_tests, java_classes, python_classes};
