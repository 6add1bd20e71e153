//! Problems and programs made of `sh` scripts, which need no toolchain.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde_json::Value;

use super::{Outcome, Scratch, strings};

pub const ADD: &str = "read a b; echo $((a + b))";
pub const SPIN: &str = "while :; do :; done";

/// Each entry's content, inode and time of change, so that even a rewrite of the same bytes shows.
pub type Snapshot = BTreeMap<PathBuf, (Vec<u8>, u64, i64, i64)>;

impl Scratch {
    pub fn sh(&self, name: &str, body: &str) -> &Self {
        self.write_executable(name, format!("#!/bin/sh\n{body}\n"))
    }

    pub fn snapshot(&self, folder: &str) -> Snapshot {
        let describe = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
            let entry = entry.unwrap();
            let file = std::fs::symlink_metadata(entry.path()).unwrap();
            let content = std::fs::read(entry.path());
            let name = entry.path().strip_prefix(self.root()).unwrap().to_owned();
            (name, (content.unwrap_or_default(), file.ino(), file.mtime(), file.mtime_nsec()))
        };
        walkdir::WalkDir::new(self.path(folder)).into_iter().map(describe).collect()
    }
}

impl Outcome {
    #[track_caller]
    pub fn first_result(&self) -> Value {
        self.report()["results"][0].clone()
    }

    /// Asserts the verdict of each test of the first result.
    #[track_caller]
    pub fn marks(&self, expected: &[&str]) -> &Self {
        assert_eq!(strings(&self.first_result()["tests"], "verdict"), expected, "{}", self.text());
        self
    }

    /// Asserts the first result's score.
    #[track_caller]
    pub fn scores(&self, expected: Option<f64>) -> &Self {
        assert_eq!(self.first_result()["score"].as_f64(), expected, "{}", self.text());
        self
    }

    /// Asserts that the findings with this code are for these paths, each given by its end.
    #[track_caller]
    pub fn finds(&self, code: &str, paths: &[&str]) -> &Self {
        let report = self.report();
        let all = report["findings"].as_array().unwrap().iter();
        let found = strings(&all.filter(|it| it["code"] == code).cloned().collect(), "path");
        let fits = |(found, path): (&String, &&str)| found.ends_with(path);
        let same = found.len() == paths.len() && found.iter().zip(paths).all(fits);
        assert!(same, "{code} is for {found:?}, not {paths:?}:\n{}", self.text());
        self
    }
}
