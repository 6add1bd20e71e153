//! What lies between `\begin` and `\end`: lists, tables, figures, listings and formulas.

use std::collections::BTreeMap;

use super::{Mark, Tex, vocabulary};
use crate::statement::grid::span;
use crate::statement::tree::{Cell, Kind, Node, Numbering, Size, Wanted};
use crate::text::among;

const DRAWINGS: &str = "tikzpicture picture pspicture asy circuitikz forest tikzcd";
const PLAIN_BLOCKS: &str = "flushleft flushright samepage small footnotesize large sloppypar \
    example examplewide tutorial document abstract";

/// What an open environment keeps count of.
#[derive(Default)]
pub struct Environment {
    name: String,
    /// Of a table: how each column is aligned.
    columns: Vec<&'static str>,
    /// Of a table: for each column, how many more rows a cell above takes up.
    covered: BTreeMap<u64, usize>,
    /// The table's present column, or the list's present number.
    position: u64,
}

impl Environment {
    fn is_table(&self) -> bool {
        !self.columns.is_empty()
    }
}

impl Tex<'_, '_> {
    pub(super) fn begin(&mut self) {
        let name = self.argument();
        let mut environment = Environment { name: name.clone(), ..Environment::default() };
        if self.expand(&format!("begin {name}")) || self.whole(&name) {
            return;
        }
        let options = self.input.option().unwrap_or_default();
        let kind = match name.trim_end_matches('*') {
            "itemize" | "description" | "shortitems" | "compactitem" => Kind::List(None),
            "enumerate" | "shortnums" | "compactenum" => {
                let numbering = self.numbering(&options);
                environment.position = numbering.start.saturating_sub(1);
                Kind::List(Some(numbering))
            }
            "tabular" | "tabularx" | "tabulary" | "longtable" => {
                if name != "tabular" && name != "longtable" {
                    self.argument();
                }
                let columns = self.argument();
                environment.columns = alignments(&columns);
                self.tree.open(
                    Mark::Environment(environment),
                    Kind::Table { is_ruled: columns.contains('|') },
                );
                return self.start_row();
            }
            "minipage" | "subfigure" => {
                self.skip_arguments(0);
                Kind::Column(vocabulary::width(&self.argument()).unwrap_or(Size::Share(1.0)))
            }
            "wrapfigure" | "wraptable" => {
                self.skip_arguments(1);
                match vocabulary::width(&self.argument()) {
                    Some(Size::Share(share)) => Kind::Aside(share.clamp(0.1, 0.6)),
                    Some(Size::Wide(points)) => Kind::Aside((points / 470.0).clamp(0.1, 0.6)),
                    _ => Kind::Figure,
                }
            }
            "figure" | "table" => Kind::Figure,
            "center" => Kind::Centred,
            "quote" | "quotation" | "verse" => Kind::Quote,
            "multicols" | "otherlanguage" | "spacing" | "CJK" => {
                self.skip_arguments(if name.starts_with("CJK") { 2 } else { 1 });
                Kind::Plain
            }
            // Polygon's: the title, the two files and the two limits.
            "problem" => {
                let title = self.argument();
                self.skip_arguments(4);
                self.reread(format!("\\title{{{title}}}"));
                Kind::Plain
            }
            "afterSample" => {
                self.tree.push(Node::Samples(Wanted::Remaining, self.place.clone()));
                Kind::Plain
            }
            other => self.section(other),
        };
        self.tree.open(Mark::Environment(environment), kind);
    }

    fn section(&mut self, name: &str) -> Kind {
        if name == "document" {
            self.forget_preamble();
        } else if let Some(heading) = vocabulary::heading(name, self.words) {
            self.tree.push(Node::Element(Kind::Heading(2), vec![Node::text(heading)]));
        } else if !among(PLAIN_BLOCKS, name) {
            self.fault(format!(
                "the environment `{name}` is not known; define it with \\newenvironment, or write it another way"
            ));
            self.tree.push(Node::Unknown(format!("\\begin{{{name}}}")));
        }
        self.tree.push(Node::Gap);
        Kind::Plain
    }

