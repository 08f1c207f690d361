#include "run/sweeper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "golden/sweep_digests.hpp"
#include "judges/describe.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "support/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr Word kFirstPiece = 64;
constexpr Word kMaxGrowth = 64;
constexpr std::uint64_t kMaxRawBytes = std::uint64_t{4} << 20;
// Subnormals and NaNs can be several times slower than the inputs that were timed.
constexpr double kShareOfTimeout = 0.2;

// The widths below 10 are taken to cost the same; at 10 a codec may have nothing to do.
std::pair<Swept, int> kind_of(const op::Sweep& sweep) {
  return {sweep.of, sweep.width == Table::MaxBits ? 1 : 0};
}

}  // namespace

Word Sweeper::piece_size(const op::Sweep& block) const {
  const auto found = piece_sizes_.find(kind_of(block));
  return found == piece_sizes_.end() ? kFirstPiece : found->second;
}

Reply Sweeper::ask_timed(const op::Sweep& piece) {
  const Stopwatch stopwatch;
  Reply reply = subject_.ask(piece);
  const Seconds taken = stopwatch.elapsed();
  if (!reply.ok() || piece.count < piece_size(piece) / 2)
    return reply;  // a block's short end says little

  double most = std::min<double>(kMaxSweepCount, double{kMaxGrowth} * piece.count);
  const std::uint64_t most_raw = kMaxRawBytes / 4 / words_per_input(piece);
  if (reply.of<op::Sweep>().came_raw) most = std::min(most, static_cast<double>(most_raw));
  const double affordable =
      piece.count * timeout_seconds_ * kShareOfTimeout / std::max(taken.count(), 1e-6);
  piece_sizes_[kind_of(piece)] = static_cast<Word>(std::clamp(affordable, 1.0, most));
  return reply;
}

// Trial requests are not judged. That way a fast adapter gets even its first block whole, and
// the reference need not compute it too.
void Sweeper::learn_speed(const op::Sweep& block) {
  for (Word size = 0; piece_size(block) > 2 * size && piece_size(block) < block.count;) {
    size = piece_size(block);
    if (!ask_timed({block.of, block.width, block.start, size}).ok()) return;
  }
}

std::optional<Exchange> Sweeper::first_wrong_piece(const op::Sweep& block) {
  if (!piece_sizes_.contains(kind_of(block))) learn_speed(block);
  const std::uint64_t committed = committed_digest(block).value();
  ReferenceCodec reference;
  Xxh3 whole;
  for (Word done = 0; done < block.count;) {
    const op::Sweep piece{block.of, block.width, block.start + done,
                          std::min(piece_size(block), block.count - done)};
    const Reply reply = ask_timed(piece);
    std::uint64_t expected = committed;
    if (piece != block) {
      Xxh3 hash;
      run_sweep(reference, piece, [&](std::span<const Word> output) {
        hash.add_little_endian(output);
        whole.add_little_endian(output);
      });
      expected = hash.value();
    }
    if (Exchange exchange{piece, reply, op::Sweep::Result{{expected}}}; exchange.differs())
      return exchange;
    if (piece == block) return std::nullopt;
    done += piece.count;
  }
  if (whole.value() == committed) return std::nullopt;
  throw InputError(fmt::format("this build's reference does not give the committed digest of {}",
                               sweep_id(block)));
}

JudgedCase Sweeper::bisect(const Exchange& wrong_piece) {
  const auto ask = [&](const Request& request) {
    return Exchange{request, subject_.ask(request), reference_answer(request)};
  };
  Exchange wrong = wrong_piece;
  op::Sweep piece = *wrong.request.as<op::Sweep>();
  const auto is_wrong = [&](Word start, Word count) {
    const op::Sweep half{piece.of, piece.width, start, count};
    const Exchange exchange = ask(half);
    if (!exchange.differs() || exchange.reply.status == Status::skipped) return false;
    wrong = exchange;
    piece = half;
    return true;
  };
  // Each step of halving a hang would wait out the timeout.
  while (piece.count > 1 && !wrong.reply.timed_out &&
         (is_wrong(piece.start, piece.count / 2) ||
          is_wrong(piece.start + piece.count / 2, piece.count - piece.count / 2))) {
  }

  if (piece.count == 1) {
    JudgedCase ordinary = judge_case({}, ask(ordinary_request(piece)));
    if (!ordinary.judgement.findings().empty()) return ordinary;
  }
  JudgedCase judged = judge_case({}, wrong);
  if (!wrong.reply.ok()) return judged;
  const RuleSet at_stake = std::exchange(judged.judgement, {}).at_stake();
  judged.judgement.put_at_stake(at_stake);
  judged.judgement.fail(
      "PRO-3", {describe(piece),
                {piece.count == 1
                     ? fmt::format("its sweep is wrong on the input {}, though its `{}` is right",
                                   hex_word(piece.start), operation_behind(piece).name())
                     : "its sweep is wrong on these inputs, though right on each half of them"}});
  return judged;
}

}  // namespace posewire::suite
