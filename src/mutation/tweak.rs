//! A valid input pushed toward its extremes, in the hope that it stays valid.

use fastrand::Rng;

use super::lists::counts;
use super::table::Table;

/// The longest that a list is grown.
const LONGEST: usize = 200_000;

/// `bounds` are numbers that may be limits of the problem. There is at least one.
pub fn tweaked(text: &str, bounds: &[i128], random: &mut Rng) -> String {
    let mut table = Table::new(text);
    for _ in 0..random.usize(1..4) {
        table = tweak(&table, bounds, random).unwrap_or(table);
    }
    table.text()
}

fn tweak(table: &Table, bounds: &[i128], random: &mut Rng) -> Option<Table> {
    let bound = *random.choice(bounds)?;
    if random.u8(..3) == 0 {
        let count = random.choice(counts(table).into_iter().take(3).collect::<Vec<_>>())?;
        let lists = random.choice(count.readings().into_iter().take(3).collect::<Vec<_>>())?;
        let wanted = match random.u8(..8) {
            0 => usize::try_from(bound).ok().filter(|&it| it <= LONGEST)?,
            _ => random.usize(..4),
        };
        return match wanted < count.value {
            true => Some(count.without(table, &lists, wanted..count.value)),
            false => count.grown(table, &lists, wanted),
        };
    }
    let (at, old) = random.choice(table.integers().collect::<Vec<_>>())?;
    let new = random.choice([bound, bound, bound, -bound, bound - 1, 0, 1, old + 1, old - 1])?;
    let reach = random.u8(..4);
    Some(table.clone().mapped(|place, _| {
        let is_reached = match reach {
            0 | 1 => place == at,
            2 => place.0 == at.0,
            _ => place.0 >= at.0 && place.1 == at.1,
        };
        is_reached.then_some(new)
    }))
}
