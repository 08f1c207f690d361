#include "trace/capture.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxBlockBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxInterfaces = 65'536;
constexpr std::uint64_t kSectionBlock = 0x0A0D0D0A;

std::string name_of_input(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

}  // namespace

ByteSource open_bytes(const std::string& path) {
  const std::shared_ptr<gzFile_s> file(path == "-" ? gzdopen(0, "rb") : gzopen(path.c_str(), "rb"),
                                       gzclose);
  const std::string failure = "cannot read " + name_of_input(path) + ": ";
  if (!file) throw InputError(failure + std::strerror(errno));
  gzbuffer(file.get(), 1 << 16);
  return [file, failure](std::span<std::uint8_t> buffer) {
    const int size = gzread(file.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
    if (size >= 0) return static_cast<std::size_t>(size);
    int error = 0;
    gzerror(file.get(), &error);
    throw InputError(failure + (error == Z_ERRNO ? std::strerror(errno) : "its gzip is damaged"));
  };
}

CaptureFile::CaptureFile(const std::string& path, ByteSource source)
    : name_(name_of_input(path)), source_(std::move(source)) {
  is_pcapng_ = fill(0, 12) && number_at(0, 4) == kSectionBlock;
  if (is_pcapng_) {
    read_block(12);
  } else {
    open_pcap();
  }
}

// Reads on from the `kept` bytes, until the block has `size`.
bool CaptureFile::fill(std::size_t kept, std::size_t size) {
  if (size > kMaxBlockBytes) fail("its length is past the limit of 16 MiB, so the file is damaged");
  block_.resize(size);
  const std::size_t got = kept + source_(std::span(block_).subspan(kept));
  if (got < size && got > 0) ends_inside_a_packet_ = true;
  return got == size;
}

std::uint64_t CaptureFile::number_at(std::size_t at, std::size_t size) const {
  if (at + size > block_.size()) fail("its block is too short, so the file is damaged");
  return is_big_endian_ ? big_endian(block_, at, size) : little_endian(block_, at, size);
}

void CaptureFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: packet {}: {}", name_, packet_.number + 1, cause));
}

void CaptureFile::open_pcap() {
  constexpr std::uint64_t kMicroseconds = 0xA1B2C3D4, kNanoseconds = 0xA1B23C4D;
  constexpr std::uint64_t kWithLongerHeads = 0xA1B2CD34;
  is_big_endian_ = block_[0] == 0xA1;
  const std::uint64_t magic = number_at(0, 4);
  if ((magic != kMicroseconds && magic != kNanoseconds && magic != kWithLongerHeads) ||
      !fill(12, 24)) {
    throw InputError(fmt::format(
        "cannot read {} as pcap or pcapng: it does not start as one. Unpack any archive but gzip, "
        "and convert other formats with editcap",
        name_));
  }
  if (magic == kWithLongerHeads) packet_head_ = 24;
  interfaces_ = {{.link_type = static_cast<int>(number_at(20, 4) & 0xFFFF),
                  .ticks_a_second = magic == kNanoseconds ? 1'000'000'000U : 1'000'000U}};
}

bool CaptureFile::next_of_pcap() {
  if (!fill(0, packet_head_) || !fill(packet_head_, packet_head_ + number_at(8, 4))) return false;
  take_packet(interfaces_[0], number_at(0, 4) * interfaces_[0].ticks_a_second + number_at(4, 4),
              ByteSpan(block_).subspan(packet_head_), number_at(12, 4));
  return true;
}

// Each section has a byte order and interfaces of its own.
bool CaptureFile::read_block(std::size_t kept) {
  if (!fill(kept, 12)) return false;
  if (number_at(0, 4) == kSectionBlock) {
    is_big_endian_ = block_[8] == 0x1A;
    if (number_at(8, 4) != 0x1A2B3C4D)
      fail("its section has no byte order, so the file is damaged");
    interfaces_.clear();
  }
  const std::uint64_t length = number_at(4, 4);
  if (length >= 12 && !fill(12, length)) return false;
  if (length < 12 || number_at(length - 4, 4) != length)
    fail("the two lengths of its block differ, so the file is damaged");
  block_.resize(length - 4);
  return true;
}

void CaptureFile::add_interface() {
  constexpr std::uint64_t kResolution = 9, kOffset = 14;
  if (interfaces_.size() == kMaxInterfaces)
    fail("there are more interfaces than the limit of 65,536");
  Interface& link =
      interfaces_.emplace_back(Interface{static_cast<int>(number_at(8, 2)), number_at(12, 4)});
  for (std::size_t at = 16; at + 4 <= block_.size(); at += 4 + (number_at(at + 2, 2) + 3) / 4 * 4) {
    const std::uint64_t option = number_at(at, 2);
    if (option == kOffset) link.offset_seconds = static_cast<std::int64_t>(number_at(at + 4, 8));
    if (option != kResolution) continue;
    const std::uint64_t resolution = number_at(at + 4, 1);
    const bool is_binary = resolution >= 128;
    if (resolution % 128 > (is_binary ? 63U : 19U))
      fail("its interface's clock is impossibly fine");
    link.ticks_a_second = 1;
    for (std::uint64_t i = 0; i < resolution % 128; ++i) link.ticks_a_second *= is_binary ? 2 : 10;
  }
}

bool CaptureFile::next_of_pcapng() {
  constexpr std::uint64_t kInterface = 1, kOldPacket = 2, kSimplePacket = 3, kPacket = 6;
  while (read_block(0)) {
    const std::uint64_t type = number_at(0, 4);
    if (type == kInterface) add_interface();
    if (type != kPacket && type != kOldPacket && type != kSimplePacket) continue;
    const std::uint64_t index = type == kSimplePacket ? 0 : number_at(8, type == kPacket ? 4 : 2);
    if (index >= interfaces_.size()) fail("its interface was never described");
    const Interface& link = interfaces_[index];
    if (type == kSimplePacket) {
      const std::uint64_t length = number_at(8, 4);
      const auto kept = std::min<std::uint64_t>(
          {length, block_.size() - 12, link.snap_length == 0 ? length : link.snap_length});
      take_packet(link, std::nullopt, ByteSpan(block_).subspan(12, kept), length);
      return true;
    }
    const std::uint64_t length = number_at(24, 4);
    if (number_at(20, 4) > block_.size() - 28) fail("it is longer than its block");
    take_packet(link, number_at(12, 4) << 32 | number_at(16, 4),
                ByteSpan(block_).subspan(28, number_at(20, 4)), length);
    return true;
  }
  return false;
}

void CaptureFile::take_packet(const Interface& link, std::optional<std::uint64_t> ticks,
                              ByteSpan frame, std::uint64_t length) {
  ++packet_.number;
  if (ticks) {
    const std::uint64_t whole = *ticks / link.ticks_a_second;
    const double second = static_cast<double>(whole) + static_cast<double>(link.offset_seconds);
    const double fraction = static_cast<double>(*ticks % link.ticks_a_second) /
                            static_cast<double>(link.ticks_a_second);
    if (!start_) start_ = {second, fraction};
    packet_.seconds = (second - start_->first) + (fraction - start_->second);
  }
  packet_.cut_short = frame.size() < length;
  packet_.datagram = frames_.datagram_in(link.link_type, frame, packet_.seconds);
}

const CapturedPacket* CaptureFile::next() {
  return !ends_inside_a_packet_ && (is_pcapng_ ? next_of_pcapng() : next_of_pcap()) ? &packet_
                                                                                    : nullptr;
}

}  // namespace posewire::suite
