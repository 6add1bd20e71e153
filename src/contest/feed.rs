//! A CLICS event feed, as DOMjudge and the ICPC's tools write it, in its forms since 2020.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Request, tell_apart, verdicts};
use crate::dates::clock_millis;
use crate::model::{
    Code, Competitor, Contest, ContestRun, FULL_SCORE, Finding, Result, Rules, Ruling,
};
use crate::text::natural_order;
use crate::units::count;

#[derive(Deserialize)]
struct Notification {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    id: Value,
    /// Only in the oldest form.
    op: Option<String>,
    #[serde(default)]
    data: Value,
}

/// An object as it last was, with the lines that first and last told of it.
struct Object {
    first: usize,
    line: usize,
    data: Value,
}

/// By type, then by id.
#[derive(Default)]
struct State(HashMap<String, HashMap<String, Object>>);

const READ: [&str; 7] =
    ["contest", "judgement-types", "problems", "groups", "teams", "submissions", "judgements"];

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub fn is_feed(text: &str) -> bool {
    text.trim_start()
        .lines()
        .next()
        .is_some_and(|it| serde_json::from_str::<Notification>(it).is_ok())
}

impl State {
    fn update(&mut self, Notification { kind, id, op, data }: Notification, line: usize) {
        let kind = if kind == "contests" { "contest" } else { &kind };
        if !READ.contains(&kind) {
            return;
        }
        let objects = self.0.entry(kind.to_owned()).or_default();
        let own_id =
            |data: &Value| if kind == "contest" { String::new() } else { text_of(&data["id"]) };
        match data {
            Value::Array(all) => {
                let each = all.into_iter().enumerate();
                *objects = each
                    .map(|(first, data)| (own_id(&data), Object { first, line, data }))
                    .collect();
            }
            Value::Null => drop(objects.remove(&text_of(&id))),
            data if op.as_deref() == Some("delete") => drop(objects.remove(&own_id(&data))),
            data => {
                // Past any place in a list that came whole.
                let first =
                    objects.get(&own_id(&data)).map_or(line + u32::MAX as usize, |it| it.first);
                objects.insert(own_id(&data), Object { first, line, data });
            }
        }
    }

    fn get(&self, kind: &str, id: &Value) -> &Value {
        self.0.get(kind).and_then(|it| it.get(&text_of(id))).map_or(&Value::Null, |it| &it.data)
    }

    /// In the order in which they first came.
    fn all(&self, kind: &str) -> Vec<&Object> {
        let mut all = Vec::from_iter(self.0.get(kind).into_iter().flat_map(HashMap::values));
        all.sort_by_key(|it| it.first);
        all
    }

    fn is_hidden(&self, team: &Value) -> bool {
        let mut groups = team["group_ids"].as_array().into_iter().flatten();
        team["hidden"] == true || groups.any(|it| self.get("groups", it)["hidden"] == true)
    }

    fn ruling(&self, judgement: &Value) -> Result<Ruling, String> {
        let id = &judgement["judgement_type_id"];
        let kind = self.get("judgement-types", id);
        Ok(match (kind["solved"].as_bool(), kind["penalty"].as_bool()) {
            (Some(true), _) => Ruling::Accepted,
            _ if id == "JE" => Ruling::JudgeError,
            (_, Some(true)) => Ruling::Rejected,
            (_, Some(false)) => Ruling::Excused,
            _ => verdicts::ruling(&text_of(id))?,
        })
    }
}

fn places(objects: &[&Object]) -> HashMap<String, usize> {
    objects.iter().map(|it| text_of(&it.data["id"])).zip(0..).collect()
}

pub fn read(text: &str, request: &Request, findings: &mut Vec<Finding>) -> Result<Contest> {
    let mut state = State::default();
    for (line, json) in (1..).zip(text.lines()).filter(|it| !it.1.trim().is_empty()) {
        let unread = |error| {
            request.fault(
                Some(line),
                format!(
                    "this line is no event ({error}); download the feed again, or remove the line"
                ),
            )
        };
        state.update(serde_json::from_str(json).map_err(unread)?, line);
    }
    let first_of = |data: &Value, fields: &[&str]| {
        fields.iter().map(|it| text_of(&data[it])).find(|it| !it.is_empty()).unwrap_or_default()
    };
    let label = |it: &Object| first_of(&it.data, &["label", "id"]);
    let (mut problems, mut teams) = (state.all("problems"), state.all("teams"));
    problems.sort_by(|a, b| {
        a.data["ordinal"]
            .as_i64()
            .cmp(&b.data["ordinal"].as_i64())
            .then_with(|| natural_order(&label(a), &label(b)))
    });
    teams.retain(|it| !state.is_hidden(&it.data));
    let (problem_places, team_places) = (places(&problems), places(&teams));
    // Of a submission that was judged again, the last verdict stands.
    let is_current = |it: &&Value| {
        it["current"] != false && it["valid"] != false && !it["judgement_type_id"].is_null()
    };
    let judgements = state.all("judgements").into_iter().map(|it| &it.data).filter(is_current);
    let judgements =
        HashMap::<_, _>::from_iter(judgements.map(|it| (text_of(&it["submission_id"]), it)));
    let (mut runs, mut ownerless) = (Vec::new(), 0);
    for Object { line, data, .. } in state.all("submissions") {
        let place =
            |places: &HashMap<String, usize>, field| places.get(&text_of(&data[field])).copied();
        let (Some(contestant), Some(problem)) =
            (place(&team_places, "team_id"), place(&problem_places, "problem_id"))
        else {
            ownerless += usize::from(!state.is_hidden(state.get("teams", &data["team_id"])));
            continue;
        };
        let millis = data["contest_time"].as_str().and_then(clock_millis);
        let millis = millis.ok_or_else(|| {
            request
                .fault(Some(*line), "this submission has no contest_time like 1:02:03; correct it")
        })?;
        let judgement = judgements.get(&text_of(&data["id"]));
        let ruling = judgement
            .map_or(Ok(Ruling::Pending), |it| state.ruling(it))
            .map_err(|why| request.fault(Some(*line), why))?;
        let score = judgement
            .and_then(|it| it["score"].as_f64())
            .or((ruling == Ruling::Accepted).then_some(FULL_SCORE));
        runs.push(ContestRun {
            contestant,
            problem,
            millis: Some(millis),
            ruling,
            scores: Vec::from_iter(score.map(|it| (String::new(), it))),
        });
    }
    let message =
        format!("left out: {} whose team or problem is not in the feed", count(ownerless, "run"));
    findings.extend(
        (ownerless > 0).then(|| Finding::warning(Code::UncountedRuns, message).at(request.path)),
    );
    let competitor = |it: &&Object| Competitor {
        name: first_of(&it.data, &["display_name", "name", "id"]),
        id: Some(text_of(&it.data["id"])),
    };
    let mut contestants = Vec::from_iter(teams.iter().map(competitor));
    tell_apart(&mut contestants);
    let contest = state.get("contest", &Value::Null);
    let length = |field: &str| clock_millis(&text_of(&contest[field]));
    Ok(Contest {
        title: first_of(contest, &["formal_name", "name"]),
        problems: problems.into_iter().map(label).collect(),
        contestants,
        runs,
        rules: (contest["scoreboard_type"] == "score").then_some(Rules::Ioi),
        penalty_minutes: length("penalty_time").and_then(|it| u64::try_from(it / 60_000).ok()),
        duration_ms: length("duration"),
    })
}
