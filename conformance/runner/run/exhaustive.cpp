#include "run/exhaustive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "golden/sweep_digests.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "run/sweeper.hpp"
#include "support/error.hpp"
#include "support/jobs.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kTablesPerBatch = 4096;
constexpr Word kSamplesPerBlock = 1024;
constexpr Word kPositionSamplesPerBlock = 96;  // a request holds only three
// After this many wrong blocks of one function and width, more would only say the same again.
constexpr int kBisectionsPerKind = 3;

// A block of a sweep, or else a batch of tables.
struct Item {
  std::optional<op::Sweep> block;
  std::size_t batch = 0;

  std::string id() const {
    return block ? sweep_id(*block) : fmt::format("sweep/table/batch-{}", batch);
  }
  Op op() const { return block ? operation_behind(*block) : Op("table"); }
  Part part() const { return part_of(op()).value(); }
  // Roughly its share of the time.
  double weight() const {
    return !block ? 1 : block->count / double{kMaxSweepCount} * (block->has_width() ? 1 : 10);
  }
};

std::vector<Item> all_items() {
  std::vector<Item> items;
  for (const op::Sweep& block : sweep_blocks()) items.push_back({block});
  for (std::size_t batch = 0; batch < kTableBatches; ++batch)
    items.push_back({std::nullopt, batch});
  return items;
}

// Steps to the next table whose widths never rise. False after the last.
bool advance(std::array<int, kSlots>& widths) {
  const auto last = std::find_if(widths.rbegin(), widths.rend(),
                                 [](int width) { return width > Table::MinBits; });
  if (last == widths.rend()) return false;
  std::fill(widths.rbegin(), last + 1, *last - 1);
  return true;
}

class Exhaustive {
 public:
  Exhaustive(const CheckOptions& options, Scorer& scorer) : options_(options), scorer_(scorer) {
    const std::vector<Item> all = all_items();
    for (std::size_t number = 0; number < all.size(); ++number) {
      if (!options.shard.takes(number) || !scorer.scope().compares(all[number].part())) continue;
      const Scope& scope = scorer.scope();
      if (!all[number].op().serves(scope.role()) ||
          (all[number].block ? !scope.layout().admits(*all[number].block)
                             : !scope.layout().is_open()))
        continue;
      items_.push_back(all[number]);
      total_weight_ += all[number].weight();
    }
    // With the short ones last, all jobs end at about the same time.
    sort_by_descending(items_, [](const Item& item) { return item.weight(); });
  }

  void run() {
    run_jobs(options_.jobs, items_.size(), [&](const TakeItem& take) {
      const std::unique_ptr<Subject> subject = options_.start_job();
      Sweeper sweeper(*subject, options_.timeout_seconds);
      while (const std::optional<std::size_t> next = take()) {
        const Item& item = items_[*next];
        if (subject->offers(item.op())) run_item(item, *subject, sweeper);
        const std::lock_guard lock(mutex_);
        done_weight_ += item.weight();
        if (options_.on_progress) options_.on_progress(done_weight_ / total_weight_);
        if (scorer_.should_stop()) return;
      }
    });
  }

 private:
  ExhaustiveTally& tally() { return scorer_.results().exhaustive.value(); }

  void run_item(const Item& item, Subject& subject, Sweeper& sweeper) {
    if (!item.block) {
      run_tables(item, subject);
    } else if (!item.block->has_width() && scorer_.scope().level() == Level::wire) {
      sample(item, subject);
    } else {
      sweep(item, sweeper);
    }
  }

  void run_tables(const Item& item, Subject& subject) {
    std::vector<Request> requests;
    for (Widths& widths : non_rising_tables(item.batch))
      requests.emplace_back(op::Table{std::move(widths)});
    const std::string id = item.id();
    subject.ask_each(requests, [&](std::size_t index, const Reply& reply) {
      const JudgedCase judged =
          judge_case(id, {requests[index], reply, reference_answer(requests[index])});
      const std::lock_guard lock(mutex_);
      scorer_.add(judged);
      tally().tables += reply.status == Status::skipped ? 0 : 1;
      return !scorer_.should_stop();
    });
  }

