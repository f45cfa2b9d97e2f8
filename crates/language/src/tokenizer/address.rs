//! Web and e-mail addresses.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::is_unspaced;

/// Whether a token is a URL or an e-mail address.
///
/// ```
/// # use lexometry_language::is_address;
/// assert!(is_address("https://example.org/a?b=1") && is_address("desk@example.org") && !is_address("and/or"));
/// ```
pub fn is_address(token: &str) -> bool {
    addresses(token).first() == Some(&(0..token.len()))
}

/// The addresses in a run of text without spaces, in order.
#[inline]
pub(super) fn addresses(text: &str) -> Vec<Range<usize>> {
    const SHORTEST: usize = "a@b.cd".len();
    if text.len() < SHORTEST
        || !(text.contains('@') || text.contains("://") || text.contains("www."))
    {
        return Vec::new();
    }
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    let mut found = Vec::new();
    let mut offset = 0;
    // An address may hold any letters, but in unspaced writing the sentence goes straight on.
    let ends_address = |c: char| is_unspaced(c) || c.is_whitespace() || "«»“”„‘’…—–".contains(c);
    for piece in text.split_inclusive(ends_address) {
        for link in finder.links(piece.trim_end_matches(ends_address)) {
            // Without a scheme, `file.txt/other` would pass.
            if *link.kind() == LinkKind::Email
                || link.as_str().contains("://")
                || link.as_str().starts_with("www.")
            {
                found.push(offset + link.start()..offset + link.end());
            }
        }
        offset += piece.len();
    }
    found
}
