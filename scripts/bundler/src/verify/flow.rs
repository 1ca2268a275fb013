//! Removes the code without effect from a function, and puts its blocks into a canonical order.
//!
//! A drop that is left out leaves its drop flag behind, and branches with nothing in them. So all
//! code is taken to be dead until it proves live. An instruction is live if it has an effect or if
//! a live one uses it, and a branch is live if its arms lead to different live code.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::dialect::llvm::WITH_EFFECT;
use super::ir::{label, Line};

/// The first block with live code that a block leads to, which may be itself.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    Nowhere,
    To(usize),
    /// The block depends on a branch that is not yet known to be live.
    Several,
}

/// A run of instructions that is entered only at its start.
struct Block<'a> {
    label: &'a str,
    /// The label as a branch writes it, with a `%`. It is empty if no branch leads here.
    reference: &'a str,
    /// The indices of its lines, without the label. The last line leads to `successors`.
    lines: Range<usize>,
    successors: Vec<usize>,
}

/// The blocks with live code, in the order in which they are written out.
struct Order {
    blocks: Vec<usize>,
    /// The blocks that need a label, because they are not only reached from the one before.
    targets: HashSet<usize>,
}

struct Function<'a> {
    lines: Vec<Line<'a>>,
    blocks: Vec<Block<'a>>,
    /// Whether each line is known to be live.
    is_live: Vec<bool>,
    /// For each variable that is not live yet, the line that gives it its value, and then those
    /// that store into it.
    sources: HashMap<&'a str, Vec<usize>>,
}

/// Returns the `lines` of a function without those that have no effect. The first line has the
/// parameters. Data has no blocks, and stays as it is.
pub fn essence(mut lines: Vec<Line>) -> Vec<Line> {
    let Some(first_label) = lines.iter().position(|line| label(line).is_some()) else {
        return lines;
    };
    let mut function = Function::new(lines.split_off(first_label));
    let leads = function.find_live_code();
    lines.extend(function.live_lines(&leads));
    lines
}

impl<'a> Function<'a> {
    fn new(lines: Vec<Line<'a>>) -> Self {
        let starts = Vec::from_iter((0..lines.len()).filter(|&at| label(&lines[at]).is_some()));
        let ends = starts.iter().skip(1).copied().chain([lines.len()]);
        let mut blocks = Vec::new();
        let mut index_of_label = HashMap::new();
        for (&start, end) in starts.iter().zip(ends) {
            let label = lines[start][0];
            index_of_label.insert(label, blocks.len());
            blocks.push(Block {
                label,
                reference: "",
                lines: start + 1..end,
                successors: Vec::new(),
            });
        }
        for index in 0..blocks.len() {
            let branch = &lines[blocks[index].last_line()];
            for at in positions_of_targets(branch) {
                let target = index_of_label[&branch[at][1..]];
                blocks[target].reference = branch[at];
                blocks[index].successors.push(target);
            }
        }
        Self {
            is_live: vec![false; lines.len()],
            sources: HashMap::new(),
            lines,
            blocks,
        }
    }

    /// Marks all live lines, and returns the lead of each block.
    fn find_live_code(&mut self) -> Vec<Lead> {
        let mut newly_live = self.find_sources_and_effects();
        loop {
            self.mark_live(newly_live);
            let leads = self.leads();
            let deciding = self.blocks.iter().filter(|it| it.arms_differ(&leads));
            newly_live = deciding.map(Block::last_line).collect();
            newly_live.retain(|&at| !self.is_live[at]);
            if newly_live.is_empty() {
                return leads;
            }
        }
    }

    /// Fills `sources`, and returns the lines that have an effect.
    fn find_sources_and_effects(&mut self) -> Vec<usize> {
        let mut effects = Vec::new();
        for (at, line) in self.lines.iter().enumerate() {
            match line[..] {
                [_, ":"] | ["br" | "switch" | "unreachable", ..] => {}
                ["store", .., target] if self.is_on_the_stack(target) => {
                    self.sources.entry(target).or_default().push(at);
                }
                [name, "=", operation, ..] if is_pure(operation, line) => {
                    self.sources.insert(name, vec![at]);
                }
                _ => effects.push(at),
            }
        }
        effects
    }

    fn is_on_the_stack(&self, variable: &str) -> bool {
        let sources = self.sources.get(variable);
        sources.is_some_and(|sources| self.lines[sources[0]][2] == "alloca")
    }

