//! A few lines around the first difference. Only those lines are ever diffed.

use std::io;

use similar::DiffTag;

use super::align::{Line, align};
use super::cursor::Cursor;
use super::is_space;
use super::place::{Kind, Place, Spot};
use super::window::{Span, window};
use crate::model::{CompareMode, Comparison, DiffLine, DiffSide};

const WIDTH: usize = 98;
/// Equal lines shown before the difference, and at most after the last one shown.
const CONTEXT: usize = 2;
/// Rows from the difference on.
const ROWS: usize = 6;
/// More lines than are shown, so that a missing line is told from a changed one.
const LOOKAHEAD: usize = 12;
const LOOKAHEAD_BYTES: usize = 64 * 1024;

/// The whole lines from a spot on.
#[derive(Default)]
struct Lookahead {
    lines: Vec<Line>,
    /// Whether the file has more.
    cut: bool,
}

/// A line to show, before it is read and shortened.
#[derive(Clone, Copy)]
struct Row {
    side: DiffSide,
    spot: Spot,
    span: Span,
}

pub fn around(
    place: &Place,
    output: &mut Cursor,
    answer: &mut Cursor,
) -> io::Result<Vec<DiffLine>> {
    let comparison = &place.comparison;
    let plain = if comparison.mode == CompareMode::Exact { Span::Line } else { Span::TrimmedLine };
    let mut rows = context(place, plain, output)?;
    let found = look_ahead(comparison, output, place.output)?;
    let expected = look_ahead(comparison, answer, place.answer)?;
    let one_sided = |side, spot, lines: &[Line]| {
        let later = lines.iter().skip(1).take(ROWS / 2 - 1).map(|line| line.spot(0));
        let spots = [spot].into_iter().chain(later);
        spots.map(|spot| Row { side, spot, span: plain }).collect::<Vec<_>>()
    };
    rows.extend(match (place.kind, place.on_new_line) {
        (Kind::TooShort, true) => one_sided(DiffSide::Expected, place.answer, &expected.lines),
        (Kind::GoesOn, true) => one_sided(DiffSide::Output, place.output, &found.lines),
        _ => match aligned(place, plain, &found, &expected)? {
            Some(rows) => rows,
            None => first_pair(place, output, answer)?,
        },
    });
    let mut diff = Vec::new();
    for Row { side, spot, span } in rows {
        let text = match side {
            DiffSide::Expected => window(answer, spot.offset, span, WIDTH)?,
            _ => window(output, spot.offset, span, WIDTH)?,
        };
        diff.push(DiffLine { side, line: spot.line, text });
    }
    Ok(diff)
}

/// The output's last lines that were right.
fn context(place: &Place, span: Span, output: &mut Cursor) -> io::Result<Vec<Row>> {
    let offset = output.seek(place.output.offset)?.back_to_line_start()?;
    let mut spot = Spot { offset, line: place.output.line };
    let mut rows = Vec::new();
    if place.kind == Kind::TooShort && place.on_new_line && place.output.offset > 0 {
        rows.push(Row { side: DiffSide::Both, spot, span });
    }
    while rows.len() < CONTEXT && spot.offset > 0 {
        let offset = output.seek(spot.offset - 1)?.back_to_line_start()?;
        spot = Spot { offset, line: spot.line - 1 };
        rows.insert(0, Row { side: DiffSide::Both, spot, span });
    }
    Ok(rows)
}

fn look_ahead(comparison: &Comparison, cursor: &mut Cursor, spot: Spot) -> io::Result<Lookahead> {
    let is_blank = |line: &Line| line.number > spot.line && line.bytes.iter().all(|&c| is_space(c));
    let limit = cursor.seek(spot.offset)?.back_to_line_start()? + LOOKAHEAD_BYTES as u64;
    let mut ahead = Lookahead::default();
    for number in spot.line.. {
        let start = cursor.offset();
        let bytes = cursor.read_line((limit - start) as usize)?;
        ahead.cut = cursor.offset() == limit || ahead.lines.len() == LOOKAHEAD;
        if ahead.cut || bytes.is_empty() {
            break;
        }
        let line = Line { number, start, bytes };
        if comparison.mode != CompareMode::Tokens || !is_blank(&line) {
            ahead.lines.push(line);
        }
    }
    while comparison.mode == CompareMode::Lines && ahead.lines.last().is_some_and(is_blank) {
        ahead.lines.pop();
    }
    Ok(ahead)
}

