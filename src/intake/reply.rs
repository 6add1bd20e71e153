//! The name under which each course site takes a page of feedback back.

use super::course::Label;
use super::layout::Layout;
use super::owners::Person;
use super::sites::CANVAS_ID;
use crate::text::{is_number, key};

const PAGE: &str = "feedback.html";

#[derive(Debug, Clone)]
pub enum Reply {
    Path(String),
    /// Each member of a team has the attachment, and takes a page under their own id.
    Canvas {
        user: String,
        attachment: u64,
    },
}

/// Moodle splits the name at `_`. In a team assignment it takes the id for a group's.
fn moodle(name: &str, id: &str) -> String {
    let name = name.replace(|it: char| !it.is_alphanumeric() && it != '-', " ");
    format!("{}_{id}_assignsubmission_file/{PAGE}", name.trim())
}

impl Reply {
    /// `top` is the name that `label` was read from.
    pub fn of(layout: Layout, top: &str, label: &Label) -> Option<Self> {
        Some(match layout {
            Layout::Moodle if !label.id.is_empty() => Self::Path(moodle(label.who, label.id)),
            // What was typed into Canvas has no attachment to answer.
            Layout::Canvas if label.stamp == 0 => return None,
            Layout::Canvas if label.id.is_empty() => {
                Self::Path(format!("{}_{}_{PAGE}", label.who, label.stamp))
            }
            Layout::Canvas => Self::Canvas { user: label.id.to_owned(), attachment: label.stamp },
            Layout::Brightspace if label.file.is_empty() => Self::Path(format!("{top}/{PAGE}")),
            Layout::Brightspace => Self::Path(format!("{}{PAGE}", top.strip_suffix(label.file)?)),
            _ => return None,
        })
    }
}

pub fn page(person: &Person, layout: Layout, has_teams: bool) -> Option<String> {
    let is_canvas = |it: &str| it == CANVAS_ID || it == "ID" || key(it) == "canvasuserid";
    let own_id = person.ids.iter().find(|it| is_canvas(&it.0) && is_number(&it.1));
    let replies = person.files.iter().filter_map(|it| Some((it.attempt, it.reply.as_ref()?)));
    match replies.max_by_key(|it| it.0).map(|it| it.1) {
        Some(Reply::Path(path)) => Some(path.clone()),
        Some(Reply::Canvas { user, attachment }) => {
            let user = if person.team.is_some() { &own_id?.1 } else { user };
            // Canvas takes the first two numbers in the name for the ids.
            let name = key(&person.name).replace(|it: char| !it.is_alphabetic(), "");
            Some(format!(
                "{}_{user}_{attachment}_{PAGE}",
                if name.is_empty() { "student" } else { &name }
            ))
        }
        None if layout == Layout::Moodle && !has_teams => {
            Some(moodle(&person.name, person.participant.as_ref()?))
        }
        None => None,
    }
}
