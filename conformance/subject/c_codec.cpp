#include "subject/c_codec.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <set>

#include "protocol/sweep.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

struct Breach {
  std::string what;
};

bool accepted(posewire_status status) {
  if (status == POSEWIRE_OK || status == POSEWIRE_REFUSED) return status == POSEWIRE_OK;
  throw Breach{fmt::format("the codec returned the status {}", status)};
}

Reply refused() { return reply_with(Status::refused, "POSEWIRE_REFUSED"); }

Pose from_c(const posewire_pose& pose) {
  if (pose.count > 255) throw Breach{fmt::format("the codec left a count of {}", pose.count)};
  return {static_cast<std::uint8_t>(pose.count), std::to_array(pose.packed)};
}

posewire_pose to_c(const Pose& pose) {
  posewire_pose copy{pose.count, {}};
  std::copy(pose.packed.begin(), pose.packed.end(), copy.packed);
  return copy;
}

Bytes taken(const posewire_output& output, const std::uint8_t* data, std::size_t capacity) {
  if (output.size == SIZE_MAX) throw Breach{"the codec did not set the output's `size`"};
  if (output.size > capacity) {
    throw Breach{
        fmt::format("the codec gave its output a `size` of {}, but the most that the "
                    "format allows, and so its `capacity`, is {} bytes",
                    output.size, capacity)};
  }
  return {data, data + output.size};
}

}  // namespace

CCodec::CCodec(const posewire_codec* functions, GuardedMemory::Guard guard) : memory_(guard) {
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
  const auto all = [](auto... functions) { return (... && (functions != nullptr)); };
  const std::array<bool, kOps> offered = {
      // in the order of Op
      true,
      all(c_.table, c_.uniform),
      all(c_.type_id),
      all(c_.manifest),
      all(c_.pack),
      all(c_.unpack),
      all(c_.narrow),
      all(c_.widen),
      all(c_.encode),
      all(c_.decode),
      all(c_.delta_encode),
      all(c_.delta_decode),
      all(c_.capture),
      all(c_.apply),
      all(c_.receiver_size, c_.receiver_init, c_.receiver_receive, c_.receiver_poses),
      all(c_.sender_size, c_.sender_init, c_.sender_acknowledge, c_.sender_send),
      all(c_.pack) || all(c_.unpack) || all(c_.narrow) || all(c_.widen)};
  return offered[static_cast<std::size_t>(op)];
}

template <class Call>
Reply CCodec::guarded(Call call) {
  Reply reply;
  try {
    reply = call();
  } catch (const Breach& breach) {
    reply = reply_with(Status::error, breach.what);
  }
  const char* damaged = memory_.release_all();
  if (damaged == nullptr) return reply;
  return reply_with(Status::error, fmt::format("the codec wrote in front of `{}`", damaged));
}

template <class Call>
Reply CCodec::written(std::size_t capacity, const char* name, Call call) {
  return guarded([&] {
    auto* data = memory_.output<std::uint8_t>(capacity, name);
    posewire_output output{data, capacity, SIZE_MAX};
    auto* bits = memory_.output<std::uint32_t>(1, "bits");
    if (!accepted(call(&output, bits))) return refused();
    return Reply{.bytes = taken(output, data, capacity), .bits = *bits};
  });
}

posewire_widths CCodec::widths(const Widths& widths) {
  return {memory_.input(widths, "widths"), widths.size()};
}
posewire_bytes CCodec::bytes(const Bytes& bytes, const char* name) {
  return {memory_.input(bytes, name), bytes.size()};
}
posewire_text CCodec::text(const std::string& text) {
  return {memory_.input(text, "name"), text.size()};
}
posewire_pose* CCodec::pose(const Pose& pose) {
  return memory_.input(std::array{to_c(pose)}, "pose");
}

posewire_quaternion* CCodec::rig(const std::vector<QuaternionBits>& rig) {
  auto* joints = memory_.output<posewire_quaternion>(rig.size(), "rig");
  for (std::size_t i = 0; i < rig.size(); ++i)
    std::memcpy(&joints[i], rig[i].data(), sizeof joints[i]);
  return joints;
}

const posewire_connection* CCodec::connection(const Request& request, std::size_t max_entities) {
  auto* names = memory_.output<posewire_text>(request.names.size(), "names");
  for (std::size_t i = 0; i < request.names.size(); ++i) names[i] = text(request.names[i]);
  const posewire_connection connection{widths(request.widths), names, request.names.size(),
                                       max_entities};
  return memory_.input(std::array{connection}, "connection");
}

