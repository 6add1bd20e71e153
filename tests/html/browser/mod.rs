//! Real browsers, used as a person would use them.

mod chromium;
mod firefox;

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only so that a browser that hangs can't hang the tests.
const PATIENCE: Duration = Duration::from_secs(300);

/// By their programs' names.
pub const BROWSERS: [&str; 2] = ["chromium", "firefox-esr"];

pub trait Driver {
    fn visit(&mut self, address: &str);
    fn resize(&mut self, width: u32);
    /// Waits for a promise.
    fn evaluate(&mut self, expression: &str) -> Value;
    fn click_at(&mut self, x: i64, y: i64);
    /// Turns the wheel down.
    fn scroll_at(&mut self, x: i64, y: i64);
    fn press(&mut self, key: &str);
    /// Asserts that the page asked for nothing but itself, and that nothing in it failed.
    fn is_quiet(&self) {}
}

pub type Browser = Box<dyn Driver>;

pub fn open(program: &str, page: &Path) -> Browser {
    let mut browser: Browser = match program {
        "chromium" => Box::new(chromium::Chromium::start()),
        _ => Box::new(firefox::Firefox::start(program)),
    };
    browser.show(page);
    browser
}

impl dyn Driver {
    pub fn show(&mut self, page: &Path) {
        self.visit(&format!("file://{}", page.display()));
    }

    /// The text of each visible element that matches, with single spaces.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let found = self.evaluate(&format!(
            "[...document.querySelectorAll({})].filter(it => it.checkVisibility())
                .map(it => (it.innerText ?? it.textContent).replace(/\\s+/g, ' ').trim())",
            json!(selector)
        ));
        serde_json::from_value(found).unwrap()
    }

    /// With the mouse, so that it fails on an element that something covers.
    pub fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "(it => {{
                it.scrollIntoView({{block: 'center', inline: 'center'}});
                const box = it.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
            }})(document.querySelector({}))",
            json!(selector)
        ));
        self.click_at(middle[0].as_i64().unwrap(), middle[1].as_i64().unwrap());
    }

    pub fn write(&mut self, text: &str) {
        text.chars().for_each(|it| self.press(&it.to_string()));
    }

    /// For what a page does in its own time, as after Back.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(condition) != true {
            assert!(start.elapsed() < PATIENCE / 5, "it never came that {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
