//! Which tier is used, and saying so.

use crate::support::Scratch;
use crate::support::tiers::in_each_tier;

const SUM: &str = r#"#include <stdio.h>
int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b) < 0; }"#;

#[test]
fn every_report_names_the_tier() {
    in_each_tier(Scratch::with_sum, |site| {
        let tier = site.setting.tier;
        site.compile_c("add", SUM);
        let outcome = site.json("run sum add --junit report.xml --markdown report.md");
        outcome.exits(0).verdicts(&["AC"]).says(&format!("sandbox: {tier}"));
        assert_eq!(outcome.report()["sandbox"], tier);
        assert!(site.read("report.xml").contains(&format!(r#"name="sandbox" value="{tier}""#)));
        assert!(site.read("report.md").contains(&format!("Sandbox: `{tier}`")));
    });
}
