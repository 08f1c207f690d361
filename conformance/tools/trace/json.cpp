#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "support/json_writer.hpp"
#include "trace/reports.hpp"
#include "trace/verdict.hpp"
#include "trace/wording.hpp"

namespace posewire::suite {
namespace {

Bytes padded_record(const Lanes& lanes, const Values& values) {
  BitWriter writer;
  write_values(writer, lanes, values);
  return writer.bytes();
}

void write_float(JsonWriter& json, float value) {
  json.value(fmt::format("{:08x}", std::bit_cast<Word>(value)));
}

// What a mask leaves out never travels, so it is null.
void write_transform(JsonWriter& json, Axes axes, const Values& values) {
  const Transform transform = to_transform(axes, values);
  json.key("position").begin_array();
  for (int axis = 0; axis < 3; ++axis) {
    if (axes.has_position(axis)) write_float(json, transform.position[axis]);
    if (!axes.has_position(axis)) json.raw("null");
  }
  json.end_array().key("rotation");
  if (axes.has_rotation()) {
    json.begin_array();
    for (const float component : transform.rotation) write_float(json, component);
    json.end_array();
  } else {
    json.raw("null");
  }
  json.member("teleports", transform.teleports);
}

void write_state(JsonWriter& json, const TracedConnection& connection, const GameTypes& types) {
  json.key("state").begin_array();
  std::optional<Entity> open;
  for (const auto& [key, values] : connection.state) {
    if (open && open != key.first) json.end_object();
    if (open != key.first) json.begin_object().member("entity", key.first);
    open = key.first;
    const GameType& type = types.by_index[key.second];
    json.key(type.name).begin_object().key("record").hex(padded_record(type.lanes, values));
    if (type.axes) write_transform(json, *type.axes, values);
    if (type.table) {
      Record record{};
      std::ranges::copy(values, record.begin());
      const Pose pose = to_pose(*type.table, record);
      json.member("count", pose.count).key("packed").array(pose.packed);
    }
    json.end_object();
  }
  if (open) json.end_object();
  json.end_array();
}

void write_counts(JsonWriter& json, const SnapshotCounts& counts) {
  json.member("snapshots", counts.snapshots()).member("applied", counts.applied);
  json.member("stale", counts.stale).member("refused", counts.refused);
  json.member("removals", counts.removals).member("acknowledgements", counts.acknowledgements);
}

void write_cost(JsonWriter& json, const RecordCost& cost) {
  json.member("records", cost.records()).member("whole", cost.whole);
  json.member("delta", cost.delta).member("bits", cost.bits());
}

void write_content_hash(JsonWriter& json, const std::optional<std::uint64_t>& hash) {
  json.key("content_hash");
  if (hash) json.value(fmt::format("{:016x}", *hash));
  if (!hash) json.raw("null");
}

void write_totals(JsonWriter& json, const Traced& traced) {
  SnapshotCounts counts;
  std::map<std::string, RecordCost> costs;
  std::optional<std::uint64_t> hash;
  bool hashes_differ = false;
  for (const TracedConnection& connection : traced.connections) {
    counts.add(connection.counts);
    for (const auto& [index, type] : connection.types)
      costs[traced.types.by_index[index].name].add(type.cost);
    if (!hash) hash = connection.content_hash;
    hashes_differ = hashes_differ || (connection.content_hash && connection.content_hash != hash);
  }
  json.key("totals").begin_object();
  write_counts(json, counts);
  write_content_hash(json, hashes_differ ? std::nullopt : hash);
  json.member("manifest_hash", traced.types.manifest_hash).key("types").begin_object();
  for (const auto& [name, cost] : costs) {
    write_cost(json.key(name).begin_object(), cost);
    json.end_object();
  }
  json.end_object();
  if (traced.connections.size() == 1) write_state(json, traced.connections[0], traced.types);
  json.end_object();
}

void write_spending(JsonWriter& json, const TracedConnection& connection, const GameTypes& types) {
  const auto write_rate = [&](const RecordCost& cost) {
    write_cost(json, cost);
    json.member("whole_bits", cost.whole_bits).member("delta_bits", cost.delta_bits);
    json.member("bits_per_second", connection.per_second(cost.bits()));
  };
  json.new_line().member("interval_seconds", connection.interval).key("types").begin_object();
  for (const auto& [index, type] : connection.types) {
    json.new_line().key(types.by_index[index].name).begin_object();
    write_rate(type.cost);
    json.key("bits_by_interval").array(type.bits_by_interval).key("lanes").begin_array();
    for (std::size_t lane = 0; lane < type.lane_bits.size(); ++lane) {
      json.begin_object().member("name", types.by_index[index].name_of_lane(lane));
      json.member("bits", type.lane_bits[lane]);
      json.member("bits_per_second", connection.per_second(type.lane_bits[lane]));
      json.member("changes", type.lane_sent[lane] - type.cost.whole).end_object();
    }
    json.end_array().end_object();
  }
  const auto start_entity = [&](RecordKey key, const EntityCost& seen) {
    json.new_line().begin_object().member("entity", key.first);
    json.member("type", types.by_index[key.second].name);
    json.member("longest_wait", seen.longest_wait).member("greatest_age", seen.greatest_age);
  };
  json.end_object().new_line().key("entities").begin_array();
  for (const auto& [key, seen] : connection.entities) {
    start_entity(key, seen);
    write_rate(seen.cost);
    json.end_object();
  }
  json.end_array().new_line().member("unlisted_entity_bits",
                                     connection.unlisted_entities.cost.bits());
  json.key("starving").begin_array();
  for (const Starving& starving : connection.starving) {
    start_entity(starving.key, starving.seen);
    json.member("records", starving.seen.cost.records()).end_object();
  }
  json.end_array();
}

void write_findings(JsonWriter& json, const TracedConnection& connection, const GameTypes& types) {
  json.new_line().key("refusals").begin_array();
  for (const Refusal& refusal : connection.refusals) {
    json.new_line().begin_object().member("packet", refusal.packet);
    if (refusal.tick) json.member("tick", *refusal.tick);
    json.member("rule", refusal.rule_id()).member("reason", refusal.reason).end_object();
  }
  json.end_array().new_line().key("broken_rules").begin_array();
  for (const SenderFault& fault : connection.faults) {
    json.new_line().begin_object().member("rule", fault.rule.id()).member("binding", fault.binding);
    json.member("count", fault.count).member("packet", fault.first_packet);
    if (fault.cause) json.member("cause", fault.cause->id());
    json.member("reason", fault.first_case).end_object();
  }
  json.end_array().new_line().key("jumps").begin_array();
  for (const Jump& jump : connection.jumps) {
    json.new_line().begin_object().member("entity", jump.entity).member("slot", jump.slot);
    const std::vector<std::string>& joints = types.by_index[jump.wire_index].joints;
    if (jump.slot < std::ssize(joints)) json.member("joint", joints[jump.slot]);
    json.member("degrees", jump.degrees)
        .member("ticks", jump.ticks)
        .member("packet", jump.packet)
        .end_object();
  }
  json.end_array().key("stopped_at").begin_object();
  for (const auto& [index, stops] : connection.stops_by_unknown_type)
    json.member(types.by_index[index].name, stops);
  json.end_object();
}

void write_connection(JsonWriter& json, const TracedConnection& connection,
                      const GameTypes& types) {
  json.new_line().begin_object().member("connection", connection.number);
  json.member("server", connection.server.text()).member("client", connection.client.text());
  json.member("first_packet", connection.first_packet).member("seconds", connection.seconds());
  json.member("from_its_start", connection.from_its_start);
  if (connection.resumes) json.member("resumes", *connection.resumes);
  if (connection.rejection) json.member("rejected", *connection.rejection);
  write_content_hash(json, connection.content_hash);
  json.member("hash_disagrees", connection.hash_disagrees);
  if (connection.agreeing_edit) {
    json.key("would_agree").begin_object().key("with").array(connection.agreeing_edit->with);
    json.key("without").array(connection.agreeing_edit->without).end_object();
  }
  json.member("registry_in_doubt", connection.registry_in_doubt).new_line();

  const SnapshotCounts& counts = connection.counts;
  write_counts(json, counts);
  json.member("misread", counts.misread).member("partly_read", counts.partly_read);
  json.member("records_not_rebuilt", counts.not_rebuilt).member("fragmented", counts.fragmented);
  json.member("bytes", counts.bytes).member("largest_snapshot", connection.largest_snapshot);
  json.member("bits_per_second", connection.per_second(8 * counts.bytes));
  json.member("budget", connection.budget).member("full", counts.full).new_line();
  for (const auto& [name, datagrams] : {std::pair("from_server", connection.from_server),
                                        std::pair("from_client", connection.from_client)}) {
    json.key(name).begin_object().member("arrived", datagrams.arrived);
    json.member("missing", datagrams.missing).member("repeated", datagrams.repeated).end_object();
  }
  json.key("deltas_by_distance").array(connection.distances);
  write_spending(json, connection, types);
  write_findings(json, connection, types);
  write_state(json.new_line(), connection, types);
  json.end_object();
}

void write_receiver(JsonWriter& json, const ReceiverOutcome& receiver) {
  json.new_line().key("receiver").begin_object().member("codec", receiver.codec);
  json.member("poses_alone", receiver.poses_alone).member("agreed", receiver.agreed);
  json.member("poses", receiver.poses.records).member("poses_in_floats", receiver.poses.in_floats);
  json.member("transforms", receiver.transforms.records)
      .member("transforms_in_floats", receiver.transforms.in_floats);
  if (const auto& difference = receiver.difference) {
    json.key("difference").begin_object().member("connection", difference->connection);
    json.member("packet", difference->packet).member("rule", difference->rule.value().id());
    if (difference->entity) json.member("entity", *difference->entity);
    json.member("recording", difference->saved_as)
        .key("lines")
        .array(difference->lines)
        .end_object();
  }
  json.end_object();
}

void write_entries(JsonWriter& json, const ParsedSnapshot& snapshot, const GameTypes& types,
                   bool trusted) {
  json.key("removals").array(snapshot.removals);
  if (snapshot.ending == SnapshotEnd::unknown_type) {
    json.member("stopped_at", types.by_index[snapshot.unknown_type].name);
  } else if (trusted && std::ranges::all_of(snapshot.entries, &ParsedEntry::rebuilt)) {
    Word digest = 2166136261U;  // FNV-1a
    for (const ParsedEntry& entry : snapshot.entries) {
      const Lanes& lanes = types.by_index[entry.wire_index].lanes;
      for (const std::uint8_t byte : padded_record(lanes, snapshot.values_of(entry)))
        digest = (digest ^ byte) * 16777619U;
    }
    json.member("digest", digest);
  }
  json.key("records").begin_array();
  for (const ParsedEntry& entry : snapshot.entries) {
    json.begin_object().member("entity", entry.entity);
    json.member("type", types.by_index[entry.wire_index].name).member("delta", entry.is_delta());
    json.member("bits", entry.bits).member("captured", entry.captured);
    if (entry.is_delta()) json.member("baseline", entry.baseline());
    json.end_object();
  }
  json.end_array();
}

}  // namespace

std::string trace_json(const Traced& traced) {
  std::string text;
  JsonWriter json(text);
  json.begin_object().member("capture", traced.capture).member("failed", traced.failed());
  const TraceVerdict verdict = verdict_of(traced);
  json.member("verdict", verdict.code).member("summary", verdict.sentence);
  if (traced.entity) json.member("entity", *traced.entity);
  json.member("packets", traced.packets).member("packets_cut_short", traced.packets_cut_short);
  json.member("ends_inside_a_packet", traced.ends_inside_a_packet);
  json.key("unread").begin_object();
  for (const auto& [kind, count] : traced.unread) json.member(kind, count);
  json.end_object().new_line().key("warnings").begin_array();
  for (const Remark& remark : opening_remarks(traced)) json.value(remark.text);
  write_totals(json.end_array().new_line(), traced);
  if (traced.receiver) write_receiver(json, *traced.receiver);
  json.new_line().key("connections").begin_array();
  for (const TracedConnection& connection : traced.connections)
    write_connection(json, connection, traced.types);
  json.end_array().end_object();
  return text + '\n';
}

void SnapshotLog::on_snapshot(const Delivered& delivered) {
  FollowedSnapshot snapshot = delivered.snapshot;
  ParsedSnapshot narrowed;
  if (options_.entity && snapshot.parsed != nullptr) {
    narrowed = *std::exchange(snapshot.parsed, &narrowed);
    std::erase_if(narrowed.removals, [&](Entity each) { return !options_.concerns(each); });
    std::erase_if(narrowed.entries,
                  [&](const ParsedEntry& each) { return !options_.concerns(each.entity); });
  }
  std::string line;
  JsonWriter json(line);
  json.begin_object().member("connection", delivered.connection.number);
  json.member("packet", snapshot.packet);
  if (snapshot.tick) json.member("tick", *snapshot.tick);
  json.member("bytes", snapshot.bytes.size()).member("outcome", name_of(snapshot.outcome));
  if (snapshot.outcome == FollowedSnapshot::Outcome::refused)
    json.member("rule", snapshot.refusal.rule_id()).member("reason", snapshot.refusal.reason);
  if (snapshot.parsed != nullptr)
    write_entries(json, *snapshot.parsed, types_, delivered.connection.lanes_are_trusted());
  json.end_object();
  write_(line + '\n');
}

void SnapshotLog::finish(const Traced& traced) {
  std::string line;
  JsonWriter json(line);
  write_totals(json.begin_object(), traced);
  json.end_object();
  write_(line + '\n');
}

}  // namespace posewire::suite
