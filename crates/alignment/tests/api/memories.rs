//! From two folders to a memory.

use std::collections::HashSet;

use lexometry_alignment::{Bead, MemoryFilter, SentenceAligner, SentenceAlignment, SentenceMethod};
use lexometry_corpus_index::{Bitext, Corpus, Language, Reader, Source, Span};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{assert_same_on_any_threads, sentences, spell};

type Files = Vec<(String, String)>;

fn read(files: &[(impl AsRef<str>, impl AsRef<str>)], language: Language) -> Corpus {
    let sources = files
        .iter()
        .map(|(name, text)| Source::reader(name.as_ref(), text.as_ref().as_bytes()));
    Reader::new().language(language).read(sources).unwrap()
}

fn align<S: AsRef<str>>(sources: &[(S, S)], targets: &[(S, S)]) -> SentenceAlignment {
    let (source, target) = (
        read(sources, Language::ENGLISH),
        read(targets, Language::FRENCH),
    );
    SentenceAligner::new().align(source, target).unwrap()
}

fn paired(aligned: &SentenceAlignment) -> Vec<String> {
    aligned
        .documents()
        .iter()
        .map(|it| format!("{}={}", it.source, it.target))
        .collect()
}

fn units(bitext: &Bitext) -> Vec<String> {
    let texts = (0..bitext.len()).map(|row| bitext.text(row));
    texts
        .map(|(source, target)| format!("{source}={target}"))
        .collect()
}

fn lines(sentences: &[Vec<u64>], side: usize) -> Vec<String> {
    sentences.iter().map(|words| spell(words, side)).collect()
}

fn align_lines(source: Vec<String>, target: Vec<String>) -> SentenceAlignment {
    let [source, target] = [source, target].map(|it| Corpus::from_segments(it).unwrap());
    SentenceAligner::new().align_lines(source, target).unwrap()
}

/// A paragraph a sentence, on a subject of its own, with a year in every tenth.
fn page(subject: u64, side: usize) -> String {
    let mut text = sentences(30, 200, subject);
    for words in &mut text {
        words.push(200 + 5 * subject + words[0] % 5);
    }
    let mut lines = lines(&text, side);
    for (number, line) in (0..).zip(&mut lines).step_by(10) {
        line.push_str(&format!(" {}", 1500 + 30 * subject + number));
    }
    lines.join("\n\n")
}

fn folder(side: usize, subjects: &[u64]) -> Files {
    let file = |(number, &subject)| {
        (
            format!("{}/{number}.txt", ["en", "fr"][side]),
            page(subject, side),
        )
    };
    subjects.iter().enumerate().map(file).collect()
}

#[test]
fn files_are_paired_by_path_and_those_left_over_are_listed() {
    let aligned = align(
        &[
            ("en/backup.txt", "Save your files. Do it often."),
            ("en/new.txt", "This is new. Try it at once."),
            ("en/quota.txt", "Disks fill up."),
        ],
        &[
            ("fr/quota.fr.txt", "Les disques se remplissent."),
            (
                "fr/backup.fr.txt",
                "Sauvez vos fichiers. Faites-le souvent.",
            ),
            ("fr/empty.txt", ""),
            ("fr/old.txt", "Il pleut encore. Restons chez nous."),
        ],
    );
    assert_eq!(
        paired(&aligned),
        [
            "en/backup.txt=fr/backup.fr.txt",
            "en/quota.txt=fr/quota.fr.txt"
        ]
    );
    assert_eq!(aligned.documents().unpaired_sources, ["en/new.txt"]);
    assert_eq!(
        aligned.documents().unpaired_targets,
        ["fr/empty.txt", "fr/old.txt"]
    );
    let memory = aligned.to_memory().unwrap();
    assert_eq!((memory.bitext.len(), memory.left_out.empty), (3, 4));

    let mut tmx = Vec::new();
    memory.bitext.write_tmx(&mut tmx).unwrap();
    let tmx = String::from_utf8(tmx).unwrap();
    let last_unit = tmx.rsplit("<tu>").next().unwrap();
    assert!(last_unit.contains(r#""x-file">en/quota.txt<"#) && last_unit.contains("x-confidence"));
}

#[test]
fn short_files_of_unlike_names_are_paired_by_what_they_share() {
    let aligned = align(
        &[
            ("en/a.txt", "Maria left Rome in 1956. She was 31 years old."),
            (
                "en/b.txt",
                "Port 8080 serves HTTP. Restart nginx after each change.",
            ),
        ],
        &[
            (
                "fr/x.txt",
                "Le port 8080 sert HTTP. Relancez nginx après chaque modification.",
            ),
            (
                "fr/y.txt",
                "Maria a quitté Rome en 1956. Elle avait 31 ans.",
            ),
        ],
    );
    assert_eq!(paired(&aligned), ["en/a.txt=fr/y.txt", "en/b.txt=fr/x.txt"]);
}

#[test]
fn content_overrules_paths_that_mislead() {
    let expected = |pairs: &[[usize; 2]]| {
        Vec::from_iter(pairs.iter().map(|[a, b]| format!("en/{a}.txt=fr/{b}.txt")))
    };
    let renumbered = align(&folder(0, &[1, 2, 3, 4, 5]), &folder(1, &[4, 6, 1, 2, 3]));
    assert_eq!(
        paired(&renumbered),
        expected(&[[0, 2], [1, 3], [2, 4], [3, 0]])
    );
    let two_swapped = align(&folder(0, &[1, 2, 3, 4, 5]), &folder(1, &[1, 2, 3, 5, 4]));
    assert_eq!(
        paired(&two_swapped),
        expected(&[[0, 0], [1, 1], [2, 2], [3, 4], [4, 3]])
    );
    for side in [0, 1] {
        let mut all: Vec<_> = renumbered
            .iter()
            .flat_map(|it| [&it.source, &it.target][side].clone())
            .collect();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..150));
    }
}

