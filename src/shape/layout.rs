//! Where an input's values stand. A list, a word, a grid, a run of cases and one kind of query are
//! all loops, and every value is a whole number.

pub type FieldId = usize;
pub type LoopId = usize;

/// The loop that is the whole input, and runs once.
pub const ROOT: LoopId = 0;
/// So that a sum or a difference of two values can't overflow.
pub const LARGEST_VALUE: i64 = 4_000_000_000_000_000_000;

#[derive(Debug, Clone)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// Parents before their children.
    pub loops: Vec<Loop>,
}

/// It has one value for each round of its loop.
#[derive(Debug, Clone)]
pub struct Field {
    pub scope: LoopId,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Number(Spelling),
    /// Its value is the character's code.
    Letter,
    /// Its value is an index into these.
    Keyword(Vec<String>),
    /// The round of its loop, from 1. It is not written.
    Index,
    /// The rounds of a loop that no number announces. It is not written.
    Length,
}

/// A decimal's value is its digits without the point.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spelling {
    pub places: usize,
    /// Zeros at the end are left out down to this many places.
    pub least_places: usize,
    /// Zeros in front make it this wide.
    pub width: usize,
}

#[derive(Debug, Clone)]
pub struct Loop {
    pub parent: LoopId,
    pub form: Form,
    pub count: Count,
    pub body: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Count {
    pub term: Term,
    pub plus: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Lines,
    /// Lines up to the last, which marks the end.
    LinesBeforeLast,
    /// Within a line.
    Items,
    Word,
    /// The rest of a line, with its spaces.
    Text,
    /// It runs once or not at all.
    Branch,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Field(FieldId),
    Loop(LoopId),
    /// What stands between two numbers in place of a space, as in `12:30`.
    Joint(String),
    Newline,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term {
    Constant(i64),
    Field(FieldId),
    Sum(FieldId, FieldId),
    Difference(FieldId, FieldId),
    Product(FieldId, FieldId),
    Volume([FieldId; 3]),
    /// How many pairs that many things form.
    Pairs(FieldId),
    PowerOfTwo(FieldId),
    /// 1 if the field has this value, or else 0.
    Is(FieldId, i64),
    /// Of all the field's values within one round of the loop.
    Over(Summary, FieldId, LoopId),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Summary {
    Length,
    Total,
    /// The largest less the smallest.
    Span,
    First,
    Last,
    /// How often this value occurs.
    Tally(i64),
    /// Equal for equal lists.
    Hash,
}

impl Term {
    pub fn fields(self) -> Vec<FieldId> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Volume(all) => all.into(),
            Self::Sum(a, b) | Self::Difference(a, b) | Self::Product(a, b) => vec![a, b],
            Self::Field(a)
            | Self::Pairs(a)
            | Self::PowerOfTwo(a)
            | Self::Is(a, _)
            | Self::Over(_, a, _) => vec![a],
        }
    }

    /// For a term that sums up no list.
    pub fn value(self, of: impl Fn(FieldId) -> i64) -> i64 {
        match self {
            Self::Constant(value) => value,
            Self::Field(a) | Self::Over(_, a, _) => of(a),
            Self::Sum(a, b) => of(a).saturating_add(of(b)),
            Self::Difference(a, b) => of(a).saturating_sub(of(b)),
            Self::Product(a, b) => of(a).saturating_mul(of(b)),
            Self::Volume(all) => all.into_iter().map(of).fold(1, i64::saturating_mul),
            Self::Pairs(a) => of(a).saturating_mul(of(a) - 1) / 2,
            Self::PowerOfTwo(a) => 1 << of(a).clamp(0, 62),
            Self::Is(a, value) => i64::from(of(a) == value),
        }
    }
}

impl Count {
    pub fn of(term: Term) -> Self {
        Self { term, plus: 0 }
    }

    pub fn value(self, of: impl Fn(FieldId) -> i64) -> i64 {
        self.term.value(of).saturating_add(self.plus)
    }
}

impl Layout {
    pub fn empty() -> Self {
        let count = Count::of(Term::Constant(1));
        let root = Loop { parent: ROOT, form: Form::Lines, count, body: Vec::new() };
        Self { fields: Vec::new(), loops: vec![root] }
    }

    pub fn add_field(&mut self, scope: LoopId, kind: Kind) -> FieldId {
        if !matches!(kind, Kind::Index | Kind::Length) {
            self.loops[scope].body.push(Part::Field(self.fields.len()));
        }
        self.fields.push(Field { scope, kind });
        self.fields.len() - 1
    }

    /// With no `count`, it goes on as long as there is something to read.
    pub fn add_loop(&mut self, parent: LoopId, form: Form, count: Option<Count>) -> LoopId {
        let count =
            count.unwrap_or_else(|| Count::of(Term::Field(self.add_field(parent, Kind::Length))));
        let id = self.loops.len();
        self.loops[parent].body.push(Part::Loop(id));
        self.loops.push(Loop { parent, form, count, body: Vec::new() });
        id
    }

    pub fn scope(&self, field: FieldId) -> LoopId {
        self.fields[field].scope
    }

    pub fn parent(&self, inner: LoopId) -> LoopId {
        self.loops[inner].parent
    }

    /// The loop in each of whose rounds the term has a value.
    pub fn scope_of(&self, term: Term) -> LoopId {
        match term {
            Term::Over(_, _, scope) => scope,
            _ => term.fields().into_iter().map(|it| self.scope(it)).max().unwrap_or(ROOT),
        }
    }

    /// The loop itself, and then each around it.
    pub fn outward(&self, inner: LoopId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(Some(inner), |&it| (it != ROOT).then(|| self.parent(it)))
    }

    pub fn is_within(&self, inner: LoopId, outer: LoopId) -> bool {
        self.outward(inner).any(|it| it == outer)
    }

    pub fn fields_of(&self, scope: LoopId) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len()).filter(move |&it| self.scope(it) == scope)
    }

    pub fn children(&self, scope: LoopId) -> impl Iterator<Item = LoopId> {
        (1..self.loops.len()).filter(move |&it| self.parent(it) == scope)
    }

    /// The field that holds a loop's rounds, if no number announces them.
    pub fn length_of(&self, id: LoopId) -> Option<FieldId> {
        match self.loops[id].count.term {
            Term::Field(field) if self.fields[field].kind == Kind::Length => Some(field),
            _ => None,
        }
    }

    pub fn is_list(&self, id: LoopId) -> bool {
        id != ROOT && self.loops[id].form != Form::Branch
    }

    /// Whether the field says how long something is.
    pub fn is_size(&self, field: FieldId) -> bool {
        let sizes = |id| self.is_list(id) && self.loops[id].count.term.fields().contains(&field);
        self.fields[field].kind != Kind::Index && (0..self.loops.len()).any(sizes)
    }

    /// Whether it can take another value while all else stays in its place.
    pub fn is_loose(&self, field: FieldId) -> bool {
        let counts = |it: &Loop| it.count.term.fields().contains(&field);
        self.fields[field].kind != Kind::Index && !self.loops.iter().any(counts)
    }

    /// The decimal places of a field that is a quantity.
    pub fn places(&self, field: FieldId) -> Option<usize> {
        match &self.fields[field].kind {
            Kind::Number(spelling) => Some(spelling.places),
            Kind::Index | Kind::Length => Some(0),
            Kind::Letter | Kind::Keyword(_) => None,
        }
    }
}
