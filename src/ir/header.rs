//! What is said of a global outside its body.

use strum::{EnumString, IntoStaticStr};

use super::{Align, Attachments, Attrs, Const, Md, Name, Origin, Pool, Symbol, Type, TypeKind};

/// A function's `define` or `declare` line.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Header {
    pub name: Name,
    pub linkage: Linkage,
    /// `dso_local`, `hidden`, `dllexport` and their kin, in written order.
    pub qualifiers: Vec<Symbol>,
    /// `None` is the C convention.
    pub convention: Option<Symbol>,
    pub ret_attrs: Attrs,
    pub ret: Type,
    pub params: Vec<ParamData>,
    pub variadic: bool,
    pub unnamed_addr: Option<UnnamedAddr>,
    /// The address space, if it is written.
    pub space: Option<u32>,
    pub attrs: Attrs,
    pub section: Option<Symbol>,
    pub partition: Option<Symbol>,
    /// The comdat's name, which is the function's own if none is written.
    pub comdat: Option<Name>,
    pub align: Option<Align>,
    /// `prefalign`, from LLVM 23.
    pub preferred_align: Option<Align>,
    pub gc: Option<Symbol>,
    pub prefix: Option<Const>,
    pub prologue: Option<Const>,
    pub personality: Option<Const>,
    /// The `!dbg` attachment.
    pub subprogram: Option<Md>,
    pub attachments: Attachments,
    pub origin: Origin,
}

/// A parameter.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct ParamData {
    pub ty: Type,
    pub attrs: Attrs,
    pub name: Name,
}

impl ParamData {
    /// An unnamed parameter without attributes.
    pub fn plain(ty: Type) -> Self {
        Self { ty, attrs: Attrs::NONE, name: Name::None }
    }
}

impl Header {
    /// An external function without parameters or attributes.
    pub fn new(name: Name, ret: Type) -> Self {
        Self {
            name,
            linkage: Linkage::External,
            qualifiers: Vec::new(),
            convention: None,
            ret_attrs: Attrs::NONE,
            ret,
            params: Vec::new(),
            variadic: false,
            unnamed_addr: None,
            space: None,
            attrs: Attrs::NONE,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            preferred_align: None,
            gc: None,
            prefix: None,
            prologue: None,
            personality: None,
            subprogram: None,
            attachments: Attachments::NONE,
            origin: Origin::New,
        }
    }

    /// The function's type.
    pub fn function_type(&self, pool: &Pool) -> Type {
        let params = self.params.iter().map(|param| param.ty).collect();
        pool.intern(&TypeKind::Function { ret: self.ret, params, variadic: self.variadic })
    }
}

/// For each of some parameters, the index of the first of `others` that has its type and that no earlier one has taken.
pub(crate) fn first_fit(params: impl Iterator<Item = Type>, others: impl Iterator<Item = Type>) -> Vec<Option<usize>> {
    let mut free: Vec<_> = others.map(Some).collect();
    params.map(|ty| free.iter().position(|&other| other == Some(ty)).inspect(|&index| free[index] = None)).collect()
}

/// A global variable, an alias or an ifunc.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Variable {
    pub kind: VariableKind,
    pub linkage: Linkage,
    /// `dso_local`, `hidden` and their kin.
    pub qualifiers: Vec<Symbol>,
    pub thread_local: bool,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub space: u32,
    pub value_type: Type,
    /// The initializer, the aliasee or the resolver.
    pub value: Option<Const>,
    pub section: Option<Symbol>,
    pub comdat: Option<Name>,
    pub align: Option<Align>,
    /// The words and strings of all other clauses, such as a TLS model or a partition, in written order.
    pub clauses: Vec<Symbol>,
    pub attachments: Attachments,
    pub attrs: Attrs,
}

/// The word before the type of a [`Variable`].
#[derive(Clone, Copy, PartialEq, Eq, Debug, EnumString)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum VariableKind {
    Global,
    Constant,
    Alias,
    IFunc,
}

/// How a global is linked.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Linkage {
    External, Private, Internal, AvailableExternally, Linkonce, LinkonceOdr, Weak, WeakOdr, Common, Appending,
    ExternWeak,
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the linker may replace the definition by one that does something else.
    pub fn is_interposable(self) -> bool {
        matches!(self, Self::Weak | Self::Linkonce | Self::Common | Self::ExternWeak)
    }

    /// Whether the definition may be deleted once its own module no longer uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::Linkonce | Self::LinkonceOdr | Self::AvailableExternally)
    }
}

/// Where a global's address does not matter.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, EnumString, IntoStaticStr)]
#[allow(missing_docs)]
pub enum UnnamedAddr {
    #[strum(serialize = "unnamed_addr")]
    Everywhere,
    #[strum(serialize = "local_unnamed_addr")]
    InModule,
}
