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
  // With the reference's answer beside it.
  Exchange exchange(const Request& request) { return exchange(request, ask(request)); }
  Exchange exchange(const Request& request, Reply reply) const;
  virtual bool offers(Op op) const;
  OpSet offered() const;
  // What a user should know of it, but that fails nothing.
  virtual std::vector<std::string> notes() const { return {}; }
};

// Another subject, with only the operations of one role.
class InRole : public Subject {
 public:
  InRole(Subject& subject, Role role);

  const op::Hello::Result& hello() const override { return subject_.hello(); }
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
    subject_.ask_each(requests, on_reply);
  }
  void restart() override { subject_.restart(); }
  std::optional<std::string> finish() override { return subject_.finish(); }
  bool offers(Op op) const override { return offered_[op.index()]; }
  std::vector<std::string> notes() const override { return subject_.notes(); }

 private:
  Subject& subject_;
  OpSet offered_;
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
