//! The intrinsics that mean the same in any function.

const ALL: usize = usize::MAX;

/// For an intrinsic that may be moved, named without `llvm.`: how many of its first arguments may be registers even
/// where a constant is written. Declarations cannot tell, since they may be missing or lack `immarg`.
pub fn free_operands(name: &str) -> Option<usize> {
    let (family, rest) = name.split_once('.').unwrap_or((name, ""));
    let member = rest.split('.').next().unwrap_or_default();
    Some(match (family, member) {
        ("memcpy" | "memset" | "memmove", "inline" | "element") => 2,
        ("memcpy" | "memset" | "memmove", _) => 3,
        ("smul" | "umul" | "sdiv" | "udiv", "fix") => 2,
        ("abs" | "ctlz" | "cttz" | "expect" | "prefetch", _) | ("is", "fpclass") => 1,
        ("fptrunc" | "threadlocal" | "masked" | "matrix" | "vp" | "ubsantrap" | "ptrauth", _) => 0,
        ("vector", "reduce") => ALL,
        ("vector", _) | ("experimental", "constrained" | "vector") | ("is", "constant") => 0,
        ("x86", _) if X86_ARITHMETIC.iter().any(|start| member.starts_with(start)) => 0,
        ("aarch64", "neon" | "crypto") => 0,
        ("lifetime" | "assume" | "objectsize" | "invariant", _) | ("experimental", "noalias") => 0,
        _ if PLAIN.contains(&family) => ALL,
        _ => return None,
    })
}

#[rustfmt::skip]
const X86_ARITHMETIC: [&str; 9] = ["sse", "ssse", "avx", "aes", "sha", "bmi", "pclmul", "addcarry", "subborrow"];

#[rustfmt::skip]
const PLAIN: [&str; 71] = [
    "smax", "smin", "umax", "umin", "scmp", "ucmp", "sadd", "uadd", "ssub", "usub", "smul", "umul", "sshl", "ushl",
    "ctpop", "bswap", "bitreverse", "fshl", "fshr", "ptrmask", "fptosi", "fptoui",
    "fabs", "copysign", "sqrt", "fma", "fmuladd", "canonicalize", "ldexp", "frexp", "modf",
    "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "lround", "llround", "lrint", "llrint",
    "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum",
    "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos",
    "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10",
    "trap", "debugtrap", "donothing", "load",
];
