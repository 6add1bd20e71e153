use fastrand::Rng;
use proptest::prelude::*;

use super::{Blueprint, Scale, Shape};

fn joined(values: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(values.into_iter().map(|it| it.to_string())).join(" ")
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(|it| it.split(' ').flat_map(str::parse).collect()).collect()
}

/// From tests of these sizes.
fn learned(test: impl Fn(i64, &mut Rng) -> String) -> Shape {
    let random = &mut Rng::with_seed(1);
    let tests = [2, 3, 5, 6, 8, 13, 20, 33, 40, 60].map(|size| test(size, random));
    Shape::learn(&tests.each_ref().map(String::as_str)).unwrap().simplified()
}

/// The model says `words`, and all that it draws is valid.
#[track_caller]
fn keeps(shape: &Shape, words: &[&str], is_valid: impl Fn(&str) -> bool) {
    let model = shape.describe();
    assert!(words.iter().all(|it| model.contains(it)), "{model}");
    let random = &mut Rng::with_seed(2);
    let drawn = Vec::from_iter((0..300).filter_map(|_| shape.draw(Scale::Any, random)));
    assert!(drawn.len() > 280, "{} of\n{model}", drawn.len());
    for input in drawn.into_iter().chain(shape.tiny_inputs()) {
        assert!(is_valid(&input) && shape.allows(&input), "{input}of\n{model}");
    }
}

fn list(size: i64, random: &mut Rng) -> String {
    format!("{size}\n{}\n", joined((0..size).map(|_| random.i64(1..=50))))
}

fn tree(size: i64, random: &mut Rng) -> String {
    let mut names = Vec::from_iter(1..=size);
    random.shuffle(&mut names);
    let edge = |it: usize| format!("{} {}\n", names[it], names[random.usize(..it)]);
    format!("{size}\n{}", String::from_iter((1..names.len()).map(edge)))
}

fn is_tree(text: &str) -> bool {
    let lines = numbers(text);
    let mut parts = Vec::from_iter(0..=lines[0][0]);
    let joins = |edge: &Vec<i64>| {
        let [a, b] = [0, 1].map(|it| parts[edge[it] as usize]);
        parts.iter_mut().filter(|it| **it == a).for_each(|it| *it = b);
        a != b && a.min(b) > 0
    };
    lines.len() as i64 == lines[0][0] && lines[1..].iter().all(joins)
}

#[test]
fn a_count_sizes_its_list() {
    keeps(&learned(list), &["n\na × (n)", "2 ≤ n ≤ 60", "1 ≤ a ≤ 50"], |text| {
        let lines = numbers(text);
        lines[1].len() as i64 == lines[0][0] && lines[1].iter().all(|it| (1..=50).contains(it))
    });
}

#[test]
fn a_permutation_stays_one() {
    let permutation = |size, random: &mut Rng| {
        let mut values = Vec::from_iter(1..=size);
        random.shuffle(&mut values);
        format!("{size}\n{}\n", joined(values))
    };
    keeps(&learned(permutation), &["a ≤ n", "no a occurs twice"], |text| {
        let mut lines = numbers(text);
        lines[1].sort_unstable();
        lines[1] == Vec::from_iter(1..=lines[0][0])
    });
}

#[test]
fn an_order_and_a_step_are_kept() {
    let rising = |size, random: &mut Rng| {
        let values = (0..size).map(|it| 100 * (it * 9 + random.i64(1..=9)));
        format!("{size}\n{}\n", joined(values))
    };
    keeps(&learned(rising), &["in steps of 100", "a > the previous a"], |text| {
        let values = &numbers(text)[1];
        values.is_sorted_by(|a, b| a < b) && values.iter().all(|it| it % 100 == 0)
    });
}