void* CCodec::state(std::size_t size) {
  constexpr std::size_t kMaxStateBytes = std::size_t{1} << 30;
  if (size > kMaxStateBytes)
    throw Breach{fmt::format("the codec asked for {} bytes of state; the limit is 1 GiB", size)};
  return memory_.allocate((size + 15) / 16 * 16, "state");
}

Reply CCodec::table(const Request& request) {
  return guarded([&] {
    const TableSpelling& spelling = request.spelling;
    auto* info = memory_.output<posewire_table_info>(1, "info");
    if (!accepted(spelling.uniform ? c_.uniform(*spelling.uniform, info)
                                   : c_.table(widths(spelling.widths), info))) {
      return refused();
    }
    return Reply{.name = {info->type_name, strnlen(info->type_name, POSEWIRE_MAX_TYPE_NAME)},
                 .widths = {std::begin(info->widths), std::end(info->widths)},
                 .lanes = {std::begin(info->lanes), std::end(info->lanes)},
                 .hash = info->type_id};
  });
}

Reply CCodec::type_id(const Request& request) {
  return guarded([&] { return Reply{.hash = c_.type_id(text(request.name))}; });
}

Reply CCodec::manifest(const Request& request) {
  return guarded([&] {
    const std::size_t count = request.types.size();
    auto* types = memory_.output<posewire_type>(count, "types");
    for (std::size_t i = 0; i < count; ++i) {
      const TypeEntry& type = request.types[i];
      types[i] = {type.widths ? 1 : 0, widths(type.widths.value_or(Widths())), text(type.name)};
    }
    auto* ids = memory_.output<std::uint32_t>(count, "type_ids");
    auto* hash = memory_.output<std::uint32_t>(1, "hash");
    if (!accepted(c_.manifest(types, count, ids, hash))) return refused();
    return Reply{.hash = *hash, .words = {ids, ids + count}};
  });
}

Reply CCodec::pack(const Request& request) {
  return guarded([&] {
    Reply reply;
    auto* rotation = memory_.output<posewire_quaternion>(1, "rotation");
    for (const QuaternionBits& bits : request.quaternions) {
      std::memcpy(rotation, bits.data(), sizeof *rotation);
      reply.words.push_back(c_.pack(rotation));
    }
    return reply;
  });
}

Reply CCodec::unpack(const Request& request) {
  return guarded([&] {
    Reply reply;
    auto* rotation = memory_.output<posewire_quaternion>(1, "rotation");
    const posewire_quaternion dirt = *rotation;
    for (const Word word : request.words) {
      *rotation = dirt;
      c_.unpack(word, rotation);
      reply.quaternions.push_back(std::bit_cast<QuaternionBits>(*rotation));
    }
    return reply;
  });
}

Reply CCodec::narrow(const Request& request) {
  Reply reply{.words = request.words};
  for (Word& word : reply.words) word = c_.narrow(word, request.width.bits());
  return reply;
}

Reply CCodec::widen(const Request& request) {
  Reply reply{.words = request.words};
  for (Word& word : reply.words) word = c_.widen(word, request.width.bits());
  return reply;
}

Reply CCodec::encode(const Request& request) {
  return written(POSEWIRE_MAX_RECORD_BYTES, "record",
                 [&](posewire_output* output, std::uint32_t* bits) {
                   return c_.encode(widths(request.widths), pose(request.pose), output, bits);
                 });
}

Reply CCodec::decode(const Request& request) {
  return guarded([&] {
    auto* decoded = memory_.output<posewire_pose>(1, "pose");
    auto* bits = memory_.output<std::uint32_t>(1, "bits");
    if (!accepted(c_.decode(widths(request.widths), bytes(request.bytes, "record"), decoded, bits)))
      return refused();
    return Reply{.pose = from_c(*decoded), .bits = *bits};
  });
}

Reply CCodec::delta_encode(const Request& request) {
  return written(
      POSEWIRE_MAX_DELTA_BYTES, "delta", [&](posewire_output* output, std::uint32_t* bits) {
        return c_.delta_encode(widths(request.widths), bytes(request.baseline, "baseline"),
                               bytes(request.bytes, "current"), output, bits);
      });
}

Reply CCodec::delta_decode(const Request& request) {
  return written(
      POSEWIRE_MAX_RECORD_BYTES, "record", [&](posewire_output* output, std::uint32_t* bits) {
        return c_.delta_decode(widths(request.widths), bytes(request.baseline, "baseline"),
                               bytes(request.bytes, "delta"), output, bits);
      });
}

Reply CCodec::capture(const Request& request) {
  return guarded([&] {
    auto* captured = memory_.output<posewire_pose>(1, "pose");
    c_.capture(rig(request.quaternions), request.quaternions.size(),
               memory_.input(request.selection, "selection"), request.selection.size(), captured);
    return Reply{.pose = from_c(*captured)};
  });
}

