//! The adapter loop of spec/adapter-protocol.md.

use std::any::Any;
use std::collections::HashSet;
use std::io::{self, BufRead, BufWriter, Write};
use std::panic::{catch_unwind, AssertUnwindSafe};

use crate::json::{fields, list, Fields, Json};
use crate::{Codec, Op, Outcome, Pose, Quat, Refused, RegisteredType, Result};

const OPERATIONS: &[(&str, Op)] = &[
    ("table", Op::Table),
    ("pack", Op::Pack),
    ("unpack", Op::Unpack),
    ("narrow", Op::Narrow),
    ("widen", Op::Widen),
    ("encode", Op::Encode),
    ("decode", Op::Decode),
    ("delta_encode", Op::DeltaEncode),
    ("delta_decode", Op::DeltaDecode),
    ("type_id", Op::TypeId),
    ("manifest", Op::Manifest),
    ("capture", Op::Capture),
    ("apply", Op::Apply),
    ("receive", Op::Receive),
    ("send", Op::Send),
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

fn panic_message(panic: &(dyn Any + Send)) -> &str {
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
            let ops = list(offered.map(|it| it.0).chain(sweeps.then_some("sweep")));
            fields! {"protocol": 1, "name": C::NAME, "version": C::VERSION, "ops": ops}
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
        Op::Decode => {
            let (pose, bits) = C::decode(&integers("widths"), &bytes("bytes"))?;
            with_pose(fields! {"bits": bits}, &pose)
        }
        Op::DeltaEncode => {
            let (baseline, current) = (bytes("baseline"), bytes("current"));
            bytes_and_bits(C::delta_encode(&integers("widths"), &baseline, &current)?)
        }
        Op::DeltaDecode => {
            let (baseline, delta) = (bytes("baseline"), bytes("delta"));
            bytes_and_bits(C::delta_decode(&integers("widths"), &baseline, &delta)?)
        }
        Op::TypeId => fields! {"type_id": C::type_id(request["name"].text())},
        Op::Manifest => {
            let manifest = C::manifest(&request["types"].list(read_type))?;
            fields! {"hash": manifest.hash, "type_ids": list(manifest.type_ids)}
        }
        Op::Capture => {
            let pose = C::capture(&request["rig"].list(read_quat), &integers("selection"));
            with_pose(Fields::new(), &pose)
        }
        Op::Apply => {
            let mut rig = request["rig"].list(read_quat);
            let mismatch = C::apply(&mut rig, &integers("selection"), &read_pose(request));
            fields! {"rig": list(rig.into_iter().map(quat)), "mismatch": mismatch}
        }
        Op::Receive => receive::<C>(request),
        Op::Send => send::<C>(request),
    })
}

fn receive<C: Codec>(request: &Json) -> Fields {
    let widths = request["widths"].list(Json::integer);
    let mut receiver = C::receiver(&widths, &request["names"].list(Json::text));
    let mut steps = Vec::new();
    for snapshot in request["snapshots"].list(read_bytes) {
        let outcome = match receiver.receive(&snapshot) {
            Ok(Outcome::Applied) => "applied",
            Ok(Outcome::Stale) => "stale",
            Err(_) => {
                steps.push(Json::Object(fields! {"outcome": "refused"}));
                break;
            }
        };
        let mut held = receiver.poses();
        held.sort_by_key(|it| it.0);
        let write = |it: &(u32, Pose)| Json::Object(with_pose(fields! {"entity": it.0}, &it.1));
        let step = fields! {"outcome": outcome, "poses": list(held.iter().map(write))};
        steps.push(Json::Object(step));
    }
    fields! {"steps": list(steps)}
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
        _ => return None,
    })
}

fn read_words<const N: usize>(value: &Json) -> [u32; N] {
    let words = value.list(Json::integer).try_into();
    words.unwrap_or_else(|_| panic!("expected {N} words"))
}

fn read_quat(value: &Json) -> Quat {
    read_words(value).map(f32::from_bits)
}

fn read_pose(owner: &Json) -> Pose {
    Pose {
        count: owner["count"].integer(),
        packed: read_words(&owner["packed"]),
    }
}

fn read_type(value: &Json) -> RegisteredType<'_> {
    match value.find("widths") {
        Some(widths) => RegisteredType::Poses(widths.list(Json::integer)),
        None => RegisteredType::Named(value["name"].text()),
    }
}

fn read_bytes(value: &Json) -> Vec<u8> {
    let digits = value.text();
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Option<_> = (0..digits.len()).step_by(2).map(byte).collect();
    bytes.expect("expected pairs of hex digits")
}

fn hex(bytes: &[u8]) -> Json {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let digits = nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16));
    Json::Text(digits.collect())
}

fn quat(rotation: Quat) -> Json {
    list(rotation.map(f32::to_bits))
}

fn with_pose(mut owner: Fields, pose: &Pose) -> Fields {
    owner.extend(fields! {"count": u32::from(pose.count), "packed": list(pose.packed)});
    owner
}

fn bytes_and_bits((bytes, bits): (Vec<u8>, u32)) -> Fields {
    fields! {"bytes": hex(&bytes), "bits": bits}
}
