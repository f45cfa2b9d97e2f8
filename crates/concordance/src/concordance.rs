//! A query's hits, and what can be done with them.

use lexometry_base::{Align, Cell, Tabular, check, row};
use lexometry_corpus_index::{Corpus, Span, View, Window};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::{
    Context, Fuzzy, Hit, Key, Line, Lines, Query, Result,
    engine::{self, Found},
    key::BoundKey,
    sort::sorted,
};

impl Query {
    /// Every hit in a corpus or view, in corpus order. The time is linear in the length of a
    /// segment.
    ///
    /// # Errors
    /// If the query names a layer that the corpus lacks, or is past a limit.
    pub fn find(&self, view: impl Into<View>) -> Result<Concordance> {
        let view = view.into();
        let Found { hits, fuzzy } = engine::find(self, &view)?;
        Ok(Concordance {
            view,
            hits,
            fuzzy,
            context: Context::default(),
            translation: None,
        })
    }
}

/// The hits of a [`Query`], at first in corpus order. It holds twelve bytes a hit, and no text.
///
/// ```
/// # use lexometry_concordance::{Key, Query};
/// # use lexometry_corpus_index::Corpus;
/// let corpus = Corpus::from_segments(["strong black tea", "weak tea", "tea is strong"])?;
/// let tea = Query::parse("tea")?.find(&corpus)?;
/// let strong = tea.near(&Query::parse("strong")?, 2)?.sort_by([Key::Left])?;
/// assert_eq!(strong.lines().map(|line| line.left()).collect::<Vec<_>>(), ["", "strong black"]);
/// # Ok::<(), lexometry_concordance::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Concordance {
    view: View,
    hits: Vec<Hit>,
    pub(crate) context: Context,
    /// A fuzzy query's options and tokens.
    pub(crate) fuzzy: Option<(Fuzzy, Vec<String>)>,
    pub(crate) translation: Option<Corpus>,
}

impl Concordance {
    /// The view that was searched.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The number of hits.
    pub fn len(&self) -> usize {
        self.hits.len()
    }

    /// Whether there are no hits.
    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// The hits in their current order.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// Each hit's tokens, which is what collocates are counted around.
    pub fn spans(&self) -> impl ExactSizeIterator<Item = Span> + Clone {
        self.hits.iter().map(|hit| hit.span)
    }

    /// A line for each hit.
    pub fn lines(&self) -> Lines<'_> {
        self.page(0, usize::MAX)
    }

    /// The same as [`lines`](Self::lines), under the name that every list of results has.
    pub fn iter(&self) -> Lines<'_> {
        self.lines()
    }

    /// The lines of one page, counted from zero. Past the end there are none.
    pub fn page(&self, page: usize, lines_per_page: usize) -> Lines<'_> {
        let rest = self
            .hits
            .get(page.saturating_mul(lines_per_page)..)
            .unwrap_or_default();
        Lines::new(self, &rest[..lines_per_page.min(rest.len())])
    }

    /// Sets how much of the context lines show.
    pub fn context(self, context: Context) -> Self {
        Self { context, ..self }
    }

    /// Lets each line show its [translation](Line::translation): the same segment of the other side
    /// of a bitext.
    pub fn translated_by(self, other_side: impl Into<View>) -> Result<Self> {
        let other_side = other_side.into().corpus().clone();
        let segments = self.view.corpus().segment_count();
        check::size(
            "segments in the translation",
            segments,
            other_side.segment_count(),
        )?;
        Ok(Self {
            translation: Some(other_side),
            ..self
        })
    }

    /// Sorts by the first key, ties by the next, and so on. Remaining ties keep their order.
    pub fn sort_by(self, keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        let keys = BoundKey::all(keys, &self.view)?;
        Ok(if keys.is_empty() {
            self
        } else {
            Self {
                hits: sorted(&self.hits, &keys, self.view.stream()),
                ..self
            }
        })
    }

    /// Keeps a random sample of at most `size` hits, in their order. The same seed gives the same
    /// sample.
    pub fn sample(self, size: usize, seed: u64) -> Self {
        let mut chosen = rand::seq::index::sample(
            &mut ChaCha8Rng::seed_from_u64(seed),
            self.len(),
            size.min(self.len()),
        )
        .into_vec();
        chosen.sort_unstable();
        Self {
            hits: chosen.into_iter().map(|index| self.hits[index]).collect(),
            ..self
        }
    }

    /// Keeps the hits that pass a test.
    pub fn filter(mut self, keep: impl FnMut(&Hit) -> bool) -> Self {
        self.hits.retain(keep);
        self
    }

    /// Keeps the hits that have a hit of another query wholly inside the window on their left or
    /// right.
    pub fn near(self, other: &Query, window: impl Into<Window>) -> Result<Self> {
        self.by_neighbour(other, window.into(), true)
    }

    /// Keeps the hits that [`near`](Self::near) would drop.
    pub fn not_near(self, other: &Query, window: impl Into<Window>) -> Result<Self> {
        self.by_neighbour(other, window.into(), false)
    }

    fn by_neighbour(self, other: &Query, window: Window, wanted: bool) -> Result<Self> {
        let (view, others) = (self.view.clone(), other.find(&self.view)?.hits);
        let any_inside = |side: Span| {
            let from_start =
                &others[others.partition_point(|other| other.span.start < side.start)..];
            from_start
                .iter()
                .take_while(|other| other.span.start < side.end)
                .any(|other| other.span.end <= side.end)
        };
        Ok(self.filter(|&Hit { span, .. }| {
            let wide = view.stream().widen(span, window);
            wanted
                == (any_inside(Span::new(wide.start, span.start))
                    || any_inside(Span::new(span.end, wide.end)))
        }))
    }
}

impl<'a> IntoIterator for &'a Concordance {
    type Item = Line<'a>;
    type IntoIter = Lines<'a>;

    fn into_iter(self) -> Lines<'a> {
        self.lines()
    }
}

impl Serialize for Concordance {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// The columns are `document`, `left`, `match` and `right`, and then `distance` for a fuzzy query
/// and `translation` where there is one.
impl Tabular for Concordance {
    fn columns(&self) -> Vec<&str> {
        let mut columns = vec!["document", "left", "match", "right"];
        columns.extend(self.fuzzy.as_ref().map(|_| "distance"));
        columns.extend(self.translation.as_ref().map(|_| "translation"));
        columns
    }

    fn table_rows(&self) -> impl Iterator<Item = impl AsRef<[Cell<'_>]>> {
        self.lines().map(|line| {
            let left = Cell::Text(line.left().into(), Align::Right);
            let mut cells = Vec::from(row![line.document(), left, line.keyword(), line.right()]);
            cells.extend(self.fuzzy.as_ref().map(|_| line.hit.distance.into()));
            cells.extend(line.translation().map(Cell::from));
            cells
        })
    }

    fn total_rows(&self) -> usize {
        self.len()
    }
}
