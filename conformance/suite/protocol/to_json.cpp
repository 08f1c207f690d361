#include "protocol/to_json.hpp"

#include <fmt/format.h>

#include <concepts>

namespace posewire::suite {
namespace {

class Putter {
 public:
  explicit Putter(JsonWriter& json) : json_(json) {}

  template <class T>
  void members(const T& object) const {
    T::fields(object, *this);
  }
  void operator()(std::string_view key, const auto& value) const {
    json_.key(key);
    put(value);
  }
  template <class T>
  void operator()(std::string_view key, const std::optional<T>& value) const {
    if (value) (*this)(key, *value);
  }

 private:
  void put(Width width) const { json_.value(width.bits()); }
  void put(Axes axes) const { json_.value(axes.mask()); }
  void put(const Lanes& lanes) const { json_.value(lanes_text(lanes)); }
  void put(FloatBits value) const { json_.value(fmt::format("{:08x}", value.bits)); }
  void put(Digest digest) const { json_.value(fmt::format("{:016x}", digest.value)); }
  void put(const Bytes& bytes) const { json_.hex(bytes); }
  void put(const std::string& text) const { json_.value(text); }
  void put(const std::optional<Bytes>& bytes) const {
    bytes ? json_.hex(*bytes) : json_.raw("null");
  }

  template <class T>
  void put(const T& value) const {
    if constexpr (std::integral<T>) {
      json_.value(value);
    } else if constexpr (requires { names_of(value); }) {
      json_.value(name_of(value));
    } else if constexpr (requires { value.begin(); }) {
      json_.begin_array();
      for (const auto& item : value) put(item);
      json_.end_array();
    } else {
      json_.begin_object();
      members(value);
      json_.end_object();
    }
  }

  JsonWriter& json_;
};

}  // namespace

void write_request(JsonWriter& json, const Request& request, RequestId id) {
  json.begin_object();
  if (id) json.member("id", *id);
  json.member("op", request.op().name());
  request.visit([&](const auto& asked) { Putter(json).members(asked); });
  json.end_object();
}

void write_reply(JsonWriter& json, const Reply& reply, RequestId id) {
  json.begin_object();
  if (id) json.member("id", *id);
  if (reply.ok()) {
    reply.visit([&](const auto& result) { Putter(json).members(result); });
  } else if (reply.status == Status::unsupported) {
    json.member("unsupported", true);
  } else {
    json.member(reply.status == Status::refused ? "refused" : "error", reply.why);
  }
  json.end_object();
}

std::string request_json(const Request& request, RequestId id) {
  std::string text;
  JsonWriter json(text);
  write_request(json, request, id);
  return text;
}

std::string reply_json(const Reply& reply, RequestId id) {
  std::string text;
  JsonWriter json(text);
  write_reply(json, reply, id);
  return text;
}

std::string recording_line(const Request& request, const Reply& reply) {
  return fmt::format("{{\"request\":{},\"reply\":{}}}\n", request_json(request), reply_json(reply));
}

}  // namespace posewire::suite
