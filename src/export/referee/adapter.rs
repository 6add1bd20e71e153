//! The wrapper that lets a target call a program of another protocol.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::{Referees, Role, Stage};
use crate::export::draft::{Result, refuse};
use crate::export::save::Tree;
use crate::export::scheme::{Scheme, most_points};
use crate::export::scripts::{Portable, Workshop};
use crate::export::sources::{family, is_c, whole};
use crate::judge::{LEMON_FILES, usual_args};
use crate::model::Protocol;
use crate::store::Blob;

const SOURCE: &str = include_str!("adapter.c");
const LINKED: &str = include_str!("linked.c");
const STARTING: &str = include_str!("starting.c");
const SETTINGS: &str = "#include \"settings.h\"\n";
/// By this, an exported checker is known to give no partial marks when it is exported again.
pub const WHOLE_MARKS: &str = "This checker gives full marks or none.";
const MOST_ANSWER_BYTES: u64 = 4 << 20;
const PIPE_BYTES: u64 = 64 << 10;
const WRAP: &str = "-Wl,--wrap=main";

/// Whose protocol the adapter speaks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Host {
    Testlib,
    Kattis,
    Cms,
    Dmoj,
}

/// A C string of the words, each with the adapter's mark after it.
fn word_list<T: AsRef<str>>(words: &[T]) -> String {
    c_string(&String::from_iter(words.iter().map(|it| format!("{}\x1f", it.as_ref()))))
}

fn c_string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(escaped)))
}

/// FNV-1a, as the adapter has it.
fn hash(file: &Blob) -> io::Result<u64> {
    let mut bytes = io::BufReader::new(file.reader()?).bytes();
    bytes.try_fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        Ok((hash ^ u64::from(byte?)).wrapping_mul(0x0100_0000_01b3))
    })
}

impl Stage {
    fn arguments(&self) -> Vec<String> {
        let usual: &[&str] = match self.role {
            Role::Manager => &["{from}", "{to}"],
            _ if self.jury.args.is_some() => &[],
            _ => usual_args(self.jury.protocol),
        };
        let own = |word: &&str| match LEMON_FILES.contains(word) {
            true => format!("{{{word}}}"),
            false => (*word).to_owned(),
        };
        let declared = self.jury.args.iter().flatten().cloned();
        usual.iter().map(own).chain(declared).chain(["{test}".to_owned()]).collect()
    }

    /// Whether it must be told, or gives its score in, the test's own points.
    fn uses_points(&self, gives_shares: bool) -> bool {
        let scores = self.jury.scores;
        let is_absolute = self.jury.protocol == Protocol::Kattis || scores.full_points.is_none();
        (gives_shares && (is_absolute || scores.in_whole_points))
            || self.arguments().iter().any(|it| it == "{points}")
    }
}

