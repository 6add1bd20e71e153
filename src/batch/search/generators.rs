//! New inputs from the problem's generators, with fresh seeds and other sizes.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;

use super::{Differential, Drawn};
use crate::batch::prepared::{Prepared, Role};
use crate::judge::{Fault, Result};
use crate::model::{Code, Finding, Problem, Recipe, Yield};
use crate::mutation::{raised_argument, resized_arguments};
use crate::store::Blob;
use crate::text::shell_word;
use crate::threads::map_on_threads;
use crate::units::MIB;

pub const SEED: &str = "{seed}";
/// A generator may never end on arguments that its author didn't think of.
pub const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_GUESSED: u64 = 16 * MIB;

/// A generator's command, with [`SEED`] in it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Template {
    pub generator: usize,
    pub args: Vec<String>,
}

impl Template {
    fn args(&self, seed: u64) -> Vec<String> {
        self.args.iter().map(|it| it.replace(SEED, &seed.to_string())).collect()
    }

    pub fn command(&self, problem: &Problem, seed: u64) -> String {
        let name = &problem.generators[self.generator].name;
        let words = [name.clone()].into_iter().chain(self.args(seed));
        words.map(|word| shell_word(&word)).collect::<Vec<_>>().join(" ")
    }

    /// A `guess` is a command that the problem's author never gave.
    pub fn make(
        &self,
        differential: &Differential,
        seed: u64,
        is_guess: bool,
    ) -> Result<Result<Blob, Fault>> {
        let (problem, generator) = (differential.prepared.problem, self.generator);
        let time = if is_guess {
            problem.limits.jury_time.min(PATIENCE)
        } else {
            problem.limits.jury_time
        };
        // It finds the same files, and leaves its work in the same place, as for the tests.
        let usual = recipes(problem, generator).find(|it| is_repeatable(it)).cloned();
        let recipe = Recipe {
            generator,
            args: self.args(seed),
            retries: Vec::new(),
            ..usual.unwrap_or_default()
        };
        differential.prepared.generated(&differential.judge, &recipe, time)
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

fn recipes(problem: &Problem, generator: usize) -> impl Iterator<Item = &Recipe> {
    problem
        .tests
        .iter()
        .filter_map(|test| test.recipe.as_deref())
        .filter(move |it| it.generator == generator)
}

fn is_repeatable(recipe: &Recipe) -> bool {
    !matches!(recipe.yields, Yield::File(_)) && recipe.stdin.is_none()
}

#[derive(Default)]
pub struct Generators {
    templates: Vec<Template>,
    resizes: bool,
    /// Numbers that may be the problem's limits. With none, nothing is made larger.
    pub bounds: Vec<i128>,
    /// By generator and argument, the least value that proved too large.
    ceilings: Mutex<HashMap<(usize, usize), i128>>,
    /// Guesses on which the generator ran out of time, and would cost as much again.
    endless: Mutex<BTreeSet<Template>>,
}

/// Where a generator takes its seed, found by trying. Many hash all their arguments.
fn seed_place(
    differential: &Differential,
    generator: usize,
    args: &[String],
) -> Result<Option<Option<usize>>> {
    let numbers = (0..args.len()).rev().filter(|&index| args[index].parse::<u64>().is_ok());
    // Where one is called the seed, the others are sizes, and slow to try.
    let is_named = |&index: &usize| index > 0 && args[index - 1].ends_with("seed");
    let named = numbers.clone().find(is_named);
    let numbers = numbers.filter(|&index| named.is_none_or(|it| it == index));
    for place in [None].into_iter().chain(numbers.map(Some)) {
        let template = Template::seeded(generator, args, place);
        let mut digests = BTreeSet::new();
        for seed in 100_000_001..100_000_007 {
            let Ok(input) = template.make(differential, seed, place.is_some())? else { break };
            if !digests.insert(input.digest()?) {
                continue;
            }
            // It took the seed for a size.
            if place.is_some()
                && (input.len() > LARGEST_GUESSED || differential.rejection(&input)?.is_some())
            {
                break;
            }
            if digests.len() > 1 {
                return Ok(Some(place));
            }
        }
    }
    Ok(None)
}

/// A generator's commands in the tests. `None` if it takes no seed.
fn seeded_commands(differential: &Differential, generator: usize) -> Result<Option<Vec<Template>>> {
    let problem = differential.prepared.problem;
    let repeatable = recipes(problem, generator).filter(|it| is_repeatable(it));
    let mut commands = Vec::from_iter(repeatable.map(|it| &it.args[..]));
    commands.extend(recipes(problem, generator).next().is_none().then_some(&[][..]));
    commands.sort_by_key(|args| args.iter().map(String::len).sum::<usize>());
    differential.prepared.needed(Role::Generator(generator))?;
    // The smallest command may have only one input to make.
    let probed = [commands.first(), commands.get(commands.len() / 2), commands.last()];
    let mut probed = Vec::from_iter(probed.into_iter().flatten());
    probed.dedup();
    let place =
        probed.iter().find_map(|args| seed_place(differential, generator, args).transpose());
    let seeded = |place| commands.iter().map(|it| Template::seeded(generator, it, place)).collect();
    Ok(place.transpose()?.map(seeded))
}

impl Generators {
    pub fn of_template(template: Template) -> Self {
        Self { templates: vec![template], ..Self::default() }
    }

    /// The commands that make the problem's tests, and a note for each generator that is of no use.
    pub fn of_problem(differential: &Differential) -> Result<(Self, Vec<Finding>)> {
        let Prepared { session, problem, .. } = differential.prepared;
        let (mut templates, mut notes) = (BTreeSet::new(), Vec::new());
        let (threads, count) = (session.engine.threads, problem.generators.len());
        let found = map_on_threads(threads, count, |it| seeded_commands(differential, it));
        for (program, commands) in problem.generators.iter().zip(found) {
            match commands? {
                Some(commands) => templates.extend(commands),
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
        Ok((Self { templates, resizes, ..Self::default() }, notes))
    }

    pub fn is_empty(&self) -> bool {
        self.templates.is_empty()
    }

    /// `None` for a guess that came to nothing. Without bounds or time-outs, the seed alone decides.
    pub fn draw(
        &self,
        differential: &Differential,
        seed: u64,
    ) -> Result<Option<Result<Drawn, Fault>>> {
        let mut random = Rng::with_seed(seed);
        let Some(mut template) = random.choice(&self.templates).cloned() else { return Ok(None) };
        let is_guess = self.resizes && random.u8(..4) > 0;
        let mut raised = None;
        if is_guess {
            template.args = resized_arguments(&template.args, &mut random);
            raised = self.raise(&mut template, &mut random);
        }
        if is_guess && self.endless.lock().contains(&template) {
            return Ok(None);
        }
        let made = template.make(differential, seed, is_guess)?;
        if is_guess && made.as_ref().is_err_and(|fault| fault.is_slow) {
            self.endless.lock().insert(template.clone());
        }
        let is_too_large =
            made.as_ref().map_or_else(|fault| fault.is_crash, |it| it.len() > LARGEST_GUESSED);
        if let Some((argument, value)) = raised.filter(|_| is_too_large) {
            self.ceilings.lock().insert((template.generator, argument), value);
        }
        Ok(match made {
            Err(fault) => (!is_guess).then_some(Err(fault)),
            Ok(_) if is_guess && is_too_large => None,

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
