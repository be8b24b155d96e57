//! Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
//! 1, 2, 3" (2011).

pub(super) const ROUNDS: usize = 10;
pub(super) const MULTIPLIERS: [u32; 2] = [0xd251_1f53, 0xcd9e_8d57];
pub(super) const KEY_STEPS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];

/// What names a stream.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::roll) struct Key {
    pub seed: u64,
    pub number: u32,
}

impl Key {
    #[inline]
    pub(super) fn halves(self) -> [u32; 2] {
        [self.seed as u32, (self.seed >> 32) as u32]
    }

    /// Word `j` of the four draws from `4 * block`.
    #[inline]
    pub(super) fn block(self, block: u64, j: u32) -> [u32; 4] {
        philox([block as u32, (block >> 32) as u32, j, self.number], self.halves())
    }

    /// Word `j` of one draw.
    pub(in crate::roll) fn word(self, draw: u64, j: u32) -> u32 {
        self.block(draw / 4, j)[(draw % 4) as usize]
    }
}

/// The four words of one counter.
#[inline]
fn philox(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..ROUNDS {
        let [a, b, c, d] = counter;
        let left = u64::from(a) * u64::from(MULTIPLIERS[0]);
        let right = u64::from(c) * u64::from(MULTIPLIERS[1]);
        let high = |product: u64| (product >> 32) as u32;
        counter = [high(right) ^ b ^ key[0], right as u32, high(left) ^ d ^ key[1], left as u32];
        key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
    }
    counter
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From Random123's `kat_vectors`.
    #[test]
    fn known_answers() {
        assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
        assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
        assert_eq!(
            philox([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
            [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
        );
    }
}
