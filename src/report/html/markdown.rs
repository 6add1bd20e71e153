//! A Markdown statement as markup that runs nothing and loads nothing.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag, TagEnd, html};

use super::formula;
use crate::statement::events;

fn is_safe(address: &str) -> bool {
    let address = address.to_ascii_lowercase();
    ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}

/// The page's own headings come first.
fn lowered(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from((level as usize + 2).max(4)).unwrap_or(HeadingLevel::H6)
}

pub fn render(markdown: &str, title: &str) -> String {
    let markdown = markdown.trim_start_matches(['\u{feff}', '\n']);
    let (first, rest) = markdown.split_once('\n').unwrap_or((markdown, ""));
    let repeats_title =
        first.strip_prefix("# ").is_some_and(|it| it.trim().replace('\\', "") == title);
    let mut links_kept = Vec::new();
    let harmless = |event| {
        Some(match event {
            Event::InlineMath(it) => Event::InlineHtml(formula::render(&it, false).into()),
            Event::DisplayMath(it) => Event::InlineHtml(formula::render(&it, true).into()),
            Event::InlineHtml(it) if it.starts_with("<!--") => return None,
            Event::InlineHtml(it) if it.trim_end_matches(['>', '/', ' ']) == "<br" => {
                Event::HardBreak
            }
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                Event::Start(Tag::Heading { level: lowered(level), id, classes, attrs })
            }
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lowered(level))),
            Event::Start(Tag::Image { .. }) => Event::Text("[image] ".into()),
            Event::End(TagEnd::Image) => return None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                links_kept.push(is_safe(dest_url));
                return is_safe(dest_url).then_some(event);
            }
            Event::End(TagEnd::Link) => return links_kept.pop()?.then_some(event),
            other => other,
        })
    };
    let events = events(if repeats_title { rest } else { markdown });
    let mut markup = String::new();
    html::push_html(&mut markup, events.filter_map(harmless));
    markup
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_safe_links_and_no_raw_markup_get_through() {
        let markup = render(
            "# Sum\n<script>a</script>\n\n## In\nvector<int> [a](javascript:b) [c](https://example.org) ![d](e.png)",
            "Sum",
        );
        assert_eq!(
            markup,
            "<pre><code>&lt;script&gt;a&lt;/script&gt;\n</code></pre>\n<h4>In</h4>\n\
             <p>vector&lt;int&gt; a <a href=\"https://example.org\">c</a> [image] d</p>\n"
        );
    }
}
