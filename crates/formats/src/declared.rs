//! The encodings that files declare for themselves.

use lexometry_base::{Contents, Encoding, Error, ErrorKind, Result, Text};

use crate::Format;

/// How far into a file a declaration is looked for.
const HEAD_BYTES: usize = 16 << 10;

/// The text of a file in this format. A byte-order mark counts first, then the encoding that the
/// caller `named`, then the one that the file declares, and otherwise it is UTF-8.
pub(crate) fn decode(contents: Contents, format: Format, named: Option<Encoding>) -> Result<Text> {
    let encoding = encoding(&contents, format, named)?;
    contents.decode(encoding)
}

/// The encoding that [`decode`] takes for a file that begins with `head`.
pub(crate) fn encoding(
    head: &Contents,
    format: Format,
    named: Option<Encoding>,
) -> Result<Encoding> {
    named.map_or_else(|| Ok(declared(head, format)?.unwrap_or_default()), Ok)
}

fn declared(Contents { name, bytes }: &Contents, format: Format) -> Result<Option<Encoding>> {
    let head =
        || String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let known = |label: &str| {
        let refuse = |error: Error| Error::new(ErrorKind::Decoding, error.message());
        Encoding::declared(label).map_err(|error| refuse(error).in_file(name))
    };
    match format {
        // XML 1.0, appendix F.
        Format::Xml | Format::Tmx | Format::Xliff => match bytes[..] {
            [b'<', 0, b'?', 0, ..] => "utf-16le".parse().map(Some),
            [0, b'<', 0, b'?', ..] => "utf-16be".parse().map(Some),
            _ => in_xml(&head()).map(known).transpose(),
        },
        Format::Vrt => in_xml(&head()).map(known).transpose(),
        // Browsers pass over a label that they do not know.
        Format::Html => {
            let head = head();
            Ok(in_html(&head)
                .or(in_xml(&head))
                .and_then(|label| known(label).ok()))
        }
        Format::Po => in_po(&head()).map(known).transpose(),
        _ => Ok(None),
    }
}

fn in_xml(head: &str) -> Option<&str> {
    let (declaration, _) = head.trim_start().strip_prefix("<?xml")?.split_once("?>")?;
    value_of("encoding", declaration)
}

fn in_html(head: &str) -> Option<&str> {
    let mut pieces = head.split("<!--");
    let first = pieces.next();
    let after_comments = pieces.filter_map(|piece| Some(piece.split_once("-->")?.1));
    let uncommented = first.into_iter().chain(after_comments);
    let mut tags = uncommented.flat_map(|piece| piece.split("<meta").skip(1));
    tags.find_map(|tag| value_of("charset", tag.split_once('>')?.0))
}

/// A template has the placeholder `CHARSET`.
fn in_po(head: &str) -> Option<&str> {
    let (_, field) = head.split_once("content-type:")?;
    value_of("charset", field.lines().next()?).filter(|&label| label != "charset")
}

/// The label in `key=label` or `key = "label"`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (_, after) = text.split_once(key)?;
    let value = after.trim_start().strip_prefix('=')?;
    let value = value.trim_start().trim_start_matches(['"', '\'']);
    value
        .split(|c: char| !c.is_ascii_alphanumeric() && !"-_.:".contains(c))
        .next()
}
