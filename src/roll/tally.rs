//! Counting many rolls, on every core.

use std::sync::LazyLock;

use super::stream::Stream;

/// Cuts the next `rolls` rolls, each of which takes `draws_each` draws, into runs for `work`,
/// which gets the stream at the start of its run and the run's length. The results are in order,
/// and `stream` ends after the last roll.
pub(crate) fn share_out<T: Send>(
    stream: &mut Stream,
    rolls: u64,
    draws_each: u64,
    work: impl Fn(Stream, u64) -> T + Sync,
) -> Vec<T> {
    let shares = shares(rolls.saturating_mul(draws_each));
    let runs = (0..shares).map(|share| {
        let (start, length) = (stream.clone(), rolls / shares + u64::from(share < rolls % shares));
        stream.seek(start.position().wrapping_add(length.wrapping_mul(draws_each)));
        (start, length)
    });
    let mut runs: Vec<_> = runs.collect();
    let (start, length) = runs.pop().expect("there is a share");
    let own = || work(start, length);
    if runs.is_empty() {
        return vec![own()];
    }
    std::thread::scope(|scope| {
        let work = &work;
        let threads = runs.into_iter().map(|(start, length)| {
            let copy = start.clone();
            let thread =
                std::thread::Builder::new().spawn_scoped(scope, move || work(copy, length));
            thread.map_err(|_| work(start, length))
        });
        let threads: Vec<_> = threads.collect();
        let own = own();
        let results = threads.into_iter().map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // The system had no thread to give, so the run was made here.
            Err(result) => result,
        });
        results.chain([own]).collect()
    })
}

/// How many threads so many draws are worth.
fn shares(draws: u64) -> u64 {
    const DRAWS_FOR_A_THREAD: u64 = 1 << 20;
    let worth = draws / DRAWS_FOR_A_THREAD;
    if worth > 1 { worth.min(cores()) } else { 1 }
}

/// The threads that a tally may use.
pub(crate) fn cores() -> u64 {
    static CORES: LazyLock<u64> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64)
    });
    if cfg!(feature = "threads") { *CORES } else { 1 }
}

/// How often each of `rows` indices occurs among the first `picks` that `fill` gives.
pub(crate) fn count_picks(rows: usize, picks: u64, mut fill: impl FnMut(&mut [u32])) -> Vec<u64> {
    const BATCH: usize = 4096;
    let mut counts = vec![0; rows];
    let mut indices = [0; BATCH];
    let mut left = picks;
    while left > 0 {
        let indices = &mut indices[..left.min(BATCH as u64) as usize];
        fill(indices);
        count(indices, &mut counts);
        left -= indices.len() as u64;
    }
    counts
}

fn count(indices: &[u32], counts: &mut [u64]) {
    const FEW: usize = 32;
    const COPIES: usize = 8;
    if counts.len() > FEW {
        return indices.iter().for_each(|&index| counts[index as usize] += 1);
    }
    // With few rows each increment would wait for the one before, so neighbours count apart.
    let mut copies = [[0_u32; FEW]; COPIES];
    let (runs, rest) = indices.as_chunks::<COPIES>();
    for run in runs {
        copies.iter_mut().zip(run).for_each(|(copy, &index)| copy[index as usize % FEW] += 1);
    }
    rest.iter().for_each(|&index| counts[index as usize] += 1);
    for (row, count) in counts.iter_mut().enumerate() {
        *count += copies.iter().map(|copy| u64::from(copy[row])).sum::<u64>();
    }
}
