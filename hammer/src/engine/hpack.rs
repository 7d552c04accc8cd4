//! HPACK, the compression of HTTP/2's fields (RFC 7541).
//!
//! No widely used crate offers this alone: `h2` keeps its decoder private. `loona-hpack` builds its
//! Huffman tables anew for every string, so it serves only as the tests' second opinion.

use std::collections::VecDeque;

use super::huffman;

/// The default of SETTINGS_HEADER_TABLE_SIZE, which we never raise.
const MAX_TABLE_SIZE: usize = 4096;
/// What an entry counts for beside its name and value (section 4.1).
const ENTRY_OVERHEAD: usize = 32;

/// Appendix A.
const STATIC_TABLE: [(&str, &str); 61] = [
    (":authority", ""),
    (":method", "GET"),
    (":method", "POST"),
    (":path", "/"),
    (":path", "/index.html"),
    (":scheme", "http"),
    (":scheme", "https"),
    (":status", "200"),
    (":status", "204"),
    (":status", "206"),
    (":status", "304"),
    (":status", "400"),
    (":status", "404"),
    (":status", "500"),
    ("accept-charset", ""),
    ("accept-encoding", "gzip, deflate"),
    ("accept-language", ""),
    ("accept-ranges", ""),
    ("accept", ""),
    ("access-control-allow-origin", ""),
    ("age", ""),
    ("allow", ""),
    ("authorization", ""),
    ("cache-control", ""),
    ("content-disposition", ""),
    ("content-encoding", ""),
    ("content-language", ""),
    ("content-length", ""),
    ("content-location", ""),
    ("content-range", ""),
    ("content-type", ""),
    ("cookie", ""),
    ("date", ""),
    ("etag", ""),
    ("expect", ""),
    ("expires", ""),
    ("from", ""),
    ("host", ""),
    ("if-match", ""),
    ("if-modified-since", ""),
    ("if-none-match", ""),
    ("if-range", ""),
    ("if-unmodified-since", ""),
    ("last-modified", ""),
    ("link", ""),
    ("location", ""),
    ("max-forwards", ""),
    ("proxy-authenticate", ""),
    ("proxy-authorization", ""),
    ("range", ""),
    ("referer", ""),
    ("refresh", ""),
    ("retry-after", ""),
    ("server", ""),
    ("set-cookie", ""),
    ("strict-transport-security", ""),
    ("transfer-encoding", ""),
    ("user-agent", ""),
    ("vary", ""),
    ("via", ""),
    ("www-authenticate", ""),
];

pub(super) struct Decoder {
    /// The dynamic table, newest first.
    entries: VecDeque<(Vec<u8>, Vec<u8>)>,
    size: usize,
    max_size: usize,
}

impl Decoder {
    pub fn new() -> Self {
        Self {
            entries: VecDeque::new(),
            size: 0,
            max_size: MAX_TABLE_SIZE,
        }
    }

    /// Calls `field` with each name and value of a field block. `None` means that the block is
    /// malformed or that `field` gave up, after which the connection is unusable.
    pub fn decode(
        &mut self,
        mut block: &[u8],
        mut field: impl FnMut(&[u8], &[u8]) -> Option<()>,
    ) -> Option<()> {
        let block = &mut block;
        let (mut name, mut value) = (Vec::new(), Vec::new());
        // The first bits tell the representation, and the rest begin an integer (section 6).
        while let Some(&first) = block.first() {
            match first {
                0x80.. => {
                    let (name, value) = self.entry(read_integer(block, 7)?)?;
                    field(name, value)?;
                }
                0x20..0x40 => {
                    self.max_size =
                        read_integer(block, 5).filter(|&size| size <= MAX_TABLE_SIZE)?;
                    self.evict();
                }
                _ => {
                    let is_indexed = first >= 0x40;
                    name.clear();
                    value.clear();
                    match read_integer(block, if is_indexed { 6 } else { 4 })? {
                        0 => read_string(block, &mut name)?,
                        index => name.extend_from_slice(self.entry(index)?.0),
                    }
                    read_string(block, &mut value)?;
                    field(&name, &value)?;
                    if is_indexed {
                        self.size += name.len() + value.len() + ENTRY_OVERHEAD;
                        self.entries.push_front((name.clone(), value.clone()));
                        self.evict();
                    }
                }
            }
        }
        Some(())
    }

    /// Indexes count from 1, through the static table and on into the dynamic one.
    fn entry(&self, index: usize) -> Option<(&[u8], &[u8])> {
        let index = index.checked_sub(1)?;
        if let Some((name, value)) = STATIC_TABLE.get(index) {
            return Some((name.as_bytes(), value.as_bytes()));
        }
        let (name, value) = self.entries.get(index - STATIC_TABLE.len())?;
        Some((name, value))
    }

    fn evict(&mut self) {
        while self.size > self.max_size
            && let Some((name, value)) = self.entries.pop_back()
        {
            self.size -= name.len() + value.len() + ENTRY_OVERHEAD;
        }
    }
}

