//! Each built-in language, and languages of a set's own.

mod builtin;
mod choosing;
mod further;
mod own;
mod toolchains;
