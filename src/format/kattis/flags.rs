//! The arguments of the default output validator.

use crate::format::values::quoted;
use crate::model::Comparison;
use crate::text::nearest;

const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// Legacy adds a group's flags to the problem's, and there a later tolerance `may_repeat` one.
pub fn comparison(args: &[String], may_repeat: bool) -> Result<Comparison, String> {
    let mut comparison =
        Comparison { ignore_case: true, allows_rounding: true, ..Comparison::default() };
    let mut args = args.iter().map(String::as_str);
    while let Some(flag) = args.next() {
        let Comparison { absolute_tolerance: absolute, relative_tolerance: relative, .. } =
            &mut comparison;
        let tolerances = match flag {
            "float_tolerance" => vec![absolute, relative],
            "float_absolute_tolerance" => vec![absolute],
            "float_relative_tolerance" => vec![relative],
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.space_sensitive = true;
                continue;
            }
            _ => {
                let help = match nearest(flag, FLAGS) {
                    _ if flag.contains(' ') => "make each word an item of the list".to_owned(),
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "remove it, or add a custom output validator".to_owned(),
                };
                return Err(format!("the default validator has no flag {}; {help}", quoted(flag)));
            }
        };
        let value = args.next().and_then(|it| it.parse::<f64>().ok());
        let value = value.filter(|it| it.is_finite() && *it >= 0.0);
        let value = value.ok_or_else(|| format!("`{flag}` needs a number after it, like 1e-6"))?;
        for tolerance in tolerances {
            if tolerance.replace(value).is_some() && !may_repeat {
                return Err(format!("`{flag}` sets a tolerance a second time; keep one"));
            }
        }
    }
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn flags_mean_the_same_in_any_order(
            chosen in prop::sample::subsequence(vec![0_usize, 1, 3, 4], 0..=4).prop_shuffle(),
            value in 0.0..1.0_f64,
        ) {
            let words = |&flag: &usize| {
                [Some(FLAGS[flag].to_owned()), (flag > 1).then(|| format!("{value:E}"))]
            };
            let args: Vec<_> = chosen.iter().flat_map(words).flatten().collect();
            let found = comparison(&args, false).unwrap();
            prop_assert_eq!(found.ignore_case, !chosen.contains(&0));
            prop_assert_eq!(found.space_sensitive, chosen.contains(&1));
            prop_assert_eq!(found.absolute_tolerance, chosen.contains(&3).then_some(value));
            prop_assert_eq!(found.relative_tolerance, chosen.contains(&4).then_some(value));
            let again = [args, vec!["float_tolerance".into(), "0".into()]].concat();
            prop_assert_eq!(comparison(&again, false).is_err(), chosen.iter().any(|&it| it > 1));
        }
    }
}
