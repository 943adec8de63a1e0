//! The structure of a demangled name, and shorter ways to spell it.
//!
//! What tells a name from its neighbours is its last part and the types in its arguments, so those go last:
//!
//! ```text
//! core::ptr::drop_in_place<core::option::Option<alloc::boxed::Box<regex::Cache>>>
//! drop_in_place<Option<Box<Cache>>>
//! drop_in_place<…Cache>
//! ```

use unicode_width::UnicodeWidthStr;

/// A name whose brackets nest deeper is left as it is.
const DEEPEST: usize = 100;
/// The operators whose signs look like brackets, each before those that it starts with.
const OPERATORS: [&str; 13] = ["<<=", ">>=", "<=>", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", "()", "[]"];

/// The first spelling of a C++ or Rust name that fits `width` cells, or else its shortest. Other text stays.
pub fn abbreviate(name: &str, width: usize) -> String {
    let parsed = Some(name).filter(|name| name.width() > width).and_then(parse);
    let Some(pieces) = parsed else { return name.into() };
    let parts: Vec<_> = pieces.split(|piece| matches!(piece, Piece::Scope)).collect();
    let EssentialParts { function, owner } = essential_parts(&parts);
    let whole = Style { scopes: false, depth: usize::MAX, leaves: true, traits: true };
    let plain = Style { traits: false, ..whole };
    let spellings = (0..=owner)
        .map(|first| (first, whole))
        .chain([usize::MAX, 2, 1, 0].map(|depth| (owner, Style { depth, ..plain })))
        .chain([owner, function].map(|first| (first, Style { depth: 0, leaves: false, ..plain })));
    let mut short = String::new();
    for (first, style) in spellings {
        short = style.path(&parts[first..]);
        if short.width() <= width {
            break;
        }
    }
    short
}

/// What all instances of a template or a generic function have in common: `std::vector<…>::push_back`.
pub fn without_arguments(name: &str) -> String {
    let Some(pieces) = parse(name) else { return name.into() };
    let parts: Vec<_> = pieces.split(|piece| matches!(piece, Piece::Scope)).collect();
    Style { scopes: true, depth: 0, leaves: false, traits: true }.path(&parts)
}

/// The name with no trace of template arguments, as a user would type it: `std::map::find`.
pub fn bare_name(name: &str) -> String {
    without_arguments(name).replace("<…>", "")
}

/// The name without its scopes and arguments: `push` for `ring<int>::push<bool>`.
pub fn unqualified(name: &str) -> String {
    bare_name(name).rsplit("::").next().unwrap_or_default().trim_end().into()
}

/// The crate, or the outermost namespace or class, that a name is in. A trait's method goes by its type if it can.
pub fn outermost_scope(name: &str) -> Option<&str> {
    let before = name[..name.find("::")?].trim_end_matches(|it| !is_in_word(it));
    let is_in_brackets = name.starts_with('<');
    let word = if is_in_brackets { before.rsplit(|it| !is_in_word(it)).next() } else { before.split('<').next() };
    word.filter(|word| !word.is_empty() && word.chars().all(is_in_word))
}

enum Piece<'a> {
    Word(&'a str),
    /// `::`.
    Scope,
    /// A space, a comma or another sign, which ends a path.
    Sign(&'a str),
    /// The arguments of a template or a generic item.
    Arguments(Vec<Piece<'a>>),
    /// In Rust, the type that a method belongs to: `<Vec<T> as Drop>`, or `<impl Drop for Vec<T>>`.
    SelfType(Vec<Piece<'a>>),
    /// All other brackets.
    Brackets(char, Vec<Piece<'a>>, char),
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_$.#~".contains(character)
}

/// None for text without scopes or arguments, and for brackets that do not match.
fn parse(name: &str) -> Option<Vec<Piece<'_>>> {
    name.contains([':', '<']).then(|| pieces_until(&mut &*name, None, 0))?
}

fn pieces_until<'a>(rest: &mut &'a str, close: Option<char>, depth: usize) -> Option<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    while let Some(first) = rest.chars().next() {
        let piece = match first {
            _ if rest.starts_with("::") => {
                *rest = &rest[2..];
                Piece::Scope
            }
            _ if Some(first) == close => {
                *rest = &rest[1..];
                return Some(pieces);
            }
            '>' | ')' | ']' | '}' => return None,
            _ if depth > DEEPEST => return None,
            '<' => {
                *rest = &rest[1..];
                let is_impl = rest.starts_with("impl ");
                let inner = pieces_until(rest, Some('>'), depth + 1)?;
                // Rust's `drop::<T>` is `drop<T>`.
                pieces.pop_if(|last| matches!(last, Piece::Scope) && !is_impl);
                match pieces[..] {
                    [.., Piece::Word(_) | Piece::Brackets(..)] => Piece::Arguments(inner),
                    [.., Piece::Word(word), Piece::Sign(" ")] if word.starts_with("operator") => {
                        Piece::Arguments(inner)
                    }
                    _ => Piece::SelfType(inner),
                }
            }
            '(' | '[' | '{' => {
                let close = [')', ']', '}']["([{".find(first)?];
                *rest = &rest[1..];
                Piece::Brackets(first, pieces_until(rest, Some(close), depth + 1)?, close)
            }
            _ if is_in_word(first) => Piece::Word(take(rest, word_length(rest))),
            _ => Piece::Sign(take(rest, if rest.starts_with("->") { 2 } else { first.len_utf8() })),
        };
        pieces.push(piece);
    }
    close.is_none().then_some(pieces)
}

fn take<'a>(rest: &mut &'a str, length: usize) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(length);
    taken
}

