use super::browser;
use crate::support::programs::LANGUAGES;
use crate::support::{Scratch, have};

const MARKUP: &str = "<img src=x onerror=alert(1)><script>";

#[test]
fn a_pair_is_opened_by_keyboard_and_shows_nobody_else() {
    if !have("chromium") {
        return;
    }
    let scratch = Scratch::new();
    for (name, seed) in
        [("ada", 1), (MARKUP, 1), ("third", 2), ("fourth", 2), ("fifth", 3), ("sixth", 4)]
    {
        let remark = if seed == 1 { format!("// </pre>{MARKUP}\n") } else { String::new() };
        scratch.write(
            format!("class/{name}.c"),
            LANGUAGES[0].program(seed, 3, name == "third") + &remark,
        );
    }
    scratch.judge("similar class --html page.html").exits(0);
    let mut page = browser::open("chromium", &scratch.path("page.html"));
    assert_eq!(page.texts(".pairs tbody td:nth-child(2)"), [MARKUP, "fourth"]);
    assert_eq!(page.texts(".histogram li").len(), 20);
    assert!(page.texts(".comparison").is_empty());

    let follow = |page: &mut browser::Browser, address: &str| {
        let is_there = format!("document.activeElement.hash === '{address}'");
        assert!(
            (0..20).any(|_| {
                page.press("Tab");
                page.evaluate(&is_there) == true
            }),
            "{address}"
        );
        page.press("Enter");
        page.wait_until(&format!("location.hash === '{address}'"));
    };
    follow(&mut page, "#pair-1");
    assert_eq!(page.texts("h1"), [format!("{MARKUP} and ada")]);
    follow(&mut page, "#pair-1-1-1");
    let shown = page.texts("body").concat();
    assert!(
        shown.contains(&format!("// </pre>{MARKUP}")) && shown.contains("statements are the same")
    );
    assert!(["third", "fourth", "fifth"].iter().all(|it| !shown.contains(it)));
    assert_eq!(page.evaluate("document.querySelectorAll('img, script').length"), 2);
    page.resize(360);
    assert_eq!(page.evaluate("document.documentElement.scrollWidth <= 360"), true);
    page.evaluate("location.hash = 'row-1'");
    assert_eq!(page.texts("h1"), ["Similar hand-ins"]);
    page.is_quiet();
}
