//! The values of spec/adapter-protocol.md, from and to JSON.

use crate::json::{fields, list, Fields, Json};
use crate::{Holding, Lane, MixedType, Pose, Quat, RegisteredType, Transform, TypeInfo};

fn read_words<const N: usize>(value: &Json) -> [u32; N] {
    let words = value.list(Json::integer).try_into();
    words.unwrap_or_else(|_| panic!("expected {N} words"))
}

pub fn read_quat(value: &Json) -> Quat {
    read_words(value).map(f32::from_bits)
}

pub fn read_pose(owner: &Json) -> Pose {
    Pose {
        count: owner["count"].integer(),
        packed: read_words(&owner["packed"]),
    }
}

pub fn read_type(value: &Json) -> RegisteredType<'_> {
    match value.find("widths") {
        Some(widths) => RegisteredType::Poses(widths.list(Json::integer)),
        None => RegisteredType::Named(value["name"].text()),
    }
}

pub fn read_bytes(value: &Json) -> Vec<u8> {
    let digits = value.text();
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Option<_> = (0..digits.len()).step_by(2).map(byte).collect();
    bytes.expect("expected pairs of hex digits")
}

pub fn read_lanes(owner: &Json) -> Vec<Lane> {
    let lane = |spelt: &str| Lane {
        bits: spelt.trim_end_matches('o').parse().expect("a lane's width"),
        offset: spelt.ends_with('o'),
    };
    owner["lanes"].text().split_whitespace().map(lane).collect()
}

pub fn read_mixed_type(value: &Json) -> MixedType<'_> {
    MixedType {
        name: value["name"].text(),
        lanes: read_lanes(value),
    }
}

fn read_hex_floats<const N: usize>(value: &Json) -> [f32; N] {
    let bits = value.list(|it| u32::from_str_radix(it.text(), 16).expect("hex digits"));
    std::array::from_fn(|index| f32::from_bits(bits[index]))
}

pub fn read_transform(owner: &Json) -> Transform {
    Transform {
        position: read_hex_floats(&owner["position"]),
        rotation: read_hex_floats(&owner["rotation"]),
        teleports: owner["teleports"].integer(),
    }
}

pub fn hex(bytes: &[u8]) -> Json {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let digits = nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16));
    Json::Text(digits.collect())
}

pub fn quat(rotation: Quat) -> Json {
    list(rotation.map(f32::to_bits))
}

pub fn pose(pose: Pose) -> Fields {
    fields! {"count": u32::from(pose.count), "packed": list(pose.packed)}
}

pub fn float_pose(rotations: Vec<Quat>) -> Fields {
    fields! {"count": rotations.len() as u32, "rotations": list(rotations.into_iter().map(quat))}
}

pub fn lane_values(values: Vec<u32>) -> Fields {
    fields! {"values": list(values)}
}

pub fn joined(mut first: Fields, second: Fields) -> Fields {
    first.extend(second);
    first
}

pub fn with_bits<T>((value, bits): (T, u32), write: fn(T) -> Fields) -> Fields {
    joined(write(value), fields! {"bits": bits})
}

pub fn bytes_and_bits((bytes, bits): (Vec<u8>, u32)) -> Fields {
    fields! {"bytes": hex(&bytes), "bits": bits}
}

pub fn transform(transform: Transform) -> Fields {
    let hex_float = |value: f32| Json::Text(format!("{:08x}", value.to_bits()));
    fields! {
        "position": list(transform.position.map(hex_float)),
        "rotation": list(transform.rotation.map(hex_float)),
        "teleports": u32::from(transform.teleports),
    }
}

pub fn type_info(info: TypeInfo) -> Fields {
    let spell = |lane: &Lane| format!("{}{}", lane.bits, if lane.offset { "o" } else { "" });
    let lanes: Vec<_> = info.lanes.iter().map(spell).collect();
    fields! {
        "type_name": &*info.type_name, "type_id": info.type_id,
        "priority": Json::Number(info.priority.into()), "lanes": &*lanes.join(" "),
    }
}

pub fn holding(held: Holding) -> Fields {
    match held {
        Holding::Pose(rotations) => float_pose(rotations),
        Holding::Transform(held) => transform(held),
        Holding::Values(values) => lane_values(values),
    }
}

pub fn record(entity: u32, wire_index: u32, content: Fields) -> Json {
    Json::Object(joined(
        fields! {"entity": entity, "wire_index": wire_index},
        content,
    ))
}
