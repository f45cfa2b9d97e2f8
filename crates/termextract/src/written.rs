//! How a phrase is usually written.

use lexometry_corpus_index::{Case, Span, View};

/// How many occurrences are looked at.
const SAMPLE: usize = 64;

/// The commonest written form among `spans`, where a capital at the start of a sentence says nothing. On another
/// layer than the words, the value there.
pub(crate) fn usual_form(view: &View, spans: &[Span]) -> String {
    let stream = view.stream();
    if view.layer_name() != "word" {
        return view.case(Case::Written).phrase(spans[0]);
    }
    let sample = spans.iter().step_by(spans.len().div_ceil(SAMPLE));
    let mut forms: Vec<_> =
        sample.map(|&span| (stream.starts_sentence(span.start), written(view, span))).collect();
    // Lower case sorts last, and so wins ties.
    forms.sort_unstable();
    let usual = forms
        .chunk_by(|a, b| a == b)
        .max_by_key(|run| (!run[0].0, run.len()))
        .map(|run| run[0].clone());
    let (at_start, form) = usual.unwrap_or_default();
    let first = view.corpus().word(spans[0].start);
    let lowered = || first.to_lowercase();
    let only_capital = || form.chars().skip(1).all(|c| !c.is_uppercase());
    if at_start
        && view.is_folded()
        && only_capital()
        && view.case(Case::Written).id(&lowered()).is_some()
    {
        form.to_lowercase()
    } else {
        form
    }
}

/// Some texts have a space after an elided word, or between Chinese words. A term has none.
fn written(view: &View, span: Span) -> String {
    use lexometry_corpus_index::is_cjk;
    let text = view.corpus().text(span);
    if span.len() == 1 || text.is_ascii() && !text.contains("' ") {
        return text;
    }
    text.split(' ').fold(String::new(), |mut joined, word| {
        let elided = joined.strip_suffix(['\'', '’']).is_some_and(|before| !before.ends_with('s'));
        let unspaced =
            joined.is_empty() || elided || joined.ends_with(is_cjk) && word.starts_with(is_cjk);
        joined.extend([if unspaced { "" } else { " " }, word]);
        joined
    })
}
