#include "trace/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/escape.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

using Tone = Remark::Tone;

std::string share_of(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  return fmt::format("{:.1f} %", 100 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string mean_of(std::uint64_t sum, std::uint64_t count) {
  if (count == 0) return "-";
  return fmt::format("{:.1f}", static_cast<double>(sum) / static_cast<double>(count));
}

std::string rate_of(const TracedConnection& connection, std::uint64_t bits) {
  if (connection.seconds() <= 0) return "-";
  return with_commas(static_cast<std::uint64_t>(std::llround(connection.per_second(bits))));
}

std::string hash_remark(const TracedConnection& connection, const GameTypes& types) {
  std::string text = fmt::format(
      "The handshake's hash disagrees with the registry: the client of connection {} has the "
      "ManifestHash {}, and the registry's is {}. ",
      connection.number, hex_word(connection.claimed_hash()), hex_word(types.manifest_hash));
  if (!connection.agreeing_edit) {
    return text +
           "No standard table or mask would agree, nor any table one slot away. A type may be "
           "missing or misspelt. If the game "
           "makes its hash in another way, give --any-hash.";
  }
  const auto& [without, with, slot] = *connection.agreeing_edit;
  text += "It would agree ";
  if (!with.empty()) text += fmt::format("with {}", join(with, " and "));
  if (!without.empty()) {
    text += fmt::format("{} {}", with.empty() ? "without" : " in place of", join(without, " and "));
  }
  return text + (slot.empty() ? "" : ": its " + slot) + '.';
}

std::string loss_of(const DatagramCounts& counts) {
  if (counts.arrived == 0) return "none seen";
  return fmt::format("{} of {} missing ({}), {} repeated", with_commas(counts.missing),
                     counted(counts.arrived + counts.missing, "datagram"),
                     share_of(counts.missing, counts.arrived + counts.missing),
                     with_commas(counts.repeated));
}

std::string baselines_of(const TracedConnection& connection) {
  std::uint64_t deltas = 0;
  std::uint64_t ticks = 0;
  Word oldest = 0;
  for (Word distance = 1; distance <= kMaxDistance; ++distance) {
    deltas += connection.distances[distance - 1];
    ticks += distance * connection.distances[distance - 1];
    if (connection.distances[distance - 1] > 0) oldest = distance;
  }
  if (deltas == 0) return "no deltas";
  return fmt::format("{} ticks old on average, {} at most", mean_of(ticks, deltas), oldest);
}

std::string starving_remark(const Starving& starving, const GameTypes& types) {
  const std::string name = short_name(types.by_index[starving.key.second]);
  const EntityCost& seen = starving.seen;
  if (seen.greatest_age >= kStarvingWait) {
    return fmt::format("Entity {} starves: a {} was first sent {} ticks after its capture.",
                       starving.key.first, name, seen.greatest_age);
  }
  if (seen.cost.records() == 0) {
    return fmt::format(
        "Entity {} starves, unless it has no pose: snapshots were full, and none had a {} for it.",
        starving.key.first, name);
  }
  return fmt::format(
      "Entity {} starves, unless it is at rest: {} full snapshots in a row had no {} for it.",
      starving.key.first, with_commas(seen.longest_wait), name);
}

void remark_on_reading(std::vector<Remark>& remarks, const TracedConnection& connection,
                       const GameTypes& types) {
  const SnapshotCounts& counts = connection.counts;
  const auto add = [&](bool applies, Tone tone, const std::string& text) {
    if (applies) remarks.push_back({tone, text});
  };
  add(connection.registry_in_doubt, Tone::failure,
      fmt::format("{} failed to parse, or left data over. {} No pose is shown, the figures are in "
                  "doubt, and the sender is not judged.",
                  counted(counts.misread, "snapshot"),
                  connection.hash_disagrees ? "The registry is not this game's."
                  : connection.hash_agrees
                      ? "Either the lanes given for the game's own types are wrong, which no hash "
                        "shows, or the sender breaks SND-1."
                      : "Either the registry is not this game's, which only a handshake would "
                        "show, or the sender breaks SND-1."));
  add(connection.hash_disagrees && !connection.registry_in_doubt && counts.applied > 0,
      Tone::warning, "With the hash in doubt, no pose is shown.");
  add(connection.denial.has_value(), Tone::warning,
      fmt::format("The server denied the connection, with reason {}.",
                  connection.denial.value_or(0)));
  add(connection.rejection.has_value(), Tone::warning,
      fmt::format("The server rejected the client, with {}.",
                  rejection_text(connection.rejection.value_or(0))));
  add(connection.content_hash == std::uint64_t{0}, Tone::warning,
      "The content hash is 0, so the server admits a client with any table (NET-11).");
  std::vector<std::string> known;
  for (const BuiltInType& type : built_in_types()) known.emplace_back(type.name);
  for (const auto& [index, stops] : connection.stops_by_unknown_type) {
    const std::string& name = types.by_index[index].name;
    add(true, Tone::warning,
        fmt::format("Reading stopped in {} at {}, whose lanes are unknown. Give them after its "
                    "name in the registry{}",
                    counted(stops, "snapshot"), name, suggestion(name, known)));
  }
  add(!connection.content_hash, Tone::note,
      "The capture lacks this connection's handshake, so no hash vouches for the registry.");
  add(counts.not_rebuilt > 0, Tone::note,
      fmt::format("{} could not be rebuilt, for want of a baseline in the capture. Their bits are "
                  "counted.",
                  counted(counts.not_rebuilt, "record")));
  add(connection.baselines_in_doubt, Tone::note,
      "Some deltas seem wrongly written, but are not judged: the sender confuses its records, and "
      "may have meant baselines that the capture lacks. Mend SND-2 or SND-3 first.");
  add(counts.before_welcome > 0, Tone::note,
      fmt::format("The client ignores the {} before its welcome.",
                  counted(counts.before_welcome, "snapshot")));
  add(counts.acknowledgements == 0 && counts.applied > 0, Tone::note,
      "No acknowledgement was seen, so the rules that rest on them are not judged.");
  add(counts.fragmented > 0, Tone::note,
      fmt::format("{} had more than 1,186 bytes, and so took several datagrams; losing one loses "
                  "the snapshot.",
                  counted(counts.fragmented, "snapshot")));
}

}  // namespace

std::string short_name(const GameType& type) {
  return type.built_in ? type.name.substr(type.name.rfind('.') + 1) : type.name;
}

std::string unread_text(const UnreadPackets& unread) {
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : unread)
    kinds.push_back(fmt::format("{} of {}", counted(count, "packet"), kind));
  return listed(kinds, "and");
}

