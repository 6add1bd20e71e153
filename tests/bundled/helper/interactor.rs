use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::probe;
use crate::support::{Outcome, Scratch};

fn start(scratch: &Scratch, steps: &str, stdout: impl Into<Stdio>) -> Child {
    let mut command = probe(scratch.write("input", ""), &format!("interact {steps}"));
    command.args(["input", "tout"]).stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn each_message_is_answered_before_the_next_arrives() {
    let scratch = Scratch::new();
    let mut interactor = start(&scratch, "token line token", Stdio::piped());
    let mut stdin = interactor.stdin.take().unwrap();
    let stdout = BufReader::new(interactor.stdout.take().unwrap());
    // Read on a thread, so that a deadlock fails the test instead of hanging it.
    let (sender, replies) = mpsc::channel();
    std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    let reply = || replies.recv_timeout(Duration::from_secs(60));

    for message in ["one\n", "two words\n", "three "] {
        stdin.write_all(message.as_bytes()).unwrap();
        assert_eq!(reply().unwrap(), message.trim_end());
    }
    assert_eq!(reply(), Err(mpsc::RecvTimeoutError::Disconnected));
    assert!(interactor.wait().unwrap().success());
    assert_eq!(scratch.read("tout"), "one\ntwo words\nthree\n");
}

#[test]
fn a_contestant_who_leaves_early_is_wrong() {
    let scratch = Scratch::new();
    let (_, unread) = io::pipe().unwrap();
    let mut interactor = start(&scratch, "token token", unread);
    interactor.stdin.take().unwrap().write_all(b"one\n").unwrap();
    let outcome = Outcome::from(interactor.wait_with_output().unwrap());
    outcome.exits(1).says("expected x, found the end of the output");
}
