//! Turns images that are PDFs, which a page can't show, into SVG.

use crate::judge::{Judge, Result, Typesetting};
use crate::model::{Code, Finding, Problem};
use crate::statement::tree::{Node, visit};
use crate::statement::{Document, ImageFormat};
use crate::store::Blob;

const SOURCE: &str =
    "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image(\"a.pdf\")";

/// One that can't be converted leaves the document, and is among its findings.
pub fn convert_pdfs(judge: &Judge, problem: &Problem, document: &mut Document) -> Result<()> {
    let Document { images, body, title, findings, .. } = document;
    let mut typesetter = None;
    for image in images.iter_mut().filter(|it| it.format == ImageFormat::Pdf) {
        let files = [("a.pdf".to_owned(), Blob::from_bytes(&*image.bytes))].into();
        let typesetting =
            Typesetting { source: SOURCE, files, format: "svg", ..Default::default() };
        let converted = match typesetter.get_or_insert_with(|| judge.typesetter()) {
            Ok(it) => it.run(typesetting)?.map_err(|_| "Typst can't read it; save it again".into()),
            Err(why) => Err(why.clone()),
        };
        let old = image.name.clone();
        match converted {
            Ok(bytes) => {
                (image.bytes, image.format) = (bytes, ImageFormat::Svg);
                image.name = old.replace(".pdf", ".svg");
            }
            Err(why) => {
                let message = format!("the image `{old}` must become an SVG for a page, but {why}");
                let finding = Finding::warning(Code::Unprintable, message);
                let finding = Finding { line: Some(image.place.line), ..finding };
                findings.push(problem.place(finding, &image.place.file));
            }
        }
        let mut rename = |node: &mut Node| match node {
            Node::Picture(it) if it.name == old && image.name != old => {
                it.name.clone_from(&image.name)
            }
            Node::Picture(it) if it.name == old => *node = Node::Lost(format!("[{old}]")),
            _ => {}
        };
        visit(title, &mut rename);
        visit(body, &mut rename);
    }
    images.retain(|it| it.format != ImageFormat::Pdf);
    Ok(())
}
