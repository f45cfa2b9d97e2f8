//! SRT and WebVTT.

use crate::*;

#[test]
fn srt_is_read_as_people_write_it() {
    let text = "\u{feff}1\r\n00:00:01,000 --> 00:00:02,000 X1:4\r\n{\\an8}<FONT color=red>If a < b</font>\r\n\
        then 3\r\n2\r\n0:00:03.5 --> 0:00:04,000\r\n1984\r\n\r\nwas long\r\n\r\n\r\n3\r\n00:00:05,000 --> 00:00:06,000\r\n";
    let corpus = read("a.srt", text);
    assert_eq!(segments(&corpus), ["If a < b then 3", "1984 was long"]);
    assert_eq!(values(&corpus, "start"), ["00:00:01.000", "0:00:03.5"]);
    assert_eq!(line_of(&corpus, "then"), 4);
}

#[test]
fn webvtt_keeps_speakers_and_drops_the_rest() {
    let text = "WEBVTT - Tides\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE not this\n\n\
        intro\n00:01.000 --> 00:02.000 line:0\n<v.loud Ann Lee>Salt &amp; <00:01.500><c.x>sea</c>\n\
        <v Bo><ruby>海<rt>うみ</rt></ruby>\n";
    let corpus = read("a.vtt", text);
    assert_eq!(segments(&corpus), ["Salt & sea 海"]);
    assert_eq!(
        corpus.view().subcorpus(["speaker=Ann Lee"]).unwrap().len(),
        3
    );
}

#[test]
fn a_cue_with_broken_times_is_a_bad_record() {
    let text =
        "1\n0:01,0 --> 0:02,0\none\n\n2\n0:03,0 -> 0:04\nlost\n\n3\n0:05,0 --> 0:06,0\nthree";
    assert!(refusal("a.srt", text).starts_with("a.srt:6: expected a cue's times"));
    let corpus = read_by(&Reader::new().lenient(true), "a.srt", text).unwrap();
    assert_eq!(segments(&corpus), ["one", "three"]);
}
