"""`kwic` as a whole process on a mapped index, beside ripgrep on the text."""

from harness import DATA, SCRATCH, program, report, run


def speed() -> None:
    text, saved = DATA / "mono/en.txt", SCRATCH / "index.lxm"
    run(program("index"), text, "--from", "tokens", "-o", saved)
    for query, options, regex in [
        ("water", [], r"(^| )water( |$)"),
        ("*ation", [], r"ation( |$)"),
        ('"the" []{0,3} "of"', ["--cql"], r"(^| )the( [^ ]+){0,3}? of( |$)"),
    ]:
        ours = min(
            run(program("kwic"), query, saved, "--map", "--case-sensitive", "--count", *options).seconds
            for _ in range(5)
        )
        theirs = min(run("rg", "--count-matches", regex, text).seconds for _ in range(5))
        report(f"count {query}", f"{ours:.3f} s", f"ripgrep {theirs:.3f} s")
