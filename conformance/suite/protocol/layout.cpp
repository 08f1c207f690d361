#include "protocol/layout.hpp"

namespace posewire::suite {
namespace {

using FieldKind = BitField::Kind;

// After the first error every read gives 0, which ends each list.
class Walker {
 public:
  explicit Walker(const Bytes& bytes) : reader_(bytes) {}

  const GameType* type = nullptr;

  Word field(FieldKind kind, int bits, std::size_t lane = 0) {
    return layout_.stop ? 0 : note({kind, layout_.bits, 0, 0, type, lane}, reader_.read(bits, ""));
  }
  Word varint(FieldKind kind) {
    return layout_.stop ? 0 : note({kind, layout_.bits, 0, 0, type}, reader_.read_varint(""));
  }
  void record() {
    for (std::size_t lane = 0; lane < type->lanes.size(); ++lane)
      field(FieldKind::value, type->lanes[lane].bits, lane);
  }
  void delta() {
    for (std::size_t i = 0; i < type->lanes.size(); ++i) {
      if (field(FieldKind::flag, 1, i) == 0) continue;
      const Word size = has_sizes(type->lanes[i]) ? field(FieldKind::size, 2, i) : Change::kWhole;
      field(size == Change::kWhole ? FieldKind::value : FieldKind::difference,
            field_bits(type->lanes[i], size), i);
    }
  }
  // False if nothing more can be read.
  bool wire_index(const TypeAt& type_at) {
    const Word index = varint(FieldKind::wire_index);
    if (layout_.stop) return false;
    BitField& last = layout_.fields.back();
    last.type = type = type_at(index);
    if (type == nullptr) {
      layout_.stop = Error{"RCV-10", last.name(), last.offset, "no type has that index"};
    } else if (type->lanes.empty()) {
      layout_.stop = Error{"MIX-5", last.name(), last.offset,
                           "the registry does not give the lanes of " + type->name};
    }
    return !layout_.stop;
  }
  // `cut_short` is the rule under which this kind of stream applies BIT-4.
  Layout finish(const char* cut_short) {
    if (layout_.stop && layout_.stop->rule == "BIT-4") layout_.stop->rule = cut_short;
    return std::move(layout_);
  }

 private:
  Word note(BitField field, const Result<Word>& value) {
    if (!value) {
      layout_.stop = value.error().under(value.error().rule, field.name());
      return 0;
    }
    field.bits = static_cast<int>(reader_.bits_read() - field.offset);
    field.value = *value;
    layout_.fields.push_back(field);
    layout_.bits = reader_.bits_read();
    return *value;
  }

  BitReader reader_;
  Layout layout_;
};

}  // namespace

std::string BitField::name() const {
  constexpr std::array kNames = {
      "tick", "removal follows", "removed entity", "entry follows", "entity", "wire index", "aged",
      "age",  "is delta",        "distance - 1",   " flag",         " size",  "",           ""};
  return (kind < Kind::flag ? "" : type->name_of_lane(lane)) + kNames[index_of(kind)];
}

Layout record_layout(const GameType& type, const Bytes& bytes) {
  Walker walker(bytes);
  walker.type = &type;
  walker.record();
  return walker.finish(type.table ? "REC-6" : "LAN-8");
}

Layout delta_layout(const GameType& type, const Bytes& bytes) {
  Walker walker(bytes);
  walker.type = &type;
  walker.delta();
  return walker.finish(type.table ? "DEL-5" : "LAN-8");
}

Layout snapshot_layout(const TypeAt& type_at, const Bytes& bytes) {
  Walker walker(bytes);
  walker.field(FieldKind::tick, kTickBits);
  while (walker.field(FieldKind::removal_follows, 1) == 1) walker.varint(FieldKind::removed_entity);
  while (walker.field(FieldKind::entry_follows, 1) == 1) {
    walker.varint(FieldKind::entity);
    if (!walker.wire_index(type_at)) break;
    if (walker.field(FieldKind::aged, 1) == 1) walker.varint(FieldKind::age);
    if (walker.field(FieldKind::is_delta, 1) == 1) {
      walker.field(FieldKind::distance, kDistanceBits);
      walker.delta();
    } else {
      walker.record();
    }
    walker.type = nullptr;
  }
  return walker.finish("RCV-9");
}

void take_lane_field(const BitField& field, Values& values, Changes& changes) {
  if (field.kind == FieldKind::flag) {
    changes.push_back(field.value == 0 ? std::nullopt : std::optional(Change()));
  } else if (changes.empty()) {
    values.push_back(field.value);
  } else {
    Change& change = changes.back().value();
    (field.kind == FieldKind::size ? change.size : change.field) = field.value;
  }
}

MixedSnapshot readable_part(const Layout& snapshot) {
  MixedSnapshot read;
  MixedEntry entry;
  Values values;
  BaselineChanges delta;
  for (const BitField& field : snapshot.fields) {
    if (field.kind == FieldKind::tick) read.tick = field.value;
    if (field.kind == FieldKind::removed_entity) read.removals.push_back(field.value);
    if (field.kind == FieldKind::entity) entry = {field.value};
    if (field.kind == FieldKind::wire_index) entry.wire_index = field.value;
    if (field.kind == FieldKind::age) entry.age = field.value;
    if (field.kind == FieldKind::distance) delta.distance = field.value + 1;
    if (field.kind < FieldKind::flag) continue;
    take_lane_field(field, values, delta.changes);
    const bool ends_its_lane =
        field.kind > FieldKind::size || (field.kind == FieldKind::flag && field.value == 0);
    if (!ends_its_lane || field.lane + 1 < field.type->lanes.size()) continue;
    values.empty() ? void(entry.body = delta) : void(entry.body = values);
    read.entries.push_back(entry);
    values.clear();
    delta.changes.clear();
  }
  return read;
}

Word bits_at(const Bytes& bytes, std::size_t offset, int bits) {
  Word value = 0;
  for (int i = 0; i < bits && (offset + i) / 8 < bytes.size(); ++i) {
    value |= ((Word{bytes[(offset + i) / 8]} >> ((offset + i) % 8)) & 1) << i;
  }
  return value;
}

bool has_trailing_data(const Bytes& bytes, std::size_t bits) {
  return bytes.size() > (bits + 7) / 8 || bits_at(bytes, bits, 8) != 0;
}

}  // namespace posewire::suite
