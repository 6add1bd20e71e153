//! Samples, side by side where they fit.

use crate::report::evidence::first_lines;
use crate::report::line::{BOLD, DIM, Line};
use crate::units::count;

const MOST_SAMPLES: usize = 20;
const MOST_LINES: usize = 50;
const NARROWEST_INPUT: usize = 20;
const RULE: &str = " │ ";

#[derive(Debug, Clone)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: String,
}

pub fn render(samples: &[Sample], width: usize) -> Vec<Line> {
    let mut blocks: Vec<_> = samples.iter().take(MOST_SAMPLES).map(|it| one(it, width)).collect();
    if samples.len() > MOST_SAMPLES {
        let others = count(samples.len() - MOST_SAMPLES, "more sample");
        blocks.push(vec![Line::new(DIM, format!("… {others}"))]);
    }
    blocks.join(&Line::default())
}

fn one(sample: &Sample, width: usize) -> Vec<Line> {
    let column =
        |label, text| [vec![Line::new(DIM, label)], first_lines(text, MOST_LINES)].concat();
    let (input, answer) = (column("input", &sample.input), column("output", &sample.answer));
    let widest = |lines: &[Line]| lines.iter().map(Line::width).max().unwrap_or(0);
    let left = widest(&input).max(NARROWEST_INPUT);
    let mut lines = vec![Line::new(BOLD, &sample.name)];
    if left + Line::plain(RULE).width() + widest(&answer) > width {
        return [lines, input, answer].concat();
    }
    for row in 0..input.len().max(answer.len()) {
        let cell = |lines: &[Line]| lines.get(row).cloned().unwrap_or_default();
        let line = cell(&input).left_aligned(left).with(DIM, RULE).then(cell(&answer));
        lines.push(line.trimmed_end());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::line::unstyled;

    fn shown(input: &str, width: usize) -> String {
        let sample = Sample { name: "1".into(), input: input.into(), answer: "3\r\n4\r\n".into() };
        unstyled(&render(&[sample], width))
    }

    #[test]
    fn a_wide_sample_is_stacked_and_a_long_one_cut() {
        let wide = "9".repeat(40);
        assert!(shown(&wide, 49).contains(&format!("{wide} │ 3\n")));
        assert_eq!(shown(&wide, 48), format!("1\ninput\n{wide}\noutput\n3\n4\n"));
        assert!(shown(&"1\n".repeat(1000), 80).contains("… 950 more lines"));
    }
}
