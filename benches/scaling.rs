//! The main calls, on the three sizes of input that `suites/scaling.py` writes.

use std::{path::Path, time::Instant};

use lexometry::{Result, prelude::*};

struct Input {
    text: String,
    corpus: Corpus,
    memory: Bitext,
}

impl Input {
    fn open(size: &str) -> Result<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/bench-scratch/scaling");
        let path = |extension| format!("{}/{size}.{extension}", folder.display());
        Ok(Self {
            text: path("txt"),
            corpus: Corpus::open(path("lxm"))?,
            memory: Bitext::read(path("tsv"), Language::ENGLISH, Language::FRENCH)?,
        })
    }
}

fn main() -> Result<()> {
    let inputs = [
        Input::open("tiny")?,
        Input::open("usual")?,
        Input::open("large")?,
    ];
    let report = |name: &str, call: &dyn Fn(&Input) -> Result<usize>| {
        let [tiny, usual, large] = inputs.each_ref().map(|input| {
            let milliseconds = |_| {
                let start = Instant::now();
                call(input).expect("the input suits the call");
                start.elapsed().as_secs_f64() * 1e3
            };
            (0..3).map(milliseconds).fold(f64::MAX, f64::min)
        });
        let ratio = large / usual;
        println!("Rust: {name:<50}{tiny:9.2} ms  {usual:9.2} ms  {large:9.2} ms  x{ratio:.1}");
    };
    let hits = |input: &Input| Query::parse("the")?.find(&input.corpus);
    report("read", &|it| Ok(Corpus::read(&it.text)?.len()));
    report("kwic", &|it| Ok(hits(it)?.sort_by([Key::Right])?.len()));
    report("collocates", &|it| {
        Ok(Collocates::new().of(&it.corpus, &hits(it)?)?.len())
    });
    report("ngrams", &|it| Ok(Ngrams::new().find(&it.corpus)?.len()));
    report("terms", &|it| {
        Ok(TermExtractor::new().extract(&it.corpus)?.len())
    });
    report("align_words", &|it| {
        Ok(WordAligner::new().align(&it.memory)?.links(0).len())
    });
    report("lexicon", &|it| {
        Ok(Lexicon::builder().terms(true).build(&it.memory)?.len())
    });
    Ok(())
}
