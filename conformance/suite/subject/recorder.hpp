#pragma once

#include "protocol/to_json.hpp"
#include "subject/subject.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {

// Passes everything on to another subject, and writes a recording of it.
class Recorder : public Subject {
 public:
  Recorder(Subject& subject, OutputFile& file) : subject_(subject), file_(file) {
    file_.write(recording_line({}, subject_.hello()));
  }

  const op::Hello::Result& hello() const override { return subject_.hello(); }
  std::vector<std::string> notes() const override { return subject_.notes(); }
  void restart() override { subject_.restart(); }
  std::optional<std::string> finish() override {
    std::optional<std::string> complaint = subject_.finish();
    if (complaint) file_.write(recording_line({}, {Status::error, *complaint}));
    return complaint;
  }

  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
    subject_.ask_each(requests, [&](std::size_t index, Reply& reply) {
      if (reply.status != Status::skipped) file_.write(recording_line(requests[index], reply));
      return on_reply(index, reply);
    });
  }

 private:
  Subject& subject_;
  OutputFile& file_;
};

}  // namespace posewire::suite
