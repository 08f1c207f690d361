#include <fmt/format.h>

#include <map>
#include <set>

#include "cases/script_edits.hpp"
#include "helpers.hpp"
#include "knobs/edge_requests.hpp"
#include "protocol/to_json.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {
namespace {

// What a default check really sends.
struct Sent {
  std::map<std::pair<Op, Quantity>, std::set<std::int64_t>> values;
  std::map<std::string, std::map<Op, std::int64_t>> largest;

  void note_size(const std::string& name, Op op, std::size_t size) {
    std::int64_t& most = largest[name][op];
    most = std::max(most, static_cast<std::int64_t>(size));
  }
  void note(const Request& request, const Reply& reply) {
    const Op op = request.op();
    turned(request, [&](const Knob& knob) {
      if (knob.quantity->scale != Scale::presence) values[{op, knob.quantity}].insert(knob.value);
      if (knob.quantity->scale == Scale::size && knob.value > kSlots)
        note_size(std::string(knob.quantity->name), op, knob.value);
      return knob.value;
    });
    request.visit([&]<class T>(const T& fields) {
      if constexpr (requires { fields.snapshots; }) {
        for (const Bytes& bytes : fields.snapshots)
          note_size("number of bytes in a snapshot", op, bytes.size());
        for (const auto& step : reply.of<T>().steps) {
          if constexpr (requires { step.poses; }) {
            note_size("number of records held at once", op, step.poses.size());
          } else {
            note_size("number of records held at once", op, step.records.size());
          }
        }
      } else if constexpr (requires { fields.steps; }) {
        for (const SendStep& step : fields.steps)
          note_size("number of records held at once", op, step.poses.size());
      }
    });
  }

  std::string table_of_sizes() const {
    std::string text = "| size | the most that is tried |\n|---|---|\n";
    for (const auto& [name, by_op] : largest) {
      std::map<std::int64_t, std::vector<std::string>, std::greater<>> ops;
      for (const auto& [op, most] : by_op) ops[most].push_back(fmt::format("`{}`", op.name()));
      std::vector<std::string> cells;
      cells.reserve(ops.size());
      for (const auto& [most, names] : ops)
        cells.push_back(with_commas(most) + " in " + join(names, ", "));
      text += fmt::format("| {} | {} |\n", name, join(cells, "; "));
    }
    return text;
  }
};

using Pair = std::pair<std::int64_t, std::int64_t>;
std::set<Pair> pairs_tried(Op op, Quantity first, std::string_view first_role, Quantity second,
                           std::string_view second_role) {
  std::set<Pair> pairs;
  for (const Request& request : edge_requests(op, 0, 1)) {
    std::map<int, std::int64_t> firsts;
    std::vector<std::pair<int, std::int64_t>> seconds;
    turned(request, [&](const Knob& knob) {
      if (knob.quantity == first && knob.role == first_role) firsts[knob.item] = knob.value;
      if (knob.quantity == second && knob.role == second_role)
        seconds.emplace_back(knob.item, knob.value);
      return knob.value;
    });
    for (const auto& [item, value] : seconds) {
      const auto found = firsts.contains(item) ? firsts.find(item) : firsts.find(-1);
      if (found != firsts.end()) pairs.emplace(found->second, value);
    }
  }
  return pairs;
}

}  // namespace

TEST(Knobs, TurningNoneLeavesEveryVectorAsItIs) {
  for (const VectorCase& each : golden_vectors().cases()) {
    const Request same = turned(each.request, [](const Knob& knob) { return knob.value; });
    EXPECT_TRUE(request_json(same) == request_json(each.request)) << each.id;
  }
}