#[test]
fn threads_do_not_change_the_pairs() {
    let (sources, targets) = (folder(0, &[1, 2, 3]), folder(1, &[3, 1, 7]));
    assert_same_on_any_threads(|| {
        let aligned = align(&sources, &targets);
        (aligned.documents().clone(), aligned.beads().to_vec())
    });
}

#[test]
fn no_bead_crosses_a_document_under_any_method() {
    let source = read(
        &[
            ("a.txt", "We met in Rome."),
            ("b.txt", "It was 1990. Then it rained."),
        ],
        Language::ENGLISH,
    );
    let target = read(
        &[
            ("a.txt", "On se vit à Rome en 1990."),
            ("b.txt", "Puis il plut."),
        ],
        Language::FRENCH,
    );
    for method in [
        SentenceMethod::SelfLearning,
        SentenceMethod::GaleChurch,
        SentenceMethod::Wu,
    ] {
        let aligned = SentenceAligner::new()
            .method(method)
            .align(&source, &target)
            .unwrap();
        assert_eq!(aligned.beads()[0].to_string(), "0\t0", "{method}");
    }
}

#[test]
fn paragraphs_settle_what_lengths_cannot() {
    let beads = |source: &str| {
        let aligned = align(
            &[("a.txt", source)],
            &[("b.txt", "Xxxxxxxx xxxxxxx.\n\nYyyyyyyy yyyyyyy.")],
        );
        Vec::from_iter(aligned.iter().map(ToString::to_string))
    };
    assert_eq!(
        beads("Aaaaa aaaaa. Bbbb bbbb.\n\nCcccc ccccc."),
        ["0,1\t0", "2\t1"]
    );
    assert_eq!(
        beads("Aaaaa aaaaa.\n\nBbbb bbbb. Ccccc ccccc."),
        ["0\t0", "1,2\t1"]
    );
}

#[test]
fn text_without_a_translation_has_low_confidence() {
    let (text, other) = (sentences(300, 200, 1), sentences(300, 200, 2));
    let unrelated = align_lines(lines(&text, 0), lines(&other, 1));
    assert!(unrelated.iter().all(|bead| bead.confidence < 0.5));

    let replaced = [&text[..130], &other[..40], &text[170..]].concat();
    let aligned = align_lines(lines(&text, 0), lines(&replaced, 1));
    let sure = || aligned.iter().filter(|bead| bead.confidence > 0.5);
    assert!(sure().all(|bead| !(132..168).contains(&bead.source.start)));
    assert!(sure().count() >= 255);
}

#[test]
fn a_short_text_is_found_in_a_long_one() {
    let text = sentences(4000, 200, 1);
    let aligned = align_lines(lines(&text[2500..2700], 0), lines(&text, 1));
    let is_right = |it: &&Bead| it.is_paired() && it.target.start == it.source.start + 2500;
    assert!(aligned.iter().filter(is_right).count() >= 198);
    assert!(
        aligned
            .iter()
            .flat_map(|bead| bead.target.clone())
            .eq(0..4000)
    );
}

