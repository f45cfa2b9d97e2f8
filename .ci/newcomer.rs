//! Three jobs, done as the front page of the documentation shows them.

use lexometry::prelude::*;

fn main() -> lexometry::Result<()> {
    let sample = std::path::PathBuf::from(std::env::args().nth(1).expect("name the sample folder"));

    let folder = Corpus::read(&sample)?;
    let hits = Query::parse("dialog")?
        .find(&folder)?
        .sort_by([Key::Right])?;
    assert_eq!(
        Collocates::new()
            .of(&folder, &hits)?
            .iter()
            .next()
            .unwrap()
            .word,
        "box"
    );

    let chinese = Corpus::read(sample.join("manual.zh.txt"))?;
    assert!(
        TermExtractor::new()
            .top(30)
            .extract(&chinese)?
            .iter()
            .any(|term| term.text == "对话框")
    );

    let english = Corpus::read(sample.join("manual.en.txt"))?;
    let bitext = SentenceAligner::new()
        .align(&english, &chinese)?
        .to_bitext()?;
    assert_eq!(
        Lexicon::builder()
            .build(&bitext)?
            .best("clipboard")
            .unwrap()
            .target,
        "剪贴板"
    );
    assert!(
        Thesaurus::builder()
            .build(&bitext)?
            .lookup("folder")
            .unwrap()
            .targets()
            .contains(&"文件夹")
    );

    println!("{} hits and {} sentence pairs", hits.len(), bitext.len());
    Ok(())
}