Reply CCodec::apply(const Request& request) {
  return guarded([&] {
    posewire_quaternion* joints = rig(request.quaternions);
    Reply reply{.quaternions = request.quaternions};
    reply.mismatch =
        c_.apply(joints, reply.quaternions.size(), memory_.input(request.selection, "selection"),
                 request.selection.size(), pose(request.pose)) != 0;
    for (QuaternionBits& joint : reply.quaternions)
      std::memcpy(joint.data(), joints++, sizeof joint);
    return reply;
  });
}

Reply CCodec::receive(const Request& request) {
  return guarded([&] {
    constexpr std::size_t kSmallestWholeEntryBytes = 45;  // each entity starts with one
    std::size_t total = 0;
    for (const Bytes& snapshot : request.snapshots) total += snapshot.size();
    const std::size_t max_entities = total / kSmallestWholeEntryBytes + 2;
    void* receiver = state(c_.receiver_size(max_entities));
    c_.receiver_init(receiver, connection(request, max_entities));
    const std::unique_ptr<void, void (*)(void*)> owner(
        c_.receiver_destroy == nullptr ? nullptr : receiver, c_.receiver_destroy);

    auto* poses = memory_.output<posewire_entity_pose>(max_entities, "poses");
    Reply reply;
    for (const Bytes& snapshot : request.snapshots) {
      const posewire_status status = c_.receiver_receive(receiver, bytes(snapshot, "snapshot"));
      ReceiveStep& step = reply.steps.emplace_back();
      step.outcome = status == POSEWIRE_STALE ? StepOutcome::stale
                     : accepted(status)       ? StepOutcome::applied
                                              : StepOutcome::refused;
      if (step.outcome == StepOutcome::refused) break;
      const std::size_t held = c_.receiver_poses(receiver, poses);
      if (held > max_entities)
        throw Breach{fmt::format("receiver_poses returned {}, above max_entities", held)};
      for (std::size_t i = 0; i < held; ++i)
        step.poses.push_back({poses[i].entity, from_c(poses[i].pose)});
    }
    return reply;
  });
}

Reply CCodec::send(const Request& request) {
  return guarded([&] {
    std::set<Entity> entities;
    for (const SendStep& step : request.steps) {
      for (const EntityPose& each : step.poses) entities.insert(each.entity);
    }
    void* sender = state(c_.sender_size(entities.size()));
    c_.sender_init(sender, connection(request, entities.size()));
    const std::unique_ptr<void, void (*)(void*)> owner(
        c_.sender_destroy == nullptr ? nullptr : sender, c_.sender_destroy);

    std::set<Tick> sent;
    Reply reply;
    for (const SendStep& step : request.steps) {
      for (const Tick tick : step.acks) {
        if (sent.contains(tick)) c_.sender_acknowledge(sender, tick);
      }
      auto* world = memory_.output<posewire_entity_pose>(step.poses.size(), "world");
      for (std::size_t i = 0; i < step.poses.size(); ++i)
        world[i] = {step.poses[i].entity, to_c(step.poses[i].pose)};
      auto* data = memory_.output<std::uint8_t>(POSEWIRE_MAX_SNAPSHOT_BYTES, "snapshot");
      posewire_output output{data, POSEWIRE_MAX_SNAPSHOT_BYTES, SIZE_MAX};
      if (!accepted(c_.sender_send(sender, step.tick, world, step.poses.size(), &output)))
        return refused();
      std::optional<Bytes>& snapshot = reply.snapshots.emplace_back();
      if (output.size == 0) continue;
      snapshot = taken(output, data, POSEWIRE_MAX_SNAPSHOT_BYTES);
      sent.insert(step.tick);
    }
    return reply;
  });
}

void CCodec::sweep_output(const Sweep& sweep, std::span<Word> output) {
  const int width = sweep.width;
  Word input = sweep.start;
  if (sweep.of == Op::unpack) {
    for (Word* next = output.data(); next != output.data() + output.size(); next += 4) {
      c_.unpack(input++, reinterpret_cast<posewire_quaternion*>(next));
    }
  } else if (sweep.of == Op::pack) {
    for (Word& word : output) {
      const auto rotation = std::bit_cast<posewire_quaternion>(swept_quaternion(input++));
      word = c_.pack(&rotation);
    }
  } else {
    const auto function = sweep.of == Op::narrow ? c_.narrow : c_.widen;
    for (Word& word : output) word = function(input++, width);
  }
}

}  // namespace posewire::suite
