//! Text as people save it, and as it is safe to show.

mod code_page;
mod decode;
mod escape;
mod leftovers;
mod names;

pub use code_page::{from_code_page, guess_code_page};
pub use decode::{Quirks, decode, normalize, quirks, read_lines, read_normalized, read_text};
pub use escape::{excerpt, path_argument, printable, printable_lines, shell_word};
pub use leftovers::{is_draft, is_project_file, leftovers_in};
pub use names::{
    file_name, is_litter, is_near, is_test_folder, is_test_name, natural_order, nearest, suggest,
};
