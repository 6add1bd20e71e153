//! A statement as a tree, which is the same whatever it was written in.

use std::path::Path;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

impl Place {
    pub fn start_of(file: &Path) -> Self {
        Self { file: file.into(), line: 1 }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    Text(String),
    LineBreak,
    /// Ends a paragraph. None is left in a tidy tree.
    Gap,
    Rule,
    Formula(Formula),
    Picture(Picture),
    /// To a label or a footnote, until the whole text is read.
    Reference(String, Place),
    /// Where samples belong, until they are put in.
    Samples(Wanted, Place),
    Sample(Sample),
    /// A command that is not known. Its arguments follow as text.
    Unknown(String),
    /// Stands in for what can't be printed.
    Lost(String),
    Element(Kind, Vec<Node>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    /// Only groups its content, and leaves no trace in the tree.
    Plain,
    Emphasis,
    Strong,
    Underline,
    Struck,
    Raised,
    Lowered,
    Code,
    /// Six hexadecimal digits.
    Coloured(&'static str),
    Link(String),
    Footnote,
    /// Blocks that stand side by side with their neighbours.
    Column(Size),
    Paragraph,
    Block,
    /// The statement's sections are of level 2.
    Heading(u8),
    Quote,
    Centred,
    /// Kept on one page.
    Figure,
    /// A figure beside the text, of this share of the width.
    Aside(f64),
    Caption,
    /// Text and formulas, with their spaces and line ends as written.
    Listing,
    List(Option<Numbering>),
    Item,
    Table {
        is_ruled: bool,
    },
    Row,
    Cell(Cell),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Numbering {
    pub start: u64,
    /// `1`, `a`, `A`, `i` or `I`.
    pub style: char,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    pub is_head: bool,
    /// `left`, `center` or `right`.
    pub align: &'static str,
    pub columns: usize,
    pub rows: usize,
}

impl Default for Cell {
    fn default() -> Self {
        Self { is_head: false, align: "left", columns: 1, rows: 1 }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Formula {
    pub tex: String,
    pub is_display: bool,
    pub place: Place,
    /// Filled in once the whole text is read.
    pub mathml: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// As it is written, and once it is found, the name of one of the document's images.
    pub name: String,
    pub description: String,
    pub size: Size,
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Size {
    /// So many times its own.
    Scaled(f64),
    /// Its own, with pixels as large as a browser makes them.
    OnScreen,
    /// Of the width of the text.
    Share(f64),
    /// In points.
    Wide(f64),
    High(f64),
}

impl Size {
    pub const NATURAL: Self = Self::Scaled(1.0);
}

#[derive(Debug, Clone, PartialEq)]
pub enum Wanted {
    Next,
    Remaining,
    Named(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Sample {
    Pair { input: Option<String>, output: Option<String> },
    Interaction(Vec<Turn>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Turn {
    /// By the contestant's program.
    Read(String),
    Written(String),
    NextPass,
}

impl Kind {
    pub fn is_style(&self) -> bool {
        use Kind::*;
        matches!(
            self,
            Emphasis
                | Strong
                | Underline
                | Struck
                | Raised
                | Lowered
                | Code
                | Coloured(_)
                | Link(_)
        )
    }

    /// Plain for an address that would run something, or lead to a file.
    pub fn link(address: &str) -> Self {
        let lower = address.to_ascii_lowercase();
        let is_safe = ["https://", "http://", "mailto:"].iter().any(|it| lower.starts_with(it));
        if is_safe { Self::Link(address.to_owned()) } else { Self::Plain }
    }

    /// Plain for a colour that is not a common one.
    pub fn coloured(name: &str) -> Self {
        const COLOURS: &str = "red=cc0000 green=008000 blue=0000cc gray=707070 grey=707070 \
            orange=d96b00 purple=800080 violet=800080 brown=8b4513 teal=008080 magenta=c000c0 \
            cyan=0090b0 olive=707000 yellow=b09000";
        let mut all = COLOURS.split(' ').filter_map(|it| it.split_once('='));
        all.find(|it| it.0.eq_ignore_ascii_case(name))
            .map_or(Self::Plain, |it| Self::Coloured(it.1))
    }
}

impl Node {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn formula(tex: &str, is_display: bool, place: Place) -> Self {
        Self::Formula(Formula { tex: tex.trim().into(), is_display, place, mathml: String::new() })
    }

    pub fn listing(text: &str) -> Self {
        Self::Element(Kind::Listing, vec![Self::text(text.trim_start_matches('\n').trim_end())])
    }

    /// In a tidy tree.
    pub fn is_block(&self) -> bool {
        match self {
            Self::Gap | Self::Rule | Self::Samples(..) | Self::Sample(_) => true,
            Self::Formula(formula) => formula.is_display,
            Self::Element(Kind::Footnote | Kind::Column(_), _) => false,
            Self::Element(kind, inside) => {
                !kind.is_style() || inside.first().is_some_and(Self::is_block)
            }
            _ => false,
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    pub fn children(&self) -> &[Self] {
        if let Self::Element(_, inside) = self { inside } else { &[] }
    }
}

/// Each node before its children.
pub fn visit(nodes: &mut [Node], work: &mut impl FnMut(&mut Node)) {
    for node in nodes {
        work(node);
        if let Node::Element(_, inside) = node {
            visit(inside, work);
        }
    }
}

/// The words alone, with formulas as Unicode.
pub fn plain_text(nodes: &[Node]) -> String {
    let words = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::LineBreak => " ".to_owned(),
        Node::Formula(formula) => super::readable(&formula.tex),
        other => plain_text(other.children()),
    };
    nodes.iter().map(words).collect()
}