impl Referees<'_> {
    /// Whether they are worth building into a manager, to which CMS gives none.
    pub fn has_small_answers(&self) -> bool {
        let sizes = || self.material.tests.iter().map(|it| it.answer.len());
        (1..=MOST_ANSWER_BYTES).contains(&sizes().sum()) && sizes().all(|it| it <= PIPE_BYTES)
    }

    fn stage_row(&self, stage: &Stage, command: &[String]) -> Result<String> {
        let protocol = match stage.jury.protocol {
            Protocol::AnyStatus => "ANY_STATUS".to_owned(),
            Protocol::Controller => return refuse("no other system runs a controller"),
            other => format!("{other:?}").to_uppercase(),
        };
        let scores = stage.jury.scores;
        let switches = [scores.in_whole_points, scores.ignores_scores, self.is_unbuffered(stage)];
        Ok(format!(
            "    {{{protocol}, {}, {}, {}, {}, {}}},\n",
            format!("{:?}", stage.role).to_uppercase(),
            scores.full_points.unwrap_or(0.0),
            switches.map(|it| u8::from(it).to_string()).join(", "),
            c_string(stage.program.crash_sign()),
            word_list(&[command, &stage.arguments()].concat()),
        ))
    }

    /// One row if all tests agree. Otherwise the adapter tells them apart by their inputs.
    fn test_rows(&self, host: Host) -> Result<String> {
        let holds_answers = host == Host::Cms && self.talks() && self.has_small_answers();
        let (problem, gives_shares) = (self.material.problem, self.gives_shares());
        let uses_points = self.stages.iter().any(|it| it.uses_points(gives_shares));
        let facts = Vec::from_iter(problem.tests.iter().enumerate().map(|(index, test)| {
            let points = if uses_points { most_points(problem, index, gives_shares) } else { None };
            let answer = if holds_answers {
                c_string(&whole(&self.material.tests[index].answer))
            } else {
                "0".to_owned()
            };
            let args = format!("{}, {answer}", self.args(test).map(|it| word_list(&it)).join(", "));
            (points.unwrap_or(f64::from(u8::from(!uses_points))), args)
        }));
        let row = |hash: u64, (points, args): &(f64, String)| {
            format!("    {{{hash:#x}ull, {points:?}, {args}}},\n")
        };
        let runs = |it: &(usize, _)| !problem.tests[it.0].setup.is_static;
        let facts = Vec::from_iter(facts.iter().enumerate().filter(runs));
        if facts.iter().all(|it| it.1 == facts[0].1) {
            return Ok(facts.iter().take(1).map(|it| row(0, it.1)).collect());
        }
        let mut rows = BTreeMap::new();
        for (index, own) in facts {
            let (first, known) =
                rows.entry(hash(&self.material.tests[index].input)?).or_insert((index, own));
            // Only the share of a test that has points matters.
            if known.0 == 0.0 {
                *known = own;
            } else if own.0 != 0.0 && own != *known {
                let [first, second] = [*first, index].map(|it| &problem.tests[it].name);
                return refuse(format!(
                    "{first} and {second} have the same input, but another answer, arguments or points for the checker; change one"
                ));
            }
        }
        Ok(rows.into_iter().map(|(hash, (_, own))| row(hash, own)).collect())
    }

    fn source(
        &self,
        host: Host,
        scheme: &Scheme,
        commands: Option<&[Vec<String>]>,
    ) -> Result<Blob> {
        let command = |index: usize| commands.map_or(&[][..], |it| &it[index]);
        let stages =
            self.stages.iter().enumerate().map(|(index, it)| self.stage_row(it, command(index)));
        let settings = format!(
            "#define HOST {}\n#define FILELESS {}\n#define KEEPS_SHARES {}\n\n\
             static const struct stage STAGES[] = {{\n{}}};\n\nstatic const struct test TESTS[] = {{\n{}}};\n",
            format!("{host:?}").to_uppercase(),
            u8::from(commands.is_none() && matches!(host, Host::Cms | Host::Dmoj)),
            u8::from(scheme.keeps_shares),
            stages.collect::<Result<String>>()?,
            self.test_rows(host)?,
        );
        let notice =
            format!("__attribute__((used)) static const char NOTICE[] = \"{WHOLE_MARKS}\";\n");
        let settings = settings + if scheme.keeps_shares { "" } else { &notice };
        let ending = if commands.is_none() { LINKED } else { STARTING };
        Ok(Blob::from_bytes(
            ending.replace("#include \"adapter.c\"\n", &SOURCE.replace(SETTINGS, &settings)),
        ))
    }

    /// The one program with the adapter built into it, if it is in C or C++.
    pub fn linked(&self, host: Host, scheme: &Scheme) -> Result<Option<Portable>> {
        let [stage] = &self.stages[..] else { return Ok(None) };
        let is_wrapped = stage.program.flags.iter().any(|it| it == WRAP);
        if !is_c(&stage.program.source) || is_wrapped || !stage.program.source.data.is_empty() {
            return Ok(None);
        }
        let mut program = stage.program.clone();
        let name = format!("judge_adapter.{}", family(&program.source));
        program.source.files.insert(name.clone(), self.source(host, scheme, None)?);
        program.source.sources.push(name);
        program.flags.push(WRAP.to_owned());
        Ok(Some(program))
    }

    /// A folder whose `build` makes a `run` that speaks the host's protocol.
    pub fn adapted(&self, host: Host, scheme: &Scheme, linking: &str) -> Result<Tree> {
        if let Some(program) = self.linked(host, scheme)? {
            return Ok(program.with_scripts(linking));
        }
        let mut workshop = Workshop::default();
        let commands =
            Vec::from_iter(self.stages.iter().map(|it| workshop.add(&it.program, linking)));
        workshop.tree.add("adapter.c", self.source(host, scheme, Some(&commands))?);
        workshop.build.push(format!("gcc -O2 -std=gnu17 adapter.c {linking} -o run"));
        Ok(workshop.finish())
    }
}
