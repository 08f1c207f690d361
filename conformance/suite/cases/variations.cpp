#include "cases/variations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <concepts>

#include "cases/samples.hpp"
#include "cases/script_edits.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

// Mistakes start and stop at powers of two, so many of these are beside one.
Word number_near(Word value, Random& random) {
  const int style = random.below(8);
  const Word bit = Word{1} << random.below(32);
  const Word small = random.below(26);
  const std::array<Word, 8> choices = {
      value + 1,       value - 1, value ^ bit,  std::bit_floor(value), std::bit_floor(value) - 1,
      bit - small % 2, small,     random.word()};
  return choices[style];
}

Widths widths_near(Widths widths, Random& random) {
  const int style = random.below(5);
  const int width = random.between(Table::MinBits, Table::MaxBits);
  if (style == 0) return random_widths(random);
  if (style == 1) widths.assign(kSlots, width);
  if (style == 2) widths.resize(random.below(kSlots + 1), width);
  if (style == 3) std::fill(widths.begin(), widths.end(), width);
  if (style == 4 && !widths.empty()) widths[random.below(widths.size())] = width;
  return widths;
}

class Varier {
 public:
  explicit Varier(Random& random) : random_(random) {}

  template <class T>
  void vary(T& value) const {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      value = static_cast<T>(number_near(static_cast<Word>(value), random_));
    } else if constexpr (requires { value.has_value(); }) {
      if (value) vary(*value);
    } else if constexpr (requires { value.begin(); }) {
      vary_list(value);
    } else if constexpr (requires(void (*field)(const char*, int)) { T::fields(value, field); }) {
      int fields = 0;
      T::fields(value, [&](std::string_view /*key*/, auto& /*field*/) { ++fields; });
      int chosen = random_.below(fields);
      T::fields(value, [&](std::string_view key, auto& field) {
        if (chosen-- == 0) vary_field(key, field);
      });
    }
  }
  void vary(Width& width) const {
    width = width_of(random_.between(Table::MinBits, Table::MaxBits));
  }
  void vary(std::string& text) const {
    std::u32string letters = to_utf32(text);
    letters += random_.percent(50) ? U"" : U"x";
    vary_list(letters);
    text.clear();
    for (const char32_t letter : letters)
      append_utf8(text, letter < 0xD800 ? letter : 0xE000 + letter % 0x100000);
  }

 private:
  void vary_field(std::string_view /*key*/, auto& field) const { vary(field); }
  void vary_field(std::string_view key, Widths& field) const {
    if (key == "widths" && random_.percent(80)) {
      field = widths_near(field, random_);
    } else {
      vary(field);
    }
  }

  template <class List>
  void vary_list(List& list) const {
    if constexpr (requires { list.resize(0); }) {
      const int style = list.empty() ? 0 : random_.below(6);
      const int at = random_.below(list.size() + 1);
      if (style == 0)
        list.insert(list.begin() + at, list.empty() ? typename List::value_type() : list.back());
      if (style == 1) list.resize(at);
      if (style == 2) list.erase(list.begin() + at % std::ssize(list));
      if (style == 0) vary(list[at]);
      if (style < 3) return;
    }
    for (int changes = random_.percent(70) ? 1 : 8; changes > 0; --changes)
      vary(list[random_.below(list.size())]);
  }

  Random& random_;
};

template <class T>
Request varied_script(T script, Random& random) {
  const std::vector<Entity> entities = entities_in(script);
  const std::vector<Tick> ticks = ticks_in(script);
  const int style = random.below(8);
  const Entity from = entities.empty() ? 0 : entities[random.below(entities.size())];
  const Entity to = number_near(from, random);
  ScriptEdit edit;
  if (style == 0 && !ticks.empty()) {
    const Tick tick =
        random.percent(50) ? ticks.front() : *std::max_element(ticks.begin(), ticks.end());
    edit.tick_shift = number_near(tick, random) - tick;
  } else if (style == 1) {
    edit.renumber = [=](Entity entity) { return entity == from ? to : entity; };
  } else if (style == 2) {
    edit.renumber = [=](Entity entity) { return entity - from + to; };
  } else if (style == 3) {
    edit.renumber = [=](Entity entity) {
      return entity == from ? std::nullopt : std::optional(entity);
    };
  } else if (style == 4 || style == 5) {
    if constexpr (!requires { script.names; }) {
      Varier(random).vary(script.types);
      return script;
    } else if (style == 4) {
      edit.widths = widths_near(script.widths, random);
    } else {
      edit.names = script.names;
      edit.names->resize(number_near(static_cast<Word>(script.names.size()), random) % 600);
      for (std::size_t i = script.names.size(); i < edit.names->size(); ++i)
        (*edit.names)[i] = fmt::format("Game.Other{}", random.word());
    }
  } else if (style == 6 && !ticks.empty()) {
    const std::size_t first = random.below(ticks.size());
    return without_steps(script, first,
                         1 + random.below(std::min<std::size_t>(ticks.size() - first, 3)));
  } else {
    Varier(random).vary(script);
    return script;
  }
  return edited(script, edit);
}

}  // namespace

Request varied(const Request& request, Random& random) {
  Request result = request;
  for (int changes = random.between(1, 3); changes > 0 && is_lawful(result); --changes) {
    result = result.visit([&](auto fields) -> Request {
      if constexpr (
          requires { fields.snapshots; } || requires { fields.steps; }) {
        return varied_script(fields, random);
      } else {
        Varier(random).vary(fields);
        return fields;
      }
    });
  }
  return result;
}

}  // namespace posewire::suite
