"""`terms` and `segment`: their F1, and their time beside gensim's Phrases and sentencepiece."""

import time
from statistics import mean

from harness import DATA, SCRATCH, program, report, run, score

DOMAINS = ["corp", "equi", "wind"]
OUTPUT = SCRATCH / "termextract.out"


def term_scores(name: str, language: str, *options: object) -> dict[str, float]:
    text = DATA / f"terms/{name}.txt"
    run(
        program("terms"),
        text,
        "--from",
        "lines",
        "--lang",
        language,
        "--all",
        "--format",
        "tsv",
        *options,
        output=OUTPUT,
    )
    return score("terms", text.with_suffix(".terms"), OUTPUT)


def reference(language: str) -> list[object]:
    return ["--reference", DATA / f"reference/{language}.tsv"]


def training(language: str, held_out: str) -> list[object]:
    others = [DATA / f"terms/acter-{language}-{domain}.txt" for domain in DOMAINS if domain != held_out]
    return [word for text in others for word in ("--train", text, "--train-terms", text.with_suffix(".terms"))]


def accuracy() -> None:
    for setting in ["no reference", "reference", "reference, trained"]:
        figures = []
        for language in ["en", "fr"]:
            for domain in DOMAINS:
                options = [] if setting == "no reference" else reference(language)
                options += training(language, domain) if "trained" in setting else []
                figures.append(term_scores(f"acter-{language}-{domain}", language, *options))
        for measure in ["f1", "precision_at_100"]:
            each = [scores[measure] for scores in figures]
            report(f"ACTER, {setting}, {measure}", f"mean {mean(each):.3f}", *each)
    report(
        "ACL RD-TEC 2, without and with a reference",
        term_scores("rdtec2-en", "en"),
        term_scores("rdtec2-en", "en", *reference("en")),
    )
    for name in ["daily-2k", "daily", "gsd"]:
        text = DATA / f"segmentation/{name}.txt"
        run(program("segment"), text, output=OUTPUT)
        report(f"segment {name}", score("segments", text.with_suffix(".gold"), OUTPUT))
    text = DATA / "segmentation/daily-2k.txt"
    run(program("segment"), text, "--new-words", "--all", "--format", "tsv", output=OUTPUT)
    report("new words of daily-2k", score("new-words", text.with_suffix(".gold"), OUTPUT))


def speed() -> None:
    import sentencepiece
    from gensim.models.phrases import Phrases

    text, daily = DATA / "terms/acter-en-wind.txt", DATA / "segmentation/daily.txt"
    costs = [
        run(program("terms"), text, "--from", "lines", "--lang", "en", "--all", "--format", "tsv") for _ in range(9)
    ]
    report("terms on 0.3 MB, median of nine", sorted(costs, key=lambda cost: cost.seconds)[4])
    start = time.perf_counter()
    Phrases([line.split() for line in text.read_text(encoding="utf-8").splitlines()], min_count=2).export_phrases()
    report("gensim Phrases, without starting Python", f"{time.perf_counter() - start:.3f} s")
    report(
        "terms on en.txt", run(program("terms"), DATA / "mono/en.txt", "--from", "tokens", "--all", "--format", "tsv")
    )

    report("segment daily.txt", run(program("segment"), daily))
    start, prefix = time.perf_counter(), SCRATCH / "pieces"
    sentencepiece.SentencePieceTrainer.train(
        input=daily, model_prefix=prefix, vocab_size=32_000, max_sentencepiece_length=4, num_threads=2, minloglevel=2
    )
    pieces = sentencepiece.SentencePieceProcessor(model_file=f"{prefix}.model")
    pieces.encode(daily.read_text(encoding="utf-8").splitlines(), out_type=str)
    report("sentencepiece, learning and segmenting", f"{time.perf_counter() - start:.3f} s")
