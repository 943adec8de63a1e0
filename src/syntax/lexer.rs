//! Tokens. The lexer works on bytes, since strings and comments need not be UTF-8.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memmem, memrchr};

use crate::ir::{Name, Pool, Span, Symbol, escape, unescape};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    End,
    Unknown,
    Word,
    /// `name:`, `12:` or `"name":`.
    Label,
    Local,
    Global,
    Comdat,
    /// `!dbg`, `!DILocation`.
    MdName,
    /// `!12`.
    MdNumber,
    /// The `!` of `!{` and `!"`.
    Bang,
    /// `#12`.
    Group,
    /// `#dbg_value`.
    Record,
    /// `^12`.
    Summary,
    String,
    Int,
    Float,
    Dots,
    /// One of `=,*|:()[]{}<>`.
    Mark(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

impl Token {
    pub fn start(self) -> usize {
        self.span.start as usize
    }

    pub fn end(self) -> usize {
        self.span.end as usize
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub text: &'a [u8],
    pub position: usize,
}

/// By byte: whether it is a letter, a digit or one of `others`.
const fn alphanumeric_or(others: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 128 {
        table[index] = (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < others.len() {
        table[others[index] as usize] = true;
        index += 1;
    }
    table
}

static NAME_BYTES: [bool; 256] = alphanumeric_or(b"-$._");
static KEYWORD_BYTES: [bool; 256] = alphanumeric_or(b"_");

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], position: usize) -> Self {
        Self { text, position }
    }

    #[inline]
    pub fn slice(&self, token: Token) -> &'a [u8] {
        &self.text[token.span.range()]
    }

    pub fn peek(&self) -> Token {
        self.clone().next()
    }

    #[inline]
    pub fn next(&mut self) -> Token {
        let (kind, start) = self.kind_and_start();
        Token { kind, span: Span { start, end: self.position as u32 } }
    }

    /// Unlike a whole token, these two are returned in a register.
    fn kind_and_start(&mut self) -> (Kind, u32) {
        let first = self.skip_trivia();
        let start = self.position as u32;
        (first.map_or(Kind::End, |first| self.token(first)), start)
    }

    /// Moves to the next token, and gives its first byte.
    #[inline(always)]
    pub fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            match *self.text.get(self.position)? {
                b' ' | b'\n' | b'\t' | b'\r' => self.position += 1,
                byte @ (b';' | b'/' | 0xef) => match trivia_length(&self.text[self.position..]) {
                    Some(length) => self.position += length,
                    None => return Some(byte),
                },
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn token(&mut self, first: u8) -> Kind {
        let start = self.position;
        self.position += 1;
        match first {
            b'=' | b',' | b'*' | b'|' | b':' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => {
                Kind::Mark(first)
            }
            b'%' => self.name(Kind::Local),
            b'@' => self.name(Kind::Global),
            b'!' if self.skip(|byte| byte.is_ascii_digit()) => Kind::MdNumber,
            b'!' if self.skip(|byte| is_name_byte(byte) || byte == b'\\') => Kind::MdName,
            b'!' => Kind::Bang,
            b'#' if self.skip(|byte| byte.is_ascii_digit()) => Kind::Group,
            b'#' if self.skip(is_name_byte) => Kind::Record,
            b'^' if self.skip(|byte| byte.is_ascii_digit()) => Kind::Summary,
            b'"' if !self.close_string() => Kind::Unknown,
            b'"' if self.eat(b':') => Kind::Label,
            b'"' => Kind::String,
            b'+' => self.number(start),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start),
            _ if is_name_byte(first) => self.bare(first, start),
            _ => {
                self.skip(|byte| byte >= 0x80);
                Kind::Unknown
            }
        }
    }

    /// A label may hold any byte of a name, but a keyword ends sooner: `i64-1` and `i1true` are two tokens each.
    #[inline]
    fn word(&mut self, start: usize) -> Kind {
        self.skip(|byte| KEYWORD_BYTES[usize::from(byte)]);
        let end = self.position;
        if self.text.get(end) != Some(&b' ') {
            self.skip(is_name_byte);
            if self.eat(b':') {
                return Kind::Label;
            }
            self.position = end;
        }
        match self.text[start..end] {
            [first, b'0'..=b'9', .., last] if first == b'f' || !last.is_ascii_digit() => self.word_with_digit(start),
            _ => Kind::Word,
        }
    }

    #[cold]
    fn word_with_digit(&mut self, start: usize) -> Kind {
        match self.text[start..] {
            [b'f', b'0', b'x', ..] => return Kind::Float,
            [b'i' | b'b', ..] => {
                self.position = start + 1;
                self.skip(|byte| byte.is_ascii_digit());
            }
            _ => {}
        }
        Kind::Word
    }

    #[inline]
    fn bare(&mut self, first: u8, start: usize) -> Kind {
        self.skip(is_name_byte);
        match first {
            _ if self.eat(b':') => Kind::Label,
            b'$' => {
                self.position = start + 1;
                self.name(Kind::Comdat)
            }
            b'.' if &self.text[start..self.position] == b"..." => Kind::Dots,
            b'.' => Kind::Unknown,
            _ => self.number(start),
        }
    }

    fn number(&mut self, start: usize) -> Kind {
        self.position = start + usize::from(!self.text[start].is_ascii_digit());
        let has_digits = self.skip(|byte| byte.is_ascii_digit());
        match self.text.get(self.position) {
            _ if !has_digits => self.infinity_or_nan(),
            Some(b'.') => self.fraction(u8::is_ascii_digit, b'e'),
            Some(b'x') if matches!(self.text[start..self.position], [b'0'] | [b'+' | b'-', b'0']) => {
                self.skip(|byte| byte.is_ascii_alphanumeric());
                self.fraction(u8::is_ascii_hexdigit, b'p')
            }
            _ => Kind::Int,
        }
    }

    /// The point, if there is one, with its digits and the exponent.
    fn fraction(&mut self, is_digit: fn(&u8) -> bool, exponent: u8) -> Kind {
        if self.eat(b'.') {
            self.skip(|byte| is_digit(&byte));
            if self.eat(exponent) || self.eat(exponent.to_ascii_uppercase()) {
                _ = self.eat(b'+') || self.eat(b'-');
                self.skip(|byte| byte.is_ascii_digit());
            }
        }
        Kind::Float
    }

    /// What follows the sign of `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`.
    fn infinity_or_nan(&mut self) -> Kind {
        let start = self.position;
        self.skip(|byte| byte.is_ascii_lowercase());
        let is_whole = match &self.text[start..self.position] {
            b"inf" | b"qnan" => true,
            b"nan" | b"snan" => {
                b"(0x".iter().all(|&byte| self.eat(byte))
                    && self.skip(|byte| byte.is_ascii_hexdigit())
                    && self.eat(b')')
            }
            _ => false,
        };
        if is_whole { Kind::Float } else { Kind::Unknown }
    }

    /// A number ends with its digits, so `%5to` is two tokens.
    #[inline(always)]
    fn name(&mut self, kind: Kind) -> Kind {
        let is_bare = match self.text.get(self.position) {
            Some(b'0'..=b'9') => self.skip(|byte| byte.is_ascii_digit()),
            _ => self.skip(is_name_byte),
        };
        if is_bare || self.eat(b'"') && self.close_string() { kind } else { Kind::Unknown }
    }

    fn close_string(&mut self) -> bool {
        memchr(b'"', &self.text[self.position..]).map(|length| self.position += length + 1).is_some()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.position) == Some(&byte);
        self.position += usize::from(found);
        found
    }

    #[inline]
    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let rest = &self.text[self.position..];
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.position += length;
        length > 0
    }
}

