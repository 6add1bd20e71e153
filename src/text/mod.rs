//! Text as people save it, and as it is safe to show.

mod escape;
mod names;

pub use escape::{excerpt, printable, printable_lines, shell_word};
pub use names::{is_litter, natural_order, nearest};
