//! A query's hits, and what can be done with them.

use lexometry_base::{Align, Cell, Tabular, check, row};
use lexometry_corpus_index::{Collection, Corpus, Span, View, Window};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::Serialize;

use crate::{
    Context, Error, Fuzzy, Hit, Key, Limits, Line, Lines, Query, Result, compile::Found,
    engine::Matches, key::BoundKey, query::TARGET, sort::sorted,
};

/// The hits of a [`Query`], at first in corpus order. It holds twenty bytes a hit, eight for each
/// label, and no text.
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
    text: Collection,
    matches: Matches,
    labels: Vec<String>,
    /// How many hits a limit has left out, if that is known.
    unlisted: Option<usize>,
    pub(crate) limits: Limits,
    pub(crate) context: Context,
    /// A fuzzy query's options and tokens.
    pub(crate) fuzzy: Option<(Fuzzy, Vec<String>)>,
    pub(crate) translation: Option<Corpus>,
}

impl Concordance {
    pub(crate) fn new(text: Collection, found: Found, limits: &Limits) -> Self {
        Self {
            text,
            unlisted: found.total.map(|total| total - found.matches.hits.len()),
            matches: found.matches,
            labels: found.labels,
            limits: limits.clone(),
            fuzzy: found.fuzzy,
            context: Context::default(),
            translation: None,
        }
    }

    /// A concordance of any spans of a view's corpus, in their order. Empty ones are dropped.
    ///
    /// # Errors
    /// If one reaches past the end of the corpus.
    pub fn from_spans(
        view: impl Into<View>,
        spans: impl IntoIterator<Item = Span>,
    ) -> Result<Self> {
        Self::from_places(view.into(), spans.into_iter().map(|span| (0, span)))
    }

    /// Like [`from_spans`](Self::from_spans), for spans that each come with the number of their
    /// shard.
    pub fn from_places(
        text: impl Into<Collection>,
        places: impl IntoIterator<Item = (usize, Span)>,
    ) -> Result<Self> {
        let text = text.into();
        let hit = |(shard, span): (usize, Span)| {
            check::index(
                "token",
                span.end.index() - 1,
                text.shard(shard)?.corpus().len(),
            )?;
            Ok(Hit {
                shard: shard as u32,
                ..Hit::exact(span)
            })
        };
        let filled = places.into_iter().filter(|(_, span)| !span.is_empty());
        let hits: Vec<_> = filled.map(hit).collect::<Result<_>>()?;
        let found = Found {
            total: Some(hits.len()),
            matches: Matches::new(0, hits),
            labels: Vec::new(),
            fuzzy: None,
        };
        Ok(Self::new(text, found, &Limits::new()))
    }

    /// What was searched.
    #[inline]
    pub fn text(&self) -> &Collection {
        &self.text
    }

    /// The view that was searched. Of a collection, it is only the first shard.
    pub fn view(&self) -> &View {
        &self.text.shards()[0]
    }

    /// The shard in which one of these hits lies.
    #[inline]
    pub fn view_of(&self, hit: Hit) -> &View {
        &self.text.shards()[hit.shard()]
    }

    /// The number of hits.
    pub fn len(&self) -> usize {
        self.hits().len()
    }

    /// The number of hits with those that [`Limits::max_hits`] left out, if that is known.
    pub fn total(&self) -> Option<usize> {
        Some(self.len() + self.unlisted?)
    }

    /// Sets the limits on the work that follows, and drops any hits beyond them.
    pub fn limits(mut self, limits: &Limits) -> Self {
        let kept = limits.max_hits.unwrap_or(usize::MAX).min(self.len());
        self.unlisted = self.total().map(|total| total - kept);
        self.matches.hits.truncate(kept);
        Self {
            limits: limits.clone(),
            ..self
        }
    }

    /// The names of the query's labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The tokens that each of the [`labels`](Self::labels) marks in one of these hits, if any.
    pub fn captures(&self, hit: Hit) -> impl ExactSizeIterator<Item = Option<Span>> {
        self.matches
            .captures(hit)
            .iter()
            .map(|&span| Some(span).filter(|it| !it.is_empty()))
    }

