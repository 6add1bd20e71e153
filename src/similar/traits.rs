//! The traits of a program: small things that another may have too.

use std::collections::HashMap;

use super::shapes::{Atom, atoms, mix, of_text, shape};
use crate::code::{Role, Skeleton, SourceFile, Word, WordKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A statement, but for the program's own names.
    Shape,
    /// Two of those in a row.
    Order,
    /// The one that gives a variable its value, and one that uses it.
    Flow,
    /// Three words in a row.
    Phrase,
    /// A statement with its names.
    Wording,
    Name,
    Constant,
    /// Three words of one.
    Comment,
    /// The white space of a whole line, between two words, and before a line.
    Layout,
    Spacing,
    Indent,
    /// What it printed on a test that it failed.
    Output,
}

pub const KINDS: usize = Kind::Output as usize + 1;

/// A hash, with the kind in its highest bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TraitId(u64);

impl TraitId {
    pub fn new(kind: Kind, hash: u64) -> Self {
        Self((kind as u64) << 60 | mix(hash, 0) >> 4)
    }

    pub fn kind(self) -> usize {
        (self.0 >> 60) as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub file: usize,
    pub lines: (u32, u32),
}

/// A trait that a reader can be shown.
#[derive(Debug, Clone, Copy)]
pub struct Clue<'a> {
    pub id: TraitId,
    pub kind: Kind,
    pub place: Place,
    pub text: &'a str,
}

/// A statement that does something.
pub struct Step {
    pub shape: u64,
    pub wording: u64,
    /// Its function.
    pub owner: Option<usize>,
    pub place: Place,
}

#[derive(Default)]
pub struct Traits<'a> {
    /// In no order, and some more than once.
    pub ids: Vec<TraitId>,
    pub steps: Vec<Step>,
    pub clues: Vec<Clue<'a>>,
    counts: HashMap<TraitId, u64>,
}

pub fn order_id(first: &Step, second: &Step) -> TraitId {
    TraitId::new(Kind::Order, mix(first.shape, second.shape))
}

pub fn output_id(test: &str, output: &str) -> TraitId {
    TraitId::new(Kind::Output, mix(of_text(test), of_text(output.trim_end())))
}

fn joined(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0, mix)
}

impl<'a> Traits<'a> {
    /// `counted` says for each statement whether it counts.
    pub fn of(skeleton: &Skeleton<'a>, counted: &[bool]) -> Self {
        let mut traits = Self::default();
        // For each variable, the statement that last gave it a value.
        let mut givers = vec![None; skeleton.symbols.len()];
        let mut starts = vec![Vec::new(); skeleton.files.len()];
        for (statement, &counts) in skeleton.statements.iter().zip(counted) {
            starts[statement.file].push((statement.lines.0, counts));
            if !counts {
                continue;
            }
            let place = Place { file: statement.file, lines: statement.lines };
            let own_name = statement.words.first().filter(|_| statement.role.is_definition());
            statement
                .declares
                .iter()
                .chain(own_name)
                .for_each(|it| traits.add_word(Kind::Name, it, place));
            let constants = statement.words.iter().chain(&statement.aside);
            for constant in
                constants.filter(|it| matches!(it.kind, WordKind::Number | WordKind::Text))
            {
                traits.add_word(Kind::Constant, constant, place);
            }
            if statement.role.is_definition()
                || statement.role == Role::Declaration
                || statement.words.is_empty()
            {
                continue;
            }
            let atoms = atoms(&statement.words);
            let wording = joined(statement.words.iter().map(|it| of_text(it.text)));
            let step = Step {
                shape: shape(statement.role, &atoms),
                wording,
                owner: statement.owner,
                place,
            };
            let is_assignment = statement
                .words
                .iter()
                .any(|it| matches!(it.text, "=" | "+=" | "-=" | "*=" | "/=" | ":"));
            traits.add_flow(&step, &atoms, is_assignment, &mut givers);
            traits.add_step(step, &atoms);
        }
        for (file, (source, starts)) in skeleton.files.iter().zip(starts).enumerate() {
            traits.add_surface(file, source, starts);
        }
        traits
    }

