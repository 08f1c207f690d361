// The benchmark's yardstick: it takes the same inputs as the target that $BARE_TARGET names, and
// only calls the codec's decoder. Nothing is guarded or judged.
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "harness/byte_draw.hpp"
#include "posewire/codec.h"
#include "properties/property.hpp"
#include "subject/c_codec.hpp"

namespace posewire::suite {
namespace {

const posewire_codec& codec = *posewire_codec_entry();

struct Input {
  FuzzInput rest;
  std::array<std::int32_t, kSlots> table{};

  posewire_bytes take(std::size_t most) {
    const FuzzInput taken = rest.first(std::min(most, rest.size()));
    rest = rest.subspan(taken.size());
    return {taken.data(), taken.size()};
  }
  std::size_t byte() { return rest.empty() ? 0 : *take(1).data; }
  posewire_widths widths() {
    const std::size_t count = byte() % (kSlots + 1);
    for (std::size_t i = 0; i < count; ++i) table[i] = 10 - static_cast<int>(byte() % 7);
    return {table.data(), count};
  }
};

void record(Input& input) {
  const posewire_widths widths = input.widths();
  posewire_pose pose;
  std::uint32_t bits = 0;
  codec.decode(widths, input.take(SIZE_MAX), &pose, &bits);
}

void delta(Input& input) {
  const posewire_widths widths = input.widths();
  const posewire_bytes baseline = input.take(input.byte());
  std::array<std::uint8_t, POSEWIRE_MAX_RECORD_BYTES> bytes;
  posewire_output output{bytes.data(), bytes.size(), 0};
  std::uint32_t bits = 0;
  codec.delta_decode(widths, baseline, input.take(SIZE_MAX), &output, &bits);
}

// A drawn script is only a few seeds, so it has to be made as the real target makes it.
void script(Part part, std::size_t number, FuzzInput input) {
  static CCodec called(&codec, GuardedMemory::Guard::sanitiser);
  std::vector<const Property*> properties;
  for (const Property& each : all_properties()) {
    if (each.part == part && each.rarity != 0) properties.push_back(&each);
  }
  ByteDraw draw(input);
  called.carry_out(drawn_requests(*properties[number % properties.size()], draw).front());
}

void snapshots(Input& input) {
  const posewire_connection connection{input.widths(), nullptr, 0, input.rest.size() / 45 + 2};
  std::vector<std::uint8_t> state(codec.receiver_size(connection.max_entities));
  codec.receiver_init(state.data(), &connection);
  while (!input.rest.empty()) {
    const std::size_t low = input.byte();
    if (codec.receiver_receive(state.data(), input.take(low + 256 * input.byte())) ==
        POSEWIRE_REFUSED)
      break;
  }
  codec.receiver_destroy(state.data());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string_view target = std::getenv("BARE_TARGET");
  Input input{{data, size}};
  const std::size_t choice = input.byte();
  if (target == "record") record(input);
  if (target == "delta") delta(input);
  if (target == "snapshot" && choice % 2 == 0) snapshots(input);
  if (target == "snapshot" && choice % 2 == 1) script(Part::receiver, 0, input.rest);
  if (target == "sender") script(Part::sender, choice, input.rest);
  return 0;
}

}  // namespace posewire::suite