    /// Reads an environment whose content is not text. Returns false for any other.
    fn whole(&mut self, name: &str) -> bool {
        let end = format!("\\end{{{name}}}");
        match name.trim_end_matches('*') {
            "verbatim" | "Verbatim" | "BVerbatim" | "lstlisting" | "minted" | "alltt" => {
                self.input.option();
                self.skip_arguments(usize::from(name == "minted"));
                let code = self.until(&end);
                self.tree.push(Node::listing(&code));
            }
            "math" => self.formula(&end, false),
            "equation" | "displaymath" => self.formula(&end, true),
            rows @ ("align" | "flalign" | "eqnarray" | "gather" | "multline") => {
                let (inner, columns) = match rows {
                    "eqnarray" => ("darray", "{rcl}"),
                    "gather" | "multline" => ("gathered", ""),
                    _ => ("aligned", ""),
                };
                if let Some(tex) = self.formula_source(&end) {
                    self.push_formula(
                        format!("\\begin{{{inner}}}{columns}{tex}\\end{{{inner}}}"),
                        true,
                    );
                }
            }
            "comment" => drop(self.until(&end)),
            drawing if among(DRAWINGS, drawing) => {
                self.fault(format!(
                    "a `{name}` drawing can't be printed; compile it to a PDF, and use \\includegraphics"
                ));
                self.until(&end);
                self.tree.push(Node::Lost("[image]".to_owned()));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn end(&mut self) {
        let name = self.argument();
        if self.expand(&format!("end {name}")) {
            return;
        }
        match self.tree.find(|it| matches!(it, Mark::Environment(it) if it.name == name)) {
            Some((inside, mark, kind)) => {
                if let (Mark::Environment(list), Kind::List(Some(_))) = (mark, &kind) {
                    self.last_item = list.position;
                }
                let ends_paragraph = *kind == Kind::Plain;
                self.tree.close(inside + 1);
                if ends_paragraph {
                    self.tree.push(Node::Gap);
                }
            }
            None => self.fault(format!("\\end{{{name}}} has no \\begin; add one, or remove it")),
        }
        if name == "document" {
            self.input.skip_all();
        }
    }

    fn numbering(&self, options: &str) -> Numbering {
        let label = vocabulary::option(options, "label").unwrap_or(options);
        let styles = [("\\alph", 'a'), ("\\Alph", 'A'), ("\\roman", 'i'), ("\\Roman", 'I')];
        let bare = label.trim_matches(['(', ')', '.', ' ']);
        let style = styles.iter().find(|it| label.contains(it.0) || bare == it.1.to_string());
        let start = vocabulary::option(options, "start").and_then(|it| it.parse::<u32>().ok());
        let after = if options.contains("resume") { self.last_item } else { 0 };
        Numbering { start: start.map_or(after + 1, u64::from), style: style.map_or('1', |it| it.1) }
    }

    /// The innermost environment, and how many groups are open inside it.
    fn environment(&mut self) -> Option<(usize, &mut Environment, &mut Kind)> {
        match self.tree.find(|it| matches!(it, Mark::Environment(_)))? {
            (inside, Mark::Environment(environment), kind) => Some((inside, environment, kind)),
            _ => None,
        }
    }

    pub(super) fn item(&mut self) {
        if let Some((inside, list, Kind::List(_))) = self.environment() {
            list.position += 1;
            self.last_number = list.position.to_string();
            self.tree.close(inside);
            self.tree.open(Mark::Switch, Kind::Item);
        } else {
            self.tree.push(Node::Gap);
        }
        if let Some(label) = self.input.option() {
            self.reread(format!("\\textbf{{{label}}} "));
        }
    }

    pub(super) fn caption(&mut self, is_unnumbered: bool, is_table: Option<bool>) {
        let is_in = |names| {
            self.tree
                .marks()
                .any(|it| matches!(it, Mark::Environment(it) if among(names, &it.name)))
        };
        let is_table = is_table.unwrap_or_else(|| is_in("table table* longtable wraptable"));
        let is_numbered = !is_unnumbered && !is_in("subfigure");
        self.input.option();
        self.open_argument(Mark::Brace, Kind::Caption);
        if is_numbered {
            let (count, word) = match is_table {
                true => (&mut self.tables, &self.words.table),
                false => (&mut self.figures, &self.words.figure),
            };
            *count += 1;
            self.last_number = count.to_string();
            self.tree.text(&format!("{word} {count}: "));
        }
    }

    fn start_row(&mut self) {
        self.tree.open(Mark::Switch, Kind::Row);
        self.start_cell(0);
    }

    fn start_cell(&mut self, column: u64) {
        let Some((_, table, _)) = self.environment() else { return };
        table.position = column;
        let align = table.columns.get(column as usize).copied().unwrap_or("left");
        // LaTeX leaves an empty cell in each such row.
        let kind = match table.covered.get_mut(&column) {
            Some(rows @ 1..) => {
                *rows -= 1;
                Kind::Plain
            }
            _ => Kind::Cell(Cell { align, ..Cell::default() }),
        };
        self.tree.open(Mark::Cell, kind);
    }

    /// How many groups are open in the present cell, if none of them is in braces.
    fn depth_in_cell(&mut self) -> Option<usize> {
        let found = self.tree.find(|it| !matches!(it, Mark::Switch));
        found.filter(|it| matches!(it.1, Mark::Cell)).map(|it| it.0)
    }

    /// At a `&`.
    pub(super) fn next_cell(&mut self) {
        let Some(inside) = self.depth_in_cell() else { return self.tree.text("&") };
        self.tree.close(inside + 1);
        let column = self.environment().map_or(0, |it| it.1.position + 1);
        self.start_cell(column);
    }

    /// At a `\\`.
    pub(super) fn end_line(&mut self) {
        let Some(inside) = self.depth_in_cell() else { return self.tree.push(Node::LineBreak) };
        self.tree.close(inside + 2);
        self.start_row();
    }

    pub(super) fn wide_cell(&mut self) {
        let (columns, align) = (span(&self.argument()), alignments(&self.argument())[0]);
        if let Some((_, _, Kind::Cell(cell))) = self.tree.find(|it| matches!(it, Mark::Cell)) {
            *cell = Cell { columns, align, ..*cell };
        }
        if let Some((_, table, _)) = self.environment().filter(|it| it.1.is_table()) {
            table.position += columns as u64 - 1;
        }
    }

    pub(super) fn tall_cell(&mut self) {
        self.input.option();
        let rows = span(&self.argument());
        self.skip_arguments(1);
        self.input.option();
        let Some((_, _, Kind::Cell(cell))) = self.tree.find(|it| matches!(it, Mark::Cell)) else {
            return;
        };
        if cell.columns == 1 {
            cell.rows = rows;
            self.environment()
                .and_then(|(_, table, _)| table.covered.insert(table.position, rows - 1));
        }
    }

    pub(super) fn rule_table(&mut self) {
        if let Some((_, _, Kind::Table { is_ruled })) = self.environment() {
            *is_ruled = true;
        }
    }

    pub(super) fn unended_environment(&self) -> Option<String> {
        self.tree.marks().find_map(|it| match it {
            Mark::Environment(environment) => Some(environment.name.clone()),
            _ => None,
        })
    }
}

/// At least one.
fn alignments(columns: &str) -> Vec<&'static str> {
    let mut depth = 0;
    let alignment = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        match letter.to_ascii_lowercase() {
            _ if depth > 0 || !letter.is_ascii_alphabetic() => None,
            'c' => Some("center"),
            'r' => Some("right"),
            _ => Some("left"),
        }
    };
    let all = Vec::from_iter(columns.chars().filter_map(alignment));
    if all.is_empty() { vec!["center"; 50] } else { all }
}
