//! See README.md.

use posewire_kit::*;

pub struct MyCodec;

export_plugin!(MyCodec);

impl Codec for MyCodec {
    const NAME: &'static str = "floats";
    const VERSION: &'static str = "0";
    #[rustfmt::skip]
    const OFFERS: &'static [Op] = &[
        Op::Decode, // DecodeFloats must win
        Op::DecodeFloats, Op::DeltaDecodeValues, Op::LanesDecodeValues, Op::ReceiveFloats,
        Op::MixedReceiveHoldings,
    ];
    const FEEDS_ON: bool = true;

    fn decode_floats(widths: &[i32], record: &[u8]) -> Result<(Vec<Quat>, u32)> {
        Ok((rotations(record)?, widths.len() as u32))
    }
    fn delta_decode_values(_: &[i32], baseline: &[u8], delta: &[u8]) -> Result<(Vec<u32>, u32)> {
        Ok((vec![delta[0].into(); LANES], baseline.len() as u32))
    }
    fn lanes_decode_values(lanes: &[Lane], _: &[u8], delta: &[u8]) -> Result<(Vec<u32>, u32)> {
        Ok((lanes.iter().map(|it| it.bits).collect(), delta.len() as u32))
    }
    fn receiver(_: &[i32], _: &[&str]) -> Box<dyn Receiver> {
        Box::new(Holder(vec![]))
    }
    fn mixed_receiver(_: &[MixedType]) -> Box<dyn MixedReceiver> {
        Box::new(Holder(vec![]))
    }
}

fn rotations(given: &[u8]) -> Result<Vec<Quat>> {
    match given {
        [] => Err(Refused("empty".into())),
        _ => Ok(given.iter().map(|&x| [x.into(), 0.0, -0.5, 1.0]).collect()),
    }
}

struct Holder(Vec<Quat>);

impl Receiver for Holder {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome> {
        self.0 = rotations(snapshot)?;
        Ok(Outcome::Applied)
    }
    fn float_poses(&self) -> Vec<(u32, Vec<Quat>)> {
        vec![(9, self.0.clone()), (2, vec![])]
    }
}

impl MixedReceiver for Holder {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome> {
        Receiver::receive(self, snapshot)
    }
    fn holdings(&self) -> Vec<(u32, u32, Holding)> {
        let transform = Transform {
            position: [1.0, 2.0, -3.0],
            rotation: [4.0, 0.0, -0.5, 1.0],
            teleports: 200,
        };
        vec![
            (1, 0, Holding::Pose(self.0.clone())),
            (1, 1, Holding::Transform(transform)),
            (3, 2, Holding::Values(vec![4_000_000_000, 5])),
        ]
    }
}
