#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdlib>

#include "diagnosis/traits.hpp"
#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

class Comparison {
 public:
  Difference result;

  template <class T>
  void compare(const T& request, const typename T::Result& right, const typename T::Result& wrong) {
    std::vector<const void*> others;
    T::Result::fields(
        wrong, [&](std::string_view /*key*/, const auto& field) { others.push_back(&field); });
    std::size_t next = 0;
    T::Result::fields(right, [&]<class Field>(std::string_view key, const Field& field) {
      const Field& other = *static_cast<const Field*>(others[next++]);
      if (field == other) return;
      // That the bulk of an answer is what is wrong with it says nothing.
      constexpr bool kIsBulk = !std::same_as<Field, std::string> && requires { field.size(); };
      place("the answers differ only in {}", fmt::format("`{}`", key),
            kIsBulk ? 0 : others.size() - 1);
      if constexpr (std::integral<Field> && !std::same_as<Field, bool>) {
        offset(fmt::format("`{}`", key), field, other);
      } else if constexpr (requires { field.resize(0); }) {
        if (field.size() != other.size())
          offset(fmt::format("the length of `{}`", key), field.size(), other.size());
      }
    });
    look_closer(request, right, wrong);
  }

 private:
  void offset(const std::string& what, std::int64_t right, std::int64_t wrong) {
    Difference::Offset& range =
        result.offsets.try_emplace(what, Difference::Offset{wrong - right, wrong - right})
            .first->second;
    range = {std::min(range.least, wrong - right), std::max(range.most, wrong - right)};
  }
  void place(const std::string& sentence, std::string name, std::size_t most_worth_naming) {
    result.places[sentence].add({{std::move(name)}, most_worth_naming});
  }
  void fact(bool holds, const char* text) {
    if (holds) result.facts.insert(text);
  }

  void compare_words(Word right, Word wrong, int level_bits) {
    const Fields a = split_fields(right, level_bits);
    const Fields b = split_fields(wrong, level_bits);
    if (a.selector != b.selector) place("words differ only in {}", "the selector", 2);
    if (a == b) place("words differ only in {}", "the bits above the lane", 2);
    for (std::size_t i = 0; i < 3; ++i) {
      if (a.levels[i] == b.levels[i]) continue;
      place("words differ only in {}", fmt::format("level {:c}", static_cast<char>('a' + i)), 2);
      offset("a level", a.levels[i], b.levels[i]);
    }
    fact(a.levels != b.levels &&
             std::is_permutation(a.levels.begin(), a.levels.end(), b.levels.begin()),
         "the right levels are in another order");
  }

  void compare_lanes(const Table& table, const Table& layout, const Record& right,
                     const Record& wrong) {
    if (right[0] != wrong[0]) place("records differ only in {}", "the count", 3);
    for (int lane = 1; lane < kLanes; ++lane) {
      if (right[lane] == wrong[lane]) continue;
      place("records differ only in {}", lane_name(lane), 3);
      place("the wrong slots all have {}", fmt::format("width {}", table.widths()[lane - 1].bits()),
            1);
      compare_words(right[lane], wrong[lane], layout.widths()[lane - 1].bits());
    }
    result.facts.clear();  // they were of single words
  }

  void compare_records(const Widths& widths, const Bytes& right, const Bytes& wrong) {
    const Table table = table_of(widths);
    const Result<Record> parsed = parse_record(table, wrong);
    if (parsed) compare_lanes(table, table, *parse_record(table, right), *parsed);
    fact(parsed && *parsed == *parse_record(table, right), "every lane is right");
  }

  void look_closer(const auto& /*request*/, const auto& /*right*/, const auto& /*wrong*/) {}

