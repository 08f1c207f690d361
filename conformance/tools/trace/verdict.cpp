#include "trace/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace posewire::suite {
namespace {

std::vector<std::string> failures_of(const Traced& traced) {
  std::vector<std::string> broken;
  for (const TracedConnection& connection : traced.connections) {
    for (const SenderFault& fault : connection.faults) {
      if (fault.binding && std::ranges::count(broken, fault.rule.id()) == 0)
        broken.emplace_back(fault.rule.id());
    }
  }
  std::vector<std::string> failures;
  if (std::ranges::any_of(traced.connections, &TracedConnection::registry_in_doubt))
    failures.emplace_back("snapshots do not parse with this registry");
  if (!broken.empty()) failures.push_back("the sender breaks " + join(broken, ", "));
  if (traced.receiver && traced.receiver->difference) {
    failures.push_back(fmt::format("the receiver differs from the reference at packet {}",
                                   traced.receiver->difference->packet));
  }
  return failures;
}

std::vector<std::string> gaps_of(const ReceiverOutcome& receiver) {
  std::vector<std::string> gaps;
  if (!receiver.has_receiver) gaps.emplace_back("the codec offers no receiver");
  if (receiver.poses.records == 0) {
    gaps.emplace_back("no pose was tested");
  } else if (receiver.poses.in_floats == 0) {
    gaps.emplace_back("no pose was turned into rotations, for want of `unpack`");
  }
  if (receiver.transforms.records > 0 && receiver.transforms.in_floats == 0)
    gaps.emplace_back("no transform was turned into floats, for want of `transform_decode`");
  return gaps;
}

// What keeps a verdict from covering all that the game sent.
std::vector<std::string> gaps_of(const Traced& traced, const SnapshotCounts& counts) {
  std::vector<std::string> gaps;
  const auto add = [&](std::uint64_t count, std::string_view noun, std::string_view what) {
    if (count > 0) gaps.push_back(fmt::format("{} {}", counted(count, noun), what));
  };
  const auto connections = [&](bool (*holds)(const TracedConnection&)) {
    return static_cast<std::uint64_t>(std::ranges::count_if(traced.connections, holds));
  };
  add(counts.partly_read, "snapshot", "stopped at a type whose lanes are unknown");
  add(counts.not_rebuilt, "record", "lacked a baseline in the capture");
  add(traced.packets_cut_short, "packet", "lost bytes to the snap length");
  add(connections([](const TracedConnection& each) {
        return each.counts.applied > 0 && each.counts.acknowledgements == 0;
      }),
      "connection", "showed no acknowledgement");
  // A few are usual at the end of a capture.
  add(connections([](const TracedConnection& each) {
        return each.counts.acknowledgements > 0 && each.unsettled > kMaxDistance;
      }),
      "connection", "went on with deltas after the last acknowledgement that was seen");
  add(connections([](const TracedConnection& each) {
        return each.counts.snapshots() == 0 && each.counts.acknowledgements > 0;
      }),
      "connection", "showed the client's acknowledgements, and none of the server's snapshots");
  add(connections([](const TracedConnection& each) {
        return each.counts.applied > 0 && each.hash_disagrees;
      }),
      "connection", "had a hash that is not the registry's");
  if (traced.too_many_connections) gaps.emplace_back("not every connection was followed");
  if (traced.receiver && !traced.receiver->difference) {
    for (std::string& gap : gaps_of(*traced.receiver)) gaps.push_back(std::move(gap));
  }
  return gaps;
}

std::string refusal_in(const Traced& traced) {
  const auto first = std::ranges::find_if(traced.connections, &TracedConnection::was_refused);
  if (first == traced.connections.end()) return {};
  const auto all = std::ranges::count_if(traced.connections, &TracedConnection::was_refused);
  return fmt::format("{} refused, {}in connection {}, with {}",
                     all == 1 ? "a client was" : fmt::format("{} clients were", all),
                     all == 1 ? "" : "the first ", first->number,
                     first->rejection ? rejection_text(*first->rejection) : "a deny");
}

}  // namespace

TraceVerdict verdict_of(const Traced& traced) {
  if (!traced.could_not_run.empty())
    return {"could-not-run", "COULD NOT RUN: " + traced.could_not_run, 2};
  SnapshotCounts counts;
  RecordCost cost;
  for (const TracedConnection& connection : traced.connections) {
    counts.add(connection.counts);
    cost.add(connection.cost());
  }
  const std::string amount =
      fmt::format("{}{} in {}", counted(cost.records(), "record"),
                  traced.entity ? fmt::format(" of entity {}", *traced.entity) : "",
                  counted(counts.snapshots(), "snapshot"));
  std::vector<std::string> gaps = gaps_of(traced, counts);
  const std::string refusal = refusal_in(traced);
  const auto verdict = [&](std::string_view code, std::string sentence, int exit_status) {
    if (!gaps.empty()) sentence += "; " + join(gaps, "; ");
    return TraceVerdict{code, sentence + '.', exit_status};
  };
  std::string clear = "no binding rule is broken by " + amount;
  if (traced.receiver) {
    clear += fmt::format(", and the codec agrees on {} and {}",
                         counted(traced.receiver->poses.records, "pose"),
                         counted(traced.receiver->transforms.records, "transform"));
  }
  if (!traced.failed() && cost.records() > 0 && !refusal.empty())
    return verdict("client-refused",
                   fmt::format("CLIENT REFUSED: {}. Otherwise {}", refusal, clear), 0);
  if (!refusal.empty()) gaps.push_back(refusal);
  if (traced.failed()) {
    return verdict(
        "fails", fmt::format("FAILED: {}. It read {}", join(failures_of(traced), ", and "), amount),
        1);
  }
  if (cost.records() == 0) return verdict("nothing-judged", "NOTHING JUDGED: it read " + amount, 2);
  if (!gaps.empty()) return verdict("partly-judged", "PARTLY JUDGED: " + clear, 0);
  return verdict("ok", "OK: " + clear, 0);
}

}  // namespace posewire::suite
