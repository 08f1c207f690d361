#include "subject/c_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/text.hpp"

namespace posewire::suite {

static_assert(POSEWIRE_MAX_TYPE_LANES == kMaxLanes);

bool accepted(posewire_status status) {
  if (status == POSEWIRE_OK || status == POSEWIRE_REFUSED) return status == POSEWIRE_OK;
  throw Breach{fmt::format("the codec returned the status {}", status)};
}

Pose from_c(const posewire_pose& pose) {
  if (pose.count > 255) throw Breach{fmt::format("the codec left a count of {}", pose.count)};
  return {static_cast<std::uint8_t>(pose.count), std::to_array(pose.packed)};
}

Rotations rotations_from_c(const posewire_float_pose& pose) {
  Rotations rotations(std::min<std::size_t>(pose.count, kSlots));
  for (std::size_t i = 0; i < rotations.size(); ++i)
    std::memcpy(rotations[i].data(), &pose.rotations[i], sizeof rotations[i]);
  return rotations;
}

posewire_pose to_c(const Pose& pose) {
  posewire_pose copy{pose.count, {}};
  std::copy(pose.packed.begin(), pose.packed.end(), copy.packed);
  return copy;
}

Lanes lanes_from_c(const posewire_type_info& info) {
  if (info.lane_count > kMaxLanes)
    throw Breach{fmt::format("the codec left a lane_count of {}", info.lane_count)};
  Lanes lanes;
  for (const posewire_lane lane : std::span(info.lanes, info.lane_count)) {
    if (lane.bits < 1 || lane.bits > 32)
      throw Breach{fmt::format("the codec left a lane of {} bits", lane.bits)};
    lanes.push_back({lane.bits, lane.offset != 0});
  }
  return lanes;
}

// Floats are copied as bytes, so that no NaN changes.
void transform_to_c(const TransformBits& transform, posewire_transform& out) {
  std::memcpy(out.position, transform.position.data(), sizeof out.position);
  std::memcpy(&out.rotation, transform.rotation.data(), sizeof out.rotation);
  out.teleports = transform.teleports;
}

TransformBits transform_from_c(const posewire_transform& transform) {
  if (transform.teleports > 255)
    throw Breach{fmt::format("the codec left `teleports` at {}", transform.teleports)};
  return {std::bit_cast<std::array<FloatBits, 3>>(transform.position),
          std::bit_cast<std::array<FloatBits, 4>>(transform.rotation),
          static_cast<std::uint8_t>(transform.teleports)};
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

posewire_widths CCall::widths(const Widths& widths) const {
  return {memory.input(widths, "widths"), widths.size()};
}
posewire_bytes CCall::bytes(const Bytes& bytes, const char* name) const {
  return {memory.input(bytes, name), bytes.size()};
}
posewire_text CCall::text(const std::string& text) const {
  return {memory.input(text, "name"), text.size()};
}
// A process can have only so many guards, so thousands of names share one.
std::vector<posewire_text> CCall::texts(const std::vector<std::string>& all) const {
  constexpr std::size_t kMostGuardedApart = 32;
  const char* next = all.size() > kMostGuardedApart ? text(join(all, "")).data : nullptr;
  std::vector<posewire_text> placed;
  for (const std::string& each : all) {
    placed.push_back(next != nullptr ? posewire_text{next, each.size()} : text(each));
    if (next != nullptr) next += each.size();
  }
  return placed;
}
posewire_lanes CCall::lanes(const Lanes& lanes) const {
  auto* values = memory.output<posewire_lane>(lanes.size(), "lanes");
  for (std::size_t i = 0; i < lanes.size(); ++i)
    values[i] = {lanes[i].bits, lanes[i].offset ? 1 : 0};
  memory.seal();
  return {values, lanes.size()};
}
posewire_pose* CCall::pose(const Pose& pose) const {
  return memory.input(std::array{to_c(pose)}, "pose");
}

posewire_quaternion* CCall::rig(const std::vector<QuaternionBits>& rig) const {
  auto* joints = memory.output<posewire_quaternion>(rig.size(), "rig");
  for (std::size_t i = 0; i < rig.size(); ++i)
    std::memcpy(&joints[i], rig[i].data(), sizeof joints[i]);
  return joints;
}

const posewire_connection* CCall::connection(const Widths& table,
                                             const std::vector<std::string>& types,
                                             std::size_t max_entities) const {
  const posewire_text* names = memory.input(texts(types), "names");
  const posewire_connection connection{widths(table), names, types.size(), max_entities};
  return memory.input(std::array{connection}, "connection");
}

void* CCall::state(std::size_t size) const {
  constexpr std::size_t kMaxStateBytes = std::size_t{1} << 30;
  if (size > kMaxStateBytes)
    throw Breach{fmt::format("the codec asked for {} bytes of state; the limit is 1 GiB", size)};
  return memory.allocate((size + 15) / 16 * 16, "state");
}

}  // namespace posewire::suite
