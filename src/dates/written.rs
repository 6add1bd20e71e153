//! A date and a time of day, in the words of any locale.

use jiff::civil::{Date, Time};

use crate::text::{among, words};

/// An abbreviation is the start of one of these.
const MONTHS: [&str; 12] = [
    "january janvier enero janeiro januari januar gennaio ocak января",
    "february fevrier febrero fevereiro februari februar febbraio subat февраля",
    "march mars marzo marco maart mrt marz mrz marts mart марта",
    "april avril abril aprile nisan апреля",
    "may mai mayo maio mei maj maggio mayis мая",
    "june juin junio junho juni giugno haziran июня",
    "july juillet julio julho juli luglio temmuz июля",
    "august aout agosto augustus augusti agustos августа",
    "september septembre septiembre setiembre setembro settembre eylul сентября",
    "october octobre octubre outubro oktober ottobre ekim октября",
    "november novembre noviembre novembro kasim ноября",
    "december decembre diciembre dezembro dezember desember dicembre aralik декабря",
];
const MORNING: &str = "am 上午 午前 오전";
const AFTERNOON: &str = "pm 下午 午後 오후";
const FILLERS: &str = "a as at alle de del er h kl las le om st nd rd t th u uhr um uur в г";
/// Where these languages write a day of the week after the date.
const WEEKDAY_MARKS: [&str; 4] = ["星期", "週", "曜", "요일"];

/// How a date of numbers alone is read, unless it starts with the year.
#[derive(Debug, Clone, Copy)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Written {
    pub date: Date,
    pub time: Option<Time>,
}

