#include "adapter/from_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/valid_request.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

class Taker {
 public:
  template <class T>
  static T members(const JsonValue& json) {
    T object;
    const auto has = [&](std::string_view key) { return json.find(key).has_value(); };
    if constexpr (requires { object.choose_form(has); }) object.choose_form(has);
    T::fields(object, Taker(json));
    return object;
  }
  void operator()(std::string_view key, auto& value) const { take(object_[key], value); }
  template <class T>
  void operator()(std::string_view key, std::optional<T>& value) const {
    if (const std::optional<JsonValue> member = object_.find(key)) take(*member, value.emplace());
  }

 private:
  explicit Taker(const JsonValue& object) : object_(object) {}

  static void take(const JsonValue& json, int& out) { out = json.int32(); }
  static void take(const JsonValue& json, Word& out) { out = json.word(); }
  static void take(const JsonValue& json, std::uint64_t& out) { out = json.natural(); }
  static void take(const JsonValue& json, bool& out) { out = json.boolean(); }
  static void take(const JsonValue& json, std::string& out) { out = json.text(); }
  static void take(const JsonValue& json, Bytes& out) { out = json.hex(); }
  static void take(const JsonValue& json, std::vector<int>& out) { out = json.int32s(); }
  static void take(const JsonValue& json, std::vector<Word>& out) { out = json.words(); }
  static void take(const JsonValue& json, std::uint8_t& out) {
    out = static_cast<std::uint8_t>(json.integer(0, 255));
  }
  static void take(const JsonValue& json, std::optional<Bytes>& out) {
    if (!json.is_null()) out = json.hex();
  }
  static void take(const JsonValue& json, Width& out) {
    out = width_of(static_cast<int>(json.integer(Width::MinBits, Width::MaxBits)));
  }
  static void take(const JsonValue& json, Axes& out) {
    out = *Axes::Of(static_cast<int>(json.integer(1, Axes::kAll)));
  }
  static void take(const JsonValue& json, Lanes& out) {
    const Result<Lanes> lanes = parse_lanes(json.text());
    if (!lanes) json.reject("up to 256 lanes, such as \"16o 2\"");
    out = *lanes;
  }
  template <std::size_t Count>
  static void take(const JsonValue& json, std::array<FloatBits, Count>& out) {
    const std::vector<JsonValue> items = json.items();
    if (items.size() != Count) json.reject(fmt::format("{} floats, not {}", Count, items.size()));
    for (std::size_t i = 0; i < Count; ++i) {
      const Bytes bytes = items[i].hex();
      if (bytes.size() != 4) items[i].reject("8 hex digits");
      for (const std::uint8_t byte : bytes) out[i].bits = out[i].bits << 8 | byte;
    }
  }
  static void take(const JsonValue& json, Digest& out) {
    const Bytes digest = json.hex();
    if (digest.size() != 8) json.reject("16 hex digits");
    for (const std::uint8_t byte : digest) out.value = out.value << 8 | byte;
  }

  template <std::size_t Count>
  static void take(const JsonValue& json, std::array<Word, Count>& out) {
    const std::vector<Word> words = json.words();
    if (words.size() != Count) json.reject(fmt::format("{} words, not {}", Count, words.size()));
    std::copy(words.begin(), words.end(), out.begin());
  }
  template <class Item>
  static void take(const JsonValue& json, std::vector<Item>& out) {
    const std::vector<JsonValue> items = json.items();
    out.resize(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) take(items[i], out[i]);
  }
  template <class T>
  static void take(const JsonValue& json, T& out) {
    if constexpr (requires { names_of(out); }) {
      const auto names = names_of(out);
      const auto found = std::find(names.begin(), names.end(), json.text());
      if (found == names.end()) json.reject(fmt::format("one of {}", join(names, ", ")));
      out = static_cast<T>(found - names.begin());
    } else {
      out = members<T>(json);
    }
  }

  const JsonValue& object_;
};

// Some adapters write `true` for the text.
std::string reason_in(const JsonValue& json) {
  return json.compact() == "true" ? "" : json.text().substr(0, 1000);
}

}  // namespace

RequestId read_id(const JsonValue& message) {
  const std::optional<JsonValue> id = message.find("id");
  if (!id) return std::nullopt;
  return id->integer(INT64_MIN, INT64_MAX);
}

std::optional<Request> read_request(const JsonValue& json) {
  const std::optional<Op> op = Op::find(json["op"].text());
  if (!op) return std::nullopt;
  json.require_distinct_keys();
  if (op == Op("table") && json.find("uniform").has_value() == json.find("widths").has_value())
    throw InputError("`table` takes either `widths` or `uniform`");
  Request request = blank_request(*op).visit(
      [&]<class T>(const T& /*blank*/) { return Request(Taker::members<T>(json)); });
  require_valid(request);
  return request;
}

Reply read_reply(const JsonValue& json, Op op) {
  try {
    json.require_distinct_keys();
    if (const auto error = json.find("error")) return {Status::error, reason_in(*error)};
    if (const auto flag = json.find("unsupported"); flag && flag->boolean())
      return Status::unsupported;
    if (const auto why = json.find("refused")) return {Status::refused, reason_in(*why)};
    return blank_request(op).visit([&]<class T>(const T& /*blank*/) {
      return Reply(Taker::members<typename T::Result>(json));
    });
  } catch (const InputError& error) {
    return {Status::broken, fmt::format("malformed reply: {}", error.what())};
  }
}

}  // namespace posewire::suite
