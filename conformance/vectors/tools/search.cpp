// Finds the inputs of found_inputs.hpp, and prints found_inputs.cpp.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "cases/samples.hpp"
#include "mutants/variant_codec.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kWanted = 8;
constexpr int kTries = 10'000'000;

std::string source_of(Word word) { return hex_word(word); }
std::string source_of(const QuaternionBits& q) {
  return fmt::format("{{{}, {}, {}, {}}}", hex_word(q[0]), hex_word(q[1]), hex_word(q[2]),
                     hex_word(q[3]));
}

// Returns the finds as C++, or nothing if there are none.
template <class Make, class Test>
std::string search(std::string_view name, Make make, Test test) {
  Random random(name);
  std::vector<std::string> finds;
  for (int tried = 0; tried < kTries && finds.size() < kWanted; ++tried) {
    const auto candidate = make(random);
    if (test(candidate)) finds.push_back(source_of(candidate));
  }
  return join(finds, ", ");
}

float steps_away(float value, int steps) {
  return std::bit_cast<float>(std::bit_cast<Word>(value) + steps);
}

// One component is a few units in the last place from a level boundary.
QuaternionBits near_boundary(Random& random) {
  Quaternion q = to_floats(random_rotation(random));
  const int chosen = random.below(4);
  const double boundary = (random.between(160, 862) + 0.5) * 2 * kRange / kTopLevel - kRange;
  const double others = std::sqrt((1 - boundary * boundary) / (1 - double{q[chosen]} * q[chosen]));
  const double length = random.percent(50) ? 1 : 2 + random.signed_unit();
  for (float& component : q) component = static_cast<float>(component * others * length);
  q[chosen] = steps_away(static_cast<float>(boundary * length), random.between(-2, 2));
  return to_bits(q);
}

QuaternionBits near_tie(Random& random) {
  Quaternion q{};
  const int first = random.below(3);
  q[first] = static_cast<float>(1.5 + random.signed_unit() / 2);
  const int second = random.between(first + 1, 3);
  q[second] = steps_away(q[first], random.below(2));
  if (random.percent(50)) q[second] = -q[second];
  return to_bits(q);
}

float squared_length(const QuaternionBits& bits) {
  const auto [x, y, z, w] = to_floats(bits);
  return ((x * x + y * y) + z * z) + w * w;
}

QuaternionBits near_threshold(Random& random) {
  Quaternion q = to_floats(random_rotation(random));
  for (float& component : q) component *= 1e-6F;
  return to_bits(q);
}

float kept_sum(Word word) {
  float sum = 0;
  for (const Word level : split_fields(word, 10).levels) {
    const auto component = static_cast<float>(-double{kRange} + level / 1023.0 * (2.0 * kRange));
    sum += component * component;
  }
  return sum;
}

Word any_word(Random& random) { return random.word(); }

void print_arithmetic() {
  std::string packs;
  std::string unpacks;
  for (const Quirk quirk : Quirk::all()) {
    const QuirkInfo& info = quirk.info();
    if (info.rule != Rule("ROT-9") && info.rule != Rule("ROT-13")) continue;
    const VariantCodec other({{quirk}});
    const auto add = [&](std::string& list, const std::string& finds) {
      if (!finds.empty())
        list +=
            fmt::format("{{\"{}\", \"differs if {}\", {{{}}}}},\n", info.name, info.cause, finds);
    };
    add(packs, search(info.name, near_boundary, [&](const QuaternionBits& q) {
          return other.pack_one(to_floats(q)) != pack(to_floats(q));
        }));
    add(unpacks, search(info.name, any_word,
                        [&](Word word) { return other.unpack_one(word) != unpack(word); }));
  }
  fmt::print("std::vector<Quaternions> pack_arithmetic() {{ return {{\n{}}}; }}\n\n", packs);
  fmt::print("std::vector<Words> unpack_arithmetic() {{ return {{\n{}}}; }}\n\n", unpacks);
}

