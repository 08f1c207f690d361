#include "run/exhaustive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/requests.hpp"
#include "protocol/sweep.hpp"
#include "run/sweeper.hpp"
#include "support/error.hpp"
#include "support/jobs.hpp"
#include "vectors/sweep_digests.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kTablesPerBatch = 4096;
constexpr Word kSamplesPerBlock = 1024;
// After this many wrong blocks of one function and width, more would only say the same again.
constexpr int kBisectionsPerKind = 3;

// A block of a sweep, or else a batch of tables.
struct Item {
  std::optional<Sweep> block;
  std::size_t batch = 0;

  std::string id() const {
    return block ? sweep_id(*block) : fmt::format("sweep/table/batch-{}", batch);
  }
  Op op() const { return block ? block->of : Op::table; }
  // Roughly its share of the time.
  double weight() const {
    return !block ? 1 : block->count / double{kMaxSweepCount} * (is_float_sweep(*block) ? 10 : 1);
  }
};

std::vector<Item> all_items() {
  std::vector<Item> items;
  for (const Sweep& block : sweep_blocks()) items.push_back({block});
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
      if (!options.shard.takes(number) || !is_in_scope(scorer.scope(), {.op = all[number].op()}))
        continue;
      items_.push_back(all[number]);
      total_weight_ += all[number].weight();
    }
    // With the short ones last, all jobs end at about the same time.
    std::stable_sort(items_.begin(), items_.end(),
                     [](const Item& a, const Item& b) { return a.weight() > b.weight(); });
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
    } else if (is_float_sweep(*item.block) && scorer_.scope().level() == Level::wire) {
      sample(item, subject);
    } else {
      sweep(item, sweeper);
    }
  }

  void run_tables(const Item& item, Subject& subject) {
    std::vector<Request> requests;
    for (Widths& widths : non_rising_tables(item.batch))
      requests.push_back(ask::table(std::move(widths)));
    std::vector<const Request*> pointers;
    pointers.reserve(requests.size());
    for (const Request& request : requests) pointers.push_back(&request);
    const std::string id = item.id();
    subject.ask_each(pointers, [&](std::size_t index, const Reply& reply) {
      const Reply expected = reference_answer(requests[index]);
      const std::lock_guard lock(mutex_);
      scorer_.add_answer(id, requests[index], expected, reply);
      tally().tables += reply.status == Status::skipped ? 0 : 1;
      return !scorer_.should_stop();
    });
  }

  // A digest cannot show a tolerance, so these go through the ordinary operation.
  void sample(const Item& item, Subject& subject) {
    const Sweep& block = *item.block;
    Random random(item.id(), options_.seed);
    const Word stride = block.count / kSamplesPerBlock;
    std::vector<Word> inputs(kSamplesPerBlock);
    for (Word i = 0; i < kSamplesPerBlock; ++i)
      inputs[i] = block.start + i * stride + random.below(stride);
    const Request request = ordinary_request(block, inputs);
    const Reply reply = subject.ask(request);
    const std::lock_guard lock(mutex_);
    scorer_.add_answer(item.id(), request, reference_answer(request), reply);
    tally().sampled += reply.status == Status::skipped ? 0 : inputs.size();
  }

  void sweep(const Item& item, Sweeper& sweeper) {
    const Request request = ask::sweep(*item.block);
    const std::optional<Exchange> wrong = sweeper.first_wrong_piece(*item.block);
    std::unique_lock lock(mutex_);
    if (!wrong) {
      const Reply right = expected_answer(request);
      scorer_.add_answer(item.id(), request, right, right);
      tally().swept += item.block->count;
      return;
    }
    std::vector<Trial>& earlier = bisected_[{item.block->of, item.block->width}];
    if (wrong->reply.status == Status::skipped) {
      scorer_.add_skipped(part_of(request));
    } else if (earlier.size() >= kBisectionsPerKind) {
      scorer_.add_trial(item.id(), part_of(request), earlier.back());
    } else {
      lock.unlock();
      Trial trial = sweeper.bisect(*wrong);
      lock.lock();
      scorer_.add_trial(item.id(), part_of(request), trial);
      earlier.push_back(std::move(trial));
    }
  }

  const CheckOptions& options_;
  Scorer& scorer_;
  std::vector<Item> items_;
  std::mutex mutex_;  // guards the scorer, and all below
  double total_weight_ = 0;
  double done_weight_ = 0;
  std::map<std::pair<Op, int>, std::vector<Trial>> bisected_;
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
  if (!subject.offers(Op::sweep) && (scope.runs(Part::rotation) || scope.runs(Part::narrowing))) {
    throw InputError(
        "--exhaustive needs the `sweep` operation, which this adapter does not offer; see "
        "spec/adapter-protocol.md#sweep");
  }
}

void run_exhaustive(const CheckOptions& options, Scorer& scorer) {
  Exhaustive(options, scorer).run();
}

std::vector<std::string> exhaustive_case_ids() {
  std::vector<std::string> ids;
  for (const Item& item : all_items()) ids.push_back(item.id());
  return ids;
}

std::optional<Shard> shard_holding(std::string_view case_id) {
  if (!case_id.starts_with("sweep/")) return std::nullopt;
  const std::vector<std::string> ids = exhaustive_case_ids();
  const auto index = std::find(ids.begin(), ids.end(), case_id) - ids.begin();
  return Shard{static_cast<int>(index + 1), static_cast<int>(ids.size())};
}

}  // namespace posewire::suite