  void look_closer(const op::Manifest& /*request*/, const op::Manifest::Result& right,
                   const op::Manifest::Result& wrong) {
    std::vector<Word> ids = wrong.type_ids;
    std::sort(ids.begin(), ids.end());
    fact(ids == right.type_ids && ids != wrong.type_ids, "the right ids are in another order");
  }
  void look_closer(const op::Pack& /*request*/, const op::Pack::Result& right,
                   const op::Pack::Result& wrong) {
    compare_words(right.packed[0], wrong.packed[0], 10);
  }
  void look_closer(const op::Narrow& request, const op::Narrow::Result& right,
                   const op::Narrow::Result& wrong) {
    compare_words(right.narrowed[0], wrong.narrowed[0], request.width.bits());
  }
  void look_closer(const op::Widen& /*request*/, const op::Widen::Result& right,
                   const op::Widen::Result& wrong) {
    compare_words(right.packed[0], wrong.packed[0], 10);
  }
  void look_closer(const op::Unpack& request, const op::Unpack::Result& right,
                   const op::Unpack::Result& wrong) {
    const Rotation a = to_doubles(right.quaternions[0]);
    const Rotation b = to_doubles(wrong.quaternions[0]);
    bool close = true;
    bool same_sizes = true;
    for (Word i = 0; i < 4; ++i) {
      close = close && std::abs(a[i] - b[i]) < 0.001;
      same_sizes = same_sizes && std::abs(a[i]) == std::abs(b[i]);
      if (a[i] != b[i])
        place("rotations differ only in {}",
              i == (request.packed[0] & 3) ? "the dropped component" : "the kept components", 1);
    }
    fact(close, "no component is off by 0.001");
    fact(same_sizes, "only signs are wrong");
    fact(std::isnan(dot(b, b)), "the result holds a NaN");
  }
  void look_closer(const op::Encode& request, const op::Encode::Result& right,
                   const op::Encode::Result& wrong) {
    compare_records(request.widths, right.bytes, wrong.bytes);
  }
  void look_closer(const op::DeltaDecode& request, const op::DeltaDecode::Result& right,
                   const op::DeltaDecode::Result& wrong) {
    compare_records(request.widths, right.bytes, wrong.bytes);
  }
  void look_closer(const op::Decode& request, const op::Decode::Result& right,
                   const op::Decode::Result& wrong) {
    compare_lanes(table_of(request.widths), {}, to_record({}, right.pose),
                  to_record({}, wrong.pose));
  }
  void look_closer(const op::Capture& request, const op::Capture::Result& right,
                   const op::Capture::Result& wrong) {
    for (std::size_t slot = 0; slot < kSlots; ++slot) {
      if (right.pose.packed[slot] != wrong.pose.packed[slot])
        place("poses differ only in {}",
              slot < request.selection.size() ? "the slots in use" : "the unused slots", 1);
    }
  }
  void look_closer(const op::Apply& request, const op::Apply::Result& right,
                   const op::Apply::Result& wrong) {
    for (std::size_t joint = 0; joint < right.rig.size(); ++joint) {
      if (right.rig[joint] != wrong.rig[joint])
        place("rigs differ only in {}",
              right.rig[joint] == request.rig[joint] ? "joints that are not posed"
                                                     : "joints that are posed",
              1);
    }
  }
  void look_closer(const op::Receive& /*request*/, const op::Receive::Result& right,
                   const op::Receive::Result& wrong) {
    result = {};
    const auto [a, b] = std::mismatch(right.steps.begin(), right.steps.end(), wrong.steps.begin(),
                                      wrong.steps.end());
    if (a == right.steps.end() || b == wrong.steps.end()) return;
    if (a->outcome != b->outcome) {
      result.facts.insert(fmt::format("a snapshot that should be {} is {}", name_of(a->outcome),
                                      name_of(b->outcome)));
      return;
    }
    fact(b->poses.size() < a->poses.size(), "entities are missing");
    fact(b->poses.size() > a->poses.size(), "too many entities are held");
    fact(b->poses.size() == a->poses.size(), "the outcome and the number of entities are right");
  }
};

