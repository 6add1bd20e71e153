//! JUnit's methods.

use super::{TestClass, TestMethod};
use crate::code::{Token, tokens};
use crate::model::Syntax;

const MARKS: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "Theory"];

/// What stands before a `{`: the last names of its annotations, and its other words outside brackets.
#[derive(Default)]
struct Heading<'a> {
    annotations: Vec<&'a str>,
    words: Vec<&'a str>,
    /// The word before its first round bracket.
    method: Option<&'a str>,
}

impl Heading<'_> {
    fn after(&self, keywords: &[&str]) -> impl Iterator<Item = String> {
        self.words.windows(2).filter(|it| keywords.contains(&it[0])).map(|it| it[1].to_owned())
    }

    fn has(&self, annotations: &[&str]) -> bool {
        self.annotations.iter().any(|it| annotations.contains(it))
    }
}

pub fn java_classes(source: &str) -> Vec<TestClass> {
    let mut words =
        tokens(source, Syntax::Java).filter(Token::is_code).map(|it| it.text).peekable();
    let (mut classes, mut heading) = (Vec::<TestClass>::new(), Heading::default());
    // For each open brace, its place among the classes if it is one's.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut follows_annotation = false;
    while let Some(word) = words.next() {
        match word {
            "@" => {
                let mut name = words.next();
                while words.next_if_eq(&".").is_some() {
                    name = words.next();
                }
                heading.annotations.extend(name);
            }
            "(" => {
                heading.method = heading.method.or(heading
                    .words
                    .last()
                    .copied()
                    .filter(|_| !follows_annotation));
                let mut depth = 1;
                while depth > 0
                    && let Some(inner) = words.next()
                {
                    depth += i32::from(inner == "(") - i32::from(inner == ")");
                }
            }
            "{" => {
                let place = declare(&std::mem::take(&mut heading), &open, &mut classes);
                open.push(place);
            }
            "}" | ";" => {
                open.truncate(open.len().saturating_sub(usize::from(word == "}")));
                heading = Heading::default();
            }
            _ => heading.words.push(word),
        }
        follows_annotation = word == "@";
    }
    classes
}

/// Adds the class or the test that a heading starts. Returns the place of a class.
fn declare(
    heading: &Heading,
    open: &[Option<usize>],
    classes: &mut Vec<TestClass>,
) -> Option<usize> {
    let around = open.last().map_or(Some(None), |it| it.map(Some))?;
    let is_disabled = heading.has(&["Disabled", "Ignore"]);
    if let Some(method) = heading.method {
        let class = &mut classes[around?];
        let is_junit3 = class.bases.iter().any(|it| it == "TestCase")
            && method.starts_with("test")
            && heading.words.contains(&"public");
        if heading.has(&MARKS) || is_junit3 {
            class.tests.push(TestMethod { name: method.to_owned(), is_disabled });
        }
        return None;
    }
    let name =
        heading.after(&["class", "interface"]).next().filter(|_| !heading.words.contains(&"="))?;
    let around = around.map(|it| &classes[it]);
    classes.push(TestClass {
        path: around.iter().flat_map(|it| it.path.clone()).chain([name]).collect(),
        bases: heading.after(&["extends", "implements", ","]).collect(),
        is_abstract: ["abstract", "interface"].iter().any(|it| heading.words.contains(it)),
        is_disabled: is_disabled || around.is_some_and(|it| it.is_disabled),
        tests: Vec::new(),
    });
    Some(classes.len() - 1)
}
