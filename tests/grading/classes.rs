use std::io::Write;

use super::{GRADE, small_class};
use crate::support::class::{Class, EVERY_FATE, FIVE_LANGUAGES, Layout, grades_in};
use crate::support::{Scratch, have};

fn zip_class(scratch: &Scratch) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(scratch.path("class.zip")).unwrap());
    let files = walkdir::WalkDir::new(scratch.path("class")).into_iter().map(Result::unwrap);
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(scratch.path("class")).unwrap().to_str().unwrap();
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(file.path()).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_class_in_five_languages_gets_the_grades_it_was_built_to_earn() {
    if !(have("gcc") && have("g++") && have("python3")) {
        return;
    }
    let scratch = Scratch::new();
    let class = Class {
        contestants: 22,
        tests: 3,
        languages: &FIVE_LANGUAGES,
        fates: &EVERY_FATE,
        layout: Layout::FilePerProblem,
    };
    let expected = class.write(scratch.root());
    let graded = scratch.json(GRADE);
    assert_eq!(grades_in(&graded.exits(3).report()), expected);
}

#[test]
fn each_layout_gets_its_grades_zipped_or_not() {
    use Layout::*;
    for layout in
        [FilePerProblem, FolderPerProblem, ByProblem, Moodle, Canvas, Blackboard, Classroom]
    {
        let scratch = Scratch::new();
        let expected = small_class(layout).write(scratch.root());
        zip_class(&scratch);
        for line in [GRADE.to_owned(), GRADE.replace("class", "class.zip")] {
            let graded = scratch.json(&line);
            assert_eq!(grades_in(&graded.exits(0).report()), expected, "{layout:?}: {line}");
            graded.never_says("warning[");
        }
    }
}