#[test]
fn trees_are_drawn_as_paths_and_stars_too() {
    let shape = learned(tree);
    keeps(&shape, &["n - 1 lines: a b", "form no cycle"], is_tree);
    let random = &mut Rng::with_seed(3);
    let highest_degree = |text: String| {
        let ends = numbers(&text)[1..].concat();
        (1..=60).map(|vertex| ends.iter().filter(|&&it| it == vertex).count()).max()
    };
    let largest = (0..80).filter_map(|_| shape.draw(Scale::Largest, random));
    let degrees =
        Vec::from_iter(largest.filter(|it| it.starts_with("60\n")).filter_map(highest_degree));
    assert!(degrees.contains(&2) && degrees.contains(&59), "{degrees:?}");
}

#[test]
fn small_graphs_are_often_dense() {
    let sparse = |size: i64, random: &mut Rng| {
        let vertices = size * size * size;
        let edge = |_| format!("{} {}\n", random.i64(1..=vertices), random.i64(1..=vertices));
        format!("{vertices} {size}\n{}", String::from_iter((0..size).map(edge)))
    };
    let complete = ["4 6\n1 2\n1 3\n4 1\n2 3\n2 4\n3 4\n".to_owned(), "2 1\n1 1\n".to_owned()];
    let random = &mut Rng::with_seed(4);
    let tests = Vec::from_iter(complete.into_iter().chain([3, 9, 40].map(|it| sparse(it, random))));
    let shape = Shape::learn(&Vec::from_iter(tests.iter().map(String::as_str))).unwrap();
    let drawn = (0..100).filter_map(|_| shape.draw(Scale::Small, random));
    let dense = drawn.filter(|it| matches!(numbers(it)[0][..], [n, m] if n > 4 && m > n));
    assert!(dense.count() > 20, "{}", shape.describe());
}

#[test]
fn a_file_may_hold_several_cases() {
    let cases = |size: i64, random: &mut Rng| {
        let each = (0..size).map(|_| list(random.i64(1..=9), random));
        format!("{size}\n{}", String::from_iter(each))
    };
    keeps(&learned(cases), &["n times:\n  m\n  a × (m)"], |text| {
        let lines = numbers(text);
        lines.len() as i64 == 1 + 2 * lines[0][0]
            && lines[1..].chunks(2).all(|it| it[1].len() as i64 == it[0][0])
    });
}

#[test]
fn a_maze_keeps_its_one_start() {
    let maze = |height: i64, random: &mut Rng| {
        let width = random.usize(2..=9);
        let mut cells =
            Vec::from_iter((0..height as usize * width).map(|_| ['.', '#'][random.usize(..2)]));
        let start = random.usize(..cells.len());
        cells[start] = 'S';
        let rows = cells.chunks(width).map(|it| String::from_iter(it) + "\n");
        format!("{height} {width}\n{}", String::from_iter(rows))
    };
    keeps(&learned(maze), &["n lines: s[m]", "s of [#.S]"], |text| {
        let (sizes, rows) = (&numbers(text)[0], Vec::from_iter(text.lines().skip(1)));
        rows.len() as i64 == sizes[0]
            && rows.iter().all(|it| it.len() as i64 == sizes[1])
            && text.matches('S').count() == 1
    });
}

#[test]
fn queries_of_each_kind_keep_their_own_bounds() {
    let queries = |size: i64, random: &mut Rng| {
        let query = |_| match (random.bool(), random.i64(1..=size)) {
            (true, at) => format!("set {at} {:.2}\n", random.f64() * 9.0),
            (false, at) => format!("ask {at} {} 0\n", random.i64(at..=size)),
        };
        format!("{size} {}\n{}", size + 7, String::from_iter((0..size + 7).map(query)))
    };
    keeps(&learned(queries), &["is ask or set"], |text| {
        let size = numbers(text)[0][0];
        text.lines().zip(numbers(text)).skip(1).all(|(line, values)| match values[..] {
            [from, to, 0] => line.starts_with("ask") && 1 <= from && from <= to && to <= size,
            [at] => {
                line.starts_with("set") && at <= size && line.split_once('.').unwrap().1.len() == 2
            }
            _ => false,
        })
    });
}