/// Section 5.1. Four bytes after the first are more than any length or index needs.
fn read_integer(input: &mut &[u8], prefix_bits: u32) -> Option<usize> {
    let all_ones = (1 << prefix_bits) - 1;
    let mut value = usize::from(*input.split_off_first()?) & all_ones;
    if value < all_ones {
        return Some(value);
    }
    for shift in [0, 7, 14, 21] {
        let byte = *input.split_off_first()?;
        value += usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// Section 5.2.
fn read_string(input: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
    let is_huffman = *input.first()? >= 0x80;
    let length = read_integer(input, 7)?;
    let bytes = input.split_off(..length)?;
    if is_huffman {
        return huffman::decode(bytes, out);
    }
    out.extend_from_slice(bytes);
    Some(())
}

/// Appends a field as a literal that is not added to the table (section 6.2.2).
pub(super) fn write_field(block: &mut Vec<u8>, name: &str, value: &[u8]) {
    block.push(0);
    write_length(block, name.len());
    block.extend(name.bytes().map(|byte| byte.to_ascii_lowercase()));
    write_length(block, value.len());
    block.extend_from_slice(value);
}

fn write_length(block: &mut Vec<u8>, length: usize) {
    block.push(length.min(0x7f) as u8);
    if let Some(rest) = length.checked_sub(0x7f) {
        headcount_store::varint::write(block, rest as u64);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    type Fields = Vec<(Vec<u8>, Vec<u8>)>;

    fn decode(decoder: &mut Decoder, block: &[u8]) -> Option<Fields> {
        let mut fields = Vec::new();
        decoder.decode(block, |name, value| {
            fields.push((name.into(), value.into()));
            Some(())
        })?;
        Some(fields)
    }

    #[test]
    fn the_requests_of_appendix_c_4() {
        let mut decoder = Decoder::new();
        for (block, expected) in [
            (
                &b"\x82\x86\x84\x41\x8c\xf1\xe3\xc2\xe5\xf2\x3a\x6b\xa0\xab\x90\xf4\xff"[..],
                "GET http / www.example.com",
            ),
            (
                b"\x82\x86\x84\xbe\x58\x86\xa8\xeb\x10\x64\x9c\xbf",
                "GET http / www.example.com no-cache",
            ),
        ] {
            let (_, values): (Vec<_>, Vec<_>) =
                decode(&mut decoder, block).unwrap().into_iter().unzip();
            assert_eq!(values.join(&b' '), expected.as_bytes());
        }
    }

    #[test]
    fn the_limits_of_sections_4_to_6() {
        // An entry of 34 bytes, in a table of 34 and then of 33.
        let mut decoder = Decoder::new();
        assert_eq!(
            decode(&mut decoder, b"\x3f\x03\x40\x01a\x01b\xbe")
                .unwrap()
                .len(),
            2
        );
        assert_eq!(decode(&mut decoder, b"\x3f\x02\xbe"), None);
        for (block, is_valid) in [
            (&b"\x3f\xe1\x1f"[..], true),         // A table of 4096 bytes.
            (b"\x3f\xe2\x1f", false),             // One more than we allow.
            (b"\x80", false),                     // Index 0.
            (b"\xbe", false),                     // An index past both tables.
            (b"\xff\xff\xff\xff\xff\x7f", false), // An integer of over 32 bits.
            (b"\x01\x7f\xff\xff\xff\x7f", false), // A string longer than the block.
        ] {
            assert_eq!(
                decode(&mut Decoder::new(), block).is_some(),
                is_valid,
                "{block:x?}"
            );
        }
    }

    /// One representation, which is mostly well formed.
    fn representation() -> impl Strategy<Value = Vec<u8>> {
        let literal = (any::<bool>(), 0..64_u8, vec(any::<u8>(), 0..1500));
        prop_oneof![
            8 => (0x81..0xc2_u8).prop_map(|index| vec![index]),
            8 => literal.prop_map(|(is_indexed, index, value)| {
                let mut bytes = vec![if is_indexed { 0x40 | index.min(62) } else { index % 15 }];
                if bytes[0] & 0x3f == 0 {
                    bytes.extend(b"\x01n");
                }
                write_length(&mut bytes, value.len());
                [bytes, value].concat()
            }),
            // A table size, followed by a field since `loona-hpack` refuses one at the end.
            1 => (0..34_u8).prop_map(|size| vec![0x3f, 0x80, size, 0x88]),
            1 => vec(any::<u8>(), 0..3).prop_map(|bytes| {
                [vec![0x41, 0x80 | bytes.len() as u8], bytes].concat()
            }),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn another_decoder_agrees(
            blocks in vec(vec(representation(), 0..6), 1..10),
            noise in vec(any::<u8>(), 0..8),
        ) {
            let (mut ours, mut theirs) = (Decoder::new(), loona_hpack::Decoder::new());
            theirs.set_max_allowed_table_size(MAX_TABLE_SIZE);
            let last = [noise, vec![0x88]].concat();
            for block in blocks.iter().map(|block| block.concat()).chain([last]) {
                let expected = match theirs.decode(&block) {
                    Err(loona_hpack::decoder::DecoderError::SizeUpdateAtEnd) => break,
                    other => other.ok(),
                };
                prop_assert_eq!(&decode(&mut ours, &block), &expected);
                if expected.is_none() {
                    break;
                }
            }
        }

        #[test]
        fn another_decoder_reads_what_we_write(value in vec(any::<u8>(), 0..300)) {
            let mut block = Vec::new();
            write_field(&mut block, "Name", &value);
            let fields = loona_hpack::Decoder::new().decode(&block).unwrap();
            prop_assert_eq!(fields, [(b"name".to_vec(), value)]);
        }
    }
}
