//! Seeded programs in nine languages, as their authors and as copiers write them.

use fastrand::Rng;

/// How a language writes each thing. `N` is a name, `E` an expression, and `P` and `Q` parameters.
pub struct Language {
    pub extension: &'static str,
    /// Around the whole file.
    frame: [&'static str; 2],
    function: &'static str,
    main: &'static str,
    declare: &'static str,
    count: &'static str,
    repeat: &'static str,
    branch: &'static str,
    print: &'static str,
}

const C: Language = Language {
    extension: "c",
    frame: ["#include <stdio.h>", ""],
    function: "int N(int P, int Q)",
    main: "int main(void)",
    declare: "int N = E",
    count: "for (int N = 0; N < E; N++)",
    repeat: "while (E)",
    branch: "if (E)",
    print: "printf(\"%d\\n\", E)",
};

const JAVA: Language = Language {
    extension: "java",
    frame: ["class Main {", "}"],
    function: "static int N(int P, int Q)",
    main: "public static void main(String[] args)",
    print: "System.out.println(E)",
    ..C
};

const RUST: Language = Language {
    extension: "rs",
    frame: ["", ""],
    function: "fn N(P: i64, Q: i64) -> i64",
    main: "fn main()",
    declare: "let mut N = E",
    count: "for N in 0..E",
    repeat: "while E",
    branch: "if E",
    print: "println!(\"{}\", E)",
};

pub const LANGUAGES: [Language; 9] = [
    C,
    Language { extension: "cpp", frame: ["#include <iostream>", ""], print: "std::cout << E", ..C },
    JAVA,
    Language {
        extension: "cs",
        main: "static void Main()",
        print: "System.Console.WriteLine(E)",
        ..JAVA
    },
    Language {
        extension: "js",
        frame: ["", "main();"],
        function: "function N(P, Q)",
        main: "function main()",
        declare: "let N = E",
        count: "for (let N = 0; N < E; N++)",
        print: "console.log(E)",
        ..C
    },
    Language {
        extension: "kt",
        frame: ["", ""],
        function: "fun N(P: Int, Q: Int): Int",
        main: "fun main()",
        declare: "var N = E",
        count: "for (N in 0 until E)",
        print: "println(E)",
        ..C
    },
    RUST,
    Language {
        extension: "go",
        frame: ["package main", ""],
        function: "func N(P int, Q int) int",
        main: "func main()",
        declare: "N := E",
        count: "for N := 0; N < E; N++",
        repeat: "for E",
        print: "println(E)",
        ..RUST
    },
    Language {
        extension: "py",
        frame: ["", "main()"],
        function: "def N(P, Q)",
        main: "def main()",
        declare: "N = E",
        count: "for N in range(E)",
        print: "print(E)",
        ..RUST
    },
];

const NAMES: [&str; 24] = [
    "sum", "total", "count", "best", "low", "high", "mid", "step", "rest", "carry", "left",
    "right", "size", "width", "depth", "cost", "gain", "best2", "last", "seen", "spare", "level",
    "rank", "gap",
];

struct Writer<'a> {
    language: &'a Language,
    /// Decides what the program does, so a disguise never draws from it.
    plan: Rng,
    disguise: Option<Rng>,
    seed: u64,
    names: Vec<String>,
    lines: Vec<String>,
    depth: usize,
}

fn filled(pattern: &str, values: &[(char, &str)]) -> String {
    let words = pattern.split_inclusive(|it: char| !it.is_alphanumeric());
    let fill = |word: &str| {
        let value = values
            .iter()
            .find(|it| word.trim_end_matches(|it: char| !it.is_alphanumeric()) == it.0.to_string());
        value.map_or(word.to_owned(), |it| format!("{}{}", it.1, &word[1..]))
    };
    words.map(fill).collect()
}

