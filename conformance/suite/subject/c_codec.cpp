#include "subject/c_codec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "protocol/sweep.hpp"
#include "subject/c_connection.hpp"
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
  std::vector<std::string> names;
  for (const TypeEntry& type : request.types) names.push_back(type.name);
  const std::vector<posewire_text> texts = in.texts(names);
  const posewire_widths none = in.widths({});
  std::vector<posewire_type> listed;
  for (const TypeEntry& type : request.types)
    listed.push_back(
        {type.widths ? 1 : 0, type.widths ? in.widths(*type.widths) : none, texts[listed.size()]});
  const posewire_type* types = in.memory.input(listed, "types");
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
    if (std::bit_cast<QuaternionBits>(*rotation) != bits)
      throw Breach{"the codec changed `rotation`, which is read-only"};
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

bool has(const posewire_codec& c, const op::Decode& /*any*/) {
  return all_set(c.decode) || all_set(c.decode_floats);
}
Reply call(const CCall& in, const op::Decode& request) {
  auto* bits = in.memory.output<std::uint32_t>(1, "bits");
  if (in.c.decode_floats != nullptr) {
    auto* pose = in.memory.output<posewire_float_pose>(1, "pose");
    if (!accepted(in.c.decode_floats(in.widths(request.widths), in.bytes(request.bytes, "record"),
                                     pose, bits)))
      return refused();
    return op::Decode::Result{from_c({pose->count}), *bits, rotations_from_c(*pose)};
  }
  auto* pose = in.memory.output<posewire_pose>(1, "pose");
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
  return all_set(c.delta_decode) || all_set(c.delta_decode_values);
}
Reply call(const CCall& in, const op::DeltaDecode& request) {
  if (in.c.delta_decode_values != nullptr) {
    return in.rebuilt_values<op::DeltaDecode>(kLanes, [&](auto* values, auto* bits) {
      return in.c.delta_decode_values(in.widths(request.widths),
                                      in.bytes(request.baseline, "baseline"),
                                      in.bytes(request.delta, "delta"), values, bits);
    });
  }
  return in.written<op::DeltaDecode>(
      POSEWIRE_MAX_RECORD_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.delta_decode(in.widths(request.widths), in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.delta, "delta"), output, bits);
      });
}

bool has(const posewire_codec& c, const op::Capture& /*any*/) { return all_set(c.capture); }
Reply call(const CCall& in, const op::Capture& request) {
  auto* pose = in.memory.output<posewire_pose>(1, "pose");
  const posewire_quaternion* rig = in.rig(request.rig);
  in.memory.seal();
  in.c.capture(rig, request.rig.size(), in.memory.input(request.selection, "selection"),
               request.selection.size(), pose);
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

bool has(const posewire_codec& c, const op::LanesEncode& /*any*/) {
  return all_set(c.lanes_encode);
}
Reply call(const CCall& in, const op::LanesEncode& request) {
  return in.written<op::LanesEncode>(
      POSEWIRE_MAX_LANES_BYTES, "delta", [&](auto* output, auto* bits) {
        return in.c.lanes_encode(in.lanes(request.lanes), in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.current, "current"), output, bits);
      });
}

bool has(const posewire_codec& c, const op::LanesDecode& /*any*/) {
  return all_set(c.lanes_decode) || all_set(c.lanes_decode_values);
}
Reply call(const CCall& in, const op::LanesDecode& request) {
  if (in.c.lanes_decode_values != nullptr) {
    return in.rebuilt_values<op::LanesDecode>(request.lanes.size(), [&](auto* values, auto* bits) {
      return in.c.lanes_decode_values(in.lanes(request.lanes),
                                      in.bytes(request.baseline, "baseline"),
                                      in.bytes(request.delta, "delta"), values, bits);
    });
  }
  return in.written<op::LanesDecode>(
      POSEWIRE_MAX_LANES_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.lanes_decode(in.lanes(request.lanes), in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.delta, "delta"), output, bits);
      });
}

bool has(const posewire_codec& c, const op::TransformType& /*any*/) {
  return all_set(c.transform_type);
}
Reply call(const CCall& in, const op::TransformType& request) {
  auto* info = in.memory.output<posewire_type_info>(1, "info");
  if (!accepted(in.c.transform_type(request.axes, info))) return refused();
  return op::TransformType::Result{
      {info->type_name, std::find(std::begin(info->type_name), std::end(info->type_name), 0)},
      info->type_id,
      info->priority,
      lanes_from_c(*info)};
}

bool has(const posewire_codec& c, const op::TransformEncode& /*any*/) {
  return all_set(c.transform_encode);
}
Reply call(const CCall& in, const op::TransformEncode& request) {
  auto* transform = in.memory.output<posewire_transform>(1, "transform");
  transform_to_c(request.transform, *transform);
  in.memory.seal();
  return in.written<op::TransformEncode>(
      POSEWIRE_MAX_TRANSFORM_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.transform_encode(request.axes.mask(), transform, output, bits);
      });
}

bool has(const posewire_codec& c, const op::TransformDecode& /*any*/) {
  return all_set(c.transform_decode);
}
Reply call(const CCall& in, const op::TransformDecode& request) {
  auto* transform = in.memory.output<posewire_transform>(1, "transform");
  if (request.held) transform_to_c(*request.held, *transform);
  auto* bits = in.memory.output<std::uint32_t>(1, "bits");
  if (!accepted(in.c.transform_decode(request.axes.mask(), in.bytes(request.bytes, "record"),
                                      request.held ? 1 : 0, transform, bits)))
    return refused();
  return op::TransformDecode::Result{transform_from_c(*transform), *bits};
}

bool has(const posewire_codec& c, const op::Type& /*any*/) { return all_set(c.type); }
Reply call(const CCall& in, const op::Type& request) {
  auto* info = in.memory.output<posewire_type_info>(1, "info");
  if (!accepted(in.c.type(in.text(request.name), info))) return refused();
  return op::Type::Result{info->type_id, info->priority, lanes_from_c(*info)};
}

bool has(const posewire_codec& c, const op::Receive& /*any*/) {
  return all_set(c.receiver_size, c.receiver_init, c.receiver_receive) &&
         (all_set(c.receiver_poses) || all_set(c.receiver_holdings));
}
bool has(const posewire_codec& c, const op::MixedReceive& /*any*/) {
  return all_set(c.mixed_size, c.mixed_init, c.mixed_receive) &&
         (all_set(c.mixed_records) || all_set(c.mixed_holdings));
}
bool has(const posewire_codec& c, const op::Send& /*any*/) {
  return all_set(c.sender_size, c.sender_init, c.sender_acknowledge, c.sender_send);
}
Reply call(const CCall& in, const auto& script) { return call_connection(in, script); }

void sweep_positions(const posewire_codec& c, Word start, std::span<Word> levels) {
  posewire_transform transform{{}, {0, 0, 0, 1}, 0};
  for (Word& level : levels) {
    std::memcpy(transform.position, &start, sizeof start);
    ++start;
    std::array<std::uint8_t, POSEWIRE_MAX_TRANSFORM_BYTES> record{};
    posewire_output output{record.data(), record.size(), 0};
    std::uint32_t bits = 0;
    const bool done = c.transform_encode(1, &transform, &output, &bits) == POSEWIRE_OK;
    level = done ? record[0] | Word{record[1]} << 8 : ~Word{0};
  }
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
  const std::optional<std::string> damage = memory_.release_all();
  return damage ? Reply(Status::error, *damage) : reply;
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
