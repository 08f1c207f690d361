#include "subject/c_codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <set>

#include "protocol/sweep.hpp"
#include "subject/c_game.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

// For each operation, whether a codec has its functions, and how they are called.

bool all_set(auto... functions) { return (... && (functions != nullptr)); }

bool has(const posewire_codec& /*c*/, const op::Hello& /*any*/) { return true; }
bool has(const posewire_codec& c, const op::Sweep& /*any*/) {
  return all_set(c.pack) || all_set(c.unpack) || all_set(c.narrow) || all_set(c.widen) ||
         all_set(c.transform_encode);
}

bool has(const posewire_codec& c, const op::Table& /*any*/) { return all_set(c.table, c.uniform); }
Reply call(const CCall& in, const op::Table& request) {
  auto* info = in.memory.output<posewire_table_info>(1, "info");
  if (!accepted(request.uniform ? in.c.uniform(*request.uniform, info)
                                : in.c.table(in.widths(request.widths), info)))
    return refused();
  return op::Table::Result{
      {std::begin(info->widths), std::end(info->widths)},
      {std::begin(info->lanes), std::end(info->lanes)},
      {info->type_name, std::find(std::begin(info->type_name), std::end(info->type_name), 0)},
      info->type_id};
}

bool has(const posewire_codec& c, const op::TypeId& /*any*/) { return all_set(c.type_id); }
Reply call(const CCall& in, const op::TypeId& request) {
  return op::TypeId::Result{in.c.type_id(in.text(request.name))};
}

bool has(const posewire_codec& c, const op::Manifest& /*any*/) { return all_set(c.manifest); }
Reply call(const CCall& in, const op::Manifest& request) {
  const std::size_t count = request.types.size();
  auto* types = in.memory.output<posewire_type>(count, "types");
  for (std::size_t i = 0; i < count; ++i) {
    const TypeEntry& type = request.types[i];
    types[i] = {type.widths ? 1 : 0, in.widths(type.widths.value_or(Widths())), in.text(type.name)};
  }
  auto* ids = in.memory.output<std::uint32_t>(count, "type_ids");
  auto* hash = in.memory.output<std::uint32_t>(1, "hash");
  if (!accepted(in.c.manifest(types, count, ids, hash))) return refused();
  return op::Manifest::Result{*hash, {ids, ids + count}};
}

bool has(const posewire_codec& c, const op::Pack& /*any*/) { return all_set(c.pack); }
Reply call(const CCall& in, const op::Pack& request) {
  op::Pack::Result result;
  auto* rotation = in.memory.output<posewire_quaternion>(1, "rotation");
  for (const QuaternionBits& bits : request.quaternions) {
    std::memcpy(rotation, bits.data(), sizeof *rotation);
    result.packed.push_back(in.c.pack(rotation));
  }
  return result;
}

bool has(const posewire_codec& c, const op::Unpack& /*any*/) { return all_set(c.unpack); }
Reply call(const CCall& in, const op::Unpack& request) {
  op::Unpack::Result result;
  auto* rotation = in.memory.output<posewire_quaternion>(1, "rotation");
  const posewire_quaternion dirt = *rotation;
  for (const Word word : request.packed) {
    *rotation = dirt;
    in.c.unpack(word, rotation);
    result.quaternions.push_back(std::bit_cast<QuaternionBits>(*rotation));
  }
  return result;
}

bool has(const posewire_codec& c, const op::Narrow& /*any*/) { return all_set(c.narrow); }
Reply call(const CCall& in, const op::Narrow& request) {
  op::Narrow::Result result{request.packed};
  for (Word& word : result.narrowed) word = in.c.narrow(word, request.width.bits());
  return result;
}

bool has(const posewire_codec& c, const op::Widen& /*any*/) { return all_set(c.widen); }
Reply call(const CCall& in, const op::Widen& request) {
  op::Widen::Result result{request.narrowed};
  for (Word& word : result.packed) word = in.c.widen(word, request.width.bits());
  return result;
}

bool has(const posewire_codec& c, const op::Encode& /*any*/) { return all_set(c.encode); }
Reply call(const CCall& in, const op::Encode& request) {
  return in.written<op::Encode>(POSEWIRE_MAX_RECORD_BYTES, "record", [&](auto* output, auto* bits) {
    return in.c.encode(in.widths(request.widths), in.pose(request.pose), output, bits);
  });
}

