//! The standings that PCMS writes as XML. Only their runs are read.

use roxmltree::{Document, Node};

use super::{Request, tell_apart, verdicts};
use crate::model::{Competitor, Contest, ContestRun, Result, Ruling};

fn inside<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |it| it.has_tag_name(name))
}

/// Older files give no run's outcome, so only the count of attempts shows how many did not compile.
fn uncounted(task: Node) -> usize {
    let runs = Vec::from_iter(inside(task, "run"));
    let solved = runs.iter().position(|it| it.attribute("accepted") == Some("yes"));
    let counted = task.attribute("attempts").and_then(|it| it.parse().ok());
    let counted = counted.filter(|_| runs.iter().all(|it| !it.has_attribute("outcome")));
    counted.map_or(0, |it| solved.map_or(runs.len(), |at| at + 1).saturating_sub(it))
}

pub fn read(text: &str, request: &Request) -> Result<Contest> {
    let document = Document::parse(text).map_err(|error| {
        request.fault(Some(error.pos().row as usize), format!("this is not valid XML: {error}"))
    })?;
    let fault = |node: Node, why: String| {
        request.fault(Some(document.text_pos_at(node.range().start).row as usize), why)
    };
    let root = Some(document.root_element()).filter(|it| it.has_tag_name("standings"));
    let Some(top) = root.and_then(|it| inside(it, "contest").next()) else {
        return Err(request.fault(None, "this XML is not the standings of PCMS; give the event feed as JSON, or a CSV of the runs"));
    };
    let own = |node: Node, name| node.attribute(name).unwrap_or_default().to_owned();
    let problems =
        inside(top, "challenge").flat_map(|it| inside(it, "problem")).map(|it| own(it, "alias"));
    let mut contest =
        Contest { title: own(top, "name"), problems: problems.collect(), ..Contest::default() };
    for (contestant, session) in inside(top, "session").enumerate() {
        contest.contestants.push(Competitor {
            name: own(session, "party"),
            id: session.attribute("alias").map(str::to_owned),
        });
        for task in inside(session, "problem") {
            let problem = contest.problems.iter().position(|it| *it == own(task, "alias"));
            let problem = problem.ok_or_else(|| {
                fault(
                    task,
                    "this problem is not in <challenge>; export the standings again".to_owned(),
                )
            })?;
            let mut excused = uncounted(task);
            for run in inside(task, "run") {
                let ruling = verdicts::ruling(
                    run.attribute("outcome").or(run.attribute("accepted")).unwrap_or_default(),
                );
                let ruling = if own(run, "accepted") == "yes" {
                    Ruling::Accepted
                } else if excused > 0 {
                    excused -= 1;
                    Ruling::Excused
                } else {
                    ruling.map_err(|why| fault(run, why))?
                };
                let millis = own(run, "time").parse::<u32>().map_err(|_| {
                    fault(run, "this run has no time; export the standings again".to_owned())
                })?;
                let score = own(run, "score").parse().ok().filter(|it: &f64| it.is_finite());
                let scores = Vec::from_iter(score.map(|it| (String::new(), it)));
                contest.runs.push(ContestRun {
                    contestant,
                    problem,
                    millis: Some(millis.into()),
                    ruling,
                    scores,
                });
            }
        }
    }
    tell_apart(&mut contest.contestants);
    Ok(contest)
}
