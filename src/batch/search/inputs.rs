//! New inputs from every source that a problem has, each known by its seed.

use fastrand::Rng;

use super::generators::{Generators, PATIENCE};
use super::modelling::spelled_numbers;
use super::{Differential, Template};
use crate::batch::documents::sources;
use crate::batch::prepared::Role;
use crate::judge::{Fault, Result};
use crate::model::{Finding, Recipe};
use crate::mutation::tweaked;
use crate::shape::{Blueprint, Scale, Shape};
use crate::store::Blob;
use crate::units::KIB;

const LARGEST_TWEAKED: u64 = 16 * KIB;
/// Where there are generators, a seed below this is theirs, and any other is the model's.
const FIRST_MODELLED: u64 = 1_000_000_000_000;
/// A generator mostly makes large inputs, so it gets one turn in this many.
const TURNS: u64 = 4;
/// Limits that a validator may compute, and so not spell out.
const USUAL_BOUNDS: [i128; 4] = [100_000, 1_000_000, 1_000_000_000, 1_000_000_000_000_000_000];
/// A validator that is built on BAPCtools' `validation.h` writes an input when it is given this.
const GENERATE: &str = "--generate";

pub struct Drawn {
    pub input: Blob,
    /// The command that made it, if a generator did.
    pub origin: Option<(Template, u64)>,
    /// The problem's author gave that command, but for the seed.
    pub is_trusted: bool,
}

pub struct InputSource<'a> {
    differential: &'a Differential<'a>,
    generators: Generators,
    /// Not where the user named a generator.
    is_modelled: bool,
    bounds: Vec<i128>,
    /// Those that are edited with no model, which takes a validator.
    small_tests: Vec<String>,
    writing_validator: Option<usize>,
    /// In place of the model's own.
    shape: Option<Shape>,
}

impl<'a> InputSource<'a> {
    pub fn of_template(differential: &'a Differential<'a>, template: Template) -> Self {
        let (bounds, small_tests, writing_validator) = Default::default();
        let generators = Generators::of_template(template);
        Self {
            differential,
            generators,
            is_modelled: false,
            bounds,
            small_tests,
            writing_validator,
            shape: None,
        }
    }

    /// With a note for each generator that is of no use, and one that shows the model.
    pub fn of_problem(differential: &'a Differential<'a>) -> Result<(Self, Vec<Finding>)> {
        let (prepared, problem) = (differential.prepared, differential.prepared.problem);
        let (generators, mut notes) = Generators::of_problem(differential)?;
        notes.extend(differential.input_model().map(|it| it.note(problem)));
        let mut bounds = Vec::from_iter(spelled_numbers(problem).into_iter().map(i128::from));
        bounds.retain(|&it| it > 1);
        bounds.extend(USUAL_BOUNDS);
        let inputs = (0..problem.tests.len()).filter_map(|it| prepared.case(it).ok()?);
        let small = inputs
            .take_while(|_| problem.has_validator())
            .filter(|it| it.input.len() <= LARGEST_TWEAKED);
        let small_tests = small.filter_map(|it| it.input.text(LARGEST_TWEAKED).ok()).collect();
        let writing_validator = problem.validators.iter().position(|validator| {
            sources(&validator.program)
                .0
                .iter()
                .any(|it| it.text.contains(&format!("\"{GENERATE}\"")))
        });
        Ok((
            Self {
                differential,
                generators,
                is_modelled: true,
                bounds,
                small_tests,
                writing_validator,
                shape: None,
            },
            notes,
        ))
    }

    /// Also asks the generators for more than the tests hold, as far as the validator allows.
    pub fn with_extremes(mut self) -> Self {
        if self.is_modelled && self.differential.has_validator() {
            self.generators.bounds.clone_from(&self.bounds);
        }
        self
    }

    /// For a teacher's few tests, which seldom show the limits. `None` if a validator does.
    pub fn stretched(self) -> Option<Self> {
        let model =
            self.differential.input_model().filter(|_| !self.differential.has_validator())?;
        Some(Self { shape: Some(model.shape.stretched()?), ..self })
    }

