//! A class's C++, where the time goes to the compiler.

use crate::peers::{CPP_FLAGS, NAMES, Peer};
use crate::support::race::{Race, Table, in_parallel, timed};
use crate::support::workload::{Workload, succeed};
use crate::support::{cores, is_small};
use crate::tiny::sums;

const TESTS: usize = 20;

/// As contestants write: a container, an algorithm and streams. No two are the same program.
fn source(index: usize) -> (String, String) {
    let total = [
        "vector<long long> v(2); for (auto &x : v) cin >> x; sort(v.begin(), v.end());
         long long total = accumulate(v.begin(), v.end(), 0LL);",
        "map<long long, int> m; long long x, total = 0; while (cin >> x) m[x]++;
         for (auto [key, count] : m) total += key * count;",
        "priority_queue<long long> q; long long x, total = 0; while (cin >> x) q.push(x);
         for (; !q.empty(); q.pop()) total += q.top();",
        "string a, b; cin >> a >> b; long long total = stoll(a) + stoll(b);",
    ][index % 4];
    let text = format!(
        "#include <bits/stdc++.h>\nusing namespace std;\n\
         int main() {{ {total} if (total == -{index} - 1) return 1; cout << total << endl; }}\n"
    );
    (format!("student{index}.cpp"), text)
}

pub fn measure(table: &mut Table) {
    let count = if is_small() { 2 } else { 100 };
    let (workload, tests) = (&Workload::new(), sums(TESTS));
    let sources: &Vec<_> = &(0..count).map(source).collect();
    for (index, (input, answer)) in tests.iter().enumerate() {
        workload.test("p", &index.to_string(), input, answer);
    }
    sources.iter().for_each(|(name, text)| workload.write(&format!("class/{name}"), text));
    let compile = move |index: usize| {
        let (source, binary) = (format!("class/{}", sources[index].0), format!("{index}.bin"));
        succeed(workload.command("g++").args(CPP_FLAGS.split(' ')).args([&source, "-o", &binary]));
        workload.path(&binary).display().to_string()
    };
    let mut race = Race::default()
        .with("judge", || {
            workload.empty_cache();
            workload
                .judge(&format!("grade class --problem p -j{}", cores()))
                .accepted(count * TESTS)
        })
        .with("plain `g++`", || timed(|| in_parallel(cores(), count, |it| drop(compile(it)))));
    for peer in Peer::all(workload) {
        let package = peer.package(&tests, sources);
        race = match peer.name {
            // It builds nothing itself.
            "oj" => race.with(peer.name, move || {
                let test = |index| peer.accepts(peer.command(&package, &compile(index), 1), 1);
                timed(|| in_parallel(cores(), count, test))
            }),
            _ => peer.enter(race, package, count, cores()),
        };
    }
    let times = race.run(3);
    let name = format!("{count} C++ submissions × {TESTS} tests, empty cache");
    table.row(&name, &times, ["judge", "plain `g++`"], 0.4);
    for peer in NAMES.into_iter().filter(|peer| times.has(peer)) {
        table.row("The same", &times, ["judge", peer], 1.0 / 3.0);
    }
}
