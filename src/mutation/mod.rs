//! Variations of texts: smaller inputs, damaged outputs, mutated sources. Nothing here runs them.

mod arguments;
mod damage;
mod lists;
mod mutate;
mod schema;
mod shrink;
mod table;
mod tweak;

pub use arguments::{raised_argument, resized_arguments, smaller_arguments};
pub use damage::{Damage, damaged, misarranged, out_of_bounds};
pub use mutate::{Mutant, mutants};
pub use schema::{MUTANT_VARIABLE, Schema};
pub use shrink::shrink;
pub use table::numbers_in;
pub use tweak::tweaked;
