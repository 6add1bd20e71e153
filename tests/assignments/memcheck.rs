use crate::support::tiers::in_each_tier;
use crate::support::{Scratch, have, strings};

/// Adds two numbers, after `body`, which is on line 5.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint *kept;\nint main(void) {{ int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n\
         {body}\nprintf(\"%d\\n\", a + b); return 0; }}\n"
    )
}

#[test]
fn each_kind_of_fault_is_named_with_its_line_and_a_sound_program_passes() {
    if !have("gcc") {
        return;
    }
    let faults = [
        ("int *p = malloc(8); p[2] = a; free(p);", "a memory error: heap-buffer-overflow"),
        ("int c = 2147483647; c += a;", "undefined behaviour: signed integer overflow"),
        ("int *p = malloc(24); p[0] = a;", "a leak of what is allocated here: 24 bytes"),
    ];
    let sound = "kept = malloc(8); free(malloc(4)); int *held = malloc(4); if (a == 1) { puts(\"3\"); exit(0); } free(held);";
    in_each_tier(Scratch::with_sum, |site| {
        for (index, (body, _)) in faults.iter().enumerate() {
            site.write(format!("{index}.c"), program(body));
        }
        site.write("sound.c", program(sound)).sh("other.sh", crate::support::scripts::ADD);
        let outcome = site.json("run sum 0.c 1.c 2.c sound.c other.sh --memcheck");
        let messages = strings(
            &outcome.verdicts(&["RTE", "RTE", "RTE", "AC", "AC"]).report()["results"],
            "message",
        );
        for (index, (_, words)) in faults.iter().enumerate() {
            assert!(
                messages[index].contains(&format!("{index}.c:5: {words}")),
                "{}",
                outcome.text()
            );
        }
        outcome.says("--memcheck").never_says("not-memchecked");
    });
}

#[test]
fn a_project_and_the_standard_library_are_checked_too() {
    if have("g++") && have("make") {
        let scratch = Scratch::with_sum();
        scratch.write("sum/problem.toml", "memcheck = true\nbuild = 'make'\nrun = './a'");
        for (name, body) in [("leaks", "new int;"), ("sound", "static std::vector<int> all(9);")] {
            let source = format!(
                "#include <iostream>\n#include <vector>\nint main() {{ std::ios::sync_with_stdio(false); int a, b; std::cin >> a >> b;\n{body}\nstd::cout << a + b; }}"
            );
            scratch
                .write(format!("{name}/a.cpp"), source)
                .write(format!("{name}/Makefile"), "a: a.cpp\n\tg++ -static a.cpp -o a\n");
        }
        scratch.json("run sum leaks sound").verdicts(&["RTE", "AC"]).says("a.cpp:4: a leak");
    }
}

#[test]
fn a_verdict_that_depends_on_optimisation_is_pointed_out() {
    if have("gcc") {
        let scratch = Scratch::with_sum();
        scratch.write("a.c", program("\n#ifndef __OPTIMIZE__\na++;\n#endif"));
        scratch
            .json("run sum a.c --memcheck")
            .verdicts(&["AC"])
            .finds("optimisation", &["a.c"])
            .says("WA with -O0");
    }
}
