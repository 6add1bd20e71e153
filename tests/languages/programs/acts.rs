use std::hint::black_box;

fn depth(n: usize) -> usize {
    if n == 0 { 0 } else { black_box(depth(n - 1)) + 1 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (act, n) = input.trim().split_once(' ').unwrap();
    let mut n: usize = n.parse().unwrap();
    match act {
        "spin" => while black_box(true) {},
        "crash" => panic!("as asked"),
        "hog" => drop(black_box(vec![vec![1_u8; 1 << 20]; n])),
        "array" => drop(black_box(vec![1_u8; n << 20])),
        "deep" => n = depth(n),
        _ => {}
    }
    println!("{n}");
}
