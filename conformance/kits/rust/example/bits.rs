//! spec/bits.md

use posewire_kit::{Refused, Result};

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    pub bits: u32,
}

impl Writer {
    /// `value` must fit in `size` bits.
    pub fn write(&mut self, value: u32, size: u32) {
        let first = self.bits as usize / 8;
        let shifted = u64::from(value) << (self.bits % 8);
        self.bits += size;
        self.bytes.resize(self.bits.div_ceil(8) as usize, 0);
        for (byte, part) in self.bytes[first..].iter_mut().zip(shifted.to_le_bytes()) {
            *byte |= part;
        }
    }

    pub fn flag(&mut self, set: bool) {
        self.write(set.into(), 1);
    }

    pub fn varint(&mut self, mut value: u32) {
        while value > 0x7F {
            self.write(value & 0x7F | 0x80, 8);
            value >>= 7;
        }
        self.write(value, 8);
    }

    pub fn append(&mut self, other: &Writer) {
        for (&byte, start) in other.bytes.iter().zip((0..).step_by(8)) {
            self.write(byte.into(), (other.bits - start).min(8));
        }
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    pub bits: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader { bytes, bits: 0 }
    }

    pub fn read(&mut self, size: u32) -> Result<u32> {
        let start = self.bits;
        let span = start as usize / 8..(start + size).div_ceil(8) as usize;
        let Some(bytes) = self.bytes.get(span) else {
            return Err(Refused(format!("cut short at bit {start}")));
        };
        self.bits += size;
        let join = |high: u64, &low: &u8| high << 8 | u64::from(low);
        let joined = bytes.iter().rev().fold(0, join);
        Ok((joined >> (start % 8) & ((1 << size) - 1)) as u32)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.read(1)? == 1)
    }

    pub fn varint(&mut self) -> Result<u32> {
        let mut value = 0;
        for shift in [0, 7, 14, 21] {
            let group = self.read(8)?;
            value |= (group & 0x7F) << shift;
            if group < 0x80 {
                return Ok(value);
            }
        }
        match self.read(8)? {
            group @ 0..=0x0F => Ok(value | group << 28),
            _ => Err(Refused("a varint overflows a word".into())),
        }
    }
}
