// The operations on tables, names and ids.
#pragma once

#include "protocol/values.hpp"

namespace posewire::suite {

// A pose replicator if it has widths, else a named type.
struct TypeEntry {
  std::optional<Widths> widths;
  std::string name;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    if (!it.widths) field("name", it.name);
  }
};

namespace op {

// A table as it is spelt, valid or not.
struct Table {
  static constexpr About kAbout = {"table", "table"};
  Widths widths;
  std::optional<int> uniform;
  static void fields(auto& it, auto field) {
    field("uniform", it.uniform);
    if (!it.uniform) field("widths", it.widths);
  }
  struct Result {
    Widths widths;
    std::vector<int> lanes;
    std::string type_name;
    Word type_id = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("widths", it.widths);
      field("lanes", it.lanes);
      field("type_name", it.type_name);
      field("type_id", it.type_id);
    }
  };
};

struct TypeId {
  static constexpr About kAbout = {"type_id", "identity"};
  std::string name;
  static void fields(auto& it, auto field) { field("name", it.name); }
  struct Result {
    Word type_id = 0;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) { field("type_id", it.type_id); }
  };
};

struct Manifest {
  static constexpr About kAbout = {"manifest", "identity"};
  std::vector<TypeEntry> types;
  static void fields(auto& it, auto field) { field("types", it.types); }
  struct Result {
    Word hash = 0;
    std::vector<Word> type_ids;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("hash", it.hash);
      field("type_ids", it.type_ids);
    }
  };
};

struct Type {
  static constexpr About kAbout = {"type", "mixed"};
  std::string name;
  static void fields(auto& it, auto field) { field("name", it.name); }
  struct Result {
    Word type_id = 0;
    int priority = 0;
    Lanes lanes;
    bool operator==(const Result&) const = default;
    static void fields(auto& it, auto field) {
      field("type_id", it.type_id);
      field("priority", it.priority);
      field("lanes", it.lanes);
    }
  };
};

}  // namespace op

Result<Registry> registry_of(const std::vector<TypeEntry>& types);
// The registry's types for `receive` and `send`.
std::vector<TypeEntry> connection_types(const Widths& widths,
                                        const std::vector<std::string>& names);

}  // namespace posewire::suite