#[test]
fn a_bound_on_a_product_is_kept() {
    let tests = ["1 1", "5 7", "1000 100", "100 1000", "50000 2", "2 50000", "316 316", "9 4"];
    let tests = tests.map(|it| format!("{it}\n"));
    let shape = Shape::learn(&tests.each_ref().map(String::as_str)).unwrap();
    keeps(&shape, &["a·b ≤ 100000"], |text| numbers(text)[0].iter().product::<i64>() <= 100_000);
}

#[test]
fn bounds_by_several_values_are_kept() {
    let windows = |size: i64, random: &mut Rng| {
        let length = random.i64(1..=10 * size);
        let most = 10 * size - length + 1;
        format!(
            "{} {length} {}\n",
            10 * size,
            if size % 2 == 0 { most } else { random.i64(1..=most) }
        )
    };
    keeps(
        &learned(windows),
        &["b + c ≤ a + 1"],
        |text| matches!(numbers(text)[0][..], [a, b, c] if b + c <= a + 1),
    );
    let cells = |size: i64, random: &mut Rng| {
        let [a, b] = [(); 2].map(|()| random.i64(2..=60));
        format!("{a} {b} {size} {}\n", a * b * size / (1 + size % 2))
    };
    keeps(
        &learned(cells),
        &["d ≤ a·b·c"],
        |text| matches!(numbers(text)[0][..], [a, b, c, d] if d <= a * b * c),
    );
}

#[test]
fn lists_with_no_common_item_stay_so() {
    let halves = |size: i64, random: &mut Rng| {
        let mut values = Vec::from_iter(1..=500);
        random.shuffle(&mut values);
        let halves = values.chunks(size as usize).take(2).map(|it| joined(it.to_vec()) + "\n");
        format!("{size}\n{}", String::from_iter(halves))
    };
    keeps(&learned(halves), &["no b is among the a"], |text| {
        let lines = numbers(text);
        lines[1].iter().all(|it| !lines[2].contains(it))
    });
}

#[test]
fn a_validator_gives_the_true_bounds() {
    let is_valid = |text: &str| {
        let lines = numbers(text);
        (1..=777).contains(&lines[0][0]) && lines[1].iter().all(|it| (-5..=123_456).contains(it))
    };
    let (tests, allowed) = (learned(list), learned(list).probed(&[], &is_valid));
    keeps(&allowed, &["1 ≤ n ≤ 777", "-5 ≤ a ≤ 123456"], is_valid);
    let untouched = tests.short_of(&allowed);
    assert_eq!(
        untouched[..2],
        ["n may be 1, but is at least 2", "n may be 777, but is at most 60"]
    );
    // One that takes anything says nothing of the statement's limits.
    assert!(tests.probed(&[], &|_| true).describe().contains("n ≤ 60"));
}

#[test]
fn a_validator_frees_a_tree_from_the_way_in_which_the_tests_list_it() {
    let by_parents = |size: i64, random: &mut Rng| {
        let edges = (2..=size).map(|it| format!("{} {it}\n", random.i64(1..it)));
        format!("{size}\n{}", String::from_iter(edges))
    };
    let is_valid = |text: &str| {
        numbers(text).concat().iter().all(|it| (1..=numbers(text)[0][0].min(60)).contains(it))
            && is_tree(text)
    };
    let allowed = learned(by_parents).probed(&[], &is_valid);
    keeps(&allowed, &["form no cycle"], is_valid);
    assert!(allowed.allows("3\n3 2\n2 1\n"), "{}", allowed.describe());
}

