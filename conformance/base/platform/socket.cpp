#include "platform/socket.hpp"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

namespace posewire::suite {

using asio::ip::tcp;

struct Listener::State {
  asio::io_context context;
  tcp::acceptor acceptor{context};
  tcp::socket socket{context};
  bool closed = false;
  std::string buffer = std::string(std::size_t{1} << 16, '\0');

  // Otherwise an adapter would inherit it, and keep the port open after we have gone.
  static void keep_from_children([[maybe_unused]] auto& handle) {
#ifndef _WIN32
    fcntl(handle.native_handle(), F_SETFD, FD_CLOEXEC);
#endif
  }

  void wait_until_readable(auto& handle, std::chrono::milliseconds wait) {
    context.restart();
    handle.async_wait(tcp::socket::wait_read, [](const asio::error_code& /*cancelled*/) {});
    if (context.run_one_for(wait) > 0) return;
    handle.cancel();
    context.run();
  }

  void accept(std::chrono::milliseconds wait) {
    asio::error_code error;
    acceptor.accept(socket, error);
    if (error) return wait_until_readable(acceptor, wait);
    keep_from_children(socket);
    socket.non_blocking(true, error);
    socket.set_option(tcp::no_delay(true), error);
  }

  std::string_view read_some() {
    asio::error_code error;
    const std::size_t size = socket.read_some(asio::buffer(buffer), error);
    closed = error && error != asio::error::would_block && error != asio::error::interrupted;
    return {buffer.data(), size};
  }
};

Listener::Listener(const std::string& address, std::uint16_t port)
    : state_(std::make_unique<State>()) {
  const tcp::endpoint endpoint(asio::ip::make_address(address), port);
  tcp::acceptor& acceptor = state_->acceptor;
  acceptor.open(endpoint.protocol());
  State::keep_from_children(acceptor);
#ifndef _WIN32  // there it would let two programs share the port
  acceptor.set_option(tcp::acceptor::reuse_address(true));
#endif
  acceptor.bind(endpoint);
  acceptor.listen();
  acceptor.non_blocking(true);
}

Listener::~Listener() = default;

std::uint16_t Listener::port() const { return state_->acceptor.local_endpoint().port(); }
bool Listener::is_connected() const { return state_->socket.is_open(); }
bool Listener::is_closed() const { return state_->closed; }

std::string_view Listener::pump(std::string& input, std::chrono::milliseconds wait) {
  if (!is_connected()) state_->accept(wait);
  if (!is_connected() || is_closed()) return {};
  asio::error_code ignored;  // a broken connection shows in the read
  const std::size_t written =
      input.empty() ? 0 : state_->socket.write_some(asio::buffer(input), ignored);
  input.erase(0, written);
  const std::string_view output = state_->read_some();
  if (!output.empty() || is_closed() || (written > 0 && !input.empty())) return output;
  state_->wait_until_readable(state_->socket,
                              input.empty() ? wait : std::min(wait, std::chrono::milliseconds(1)));
  return state_->read_some();
}

void Listener::close_input() {
  asio::error_code ignored;
  state_->socket.shutdown(tcp::socket::shutdown_send, ignored);
}

void Listener::hang_up() {
  asio::error_code ignored;
  state_->socket.close(ignored);
  state_->closed = false;
}

}  // namespace posewire::suite
