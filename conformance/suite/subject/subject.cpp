#include "subject/subject.hpp"

#include <algorithm>

namespace posewire::suite {

Reply Subject::ask(const Request& request) {
  Reply answer;
  ask_each({&request, 1}, [&](std::size_t /*index*/, Reply& reply) {
    answer = std::move(reply);
    return true;
  });
  return answer;
}

bool Subject::offers(Op op) const {
  const std::vector<std::string>& ops = hello().ops;
  return std::find(ops.begin(), ops.end(), op.name()) != ops.end();
}

LocalSubject::LocalSubject(Factory make_codec)
    : make_codec_(std::move(make_codec)),
      codec_(make_codec_()),
      hello_(codec_->answer({}).of<op::Hello>()) {
  for (const Op op : Op::all()) offered_[op.index()] = Subject::offers(op);
}

void LocalSubject::ask_each(std::span<const Request> requests, const OnReply& on_reply) {
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Reply reply = codec_->answer(requests[i]);
    if (!on_reply(i, reply)) return;
  }
}

}  // namespace posewire::suite
