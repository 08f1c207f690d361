#include "cases/game_samples.hpp"
#include "cases/sender_script.hpp"
#include "knobs/edge_requests.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// An entity comes beside another, changes, and goes.
std::vector<Bytes> a_short_life(const Lanes& lanes) {
  Changes changes(lanes.size());
  changes[0] = changes[lanes.size() > 1 ? 1 : 0] = Change{3};
  constexpr Entity kEntity = 1001;
  std::vector<Bytes> snapshots;
  for (const MixedSnapshot& each :
       {MixedSnapshot{5, {}, {{kEntity, 0, std::nullopt, Values(lanes.size(), 0)}}},
        MixedSnapshot{6, {}, {{kEntity, 0, std::nullopt, BaselineChanges{1, changes}}}},
        MixedSnapshot{7, {kEntity}}})
    snapshots.push_back(snapshot_bytes({lanes}, each));
  return snapshots;
}

}  // namespace

std::vector<Request> specimens_of(Op op) {
  Random random("specimens");
  const Widths widths(kSlots, Table::MaxBits);
  const Pose pose = distinct_pose(random);
  const Record before = to_record({}, pose);
  const Record after = to_record({}, {3, distinct_pose(random).packed});
  const Bytes record = record_bytes({}, before);
  const QuaternionBits rotation = random_rotation(random);
  const TransformBits transform = random_transform(random);
  const Bytes placed =
      values_bytes(transform_lanes({}), to_values({}, random_transform(random).floats()));
  const Lanes lanes = {{32, true}};
  Script script({});
  script.world = {{1001, {}}};
  script.prompt().world[0].pose.count = 1;

  std::vector<Request> all = {
      op::Table{{6}},
      op::Table{{}, 6},
      op::TypeId{"n"},
      op::Manifest{{{Widths{6}}, {{}, "n"}}},
      op::Pack{{rotation}},
      op::Unpack{{pose.packed[0]}},
      op::Narrow{{}, {pose.packed[0]}},
      op::Widen{{}, {pose.packed[0]}},
      op::Encode{widths, pose},
      op::Decode{widths, record},
      op::DeltaEncode{widths, record, record_bytes({}, after)},
      op::DeltaDecode{widths, record, delta_bytes({}, make_delta(before, after))},
      op::Capture{{rotation}, {0}},
      op::Apply{{rotation}, {0}, pose},
      op::Receive{{Table::MaxBits}, {}, a_short_life(pose_lanes({}))},
      script.prompt().keep(0).prompt().take(),
      op::LanesEncode{lanes, values_bytes(lanes, {1000}), values_bytes(lanes, {1003})},
      op::LanesDecode{lanes, values_bytes(lanes, {1000}), changes_bytes(lanes, {Change{3}})},
      op::TransformType{},
      op::TransformEncode{{}, transform},
      op::TransformDecode{{}, placed},
      op::TransformDecode{*Axes::Of(5), values_bytes(transform_lanes(*Axes::Of(5)), {9, 40'000, 3}),
                          transform},
      op::Type{std::string(built_in_types()[0].name)},
      op::MixedReceive{{{"Game.Type", lanes}}, a_short_life(lanes)}};
  std::erase_if(all, [&](const Request& each) { return each.op() != op; });
  return all;
}

}  // namespace posewire::suite
