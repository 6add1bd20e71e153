//! The flags that name a class, and those that write what goes back to its course site.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::intake::Sheets;
use crate::model::{Result, Stop};
use crate::report::Format;
use crate::store::Stamp;
use crate::upload::GradeSheet;

#[derive(Debug, clap::Args)]
pub struct ClassLists {
    /// A CSV of the class, such as the course site's own sheet
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// A CSV of who is in which team, where the roster does not say
    #[arg(long, value_name = "FILE")]
    pub teams: Option<PathBuf>,
}

impl ClassLists {
    pub fn sheets(mut self) -> Sheets {
        // A list of teams names the class too.
        let roster = self.roster.or_else(|| self.teams.take());
        Sheets { roster, teams: self.teams, ..Sheets::default() }
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For the class and the course site")]
pub struct Course {
    /// Write the --roster sheet with the marks filled in, ready to upload
    #[arg(long, value_name = "FILE")]
    upload: Option<PathBuf>,
    /// The sheet's column that takes the marks, where it has several
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Write a page for each contestant, into a folder or a .zip that is ready to upload
    #[arg(long, value_name = "DIR|ZIP")]
    feedback: Option<PathBuf>,
}

impl Course {
    pub fn sheet(&self, roster: Option<&Path>) -> Result<Option<Arc<GradeSheet>>> {
        let Some(upload) = &self.upload else { return Ok(None) };
        let roster = roster.ok_or_else(|| {
            Stop::usage(
                "--upload fills in the sheet that the course site exported; give that as --roster",
            )
        })?;
        if Stamp::of(roster)
            .into_iter()
            .any(|it| Stamp::of(upload).into_iter().any(|other| it.is_same_file(&other)))
        {
            return Err(Stop::usage(
                "--upload would replace the --roster sheet; give it another name",
            ));
        }
        Ok(Some(Arc::new(GradeSheet::open(roster, self.column.as_deref())?)))
    }

    pub fn files(self, sheet: Option<Arc<GradeSheet>>) -> Vec<(Format, PathBuf)> {
        let pages =
            |path: PathBuf| match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
                && !path.is_dir()
            {
                true => (Format::FeedbackZip, path),
                false => (Format::Feedback, path),
            };
        sheet
            .map(Format::Upload)
            .zip(self.upload)
            .into_iter()
            .chain(self.feedback.map(pages))
            .collect()
    }
}
