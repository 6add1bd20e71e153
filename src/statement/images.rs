//! Finds a statement's images, and takes only those that hold all of themselves.

use std::collections::HashMap;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::folder::{Folder, decoded};
use super::tree::{Picture, Place};
use crate::model::Code;
use crate::text::check_xml_shape;
use crate::units::{MIB, format_size};

/// For all of a statement's images together.
const MOST_BYTES: u64 = 64 * MIB;
/// Each use of an image counts, here and above.
pub const MOST_PICTURES: usize = 500;
const DEEPEST_SVG: usize = 64;
/// What LaTeX tries after a name. The last few are found only to be refused by name.
const ENDINGS: [&str; 12] = [
    ".pdf", ".png", ".jpg", ".jpeg", ".svg", ".PDF", ".PNG", ".JPG", ".gif", ".webp", ".eps",
    ".mps",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Gif,
    Webp,
    Svg,
    Pdf,
}

impl ImageFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::Webp => "webp",
            Self::Svg => "svg",
            Self::Pdf => "pdf",
        }
    }

    pub fn media_type(self) -> String {
        match self {
            Self::Jpeg => "image/jpeg".to_owned(),
            Self::Svg => "image/svg+xml".to_owned(),
            Self::Pdf => "application/pdf".to_owned(),
            other => format!("image/{}", other.extension()),
        }
    }

    /// By its content, since names are often wrong.
    fn of(bytes: &[u8]) -> Result<Self, String> {
        let has = |part: &[u8]| memchr::memmem::find(bytes, part).is_some();
        Ok(match bytes {
            [0x89, b'P', b'N', b'G', ..] if !has(b"IEND") => {
                return Err("is cut short; save it again".to_owned());
            }
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Self::Webp,
            [b'%', b'P', b'D', b'F', ..] => Self::Pdf,
            _ if has(b"<svg") => check_svg(&decoded(bytes)).map(|()| Self::Svg)?,
            _ => return Err("is not a PNG, JPEG, GIF, WebP, SVG or PDF; convert it to one".into()),
        })
    }
}

#[derive(Debug, Clone)]
pub struct Image {
    /// What the document calls it: a plain file name, with the extension of its format.
    pub name: String,
    pub format: ImageFormat,
    pub bytes: Vec<u8>,
    /// Where it is first used.
    pub place: Place,
}

type Refusal = (Code, String);

#[derive(Default)]
pub struct Images {
    pub all: Vec<Image>,
    /// By file, the image's name, or why there is none.
    seen: HashMap<PathBuf, Result<String, String>>,
    bytes: u64,
    uses: usize,
}

impl Images {
    /// The name by which the document knows it.
    pub fn add(&mut self, picture: &Picture, folder: &Folder) -> Result<String, Refusal> {
        let Picture { name, place, .. } = picture;
        self.uses += 1;
        if self.uses > MOST_PICTURES {
            return Err((
                Code::Unprintable,
                format!("there are more than {MOST_PICTURES} images; use fewer"),
            ));
        }
        if let Some(data) = name.strip_prefix("data:") {
            let bytes = data.split_once(";base64,").and_then(|it| STANDARD.decode(it.1).ok());
            let added = self.keep("image", bytes.unwrap_or_default(), place);
            return added.map_err(|why| (Code::Unprintable, format!("this image {why}")));
        }
        let path = locate(name, folder)?;
        let refusal = |why| (Code::Unprintable, format!("the image `{name}` {why}"));
        self.bytes += path.metadata().map_or(0, |it| it.len());
        if self.bytes > MOST_BYTES {
            let most = format_size(MOST_BYTES);
            return Err(refusal(format!("takes the images past {most} in all; make them smaller")));
        }
        if !self.seen.contains_key(&path) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let bytes = std::fs::read(&path).map_err(|error| format!("can't be read: {error}"));
            let added = bytes.and_then(|bytes| self.keep(&stem, bytes, place));
            self.seen.insert(path.clone(), added);
        }
        self.seen[&path].clone().map_err(refusal)
    }

    fn keep(&mut self, stem: &str, bytes: Vec<u8>, place: &Place) -> Result<String, String> {
        let format = ImageFormat::of(&bytes)?;
        let mut stem = stem.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        stem = Some(stem.trim_matches('-')).filter(|it| !it.is_empty()).unwrap_or("image").into();
        // Stems are kept apart, so that a PDF that becomes an SVG takes no other's name.
        while self.all.iter().any(|it| it.name.split('.').next() == Some(&stem)) {
            stem += &format!("-{}", self.all.len() + 1);
        }
        let name = format!("{stem}.{}", format.extension());
        self.all.push(Image { name: name.clone(), format, bytes, place: place.clone() });
        Ok(name)
    }
}

pub fn locate(name: &str, folder: &Folder) -> Result<PathBuf, Refusal> {
    // Hydro's way to name a file of the problem.
    let local = name.strip_prefix("file://").unwrap_or(name);
    if local.contains("://") || local.starts_with("//") {
        let message = format!("the image `{name}` is on the web; save it beside the statement");
        return Err((Code::Unprintable, message));
    }
    let as_address = percent_decode_str(local.split(['?', '#']).next().unwrap_or(local))
        .decode_utf8_lossy()
        .into_owned();
    let found = folder.find(local, &ENDINGS).or_else(|_| folder.find(&as_address, &ENDINGS));
    found.map_err(|why| (Code::MissingImage, why.message("image", name)))
}

/// What it took from another file would be missing from the page, or be that file's content.
fn check_svg(text: &str) -> Result<(), String> {
    // Elements in an entity would escape the check of their depth.
    let hides_markup = |entity: &str| {
        let value = entity.trim_start_matches(|it| it != '"' && it != '\'');
        let quote = value.chars().next().unwrap_or('"');
        value.split(quote).nth(1).is_none_or(|it| it.contains('<'))
    };
    if text.split("<!ENTITY").skip(1).any(hides_markup) {
        return Err("has markup in an entity; save it as a PNG".to_owned());
    }
    check_xml_shape(text, DEEPEST_SVG)
        .map_err(|(_, why)| format!("is too involved ({why}); save it as a PNG"))?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options)
        .map_err(|error| format!("is not a valid SVG ({error}); save it again"))?;
    let elements = document.descendants().filter(|it| it.tag_name().name() != "a");
    let mut addresses = elements.flat_map(|it| it.attributes()).filter(|it| it.name() == "href");
    match addresses.find(|it| !it.value().starts_with('#') && !it.value().starts_with("data:")) {
        Some(other) => Err(format!("refers to `{}`; embed that in it", other.value())),
        None => Ok(()),
    }
}
