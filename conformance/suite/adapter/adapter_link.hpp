#pragma once

#include <optional>

#include "platform/process.hpp"
#include "platform/socket.hpp"

namespace posewire::suite {

// Puts it for each {port}.
std::vector<std::string> with_port(std::vector<std::string> command, std::uint16_t port);
// Unless the command is empty. Throws InputError, with a hint.
void start_command(std::optional<Process>& process, const std::vector<std::string>& command);

// The way to one life of an adapter: its process's pipes, or a connection that it makes to a
// socket. Over a socket it may have no process of ours.
class AdapterLink {
 public:
  // A listener's port is put for {port} in the command. Throws InputError if that cannot be
  // started.
  AdapterLink(const std::vector<std::string>& command, Listener* listener);
  ~AdapterLink();
  AdapterLink(const AdapterLink&) = delete;
  AdapterLink& operator=(const AdapterLink&) = delete;

  bool is_a_socket() const { return listener_ != nullptr; }
  bool has_a_process() const { return process_.has_value(); }

  // These are as for a Process.
  std::string_view pump(std::string& input, std::chrono::milliseconds wait);
  void close_input() { is_a_socket() ? listener_->close_input() : process_->close_input(); }
  bool input_closed() const { return !is_a_socket() && process_->input_closed(); }
  bool output_closed() const {
    return is_a_socket() ? listener_->is_closed() : process_->output_closed();
  }
  bool has_unread_input() const {
    return is_a_socket() ? !listener_->is_connected() : process_->has_unread_input();
  }
  std::optional<Process::End> ending() const {
    return process_ ? process_->ending() : std::nullopt;
  }
  std::string_view error_tail() { return process_ ? process_->error_tail() : ""; }

 private:
  Listener* listener_;
  std::optional<Process> process_;
};

}  // namespace posewire::suite
