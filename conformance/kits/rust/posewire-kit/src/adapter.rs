//! The adapter loop of spec/adapter-protocol.md.

use std::any::Any;
use std::collections::HashSet;
use std::io::{self, BufRead, BufWriter, Write};
use std::panic::{catch_unwind, AssertUnwindSafe};

use crate::json::{fields, list, Fields, Json};
use crate::values::*;
use crate::{Codec, MixedReceiver, Op, Outcome, Receiver, Refused, Result, Transform};

/// Of two neighbours with one name, the first that is offered is used.
const OPERATIONS: &[(&str, Op)] = &[
    ("table", Op::Table),
    ("pack", Op::Pack),
    ("unpack", Op::Unpack),
    ("narrow", Op::Narrow),
    ("widen", Op::Widen),
    ("encode", Op::Encode),
    ("decode", Op::DecodeFloats),
    ("decode", Op::Decode),
    ("delta_encode", Op::DeltaEncode),
    ("delta_decode", Op::DeltaDecodeValues),
    ("delta_decode", Op::DeltaDecode),
    ("type_id", Op::TypeId),
    ("manifest", Op::Manifest),
    ("capture", Op::Capture),
    ("apply", Op::Apply),
    ("receive", Op::ReceiveFloats),
    ("receive", Op::Receive),
    ("send", Op::Send),
    ("lanes_encode", Op::LanesEncode),
    ("lanes_decode", Op::LanesDecodeValues),
    ("lanes_decode", Op::LanesDecode),
    ("transform_type", Op::TransformType),
    ("transform_encode", Op::TransformEncode),
    ("transform_decode", Op::TransformDecode),
    ("type", Op::Type),
    ("mixed_receive", Op::MixedReceiveHoldings),
    ("mixed_receive", Op::MixedReceive),
];
const SWEPT: [Op; 4] = [Op::Pack, Op::Unpack, Op::Narrow, Op::Widen];

/// Answers the requests on standard input until it ends. Log with `eprintln!`, never `println!`.
pub fn serve<C: Codec>() -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout());
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if line.is_empty() {
            continue;
        }
        let mut reply = Fields::new();
        let mut raw = Vec::new();
        let result = catch_unwind(AssertUnwindSafe(|| {
            let request = Json::parse(line);
            reply.extend(request.find("id").map(|id| ("id".into(), id.clone())));
            answer::<C>(&request, &mut raw)
        }));
        reply.extend(match result {
            Ok(Ok(results)) => results,
            Ok(Err(Refused(why))) => fields! {"refused": &*why},
            Err(panic) => fields! {"error": panic_message(&*panic)},
        });
        writeln!(output, "{}", Json::Object(reply))?;
        output.write_all(&raw)?;
        output.flush()?;
    }
    Ok(())
}

pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let literal = panic.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("the codec panicked")
}

fn answer<C: Codec>(request: &Json, raw: &mut Vec<u8>) -> Result<Fields> {
    let mut offered = OPERATIONS.iter().filter(|(_, op)| C::OFFERS.contains(op));
    let sweeps = SWEPT.iter().all(|op| C::OFFERS.contains(op));
    let unsupported = fields! {"unsupported": true};
    Ok(match request["op"].text() {
        "hello" => {
            let mut ops: Vec<_> = offered
                .map(|it| it.0)
                .chain(sweeps.then_some("sweep"))
                .collect();
            ops.dedup();
            fields! {"protocol": 1, "name": C::NAME, "version": C::VERSION, "ops": list(ops)}
        }
        "sweep" if sweeps => match sweep::<C>(request) {
            Some(bytes) => {
                *raw = bytes;
                fields! {"raw": raw.len() as u32}
            }
            None => unsupported,
        },
        name => match offered.find(|it| it.0 == name) {
            Some(&(_, op)) => run::<C>(op, request)?,
            None => unsupported,
        },
    })
}

