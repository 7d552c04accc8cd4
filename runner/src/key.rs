use std::borrow::Cow;

const ABSENT: &str = "(absent)";

/// What can name a row: text, bytes, a number, an `Option` of one, or a tuple of parts to join.
pub trait Key {
    /// Appends the key's bytes.
    fn write(&self, out: &mut Vec<u8>);

    /// The key's bytes, which are written to `buffer` unless they lie somewhere already.
    #[inline]
    fn bytes<'a>(&'a self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.clear();
        self.write(buffer);
        buffer
    }
}

macro_rules! bytes_are_keys {
    ($($text:ty),*) => {$(
        impl Key for $text {
            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.as_ref());
            }

            #[inline]
            fn bytes<'a>(&'a self, _: &'a mut Vec<u8>) -> &'a [u8] {
                self.as_ref()
            }
        }
    )*};
}
bytes_are_keys!(str, String, [u8], Vec<u8>, Cow<'_, [u8]>);

macro_rules! numbers_are_keys {
    ($($number:ty),*) => {$(
        impl Key for $number {
            fn write(&self, out: &mut Vec<u8>) {
                self.to_string().write(out);
            }
        }
    )*};
}
numbers_are_keys!(u16, u32, u64, usize, i32, i64);

impl<const N: usize> Key for [u8; N] {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }
}

impl<K: Key + ?Sized> Key for &K {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        K::write(self, out);
    }

    #[inline]
    fn bytes<'a>(&'a self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        K::bytes(self, buffer)
    }
}

/// `None` is the row `(absent)`.
impl<K: Key> Key for Option<K> {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(key) => key.write(out),
            None => ABSENT.write(out),
        }
    }

    #[inline]
    fn bytes<'a>(&'a self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        self.as_ref()
            .map_or(ABSENT.as_bytes(), |key| key.bytes(buffer))
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }
}

impl<A: Key, B: Key, C: Key> Key for (A, B, C) {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        ((&self.0, &self.1), &self.2).write(out);
    }
}
