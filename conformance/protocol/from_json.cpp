#include "protocol/from_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "protocol/operations.hpp"
#include "protocol/sweep.hpp"

namespace posewire::suite {
namespace {

// take() reads a value; gather() reads members of an object.

void take(const JsonValue& json, int& out) { out = json.int32(); }
void take(const JsonValue& json, Word& out) { out = json.word(); }
void take(const JsonValue& json, bool& out) { out = json.boolean(); }
void take(const JsonValue& json, std::string& out) { out = json.text(); }
void take(const JsonValue& json, Bytes& out) { out = json.hex(); }
void take(const JsonValue& json, std::vector<int>& out) { out = json.int32s(); }
void take(const JsonValue& json, std::vector<Word>& out) { out = json.words(); }
void take(const JsonValue& json, std::optional<Bytes>& out) {
  if (!json.is_null()) out = json.hex();
}
void take(const JsonValue& json, Width& out) {
  out = width_of(static_cast<int>(json.integer(Width::MinBits, Width::MaxBits)));
}

template <std::size_t Count>
void take(const JsonValue& json, std::array<Word, Count>& out) {
  const std::vector<Word> words = json.words();
  if (words.size() != Count) json.reject(fmt::format("{} words, not {}", Count, words.size()));
  std::copy(words.begin(), words.end(), out.begin());
}

void gather(const JsonValue& json, Pose& out) {
  out.count = static_cast<std::uint8_t>(json["count"].integer(0, 255));
  take(json["packed"], out.packed);
}

void gather(const JsonValue& json, TableSpelling& out) {
  const std::optional<JsonValue> uniform = json.find("uniform");
  if (uniform.has_value() == json.find("widths").has_value()) {
    throw InputError("`table` takes either `widths` or `uniform`");
  }
  if (uniform) {
    out.uniform = uniform->int32();
  } else {
    out.widths = json["widths"].int32s();
  }
}

void gather(const JsonValue& json, Sweep& out) {
  const std::optional<Op> of = find_op(json["of"].text());
  if (of == Op::narrow || of == Op::widen) {
    out.width = static_cast<int>(json["width"].integer(Width::MinBits, Width::MaxBits));
  } else if (of != Op::pack && of != Op::unpack) {
    json["of"].reject("narrow, widen, pack or unpack");
  }
  out.of = *of;
  out.start = json["start"].word();
  const std::int64_t inputs_left = (std::int64_t{1} << 32) - out.start;
  out.count = static_cast<Word>(
      json["count"].integer(0, std::min<std::int64_t>(kMaxSweepCount, inputs_left)));
}

void gather(const JsonValue& json, SweepDigest& out) {
  if (const std::optional<JsonValue> raw = json.find("raw")) {
    out.raw_bytes = raw->natural();
    return;
  }
  const Bytes digest = json["xxh3"].hex();
  if (digest.size() != 8) json["xxh3"].reject("16 hex digits");
  for (const std::uint8_t byte : digest) out.xxh3 = out.xxh3 << 8 | byte;
}

void take(const JsonValue& json, TypeEntry& out) {
  if (const std::optional<JsonValue> widths = json.find("widths")) {
    out.widths = widths->int32s();
  } else {
    out.name = json["name"].text();
  }
}

std::vector<EntityPose> take_poses(const JsonValue& step) {
  std::vector<EntityPose> poses;
  for (const JsonValue& item : step["poses"].items()) {
    poses.push_back({item["entity"].word(), {}});
    gather(item, poses.back().pose);
  }
  return poses;
}

void take(const JsonValue& json, SendStep& out) {
  out.tick = json["tick"].word();
  out.acks = json["acks"].words();
  out.poses = take_poses(json);
}

void take(const JsonValue& json, ReceiveStep& out) {
  const auto* found =
      std::find(kStepOutcomeNames.begin(), kStepOutcomeNames.end(), json["outcome"].text());
  if (found == kStepOutcomeNames.end()) json["outcome"].reject("applied, stale or refused");
  out.outcome = static_cast<StepOutcome>(found - kStepOutcomeNames.begin());
  if (out.outcome != StepOutcome::refused) out.poses = take_poses(json);
}

template <class Item>
void take(const JsonValue& json, std::vector<Item>& out) {
  for (const JsonValue& item : json.items()) take(item, out.emplace_back());
}

template <class Message, class Field>
void take_fields(const JsonValue& json, Message& message, const std::vector<Field>& fields) {
  for (const Field& field : fields) {
    std::visit(
        [&](auto member) {
          if constexpr (requires { gather(json, message.*member); }) {
            gather(json, message.*member);
          } else {
            take(json[field.key], message.*member);
          }
        },
        field.member);
  }
}

void require_table(const Widths& widths) {
  const Result<Table> table = Table::For(widths);
  if (!table) {
    throw InputError(fmt::format("`widths` is no table ({}: {}); only `table` takes such a list",
                                 table.error().field, table.error().reason));
  }
}

void require_script(const std::vector<SendStep>& steps) {
  std::set<Entity> live;
  std::set<Entity> seen;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const auto fail = [&](const std::string& cause) {
      throw InputError(fmt::format("step {}: {}", i, cause));
    };
    if (i > 0 && steps[i].tick != steps[i - 1].tick + 1) fail("its tick is not one after the last");
    std::set<Entity> now;
    for (const EntityPose& each : steps[i].poses) {
      if (each.entity == 0) fail("entities must be above 0");
      if (!now.insert(each.entity).second) fail(fmt::format("entity {} is twice", each.entity));
      if (!seen.insert(each.entity).second && !live.contains(each.entity)) {
        fail(fmt::format("entity {} has gone and may not return", each.entity));
      }
    }
    live = std::move(now);
  }
}

void require_valid(const Request& request) {
  require_table(request.widths);
  for (const TypeEntry& type : request.types) {
    if (type.widths) require_table(*type.widths);
  }
  if (request.op != Op::receive && request.op != Op::send) return;
  if (!registry_of(connection_types(request))) {
    throw InputError("`names` and the pose replicator must all have different ids");
  }
  if (request.steps.size() + request.snapshots.size() > kMaxScriptSteps) {
    throw InputError(fmt::format("more steps than the limit of {}", kMaxScriptSteps));
  }
  require_script(request.steps);
}

std::string reason_in(const JsonValue& json) { return json.text().substr(0, 1000); }

}  // namespace

RequestId read_id(const JsonValue& message) {
  const std::optional<JsonValue> id = message.find("id");
  if (!id) return std::nullopt;
  return id->integer(INT64_MIN, INT64_MAX);
}

std::optional<Request> read_request(const JsonValue& json) {
  const std::optional<Op> op = find_op(json["op"].text());
  if (!op) return std::nullopt;
  json.require_distinct_keys();
  Request request{.op = *op};
  take_fields(json, request, operation(*op).request);
  require_valid(request);
  return request;
}

Reply read_reply(const JsonValue& json, Op op) {
  try {
    json.require_distinct_keys();
    if (const auto error = json.find("error")) return reply_with(Status::error, reason_in(*error));
    if (const auto flag = json.find("unsupported"); flag && flag->boolean()) {
      return reply_with(Status::unsupported);
    }
    if (const auto why = json.find("refused")) return reply_with(Status::refused, reason_in(*why));
    Reply reply;
    take_fields(json, reply, operation(op).result);
    return reply;
  } catch (const InputError& error) {
    return reply_with(Status::broken, fmt::format("malformed reply: {}", error.what()));
  }
}

}  // namespace posewire::suite