fn run<C: Codec>(op: Op, request: &Json) -> Result<Fields> {
    let integers = |name| request[name].list(Json::integer::<i32>);
    let bytes = |name| read_bytes(&request[name]);
    let width = || request["width"].integer();
    let axes = || request["axes"].integer();
    let each_word = |name, function: &dyn Fn(u32) -> Json| {
        Json::List(request[name].list(|word| function(word.integer())))
    };
    Ok(match op {
        Op::Table => {
            let table = match request.find("widths") {
                Some(_) => C::table(&integers("widths"))?,
                None => C::uniform(request["uniform"].integer())?,
            };
            fields! {
                "widths": list(table.widths), "lanes": list(table.lanes),
                "type_name": &*table.type_name, "type_id": table.type_id,
            }
        }
        Op::Pack => {
            let packed = request["quaternions"].list(|it| C::pack(read_quat(it)));
            fields! {"packed": list(packed)}
        }
        Op::Unpack => fields! {"quaternions": each_word("packed", &|it| quat(C::unpack(it)))},
        Op::Narrow => {
            fields! {"narrowed": each_word("packed", &|it| C::narrow(it, width()).into())}
        }
        Op::Widen => fields! {"packed": each_word("narrowed", &|it| C::widen(it, width()).into())},
        Op::Encode => bytes_and_bits(C::encode(&integers("widths"), &read_pose(request))?),
        Op::Decode => with_bits(C::decode(&integers("widths"), &bytes("bytes"))?, pose),
        Op::DecodeFloats => with_bits(
            C::decode_floats(&integers("widths"), &bytes("bytes"))?,
            float_pose,
        ),
        Op::DeltaEncode => {
            let (baseline, current) = (bytes("baseline"), bytes("current"));
            bytes_and_bits(C::delta_encode(&integers("widths"), &baseline, &current)?)
        }
        Op::DeltaDecode => {
            let (baseline, delta) = (bytes("baseline"), bytes("delta"));
            bytes_and_bits(C::delta_decode(&integers("widths"), &baseline, &delta)?)
        }
        Op::DeltaDecodeValues => {
            let (baseline, delta) = (bytes("baseline"), bytes("delta"));
            let rebuilt = C::delta_decode_values(&integers("widths"), &baseline, &delta)?;
            with_bits(rebuilt, lane_values)
        }
        Op::TypeId => fields! {"type_id": C::type_id(request["name"].text())},
        Op::Manifest => {
            let manifest = C::manifest(&request["types"].list(read_type))?;
            fields! {"hash": manifest.hash, "type_ids": list(manifest.type_ids)}
        }
        Op::Capture => {
            let rig = request["rig"].list(read_quat);
            pose(C::capture(&rig, &integers("selection")))
        }
        Op::Apply => {
            let mut rig = request["rig"].list(read_quat);
            let mismatch = C::apply(&mut rig, &integers("selection"), &read_pose(request));
            fields! {"rig": list(rig.into_iter().map(quat)), "mismatch": mismatch}
        }
        Op::Receive => receive::<C, _>(request, |it| it.poses(), pose),
        Op::ReceiveFloats => receive::<C, _>(request, |it| it.float_poses(), float_pose),
        Op::Send => send::<C>(request),
        Op::LanesEncode => {
            let (baseline, current) = (bytes("baseline"), bytes("current"));
            bytes_and_bits(C::lanes_encode(&read_lanes(request), &baseline, &current)?)
        }
        Op::LanesDecode => {
            let (baseline, delta) = (bytes("baseline"), bytes("delta"));
            bytes_and_bits(C::lanes_decode(&read_lanes(request), &baseline, &delta)?)
        }
        Op::LanesDecodeValues => {
            let (baseline, delta) = (bytes("baseline"), bytes("delta"));
            let rebuilt = C::lanes_decode_values(&read_lanes(request), &baseline, &delta)?;
            with_bits(rebuilt, lane_values)
        }
        Op::TransformType => type_info(C::transform_type(axes())?),
        Op::TransformEncode => {
            bytes_and_bits(C::transform_encode(axes(), &read_transform(request))?)
        }
        Op::TransformDecode => {
            let held = request.find("held").map(read_transform);
            with_bits(
                C::transform_decode(axes(), &bytes("bytes"), held)?,
                transform,
            )
        }
        Op::Type => type_info(C::engine_type(request["name"].text())?),
        Op::MixedReceive => mixed_receive::<C>(request, |receiver| {
            let held = receiver.records().into_iter();
            list(held.map(|it| record(it.entity, it.wire_index, fields! {"bytes": hex(&it.bytes)})))
        }),
        Op::MixedReceiveHoldings => mixed_receive::<C>(request, |receiver| {
            let held = receiver.holdings().into_iter();
            list(held.map(|(entity, wire_index, it)| record(entity, wire_index, holding(it))))
        }),
    })
}

