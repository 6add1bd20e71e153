use super::{assert_tests, folder};
use crate::support::have;

#[test]
fn a_call_is_compared_as_a_value_whatever_else_the_program_does() {
    if !have("python3") {
        return;
    }
    let tries = "print('start')\nx = int(input())\ndef count(items):\n    print(items)\n    return {it: items.count(it) for it in reversed(items)}\n\
                 count(None)\nexit()\nif __name__ == '__main__':\n    while True: pass\n";
    let scratch = folder(&[
        ("p/problem.toml", "call = true"),
        ("p/include/python/given.py", "WORDS = ['b', 'a', 'b']"),
        ("p/tests/1.in", "count(WORDS)\n"),
        ("p/tests/1.ans", "{\"a\": 1, \"b\": 2.0}\n"),
        ("p/tests/2.in", "count([])"),
        ("p/tests/2.ans", "{}"),
        ("class/a.py", tries),
        ("class/b.py", "def count(items): print({'a': 1, 'b': 2} if items else {})"),
        ("class/c.py", "def count(items): return {items[1]: 1, 'b': 2}"),
        ("class/d.py", "def count(items) pass"),
    ]);
    let outcome = scratch.json("grade class --problem p");
    assert_tests(&outcome, &["AC AC", "WA WA", "AC RTE", "SKIP SKIP"]);
    outcome.says("expected `{}`, found `None`").says("IndexError");
}
