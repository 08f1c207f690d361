#include "cases/game_samples.hpp"
#include "cases/relay.hpp"
#include "knobs/script_knobs.hpp"
#include "protocol/layout.hpp"

namespace posewire::suite {
namespace {

void walk_bits(KnobWalker& walker, Bytes& bytes, std::size_t offset, int bits,
               const std::string& name) {
  const KnobWalker::Within here = walker.at(name);
  const std::int64_t value = walker.offer("bits", bits_at(bytes, offset, bits), 0, top_of({bits}));
  for (std::size_t bit = offset; bit < offset + bits && bit / 8 < bytes.size(); ++bit) {
    const auto flip = static_cast<Word>(bits_at(bytes, bit, 1) ^ (value >> (bit - offset))) & 1;
    bytes[bit / 8] ^= static_cast<std::uint8_t>(flip << (bit % 8));
  }
}

}  // namespace

void walk_as_spelt(KnobWalker& walker, ReceiverScript& script) {
  const std::vector<GameType> types = in_wire_order(script.types);
  std::vector<ReceiverScript::Step> kept;
  for (std::size_t i = 0; i < script.steps.size(); ++i) {
    const KnobWalker::Within here = walker.at(snapshot_place(i));
    if (!walker.is_kept()) continue;
    const ReceiverScript::Step& step = script.steps[i];
    const bool is_odd = step.snapshot && step.as_spelt != step.shortest;
    Bytes bytes = is_odd && walker.offer("spelling", 0) == 1 ? step.shortest : step.as_spelt;
    const std::int64_t size = std::ssize(bytes);
    bytes.resize(size + kLargestSnapshotBytes / 32);
    const Layout layout = snapshot_layout(
        [&](Word index) { return index < types.size() ? &types[index] : nullptr; }, bytes);
    const std::int64_t whole =
        layout.stop ? size : static_cast<std::int64_t>((layout.bits + 7) / 8);
    bytes.resize(whole + walker.offer("number of bytes beyond the end", size - whole, -whole));
    // A varint that overflows is no field.
    for (std::size_t bit = layout.bits; layout.stop && bit < layout.bits + 40; bit += 8)
      walk_bits(walker, bytes, bit, 8, fmt::format("the byte at bit {}", bit));
    // What is wrong with it is most likely near where it ends.
    for (std::size_t left = layout.fields.size(); left > 0; --left) {
      const BitField& field = layout.fields[left - 1];
      if (field.offset >= 8 * bytes.size()) continue;
      walk_bits(walker, bytes, field.offset, std::min(field.bits, 32),
                fmt::format("{} at bit {}", field.name(), field.offset));
    }
    kept.push_back({std::nullopt, std::move(bytes)});
  }
  script.steps = std::move(kept);
}

}  // namespace posewire::suite
