//! The attributes of a shared function. Its hosts are of one class, so what is left to settle are promises and wishes.

use crate::extract::phases::{inherited, recursion_guard};
use crate::ir::{Attr, Attrs, Header, Pool};

/// One host may call another through the shared body, so these never hold. `optdebug` rules out `minsize`.
const NEVER: &[&str] = &["norecurse", "nocallback", "optdebug", "hybrid_patchable"];

/// Promises, which hold only if every host makes them.
const IF_ALL: &[&str] = &["nounwind", "nofree", "mustprogress", "hot"];

/// Demands, which hold if any host makes them.
const IF_ANY: &[&str] = &["noimplicitfloat", "null_pointer_is_valid", "speculative_load_hardening", "uwtable"];

/// Stack protectors, strongest first.
const PROTECTORS: [&str; 3] = ["sspreq", "sspstrong", "ssp"];

pub(super) fn of_shared_function(pool: &Pool, hosts: &[&Header]) -> Attrs {
    let mut lists: Vec<Attrs> = Vec::new();
    for host in hosts {
        if !lists.contains(&host.attrs) {
            lists.push(host.attrs);
        }
    }
    let by_all = |attr: &Attr| lists.iter().all(|&list| pool[list].contains(attr));
    let string = |key: &str, value: &str| Attr::String(pool.intern(key), Some(pool.intern(value)));
    let settle = |attr: Attr| match attr {
        Attr::Keyword(keyword, _) => match &pool[keyword] {
            keyword if NEVER.contains(&keyword) || PROTECTORS.contains(&keyword) || IF_ANY.contains(&keyword) => None,
            "minsize" | "optsize" => None,
            keyword => (!IF_ALL.contains(&keyword) || by_all(&attr)).then_some(attr),
        },
        Attr::String(key, _) => match &pool[key] {
            "no-jump-tables" | "frame-pointer" => None,
            key @ "min-legal-vector-width" => {
                let widths = lists.iter().map(|&list| pool.string_attr(list, key)?.parse::<u32>().ok());
                Some(string(key, &widths.collect::<Option<Vec<_>>>()?.into_iter().max()?.to_string()))
            }
            key if is_math_licence(key) && !by_all(&attr) => Some(string(key, "false")),
            _ => Some(attr),
        },
        Attr::MissingGroup(_) => None,
    };
    let all = || lists.iter().flat_map(|&list| pool[list].iter().copied());
    let with_keyword = |wanted: &str| all().find(|attr| matches!(*attr, Attr::Keyword(key, _) if &pool[key] == wanted));
    let stated = |key: &str, values: &[&str]| {
        values.iter().map(|value| string(key, value)).find(|attr| all().any(|it| it == *attr))
    };
    let demands = IF_ANY.iter().filter_map(|keyword| with_keyword(keyword));
    let strongest = [
        PROTECTORS.into_iter().find_map(with_keyword),
        stated("no-jump-tables", &["true", "false"]),
        stated("frame-pointer", &["all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"]),
    ];
    let small = ["minsize", "optsize"].map(|keyword| pool.keyword_attr(keyword));
    let kept = inherited(pool, lists[0]).filter_map(settle);
    let mut attrs: Vec<_> =
        small.into_iter().chain(kept).chain(demands).chain(strongest.into_iter().flatten()).collect();
    for guard in hosts.iter().filter_map(|host| recursion_guard(pool, host)) {
        attrs.extend(Some(guard).filter(|guard| !attrs.contains(guard)));
    }
    attrs.sort_by_key(|attr| matches!(attr, Attr::String(..)));
    pool.attrs_of(attrs)
}

/// Whether the string attribute `key` lets floating-point code cut corners.
fn is_math_licence(key: &str) -> bool {
    key.ends_with("-fp-math") && !key.starts_with("denormal")
        || matches!(key, "less-precise-fpmad" | "no-trapping-math")
}
