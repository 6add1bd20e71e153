//! The names that Java and Kotlin give a source's classes.

use std::path::Path;

use super::lexer::{Token, TokenKind, tokens};
use crate::model::Syntax;

/// The public top-level type, after which `javac` insists that the file be named.
pub fn public_java_type(source: &str) -> Option<&str> {
    let (mut depth, mut is_public) = (0_usize, false);
    let mut tokens = tokens(source, Syntax::Java).filter(Token::is_code);
    while let Some(token) = tokens.next() {
        match token.text {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" if is_public => {
                let name = tokens.next().filter(|it| it.kind == TokenKind::Word)?.text;
                return (name.len() < 200).then_some(name);
            }
            _ => {}
        }
    }
    None
}

/// Empty for the default package.
pub fn java_package(source: &str) -> String {
    let mut words = tokens(source, Syntax::Java).filter(Token::is_code).map(|it| it.text);
    match words.next() {
        Some("package") => words.take_while(|it| *it != ";").collect(),
        _ => String::new(),
    }
}

/// The class of a file's top-level `main`. A jar names none itself if it holds several.
pub fn kotlin_main_class(file: &Path, source: &str) -> Option<String> {
    if !source.lines().any(|line| line.starts_with("fun main(")) || source.contains("JvmName") {
        return None;
    }
    let package = source.lines().find_map(|line| line.strip_prefix("package "));
    let package = package.and_then(|rest| rest.split([' ', ';']).find(|word| !word.is_empty()));
    let mut stem =
        file.file_stem()?.to_string_lossy().replace(|it: char| !it.is_alphanumeric(), "_");
    stem.get_mut(..1).filter(|first| !first.starts_with(char::is_numeric))?.make_ascii_uppercase();
    Some(package.map_or_else(|| format!("{stem}Kt"), |package| format!("{package}.{stem}Kt")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_public_type_is_found_whatever_surrounds_it(
            noise in prop::collection::vec(prop::sample::select(vec![
                "// public class A {\n", "/* public class B { */", "/*/ } */",
                "class C { public class D {} char c = '{'; char q = '\\''; }",
                "class E { String s = \"\\\" } public class F\"; }",
                "class G { String s = \"\"\"\n \" } \"\"\"; }", "import a.b;",
            ]), 0..6),
            modifiers in prop::sample::select(vec!["public", "final public", "public @A(B.class) final"]),
        ) {
            let noise = noise.concat();
            prop_assert_eq!(public_java_type(&noise), None);
            let source = format!("{noise} {modifiers} class Größe_1 {{}} {noise}");
            prop_assert_eq!(public_java_type(&source), Some("Größe_1"));
        }
    }
}
