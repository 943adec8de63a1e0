//! The parameters and the header of a merged function.

use crate::ir::{Attrs, Function, Header, Linkage, Name, Param, ParamData, Pool, Type, UnnamedAddr, first_fit};
use crate::legality::{Goal, Legality};
use cranelift_entity::EntityRef;

/// The parameters of the first function, then those of the second that found no place among them, then the flag.
#[derive(Clone, Debug)]
pub struct Signature {
    pub merged: Vec<ParamData>,
    /// For each parameter of each function, the merged one that takes its place.
    pub params: [Vec<Param>; 2],
}

impl Signature {
    pub fn of([first, second]: [&Function; 2]) -> Self {
        let (pool, ours, theirs) = (first.pool(), &first.header.params, &second.header.params);
        let mut merged: Vec<_> = ours.iter().map(|param| ParamData { attrs: Attrs::NONE, ..*param }).collect();
        let places = first_fit(theirs.iter().map(|param| param.ty), ours.iter().map(|param| param.ty));
        let place = |(param, place): (&ParamData, Option<usize>)| {
            let index = place.unwrap_or(merged.len());
            match merged.get_mut(index) {
                Some(both) => both.attrs = common_extension(pool, [ours[index].attrs, param.attrs]),
                None => merged.push(ParamData { attrs: Attrs::NONE, ..*param }),
            }
            Param::new(index)
        };
        let params = [first.params().collect(), theirs.iter().zip(places).map(place).collect()];
        merged.push(ParamData { name: pool.name("is_first"), ..ParamData::plain(Type::I1) });
        Self { merged, params }
    }

    /// The flag, which is true where the merged function stands for the first.
    pub fn flag(&self) -> Param {
        Param::new(self.merged.len() - 1)
    }

    /// The header that suits both functions, without its name and its parameters.
    pub fn header(rules: &Legality, functions: [&Function; 2]) -> Header {
        let (pool, [first, second]) = (&rules.document.pool, functions.map(|function| &function.header));
        let mut attrs = pool[rules.shared_attributes(&functions, &[], Goal::Speed)].to_vec();
        // A later run of the optimiser would otherwise part the two again.
        let noinline = pool.keyword_attr("noinline");
        attrs.splice(0..0, (!attrs.contains(&noinline)).then_some(noinline));
        Header {
            linkage: Linkage::Internal,
            convention: Some(pool.intern("fastcc")),
            ret_attrs: common_extension(pool, [first.ret_attrs, second.ret_attrs]),
            unnamed_addr: Some(UnnamedAddr::Everywhere),
            attrs: pool.attrs_of(attrs),
            section: first.section,
            partition: first.partition,
            space: first.space,
            personality: first.personality.or(second.personality),
            ..Header::new(Name::None, first.ret)
        }
    }
}

/// `zeroext` or `signext`, if both have it. No other attribute of a parameter or a result is kept.
fn common_extension(pool: &Pool, lists: [Attrs; 2]) -> Attrs {
    let common =
        ["signext", "zeroext"].into_iter().filter(|keyword| lists.iter().all(|&it| pool.has_attr(it, keyword)));
    pool.attrs_of(common.map(|keyword| pool.keyword_attr(keyword)))
}
