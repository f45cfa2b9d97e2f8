//! SubRip (SRT) and WebVTT. Each cue is a segment, with its times as attributes.

use html_escape::decode_html_entities;

use super::{File, cuts::lines_backwards, flow::Flow};
use crate::{Result, SkipReason};

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

/// The tags of WebVTT, and those that SRT players know.
const TAGS: [&str; 11] = [
    "b", "br", "c", "font", "i", "lang", "rt", "ruby", "s", "u", "v",
];

/// Where a piece may end.
pub(super) fn before_last_cue(text: &str) -> Option<usize> {
    let lines = || lines_backwards(text).map(|(line, end)| (line.trim(), end));
    let mut threes = lines().zip(lines().skip(1)).zip(lines().skip(2));
    threes.find_map(|(((line, _), (label, label_end)), (above, above_end))| {
        let is_labelled = !label.is_empty() && (is_counter(label) || above.is_empty());
        times(line).map(|_| if is_labelled { above_end } else { label_end })
    })
}

pub(super) fn read(file: &mut File) -> Result<()> {
    let lines = file
        .lines()
        .map(|line| line.map(|(number, _, text)| (number, text.trim())));
    let lines = lines.collect::<Result<Vec<_>>>()?;
    let first = lines.iter().find(|(_, line)| !line.is_empty());
    file.carried.is_vtt |= first.is_some_and(|(_, line)| line.starts_with("WEBVTT"));
    let is_vtt = file.carried.is_vtt;
    let mut flow = Flow::new(file);
    let mut has_begun = false;
    for block in blocks(&lines) {
        let (number, top) = block[0];
        let timing = block
            .iter()
            .take(2)
            .position(|(_, line)| times(line).is_some());
        let keyword = top.split_whitespace().next().unwrap_or_default();
        match timing {
            Some(timing) => {
                has_begun = true;
                read_cue(&mut flow, &block[timing..]);
            }
            None if is_vtt && ["WEBVTT", "STYLE", "REGION"].contains(&keyword) => {}
            None if is_vtt && keyword == "NOTE" => flow.skip(SkipReason::Apparatus, number),
            // People leave blank lines inside the cues of SRT files.
            None if !is_vtt && has_begun && !looks_like_a_cue(block) => read_text(&mut flow, block),
            None => {
                let faulty = block.iter().find(|(_, line)| !is_counter(line));
                let problem = "expected a cue's times, such as `00:01:02,500 --> 00:01:04,000`";
                let error = flow.file.text.error(faulty.unwrap_or(&block[0]).0, problem);
                flow.file.pass_over(error)?;
            }
        }
    }
    flow.end_paragraph();
    Ok(())
}

/// Runs of filled lines. A cue begins a new one even with no blank line before it.
fn blocks<'a, 'b>(lines: &'a [Line<'b>]) -> Vec<&'a [Line<'b>]> {
    let mut blocks = Vec::new();
    for run in lines.split(|(_, line)| line.is_empty()) {
        let mut start = 0;
        for (index, _) in run
            .iter()
            .enumerate()
            .filter(|(_, it)| times(it.1).is_some())
        {
            let label = index.checked_sub(1).map(|before| run[before].1);
            let is_labelled = label.is_some_and(|it| {
                is_counter(it) || index == 1 && times(it).is_none() && !it.starts_with("WEBVTT")
            });
            let cue_start = index - usize::from(is_labelled);
            blocks.push(&run[start..cue_start]);
            start = cue_start;
        }
        blocks.push(&run[start..]);
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

fn is_counter(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_digit())
}

fn looks_like_a_cue(block: &[Line]) -> bool {
    is_counter(block[0].1) || block[0].1.contains("->") || block[0].1.split(' ').all(is_time)
}

/// The start and the end in `00:01.000 --> 00:02.500 align:left`.
fn times(line: &str) -> Option<[&str; 2]> {
    let (start, rest) = line.split_once("-->")?;
    let times = [start.trim(), rest.split_whitespace().next()?];
    times.iter().all(|time| is_time(time)).then_some(times)
}

fn is_time(time: &str) -> bool {
    time.contains(':')
        && time
            .split([':', ',', '.'])
            .all(|it| !it.is_empty() && is_counter(it))
}

fn read_cue<'t>(flow: &mut Flow<'_, '_, 't>, cue: &[Line<'t>]) {
    flow.end_paragraph();
    for (name, time) in ["start", "end"]
        .iter()
        .zip(times(cue[0].1).unwrap_or_default())
    {
        flow.file
            .document()
            .set_attribute(name, &time.replace(',', "."));
    }
    read_text(flow, &cue[1..]);
}

/// The markup that is open in a cue.
#[derive(Default)]
struct Open {
    voice: bool,
    ruby_reading: bool,
}

fn read_text<'t>(flow: &mut Flow<'_, '_, 't>, lines: &[Line<'t>]) {
    let mut open = Open::default();
    for &(number, line) in lines {
        if !flow.written().is_empty() {
            flow.text("\n", number - 1);
        }
        let mut rest = line;
        while !rest.is_empty() {
            let (text, tag, after) = split_at_tag(rest);
            if !open.ruby_reading {
                let text = decode_html_entities(text);
                flow.text(&text.replace("\\N", " ").replace("\\h", " "), number);
            }
            open.take(flow, tag, number);
            rest = after;
        }
    }
    open.take(flow, "/v", 0);
}

impl Open {
    fn take<'t>(&mut self, flow: &mut Flow<'_, '_, 't>, tag: &'t str, line: usize) {
        let (name, annotation) = tag.split_once(' ').unwrap_or((tag, ""));
        match name.split('.').next().unwrap_or_default() {
            "v" | "/v" => {
                if std::mem::take(&mut self.voice) {
                    flow.close("v");
                }
                if name.starts_with('v') {
                    flow.part_words();
                    flow.open("v", [("speaker", annotation.trim())]);
                    self.voice = true;
                }
            }
            "rt" => {
                flow.skip(SkipReason::OtherReading, line);
                self.ruby_reading = true;
            }
            "/rt" | "/ruby" => self.ruby_reading = false,
            "br" | "br/" => flow.part_words(),
            _ => {}
        }
    }
}

/// The text before the first tag, what is inside that tag, and the rest. An override such as
/// `{\an8}` counts as a tag, and any other bracket is text.
fn split_at_tag(line: &str) -> (&str, &str, &str) {
    /// Looking no further for a tag's end keeps a line of brackets fast.
    const LONGEST_TAG: usize = 256;
    for (start, bracket) in line.match_indices(['<', '{']) {
        let rest = &line[start + 1..];
        let near = &rest[..rest.floor_char_boundary(LONGEST_TAG)];
        let Some((inside, _)) = near.split_once(if bracket == "<" { '>' } else { '}' }) else {
            continue;
        };
        let name = inside
            .trim_matches('/')
            .split([' ', '.'])
            .next()
            .unwrap_or_default();
        let is_tag = match bracket {
            "<" => TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)) || is_time(inside),
            _ => inside.starts_with('\\') || ["b", "i", "u"].contains(&name),
        };
        if is_tag {
            return (&line[..start], inside, &rest[inside.len() + 1..]);
        }
    }
    (line, "", "")
}
