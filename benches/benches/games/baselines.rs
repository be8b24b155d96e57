//! The programs that people write for one game, each made as fast as its method allows.

const WIN: u8 = 0;
const LOSE: u8 = 1;
const DRAW: u8 = 2;
/// Rows and columns before the first, so that no move needs a test for the edge.
const MARGIN: usize = 2;

/// Fills a table of a byte a cell, and counts the wins, losses and draws. `fill` is given the
/// number of a row, the row, and the two rows before it.
fn table(side: usize, mut fill: impl FnMut(usize, &mut [u8], &[u8], &[u8])) -> [u64; 3] {
    let stride = side + MARGIN;
    let mut cells = vec![WIN; stride * stride];
    let (mut lost, mut drawn) = (0, 0);
    for y in 0..side {
        let (before, row) = cells[y * stride..][..3 * stride].split_at_mut(2 * stride);
        fill(y, row, &before[stride..], &before[..stride]);
        // Sums that fit in a byte are the ones that the compiler vectorises well.
        for cells in row[MARGIN..].chunks(192) {
            lost += u64::from(cells.iter().map(|&cell| u8::from(cell == LOSE)).sum::<u8>());
            drawn += u64::from(cells.iter().map(|&cell| u8::from(cell == DRAW)).sum::<u8>());
        }
    }
    [(side * side) as u64 - lost - drawn, lost, drawn]
}

pub fn king(side: usize) -> [u64; 3] {
    table(side, |_, row, below, _| {
        let mut left = WIN;
        for ((cell, below), diagonal) in row[MARGIN..].iter_mut().zip(&below[2..]).zip(&below[1..])
        {
            left = (left | below | diagonal) ^ LOSE;
            *cell = left;
        }
    })
}

pub fn queen_and_knight(side: usize) -> [u64; 3] {
    let (mut columns, mut diagonals) = (vec![WIN; side], vec![WIN; 2 * side]);
    table(side, |y, row, below, two_below| {
        let (row, columns) = (&mut row[MARGIN..][..side], &mut columns[..side]);
        let diagonals = &mut diagonals[side - y..][..side];
        let (wide, tall) = (&below[..side], &two_below[1..][..side]);
        let mut in_row = WIN;
        for x in 0..side {
            let cell = (in_row | columns[x] | diagonals[x] | wide[x] | tall[x]) ^ LOSE;
            row[x] = cell;
            if cell == LOSE {
                (in_row, columns[x], diagonals[x]) = (LOSE, LOSE, LOSE);
            }
        }
    })
}

pub fn knight(side: usize) -> [u64; 3] {
    table(side, |y, row, below, two_below| {
        // A move off the board reads a win, which is never chosen.
        for ((cell, wide), tall) in row[MARGIN..].iter_mut().zip(below).zip(&two_below[1..]) {
            let reached = wide | tall;
            *cell = if reached & LOSE != 0 { WIN } else { reached.max(LOSE) };
        }
        let stuck = [side, 2].get(y).copied().unwrap_or(1);
        row[MARGIN..][..stuck].fill(DRAW);
        if y == 0 {
            row[MARGIN] = LOSE;
        }
    })
}

/// The sum of the queen's Grundy values, each the mex over all moves. Every line is stored on its
/// own, so that all three scans run through memory in order.
pub fn queen_grundy(side: usize) -> u64 {
    let (mut columns, mut diagonals) = (vec![Vec::new(); side], vec![Vec::new(); 2 * side]);
    let mut seen = [false; 1 << 16];
    let mut sum = 0;
    for y in 0..side {
        let mut row: Vec<u16> = Vec::new();
        for x in 0..side {
            let mut lines = [&mut row, &mut columns[x], &mut diagonals[side + x - y]];
            seen[..=x + y + x.min(y)].fill(false);
            for line in &lines {
                line.iter().for_each(|&value| seen[usize::from(value)] = true);
            }
            let value = seen.iter().position(|seen| !seen).expect("moves are fewer than values");
            lines.iter_mut().for_each(|line| line.push(value as u16));
            sum += value as u64;
        }
    }
    sum
}
