//! Commands that only start a unit-test framework, and the functions that they choose.

use crate::model::TestFunction;

/// `None` for any other command, or one with options that may change which tests run.
pub fn chosen_by(command: &str, all: &[TestFunction]) -> Option<Vec<TestFunction>> {
    let words = shlex::split(command)
        .filter(|_| !all.is_empty() && !command.contains(['&', '|', ';', '\n']))?;
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let (tool, args) = match &words[..] {
        ["python" | "python3", "-m", tool, args @ ..] | [tool, args @ ..] => {
            (tool.trim_start_matches("./"), args)
        }
        [] => return None,
    };
    let (mut patterns, mut word_in_name, mut args) = (Vec::new(), "", args.iter().copied());
    let is_java = ["gradle", "gradlew", "mvn", "mvnw"].contains(&tool);
    if !(["pytest", "pytest-3", "py.test", "unittest"].contains(&tool)
        || (is_java && words.contains(&"test")))
    {
        return None;
    }
    while let Some(arg) = args.next() {
        match arg {
            "-v" | "-vv" | "-q" | "-s" | "-x" | "-B" | "-i" | "--info" | "--quiet"
            | "--verbose" | "--no-daemon" | "discover" | "." => {}
            "test" | "clean" if is_java => {}
            "--tests" => patterns.push(args.next()?),
            "-k" => word_in_name = args.next().filter(|it| !it.contains(' '))?,
            _ if arg.starts_with("--tb=") => {}
            _ if arg.starts_with("-Dtest=") => patterns.extend(arg["-Dtest=".len()..].split(',')),
            _ if arg.starts_with('-') || is_java => return None,
            _ => patterns.push(arg),
        }
    }
    let is_chosen = |it: &&TestFunction| {
        let route = route(it);
        route.join("/").contains(word_in_name)
            && (patterns.is_empty() || patterns.iter().any(|it| leads_along(it, &route)))
    };
    Some(all.iter().filter(is_chosen).cloned().collect())
}

/// Its folders, its module, its classes and its name.
fn route(function: &TestFunction) -> Vec<&str> {
    let mut route = Vec::from_iter(function.file.trim_end_matches(".py").split('/'));
    route.truncate(route.len() - usize::from(function.file.ends_with(".java")));
    route.extend(function.classes.iter().chain([&function.name]).map(String::as_str));
    route
}

fn leads_along(pattern: &str, route: &[&str]) -> bool {
    let pattern = pattern.replace(".py::", "::");
    let parts = pattern
        .trim_end_matches(".py")
        .split(['/', ':', '.', '#', '$'])
        .filter(|it| !it.is_empty());
    let Ok(parts) = parts
        .map(|it| Ok(globset::Glob::new(it)?.compile_matcher()))
        .collect::<Result<Vec<_>, globset::Error>>()
    else {
        return false;
    };
    parts.is_empty()
        || route
            .windows(parts.len())
            .any(|it| it.iter().zip(&parts).all(|(name, part)| part.is_match(name)))
}
