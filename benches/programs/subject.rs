//! Reads `THREADS CHILDREN STEPS MIB`. Each of its threads and children fills that much memory
//! and takes that many steps. It prints `ok`, and on standard error what it used by its own
//! count: milliseconds of CPU time, and KiB at the peak.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

const STATUS: &str = "/proc/self/status";

fn work(steps: u64, mib: u64) -> Vec<u8> {
    let memory = black_box(vec![1; (mib << 20) as usize]);
    let step = |state: u64, _| (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    black_box((0..steps).fold(black_box(1), step));
    memory
}

fn status_kib(label: &str) -> u64 {
    let text = std::fs::read_to_string(STATUS).unwrap();
    let rest = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// `getrusage`, for this process (0) or its ended children (-1).
fn cpu_ms(whose: i32) -> f64 {
    extern "C" {
        fn getrusage(whose: i32, usage: &mut [i64; 18]) -> i32;
    }
    let mut usage = [0; 18];
    // SAFETY: on 64-bit Linux a `struct rusage` is 18 words, the two times first.
    assert_eq!(unsafe { getrusage(whose, &mut usage) }, 0);
    (usage[0] + usage[2]) as f64 * 1e3 + (usage[1] + usage[3]) as f64 / 1e3
}

/// The children hold their memory together. Returns its size in KiB.
fn work_in_children(children: u64, steps: u64, mib: u64) -> u64 {
    let start = |_| {
        let mut command = Command::new(std::env::args().next().unwrap());
        command.args([steps, mib].map(|number| number.to_string()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut children: Vec<_> = (0..children).map(start).collect();
    let told = |child: &mut std::process::Child| {
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        line.unwrap().unwrap().parse::<u64>().unwrap()
    };
    let held = children.iter_mut().map(told).sum();
    std::thread::sleep(Duration::from_millis(100));
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    held
}

fn main() {
    let numbers = |text: &str| text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let arguments: Vec<u64> = numbers(&std::env::args().skip(1).collect::<Vec<_>>().join(" "));
    if let [steps, mib] = arguments[..] {
        let _held = work(steps, mib);
        // Less the pages that it shares with its parent. In the `landlock` tier it has no /proc.
        let has_proc = std::fs::File::open(STATUS).is_ok();
        println!("{}", if has_proc { status_kib("RssAnon:") } else { mib << 10 });
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        return;
    }
    let input: Vec<u64> = numbers(&std::io::read_to_string(std::io::stdin()).unwrap());
    let [threads, children, steps, mib] = input[..] else { panic!("four numbers are needed") };
    let others: Vec<_> =
        (1..threads).map(|_| std::thread::spawn(move || work(steps, mib))).collect();
    let own = work(steps, mib);
    let others: Vec<_> = others.into_iter().map(|thread| thread.join().unwrap()).collect();
    let in_children = if children > 0 { work_in_children(children, steps, mib) } else { 0 };
    let peak = status_kib("VmHWM:") + in_children;
    drop((own, others));
    eprintln!("{} {peak}", cpu_ms(0) + cpu_ms(-1));
    println!("ok");
}
