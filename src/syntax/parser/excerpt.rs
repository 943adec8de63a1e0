//! Stand-ins for what lies outside an excerpt of a function, such as the dump of one loop.

use super::Parser;
use crate::ir::{ConstKind, Function, InstData, Name, Op, Origin, Position, Type};

impl Parser<'_> {
    /// Defines each local that is used and not defined. Such a block is empty, and such a value comes from a new entry block.
    pub(super) fn stand_in_for_the_rest(&mut self, function: &mut Function) {
        let Some(first) = function.entry() else { return };
        let outside = function.add_block_unchecked(self.pool.name("(outside)"), Origin::New, Some(first));
        // In an order that moving their uses does not change, so that a diff matches them.
        let mut uses = self.locals.forward.clone();
        uses.sort_by_key(|it| (self.pool.stem(it.name), if let Name::Number(number) = it.name { number } else { 0 }));
        for local in uses {
            let value = match local.ty {
                _ if self.locals.get(local.name).is_some() => continue,
                Type::LABEL => function.add_block_unchecked(local.name, Origin::New, None).into(),
                ty => {
                    let unknown = InstData::new(Op::Freeze, ty, [self.pool.constant(ty, ConstKind::Poison).into()]);
                    function.insert_unchecked(Position::End(outside), InstData { name: local.name, ..unknown }).into()
                }
            };
            self.locals.others.insert(local.name, (value, local.ty));
        }
        function.insert_unchecked(Position::End(outside), InstData::new(Op::Br, Type::VOID, [first.into()]));
    }
}
