//! Your codec. Write a function of the trait, which is in posewire-kit/src/lib.rs, and uncomment its
//! line in `OFFERS`. To refuse an input, return `Err(Refused(why))`.

use posewire_kit::{Codec, Op};

pub struct MyCodec;

posewire_kit::export_plugin!(MyCodec);

impl Codec for MyCodec {
    const NAME: &'static str = "my Rust codec";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const OFFERS: &'static [Op] = &[
        // Op::Table,           // to do: `table` and `uniform`; spec/table.md and spec/identity.md
        // Op::Pack,            // to do: spec/rotation.md
        // Op::Unpack,          // to do: spec/rotation.md
        // Op::Narrow,          // to do: spec/narrowing.md
        // Op::Widen,           // to do: spec/narrowing.md
        // Op::Encode,          // to do: spec/record.md, after spec/bits.md
        // Op::Decode,          // to do: spec/record.md
        // Op::DeltaEncode,     // to do: spec/delta.md
        // Op::DeltaDecode,     // to do: spec/delta.md
        // Op::TypeId,          // to do: spec/identity.md
        // Op::Manifest,        // to do: spec/identity.md
        // Op::Capture,         // to do: spec/selection.md
        // Op::Apply,           // to do: spec/selection.md
        // Op::Receive,         // to do: `receiver`; spec/snapshot.md
        // Op::Send,            // to do: `sender`; spec/snapshot.md
        // Op::LanesEncode,     // to do: spec/lanes.md
        // Op::LanesDecode,     // to do: spec/lanes.md
        // Op::TransformType,   // to do: spec/transform.md
        // Op::TransformEncode, // to do: spec/transform.md
        // Op::TransformDecode, // to do: spec/transform.md
        // Op::Type,            // to do: `engine_type`; spec/mixed.md
        // Op::MixedReceive,    // to do: `mixed_receiver`; spec/mixed.md
    ];
    /// More snapshots follow one that a receiver refuses.
    const FEEDS_ON: bool = true;

    // For example:
    // fn pack(rotation: posewire_kit::Quat) -> u32 { ... }

    // A receiver or a sender is dropped at the end of its request: free what it holds in `Drop`.
}