/// The line of each file that holds the difference, however long it is.
fn first_pair(place: &Place, output: &mut Cursor, answer: &mut Cursor) -> io::Result<Vec<Row>> {
    let (comparison, unlike) = (&place.comparison, place.unlike);
    let span = Span::for_lines(comparison, unlike);
    let mut rows = Vec::new();
    if unlike[1].is_some() || answer.back_to_line_start()? < place.answer.offset {
        rows.push(Row { side: DiffSide::Expected, spot: place.answer, span });
    }
    if unlike[0].is_some() || output.back_to_line_start()? < place.output.offset {
        rows.push(Row { side: DiffSide::Output, spot: place.output, span });
    }
    Ok(rows)
}

/// `None` where a diff by lines would mislead: the lines are too long to hold, the tokens are laid
/// out differently, or the first difference would not be in it.
fn aligned(
    place: &Place,
    plain: Span,
    found: &Lookahead,
    expected: &Lookahead,
) -> io::Result<Option<Vec<Row>>> {
    let comparison = &place.comparison;
    let (Some(first_found), Some(first_expected)) = (found.lines.first(), expected.lines.first())
    else {
        return Ok(None);
    };
    let in_step = first_found.difference(first_expected, comparison)?.is_some_and(|at| {
        (place.kind == Kind::TooShort || first_found.start + at.output == place.output.offset)
            && (place.kind == Kind::GoesOn
                || first_expected.start + at.answer == place.answer.offset)
    });
    if !in_step {
        return Ok(None);
    }
    let mut rows = Vec::new();
    for operation in align(comparison, &found.lines, &expected.lines)? {
        let (tag, old, new) = operation.as_tag_tuple();
        if (expected.cut && old.start == expected.lines.len())
            || (found.cut && new.start == found.lines.len())
        {
            break;
        }
        let (old, new) = (&expected.lines[old], &found.lines[new]);
        let room = ROWS - rows.len();
        let share = match tag {
            DiffTag::Equal => room.min(CONTEXT),
            DiffTag::Replace => room / 2,
            DiffTag::Delete | DiffTag::Insert => room,
        };
        let rows_of = |side, lines: &[Line]| {
            let spots = lines.iter().take(share).map(|line| line.spot(0));
            spots.map(|spot| Row { side, spot, span: plain }).collect::<Vec<_>>()
        };
        if tag == DiffTag::Equal {
            rows.extend(rows_of(DiffSide::Both, new));
        } else {
            let (mut gone, mut come) =
                (rows_of(DiffSide::Expected, old), rows_of(DiffSide::Output, new));
            for index in 0..gone.len().min(come.len()) {
                let Some(at) = new[index].difference(&old[index], comparison)? else { continue };
                let unlike = [new[index].byte(at.output), old[index].byte(at.answer)];
                let span = Span::for_lines(comparison, unlike);
                gone[index] = Row { spot: old[index].spot(at.answer), span, ..gone[index] };
                come[index] = Row { spot: new[index].spot(at.output), span, ..come[index] };
            }
            rows.extend(gone.into_iter().chain(come));
        }
        if old.len().max(new.len()) > share {
            break;
        }
    }
    // A line that is only missing or extra is still shown at the place that the message quotes.
    if let Some(row) = rows.first_mut() {
        row.spot = if row.side == DiffSide::Expected { place.answer } else { place.output };
    }
    let shows_both = rows.iter().any(|row| row.side != DiffSide::Expected);
    let shows_both = shows_both && rows.iter().any(|row| row.side != DiffSide::Output);
    Ok(shows_both.then_some(rows))
}