impl Writer<'_> {
    fn line(&mut self, text: &str) {
        let margin = if self.disguise.is_some() { "\t" } else { "    " }.repeat(self.depth);
        let text = if self.disguise.is_some() {
            text.replace(", ", ",").replace(" + ", "+")
        } else {
            text.to_owned()
        };
        self.lines.push(margin + &text);
    }

    fn statement(&mut self, text: &str) {
        let end = if ["py", "go", "kt"].contains(&self.language.extension) { "" } else { ";" };
        if let Some(number) =
            self.disguise.as_mut().map(|it| it.u32(..999)).filter(|it| it % 3 == 0)
        {
            self.line(&format!(
                "{} note {number}",
                if self.language.extension == "py" { "#" } else { "//" }
            ));
            self.line(
                &(filled(
                    self.language.declare,
                    &[('N', &format!("idle{number}")), ('E', "7 * 6")],
                ) + end),
            );
        }
        self.line(&format!("{text}{end}"));
    }

    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        let is_python = self.language.extension == "py";
        self.line(&format!("{head}{}", if is_python { ":" } else { " {" }));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        if !is_python {
            self.line("}");
        }
    }

    fn name(&mut self, among: usize) -> String {
        self.names[self.plan.usize(..among)].clone()
    }

    fn expression(&mut self, among: usize) -> String {
        let mut text = self.name(among);
        for _ in 0..self.plan.usize(..3) {
            let sign = ["+", "-", "*", "/", "%"][self.plan.usize(..5)];
            let operand =
                if self.plan.bool() { self.name(among) } else { self.plan.u8(1..10).to_string() };
            text += &format!(" {sign} {operand}");
        }
        text
    }

    fn step(&mut self, room: usize) {
        let (target, value, counter) = (
            self.names[self.plan.usize(2..5)].clone(),
            self.expression(5),
            self.names[5 + room].clone(),
        );
        let body = |it: &mut Self| (0..it.plan.usize(1..4)).for_each(|_| it.step(room - 1));
        let values = [('N', &*counter), ('E', &*value)];
        match self.plan.usize(..if room == 0 { 3 } else { 5 }) {
            0 => self.statement(&format!("{target} = {value}")),
            1 if self.disguise.is_some() => {
                self.statement(&format!("{target} = {target} + {value}"))
            }
            1 => self.statement(&format!("{target} += {value}")),
            2 => self.statement(&format!("{target} -= {value}")),
            3 => self.block(
                &filled(self.language.branch, &[('E', &format!("{target} < {value}"))]),
                body,
            ),
            _ if self.disguise.is_none() => self.block(&filled(self.language.count, &values), body),
            _ => {
                self.statement(&filled(self.language.declare, &[('N', &counter), ('E', "0")]));
                self.block(
                    &filled(self.language.repeat, &[('E', &format!("{value} > {counter}"))]),
                    |it| {
                        body(it);
                        it.statement(&format!("{counter} += 1"));
                    },
                );
            }
        }
    }

    fn function(&mut self, name: &str) -> Vec<String> {
        let mut names = NAMES;
        self.plan.shuffle(&mut names);
        let rename = |(at, name): (usize, &str)| {
            if self.disguise.is_some() { format!("v{}x{at}", self.seed) } else { name.to_owned() }
        };
        self.names = names.into_iter().enumerate().map(rename).collect();
        let head = filled(
            self.language.function,
            &[('N', name), ('P', &self.names[0]), ('Q', &self.names[1])],
        );
        self.block(&head, |it| {
            let mut starts =
                Vec::from_iter((2..5).map(|at| (it.names[at].clone(), it.expression(2))));
            starts.rotate_left(usize::from(it.disguise.is_some()));
            for (name, value) in starts {
                it.statement(&filled(it.language.declare, &[('N', &name), ('E', &value)]));
            }
            (0..4).for_each(|_| it.step(2));
            it.statement(&format!("return {}", it.names[2..5].join(" + ")));
        });
        std::mem::take(&mut self.lines)
    }
}

impl Language {
    /// A function is about 20 lines. A disguise renames, lays out, comments, moves the functions,
    /// reorders and inserts statements, adds a function that nothing calls, and changes the loops.
    pub fn program(&self, seed: u64, functions: usize, is_disguised: bool) -> String {
        let disguise = is_disguised.then(|| Rng::with_seed(!seed));
        let mut writer = Writer {
            language: self,
            plan: Rng::with_seed(seed),
            disguise,
            seed,
            names: Vec::new(),
            lines: Vec::new(),
            depth: 0,
        };
        let name =
            |at: usize| if is_disguised { format!("work{seed}x{at}") } else { format!("part{at}") };
        let mut parts = Vec::from_iter(
            (0..functions + usize::from(is_disguised)).map(|at| writer.function(&name(at))),
        );
        if is_disguised {
            parts.reverse();
        }
        writer.block(self.main, |it| {
            (0..functions).for_each(|at| {
                it.statement(&filled(self.print, &[('E', &format!("{}(3, 4)", name(at)))]))
            });
        });
        let [start, end] = self.frame.map(|it| vec![it.to_owned()]);
        [start, parts.concat(), writer.lines, end].concat().join("\n") + "\n"
    }
}
