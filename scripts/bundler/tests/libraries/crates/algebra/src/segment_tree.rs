use std::ops::Range;

use crate::Monoid;

pub struct SegmentTree<M> {
    nodes: Vec<M>,
}

impl<M: Monoid> SegmentTree<M> {
    pub fn new(length: usize) -> Self {
        let nodes = vec![M::identity(); 2 * length];
        Self { nodes }
    }

    pub fn set(&mut self, at: usize, value: M) {
        let mut node = self.nodes.len() / 2 + at;
        self.nodes[node] = value;
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].combine(&self.nodes[2 * node + 1]);
        }
    }

    pub fn fold(&self, range: Range<usize>) -> M {
        let mut start = self.nodes.len() / 2 + range.start;
        let mut end = self.nodes.len() / 2 + range.end;
        let mut left = M::identity();
        let mut right = M::identity();
        while start < end {
            if start % 2 == 1 {
                left = left.combine(&self.nodes[start]);
            }
            if end % 2 == 1 {
                right = self.nodes[end - 1].combine(&right);
            }
            start = start.div_ceil(2);
            end /= 2;
        }
        left.combine(&right)
    }
}
