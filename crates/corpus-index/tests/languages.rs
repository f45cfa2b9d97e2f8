//! Sentences, tokens and function words in many languages.

use lexometry_corpus_index::{Corpus, Reader, Source};
use lexometry_language::{LanguageDoubt, StopWords};

fn read_all(language: &str, texts: &[&str]) -> Corpus {
    let reader = match language.parse() {
        Ok(language) => Reader::new().language(language),
        Err(_) => Reader::new(),
    };
    reader
        .read(
            texts
                .iter()
                .map(|text| Source::reader("a.txt", text.as_bytes())),
        )
        .unwrap()
}

fn sentences(corpus: &Corpus) -> String {
    corpus
        .sentences()
        .map(|sentence| corpus.text(sentence))
        .collect::<Vec<_>>()
        .join("¦")
}

fn tokens(corpus: &Corpus) -> String {
    corpus.view().phrase(corpus.view().spans()[0])
}

/// `¦` marks each end, and stands for a space outside Chinese and Japanese.
#[test]
fn sentences_end_where_a_reader_would_end_them() {
    for (language, expected) in [
        ("", "آج بارش ہے۔¦کیا تم آؤ گے؟¦ہاں۔"),
        ("", "Անձրև է գալիս։¦Ես տանն եմ:¦Լավ է։"),
        ("", "आज बारिश है।¦हम घर पर हैं॥¦ठीक है |¦चलो"),
        ("", "ዛሬ ዝናብ አለ።¦ቤት ነኝ።"),
        ("", "დღეს წვიმს.¦სახლში ვარ."),
        ("", "오늘 비가 왔다.¦집에 있었다.¦밤에도 비가 왔다.¦끝."),
        ("", "Βρέχει έξω;¦Ναι, βρέχει."),
        ("en", "Figure 6.1. The Main Window"),
        ("en", "B.2.1. Shared Folders"),
        ("en", "Take 2.¦It is enough."),
        ("ja", "「行きます。」と言った。¦雨だ！¦本当？"),
        ("zh", "他说：“下雨了。”¦真的吗?¦是的。"),
        (
            "fr",
            "Il crie : «\u{a0}Viens !\u{a0}»¦« Non », dit M. Roux.¦Fin.",
        ),
        (
            "de",
            "Er rief: „Komm!“¦»Nein.«¦Am 3. Mai kam z. B. Karl V. zurück.¦Es waren 12.¦Dann nicht.",
        ),
        ("fi", "Hän syntyi 5. toukokuuta.¦Se oli esim. Turussa."),
        (
            "ru",
            "Он жил в г. Туле до 1916 г.¦Потом уехал.¦А. С. Пушкин писал: «Нет!» — и ушёл.",
        ),
        (
            "en",
            "It fell.[12][note 3]¦It rose.²¦It sank.7¦Dr. J. R. Ray saw Fig. 2 (?) there.",
        ),
        (
            "en",
            "I said no.¦They moved to the U.S.¦The U.S. Navy did not.",
        ),
        ("en", "1. Open it.¦\"Why?\" she asked.¦Fine! :)¦Thanks."),
        (
            "en",
            "we met there. it was great. we met again."
                .replace(". ", ".¦")
                .as_str(),
        ),
        ("de", "Siehe Kap. 2 und Kap. 4.¦In Kap. Drei steht mehr."),
        ("en", "Divide by x.¦Zero fails."),
        ("is", "Sjá gr. 4 og gr. 7 hér.¦Um gr. Tvö er annað sagt."),
    ] {
        let space = if ["ja", "zh"].contains(&language) {
            ""
        } else {
            " "
        };
        let corpus = read_all(language, &[&expected.replace('¦', space)]);
        assert_eq!(sentences(&corpus), expected.replace('\u{a0}', " "));
    }
}

