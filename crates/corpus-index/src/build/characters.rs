//! Character offsets, which are worked out from the byte offsets once the tokens are known.

use std::ops::Range;

/// What is known of the characters of the segments so far.
#[derive(Default)]
pub(super) struct Characters {
    /// Where the next segment begins, if its reader has said.
    pub next: Option<usize>,
    texts: Vec<RawText>,
    /// The tokens that come from another corpus, with their characters there.
    copied: Vec<(usize, Range<usize>)>,
}

/// One segment of raw text, and where it begins in its source.
struct RawText {
    segment: usize,
    byte: usize,
    character: usize,
    /// ASCII, in which bytes are characters, is not kept.
    text: Option<Box<str>>,
}

impl Characters {
    /// Notes the text of a segment, which stands at `byte` of its source.
    pub fn add_text(&mut self, segment: usize, text: &str, byte: usize) {
        self.texts.extend(self.next.take().map(|character| RawText {
            segment,
            byte,
            character,
            text: (!text.is_ascii()).then(|| text.into()),
        }));
    }

    pub fn add_copy(&mut self, token: usize, characters: Option<Range<usize>>) {
        self.copied.extend(characters.map(|range| (token, range)));
    }

    /// Each token's characters, with zeros where they are not known; nothing if none are.
    pub fn finish(&self, segments: &[u32], bytes: &[[u64; 2]]) -> Vec<[u32; 2]> {
        if self.texts.is_empty() && self.copied.is_empty() {
            return Vec::new();
        }
        let narrow = |range: Range<usize>| {
            u32::try_from(range.end).map_or([0; 2], |end| [range.start as u32, end])
        };
        let mut characters = vec![[0; 2]; bytes.len()];
        for text in &self.texts {
            let mut character_at = text.counter();
            for token in segments[text.segment] as usize..segments[text.segment + 1] as usize {
                let [start, end] = bytes[token].map(|byte| character_at(byte as usize));
                characters[token] = narrow(start..end);
            }
        }
        for (token, range) in &self.copied {
            characters[*token] = narrow(range.clone());
        }
        characters
    }
}

impl RawText {
    /// Turns bytes of the source into characters, in time linear in the text if they are in order.
    fn counter(&self) -> impl FnMut(usize) -> usize {
        let (mut counted_bytes, mut characters) = (0, 0);
        move |byte| {
            let byte = byte - self.byte;
            let Some(text) = &self.text else {
                return self.character + byte;
            };
            if byte < counted_bytes {
                (counted_bytes, characters) = (0, 0);
            }
            let byte = text.floor_char_boundary(byte);
            characters += text[counted_bytes..byte].chars().count();
            counted_bytes = byte;
            self.character + characters
        }
    }
}
