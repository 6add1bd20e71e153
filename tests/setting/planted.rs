//! Bugs planted in right solutions. Each has the smallest input that shows it, reasoned out when it was planted.

use super::{LIST, VALID_LIST, program};
use crate::support::{Scratch, have};

/// What is replaced in the reference solver, with what, and the smallest failing input.
type Bug = (&'static str, &'static str, &'static str);

#[track_caller]
fn finds(making: &str, sizes: &str, valid: &str, reference: &str, bugs: &[Bug]) {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::of_problem(making, &[&format!("{sizes} 1")], valid, reference);
    for (index, (right, wrong, smallest)) in bugs.iter().enumerate() {
        assert!(reference.contains(right));
        scratch.write("bug.c", program(&reference.replace(right, wrong)));
        let outcome =
            scratch.json(&format!("stress p bug.c --seed 1 --runs 5000 --save found-{index}"));
        let found = outcome.exits(1).exhibit("counterexample", "input");
        assert!(found.len() <= 2 * smallest.len(), "{wrong}: {found:?}, against {smallest:?}");
        scratch.write(format!("p/tests/smallest-{index}.in"), smallest).judge("regen p").exits(0);
        for test in ["found", "smallest"] {
            scratch.judge(&format!("run p bug.c --test {test}-{index}")).exits(1);
        }
    }
}

#[test]
fn in_a_sum() {
    let sum = r#"int n, x; long total = 0; scanf("%d", &n);
        FOR(i, n) scanf("%d", &x), total += x; printf("%ld\n", (long) total);"#;
    // An `int` would overflow at numbers so long that shrinking them ends only at its deadline.
    let bugs = [
        ("(long) total", "(long) (short) total", "1\n32768\n"),
        ("total += x", "total += i < 12 ? x : 0", "13\n1 1 1 1 1 1 1 1 1 1 1 1 1\n"),
    ];
    finds(LIST, "2000 1000000000", VALID_LIST, sum, &bugs);
}

#[test]
fn in_a_longest_rising_subsequence() {
    let rising = r#"static int n, a[100000], d[100000], best; scanf("%d", &n);
        FOR(i, n) {
            scanf("%d", a + i); d[i] = 1;
            FOR(j, i) if (a[j] < a[i] && d[j] >= d[i]) d[i] = d[j] + 1;
            if (d[i] > best) best = d[i];
        }
        printf("%d\n", best);"#;
    let bugs =
        [("a[j] < a[i]", "a[j] <= a[i]", "2\n1 1\n"), (" && d[j] >= d[i]", "", "4\n1 2 1 3\n")];
    finds(LIST, "300 1000", VALID_LIST, rising, &bugs);
}

#[test]
fn in_a_graph() {
    let making = r#"printf("%d %d\n", n, m);
        FOR(i, m) { int a = R(1, n); printf("%d %d\n", a, (a + R(0, n - 2)) % n + 1); }"#;
    let valid = r"int n = get(1, 1000, ' '), m = get(0, 1000, '\n');
        FOR(i, m) if (get(1, n, ' ') == get(1, n, '\n')) return 3;";
    let components = r#"static int n, m, a, b, up[1001]; scanf("%d %d", &n, &m); int parts = n;
        FOR(i, m) {
            scanf("%d %d", &a, &b); int first = a;
            while (up[a]) a = up[a];
            while (up[b]) b = up[b];
            if (a != b) up[a] = b, parts--;
        }
        printf("%d\n", parts);"#;
    let bugs = [
        ("up[a] = b,", "up[first] = b,", "3 3\n1 2\n1 3\n2 3\n"),
        ("while (up[b])", "if (up[b])", "3 3\n1 2\n2 3\n3 1\n"),
    ];
    finds(making, "30 40", valid, components, &bugs);
}

#[test]
fn in_a_grid() {
    let making = r##"printf("%d %d\n", n, m); FOR(i, n) { FOR(j, m) putchar(R(0, 5) ? '.' : '#'); puts(""); }"##;
    let valid = r"int n = get(1, 30, ' '), m = get(1, 30, '\n'), c;
        FOR(i, n) { FOR(j, m) if ((c = getchar()) != '.' && c != '#') return 3; if (getchar() != '\n') return 3; }";
    let paths = r#"static long ways[32]; int n, m; char row[32]; scanf("%d %d", &n, &m); ways[0] = 1;
        FOR(i, n) { scanf("%s", row); FOR(j, m) ways[j] = row[j] == '#' ? 0 : ways[j] + (j ? ways[j - 1] : 0); }
        printf("%ld\n", ways[m - 1]);"#;
    let bugs = [
        ("row[j] == '#'", "row[j] == '#' && i + j", "1 1\n#\n"),
        ("ways[m - 1]);", "ways[m - 1] % 6);", "3 3\n...\n...\n...\n"),
    ];
    finds(making, "20 20", valid, paths, &bugs);
}

#[test]
fn in_several_tests_of_brackets() {
    let making = r#"printf("%d\n", n);
        FOR(t, n) { int k = R(1, m); printf("%d\n", k); FOR(i, k) putchar("()"[R(0, 1)]); puts(""); }"#;
    let valid = r"for (int t = get(1, 100, '\n'), c; t--;) {
            for (int k = get(1, 100, '\n'); k--;) if ((c = getchar()) != '(' && c != ')') return 3;
            if (getchar() != '\n') return 3;
        }";
    let balanced = r#"int t, k, low = 0; char s[101]; scanf("%d", &t);
        while (t--) {
            int depth = 0; low = 0; scanf("%d %s", &k, s);
            FOR(i, k) if ((depth += s[i] == '(' ? 1 : -1) < 0) low = 1;
            puts(depth || low ? "NO" : "YES");
        }"#;
    let bugs = [
        ("depth || low", "depth", "1\n2\n)(\n"),
        ("depth = 0; low = 0;", "depth = 0;", "2\n1\n)\n2\n()\n"),
    ];
    finds(making, "40 12", valid, balanced, &bugs);
}

#[test]
fn in_a_permutation() {
    let making = r#"static int p[1000]; printf("%d\n", n);
        FOR(i, n) { int j = R(0, i); p[i] = p[j]; p[j] = i + 1; }
        FOR(i, n) printf("%d%c", p[i], i + 1 < n ? ' ' : '\n');"#;
    let valid = r"static int seen[1001]; int n = get(1, 1000, '\n'); FOR(i, n) if (seen[get(1, n, i + 1 < n ? ' ' : '\n')]++) return 3;";
    let inversions = r#"static int n, p[1000], count; scanf("%d", &n);
        FOR(i, n) { scanf("%d", p + i); FOR(j, i) count += p[j] > p[i]; }
        printf("%d\n", count);"#;
    let bugs = [(
        "count += p[j] > p[i];",
        "if (p[j] > p[i] && ++count && i - j > 3) abort();",
        "5\n2 3 4 5 1\n",
    )];
    finds(making, "200 0", valid, inversions, &bugs);
}
