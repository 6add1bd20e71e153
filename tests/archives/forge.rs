//! Archives written byte by byte, since a library refuses to write the faulty ones.

use std::io::Write;

use flate2::write::DeflateEncoder;

const DEFLATE: u16 = 8;
const LINK: u32 = 0o120_777;

#[derive(Clone, Default)]
pub struct Item {
    pub name: Vec<u8>,
    pub content: Vec<u8>,
    pub mode: u32,
    pub flags: u16,
    pub method: u16,
    /// For the Info-ZIP field.
    pub unicode: Option<String>,
    pub stated_size: Option<u32>,
    pub stated_offset: Option<u32>,
}

impl Item {
    pub fn file(name: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Self {
        let (name, content) = (name.as_ref().into(), content.as_ref().into());
        Self { name, content, mode: 0o100_644, method: DEFLATE, ..Self::default() }
    }

    pub fn link(name: &str, target: &str) -> Self {
        Self { mode: LINK, ..Self::file(name, target) }
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

pub fn zip(items: &[Item]) -> Vec<u8> {
    let (mut body, mut index) = (Vec::new(), Vec::new());
    for item in items {
        let mut encoder = DeflateEncoder::new(Vec::new(), Default::default());
        encoder.write_all(&item.content).unwrap();
        let data =
            if item.method == DEFLATE { encoder.finish().unwrap() } else { item.content.clone() };
        let extra = item.unicode.as_ref().map_or(Vec::new(), |name| {
            let start = shorts(&[0x7075, name.len() as u16 + 5]);
            [&start[..], &[1], &longs(&[checksum(&item.name)]), name.as_bytes()].concat()
        });
        let size = item.stated_size.unwrap_or(item.content.len() as u32);
        let shared = [
            shorts(&[20, item.flags, item.method, 0, 0x21]),
            longs(&[checksum(&item.content), data.len() as u32, size]),
            shorts(&[item.name.len() as u16, extra.len() as u16]),
        ]
        .concat();
        let place = longs(&[item.mode << 16, item.stated_offset.unwrap_or(body.len() as u32)]);
        index.extend(
            [&b"PK\x01\x02\x14\x03"[..], &shared, &[0; 6], &place, &item.name, &extra].concat(),
        );
        body.extend([&b"PK\x03\x04"[..], &shared, &item.name, &extra, &data].concat());
    }
    let counts = shorts(&[0, 0, items.len() as u16, items.len() as u16]);
    let place = longs(&[index.len() as u32, body.len() as u32]);
    [&body[..], &index, b"PK\x05\x06", &counts, &place, &[0; 2]].concat()
}

pub fn tar(items: &[Item]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..item.name.len()].copy_from_slice(&item.name);
        header.set_mode(item.mode & 0o777);
        let content = if item.mode == LINK { &[] } else { &item.content[..] };
        if item.mode == LINK {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(&item.content).unwrap();
        }
        header.set_size(item.stated_size.map_or(content.len() as u64, |size| u64::from(size) << 8));
        header.set_cksum();
        bytes.extend([&header.as_bytes()[..], content].concat());
        bytes.resize(bytes.len().next_multiple_of(512), 0);
    }
    [bytes, vec![0; 1024]].concat()
}
