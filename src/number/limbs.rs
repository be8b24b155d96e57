//! Many long numbers of one width, side by side, so that a walk allocates nothing as it adds.

use dashu_base::BitTest;
use dashu_int::UBig;

/// Numbers of `width` 64-bit limbs each, least significant first.
#[derive(Clone, Default)]
pub(crate) struct Limbs {
    pub(crate) all: Vec<u64>,
    pub(crate) width: usize,
}

impl Limbs {
    pub(crate) fn zeros(count: usize, width: usize) -> Self {
        Self { all: vec![0; count * width], width }
    }

    /// A number that does not fit becomes the greatest that does.
    pub(crate) fn of(numbers: impl IntoIterator<Item = UBig>, width: usize) -> Self {
        let mut all = Vec::new();
        for number in numbers {
            let mut bytes = if number.bit_len() > 64 * width {
                vec![0xff; 8 * width]
            } else {
                number.to_le_bytes().into_vec()
            };
            bytes.resize(8 * width, 0);
            all.extend(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        }
        Self { all, width }
    }

    pub(crate) fn reset(&mut self, count: usize, width: usize) {
        self.all.clear();
        self.all.resize(count * width, 0);
        self.width = width;
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u64] {
        &self.all[index * self.width..][..self.width]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut [u64] {
        &mut self.all[index * self.width..][..self.width]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.all.chunks_exact(self.width)
    }

    /// Their sum, which fits their width.
    pub(crate) fn sum(&self) -> UBig {
        if self.width == 2 {
            let pairs = self.all.as_chunks().0.iter();
            let pairs = pairs.map(|&[low, high]| u128::from(high) << 64 | u128::from(low));
            return pairs.fold(0, u128::wrapping_add).into();
        }
        let mut sum = vec![0; self.width];
        self.iter().for_each(|number| add(&mut sum, number));
        big(&sum)
    }
}

pub(crate) fn big(limbs: &[u64]) -> UBig {
    match *limbs {
        [only] => only.into(),
        [low, high] => (u128::from(high) << 64 | u128::from(low)).into(),
        _ => UBig::from_le_bytes(
            &limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>(),
        ),
    }
}

/// `sum += term`, for one width.
#[inline(always)]
pub(crate) fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = false;
    for (limb, term) in sum.iter_mut().zip(term) {
        (*limb, carry) = limb.carrying_add(*term, carry);
    }
}

/// `difference = a - b`, for one width.
#[inline(always)]
pub(crate) fn subtract(difference: &mut [u64], a: &[u64], b: &[u64]) {
    let mut borrow = false;
    for ((limb, a), b) in difference.iter_mut().zip(a).zip(b) {
        (*limb, borrow) = a.borrowing_sub(*b, borrow);
    }
}

/// `sum += a * b`, where the result fits.
#[inline(always)]
pub(crate) fn add_product(sum: &mut [u64], a: &[u64], b: &[u64]) {
    for (shift, &factor) in b.iter().enumerate().take(sum.len()) {
        let (mut carry, mut limbs) = (0, sum[shift..].iter_mut());
        for (&a, limb) in a.iter().zip(&mut limbs) {
            (*limb, carry) = a.carrying_mul_add(factor, *limb, carry);
        }
        for limb in limbs {
            let overflow;
            (*limb, overflow) = limb.overflowing_add(carry);
            carry = overflow.into();
        }
    }
}

/// Calls `work` with the widths of two factors and of their product, as constants in the usual
/// cases, so that its loops unroll. They must be `for` loops, since a `for_each` may not be inlined.
#[inline(always)]
pub(crate) fn unrolled<T>(widths: [usize; 3], mut work: impl FnMut([usize; 3]) -> T) -> T {
    match widths {
        [1, 1, 2] => work([1, 1, 2]),
        [2, 2, 4] => work([2, 2, 4]),
        widths => work(widths),
    }
}
