//! A generator's arguments, with other numbers in them.

use fastrand::Rng;

use super::shrink::lower;
use super::table::integer;

/// What comes before the number in `20` or `--n=20`, and that number.
fn number_in(argument: &str) -> Option<(&str, i128)> {
    let (name, number) = argument.split_at(argument.find('=').map_or(0, |at| at + 1));
    Some((name, integer(number)?))
}

/// Each differs in one number, which is nearer to 0 and no nearer than `least`.
pub fn smaller_arguments(args: &[String], index: usize, least: i128) -> Vec<Vec<String>> {
    let Some((name, value)) = number_in(&args[index]) else { return Vec::new() };
    let with = |value: i128| {
        let mut args = args.to_vec();
        args[index] = format!("{name}{value}");
        args
    };
    lower(value).into_iter().filter(|it| it.abs() >= least).map(with).collect()
}

/// Most numbers become smaller, every order of size as likely as another.
pub fn resized_arguments(args: &[String], random: &mut Rng) -> Vec<String> {
    let resize = |argument: &String| {
        let Some((name, value)) = number_in(argument).filter(|_| random.u8(..4) > 0) else {
            return argument.clone();
        };
        let smaller = ((value.abs() + 1) as f64).powf(random.f64()) as i128;
        format!("{name}{}", smaller.min(value.abs()) * value.signum())
    };
    args.iter().map(resize).collect()
}

/// With `bound` for its number, if that is larger.
pub fn raised_argument(argument: &str, bound: i128) -> Option<String> {
    let (name, value) = number_in(argument).filter(|(_, value)| value.abs() < bound)?;
    Some(format!("{name}{}", if value < 0 { -bound } else { bound }))
}
