#include "cases/relay.hpp"

#include <algorithm>

#include "cases/game_samples.hpp"
#include "cases/script_edits.hpp"
#include "cases/snapshot_writer.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/layout.hpp"
#include "protocol/to_json.hpp"
#include "rules/rules.hpp"
#include "support/digest.hpp"

namespace posewire::suite {
namespace {

// Copies a stream field by field, but writes each record and delta in its new type's lanes.
class Transcoder {
 public:
  explicit Transcoder(const Bytes& bytes) : bytes_(bytes) {}

  void copy(const BitField& field) { copy_bits(field.offset, field.offset + field.bits); }
  void varint(Word value, int least_bits) {
    for (int left = std::max(least_bits, varint_bits(value)); left > 0; left -= 8, value >>= 7)
      out_.write((value & 0x7F) | (left > 8 ? 0x80 : 0), 8);
  }

  void start_body(const GameType& from, const GameType& to) {
    from_ = &from;
    to_ = &to;
  }
  void take(const BitField& field) { take_lane_field(field, values_, changes_); }
  // One that was cut short gets as many lanes as it had, but never all.
  void end_body(bool is_cut_short) {
    const std::size_t had = std::max(values_.size(), changes_.size());
    const std::size_t lanes = had == 0 ? 0 : to_->lanes.size();
    const std::size_t kept = !is_cut_short || had == 0
                                 ? lanes
                                 : std::min(had + 1 < from_->lanes.size() ? had : lanes, lanes - 1);
    for (std::size_t lane = 0; lane < kept; ++lane) {
      const std::size_t old_lane = lane % had;
      if (changes_.empty()) {
        out_.write(relaid_value(values_[old_lane], *from_, old_lane, *to_, lane),
                   to_->lanes[lane].bits);
        continue;
      }
      std::optional<Change> change = changes_[old_lane];
      if (change && (change->size == Change::kWhole || !has_sizes(to_->lanes[lane])))
        change = Change{relaid_value(change->field, *from_, old_lane, *to_, lane)};
      write_change(out_, to_->lanes[lane], change);
    }
    if (kept < lanes && changes_.empty()) out_.write(0, to_->lanes[kept].bits - 1);
    values_.clear();
    changes_.clear();
  }

  Bytes finish(const Layout& layout, bool is_cut_short) {
    end_body(is_cut_short);
    if (layout.stop && !is_cut_short) copy_bits(layout.bits, 8 * bytes_.size());
    Bytes bytes = out_.bytes();
    if (is_cut_short) bytes.resize(out_.bits_written() / 8);
    if (layout.stop) return bytes;
    if (bits_at(bytes_, layout.bits, static_cast<int>((8 - layout.bits % 8) % 8)) != 0)
      bytes = with_dirty_padding(bytes, out_.bits_written());
    bytes.insert(bytes.end(), bytes_.begin() + static_cast<std::ptrdiff_t>((layout.bits + 7) / 8),
                 bytes_.end());
    return bytes;
  }

 private:
  void copy_bits(std::size_t first, std::size_t end) {
    for (std::size_t bit = first; bit < end; ++bit) out_.write(bits_at(bytes_, bit, 1), 1);
  }

  const Bytes& bytes_;
  BitWriter out_;
  const GameType* from_ = nullptr;
  const GameType* to_ = nullptr;
  Values values_;
  Changes changes_;
};

Bytes relaid_body(const Layout& layout, const Bytes& bytes, const GameType& from,
                  const GameType& to) {
  Transcoder out(bytes);
  out.start_body(from, to);
  for (const BitField& field : layout.fields) out.take(field);
  return out.finish(layout, layout.stop.has_value());
}

class Relay {
 public:
  Relay(const GameLayout& layout, std::size_t salt) : layout_(layout), salt_(salt) {}

  template <class T>
  std::optional<Request> operator()(T request) const {
    if constexpr (requires { request.widths; } && T::kAbout.role != Role::both) {
      if (!layout_.table) return std::nullopt;
      const GameType from = pose_type(table_of(request.widths));
      if constexpr (requires { request.snapshots; }) {
        const op::MixedReceive mixed = as_mixed(request);
        set_connection(request);
        request.snapshots =
            snapshots_of(mixed, as_mixed(op::Receive{request.widths, request.names}).types);
      } else {
        set_connection(request);
        relay_bodies(request, from, pose_type(*layout_.table));
      }
    } else if constexpr (requires { request.width.bits(); }) {
      if (!layout_.table) return std::nullopt;
      request.width = layout_.table->widths()[salt_ % kSlots];
    } else if constexpr (
        requires { request.lanes; } || requires { request.axes.mask(); }) {
      const GameType from = type_in(request);
      const GameType* to = nearest(from, layout_.registry.value().by_index, 0);
      if (from.lanes.empty() || to == nullptr) return std::nullopt;
      if constexpr (requires { request.lanes; }) {
        request.lanes = to->lanes;
      } else {
        request.axes = to->axes.value_or(request.axes);
      }
      relay_bodies(request, from, *to);
    } else if constexpr (std::is_same_v<T, op::MixedReceive>) {
      std::vector<MixedType> types = layout_.registry ? layout_.types() : request.types;
      for (MixedType& type : types) {
        if (!layout_.registry && type.name.starts_with(kBareName))
          type = {type_name(layout_.table.value()), pose_lanes(layout_.table.value())};
      }
      request.snapshots = snapshots_of(request, types);
      request.types = types;
    }
    return request;
  }

