//! The commands that name a file: images, other sources, listings and samples.

use super::{Mark, Tex, vocabulary};
use crate::statement::folder::text;
use crate::statement::tree::{Kind, Node, Picture, Place, Sample, Size};

impl Tex<'_, '_> {
    /// Returns false for any other command.
    pub(super) fn inclusion(&mut self, command: &str) -> bool {
        match command {
            "includegraphics" | "includesvg" => {
                let options = self.input.option().unwrap_or_default();
                let size = self.size(&options);
                self.picture(size);
            }
            "illustration" => {
                let share = self.argument().trim().parse().ok().filter(|it: &f64| it.is_finite());
                self.tree.open(Mark::Switch, Kind::Aside(share.unwrap_or(0.3).clamp(0.1, 0.6)));
                self.picture(Size::Share(1.0));
                self.open_argument(Mark::LastArgument, Kind::Caption);
            }
            "graphicspath" => {
                let folders = self.argument();
                for name in folders.split(['{', '}']).filter(|it| !it.trim().is_empty()) {
                    self.folder.iter_mut().for_each(|it| it.look_also_in(name));
                }
            }
            "input" | "include" | "subfile" => {
                let name = match self.input.rest().starts_with('{') {
                    true => self.file_name(),
                    false => self.input.take_while(|it| !it.is_whitespace() && it != '}'),
                };
                if let Some((text, place)) = self.read(&name, true) {
                    self.sources.push((place.file.clone(), text.clone()));
                    self.input.insert(text, Some(place));
                }
            }
            "lstinputlisting" | "verbatiminput" | "VerbatimInput" | "inputminted" => {
                let options = self.input.option().unwrap_or_default();
                self.skip_arguments(usize::from(command == "inputminted"));
                let line = |key| vocabulary::option(&options, key)?.parse::<usize>().ok();
                let text = self.named_text().unwrap_or_default();
                let lines = text.split_inclusive('\n').take(line("lastline").unwrap_or(usize::MAX));
                let lines = lines.skip(line("firstline").unwrap_or(1).saturating_sub(1));
                self.tree.push(Node::listing(&String::from_iter(lines)));
            }
            "exmpfile" => {
                let [input, output] = [(); 2].map(|()| self.named_text());
                self.tree.push(Node::Sample(Sample::Pair { input, output }));
            }
            _ => return false,
        }
        true
    }

    fn size(&mut self, options: &str) -> Size {
        let value = |key| vocabulary::option(options, key);
        for key in
            ["trim", "viewport", "angle", "page"].into_iter().filter(|it| value(it).is_some())
        {
            self.fault(format!("an image's `{key}` is not applied; change the image itself"));
        }
        let height = || match vocabulary::width(value("height")?)? {
            Size::Wide(points) => Some(Size::High(points)),
            _ => None,
        };
        let scale = || value("scale")?.parse().ok().filter(|it| (0.001..=20.0).contains(it));
        let mut size = value("width").and_then(vocabulary::width).or_else(height);
        // Beside the text, `\textwidth` is still the page's.
        if let (Some(Size::Share(share)), Some(aside)) = (&mut size, self.tree.width_of_aside())
            && options.contains("\\textwidth")
        {
            *share = (*share / aside).min(1.0);
        }
        size.or_else(|| scale().map(Size::Scaled)).unwrap_or(Size::NATURAL)
    }

    fn picture(&mut self, size: Size) {
        let (name, place) = (self.file_name(), self.place.clone());
        self.tree.push(Node::Picture(Picture { name, description: String::new(), size, place }));
    }

    fn file_name(&mut self) -> String {
        let (name, place) = (self.argument(), self.place.clone());
        self.expanded(name, &place).replace(['{', '}'], "").replace("\\_", "_").trim().to_owned()
    }

    fn named_text(&mut self) -> Option<String> {
        let name = self.file_name();
        Some(self.read(&name, false)?.0)
    }

    fn read(&mut self, name: &str, is_source: bool) -> Option<(String, Place)> {
        self.room?;
        let folder = self.folder.as_ref()?;
        let found = folder.find(name, if is_source { &[".tex"] } else { &[] });
        let read = found.map_err(|it| it.message("file", name)).and_then(|path| {
            let text = if is_source { folder.source(&path) } else { text(&path) };
            let text = text.map_err(|error| format!("can't read `{name}`: {error}"))?;
            Ok((text, Place::start_of(&path)))
        });
        match read {
            Ok(file) => self.afford(file.0.len()).then_some(file),
            Err(message) => {
                self.fault(message);
                self.tree.push(Node::Lost(format!("[{name}]")));
                None
            }
        }
    }
}
