//! The class list, and who on it handed in what.

mod columns;
mod enrol;
mod index;
mod read;
mod teams;

pub use enrol::enrol;
pub use read::read;

pub struct Roster {
    path: String,
    rows: Vec<Row>,
}

struct Row {
    line: usize,
    /// Its first id, if it has no name.
    name: String,
    ids: Vec<(String, String)>,
    /// Each with its column.
    teams: Vec<(usize, String)>,
}

impl Row {
    fn has_name(&self) -> bool {
        self.ids.first().is_none_or(|it| it.1 != self.name)
    }

    fn shown(&self) -> String {
        format!("`{}` (line {})", self.name, self.line)
    }
}
