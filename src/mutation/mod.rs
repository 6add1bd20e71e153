//! Variations of texts: smaller inputs, damaged outputs, mutated sources. Nothing here runs them.

mod arguments;
mod damage;
mod grid;
mod lists;
mod mutate;
mod shrink;
mod tweak;

pub use arguments::{raised_argument, resized_arguments, smaller_arguments};
pub use damage::{Damage, damaged, out_of_bounds};
pub use grid::numbers_in;
pub use mutate::{Mutant, mutants};
pub use shrink::shrink;
pub use tweak::tweaked;
