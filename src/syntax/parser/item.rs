//! Top-level items other than function bodies and metadata.

use super::attributes::Place;
use super::constant::Literal;
use super::state::error;
use super::types::Role;
use super::{Mention, Outcome, Parser};
use crate::ir::Attachments;
use crate::ir::{Attrs, Const, Header, Linkage, Name, Origin, ParamData, Symbol, Type, Variable, VariableKind};
use crate::syntax::lexer::Kind;

/// What stands before a variable's initializer.
pub(in crate::syntax) struct VariableHead {
    name: Name,
    pub variable: Variable,
    has_initializer: bool,
}

impl<'a> Parser<'a> {
    /// The keyword and the string of `target triple = ".."` and its kin.
    pub fn setting(&mut self) -> Outcome<(&'a [u8], Symbol)> {
        _ = self.eat_word("target") || self.eat_word("module");
        let key = self.word();
        if !self.take_if(matches!(key, b"triple" | b"datalayout" | b"source_filename" | b"asm")) {
            return Err(self.expected("`triple`, `datalayout` or `asm`"));
        }
        if key != b"asm" {
            self.expect(b'=')?;
        } else if self.at(b'(') {
            self.parenthesised(Self::spelled_inside)?;
        }
        let value = self.string()?;
        // From LLVM 23, one `module asm` has all the lines.
        while self.take_if(key == b"asm" && self.token.kind == Kind::String) {}
        self.finish().map(|()| (key, value))
    }

    pub fn type_definition(&mut self) -> Outcome<(Name, Option<Type>)> {
        let first = self.token;
        let name = self.name(Kind::Local, "a type name")?;
        self.expect(b'=')?;
        if !self.eat_word("type") {
            return Err(error(first.span, "this instruction stands outside a function"));
        }
        let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
        self.finish().map(|()| (name, body))
    }

    pub fn group(&mut self) -> Outcome<(u32, Attrs)> {
        self.expect_word("attributes")?;
        let number = self.numbered(Kind::Group, "a group such as `#0`")?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attrs = self.attrs(Place::Value)?;
        self.expect(b'}')?;
        self.finish().map(|()| (number, attrs))
    }

    pub fn comdat(&mut self) -> Outcome<()> {
        self.comdat_name()?;
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        self.take_word()?;
        self.finish()
    }

    /// The fault in text that starts no item.
    pub fn junk(&mut self) -> Outcome<()> {
        match self.word() {
            b"define" | b"declare" => self.header().map(drop),
            _ => Err(self.expected("a function, a global, a type, attributes or metadata")),
        }
    }

    pub fn declaration(&mut self) -> Outcome<Header> {
        let header = self.header()?;
        self.finish().map(|()| header)
    }

    /// A `declare`, or a `define` up to its body.
    pub fn header(&mut self) -> Outcome<Header> {
        let first = self.token;
        let declared = self.eat_word("declare");
        if !declared {
            self.expect_word("define")?;
        }
        let mut header = Header::new(Name::None, Type::VOID);
        if declared {
            (header.subprogram, header.attachments) = self.attachments(None)?;
        }
        header.linkage = self.eat_keyword().unwrap_or(Linkage::External);
        header.qualifiers = self.qualifiers()?;
        header.convention = self.convention()?;
        header.ret_attrs = self.attrs(Place::Value)?;
        header.ret = self.type_as(Role::Result)?;
        header.name = self.name(Kind::Global, "the function's name")?;
        self.list(b"()", |parser| {
            header.variadic = parser.take_if(parser.token.kind == Kind::Dots);
            if header.variadic { Ok(()) } else { parser.param().map(|param| header.params.push(param)) }
        })?;
        header.unnamed_addr = self.eat_keyword();
        header.space = self.address_space()?;
        header.attrs = self.attrs(Place::Header)?;
        while self.token.kind == Kind::Word {
            self.header_clause(&mut header)?;
        }
        if !declared {
            (header.subprogram, header.attachments) = self.attachments(None)?;
            self.expect(b'{')?;
        }
        header.origin = Origin::Source(self.since(first));
        Ok(header)
    }

    fn qualifiers(&mut self) -> Outcome<Vec<Symbol>> {
        let mut qualifiers = Vec::new();
        while let b"dso_local" | b"dso_preemptable" | b"default" | b"hidden" | b"protected" | b"dllimport"
        | b"dllexport" = self.word()
        {
            qualifiers.push(self.take_word()?);
        }
        Ok(qualifiers)
    }

    fn param(&mut self) -> Outcome<ParamData> {
        let (ty, attrs) = (self.type_as(Role::Parameter)?, self.attrs(Place::Value)?);
        let named = self.token.kind == Kind::Local;
        Ok(ParamData { ty, attrs, name: if named { self.name(Kind::Local, "a name")? } else { Name::None } })
    }

