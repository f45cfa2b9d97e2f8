//! Files that people take for text, and what to do with them.

use crate::{Error, ErrorKind, Result};

const PDF: &str = "a PDF; convert it to text first, as with `pdftotext FILE.pdf`";
const OLD_OFFICE: &str = "an old or encrypted Office file; convert it to .docx or .csv first, as \
                          with `soffice --convert-to docx FILE`";
const RTF: &str = "an RTF file; convert it first, as with `soffice --convert-to docx FILE`";
const OPEN_DOCUMENT: &str = "an OpenDocument file; convert it to .docx or .csv first, as with \
                             `soffice --convert-to docx FILE`";
const ZIP: &str = "a ZIP archive; unpack it first. If it is a Word file or a book, name it .docx \
                   or .epub; convert a spreadsheet to .csv, and slides to text";
const PACKED: &str = "a compressed file; unpack it first. Only names that end in .gz or .zst are \
                      unpacked";
const IMAGE: &str = "an image; convert it to text first, as with `tesseract FILE OUT`";
const CATALOGUE: &str = "a compiled gettext catalogue; convert it first, as with `msgunfmt \
                         FILE.mo -o FILE.po`";

/// The first bytes of each kind.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", PDF),
    (b"\xd0\xcf\x11\xe0", OLD_OFFICE),
    (b"{\\rtf1", RTF),
    (b"PK\x03\x04", ZIP),
    (b"\x1f\x8b", PACKED),
    (b"\x28\xb5\x2f\xfd", PACKED),
    (b"\xfd7zXZ\0", PACKED),
    (b"BZh91AY&SY", PACKED),
    (b"7z\xbc\xaf\x27\x1c", PACKED),
    (b"Rar!\x1a\x07", PACKED),
    (b"\x89PNG", IMAGE),
    (b"\xff\xd8\xff", IMAGE),
    (b"II*\0", IMAGE),
    (b"MM\0*", IMAGE),
    (b"\xde\x12\x04\x95", CATALOGUE),
    (b"\x95\x04\x12\xde", CATALOGUE),
    (b"%!PS-", "PostScript; convert it first, as with `ps2ascii`"),
    (b"PAR1\x15", "a Parquet file; name it .parquet"),
    (b"\x89LXM", "a saved index or model; name an index .lxm"),
];

/// Refuses bytes of a known kind that is not text, with advice.
pub(super) fn refuse_known(bytes: &[u8]) -> Result<()> {
    let known = SIGNATURES
        .iter()
        .find(|(start, _)| bytes.starts_with(start));
    let Some(&(_, kind)) = known else {
        return Ok(());
    };
    // The first member of an OpenDocument archive is its media type, stored as it is.
    let first_member = bytes.get(30..).unwrap_or_default();
    let is_open_document = first_member.starts_with(b"mimetypeapplication/vnd.oasis");
    let kind = if is_open_document {
        OPEN_DOCUMENT
    } else {
        kind
    };
    let message = format!("this is not text but {kind}");
    Err(Error::new(ErrorKind::Decoding, message))
}
