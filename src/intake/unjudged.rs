//! Why a file that is part of no program is not judged.

use super::item::{Item, Kind};
use super::names::Problems;
use crate::code::is_named_as_test;
use crate::model::{Code, Finding};
use crate::text::is_project_file;

/// `meant` is the problem that it is for. `has_program`: some other file of its owner is judged.
pub fn finding(
    item: &Item,
    meant: Option<usize>,
    problems: &Problems,
    has_program: bool,
) -> Finding {
    let takes_outputs = meant.is_some_and(|it| !problems.all[it].outputs.is_empty());
    let (code, why) = match (&item.kind, meant) {
        (Kind::BadArchive(why), _) => (Code::BadArchive, format!("it can't be unpacked: {why}")),
        (Kind::Unusable(why) | Kind::Unread { why, .. }, _) => {
            (Code::NotJudged, format!("it {why}"))
        }
        (Kind::Header, _) => (Code::NotJudged, "no program that is judged includes it".to_owned()),
        _ if takes_outputs => {
            (Code::NotJudged, "it is named after no test of its problem".to_owned())
        }
        (Kind::Other, _) if has_program && is_project_file(&item.name) => {
            let message = "not used: the program is built with its language's own commands";
            return Finding::note(Code::ProjectFile, message);
        }
        (Kind::Other, _) => (Code::NotJudged, what_it_is(item)),
        (_, None) => (Code::UnknownProblem, problems.unknown(item.stem())),
        (_, Some(_)) => (Code::NotJudged, "it is part of no program that is judged".to_owned()),
    };
    Finding::warning(code, format!("not judged: {why}"))
}

fn what_it_is(item: &Item) -> String {
    let what = match &*item.split_name().1.to_lowercase() {
        ".pdf" => "a PDF",
        ".doc" | ".docx" | ".odt" | ".rtf" | ".pages" | ".md" | ".html" => "a document",
        ".png" | ".jpg" | ".jpeg" | ".gif" | ".heic" => "a picture",
        ".ipynb" => return "it is a notebook; export it as a source file".to_owned(),
        ".rar" | ".7z" | ".jar" => return "this kind of archive is not opened; pack the sources as a ZIP".to_owned(),
        _ if is_project_file(&item.name) => "a project's settings",
        _ if is_named_as_test(&item.name) => return "it is named like a test's input or output, so no program is given it".to_owned(),
        _ => return "its name shows no known language; if it is a source, give it the usual extension".to_owned(),
    };
    format!("it is {what}, not a program")
}
