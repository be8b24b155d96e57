//! Pieces, heaps and their sums.
