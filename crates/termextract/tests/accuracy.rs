//! A floor under each learner's accuracy, on the sample and on seeded synthetic Chinese.

use std::collections::BTreeSet;

use lexometry_corpus_index::{Corpus, Tokenizer};
use lexometry_termextract::{NewWordFinder, Ranking, Segmenter, TermClassifier, TermExtractor};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

const MANUAL: &str = include_str!("../../../examples/sample/manual.en.txt");
/// The manual's terms, model-labelled.
const TERMS: &str = "arrow keys,backup copy,backup directory,backup folder,border,button,cell,\
    check box,clipboard,column,column width,command,comment,context menu,cursor,default settings,\
    dialog box,dictionary,directory,document,document editor,edit menu,error message,file,\
    file format,file manager,file menu,file name,file size,folder,font,font size,footer,\
    format menu,hard disk,header,home directory,image,indent,insert menu,keyboard shortcut,\
    keyboard shortcuts,line spacing,log file,main window,margin,margins,menu,menu bar,mouse,\
    mouse button,mouse pointer,network drive,online help,page break,page layout,page number,\
    page size,paragraph,paragraph style,password,plain text,print preview,printer,printer driver,\
    regular expression,row,search term,selected text,settings,shared folder,spelling checker,\
    spreadsheet,status bar,system administrator,table,table of contents,template,text box,toolbar,\
    tools menu,user dictionary,warning message,word count,word processor,write permission";

#[track_caller]
fn assert_floor(what: &str, measured: f64, floor: f64) {
    println!("{what}: {measured:.3}");
    assert!(
        measured >= floor,
        "{what} fell to {measured:.3}, below {floor}"
    );
}

/// The share of the best `top` terms that are listed.
fn precision(extractor: TermExtractor, text: &str, top: usize) -> f64 {
    let corpus = Corpus::from_segments(text.lines()).unwrap();
    let terms = extractor.top(top).extract(corpus).unwrap();
    let is_listed = |text: &str| TERMS.split(',').any(|term| term.eq_ignore_ascii_case(text));
    terms.iter().filter(|term| is_listed(&term.text)).count() as f64 / top as f64
}

#[test]
fn terms_by_the_formula() {
    assert_floor("formula", precision(TermExtractor::new(), MANUAL, 50), 0.64);
}

#[test]
fn terms_by_a_classifier_trained_on_other_chapters() {
    let (early, late) = MANUAL.split_once("6 Page layout").unwrap();
    let known = Corpus::from_segments(early.lines()).unwrap();
    let classifier = TermClassifier::train(&TermExtractor::new(), [(known, TERMS.split(','))]);
    let extractor = TermExtractor::new().ranking(Ranking::Classifier(classifier.unwrap()));
    assert_floor("classifier", precision(extractor, late, 30), 0.7);
}

/// 400 words of one to three characters, which share 250 characters, and Zipfian lines of them.
fn chinese() -> Vec<Vec<String>> {
    const WORDS: usize = 400;
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut word = |rank: usize| -> String {
        let len = [1, 2, 2, 2, 3][rank % 5];
        (0..len)
            .map(|_| rng.random_range('\u{5200}'..'\u{52fa}'))
            .collect()
    };
    let lexicon: Vec<String> = (0..WORDS).map(&mut word).collect();
    let mut draw = |_| lexicon[(WORDS as f64).powf(rng.random()) as usize].clone();
    (0..800).map(|_| (0..8).map(&mut draw).collect()).collect()
}

fn unspaced(lines: &[Vec<String>]) -> Corpus {
    Corpus::from_segments(lines.iter().map(|words| words.concat())).unwrap()
}

/// Where each word starts and ends.
fn bounds(words: &[impl AsRef<str>]) -> BTreeSet<(usize, usize)> {
    let mut end = 0;
    let bound = |word: &str| {
        end += word.len();
        (end - word.len(), end)
    };
    words.iter().map(AsRef::as_ref).map(bound).collect()
}

#[test]
fn the_segmenter() {
    let lines = chinese();
    let segmenter = Segmenter::train(unspaced(&lines)).unwrap();
    let (mut right, mut all) = (0, 0);
    for words in &lines {
        let (gold, found) = (bounds(words), bounds(&segmenter.split(&words.concat())));
        right += gold.intersection(&found).count();
        all += gold.len() + found.len();
    }
    assert_floor("segmenter F1", 2.0 * right as f64 / all as f64, 0.95);
}

#[test]
fn new_words() {
    const TOP: usize = 100;
    let lines = chinese();
    let words: BTreeSet<&String> = lines.iter().flatten().collect();
    let known = words.iter().step_by(2);
    let found = NewWordFinder::new()
        .known_words(known)
        .find(unspaced(&lines))
        .unwrap();
    let right = found
        .iter()
        .take(TOP)
        .filter(|new| words.contains(&new.word));
    assert_floor("new words", right.count() as f64 / TOP as f64, 0.95);
}
