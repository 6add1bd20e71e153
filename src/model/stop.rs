use super::{Code, Finding};

/// Why some work can't go on. Its findings are errors; with none, they were reported already.
#[derive(Debug, Clone)]
pub struct Stop(pub Vec<Finding>);

pub type Result<T, E = Stop> = std::result::Result<T, E>;

impl Stop {
    pub fn usage(message: impl Into<String>) -> Self {
        Self(vec![Finding::error(Code::Usage, message)])
    }

    pub fn judge(error: impl ToString) -> Self {
        Self(vec![Finding::error(Code::JudgeError, error.to_string())])
    }
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self(vec![finding])
    }
}