    fn header_clause(&mut self, header: &mut Header) -> Outcome<()> {
        match () {
            () if self.eat_word("section") => header.section = Some(self.string()?),
            () if self.eat_word("partition") => header.partition = Some(self.string()?),
            () if self.word() == b"comdat" => header.comdat = Some(self.comdat_of(header.name)?),
            () if self.eat_word("align") => header.align = Some(self.align()?),
            () if self.eat_word("prefalign") => header.preferred_align = Some(self.parenthesised(Self::align)?),
            () if self.eat_word("gc") => header.gc = Some(self.string()?),
            () if self.eat_word("prefix") => header.prefix = Some(self.typed_constant()?),
            () if self.eat_word("prologue") => header.prologue = Some(self.typed_constant()?),
            () if self.eat_word("personality") => header.personality = Some(self.typed_constant()?),
            () => return Err(self.expected("the function's body")),
        }
        // An alignment may stand among the attributes.
        let more = self.attrs(Place::Header)?;
        if more != Attrs::NONE {
            header.attrs = self.pool.attrs_of(self.pool[header.attrs].iter().chain(&self.pool[more]).copied());
        }
        Ok(())
    }

    /// `comdat($name)`, or a bare `comdat`, which has the name of its `owner`.
    fn comdat_of(&mut self, owner: Name) -> Outcome<Name> {
        let first = self.advance();
        let name = if self.at(b'(') { self.parenthesised(Self::comdat_name)? } else { owner };
        self.mention(Mention::Comdat(name), self.since(first));
        Ok(name)
    }

    pub fn comdat_name(&mut self) -> Outcome<Name> {
        self.name(Kind::Comdat, "a comdat name")
    }

    /// A variable up to its initializer, which may be long; or an alias or an ifunc with what it stands for.
    pub fn variable_head(&mut self) -> Outcome<VariableHead> {
        let name = self.global_name()?;
        self.expect(b'=')?;
        let linkage = self.eat_keyword();
        let qualifiers = self.qualifiers()?;
        let thread_local = self.word() == b"thread_local";
        let mut clauses = Vec::from_iter(thread_local.then(|| self.spelled()).transpose()?);
        let unnamed_addr = self.eat_keyword();
        let mut space = self.address_space()?.unwrap_or(0);
        if self.word() == b"externally_initialized" {
            clauses.push(self.take_word()?);
        }
        let kind = self.eat_keyword().ok_or_else(|| self.expected("`global`, `constant`, `alias` or `ifunc`"))?;
        let indirect = matches!(kind, VariableKind::Alias | VariableKind::IFunc);
        let value_type = self.type_as(if indirect { Role::Pointee } else { Role::Variable })?;
        let value = indirect.then(|| self.aliasee()).transpose()?;
        if let Some(aliasee) = value {
            space = self.pool.address_space(self.pool[aliasee].ty).unwrap_or(space);
        }
        let has_initializer = !indirect && !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
        let linkage = linkage.unwrap_or(Linkage::External);
        let variable = Variable {
            kind,
            linkage,
            qualifiers,
            thread_local,
            unnamed_addr,
            space,
            value_type,
            value,
            section: None,
            comdat: None,
            align: None,
            clauses,
            attachments: Attachments::NONE,
            attrs: Attrs::NONE,
        };
        Ok(VariableHead { name, variable, has_initializer })
    }

    pub fn variable(&mut self) -> Outcome<Variable> {
        let VariableHead { name, mut variable, has_initializer } = self.variable_head()?;
        if has_initializer {
            variable.value = Some(self.constant(variable.value_type)?);
        }
        while self.eat(b',') {
            match self.word() {
                b"" => {
                    let more = self.attachments(None)?.1;
                    let all = self.pool[variable.attachments].iter().chain(&self.pool[more]);
                    variable.attachments = self.pool.attachments_of(all.copied());
                }
                _ if self.eat_word("align") => variable.align = Some(self.align()?),
                _ if self.eat_word("section") => variable.section = Some(self.string()?),
                b"comdat" => variable.comdat = Some(self.comdat_of(name)?),
                _ => {
                    variable.clauses.push(self.take_word()?);
                    if self.token.kind == Kind::String {
                        variable.clauses.push(self.string()?);
                    }
                }
            }
        }
        variable.attrs = self.attrs(Place::Value)?;
        self.finish().map(|()| variable)
    }

    /// An expression here is written without its type.
    fn aliasee(&mut self) -> Outcome<Const> {
        self.expect(b',')?;
        if self.at_type() {
            return self.typed_constant();
        }
        let first = self.token;
        match self.literal()? {
            Literal::Typed(constant) => Ok(self.pool.intern(&constant)),
            _ => Err(error(first.span, "this needs its type before it")),
        }
    }
}
