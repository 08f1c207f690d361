#include "platform/socket.hpp"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

namespace posewire::suite {

namespace {

using asio::ip::tcp;
using asio::ip::udp;

// Otherwise a child would inherit it, and keep the port open after we have gone.
void keep_from_children([[maybe_unused]] auto& handle) {
#ifndef _WIN32
  fcntl(handle.native_handle(), F_SETFD, FD_CLOEXEC);
#endif
}

void wait_until_readable(asio::io_context& context, auto& handle, std::chrono::milliseconds wait) {
  context.restart();
  handle.async_wait(asio::socket_base::wait_read, [](const asio::error_code& /*cancelled*/) {});
  if (context.run_one_for(wait) > 0) return;
  handle.cancel();
  context.run();
}

udp::endpoint to_asio(const Endpoint& endpoint) {
  const auto& bytes = endpoint.address;
  if (endpoint.ip_version == 6) return {asio::ip::address_v6(bytes), endpoint.port};
  return {asio::ip::address_v4({bytes[0], bytes[1], bytes[2], bytes[3]}), endpoint.port};
}

Endpoint from_asio(const udp::endpoint& endpoint) {
  if (endpoint.address().is_v6())
    return {endpoint.address().to_v6().to_bytes(), endpoint.port(), 6};
  const auto bytes = endpoint.address().to_v4().to_bytes();
  return {{bytes[0], bytes[1], bytes[2], bytes[3]}, endpoint.port()};
}

}  // namespace

std::string Endpoint::text() const {
  const std::string host = to_asio(*this).address().to_string();
  return (ip_version == 6 ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

struct Listener::State {
  asio::io_context context;
  tcp::acceptor acceptor{context};
  tcp::socket socket{context};
  bool closed = false;
  std::string buffer = std::string(std::size_t{1} << 16, '\0');

  void accept(std::chrono::milliseconds wait) {
    asio::error_code error;
    acceptor.accept(socket, error);
    if (error) return wait_until_readable(context, acceptor, wait);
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
  keep_from_children(acceptor);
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
  wait_until_readable(state_->context, state_->socket,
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

Endpoint resolve(const std::string& host, std::uint16_t port) {
  asio::io_context context;
  std::optional<Endpoint> first;
  for (const auto& each :
       udp::resolver(context).resolve(host, std::to_string(port), udp::resolver::numeric_service)) {
    if (each.endpoint().address().is_v4()) return from_asio(each.endpoint());
    if (!first) first = from_asio(each.endpoint());
  }
  return first.value();
}

struct UdpSocket::State {
  asio::io_context context;
  udp::socket socket{context};
  std::array<std::uint8_t, 1 << 16> buffer{};
};

UdpSocket::UdpSocket(const Endpoint& local) : state_(std::make_unique<State>()) {
  state_->socket.open(to_asio(local).protocol());
  keep_from_children(state_->socket);
  state_->socket.bind(to_asio(local));
  state_->socket.non_blocking(true);
}

UdpSocket UdpSocket::towards(const Endpoint& peer) {
  asio::io_context context;
  udp::socket scout(context);
  scout.connect(to_asio(peer));  // this sends nothing
  return UdpSocket(from_asio({scout.local_endpoint().address(), 0}));
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept = default;
UdpSocket::~UdpSocket() = default;

Endpoint UdpSocket::local() const { return from_asio(state_->socket.local_endpoint()); }

void UdpSocket::send(const Endpoint& to, ByteSpan bytes) {
  asio::error_code ignored;
  state_->socket.send_to(asio::buffer(bytes.data(), bytes.size()), to_asio(to), 0, ignored);
}

std::optional<UdpSocket::Arrival> UdpSocket::receive(std::chrono::milliseconds wait) {
  udp::endpoint from;
  asio::error_code error;
  const auto read = [&] {
    return state_->socket.receive_from(asio::buffer(state_->buffer), from, 0, error);
  };
  std::size_t size = read();
  if (error == asio::error::would_block && wait.count() > 0) {
    wait_until_readable(state_->context, state_->socket, wait);
    size = read();
  }
  if (error) return std::nullopt;  // Windows reports here that an earlier datagram found no one
  return Arrival{from_asio(from), {state_->buffer.data(), size}};
}

}  // namespace posewire::suite
