// Values on their way into and out of a codec behind the C interface.
#pragma once

#include <string>

#include "posewire/codec.h"
#include "protocol/message.hpp"
#include "subject/guarded_memory.hpp"

namespace posewire::suite {

// Thrown for a result that breaks the interface.
struct Breach {
  std::string what;
};

bool accepted(posewire_status status);
inline Reply refused() { return {Status::refused, "POSEWIRE_REFUSED"}; }
Pose from_c(const posewire_pose& pose);
Rotations rotations_from_c(const posewire_float_pose& pose);
posewire_pose to_c(const Pose& pose);
Lanes lanes_from_c(const posewire_type_info& info);
void transform_to_c(const TransformBits& transform, posewire_transform& out);
TransformBits transform_from_c(const posewire_transform& transform);
Bytes taken(const posewire_output& output, const std::uint8_t* data, std::size_t capacity);

// One request's line to the codec. Each buffer is guarded, and lives until the request is answered.
struct CCall {
  const posewire_codec& c;
  GuardedMemory& memory;

  posewire_widths widths(const Widths& widths) const;
  posewire_bytes bytes(const Bytes& bytes, const char* name) const;
  posewire_text text(const std::string& text) const;
  std::vector<posewire_text> texts(const std::vector<std::string>& all) const;
  posewire_lanes lanes(const Lanes& lanes) const;
  posewire_pose* pose(const Pose& pose) const;
  posewire_quaternion* rig(const std::vector<QuaternionBits>& rig) const;
  const posewire_connection* connection(const Widths& table, const std::vector<std::string>& types,
                                        std::size_t max_entities) const;
  void* state(std::size_t size) const;

  // `call` gets an output of that capacity, and a place for the number of bits.
  template <class T>
  Reply written(std::size_t capacity, const char* name, auto call) const {
    auto* data = memory.output<std::uint8_t>(capacity, name);
    posewire_output output{data, capacity, SIZE_MAX};
    auto* bits = memory.output<std::uint32_t>(1, "bits");
    if (!accepted(call(&output, bits))) return refused();
    return typename T::Result{taken(output, data, capacity), *bits};
  }
  // `call` gets room for so many values, and a place for the number of bits.
  template <class T>
  Reply rebuilt_values(std::size_t lanes, auto call) const {
    auto* values = memory.output<std::uint32_t>(lanes, "values");
    auto* bits = memory.output<std::uint32_t>(1, "bits");
    if (!accepted(call(values, bits))) return refused();
    return typename T::Result{{}, *bits, Values(values, values + lanes)};
  }
};

}  // namespace posewire::suite
