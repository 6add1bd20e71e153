//! A valid input pushed toward its extremes, in the hope that it stays valid.

use fastrand::Rng;

use super::grid::Grid;
use super::lists::counts;

/// The longest that a list is grown.
const LONGEST: usize = 200_000;

/// `bounds` are numbers that may be limits of the problem. There is at least one.
pub fn tweaked(text: &str, bounds: &[i128], random: &mut Rng) -> String {
    let mut grid = Grid::new(text);
    for _ in 0..random.usize(1..4) {
        grid = tweak(&grid, bounds, random).unwrap_or(grid);
    }
    grid.text()
}

fn tweak(grid: &Grid, bounds: &[i128], random: &mut Rng) -> Option<Grid> {
    let bound = *random.choice(bounds)?;
    if random.u8(..3) == 0 {
        let count = random.choice(counts(grid).into_iter().take(3).collect::<Vec<_>>())?;
        let lists = random.choice(count.readings().into_iter().take(3).collect::<Vec<_>>())?;
        let wanted = match random.u8(..8) {
            0 => usize::try_from(bound).ok().filter(|&it| it <= LONGEST)?,
            _ => random.usize(..4),
        };
        return match wanted < count.value {
            true => Some(count.without(grid, &lists, wanted..count.value)),
            false => count.grown(grid, &lists, wanted),
        };
    }
    let (at, old) = random.choice(grid.integers().collect::<Vec<_>>())?;
    let new = random.choice([bound, bound, bound, -bound, bound - 1, 0, 1, old + 1, old - 1])?;
    let reach = random.u8(..4);
    Some(grid.clone().mapped(|place, _| {
        let is_reached = match reach {
            0 | 1 => place == at,
            2 => place.0 == at.0,
            _ => place.0 >= at.0 && place.1 == at.1,
        };
        is_reached.then_some(new)
    }))
}