#[test]
fn free_text_keeps_the_order_of_its_parts() {
    let sum = |size: i64, random: &mut Rng| {
        let terms = (0..size % 7)
            .map(|_| format!(" {} {}", ['+', '-'][random.usize(..2)], random.u32(..900)));
        format!("{size}{}\n", String::from_iter(terms))
    };
    keeps(&learned(sum), &["follow each other"], |text| {
        let tokens = Vec::from_iter(text.trim_end_matches('\n').split(' '));
        let fits = |(at, it): (usize, &&str)| {
            if at % 2 == 0 { it.parse::<u16>().is_ok() } else { ["+", "-"].contains(it) }
        };
        tokens.len() % 2 == 1 && tokens.iter().enumerate().all(fits)
    });
}

#[test]
fn the_least_inputs_are_all_tried() {
    let shape = Shape::learn(&["1 3\n", "3 1\n", "2 2\n", "1 1\n"]).unwrap();
    assert_eq!(shape.tiny_inputs().len(), 9);
}

fn line() -> impl Strategy<Value = String> {
    let token = prop_oneof![
        6 => "[0-4]",
        1 => "-?[0-9]{1,21}",
        1 => "[0-9]{1,2}[.:][0-9]{1,3}",
        1 => "[ab(é)#]{1,5}",
    ];
    (prop::collection::vec(token, 0..4), "\n|\n|\n|\r\n| \n")
        .prop_map(|(tokens, end)| tokens.join(" ") + &end)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn whatever_is_learned_draws_only_what_it_allows(
        tests in prop::collection::vec(prop::collection::vec(line(), 0..4), 1..5), seed: u64,
    ) {
        let tests = Vec::from_iter(tests.iter().map(|it| it.concat()));
        if let Some(shape) = Shape::learn(&Vec::from_iter(tests.iter().map(String::as_str))) {
            let (model, random) = (shape.describe(), &mut Rng::with_seed(seed));
            for data in shape.small_tests.iter() {
                prop_assert!(shape.holds(data), "{model}");
            }
            for scale in [Scale::Small, Scale::Any, Scale::Largest] {
                let drawn = shape.draw(scale, random);
                prop_assert!(drawn.as_ref().is_none_or(|it| shape.allows(it)), "{drawn:?} of {model}");
            }
        }
    }
}

#[test]
fn a_blueprint_keeps_its_make_up_at_either_size() {
    let large = |size: i64, random: &mut Rng| tree(if size == 60 { 8000 } else { size }, random);
    let (shape, random) = (learned(large), &mut Rng::with_seed(3));
    let is_star = |text: &str| {
        let edges = &numbers(text)[1..];
        edges[0].iter().any(|centre| edges.iter().all(|it| it.contains(centre)))
    };
    let mut stars = 0;
    for blueprint in (0..40).map(|_| Blueprint::any(random)) {
        let [small, full] = [blueprint.miniature(&shape), blueprint.in_full(&shape)];
        let [small, full] =
            [small, full].map(|it| it.unwrap_or_else(|| panic!("{}", shape.describe())));
        assert!(is_tree(&small) && shape.allows(&full), "{blueprint:?}");
        assert_eq!([&small, &full].map(|it| numbers(it)[0][0]), [500, 8000]);
        assert_eq!(is_star(&small), is_star(&full), "{blueprint:?}");
        assert_eq!(Blueprint::of_seed(blueprint.seed()), Some(blueprint));
        stars += usize::from(is_star(&full));
    }
    assert!((1..20).contains(&stars), "{stars}");
}

#[test]
fn a_lax_validator_does_not_bring_in_empty_words() {
    let words = |size: i64, random: &mut Rng| {
        let word =
            |_| String::from_iter((0..random.usize(2..9)).map(|_| random.lowercase())) + "\n";
        format!("{size}\n{}", String::from_iter((0..size).map(word)))
    };
    let is_valid = |text: &str| text.len() < 900 && text.lines().all(|it| it.len() < 9);
    let (shape, random) = (learned(words).probed(&[], &is_valid), &mut Rng::with_seed(4));
    let drawn = Vec::from_iter((0..200).filter_map(|_| shape.draw(Scale::Small, random)));
    assert_eq!(drawn.iter().flat_map(|it| it.lines().skip(1)).map(str::len).min(), Some(1));
}
