//! Short programs in C, written as the body of `main`.

/// `R(a, b)` is a random number. A generator gets `n`, `m` and a seed.
const PRELUDE: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
#define R(a, b) ((a) + rand() % ((b) - (a) + 1))\n#define FOR(i, n) for (int i = 0; i < (n); i++)\n";
/// `get` reads a number within bounds, and the one character after it.
const STRICT: &str = "long get(long low, long high, int after) {
    long x; int c = getchar(); ungetc(c, stdin);
    if (c < '-' || scanf(\"%ld\", &x) != 1 || x < low || x > high || getchar() != after) exit(3);
    return x;
}\n";

pub fn program(body: &str) -> String {
    format!("{PRELUDE}int main(int argc, char **argv) {{\n{body}\n}}\n")
}

pub fn generator(body: &str) -> String {
    program(&format!(
        "int n = atoi(argv[1]), m = atoi(argv[2]); srand(atoi(argv[argc - 1])); {body}"
    ))
}

pub fn validator(body: &str) -> String {
    format!("{PRELUDE}{STRICT}int main(void) {{ {body} return getchar() != EOF; }}\n")
}

pub const LIST: &str =
    r#"printf("%d\n", n); FOR(i, n) printf("%d%c", R(1, m), i + 1 < n ? ' ' : '\n');"#;
