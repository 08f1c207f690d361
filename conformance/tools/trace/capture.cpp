#include "trace/capture.hpp"

#include <fmt/format.h>
#include <pcap/pcap.h>

#include <cstdio>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

std::optional<Link> link_of(int link_type) {
  switch (link_type) {
    case DLT_EN10MB:
      return Link::ethernet;
    case DLT_LINUX_SLL:
      return Link::linux_cooked;
    case DLT_LINUX_SLL2:
      return Link::linux_cooked_2;
    case DLT_NULL:
    case DLT_LOOP:
      return Link::loopback;
    case DLT_RAW:
    case DLT_IPV4:
    case DLT_IPV6:
      return Link::raw_ip;
    default:
      return std::nullopt;
  }
}

}  // namespace

void CaptureFile::Closer::operator()(pcap* handle) const { pcap_close(handle); }

CaptureFile::CaptureFile(const std::string& path)
    : name_(path == "-" ? "standard input" : printable(path)) {
  std::array<char, PCAP_ERRBUF_SIZE> cause{};
  handle_.reset(pcap_open_offline(path.c_str(), cause.data()));
  if (!handle_) {
    throw InputError(
        fmt::format("cannot read {} as pcap or pcapng: {}", name_, printable(cause.data())));
  }
  const int link_type = pcap_datalink(handle_.get());
  const std::optional<Link> link = link_of(link_type);
  if (!link) {
    throw InputError(fmt::format(
        "{}: its link type is {}; only Ethernet, Linux cooked, loopback and raw IP can be read",
        name_, pcap_datalink_val_to_description_or_dlt(link_type)));
  }
  link_ = *link;
}

const CapturedPacket* CaptureFile::next() {
  pcap_pkthdr* header = nullptr;
  const u_char* bytes = nullptr;
  const int status = pcap_next_ex(handle_.get(), &header, &bytes);
  if (status == PCAP_ERROR_BREAK) return nullptr;
  if (status != 1) {
    ends_inside_a_packet_ = std::feof(pcap_file(handle_.get())) != 0;
    if (ends_inside_a_packet_) return nullptr;
    throw InputError(fmt::format("{}: packet {}: {}", name_, packet_.number + 1,
                                 printable(pcap_geterr(handle_.get()))));
  }
  const auto second = static_cast<double>(header->ts.tv_sec);
  const double fraction = static_cast<double>(header->ts.tv_usec) / 1e6;
  if (++packet_.number == 1) {
    first_second_ = second;
    first_fraction_ = fraction;
  }
  packet_.seconds = (second - first_second_) + (fraction - first_fraction_);
  packet_.cut_short = header->caplen < header->len;
  packet_.datagram = datagram_in(link_, {bytes, header->caplen});
  return &packet_;
}

}  // namespace posewire::suite
