// The knobs of the requests that carry records and deltas as bytes.
#include <algorithm>

#include "cases/game_samples.hpp"
#include "cases/relay.hpp"
#include "knobs/walker.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// A record or a delta, and how its bytes end. What is cut off counts as zeros.
struct Body {
  std::string_view key;
  Bytes* bytes = nullptr;
  Values values;
  Changes changes;
  std::int64_t surplus = 0;
  Word padding = 0;
  Bytes beyond;

  bool is_delta() const { return key == "delta"; }

  void read(const GameType& type) {
    Bytes filled = *bytes;
    filled.resize(bytes->size() + 5 * type.lanes.size());
    const Layout layout = is_delta() ? delta_layout(type, filled) : record_layout(type, filled);
    for (const BitField& field : layout.fields) take_lane_field(field, values, changes);
    const auto size = static_cast<std::int64_t>((layout.bits + 7) / 8);
    surplus = std::ssize(*bytes) - size;
    padding = bits_at(*bytes, layout.bits, static_cast<int>(8 * size - layout.bits));
    if (surplus > 0) beyond.assign(bytes->begin() + size, bytes->end());
  }

  void write(KnobWalker& walker, const Lanes& lanes) {
    const KnobWalker::Within role = walker.as(key == "bytes"     ? "record's"
                                              : is_delta()       ? "delta's"
                                              : key == "current" ? "current record's"
                                                                 : "baseline's");
    BitWriter out;
    is_delta() ? write_changes(out, lanes, changes) : write_values(out, lanes, values);
    const auto spare = static_cast<int>((8 - out.bits_written() % 8) % 8);
    padding &= (1U << spare) - 1;
    walker.number("padding", padding, (1 << spare) - 1);
    if (spare > 0) out.write(padding, spare);
    *bytes = out.bytes();
    const std::int64_t size = std::ssize(*bytes);
    bytes->insert(bytes->end(), beyond.begin(), beyond.end());
    bytes->resize(size +
                  walker.offer("number of bytes beyond the end", std::max(surplus, -size), -size));
  }
};

class RecordWalk {
 public:
  RecordWalk(KnobWalker& walker, auto& request, GameType type)
      : walker_(walker), type_(std::move(type)) {
    request.fields(request, [&]<class Field>(std::string_view key, Field& field) {
      if constexpr (std::is_same_v<Field, Bytes>)
        bodies_.emplace_back(Body{key, &field}).read(type_);
    });
  }

  const GameType& type() const { return type_; }
  const Values& first_record() const { return bodies_[0].values; }

  void become_poses(const Table& table) {
    const GameType to = pose_type(table);
    for (Body& body : bodies_) {
      for (std::size_t lane = 0; lane < body.values.size(); ++lane)
        body.values[lane] = relaid_value(body.values[lane], type_, lane, to, lane);
      for (std::size_t lane = 0; lane < body.changes.size(); ++lane) {
        if (std::optional<Change>& change = body.changes[lane])
          change->field = relaid_value(change->field, type_, lane, to, lane);
      }
    }
    type_ = to;
  }