void print_edges() {
  const auto print = [](std::string_view name, const std::string& finds) {
    fmt::print("std::vector<QuaternionBits> {}() {{ return {{{}}}; }}\n\n", name, finds);
  };
  const VariantCodec early({{"selects-before-normalising"}});
  print("ties_made_by_normalising", search("tie", near_tie, [&](const QuaternionBits& q) {
          return early.pack_one(to_floats(q)) != pack(to_floats(q));
        }));

  constexpr float kThreshold = 1e-6F * 1e-6F;
  const auto with_squared_length = [](float wanted) {
    return search("threshold", near_threshold,
                  [&](const QuaternionBits& q) { return squared_length(q) == wanted; });
  };
  print("squared_length_at_threshold",
        with_squared_length(kThreshold) + ", " + with_squared_length(steps_away(kThreshold, -1)));

  print("kept_component_beyond_range", search("range", near_tie, [](const QuaternionBits& q) {
          const Quaternion unit = normalise(to_floats(q));
          return std::count_if(unit.begin(), unit.end(),
                               [](float c) { return std::abs(c) > kRange; }) == 2;
        }));

  // The sums lie 3.8e-6 apart, and none is exactly 1.
  const auto with_sum = [](float least, float most) {
    return search("sum", any_word,
                  [&](Word word) { return kept_sum(word) >= least && kept_sum(word) <= most; });
  };
  fmt::print(
      "std::vector<Words> sums_next_to_one() {{ return {{"
      "{{\"below\", \"the three squares sum to just below 1\", {{{}}}}},"
      "{{\"above\", \"the three squares sum to just above 1\", {{{}}}}},",
      with_sum(1 - 4e-6F, steps_away(1, -1)), with_sum(steps_away(1, 1), 1 + 2e-6F));
  fmt::print("}}; }}\n\n");
}

// Tries the prefix and six letters, with the hash of the first five kept.
template <class Wanted>
std::string name_where(std::string_view prefix, Wanted wanted) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  for (std::uint64_t number = 0;; ++number) {
    std::string name(prefix);
    for (std::uint64_t rest = number; name.size() < prefix.size() + 5; rest /= kLetters.size())
      name += kLetters[rest % kLetters.size()];
    const Word stem = type_id(to_utf16(name));
    for (const char last : kLetters) {
      if (wanted((stem ^ static_cast<Word>(last)) * 16777619U)) return name + last;
    }
  }
}

void print_names() {
  const auto print = [](std::string_view function, const std::string& name) {
    fmt::print("std::string_view {}() {{ return \"{}\"; }}\n\n", function, name);
  };
  print("name_with_hash_zero", name_where("Game.Zero", [](Word hash) { return hash == 0; }));

  // The last round gives 0 only if the state before it equals the id's top byte.
  std::vector<TypeId> ids;
  for (Word low = 0; low < Word{1} << 24; ++low) {
    Word state = 2166136261U;
    for (const int shift : {0, 8, 16}) state = (state ^ ((low >> shift) & 0xFF)) * 16777619U;
    if (state < 256) ids.push_back(low | state << 24);
  }
  print("name_with_manifest_zero", name_where("Game.Blank", [&](Word id) {
          return std::find(ids.begin(), ids.end(), id) != ids.end();
        }));

  std::unordered_map<TypeId, std::string> seen;
  for (Random random("collision");;) {
    const std::string name = fmt::format("Game.Twin{:x}", random.next() >> 16);
    const auto [earlier, is_new] = seen.emplace(type_id(to_utf16(name)), name);
    if (is_new) continue;
    fmt::print(
        "std::array<std::string_view, 2> colliding_names() {{ return {{\"{}\", \"{}\"}}; }}\n\n",
        earlier->second, name);
    return;
  }
}

}  // namespace
}  // namespace posewire::suite

int main() {
  fmt::print(
      "// Written by search.cpp.\n#include \"vectors/found_inputs.hpp\"\n\nnamespace "
      "posewire::suite::found {{\n\n");
  posewire::suite::print_arithmetic();
  posewire::suite::print_edges();
  posewire::suite::print_names();
  fmt::print("}}  // namespace posewire::suite::found\n");
}
