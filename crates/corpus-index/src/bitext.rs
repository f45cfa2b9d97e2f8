//! Two texts that translate each other.

use std::{fmt, io::Write, path::Path, sync::Arc};

use lexometry_formats::pairs::{self, TextPair};

use crate::{Attribute, BitextReader, Error, Language, Position, Result, SegmentId, Span, View};

/// Two views whose segments correspond one to one, in order. A segment may be empty, so rows stay
/// in step. It is cheap to clone.
///
/// A part of a bitext is a bitext. It shares the text of the whole, counts only its own words, and
/// numbers its rows from zero.
///
/// ```
/// # use lexometry_corpus_index::Bitext;
/// let bitext = Bitext::from_pairs([("untranslated", ""), ("the house", "la maison")])?;
/// let translated = bitext.filter(|row| !bitext.pair(row).1.is_empty());
/// assert_eq!((bitext.len(), translated.len()), (2, 1));
/// assert_eq!(translated.text(0), ("the house".into(), "la maison".into()));
/// # Ok::<(), lexometry_corpus_index::Error>(())
/// ```
#[derive(Clone)]
pub struct Bitext {
    sides: [View; 2],
    /// The source's and the target's segment in each row.
    rows: Arc<[[SegmentId; 2]]>,
}

impl Bitext {
    /// Pairs two corpora or views.
    ///
    /// # Errors
    /// If they have different numbers of segments.
    pub fn new(source: impl Into<View>, target: impl Into<View>) -> Result<Self> {
        let sides = [source.into(), target.into()];
        let [sources, targets] = sides.each_ref().map(|side| side.segment_ids().count());
        if sources != targets {
            return Err(Error::parameter(format!(
                "the sides do not correspond: the source has {sources} segments and the target \
                 {targets}"
            )));
        }
        Ok(Self::of_equal_sides(sides))
    }

    fn of_equal_sides(sides: [View; 2]) -> Self {
        let rows = sides[0].segment_ids().zip(sides[1].segment_ids());
        Self {
            rows: rows.map(<[SegmentId; 2]>::from).collect(),
            sides,
        }
    }

    /// Reads a `.tmx`, `.xlf`, `.po`, `.tsv`, `.csv` or `.bitext` file, or a folder of them, with a
    /// default [`BitextReader`].
    pub fn read(path: impl AsRef<Path>, source: Language, target: Language) -> Result<Self> {
        BitextReader::new()
            .languages(source, target)
            .read(path.as_ref())
    }

