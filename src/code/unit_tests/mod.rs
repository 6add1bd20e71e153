//! The tests that a file of unit tests declares, read from its text.

mod calls;
mod java;
mod python;

use std::collections::HashSet;

pub use calls::called_tests;
pub use java::java_classes;
pub use python::python_classes;

/// A class, or with no `path` the top of a file.
#[derive(Debug, Default)]
pub struct TestClass {
    /// Its name, after those of the classes around it.
    pub path: Vec<String>,
    pub bases: Vec<String>,
    /// No framework runs its tests but through a subclass.
    pub is_abstract: bool,
    pub is_disabled: bool,
    pub tests: Vec<TestMethod>,
}

#[derive(Debug, Clone)]
pub struct TestMethod {
    pub name: String,
    pub is_disabled: bool,
}

impl TestClass {
    /// Itself, then those of `all` that it inherits from.
    pub fn lineage<'a>(&'a self, all: &[&'a Self]) -> Vec<&'a Self> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&class) = found.get(next) {
            next += 1;
            for base in &class.bases {
                let base = all.iter().copied().find(|it| it.path.last() == Some(base));
                found
                    .extend(base.filter(|&it| !found.iter().any(|&known| std::ptr::eq(known, it))));
            }
        }
        found
    }

    /// With those that it inherits, and each name once.
    pub fn all_tests(&self, all: &[&Self]) -> Vec<TestMethod> {
        let mut seen = HashSet::new();
        let tests = self.lineage(all).into_iter().flat_map(|it| &it.tests);
        let own = |it: &TestMethod| TestMethod {
            is_disabled: it.is_disabled || self.is_disabled,
            ..it.clone()
        };
        tests.filter(|it| seen.insert(&it.name)).map(own).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(classes: &[TestClass]) -> Vec<String> {
        let all = Vec::from_iter(classes);
        let of = |class: &TestClass| {
            let tests = class.all_tests(&all).into_iter().filter(|it| !it.is_disabled);
            Vec::from_iter(tests.map(|it| [class.path.clone(), vec![it.name]].concat().join(".")))
        };
        classes.iter().filter(|it| !it.is_abstract).flat_map(of).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn python_tests_are_found_among_what_only_looks_like_one(
            noise in prop::collection::vec(prop::sample::select(vec![
                "# def test_no(): pass\n", "x = \"\"\"\ndef test_no():\n\"\"\"\n",
                "@pytest.fixture\ndef test_no(): pass\n", "def helper():\n    def test_no(): pass\n",
                "@pytest.mark.skip(\n  reason='x')\nasync def test_no(): pass\n", "y = [\n1]\n",
            ]), 0..5),
        ) {
            let noise = noise.concat();
            let source = format!(
                "{noise}@pytest.mark.skipif(0,\nreason='')\ndef test_a(): pass\n{noise}\
                 class TestB:\n\tx = (\n1)\n\tdef test_b(self): pass\n{noise}class TestC(m.TestB): pass\n"
            );
            prop_assert_eq!(names(&python_classes(&source)), ["test_a", "TestB.test_b", "TestC.test_b"]);
        }

        #[test]
        fn java_tests_are_found_among_what_only_looks_like_one(
            noise in prop::collection::vec(prop::sample::select(vec![
                "// @Test void no() {}\n", "String s = \"@Test void no() {\";", "@BeforeEach void no() { new A() { }; }",
                "@Test @Disabled(\"x\") void no() {}", "Class<?> c = A.class;", "int[] n = {1};",
            ]), 0..5),
        ) {
            let noise = noise.concat();
            let source = format!(
                "abstract class Base {{ {noise} @org.junit.Test(timeout = 1) public void a() throws E {{ }} }}\
                 class B extends Base<T> {{ {noise} @Nested class C {{ @ParameterizedTest @CsvSource({{\"1\"}}) void c(int x) {{}} }} {noise} }}"
            );
            prop_assert_eq!(names(&java_classes(&source)), ["B.a", "B.C.c"]);
        }

        #[test]
        fn any_text_can_be_searched(source in r#"(class |def |test|TEST|@|[(){}:,."' \né]){0,30}"#) {
            let found = [python_classes(&source), java_classes(&source)];
            prop_assert!(found.iter().flatten().flat_map(|it| &it.tests).all(|it| source.contains(&it.name)));
            prop_assert!(called_tests("a.cpp", &source).len() <= source.matches("TEST").count());
        }
    }
}
