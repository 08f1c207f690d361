//! Implement [`Codec`]. [`serve`] makes it an adapter, and [`export_plugin!`] a plugin.

mod adapter;
mod c_types;
mod json;
#[doc(hidden)]
pub mod plugin;
mod values;

pub use adapter::serve;

pub const SLOTS: usize = 24;
pub const LANES: usize = 25;

/// A codec under test. Write the functions that you have, and list them in [`Codec::OFFERS`].
///
/// Each mirrors the operation of the same name in spec/adapter-protocol.md. Each `widths` is the
/// argument of `For`, so it may be shorter than 24. A panic is a fault, never a refusal.
#[allow(unused_variables)]
pub trait Codec {
    const NAME: &'static str;
    const VERSION: &'static str;
    const OFFERS: &'static [Op];
    /// Whether a receiver may be given more snapshots after one that it refused.
    const FEEDS_ON: bool = false;

    fn table(widths: &[i32]) -> Result<TableInfo> {
        unimplemented!("table")
    }
    /// The other half of [`Op::Table`].
    fn uniform(width: i32) -> Result<TableInfo> {
        unimplemented!("uniform")
    }
    fn pack(rotation: Quat) -> u32 {
        unimplemented!("pack")
    }
    fn unpack(packed: u32) -> Quat {
        unimplemented!("unpack")
    }
    fn narrow(packed: u32, width: u32) -> u32 {
        unimplemented!("narrow")
    }
    fn widen(lane: u32, width: u32) -> u32 {
        unimplemented!("widen")
    }
    /// The record, and the bits written.
    fn encode(widths: &[i32], pose: &Pose) -> Result<(Vec<u8>, u32)> {
        unimplemented!("encode")
    }
    /// The pose, and the bits read.
    fn decode(widths: &[i32], record: &[u8]) -> Result<(Pose, u32)> {
        unimplemented!("decode")
    }
    /// The delta, and the bits written.
    fn delta_encode(widths: &[i32], baseline: &[u8], current: &[u8]) -> Result<(Vec<u8>, u32)> {
        unimplemented!("delta_encode")
    }
    /// The rebuilt record with zero padding, and the bits read from the delta.
    fn delta_decode(widths: &[i32], baseline: &[u8], delta: &[u8]) -> Result<(Vec<u8>, u32)> {
        unimplemented!("delta_decode")
    }
    fn type_id(name: &str) -> u32 {
        unimplemented!("type_id")
    }
    fn manifest(types: &[RegisteredType]) -> Result<Manifest> {
        unimplemented!("manifest")
    }
    fn capture(rig: &[Quat], selection: &[i32]) -> Pose {
        unimplemented!("capture")
    }
    /// Returns whether there is a mismatch.
    fn apply(rig: &mut [Quat], selection: &[i32], pose: &Pose) -> bool {
        unimplemented!("apply")
    }
    /// For [`Op::Receive`]. The registry holds the poses and a type for each of `names`.
    fn receiver(widths: &[i32], names: &[&str]) -> Box<dyn Receiver> {
        unimplemented!("receiver")
    }
    /// For [`Op::Send`], with the same registry.
    fn sender(widths: &[i32], names: &[&str]) -> Box<dyn Sender> {
        unimplemented!("sender")
    }
    /// As for [`Codec::delta_encode`].
    fn lanes_encode(lanes: &[Lane], baseline: &[u8], current: &[u8]) -> Result<(Vec<u8>, u32)> {
        unimplemented!("lanes_encode")
    }
    /// As for [`Codec::delta_decode`].
    fn lanes_decode(lanes: &[Lane], baseline: &[u8], delta: &[u8]) -> Result<(Vec<u8>, u32)> {
        unimplemented!("lanes_decode")
    }
    fn transform_type(axes: i32) -> Result<TypeInfo> {
        unimplemented!("transform_type")
    }
    /// The record, and the bits written.
    fn transform_encode(axes: i32, transform: &Transform) -> Result<(Vec<u8>, u32)> {
        unimplemented!("transform_encode")
    }
    /// The transform, and the bits read. `held` is what the entity had.
    fn transform_decode(
        axes: i32,
        record: &[u8],
        held: Option<Transform>,
    ) -> Result<(Transform, u32)> {
        unimplemented!("transform_decode")
    }
    /// For [`Op::Type`].
    fn engine_type(name: &str) -> Result<TypeInfo> {
        unimplemented!("engine_type")
    }
    /// For [`Op::MixedReceive`]. `types` is the whole registry, in order of registration.
    fn mixed_receiver(types: &[MixedType]) -> Box<dyn MixedReceiver> {
        unimplemented!("mixed_receiver")
    }
    /// A rotation for each bone, and the bits read.
    fn decode_floats(widths: &[i32], record: &[u8]) -> Result<(Vec<Quat>, u32)> {
        unimplemented!("decode_floats")
    }
    /// The value of each lane of the rebuilt record, and the bits read from the delta.
    fn delta_decode_values(
        widths: &[i32],
        baseline: &[u8],
        delta: &[u8],
    ) -> Result<(Vec<u32>, u32)> {
        unimplemented!("delta_decode_values")
    }
    /// As for [`Codec::delta_decode_values`].
    fn lanes_decode_values(
        lanes: &[Lane],
        baseline: &[u8],
        delta: &[u8],
    ) -> Result<(Vec<u32>, u32)> {
        unimplemented!("lanes_decode_values")
    }
}

