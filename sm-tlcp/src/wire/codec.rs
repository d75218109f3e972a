//! Numbers and vectors (RFC 5246, 4). `N` is the count of bytes in a vector's length.

/// Takes fields off the front of some bytes. `None` means that they ran out.
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Reads all of `bytes` with `fields`.
    pub(crate) fn all<T>(
        bytes: &'a [u8],
        fields: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let mut reader = Self(bytes);
        fields(&mut reader).filter(|_| reader.is_empty())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn array<const LEN: usize>(&mut self) -> Option<[u8; LEN]> {
        self.0.split_off(..LEN)?.try_into().ok()
    }

    pub(crate) fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub(crate) fn vector<const N: usize>(&mut self) -> Option<&'a [u8]> {
        let len = number(&self.array::<N>()?);
        self.0.split_off(..len)
    }

    /// A vector of vectors, none of them empty.
    pub(crate) fn list<const N: usize, const ITEM: usize>(&mut self) -> Option<Vec<&'a [u8]>> {
        let (mut reader, mut items) = (Self(self.vector::<N>()?), Vec::new());
        while !reader.is_empty() {
            items.push(reader.vector::<ITEM>().filter(|item| !item.is_empty())?);
        }
        Some(items)
    }
}

/// A big-endian number of up to three bytes.
pub(crate) fn number(bytes: &[u8]) -> usize {
    let push = |number, &byte| number << 8 | usize::from(byte);
    bytes.iter().fold(0, push)
}

/// Appends vectors. Whoever supplies the content has checked that its length fits.
pub(crate) trait Writer {
    fn nested<const N: usize>(&mut self, content: impl FnOnce(&mut Self));

    fn vector<const N: usize>(&mut self, content: &[u8]);

    fn list<const N: usize, const ITEM: usize>(
        &mut self,
        items: impl IntoIterator<Item: AsRef<[u8]>>,
    ) {
        let items = items.into_iter();
        self.nested::<N>(|out| items.for_each(|item| out.vector::<ITEM>(item.as_ref())));
    }
}

impl Writer for Vec<u8> {
    fn nested<const N: usize>(&mut self, content: impl FnOnce(&mut Self)) {
        self.extend([0; N]);
        let start = self.len();
        content(self);
        let len = (self.len() - start) as u64;
        debug_assert!(len >> (8 * N) == 0);
        self[start - N..start].copy_from_slice(&len.to_be_bytes()[8 - N..]);
    }

    fn vector<const N: usize>(&mut self, content: &[u8]) {
        self.nested::<N>(|out| out.extend_from_slice(content));
    }
}