/// The length of the comment or byte-order mark that `text` starts with.
#[inline(never)]
pub(super) fn trivia_length(text: &[u8]) -> Option<usize> {
    match text {
        [b';', ..] => Some(memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
        [b'/', b'*', rest @ ..] => Some(memmem::find(rest, b"*/").map_or(text.len(), |length| length + 4)),
        [0xef, 0xbb, 0xbf, ..] => Some(3),
        _ => None,
    }
}

/// The tokens that start with `prefix`, found by lexing only the lines where it occurs.
pub(super) fn find_tokens<'a>(text: &'a [u8], prefix: &'a [u8]) -> impl Iterator<Item = Token> + 'a {
    let inside_word = move |hit: usize| is_name_byte(prefix[0]) && hit > 0 && is_name_byte(text[hit - 1]);
    tokens_at(text, memmem::find_iter(text, prefix).filter(move |&hit| !inside_word(hit)))
}

/// The tokens that start at these ascending places. A place inside a comment or a string has none.
pub(super) fn tokens_at(text: &[u8], places: impl Iterator<Item = usize>) -> impl Iterator<Item = Token> {
    let mut lexer = Lexer::new(text, 0);
    places.filter_map(move |hit| {
        lexer.position += memrchr(b'\n', text.get(lexer.position..hit)?).unwrap_or(0);
        while lexer.skip_trivia().is_some() && lexer.position < hit {
            lexer.next();
        }
        (lexer.position == hit).then(|| lexer.next())
    })
}

#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    // So few digits cannot overflow.
    if (1..10).contains(&digits.len()) {
        let add = |number: u64, byte: &u8| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'));
        return digits.iter().try_fold(0, add);
    }
    let add = |number: u64, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into());
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// The string between the quotes of `quoted`.
pub(super) fn string(pool: &Pool, quoted: &[u8]) -> Symbol {
    pool.intern(&*canonical_string(quoted))
}

/// The inside of `quoted`, in the one spelling that [`escape`] gives.
pub(super) fn canonical_string(quoted: &[u8]) -> Cow<'_, str> {
    let inside = &quoted[1..quoted.len() - 1];
    // Without an early exit, this test takes many bytes at once.
    let is_plain = inside.iter().fold(true, |plain, &byte| plain & (b' '..=b'~').contains(&byte) & (byte != b'\\'));
    match str::from_utf8(inside) {
        Ok(text) if is_plain => text.into(),
        _ => escape(&unescape(inside)).into_owned().into(),
    }
}

/// The name that `spelling` gives, without its sigil or colon.
#[inline]
pub(super) fn name(pool: &Pool, spelling: &[u8]) -> Name {
    match (spelling, decimal(spelling).map(u32::try_from)) {
        (_, Some(Ok(number))) => Name::Number(number),
        (b"\"\"", _) => Name::None,
        ([b'"', ..], _) => Name::Text(string(pool, spelling)),
        _ => pool.name(str::from_utf8(spelling).unwrap_or_default()),
    }
}
