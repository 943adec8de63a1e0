//! Reading an instruction through the [pattern](super::patterns) that an earlier one has left.

use smallvec::SmallVec;

use super::instruction::Opcode;
use super::local_names::LocalUse;
use super::patterns::{Entry, Fill, HoleFill, Memory, Pattern};
use super::{Outcome, Parser};
use crate::ir::{Attachment, InstData, Md};
use crate::syntax::lexer::{self, Kind, decimal};

impl Parser<'_> {
    #[inline]
    pub(super) fn instruction_or_record(&mut self) -> Outcome<InstData> {
        let (text, patterns) = (self.lexer.text, &self.context.patterns);
        let spelling = (self.memory != Memory::Unused).then(|| self.line.scan(text, self.token.start())).flatten();
        let entry = spelling.and_then(|spelling| patterns.find(spelling));
        if let Some(Entry::Known(pattern)) = entry
            && self.skip_line()
        {
            return Ok(self.fill_in(pattern));
        }
        self.line.uses.clear();
        let data = if self.token.kind == Kind::Record { self.debug_record()? } else { self.instruction()? };
        if let Some(Entry::Free(place)) = entry.filter(|_| self.memory == Memory::Extended)
            && self.taken == self.line.end
            && self.is_past_instruction()
            && let Some(pattern) = self.line.pattern(self.pool, text, &data)
        {
            _ = place.set(pattern.into());
        }
        Ok(data)
    }

    /// Moves past the line, unless what follows it might still belong to its instruction.
    #[inline]
    fn skip_line(&mut self) -> bool {
        let before = (self.token, self.lexer.position, self.taken);
        (self.lexer.position, self.taken) = (self.line.end, self.line.end);
        self.token = self.lexer.next();
        let is_past = self.is_past_instruction();
        if !is_past {
            (self.token, self.lexer.position, self.taken) = before;
        }
        is_past
    }

    #[inline]
    fn is_past_instruction(&self) -> bool {
        match self.token.kind {
            Kind::Local | Kind::Label | Kind::Record | Kind::Mark(b'}') => true,
            _ => Opcode::of(self.word()).is_some(),
        }
    }

    #[inline]
    fn fill_in(&mut self, pattern: &Pattern) -> InstData {
        let mut data = pattern.data.clone();
        let mut attachments = SmallVec::<[Attachment; 4]>::new();
        for &HoleFill { fill, hole } in &pattern.fills {
            let span = self.line.holes[usize::from(hole)];
            let written = &self.lexer.text[span.range()][1..];
            let node = || Md::Node(decimal(written).unwrap_or_default() as u32);
            match fill {
                Fill::Local { operand, ty } => {
                    let local = LocalUse { name: lexer::name(self.pool, written), ty, span };
                    data.operands[usize::from(operand)] = self.locals.resolve(local);
                }
                Fill::Node { operand } => data.operands[usize::from(operand)] = node().into(),
                Fill::Location => data.location = Some(node()),
                Fill::Attachment(kind) => attachments.push(Attachment { kind, node: node() }),
            }
        }
        if !attachments.is_empty() {
            data.attachments = self.pool.intern(attachments.as_slice());
        }
        data
    }
}