/// Dropped at the end of its request.
pub trait Receiver {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome>;
    /// For [`Op::Receive`]: every entity that it holds, in any order.
    fn poses(&self) -> Vec<(u32, Pose)> {
        unimplemented!("poses")
    }
    /// For [`Op::ReceiveFloats`]: the same, with a rotation for each bone.
    fn float_poses(&self) -> Vec<(u32, Vec<Quat>)> {
        unimplemented!("float_poses")
    }
}

/// Dropped at the end of its request.
pub trait Sender {
    /// Called only with ticks at which a snapshot was sent.
    fn acknowledge(&mut self, tick: u32);
    /// `world` lists every live entity. Returns the snapshot, if there is something to send.
    fn send(&mut self, tick: u32, world: &[(u32, Pose)]) -> Option<Vec<u8>>;
}

/// Dropped at the end of its request.
pub trait MixedReceiver {
    fn receive(&mut self, snapshot: &[u8]) -> Result<Outcome>;
    /// For [`Op::MixedReceive`]: the current record of each entity and type, in any order.
    fn records(&self) -> Vec<HeldRecord> {
        unimplemented!("records")
    }
    /// For [`Op::MixedReceiveHoldings`]: the same, each after its entity and wire index.
    fn holdings(&self) -> Vec<(u32, u32, Holding)> {
        unimplemented!("holdings")
    }
}

/// The kit adds `sweep` by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    Table,
    Pack,
    Unpack,
    Narrow,
    Widen,
    Encode,
    Decode,
    DeltaEncode,
    DeltaDecode,
    TypeId,
    Manifest,
    Capture,
    Apply,
    Receive,
    Send,
    LanesEncode,
    LanesDecode,
    TransformType,
    TransformEncode,
    TransformDecode,
    Type,
    MixedReceive,
    // Answers in a game's own terms. Each is used in place of the one that it is named after.
    DecodeFloats,
    DeltaDecodeValues,
    LanesDecodeValues,
    ReceiveFloats,
    MixedReceiveHoldings,
}

/// The input is invalid. The text is for people, and is never compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused(pub String);

pub type Result<T> = std::result::Result<T, Refused>;

/// x, y, z, w
pub type Quat = [f32; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    pub count: u8,
    pub packed: [u32; SLOTS],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableInfo {
    pub widths: [u32; SLOTS],
    /// Sizes in bits.
    pub lanes: [u32; LANES],
    pub type_name: String,
    pub type_id: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RegisteredType<'a> {
    /// A pose replicator with these widths.
    Poses(Vec<i32>),
    Named(&'a str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub hash: u32,
    /// In wire order.
    pub type_ids: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Applied,
    Stale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub bits: u32,
    pub offset: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeInfo {
    pub type_name: String,
    pub type_id: u32,
    pub priority: i32,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: [f32; 3],
    pub rotation: Quat,
    pub teleports: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MixedType<'a> {
    pub name: &'a str,
    /// Empty if they are unknown.
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldRecord {
    pub entity: u32,
    pub wire_index: u32,
    /// Written afresh, with zero padding.
    pub bytes: Vec<u8>,
}

/// A record in a game's own terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Holding {
    /// A rotation for each bone.
    Pose(Vec<Quat>),
    Transform(Transform),
    /// The value of each lane. It suits any type.
    Values(Vec<u32>),
}
