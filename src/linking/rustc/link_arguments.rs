//! The line that `rustc --print=link-args` writes. It looks like a shell command, but has Rust's escapes:
//!
//! ```text
//! env -u SDKROOT LC_ALL="C" "cc" "-o" "/src/cafe\u{301}/app"
//! ```

use rustc_literal_escaper::{MixedUnit, unescape_c_str};

/// The words of `line`, if they are UTF-8.
pub fn parse(line: &str) -> Option<Vec<String>> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let (mut words, mut word) = (Vec::new(), String::new());
    for character in line.chars().chain([' ']) {
        match character {
            '"' if !is_escaped => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(unescape(&std::mem::take(&mut word))?),
            _ => word.push(character),
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    Some(words)
}

fn unescape(word: &str) -> Option<String> {
    let (mut bytes, mut is_valid) = (Vec::new(), true);
    unescape_c_str(word, |_, unit| match unit {
        Ok(MixedUnit::Char(character)) => bytes.extend(character.get().encode_utf8(&mut [0; 4]).bytes()),
        Ok(MixedUnit::HighByte(byte)) => bytes.push(byte.get()),
        Err(_) => is_valid = false,
    });
    String::from_utf8(bytes).ok().filter(|_| is_valid)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_escape_gives_its_character() {
        let line = r#"env -u X PATH="/a b" "cc" "it\'s \"so\"" "a\\" "\t" "" "e\u{301}" "\xc3\xa9""#;
        let words = ["env", "-u", "X", "PATH=/a b", "cc", "it's \"so\"", "a\\", "\t", "", "e\u{301}", "é"];
        assert_eq!(super::parse(line).unwrap(), words);
    }
}
