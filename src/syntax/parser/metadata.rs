//! Metadata, and other text that is kept as it is spelled.

use smallvec::SmallVec;

use super::state::ascii;
use super::{Mention, Outcome, Parser};
use crate::ir::{Attachment, Attachments, Field, Md, Node, Symbol};
use crate::syntax::lexer::{Kind, canonical_string, decimal};

/// Most debug records have this, so it is taken in one piece.
const PLAIN_EXPRESSION: &str = "!DIExpression()";

impl<'a> Parser<'a> {
    /// `!12 = ...`.
    pub fn numbered_node(&mut self) -> Outcome<Node<'a>> {
        self.node_number().and_then(|()| self.node())
    }

    /// The same, only for its faults and for what it names.
    pub fn skip_numbered_node(&mut self) -> Outcome<()> {
        self.node_number().and_then(|()| self.read_node(|_, _| {})).map(drop)
    }

    fn node_number(&mut self) -> Outcome<()> {
        self.take(Kind::MdNumber, "a metadata number")?;
        self.expect(b'=')
    }

    /// `!name = !{...}`.
    pub fn named_node(&mut self) -> Outcome<(&'a str, Node<'a>)> {
        let name = self.take(Kind::MdName, "a metadata name")?;
        self.expect(b'=')?;
        Ok((ascii(&name[1..]), self.node()?))
    }

    /// A node that fills the rest of the text.
    pub fn node(&mut self) -> Outcome<Node<'a>> {
        let mut fields = Vec::with_capacity(8);
        let distinct = self.word() == b"distinct";
        let kind = self.read_node(|label, field| fields.push((ascii(label), field)))?;
        Ok(Node { distinct, kind: ascii(kind), fields })
    }

    /// Hands each label and field to `found`, and gives the node's kind.
    fn read_node(&mut self, mut found: impl FnMut(&'a [u8], Field<'a>)) -> Outcome<&'a [u8]> {
        self.eat_word("distinct");
        let (kind, brackets) = match self.token.kind {
            Kind::Bang => (&b""[..], b"{}"),
            Kind::MdName => (&self.slice()[1..], b"()"),
            _ => return Err(self.expected("a metadata node")),
        };
        self.advance();
        self.list(brackets, |parser| {
            let text = parser.slice();
            let label = if parser.take_if(parser.token.kind == Kind::Label) { &text[..text.len() - 1] } else { b"" };
            parser.field(label).map(|field| found(label, field))
        })?;
        self.finish().map(|()| kind)
    }

    #[inline(always)]
    fn field(&mut self, label: &[u8]) -> Outcome<Field<'a>> {
        if self.token.kind == Kind::Bang && self.lexer.skip_trivia() == Some(b'"') {
            self.advance();
        }
        let text = self.slice();
        let field = match self.token.kind {
            Kind::MdNumber | Kind::MdName | Kind::Bang => return self.md().map(Field::Md),
            Kind::String => Field::String(canonical_string(text)),
            Kind::Int if let Some(number) = decimal(text) => Field::Int(number.into()),
            Kind::Int => ascii(text).parse().map_or(Field::Words(ascii(text).into()), Field::Int),
            Kind::Word if text == b"null" => Field::Null,
            Kind::Word if text == b"distinct" => return self.md().map(Field::Md),
            Kind::Mark(b'{') if !label.is_empty() => {
                return self.spelled().map(|list| Field::Words(self.pool[list].into()));
            }
            _ if self.at_type() => return self.typed_constant().map(Field::Const),
            Kind::Word => Field::Words(ascii(text).into()),
            _ => return Err(self.expected("a metadata value")),
        };
        self.advance();
        if !self.at(b'|') {
            return Ok(field);
        }
        let mut flags = ascii(text).to_owned();
        while self.eat(b'|') {
            let kind = if self.token.kind == Kind::Int { Kind::Int } else { Kind::Word };
            flags.extend([" | ", ascii(self.take(kind, "a flag")?)]);
        }
        Ok(Field::Words(flags.into()))
    }

    pub(super) fn at_md(&self) -> bool {
        matches!(self.token.kind, Kind::MdNumber | Kind::MdName | Kind::Bang) || self.word() == b"distinct"
    }

    #[inline]
    pub(super) fn md(&mut self) -> Outcome<Md> {
        if self.token.kind == Kind::MdNumber {
            let span = self.token.span;
            let number = self.numbered(Kind::MdNumber, "metadata")?;
            self.mention(Mention::Node(number), span);
            Ok(Md::Node(number))
        } else if self.lexer.text[self.token.start()..].starts_with(PLAIN_EXPRESSION.as_bytes()) {
            self.lexer.position = self.token.start() + PLAIN_EXPRESSION.len();
            self.token.span.end = self.lexer.position as u32;
            self.advance();
            Ok(Md::Inline(self.pool.intern(PLAIN_EXPRESSION)))
        } else if self.at_md() {
            self.spelled().map(Md::Inline)
        } else {
            Err(self.expected("metadata"))
        }
    }

    /// The `!kind !node` pairs that stand here, each after a `separator` if there is one. `!dbg` comes apart.
    #[inline]
    pub(super) fn attachments(&mut self, separator: Option<u8>) -> Outcome<(Option<Md>, Attachments)> {
        let (mut debug, mut others) = (None, SmallVec::<[Attachment; 4]>::new());
        loop {
            let more = match separator {
                Some(mark) => self.eat(mark),
                None => self.token.kind == Kind::MdName,
            };
            if !more {
                return Ok((
                    debug,
                    if others.is_empty() { Attachments::NONE } else { self.pool.intern(others.as_slice()) },
                ));
            }
            match &self.take(Kind::MdName, "metadata such as `!dbg`")?[1..] {
                b"dbg" => debug = Some(self.md()?),
                kind => others.push(Attachment { kind: self.pool.intern(ascii(kind)), node: self.md()? }),
            }
        }
    }

    /// Takes a token and the brackets that follow it, as text with LLVM's spacing.
    pub(super) fn spelled(&mut self) -> Outcome<Symbol> {
        self.spell(|parser, last| match last {
            None | Some(Kind::Bang) => true,
            Some(Kind::Word | Kind::MdName) => parser.at(b'(') || parser.scratch == "distinct",
            Some(_) => false,
        })
    }

    /// Takes all before the closing parenthesis, as text with LLVM's spacing.
    pub(super) fn spelled_inside(&mut self) -> Outcome<Symbol> {
        self.spell(|parser, _| !parser.at(b')'))
    }

    /// Takes tokens while inside brackets, or while it `continues` after a token of the given kind.
    fn spell(&mut self, continues: impl Fn(&Self, Option<Kind>) -> bool) -> Outcome<Symbol> {
        self.scratch.clear();
        let (mut depth, mut last) = (0_u32, None);
        while depth > 0 || continues(self, last) {
            let (kind, text) = (self.token.kind, self.slice());
            match kind {
                Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
                Kind::Mark(b')' | b']' | b'}') if depth > 0 => depth -= 1,
                Kind::End | Kind::Unknown | Kind::Mark(b')' | b']' | b'}') => {
                    return Err(self.expected("a closing bracket"));
                }
                Kind::MdNumber if let Some(Ok(number)) = decimal(&text[1..]).map(u32::try_from) => {
                    self.mention(Mention::Node(number), self.token.span);
                }
                _ => {}
            }
            let opens = matches!(last, None | Some(Kind::Bang | Kind::Mark(b'(' | b'[' | b'{' | b'<')));
            if !opens && !matches!(kind, Kind::Mark(b',' | b'*' | b':' | b'(' | b')' | b']' | b'}' | b'>')) {
                self.scratch.push(' ');
            }
            match text.iter().position(|&byte| byte == b'"').zip(text.iter().rposition(|&byte| byte == b'"')) {
                Some((open, close)) => self.scratch.extend([
                    ascii(&text[..=open]),
                    &canonical_string(&text[open..=close]),
                    ascii(&text[close..]),
                ]),
                None => self.scratch.push_str(ascii(text)),
            }
            last = Some(self.advance().kind);
        }
        Ok(self.pool.intern(self.scratch.as_str()))
    }
}
