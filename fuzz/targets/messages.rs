//! Cutting one input into the messages of a connection.

/// Each message follows a byte with its length. The last takes what is left.
pub fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..len.min(bytes.len()))
    })
}
