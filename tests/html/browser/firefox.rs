//! Headless Firefox, driven over Marionette on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use super::{Driver, PATIENCE};

const PREFERENCES: &str =
    r#"user_pref("marionette.port", 0); user_pref("general.smoothScroll", false);"#;

struct Process(Child);

pub struct Firefox {
    connection: BufReader<TcpStream>,
    _process: Process,
    _profile: tempfile::TempDir,
}

impl Firefox {
    pub fn start(program: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new(program);
        command
            .args(["--headless", "--offline", "--marionette", "--no-remote", "--profile"])
            .arg(profile.path());
        command.env("HOME", profile.path()).env("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1");
        let process = Process(
            command.stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn().unwrap(),
        );
        let start = Instant::now();
        let port: u16 = loop {
            let written = fs::read_to_string(profile.path().join("MarionetteActivePort"));
            if let Some(port) = written.ok().and_then(|it| it.trim().parse().ok()) {
                break port;
            }
            assert!(start.elapsed() < PATIENCE, "Firefox should start");
            std::thread::sleep(Duration::from_millis(50));
        };
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut firefox =
            Self { connection: BufReader::new(stream), _process: process, _profile: profile };
        firefox.receive();
        firefox.call("WebDriver:NewSession", json!({}));
        firefox
    }

    /// A message is its length, a colon and its JSON.
    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        let mut message =
            vec![0; str::from_utf8(&length).unwrap().trim_end_matches(':').parse().unwrap()];
        self.connection.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&mut self, command: &str, parameters: Value) -> Value {
        let request = json!([0, 1, command, parameters]).to_string();
        self.connection
            .get_mut()
            .write_all(format!("{}:{request}", request.len()).as_bytes())
            .unwrap();
        let mut answer = self.receive();
        assert!(answer[2].is_null(), "{request}: {answer}");
        answer[3]["value"].take()
    }

    fn act(&mut self, device: &str, actions: Value) {
        self.call(
            "WebDriver:PerformActions",
            json!({"actions": [{"type": device, "id": device, "actions": actions}]}),
        );
    }
}

impl Driver for Firefox {
    fn visit(&mut self, address: &str) {
        for url in ["about:blank", address] {
            self.call("WebDriver:Navigate", json!({"url": url}));
        }
    }

    /// Its window can't be as narrow as a phone, but the page's frame in it can.
    fn resize(&mut self, width: u32) {
        self.call("Marionette:SetContext", json!({"value": "chrome"}));
        self.evaluate(&format!("gBrowser.selectedBrowser.style.maxWidth = '{width}px'"));
        self.call("Marionette:SetContext", json!({"value": "content"}));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call(
            "WebDriver:ExecuteScript",
            json!({"script": format!("return ({expression})"), "args": []}),
        )
    }

    fn click_at(&mut self, x: i64, y: i64) {
        let [down, up] = ["pointerDown", "pointerUp"].map(|it| json!({"type": it, "button": 0}));
        self.act("pointer", json!([{"type": "pointerMove", "x": x, "y": y}, down, up]));
    }

    fn scroll_at(&mut self, x: i64, y: i64) {
        self.act("wheel", json!([{"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": 300}]));
    }

    fn press(&mut self, key: &str) {
        let value = match key {
            "Tab" => "\u{e004}",
            "Enter" => "\u{e006}",
            "Escape" => "\u{e00c}",
            character => character,
        };
        self.act("key", json!(["keyDown", "keyUp"].map(|it| json!({"type": it, "value": value}))));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
