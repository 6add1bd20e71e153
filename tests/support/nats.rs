//! A NATS server of one's own on loopback. The benchmarks use it too.
#![allow(dead_code)]

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A process that is killed when this is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Debian keeps it off an ordinary user's `PATH`.
pub fn program() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    folders.map(|folder| folder.join("nats-server")).find(|path| path.is_file())
}

pub struct Server {
    process: Option<Process>,
    words: Vec<String>,
    pub port: u16,
}

impl Server {
    /// `flags` come after its address and its folder.
    pub fn start(folder: &Path, flags: &str) -> Self {
        // Below the ports that the kernel hands out, so that none takes it during a restart.
        let mut ports = std::iter::repeat_with(|| fastrand::u16(10_000..30_000));
        let port = ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap_or(0);
        let mut words =
            ["-a", "127.0.0.1", "-p", &port.to_string(), "-sd"].map(String::from).to_vec();
        words.push(folder.display().to_string());
        words.extend(flags.split_whitespace().map(String::from));
        let mut server = Self { process: None, words, port };
        server.resume();
        server
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn id(&self) -> u32 {
        self.process.as_ref().map_or(0, |process| process.0.id())
    }

    /// With SIGKILL.
    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn resume(&mut self) {
        let mut command = Command::new(program().expect("nats-server is installed"));
        let child = command.args(&self.words).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.process = Some(Process(child.expect("nats-server starts")));
        until("the server", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
    }
}
