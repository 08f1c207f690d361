#include <fmt/format.h>

#include "cases/samples.hpp"
#include "cases/snapshot_writer.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

void add_order(VectorSet& set, const ShapedTable& shaped) {
  const Table table = table_of(shaped.widths);
  // All ones first, so that a writer that reuses its buffer shows.
  const std::vector<std::pair<std::string_view, Word>> patterns = {{"ones", 0xFFFFFFFF},
                                                                   {"zeros", 0},
                                                                   {"lowest-bit", 1},
                                                                   {"highest-bit", 0x80000000},
                                                                   {"bytes-0x80", 0x80808080}};
  for (const auto& [name, word] : patterns) {
    Pose pose{static_cast<std::uint8_t>(word == 0 ? 0 : 1)};
    pose.packed.fill(word);
    const std::string id = fmt::format("bits/pattern/{}/{}", shaped.name, name);
    set.add(id + "/encode", {"BIT-1", "BIT-2"}, "one bit pattern in every slot",
            op::Encode{shaped.widths, pose});
    set.add(id + "/decode", {"BIT-1"}, "one bit pattern in every slot",
            op::Decode{shaped.widths, record_bytes(table, to_record(table, pose))});
  }
}

// The ways in which more than `bits` bits can arrive.
std::vector<std::pair<std::string, Bytes>> followed_by_more(const Bytes& bytes, std::size_t bits) {
  std::vector<std::pair<std::string, Bytes>> longer;
  if (bits % 8 != 0) longer.emplace_back("dirty-padding", with_dirty_padding(bytes, bits));
  for (const auto& [count, value] :
       {std::pair{1, 0x00}, std::pair{1, 0xFF}, std::pair{200, 0xFF}}) {
    longer.emplace_back(fmt::format("{}x{:02x}", count, value), bytes);
    longer.back().second.resize(bytes.size() + count, static_cast<std::uint8_t>(value));
  }
  return longer;
}

void add_trailing(VectorSet& set, const ShapedTable& shaped) {
  const Widths& widths = shaped.widths;
  const Table table = table_of(widths);
  Random random("trailing " + shaped.name);
  Pose pose = distinct_pose(random);
  const Record before = to_record(table, pose);
  pose.packed[5] = moved(pose.packed[5], random);
  const Record after = to_record(table, pose);
  const Delta delta = make_delta(before, after);
  const auto add = [&](std::string_view input, const std::string& how, Request request) {
    set.add(fmt::format("bits/trailing/{}/{}/{}", shaped.name, input, how), {"BIT-3"},
            "what follows the last field is ignored", std::move(request));
  };
  for (const auto& [how, bytes] :
       followed_by_more(record_bytes(table, before), record_bits(table))) {
    add("record", how, op::Decode{widths, bytes});
    add("encoder-baseline", how, op::DeltaEncode{widths, bytes, record_bytes(table, after)});
    add("current", how, op::DeltaEncode{widths, record_bytes(table, after), bytes});
    add("decoder-baseline", how, op::DeltaDecode{widths, bytes, delta_bytes(table, delta)});
  }
  for (const auto& [how, bytes] :
       followed_by_more(delta_bytes(table, delta), delta_bits(table, delta))) {
    add("delta", how, op::DeltaDecode{widths, record_bytes(table, before), bytes});
  }
  const BitWriter snapshot = SnapshotWriter({table, 0}, 9).whole(1, before).finished();
  for (const auto& [how, bytes] : followed_by_more(snapshot.bytes(), snapshot.bits_written())) {
    add("snapshot", how, op::Receive{widths, {}, {bytes}});
  }
}

void add_varints(VectorSet& set) {
  const Widths widths(kSlots, 4);
  const Replicator replicator{table_of(widths), 0};
  Random random("varints");
  const Record record = to_record(replicator.table, distinct_pose(random));
  const auto add = [&](const std::string& name, Rule rule, const char* about,
                       const SnapshotWriter& writer) {
    const Bytes first = SnapshotWriter(replicator, 1).whole(5, record).bytes();
    set.add("bits/varint/" + name, {rule}, about, op::Receive{widths, {}, {first, writer.bytes()}});
  };
  const auto snapshot = [&] { return SnapshotWriter(replicator, 2); };
  for (const Word entity : {0x7FU, 0x80U, 0x3FFFU, 0x4000U, 0x1FFFFFU, 0x200000U, 0xFFFFFFFU,
                            0x10000000U, 0x80000000U, 0xFFFFFFFFU}) {
    add(fmt::format("value/{:x}", entity), "RCV-1", "an entity at the edge of a varint's length",
        snapshot().whole(entity, record));
    set.add(fmt::format("bits/varint/written/{:x}", entity), {"BIT-5"},
            "an entity at the edge of a varint's length",
            op::Send{widths, {}, {{1, {}, {{entity, distinct_pose(random)}}}, {2, {1}, {}}}});
  }
  for (int groups = 2; groups <= 5; ++groups) {
    add(fmt::format("long/{}", groups), "BIT-6", "every varint has more groups than it needs",
        snapshot().spell_varints_in(groups).remove(5).whole(6, record, 0));
  }
  const std::array<std::string_view, 4> fields = {"removal", "entity", "wire-index", "age"};
  for (int field = 0; field < 4; ++field) {
    for (const Word fifth : {0x10, 0x40, 0x80}) {
      add(fmt::format("overflow/{}/{:x}", fields[field], fifth), "BIT-7",
          "a fifth group above 0x0F",
          snapshot().overflow_varint(field, fifth).remove(5).whole(6, record, 1));
    }
  }
}

}  // namespace

void add_bits_vectors(VectorSet& set) {
  for (const ShapedTable& table : plain_tables()) add_order(set, table);
  for (const ShapedTable& table : plain_tables()) add_trailing(set, table);
  add_varints(set);
}

}  // namespace posewire::suite