std::vector<Remark> opening_remarks(const Traced& traced) {
  std::vector<Remark> remarks;
  std::vector<std::optional<std::uint64_t>> told;
  for (const TracedConnection& each : traced.connections) {
    if (!each.hash_disagrees || std::ranges::count(told, each.content_hash) > 0) continue;
    told.push_back(each.content_hash);
    remarks.push_back({Tone::warning, hash_remark(each, traced.types)});
  }
  if (traced.packets_cut_short > 0) {
    remarks.push_back({Tone::warning, fmt::format("The snap length cut short {}, whose messages "
                                                  "are left out. Capture with `-s 0`.",
                                                  counted(traced.packets_cut_short, "packet"))});
  }
  if (!traced.unread.empty())
    remarks.push_back(
        {Tone::warning, "These could not be read: " + unread_text(traced.unread) + '.'});
  for (const std::string& warning : traced.warnings) remarks.push_back({Tone::warning, warning});
  if (traced.ends_inside_a_packet) {
    remarks.push_back({Tone::warning, fmt::format("The file is cut off in packet {}, its last.",
                                                  traced.packets + 1)});
  }
  if (traced.too_many_connections) {
    remarks.push_back({Tone::warning, fmt::format("Only the first {} connections were followed.",
                                                  with_commas(kMaxConnections))});
  }
  return remarks;
}

