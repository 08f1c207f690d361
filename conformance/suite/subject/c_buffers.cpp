#include "subject/c_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/text.hpp"

namespace posewire::suite {

bool accepted(posewire_status status) {
  if (status == POSEWIRE_OK || status == POSEWIRE_REFUSED) return status == POSEWIRE_OK;
  throw Breach{fmt::format("the codec returned the status {}", status)};
}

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

posewire_widths CCall::widths(const Widths& widths) const {
  return {memory.input(widths, "widths"), widths.size()};
}
posewire_bytes CCall::bytes(const Bytes& bytes, const char* name) const {
  return {memory.input(bytes, name), bytes.size()};
}
posewire_text CCall::text(const std::string& text) const {
  return {memory.input(text, "name"), text.size()};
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
  auto* names = memory.output<posewire_text>(types.size(), "names");
  // There may be thousands, so they share one guard.
  const char* next = text(join(types, "")).data;
  for (std::size_t i = 0; i < types.size(); next += types[i++].size())
    names[i] = {next, types[i].size()};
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
