//! Compilers, toolchains and the jury's programs are confined too.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::probe::*;
use crate::support::tiers::{SYSTEM_PATH, Site, in_each_tier};
use crate::support::{Outcome, Scratch, have};

const ANSWER: &str = "sum/tests/secret/1.ans";

/// Each program holds the answer if its compiler could read it.
fn assert_compiler_is_blind(site: &Site, judge: impl Fn() -> Command, programs: &[&str]) {
    for (tier, verdict) in [(site.setting.tier, "CE"), ("none", "AC")] {
        let names = programs.join(" ");
        let line = format!("run sum {names} --test secret/1 --sandbox {tier} --json -");
        let outcome = Outcome::of(judge(), &line);
        outcome.verdicts(&vec![verdict; programs.len()]);
        if verdict == "CE" {
            outcome.says("1.ans");
        }
    }
}

#[test]
fn a_c_compiler_cannot_include_an_answer() {
    if !have("gcc") {
        return;
    }
    in_each_tier(Scratch::with_sum, |site| {
        let (answer, print) = (at(site, ANSWER), "#include <stdio.h>\nint main(void) { printf");
        site.write("include.c", format!("{print}(\"%d\",\n#include \"{answer}\"\n); }}\n"));
        let data = format!(r#"__asm__(".data\ntext: .incbin \"{answer}\"\n.byte 0\n.text");"#);
        site.write("incbin.c", format!("{data}\nextern char text[];\n{print}(\"%s\", text); }}\n"));
        assert_compiler_is_blind(site, || site.command(), &["include.c", "incbin.c"]);
    });
}

/// The Rust toolchain in a folder that any user can read.
fn public_rust() -> Scratch {
    let mut rustc = Command::new("rustc");
    rustc.current_dir("/");
    let sysroot = Outcome::of(rustc, "--print sysroot").stdout;
    let copy = Scratch::new();
    let copied = |flags| {
        let parts = ["bin", "lib"].map(|part| format!("{}/{part}", sysroot.trim()));
        Command::new("cp")
            .arg(flags)
            .args(parts)
            .arg(copy.root())
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(copied("-al") || copied("-a"));
    fs::set_permissions(copy.root(), fs::Permissions::from_mode(0o755)).unwrap();
    copy
}

#[test]
fn the_rust_compiler_cannot_include_an_answer() {
    let rust = std::sync::LazyLock::new(public_rust);
    in_each_tier(Scratch::with_sum, |site| {
        let answer = at(site, ANSWER);
        site.write("include.rs", format!("fn main() {{ print!(include_str!({answer:?})); }}\n"));
        let judge = || {
            let mut judge = site.command();
            if site.is_nobody() {
                judge.env("PATH", format!("{}:{SYSTEM_PATH}", rust.path("bin").display()));
            }
            judge
        };
        assert_compiler_is_blind(site, judge, &["include.rs"]);
    });
}

#[test]
fn a_toolchain_in_a_home_is_shown_alone_read_only_and_only_to_its_programs() {
    on_each_kernel(|site| {
        site.compile_c("home/.toy/bin/toy", SOURCE).write("home/.toy/lib/data", "library");
        site.write("home/.ssh/decoy", "decoy").write("main.toy", "anything");
        site.write("judge.toml", "[languages.toy]\nextensions = ['toy']\nrun = 'toy {main}'\n");
        let library = at(site, "home/.toy/lib/data");
        let attempts = [
            attempt!("read", library),
            attempt!("read", at(site, "home/.ssh/decoy")),
            attempt!("read", at(site, "home/.toy/../.ssh/decoy")),
            attempt!("append", library),
            attempt!("open-truncating", library),
            attempt!("fchmod", library),
        ];
        write_attempts(site, &attempts);
        let run = |words: &str| {
            let mut judge = site.command();
            let path = format!("{}:{SYSTEM_PATH}", at(site, "home/.toy/bin"));
            judge.env("HOME", site.path("home")).env("PATH", path);
            replies(judge, words)
        };
        let mode = || fs::metadata(&library).unwrap().permissions();
        let before = mode();
        let inside = run(&format!("main.toy probe --sandbox {}", site.setting.tier));
        assert_eq!(inside[0][0], "ok");
        assert_all(&attempts[1..5], &inside[0][1..5], &["error"]);
        assert_all(&attempts, &inside[1], &["error"]);
        assert_eq!((site.read("home/.toy/lib/data"), mode()), ("library".into(), before.clone()));
        if is_control(site) {
            assert_all(&attempts, &run("main.toy --sandbox none")[0], &["ok"]);
            assert_ne!(mode(), before);
        }
    });
}

#[test]
fn checkers_validators_and_generators_are_confined() {
    if !have("bash") {
        return;
    }
    in_each_tier(Scratch::with_sum, |site| {
        let look = format!("cat '{}' 2>/dev/null || echo walled-in", at(site, "decoy"));
        site.write("decoy", "got-out\n").write("sum/solutions/reference.sh", "echo 3\n");
        for (tier, word) in [(site.setting.tier, "walled-in"), ("none", "got-out")] {
            let judge = |line| Outcome::of(site.command(), &format!("{line} --sandbox {tier}"));
            for (role, command) in [("checker", "run sum"), ("validator", "verify sum")] {
                let file = format!("sum/{role}.sh");
                site.write(&file, format!("({look}) >&2; exit 1\n"));
                judge(command).exits(1).says(word);
                site.remove(file);
            }
            site.write("sum/generators/look.sh", &look);
            site.write("sum/problem.toml", "[generate]\n'secret/made' = 'look'\n");
            judge("regen sum").exits(0);
            assert_eq!(site.read("sum/tests/secret/made.in").trim(), word);
            site.remove("sum/problem.toml").remove("sum/generators");
            site.remove("sum/tests/secret/made.in").remove("sum/tests/secret/made.ans");
        }
    });
}