fn word_length(text: &str) -> usize {
    let (word, rest) = text.split_at(text.find(|it| !is_in_word(it)).unwrap_or(text.len()));
    let sign = OPERATORS.into_iter().find(|sign| word == "operator" && rest.starts_with(sign));
    word.len() + sign.map_or(0, str::len)
}

/// Indices into the parts of a path.
struct EssentialParts {
    /// The part that names the function, since a closure has no name.
    function: usize,
    /// Its type if it is a method, or else the same part.
    owner: usize,
}

fn essential_parts(parts: &[&[Piece]]) -> EssentialParts {
    let is_closure = |part: &&[Piece]| matches!(part, [Piece::Brackets('{', ..), ..]);
    let end = parts.iter().position(is_closure).unwrap_or(parts.len());
    let last = end.saturating_sub(1);
    let has_arguments = |part: &[Piece]| part.iter().any(|piece| matches!(piece, Piece::Arguments(_)));
    let is_module = |part: &[Piece]| matches!(part, [Piece::Word(word)] if !word.starts_with(char::is_uppercase));
    let owner = last.checked_sub(1).filter(|&owner| !(is_module(parts[owner]) && has_arguments(parts[last])));
    EssentialParts { function: last, owner: owner.unwrap_or(last) }
}

/// How much of a name is spelled out.
#[derive(Clone, Copy)]
struct Style {
    /// Whether the names inside brackets keep their scopes.
    scopes: bool,
    /// How many levels of arguments show.
    depth: usize,
    /// Whether deeper arguments are named by their innermost type.
    leaves: bool,
    /// Whether a method's type is followed by its trait.
    traits: bool,
}

impl Style {
    fn path(self, parts: &[&[Piece]]) -> String {
        parts.iter().map(|part| self.spell(part)).collect::<Vec<_>>().join("::")
    }

    fn spell(self, pieces: &[Piece]) -> String {
        let (mut text, mut path_start) = (String::new(), 0);
        for (index, piece) in pieces.iter().enumerate() {
            let is_before_closure = matches!(pieces.get(index + 1), Some(Piece::Brackets('{', ..)));
            match piece {
                Piece::Word(word) => text += word,
                Piece::Scope if self.scopes || is_before_closure => text += "::",
                Piece::Scope => text.truncate(path_start),
                Piece::Sign(sign) => {
                    text += sign;
                    path_start = text.len();
                }
                Piece::Arguments(inner) => text += &format!("<{}>", self.arguments(inner).trim_end()),
                Piece::SelfType(inner) => text += &self.self_type(inner),
                Piece::Brackets(open, inner, close) => text += &format!("{open}{}{close}", self.spell(inner)),
            }
        }
        text
    }

