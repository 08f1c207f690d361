// A typed view of simdjson's documents. It keeps that large header out of every other file, and
// turns a wrong type into an InputError that names the field.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "posewire/bits.hpp"
#include "support/error.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxJsonDepth = 64;

// Valid until its parser parses again.
class JsonValue {
 public:
  bool is_null() const;
  bool is_object() const;
  bool is_array() const;

  // A member that is null counts as absent: serialisers write that for unset fields.
  std::optional<JsonValue> find(std::string_view key) const;
  JsonValue operator[](std::string_view key) const;
  std::vector<std::pair<std::string_view, JsonValue>> members() const;
  std::vector<JsonValue> items() const;

  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  Word word() const { return static_cast<Word>(integer(0, UINT32_MAX)); }
  int int32() const { return static_cast<int>(integer(INT32_MIN, INT32_MAX)); }
  std::uint64_t natural() const { return static_cast<std::uint64_t>(integer(0, INT64_MAX)); }
  double real() const;
  bool boolean() const;
  std::string text() const;
  Bytes hex() const;

  std::vector<Word> words() const;
  std::vector<int> int32s() const;
  std::vector<std::string> texts() const;

  // At any depth. Readers disagree on which of two equal keys counts.
  void require_distinct_keys() const;

  std::string compact() const;
  [[noreturn]] void reject(std::string_view wanted) const;

 private:
  friend struct JsonAccess;
  std::array<std::uint64_t, 2> element_{};
  std::string_view name_;
  std::optional<std::size_t> index_;
};

class JsonParser {
 public:
  JsonParser();
  ~JsonParser();
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;

  JsonValue parse(std::string_view json);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace posewire::suite
