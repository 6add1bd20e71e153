//! gen/GEN: a generator's arguments on each line, and directives among the comments.

use super::plan::{Input, Plan, points};
use crate::format::package::Package;
use crate::format::yaml::Node;
use crate::model::Program;

const DIRECTIVES: [&str; 4] = ["ST", "STNAME", "STDEP", "COPY"];

/// Its name, and the text after it up to any comment.
fn directive(line: &str, allows_space: bool) -> Option<(&str, &str)> {
    let rest = line.strip_prefix('#')?;
    let (name, rest) = if allows_space { rest.trim_start() } else { rest }.split_once(':')?;
    DIRECTIVES.contains(&name).then(|| (name, rest.split('#').next().unwrap_or_default().trim()))
}

/// With no generator, the lines only count the inputs on disk.
pub fn read(package: &mut Package, lines: &[Node], generator: Option<&Program>, plan: &mut Plan) {
    // CMS takes `# ST:` for a directive, and task-maker for one that was commented out.
    let allows_space = lines.iter().all(|it| directive(it.as_str(), false).is_none());
    for line in lines {
        let args = line.as_str().split('#').next().unwrap_or_default().split_whitespace();
        let args = Vec::from_iter(args.map(str::to_owned));
        match (directive(line.as_str(), allows_space), generator) {
            (Some((name, text)), _) => _ = obey(package, line, name, text, plan),
            _ if args.is_empty() => {}
            _ if line.as_str().contains('\0') => {
                _ = line.refuse::<()>(package, "an argument holds a NUL; remove it")
            }
            (None, Some(generator)) => plan.generate(generator, args),
            (None, None) => plan.add(Input::OnDisk),
        }
    }
}

fn obey(package: &mut Package, line: &Node, name: &str, text: &str, plan: &mut Plan) -> Option<()> {
    match name {
        "ST" if plan.subtasks.is_empty() && !plan.inputs.is_empty() => {
            line.refuse::<()>(
                package,
                "the tests above are in no subtask; add `#ST: 0` before them",
            );
            plan.open(package, line, None, None)?;
        }
        "ST" => {
            let points = points(package, line, text);
            plan.open(package, line, None, points)?;
        }
        "STNAME" => plan.name_last(package, line, text)?,
        "STDEP" => {
            let last = plan.last(package, line)?;
            plan.dependencies
                .extend(text.split_whitespace().map(|it| (last, line.clone(), it.to_owned())));
        }
        _ => plan.add(Input::Copied(line.locate(package, &package.root.clone(), text)?)),
    }
    Some(())
}
