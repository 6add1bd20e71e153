//! Caps on files, shared memory and processes, and a disk that is full.

use super::probe::*;
use crate::support::tiers::{Setting, in_each};
use crate::support::{Outcome, available};

/// So that no sample can come too late.
const UNTIL_STOPPED: u8 = 1;

#[test]
fn scratch_files_are_capped_with_or_without_a_name() {
    on_each_kernel(|site| {
        site.write("attempts/problem.toml", "output_limit = '1MiB'\ntime_limit = 12\n");
        let attempts = [
            attempt!("fill", "file", 1, 40, 0, UNTIL_STOPPED),
            attempt!("fill", "file", 20, 2, 0, UNTIL_STOPPED),
            attempt!("fill", "file", 20, 2, 1, UNTIL_STOPPED),
            attempt!("fill", "file", 2, 2, 0),
        ];
        let replies = confined(site, &attempts);
        assert_all(&attempts[..3], &replies[..3], &["OLE: wrote too many files"]);
        assert_eq!(replies[3], "ok");
    });
}

#[test]
fn shared_memory_is_capped_though_it_is_not_resident() {
    on_each_kernel(|site| {
        site.write("attempts/problem.toml", "memory_limit = 32\n");
        let attempts = [attempt!("share", 4), attempt!("share", 48), attempt!("share-zero", 4)];
        let replies = confined(site, &attempts);
        assert_eq!(replies[0], "ok");
        if is_traced(site) {
            assert_all(&attempts[1..2], &replies[1..2], &["MLE"]);
        }
        assert_all(&attempts[2..], &replies[2..], &["error"]);
        if is_control(site) {
            assert_eq!(unconfined(site, &attempts[2..]), ["ok"]);
        }
    });
}

#[test]
fn processes_are_capped() {
    on_each_kernel(|site| {
        // Each fork waits for the init, which is slow on a busy machine.
        site.write("attempts/problem.toml", "time_limit = 12\n");
        let replies = confined(site, &[attempt!("fork", 200, UNTIL_STOPPED), attempt!("fork", 20)]);
        assert_eq!(replies, ["RTE: had more than 128 processes and threads at once", "ok"]);
    });
}

#[test]
fn a_full_disk_is_a_judge_error_that_says_so() {
    in_each(Setting::all(), with_probe, |site| {
        site.compile_c("launcher", LAUNCHER).write("disk/empty", "");
        site.write("sum/problem.toml", "[io]\noutput = 'out.txt'\n");
        // Like most programs, it doesn't notice that a write failed.
        site.write(
            "padded",
            "#!/bin/sh\nyes '' | head -c 3000000 >out.txt; echo 42 >>out.txt; true\n",
        );
        site.write(
            "large",
            format!("#!/bin/sh\necho 42 >out.txt; exit\n{}", "#\n".repeat(1 << 20)),
        );
        site.write("hoard", "#!/bin/sh\nyes | head -c 3000000 >notes; echo 42 >out.txt; true\n");
        let on_disk = |size: &str, program: &str| {
            let mut launcher = site.command_of(site.path("launcher"));
            launcher
                .env("JUDGE_CACHE_DIR", site.path("disk"))
                .args(["disk", size])
                .arg(site.binary());
            let tier = site.setting.tier;
            Outcome::of(
                launcher,
                &format!("run sum {program} --test secret/1 --sandbox {tier} --json -"),
            )
        };
        let roomy = on_disk("size=32m", "padded large");
        if available("user namespaces", roomy.status != Some(99)) {
            roomy.verdicts(&["AC", "AC"]);
            // The `full` tier keeps a program's own files in memory.
            let hoard = (site.setting.tier == "landlock").then_some("hoard");
            for program in ["padded", "large"].into_iter().chain(hoard) {
                on_disk("size=1536k", program).exits(3).verdicts(&["JE"]).says("the disk is full");
            }
        }
    });
}
