// This folder judges a running game over UDP, by playing its server or its clients.
//
// A Line (line.hpp) is the socket, the game's process and the limits of a run. A Connection
// (connection.hpp) keeps to spec/transport.md on it. Datagrams are read with trace/transport.hpp,
// and written with datagrams.hpp.
//
// Datagrams get lost, so the two kinds of evidence differ. Something that a peer sent is certain.
// That it sent nothing counts only after so many tries that loss cannot explain it.
#pragma once

#include <functional>

#include "judges/judged_case.hpp"
#include "support/stopwatch.hpp"
#include "trace/capture.hpp"
#include "trace/traced.hpp"

namespace posewire::suite {

struct LiveOptions {
  GameTypes types;
  Endpoint address;  // ours for a client, and the game's for a server; port 0 is any
  std::vector<std::string> command;  // {port} in it stands for the port
  std::optional<Seconds> start_timeout;
  std::function<void(const std::string&)> say;
  std::function<void(const CapturedPacket&)> record;

  // These are for a server.
  std::uint64_t content_hash = 0;
  Word protocol = 1;
  std::optional<std::size_t> budget;
};

struct LiveFindings {
  std::vector<JudgedCase> cases;  // those that could not be judged are `skipped`
  std::vector<std::string> notes;
  std::vector<std::string> not_judged;  // rules
  std::string cut_short;                // why, if the run did not reach its end
  bool interrupted = false;
  RuleSet broken;
  bool admits_other_hashes = false;

  void pass(const std::string& id, Rule rule);
  void fail(const std::string& id, Rule rule, Message message);
  // `problem` is empty for a pass.
  void judge(const std::string& id, Rule rule, const std::string& problem);
  void skip(const std::string& id, Rule rule, const std::string& reason);
  bool broke(Rule rule) const { return broken.test(rule.index()); }
  // Fills in `not_judged`, and says why in the notes.
  void finish();

 private:
  std::map<std::string, std::vector<std::string>> skipped_;  // ids, by the reason
  RuleSet partly_judged_;
};

// These throw InputError if the game never answers, or will not let us in.
LiveFindings judge_live_client(const LiveOptions& options);
LiveFindings judge_live_server(const LiveOptions& options);

}  // namespace posewire::suite