std::vector<std::string> receiver_account(const Traced& traced) {
  if (!traced.receiver) return {};
  const ReceiverOutcome& receiver = *traced.receiver;
  std::vector<std::string> lines;
  if (const auto& difference = receiver.difference) {
    lines = {fmt::format(
        "The receiver {} first differs from the reference {} packet {}, of connection {}.",
        in_quotes(receiver.codec), difference->is_first ? "at" : "at or before", difference->packet,
        difference->connection)};
    for (const std::string& line : difference->lines) lines.push_back("  " + printable(line));
    lines.push_back("  saved as a recording: " +
                    shell_command({"posewire", "replay", difference->saved_as}));
  } else {
    const auto tested = [](const ReceiverOutcome::Tested& each, std::string_view noun) {
      return fmt::format("{} ({} down to floats)", counted(each.records, noun),
                         with_commas(each.in_floats));
    };
    lines = {fmt::format("The receiver {} agrees with the reference on {}: {} and {}.",
                         in_quotes(receiver.codec), counted(receiver.agreed, "snapshot"),
                         tested(receiver.poses, "pose"), tested(receiver.transforms, "transform"))};
  }
  if (!receiver.has_receiver)
    lines.emplace_back(
        "It offers neither `mixed_receive` nor `receive`, so it got whole records alone.");
  if (receiver.poses_alone)
    lines.emplace_back("It does not offer `mixed_receive`, so `receive` got the poses alone.");
  return lines;
}

std::string heading_of(const TracedConnection& connection) {
  return fmt::format("Connection {}: server {}, client {}", connection.number,
                     connection.server.text(), connection.client.text());
}

std::vector<std::pair<std::string, std::string>> overview_of(const TracedConnection& connection) {
  const SnapshotCounts& counts = connection.counts;
  return {
      {"seen",
       fmt::format("for {:.2f} s from packet {}, {}{}", connection.seconds(),
                   connection.first_packet, connection.from_its_start ? "its start" : "in mid-game",
                   connection.resumes
                       ? fmt::format("; the player of connection {} returns", *connection.resumes)
                       : "")},
      {"content hash",
       !connection.content_hash
           ? "not seen"
           : fmt::format("{:016x}, which {} the registry's ManifestHash", *connection.content_hash,
                         connection.hash_agrees ? "holds" : "lacks")},
      {"snapshots",
       fmt::format("{}: {} applied, {} stale, {} refused; {}, {}", with_commas(counts.snapshots()),
                   with_commas(counts.applied), with_commas(counts.stale),
                   with_commas(counts.refused), counted(counts.removals, "removal"),
                   counted(counts.acknowledgements, "acknowledgement"))},
      {"size",
       fmt::format("{} bit/s; {} bytes on average, {} at most; {} full at a budget of {}",
                   rate_of(connection, 8 * counts.bytes), mean_of(counts.bytes, counts.snapshots()),
                   with_commas(connection.largest_snapshot), with_commas(counts.full),
                   with_commas(connection.budget))},
      {"loss to client", loss_of(connection.from_server)},
      {"loss to server", loss_of(connection.from_client)},
      {"baselines", baselines_of(connection)}};
}

std::vector<Remark> remarks_on(const TracedConnection& connection, const GameTypes& types,
                               std::size_t limit) {
  std::vector<Remark> remarks;
  for (const SenderFault& fault : connection.faults) {
    remarks.push_back(
        {fault.binding ? Tone::failure : Tone::warning,
         fmt::format("The sender {} {}, {}. First in packet {}: {}{}.",
                     fault.binding ? "breaks" : "misses, as the engine does,", fault.rule.id(),
                     counted(fault.count, "time"), fault.first_packet, fault.first_case,
                     fault.cause ? fmt::format(" ({})", fault.cause->id()) : "")});
  }
  remark_on_reading(remarks, connection, types);
  const auto add_rest = [&](std::uint64_t all, std::string_view noun) {
    if (all > limit) {
      remarks.push_back(
          {Tone::warning, fmt::format("And {}; see --json.", counted(all - limit, noun))});
    }
  };
  for (std::size_t i = 0; i < std::min(limit, connection.refusals.size()); ++i) {
    const Refusal& refusal = connection.refusals[i];
    remarks.push_back(
        {Tone::warning,
         fmt::format("The snapshot in packet {} is refused: {}{}.", refusal.packet, refusal.reason,
                     refusal.rule ? fmt::format(" ({})", refusal.rule_id()) : "")});
  }
  add_rest(connection.counts.refused, "more refusal");
  for (std::size_t i = 0; i < std::min(limit, connection.starving.size()); ++i)
    remarks.push_back({Tone::warning, starving_remark(connection.starving[i], types)});
  add_rest(connection.starving.size(), "more starving record");
  return remarks;
}

