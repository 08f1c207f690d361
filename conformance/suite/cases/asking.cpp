#include "cases/asking.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/relay.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// A snapshot of one entry whose body is these bits. If they are too few it ends there, and whatever
// follows them follows its last bit.
Bytes snapshot_around(Tick tick, const Bytes& body, const Layout& layout, bool is_delta) {
  BitWriter out;
  write_opening(out, tick, {});
  write_entry_head(out, 1, 0, {std::nullopt, is_delta ? std::optional<Word>(1) : std::nullopt});
  const std::size_t end =
      layout.stop || has_trailing_data(body, layout.bits) ? 8 * body.size() : layout.bits;
  for (std::size_t bit = 0; bit <= end; ++bit) {
    if (bit == layout.bits && !layout.stop) out.write(0, 1);
    if (bit < end) out.write(bits_at(body, bit, 1), 1);
  }
  Bytes bytes = out.bytes();
  if (layout.stop) bytes.resize(out.bits_written() / 8);
  return bytes;
}

class Wrapper {
 public:
  explicit Wrapper(Op receiver) : receiver_(receiver) {}

  std::optional<Request> operator()(const auto& /*other*/) const { return std::nullopt; }
  std::optional<Request> operator()(const op::Unpack& request) const {
    return of_slots(Width(), request.packed);
  }
  std::optional<Request> operator()(const op::Widen& request) const {
    return of_slots(request.width, request.narrowed);
  }
  std::optional<Request> operator()(const op::Decode& request) const {
    return of_record(pose_type(table_of(request.widths)), request.bytes, nullptr);
  }
  std::optional<Request> operator()(const op::DeltaDecode& request) const {
    return of_record(pose_type(table_of(request.widths)), request.baseline, &request.delta);
  }
  std::optional<Request> operator()(const op::LanesDecode& request) const {
    if (request.lanes.empty()) return std::nullopt;
    return of_record({"Game.Lanes", request.lanes}, request.baseline, &request.delta);
  }
  std::optional<Request> operator()(const op::TransformDecode& request) const {
    if (request.held) return std::nullopt;  // a receiver cannot be given one
    return of_record(transform_type(request.axes), request.bytes, nullptr);
  }
  // Each type has a record and lanes of its own, so that a wrong order shows.
  std::optional<Request> operator()(const op::Manifest& request) const {
    constexpr std::size_t kMostTypes = 32;
    op::MixedReceive mixed;
    for (const TypeEntry& type : request.types) {
      if (!type.widths)
        mixed.types.push_back({type.name, {{1 + static_cast<int>(mixed.types.size() % 32)}}});
    }
    const TypeLanes lanes = lanes_by_index(mixed.types);
    if (lanes.size() < 2 || lanes.size() > kMostTypes || lanes.size() < mixed.types.size())
      return std::nullopt;
    MixedSnapshot snapshot{1};
    for (Word index = 0; index < lanes.size(); ++index)
      snapshot.entries.push_back({1, index, std::nullopt, Values{1}});
    mixed.snapshots = {snapshot_bytes(lanes, snapshot)};
    return mixed;
  }

 private:
  Request script(const GameType& type, std::vector<Bytes> snapshots) const {
    if (receiver_ == Op("receive"))
      return op::Receive{widths_of(type.table.value()), {}, std::move(snapshots)};
    return op::MixedReceive{{{type.name, type.lanes}}, std::move(snapshots)};
  }

  Request of_record(const GameType& type, const Bytes& record, const Bytes* delta) const {
    std::vector<Bytes> snapshots = {snapshot_around(1, record, record_layout(type, record), false)};
    if (delta != nullptr)
      snapshots.push_back(snapshot_around(2, *delta, delta_layout(type, *delta), true));
    return script(type, std::move(snapshots));
  }

  // An entity for every 24 of them.
  std::optional<Request> of_slots(Width width, const std::vector<Word>& lanes) const {
    if (lanes.empty()) return std::nullopt;
    const GameType type = pose_type(*Table::Uniform(width.bits()));
    MixedSnapshot snapshot{1};
    for (std::size_t first = 0; first < lanes.size(); first += kSlots) {
      Values values(kLanes, lanes[first]);
      values[0] = static_cast<Word>(std::min<std::size_t>(lanes.size() - first, kSlots));
      std::copy_n(&lanes[first], values[0], &values[1]);
      snapshot.entries.push_back(
          {static_cast<Entity>(1 + first / kSlots), 0, std::nullopt, values});
    }
    return script(type, {snapshot_bytes({type.lanes}, snapshot)});
  }

