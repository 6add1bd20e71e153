//! New inputs: from generators with fresh seeds and other sizes, and from tests pushed to extremes.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use super::Differential;
use crate::batch::documents::sources;
use crate::batch::prepared::Role;
use crate::judge::{Fault, Result};
use crate::model::{Code, Finding, Problem, Recipe, Yield};
use crate::mutation::{numbers_in, raised_argument, resized_arguments, tweaked};
use crate::store::Blob;
use crate::text::shell_word;
use crate::units::{KIB, MIB};

pub const SEED: &str = "{seed}";
/// A generator may never end on arguments that its author didn't think of.
const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_GUESSED: u64 = 16 * MIB;
const LARGEST_TWEAKED: u64 = 16 * KIB;
/// Limits that a validator may compute, and so not spell out.
const USUAL_BOUNDS: [i128; 4] = [100_000, 1_000_000, 1_000_000_000, 1_000_000_000_000_000_000];

/// A generator's command, with [`SEED`] in it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Template {
    pub generator: usize,
    pub args: Vec<String>,
}

impl Template {
    fn recipe(&self, seed: u64) -> Recipe {
        let args = self.args.iter().map(|it| it.replace(SEED, &seed.to_string())).collect();
        Recipe { generator: self.generator, args, ..Recipe::default() }
    }

    pub fn command(&self, problem: &Problem, seed: u64) -> String {
        let name = &problem.generators[self.generator].name;
        let words = [name.clone()].into_iter().chain(self.recipe(seed).args);
        words.map(|word| shell_word(&word)).collect::<Vec<_>>().join(" ")
    }

    /// A `guess` is a command that the problem's author never gave.
    pub fn make(
        &self,
        differential: &Differential,
        seed: u64,
        is_guess: bool,
    ) -> Result<Result<Blob, Fault>> {
        let time = differential.prepared.problem.limits.jury_time;
        let time = if is_guess { time.min(PATIENCE) } else { time };
        differential.prepared.generated(&differential.judge, &self.recipe(seed), time)
    }

    /// With the seed in place of the argument at `place`, or after them all.
    fn seeded(generator: usize, args: &[String], place: Option<usize>) -> Self {
        let mut args = args.to_vec();
        match place.and_then(|place| args.get_mut(place)) {
            Some(argument) => SEED.clone_into(argument),
            None => args.push(SEED.to_owned()),
        }
        Self { generator, args }
    }
}

pub struct Drawn {
    pub input: Blob,
    /// The command that made it, unless it was edited since.
    pub origin: Option<(Template, u64)>,
    /// The problem's author gave that command, but for the seed.
    pub is_trusted: bool,
}

pub struct InputSource<'a> {
    differential: &'a Differential<'a>,
    templates: Vec<Template>,
    resizes: bool,
    /// Numbers that may be the problem's limits. With none, nothing is made larger.
    bounds: Vec<i128>,
    small_tests: Vec<String>,
    /// By generator and argument, the least value that proved too large.
    ceilings: Mutex<HashMap<(usize, usize), i128>>,
}

/// Where a generator takes its seed, found by trying. Many hash all their arguments.
fn seed_place(
    differential: &Differential,
    generator: usize,
    args: &[String],
) -> Result<Option<Option<usize>>> {
    let numbers = (0..args.len()).rev().filter(|&index| args[index].parse::<u64>().is_ok());
    for place in [None].into_iter().chain(numbers.map(Some)) {
        let template = Template::seeded(generator, args, place);
        let mut digests = BTreeSet::new();
        for seed in 100_000_001..100_000_007 {
            let Ok(input) = template.make(differential, seed, place.is_some())? else { break };
            // It took the seed for a size.
            if place.is_some()
                && (input.len() > LARGEST_GUESSED || differential.rejection(&input)?.is_some())
            {
                break;
            }
            digests.insert(input.digest()?);
            if digests.len() > 1 {
                return Ok(Some(place));
            }
        }
    }
    Ok(None)
}

impl<'a> InputSource<'a> {
    pub fn of_template(differential: &'a Differential<'a>, template: Template) -> Self {
        Self { templates: vec![template], ..Self::empty(differential) }
    }

    fn empty(differential: &'a Differential<'a>) -> Self {
        let (templates, resizes, bounds, small_tests, ceilings) = Default::default();
        Self { differential, templates, resizes, bounds, small_tests, ceilings }
    }

