//! A [`Codec`] behind the C interface of posewire/codec.h.

use std::cell::RefCell;
use std::ffi::{c_char, c_void, CStr, CString};
use std::mem::size_of;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::{addr_of_mut, null};
use std::slice;
use std::sync::OnceLock;

use crate::adapter::panic_message;
use crate::c_types::*;
use crate::{
    Codec, Holding, MixedReceiver, Op, Outcome, Quat, Receiver, RegisteredType, Result, Sender,
    LANES,
};

/// Defines `posewire_codec_entry` for a [`Codec`].
#[macro_export]
macro_rules! export_plugin {
    ($codec:ty) => {
        #[no_mangle]
        pub extern "C" fn posewire_codec_entry() -> &'static $crate::plugin::Entry {
            $crate::plugin::entry::<$codec>()
        }
    };
}

#[repr(i32)]
#[derive(Default)]
enum Status {
    #[default]
    Panicked = -1,
    Ok = 0,
    Refused = 1,
    Stale = 2,
}

/// In the host's block. It is None if the codec panicked while making it.
type State<T> = Option<Box<T>>;
/// With the number of poses that the host has room for.
type ReceiverState = (State<dyn Receiver>, usize);
type SenderState = State<dyn Sender>;
type MixedState = State<dyn MixedReceiver>;

unsafe fn init<T: ?Sized>(state: *mut State<T>, make: impl FnOnce() -> Box<T>) {
    state.write(None);
    state.write(Some(make()));
}

thread_local! {
    static PANIC: RefCell<Option<CString>> = const { RefCell::new(None) };
    /// The host reads this after `take_error` has returned.
    static TAKEN: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// A panic must not unwind into C. After one, calls do nothing until the host takes its message.
fn guarded<T: Default>(call: impl FnOnce() -> T) -> T {
    if PANIC.with_borrow(Option::is_some) {
        return T::default();
    }
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        PANIC.set(Some(c_string(panic_message(&*panic))));
        T::default()
    })
}

extern "C" fn take_error() -> *const c_char {
    TAKEN.set(PANIC.take());
    TAKEN.with_borrow(|message| message.as_deref().map_or(null(), CStr::as_ptr))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

fn status<T>(result: Result<T>, write: impl FnOnce(T)) -> Status {
    result.map(write).map_or(Status::Refused, |()| Status::Ok)
}

fn outcome(result: Result<Outcome>) -> Status {
    match result {
        Ok(Outcome::Applied) => Status::Ok,
        Ok(Outcome::Stale) => Status::Stale,
        Err(_) => Status::Refused,
    }
}

unsafe fn write<T>(result: Result<impl Into<T>>, place: *mut T) -> Status {
    status(result, |value| place.write(value.into()))
}

unsafe fn write_bytes(result: Result<(Vec<u8>, u32)>, out: *mut Output, bits: *mut u32) -> Status {
    status(result, |(bytes, count)| {
        fill(out, &bytes);
        bits.write(count);
    })
}

unsafe fn write_decoded<T>(
    result: Result<(impl Into<T>, u32)>,
    out: *mut T,
    bits: *mut u32,
) -> Status {
    status(result, |(decoded, read)| {
        out.write(decoded.into());
        bits.write(read);
    })
}

unsafe fn write_values(
    result: Result<(Vec<u32>, u32)>,
    lanes: usize,
    out: *mut u32,
    bits: *mut u32,
) -> Status {
    status(result, |(values, read)| {
        assert_eq!(values.len(), lanes, "a record has a value for each lane");
        out.copy_from(values.as_ptr(), lanes);
        bits.write(read);
    })
}

/// `posewire_codec`
#[repr(C)]
pub struct Entry {
    abi_version: u32,
    struct_size: u32,
    name: &'static u8,
    version: &'static u8,
    operations: Operations,
    take_error: extern "C" fn() -> *const c_char,
    own_terms: OwnTerms,
    feeds_on: i32,
}

pub fn entry<C: Codec>() -> &'static Entry {
    static ENTRY: OnceLock<Entry> = OnceLock::new();
    ENTRY.get_or_init(|| Entry {
        abi_version: 1,
        struct_size: size_of::<Entry>() as u32,
        name: &c_string(C::NAME).into_bytes_with_nul().leak()[0],
        version: &c_string(C::VERSION).into_bytes_with_nul().leak()[0],
        operations: Operations::of::<C>(),
        take_error,
        own_terms: OwnTerms::of::<C>(),
        feeds_on: C::FEEDS_ON.into(),
    })
}

