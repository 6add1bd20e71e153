//! Statements as a PDF, as one page of HTML, or as Markdown for another judge.
//!
//! Each function stops if it can make nothing. What it could not print has a mark in its place,
//! and is among the findings that come with the result.

mod glyphs;
mod html;
mod math;
mod page;
mod typst;
mod vector;

use self::page::Page;
use crate::batch::Session;
use crate::judge::{JudgeError, Typesetting};
use crate::model::{Code, Finding, Level, Markup, Problem, Result, Statement, Stop};
use crate::statement::{Document, Image, choose};
use crate::store::Blob;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A code such as `ru`. With none, each problem's usual one.
    pub language: Option<String>,
    /// For a cover. One problem with none has neither a cover nor a letter.
    pub title: Option<String>,
}

pub struct Printed<T = Vec<u8>> {
    pub content: T,
    pub findings: Vec<Finding>,
}

impl<T> Printed<T> {
    /// Whether nothing was left out.
    pub fn is_whole(&self) -> bool {
        self.findings.iter().all(|it| it.level == Level::Note)
    }
}

/// A statement without its title, limits and samples.
pub struct Markdown {
    pub text: String,
    pub language: String,
    pub title: String,
    /// Those that no test holds, and whether each stands beside one.
    pub shown_samples: Vec<(String, bool)>,
    /// The text refers to each by its bare name. None is a PDF.
    pub images: Vec<Image>,
}

/// The problems' time limits must be known. Samples are made if they have to be.
pub fn pdf(session: &Session, problems: &[Problem], options: &Options) -> Result<Printed> {
    if let ([problem], None) = (problems, &options.title) {
        let statement = choose(problem, options.language.as_deref(), false)?;
        if statement.markup == Markup::Pdf {
            return passed_on(problem, &statement);
        }
    }
    let mut pages = Page::all(session, problems, options)?;
    let missing = |why| Stop::judge(format!("a PDF can't be made: {why}"));
    let typesetter = session.judge.typesetter().map_err(missing)?;
    let source = typst::source(&pages, options.title.as_deref());
    let uses_installed_fonts = glyphs::check(&typesetter, &source, &mut pages).map_err(stop)?;
    let files =
        typst::images(&pages).map(|(name, _, it)| (name, Blob::from_bytes(&*it.bytes))).collect();
    let typesetting = Typesetting {
        source: &source,
        files,
        format: "pdf",
        uses_installed_fonts,
        is_archival: false,
    };
    match typesetter.run(typesetting).map_err(stop)? {
        Ok(content) => Ok(Printed { content, findings: page::findings(pages) }),
        Err(complaints) => Err(typst::blame(&complaints, &source, &pages).into()),
    }
}

/// As [`pdf`]. It needs the typesetter only for images that are PDFs.
pub fn html(session: &Session, problems: &[Problem], options: &Options) -> Result<Printed> {
    let mut pages = Page::all(session, problems, options)?;
    for Page { problem, document, .. } in &mut pages {
        vector::convert_pdfs(&session.judge, problem, document).map_err(stop)?;
    }
    let content = html::render(&pages, options.title.as_deref()).into_bytes();
    Ok(Printed { content, findings: page::findings(pages) })
}

/// With formulas between dollars. It needs the typesetter only for images that are PDFs.
pub fn markdown(
    session: &Session,
    problem: &Problem,
    language: Option<&str>,
) -> Result<Printed<Markdown>> {
    let mut document = Document::read(problem, &choose(problem, language, true)?)?;
    vector::convert_pdfs(&session.judge, problem, &mut document).map_err(stop)?;
    let content = Markdown {
        text: document.to_markdown(problem),
        title: document.plain_title(),
        shown_samples: document.shown_samples(problem),
        language: document.language,
        images: document.images,
    };
    Ok(Printed { content, findings: document.findings })
}

fn passed_on(problem: &Problem, Statement { path, .. }: &Statement) -> Result<Printed> {
    let refuse =
        |message| Stop::from(problem.place(Finding::error(Code::Unreadable, message), path));
    let content =
        std::fs::read(path).map_err(|error| refuse(format!("can't read this: {error}")))?;
    if memchr::memmem::find(&content[..content.len().min(1024)], b"%PDF-").is_none() {
        return Err(refuse("this is not a PDF; save it again".to_owned()));
    }
    let message =
        "this PDF is passed on as it is, so its limits and samples may not be the problem's";
    let findings = vec![problem.place(Finding::note(Code::ReadyPdf, message), path)];
    Ok(Printed { content, findings })
}

fn stop(error: JudgeError) -> Stop {
    error.into_finding().into()
}
