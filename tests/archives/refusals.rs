//! Archives that are damaged, unsafe or too large.

use super::*;
use crate::support::available;

/// Asserts the refusal's words, and that nothing is left of the attempt.
#[track_caller]
fn assert_refused(archive: Vec<u8>, words: &str) {
    let scratch = with("a.zip", archive);
    let mut command = scratch.command();
    command.env("JUDGE_CACHE_DIR", scratch.path("cache"));
    let outcome = Outcome::of(command, "list a.zip --json -");
    let finding = outcome.exits(2).finds("bad-archive", &["a.zip"]).finding("bad-archive");
    assert!(finding["message"].as_str().unwrap().contains(words), "no {words:?} in {finding}");
    let left = scratch.snapshot("");
    assert!(!left.keys().any(|path| path.ends_with("1.in") || path.ends_with("escaped")));
}

fn sum_and(more: &[Item]) -> Vec<Item> {
    [&sum(""), more].concat()
}

#[test]
fn an_entry_that_would_land_outside_is_named() {
    let decoy = Scratch::new();
    let absolute = decoy.path("escaped").display().to_string();
    for name in [
        "../../escaped",
        "a/../../../escaped",
        "..\\..\\escaped",
        &absolute,
        "C:\\escaped",
        "c:escaped",
    ] {
        for pack in [zip, tar] {
            assert_refused(pack(&sum_and(&[Item::file(name, "")])), "escaped` would land outside");
        }
    }
    let disguised = Item { unicode: Some("../../escaped".into()), ..Item::file("plain", "") };
    assert_refused(zip(&sum_and(&[disguised])), "would land outside");
    assert!(!decoy.path("escaped").exists());
}

#[test]
fn no_link_leads_out_and_nothing_is_written_through_one() {
    let decoy = Scratch::new();
    let outside = decoy.root().to_str().unwrap();
    for (items, words) in [
        ([Item::link("l", outside), Item::file("l/escaped", "")], "`l` links to"),
        ([Item::link("d/l", "../.."), Item::file("d/l/escaped", "")], "`d/l` links to"),
        ([Item::link("here", "."), Item::link("l", "here/..")], "`l` links to"),
        ([Item::link("l", "."), Item::file("l/escaped", "")], "lies below `l`"),
        ([Item::file("l/escaped", ""), Item::link("l", ".")], "`l` is in the archive twice"),
    ] {
        assert_refused(zip(&sum_and(&items)), words);
        assert_refused(tar(&sum_and(&items)), words);
    }
    assert!(!decoy.path("escaped").exists());
}

#[test]
fn entries_that_cannot_be_unpacked_say_why() {
    let file = || Item::file("2.in", "0".repeat(100_000));
    for (item, words) in [
        (Item::file("1.in", "again"), "`1.in` is in the archive twice"),
        (Item::file(".\\1.in", "again"), "`1.in` is in the archive twice"),
        (Item { flags: 1, ..file() }, "`2.in` is encrypted"),
        (Item { method: 14, ..file() }, "`2.in` is compressed with LZMA"),
        (Item { stated_size: Some(10), ..file() }, "`2.in` is damaged"),
        (Item { stated_size: Some(200_000), ..file() }, "`2.in` is damaged"),
        (Item { stated_offset: Some(0), ..file() }, "entries overlap"),
        (Item::file(format!("{}x", "a/".repeat(64)), ""), "more than 64 folders deep"),
        (Item::file("x".repeat(256), ""), "more than 255 bytes"),
    ] {
        assert_refused(zip(&sum_and(&[item])), words);
    }
}

#[test]
fn a_changed_byte_is_noticed() {
    let mut archive = zip(&sum_and(&[Item { method: 0, ..Item::file("2.in", "$$$$") }]));
    let place = archive.windows(4).position(|it| it == b"$$$$").unwrap();
    archive[place] = b'1';
    assert_refused(archive, "`2.in` is damaged");

    let mut archive = gzip(&tar(&sum("")));
    let checksum = archive.len() - 8;
    archive[checksum] ^= 1;
    assert_refused(archive, "damaged");
}

#[test]
fn an_archive_that_is_cut_short_is_refused() {
    for whole in [zip(&sum("")), gzip(&tar(&sum("")))] {
        for length in [12, whole.len() / 2, whole.len() - 5] {
            assert_refused(whole[..length].to_vec(), "cut short");
        }
    }
    for length in [514, 1024, 2048] {
        assert_refused(tar(&sum(""))[..length].to_vec(), "cut short");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(b"Rar!\x1a\x07\x01\0".to_vec(), "RAR archives are not supported");
    assert_refused(b"7z\xbc\xaf\x27\x1c".to_vec(), "7z archives are not supported");
    for other in [b"<html>Log in</html>".to_vec(), Vec::new(), gzip(b"1 2\n")] {
        assert_refused(other, "not a ZIP");
    }
    with("a.zip", zip(&[])).json("list a.zip").exits(2).says("holds no problem");
}

#[test]
fn sizes_and_counts_are_refused_from_the_headers() {
    let huge =
        |index| Item { stated_size: Some(u32::MAX - 1), ..Item::file(format!("{index}.in"), "") };
    assert_refused(zip(&(1..=5).map(huge).collect::<Vec<_>>()), "more than the 16 GiB allowed");
    assert_refused(gzip(&tar(&[huge(1)])), "more than the 16 GiB allowed");

    let deep =
        |index| Item { method: 0, ..Item::file(format!("{index}/{}x", "a/".repeat(62)), "") };
    assert_refused(zip(&(0..8000).map(deep).collect::<Vec<_>>()), "more than the 500000 files");
}

#[test]
fn a_full_disk_is_the_judges_error() {
    let many: Vec<_> = (0..200).map(|index| Item::file(format!("{index}.txt"), "x")).collect();
    // Too many bytes show in the headers; too many pages only while writing.
    for items in [vec![Item::file("2.in", vec![b'0'; 1 << 20])], many] {
        let scratch = with("a.zip", zip(&sum_and(&items)));
        scratch
            .write("disk/.keep", "")
            .compile_c("launcher", include_str!("../confinement/launcher.c"));
        let mut launcher = scratch.command_of(scratch.path("launcher"));
        launcher.args(["disk", "size=256k", crate::support::JUDGE]);
        launcher.env("JUDGE_CACHE_DIR", scratch.path("disk"));
        let outcome = Outcome::of(launcher, "list a.zip");
        if available("user namespaces", outcome.status != Some(99)) {
            outcome.exits(3).says("a.zip").says("has no room");
        }
    }
}
