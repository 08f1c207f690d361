#pragma once

#include <functional>
#include <string>

#include "trace/tracer.hpp"

namespace posewire::suite {

// With `instead`, that stands where the connections' figures would.
std::string trace_text(const Traced& traced, const std::optional<std::string>& instead = {},
                       const std::string& about_clip = {});
std::string trace_json(const Traced& traced);
// `player` is HTML.
std::string trace_html(const Traced& traced, const std::string& player = {});

// A line of JSON for each snapshot as it is delivered, and a last one with the totals.
class SnapshotLog : public TraceObserver {
 public:
  SnapshotLog(GameTypes types, const TraceOptions& options,
              std::function<void(std::string_view)> write)
      : types_(std::move(types)), options_(options), write_(std::move(write)) {}

  void on_snapshot(const Delivered& delivered) override;
  void finish(const Traced& traced);

 private:
  GameTypes types_;
  TraceOptions options_;
  std::function<void(std::string_view)> write_;
};

}  // namespace posewire::suite
