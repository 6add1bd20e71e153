//! Learning a problem's input from its tests, and correcting that by its validator.

use std::collections::BTreeSet;

use super::Differential;
use crate::batch::documents::sources;
use crate::batch::prepared::Prepared;
use crate::model::{Code, Content, Event, Finding, Problem, Test};
use crate::mutation::numbers_in;
use crate::shape::Shape;
use crate::store::Blob;
use crate::units::{MIB, count};

/// The smallest tests up to this size in all, and one larger, are compared with each other.
const STUDIED: u64 = 2 * MIB;
const LARGEST_STUDIED: u64 = 8 * MIB;
/// The others only correct what those show.
const LARGEST_READ: u64 = 64 * MIB;
const READ: u64 = 512 * MIB;
/// How often a test that is laid out otherwise makes the learning start again.
const MOST_RESTARTS: usize = 3;

pub struct Learned {
    pub shape: Shape,
    pub tests: usize,
    /// No test was too large to be read.
    pub is_whole: bool,
}

pub struct InputModel {
    /// As the tests show it.
    pub learned: Learned,
    /// As the validator allows it.
    pub shape: Shape,
    pub tiny: Vec<String>,
}

fn text_of(input: &Blob) -> Option<String> {
    String::from_utf8(input.head(input.len()).ok()?).ok()
}

/// From the tests at these indices. With `layout`, only what they have in common is learned anew.
pub fn learn(
    prepared: &Prepared,
    tests: impl Iterator<Item = usize>,
    layout: Option<&Shape>,
) -> Option<Learned> {
    let mut inputs = Vec::from_iter(tests.filter_map(|it| Some(prepared.case(it).ok()??.input)));
    inputs.sort_by_key(Blob::len);
    let (all, mut read) = (inputs.len(), 0);
    inputs.retain(|it| {
        read += it.len();
        it.len() <= LARGEST_READ && read <= READ
    });
    let totals =
        inputs.iter().scan(0, |total, it| Some(*total + it.len()).inspect(|it| *total = *it));
    let mut studied = BTreeSet::from_iter(
        0..totals.take_while(|&it| it <= STUDIED).count().max(3).min(inputs.len()),
    );
    studied.extend(inputs.iter().rposition(|it| it.len() <= LARGEST_STUDIED));
    for _ in 0..=MOST_RESTARTS {
        let texts = studied.iter().map(|&it| text_of(&inputs[it])).collect::<Option<Vec<_>>>()?;
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let mut shape = layout.map_or_else(|| Shape::learn(&texts), |it| it.refit(&texts))?;
        let mut others = (0..inputs.len()).filter(|it| !studied.contains(it));
        match others.find(|&it| !text_of(&inputs[it]).is_some_and(|text| shape.admit(&text))) {
            Some(unlike) => studied.insert(unlike),
            None => {
                return Some(Learned {
                    shape: shape.simplified(),
                    tests: inputs.len(),
                    is_whole: inputs.len() == all,
                });
            }
        };
    }
    None
}

/// The numbers that may be the problem's limits.
pub fn spelled_numbers(problem: &Problem) -> BTreeSet<i64> {
    let documents = problem.validators.iter().flat_map(|it| sources(&it.program).0);
    // A library's header is full of numbers that are no limits.
    let own = documents.map(|it| it.text).filter(|it| it.lines().count() < 600);
    let grammars = problem.grammars.iter().flat_map(|it| &it.script).map(|it| it.text.clone());
    let headers = problem.headers.values().filter_map(|it| match it {
        Content::Text(text) if text.lines().count() < 100 => Some(text.clone()),
        _ => None,
    });
    let texts = Vec::from_iter(
        own.chain(grammars).chain(headers).chain(problem.constants.values().cloned()),
    );
    texts.iter().flat_map(|text| numbers_in(text)).flat_map(i64::try_from).collect()
}

/// What the validator allows a test beside `test` to be.
pub fn probed(differential: &Differential, shape: &Shape, test: &Test) -> Shape {
    let Differential { prepared, judge, .. } = differential;
    let is_valid = |text: &str| {
        let case = prepared.case_of(test, Blob::from_bytes(text), None);
        !prepared.session.engine.cancel.is_requested()
            && case.is_ok_and(|it| matches!(prepared.rejection_by(judge, &it), Ok(None)))
    };
    shape.probed(&Vec::from_iter(spelled_numbers(prepared.problem)), &is_valid)
}

impl InputModel {
    /// `model` is the test by whose settings new inputs are judged.
    pub fn of(differential: &Differential, model: &Test) -> Option<Self> {
        let Prepared { session, problem, .. } = differential.prepared;
        session.engine.events.emit(Event::Stage { name: "learning the input", steps: 0 });
        let is_alike = |&it: &usize| {
            let setup = &problem.tests[it].setup;
            setup.solver_args == model.setup.solver_args && !setup.reads_nothing && !setup.is_static
        };
        let learned =
            learn(differential.prepared, (0..problem.tests.len()).filter(is_alike), None)?;
        let shape = match problem.has_validator() {
            true => probed(differential, &learned.shape, model),
            false => learned.shape.clone(),
        };
        Some(Self { tiny: shape.tiny_inputs(), learned, shape })
    }

    pub fn note(&self, problem: &Problem) -> Finding {
        let mut message =
            format!("new inputs follow this model of {}", count(self.learned.tests, "test"));
        message.extend(problem.has_validator().then_some(", widened to what the validator allows"));
        if !self.shape.is_explained() {
            message += "; they keep a test's lengths, since it is not clear what those depend on";
        }
        Finding::note(Code::InputModel, message)
            .with_detail(self.shape.describe())
            .of(&problem.name)
    }
}
