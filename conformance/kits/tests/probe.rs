//! See README.md.

use posewire_kit::*;

pub struct MyCodec;

export_plugin!(MyCodec);

impl Codec for MyCodec {
    const NAME: &'static str = "prôbe 🦴";
    const VERSION: &'static str = "0";
    #[rustfmt::skip]
    const OFFERS: &'static [Op] = &[
        Op::Pack, Op::Unpack, Op::Narrow, Op::Widen, Op::TypeId, Op::LanesEncode, Op::LanesDecode,
        Op::TransformType, Op::TransformEncode, Op::TransformDecode, Op::Type, Op::MixedReceive,
    ];

    fn narrow(packed: u32, _: u32) -> u32 {
        packed
    }
    fn widen(lane: u32, _: u32) -> u32 {
        lane
    }
    fn type_id(name: &str) -> u32 {
        let _held = Holder(HeldRecord {
            entity: 0,
            wire_index: 0,
            bytes: vec![],
        });
        panic!("no id for {name}")
    }
    fn lanes_encode(lanes: &[Lane], baseline: &[u8], current: &[u8]) -> Result<(Vec<u8>, u32)> {
        let bits = lanes.iter().filter(|it| it.offset).map(|it| it.bits).sum();
        Ok(([baseline, current].concat(), bits))
    }
    fn lanes_decode(lanes: &[Lane], baseline: &[u8], delta: &[u8]) -> Result<(Vec<u8>, u32)> {
        Ok(([delta, baseline].concat(), lanes.len() as u32))
    }
    fn transform_type(axes: i32) -> Result<TypeInfo> {
        let lanes = [(16, true), (2, false)].map(|(bits, offset)| Lane { bits, offset });
        Ok(TypeInfo {
            type_name: "T".into(),
            type_id: 4_000_000_000,
            priority: axes,
            lanes: lanes.into(),
        })
    }
    fn transform_encode(axes: i32, given: &Transform) -> Result<(Vec<u8>, u32)> {
        let x = given.position[0].to_le_bytes();
        Ok(([&x[..], &[given.teleports]].concat(), axes as u32))
    }
    fn transform_decode(
        axes: i32,
        record: &[u8],
        held: Option<Transform>,
    ) -> Result<(Transform, u32)> {
        let held = held.ok_or(Refused("nothing was held".into()))?;
        Ok((held, axes as u32 + record.len() as u32))
    }
    fn engine_type(name: &str) -> Result<TypeInfo> {
        Self::transform_type(name.len() as i32)
    }
    fn mixed_receiver(types: &[MixedType]) -> Box<dyn MixedReceiver> {
        Box::new(Holder(HeldRecord {
            entity: types[0].name.len() as u32,
            wire_index: types[1].lanes.len() as u32,
            bytes: vec![],
        }))
    }
}

struct Holder(HeldRecord);

impl MixedReceiver for Holder {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome> {
        self.0.bytes = snapshot.into();
        match snapshot.first() {
            None => Err(Refused("empty".into())),
            Some(0) => Ok(Outcome::Stale),
            Some(_) => Ok(Outcome::Applied),
        }
    }
    fn records(&self) -> Vec<HeldRecord> {
        vec![self.0.clone()]
    }
}

impl Drop for Holder {
    fn drop(&mut self) {
        eprintln!("freed");
    }
}
