//! The ZIP archives that Word files and books are.

use std::io::{Cursor, Read};

use lexometry_base::{Contents, Error, Result, Text};
use zip::ZipArchive;

use crate::{
    Format, declared,
    markup::{Tree, parse_xml},
};

/// The most bytes that are unpacked from one archive. Pictures are never unpacked.
const MAX_UNPACKED: u64 = 256 << 20;

pub(super) struct Archive<'a> {
    contents: &'a Contents,
    /// What it should be, such as `a DOCX file`.
    kind: &'static str,
    zip: ZipArchive<Cursor<&'a [u8]>>,
    unpacked: u64,
}

impl<'a> Archive<'a> {
    pub fn open(contents: &'a Contents, kind: &'static str) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(&contents.bytes[..]));
        let zip = zip.map_err(|error| match contents.bytes.starts_with(b"PK") {
            true => damaged(contents, kind, error),
            false => contents.not_a(kind, error),
        })?;
        Ok(Self {
            contents,
            kind,
            zip,
            unpacked: 0,
        })
    }

    pub fn has(&self, member: &str) -> bool {
        self.zip.index_for_name(member).is_some()
    }

    /// The error for an archive that is not laid out as it should be.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        damaged(self.contents, self.kind, cause)
    }

    pub fn text(&mut self, member: &str, format: Format) -> Result<Text> {
        let (contents, kind) = (self.contents, self.kind);
        let unreadable =
            |error: &dyn std::fmt::Display| damaged(contents, kind, format!("{member}: {error}"));
        let too_large = || Error::limit("unpacked bytes", MAX_UNPACKED).in_file(&contents.name);
        let allowed = MAX_UNPACKED - self.unpacked;
        let packed = self
            .zip
            .by_name(member)
            .map_err(|error| unreadable(&error))?;
        if packed.size() > allowed {
            return Err(too_large());
        }
        // The size that it states may be false.
        let mut bytes = Vec::new();
        let read = packed.take(allowed + 1).read_to_end(&mut bytes);
        if read.map_err(|error| unreadable(&error))? as u64 > allowed {
            return Err(too_large());
        }
        self.unpacked += bytes.len() as u64;
        let name = format!("{}/{member}", contents.name);
        declared::decode(Contents { name, bytes }, format, None)
    }

    pub fn xml(&mut self, member: &str) -> Result<Tree> {
        parse_xml(&self.text(member, Format::Xml)?)
    }
}

fn damaged(contents: &Contents, kind: &str, cause: impl std::fmt::Display) -> Error {
    Error::syntax(format!("this is not {kind}, or it is damaged: {cause}")).in_file(&contents.name)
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
