//! The further built-in languages. CI has the small toolchains, and the others are tried with
//! `cargo test -- --ignored`.

use crate::support::scripts::ADD;
use crate::support::tiers::in_each_tier;
use crate::support::{Scratch, have};

struct Programs {
    tool: &'static str,
    extension: &'static str,
    /// Prints the sum of two numbers, by way of `module`.
    main: &'static str,
    module: (&'static str, &'static str),
    /// Ends by an uncaught error.
    crash: &'static str,
    /// Holds 400 MiB.
    hog: &'static str,
}

fn check(language: &str, programs: &Programs) {
    let Programs { tool, extension, main, module, crash, hog } = programs;
    if !have(tool) {
        return;
    }
    let prepare = || {
        let scratch = Scratch::new();
        scratch.test("sum", "1", "1 2\n", "3\n").test("sum", "2", "40 2\n", "42\n");
        scratch
            .write(format!("class/a/sum.{extension}"), main)
            .write(format!("class/a/{}", module.0), module.1);
        scratch
            .write(format!("class/b/sum.{extension}"), crash)
            .write(format!("class/c/sum.{extension}"), hog);
        scratch.write(format!("class/d/sum.{extension}"), "<?php\n)(\n");
        scratch
            .test("checked", "1", "1 2\n", "3\n")
            .write("checked/problem.toml", "")
            .write("out", "3\n");
        scratch.write(format!("checked/checker.{extension}"), crash);
        scratch
    };
    in_each_tier(prepare, |site| {
        let graded = site.json("grade class --problem sum --memory-limit 192 --time-limit 20");
        assert_eq!(
            graded.verdicts(&["AC", "RTE", "MLE", "CE"]).first_result()["language"],
            language
        );
        site.json("run sum class/a --time-limit 20").verdicts(&["AC"]);
        site.json("check checked 1 out").verdicts(&["JE"]).says("the checker ");
    });
}

