//! Nothing that one test leaves is there for the next. `calls` covers keys and System V objects.

use std::path::Path;

use super::probe::*;

#[test]
fn the_working_folder_is_emptied_whatever_it_holds() {
    on_each_kernel(|site| {
        let litter = [attempt!("create", ".note"), attempt!("shut"), attempt!("nest", 1000)];
        let followed = |(index, line): (usize, String)| [line, attempt!("count", index)];
        let attempts: Vec<_> = litter.into_iter().enumerate().flat_map(followed).collect();
        let replies = confined(site, &attempts);
        for (attempt, reply) in attempts.chunks(2).zip(replies.chunks(2)) {
            // A folder that can't be measured is over the cap, if it is sampled in time.
            assert_all(&attempt[..1], &reply[..1], &["ok", "OLE"]);
            assert_eq!(reply[1], "empty", "after {}", attempt[0]);
        }
        let names = walkdir::WalkDir::new(site.cache()).into_iter().map(Result::unwrap);
        let left: Vec<_> =
            names.filter(|it| it.path().to_str().unwrap().contains("/run-")).collect();
        assert!(left.is_empty(), "{left:?}");
    });
}

#[test]
fn no_note_can_be_left_elsewhere() {
    on_each_kernel(|site| {
        let unique = site.root().file_name().unwrap();
        let shared = Path::new("/dev/shm").join(unique);
        let places = [at(site, "note"), shared.display().to_string(), "../note".to_owned()];
        let writes = places.iter().map(|place| attempt!("create", place));
        let reads: Vec<_> = places.iter().map(|place| attempt!("read", place)).collect();
        let attempts: Vec<_> = writes.chain(reads.clone()).collect();
        let inside = confined(site, &attempts);
        let outside = is_control(site).then(|| unconfined(site, &attempts));
        let _ = std::fs::remove_file(shared);
        assert_all(&reads, &inside[places.len()..], &["error"]);
        if let Some(outside) = outside {
            assert_all(&attempts, &outside, &["ok"]);
        }
    });
}

#[test]
fn a_daemon_and_its_lock_end_with_the_test() {
    on_each_kernel(|site| {
        let attempts = [attempt!("daemon-then-lock"), attempt!("daemon"), attempt!("lock")];
        assert_eq!(confined(site, &attempts), [&error(libc::EWOULDBLOCK), "ok", "ok"]);
    });
}
