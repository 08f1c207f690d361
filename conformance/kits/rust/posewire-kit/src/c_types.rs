//! The structs of posewire/codec.h. What is unsafe here relies on that header's promises.

use std::array::from_fn;
use std::ffi::c_void;
use std::slice;

use crate::{Holding, Lane, MixedType, Pose, Quat, TableInfo, Transform, TypeInfo, LANES, SLOTS};

/// `posewire_widths`, `posewire_bytes` and `posewire_text`.
#[repr(C)]
pub struct Span<T>(pub *const T, pub usize);

impl<T> Span<T> {
    pub unsafe fn get<'a>(&self) -> &'a [T] {
        slice::from_raw_parts(self.0, self.1)
    }
}

pub unsafe fn text<'a>(span: &Span<u8>) -> &'a str {
    std::str::from_utf8(span.get()).expect("the host passes UTF-8")
}

#[repr(C)]
pub struct Output {
    data: *mut u8,
    capacity: usize,
    size: usize,
}

/// A size above the capacity tells the host that the bytes did not fit.
pub unsafe fn fill(output: *mut Output, bytes: &[u8]) {
    let fitting = bytes.len().min((*output).capacity);
    (*output).data.copy_from(bytes.as_ptr(), fitting);
    (*output).size = bytes.len();
}

#[repr(C)]
pub struct CPose(u32, [u32; SLOTS]);

impl From<&CPose> for Pose {
    fn from(&CPose(count, packed): &CPose) -> Pose {
        let count = count as u8;
        Pose { count, packed }
    }
}

impl From<Pose> for CPose {
    fn from(pose: Pose) -> CPose {
        CPose(pose.count.into(), pose.packed)
    }
}

#[repr(C)]
pub struct EntityPose(pub u32, pub CPose);

#[repr(C)]
pub struct CTableInfo {
    widths: [u32; SLOTS],
    lanes: [u32; LANES],
    type_id: u32,
    type_name: [u8; 128],
}

impl From<TableInfo> for CTableInfo {
    fn from(table: TableInfo) -> CTableInfo {
        CTableInfo {
            widths: table.widths,
            lanes: table.lanes,
            type_id: table.type_id,
            type_name: terminated(&table.type_name),
        }
    }
}

fn terminated<const N: usize>(name: &str) -> [u8; N] {
    assert!(name.len() < N, "the type name is too long");
    from_fn(|index| name.as_bytes().get(index).map_or(0, |&byte| byte))
}

#[repr(C)]
pub struct CType {
    pub is_pose: i32,
    pub widths: Span<i32>,
    pub name: Span<u8>,
}

#[repr(C)]
pub struct Connection {
    pub widths: Span<i32>,
    names: Span<Span<u8>>,
    pub max_entities: usize,
}

impl Connection {
    pub unsafe fn names(&self) -> Vec<&str> {
        self.names.get().iter().map(|name| text(name)).collect()
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CLane {
    bits: u32,
    offset: i32,
}

impl Span<CLane> {
    pub unsafe fn lanes(&self) -> Vec<Lane> {
        let lane = |it: &CLane| Lane {
            bits: it.bits,
            offset: it.offset != 0,
        };
        self.get().iter().map(lane).collect()
    }
}

#[repr(C)]
pub struct CTransform([f32; 3], Quat, u32);

impl From<&CTransform> for Transform {
    fn from(given: &CTransform) -> Transform {
        Transform {
            position: given.0,
            rotation: given.1,
            teleports: given.2 as u8,
        }
    }
}

impl From<Transform> for CTransform {
    fn from(given: Transform) -> CTransform {
        CTransform(given.position, given.rotation, given.teleports.into())
    }
}

#[repr(C)]
pub struct CTypeInfo {
    type_id: u32,
    priority: i32,
    lane_count: u32,
    lanes: [CLane; 256],
    type_name: [u8; 128],
}

impl From<TypeInfo> for CTypeInfo {
    fn from(info: TypeInfo) -> CTypeInfo {
        let mut lanes = [CLane { bits: 0, offset: 0 }; 256];
        for (place, lane) in lanes.iter_mut().zip(&info.lanes) {
            (place.bits, place.offset) = (lane.bits, lane.offset.into());
        }
        CTypeInfo {
            type_id: info.type_id,
            priority: info.priority,
            lane_count: info.lanes.len() as u32,
            lanes,
            type_name: terminated(&info.type_name),
        }
    }
}

#[repr(C)]
struct CMixedType(Span<u8>, Span<CLane>);

#[repr(C)]
pub struct MixedConnection {
    types: Span<CMixedType>,
    max_records: usize,
}

impl MixedConnection {
    pub unsafe fn types(&self) -> Vec<MixedType<'_>> {
        let convert = |it: &CMixedType| MixedType {
            name: text(&it.0),
            lanes: it.1.lanes(),
        };
        self.types.get().iter().map(convert).collect()
    }
}

pub type RecordSink = unsafe extern "C" fn(*mut c_void, u32, u32, Span<u8>);

#[repr(C)]
pub struct CFloatPose(u32, [Quat; SLOTS]);

impl From<Vec<Quat>> for CFloatPose {
    fn from(rotations: Vec<Quat>) -> CFloatPose {
        let slots = from_fn(|slot| rotations.get(slot).copied().unwrap_or_default());
        CFloatPose(rotations.len() as u32, slots)
    }
}

#[repr(C)]
pub struct Holdings {
    context: *mut c_void,
    pose: unsafe extern "C" fn(*mut c_void, u32, u32, &CFloatPose),
    transform: unsafe extern "C" fn(*mut c_void, u32, u32, &CTransform),
    values: unsafe extern "C" fn(*mut c_void, u32, u32, *const u32, usize),
}

impl Holdings {
    pub unsafe fn give(&self, entity: u32, index: u32, held: Holding) {
        match held {
            Holding::Pose(it) => (self.pose)(self.context, entity, index, &it.into()),
            Holding::Transform(it) => (self.transform)(self.context, entity, index, &it.into()),
            Holding::Values(it) => {
                (self.values)(self.context, entity, index, it.as_ptr(), it.len())
            }
        }
    }
}
