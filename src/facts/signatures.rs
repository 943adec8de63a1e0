//! The signatures of LLVM's intrinsics, from `assets/intrinsics.txt`.
//!
//! That file is sorted, so it is searched as it is and costs nothing at the start. A line has a name, and the form that
//! each release gave it, the newest first:
//!
//! ```text
//! ctlz anyint(=0,i1!)
//! ```
//!
//! A form has a pattern for each result, and one for each parameter in parentheses. `!` marks an `immarg`. A number
//! in a pattern is the position of another type in the form, where the first result is 0.
//!
//! | Pattern | Stands for |
//! |---|---|
//! | `i32`, `f64`, `v4i32`, `nxv2i1`, `ptr`, `token`, `metadata` | That type |
//! | `any`, `anyint`, `anyfloat`, `anyvector`, `anyptr` | Any type of that class |
//! | `=0`, `element0` | The type at 0; the element of that vector |
//! | `lanes0`, `mask0` | A type with as many lanes as that at 0; the same, of `i1` |
//! | `...` | Any further arguments |

use std::cmp::Ordering;

use crate::ir::{Class, FloatKind, FunctionType, Module, Pool, Type, TypeKind};

const TABLE: &str = include_str!("../../assets/intrinsics.txt");

/// Those of one intrinsic that the table has.
#[derive(Clone, Copy)]
pub struct Signatures<'a> {
    /// Without `llvm.` and the types at its end.
    pub name: &'a str,
    forms: &'static str,
}

/// One signature of an intrinsic.
#[derive(Clone, Copy)]
pub struct Form {
    results: &'static str,
    params: &'static str,
}

impl<'a> Signatures<'a> {
    /// The intrinsic that a name such as `memcpy.p0.p0.i64` stands for. Only types may follow the table's name, since
    /// a longer name may be another intrinsic, which is older or newer than the table.
    pub fn named(full_name: &'a str) -> Option<Self> {
        let mut name = full_name;
        loop {
            if let Some(forms) = find(name) {
                return Some(Self { name, forms });
            }
            name = name.rsplit_once('.').filter(|(_, last)| is_mangled_type(last))?.0;
        }
    }

    /// Its form that has this function type.
    pub fn form(self, module: &Module, function_type: Type) -> Option<Form> {
        self.forms().find(|form| form.fits(module, function_type))
    }

    /// Its signature in the newest release, to be read by a user.
    pub fn signature(self) -> String {
        self.forms().next().map(Form::description).unwrap_or_default()
    }

    fn forms(self) -> impl Iterator<Item = Form> {
        let parts = self.forms.split(' ').filter_map(|form| form.strip_suffix(')')?.split_once('('));
        parts.map(|(results, params)| Form { results, params })
    }
}

impl Form {
    /// The indices of its `immarg` parameters.
    pub fn immediates(self) -> impl Iterator<Item = usize> {
        self.params.split(',').enumerate().filter(|(_, pattern)| pattern.ends_with('!')).map(|(index, _)| index)
    }

    fn patterns(self) -> impl Iterator<Item = &'static str> {
        [self.results, self.params]
            .into_iter()
            .flat_map(|list| list.split_terminator(','))
            .map(|it| it.trim_end_matches('!'))
    }

    fn result_count(self) -> usize {
        self.results.split_terminator(',').count()
    }

    fn fits(self, module: &Module, function_type: Type) -> bool {
        let Some(FunctionType { ret, params, variadic }) = module.pool.signature(function_type) else { return false };
        let results = match (self.result_count(), module.structure(ret)) {
            (0, TypeKind::Void) => &[][..],
            (1, _) => &[ret],
            (count @ 2.., TypeKind::Struct { fields, .. }) if fields.len() == count => fields,
            _ => return false,
        };
        let types = [results, params].concat();
        variadic == self.params.ends_with("...")
            && self.patterns().count() == types.len() + usize::from(variadic)
            && self.patterns().zip(&types).all(|(pattern, &ty)| matches(&module.pool, pattern, ty, &types))
    }

    /// As in `T0 (T0, i1), where T0 is anyint`.
    fn description(self) -> String {
        let mut overloads = Vec::new();
        let describe = |(position, pattern): (usize, &str)| match relation(pattern) {
            Some(("=", other)) => format!("T{other}"),
            Some((relation, other)) => format!("{relation} of T{other}"),
            None if self.patterns().filter_map(relation).any(|(_, other)| other == position) => {
                overloads.push(format!(", where T{position} is {pattern}"));
                format!("T{position}")
            }
            None => pattern.into(),
        };
        let types: Vec<_> = self.patterns().enumerate().map(describe).collect();
        let (results, params) = types.split_at(self.result_count());
        let result = match results {
            [] => "void".into(),
            [only] => only.clone(),
            _ => format!("{{ {} }}", results.join(", ")),
        };
        format!("{result} ({}){}", params.join(", "), overloads.concat())
    }
}

