//! Java for a home judge that starts only the public class, and bars some of the library.

use std::sync::Arc;

use crate::code::{java_package, public_java_type};
use crate::language::{Form, Source, SourceError};
use crate::model::{LanguageSpec, StrictJava, Words};
use crate::store::Blob;

const GUARD: &str = "JudgeClassGuard";

pub(super) fn apply(source: &mut Source, rules: StrictJava) -> Result<(), SourceError> {
    let language = source.language().filter(|it| it.name == "java").cloned();
    let (Some(language), Some(main)) = (language, source.files.get(&source.main)) else {
        return Ok(());
    };
    let text = main.text(main.len())?;
    let unfit = |why: &str| SourceError::Unfit(why.to_owned());
    if !java_package(&text).is_empty() {
        return Err(unfit("this problem takes no Java in a package; remove the `package` line"));
    }
    let class = public_java_type(&text).ok_or_else(|| {
        unfit("this problem starts a public class; make the one with `main` public")
    })?;
    let mut start = vec![class.to_owned()];
    // Naming a class is no fault, as in a template's unused helper, so only a run can tell.
    if names_any(source, rules.barred)? {
        start.splice(..0, [GUARD.to_owned(), rules.barred.join(",")]);
        let name = format!("{GUARD}.java");
        source.files.insert(name.clone(), Blob::from_bytes(include_str!("JudgeClassGuard.java")));
        source.sources.push(name);
    }
    let words = |word: &String| if word == "{class}" { start.clone() } else { vec![word.clone()] };
    let run = language.spec.run.as_ref().map(|run| Words(run.0.iter().flat_map(words).collect()));
    let variant = language.variant(LanguageSpec { run, ..language.spec.clone() });
    source.form = Form::Language(Arc::new(variant));
    Ok(())
}

fn names_any(source: &Source, classes: &[&str]) -> std::io::Result<bool> {
    for file in source.files.values() {
        let text = file.text(file.len())?;
        if classes.iter().filter_map(|it| it.rsplit('.').next()).any(|it| text.contains(it)) {
            return Ok(true);
        }
    }
    Ok(false)
}