bool has(const posewire_codec& c, const op::Decode& /*any*/) { return all_set(c.decode); }
Reply call(const CCall& in, const op::Decode& request) {
  auto* pose = in.memory.output<posewire_pose>(1, "pose");
  auto* bits = in.memory.output<std::uint32_t>(1, "bits");
  if (!accepted(
          in.c.decode(in.widths(request.widths), in.bytes(request.bytes, "record"), pose, bits)))
    return refused();
  return op::Decode::Result{from_c(*pose), *bits};
}

bool has(const posewire_codec& c, const op::DeltaEncode& /*any*/) {
  return all_set(c.delta_encode);
}
Reply call(const CCall& in, const op::DeltaEncode& request) {
  return in.written<op::DeltaEncode>(
      POSEWIRE_MAX_DELTA_BYTES, "delta", [&](auto* output, auto* bits) {
        return in.c.delta_encode(in.widths(request.widths), in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.current, "current"), output, bits);
      });
}

bool has(const posewire_codec& c, const op::DeltaDecode& /*any*/) {
  return all_set(c.delta_decode);
}
Reply call(const CCall& in, const op::DeltaDecode& request) {
  return in.written<op::DeltaDecode>(
      POSEWIRE_MAX_RECORD_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.delta_decode(in.widths(request.widths), in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.delta, "delta"), output, bits);
      });
}

bool has(const posewire_codec& c, const op::Capture& /*any*/) { return all_set(c.capture); }
Reply call(const CCall& in, const op::Capture& request) {
  auto* pose = in.memory.output<posewire_pose>(1, "pose");
  in.c.capture(in.rig(request.rig), request.rig.size(),
               in.memory.input(request.selection, "selection"), request.selection.size(), pose);
  return op::Capture::Result{from_c(*pose)};
}

bool has(const posewire_codec& c, const op::Apply& /*any*/) { return all_set(c.apply); }
Reply call(const CCall& in, const op::Apply& request) {
  posewire_quaternion* joints = in.rig(request.rig);
  op::Apply::Result result{request.rig};
  result.mismatch =
      in.c.apply(joints, request.rig.size(), in.memory.input(request.selection, "selection"),
                 request.selection.size(), in.pose(request.pose)) != 0;
  for (QuaternionBits& joint : result.rig) std::memcpy(joint.data(), joints++, sizeof joint);
  return result;
}

bool has(const posewire_codec& c, const op::Receive& /*any*/) {
  return all_set(c.receiver_size, c.receiver_init, c.receiver_receive, c.receiver_poses);
}
Reply call(const CCall& in, const op::Receive& request) {
  constexpr std::size_t kSmallestWholeEntryBytes = 45;  // each entity starts with one
  std::size_t total = 0;
  for (const Bytes& snapshot : request.snapshots) total += snapshot.size();
  const std::size_t max_entities = total / kSmallestWholeEntryBytes + 2;
  void* receiver = in.state(in.c.receiver_size(max_entities));
  in.c.receiver_init(receiver, in.connection(request.widths, request.names, max_entities));
  const std::unique_ptr<void, void (*)(void*)> owner(
      in.c.receiver_destroy == nullptr ? nullptr : receiver, in.c.receiver_destroy);

  auto* poses = in.memory.output<posewire_entity_pose>(max_entities, "poses");
  op::Receive::Result result;
  for (const Bytes& snapshot : request.snapshots) {
    const posewire_status status = in.c.receiver_receive(receiver, in.bytes(snapshot, "snapshot"));
    ReceiveStep& step = result.steps.emplace_back();
    step.outcome = status == POSEWIRE_STALE ? StepOutcome::stale
                   : accepted(status)       ? StepOutcome::applied
                                            : StepOutcome::refused;
    if (step.outcome == StepOutcome::refused) break;
    const std::size_t held = in.c.receiver_poses(receiver, poses);
    if (held > max_entities)
      throw Breach{fmt::format("receiver_poses returned {}, above max_entities", held)};
    for (std::size_t i = 0; i < held; ++i)
      step.poses.push_back({poses[i].entity, from_c(poses[i].pose)});
  }
  return result;
}