/// The forms on the line of `name`, by a binary search over the bytes of the table.
fn find(name: &str) -> Option<&'static str> {
    let mut lines = TABLE;
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |at| at + 1);
        let (line, later) = lines[start..].split_once('\n')?;
        let (key, forms) = line.trim_end().split_once(' ')?;
        lines = match name.cmp(key) {
            Ordering::Less => &lines[..start],
            Ordering::Equal => return Some(forms),
            Ordering::Greater => later,
        };
    }
    None
}

/// Whether a part of a name is a type, as `i32`, `p0i8` and `nxv4f32` are.
fn is_mangled_type(part: &str) -> bool {
    let digits = part.find(|letter: char| letter.is_ascii_digit());
    digits.is_some_and(|at| matches!(&part[..at], "i" | "b" | "f" | "bf" | "ppcf" | "p" | "v" | "nxv" | "a"))
}

/// The word and the position in a pattern that refers to another type.
fn relation(pattern: &str) -> Option<(&'static str, usize)> {
    let words = ["=", "element", "lanes", "mask"];
    words.into_iter().find_map(|word| Some((word, pattern.strip_prefix(word)?.parse().ok()?)))
}

fn matches(pool: &Pool, pattern: &str, ty: Type, types: &[Type]) -> bool {
    match (pattern, relation(pattern).map(|(word, position)| (word, types[position]))) {
        ("any", _) => true,
        ("anyint", _) => pool.class(ty) == Class::Int,
        ("anyfloat", _) => pool.class(ty) == Class::Float,
        ("anyvector", _) => pool.lanes(ty).is_some(),
        ("anyptr", _) => pool.class(ty) == Class::Pointer,
        (_, Some(("=", other))) => ty == other,
        (_, Some(("element", other))) => ty == pool.scalar(other),
        (_, Some(("lanes", other))) => pool.lanes(ty) == pool.lanes(other),
        (_, Some((_, other))) => ty == pool.shaped_like(other, Type::I1),
        _ => value_type(pool, ty) == pattern,
    }
}

/// What LLVM's tables call `ty`; nothing if the table of intrinsics cannot name it.
fn value_type(pool: &Pool, ty: Type) -> String {
    match pool[ty] {
        TypeKind::Int(bits) => format!("i{bits}"),
        TypeKind::Float(FloatKind::Bfloat) => "bf16".into(),
        TypeKind::Float(FloatKind::PpcFp128) => "ppcf128".into(),
        TypeKind::Float(kind) => format!("f{}", kind.bits()),
        TypeKind::Vector { len, element, scalable } => {
            format!("{}v{len}{}", if scalable { "nx" } else { "" }, value_type(pool, element))
        }
        TypeKind::Pointer { .. } => "ptr".into(),
        TypeKind::Token => "token".into(),
        TypeKind::Metadata => "metadata".into(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_and_refers_only_to_its_own_types() {
        for (name, forms) in TABLE.lines().skip(1).filter_map(|line| line.split_once(' ')) {
            let intrinsic = Signatures::named(name).unwrap();
            assert_eq!((intrinsic.forms, intrinsic.forms().count()), (forms, forms.split(' ').count()));
            for form in intrinsic.forms() {
                let count = form.patterns().filter(|&pattern| pattern != "...").count();
                assert!(form.patterns().filter_map(relation).all(|(_, position)| position < count), "{name}");
            }
        }
    }

    #[test]
    fn only_types_may_follow_a_name() {
        let name = |text| Signatures::named(text).map(|intrinsic| intrinsic.name);
        assert_eq!(name("memcpy.p0i8.p0i8.i64"), Some("memcpy"));
        assert_eq!(name("memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(name("memcpy.of.the.future.p0"), None);
    }
}
