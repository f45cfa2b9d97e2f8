//! How a phrase is usually written.

use lexometry_corpus_index::{Case, Span, View, is_cjk};

/// How many occurrences are looked at.
const SAMPLE: usize = 64;

/// From occurrences to their usual form, on any thread.
pub(crate) fn usual_forms(view: &View) -> impl Fn(&[Span]) -> String + Sync + use<> {
    let (as_written, folded) = (view.case(Case::Written), view.is_folded());
    move |spans| usual_form(&as_written, folded, spans)
}

/// The commonest written form among `spans`, where a capital at the start of a sentence says
/// nothing. On another layer than the words, the value there.
fn usual_form(as_written: &View, folded: bool, spans: &[Span]) -> String {
    let stream = as_written.stream();
    if as_written.layer_name() != "word" {
        return as_written.phrase(spans[0]);
    }
    let ids = |span: &Span| as_written.ids(*span);
    let (at_start, usual) = if let [only] = spans {
        (stream.starts_sentence(only.start), *only)
    } else {
        let sample = spans.iter().step_by(spans.len().div_ceil(SAMPLE));
        let mut forms: Vec<_> = sample
            .map(|&span| (stream.starts_sentence(span.start), span))
            .collect();
        // Lower case sorts last, and so wins ties.
        forms.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| ids(&a.1).cmp(ids(&b.1))));
        let runs = forms.chunk_by(|a, b| a.0 == b.0 && ids(&a.1).eq(ids(&b.1)));
        runs.max_by_key(|run| (!run[0].0, run.len()))
            .map(|run| run[0])
            .unwrap_or_default()
    };
    let form = written(as_written, usual);
    let only_capital = || form.chars().skip(1).all(|c| !c.is_uppercase());
    let also_lower = || {
        as_written
            .id(&as_written.corpus().word(usual.start).to_lowercase())
            .is_some()
    };
    if at_start && folded && only_capital() && also_lower() {
        form.to_lowercase()
    } else {
        form
    }
}

/// Some texts have a space after an elided word, or between Chinese words. A term has none.
fn written(view: &View, span: Span) -> String {
    let text = view.corpus().text(span);
    if span.len() == 1 || text.is_ascii() && !text.contains("' ") {
        return text;
    }
    text.split(' ').fold(String::new(), |mut joined, word| {
        let elided = joined
            .strip_suffix(['\'', '’'])
            .is_some_and(|before| !before.ends_with('s'));
        let unspaced =
            joined.is_empty() || elided || joined.ends_with(is_cjk) && word.starts_with(is_cjk);
        joined.extend([if unspaced { "" } else { " " }, word]);
        joined
    })
}
