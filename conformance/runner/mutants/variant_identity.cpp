#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "mutants/variant_codec.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {

std::optional<VariantCodec::SlotWidths> VariantCodec::make_table(const op::Table& spelling) {
  Widths list = spelling.widths;
  at_.list_length = spelling.uniform ? kAnywhere : static_cast<int>(list.size());
  if (spelling.uniform) {
    list.assign(has("uniform-skips-last") ? kSlots - 1 : kSlots, *spelling.uniform);
  } else {
    if (has("truncates-long-list") && list.size() > kSlots) list.resize(kSlots);
    if (list.size() > kSlots || (has("refuses-24-widths") && list.size() == kSlots))
      return std::nullopt;
    if (has("refuses-empty-list") && list.empty()) return std::nullopt;
  }

  const int least = has("accepts-width-3") ? 3 : has("refuses-width-4") ? 5 : 4;
  const int most = has("accepts-width-11") ? 11 : 10;
  for (int& width : list) {
    if (has("width-cast-to-byte")) width &= 0xFF;
    if (has("zero-means-full") && width == 0) width = 10;
    if (has("clamps-widths")) width = std::clamp(width, 4, 10);
    const bool unchecked = (has("uniform-unchecked") && spelling.uniform) ||
                           (has("checks-first-width-only") && &width != list.data());
    if (!unchecked && (width < least || width > most)) return std::nullopt;
  }
  if (has("sorts-widths")) std::sort(list.begin(), list.end(), std::greater());

  SlotWidths widths{};
  widths.fill(10);
  if (!list.empty() && has("short-repeats-last")) widths.fill(list.back());
  if (!list.empty() && has("short-fills-minimum")) widths.fill(4);
  std::copy(list.begin(), list.end(), widths.begin());
  return widths;
}

bool VariantCodec::use_table(const Widths& widths) {
  const std::optional<SlotWidths> table = make_table({widths, std::nullopt});
  if (!table) return false;
  widths_ =
      has("caches-table") ? tables_by_length_.emplace(widths.size(), *table).first->second : *table;
  return true;
}

std::string VariantCodec::name_of_table(const op::Table& spelling, const SlotWidths& widths) const {
  std::string name(has("other-base-name") ? "NetworkBones" : kBareName);
  bool is_full = std::count(widths.begin(), widths.end(), 10) == kSlots;
  if (has("full-by-spelling")) is_full = spelling.widths.empty() && !spelling.uniform;
  if ((is_full && !has("suffix-on-full")) || has("no-suffix")) return name;

  std::size_t spelt = kSlots;
  if (has("suffix-as-given") && !spelling.uniform) spelt = std::min(spelt, spelling.widths.size());
  while (has("suffix-trimmed") && spelt > 0 && widths[spelt - 1] == 10) --spelt;
  const std::string ten = has("suffix-decimal") ? "10" : has("suffix-lower-case") ? "a" : "A";
  std::string suffix;
  for (std::size_t slot = 0; slot < spelt; ++slot)
    suffix += widths[slot] == 10 ? ten : std::to_string(widths[slot]);
  return name + (has("suffix-no-brackets") ? suffix : '[' + suffix + ']');
}

Word VariantCodec::hash(const std::vector<Word>& units) const {
  const bool wide = has("fnv-64-truncated");
  const Word prime = wide ? 0x1B3 : 16777619;  // for the wide hash, its low halves
  Word state = wide ? 0x84222325 : 2166136261;
  for (const Word unit : units) {
    if (has("fnv-1")) {
      state = (state * prime) ^ unit;
    } else if (has("float-multiply")) {  // JavaScript's ((hash ^ unit) * prime) >>> 0
      const double product = static_cast<double>(static_cast<std::int32_t>(state ^ unit)) * prime;
      state = static_cast<Word>(static_cast<std::int64_t>(product));
    } else {
      state = (state ^ unit) * prime;
    }
  }
  return state;
}

