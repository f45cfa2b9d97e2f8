//! Slots in software messages, which are tokens but never words.

/// Whether a token is a slot in a software message: `%s`, `%1$d`, `%(name)s`, `%NAME`, `{name}`,
/// `${name}`, `$(NAME)` or `$NAME$`.
pub fn is_placeholder(token: &str) -> bool {
    // Folding turns `%NAME` into `%name`, which must stay a placeholder.
    let folded_name =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    placeholder_len(token) == Some(token.len()) || token.strip_prefix('%').is_some_and(folded_name)
}

/// The length in bytes of the placeholder that `text` begins with.
pub(crate) fn placeholder_len(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    match bytes {
        [b'{', ..] => name_end(bytes, 1, b'}'),
        [b'$', b'{', ..] => name_end(bytes, 2, b'}'),
        [b'$', b'(', ..] => name_end(bytes, 2, b')'),
        [b'$', first, ..] if first.is_ascii_alphabetic() => name_end(bytes, 1, b'$'),
        [b'%', b'(', ..] => conversion_end(bytes, name_end(bytes, 2, b')')?),
        [b'%', b'A'..=b'Z', b'A'..=b'Z', ..] => Some(skip(bytes, 1, |byte| {
            byte.is_ascii_uppercase() || byte == b'_'
        })),
        [b'%', b'0'..=b'9', ..] => {
            conversion_end(bytes, 1).or(Some(skip(bytes, 1, |byte| byte.is_ascii_digit())))
        }
        [b'%', ..] => conversion_end(bytes, 1),
        _ => None,
    }
}

/// The end of the run of `wanted` bytes that begins at `from`.
fn skip(bytes: &[u8], from: usize, wanted: fn(u8) -> bool) -> usize {
    const LONGEST_NAME: usize = 64;
    from + bytes
        .iter()
        .skip(from)
        .take(LONGEST_NAME)
        .take_while(|&&byte| wanted(byte))
        .count()
}

/// The end of a name and the `close` after it.
fn name_end(bytes: &[u8], from: usize, close: u8) -> Option<usize> {
    let end = skip(bytes, from, |byte| {
        byte.is_ascii_alphanumeric() || b"_.:".contains(&byte)
    });
    (bytes.get(end) == Some(&close)).then_some(end + 1)
}

/// The end of a `printf` conversion: flags and widths, a length, and one letter that ends a word.
fn conversion_end(bytes: &[u8], from: usize) -> Option<usize> {
    let length = skip(bytes, from, |byte| {
        byte.is_ascii_digit() || b"$.#+-*".contains(&byte)
    });
    let letter = skip(bytes, length, |byte| b"lhz".contains(&byte));
    let ends_word = !bytes.get(letter + 1).is_some_and(u8::is_ascii_lowercase);
    (bytes.get(letter)?.is_ascii_alphabetic() && ends_word).then_some(letter + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fold;

    #[test]
    fn placeholders_are_known_written_or_folded() {
        for token in [
            "%s", "%1$s", "%.2f", "%ld", "%(n)d", "%1", "%PRODUCT", "{0}", "{}", "${a}", "$(ARG1)",
            "$N$",
        ] {
            assert!(
                is_placeholder(token) && is_placeholder(&fold(token)),
                "{token}"
            );
        }
        assert!(
            !["%", "$5", "{a b}", "50%", "{"]
                .into_iter()
                .any(is_placeholder)
        );
    }
}