#[test]
fn a_document_reads_the_same_in_any_corpus() {
    let teacher = "See Tab. 3, Tab. 4 and Tab. 5 on the seashore.";
    let pupil = "Press Tab. Dialogs on the sea-\nshore close.";
    let together = sentences(&read_all("en", &[teacher, pupil]));
    let apart = [teacher, pupil].map(|text| sentences(&read_all("en", &[text])));
    assert_eq!(together, apart.join("¦"));
    assert_eq!(apart[1], "Press Tab.¦Dialogs on the sea-shore close.");
    let one = sentences(&read_all("en", &[&format!("{teacher}\n\n{pupil}")]));
    assert!(
        one.ends_with("¦Press Tab. Dialogs on the seashore close."),
        "{one}"
    );
}

#[test]
fn addresses_and_elisions_are_tokens() {
    for (language, text, expected) in [
        (
            "en",
            "(see http://a.org/x_(y)?q=1), www.b.net/c or <me@c.org>.",
            "( see http://a.org/x_(y)?q=1 ) , www.b.net/c or < me@c.org > .",
        ),
        ("zh", "见https://a.cn/b。好", "见https://a.cn/b。好"),
        (
            "it",
            "cos'è senz'altro mezz'ora d'O'Hara",
            "cos' è senz' altro mezz' ora d' o'hara",
        ),
        (
            "fr",
            "quelqu'un qu'aujourd'hui presqu'aussi chef-d'œuvre",
            "quelqu'un qu' aujourd'hui presqu' aussi chef-d'œuvre",
        ),
        ("ca", "porta'l a l'escola", "porta 'l a l' escola"),
    ] {
        assert_eq!(tokens(&read_all(language, &[text])), expected);
    }
    assert_eq!(read_all("zh", &["见https://a.cn/b。好"]).len(), 4);
}

#[cfg(all(feature = "jieba", feature = "icu"))]
#[test]
fn segmenters_leave_other_scripts_whole() {
    for (language, text) in [
        ("zh", "他在São Paulo和Москва学习한국어"),
        ("ja", "São PauloとМоскваで한국어を学ぶ"),
    ] {
        let words = read_all(language, &[text]).view().in_words().unwrap();
        assert!(
            ["São", "Москва", "한국어"]
                .iter()
                .all(|word| words.frequency(word) == 1)
        );
    }
}

#[cfg(not(feature = "jieba"))]
#[test]
fn words_without_their_feature_are_an_error_that_names_it() {
    let message = read_all("zh", &["打开文件"])
        .in_words()
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("`jieba`") && message.contains("Segmenter"),
        "{message}"
    );
}

#[test]
fn stop_words_know_other_scripts_accents_and_codes() {
    for (language, word, other) in [
        ("zh-Hant", "因為", "電腦"),
        ("el", "Όμως", "νόμος"),
        ("nn", "ikkje", "hund"),
        ("tr", "İçin", "ev"),
    ] {
        let list = StopWords::for_language(&language.parse().unwrap()).unwrap();
        assert!(list.contains(word) && !list.contains(other), "{language}");
    }
}

#[test]
fn a_language_without_a_list_gets_its_function_words_from_the_text() {
    let line = |n: usize| format!("Vatn og ís{n} sem kemur{n} frá fjalli{n} er vatn.");
    let corpus = read_all("is", &[&(0..40).map(line).collect::<Vec<_>>().join("\n\n")]);
    let filter = corpus.view().language_filter();
    assert!(
        ["og", "sem", "frá"]
            .iter()
            .all(|word| !filter.is_content_word(word))
    );
    assert!(filter.is_content_word("vatn"));
}

#[test]
fn a_wrong_or_mixed_language_is_noticed() {
    let english = "The committee met on Monday and agreed that the old bridge should be repaired before the winter. ".repeat(20);
    let german = "Der Ausschuss traf sich am Montag und beschloss, die alte Brücke noch vor dem Winter zu erneuern. ".repeat(20);
    let doubt = |language, texts: &[&str]| read_all(language, texts).view().language_doubt();
    assert_eq!(doubt("en", &[&english]), None);
    assert!(
        doubt("en", &[&german])
            .unwrap()
            .to_string()
            .contains("looks like `de`")
    );
    assert!(matches!(
        doubt("", &[&english, &german]),
        Some(LanguageDoubt::Mixed(_))
    ));
}