    pub fn has_model(&self) -> bool {
        self.is_modelled
            && (self.differential.input_model().is_some_and(|it| it.shape.can_vary())
                || !self.small_tests.is_empty()
                || !self.differential.prepared.problem.grammars.is_empty())
    }

    fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref().or(self.differential.input_model().map(|it| &it.shape))
    }

    /// The model, if inputs of any size can be built by it.
    pub fn buildable_shape(&self) -> Option<&Shape> {
        self.is_modelled.then(|| self.shape())?.filter(|it| it.is_explained() && it.can_vary())
    }

    pub fn has_generators(&self) -> bool {
        !self.generators.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.generators.is_empty() && !self.has_model()
    }

    /// The seed of one of the inputs that follow the one with the seed `first`.
    pub fn seed_at(&self, first: u64, index: u64) -> u64 {
        let take_turns = self.has_generators() && self.has_model() && first < FIRST_MODELLED;
        match (index / TURNS, index % TURNS) {
            _ if !take_turns => first.wrapping_add(index),
            (round, 0) => first + round,
            (round, _) => FIRST_MODELLED + first + (index - round - 1),
        }
    }

    /// `None` for a guess that came to nothing. Without extremes, the seed and the scale decide.
    pub fn draw(&self, seed: u64, scale: Scale) -> Result<Option<Result<Drawn, Fault>>> {
        let is_generated = self.has_generators() && seed < FIRST_MODELLED && scale != Scale::Small;
        if is_generated || !self.has_model() {
            return self.generators.draw(self.differential, seed);
        }
        Ok(self
            .modelled(seed, scale)
            .map(|input| Ok(Drawn { input, origin: None, is_trusted: false })))
    }

    fn modelled(&self, seed: u64, scale: Scale) -> Option<Blob> {
        let (problem, random) = (self.differential.prepared.problem, &mut Rng::with_seed(seed));
        let (model, shape) = (self.differential.input_model(), self.shape());
        if scale == Scale::Largest
            && let Some((blueprint, shape)) = Blueprint::of_seed(seed).zip(self.buildable_shape())
        {
            return blueprint.in_full(shape).map(Blob::from_bytes);
        }
        let by_shape = |random: &mut Rng| Some(Blob::from_bytes(shape?.draw(scale, random)?));
        let by_grammar = |random: &mut Rng| {
            let script = random.choice(&problem.grammars)?.script.as_ref().ok()?;
            Some(Blob::from_bytes(script.draw(scale, random)?))
        };
        let by_editing = |random: &mut Rng| {
            let test = random.choice(&self.small_tests)?;
            Some(Blob::from_bytes(tweaked(test, &self.bounds, random)))
        };
        let is_largest = scale == Scale::Largest;
        let in_turn = match seed % 16 {
            turn if turn % 4 == 0 && !is_largest && self.shape.is_none() => {
                let tiny = model.map_or(&[][..], |it| &it.tiny);
                tiny.get((seed / 4) as usize % tiny.len().max(1)).map(|it| Blob::from_bytes(&**it))
            }
            1 | 9 => by_grammar(random),
            5 | 13 if !is_largest => by_grammar(random),
            3 if !is_largest => by_editing(random),
            7 if matches!(scale, Scale::Any | Scale::Largest) => self.by_validator(seed),
            11 if !is_largest => {
                shape.and_then(|it| it.draw_wrapping(random)).map(Blob::from_bytes)
            }
            _ => None,
        };
        in_turn
            .or_else(|| by_shape(random))
            .or_else(|| by_grammar(random))
            .or_else(|| by_editing(random))
    }

    fn by_validator(&self, seed: u64) -> Option<Blob> {
        let Differential { prepared, judge, .. } = self.differential;
        let validator = prepared.needed(Role::Validator(self.writing_validator?)).ok()?;
        let args = vec![GENERATE.to_owned(), (seed % (1 << 31)).to_string()];
        let made = judge.generate(validator, &Recipe { args, ..Recipe::default() }, PATIENCE);
        Some(made.ok()?.ok()?.input)
    }
}