  void become_transforms(Axes axes) {
    const GameType to = transform_type(axes);
    Values values(to.lanes.size());
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      for (std::size_t old = 0; old < type_.lanes.size(); ++old) {
        if (type_.name_of_lane(old) == to.name_of_lane(lane)) values[lane] = first_record()[old];
      }
    }
    bodies_[0].values = values;
    type_ = to;
  }

  // For lanes that the request spells out.
  void walk_lanes() {
    std::vector<std::size_t> sources(type_.lanes.size());
    for (std::size_t lane = 0; lane < sources.size(); ++lane) sources[lane] = lane;
    walker_.length("number of lanes", sources, 0);
    if (type_.lanes.empty()) take_lanes({0}, {Lane()});
    std::vector<std::size_t> kept;
    Lanes lanes;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const KnobWalker::Within here = walker_.at_item("lane", i);
      if (!walker_.is_kept()) continue;
      kept.push_back(sources[i]);
      walker_.lane(lanes.emplace_back(type_.lanes[sources[i]]));
    }
    take_lanes(kept, lanes);
  }

  void walk_bodies() {
    for (std::size_t lane = 0; lane < type_.lanes.size(); ++lane) {
      const KnobWalker::Within here = walker_.at_lane(type_, lane);
      bodies_.size() == 1 ? walker_.value(type_, lane, bodies_[0].values[lane]) : walk_pair(lane);
    }
    for (Body& body : bodies_) body.write(walker_, type_.lanes);
  }

 private:
  void take_lanes(const std::vector<std::size_t>& sources, const Lanes& lanes) {
    for (Body& body : bodies_) {
      Values values;
      Changes changes;
      body.values.resize(std::max<std::size_t>(type_.lanes.size(), 1));
      body.changes.resize(body.values.size());
      for (std::size_t i = 0; i < sources.size(); ++i) {
        values.push_back(body.values[sources[i]] & top_of(lanes[i]));
        changes.push_back(body.changes[sources[i]]);
      }
      body.values = values;
      body.changes = changes;
    }
    type_.lanes = lanes;
  }

  void walk_pair(std::size_t lane) {
    Word& before = bodies_[0].values[lane];
    const auto walk_as = [&](std::string_view role, Word& value) {
      const KnobWalker::Within scope = walker_.as(role);
      walker_.value(type_, lane, value);
    };
    walk_as("old", before);
    if (bodies_[1].is_delta()) return walker_.change(type_, lane, bodies_[1].changes[lane]);
    Word& after = bodies_[1].values[lane];
    walk_as("new", after);
    if (type_.table) {
      if (walker_.offer("change flag", before == after ? 0 : 1) == 0)
        after = before;
      else if (after == before)
        after ^= 1;
      return;
    }
    const std::int64_t top = top_of(type_.lanes[lane]);
    const std::int64_t step = walker_.offer("difference", std::int64_t{after} - before, -top, top);
    const std::int64_t least = std::max<std::int64_t>(-step, 0);
    const std::int64_t most = top - std::max<std::int64_t>(step, 0);
    const KnobWalker::Within role = walker_.as("old");
    before = static_cast<Word>(walker_.offer("value, at the same difference",
                                             std::clamp<std::int64_t>(before, least, most), least,
                                             most));
    after = static_cast<Word>(before + step);
  }

  KnobWalker& walker_;
  GameType type_;
  std::vector<Body> bodies_;
};

void walk_held(KnobWalker& walker, op::TransformDecode& request, const Values& arriving) {
  const KnobWalker::Within role = walker.as("held");
  {
    const KnobWalker::Within here = walker.at("the held transform");
    if (!request.held || !walker.is_kept()) return request.held.reset();
  }
  walker.transform(*request.held);
  std::size_t lane = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!request.axes.has_position(axis)) continue;
    const KnobWalker::Within here = walker.at(std::string(1, "xyz"[axis]));
    Word& bits = request.held->position[axis].bits;
    const std::int64_t level = arriving[lane++];
    const std::int64_t was = kPositionScale.quantise(std::bit_cast<float>(bits)) - level;
    const std::int64_t apart = walker.offer("distance in levels from the position that arrives",
                                            was, -level, 65'535 - level);
    if (apart != was)
      bits = std::bit_cast<Word>(least_position_of(std::max(static_cast<Word>(level + apart), 1U)));
  }
}

}  // namespace

std::optional<Request> walk_records(KnobWalker& walker, const Request& request) {
  return request.visit([&]<class T>(const T& given) -> std::optional<Request> {
    if constexpr (
        requires { given.baseline; } || requires { given.bytes; }) {
      T fields = given;
      if constexpr (requires { given.widths; }) {
        RecordWalk walk(walker, fields, pose_type(table_of(fields.widths)));
        walker.table(fields.widths);
        walk.become_poses(table_of(fields.widths));
        walk.walk_bodies();
      } else if constexpr (requires { given.lanes; }) {
        RecordWalk walk(walker, fields, {{}, fields.lanes});
        walk.walk_lanes();
        walk.walk_bodies();
        fields.lanes = walk.type().lanes;
      } else {
        RecordWalk walk(walker, fields, transform_type(fields.axes));
        fields.axes = *Axes::Of(static_cast<int>(walker.offer("mask", fields.axes.mask())));
        walk.become_transforms(fields.axes);
        walk.walk_bodies();
        walk_held(walker, fields, walk.first_record());
      }
      return fields;
    }
    return std::nullopt;
  });
}

}  // namespace posewire::suite
