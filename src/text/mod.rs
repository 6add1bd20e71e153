//! Text as people save it, and as it is safe to show.

mod code_page;
mod decode;
mod escape;
mod leftovers;
mod names;
mod words;
mod xml;

pub use code_page::{from_code_page, guess_code_page, in_any_code_page};
pub use decode::{Quirks, decode, normalize, quirks, read_lines, read_normalized, read_text};
pub use escape::{excerpt, path_argument, printable, printable_lines, shell_word, shortened};
pub use leftovers::{is_draft, is_project_file, leftovers_in};
pub use names::{
    file_name, is_litter, is_near, is_test_folder, is_test_name, natural_order, nearest, suggest,
};
pub use words::{among, is_number, joined, key, words};
pub use xml::check_xml_shape;