  // A digest cannot show a tolerance, so these go through the ordinary operation.
  void sample(const Item& item, Subject& subject) {
    const op::Sweep& block = *item.block;
    Random random(item.id(), options_.seed);
    const Word samples = block.of == Swept::position ? kPositionSamplesPerBlock : kSamplesPerBlock;
    const Word stride = block.count / samples;
    std::vector<Word> inputs(std::min(samples, most_ordinary_inputs(block)));
    std::vector<Request> requests;
    for (Word next = 0; next < samples;) {
      for (Word& input : inputs) input = block.start + next++ * stride + random.below(stride);
      requests.push_back(ordinary_request(block, inputs));
    }
    subject.ask_each(requests, [&](std::size_t index, const Reply& reply) {
      const std::lock_guard lock(mutex_);
      scorer_.add(
          judge_case(item.id(), {requests[index], reply, reference_answer(requests[index])}));
      tally().sampled += reply.status == Status::skipped ? 0 : inputs.size();
      return !scorer_.should_stop();
    });
  }

  void sweep(const Item& item, Sweeper& sweeper) {
    const op::Sweep& block = *item.block;
    const std::optional<Exchange> wrong = sweeper.first_wrong_piece(block);
    std::unique_lock lock(mutex_);
    std::vector<JudgedCase>& earlier = bisected_[{block.of, block.width}];
    JudgedCase judged;
    if (!wrong) {
      judged = judge_case({}, {block, expected_answer(block), expected_answer(block)});
      tally().swept += block.count;
    } else if (wrong->reply.status == Status::skipped) {
      judged = judge_case({}, *wrong);
    } else if (earlier.size() >= kBisectionsPerKind) {
      judged = earlier.back();
    } else {
      lock.unlock();
      judged = sweeper.bisect(*wrong);
      lock.lock();
      earlier.push_back(judged);
    }
    judged.id = item.id();
    scorer_.add(judged);
  }

  const CheckOptions& options_;
  Scorer& scorer_;
  std::vector<Item> items_;
  std::mutex mutex_;  // guards the scorer, and all below
  double total_weight_ = 0;
  double done_weight_ = 0;
  std::map<std::pair<Swept, int>, std::vector<JudgedCase>> bisected_;
};

}  // namespace

std::vector<Widths> non_rising_tables(std::size_t batch) {
  static const auto firsts = [] {
    std::vector<std::array<int, kSlots>> found;
    std::array<int, kSlots> widths{};
    widths.fill(Table::MaxBits);
    std::size_t number = 0;
    do {
      if (number++ % kTablesPerBatch == 0) found.push_back(widths);
    } while (advance(widths));
    return found;
  }();
  std::vector<Widths> tables;
  std::array<int, kSlots> widths = firsts.at(batch);
  do {
    tables.emplace_back(widths.begin(), widths.end());
  } while (tables.size() < kTablesPerBatch && advance(widths));
  return tables;
}

void require_exhaustive_applies(const Subject& subject, const Scope& scope) {
  if (scope.level() == Level::behaviour) {
    throw InputError(
        "--exhaustive compares with the reference's words, so it needs --level wire or exact");
  }
  const bool sweeps = scope.runs(Part::rotation) || scope.runs(Part::narrowing) ||
                      (scope.runs(Part::transform) && subject.offers(Op("transform_encode")));
  if (sweeps && !subject.offers(Op("sweep"))) {
    throw InputError(
        "--exhaustive needs the `sweep` operation, which this adapter does not offer; see "
        "spec/adapter-protocol.md#sweep");
  }
}

void run_exhaustive(const CheckOptions& options, Scorer& scorer) {
  Exhaustive(options, scorer).run();
}

std::vector<std::pair<std::string, Part>> exhaustive_cases() {
  std::vector<std::pair<std::string, Part>> cases;
  for (const Item& item : all_items()) cases.emplace_back(item.id(), item.part());
  return cases;
}

std::optional<Shard> shard_holding(std::string_view case_id) {
  const std::vector<Item> items = all_items();
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const Item& item) { return item.id() == case_id; });
  if (found == items.end()) return std::nullopt;
  return Shard{static_cast<int>(found - items.begin() + 1), static_cast<int>(items.size())};
}

}  // namespace posewire::suite