    fn add(&mut self, kind: Kind, hash: u64) {
        self.ids.push(TraitId::new(kind, hash));
    }

    /// The second of its like is another trait.
    fn add_counted(&mut self, kind: Kind, hash: u64) {
        let count = self.counts.entry(TraitId::new(kind, hash)).or_default();
        let earlier = std::mem::replace(count, *count + 1);
        self.add(kind, if earlier == 0 { hash } else { mix(hash, earlier) });
    }

    fn add_clue(&mut self, kind: Kind, hash: u64, place: Place, text: &'a str) {
        self.add(kind, hash);
        self.clues.push(Clue { id: TraitId::new(kind, hash), kind, place, text });
    }

    fn add_word(&mut self, kind: Kind, word: &Word<'a>, place: Place) {
        self.add_clue(
            kind,
            of_text(word.text),
            Place { lines: (word.line, word.line), ..place },
            word.text,
        );
    }

    fn add_step(&mut self, step: Step, atoms: &[Atom]) {
        self.add(Kind::Wording, step.wording);
        self.add_counted(Kind::Shape, step.shape);
        if let Some(last) = self.steps.last().filter(|it| it.owner == step.owner) {
            self.add_counted(Kind::Order, mix(last.shape, step.shape));
        }
        for run in atoms.windows(3) {
            let nameless = run.iter().map(|it| if let Atom::Fixed(hash) = it { *hash } else { 0 });
            self.add_counted(Kind::Phrase, joined(nameless));
        }
        self.steps.push(step);
    }

    fn add_flow(
        &mut self,
        step: &Step,
        atoms: &[Atom],
        is_assignment: bool,
        givers: &mut [Option<u64>],
    ) {
        // Backwards, since a value is read before its target is set.
        for (slot, atom) in atoms.iter().enumerate().rev() {
            let Atom::Name(_, Some(symbol)) = *atom else { continue };
            let (giver, here) = (&mut givers[symbol as usize], mix(step.shape, slot as u64));
            giver.iter().for_each(|giver| self.add_counted(Kind::Flow, mix(*giver, here)));
            if giver.is_none() || (slot == 0 && is_assignment) {
                *giver = Some(here);
            }
        }
    }

    /// `starts` are the first line of each statement, and whether it counts.
    fn add_surface(&mut self, file: usize, source: &SourceFile<'a>, mut starts: Vec<(u32, bool)>) {
        starts.sort_unstable();
        // A line goes with the statements on it, or else with the next.
        let counts = |line: u32| {
            let next = starts.get(starts.partition_point(|it| it.0 < line)).map_or(line, |it| it.0);
            starts[..starts.partition_point(|it| it.0 <= next)].last().is_none_or(|it| it.1)
        };
        let comments = source.comments.iter().filter(|it| counts(it.line));
        for (text, line) in comments.flat_map(|it| it.text.lines().zip(it.line..)) {
            let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
            let words = Vec::from_iter(words.map(|it| of_text(&it.to_lowercase())));
            for run in words.windows(words.len().clamp(1, 3)) {
                self.add_clue(
                    Kind::Comment,
                    joined(run.iter().copied()),
                    Place { file, lines: (line, line) },
                    text.trim(),
                );
            }
        }
        let spaced = |word: &Word| match word.kind {
            WordKind::Keyword | WordKind::Sign => (of_text(word.gap), of_text(word.text)),
            kind => (of_text(word.gap), kind as u64),
        };
        for line in source.words.chunk_by(|a, b| a.line == b.line).filter(|it| counts(it[0].line)) {
            let line = Vec::from_iter(line.iter().map(spaced));
            self.add(Kind::Layout, joined(line.iter().flat_map(|it| [it.0, it.1])));
            self.add(Kind::Indent, joined([line[0].0, line[0].1]));
            line.windows(2)
                .for_each(|it| self.add(Kind::Spacing, joined([it[0].1, it[1].0, it[1].1])));
        }
    }
}