#[test]
fn a_memory_has_no_copies_and_no_duplicates_unless_they_are_wanted() {
    let source = "Figure 1. The menu\n\nOpen it, please.\n\n\
        See “Disks”, which is not yet translated.\n\n\
        Figure 2. The icon\n\nOpen it, please.";
    let target = "Image 1. Le menu\n\nOuvrez-le, merci.\n\n\
        See « Disks », which is not yet translated.\n\n\
        Image 2. Une icône\n\nOuvrez-le, merci.";
    let aligned = align(&[("a.txt", source)], &[("b.txt", target)]);
    let memory = aligned.to_memory().unwrap();
    let kept = units(&memory.bitext);
    assert_eq!(kept.iter().filter(|it| it.starts_with("Open")).count(), 1);
    assert!(
        kept.iter()
            .all(|it| !it.contains("Disks") && it != "Figure 2.=Image 2.")
    );
    assert_eq!(memory.left_out.copies, 1);
    assert_eq!(memory.left_out.duplicates, aligned.len() - kept.len() - 1);

    let everything = MemoryFilter::new().keep_copies(true).keep_duplicates(true);
    assert_eq!(
        everything.apply(&aligned).unwrap().bitext.len(),
        aligned.len()
    );
    assert!(
        MemoryFilter::new()
            .min_confidence(1.5)
            .apply(&aligned)
            .is_err()
    );
}

#[test]
fn of_an_untranslated_sentence_only_its_translated_reference_is_kept() {
    let page = |side: usize| {
        let line = |number| {
            [
                format!("Open the file {number} for more."),
                format!("Ouvrez le fichier {number} en plus."),
            ][side]
                .clone()
        };
        let title = ["Configuring PAM", "Réglage de PAM"][side];
        let last = format!("Open the part on “{title}” for more about the login.");
        Vec::from_iter((0..20).map(line).chain([last]))
    };
    let memory = align_lines(page(0), page(1)).to_memory().unwrap();
    assert_eq!(
        units(&memory.bitext)[20..],
        ["Configuring PAM=Réglage de PAM"]
    );
}

fn any_folder() -> impl Strategy<Value = Files> {
    let text = "((Owls|the|1990|中文|“|”|A sentence that was never translated)( |\\. |\n\n)){0,12}";
    let files = prop::collection::btree_map("[a-c]\\.txt", text, 2..4);
    files.prop_map(Vec::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_sentence_is_in_one_bead_of_its_own_pair_of_files(
        sources in any_folder(),
        targets in any_folder(),
    ) {
        let corpora = [read(&sources, Language::ENGLISH), read(&targets, Language::FRENCH)];
        let aligned = SentenceAligner::new().align(&corpora[0], &corpora[1]).unwrap();
        let mut seen = [Vec::new(), Vec::new()];
        for bead in &aligned {
            prop_assert!((0.0..=1.0).contains(&bead.confidence));
            let spans = <[_; 2]>::from(aligned.spans(bead));
            let file = |side: usize, span: &Span| corpora[side].locate(*span).document;
            for source in spans[0] {
                for target in spans[1] {
                    let files = format!("{}={}", file(0, source), file(1, target));
                    prop_assert!(paired(&aligned).contains(&files));
                }
            }
            (0..2).for_each(|side| seen[side].extend_from_slice(spans[side]));
        }
        for (corpus, mut seen) in corpora.iter().zip(seen) {
            seen.sort_unstable();
            prop_assert!(corpus.sentences().eq(seen));
        }
        let kept = units(&aligned.to_memory().unwrap().bitext);
        prop_assert_eq!(kept.iter().collect::<HashSet<_>>().len(), kept.len());
    }
}

#[test]
fn one_folder_may_hold_both_languages() {
    let files = [
        ("a.de.txt", "Das Haus ist 12 Meter hoch."),
        ("a.en.txt", "The house is 12 metres high."),
        ("b.de.txt", "Der Zug fährt um 7 Uhr."),
        ("b.en.txt", "The train leaves at 7."),
    ];
    let read = |language: &str| {
        let sources = files.map(|(name, text)| Source::reader(name, text.as_bytes()));
        Reader::new()
            .language(language.parse().unwrap())
            .read(sources)
            .unwrap()
    };
    let aligned = SentenceAligner::new()
        .align(read("en"), read("de"))
        .unwrap();
    let pairs = aligned.documents().pairs.iter();
    let names: Vec<_> = pairs.map(|it| [&*it.source, &*it.target]).collect();
    assert_eq!(names, [["a.en.txt", "a.de.txt"], ["b.en.txt", "b.de.txt"]]);
    assert!(aligned.documents().unpaired_sources.is_empty());
}
