//! The rules by which a class is marked.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::model::{Problem, Results};
use crate::text::{nearest, suggest};

#[derive(Debug)]
pub struct Scheme {
    pub points: Option<Points>,
}

impl Scheme {
    /// Refuses rules that don't fit the problems, before anything is judged. What it returns
    /// writes them into the results, so that saved results give the same marks.
    pub fn fit(
        &self,
        columns: &[String],
        problems: &[Problem],
    ) -> Result<impl FnOnce(&mut Results) + use<>, String> {
        let points = self.points.as_ref().map(|it| it.by_problem(columns)).transpose()?;
        let points = points.unwrap_or_default();
        let is_unbounded =
            |it: &&Problem| it.groups[0].max_score.bound().is_none_or(|most| most <= 0.0);
        if let Some(Problem { name, .. }) =
            problems.iter().filter(is_unbounded).find(|it| points.contains_key(&it.name))
        {
            return Err(format!("--points can't weight `{name}`, whose score has no maximum"));
        }
        Ok(move |results: &mut Results| {
            results.problems.iter_mut().for_each(|it| it.points = points.get(&it.name).copied());
        })
    }
}

/// What full marks on each problem are worth.
#[derive(Debug, Clone)]
pub enum Points {
    Each(f64),
    Named(Vec<(String, f64)>),
}

fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().parse().ok().filter(|points| (0.0..=1e9).contains(points));
    parsed.ok_or_else(|| {
        format!("`{text}` is not a number of points; write 10, 2.5 or sum=30,sort=70")
    })
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains('=') {
            return number(text).map(Self::Each);
        }
        let pair = |item: &str| {
            let (name, points) = item
                .rsplit_once('=')
                .ok_or(format!("`{item}` lacks its points; write {item}=10"))?;
            Ok((name.trim().to_owned(), number(points)?))
        };
        text.split(',').map(pair).collect::<Result<_, _>>().map(Self::Named)
    }
}

impl Points {
    /// A list must name every problem once: one left at 100 beside others at 10 would go unseen.
    fn by_problem(&self, problems: &[String]) -> Result<BTreeMap<String, f64>, String> {
        let named = match self {
            Self::Each(points) => {
                return Ok(problems.iter().map(|name| (name.clone(), *points)).collect());
            }
            Self::Named(named) => named,
        };
        let mut found = BTreeMap::new();
        for (name, points) in named {
            let exact = problems.iter().find(|it| *it == name);
            let Some(problem) =
                exact.or_else(|| problems.iter().find(|it| it.eq_ignore_ascii_case(name)))
            else {
                let meant = nearest(name, problems.iter().map(String::as_str));
                let advice = suggest(meant, format!("there are {}", problems.join(", ")));
                return Err(format!("--points names no problem `{name}`; {advice}"));
            };
            if found.insert(problem.clone(), *points).is_some() {
                return Err(format!("--points names `{problem}` twice"));
            }
        }
        match problems.iter().find(|name| !found.contains_key(*name)) {
            Some(name) => Err(format!("--points leaves out `{name}`; add {name}=POINTS")),
            None => Ok(found),
        }
    }
}
