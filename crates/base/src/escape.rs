//! Making users' text safe to write into markup, so that it stays text.

/// For XML, HTML and SVG, in content or in a quoted attribute. Control characters that XML 1.0
/// cannot hold become U+FFFD.
///
/// ```
/// assert_eq!(lexometry_base::escape::xml("<b> & \"x\""), "&lt;b&gt; &amp; &quot;x&quot;");
/// ```
pub fn xml(text: &str) -> String {
    let forbidden = |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text).replace(forbidden, "\u{fffd}")
}

/// A string literal for Turtle, with its quotation marks.
///
/// ```
/// assert_eq!(lexometry_base::escape::quoted("a \"b\"\n"), r#""a \"b\"\n""#);
/// ```
pub fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n")
            .replace('\r', "\\r")
    )
}

/// A label for Graphviz DOT, with its quotation marks. Graphviz reads `&lt;` in a label as an
/// entity, so ampersands are escaped too.
pub fn dot(text: &str) -> String {
    quoted(&text.replace('&', "&amp;"))
}

/// A cell of a TSV file, which has no quoting: tabs and line breaks become spaces.
pub fn tsv(text: &str) -> std::borrow::Cow<'_, str> {
    let breaks_row = memchr::memchr3(b'\t', b'\n', b'\r', text.as_bytes()).is_some();
    if breaks_row {
        text.replace(['\t', '\n', '\r'], " ").into()
    } else {
        text.into()
    }
}
