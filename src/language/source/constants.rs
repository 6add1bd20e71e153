//! A problem's constants, written into its own sources.

use std::collections::BTreeMap;
use std::io;

use crate::store::Blob;

/// A file that is not text stays as it is.
pub fn fill(file: &Blob, constants: &BTreeMap<String, String>) -> io::Result<Blob> {
    if constants.is_empty() {
        return Ok(file.clone());
    }
    let bytes = file.head(file.len())?;
    Ok(if bytes.contains(&0) {
        file.clone()
    } else {
        Blob::from_bytes(with_constants(&bytes, constants))
    })
}

pub fn with_constants(mut rest: &[u8], constants: &BTreeMap<String, String>) -> Vec<u8> {
    let mut text = Vec::with_capacity(rest.len());
    while let Some(open) = memchr::memmem::find(rest, b"{{") {
        let inner = &rest[open + 2..];
        let len = inner.iter().take_while(|it| it.is_ascii_alphanumeric() || b"_.".contains(it));
        let (name, after) = inner.split_at(len.count());
        let name = String::from_utf8_lossy(name);
        let value = constants.get(&*name).or_else(|| constants.get(name.strip_suffix(".value")?));
        if let Some((value, after)) = value.zip(after.strip_prefix(b"}}")) {
            text.extend([&rest[..open], value.as_bytes()].concat());
            rest = after;
        } else {
            text.extend(&rest[..=open]);
            rest = &rest[open + 1..];
        }
    }
    [&text, rest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_replaced_and_only_once() {
        let constants = [("n", "5"), ("n.tex", "{{n}}")].map(|(a, b)| (a.into(), b.into())).into();
        let text =
            with_constants(b"{{{n}}} {{n.value}} {{n.tex}} {{m}} {{1,2}} \xe9 {{n} {{", &constants);
        assert_eq!(text, b"{5} 5 {{n}} {{m}} {{1,2}} \xe9 {{n} {{");
    }
}