TypeId VariantCodec::id_of(const std::string& name) const {
  std::vector<Word> units;
  if (has("utf8-bytes") || has("signed-utf8-bytes")) {
    for (const char c : name) {
      const auto byte = static_cast<std::uint8_t>(c);
      units.push_back(has("signed-utf8-bytes") && byte >= 0x80 ? byte | ~Word{0xFF} : byte);
    }
  } else if (has("code-points")) {
    for (const char32_t code_point : to_utf32(name)) units.push_back(code_point);
  } else {
    for (const Word unit : to_utf16(name)) {
      units.push_back(has("low-bytes") || has("utf16-bytes") ? unit & 0xFF : unit);
      if (has("utf16-bytes")) units.push_back(unit >> 8);
      if (has("signed-units") && unit >= 0x8000) units.back() |= ~Word{0xFFFF};
    }
  }
  const Word id = hash(units);
  return id == 0 && !has("zero-id-kept") ? 1 : id;
}

TypeId VariantCodec::id_of_table(const std::string& name) const {
  return id_of(has("id-ignores-suffix") ? name.substr(0, name.find('[')) : name);
}

Reply VariantCodec::mistaken(const op::Table& request) {
  if (has("uniform-unsupported") && request.uniform) return Reply(Status::unsupported);
  const std::optional<SlotWidths> widths = make_table(request);
  if (!widths) return Reply(Status::refused, "bad table");
  op::Table::Result reply{
      {widths->begin(), widths->end()}, {kCountBits}, name_of_table(request, *widths)};
  const Word selector_bits = has("lanes-without-selector") ? 0 : 2;
  for (const int width : *widths)
    reply.lanes.push_back(static_cast<int>(selector_bits + 3 * static_cast<Word>(width)));
  reply.type_id = id_of_table(reply.type_name);
  return reply;
}

Reply VariantCodec::mistaken(const op::TypeId& request) {
  return op::TypeId::Result{id_of(request.name)};
}

Reply VariantCodec::mistaken(const op::Manifest& request) {
  std::vector<TypeId> ids;
  std::set<std::string> names;
  for (const TypeEntry& type : request.types) {
    std::string name = type.name;
    if (type.widths) {
      const op::Table spelling{*type.widths, std::nullopt};
      const std::optional<SlotWidths> widths = make_table(spelling);
      if (!widths) return Reply(Status::refused, "bad table");
      name = name_of_table(spelling, *widths);
    }
    ids.push_back(type.widths ? id_of_table(name) : id_of(name));
    names.insert(name);
  }
  const std::size_t distinct =
      has("duplicates-by-name") ? names.size() : std::set(ids.begin(), ids.end()).size();
  if (distinct < ids.size() && !has("duplicates-accepted"))
    return Reply(Status::refused, "duplicate");

  const std::vector<TypeId> registered = ids;
  const Word flip = has("sorts-signed") ? 0x80000000 : has("sorts-descending") ? 0xFFFFFFFF : 0;
  if (!has("unsorted-registry"))
    std::sort(ids.begin(), ids.end(), [&](Word a, Word b) { return (a ^ flip) < (b ^ flip); });
  if (has("sorts-as-text"))
    std::sort(ids.begin(), ids.end(),
              [](Word a, Word b) { return std::to_string(a) < std::to_string(b); });
  if (has("sorts-by-difference")) {  // by insertion, since this is no order
    ids = registered;
    for (auto next = ids.begin(); next != ids.end() && ids.size() < 1000; ++next) {
      for (auto at = next; at != ids.begin() && static_cast<std::int32_t>(at[0] - at[-1]) < 0; --at)
        std::swap(at[0], at[-1]);
    }
  }
  std::vector<Word> bytes;
  for (const TypeId id : ids) {
    for (const int shift : {0, 8, 16, 24})
      bytes.push_back((id >> (has("manifest-big-endian") ? 24 - shift : shift)) & 0xFF);
  }
  Word result = hash(has("manifest-whole-words") ? ids : bytes);
  if (has("manifest-zero-remapped") && result == 0) result = 1;
  if (has("empty-manifest-zero") && ids.empty()) result = 0;
  return op::Manifest::Result{result, ids};
}

// Returns the poses' wire index.
std::optional<Word> VariantCodec::use_connection(const Widths& widths,
                                                 const std::vector<std::string>& names) {
  const Reply manifest = mistaken(op::Manifest{connection_types(widths, names)});
  if (!manifest.ok() || !use_table(widths)) return std::nullopt;
  const std::vector<TypeId>& ids = manifest.of<op::Manifest>().type_ids;
  const TypeId id = id_of_table(name_of_table({widths}, widths_));
  return static_cast<Word>(std::find(ids.begin(), ids.end(), id) - ids.begin());
}

}  // namespace posewire::suite
