#include "run/sweeper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "judges/describe.hpp"
#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/requests.hpp"
#include "protocol/sweep.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "vectors/sweep_digests.hpp"

namespace posewire::suite {
namespace {

constexpr Word kFirstPiece = 64;
constexpr Word kMaxGrowth = 64;
constexpr std::uint64_t kMaxRawBytes = std::uint64_t{4} << 20;
// Subnormals and NaNs can be several times slower than the inputs that were timed.
constexpr double kShareOfTimeout = 0.2;

// The widths below 10 are taken to cost the same; at 10 a codec may have nothing to do.
std::pair<Op, int> kind_of(const Sweep& sweep) {
  return {sweep.of, sweep.width == Table::MaxBits ? 1 : 0};
}

}  // namespace

Word Sweeper::piece_size(const Sweep& block) const {
  const auto found = piece_sizes_.find(kind_of(block));
  return found == piece_sizes_.end() ? kFirstPiece : found->second;
}

Reply Sweeper::ask_timed(const Sweep& piece) {
  const auto start = std::chrono::steady_clock::now();
  Reply reply = subject_.ask(ask::sweep(piece));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (!reply.ok() || piece.count < piece_size(piece) / 2)
    return reply;  // a block's short end says little

  double most = std::min<double>(kMaxSweepCount, double{kMaxGrowth} * piece.count);
  const std::uint64_t most_raw = kMaxRawBytes / 4 / words_per_input(piece);
  if (reply.digest.raw_bytes) most = std::min(most, static_cast<double>(most_raw));
  const double affordable =
      piece.count * timeout_seconds_ * kShareOfTimeout / std::max(taken.count(), 1e-6);
  piece_sizes_[kind_of(piece)] = static_cast<Word>(std::clamp(affordable, 1.0, most));
  return reply;
}

// Trial requests are not judged. That way a fast adapter gets even its first block whole, and the
// reference need not compute it too.
void Sweeper::learn_speed(const Sweep& block) {
  for (Word size = 0; piece_size(block) > 2 * size && piece_size(block) < block.count;) {
    size = piece_size(block);
    if (!ask_timed({block.of, block.width, block.start, size}).ok()) return;
  }
}

std::optional<Exchange> Sweeper::first_wrong_piece(const Sweep& block) {
  if (!piece_sizes_.contains(kind_of(block))) learn_speed(block);
  const std::uint64_t committed = committed_digest(block).value();
  ReferenceCodec reference;
  Xxh3 whole;
  for (Word done = 0; done < block.count;) {
    const Sweep piece{block.of, block.width, block.start + done,
                      std::min(piece_size(block), block.count - done)};
    Reply reply = ask_timed(piece);
    std::uint64_t expected = committed;
    if (piece != block) {
      Xxh3 hash;
      run_sweep(reference, piece, [&](std::span<const Word> output) {
        hash.add_little_endian(output);
        whole.add_little_endian(output);
      });
      expected = hash.value();
    }
    if (!reply.ok() || reply.digest.xxh3 != expected)
      return Exchange{ask::sweep(piece), std::move(reply)};
    if (piece == block) return std::nullopt;
    done += piece.count;
  }
  if (whole.value() == committed) return std::nullopt;
  throw InputError(fmt::format("this build's reference does not give the committed digest of {}",
                               sweep_id(block)));
}

Trial Sweeper::bisect(const Exchange& wrong_piece) {
  Exchange wrong = wrong_piece;
  const auto is_wrong = [&](const Sweep& piece) {
    const Request request = ask::sweep(piece);
    const Reply reply = subject_.ask(request);
    if (reply.ok() && reply.digest.xxh3 == reference_answer(request).digest.xxh3) return false;
    wrong = {request, reply};
    return true;
  };
  // Each step of halving a hang would wait out the timeout.
  for (bool found = true; found && wrong.request.sweep.count > 1 && !wrong.reply.timed_out;) {
    const auto [of, width, start, count] = wrong.request.sweep;
    found = is_wrong({of, width, start, count / 2}) ||
            is_wrong({of, width, start + count / 2, count - count / 2});
  }

  const Sweep& piece = wrong.request.sweep;
  Trial trial;
  if (piece.count == 1) {
    const Request ordinary = ordinary_request(piece, {piece.start});
    const Reply reply = subject_.ask(ordinary);
    trial = {judge(ordinary, reply), {{ordinary, reply}}};
    if (!trial.judgement.findings().empty()) return trial;
  }
  trial = {{}, {wrong}};
  if (!wrong.reply.ok()) {
    trial.judgement = judge(wrong.request, wrong.reply);
  } else {
    trial.judgement.fail(
        "PRO-3", {describe(wrong.request),
                  {piece.count == 1
                       ? fmt::format("its sweep is wrong on the input {}, though its `{}` is right",
                                     hex_word(piece.start), name_of(piece.of))
                       : "its sweep is wrong on these inputs, though right on each half of them"}});
  }
  return trial;
}

}  // namespace posewire::suite
