//! Puts your game's client under test. Fill in each "to do"; README.md has the commands.
//!
//! If its snapshots hold more than poses, offer `Op::MixedReceiveHoldings`, write `mixed_receiver`
//! in place of `receiver` and `MixedReceiver::holdings` in place of `Receiver::float_poses`, and
//! check with --registry.

use posewire_kit::{Codec, Op, Outcome, Quat, Receiver, Result};

pub struct MyCodec;

posewire_kit::export_plugin!(MyCodec);

impl Codec for MyCodec {
    const NAME: &'static str = "my game";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const OFFERS: &'static [Op] = &[Op::ReceiveFloats];
    /// As in a game, more snapshots follow one that is refused.
    const FEEDS_ON: bool = true;

    /// To do: make a new client. One that is built for one table can ignore the arguments.
    fn receiver(_widths: &[i32], _names: &[&str]) -> Box<dyn Receiver> {
        Box::new(Client())
    }
}

struct Client();

impl Receiver for Client {
    /// To refuse the snapshot, return `Err(posewire_kit::Refused(why))`.
    fn receive(&mut self, _snapshot: &[u8]) -> Result<Outcome> {
        panic!("to do: give the snapshot to your game")
    }

    /// Each entity that it holds, with `[x, y, z, w]` for each bone.
    fn float_poses(&self) -> Vec<(u32, Vec<Quat>)> {
        panic!("to do: list your game's poses")
    }
}
