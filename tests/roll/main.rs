//! The stream and round tables, through the public interface.

use oddsmith::{RoundTable, Stream};

#[test]
fn the_pinned_rolls() {
    let (table, mut stream) = (RoundTable::new([20, 5, 30, 45]).unwrap(), Stream::new(42));
    let rolls = [(); 20].map(|()| table.roll(&mut stream));
    assert_eq!(rolls, [3, 2, 0, 2, 3, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 2, 3, 2, 1]);
}
