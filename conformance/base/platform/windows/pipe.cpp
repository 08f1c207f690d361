#include "platform/windows/pipe.hpp"

#include <atomic>

namespace posewire::suite {
namespace {

constexpr DWORD kPieceBytes = DWORD{1} << 16;

}  // namespace

// Only a named pipe can work in the background.
Pipe::Pipe(Direction direction) : buffer_(kPieceBytes, '\0') {
  static std::atomic<unsigned> count = 0;
  const std::wstring name = LR"(\\.\pipe\posewire-)" + std::to_wstring(GetCurrentProcessId()) +
                            L'-' + std::to_wstring(count++);
  const bool writes = direction == Direction::to_child;
  // With no room in the pipe, a write lasts until it has been read, and so shows who is not
  // reading.
  const DWORD room = writes ? 1 : kPieceBytes;
  our_end_ = owned(CreateNamedPipeW(name.c_str(),
                                    (writes ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND) |
                                        FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                    PIPE_REJECT_REMOTE_CLIENTS, 1, room, room, 0, nullptr));
  if (!our_end_) throw std::system_error(last_error());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  // Node and Python ask for, or set, the mode of their streams.
  const DWORD access =
      writes ? GENERIC_READ | FILE_WRITE_ATTRIBUTES : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  childs_end_ = owned(CreateFileW(name.c_str(), access, 0, &inherited, OPEN_EXISTING, 0, nullptr));
  if (!childs_end_) throw std::system_error(last_error());
  event_ = owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  if (!event_) throw std::system_error(last_error());
  transfer_.hEvent = event_.get();
}

void Pipe::note_start(BOOL done) {
  started_ = done || GetLastError() == ERROR_IO_PENDING;
  if (!started_) close();
}

// The size of the transfer, if that has ended.
DWORD Pipe::collect() {
  if (!started_ || busy()) return 0;
  started_ = false;
  DWORD size = 0;
  if (!GetOverlappedResult(our_end_.get(), &transfer_, &size, FALSE)) close();
  return size;
}

void Pipe::write(std::string& bytes) {
  collect();
  if (started_ || closed() || bytes.empty()) return;
  const auto size = static_cast<DWORD>(bytes.copy(buffer_.data(), kPieceBytes));
  note_start(WriteFile(our_end_.get(), buffer_.data(), size, nullptr, &transfer_));
  if (started_) bytes.erase(0, size);
}

std::string_view Pipe::read() {
  if (!started_ && !closed())
    note_start(ReadFile(our_end_.get(), buffer_.data(), kPieceBytes, nullptr, &transfer_));
  return {buffer_.data(), collect()};
}

void Pipe::close() {
  if (std::exchange(started_, false)) {  // the system holds the buffer until the transfer has ended
    DWORD size = 0;
    CancelIoEx(our_end_.get(), &transfer_);
    GetOverlappedResult(our_end_.get(), &transfer_, &size, TRUE);
  }
  our_end_.reset();
}

}  // namespace posewire::suite
