//! Names, and the one spelling that every string from a file gets.

use std::borrow::Cow;
use std::fmt::Write;

use super::Symbol;

/// What follows a `%` or `@`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Name {
    /// A real name.
    Text(Symbol),
    /// Unnamed, with the number that it has in the file.
    Number(u32),
    /// Unnamed and new, or without a result.
    #[default]
    None,
}

/// Spells bytes as the inside of an LLVM string. Printable UTF-8 stays, and all else becomes `\XX`.
pub fn escape(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && text.chars().all(is_plain)
    {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len() + 8);
    let hex = |text: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\\' => text.push_str("\\\\"),
                _ if is_plain(character) => text.push(character),
                _ => hex(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        hex(&mut text, chunk.invalid());
    }
    text.into()
}

/// Any bytes as text that a terminal only shows: controls but tab, and broken UTF-8, become U+FFFD.
pub fn printable(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|_| bytes.iter().all(|byte| matches!(byte, b' '..=b'~'))) {
        return text.into();
    }
    let text = String::from_utf8_lossy(bytes);
    let unsafe_to_show = |character| !is_plain(character) && !matches!(character, '"' | '\\' | '\t');
    if text.contains(unsafe_to_show) { text.replace(unsafe_to_show, "\u{fffd}").into() } else { text }
}

fn is_plain(character: char) -> bool {
    let reorders_text =
        matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !(character.is_control() || reorders_text || matches!(character, '"' | '\\'))
}

/// The bytes that the inside of an LLVM string stands for.
pub fn unescape(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return text.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high * 16 + low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}

/// The same as text, for names of files and sections.
pub fn unescaped_text(escaped: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(&unescape(escaped.as_ref())).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_keeps_letters_and_hides_controls() {
        assert_eq!(escape("größe\x1b[2J\"\\".as_bytes()), "größe\\1B[2J\\22\\\\");
        assert_eq!(escape(b"\xff\xc2\x9b"), "\\FF\\C2\\9B");
    }

    #[test]
    fn unescaping_undoes_escaping() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(*unescape(escape(&bytes).as_bytes()), *bytes);
    }
}
