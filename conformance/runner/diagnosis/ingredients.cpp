#include "diagnosis/ingredients.hpp"

#include <algorithm>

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
    const Replicator replicator = replicator_of(request.widths, request.names);
    const Table& table = replicator.table;
    Bytes last = record_bytes(table, {});
    for (auto bytes = request.snapshots.rbegin(); bytes != request.snapshots.rend(); ++bytes) {
      BitReader reader(*bytes);
      const Result<Snapshot> snapshot = read_snapshot(reader, replicator);
      for (std::size_t i = 0; snapshot && i < snapshot->records.size() && all.size() < kMostRecords;
           ++i) {
        if (const auto* against = std::get_if<BaselineDelta>(&snapshot->records[i].body)) {
          all.emplace_back(
              op::DeltaDecode{request.widths, last, delta_bytes(table, against->delta)});
        } else {
          last = record_bytes(table, std::get<Record>(snapshot->records[i].body));
          all.emplace_back(op::Decode{request.widths, last});
        }
      }
    }
  }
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
  if (root.is_of_the_protocol()) return false;
  if (root.chapter_file() == "spec/selection.md" || root.chapter_file() == "spec/snapshot.md")
    return root.shows_in(part) || (part == Part::mixed && root.shows_in(Part::receiver));
  if (root.shows_in(Part::identity)) return part == Part::identity || part > Part::selection;
  return part != Part::delta || !root.shows_in(Part::narrowing);
}

}  // namespace posewire::suite
