//! A statement, read whole: its text as a tree, its formulas converted and its images loaded.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::faults::Faults;
use super::folder::Folder;
use super::images::{self, Image, Images};
use super::markdown::{self, Lines, library_checker, with_formulas};
use super::samples::{self, TestFiles};
use super::to_markdown::{Audience, to_markdown};
use super::tree::{Kind, Node, Place, Sample, plain_text, visit};
use super::words::{Words, likely_language};
use super::{Parsed, formula, statements, tex};
use crate::model::{Code, Finding, Markup, Problem, Result, Statement, Stop};
use crate::text::{excerpt, file_name};
use crate::units::{MIB, format_size};

const LARGEST_PRINTED: usize = 2 * MIB as usize;
const MOST_FORMULAS: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Document {
    /// A code, which is guessed from the script where nothing tells.
    pub language: String,
    pub title: Vec<Node>,
    pub body: Vec<Node>,
    pub images: Vec<Image>,
    /// A warning for each thing that can't be printed, and that has a mark in its place.
    pub findings: Vec<Finding>,
    /// The files that it was read from, with their texts.
    pub sources: Vec<(Arc<Path>, String)>,
}

impl Document {
    /// Stops if the statement can't be read at all, as when it is a PDF.
    pub fn read(problem: &Problem, statement: &Statement) -> Result<Self> {
        let (parsed, language, folder) = parse(problem, statement)?;
        let Parsed { title, mut body, mut faults, sources } = parsed;
        let mut title = take_title(problem, statement, title, &mut body);
        level_headings(&mut body);
        let (mut images, mut formulas) = (Images::default(), HashMap::new());
        let mut resolve = |node: &mut Node| match node {
            Node::Picture(picture) => match images.add(picture, &folder) {
                Ok(name) => picture.name = name,
                Err((code, message)) => {
                    faults.add(code, &picture.place, message);
                    *node = Node::Lost(format!("[{}]", excerpt(picture.name.as_bytes(), 60)));
                }
            },
            Node::Formula(it) => {
                let has_room = formulas.len() < MOST_FORMULAS;
                let convert = || match has_room {
                    true => formula::to_mathml(&it.tex, it.is_display),
                    false => Err(format!("there are more than {MOST_FORMULAS} formulas")),
                };
                match formulas.entry((it.tex.clone(), it.is_display)).or_insert_with(convert) {
                    Ok(mathml) => it.mathml.clone_from(mathml),
                    Err(why) => {
                        let (tex, why) =
                            (excerpt(it.tex.as_bytes(), 60), why.trim_end_matches('.'));
                        let message =
                            format!("the formula `{tex}` can't be printed ({why}); correct it");
                        faults.unprintable(&it.place, message);
                        *node = Node::Lost(format!("${}$", it.tex));
                    }
                }
            }
            _ => {}
        };
        visit(&mut title, &mut resolve);
        visit(&mut body, &mut resolve);
        visit(&mut body, &mut caption);
        let findings = faults.into_findings(problem);
        Ok(Self { language, title, body, images: images.all, findings, sources })
    }

    /// Puts in the problem's samples, unless the statement has its own.
    pub fn add_samples(&mut self, problem: &Problem, files: TestFiles) {
        if samples::has_own(&self.body) {
            return samples::take_out(&mut self.body, false);
        }
        let mut faults = Faults::default();
        let all = samples::gather(problem, files, &mut self.findings);
        samples::put_in(&mut self.body, all, &mut faults);
        self.findings.extend(faults.into_findings(problem));
    }

    /// The text alone, with formulas between dollars and each of `images` by its name. Samples
    /// that are written in the text stay only if the problem has none among its tests.
    pub fn to_markdown(&self, problem: &Problem) -> String {
        let mut body = self.body.clone();
        let shows_tests = problem.kind.peer().is_none() && problem.tests.iter().any(|it| it.sample);
        samples::take_out(&mut body, shows_tests);
        visit(&mut body, &mut |node| {
            if let Node::Sample(sample) = node {
                *node = samples::spelled_out(sample, self.words());
            }
        });
        to_markdown(&body, Audience::Site)
    }

    /// As Markdown, each sample that is no test's own files, and whether it stands beside a test.
    pub fn shown_samples(&self, problem: &Problem) -> Vec<(String, bool)> {
        if samples::has_own(&self.body) {
            return Vec::new();
        }
        let all = samples::gather(problem, &|_| Ok([None, None]), &mut Vec::new());
        let shown = all.into_iter().filter_map(|(name, sample)| {
            let has_test =
                problem.tests.iter().any(|it| it.sample && file_name(Path::new(&it.name)) == name);
            let is_shown = !has_test || matches!(sample, Sample::Interaction(_));
            is_shown.then(|| {
                (
                    to_markdown(&[samples::spelled_out(&sample, self.words())], Audience::Site),
                    has_test,
                )
            })
        });
        shown.collect()
    }

    pub fn plain_title(&self) -> String {
        plain_text(&self.title)
    }

    pub fn words(&self) -> &'static Words {
        Words::of(&self.language)
    }
}