bool has(const posewire_codec& c, const op::Send& /*any*/) {
  return all_set(c.sender_size, c.sender_init, c.sender_acknowledge, c.sender_send);
}
Reply call(const CCall& in, const op::Send& request) {
  std::set<Entity> entities;
  for (const SendStep& step : request.steps) {
    for (const EntityPose& each : step.poses) entities.insert(each.entity);
  }
  void* sender = in.state(in.c.sender_size(entities.size()));
  in.c.sender_init(sender, in.connection(request.widths, request.names, entities.size()));
  const std::unique_ptr<void, void (*)(void*)> owner(
      in.c.sender_destroy == nullptr ? nullptr : sender, in.c.sender_destroy);

  const std::size_t capacity =
      std::max<std::size_t>(POSEWIRE_MAX_SNAPSHOT_BYTES, request.budget_bits() / 8 + 1);
  std::set<Tick> sent;
  op::Send::Result result;
  for (const SendStep& step : request.steps) {
    for (const Tick tick : step.acks) {
      if (sent.contains(tick)) in.c.sender_acknowledge(sender, tick);
    }
    auto* world = in.memory.output<posewire_entity_pose>(step.poses.size(), "world");
    for (std::size_t i = 0; i < step.poses.size(); ++i)
      world[i] = {step.poses[i].entity, to_c(step.poses[i].pose)};
    auto* data = in.memory.output<std::uint8_t>(capacity, "snapshot");
    posewire_output output{data, capacity, SIZE_MAX};
    if (!accepted(in.c.sender_send(sender, step.tick, world, step.poses.size(), &output)))
      return refused();
    std::optional<Bytes>& snapshot = result.snapshots.emplace_back();
    if (output.size == 0) continue;
    snapshot = taken(output, data, capacity);
    sent.insert(step.tick);
  }
  return result;
}

bool has(const posewire_codec& c, const auto& blank) { return has_game(c, Request(blank).op()); }
Reply call(const CCall& in, const auto& request) { return call_game(in, request); }

}  // namespace

CCodec::CCodec(const posewire_codec* functions, GuardedMemory::Heap* heap) : memory_(heap) {
  if (functions == nullptr) throw InputError("posewire_codec_entry() returned NULL");
  if (functions->abi_version != POSEWIRE_ABI_VERSION) {
    throw InputError(
        fmt::format("the codec's abi_version is {}, and this program knows {}; set it to "
                    "POSEWIRE_ABI_VERSION from this release's posewire/codec.h",
                    functions->abi_version, POSEWIRE_ABI_VERSION));
  }
  const std::size_t size = functions->struct_size;
  if (size < offsetof(posewire_codec, table) || size % alignof(posewire_codec) != 0) {
    throw InputError(
        fmt::format("the codec's struct_size is {}; set it to sizeof(posewire_codec)", size));
  }
  std::memcpy(&c_, functions, std::min(size, sizeof c_));
}

bool CCodec::offers(Op op) const {
  return blank_request(op).visit([&](const auto& blank) { return has(c_, blank); });
}

Reply CCodec::carry_out(const Request& request) {
  Reply reply;
  try {
    reply = dispatch(request, [&](const auto& asked) { return call({c_, memory_}, asked); });
  } catch (const Breach& breach) {
    reply = {Status::error, breach.what};
  }
  if (std::optional<Reply> error = taken_error()) reply = std::move(*error);
  const char* damaged = memory_.release_all();
  if (damaged == nullptr) return reply;
  return {Status::error, fmt::format("the codec wrote in front of `{}`", damaged)};
}

std::optional<Reply> CCodec::taken_error() {
  const char* const why = c_.take_error == nullptr ? nullptr : c_.take_error();
  if (why == nullptr) return std::nullopt;
  return Reply(Status::error, why);
}

void CCodec::sweep_output(const op::Sweep& sweep, std::span<Word> output) {
  const int width = sweep.width;
  Word input = sweep.start;
  if (sweep.of == Swept::position) {
    sweep_positions(c_, input, output);
  } else if (sweep.of == Swept::unpack) {
    for (Word* next = output.data(); next != output.data() + output.size(); next += 4) {
      c_.unpack(input++, reinterpret_cast<posewire_quaternion*>(next));
    }
  } else if (sweep.of == Swept::pack) {
    for (Word& word : output) {
      const auto rotation = std::bit_cast<posewire_quaternion>(swept_quaternion(input++));
      word = c_.pack(&rotation);
    }
  } else {
    const auto function = sweep.of == Swept::narrow ? c_.narrow : c_.widen;
    for (Word& word : output) word = function(input++, width);
  }
}

}  // namespace posewire::suite