/// Runs of digits, and runs of letters.
fn tokens(text: &str) -> Vec<String> {
    let parts = text.split([' ', '(', ')', '（', '）']);
    let parts = parts.filter(|it| !WEEKDAY_MARKS.iter().any(|mark| it.contains(mark)));
    let text = Vec::from_iter(parts).join(" ").replace(['年', '月', '日', '년', '월', '일'], " ");
    let text = words(&text).join(" ");
    let letters: Vec<char> = text.replace("a m", "am").replace("p m", "pm").chars().collect();
    let runs = letters.split(|it| *it == ' ');
    let runs = runs.flat_map(|it| it.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    runs.map(String::from_iter).collect()
}

fn is_year(token: &str) -> bool {
    token.len() == 4 && token.starts_with("20")
}

fn month(word: &str) -> Option<i8> {
    let fits =
        |names: &str| word.chars().count() >= 3 && names.split(' ').any(|it| it.starts_with(word));
    let mut found = (1..).zip(MONTHS).filter(|it| fits(it.1)).map(|it| it.0);
    found.next().filter(|_| found.next().is_none())
}

/// Whether it has a year and other numbers, even if it can't be read.
pub fn looks_like_date(text: &str) -> bool {
    let numbers = || text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
    numbers().count() >= 3 && numbers().any(is_year)
}

/// A colon can't be in a file's name, so `9:26` may have become `926`.
fn time_of_day(numbers: &[&str], half_day: Option<i8>) -> Option<Time> {
    let (hour, minute, second, fraction) = match *numbers {
        [hour] if hour.len() <= 2 && half_day.is_some() => (hour, "0", "0", ""),
        [all] if (3..=4).contains(&all.len()) => {
            let (hour, minute) = all.split_at(all.len() - 2);
            (hour, minute, "0", "")
        }
        [all] if (5..=6).contains(&all.len()) => {
            let (hour, rest) = all.split_at(all.len() - 4);
            (hour, &rest[..2], &rest[2..], "")
        }
        [hour, minute] => (hour, minute, "0", ""),
        [hour, minute, second] => (hour, minute, second, ""),
        [hour, minute, second, fraction] => (hour, minute, second, fraction),
        _ => return None,
    };
    let (hour, minute, second) = (hour.parse().ok()?, minute.parse().ok()?, second.parse().ok()?);
    if (hour, minute, second) == (24, 0, 0) {
        return Some(Time::MAX);
    }
    let hour = half_day.map_or(hour, |start| if hour <= 12 { start + hour % 12 } else { hour });
    Time::new(hour, minute, second, format!("{fraction:0<9.9}").parse().ok()?).ok()
}

impl Written {
    /// A word that is not known might change the time, as `PM` does, so it gives `None`.
    pub fn read(text: &str, order: Order) -> Option<Self> {
        let tokens = tokens(text);
        let is_in = |list: &str, word: &String| words(list).contains(word);
        let (mut numbers, mut named_month, mut half_day) = (Vec::new(), None, None);
        for token in &tokens {
            match month(token) {
                _ if token.starts_with(|it: char| it.is_ascii_digit()) => numbers.push(&**token),
                // The last one, since `mar.` is also a Tuesday.
                Some(month) => named_month = Some(month),
                None if is_in(MORNING, token) => half_day = Some(0),
                None if is_in(AFTERNOON, token) => half_day = Some(12),
                // A day of the week comes first.
                None if numbers.is_empty() || among(FILLERS, token) => {}
                None => return None,
            }
        }
        // No locale writes the month first with dots.
        let first_gap = text.trim_start_matches(|it: char| !it.is_ascii_digit());
        let first_gap = first_gap.chars().find(|it| !it.is_ascii_digit());
        let order = if first_gap == Some('.') { Order::DayFirst } else { order };
        let (year, month, day, time) = match (named_month, &numbers[..], order) {
            (Some(month), [year, day, time @ ..], _) if is_year(year) => (year, month, day, time),
            // As `date` and git write it: `Tue Sep 24 21:26:00 2024`.
            (Some(month), [day, time @ .., year], _)
                if time.len() > 1 && !is_year(time[0]) && is_year(year) =>
            {
                (year, month, day, time)
            }
            (Some(month), [day, year, time @ ..], _) => (year, month, day, time),
            (None, [year, month, day, time @ ..], _) if is_year(year) => {
                (year, month.parse().ok()?, day, time)
            }
            (None, [day, month, year, time @ ..], Order::DayFirst)
            | (None, [month, day, year, time @ ..], Order::MonthFirst) => {
                (year, month.parse().ok()?, day, time)
            }
            _ => return None,
        };
        // A spreadsheet shortens the year. `24-09-25` could start with it, and `Sep 24 21:26` has none.
        let is_short_year = year.len() == 2
            && match named_month {
                Some(_) => first_gap == Some('-'),
                None => matches!(first_gap, Some('.' | '/')),
            };
        let year = match year.parse::<i16>().ok()? {
            short if is_short_year => 2000 + short,
            whole => is_year(year).then_some(whole)?,
        };
        let date = Date::new(year, month, day.parse().ok()?).ok()?;
        let time = if time.is_empty() { None } else { Some(time_of_day(time, half_day)?) };
        Some(Self { date, time })
    }

    /// What it is in all of these orders that can read it. The error holds two readings.
    pub fn surely(text: &str, orders: &[Order]) -> Result<Option<Self>, [Self; 2]> {
        let mut readings = orders.iter().filter_map(|it| Self::read(text, *it));
        match (readings.next(), readings.next()) {
            (Some(one), Some(other)) if one != other => Err([one, other]),
            (only, _) => Ok(only),
        }
    }
}

/// The orders that no date rules out, as one file or site writes all in one way. Where each is
/// ruled out, both are left, so that only a date that needs no order is read.
pub fn likely_orders(dates: &[&str]) -> Vec<Order> {
    let both = [Order::DayFirst, Order::MonthFirst];
    let fits = |order: &Order| {
        let is_read = |date: &str, order: &Order| Written::read(date, *order).is_some();
        dates.iter().all(|date| is_read(date, order) || !both.iter().any(|it| is_read(date, it)))
    };
    let left = Vec::from_iter(both.into_iter().filter(fits));
    if left.is_empty() { both.to_vec() } else { left }
}

#[cfg(test)]
mod tests {
    use jiff::civil::{date, time};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_locale_gives_the_same_time() {
        let expected = Written { date: date(2024, 9, 24), time: Some(time(21, 26, 0, 0)) };
        for text in [
            "Sep 24, 2024 926 PM",
            "Tuesday, September 24, 2024 9_26\u{202f}PM",
            "Tuesday, 24 September 2024, 9:26 PM",
            "24 September, 2024 2126",
            "Tue Sep 24 21:26:00 2024",
            "mar. 24 sept. 2024 à 21 h 26",
            "martes, 24 de septiembre de 2024 926 p. m.",
            "24 de set de 2024 21h26",
            "24. Sep. 2024 um 21.26 Uhr",
            "24 Eylül 2024 2126",
            "вторник, 24 сентября 2024 г., 21:26",
            "24-09-2024 2126",
            "24.09.24 21:26",
            "24-Sep-24 21:26",
            "2024-09-24T21-26-00",
            "2024/9/24 21:26:00.000",
            "2024年9月24日 下午926",
            "2024年 09月 24日(火曜日) 21:26",
            "2024년 9월 24일 오후 926",
        ] {
            assert_eq!(Written::read(text, Order::DayFirst), Some(expected), "{text}");
        }
        for unknown in [
            "24 marraskuuta 2024 2126",
            "24 Sep 2024 926 μμ",
            "24 jui 2024 2126",
            "24-09-25 21:26",
            "Sep 24 21:26",
            "2024-02-30",
        ] {
            assert_eq!(Written::read(unknown, Order::DayFirst), None, "{unknown}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_time_is_read_back(month in 1..=12_i8, day in 1..=28_i8, hour in 0..24_i8, minute in 0..60_i8) {
            let expected = Some(Written { date: date(2031, month, day), time: Some(time(hour, minute, 0, 0)) });
            let time = format!("{}{minute:02} {}M", (hour + 11) % 12 + 1, if hour < 12 { 'A' } else { 'P' });
            for name in MONTHS[month as usize - 1].split(' ') {
                prop_assert_eq!(Written::read(&format!("{name} {day}, 2031 {time}"), Order::DayFirst), expected);
            }
            prop_assert_eq!(Written::read(&format!("{month}-{day}-2031 {hour}{minute:02}"), Order::MonthFirst), expected);
        }

        #[test]
        fn any_text_is_of_this_century_or_no_date(text in "(2024|[0-9]{1,22}| |-|/|:|PM|sep|\\PC){0,12}") {
            prop_assert!(Written::read(&text, Order::DayFirst).is_none_or(|it| it.date.year() / 100 == 20));
        }
    }
}
