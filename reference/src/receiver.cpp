#include "posewire/receiver.hpp"

#include <algorithm>

namespace posewire {

// To a receiver of poses, another type's index is as bad as one outside the registry.
Result<Reception> Receiver::receive(std::span<const std::uint8_t> bytes) {
  Result<Reception> reception = receiver_.receive(bytes);
  if (reception || reception.error().rule != "MIX-5") return reception;
  return reception.error().under("RCV-10", "wire index");
}

std::map<Entity, Pose> Receiver::poses() const {
  std::map<Entity, Pose> poses;
  for (const auto& [key, values] : receiver_.records()) {
    Record record{};
    std::copy(values.begin(), values.end(), record.begin());
    poses[key.first] = to_pose(table_, record);  // RCV-5: this lowers a count above 24
  }
  return poses;
}

}  // namespace posewire
