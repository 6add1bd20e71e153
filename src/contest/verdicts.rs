//! Verdicts, as contest systems spell them.

use crate::model::Ruling;
use crate::text::{among, excerpt, key};

const WORDS: [(Ruling, &str); 5] = [
    (Ruling::Accepted, "ac accepted ok correct yes solved passed"),
    (Ruling::Excused, "ce compileerror compilererror compilationerror compilationfailed ctl"),
    (Ruling::Pending, "pending queued judging running testing undefined unknown skip"),
    (Ruling::JudgeError, "je judgeerror judgingerror internalerror ie systemerror fail"),
    (
        Ruling::Rejected,
        "wa wronganswer wrong incorrect rejected no failed partial pa partiallyaccepted \
         tle tl timelimit timelimitexceeded wtl ile il idlenesslimitexceeded \
         mle ml memorylimit memorylimitexceeded ole ol outputlimit outputlimitexceeded \
         rte re runerror runtimeerror pe presentationerror nooutput sv securityviolation",
    ),
];

pub fn ruling(verdict: &str) -> Result<Ruling, String> {
    // Some systems add the test: `Wrong answer on test 3`.
    let word = key(verdict.split(" on ").next().unwrap_or_default());
    let known = WORDS.iter().find(|it| among(it.1, &word)).map(|it| it.0);
    known.or(word.is_empty().then_some(Ruling::Pending)).ok_or_else(|| {
        format!(
            "`{}` is no verdict; write AC, WA, TLE, MLE, OLE, RTE, CE or pending",
            excerpt(verdict.as_bytes(), 60)
        )
    })
}