Figure types_figure(const TracedConnection& connection, const GameTypes& types) {
  Figure figure{"Bits by type",
                {{"type", "bit/s", "share", "whole", "bits each", "delta", "bits each"}}};
  std::vector<std::pair<Word, RecordCost>> costs;
  for (const auto& [index, type] : connection.types) costs.emplace_back(index, type.cost);
  sort_by_descending(costs, [](const auto& each) { return each.second.bits(); });
  for (const auto& [index, cost] : costs) {
    figure.rows.push_back({short_name(types.by_index[index]), rate_of(connection, cost.bits()),
                           share_of(cost.bits(), connection.cost().bits()), with_commas(cost.whole),
                           mean_of(cost.whole_bits, cost.whole), with_commas(cost.delta),
                           mean_of(cost.delta_bits, cost.delta)});
  }
  return figure;
}

Figure entities_figure(const TracedConnection& connection, const GameTypes& types,
                       std::size_t limit) {
  struct Row {
    Entity entity;
    RecordCost cost;
    Word dearest;
    std::uint64_t dearest_bits;
  };
  std::vector<Row> rows;
  for (const auto& [key, seen] : connection.entities) {
    if (rows.empty() || rows.back().entity != key.first) rows.push_back({key.first, {}, 0, 0});
    Row& row = rows.back();
    row.cost.add(seen.cost);
    if (seen.cost.bits() > row.dearest_bits)
      row = {row.entity, row.cost, key.second, seen.cost.bits()};
  }
  sort_by_descending(rows, [](const Row& row) { return row.cost.bits(); });
  Figure figure{rows.size() > limit ? fmt::format("Bits by entity: the {} dearest of {}", limit,
                                                  with_commas(rows.size()))
                                    : "Bits by entity",
                {{"entity", "bit/s", "share", "whole", "delta", "most of it"}}};
  for (std::size_t i = 0; i < std::min(limit, rows.size()); ++i) {
    const RecordCost& cost = rows[i].cost;
    figure.rows.push_back({std::to_string(rows[i].entity), rate_of(connection, cost.bits()),
                           share_of(cost.bits(), connection.cost().bits()), with_commas(cost.whole),
                           with_commas(cost.delta), short_name(types.by_index[rows[i].dearest])});
  }
  return figure;
}

Figure jumps_figure(const TracedConnection& connection, const GameTypes& types, std::size_t limit) {
  Figure figure{"Largest jumps between consecutive poses",
                {{"bone", "entity", "degrees", "over ticks", "packet"}}};
  for (const Jump& jump :
       std::span(connection.jumps).first(std::min(limit, connection.jumps.size()))) {
    figure.rows.push_back({types.by_index[jump.wire_index].name_of_lane(jump.slot + 1),
                           std::to_string(jump.entity), fmt::format("{:.1f}", jump.degrees),
                           std::to_string(jump.ticks), std::to_string(jump.packet)});
  }
  return figure;
}

Figure bones_figure(const TracedConnection& connection, const GameTypes& types, Word wire_index,
                    std::size_t limit) {
  const TypeCost& type = connection.types.at(wire_index);
  std::vector<std::size_t> lanes(kSlots);
  std::iota(lanes.begin(), lanes.end(), 1);
  sort_by_descending(lanes, [&](std::size_t lane) { return type.lane_bits[lane]; });
  lanes.resize(std::min(limit, lanes.size()));
  Figure figure{fmt::format("Bits by bone of {}{}", short_name(types.by_index[wire_index]),
                            limit < kSlots ? fmt::format(": the {} dearest", limit) : ""),
                {{"bone", "bit/s", "share", "changed in deltas"}}};
  for (const std::size_t lane : lanes) {
    figure.rows.push_back({types.by_index[wire_index].name_of_lane(lane),
                           rate_of(connection, type.lane_bits[lane]),
                           share_of(type.lane_bits[lane], type.cost.bits()),
                           share_of(type.lane_sent[lane] - type.cost.whole, type.cost.delta)});
  }
  return figure;
}

}  // namespace posewire::suite