    /// The commands that make the problem's tests, and a note for each generator that is of no use.
    pub fn of_problem(differential: &'a Differential<'a>) -> Result<(Self, Vec<Finding>)> {
        let problem = differential.prepared.problem;
        let (mut templates, mut notes) = (BTreeSet::new(), Vec::new());
        for (generator, program) in problem.generators.iter().enumerate() {
            let recipes = problem.tests.iter().flat_map(|test| &test.recipe);
            let recipes: Vec<_> = recipes.filter(|it| it.generator == generator).collect();
            let mut commands: Vec<&[String]> = recipes
                .iter()
                .filter(|it| !matches!(it.yields, Yield::File(_)) && it.stdin.is_none())
                .map(|it| &it.args[..])
                .collect();
            commands.extend(recipes.is_empty().then_some(&[][..]));
            commands.sort_by_key(|args| args.iter().map(String::len).sum::<usize>());
            differential.prepared.needed(Role::Generator(generator))?;
            // The smallest command may have only one input to make.
            let probed = [commands.first(), commands.get(commands.len() / 2), commands.last()];
            let mut probed = probed.into_iter().flatten();
            match probed
                .find_map(|args| seed_place(differential, generator, args).transpose())
                .transpose()?
            {
                Some(place) => templates
                    .extend(commands.iter().map(|it| Template::seeded(generator, it, place))),
                None => {
                    let message = "this is not used, since no argument was found that makes it print other inputs";
                    let note = Finding::note(Code::UnseededGenerator, message);
                    notes.push(problem.place(note, &program.path));
                }
            }
        }
        let templates = templates.into_iter().collect();
        // Only a validator can tell whether other sizes are within the problem's limits.
        let resizes = differential.has_validator();
        Ok((Self { templates, resizes, ..Self::empty(differential) }, notes))
    }

    /// Also goes beyond what the tests hold, as far as the validator allows.
    pub fn with_extremes(mut self) -> Self {
        let prepared = self.differential.prepared;
        if !self.differential.has_validator() {
            return self;
        }
        let documents = prepared.problem.validators.iter().flat_map(|it| sources(&it.program).0);
        let constants = prepared.problem.constants.values().cloned();
        let grammars =
            prepared.problem.grammars.iter().flat_map(|it| &it.script).map(|it| it.text.clone());
        let texts: Vec<String> =
            documents.map(|it| it.text).chain(grammars).chain(constants).collect();
        let spelled = texts.iter().flat_map(|text| numbers_in(text)).filter(|&it| it > 1);
        self.bounds = spelled.chain(USUAL_BOUNDS).collect::<BTreeSet<_>>().into_iter().collect();
        let inputs = (0..prepared.problem.tests.len()).filter_map(|it| prepared.case(it).ok()?);
        let small = inputs.map(|case| case.input).filter(|input| input.len() <= LARGEST_TWEAKED);
        self.small_tests = small.filter_map(|input| input.text(LARGEST_TWEAKED).ok()).collect();
        self
    }

    pub fn is_empty(&self) -> bool {
        self.templates.is_empty() && self.small_tests.is_empty()
    }

    /// `None` for a guess that came to nothing. Without extremes, the seed alone decides.
    pub fn draw(&self, seed: u64) -> Result<Option<Result<Drawn, Fault>>> {
        let mut random = Rng::with_seed(seed);
        let tweak = |text: &str, random: &mut Rng| {
            let input = Blob::from_bytes(tweaked(text, &self.bounds, random));
            Some(Ok(Drawn { input, origin: None, is_trusted: false }))
        };
        if !self.small_tests.is_empty() && (self.templates.is_empty() || random.u8(..4) == 0) {
            let test = &self.small_tests[random.usize(..self.small_tests.len())];
            return Ok(tweak(test, &mut random));
        }
        let Some(mut template) = random.choice(&self.templates).cloned() else { return Ok(None) };
        let is_guess = self.resizes && random.u8(..4) > 0;
        let mut raised = None;
        if is_guess {
            template.args = resized_arguments(&template.args, &mut random);
            raised = self.raise(&mut template, &mut random);
        }
        let made = template.make(self.differential, seed, is_guess)?;
        let is_too_large =
            made.as_ref().map_or_else(|fault| fault.is_crash, |it| it.len() > LARGEST_GUESSED);
        if let Some((argument, value)) = raised.filter(|_| is_too_large) {
            self.ceilings.lock().insert((template.generator, argument), value);
        }
        Ok(match made {
            Err(fault) => (!is_guess).then_some(Err(fault)),
            Ok(_) if is_guess && is_too_large => None,
            Ok(input)
                if !self.bounds.is_empty()
                    && input.len() <= LARGEST_TWEAKED
                    && random.u8(..4) == 0 =>
            {
                tweak(&input.text(LARGEST_TWEAKED)?, &mut random)
            }
            Ok(input) => {
                Some(Ok(Drawn { input, origin: Some((template, seed)), is_trusted: !is_guess }))
            }
        })
    }

    /// Now and then sets one argument to a bound, and says which to what.
    fn raise(&self, template: &mut Template, random: &mut Rng) -> Option<(usize, i128)> {
        let bound = *random.choice(&self.bounds).filter(|_| random.u8(..3) == 0)?;
        let index = random.usize(..template.args.len());
        if self.ceilings.lock().get(&(template.generator, index)).is_some_and(|&it| bound >= it) {
            return None;
        }
        template.args[index] = raised_argument(&template.args[index], bound)?;
        Some((index, bound))
    }
}
