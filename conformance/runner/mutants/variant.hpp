#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "mutants/quirk_table.hpp"

namespace posewire::suite {

class Quirk {
 public:
  // A name that is not in the table does not compile.
  consteval Quirk(const char* name) {
    while (kQuirkTable.at(index_).name != name) ++index_;
  }
  static std::vector<Quirk> all();
  static std::optional<Quirk> find(std::string_view name);

  std::size_t index() const { return index_; }
  const QuirkInfo& info() const { return kQuirkTable[index_]; }
  bool operator==(const Quirk&) const = default;

 private:
  Quirk() = default;
  std::size_t index_ = 0;
};

inline constexpr int kAnywhere = -1;

// Where a codec is at work; or, for a mistake, where alone it is made.
struct Place {
  int width = kAnywhere;
  int slot = kAnywhere;
  int list_length = kAnywhere;
  bool operator==(const Place&) const = default;
};

struct Mistake {
  Quirk quirk;
  Place only_at = {};
  bool operator==(const Mistake&) const = default;

  std::string name() const;  // such as "no-midpoint-at-width-7"
  std::string cause() const;
};

// The mistakes that a variant codec makes. With none, it answers as the reference does.
using Variant = std::vector<Mistake>;

class QuirkSet {
 public:
  explicit QuirkSet(Variant variant);
  bool has(Quirk quirk, const Place& place) const {
    return present_.test(quirk.index()) && holds_at(quirk, place);
  }

 private:
  bool holds_at(Quirk quirk, const Place& place) const;

  Variant variant_;
  std::bitset<kQuirkTable.size()> present_;
};

// A smallest-three codec that people start from, and how it differs from this format.
struct Dialect {
  std::string_view name;
  std::string_view used_by;
  Variant variant;
};
const std::vector<Dialect>& dialects();

struct Mutant {
  std::string name;
  Rule rule;  // the one that it is meant to break
  Variant variant;
};
const std::vector<Mutant>& all_mutants();
// Throws InputError for an unknown name.
const Mutant& find_mutant(std::string_view name);

}  // namespace posewire::suite