    /// Pairs of raw text, split by the default tokeniser. [`BitextReader::pairs`] has more options.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self> {
        BitextReader::new().pairs(pairs)
    }

    /// The first side.
    pub fn source(&self) -> &View {
        &self.sides[0]
    }

    /// The second side.
    pub fn target(&self) -> &View {
        &self.sides[1]
    }

    /// The source and the target.
    pub fn sides(&self) -> &[View; 2] {
        &self.sides
    }

    /// The languages of the source and the target, if both are named.
    pub fn languages(&self) -> Option<[&Language; 2]> {
        let [source, target] = self.sides.each_ref().map(|side| side.corpus().language());
        Some([source?, target?])
    }

    /// The same pairs, with their languages named.
    pub fn with_languages(&self, source: Language, target: Language) -> Self {
        Self {
            sides: [
                self.source().with_language(source),
                self.target().with_language(target),
            ],
            rows: self.rows.clone(),
        }
    }

    /// The same pairs with the sides exchanged.
    pub fn reversed(&self) -> Self {
        Self::of_equal_sides([self.target().clone(), self.source().clone()])
    }

    /// The part whose rows pass a test.
    pub fn filter(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        self.select((0..self.len()).filter(|&row| keep(row)))
    }

    /// The part that has these rows, each once and in the order of the whole. Rows past the end are
    /// passed over.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let chosen: Vec<_> = rows
            .into_iter()
            .filter_map(|row| self.rows.get(row))
            .collect();
        let part = |side: usize| self.sides[side].select(chosen.iter().map(|ids| ids[side]));
        Self::of_equal_sides([part(0), part(1)])
    }

    /// The part in which an attribute has one of these values, as [`View::with_attribute`] finds
    /// it. The attribute is the source's or, if only that has it, the target's.
    ///
    /// # Errors
    /// If neither side has the attribute, or it never has one of the values.
    pub fn with_attribute(
        &self,
        name: &str,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self> {
        let has_it = |side: &View| side.corpus().attribute(name).is_ok();
        let side = self.sides.iter().position(has_it).unwrap_or(0);
        let part = self.sides[side].with_attribute(name, values)?;
        Ok(self.select(part.segment_ids().filter_map(|id| self.row_of(side, id))))
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The tokens of a pair, in the source and in the target.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn pair(&self, row: usize) -> (Span, Span) {
        let [source, target] = self.rows[row];
        (
            self.source().corpus().segment(source),
            self.target().corpus().segment(target),
        )
    }

    /// The tokens of every pair.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (Span, Span)> + Clone {
        (0..self.len()).map(|row| self.pair(row))
    }

    /// The row that holds a token of the source, if any does.
    pub fn row_at(&self, position: Position) -> Option<usize> {
        let source = self.source();
        let segment = source
            .contains(position)
            .then(|| source.corpus().segment_at(position));
        self.row_of(0, segment?)
    }

    fn row_of(&self, side: usize, segment: SegmentId) -> Option<usize> {
        // In a whole corpus, a row is the number of its segment.
        if self
            .rows
            .get(segment.index())
            .is_some_and(|ids| ids[side] == segment)
        {
            return Some(segment.index());
        }
        self.rows
            .binary_search_by_key(&segment, |ids| ids[side])
            .ok()
    }

    /// A pair as it was written.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn text(&self, row: usize) -> (String, String) {
        let (source, target) = self.pair(row);
        (
            self.source().corpus().text(source),
            self.target().corpus().text(target),
        )
    }

    /// Writes a header and then a pair a line. It is quoted only if it would not read back
    /// otherwise.
    pub fn write_tsv(&self, out: impl Write) -> Result<()> {
        pairs::write_tsv(out, (0..self.len()).map(|row| self.text(row)))
    }

    /// Writes TMX 1.4b. The attributes of the source's segments become the units' properties.
    ///
    /// # Errors
    /// If the [languages](Self::languages) are not named.
    pub fn write_tmx(&self, out: impl Write) -> Result<()> {
        let Some(languages) = self.languages() else {
            return Err(Error::parameter("TMX needs the two languages to be named"));
        };
        let is_property =
            |it: &&Attribute| it.is_of_segments() && !["folder", "subfolder"].contains(&it.name());
        let attributes = self.source().corpus().attributes();
        let properties: Vec<_> = attributes.iter().filter(is_property).collect();
        let units = self.rows.iter().enumerate().map(|(row, &[segment, _])| {
            let mut unit = TextPair::new(row + 1, <[String; 2]>::from(self.text(row)));
            let valued = |it: &&Attribute| Some((it.name().into(), it.value(segment)?.into()));
            unit.attributes = properties.iter().filter_map(valued).collect();
            unit
        });
        pairs::write_tmx(out, languages, units)
    }
}

impl fmt::Debug for Bitext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bitext")
            .field("pairs", &self.len())
            .field("sides", &self.sides)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Corpus, Format, Reader, Source};

    fn texts(bitext: &Bitext) -> String {
        let pairs = (0..bitext.len()).map(|row| bitext.text(row));
        pairs
            .map(|(source, target)| format!("{source}{target} "))
            .collect()
    }

    #[test]
    fn a_part_of_a_part_keeps_its_sides_in_step() {
        let source = Corpus::from_segments(["title", "a", "b", "c", "d"])
            .unwrap()
            .view();
        let target = Corpus::from_segments(["w", "x", "y", "z"]).unwrap();
        assert!(Bitext::new(&source, &target).is_err());
        let bitext = Bitext::new(source.filter(|id| id.0 > 0), target).unwrap();
        let part = bitext.select([3, 1, 0, 1, 9]).filter(|row| row > 0);
        assert_eq!(texts(&part), "bx dz ");
        assert_eq!(texts(&part.reversed()), "xb zd ");
        assert_eq!(part.target().frequency("w"), 0);
        let rows = [1, 2, 3, 4, 5].map(|position| part.row_at(Position(position)));
        assert_eq!(rows, [None, Some(0), None, Some(1), None]);
    }

    #[test]
    fn an_attribute_of_either_side_chooses_rows() {
        let table = Source::reader("a.csv", &b"text,domain\na,law\nb,art\nc,law\n"[..]);
        let source = Reader::new().format(Format::Csv).read([table]).unwrap();
        let bitext = Bitext::new(source, Corpus::from_segments(["x", "y", "z"]).unwrap()).unwrap();
        let law = |bitext: &Bitext| texts(&bitext.with_attribute("domain", ["law"]).unwrap());
        assert_eq!(law(&bitext), "ax cz ");
        assert_eq!(law(&bitext.reversed().select([1, 2])), "zc ");
        assert!(bitext.with_attribute("genre", ["law"]).is_err());
    }
}
