// The reference's answers for lanes, transform and mixed.
#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

Reply game_reference(const op::LanesEncode& request);
Reply game_reference(const op::LanesDecode& request);
Reply game_reference(const op::TransformType& request);
Reply game_reference(const op::TransformEncode& request);
Reply game_reference(const op::TransformDecode& request);
Reply game_reference(const op::Type& request);
Reply game_reference(const op::MixedReceive& request);

Bytes values_bytes(const Lanes& lanes, const Values& values);
Bytes changes_bytes(const Lanes& lanes, const Changes& changes);
Bytes snapshot_bytes(const TypeLanes& types, const MixedSnapshot& snapshot);
Result<Values> parse_values(const Lanes& lanes, const Bytes& bytes);

}  // namespace posewire::suite