std::string sentence_on(const std::string& what, Difference::Offset offset) {
  const std::int64_t nearest = std::min(std::abs(offset.least), std::abs(offset.most));
  const std::int64_t furthest = std::max(std::abs(offset.least), std::abs(offset.most));
  const char* side = offset.most < 0 ? "low" : "high";
  if (offset.least < 0 && offset.most > 0)
    return furthest > 1 ? "" : fmt::format("where {} is wrong, it is off by 1", what);
  if (nearest == furthest)
    return fmt::format("where {} is wrong, it is always {} too {}", what, nearest, side);
  return fmt::format("where {} is wrong, it is always too {}", what, side);
}

template <class T>
std::vector<Exchange> split_list(const T& request, const Exchange& exchange) {
  const auto item = []<class Message>(const Message& whole, std::size_t index) {
    Message one;
    std::vector<const void*> from;
    Message::fields(whole,
                    [&](std::string_view /*key*/, const auto& field) { from.push_back(&field); });
    std::size_t next = 0;
    Message::fields(one, [&]<class Field>(std::string_view /*key*/, Field& field) {
      const Field& all = *static_cast<const Field*>(from[next++]);
      if constexpr (requires { all[index]; }) {
        field = {all[index]};
      } else {
        field = all;
      }
    });
    return one;
  };
  std::vector<Exchange> items;
  for (std::size_t i = 0; i < request.items(); ++i) {
    items.push_back({item(request, i), item(exchange.reply.template of<T>(), i),
                     item(exchange.expected.template of<T>(), i)});
  }
  return items;
}

}  // namespace

std::vector<Exchange> items_of(const Exchange& exchange) {
  return exchange.request.visit([&]<class T>(const T& request) -> std::vector<Exchange> {
    if constexpr (T::kAbout.part == "rotation" || T::kAbout.part == "narrowing") {
      if (exchange.reply.ok() && exchange.expected.ok() && !miscount(request, exchange.reply))
        return split_list(request, exchange);
    }
    return {exchange};
  });
}

void Difference::Places::add(const Places& more) {
  names.insert(more.names.begin(), more.names.end());
  most_worth_naming = std::min(most_worth_naming, more.most_worth_naming);
}

Difference Difference::of(const Exchange& wrong) {
  const auto& [request, got, expected, lacking] = wrong;
  if (!expected.answered()) return {};
  if (got.status == Status::unsupported) return {{"it is called unsupported"}};
  if (!got.answered()) return {{"the adapter breaks"}};
  if (got.ok() != expected.ok())
    return {{got.ok() ? "what must be refused is accepted" : "what is valid is refused"}};
  if (!got.ok() || miscount(request, got)) return {};
  Comparison comparison;
  request.visit([&]<class T>(const T& asked) {
    if constexpr (!T::kAbout.part.empty() && !std::same_as<T, op::Send>)
      comparison.compare(asked, wrong.expected.of<T>(), wrong.reply.of<T>());
  });
  comparison.result.has_results = true;
  return comparison.result;
}

// Offsets and places are about the answers in which that thing is wrong at all, so they add up. But
// they say nothing of an answer with no result.
void Difference::keep_what_holds_of(const Difference& other) {
  std::erase_if(facts, [&](const std::string& fact) { return !other.facts.contains(fact); });
  for (const auto& [what, range] : other.offsets) {
    Offset& all = offsets.try_emplace(what, range).first->second;
    all = {std::min(all.least, range.least), std::max(all.most, range.most)};
  }
  for (const auto& [sentence, some] : other.places) places[sentence].add(some);
  has_results = has_results && other.has_results;
}

std::vector<std::string> Difference::clauses() const {
  std::vector<std::string> all(facts.begin(), facts.end());
  if (!has_results) return all;
  for (const auto& [sentence, where] : places) {
    if (where.names.size() > where.most_worth_naming) continue;
    all.push_back(fmt::format(fmt::runtime(sentence),
                              listed({where.names.begin(), where.names.end()}, "and")));
  }
  for (const auto& [what, range] : offsets) {
    if (std::string sentence = sentence_on(what, range); !sentence.empty())
      all.push_back(std::move(sentence));
  }
  return all;
}

}  // namespace posewire::suite
