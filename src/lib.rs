//! A batch grader for programming problems. `docs/architecture.md` maps the modules.
// Some of what workers need lies in the layers below them.
#![cfg_attr(not(feature = "nats"), allow(dead_code, unused_imports))]

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("judge runs on x86-64 and AArch64 Linux; on Windows use WSL2, on macOS a container");

mod archive;
mod batch;
mod cli;
mod code;
mod compare;
mod contest;
mod ctd;
mod dates;
mod diagnostic;
mod digest;
mod exec;
mod export;
mod format;
mod intake;
mod judge;
mod language;
mod marks;
mod model;
mod mutation;
mod print;
#[cfg(feature = "nats")]
mod remote;
mod report;
mod sandbox;
mod score;
mod shape;
mod sheet;
mod similar;
mod statement;
mod store;
mod task;
mod text;
mod threads;
mod tools;
mod units;
mod upload;

pub fn main() -> std::process::ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == sandbox::INIT_ARGUMENT) {
        return sandbox::run_init();
    }
    cli::main()
}

/// For every property test, so that each run tries the same cases.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, ..Default::default() }
}