macro_rules! languages {
    ($($(#[$mark:meta])? $name:ident: $programs:expr;)*) => {$(
        #[test]
        $(#[$mark])?
        fn $name() {
            check(stringify!($name), &$programs);
        }
    )*};
}

languages! {
    lua: Programs {
        tool: "lua5.4",
        extension: "lua",
        main: "print(require('maths')(io.read('n', 'n')))",
        module: ("maths.lua", "return function(a, b) return a + b end"),
        crash: "error('as asked')",
        hog: "held = string.rep('x', 400 << 20)",
    };
    perl: Programs {
        tool: "perl",
        extension: "pl",
        main: "use Maths;\nprint Maths::add(split ' ', <STDIN>), \"\\n\";",
        module: ("Maths.pm", "package Maths;\nsub add { $_[0] + $_[1] }\n1;"),
        crash: "$! = 1; die 'as asked';",
        hog: "my $size = 400 << 20; my $held = 'x' x $size;",
    };
    php: Programs {
        tool: "php",
        extension: "php",
        main: "<?php require_once 'maths.php';\n[$a, $b] = explode(' ', trim(fgets(STDIN)));\nif (ctype_digit($a)) echo add($a, $b), \"\\n\";",
        module: ("maths.php", "<?php function add($a, $b) { return $a + $b; }"),
        crash: "<?php throw new Exception('as asked');",
        hog: "<?php $held = str_repeat('x', 400 << 20);",
    };
    ruby: Programs {
        tool: "ruby",
        extension: "rb",
        main: "require_relative 'maths'\nputs add(*gets.split.map(&:to_i)) if __FILE__ == $0 && deep(100_000)",
        module: ("maths.rb", "def add(a, b) = a + b\ndef deep(n) = n.zero? || deep(n - 1)"),
        crash: "raise 'as asked'",
        hog: "held = 'x' * (400 << 20)",
    };
    #[ignore = "needs Mono"]
    csharp: Programs {
        tool: "mcs",
        extension: "cs",
        main: "using System; using System.Linq;\nclass Sum { static void Main() { Console.WriteLine(Maths.Add(Console.ReadLine().Split().Select(int.Parse).ToArray())); } }",
        module: ("Maths.cs", "class Maths { public static System.Numerics.BigInteger Add(int[] all) => all[0] + all[1]; }"),
        crash: "class Sum { static void Main() { throw new System.Exception(); } }",
        hog: "class Sum { static void Main() { var held = new byte[400 << 20]; for (int i = 0; i < held.Length; i += 512) held[i] = 1; } }",
    };
    #[ignore = "needs LDC"]
    d: Programs {
        tool: "ldmd2",
        extension: "d",
        main: "import std.stdio;\nimport maths;\nvoid main() { int a, b; readf(\" %d %d\", &a, &b); writeln(add(a, b)); }",
        module: ("maths.d", "int add(int a, int b) { return a + b; }"),
        crash: "void main() { throw new Exception(\"as asked\"); }",
        hog: "__gshared char[] held;\nvoid main() { held = new char[400 << 20]; }",
    };
    #[ignore = "needs GHC"]
    haskell: Programs {
        tool: "ghc",
        extension: "hs",
        main: "import Maths\nmain = getLine >>= print . add . map read . words",
        module: ("Maths.hs", "module Maths where\nadd :: [Int] -> Int\nadd = sum"),
        crash: "main = error \"as asked\" :: IO ()",
        hog: "import qualified Data.ByteString as B\nmain = print (B.count 1 (B.replicate 400000000 1))",
    };
    #[ignore = "needs OCaml"]
    ocaml: Programs {
        tool: "ocamlopt",
        extension: "ml",
        main: "let () = Scanf.scanf \" %d %d\" Tools.add |> print_int",
        module: ("tools.ml", "let add = ( + )"),
        crash: "let () = failwith \"as asked\"",
        hog: "let held = Bytes.make (400 lsl 20) 'x'",
    };
    #[ignore = "needs Free Pascal"]
    pascal: Programs {
        tool: "fpc",
        extension: "pas",
        main: "uses Tools;\nvar a, b: longint;\nbegin read(a, b); writeln(add(a, b)) end.",
        module: ("tools.pas", "unit tools;\ninterface function add(a, b: longint): longint;\nimplementation function add(a, b: longint): longint; begin add := a + b end;\nend."),
        crash: "var f: text;\nbegin assign(f, 'none'); reset(f) end.",
        hog: "var held: array of byte;\nbegin setlength(held, 400 shl 20) end.",
    };
    #[ignore = "needs Scala"]
    scala: Programs {
        tool: "scalac",
        extension: "scala",
        main: "object Sum extends App { println(Maths.add(scala.io.StdIn.readLine().split(' ').map(_.toInt))) }",
        module: ("Maths.scala", "object Maths { def add(all: Array[Int]): Int = all.sum }"),
        crash: "object Sum extends App { throw new Exception() }",
        hog: "object Sum extends App { println(new Array[Byte](400 << 20).length) }",
    };
    #[ignore = "needs TypeScript"]
    typescript: Programs {
        tool: "tsc",
        extension: "ts",
        main: "import * as fs from 'fs';\nimport { add } from './maths';\nconsole.log(add(fs.readFileSync(0, 'utf8').split(' ').map(Number)));",
        module: ("maths.ts", "export const add = ([a, b]: number[]): number => a + b;"),
        crash: "throw new Error('as asked');",
        hog: "const held = new Uint8Array(400 << 20).fill(1);",
    };
}

#[test]
fn prolog_is_not_taken_for_perl() {
    let scratch = Scratch::with_sum();
    scratch.write("a.pl", ":- initialization(main).\nmain :- write(3), nl.\n");
    scratch.json("run sum a.pl").verdicts(&["JE"]).says("[languages.prolog]");
}

#[test]
fn a_helper_script_or_a_dependency_list_is_not_the_program() {
    if have("gcc") {
        let scratch = Scratch::with_sum();
        let source = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }";
        scratch.write("class/a/mine.c", source).write("class/a/sum.d", "sum.o: mine.c\n");
        scratch.write("class/a/try.rb", "exit 1").write("class/a/make.pl", "exit 1;");
        scratch.write("class/b/notes.pdf", "");
        scratch.json("grade class --problem sum").verdicts(&["AC"]);
        scratch.json("run sum class/a").verdicts(&["AC"]);
    }
}

#[test]
fn a_sets_own_definition_takes_no_command_from_the_built_in_one() {
    let scratch = Scratch::with_sum();
    scratch.write("judge.toml", "[languages.typescript]\nrun = 'sh {main}'").write("a.ts", ADD);
    scratch.json("run sum a.ts").verdicts(&["AC"]);
}
