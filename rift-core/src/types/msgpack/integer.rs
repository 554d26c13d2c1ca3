//! Integers in their shortest form. Their sizes are as good as random, so tables stand in for branches, which the processor
//! would often guess wrong.

/// How an integer is written: a first byte, and `len` more.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Form {
    marker: u8,
    /// All ones if the number is its own first byte.
    first_byte_mask: u8,
    len: u8,
}

/// By sign, and by the highest bit that differs from the sign.
const FORMS: &[[Form; 64]; 2] = &{
    const fn marked(first_marker: u8, bits: usize) -> Form {
        let len = bits.div_ceil(8).next_power_of_two();
        Form { marker: first_marker + len.ilog2() as u8, first_byte_mask: 0, len: len as u8 }
    }
    let mut forms = [[Form { marker: 0, first_byte_mask: 0xff, len: 0 }; 64]; 2];
    let mut bit = 5;
    while bit < 64 {
        if bit >= 7 {
            forms[0][bit] = marked(0xcc, bit + 1);
        }
        // A negative number needs one more bit, for its sign.
        forms[1][bit] = marked(0xd0, bit + 2);
        bit += 1;
    }
    forms
};

#[cfg_attr(not(debug_assertions), inline(always))]
fn write(value: u64, form: Form, out: &mut Vec<u8>) {
    let mut all = [form.marker | value as u8 & form.first_byte_mask; 9];
    all[1..].copy_from_slice(&value.wrapping_shl(64 - 8 * u32::from(form.len)).to_be_bytes());
    let end = out.len() + 1 + usize::from(form.len);
    out.extend_from_slice(&all);
    out.truncate(end);
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_unsigned(value: u64, out: &mut Vec<u8>) {
    write(value, FORMS[0][(value | 1).ilog2() as usize], out);
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write_signed(value: i64, out: &mut Vec<u8>) {
    let unlike_sign = (value ^ value >> 63).cast_unsigned();
    write(value.cast_unsigned(), FORMS[usize::from(value < 0)][(unlike_sign | 1).ilog2() as usize], out);
}

/// Where a number lies in the eight bytes that begin with its marker.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Field {
    /// With the marker. It is 0 for a marker of anything else.
    len: u8,
    bits_before: u8,
    /// 64 less the number's bits.
    bits_unused: u8,
    is_signed: bool,
}

/// By marker.
const FIELDS: &[Field; 256] = &{
    let mut fields = [Field { len: 1, bits_before: 0, bits_unused: 56, is_signed: true }; 256];
    let mut marker = 0x80;
    while marker < 0xe0 {
        let len = 1 << (marker % 4);
        fields[marker] = match marker {
            0xcc..=0xce | 0xd0..=0xd2 => {
                Field { len: 1 + len, bits_before: 8, bits_unused: 64 - 8 * len, is_signed: marker >= 0xd0 }
            }
            _ => Field { len: 0, ..fields[marker] },
        };
        marker += 1;
    }
    fields
};

/// The integer of up to 32 bits that these bytes begin with, and how many of them it takes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn narrow_integer(bytes: [u8; 8]) -> Option<(i64, usize)> {
    let Field { len, bits_before, bits_unused, is_signed } = FIELDS[usize::from(bytes[0])];
    let at_top = u64::from_be_bytes(bytes) << bits_before;
    let (signed, unsigned) = (at_top.cast_signed() >> bits_unused, (at_top >> bits_unused).cast_signed());
    (len > 0).then_some((std::hint::select_unpredictable(is_signed, signed, unsigned), len.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_size_of_integer_is_written_as_another_library_does_and_read_back() {
        let edges = (0..=64).flat_map(|bit| [-1, 0, 1].map(|step| (1i128 << bit) + step));
        for number in edges.flat_map(|number| [number, -number]) {
            let (mut own, mut theirs) = (Vec::new(), Vec::new());
            let value = match (i64::try_from(number), u64::try_from(number)) {
                (Ok(signed), _) => (write_signed(signed, &mut own), rmpv::Value::from(signed)).1,
                (_, Ok(unsigned)) => (write_unsigned(unsigned, &mut own), rmpv::Value::from(unsigned)).1,
                _ => continue,
            };
            rmpv::encode::write_value(&mut theirs, &value).unwrap();
            assert_eq!(own, theirs, "{number}");
            own.resize(9, 0xff);
            let expected = (theirs.len() < 9).then_some((number as i64, theirs.len()));
            assert_eq!(narrow_integer(*own.first_chunk().unwrap()), expected, "{number}");
        }
    }
}
