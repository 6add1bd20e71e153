//! What to build when a program does not build as it lies.

use std::collections::HashSet;

use super::{Source, closeness, stem_of};
use crate::code::{Inclusion, Outline};
use crate::model::Syntax;

/// A source, with all that it `#include`s.
struct Unit<'a> {
    name: &'a String,
    outline: Outline,
    /// The stems of those files, in lower case.
    headers: HashSet<String>,
}

impl Source {
    /// The same program in UTF-8, and without the sources that it does not need. The whole is
    /// tried first, since a source may matter though nothing names it.
    pub fn fallbacks(&self) -> Vec<Self> {
        let recoded = self.recoded();
        let trimmed = [Some(self), recoded.as_ref()].into_iter().flatten().flat_map(Self::trimmed);
        let trimmed: Vec<Self> = trimmed.collect();
        recoded.into_iter().chain(trimmed).collect()
    }

    /// Whether a fallback's errors say more than the whole's. A linker only misses what was left out.
    pub fn has_telling_errors(&self) -> bool {
        self.left_out.is_empty() || self.syntax() != Some(Syntax::C)
    }

    fn trimmed(&self) -> Vec<Self> {
        let build = self.language().and_then(|it| it.spec.build.as_ref());
        let is_linked = build.is_some_and(|it| it.uses("sources"));
        let is_python = self.syntax() == Some(Syntax::Python);
        if self.is_lone || !is_linked || is_python || !self.sources.contains(&self.main) {
            return Vec::new();
        }
        let is_root = |name: &String| *name == self.main || self.provided.contains(name);
        let mut choices = vec![self.needed(is_root)];
        if self.syntax() == Some(Syntax::C) {
            // Its macros can hide what a name means.
            choices.push(self.sources.iter().filter(|it| is_root(it)).collect());
            choices.dedup_by_key(|it| it.len());
        } else {
            choices.retain(|kept| kept.iter().any(|it| !self.provided.contains(it)));
        }
        let with_only = |kept: Vec<&String>| {
            let (sources, left_out) =
                self.sources.iter().cloned().partition(|it| kept.contains(&it));
            Self { sources, left_out, ..self.clone() }
        };
        choices.into_iter().map(with_only).filter(|it| !it.left_out.is_empty()).collect()
    }

    /// The roots, and the sources that define what they use. Of several that define one name it
    /// takes the likeliest, or all that are as likely, so that a doubt stays an error.
    fn needed(&self, is_root: impl Fn(&String) -> bool) -> Vec<&String> {
        let units = self.sources.iter().map(|name| self.unit(name));
        let (mut taken, mut rest): (Vec<_>, Vec<_>) = units.partition(|it| is_root(it.name));
        let (mut whole, mut needed) = (Outline::default(), Vec::new());
        let (mut headers, mut stems) = (HashSet::new(), HashSet::new());
        while !taken.is_empty() {
            for unit in taken {
                whole.add(&unit.outline);
                headers.extend(unit.headers);
                stems.insert(stem_of(unit.name).to_lowercase());
                needed.push(unit.name);
            }
            let likelihood = |unit: &Unit| {
                let stem = stem_of(unit.name);
                let lower = stem.to_lowercase();
                let has_header = headers.contains(&lower) && !stems.contains(&lower);
                let is_needed = whole.lacks(&unit.outline).next().is_some()
                    || (has_header && whole.may_use(&unit.outline));
                let is_named = has_header || whole.used.contains(&stem);
                let is_module = !unit.outline.defined.contains("main");
                is_needed.then(|| (is_module, is_named, closeness(unit.name, &self.main)))
            };
            let best = rest.iter().filter_map(likelihood).max();
            taken = rest.extract_if(.., |it| best.is_some() && likelihood(it) == best).collect();
        }
        needed
    }

    fn unit<'a>(&'a self, name: &'a String) -> Unit<'a> {
        let (mut files, mut next, mut text) = (vec![name], 0, String::new());
        while let Some(&user) = files.get(next) {
            next += 1;
            let own = self.text_of(user);
            for header in Inclusion::all(&own).filter_map(|it| self.included(user, it)) {
                if !files.contains(&header) {
                    files.push(header);
                }
            }
            text = text + &own + "\n";
        }
        let mut outline = Outline::of(&text, self.syntax());
        if self.syntax() == Some(Syntax::Java) {
            // It may be too broken to show its class.
            outline.defined.insert(stem_of(name));
        }
        let headers = files[1..].iter().map(|it| stem_of(it).to_lowercase()).collect();
        Unit { name, outline, headers }
    }
}
