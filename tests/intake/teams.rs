//! Work that counts for several people, and ids that may be a team's.

use super::*;

const WORKSHEET: &str = "Identifier,Full name,Group,Grade\n\
                         Participant 12,Student One,Team Blue,\n\
                         Participant 13,Student Two,Team Red,\n\
                         Participant 14,Student Three,Team Red,\n";
const MOODLE: [&str; 2] =
    ["Team Blue_13_assignsubmission_file/sum.sh", "Team Red_12_assignsubmission_file/sum.sh"];

fn with_roster(files: &[&str], roster: &str) -> Outcome {
    let scratch = class(files);
    scratch.write("names.csv", roster);
    dry(&scratch, "class --problem sum --roster names.csv")
}

#[test]
fn each_member_gets_the_mark_of_one_judging_and_is_no_copier() {
    let scratch = Scratch::with_sum();
    scratch.sh(&format!("class/{}", MOODLE[0]), "echo 0").write("names.csv", WORKSHEET);
    scratch.sh(&format!("class/{}", MOODLE[1]), ADD);
    let line = "grade class --problem sum --roster names.csv";
    let outcome = scratch.json(&format!("{line} --no-cache --csv out.csv"));
    outcome.exits(0).has_warnings(&[]).finds("identical", &[]);
    assert_eq!(outcome.report()["results"][1]["tests"], outcome.report()["results"][2]["tests"]);
    let expected = [
        "Student One,Participant 12,0,0,team: Team Blue",
        "Student Two,Participant 13,100,100,team: Team Red",
        "Student Three,Participant 14,100,100,team: Team Red",
    ];
    assert_eq!(scratch.read("out.csv").lines().skip(1).collect::<Vec<_>>(), expected);
    scratch.json(&format!("{line} --shard 2/2")).has_rows(&["Student Two", "Student Three"]);
    scratch.json(&format!("{line} --contestant 'Student Three'")).verdicts(&["AC"]);
}

#[test]
fn teams_are_found_on_every_site() {
    let canvas = "name,canvas_user_id,group_name,canvas_group_id\n\
                  Student One,112,Team_1,113\nStudent Two,113,Team_2,112\nStudent Three,114,Team_2,112";
    let german = WORKSHEET
        .replace("Identifier,Full name,Group", "ID,Vollständiger Name,Gruppe")
        .replace("Participant ", "Teilnehmer/in");
    let by_team = "Team,Name\nTeam Blue,Student One\nTeam Red,Student Two\nTeam Red,Student Three";
    let ungrouped = WORKSHEET.replace("Team Blue", "Default group");
    let numbered = WORKSHEET.replace("Team Blue", "13").replace("Team Red", "12");
    let attempt = "attempt_2026-03-09-10-00-00_sum.py";
    for (files, roster) in [
        (MOODLE, &*german),
        (["13_13_assignsubmission_file/a.py", "12_40_assignsubmission_file/a.py"], &numbered),
        (["Default group_assignsubmission_file/sum.py", MOODLE[1]], &ungrouped),
        (["team_1_112_500_sum.py", "team_2_LATE_114_501_sum.py"], canvas),
        ([&format!("HW_Team Blue_{attempt}"), &format!("HW_Team Red_{attempt}")], WORKSHEET),
        (
            [
                "13-7 - Team Blue - Sep 24, 2024 926 PM/sum.py",
                "12-7 - Team Red - Student Two - Sep 24, 2024 926 PM/sum.py",
            ],
            WORKSHEET,
        ),
        (["team-blue/sum.py", "team-red/sum.py"], by_team),
    ] {
        with_roster(&files, roster).has_warnings(&[]).has_entries(&[
            &format!("Student One | sum | {}", files[0]),
            &format!("Student Three | sum | {}", files[1]),
            &format!("Student Two | sum | {}", files[1]),
        ]);
    }
}

#[test]
fn a_gradescope_team_needs_no_roster() {
    let metadata = "submission_1:\n  :submitters:\n  - :name: Student One\n  - :name: Student Two";
    let scratch = class_of(&[("submission_metadata.yml", metadata)]);
    scratch.sh("class/submission_1/sum.sh", ADD);
    let outcome = scratch.json("grade class --problem sum");
    outcome.has_rows(&["Student One", "Student Two"]).verdicts(&["AC", "AC"]);
    outcome.has_warnings(&[]).finds("identical", &[]);
}

#[test]
fn the_last_upload_by_any_member_counts_in_brightspace() {
    let files = [
        "12-7 - Team Red - Student Two - Sep 24, 2024 926 PM/sum.py",
        "12-7 - Team Red - Student Three - Sep 25, 2024 926 PM/sum.py",
    ];
    found(&files, ONE).has_entries(&[&format!("Team Red | sum | {}", files[1])]);
}

#[test]
fn an_id_whose_name_fits_no_row_is_never_believed_in_silence() {
    let roster = "Identifier,Full name\nParticipant 12,Student One\nParticipant 13,Student Two\n\
                  Participant 14,Student Three\n";
    let doubt = "unconfirmed-id | - | names.csv";
    with_roster(&MOODLE, roster).has_warnings(&[doubt, doubt]).has_entries(&[
        &format!("Team Blue | sum | {}", MOODLE[0]),
        &format!("Team Red | sum | {}", MOODLE[1]),
    ]);
    with_roster(&MOODLE, "Identifier\nParticipant 12\nParticipant 13\n").has_warnings(&[doubt]);
    let listed = ["Student One", "Student Two", "Student Three"];
    with_roster(&["teamred_13_500_sum.py"], roster).has_rows(&listed).has_warnings(&[doubt]);

    let named = |names: [&str; 3]| {
        let files = names.map(|it| format!("{it}_assignsubmission_file/sum.py"));
        with_roster(&files.each_ref().map(String::as_str), roster)
    };
    named(["Student One_12", "Student M. Two_13", "Nickname_14"])
        .has_rows(&listed)
        .has_warnings(&[doubt]);
    named(["Participant_12", "Participant_13", "Participant_14"])
        .has_rows(&listed)
        .has_warnings(&[]);
}

#[test]
fn a_group_is_no_team_where_its_members_have_their_own_work() {
    let roster = "Name,Group\nStudent One,A\nStudent Two,A\nStudent Three,A\n";
    let doubt = ["roster-ambiguous | - | names.csv"];
    with_roster(&["Student One.py", "Student Two.py", "a.py"], roster)
        .has_warnings(&doubt)
        .has_rows(&["Student One", "Student Two", "Student Three", "a"]);
    with_roster(&["Student One.py", "a.py"], roster).has_warnings(&doubt).has_entries(&[
        "Student One | sum | Student One.py",
        "Student Three | sum | a.py",
        "Student Two | sum | a.py",
    ]);
}

#[test]
fn someone_in_two_teams_gets_neither_mark() {
    let roster = "Name,Id,Team\nStudent One,1,Red\nStudent One,1,Blue\nStudent Two,2,Red\n";
    let outcome = with_roster(&["red.py", "blue.py"], roster);
    outcome.has_entries(&["Student Two | sum | red.py"]).says("in another team");
}

#[test]
fn a_contests_list_of_teams_keeps_their_names() {
    with_roster(&["t1/sum.py"], "Team,Name,Login\nRed,Student One,t1\nBlue,Student Two,t2\n")
        .has_rows(&["Red", "Blue"])
        .has_entries(&["Red | sum | t1/sum.py"]);
}
