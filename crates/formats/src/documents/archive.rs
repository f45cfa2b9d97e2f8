//! The ZIP archives that Word files and books are.

use std::{
    fmt::Display,
    io::{Cursor, Read, Seek},
};

use lexometry_base::{Error, ErrorKind, Result, Source};
use zip::ZipArchive;

use super::{File, binary::Binary};
use crate::{
    Format, declared,
    markup::{Stretch, Tree, XmlParser, before_last_tag},
};

/// The most bytes that are unpacked from one archive. Pictures are never unpacked.
const MAX_UNPACKED: usize = 256 << 20;

trait Stored: Read + Seek {}

impl<T: Read + Seek> Stored for T {}

pub(super) struct Archive {
    name: String,
    /// What it should be, such as `a DOCX file`.
    kind: &'static str,
    zip: ZipArchive<Box<dyn Stored>>,
    unpacked: usize,
    max_bytes_at_once: usize,
}

impl Archive {
    pub fn open(file: &File, binary: Binary, kind: &'static str) -> Result<Self> {
        let (name, head) = (file.text.name(), binary.head);
        let other_kind = !head.bytes.starts_with(b"PK");
        let other_kind = other_kind.then(|| head.not_a(kind, "it is no ZIP archive"));
        let stored: Box<dyn Stored> = match binary.file {
            Some(file) => Box::new(file),
            None => Box::new(Cursor::new(head.bytes)),
        };
        let refusal = |error| other_kind.unwrap_or_else(|| damaged(name, kind, error));
        Ok(Self {
            name: name.into(),
            kind,
            zip: ZipArchive::new(stored).map_err(refusal)?,
            unpacked: 0,
            max_bytes_at_once: file.options.max_bytes().min(MAX_UNPACKED),
        })
    }

    pub fn has(&self, member: &str) -> bool {
        self.zip.index_for_name(member).is_some()
    }

    /// The error for an archive that is not laid out as it should be.
    pub fn fault(&self, cause: impl Display) -> Error {
        damaged(&self.name, self.kind, cause)
    }

    /// Hands a member in XML or HTML to `read`, a stretch at a time.
    pub fn read(
        &mut self,
        member: &str,
        format: Format,
        mut read: impl FnMut(Stretch) -> Result<()>,
    ) -> Result<()> {
        let (name, kind, max_bytes) = (&self.name, self.kind, self.max_bytes_at_once);
        let unreadable = |cause: &dyn Display| damaged(name, kind, format!("{member}: {cause}"));
        let explained = |error: Error| match error.kind() {
            ErrorKind::Io => unreadable(&error.message()),
            _ => error,
        };
        let within_limit = |bytes: u64| match bytes > MAX_UNPACKED as u64 {
            true => Err(Error::limit("unpacked bytes", MAX_UNPACKED).in_file(name)),
            false => Ok(()),
        };
        let packed = self.zip.by_name(member).map_err(|it| unreadable(&it))?;
        within_limit(packed.size().saturating_add(self.unpacked as u64))?;
        let source = Source::reader(&format!("{name}/{member}"), packed);
        let mut pieces = source.open().map_err(explained)?.max_bytes(max_bytes);
        let encoding = declared::encoding(pieces.head(), format, None)?;
        while let Some(piece) = pieces
            .next_piece(encoding, before_last_tag)
            .map_err(explained)?
        {
            // The size that it states may be false.
            self.unpacked += piece.text.raw().len();
            within_limit(self.unpacked as u64)?;
            read(Stretch {
                text: &piece.text,
                lines_before: piece.start.lines,
                is_last: piece.is_last,
                max_bytes,
            })?;
        }
        Ok(())
    }

    /// A member that describes the others, as a whole.
    pub fn xml(&mut self, member: &str) -> Result<Tree> {
        let (mut parser, mut whole) = (XmlParser::default(), Tree::default());
        self.read(member, Format::Xml, |stretch| {
            parser.parse(stretch, |_, _| false).map(|tree| whole = tree)
        })?;
        Ok(whole)
    }
}

fn damaged(file: &str, kind: &str, cause: impl Display) -> Error {
    Error::syntax(format!("this is not {kind}, or it is damaged: {cause}")).in_file(file)
}

/// Gives the document the text of the first element of each of some names, as an attribute with
/// the name beside it.
pub(super) fn describe(file: &mut File, metadata: &Tree, names: &[(&str, &str)]) {
    for (element, attribute) in names {
        let first = metadata.root().find_all(element).next();
        let value = first.map(|it| it.content()).unwrap_or_default();
        file.document().set_attribute(attribute, &value);
    }
}

/// The member that a relative address in the member `from` leads to.
pub(super) fn resolve(from: &str, address: &str) -> String {
    let address =
        percent_encoding::percent_decode_str(address.split('#').next().unwrap_or_default());
    let address = address.decode_utf8_lossy();
    let mut path: Vec<_> = from
        .split('/')
        .filter(|_| !address.starts_with('/'))
        .collect();
    path.pop();
    for step in address.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
