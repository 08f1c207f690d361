#include "protocol/to_json.hpp"

#include <fmt/format.h>

#include "protocol/operations.hpp"

namespace posewire::suite {
namespace {

// put() writes a value; spread() writes members of the object that is open.

template <class Scalar>
void put(JsonWriter& json, const Scalar& value) {
  json.value(value);
}
void put(JsonWriter& json, Width width) { json.value(width.bits()); }
void put(JsonWriter& json, const Bytes& bytes) { json.hex(bytes); }
void put(JsonWriter& json, const QuaternionBits& rotation) { json.array(rotation); }
void put(JsonWriter& json, const std::optional<Bytes>& bytes) {
  bytes ? json.hex(*bytes) : json.raw("null");
}

void spread(JsonWriter& json, const Pose& pose) {
  json.member("count", pose.count).key("packed").array(pose.packed);
}

void spread(JsonWriter& json, const TableSpelling& spelling) {
  spelling.uniform ? json.member("uniform", *spelling.uniform)
                   : json.key("widths").array(spelling.widths);
}

void spread(JsonWriter& json, const Sweep& sweep) {
  json.member("of", name_of(sweep.of));
  if (sweep.width != 0) json.member("width", sweep.width);
  json.member("start", sweep.start).member("count", sweep.count);
}

void spread(JsonWriter& json, const SweepDigest& digest) {
  json.member("xxh3", fmt::format("{:016x}", digest.xxh3));
}

void put(JsonWriter& json, const TypeEntry& type) {
  json.begin_object();
  type.widths ? json.key("widths").array(*type.widths) : json.member("name", type.name);
  json.end_object();
}

void put_poses(JsonWriter& json, const std::vector<EntityPose>& poses) {
  json.key("poses").begin_array();
  for (const EntityPose& held : poses) {
    spread(json.begin_object().member("entity", held.entity), held.pose);
    json.end_object();
  }
  json.end_array();
}

void put(JsonWriter& json, const SendStep& step) {
  json.begin_object().member("tick", step.tick).key("acks").array(step.acks);
  put_poses(json, step.poses);
  json.end_object();
}

void put(JsonWriter& json, const ReceiveStep& step) {
  json.begin_object().member("outcome", kStepOutcomeNames[index_of(step.outcome)]);
  if (step.outcome != StepOutcome::refused) put_poses(json, step.poses);
  json.end_object();
}

template <class Item>
void put(JsonWriter& json, const std::vector<Item>& items) {
  json.begin_array();
  for (const Item& item : items) put(json, item);
  json.end_array();
}

template <class Message, class Field>
void put_fields(JsonWriter& json, const Message& message, const std::vector<Field>& fields) {
  for (const Field& field : fields) {
    std::visit(
        [&](auto member) {
          if constexpr (requires { spread(json, message.*member); }) {
            spread(json, message.*member);
          } else {
            put(json.key(field.key), message.*member);
          }
        },
        field.member);
  }
}

}  // namespace

void write_request(JsonWriter& json, const Request& request, RequestId id) {
  json.begin_object();
  if (id) json.member("id", *id);
  json.member("op", name_of(request.op));
  put_fields(json, request, operation(request.op).request);
  json.end_object();
}

void write_reply(JsonWriter& json, Op op, const Reply& reply, RequestId id) {
  json.begin_object();
  if (id) json.member("id", *id);
  if (reply.ok()) {
    put_fields(json, reply, operation(op).result);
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

std::string reply_json(Op op, const Reply& reply, RequestId id) {
  std::string text;
  JsonWriter json(text);
  write_reply(json, op, reply, id);
  return text;
}

std::string recording_line(const Request& request, const Reply& reply) {
  return fmt::format("{{\"request\":{},\"reply\":{}}}\n", request_json(request),
                     reply_json(request.op, reply));
}

}  // namespace posewire::suite
