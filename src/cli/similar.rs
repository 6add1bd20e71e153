use std::path::PathBuf;

use super::args::{Judging, Reports};
use super::course::ClassLists;
use super::request::Request;
use crate::intake::Layout;
use crate::task::{self, Action};

fn parse_similarity(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |it| (it, 100.0));
    let share = number.trim().replace(',', ".").parse::<f64>().ok().map(|it| it / whole);
    share.filter(|it| (0.0..=1.0).contains(it)).ok_or("write a number from 0 to 1, such as 0.6")
}

#[derive(Debug, clap::Args)]
pub struct Comparing {
    /// Code that everyone was given, and that is no evidence; may be repeated
    #[arg(long, value_name = "DIR|ZIP", help_heading = "Copies")]
    starter: Vec<PathBuf>,
    /// An earlier year's download, or known solutions, to compare with too; may be repeated
    #[arg(long, value_name = "DIR|ZIP", help_heading = "Copies")]
    prior: Vec<PathBuf>,
    /// List the pairs from this score on; 0 lists all [default: 0.4]
    #[arg(long, value_name = "X", value_parser = parse_similarity, help_heading = "Copies")]
    min_similarity: Option<f64>,
}

impl Comparing {
    pub fn is_given(&self) -> bool {
        !self.starter.is_empty() || !self.prior.is_empty() || self.min_similarity.is_some()
    }

    pub fn resolve(self) -> task::Comparing {
        let Self { starter, prior, min_similarity } = self;
        task::Comparing { starter, prior, min_similarity }
    }
}

#[derive(Debug, clap::Args)]
pub struct Similar {
    /// A folder or archive of many contestants' work
    submissions: PathBuf,
    /// Compare only the programs for this problem, or of this name; may be repeated
    #[arg(long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How the submissions are laid out, where that can't be told
    #[arg(long)]
    layout: Option<Layout>,
    #[command(flatten)]
    lists: ClassLists,
    /// Only the pairs with this contestant; may be repeated
    #[arg(long = "contestant", value_name = "NAME")]
    contestants: Vec<String>,
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    reports: Reports,
}

impl Similar {
    pub fn request(self) -> Request {
        let Self { submissions, problems, layout, lists, contestants, comparing, reports } = self;
        let (sheets, comparing) = (lists.sheets(), comparing.resolve());
        let similar =
            task::Similar { submissions, problems, layout, sheets, contestants, comparing };
        Request::new(Action::Similar(Box::new(similar)), Judging::default(), &reports)
    }
}
