#include "subject/subject.hpp"

#include <algorithm>

#include "protocol/reference_codec.hpp"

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

OpSet Subject::offered() const {
  OpSet ops;
  for (std::size_t index = 0; index < kOps; ++index) ops[index] = offers(Op(index));
  return ops;
}

Exchange Subject::exchange(const Request& request, Reply reply) const {
  return {request, std::move(reply), reference_answer(request), ~offered()};
}

InRole::InRole(Subject& subject, Role role) : subject_(subject) {
  for (const Op op : Op::all()) offered_[op.index()] = subject.offers(op) && op.serves(role);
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
