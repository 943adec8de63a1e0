//! The answer to "what became of these blocks?".

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::sentences::Explainer;
use crate::ir::Block;
use crate::split::findings::{BlockFate, FunctionFate, NearMiss, RegionStop, Visit};
use crate::trace::LlvmError;
use crate::wording::{counted, sentence};

/// How many of a block's near misses are told, and how many of the regions that end before it.
const MOST_LINES: usize = 5;

/// A statement, and the lines that back it up.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Paragraph {
    /// A sentence.
    pub heading: String,
    /// Sentences, or the items of a cost.
    pub lines: Vec<String>,
    /// The block that it is about, unless that is the whole function.
    pub block: Option<Block>,
}

/// What a paragraph is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Function,
    /// A block that is not a cold block.
    Block(Block),
    ColdBlock(usize),
    SubRegion(usize),
}

impl<'a> Explainer<'a> {
    /// All that bears on these blocks. If they are the whole function, only those with something to tell are named.
    /// Each paragraph is worded when it is asked for.
    pub fn answer(&self, blocks: &[Block]) -> impl ExactSizeIterator<Item = Paragraph> + use<'_, 'a> {
        let fates = self.splitting.block_fates(self.plan.global);
        let mut misses = SecondaryMap::<Block, Vec<NearMiss>>::new();
        self.splitting.with_evidence(self.plan.global, self.body, |evidence| {
            for &block in blocks.iter().filter(|&&block| fates[block].visit == Visit::NotCold) {
                misses[block] = evidence.near_misses(block, |block| fates[block].visit);
            }
        });
        let mut topics = Vec::new();
        if blocks.len() > 1 && blocks.len() == self.body.blocks().count() {
            topics.push(Topic::Function);
            topics.extend((0..self.plan.cold_blocks.len()).flat_map(|index| self.topics_of_cold_block(index)));
            let is_notable = |miss: &NearMiss| {
                !matches!(miss, NearMiss::LikelyEdge(_) | NearMiss::Count { .. } | NearMiss::NoEntryCount)
            };
            topics.extend(blocks.iter().filter(|&&it| misses[it].iter().any(is_notable)).map(|&it| Topic::Block(it)));
        } else {
            topics.extend((self.plan.fate != FunctionFate::Searched).then_some(Topic::Function));
            blocks.iter().for_each(|&block| topics.extend(self.topics_of_block(block, &fates[block])));
        }
        let mut seen = FxHashSet::default();
        topics.retain(|&topic| seen.insert(topic));
        topics.into_iter().map(move |topic| match topic {
            Topic::Function => {
                let heading = format!("{} {}.", self.function_name(), self.function());
                Paragraph { heading, lines: notes(self.function_errs()).collect(), block: None }
            }
            Topic::Block(block) => self.block_paragraph(block, &fates[block], &misses[block]),
            Topic::ColdBlock(index) => self.cold_block_paragraph(index),
            Topic::SubRegion(index) => self.sub_region_paragraph(index),
        })
    }

    fn topics_of_cold_block(&self, index: usize) -> impl Iterator<Item = Topic> + use<> {
        [Topic::ColdBlock(index)]
            .into_iter()
            .chain(self.plan.cold_blocks[index].sub_regions.clone().map(Topic::SubRegion))
    }

    fn topics_of_block(&self, block: Block, fate: &BlockFate) -> Vec<Topic> {
        let mut topics = match fate.visit {
            Visit::Cold(index) => self.topics_of_cold_block(index).collect(),
            Visit::NotSearched if fate.sub_regions.is_empty() => Vec::new(),
            _ => vec![Topic::Block(block)],
        };
        for &index in &fate.sub_regions {
            topics.extend([Topic::ColdBlock(self.plan.sub_regions[index].cold_block), Topic::SubRegion(index)]);
        }
        if fate.visit == Visit::NotSearched {
            topics.extend(self.plan.cold_blocks.len().checked_sub(1).map(Topic::ColdBlock));
        }
        topics
    }

    fn block_paragraph(&self, block: Block, fate: &BlockFate, misses: &[NearMiss]) -> Paragraph {
        let cold_block_of =
            |index: usize| self.name(self.plan.cold_blocks[self.plan.sub_regions[index].cold_block].block);
        let state = match (fate.visit, fate.sub_regions.first()) {
            (Visit::Unreachable, _) => "is unreachable, so the search never comes to it".into(),
            (Visit::PassedOver(index), _) if self.plan.sub_regions[index].number.is_none() => format!(
                "is passed over, since it runs exactly when the cold block {} does, whose sub-region was dropped",
                cold_block_of(index)
            ),
            (Visit::PassedOver(index), _) => format!("is in the region of the cold block {}", cold_block_of(index)),
            (_, Some(&index)) => {
                format!("is not cold by itself, but is in the region of the cold block {}", cold_block_of(index))
            }
            _ => "is not cold".into(),
        };
        let mut lines: Vec<_> = misses.iter().take(MOST_LINES).map(|&miss| sentence(&self.near_miss(miss))).collect();
        if fate.visit == Visit::NotCold && misses.is_empty() {
            lines.push("It is no pad, has no `cold` call or `unreachable`, and no edge to it has weights.".into());
        }
        for &RegionStop { cold_block, stop } in fate.stops.iter().take(MOST_LINES) {
            let cold = &self.plan.cold_blocks[cold_block];
            let (name, why) = (self.name(cold.block), self.limit(cold, stop.limit));
            lines.push(format!("The region of the cold block {name} does not take it, since it {why}."));
        }
        if let more @ 1.. = fate.stops.len().saturating_sub(MOST_LINES) {
            lines.push(format!("The same goes for {}.", counted(more, "more region")));
        }
        Paragraph { heading: format!("{} {state}.", self.place(block)), lines, block: Some(block) }
    }

    fn cold_block_paragraph(&self, index: usize) -> Paragraph {
        let cold = &self.plan.cold_blocks[index];
        let mut lines = self.growth(cold);
        lines.push(sentence(&self.outcome(cold)));
        lines.extend(notes(self.cold_block_errs(cold)));
        let heading = format!("{} is a cold block: {}.", self.place(cold.block), self.cause(cold));
        Paragraph { heading, lines, block: Some(cold.block) }
    }

    fn sub_region_paragraph(&self, index: usize) -> Paragraph {
        let sub_region = &self.plan.sub_regions[index];
        let items = self.cost(sub_region).into_iter().map(|line| format!("{:+5}  {}", line.gain, line.what));
        Paragraph {
            heading: format!("The sub-region of {} is {}.", self.names(&sub_region.blocks), self.fate(sub_region)),
            lines: items.chain(notes(self.llvm_errs(index))).collect(),
            block: Some(sub_region.blocks[0]),
        }
    }

    /// A block with its function: "%error in @parse".
    pub fn place(&self, block: Block) -> String {
        format!("{} in {}", self.name(block), self.function_name())
    }
}

fn notes(errors: Vec<LlvmError>) -> impl Iterator<Item = String> {
    errors.into_iter().map(|error| format!("note: {}", error.text))
}
