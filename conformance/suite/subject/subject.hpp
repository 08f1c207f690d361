#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "platform/interrupts.hpp"
#include "protocol/codec.hpp"

namespace posewire::suite {

// The codec under test. Whatever it does, each request gets exactly one Reply.
class Subject {
 public:
  // Gets the request's index and its reply, in order. Returns false to stop early.
  using OnReply = std::function<bool(std::size_t, Reply&)>;

  virtual ~Subject() = default;

  virtual const op::Hello::Result& hello() const = 0;
  virtual void ask_each(std::span<const Request> requests, const OnReply& on_reply) = 0;
  // What it is asked next, it answers with no memory of anything before.
  virtual void restart() = 0;
  // Ends the conversation. If the codec had more to say, this gives the complaint.
  virtual std::optional<std::string> finish() { return std::nullopt; }

  Reply ask(const Request& request);
  virtual bool offers(Op op) const;
};

// A codec in this process, for tests and fuzzers.
class LocalSubject : public Subject {
 public:
  using Factory = std::function<std::unique_ptr<Codec>()>;
  explicit LocalSubject(Factory make_codec);

  const op::Hello::Result& hello() const override { return hello_; }
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override;
  void restart() override { codec_ = make_codec_(); }
  bool offers(Op op) const override { return offered_[op.index()]; }

 private:
  Factory make_codec_;
  std::unique_ptr<Codec> codec_;
  op::Hello::Result hello_;
  OpSet offered_;  // a fuzzer asks before every request
};

}  // namespace posewire::suite
