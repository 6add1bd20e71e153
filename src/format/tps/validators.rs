//! The validators that subtasks.json gives each test.

use std::sync::Arc;

use crate::format::manifests::{index_among, program_at};
use crate::format::package::Package;
use crate::format::yaml::Node;
use crate::model::{JuryProgram, Problem, Protocol, TestSetup, Validation};

pub fn load(package: &mut Package, file: &Node, problem: &mut Problem) {
    let mut programs = Vec::new();
    let mut calls = |list: Option<&Node>, subtask: &str| -> Vec<Validation> {
        let call = |node: &Node| {
            let command = node.text(package)?.replace("{subtask}", subtask);
            let mut args = node.split(package, &command)?.into_iter();
            let path = node.locate(
                package,
                &package.root.join("validator"),
                &args.next().unwrap_or_default(),
            )?;
            let validator = index_among(&mut programs, program_at(package, &path));
            Some(Validation { validator, args: args.collect(), ..Validation::default() })
        };
        list.into_iter().flat_map(Node::each).filter_map(call).collect()
    };
    let mut by_test = vec![calls(file.get("global_validators"), ""); problem.tests.len()];
    for group in problem.groups[1..].iter().filter(|it| it.counts) {
        let own = file.get("subtasks").and_then(|it| it.get(&group.name)?.get("validators"));
        for call in [file.get("subtask_sensitive_validators"), own]
            .into_iter()
            .flat_map(|it| calls(it, &group.name))
        {
            group.all_tests().for_each(|test| _ = index_among(&mut by_test[test], call.clone()));
        }
    }
    for (test, calls) in problem.tests.iter_mut().zip(by_test) {
        test.setup = Arc::new(TestSetup { validations: Some(calls), ..TestSetup::default() });
    }
    problem.validators =
        programs.into_iter().map(|it| JuryProgram::new(it, Protocol::Testlib)).collect();
}
