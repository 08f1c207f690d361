#include "trace/snapshot_parser.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace posewire::suite {
namespace {

// The longest entry, and the width of a load.
constexpr std::size_t kPaddingBytes = 16 + kMaxLanes * 35 / 8 + 16;

// At least 57 bits. GCC makes one load of eight shifted bytes only from -O2 up.
inline std::uint64_t bits_from(const std::uint8_t* bytes, std::size_t position) {
  std::uint64_t word = 0;
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(&word, bytes + position / 8, sizeof word);
  } else {
    word = little_endian({bytes + position / 8, sizeof word}, 0, sizeof word);
  }
  return word >> (position % 8);
}

inline Word lowest(std::uint64_t word, int bits) {
  return static_cast<Word>(word & ((std::uint64_t{1} << bits) - 1));
}

}  // namespace

Values ParsedSnapshot::values_of(const ParsedEntry& entry) const {
  Values values(entry.lanes);
  for (std::size_t i = 0; i < entry.lanes; ++i) values[i] = lanes[entry.first_lane + i].value;
  return values;
}

Error fault_in(ByteSpan bytes, const TypeLanes& types) {
  BitReader reader(bytes);
  Error error = read_mixed_snapshot(reader, types).error();
  if (error.rule != "BIT-7" && error.rule != "RCV-10") error.rule = "RCV-9";
  return error;
}

Word SnapshotParser::take(int bits) {
  const Word value = lowest(bits_from(padded_.data(), position_), bits);
  position_ += bits;
  return value;
}

Word SnapshotParser::take_varint() {
  Word value = 0;
  for (int shift = 0;; shift += 7) {
    const Word group = take(8);
    value |= (group & 0x7F) << shift;
    if (shift == 28 && group > 0x0F) bad_varint_ = true;
    if (shift > 0 && group == 0) snapshot_.has_long_varint = true;
    if (group < 0x80 || shift == 28) return value;
  }
}

void SnapshotParser::take_record(const Lanes& lanes, ParsedLane* out) {
  const std::uint8_t* const bytes = padded_.data();
  std::size_t position = position_;
  for (const Lane lane : lanes) {
    *out++ = {lowest(bits_from(bytes, position), lane.bits), static_cast<std::uint8_t>(lane.bits)};
    position += lane.bits;
  }
  position_ = position;
}

void SnapshotParser::take_delta(const Lanes& lanes, ParsedLane* out) {
  const std::uint8_t* const bytes = padded_.data();
  std::size_t position = position_;
  for (const Lane lane : lanes) {
    const std::uint64_t word = bits_from(bytes, position);
    const auto flag = static_cast<int>(word & 1);
    const int size_bits = lane.offset && has_sizes(lane) ? 2 : 0;
    const Word size = size_bits == 0 ? Change::kWhole : lowest(word >> 1, 2);
    const int field = size_bits == 0 ? lane.bits : field_bits(lane, size);
    const int bits = 1 + flag * (size_bits + field);  // no branch: flags cannot be predicted
    *out++ = {lowest(word >> (1 + size_bits), field), static_cast<std::uint8_t>(bits),
              static_cast<std::uint8_t>(size), flag == 1};
    position += bits;
  }
  position_ = position;
}

SnapshotEnd SnapshotParser::take_lists() {
  const auto faulty = [&] { return position_ > end_ || bad_varint_; };
  while (take(1) == 1) snapshot_.removals.push_back(take_varint());
  snapshot_.opening_bits = position_;

  std::size_t lanes_used = 0;
  while (take(1) == 1) {
    const std::size_t start = position_ - 1;
    ParsedEntry entry;
    entry.entity = take_varint();
    entry.wire_index = take_varint();
    if (faulty() || entry.wire_index >= types_.size()) return SnapshotEnd::fault;
    const Lanes& lanes = types_[entry.wire_index];
    if (lanes.empty()) {
      snapshot_.unknown_type = entry.wire_index;
      return SnapshotEnd::unknown_type;
    }
    entry.captured = snapshot_.tick - (take(1) == 1 ? take_varint() : 0);
    entry.distance = take(1) == 1 ? take(kDistanceBits) + 1 : 0;
    entry.first_lane = lanes_used;
    entry.lanes = lanes.size();
    lanes_used += lanes.size();
    if (snapshot_.lanes.size() < lanes_used) snapshot_.lanes.resize(lanes_used);

    const std::size_t body = position_;
    if (entry.is_delta()) {
      take_delta(lanes, &snapshot_.lanes[entry.first_lane]);
    } else {
      take_record(lanes, &snapshot_.lanes[entry.first_lane]);
    }
    if (faulty()) return SnapshotEnd::fault;
    entry.bits = static_cast<Word>(position_ - start);
    entry.body_bits = static_cast<Word>(position_ - body);
    snapshot_.entries.push_back(entry);
  }
  if (faulty()) return SnapshotEnd::fault;
  snapshot_.bits = position_;
  return end_ - position_ < 8 && take(8) == 0 ? SnapshotEnd::exact : SnapshotEnd::with_data_left;
}

ParsedSnapshot& SnapshotParser::parse(ByteSpan bytes) {
  padded_.assign(bytes.begin(), bytes.end());
  padded_.resize(bytes.size() + kPaddingBytes);
  position_ = 0;
  end_ = 8 * bytes.size();
  bad_varint_ = false;

  snapshot_.removals.clear();
  snapshot_.entries.clear();
  snapshot_.has_long_varint = false;
  snapshot_.tick = take(kTickBits);
  snapshot_.ending = take_lists();
  return snapshot_;
}

}  // namespace posewire::suite
