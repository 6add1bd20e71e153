//! Text as people save it, and as it is safe to show.

mod decode;
mod escape;
mod names;

pub use decode::{Quirks, decode, normalize, quirks, read_lines, read_normalized, read_text};
pub use escape::{excerpt, path_argument, printable, printable_lines, shell_word};
pub use names::{file_name, is_litter, is_near, natural_order, nearest, suggest};