/// From a run of the members of `posewire_codec` in order, each with the operations that it serves,
/// makes a struct and the function that fills it in.
macro_rules! members {
    ($run:ident, $codec:ident; $($($op:ident)|+: fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {
        #[repr(C)]
        struct $run {
            $($name: Option<unsafe extern "C" fn($($type),*) $(-> $result)?>,)*
        }

        impl $run {
            fn of<$codec: Codec>() -> $run {
                $(
                    #[allow(clippy::extra_unused_type_parameters)]
                    unsafe extern "C" fn $name<$codec: Codec>($($argument: $type),*) $(-> $result)? {
                        guarded(|| $body)
                    }
                )*
                $run {
                    $($name: ($($codec::OFFERS.contains(&Op::$op))||+).then_some($name::<$codec>),)*
                }
            }
        }
    };
}

members! {
    Operations, C;
    Table: fn table(widths: Span<i32>, info: *mut CTableInfo) -> Status {
        write(C::table(widths.get()), info)
    }
    Table: fn uniform(width: i32, info: *mut CTableInfo) -> Status {
        write(C::uniform(width), info)
    }
    Pack: fn pack(rotation: &Quat) -> u32 { C::pack(*rotation) }
    Unpack: fn unpack(packed: u32, rotation: *mut Quat) { rotation.write(C::unpack(packed)) }
    Narrow: fn narrow(packed: u32, width: u32) -> u32 { C::narrow(packed, width) }
    Widen: fn widen(lane: u32, width: u32) -> u32 { C::widen(lane, width) }
    Encode: fn encode(widths: Span<i32>, pose: &CPose, record: *mut Output, bits: *mut u32) -> Status {
        write_bytes(C::encode(widths.get(), &pose.into()), record, bits)
    }
    Decode: fn decode(widths: Span<i32>, record: Span<u8>, pose: *mut CPose, bits: *mut u32) -> Status {
        write_decoded(C::decode(widths.get(), record.get()), pose, bits)
    }
    DeltaEncode: fn delta_encode(
        widths: Span<i32>, baseline: Span<u8>, current: Span<u8>, delta: *mut Output, bits: *mut u32
    ) -> Status {
        write_bytes(C::delta_encode(widths.get(), baseline.get(), current.get()), delta, bits)
    }
    DeltaDecode: fn delta_decode(
        widths: Span<i32>, baseline: Span<u8>, delta: Span<u8>, record: *mut Output, bits: *mut u32
    ) -> Status {
        write_bytes(C::delta_decode(widths.get(), baseline.get(), delta.get()), record, bits)
    }
    TypeId: fn type_id(name: Span<u8>) -> u32 { C::type_id(text(&name)) }
    Manifest: fn manifest(types: *const CType, count: usize, type_ids: *mut u32, hash: *mut u32) -> Status {
        let types = Span(types, count).get().iter().map(|each| match each.is_pose {
            0 => RegisteredType::Named(text(&each.name)),
            _ => RegisteredType::Poses(each.widths.get().to_vec()),
        });
        status(C::manifest(&types.collect::<Vec<_>>()), |manifest| {
            assert_eq!(manifest.type_ids.len(), count, "a manifest has an id for each type");
            type_ids.copy_from(manifest.type_ids.as_ptr(), count);
            hash.write(manifest.hash);
        })
    }
    Capture: fn capture(
        rig: *const Quat, joints: usize, selection: *const i32, selected: usize, pose: *mut CPose
    ) {
        pose.write(C::capture(Span(rig, joints).get(), Span(selection, selected).get()).into())
    }
    Apply: fn apply(rig: *mut Quat, joints: usize, selection: *const i32, selected: usize, pose: &CPose) -> i32 {
        let rig = slice::from_raw_parts_mut(rig, joints);
        C::apply(rig, Span(selection, selected).get(), &pose.into()).into()
    }

    Receive | ReceiveFloats: fn receiver_size(_max_entities: usize) -> usize { size_of::<ReceiverState>() }
    Receive | ReceiveFloats: fn receiver_init(state: *mut ReceiverState, connection: &Connection) {
        addr_of_mut!((*state).1).write(connection.max_entities);
        init(addr_of_mut!((*state).0), || C::receiver(connection.widths.get(), &connection.names()))
    }
    Receive | ReceiveFloats: fn receiver_receive(state: &mut ReceiverState, snapshot: Span<u8>) -> Status {
        outcome(state.0.as_mut().unwrap().receive(snapshot.get()))
    }
    Receive: fn receiver_poses(state: &ReceiverState, poses: *mut EntityPose) -> usize {
        let mut held = state.0.as_ref().unwrap().poses();
        held.sort_by_key(|it| it.0);
        for (index, &(entity, pose)) in held.iter().take(state.1).enumerate() {
            poses.add(index).write(EntityPose(entity, pose.into()));
        }
        held.len()
    }
    Receive | ReceiveFloats: fn receiver_destroy(state: *mut ReceiverState) { state.drop_in_place() }

    Send: fn sender_size(_max_entities: usize) -> usize { size_of::<SenderState>() }
    Send: fn sender_init(state: *mut SenderState, connection: &Connection) {
        init(state, || C::sender(connection.widths.get(), &connection.names()))
    }
    Send: fn sender_acknowledge(state: &mut SenderState, tick: u32) {
        state.as_mut().unwrap().acknowledge(tick)
    }
    Send: fn sender_send(
        state: &mut SenderState, tick: u32, world: *const EntityPose, count: usize, snapshot: *mut Output
    ) -> Status {
        let world: Vec<_> = Span(world, count).get().iter().map(|it| (it.0, (&it.1).into())).collect();
        fill(snapshot, &state.as_mut().unwrap().send(tick, &world).unwrap_or_default());
        Status::Ok
    }
    Send: fn sender_destroy(state: *mut SenderState) { state.drop_in_place() }

    LanesEncode: fn lanes_encode(
        lanes: Span<CLane>, baseline: Span<u8>, current: Span<u8>, delta: *mut Output, bits: *mut u32
    ) -> Status {
        write_bytes(C::lanes_encode(&lanes.lanes(), baseline.get(), current.get()), delta, bits)
    }
    LanesDecode: fn lanes_decode(
        lanes: Span<CLane>, baseline: Span<u8>, delta: Span<u8>, record: *mut Output, bits: *mut u32
    ) -> Status {
        write_bytes(C::lanes_decode(&lanes.lanes(), baseline.get(), delta.get()), record, bits)
    }

    TransformType: fn transform_type(axes: i32, info: *mut CTypeInfo) -> Status {
        write(C::transform_type(axes), info)
    }
    TransformEncode: fn transform_encode(
        axes: i32, transform: &CTransform, record: *mut Output, bits: *mut u32
    ) -> Status {
        write_bytes(C::transform_encode(axes, &transform.into()), record, bits)
    }
    TransformDecode: fn transform_decode(
        axes: i32, record: Span<u8>, held: i32, transform: *mut CTransform, bits: *mut u32
    ) -> Status {
        let held = (held != 0).then(|| (&*transform).into());
        write_decoded(C::transform_decode(axes, record.get(), held), transform, bits)
    }

    Type: fn engine_type(name: Span<u8>, info: *mut CTypeInfo) -> Status {
        write(C::engine_type(text(&name)), info)
    }
    MixedReceive | MixedReceiveHoldings: fn mixed_size(_connection: &MixedConnection) -> usize { size_of::<MixedState>() }
    MixedReceive | MixedReceiveHoldings: fn mixed_init(state: *mut MixedState, connection: &MixedConnection) {
        init(state, || C::mixed_receiver(&connection.types()))
    }
    MixedReceive | MixedReceiveHoldings: fn mixed_receive(state: &mut MixedState, snapshot: Span<u8>) -> Status {
        outcome(state.as_mut().unwrap().receive(snapshot.get()))
    }
    MixedReceive: fn mixed_records(state: &MixedState, sink: RecordSink, context: *mut c_void) {
        for held in state.as_ref().unwrap().records() {
            sink(context, held.entity, held.wire_index, Span(held.bytes.as_ptr(), held.bytes.len()));
        }
    }
    MixedReceive | MixedReceiveHoldings: fn mixed_destroy(state: *mut MixedState) { state.drop_in_place() }
}

members! {
    OwnTerms, C;
    DecodeFloats: fn decode_floats(
        widths: Span<i32>, record: Span<u8>, pose: *mut CFloatPose, bits: *mut u32
    ) -> Status {
        write_decoded(C::decode_floats(widths.get(), record.get()), pose, bits)
    }
    DeltaDecodeValues: fn delta_decode_values(
        widths: Span<i32>, baseline: Span<u8>, delta: Span<u8>, values: *mut u32, bits: *mut u32
    ) -> Status {
        write_values(C::delta_decode_values(widths.get(), baseline.get(), delta.get()), LANES, values, bits)
    }
    LanesDecodeValues: fn lanes_decode_values(
        lanes: Span<CLane>, baseline: Span<u8>, delta: Span<u8>, values: *mut u32, bits: *mut u32
    ) -> Status {
        write_values(C::lanes_decode_values(&lanes.lanes(), baseline.get(), delta.get()), lanes.1, values, bits)
    }
    ReceiveFloats: fn receiver_holdings(state: &ReceiverState, holdings: &Holdings) {
        for (entity, rotations) in state.0.as_ref().unwrap().float_poses() {
            holdings.give(entity, 0, Holding::Pose(rotations));
        }
    }
    MixedReceiveHoldings: fn mixed_holdings(state: &MixedState, holdings: &Holdings) {
        for (entity, wire_index, held) in state.as_ref().unwrap().holdings() {
            holdings.give(entity, wire_index, held);
        }
    }
}