    fn arguments(self, arguments: &[Piece]) -> String {
        if let Some(depth) = self.depth.checked_sub(1) {
            return Self { depth, ..self }.spell(arguments);
        } else if !self.leaves {
            return "…".into();
        }
        let first = first_argument(arguments);
        let leaf = std::iter::successors(Some(first), |argument| nested(argument).map(first_argument)).last();
        let leaf = Self { leaves: false, ..self }.spell(leaf.unwrap_or(first));
        match nested(first) {
            Some(_) => format!("…{leaf}"),
            None if first.len() < arguments.len() => format!("{leaf},…"),
            None => leaf,
        }
    }

    fn self_type(self, inner: &[Piece]) -> String {
        let position = |keyword| inner.iter().position(|it| matches!(it, Piece::Word(word) if *word == keyword));
        let ty = match (position("as"), position("for").or(position("impl"))) {
            (None, None) => inner,
            _ if self.traits => return format!("<{}>", self.spell(inner)),
            (Some(end), _) => &inner[..end],
            (_, start) => &inner[start.map_or(0, |start| start + 1)..],
        };
        self.spell(ty).trim().into()
    }
}

fn first_argument<'p, 'a>(arguments: &'p [Piece<'a>]) -> &'p [Piece<'a>] {
    arguments.split(|piece| matches!(piece, Piece::Sign(","))).next().unwrap_or_default()
}

/// The arguments of a type, if it ends with some.
fn nested<'p, 'a>(ty: &'p [Piece<'a>]) -> Option<&'p [Piece<'a>]> {
    match ty.iter().rfind(|piece| !matches!(piece, Piece::Sign(_) | Piece::Word("const")))? {
        Piece::Arguments(inner) => Some(inner),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scopes_go_first_and_the_innermost_type_last() {
        let name = "core::ptr::drop_in_place::<core::option::Option<alloc::boxed::Box<regex::Cache>>>";
        for (width, short) in [
            (50, "core::ptr::drop_in_place<Option<Box<Cache>>>"),
            (34, "drop_in_place<Option<Box<Cache>>>"),
            (30, "drop_in_place<Option<…Cache>>"),
            (21, "drop_in_place<…Cache>"),
            (5, "drop_in_place<…>"),
        ] {
            assert_eq!(abbreviate(name, width), short);
        }
    }

    #[test]
    fn a_method_keeps_its_type_and_a_closure_its_function() {
        for (name, width, short) in [
            ("<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", 30, "<Vec<T,A> as Drop>::drop"),
            ("<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", 20, "Vec<T,A>::drop"),
            ("core::fmt::num::<impl core::fmt::Debug for u8>::fmt", 12, "u8::fmt"),
            ("<alloc::string::String>::with_capacity", 30, "String::with_capacity"),
            ("regex::meta::Builder::build::{{closure}}", 20, "build::{{closure}}"),
            ("std::vector<ada::token, std::allocator<ada::token> >::push_back", 30, "vector<token,…>::push_back"),
            ("(anonymous namespace)::ring<int>::operator<< <bool>", 30, "ring<int>::operator<< <bool>"),
            ("no::match<here", 4, "no::match<here"),
        ] {
            assert_eq!(abbreviate(name, width), short);
        }
    }

    #[test]
    fn instances_share_a_name() {
        for (name, general) in [
            ("std::map<a<b>, c>::find<d>", "std::map<…>::find<…>"),
            ("ring<&a::operator> >::operator->", "ring<…>::operator->"),
            ("<alloc::Vec<fn() -> u8> as Drop>::drop", "<alloc::Vec<…> as Drop>::drop"),
        ] {
            assert_eq!(without_arguments(name), general);
        }
        assert_eq!(unqualified("ring<int>::push<bool>"), "push");
    }

    #[test]
    fn a_name_is_in_its_outermost_scope() {
        let scopes = ["regex::meta::find", "<&T as core::fmt::Debug>::fmt", "ring<a::b>::push", "main"];
        assert_eq!(scopes.map(outermost_scope), [Some("regex"), Some("core"), Some("ring"), None]);
    }
}
