//! A function without what has no effect, and with its blocks in one order.
//!
//! A drop that is left out leaves its flag behind, and branches with nothing in them. So all code
//! is taken to be dead until it proves live. An instruction is live if it has an effect or if a
//! live one uses it, and a branch is live if its arms lead to different live code.

use std::collections::HashMap;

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

struct Block<'a> {
    /// As a label, and as a branch refers to it.
    names: (&'a str, &'a str),
    /// The index of each of its lines. The last leads to `successors`.
    lines: std::ops::Range<usize>,
    successors: Vec<usize>,
}

struct Function<'a> {
    lines: Vec<Line<'a>>,
    blocks: Vec<Block<'a>>,
    is_live: Vec<bool>,
    /// The lines that give a variable its value, or that store into it. Taken once they are live.
    sources: HashMap<&'a str, Vec<usize>>,
}

/// `lines` start with the parameters. Data has no blocks, and stays as it is.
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
        let block = |(&start, end): (&usize, usize)| Block {
            names: (lines[start][0], ""),
            lines: start + 1..end,
            successors: Vec::new(),
        };
        let mut blocks = Vec::from_iter(starts.iter().zip(ends).map(block));
        let indices: HashMap<&str, usize> = blocks.iter().map(|it| it.names.0).zip(0..).collect();
        for index in 0..blocks.len() {
            let branch = &lines[blocks[index].lines.end - 1];
            for pair in branch.windows(2).filter(|pair| pair[0] == "label") {
                let target = indices[&pair[1][1..]];
                blocks[target].names.1 = pair[1];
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

    fn find_live_code(&mut self) -> Vec<Lead> {
        let mut effects = Vec::new();
        for (at, line) in self.lines.iter().enumerate() {
            let is_variable = |name| {
                self.sources
                    .get(name)
                    .is_some_and(|it| self.lines[it[0]][2] == "alloca")
            };
            match line[..] {
                [_, ":"] | ["br" | "switch" | "unreachable", ..] => {}
                ["store", .., target] if is_variable(target) => {
                    self.sources.entry(target).or_default().push(at)
                }
                [name, "=", operation, ..] if is_pure(operation, line) => {
                    drop(self.sources.insert(name, vec![at]))
                }
                _ => effects.push(at),
            }
        }
        loop {
            self.mark_live(effects);
            let leads = self.leads();
            let is_needed = |block: &&Block| {
                let arms = block.successors.iter().map(|&arm| leads[arm]);
                let mut arms = arms.filter(|&lead| lead != Lead::Nowhere);
                let first = arms.next();
                !self.is_live[block.lines.end - 1] && arms.any(|other| Some(other) != first)
            };
            let branches = self.blocks.iter().filter(is_needed);
            effects = branches.map(|block| block.lines.end - 1).collect();
            if effects.is_empty() {
                return leads;
            }
        }
    }

    fn mark_live(&mut self, mut pending: Vec<usize>) {
        while let Some(at) = pending.pop() {
            self.is_live[at] = true;
            for word in self.lines[at].iter().filter(|word| word.starts_with('%')) {
                pending.extend(self.sources.remove(word).unwrap_or_default());
            }
        }
    }

    fn leads(&self) -> Vec<Lead> {
        let mut leads = vec![Lead::Nowhere; self.blocks.len()];
        loop {
            let before = leads.clone();
            for (index, block) in self.blocks.iter().enumerate().rev() {
                leads[index] = match self.is_live[block.lines.clone()].contains(&true) {
                    true => Lead::To(index),
                    false => block.onward(&leads),
                };
            }
            if leads == before {
                return leads;
            }
        }
    }

    /// Depth first. A block that only follows the one before it has no label and needs no jump.
    fn live_lines(&self, leads: &[Lead]) -> Vec<Line<'a>> {
        let (mut order, mut is_target) = (Vec::new(), vec![false; self.blocks.len()]);
        let (mut pending, mut is_seen) = (vec![leads[0]], is_target.clone());
        while let Some(lead) = pending.pop() {
            let Lead::To(index) = lead else { continue };
            if std::mem::replace(&mut is_seen[index], true) {
                is_target[index] = true;
                continue;
            }
            order.push(index);
            let block = &self.blocks[index];
            if self.is_live[block.lines.end - 1] {
                for &arm in block.successors.iter().rev() {
                    pending.push(leads[arm]);
                    leads[arm]
                        .block()
                        .into_iter()
                        .for_each(|it| is_target[it] = true);
                }
            } else {
                pending.push(block.onward(leads));
            }
        }

        let name = |lead: Lead| lead.block().map_or("nowhere", |it| self.blocks[it].names.1);
        let mut lines = Vec::new();
        for (position, &index) in order.iter().enumerate() {
            let block = &self.blocks[index];
            lines.extend(is_target[index].then(|| vec![block.names.0, ":"]));
            let live = block.lines.clone().filter(|&at| self.is_live[at]);
            lines.extend(live.map(|at| self.lines[at].clone()));
            match block.onward(leads) {
                _ if self.is_live[block.lines.end - 1] => {
                    let branch = lines.last_mut().expect("it is live");
                    let arms = (1..branch.len()).filter(|&at| branch[at - 1] == "label");
                    for (at, &arm) in Vec::from_iter(arms).into_iter().zip(&block.successors) {
                        branch[at] = name(leads[arm]);
                    }
                }
                Lead::To(next) if order.get(position + 1) == Some(&next) => {}
                Lead::To(next) => lines.push(vec!["br", "label", self.blocks[next].names.1]),
                _ => lines.push(vec!["unreachable"]),
            }
        }
        lines
    }
}

impl Block<'_> {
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

fn is_pure(operation: &str, line: &Line) -> bool {
    !WITH_EFFECT.contains(&operation) && !line.contains(&"volatile")
}