 private:
  static GameType type_in(const auto& request) {
    if constexpr (requires { request.lanes; }) {
      return {{}, request.lanes};
    } else {
      return transform_type(request.axes);
    }
  }

  void set_connection(auto& request) const {
    request.widths = widths_of(layout_.table.value());
    if constexpr (requires { request.names; }) {
      if (layout_.registry) request.names = layout_.names_beside_poses();
    }
  }

  static void relay_bodies(auto& request, const GameType& from, const GameType& to) {
    request.fields(request, [&]<class Field>(std::string_view key, Field& bytes) {
      if constexpr (std::is_same_v<Field, Bytes>) {
        bytes = relaid_body(key == "delta" ? delta_layout(from, bytes) : record_layout(from, bytes),
                            bytes, from, to);
      }
    });
  }

  // The type itself; or else one of its kind, with the choice spread over all of them.
  const GameType* nearest(const GameType& from, const std::vector<GameType>& types,
                          std::size_t place) const {
    std::vector<const GameType*> alike;
    std::vector<const GameType*> readable;
    for (const GameType& type : types) {
      if (type.name == from.name && type.lanes == from.lanes) return &type;
      if (type.lanes.empty() != from.lanes.empty()) continue;
      readable.push_back(&type);
      if (type.table.has_value() == from.table.has_value() && (type.axes || !from.axes))
        alike.push_back(&type);
    }
    if (alike.empty()) alike = readable;
    return alike.empty() ? nullptr : alike[(salt_ + place) % alike.size()];
  }

  std::vector<Bytes> snapshots_of(const op::MixedReceive& request,
                                  const std::vector<MixedType>& types) const {
    const std::vector<GameType> from = in_wire_order(request.types);
    const std::vector<GameType> to = in_wire_order(types);
    std::vector<Bytes> snapshots;
    for (const Bytes& bytes : request.snapshots) {
      const Layout layout = snapshot_layout(
          [&](Word index) { return index < from.size() ? &from[index] : nullptr; }, bytes);
      Transcoder out(bytes);
      for (const BitField& field : layout.fields) {
        if (field.kind >= BitField::Kind::flag) {
          out.take(field);
          continue;
        }
        out.end_body(false);
        if (field.kind != BitField::Kind::wire_index) {
          out.copy(field);
          continue;
        }
        const GameType* type =
            field.type == nullptr ? nullptr : nearest(*field.type, to, field.value);
        const auto index = static_cast<Word>(
            type != nullptr ? type - to.data() : std::max<std::size_t>(field.value, to.size()));
        out.varint(index, field.bits > varint_bits(field.value) ? field.bits : 8);
        if (field.type != nullptr)
          out.start_body(*field.type, type != nullptr ? *type : *field.type);
      }
      snapshots.push_back(
          out.finish(layout, layout.stop && Rule::find(layout.stop->rule) == Rule("RCV-9")));
    }
    return snapshots;
  }

  const GameLayout& layout_;
  std::size_t salt_;
};

}  // namespace

Word relaid_value(Word value, const GameType& from, std::size_t old_lane, const GameType& to,
                  std::size_t lane) {
  if (from.table && to.table && lane > 0)
    return narrow(widen(value, from.table->widths()[lane - 1]), to.table->widths()[lane - 1]);
  return (value == top_of(from.lanes[old_lane]) ? ~Word{0} : value) & top_of(to.lanes[lane]);
}

std::vector<GameType> in_wire_order(const std::vector<MixedType>& types) {
  const std::vector<Word> indices = wire_indices(types);
  std::vector<GameType> ordered(types.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    ordered[indices[i]] = game_type_of(types[i].name, types[i].lanes);
  return ordered;
}

std::optional<Request> relaid(const Request& request, const GameLayout& layout) {
  Xxh3 digest;
  digest.add(request_json(request));
  const std::optional<Request> other = request.visit(Relay(layout, digest.value() % 1'000'003));
  return other && is_lawful(*other) && layout.admits(*other) ? other : std::nullopt;
}

Bytes relaid_record(const Bytes& bytes, const GameType& from, const GameType& to) {
  return relaid_body(record_layout(from, bytes), bytes, from, to);
}

}  // namespace posewire::suite
