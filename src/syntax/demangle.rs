//! Symbols as their source spells them.

use cpp_demangle::DemangleOptions;

/// A Rust or C++ symbol as its source spells it, without hash or parameters. Any other name stays.
pub fn demangle(symbol: &str) -> String {
    spell(symbol, DemangleOptions::new().no_params())
}

/// The same with the parameter types of a C++ symbol.
pub fn demangle_with_parameters(symbol: &str) -> String {
    spell(symbol, DemangleOptions::new())
}

fn spell(symbol: &str, options: DemangleOptions) -> String {
    // An extracted function has its parent's symbol, then a dot and more. Only a Rust symbol has dots of its own.
    let (stem, suffix) = symbol.split_at(symbol.find('.').unwrap_or(symbol.len()));
    let rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    let cpp = || {
        let parsed = cpp_demangle::Symbol::new(stem).ok().filter(|_| stem.starts_with("_Z"))?;
        Some(parsed.demangle_with_options(&options.no_return_type()).ok()? + suffix)
    };
    rust.or_else(cpp).unwrap_or_else(|| symbol.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn demangles_cpp_and_rust_and_leaves_c() {
        for (symbol, name) in [
            ("_ZN4ring4pushEi", "ring::push"),
            ("_ZN4ring4pushEi.loop", "ring::push.loop"),
            ("_ZN4ring4pushEi..split", "ring::push..split"),
            ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
            ("_ZN4core3fmt5write17h0123456789abcdefE.bb1", "core::fmt::write.bb1"),
            ("_ZN40call_once$u7b$$u7b$vtable.shim$u7d$$u7d$17hc33ad22c3dbe5f8fE", "call_once{{vtable.shim}}"),
            ("f", "f"),
        ] {
            assert_eq!(demangle(symbol), name);
        }
    }
}
