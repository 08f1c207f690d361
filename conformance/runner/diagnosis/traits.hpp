// What can be said of a request, and of how a wrong answer differs from the right one.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite {

struct Trait {
  enum class Kind {
    flag,    // "the count changes"
    number,  // "the count", to which " is 3 to 9" can be added
    set,     // "slot {} changes": the value has a bit for each number that makes it true
  };
  Kind kind;
  std::string_view text;
  std::int64_t value;
  std::string_view key;  // for a number, what goes in the text's {}
};

// The same traits, in the same order, for every request of one operation.
class Traits : public std::vector<Trait> {
 public:
  void flag(std::string_view text, bool holds) {
    push_back({Trait::Kind::flag, text, holds ? 1 : 0});
  }
  void number(std::string_view text, auto value, std::string_view key = {}) {
    push_back({Trait::Kind::number, text, static_cast<std::int64_t>(value), key});
  }
  void set(std::string_view text, std::int64_t bits) { push_back({Trait::Kind::set, text, bits}); }
  void table(const Widths& widths);
};

Traits traits_of(const Request& request);
void add_traits(Traits& traits, const op::Send& script);
void add_traits(Traits& traits, const op::Receive& script);
void add_traits(Traits& traits, const op::MixedReceive& script);

// What holds of one wrong answer, or of all that were added.
struct Difference {
  struct Offset {
    std::int64_t least;
    std::int64_t most;
  };
  struct Places {
    std::set<std::string> names;
    std::size_t most_worth_naming = SIZE_MAX;
    void add(const Places& more);
  };
  std::set<std::string> facts;
  std::map<std::string, Offset> offsets;  // by what is off: "a level"
  std::map<std::string, Places> places;   // by a sentence: "it is wrong only in {}"
  bool has_results = false;

  static Difference of(const Exchange& wrong);
  void keep_what_holds_of(const Difference& other);
  std::vector<std::string> clauses() const;
};

// The exchanges of single values that one of a list stands for; any other as it is.
std::vector<Exchange> items_of(const Exchange& exchange);

}  // namespace posewire::suite
