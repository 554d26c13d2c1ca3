//! What the targets of saves and parcels share.

use rift::Rng;

/// With the right length and checksum, since no mutation would otherwise reach the decoder.
pub fn sealed(magic: &[u8; 8], version: u32, body: &[u8]) -> Vec<u8> {
    let mut bytes = [magic, &version.to_le_bytes()[..], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// A body is full of lengths, which most mutations break. So half of these only put an extreme number somewhere.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::new(seed.into());
    if size < 8 || rng.chance(0.5) {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let (width, near) = (*rng.pick(&[1, 4, 8]).unwrap(), rng.range(0..4));
    let number = *rng.pick(&[near, u64::MAX - near]).unwrap();
    let start = rng.range(0..=size - width);
    data[start..start + width].copy_from_slice(&number.to_le_bytes()[..width]);
    size
}