    /// Marks the lines `pending` as live, and all lines whose results they use.
    fn mark_live(&mut self, mut pending: Vec<usize>) {
        while let Some(at) = pending.pop() {
            self.is_live[at] = true;
            for word in self.lines[at].iter().filter(|word| word.starts_with('%')) {
                pending.extend(self.sources.remove(word).unwrap_or_default());
            }
        }
    }

    /// Returns the lead of each block, given the lines that are live so far.
    fn leads(&self) -> Vec<Lead> {
        let mut leads = vec![Lead::Nowhere; self.blocks.len()];
        loop {
            let before = leads.clone();
            for (index, block) in self.blocks.iter().enumerate().rev() {
                let has_live_code = self.is_live[block.lines.clone()].contains(&true);
                leads[index] = if has_live_code {
                    Lead::To(index)
                } else {
                    block.onward(&leads)
                };
            }
            if leads == before {
                return leads;
            }
        }
    }

    /// Orders the blocks with live code depth first.
    fn order(&self, leads: &[Lead]) -> Order {
        let mut blocks = Vec::new();
        let mut targets = HashSet::new();
        let mut is_seen = vec![false; self.blocks.len()];
        let mut pending = vec![leads[0]];
        while let Some(lead) = pending.pop() {
            let Lead::To(index) = lead else { continue };
            if is_seen[index] {
                targets.insert(index);
                continue;
            }
            is_seen[index] = true;
            blocks.push(index);
            let block = &self.blocks[index];
            if self.is_live[block.last_line()] {
                for &arm in block.successors.iter().rev() {
                    pending.push(leads[arm]);
                    targets.extend(leads[arm].block());
                }
            } else {
                pending.push(block.onward(leads));
            }
        }
        Order { blocks, targets }
    }

    /// Writes out the live lines. A block that only follows the one before it has no label and
    /// needs no jump.
    fn live_lines(&self, leads: &[Lead]) -> Vec<Line<'a>> {
        let order = self.order(leads);
        let mut lines = Vec::new();
        for (position, &index) in order.blocks.iter().enumerate() {
            let block = &self.blocks[index];
            if order.targets.contains(&index) {
                lines.push(vec![block.label, ":"]);
            }
            let live = block.lines.clone().filter(|&at| self.is_live[at]);
            lines.extend(live.map(|at| self.lines[at].clone()));
            if self.is_live[block.last_line()] {
                let branch = lines.last_mut().expect("it is live");
                for (at, &arm) in positions_of_targets(branch)
                    .into_iter()
                    .zip(&block.successors)
                {
                    branch[at] = self.reference_to(leads[arm]);
                }
                continue;
            }
            match block.onward(leads) {
                Lead::To(next) if order.blocks.get(position + 1) == Some(&next) => {}
                Lead::To(next) => lines.push(vec!["br", "label", self.blocks[next].reference]),
                Lead::Nowhere | Lead::Several => lines.push(vec!["unreachable"]),
            }
        }
        lines
    }

    fn reference_to(&self, lead: Lead) -> &'a str {
        let block = lead.block().map(|index| &self.blocks[index]);
        block.map_or("nowhere", |block| block.reference)
    }
}

impl Block<'_> {
    fn last_line(&self) -> usize {
        self.lines.end - 1
    }

    /// Tells whether its successors lead to different live code.
    fn arms_differ(&self, leads: &[Lead]) -> bool {
        let arms = self.successors.iter().map(|&arm| leads[arm]);
        let mut arms = arms.filter(|&lead| lead != Lead::Nowhere);
        let first = arms.next();
        arms.any(|other| Some(other) != first)
    }

    /// Returns the lead that its successors have in common.
    fn onward(&self, leads: &[Lead]) -> Lead {
        let arms = self.successors.iter().map(|&arm| leads[arm]);
        arms.fold(Lead::Nowhere, |one, other| match (one, other) {
            (Lead::Nowhere, lead) | (lead, Lead::Nowhere) => lead,
            _ if one == other => one,
            _ => Lead::Several,
        })
    }
}

impl Lead {
    fn block(self) -> Option<usize> {
        match self {
            Self::To(index) => Some(index),
            _ => None,
        }
    }
}

/// Returns where the blocks that `branch` leads to stand among its words.
fn positions_of_targets(branch: &Line) -> Vec<usize> {
    let positions = (1..branch.len()).filter(|&at| branch[at - 1] == "label");
    positions.collect()
}

/// Tells whether `line` does nothing but give its result.
fn is_pure(operation: &str, line: &Line) -> bool {
    !WITH_EFFECT.contains(&operation) && !line.contains(&"volatile")
}
