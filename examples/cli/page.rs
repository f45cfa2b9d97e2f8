//! Self-contained web pages.

use lexometry::base::escape::xml;

/// The colours and layout that all the pages share.
pub const STYLE: &str = include_str!("page.css");

/// A page with a heading, a line below it and a grid of cards. Only `style` and `cards` are markup.
pub fn html(title: &str, subtitle: &str, style: &str, cards: &str) -> String {
    let (title, subtitle) = (xml(title), xml(subtitle));
    format!(
        "<!doctype html>\n<html>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}{style}</style>\n\
         <h1>{title}</h1>\n<p>{subtitle}</p>\n<div class=\"cards\">\n{cards}</div>\n</html>\n"
    )
}

/// One card, with a heading and a remark beside it. Only `body` is markup.
pub fn card(class: &str, heading: &str, remark: &str, body: &str) -> String {
    let (heading, remark) = (xml(heading), xml(remark));
    format!(
        "<section class=\"{class}\"><h2>{heading}<code>{remark}</code></h2>\n{body}</section>\n"
    )
}
