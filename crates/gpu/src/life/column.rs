//! A row of a column, as `life.wgsl` lays it out, from and to plain rows of bits.

/// The cells that a column repeats from each side, and so the most generations in a pass.
pub(super) const RIM: u32 = 8;
/// The cells that are its own.
pub(super) const OWN: u32 = 128 - 2 * RIM;
pub(super) const BYTES: usize = 16;
const OWN_BYTES: usize = OWN as usize / 8;

/// Each byte's cells, as two bits of each word.
const SPREAD: [u128; 256] = {
    let (mut table, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        let (byte, cell) = (index / 8, index % 8);
        table[byte] |= (byte as u128 >> cell & 1) << (cell % 4 * 32 + cell / 4);
        index += 1;
    }
    table
};

/// The columns for a board, which has a rim of its own on each side.
pub(super) fn columns(width: u32) -> u32 {
    (width + 2 * RIM).div_ceil(OWN)
}

/// Only their own cells are filled in.
pub(super) fn pack(row: &[u8], columns: &mut [[u8; BYTES]]) {
    let mut bytes = std::iter::once(&0).chain(row);
    for column in columns {
        let own = (1..=OWN_BYTES).zip(&mut bytes);
        *column = own
            .fold(0, |words, (at, &byte)| words | SPREAD[usize::from(byte)] << (2 * at))
            .to_le_bytes();
    }
}

/// Only the board's `width` cells are written.
pub(super) fn unpack(columns: &[[u8; BYTES]], width: u32, row: &mut [u8]) {
    let own = |column: &[u8; BYTES]| -> [u8; OWN_BYTES] {
        let words: [u32; 4] =
            std::array::from_fn(|word| u32::from_le_bytes(column.as_chunks().0[word]));
        let gathered = |at: usize| {
            let two = |word: usize| words[word] >> (2 * at) & 3;
            (0..4).fold(0, |byte, word| byte | (two(word) & 1 | two(word) >> 1 << 4) << word) as u8
        };
        std::array::from_fn(|at| gathered(at + 1))
    };
    let row = &mut row[..width.div_ceil(8) as usize];
    let (first, rest) = row.split_at_mut(row.len().min(OWN_BYTES - 1));
    first.copy_from_slice(&own(&columns[0])[1..=first.len()]);
    for (bytes, column) in rest.chunks_mut(OWN_BYTES).zip(&columns[1..]) {
        bytes.copy_from_slice(&own(column)[..bytes.len()]);
    }
    row[row.len() - 1] &= u8::MAX >> (width.next_multiple_of(8) - width);
}
