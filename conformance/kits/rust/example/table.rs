//! spec/table.md, spec/record.md and spec/delta.md

use posewire_kit::{Pose, Refused, Result, LANES, SLOTS};
use std::array::from_fn;

use crate::bits::{Reader, Writer};
use crate::rotation::{narrow, widen};

/// The values of a pose's lanes.
pub type Record = [u32; LANES];

pub struct Table {
    pub widths: [u32; SLOTS],
    pub lanes: [u32; LANES],
}

impl Table {
    pub fn new(list: &[i32]) -> Result<Table> {
        if list.len() > SLOTS {
            return Err(Refused(format!("{} widths for 24 slots", list.len())));
        }
        if let Some(width) = list.iter().find(|width| !(4..=10).contains(*width)) {
            return Err(Refused(format!("width {width} is outside 4..10")));
        }
        let widths = from_fn(|slot| list.get(slot).map_or(10, |&width| width as u32));
        let lanes = from_fn(|lane| lane.checked_sub(1).map_or(8, |slot| 2 + 3 * widths[slot]));
        Ok(Table { widths, lanes })
    }

    pub fn record(&self, pose: &Pose) -> Record {
        from_fn(|lane| match lane.checked_sub(1) {
            None => pose.count.into(),
            Some(slot) => narrow(pose.packed[slot], self.widths[slot]),
        })
    }

    pub fn pose(&self, record: &Record) -> Pose {
        Pose {
            count: record[0].min(SLOTS as u32) as u8,
            packed: from_fn(|slot| widen(record[slot + 1], self.widths[slot])),
        }
    }

    pub fn write(&self, record: &Record) -> Writer {
        let mut out = Writer::default();
        for (&value, size) in record.iter().zip(self.lanes) {
            out.write(value, size);
        }
        out
    }

    pub fn read(&self, input: &mut Reader) -> Result<Record> {
        let mut record = [0; LANES];
        for (value, size) in record.iter_mut().zip(self.lanes) {
            *value = input.read(size)?;
        }
        Ok(record)
    }

    pub fn write_delta(&self, baseline: &Record, current: &Record) -> Writer {
        let mut out = Writer::default();
        for ((old, new), size) in baseline.iter().zip(current).zip(self.lanes) {
            out.flag(new != old);
            if new != old {
                out.write(*new, size);
            }
        }
        out
    }

    pub fn read_delta(&self, baseline: &Record, input: &mut Reader) -> Result<Record> {
        let mut record = *baseline;
        for (value, size) in record.iter_mut().zip(self.lanes) {
            if input.flag()? {
                *value = input.read(size)?;
            }
        }
        Ok(record)
    }
}
