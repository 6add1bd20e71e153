//! What each of LaTeX's commands does.

use super::{Mark, Tex, vocabulary};
use crate::statement::tree::{Kind, Node, Sample, Wanted};

impl Tex<'_, '_> {
    /// After a backslash.
    pub(super) fn command(&mut self) {
        self.place = self.input.place();
        let name = self.input.name();
        if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            return self.sign(&name);
        }
        let is_starred = self.input.eat("*");
        self.input.skip_spaces();
        let is_known = self.expand(&name)
            || self.definition(&name)
            || self.structure(&name, is_starred)
            || self.inclusion(&name)
            || self.phrase(&name)
            || self.listed(&name);
        if !is_known {
            self.fault(format!(
                "the command \\{name} is not known; define it with \\newcommand, or write it another way"
            ));
            self.tree.push(Node::Unknown(format!("\\{name}")));
        }
    }

    fn sign(&mut self, sign: &str) {
        match sign {
            "\\" => {
                self.input.eat("*");
                self.input.option();
                self.end_line();
            }
            "(" => self.formula("\\)", false),
            "[" => self.formula("\\]", true),
            "," => self.tree.text("\u{202f}"),
            " " | ";" | ":" | "\n" | "\t" => self.tree.text(" "),
            "-" | "/" | "!" | "@" => {}
            accent if vocabulary::is_accent(accent) => self.accent(accent),
            other => self.tree.text(other),
        }
    }

    fn accent(&mut self, accent: &str) {
        let letter = self.argument();
        self.tree.text(&vocabulary::accented(&letter, accent));
    }

    fn structure(&mut self, name: &str, is_starred: bool) -> bool {
        match name {
            "begin" => self.begin(),
            "end" => self.end(),
            "item" => self.item(),
            "caption" => self.caption(is_starred, None),
            "captionof" => {
                let is_table = self.argument() == "table";
                self.caption(is_starred, Some(is_table));
            }
            "multicolumn" => self.wide_cell(),
            "multirow" => self.tall_cell(),
            "hline" | "toprule" | "midrule" | "bottomrule" => self.rule_table(),
            "cline" | "cmidrule" => {
                self.input.take_while(|it| "(lr)".contains(it));
                self.argument();
                self.rule_table();
            }
            "tabularnewline" => self.end_line(),
            "problemname" | "title" => self.open_argument(Mark::Title, Kind::Plain),
            "par" | "bigskip" | "medskip" | "smallskip" | "newpage" | "clearpage" | "pagebreak" => {
                self.input.option();
                self.tree.push(Node::Gap);
            }
            "newline" | "linebreak" | "break" => self.tree.push(Node::LineBreak),
            "hrule" | "hrulefill" => self.tree.push(Node::Rule),
            "label" => {
                let label = self.argument();
                self.labels.insert(label, self.last_number.clone());
            }
            "nextsample" => self.tree.push(Node::Samples(Wanted::Next, self.place.clone())),
            "remainingsamples" => {
                self.tree.push(Node::Samples(Wanted::Remaining, self.place.clone()));
            }
            "exmp" => {
                let [input, output] = [(); 2].map(|()| Some(sample_text(&self.argument())));
                self.tree.push(Node::Sample(Sample::Pair { input, output }));
            }
            "epigraph" | "problemQuote" => {
                let [words, source] = [(); 2].map(|()| self.argument());
                self.reread(format!(
                    "\\begin{{quote}}{{\\it {words}}}\\par {source}\\end{{quote}}"
                ));
            }
            "iffalse" => drop(self.until("\\fi")),
            _ => return false,
        }
        true
    }

    fn phrase(&mut self, name: &str) -> bool {
        match name {
            "verb" | "lstinline" | "mintinline" => {
                self.input.option();
                self.skip_arguments(usize::from(name == "mintinline"));
                let end = self.input.take().map(|it| if it == '{' { '}' } else { it });
                let code = self.until(&String::from_iter(end));
                self.tree.push(Node::Element(Kind::Code, vec![Node::Text(code)]));
            }
            "href" => {
                let address = self.argument().replace('\\', "");
                self.open_argument(Mark::Brace, Kind::link(&address));
            }
            "url" => {
                let address = self.argument().replace('\\', "");
                self.tree.open(Mark::Brace, Kind::link(&address));
                self.tree.push(Node::Element(Kind::Code, vec![Node::Text(address)]));
                self.tree.close(1);
            }
            "textcolor" | "colorbox" | "color" => {
                self.input.option();
                let kind = Kind::coloured(&self.argument());
                match name {
                    "color" => self.tree.open(Mark::Switch, kind),
                    _ => self.open_argument(Mark::Brace, kind),
                }
            }
            "parbox" => {
                self.input.option();
                let width = vocabulary::width(&self.argument());
                self.open_argument(Mark::Brace, width.map_or(Kind::Block, Kind::Column));
            }
            "makebox" | "framebox" => self.skip_arguments(0),
            "ref" | "eqref" | "autoref" | "cref" | "Cref" => {
                let (label, is_equation) = (self.argument(), name == "eqref");
                self.tree.text(if is_equation { "(" } else { "" });
                self.tree.push(Node::Reference(label, self.place.clone()));
                self.tree.text(if is_equation { ")" } else { "" });
            }
            "enquote" => {
                let words = self.argument();
                self.reread(format!("“{words}”"));
            }
            "ensuremath" => {
                let tex = self.argument();
                self.push_formula(tex, false);
            }
            "symbol" | "char" => {
                let code = match name {
                    "char" => self.input.take_while(|it| it.is_ascii_digit()),
                    _ => self.argument(),
                };
                let Some(character) = code.parse().ok().and_then(char::from_u32) else {
                    return false;
                };
                self.tree.text(&character.to_string());
            }
            "constant" => self.constant(),
            "problemyamlname" => {
                let title = self.folder.as_ref().map(|it| it.problem.title.as_str());
                self.tree.text(title.filter(|it| !it.contains('\\')).unwrap_or_default());
            }
            "hspace" => {
                self.argument();
                self.tree.space();
            }
            "hfill" => self.tree.text("\u{2003}"),
            "space" => self.tree.space(),
            "xspace" if self.input.rest().starts_with(|it| ".,;:!?')}".contains(it)) => {}
            "xspace" => self.tree.space(),
            _ => return false,
        }
        true
    }

    /// Those that the vocabulary has.
    fn listed(&mut self, name: &str) -> bool {
        if let Some(kind) = vocabulary::style_of_argument(name) {
            self.input.option();
            self.open_argument(Mark::Brace, kind);
        } else if let Some(kind) = vocabulary::style_of_rest(name) {
            // Polygon takes `\bf{word}` to end with its braces.
            let mark = if self.input.eat("{") { Mark::Brace } else { Mark::Switch };
            self.tree.open(mark, kind);
        } else if let Some(heading) = vocabulary::heading(name, self.words) {
            self.tree.push(Node::Element(Kind::Heading(2), vec![Node::text(heading)]));
        } else if let Some(count) = vocabulary::ignored_arguments(name) {
            if count > 0 {
                self.skip_arguments(count);
            }
        } else if let Some(quantity) = self.quantity(name) {
            self.reread(quantity);
        } else if vocabulary::is_register(name) {
            self.input.take_while(|it| "=-+. 0123456789".contains(it));
            ["pt", "cm", "mm", "em", "ex", "in"].iter().any(|unit| self.input.eat(unit));
        } else if vocabulary::is_accent(name) {
            self.accent(name);
        } else if let Some(text) = self.symbol(name) {
            self.tree.text(&text);
        } else {
            return false;
        }
        true
    }

    /// Remembered, since each is a conversion.
    fn symbol(&mut self, name: &str) -> Option<String> {
        const MOST_TRIED: usize = 1000;
        if !self.symbols.contains_key(name) && self.symbols.len() < MOST_TRIED {
            self.symbols.insert(name.to_owned(), vocabulary::symbol(name));
        }
        self.symbols.get(name)?.clone()
    }
}

/// Polygon's `\exmp` keeps line ends, and signs are escaped in it.
fn sample_text(source: &str) -> String {
    let mut text = source.trim_start_matches('%').trim_start_matches('\n').replace('~', " ");
    for sign in ["#", "$", "%", "&", "_", "{", "}"] {
        text = text.replace(&format!("\\{sign}"), sign);
    }
    text
}
