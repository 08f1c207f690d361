#include "diagnosis/ingredients.hpp"

#include <algorithm>

#include "cases/receiver_script.hpp"
#include "protocol/game_types.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMostRecords = 24;

class Ingredients {
 public:
  std::vector<Request> all;

  void of(const auto& request) {
    if constexpr (requires { request.widths; }) all.emplace_back(op::Table{request.widths});
  }
  void of(const op::Table& request) {
    if (const Reply table = reference_answer(request); table.ok())
      all.emplace_back(op::TypeId{table.of<op::Table>().type_name});
  }
  void of(const op::Manifest& request) {
    for (const TypeEntry& type : request.types) {
      if (all.size() < kMostRecords)
        all.push_back(type.widths ? Request(op::Table{*type.widths}) : op::TypeId{type.name});
    }
  }
  void of(const op::Encode& request) {
    all.emplace_back(op::Table{request.widths});
    for (int slot = 0; slot < kSlots; ++slot)
      all.emplace_back(
          op::Narrow{table_of(request.widths).widths()[slot], {request.pose.packed[slot]}});
  }
  void of(const op::Decode& request) {
    all.emplace_back(op::Table{request.widths});
    const Table table = table_of(request.widths);
    const Result<Record> record = parse_record(table, request.bytes);
    for (int slot = 0; record && slot < kSlots; ++slot)
      all.emplace_back(op::Widen{table.widths()[slot], {(*record)[slot + 1]}});
  }
  void of(const op::DeltaEncode& request) {
    add_records(request.widths, {request.baseline, request.current});
  }
  void of(const op::DeltaDecode& request) {
    const Reply rebuilt = reference_answer(request);
    add_records(
        request.widths,
        {request.baseline, rebuilt.ok() ? rebuilt.of<op::DeltaDecode>().bytes : request.baseline});
  }
  void of(const op::Capture& request) {
    op::Pack joints{{to_bits(kIdentity)}};
    for (const int joint : request.selection) {
      if (joint >= 0 && joint < std::ssize(request.rig))
        joints.quaternions.push_back(request.rig[joint]);
    }
    all.emplace_back(joints);
  }
  void of(const op::Apply& request) {
    all.emplace_back(op::Unpack{{request.pose.packed.begin(), request.pose.packed.end()}});
  }
  void of(const op::Receive& request) {
    add_connection(request);
    add_entries(request);
  }
  void of(const op::MixedReceive& request) { add_entries(request); }
  void of(const op::Send& request) {
    add_connection(request);
    const Table table = table_of(request.widths);
    for (auto step = request.steps.rbegin(); step != request.steps.rend(); ++step) {
      for (std::size_t i = 0; i < step->poses.size() && all.size() < kMostRecords; ++i) {
        const Pose& pose = step->poses[i].pose;
        all.emplace_back(op::Encode{request.widths, pose});
        if (step + 1 == request.steps.rend() || i >= step[1].poses.size()) continue;
        all.emplace_back(op::DeltaEncode{
            request.widths, record_bytes(table, to_record(table, step[1].poses[i].pose)),
            record_bytes(table, to_record(table, pose))});
      }
    }
  }

 private:
  void add_connection(const auto& request) {
    all.emplace_back(op::Table{request.widths});
    // Alone, the poses have wire index 0 whatever their id is.
    if (!request.names.empty())
      all.emplace_back(op::Manifest{connection_types(request.widths, request.names)});
  }
  // The last ones, which are those that went wrong. A delta is put against any record.
  void add_entries(const Request& request) {
    ReceiverScript script = ReceiverScript::of(request).value();
    std::vector<Request> all_entries;
    for (const MixedSnapshot* snapshot : script.snapshots()) {
      std::map<Word, Bytes> last;
      for (const MixedEntry& entry : snapshot->entries) {
        const Lanes& lanes = script.types[entry.wire_index].lanes;
        const auto* delta = std::get_if<BaselineChanges>(&entry.body);
        Bytes& whole = last.try_emplace(entry.wire_index,
                                        values_bytes(lanes, Values(lanes.size(), 0x55555555)))
                           .first->second;
        if (delta == nullptr) whole = values_bytes(lanes, std::get<Values>(entry.body));
        const Bytes changes =
            changes_bytes(lanes, delta != nullptr ? delta->changes : Changes(lanes.size()));
        const std::optional<Table> table =
            game_type_of(script.types[entry.wire_index].name, lanes).table;
        const std::optional<Widths> widths =
            table ? std::optional(widths_of(*table)) : std::nullopt;
        all_entries.push_back(!widths ? Request(op::LanesDecode{lanes, whole, changes})
                              : delta == nullptr
                                  ? Request(op::Decode{*widths, whole})
                                  : Request(op::DeltaDecode{*widths, whole, changes}));
      }
    }
    all.insert(all.end(),
               all_entries.end() - std::min(std::ssize(all_entries), std::ptrdiff_t{kMostRecords}),
               all_entries.end());
  }
  void add_records(const Widths& widths, const std::vector<Bytes>& records) {
    all.emplace_back(op::Table{widths});
    for (const Bytes& record : records) {
      const Request decode = all.emplace_back(op::Decode{widths, record});
      if (const Reply decoded = reference_answer(decode); decoded.ok())
        all.emplace_back(op::Encode{widths, decoded.of<op::Decode>().pose});
    }
  }
};

}  // namespace

std::vector<Request> ingredients_of(const Request& request) {
  Ingredients ingredients;
  request.visit([&](const auto& fields) { ingredients.of(fields); });
  return ingredients.all;
}

bool can_spoil(Rule root, Part part) {
  struct BuiltOn {
    Part part;
    std::vector<Part> beneath;
  };
  static const std::vector<BuiltOn> table_of_parts = {
      {.part = Part::record, .beneath = {Part::table, Part::narrowing}},
      {.part = Part::delta, .beneath = {Part::table, Part::record}},
      {.part = Part::identity, .beneath = {Part::table}},
      {.part = Part::selection, .beneath = {Part::rotation}},
      {.part = Part::receiver,
       .beneath = {Part::table, Part::narrowing, Part::record, Part::delta, Part::identity}},
      {.part = Part::sender,
       .beneath = {Part::table, Part::narrowing, Part::record, Part::delta, Part::identity}},
      {.part = Part::lanes, .beneath = {Part::record}},
      {.part = Part::transform, .beneath = {Part::rotation, Part::record, Part::identity}},
      {.part = Part::mixed,
       .beneath = {Part::record, Part::identity, Part::receiver, Part::lanes}}};
  if (root.is_of_the_protocol()) return false;
  return root.shows_in(part) ||
         std::any_of(table_of_parts.begin(), table_of_parts.end(), [&](const BuiltOn& row) {
           return row.part == part && std::any_of(row.beneath.begin(), row.beneath.end(),
                                                  [&](Part each) { return root.shows_in(each); });
         });
}

}  // namespace posewire::suite
