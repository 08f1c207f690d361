//! A codec at the `exact` level, written from the specification alone.

mod bits;
mod identity;
mod rotation;
mod snapshot;
mod table;

use posewire_kit::{Codec, Manifest, Op, Pose, Quat, RegisteredType, Result, TableInfo, SLOTS};

use bits::Reader;
use snapshot::{Peer, Receiver, Sender};
use table::Table;

pub struct MyCodec;

posewire_kit::export_plugin!(MyCodec);

impl Codec for MyCodec {
    const NAME: &'static str = "posewire's Rust example";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const OFFERS: &'static [Op] = &[
        Op::Table,
        Op::Pack,
        Op::Unpack,
        Op::Narrow,
        Op::Widen,
        Op::Encode,
        Op::Decode,
        Op::DeltaEncode,
        Op::DeltaDecode,
        Op::TypeId,
        Op::Manifest,
        Op::Capture,
        Op::Apply,
        Op::Receive,
        Op::Send,
    ];
    const FEEDS_ON: bool = true;

    fn table(widths: &[i32]) -> Result<TableInfo> {
        let table = Table::new(widths)?;
        let type_name = identity::type_name(&table);
        Ok(TableInfo {
            widths: table.widths,
            lanes: table.lanes,
            type_id: identity::type_id(&type_name),
            type_name,
        })
    }

    fn uniform(width: i32) -> Result<TableInfo> {
        Self::table(&[width; SLOTS])
    }

    fn pack(rotation: Quat) -> u32 {
        rotation::pack(rotation)
    }

    fn unpack(packed: u32) -> Quat {
        rotation::unpack(packed)
    }

    fn narrow(packed: u32, width: u32) -> u32 {
        rotation::narrow(packed, width)
    }

    fn widen(lane: u32, width: u32) -> u32 {
        rotation::widen(lane, width)
    }

    fn encode(widths: &[i32], pose: &Pose) -> Result<(Vec<u8>, u32)> {
        let table = Table::new(widths)?;
        let record = table.write(&table.record(pose));
        Ok((record.bytes, record.bits))
    }

    fn decode(widths: &[i32], record: &[u8]) -> Result<(Pose, u32)> {
        let table = Table::new(widths)?;
        let mut input = Reader::new(record);
        Ok((table.pose(&table.read(&mut input)?), input.bits))
    }

    fn delta_encode(widths: &[i32], baseline: &[u8], current: &[u8]) -> Result<(Vec<u8>, u32)> {
        let table = Table::new(widths)?;
        let baseline = table.read(&mut Reader::new(baseline))?;
        let delta = table.write_delta(&baseline, &table.read(&mut Reader::new(current))?);
        Ok((delta.bytes, delta.bits))
    }

    fn delta_decode(widths: &[i32], baseline: &[u8], delta: &[u8]) -> Result<(Vec<u8>, u32)> {
        let table = Table::new(widths)?;
        let baseline = table.read(&mut Reader::new(baseline))?;
        let mut input = Reader::new(delta);
        let current = table.read_delta(&baseline, &mut input)?;
        Ok((table.write(&current).bytes, input.bits))
    }

    fn type_id(name: &str) -> u32 {
        identity::type_id(name)
    }

    fn manifest(types: &[RegisteredType]) -> Result<Manifest> {
        let ids = types.iter().map(|each| match each {
            RegisteredType::Poses(widths) => Ok(Self::table(widths)?.type_id),
            RegisteredType::Named(name) => Ok(identity::type_id(name)),
        });
        identity::manifest(ids.collect::<Result<_>>()?)
    }

    fn capture(rig: &[Quat], selection: &[i32]) -> Pose {
        let mut pose = Pose::default();
        for (slot, &joint) in pose.packed.iter_mut().zip(selection) {
            let found = usize::try_from(joint).ok().and_then(|it| rig.get(it));
            *slot = rotation::pack(*found.unwrap_or(&rotation::IDENTITY));
            pose.count += 1;
        }
        pose
    }

    fn apply(rig: &mut [Quat], selection: &[i32], pose: &Pose) -> bool {
        for (&slot, &joint) in pose.packed.iter().zip(selection).take(pose.count.into()) {
            if let Some(found) = usize::try_from(joint).ok().and_then(|it| rig.get_mut(it)) {
                *found = rotation::unpack(slot);
            }
        }
        usize::from(pose.count) != selection.len()
    }

    fn receiver(widths: &[i32], names: &[&str]) -> Box<dyn posewire_kit::Receiver> {
        Box::new(Receiver::new(Peer::new(widths, names)))
    }

    fn sender(widths: &[i32], names: &[&str]) -> Box<dyn posewire_kit::Sender> {
        Box::new(Sender::new(Peer::new(widths, names)))
    }
}
