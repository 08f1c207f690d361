// The options that say what is expected of a codec. `command` is the program's, or a fuzzer's.
#pragma once

#include "rules/scope.hpp"

namespace posewire::suite {

class LevelOption {
 public:
  // The help offers no level below `lowest`; the command refuses it, with its own reason.
  explicit LevelOption(Level lowest, Level usual = Level::exact) : lowest_(lowest), usual_(usual) {}
  void add_to(auto& command) {
    command.text("--level", "LEVEL", level_,
                 usual_ == Level::wire    ? "wire (the default) or exact"
                 : lowest_ == Level::wire ? "wire or exact (the default)"
                                          : "behaviour, wire or exact (the default)");
  }
  Level level() const;

 private:
  Level lowest_;
  Level usual_;
  std::optional<std::string> level_;
};

// What kind of codec it is: its direction, and the layout that it is built for.
class CodecOptions {
 public:
  void add_to(auto& command) {
    command.text("--role", "ROLE", role_, "decoder, encoder or both (the default)");
    command.text("--table", "TABLE", table_, "The one table that the codec is built for");
    command.text("--registry", "FILE", registry_,
                 "The one game's types that it is built for, as for `trace`");
  }
  Role role() const { return role_named(role_.value_or("both")); }
  GameLayout layout() const { return GameLayout::of(table_, registry_); }
  const std::optional<std::string>& registry() const { return registry_; }

 private:
  std::optional<std::string> role_;
  std::optional<std::string> table_;
  std::optional<std::string> registry_;
};

class Expectations {
 public:
  explicit Expectations(Level lowest = Level::behaviour) : level_(lowest) {}
  void add_to(auto& command) {
    level_.add_to(command);
    codec_.add_to(command);
    command.text("--budget", "N", budget_,
                 "The bytes that the sender may put in a snapshot (1200)");
    command.text("--known-failures", "FILE", known_failures_,
                 "Rules and cases that are expected to fail");
  }
  // These two throw InputError.
  Scope scope(const std::vector<std::string>& only = {}) const {
    return {level_.level(), only, codec_.role(), codec_.layout()};
  }
  int budget() const;
  const std::optional<std::string>& registry() const { return codec_.registry(); }
  const std::optional<std::string>& known_failures() const { return known_failures_; }

 private:
  LevelOption level_;
  CodecOptions codec_;
  std::optional<std::string> budget_;
  std::optional<std::string> known_failures_;
};

}  // namespace posewire::suite
