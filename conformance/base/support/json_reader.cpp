#include "support/json_reader.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

using Element = simdjson::dom::element;

struct JsonAccess {
  static Element element(const JsonValue& value) { return std::bit_cast<Element>(value.element_); }

  static JsonValue wrap(Element element, std::string_view name,
                        std::optional<std::size_t> index = std::nullopt) {
    JsonValue value;
    value.element_ = std::bit_cast<decltype(value.element_)>(element);
    value.name_ = name;
    value.index_ = index;
    return value;
  }

  template <class T>
  static T as(const JsonValue& value, std::string_view wanted) {
    T content{};
    if (element(value).get(content) != simdjson::SUCCESS) value.reject(wanted);
    return content;
  }

  template <class Convert>
  static auto each(const JsonValue& value, Convert convert) {
    const auto array = as<simdjson::dom::array>(value, "an array");
    std::vector<decltype(convert(value))> items;
    items.reserve(array.size());
    for (const Element item : array)
      items.push_back(convert(wrap(item, value.name_, items.size())));
    return items;
  }
};

bool JsonValue::is_null() const { return JsonAccess::element(*this).is_null(); }
bool JsonValue::is_object() const { return JsonAccess::element(*this).is_object(); }
bool JsonValue::is_array() const { return JsonAccess::element(*this).is_array(); }

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  for (const auto member : JsonAccess::as<simdjson::dom::object>(*this, "an object")) {
    if (member.key != key) continue;
    if (member.value.is_null()) break;
    return JsonAccess::wrap(member.value, member.key);
  }
  return std::nullopt;
}

JsonValue JsonValue::operator[](std::string_view key) const {
  const std::optional<JsonValue> member = find(key);
  if (!member) throw InputError(fmt::format("`{}` is missing", key));
  return *member;
}

std::vector<std::pair<std::string_view, JsonValue>> JsonValue::members() const {
  std::vector<std::pair<std::string_view, JsonValue>> found;
  for (const auto member : JsonAccess::as<simdjson::dom::object>(*this, "an object")) {
    found.emplace_back(member.key, JsonAccess::wrap(member.value, member.key));
  }
  return found;
}

std::vector<JsonValue> JsonValue::items() const {
  return JsonAccess::each(*this, [](const JsonValue& item) { return item; });
}

std::int64_t JsonValue::integer(std::int64_t least, std::int64_t most) const {
  const Element element = JsonAccess::element(*this);
  std::int64_t number = 0;
  bool whole = element.get(number) == simdjson::SUCCESS;
  if (!whole && element.is_double()) {  // Lua and others write 8 as 8.0
    const double inexact = real();
    whole = std::abs(inexact) <= 0x1p53 && inexact == std::floor(inexact);
    if (whole) number = static_cast<std::int64_t>(inexact);
  }
  if (!whole || number < least || number > most) {
    reject(fmt::format("an integer from {} to {}", least, most));
  }
  return number;
}

double JsonValue::real() const { return JsonAccess::as<double>(*this, "a number"); }
bool JsonValue::boolean() const { return JsonAccess::as<bool>(*this, "true or false"); }

std::string JsonValue::text() const {
  return std::string(JsonAccess::as<std::string_view>(*this, "a string"));
}

Bytes JsonValue::hex() const {
  constexpr std::string_view kWanted = "a string of hex digit pairs";
  std::optional<Bytes> bytes = from_hex(JsonAccess::as<std::string_view>(*this, kWanted));
  if (!bytes) reject(kWanted);
  return std::move(*bytes);
}

std::vector<Word> JsonValue::words() const {
  return JsonAccess::each(*this, [](const JsonValue& item) { return item.word(); });
}

std::vector<int> JsonValue::int32s() const {
  return JsonAccess::each(*this, [](const JsonValue& item) { return item.int32(); });
}

std::vector<std::string> JsonValue::texts() const {
  return JsonAccess::each(*this, [](const JsonValue& item) { return item.text(); });
}

void JsonValue::require_distinct_keys() const {
  const auto visit = [](const auto& self, Element element) -> void {
    if (simdjson::dom::array array; element.get(array) == simdjson::SUCCESS) {
      for (const Element item : array) {
        if (item.is_object() || item.is_array()) self(self, item);
      }
    } else if (simdjson::dom::object object; element.get(object) == simdjson::SUCCESS) {
      std::vector<std::string_view> keys;
      for (const auto member : object) {
        keys.push_back(member.key);
        self(self, member.value);
      }
      std::sort(keys.begin(), keys.end());
      if (const auto twice = std::adjacent_find(keys.begin(), keys.end()); twice != keys.end())
        throw InputError(fmt::format("an object has the key `{}` twice", excerpt(*twice)));
    }
  };
  visit(visit, JsonAccess::element(*this));
}

std::string JsonValue::compact() const { return simdjson::to_string(JsonAccess::element(*this)); }

void JsonValue::reject(std::string_view wanted) const {
  std::string place = name_.empty() ? "the JSON" : fmt::format("`{}`", excerpt(name_));
  if (index_) place = fmt::format("item {} of {}", *index_, place);
  throw InputError(fmt::format("{} must be {}, but is {}", place, wanted, excerpt(compact(), 60)));
}

struct JsonParser::State {
  simdjson::dom::parser parser;
  std::string padded;
};

JsonParser::JsonParser() : state_(std::make_unique<State>()) {
  if (state_->parser.allocate(4096, kMaxJsonDepth + 1) != simdjson::SUCCESS) throw std::bad_alloc();
}
JsonParser::~JsonParser() = default;

JsonValue JsonParser::parse(std::string_view json) {
  state_->padded.assign(json).append(simdjson::SIMDJSON_PADDING, ' ');
  Element root;
  const auto error = state_->parser.parse(state_->padded.data(), json.size(), false).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) {
    throw InputError(fmt::format("JSON nested deeper than the limit of {}", kMaxJsonDepth));
  }
  if (error != simdjson::SUCCESS) {
    throw InputError(fmt::format("not {}: {}", error == simdjson::UTF8_ERROR ? "UTF-8" : "JSON",
                                 in_quotes(json)));
  }
  return JsonAccess::wrap(root, {});
}

}  // namespace posewire::suite
