//! A program on the helper that takes its role and its steps from the environment, and prints
//! what each step gives.

mod judge;

fn main() {
    let script = std::env::var("PROBE").unwrap();
    let mut steps = script.split(' ');
    match steps.next().unwrap() {
        "check" => judge::check(|input, output, answer| {
            for step in steps {
                match step.split_once(':') {
                    Some(("input", step)) => read(input, step),
                    Some(("answer", step)) => read(answer, step),
                    Some(("partial", share)) => {
                        return judge::partial(share.parse().unwrap(), "nearly");
                    }
                    _ => read(output, step),
                }
            }
            judge::accept()
        }),
        "interact" => judge::interact(|interaction| {
            for step in steps {
                let heard = match step {
                    "line" => interaction.output.line("x"),
                    _ => interaction.output.token("x"),
                };
                interaction.send(&heard);
                interaction.record(&heard);
            }
            judge::accept()
        }),
        "validate" => judge::validate(|input| steps.for_each(|step| read_strictly(input, step))),
        _ => judge::generate(|arguments, random| {
            steps.for_each(|step| generate(arguments, random, step));
        }),
    }
}

fn read(reader: &mut judge::Reader, step: &str) {
    match step {
        "i64" => println!("{}", reader.int::<i64>("x", ..)),
        "i128" => println!("{}", reader.int::<i128>("x", ..)),
        "digit" => println!("{}", reader.int::<u8>("x", 0..10)),
        "counted" => {
            let count = reader.int("n", ..);
            println!("{:?}", reader.ints::<i64>("x", count, ..));
        }
        "float" => println!("{}", reader.float("x", -1.0..1e9)),
        "token" => println!("{}", reader.token("x")),
        "line" => println!("[{}]", reader.line("x")),
        "end_line" => reader.end_line(),
        "reject" => reader.reject("not this"),
        "wrong" => judge::wrong("no"),
        "fail" => judge::fail("broken"),
        _ => panic!("unknown step"),
    }
}

fn read_strictly(input: &mut judge::StrictReader, step: &str) {
    match step {
        "pair" => println!("{:?}", input.ints("x", 2, -5..=5)),
        "float" => println!("{}", input.float("x", -9.0..=9.0, ..=2)),
        "token" => println!("{}", input.token("x")),
        "line" => println!("[{}]", input.line("x")),
        _ => input.newline(),
    }
}

fn generate(arguments: &mut judge::Arguments, random: &mut judge::Random, step: &str) {
    match step {
        "size" => println!("{}", arguments.int("size", 1..=9)),
        "shape" => println!("{}", arguments.one_of("shape", &["path", "star"])),
        "density" => println!("{}", arguments.parse::<f64>("density")),
        "seed-0" => println!("{:x}", judge::Random::new(0).int::<u64>(..)),
        "small" => println!("{}", random.int(-2..3)),
        "million" => println!("{}", random.int(1..=1_000_000)),
        "i128" => println!("{}", random.int::<i128>(..)),
        "float" => println!("{}", random.float()),
        "chance" => println!("{}", random.chance(0.5)),
        "choose" => println!("{}", random.choose(&['a', 'b', 'c', 'd', 'e'])),
        "shuffle" => {
            let mut items = [1, 2, 3, 4, 5, 6];
            random.shuffle(&mut items);
            println!("{items:?}");
        }
        _ => println!("{}", random.int(0..0)),
    }
}
