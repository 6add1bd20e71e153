//! The column of a site's sheet that takes the marks.

use crate::intake::{Moodle, Roster};
use crate::sheet::{Sheet, number};
use crate::text::{among, is_number, key};

/// Blackboard's ways to show a column that are no number of points.
const NOT_POINTS: &str = "percentage letter text complete incomplete";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Moodle,
    Blackboard,
    Other,
}

#[derive(Debug)]
pub struct GradeColumn {
    pub site: Site,
    pub place: usize,
    pub title: String,
    pub most: Option<f64>,
    pub decimal_sign: &'static str,
}

/// A column that a site would take marks from.
struct Found<'a> {
    place: usize,
    title: &'a str,
    /// The site's number for it.
    id: &'a str,
    /// As the sheet writes it.
    most: &'a str,
    /// It takes letters, a scale's words or a percentage.
    takes_no_points: bool,
}

impl<'a> Found<'a> {
    fn new(place: usize, title: &'a str) -> Self {
        Self { place, title: title.trim(), id: "", most: "", takes_no_points: false }
    }
}

fn first_number(text: &str) -> &str {
    let mut runs = text.split(|it: char| !it.is_ascii_digit() && !".,".contains(it));
    runs.find(|it| it.starts_with(|it: char| it.is_ascii_digit())).unwrap_or_default()
}

/// `<title> [Total Pts: 100 Score] |<id>`. A column that is worked out from others says `up to`.
fn blackboard(place: usize, heading: &str) -> Option<Found<'_>> {
    let (start, id) = heading.rsplit_once('|').filter(|it| is_number(it.1))?;
    let (title, terms) = start.rsplit_once('[').unwrap_or((start, ""));
    let takes_no_points = among(
        NOT_POINTS,
        &key(terms.rsplit([' ', '/']).find(|it| !it.is_empty()).unwrap_or_default()),
    );
    (!terms.contains("up to")).then(|| Found {
        id,
        most: first_number(terms),
        takes_no_points,
        ..Found::new(place, title)
    })
}

/// `<title> Points Grade <Numeric MaxPoints:100 …>`
fn brightspace(place: usize, heading: &str) -> Option<Found<'_>> {
    let (start, terms) =
        heading.strip_suffix('>').and_then(|it| it.rsplit_once('<')).unwrap_or((heading, ""));
    let most = first_number(terms);
    let title = start
        .trim()
        .strip_suffix("Points Grade")
        .or(Some(start).filter(|it| !most.is_empty() && !it.contains("Scheme Symbol")))?;
    Some(Found { most, ..Found::new(place, title) })
}

/// `<title> (<id>)`, with its maximum in the row `Points Possible`.
fn canvas<'a>(place: usize, heading: &'a str, sheet: &'a Sheet) -> Option<Found<'a>> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (").filter(|it| is_number(it.1))?;
    sheet.headings().iter().any(|it| it == "ID").then_some(())?;
    let possible = sheet.body().take(5).find(|it| key(it.cell(0)) == "pointspossible");
    Some(Found { id, most: possible.map_or("", |it| it.cell(place)), ..Found::new(place, title) })
}

fn moodle(place: usize, sheet: &Sheet) -> Found<'_> {
    let next = sheet.body().next().map_or("", |it| it.cell(place + 1));
    let is_scale = among(
        "scale skala bareme escala",
        &key(sheet.headings().get(place + 1).map_or("", |it| it)),
    );
    Found { most: next, takes_no_points: is_scale, ..Found::new(place, &sheet.headings()[place]) }
}

pub fn choose(roster: &Roster, wanted: Option<&str>) -> Result<GradeColumn, String> {
    let sheet = &roster.sheet;
    let (headings, worksheet) = (sheet.headings().iter().enumerate(), Moodle::of(sheet));
    let mut found: Vec<Found> = match worksheet.as_ref().and_then(|it| it.grade) {
        Some(place) => vec![moodle(place, sheet)],
        None => (headings.clone())
            .filter_map(|(at, it)| {
                blackboard(at, it).or_else(|| brightspace(at, it)).or_else(|| canvas(at, it, sheet))
            })
            .collect(),
    };
    let listing = |found: &[Found]| {
        Vec::from_iter(found.iter().map(|it| format!("`{}`", sheet.headings()[it.place])))
            .join(", ")
    };
    let all = listing(&found);
    if let Some(wanted) = wanted {
        let is_whole = |place: usize| key(&sheet.headings()[place]) == key(wanted);
        found.retain(|it| is_whole(it.place) || key(it.title) == key(wanted) || it.id == wanted);
        // Any other sheet has its column named.
        if all.is_empty() {
            found.extend(headings.filter(|it| is_whole(it.0)).map(|(at, it)| Found::new(at, it)));
        }
    }
    let only = match (&found[..], wanted) {
        ([only], _) => only,
        ([], Some(wanted)) if !all.is_empty() => {
            return Err(format!("no grade column is called `{wanted}`; there are {all}"));
        }
        ([], Some(wanted)) => {
            return Err(format!(
                "there is no column `{wanted}`; give --column one of the sheet's headings"
            ));
        }
        ([], None) => {
            return Err("this has no grade column of Moodle, Canvas, Blackboard or Brightspace; export the sheet with the assignment's column, or name one with --column".to_owned());
        }
        (several, _) => {
            return Err(format!(
                "the marks could go into {}; choose one with --column",
                listing(several)
            ));
        }
    };
    if only.takes_no_points {
        return Err(format!(
            "`{}` does not take points; make the site show it as a score, and export it again",
            only.title
        ));
    }
    // Blackboard writes a thousand as `1,000`.
    let most = number(only.most).or_else(|| number(&only.most.replace(',', "")));
    let samples = || {
        sheet
            .body()
            .map(|it| it.cell(only.place))
            .chain([only.most])
            .filter(|it| number(it).is_some())
    };
    let has_commas = samples().any(|it| it.contains(','))
        || (sheet.delimiter == b';' && !samples().any(|it| it.contains('.')));
    Ok(GradeColumn {
        site: match blackboard(only.place, &sheet.headings()[only.place]) {
            _ if worksheet.is_some() => Site::Moodle,
            Some(_) => Site::Blackboard,
            None => Site::Other,
        },
        place: only.place,
        title: only.title.to_owned(),
        most,
        decimal_sign: if has_commas { "," } else { "." },
    })
}
