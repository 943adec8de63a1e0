//! Allocas and their lifetimes, and the loads and stores of slots.
//!
//! The address of a slot may itself pass through a slot, as it does when a block is extracted twice with its values in
//! a struct.

use super::state::{Machine, Stuck, stuck};
use crate::analysis::{Marker, marker, stated_alignment};
use crate::ir::{Inst, Op};
use crate::pair::validate::outcome::Cause;
use crate::pair::validate::term::{Fact, LifeEvent, Point, SlotAccess, SlotPart, Term};

impl Machine<'_> {
    pub(super) fn allocate(&mut self, alloca: Point) {
        let frame = &mut self.frames[alloca.frame];
        if self.slots.contains_key(&alloca) || self.glue.is_slot(self.module, frame.body, alloca.inst) {
            self.slots.entry(alloca).or_default();
            self.resolved.insert(alloca, Term::Address(SlotPart { alloca, field: None }));
        } else {
            frame.has_locals = true;
        }
        if frame.call.is_some() {
            frame.locals.insert(alloca);
            // A start counts even if it lies on a path that this call never takes.
            let function = &frame.body.function;
            let is_start =
                |user: Inst| marker(function.pool(), &function[user]).is_some_and(|it| it.0 == Marker::Start);
            self.started.extend(function.users(alloca.inst).any(is_start).then_some(alloca));
        }
        self.note(alloca, LifeEvent::Allocated);
    }

    /// Each event in the life of a slot wipes its content.
    pub(super) fn note(&mut self, alloca: Point, event: LifeEvent) {
        self.started.extend((event == LifeEvent::Started).then_some(alloca));
        if !self.slots.contains_key(&alloca) {
            return self.effects.life_events.push((alloca, event));
        }
        let liveness = match event {
            LifeEvent::Allocated => Term::Allocated(alloca),
            LifeEvent::Started => Term::Alive,
            LifeEvent::Ended => Term::Undefined,
        };
        let whole = self.type_held(SlotPart { alloca, field: None });
        let fields = whole.map_or(0, |whole| self.fields(whole).len() as u32);
        let contents = (0..fields).map(Some).chain([None]).map(|field| Term::Content(SlotPart { alloca, field }));
        self.effects.assigned.extend(contents.map(|content| (content, Term::Undefined)));
        self.effects.assigned.insert(Term::Liveness(alloca), liveness);
    }

    /// Runs a load or a store of a slot.
    pub(super) fn access(&mut self, point: Point, part: SlotPart) -> Result<(), Stuck> {
        let data = self.data(point);
        let stored = matches!(data.op, Op::Store(_)).then(|| data.operands[0]);
        let ty = stored.map_or(data.ty, |value| self.function(point.frame).type_of(value));
        let by_field = *self.slots.entry(part.alloca).or_default().get_or_insert(part.field.is_some());
        if self.type_held(part) != Some(ty) || by_field != part.field.is_some() {
            return stuck(Cause::Unmatched, "this accesses a stack slot as another type than it holds", point);
        }
        if let Op::Load(access) | Op::Store(access) = self.at(point).op()
            && access.align.is_some_and(|align| align.bytes() > self.alignment(part))
        {
            return stuck(Cause::Attribute, "this claims a greater alignment than its stack slot has", point);
        }
        let liveness = self.effects.value(Term::Liveness(part.alloca));
        self.effects.slot_accesses.push(SlotAccess { point, part, liveness });
        if let Some(stored) = stored {
            self.effects.assigned.insert(Term::Content(part), self.value(point, stored));
            return Ok(());
        }
        let loaded = self.effects.value(Term::Content(part));
        // Its users take it for that address wherever they are, so every run must give the same.
        let is_first_run = self.slot_loads.insert(point);
        let address = matches!(loaded, Term::Address(_)).then_some(loaded);
        self.resolved.extend(address.filter(|_| is_first_run).map(|address| (point, address)));
        if self.resolved.get(&point).copied() != address {
            return stuck(Cause::Unmatched, "this load does not always give the same stack slot", point);
        }
        self.effects.assigned.insert(Term::Result(point), loaded);
        let pool = self.function(point.frame).pool();
        for &attachment in &pool[data.attachments] {
            if &pool[attachment.kind] != "align"
                || self.stated_alignment(loaded) < self.stated_alignment(Term::Result(point))
            {
                self.assume(point, Fact::Metadata(attachment), [loaded]);
            }
        }
        Ok(())
    }

    fn stated_alignment(&self, pointer: Term) -> u64 {
        let stated = |(frame, value)| stated_alignment(self.module.document, self.function(frame), value);
        pointer.definition().map_or(1, stated)
    }

    /// The alignment that a slot or its field is sure to have, in bytes.
    fn alignment(&self, part: SlotPart) -> u64 {
        let Op::Alloca { allocated, align: Some(whole), .. } = self.at(part.alloca).op() else { return 1 };
        let offset = part.field.and_then(|field| self.module.document.field_offset(allocated, field as usize));
        1 << (whole.bytes() | offset.unwrap_or(0)).trailing_zeros()
    }
}