    /// The same concordance with the tokens that a label marks as its hits, to show them in the
    /// middle or to take collocates around them. Hits in which it marks nothing are dropped.
    ///
    /// ```
    /// # use lexometry_concordance::Query;
    /// # use lexometry_corpus_index::Corpus;
    /// let corpus = Corpus::from_segments(["They make a point."])?;
    /// let things = Query::cql(r#""make" "a" x:[]"#)?.find(&corpus)?.focus("x")?;
    /// assert_eq!(things.lines().next().unwrap().keyword(), "point");
    /// # Ok::<(), lexometry_concordance::Error>(())
    /// ```
    pub fn focus(mut self, label: &str) -> Result<Self> {
        let (slot, mut hits) = (self.slot(label)?, std::mem::take(&mut self.matches.hits));
        hits.iter_mut()
            .for_each(|hit| hit.span = self.capture(*hit, slot));
        self.matches.hits = hits;
        Ok(self.filter(|hit| !hit.span.is_empty()))
    }

    /// The number of a label. `@` stands for the one that it sets.
    pub(crate) fn slot(&self, label: &str) -> Result<usize> {
        let label = if label == "@" { TARGET } else { label };
        let slot = self.labels.iter().position(|known| known == label);
        slot.ok_or_else(|| Error::unknown("label", label, &self.labels))
    }

    /// It is empty if the label marks nothing.
    #[inline]
    pub(crate) fn capture(&self, hit: Hit, slot: usize) -> Span {
        self.matches.captures(hit)[slot]
    }

    /// Whether there are no hits.
    pub fn is_empty(&self) -> bool {
        self.hits().is_empty()
    }

    /// The hits in their current order.
    pub fn hits(&self) -> &[Hit] {
        &self.matches.hits
    }

    /// Each hit's tokens, in its own [shard](Hit::shard).
    pub fn spans(&self) -> impl ExactSizeIterator<Item = Span> + Clone {
        self.hits().iter().map(|hit| hit.span)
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
            .hits()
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
        let of_collection =
            || Error::parameter("a bitext is two corpora; a collection has no translation");
        let segments = self
            .text
            .as_view()
            .ok_or_else(of_collection)?
            .corpus()
            .segment_count();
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
    pub fn sort_by(mut self, keys: impl IntoIterator<Item = Key>) -> Result<Self> {
        let keys = BoundKey::all(keys, &self)?;
        if !keys.is_empty() {
            let watch = self.limits.watch("sorting", self.len());
            self.matches.hits = sorted(self.hits(), &keys, &watch)?;
        }
        Ok(self)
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
        self.select(chosen)
    }

    /// Keeps the hits with these numbers, in this order. Numbers past the last are passed over.
    pub fn select(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        let chosen = numbers
            .into_iter()
            .filter_map(|number| self.hits().get(number));
        self.matches.hits = chosen.copied().collect();
        self.thinned()
    }

    /// Keeps the hits that pass a test.
    pub fn filter(mut self, keep: impl FnMut(&Hit) -> bool) -> Self {
        self.matches.hits.retain(keep);
        self.thinned()
    }

    /// After some hits are dropped, nobody knows how many of those left out would have been.
    fn thinned(self) -> Self {
        Self {
            unlisted: self.unlisted.filter(|&hits| hits == 0),
            ..self
        }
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
        let others = other.find_with(&self.text, &self.limits.with_all_hits())?;
        let mut others = crate::Hits::by_shard(&others, &self.text)?;
        // A shard may hold its documents in another order than the collection does.
        others
            .iter_mut()
            .for_each(|own| own.sort_by_key(|span| span.start));
        let (text, watch) = (
            self.text.clone(),
            self.limits.watch("filtering", self.len()),
        );
        let any_inside = |others: &[Span], side: Span| {
            let from_start = &others[others.partition_point(|other| other.start < side.start)..];
            let mut begun = from_start.iter().take_while(|other| other.start < side.end);
            begun.any(|other| other.end <= side.end)
        };
        let mut pace = watch.pace();
        let mut outcome = Ok(());
        let kept = self.filter(|hit| {
            if outcome.is_err() {
                return false;
            }
            let (span, others) = (hit.span, &others[hit.shard()]);
            let wide = text.shards()[hit.shard()].stream().widen(span, window);
            outcome = pace.step(16 + wide.len());
            wanted
                == (any_inside(others, Span::new(wide.start, span.start))
                    || any_inside(others, Span::new(span.end, wide.end)))
        });
        outcome.map(|()| kept)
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
