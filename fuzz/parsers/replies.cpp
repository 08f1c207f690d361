#include "adapter/reply_stream.hpp"
#include "judges/judge.hpp"
#include "parser_target.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

// The first byte picks the request that is being answered.
void replies(std::string_view text) {
  if (text.empty()) return;
  const VectorCase& asked = *samples()[static_cast<unsigned char>(text[0]) % samples().size()];
  const Request request =
      text[0] == '\xFF' ? Request(op::Sweep{Swept::pack, 0, 0, 2}) : asked.request;
  const auto read_in_pieces_of = [&](std::size_t size) {
    ReplyStream stream;
    std::optional<Reply> reply;
    for (std::size_t at = 1; !reply && at < text.size(); at += size) {
      stream.append(text.substr(at, size));
      reply = stream.next(request, 1);
    }
    return reply;
  };
  const std::optional<Reply> reply = read_in_pieces_of(text.size());
  const std::optional<Reply> again = read_in_pieces_of(7);
  require(reply ? again && same_answer(*reply, *again) : !again,
          "a reply does not depend on how it was cut up");
  if (!reply) return;
  const Judgement judgement = judge(request, *reply);
  const bool has_one_answer = request.op() != Op("send") && request.op() != Op("sweep");
  if (has_one_answer)
    require(judgement.findings().empty() == same_answer(asked.reply, *reply),
            "just the right answer passes");
}

const ParserTarget kRepliesTarget("replies", replies, [](const VectorCase& each) {
  const auto number = std::find(samples().begin(), samples().end(), &each) - samples().begin();
  return static_cast<char>(number) + reply_json(each.reply, 1) + '\n';
});

}  // namespace
}  // namespace posewire::suite
