//! The attributes of a new function.

use super::Legality;
use crate::facts::attributes::{Attribute, Inheritance};
use crate::facts::library::KnownName;
use crate::ir::{Attr, AttrValue, Attrs, Function, Header, Inst, Pool, Symbol};

/// The attributes that code keeps when it is extracted from `parent`.
pub(crate) fn of_child(pool: &Pool, parent: &Header) -> Vec<Attr> {
    let mut attrs: Vec<_> = pool[parent.attrs].iter().copied().filter(|&attr| is_inherited(pool, attr)).collect();
    attrs.extend(recursion_guard(pool, parent).filter(|guard| !attrs.contains(guard)));
    attrs
}

fn is_inherited(pool: &Pool, attr: Attr) -> bool {
    !matches!(attr, Attr::MissingGroup(_)) && Attribute::of(pool, attr).inheritance != Inheritance::Dropped
}

/// LLVM turns code into calls of `memset`, `sqrtf` and their kin, and spares only the function of that very name. This attribute
/// keeps a part of such a function from becoming a call of the whole.
fn recursion_guard(pool: &Pool, function: &Header) -> Option<Attr> {
    let name = Some(pool.stem(function.name))
        .filter(|name| matches!(KnownName::of(name), KnownName::Idiom | KnownName::Math))?;
    Some(Attr::String(pool.intern(format!("no-builtin-{name}").as_str()), None))
}

/// What a shared function is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Goal {
    /// Size, where that is safe.
    Size,
    /// Whatever its hosts are compiled for.
    Speed,
}

impl Legality<'_> {
    /// Whether these instructions may be compiled for size where their function is not.
    pub fn may_shrink(&self, host: &Function, insts: &[Inst]) -> bool {
        let rules = self.host(host);
        self.target.shrinks_alone && insts.iter().all(|&inst| rules.needs_no_helper(&host[inst]))
    }

    /// The attributes of a function that stands for code of `hosts`, which are of one class. `insts` are the first one's.
    pub fn shared_attributes(&self, hosts: &[&Function], insts: &[Inst], goal: Goal) -> Attrs {
        let pool = &self.document.pool;
        let mut lists: Vec<Attrs> = Vec::new();
        for host in hosts {
            lists.extend(Some(host.header.attrs).filter(|attrs| !lists.contains(attrs)));
        }
        let small =
            ["minsize", "optsize"].into_iter().filter(|_| goal == Goal::Size && self.may_shrink(hosts[0], insts));
        let stated = lists.iter().flat_map(|&list| &pool[list]).filter(|&&attr| is_inherited(pool, attr));
        let merged = stated.filter_map(|&attr| merge(pool, &lists, attr));
        let guards = hosts.iter().filter_map(|host| recursion_guard(pool, &host.header));
        let mut attrs = Vec::new();
        for attr in small.map(|keyword| pool.keyword_attr(keyword)).chain(merged).chain(guards) {
            attrs.extend(Some(attr).filter(|&attr| attrs.iter().all(|&earlier| key(earlier) != key(attr))));
        }
        attrs.sort_by_key(|attr| matches!(attr, Attr::String(..)));
        pool.attrs_of(attrs)
    }
}

/// An attribute without its value.
fn key(attr: Attr) -> Attr {
    match attr {
        Attr::Keyword(keyword, _) => Attr::Keyword(keyword, AttrValue::None),
        Attr::String(key, _) => Attr::String(key, None),
        Attr::MissingGroup(_) => attr,
    }
}

/// What becomes of `attr`, which is in one of the hosts' `lists`.
fn merge(pool: &Pool, lists: &[Attrs], attr: Attr) -> Option<Attr> {
    let is_common = lists.iter().all(|&list| pool[list].contains(&attr));
    let values = |key: Symbol| lists.iter().map(move |&list| pool.string_attr(list, &pool[key]));
    let with_value = |key: Symbol, value: &str| Attr::String(key, Some(pool.intern(value)));
    match (Attribute::of(pool, attr).inheritance, attr) {
        (Inheritance::Dropped | Inheritance::Unshared, _) => None,
        (Inheritance::IfAny, _) => Some(attr),
        _ if is_common => Some(attr),
        (Inheritance::TrueIfAll, Attr::String(key, _)) => Some(with_value(key, "false")),
        (Inheritance::Strongest(ranked), Attr::String(key, _)) => {
            let strongest = ranked.iter().find(|&&value| values(key).any(|stated| stated == Some(value)));
            Some(strongest.map_or(attr, |value| with_value(key, value)))
        }
        (Inheritance::Greatest, Attr::String(key, _)) => {
            let numbers: Option<Vec<u32>> = values(key).map(|value| value?.parse().ok()).collect();
            Some(with_value(key, &numbers?.into_iter().max()?.to_string()))
        }
        _ => None,
    }
}