  Op receiver_;
};

}  // namespace

std::vector<Op> Asking::others_for(Op op) {
  std::vector<Op> others;
  if (op == Op("delta_encode")) others = {"lanes_encode"};
  if (op == Op("delta_decode")) others = {"lanes_decode"};
  if (op == Op("decode")) others = {"transform_decode"};
  if (op == Op("pack")) others = {"capture", "transform_encode"};
  if (op == Op("manifest")) others = {"mixed_receive"};
  if (is_inside_pose_snapshots(op)) others.push_back(Op("receive"));
  if (is_inside_mixed_snapshots(op) || op == Op("receive")) others.push_back(Op("mixed_receive"));
  return others;
}

std::optional<Request> as_operation(const Request& request, Op op) {
  if (const auto* script = request.as<op::Receive>()) return as_mixed(*script);
  if (op == Op("receive") || op == Op("mixed_receive")) return request.visit(Wrapper(op));
  if (const auto* delta = request.as<op::DeltaEncode>())
    return op::LanesEncode{pose_lanes(table_of(delta->widths)), delta->baseline, delta->current};
  if (const auto* delta = request.as<op::DeltaDecode>())
    return op::LanesDecode{pose_lanes(table_of(delta->widths)), delta->baseline, delta->delta};
  if (const auto* pack = request.as<op::Pack>()) {
    const std::size_t count = std::min<std::size_t>(pack->items(), kSlots);
    if (count == 0) return std::nullopt;
    if (op == Op("transform_encode"))
      return op::TransformEncode{
          {}, {{}, std::bit_cast<std::array<FloatBits, 4>>(pack->quaternions.back())}};
    op::Capture capture{
        {pack->quaternions.end() - static_cast<std::ptrdiff_t>(count), pack->quaternions.end()}};
    while (capture.selection.size() < count)
      capture.selection.push_back(static_cast<int>(capture.selection.size()));
    return capture;
  }
  const auto& record = *request.as<op::Decode>();
  const Axes axes = *Axes::Of(static_cast<int>(1 + record.bytes.size() % Axes::kAll));
  return op::TransformDecode{
      axes, relaid_record(record.bytes, pose_type(table_of(record.widths)), transform_type(axes))};
}

Asking::Asking(const Scope& scope, const OpSet& offered, int budget)
    : layout_(scope.layout()), offered_(offered), budget_(budget) {
  for (const Op op : Op::all()) {
    const std::optional<Part> part = part_of(op);
    asked_[op.index()] = offered[op.index()] && part && scope.compares(*part);
  }
}

// A pose's own decoders go through a receiver only if the codec lacks them: those are thousands of
// cases, and a receiver's own scripts are made of poses anyway.
bool Asking::wants(Op from, Op to) const {
  const bool is_wrapped_pose =
      is_inside_pose_snapshots(from) && (to == Op("receive") || to == Op("mixed_receive"));
  return asked_[to.index()] && !(is_wrapped_pose && offered_[from.index()]);
}

bool Asking::has_use_for(Op op) const {
  const std::vector<Op> others = others_for(op);
  return wants(op, op) ||
         std::any_of(others.begin(), others.end(), [&](Op to) { return wants(op, to); });
}

void Asking::add(const std::string& id, const Request& request,
                 std::vector<NamedRequest>& to) const {
  const auto add_in_layout = [&](std::string name, const Request& each) {
    if (layout_.admits(each)) {
      to.push_back({std::move(name), with_budget(each, budget_)});
    } else if (const std::optional<Request> other = relaid(each, layout_)) {
      to.push_back({name + "/relaid", with_budget(*other, budget_)});
    }
  };
  if (wants(request.op(), request.op())) add_in_layout(id, request);
  for (const Op op : others_for(request.op())) {
    if (!wants(request.op(), op)) continue;
    if (const std::optional<Request> other = as_operation(request, op))
      add_in_layout(fmt::format("{}/as/{}", id, op.name()), *other);
  }
}

}  // namespace posewire::suite
