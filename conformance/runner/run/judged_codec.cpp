#include "run/judged_codec.hpp"

#include <fmt/format.h>

#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

JudgedCodec::JudgedCodec(Subject& subject, Level level, std::initializer_list<Op> ops)
    : subject_(subject), scorer_({Scope(level, {}), {}, false}) {
  if (level == Level::behaviour)
    throw InputError(
        "answers are compared with the reference's, which needs --level wire or exact");
  for (const Op op : ops) {
    if (!subject.offers(op))
      throw InputError(fmt::format(
          "this needs the `{}` operation, which the adapter does not offer", op.name()));
  }
  Results& results = scorer_.results();
  results.is_replay = true;
  results.codec_name = results.source = subject.hello().name;
  results.codec_version = subject.hello().version;
}

Reply JudgedCodec::ask(const Request& request) {
  const Exchange exchange = subject_.exchange(request);
  scorer_.add(judge_case(fmt::format("request {}", ++asked_), exchange));
  const bool is_well_formed = exchange.reply.ok() && !miscount(request, exchange.reply);
  const std::optional<Reply> usable =
      is_well_formed ? in_words(exchange, scorer_.scope().level()) : std::nullopt;
  if (usable) return *usable;
  scorer_.results().stopped_early = true;
  throw Unusable();
}

}  // namespace posewire::suite
