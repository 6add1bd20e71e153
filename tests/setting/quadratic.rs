//! Quadratic solutions that their problems' tests let pass. The benchmark tries them all.

use super::c::{LIST as MAKING_LIST, generator, program, validator};

pub struct Planted {
    pub name: &'static str,
    /// Prints a test of the size `n`, with values up to `m`.
    making: &'static str,
    /// Where the tests alone do not show what is allowed.
    valid: Option<&'static str>,
    /// What both solutions start with. They add their answer up in `t`.
    reading: &'static str,
    quick: &'static str,
    slow: &'static str,
}

const ARRAYS: &str = "static int n, m, a[200002], b[200002], c[200002], d[200002];
    static char s[200002], p[200002]; long t = 0;
    int rising(const void *x, const void *y) { return *(int *) x - *(int *) y; }";
const LIST: &str = r#"scanf("%d", &n); FOR(i, n) scanf("%d", a + i);"#;
const WORD: &str = r#"FOR(i, n) putchar(R('a', 'z')); puts("");"#;
const EDGES: &str = r#"FOR(i, m) scanf("%d %d", a + i, b + i);"#;

pub const PLANTED: [Planted; 10] = [
    Planted {
        name: "quicksort with the first item as its pivot",
        making: MAKING_LIST,
        valid: None,
        reading: LIST,
        quick: "qsort(a, n, sizeof *a, rising); t = a[n / 2];",
        slow: "void sort(int l, int r) { while (l < r) { int k = l, x;
            for (int i = l + 1; i < r; i++) if (a[i] < a[l]) x = a[++k], a[k] = a[i], a[i] = x;
            x = a[l], a[l] = a[k], a[k] = x; sort(l, k); l = k + 1; } }
            sort(0, n); t = a[n / 2];",
    },
    Planted {
        name: "the next greater item, by a scan",
        making: MAKING_LIST,
        valid: None,
        reading: LIST,
        quick: "for (int i = n; i--;) { int j = i + 1; while (j < n && a[j] <= a[i]) j = b[j]; t += b[i] = j; }",
        slow: "FOR(i, n) { int j = i + 1; while (j < n && a[j] <= a[i]) j++; t += j; }",
    },
    Planted {
        name: "equal pairs, one by one",
        making: MAKING_LIST,
        valid: None,
        reading: LIST,
        quick: "qsort(a, n, sizeof *a, rising); FOR(i, n) t += m = i && a[i] == a[i - 1] ? m + 1 : 0;",
        slow: "qsort(a, n, sizeof *a, rising); FOR(i, n) for (int j = i; j-- && a[j] == a[i];) t++;",
    },
    Planted {
        name: "all pairs, where the tests are small",
        making: r#"n = n / 200 + 1; printf("%d\n", n); FOR(i, n) printf("%d%c", R(1, m), i + 1 < n ? ' ' : '\n');"#,
        valid: Some(
            r"int n = get(1, 200000, '\n'); FOR(i, n) get(1, 1000000, i + 1 < n ? ' ' : '\n');",
        ),
        reading: LIST,
        quick: "qsort(a, n, sizeof *a, rising); FOR(i, n) t += (2L * i - n + 1) * a[i];",
        slow: "FOR(i, n) FOR(j, i) t += abs(a[i] - a[j]);",
    },
    Planted {
        name: "sums of ranges that the tests keep short",
        making: r#"printf("%d %d\n", n, n); FOR(i, n) printf("%d%c", R(1, m), i + 1 < n ? ' ' : '\n');
            FOR(i, n) { int l = R(1, n), r = l + R(0, 9); printf("%d %d\n", l, r < n ? r : n); }"#,
        valid: Some(
            r"int n = get(1, 200000, ' '), q = get(1, 200000, '\n');
            FOR(i, n) get(1, 1000000, i + 1 < n ? ' ' : '\n'); FOR(i, q) get(get(1, n, ' '), n, '\n');",
        ),
        reading: r#"scanf("%d %d", &n, &m); FOR(i, n) scanf("%d", c + i + 1); FOR(i, m) scanf("%d %d", a + i, b + i);"#,
        quick: "FOR(i, n) d[i + 1] = d[i] + c[i + 1] % 2; FOR(i, m) t += d[b[i]] - d[a[i] - 1];",
        slow: "FOR(i, m) for (int j = a[i]; j <= b[i]; j++) t += c[j] % 2;",
    },
    Planted {
        name: "a word's own beginning, sought at each place",
        making: WORD,
        valid: None,
        reading: r#"scanf("%s", s); n = strlen(s);"#,
        quick: "for (int i = 1, l = 0, r = 0; i < n; i++) {
            int k = i >= r ? 0 : a[i - l] < r - i ? a[i - l] : r - i;
            while (s[k] == s[i + k]) k++;
            if (i + k > r) l = i, r = i + k;
            t += a[i] = k; }",
        slow: "for (int i = 1; i < n; i++) for (int k = 0; s[k] == s[i + k]; k++) t++;",
    },
    Planted {
        name: "palindromes, grown from each centre",
        making: WORD,
        valid: None,
        reading: r#"scanf("%s", s + 1); n = strlen(s + 1); s[0] = '^';"#,
        quick: "for (int i = 1, o = 0, r = 0; i <= n; i++) {
            int k = i >= r ? 1 : a[2 * o - i] < r - i ? a[2 * o - i] : r - i;
            while (s[i - k] == s[i + k]) k++;
            if (i + k > r) o = i, r = i + k;
            t += a[i] = k; }",
        slow: "FOR(i, n) for (int k = 0; s[i + 1 - k] == s[i + 1 + k]; k++) t++;",
    },
    Planted {
        name: "depths, by walking to the root",
        making: r#"printf("%d\n", n); FOR(i, n - 1) printf("%d%c", R(1, i + 1), i + 2 < n ? ' ' : '\n');"#,
        valid: None,
        reading: r#"scanf("%d", &n); FOR(i, n - 1) scanf("%d", a + i + 2);"#,
        quick: "FOR(i, n - 1) t += d[i + 2] = d[a[i + 2]] + 1;",
        slow: "FOR(i, n) for (int v = i + 1; v > 1; v = a[v]) t++;",
    },
    Planted {
        name: "paths of two edges in a tree, one by one",
        making: r#"printf("%d\n", n); FOR(i, n - 1) printf("%d %d\n", R(1, i + 1), i + 2);"#,
        valid: None,
        reading: r#"scanf("%d", &n); m = n - 1; FOR(i, m) scanf("%d %d", a + i, b + i);"#,
        quick: "FOR(i, m) t += d[a[i]]++ + d[b[i]]++;",
        slow: "static int next[400002];
            FOR(i, 2 * m) { int *head = d + (i % 2 ? a : b)[i / 2];
                for (int e = *head; e; e = next[e]) t++;
                next[i + 1] = *head; *head = i + 1; }",
    },
    Planted {
        name: "components, by passing the least label on",
        making: r#"printf("%d %d\n", n, n); FOR(i, n) printf("%d %d\n", R(1, n), R(1, n));"#,
        valid: None,
        reading: r#"scanf("%d %d", &n, &m);"#,
        quick: "EDGES t = n; FOR(i, n + 1) d[i] = i;
            int root(int v) { while (d[v] != v) v = d[v] = d[d[v]]; return v; }
            FOR(i, m) { int x = root(a[i]), y = root(b[i]); t -= x != y; d[x] = y; }",
        slow: "EDGES FOR(i, n + 1) d[i] = i;
            for (int again = 1; again--;) FOR(i, m) if (d[a[i]] != d[b[i]])
                d[a[i]] = d[b[i]] = d[a[i]] < d[b[i]] ? d[a[i]] : d[b[i]], again = 1;
            FOR(i, n) t += d[i + 1] == i + 1;",
    },
];

impl Planted {
    /// The problem `p`, whose tests `regen` makes, and `slow.c` beside it.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        let solution = |body: &str| {
            let body = body.replace("EDGES", EDGES);
            program(&format!("{ARRAYS} {} {body} printf(\"%ld\\n\", t);", self.reading))
        };
        let sizes = ["2 9", "7 9", "30 20", "900 1000000", "200000 1000000"].into_iter().zip(1..);
        let tests = String::from_iter(
            sizes.map(|(sizes, test)| format!("{test} = 'random {sizes} {test}'\n")),
        );
        let mut files = vec![
            ("p/problem.toml", format!("[generate]\n{tests}")),
            ("p/generators/random.c", generator(self.making)),
            ("p/solutions/reference.c", solution(self.quick)),
            ("slow.c", solution(self.slow)),
        ];
        files.extend(self.valid.map(|it| ("p/validator.c", validator(it))));
        files
    }
}