/// `feed` gives a snapshot's outcome, and what the receiver then holds.
fn steps<C: Codec>(
    request: &Json,
    mut feed: impl FnMut(&[u8]) -> Result<(Outcome, Fields)>,
) -> Fields {
    let feed_on = C::FEEDS_ON && matches!(request.find("feed_on"), Some(Json::Bool(true)));
    let mut steps = Vec::new();
    for snapshot in request["snapshots"].list(read_bytes) {
        let (outcome, mut step) = match feed(&snapshot) {
            Ok((Outcome::Applied, held)) => ("applied", held),
            Ok((Outcome::Stale, held)) => ("stale", held),
            Err(_) => ("refused", Fields::new()),
        };
        step.extend(fields! {"outcome": outcome});
        steps.push(Json::Object(step));
        if outcome == "refused" && !feed_on {
            break;
        }
    }
    fields! {"steps": list(steps)}
}

fn receive<C: Codec, T>(
    request: &Json,
    poses: fn(&dyn Receiver) -> Vec<(u32, T)>,
    write: fn(T) -> Fields,
) -> Fields {
    let widths = request["widths"].list(Json::integer);
    let mut receiver = C::receiver(&widths, &request["names"].list(Json::text));
    steps::<C>(request, |snapshot| {
        let outcome = receiver.receive(snapshot)?;
        let mut held = poses(&*receiver);
        held.sort_by_key(|it| it.0);
        let item = |(entity, it)| Json::Object(joined(fields! {"entity": entity}, write(it)));
        Ok((outcome, fields! {"poses": list(held.into_iter().map(item))}))
    })
}

fn mixed_receive<C: Codec>(request: &Json, records: fn(&dyn MixedReceiver) -> Json) -> Fields {
    let mut receiver = C::mixed_receiver(&request["types"].list(read_mixed_type));
    steps::<C>(request, |snapshot| {
        let outcome = receiver.receive(snapshot)?;
        Ok((outcome, fields! {"records": records(&*receiver)}))
    })
}

fn send<C: Codec>(request: &Json) -> Fields {
    let widths = request["widths"].list(Json::integer);
    let mut sender = C::sender(&widths, &request["names"].list(Json::text));
    let mut sent = HashSet::new();
    let snapshots = request["steps"].list(|step| {
        for tick in step["acks"].list(Json::integer) {
            if sent.contains(&tick) {
                sender.acknowledge(tick);
            }
        }
        let tick = step["tick"].integer();
        let world = step["poses"].list(|it| (it["entity"].integer(), read_pose(it)));
        sender.send(tick, &world).map_or(Json::Null, |snapshot| {
            sent.insert(tick);
            hex(&snapshot)
        })
    });
    fields! {"snapshots": list(snapshots)}
}

fn sweep<C: Codec>(request: &Json) -> Option<Vec<u8>> {
    fn over<const N: usize>(request: &Json, function: impl Fn(u32) -> [u32; N]) -> Vec<u8> {
        let (start, count): (u32, u32) = (request["start"].integer(), request["count"].integer());
        assert!(count <= 1 << 24, "cannot sweep {count} words");
        let mut raw = Vec::with_capacity(4 * N * count as usize);
        for offset in 0..count {
            for word in function(start + offset) {
                raw.extend_from_slice(&word.to_le_bytes());
            }
        }
        raw
    }
    let width = request.find("width").map_or(0, Json::integer);
    Some(match request["of"].text() {
        "narrow" => over(request, |word| [C::narrow(word, width)]),
        "widen" => over(request, |lane| [C::widen(lane, width)]),
        "unpack" => over(request, |word| C::unpack(word).map(f32::to_bits)),
        "pack" => over(request, |y| {
            let bits = [0x3DCC_CCCD, y, 0xBE99_999A, 0x3F33_3333];
            [C::pack(bits.map(f32::from_bits))]
        }),
        "position" if C::OFFERS.contains(&Op::TransformEncode) => {
            over(request, |x| [level_of_position::<C>(x)])
        }
        _ => return None,
    })
}

/// Under the mask X, a record starts with the level of x.
fn level_of_position<C: Codec>(x: u32) -> u32 {
    let transform = Transform {
        position: [f32::from_bits(x), 0.0, 0.0],
        rotation: [0.0, 0.0, 0.0, 1.0],
        teleports: 0,
    };
    let (record, _) = C::transform_encode(1, &transform).expect("every position has a level");
    u16::from_le_bytes([record[0], record[1]]).into()
}
