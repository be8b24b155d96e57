//! Running sums of weights that change, in a tree whose nodes are cache lines.

use std::ops::BitAnd;

const MOST_CHILDREN: usize = 16;

/// A sum of weights, as it is stored. The narrower it is, the shallower and smaller the tree.
pub(super) trait Sum: Copy + Ord + Into<u64> + BitAnd<Output = Self> + 'static {
    /// A run of zeros and a run of all ones, from which a window selects the last children.
    const MASKS: &[Self];

    /// The low bits of a number.
    fn low(number: u64) -> Self;
}

impl Sum for u32 {
    const MASKS: &[Self] = [[0; MOST_CHILDREN], [!0; MOST_CHILDREN]].as_flattened();

    #[inline]
    fn low(number: u64) -> Self {
        number as u32
    }
}

impl Sum for u64 {
    const MASKS: &[Self] = [[0; MOST_CHILDREN], [!0; MOST_CHILDREN]].as_flattened();

    #[inline]
    fn low(number: u64) -> Self {
        number
    }
}

/// For each child, the weight under it and the children before it.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node<S, const FAN: usize>([S; FAN]);

impl<S: Sum, const FAN: usize> Node<S, FAN> {
    #[inline]
    fn before(&self, child: usize) -> u64 {
        // Masking, where a branch would be a guess.
        self.0[child.wrapping_sub(1) % FAN].into() & u64::from(child != 0).wrapping_neg()
    }

    /// Adds to a child's weight, wrapping around.
    #[inline]
    fn add(&mut self, child: usize, change: u64) {
        let masks = &S::MASKS[MOST_CHILDREN - child..][..FAN];
        let change = S::low(change);
        self.0 = std::array::from_fn(|index| {
            S::low(self.0[index].into().wrapping_add((change & masks[index]).into()))
        });
    }
}

/// The caller keeps the total within `S`.
#[derive(Clone)]
pub(super) struct Tree<S, const FAN: usize> {
    /// From the nodes whose children are rows, up to a level that holds only the root.
    levels: Vec<Vec<Node<S, FAN>>>,
}

impl<S: Sum, const FAN: usize> Tree<S, FAN> {
    pub fn new(mut weights: Vec<u64>) -> Self {
        let mut levels = Vec::new();
        while levels.is_empty() || weights.len() > 1 {
            let nodes = weights.chunks(FAN).map(|children| {
                let mut sum = 0;
                Node(std::array::from_fn(|child| {
                    sum += children.get(child).unwrap_or(&0);
                    S::low(sum)
                }))
            });
            let level: Vec<Node<S, FAN>> = nodes.collect();
            weights = level.iter().map(|node| node.0[FAN - 1].into()).collect();
            levels.push(level);
        }
        Self { levels }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> u64 {
        let node = &self.levels[0][row / FAN];
        node.0[row % FAN].into() - node.before(row % FAN)
    }

    /// Adds to a row's weight, wrapping around.
    #[inline]
    pub fn add(&mut self, row: usize, change: u64) {
        let mut child = row;
        for level in &mut self.levels {
            level[child / FAN].add(child % FAN, change);
            child /= FAN;
        }
    }

    /// Makes room for `row`, which follows the last.
    pub fn grow(&mut self, row: usize, total: u64) {
        let mut node = row;
        for level in &mut self.levels {
            node /= FAN;
            level.resize(node + 1, Node([S::low(0); FAN]));
        }
        if node > 0 {
            self.levels.push(vec![Node([S::low(total); FAN])]);
        }
    }

    /// The row that holds a point below the total, and how far into the row the point lies.
    #[inline]
    pub fn row_at(&self, point: u64) -> (usize, u64) {
        self.levels.iter().rev().fold((0, point), |(index, point), level| {
            let node = &level[index];
            let child =
                node.0.iter().map(|&sum| u32::from(sum <= S::low(point))).sum::<u32>() as usize;
            (FAN * index + child, point - node.before(child))
        })
    }

    /// The weight of the rows before this one.
    pub fn before(&self, row: usize) -> u64 {
        let path = std::iter::successors(Some(row), |child| Some(child / FAN));
        let nodes = self.levels.iter().zip(path);
        nodes.map(|(level, child)| level[child / FAN].before(child % FAN)).sum()
    }
}