/// A warning for each image that one of a problem's statements names and that is not there.
pub fn missing_images(problem: &Problem) -> Vec<Finding> {
    let mut faults = Faults::default();
    let is_text = |it: &Statement| it.markup != Markup::Pdf;
    for statement in statements(problem).into_iter().filter(is_text) {
        let Ok((mut parsed, _, folder)) = parse(problem, &statement) else { continue };
        let mut room = 0..images::MOST_PICTURES;
        visit(&mut parsed.body, &mut |node| {
            if let Node::Picture(picture) = node
                && room.next().is_some()
                && !picture.name.starts_with("data:")
                && let Err((Code::MissingImage, message)) = images::locate(&picture.name, &folder)
            {
                faults.add(Code::MissingImage, &picture.place, message);
            }
        });
    }
    faults.into_findings(problem)
}

fn parse<'a>(problem: &'a Problem, statement: &Statement) -> Result<(Parsed, String, Folder<'a>)> {
    let Statement { path, markup, .. } = statement;
    let stop = |code, message| Stop::from(problem.place(Finding::error(code, message), path));
    let home = if *markup == Markup::LatexSections { path } else { path.parent().unwrap_or(path) };
    let mut folder = Folder::new(problem, home);
    let text = match markup {
        Markup::Pdf => {
            let message = "this statement is a PDF, which can only be passed on alone as a PDF; \
                           for a page or a booklet, add one in Markdown or LaTeX";
            return Err(stop(Code::NoStatement, message.to_owned()));
        }
        Markup::LatexSections => joined_sections(path),
        _ => folder
            .source(path)
            .map_err(|it| stop(Code::Unreadable, format!("can't read this: {it}")))?,
    };
    if text.len() > LARGEST_PRINTED {
        let most = format_size(LARGEST_PRINTED as u64);
        return Err(stop(
            Code::TooLarge,
            format!("this is larger than {most}; keep images and data in files of their own"),
        ));
    }
    if text.contains('\0') {
        return Err(stop(Code::Unreadable, "this is not text; save it as UTF-8".to_owned()));
    }
    let language = statement.language.clone().unwrap_or_else(|| likely_language(&text).to_owned());
    let mut parsed = match markup {
        Markup::Markdown => markdown::parse(Lines::of(&text), path, false),
        Markup::LibraryChecker => {
            let (mut faults, parameters) = (Faults::default(), &problem.statements.parameters);
            let lines = library_checker::lines(&text, &language, parameters, path, &mut faults);
            let mut parsed = markdown::parse(lines, path, true);
            parsed.faults.extend(faults);
            parsed
        }
        _ => tex::parse(text.clone(), path, Words::of(&language), Some(&mut folder)),
    };
    parsed.sources.insert(0, (path.as_path().into(), text));
    Ok((parsed, language, folder))
}

/// What Polygon's template makes of a folder of sections.
fn joined_sections(folder: &Path) -> String {
    let has = |name: &str| folder.join(name).metadata().is_ok_and(|it| it.len() > 0);
    let section = |(name, heading): (&str, &str)| {
        has(&format!("{name}.tex")).then(|| format!("{heading}\\input{{{name}.tex}}\\par "))
    };
    let sections = [
        ("legend", ""),
        ("input", "\\InputFile"),
        ("output", "\\OutputFile"),
        ("interaction", "\\Interaction"),
        ("scoring", "\\Scoring"),
    ];
    let mut text = String::from_iter(sections.into_iter().filter_map(section));
    for name in (1..100).map(|it| format!("example.{it:02}")).take_while(|it| has(it)) {
        text += &format!("\\exmpfile{{{name}}}{{{name}.a}}");
    }
    text += "\\remainingsamples ";
    text.extend(section(("notes", "\\Note")));
    text.extend(has("name.tex").then_some("\\title{\\input{name.tex}}"));
    text
}

/// The package's title, or else the text's own, or else the problem's. A first heading that is
/// the title leaves the body.
fn take_title(
    problem: &Problem,
    statement: &Statement,
    own: Vec<Node>,
    body: &mut Vec<Node>,
) -> Vec<Node> {
    let stated = statement.title.as_ref().unwrap_or(&problem.title);
    let stated =
        if stated.contains('\\') && !stated.contains('$') { &problem.name } else { stated };
    let mut title = with_formulas(stated, &Place::start_of(&statement.path));
    if statement.title.is_none() && !own.is_empty() {
        title = own;
    }
    if let Some(Node::Element(Kind::Heading(level), heading)) = body.first() {
        let is_title = *level == 1 && statement.title.is_none();
        let letters =
            |it| plain_text(it).to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        if is_title || letters(heading) == letters(&title) {
            title = heading.clone();
            body.remove(0);
        }
    }
    title
}

/// Under an image that stands alone, a description of several words is shown: it is often a credit.
fn caption(node: &mut Node) {
    let Node::Element(kind @ Kind::Paragraph, inside) = node else { return };
    let [Node::Picture(picture)] = &mut inside[..] else { return };
    if picture.description.split_whitespace().count() > 2 {
        let words = Node::text(std::mem::take(&mut picture.description));
        let caption = vec![Node::Element(Kind::Paragraph, vec![words])];
        let picture = Node::Element(Kind::Paragraph, std::mem::take(inside));
        (*kind, *inside) = (Kind::Figure, vec![picture, Node::Element(Kind::Caption, caption)]);
    }
}

/// Makes the highest headings those of level 2, whichever level the author began with.
fn level_headings(body: &mut [Node]) {
    let mut highest = u8::MAX;
    visit(body, &mut |node| {
        if let Node::Element(Kind::Heading(level), _) = node {
            highest = highest.min(*level);
        }
    });
    visit(body, &mut |node| {
        if let Node::Element(Kind::Heading(level), _) = node {
            *level = (*level - highest + 2).min(6);
        }
    });
}