TEST(Knobs, EveryFieldOfEveryRequestHasOne) {
  for (const Op op : Op::all()) {
    std::set<std::string> keys;
    std::set<std::string> changed = {"op"};
    JsonParser parser;
    const auto members_of = [&](const Request& request) {
      std::map<std::string, std::string> members;
      for (const auto& [key, value] : parser.parse(request_json(request)).members())
        members[std::string(key)] = value.compact();
      return members;
    };
    for (const Request& specimen : specimens_of(op)) {
      auto before = members_of(specimen);
      std::size_t number = 0;
      for (const Knob& knob : knobs_of(specimen)) {
        const std::int64_t other = knob.value + (knob.value < knob.most ? 1 : -1);
        for (const auto& [key, text] : members_of(turned(specimen, number++, other))) {
          keys.insert(key);
          if (text != before[key]) changed.insert(key);
        }
      }
    }
    EXPECT_TRUE(!part_of(op) || keys == changed) << op.name();
  }
}

TEST(Knobs, ADeltaKeepsItsBaselineWhateverIsTurned) {
  const Request script = specimens_of("mixed_receive").at(0);
  std::size_t number = 0;
  for (const Knob& knob : knobs_of(script)) {
    const Reply reply =
        reference_answer(turned(script, number++, std::min(knob.value + 5, knob.most)));
    for (const MixedStep& step : reply.of<op::MixedReceive>().steps)
      EXPECT_EQ(step.outcome, StepOutcome::applied) << knob.name();
  }
  EXPECT_GT(number, 20U);
}

TEST(SlowKnobs, TheDefaultCheckLeavesNoEdgeUntriedAndItsSizesAreTheDocumented) {
  Sent sent;
  check_codec(tampered([&](const Request& request, Reply reply) {
    sent.note(request, reply);
    return reply;
  }));
  std::set<Quantity> with_a_knob;
  for (const Op op : Op::all()) {
    for (const Request& specimen : specimens_of(op)) {
      for (const Knob& knob : knobs_of(specimen)) {
        with_a_knob.insert(knob.quantity);
        for (const std::int64_t edge : knob.quantity.edges_alone()) {
          const bool is_tried = sent.values[{op, knob.quantity}].contains(edge);
          EXPECT_TRUE(is_tried || edge < knob.least || edge > knob.most)
              << op.name() << ": " << knob.name() << " is never " << edge;
        }
      }
    }
  }
  for (std::size_t index = 0; index < kQuantities.size(); ++index)
    EXPECT_TRUE(with_a_knob.contains(Quantity(index)) || Quantity(index).edges().empty())
        << kQuantities[index].name;
  EXPECT_THAT(read_file(source_path("CONFORMANCE.md")), HasSubstr(sent.table_of_sizes() + '\n'))
      << "put this in CONFORMANCE.md:\n"
      << sent.table_of_sizes();
}

TEST(SlowKnobs, EdgesAreTriedInPairs) {
  const auto expect_pairs = [](Op op, Quantity first, std::string_view first_role, Quantity second,
                               std::string_view second_role,
                               const std::function<bool(Pair)>& can_be = {}) {
    const std::set<Pair> tried = pairs_tried(op, first, first_role, second, second_role);
    for (const std::int64_t a : first.edges()) {
      for (const std::int64_t b : second.edges())
        ASSERT_TRUE(tried.contains({a, b}) || (can_be && !can_be({a, b})))
            << first->name << ' ' << a << ", " << second->name << ' ' << b;
    }
  };
  expect_pairs("lanes_encode", "lane width", "", "difference", "",
               [](Pair pair) { return std::abs(pair.second) >> pair.first == 0; });
  expect_pairs("lanes_encode", "value", "old", "value", "new");
  expect_pairs("lanes_decode", "value", "old", "field", "sent");
  expect_pairs("transform_encode", "position x", "", "w", "");
  expect_pairs("transform_encode", "mask", "", "position z", "");
  expect_pairs("mixed_receive", "first tick", "", "gap in ticks", "");
  expect_pairs("mixed_receive", "entity", "", "field", "sent");
}

}  // namespace posewire::suite
