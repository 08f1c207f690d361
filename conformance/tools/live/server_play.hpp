// Plays on a server for a few seconds, and holds its snapshots to the sender's rules. `trace` does
// the judging, from the datagrams of both sides.
#pragma once

#include <deque>

#include "live/connection.hpp"
#include "support/random.hpp"
#include "trace/tracer.hpp"

namespace posewire::suite {

class ServerPlay : public TraceObserver {
 public:
  // It watches the line from now on, so make it before the connection opens.
  ServerPlay(const LiveOptions& options, Line& line);
  ~ServerPlay() override { line_.on_packet = nullptr; }
  ServerPlay(const ServerPlay&) = delete;
  ServerPlay& operator=(const ServerPlay&) = delete;

  void on_snapshot(const Delivered& delivered) override;
  void play(Connection& connection);
  void judge(LiveFindings& findings);

 private:
  void acknowledge(Connection& connection);
  std::string problem_with_whole_records(const TracedConnection& traced) const;

  Line& line_;
  Tracer tracer_;
  Stopwatch clock_;
  std::size_t snapshots_ = 0;
  std::deque<std::pair<Seconds, Tick>> owed_;  // acknowledgements, and when their snapshots came
  std::optional<Tick> last_applied_;
  std::size_t stage_ = 0;
  Random random_{1};

  // Whether our acknowledgements reach it, and in time.
  std::optional<Entity> first_removal_;
  bool has_stopped_a_removal_ = false;
  std::optional<std::pair<Word, Tick>> ping_after_;
  int pongs_in_time_ = 0;
  int pongs_late_ = 0;
};

}  // namespace posewire::suite
