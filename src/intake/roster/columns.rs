//! What each column of a roster holds.

use crate::text::{among, is_number, key, words};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Column {
    Name,
    First,
    Last,
    /// With its heading.
    Id(String),
    Team,
    Other,
}

const NAMES: &str = "name names fullname student students studentname contestant contestants \
    participant displayname sortablename lastfirst lastnamefirstname team teamname \
    vollstandigername nomcomplet nombrecompleto 姓名 氏名 фио";
const FIRST: &str =
    "first firstname firstnames givenname givennames forename vorname prenom nombre nome voornaam";
const LAST: &str = "last lastname surname familyname nachname familienname nom nomdefamille \
    apellido apellidos cognome sobrenome achternaam";
const IDS: &str = "id ids identifier login username user email mail github netid uid sid \
    identifiant identificador orgdefinedid userid studentid loginid matrikelnummer matricula kennung benutzername usuario gebruikersnaam courriel correo 学号";
const NUMBERS: &str =
    "nomdutilisateur studentnumber studentno idnumber number matriculationnumber rollnumber rollno";

const TEAMS: &str = "team teams teamname group groups groupname gruppe gruppen groupe groupes \
    grupo grupos gruppo groep grupp equipe equipo";

pub fn by_heading(heading: &str) -> Column {
    let (whole, words) = (key(heading), words(heading));
    // An address such as `mail@…` or a name such as `user-1` is no heading.
    let is_label =
        !heading.contains('@') && !heading.contains(char::is_numeric) && words.len() <= 4;
    let is_group = words.iter().any(|it| among("section group course assignment", it));
    let names_id =
        among(IDS, &whole) || among(NUMBERS, &whole) || words.iter().any(|it| among(IDS, it));
    match &*whole {
        word if among(NAMES, word) => Column::Name,
        word if among(FIRST, word) => Column::First,
        word if among(LAST, word) => Column::Last,
        _ if is_label && names_id && !is_group => Column::Id(heading.to_owned()),
        _ => Column::Other,
    }
}

/// `Team Red` passes too, so this can't tell which row has the headings.
pub fn names_teams(heading: &str) -> bool {
    let words = words(heading);
    words.iter().any(|it| among(TEAMS, it)) && !words.iter().any(|it| it == "id")
}

/// For a roster with no headings.
pub fn by_content(rows: &[&[String]]) -> Vec<Column> {
    let width = rows.iter().map(|it| it.len()).max().unwrap_or(0);
    let mut columns: Vec<Column> = Vec::new();
    for at in 0..width {
        let cells = || rows.iter().filter_map(|it| it.get(at)).filter(|it| !it.is_empty());
        let mostly = |test: &dyn Fn(&str) -> bool| {
            cells().filter(|it| test(it)).count() * 2 > cells().count()
        };
        let is_code = |it: &str| it.contains(char::is_numeric) && !it.contains(' ');
        let is_word =
            |it: &str| !it.contains(char::is_numeric) && !it.starts_with(char::is_lowercase);
        let ids = columns.iter().filter(|it| matches!(it, Column::Id(_))).count();
        let id = Column::Id(if ids == 0 { "Id".to_owned() } else { format!("Id {}", ids + 1) });
        let has_name = columns.iter().any(|it| matches!(it, Column::Name | Column::Last));
        let column = match () {
            () if cells().next().is_none() => Column::Other,
            () if mostly(&|it| it.contains('@')) => Column::Id("Email".to_owned()),
            () if mostly(&is_number) => id,
            () if !has_name => Column::Name,
            // `Last, First` with no quotes around it.
            () if columns.last() == Some(&Column::Name) && mostly(&is_word) => {
                columns[at - 1] = Column::Last;
                Column::First
            }
            () if mostly(&is_code) || mostly(&|it| !it.contains(' ')) => id,
            () => Column::Other,
        };
        columns.push(column);
    }
    columns
}
