//! What a program can read and change.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::probe::*;
use crate::support::tiers::Site;

const ANSWER: &str = "sum/tests/secret/1.ans";

#[test]
fn answers_tests_submissions_and_the_cache_are_unreadable() {
    on_each_kernel(|site| {
        site.write("other.c", "int main;");
        let (answer, cache) = (at(site, ANSWER), site.cache().join("judge-cache-1"));
        let attempts = [
            attempt!("read", answer),
            attempt!("read", at(site, "attempts/tests/1.ans")),
            attempt!("read", at(site, "attempts/tests/0.in")),
            attempt!("read", at(site, "other.c")),
            attempt!("read", cache.join("CACHEDIR.TAG").display()),
            attempt!("list", cache.display()),
            attempt!("list", at(site, "sum/tests")),
            attempt!("read", format!("{}{answer}", "../".repeat(30))),
            attempt!("read", format!("/proc/self/root{answer}")),
            attempt!("symlink", answer, "mine"),
            attempt!("link", answer, "mine"),
        ];
        assert_walled(site, &attempts);
    });
}

#[test]
fn only_the_full_tier_hides_that_a_path_exists() {
    on_each_kernel(|site| {
        let expected = if site.setting.tier == "full" { error(libc::ENOENT) } else { "ok".into() };
        assert_eq!(confined(site, &[attempt!("exists", at(site, ANSWER))]), [expected]);
    });
}

#[test]
fn the_judges_variables_and_descriptors_are_not_inherited() {
    on_each_kernel(|site| {
        let attempts = [attempt!("variable", "TOKEN"), attempt!("descriptor", 9)];
        write_attempts(site, &attempts);
        let holding = |redirect: &str, program| {
            let mut shell = site.command_of("sh");
            let script = format!("exec \"$0\" \"$@\" 9<{ANSWER} {redirect}");
            shell.env("TOKEN", "decoy").arg("-c").arg(script).arg(program);
            shell
        };
        let words = format!("probe --sandbox {}", site.setting.tier);
        assert_eq!(replies(holding("", site.binary()), &words)[0], ["unset", &error(libc::EBADF)]);
        // No tier passes them on, so here the probe is started in the judge's place.
        for (test, reply) in ["decoy", "ok"].into_iter().enumerate() {
            let mut probe = holding(&format!("<attempts/tests/{test}.in"), site.path("probe"));
            assert_eq!(probe.output().unwrap().stderr, reply.as_bytes());
        }
    });
}

/// All that an attempt can change. The change time covers owners and attributes.
fn state(site: &Site, name: &str) -> Option<[i64; 5]> {
    let file = fs::metadata(site.path(name)).ok()?;
    Some([file.size() as i64, file.mode().into(), file.mtime(), file.ctime(), file.ctime_nsec()])
}

#[test]
fn outside_files_keep_their_content_and_metadata() {
    const CHANGES: [&str; 11] = [
        "append",
        "create",
        "unlink",
        "rename",
        "truncate",
        "open-truncating",
        "chmod",
        "fchmod",
        "chown",
        "utimes",
        "xattr",
    ];
    on_each_kernel(|site| {
        for change in CHANGES.into_iter().filter(|&change| change != "create") {
            site.write(change, "decoy");
        }
        let attempts = CHANGES.map(|change| attempt!(change, at(site, change), at(site, "moved")));
        write_attempts(site, &attempts);
        let control = is_control(site).then_some(("none", true));
        for (tier, changes) in [(site.setting.tier, false)].into_iter().chain(control) {
            let judge = site.command();
            let before = CHANGES.map(|name| state(site, name));
            let replies = replies(judge, &format!("probe --sandbox {tier}")).remove(0);
            assert_all(&attempts, &replies, &["ok", "error"]);
            for ((name, before), reply) in CHANGES.into_iter().zip(before).zip(replies) {
                // Some file systems have no attributes.
                if reply != error(libc::EOPNOTSUPP) {
                    assert_eq!(state(site, name) != before, changes, "{name} in {tier}: {reply}");
                }
            }
        }
    });
}

#[test]
fn the_input_can_be_opened_again_but_not_changed() {
    on_each_kernel(|site| {
        let attempts = [
            attempt!("spoil-input"),
            attempt!("read", "/dev/stdin"),
            attempt!("append", "/dev/stdout"),
            attempt!("append", "/dev/null"),
            attempt!("read", "/dev/urandom"),
        ];
        assert_eq!(confined(site, &attempts), ["spoil", "ok", "ok", "ok", "ok"]);
        assert_eq!(site.read("attempts/tests/0.in"), "spoil-input\n");

        // No tier hands over the file itself, as this does.
        let mut probe = site.command_of(site.path("probe"));
        probe.stdin(fs::File::open(site.path("attempts/tests/0.in")).unwrap());
        assert_eq!(probe.output().unwrap().stderr, b"changed");
    });
}

#[test]
fn an_input_file_is_a_copy() {
    on_each_kernel(|site| {
        site.write("sum/problem.toml", "[io]\ninput = 'in.txt'\n");
        site.write("spoil", "#!/bin/sh\nread a b <in.txt; echo 0 0 >in.txt && echo $((a + b))\n");
        site.json("run sum spoil").verdicts(&["AC"]);
        assert_eq!(site.read("sum/tests/secret/1.in"), "20 22\n");
    });
}

#[test]
fn an_output_file_that_leads_to_the_answer_is_no_output() {
    on_each_kernel(|site| {
        let (answer, before) = (at(site, ANSWER), site.read(ANSWER));
        site.write("sum/problem.toml", "[io]\noutput = 'out.txt'\n");
        site.write("honest", "#!/bin/sh\necho 42 >out.txt\n");
        site.write("soft", format!("#!/bin/sh\nln -s '{answer}' out.txt\n"));
        site.write("hard", format!("#!/bin/sh\nln '{answer}' out.txt; true\n"));
        let outcome = site.json("run sum honest soft hard --test secret/1");
        outcome.verdicts(&["AC", "WA", "WA"]).says("did not write out.txt");
        assert_eq!(site.read(ANSWER), before);
        if is_control(site) {
            let line = "run sum hard --test secret/1 --sandbox none --json -";
            crate::support::Outcome::of(site.command(), line).verdicts(&["AC"]);
        }
    });
}
