//! HPACK's Huffman code (RFC 7541, appendix B).
//!
//! The code is canonical: with the symbols sorted by the length of their codes, the codes count
//! upward. So the lengths are all that needs to be written down.

use std::sync::LazyLock;

/// The length in bits of each byte's code. The last code of 30 bits is EOS, which is an error.
const LENGTHS: [u8; 256] = [
    13, 23, 28, 28, 28, 28, 28, 28, 28, 24, 30, 28, 28, 30, 28, 28, 28, 28, 28, 28, 28, 28, 30, 28,
    28, 28, 28, 28, 28, 28, 28, 28, 6, 10, 10, 12, 13, 6, 8, 11, 10, 10, 8, 11, 8, 6, 6, 6, 5, 5,
    5, 6, 6, 6, 6, 6, 6, 6, 7, 8, 15, 6, 12, 10, 13, 6, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,
    7, 7, 7, 7, 7, 7, 7, 7, 8, 7, 8, 13, 19, 13, 14, 6, 15, 5, 6, 5, 6, 5, 6, 6, 6, 5, 7, 7, 6, 6,
    6, 5, 6, 7, 6, 5, 5, 6, 7, 7, 7, 7, 7, 15, 11, 14, 13, 28, 20, 22, 20, 20, 22, 22, 22, 23, 22,
    23, 23, 23, 23, 23, 24, 23, 24, 24, 22, 23, 24, 23, 23, 23, 23, 21, 22, 23, 22, 23, 23, 24, 22,
    21, 20, 22, 22, 23, 23, 21, 23, 22, 22, 24, 21, 22, 23, 23, 21, 21, 22, 21, 23, 22, 23, 23, 20,
    22, 22, 22, 23, 22, 22, 23, 26, 26, 20, 19, 22, 23, 22, 25, 26, 26, 26, 27, 27, 26, 24, 25, 19,
    21, 26, 27, 27, 26, 27, 24, 21, 21, 26, 26, 28, 27, 27, 27, 20, 24, 20, 21, 22, 21, 21, 23, 22,
    22, 25, 25, 24, 24, 26, 23, 26, 27, 26, 26, 27, 27, 27, 27, 27, 28, 27, 27, 27, 27, 27, 26,
];

/// The codes of one length, each moved to the top of 32 bits.
struct Group {
    length: u32,
    first: u32,
    /// One past the last code.
    end: u32,
    symbols: Vec<u8>,
}

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut end = 0;
    let group = |length| {
        let has_length = |&byte: &u8| u32::from(LENGTHS[usize::from(byte)]) == length;
        let symbols = Vec::from_iter((0..=u8::MAX).filter(has_length));
        let first = end;
        end += (symbols.len() as u32) << (32 - length);
        Group {
            length,
            first,
            end,
            symbols,
        }
    };
    (5..=30).map(group).collect()
});

/// Appends the decoded bytes. `None` means that `input` holds EOS or is padded wrongly.
pub(super) fn decode(input: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let (groups, mut input) = (&*GROUPS, input.iter());
    // The next `count` bits of the input are at the top of `bits`.
    let (mut bits, mut count) = (0_u64, 0);
    loop {
        while count <= 56
            && let Some(&byte) = input.next()
        {
            bits |= u64::from(byte) << (56 - count);
            count += 8;
        }
        // The padding is up to seven ones, which are no whole code (section 5.2).
        if count < 8 && bits.leading_ones() == count {
            return Some(());
        }
        let code = (bits >> 32) as u32;
        let group = groups.iter().find(|group| code < group.end)?;
        count = count.checked_sub(group.length)?;
        bits <<= group.length;
        out.push(group.symbols[((code - group.first) >> (32 - group.length)) as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_decoder_agrees_on_every_code() {
        let mut theirs = loona_hpack::huffman::HuffmanDecoder::new();
        let mut inputs = vec![vec![0xff; 4], vec![0xff], vec![0x00], vec![]];
        for group in GROUPS.iter() {
            for code in (group.first..group.end).step_by(1 << (32 - group.length)) {
                let padded = (code | u32::MAX >> group.length).to_be_bytes();
                inputs.push(padded[..group.length.div_ceil(8) as usize].to_vec());
            }
        }
        assert_eq!(inputs.len(), 4 + 256);
        let mut random = fastrand::Rng::with_seed(1);
        inputs.extend((0..5000).map(|n| Vec::from_iter((0..n % 20).map(|_| random.u8(..)))));
        for input in inputs {
            let mut out = Vec::new();
            let ours = decode(&input, &mut out).map(|()| out);
            assert_eq!(ours, theirs.decode(&input).ok(), "{input:x?}");
        }
    }
}
