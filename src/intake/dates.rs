//! Dates in names, written in the locale of the site that made them.

use super::names::words;

/// An abbreviation is the start of one of these.
const MONTHS: [&str; 12] = [
    "january janvier enero janeiro januari januar gennaio ocak",
    "february fevrier febrero fevereiro februari februar febbraio subat",
    "march mars marzo marco maart mrt marz mrz marts mart",
    "april avril abril aprile nisan",
    "may mai mayo maio mei maj maggio mayis",
    "june juin junio junho juni giugno haziran",
    "july juillet julio julho juli luglio temmuz",
    "august aout agosto augustus augusti agustos",
    "september septembre septiembre setiembre setembro settembre eylul",
    "october octobre octubre outubro oktober ottobre ekim",
    "november novembre noviembre novembro kasim",
    "december decembre diciembre dezembro dezember desember dicembre aralik",
];
const MORNING: &str = "am 上午 午前 오전";
const AFTERNOON: &str = "pm 下午 午後 오후";
const FILLERS: &str = "a as at alle de del er h kl las le om st nd rd t th u uhr um uur";

/// How a date of numbers alone is read, unless it starts with the year.
#[derive(Debug, Clone, Copy)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// Runs of digits, and runs of letters.
fn tokens(text: &str) -> Vec<String> {
    let text = words(&text.replace(['年', '月', '日', '년', '월', '일'], " ")).join(" ");
    let letters: Vec<char> = text.replace("a m", "am").replace("p m", "pm").chars().collect();
    let runs = letters.split(|it| *it == ' ');
    let runs = runs.flat_map(|it| it.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    runs.map(String::from_iter).collect()
}

fn is_digits(token: &str) -> bool {
    token.starts_with(|it: char| it.is_ascii_digit())
}

fn is_year(token: &str) -> bool {
    token.len() == 4 && token.starts_with("20")
}

fn month(word: &str) -> Option<u64> {
    let fits = |names: &str| word.len() >= 3 && names.split(' ').any(|it| it.starts_with(word));
    let mut found = (1..).zip(MONTHS).filter(|it| fits(it.1)).map(|it| it.0);
    found.next().filter(|_| found.next().is_none())
}

/// Whether it has a year and other numbers, even if it can't be read.
pub fn looks_like_date(text: &str) -> bool {
    let numbers = || text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers().count() >= 3 && numbers().any(is_year)
}

/// A number that is higher for a later time. A word that is not known might change the time, as
/// `PM` does, so it gives `None`.
pub fn stamp(text: &str, order: Order) -> Option<u64> {
    let among = |list: &str, word: &String| words(list).contains(word);
    let tokens = tokens(text);
    let (mut numbers, mut named_month, mut half_day) = (Vec::new(), None, None);
    for token in &tokens {
        match month(token) {
            _ if is_digits(token) => numbers.push(token.as_str()),
            // The last one, since `mar.` is also a Tuesday.
            Some(month) => named_month = Some(month),
            None if among(MORNING, token) => half_day = Some(0),
            None if among(AFTERNOON, token) => half_day = Some(12),
            // A day of the week comes first.
            None if numbers.is_empty() || among(FILLERS, token) => {}
            None => return None,
        }
    }
    let value = |digits: &str| digits.parse::<u64>().ok();
    let (year, month, day, time) = match (named_month, &numbers[..], order) {
        (Some(month), [year, day, time @ ..], _) if is_year(year) => (year, month, day, time),
        (Some(month), [day, year, time @ ..], _) => (year, month, day, time),
        (None, [year, month, day, time @ ..], _) if is_year(year) => {
            (year, value(month)?, day, time)
        }
        (None, [day, month, year, time @ ..], Order::DayFirst)
        | (None, [month, day, year, time @ ..], Order::MonthFirst) => {
            (year, value(month)?, day, time)
        }
        _ => return None,
    };
    // A colon can't be in a name, so `9:26` may have become `926`.
    let (hour, minute, second) = match *time {
        [] => (0, 0, 0),
        [all] if (3..=4).contains(&all.len()) => (value(all)? / 100, value(all)? % 100, 0),
        [all] if (5..=6).contains(&all.len()) => {
            (value(all)? / 10_000, value(all)? / 100 % 100, value(all)? % 100)
        }
        [hour, minute] => (value(hour)?, value(minute)?, 0),
        [hour, minute, second] => (value(hour)?, value(minute)?, value(second)?),
        _ => return None,
    };
    let hour = half_day.map_or(hour, |start| if hour <= 12 { start + hour % 12 } else { hour });
    let day = value(day)?;
    let is_date = is_year(year) && (1..=12).contains(&month) && (1..=31).contains(&day);
    (is_date && hour < 24 && minute < 60 && second < 60).then_some(())?;
    Some([month, day, hour, minute, second].iter().fold(value(year)?, |all, it| all * 100 + it))
}

/// The orders in which the most of these dates can be read. One site writes all in one way.
pub fn likely_orders(dates: &[&str]) -> Vec<Order> {
    let read = |order| dates.iter().filter(|it| stamp(it, order).is_some()).count();
    let counts = [Order::DayFirst, Order::MonthFirst].map(|order| (order, read(order)));
    let most = counts[0].1.max(counts[1].1);
    counts.iter().filter(|it| it.1 == most).map(|it| it.0).collect()
}

/// The dates from the earliest to the latest, unless that is in doubt.
pub fn sorted<'a>(dates: &[&'a str], orders: &[Order]) -> Option<Vec<&'a str>> {
    if dates.len() < 2 {
        return Some(dates.to_vec());
    }
    let sort = |order: &Order| {
        let stamped = dates.iter().map(|it| Some((stamp(it, *order)?, *it)));
        let mut stamped: Vec<_> = stamped.collect::<Option<_>>()?;
        stamped.sort();
        Some(stamped.into_iter().map(|it| it.1).collect::<Vec<_>>())
    };
    let mut readings = orders.iter().map(sort);
    let first = readings.next()?;
    if readings.all(|it| it == first) { first } else { None }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_locale_gives_the_same_time() {
        for date in [
            "Sep 24, 2024 926 PM",
            "Tuesday, September 24, 2024 9_26\u{202f}PM",
            "24 September, 2024 2126",
            "mar. 24 sept. 2024 à 21 h 26",
            "24 de septiembre de 2024 926 p. m.",
            "24 de set de 2024 21h26",
            "24. Sep. 2024 um 21.26 Uhr",
            "24 Eylül 2024 2126",
            "24-09-2024 2126",
            "2024-09-24T21-26-00",
            "2024年9月24日 下午926",
            "2024년 9월 24일 오후 926",
        ] {
            assert_eq!(stamp(date, Order::DayFirst), Some(20240924212600), "{date}");
        }
        for unknown in ["24 marraskuuta 2024 2126", "24 Sep 2024 926 μμ", "24 jui 2024 2126"] {
            assert_eq!(stamp(unknown, Order::DayFirst), None, "{unknown}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_time_is_read_back(month in 1..=12_u64, day in 1..=31_u64, hour in 0..24_u64, minute in 0..60_u64) {
            let expected = format!("2031{month:02}{day:02}{hour:02}{minute:02}00").parse().ok();
            let time = format!("{}{minute:02} {}M", (hour + 11) % 12 + 1, if hour < 12 { 'A' } else { 'P' });
            for name in MONTHS[month as usize - 1].split(' ') {
                prop_assert_eq!(stamp(&format!("{name} {day}, 2031 {time}"), Order::DayFirst), expected);
            }
            prop_assert_eq!(stamp(&format!("{month}-{day}-2031 {hour}{minute:02}"), Order::MonthFirst), expected);
        }

        #[test]
        fn only_what_has_a_year_is_a_date(text in "(2024|[0-9]{1,22}| |-|PM|sep|\\PC){0,12}") {
            prop_assert!(stamp(&text, Order::DayFirst).is_none_or(|it| it / 10_u64.pow(12) == 20));
        }
    }
}
