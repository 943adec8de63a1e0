//! Attributes and calling conventions. Any word that means nothing else is an attribute, so new ones need no code.

use smallvec::SmallVec;

use super::constant::is_constant_word;
use super::spelling::misspelt_attribute;
use super::state::ascii;
use super::types::is_type_word;
use super::{Outcome, Parser};
use crate::ir::{Attr, AttrValue, Attrs, Symbol};
use crate::syntax::lexer::{Kind, decimal};

/// Where a list of attributes stands, which decides the words that end it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// Of a parameter, an argument or a result; or in a group.
    Value,
    Call,
    Header,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn attrs(&mut self, place: Place) -> Outcome<Attrs> {
        match self.token.kind {
            Kind::Word | Kind::String | Kind::Group => self.some_attrs(place),
            _ => Ok(Attrs::NONE),
        }
    }

    fn some_attrs(&mut self, place: Place) -> Outcome<Attrs> {
        let mut attrs = SmallVec::<[Attr; 8]>::new();
        loop {
            match self.token.kind {
                Kind::Word if self.at_attr_word(place) => attrs.push(self.keyword_attr()?),
                Kind::String => {
                    let key = self.string()?;
                    let value = self.eat(b'=').then(|| self.string()).transpose()?;
                    attrs.push(Attr::String(key, value.filter(|&value| !self.pool[value].is_empty())));
                }
                Kind::Group => {
                    let number = self.numbered(Kind::Group, "a group")?;
                    let mut known = [Some(&self.context.groups), self.added_groups].into_iter().flatten();
                    match known.find_map(|groups| groups.by_number.get(&number)) {
                        Some(&group) if attrs.is_empty() && !self.at_attr(place) => return Ok(group),
                        Some(&group) => attrs.extend_from_slice(&self.pool[group]),
                        None => attrs.push(Attr::MissingGroup(number)),
                    }
                }
                _ => return Ok(if attrs.is_empty() { Attrs::NONE } else { self.pool.intern(attrs.as_slice()) }),
            }
        }
    }

    fn at_attr(&self, place: Place) -> bool {
        matches!(self.token.kind, Kind::String | Kind::Group)
            || self.token.kind == Kind::Word && self.at_attr_word(place)
    }

    fn at_attr_word(&self, place: Place) -> bool {
        let word = self.word();
        match (place, word) {
            (_, b"noundef" | b"nonnull" | b"dereferenceable" | b"noalias") => true,
            (_, b"addrspace" | b"to" | b"uselistorder") => false,
            (_, b"define" | b"declare" | b"attributes" | b"source_filename" | b"module" | b"uselistorder_bb") => false,
            _ if is_type_word(word) || is_constant_word(word) => false,
            (Place::Value, _) => true,
            // A word before a type is a misspelt opcode.
            (Place::Call, _) => !is_type_word(self.lexer.slice(self.lexer.peek())),
            (Place::Header, b"section" | b"partition" | b"comdat" | b"align" | b"prefalign" | b"gc") => false,
            (Place::Header, _) => !matches!(word, b"prefix" | b"prologue" | b"personality"),
        }
    }

    fn keyword_attr(&mut self) -> Outcome<Attr> {
        let word = self.word();
        if let Some(likely) = misspelt_attribute(ascii(word)) {
            return Err(self.expected("an attribute").with_help(Some(format!("did you mean `{likely}`?"))).into());
        }
        let key = self.take_word()?;
        let value = match word {
            _ if self.eat(b'=') => AttrValue::Int(self.number()?),
            b"align" if !self.at(b'(') => AttrValue::Int(self.align()?.bytes()),
            _ if !self.at(b'(') => AttrValue::None,
            b"byval" | b"byref" | b"sret" | b"inalloca" | b"preallocated" | b"elementtype" => {
                AttrValue::Type(self.parenthesised(Self::ty)?)
            }
            b"align" | b"alignstack" | b"dereferenceable" | b"dereferenceable_or_null" => {
                AttrValue::Int(self.parenthesised(Self::number)?)
            }
            _ => AttrValue::Other(self.parenthesised(Self::spelled_inside)?),
        };
        Ok(Attr::Keyword(key, value))
    }

    pub(super) fn convention(&mut self) -> Outcome<Option<Symbol>> {
        let word = self.word();
        let of_target = [&b"ptx_"[..], b"spir_", b"amdgpu_", b"aarch64_"].iter().any(|target| word.starts_with(target));
        let number = match word {
            b"ccc" => return self.take_word().map(|_| None),
            b"cc" => self.take_word().and_then(|_| self.number())?,
            [b'c', b'c', digits @ ..] if let Some(number) = decimal(digits) => self.take_word().map(|_| number)?,
            _ if of_target || word.ends_with(b"cc") => return self.spelled().map(Some),
            _ => return Ok(None),
        };
        Ok((number != 0).then(|| self.pool.intern(format!("cc {number}").as_str())))
    }
}
