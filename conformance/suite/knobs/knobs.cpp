#include "knobs/knobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "knobs/walker.hpp"

namespace posewire::suite {
namespace {

using Within = KnobWalker::Within;

constexpr QuaternionBits kUnturned = {0, 0, 0, 0x3F800000};

template <class List>
void walk_list(KnobWalker& walker, Quantity length, std::string_view noun, List& list,
               const typename List::value_type& first, auto walk_item) {
  walker.length(length, list, first);
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Within here = walker.at_item(noun, i);
    walk_item(list[i]);
  }
}

void walk(KnobWalker& /*walker*/, auto& /*request*/) {}
void walk(KnobWalker& walker, op::Send& request) { walk_sender(walker, request); }

void walk(KnobWalker& walker, op::Table& request) {
  const Within role = walker.as(request.uniform ? "uniform" : "");
  if (request.uniform) return walker.number("width as spelt", *request.uniform);
  walk_list(walker, "number of widths", "slot", request.widths, Table::MaxBits,
            [&](int& width) { walker.number("width as spelt", width); });
}

void walk(KnobWalker& walker, op::TypeId& request) { walker.name(request.name); }

void walk(KnobWalker& walker, op::Manifest& request) {
  std::vector<TypeEntry>& types = request.types;
  const auto size = static_cast<std::size_t>(walker.offer("number of types", std::ssize(types)));
  const std::size_t kept = std::min(size, types.size());
  types.resize(kept);
  for (std::string& name : spare_names(size - kept, {})) types.push_back({{}, std::move(name)});
  for (std::size_t i = 0; i < kept; ++i) {
    const Within here = walker.at(fmt::format("type {}", i));
    types[i].widths ? walker.table(*types[i].widths) : walker.name(types[i].name);
  }
}

void walk(KnobWalker& walker, op::Type& request) {
  const std::vector<BuiltInType>& types = built_in_types();
  const auto own = std::find_if(types.begin(), types.end(),
                                [&](const BuiltInType& each) { return each.name == request.name; });
  if (own != types.end())
    request.name = types[walker.offer("built-in type", own - types.begin())].name;
}

void walk(KnobWalker& walker, op::Pack& request) {
  walk_list(walker, "number of items", "rotation", request.quaternions, kUnturned,
            [&](QuaternionBits& rotation) { walker.rotation(rotation); });
}

void walk(KnobWalker& walker, op::Unpack& request) {
  walk_list(walker, "number of items", "word", request.packed, 0,
            [&](Word& word) { walker.word(word); });
}

void walk(KnobWalker& walker, op::Narrow& request) {
  walker.width(request.width);
  walk_list(walker, "number of items", "word", request.packed, 0,
            [&](Word& word) { walker.word(word); });
}

void walk(KnobWalker& walker, op::Widen& request) {
  const int old_bits = request.width.bits();
  walker.width(request.width);
  const int bits = request.width.bits();
  walk_list(walker, "number of items", "lane", request.narrowed, 0, [&](Word& lane) {
    Fields fields = split_fields(lane, old_bits);
    for (Word& level : fields.levels) level &= (1U << bits) - 1;
    const std::int64_t room = kTopWord >> (2 + 3 * bits);
    const std::int64_t above = (std::int64_t{lane} >> (2 + 3 * old_bits)) & room;
    lane = join_fields(fields, bits);
    walker.word(lane, bits);
    lane |= static_cast<Word>(walker.offer("unused high part", above, 0, room) << (2 + 3 * bits));
  });
}

void walk(KnobWalker& walker, op::Encode& request) {
  walker.table(request.widths);
  walker.pose(request.pose);
}

void walk_selection(KnobWalker& walker, auto& request) {
  walk_list(walker, "number of joints", "joint", request.rig, kUnturned,
            [&](QuaternionBits& rotation) { walker.rotation(rotation); });
  walk_list(walker, "length of the selection", "slot", request.selection, 0,
            [&](int& joint) { walker.number("joint", joint); });
}
void walk(KnobWalker& walker, op::Capture& request) { walk_selection(walker, request); }
void walk(KnobWalker& walker, op::Apply& request) {
  walk_selection(walker, request);
  walker.pose(request.pose);
}

void walk(KnobWalker& walker, op::TransformType& request) {
  walker.number("mask as spelt", request.axes);
}

void walk(KnobWalker& walker, op::TransformEncode& request) {
  request.axes = *Axes::Of(static_cast<int>(walker.offer("mask", request.axes.mask())));
  walker.transform(request.transform);
}

}  // namespace

std::string Knob::name() const {
  if (quantity->scale == Scale::presence) return place;
  if (quantity == Quantity("entity")) return "the number of " + place;
  if (quantity == Quantity("character")) return place;
  if (quantity == Quantity("count") && place.ends_with("count")) {
    Knob pose = *this;
    pose.place.resize(place.size() - std::min(place.size(), std::strlen(", count")));
    return pose.name();
  }
  return fmt::format("the {}{}{}{}{}", role, role.empty() ? "" : " ", quantity->name,
                     place.empty() ? "" : " of ", place);
}

std::string Knob::shown(std::int64_t setting) const {
  if (quantity == Quantity("character")) return fmt::format("U+{:04X}", setting);
  if (quantity == Quantity("built-in type")) return std::string(built_in_types()[setting].name);
  if (quantity == Quantity("spelling")) return setting == 1 ? "the shortest" : "as sent";
  if (quantity == Quantity("name")) return setting == 1 ? "a plain one" : "as sent";
  if (quantity->name.ends_with("flag")) return setting == 1 ? "set" : "clear";
  if (quantity->scale != Scale::floating) return std::to_string(setting);
  const auto number = std::bit_cast<float>(float_at(setting));
  return std::isnan(number) ? fmt::format("NaN ({:08x})", float_at(setting))
                            : fmt::format("{}", number);
}

Request turned(const Request& request, const Turn& turn) {
  KnobWalker walker(turn);
  if (std::optional<Request> records = walk_records(walker, request)) return *records;
  if (std::optional<Request> script = walk_receiver(walker, request)) return *script;
  return request.visit([&](auto fields) -> Request {
    walk(walker, fields);
    return fields;
  });
}

Request turned(const Request& request, std::size_t number, std::int64_t value) {
  std::size_t next = 0;
  return turned(request, [&](const Knob& knob) { return next++ == number ? value : knob.value; });
}

std::vector<Knob> knobs_of(const Request& request) {
  std::vector<Knob> knobs;
  turned(request, [&](const Knob& knob) { return knobs.emplace_back(knob).value; });
  return knobs;
}

}  // namespace posewire::suite
