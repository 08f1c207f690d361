#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "motion/clip.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kSpace = " \t";
constexpr std::int64_t kMaxChannels = 9;

struct BvhChannel {
  enum class Kind { position, rotation, scale };
  std::size_t joint;
  Kind kind;
  std::size_t axis;
};

class Bvh : public Clip {
 public:
  Bvh(TextFile file, const std::string& first_line)
      : file_(std::move(file)), line_(with_plain_spaces(first_line)) {
    skeleton_.has_offsets = true;
    if (!take("hierarchy"))
      file_.fail(
          fmt::format("expected HIERARCHY, or a line of JSON, and found {}", in_quotes(peek())));
    read_hierarchy();
    make_names_distinct(skeleton_);
    read_motion_header();
  }

  const Skeleton& skeleton() const override { return skeleton_; }
  std::optional<double> rate() const override { return rate_; }
  std::uint64_t announced_frames() const override { return frames_; }

  bool next(Frame& frame) override {
    const std::optional<std::string_view> line = file_.next_line();
    const bool ended = !line || *line == "\x1A";  // some old exporters end with Ctrl-Z
    if (ended && frames_read_ < frames_)
      file_.fail(fmt::format("the file ends after {} of the {} that Frames: announces",
                             frames_read_, counted(frames_, "frame")));
    if (ended && frames_read_ == 0) file_.fail("there is no frame");
    if (ended) return false;
    if (frames_read_++ == kMaxFrames)
      file_.fail(fmt::format("more frames than the limit of {}", with_commas(kMaxFrames)));

    line_ = with_plain_spaces(*line);
    const std::vector<std::string_view> values = split(line_, kSpace);
    if (values.size() != channels_.size()) {
      file_.fail(fmt::format("frame {} has {}, but the joints have {}", frames_read_,
                             counted(values.size(), "value"),
                             counted(channels_.size(), "channel")));
    }
    frame.rotations.assign(skeleton_.joints.size(), kNoRotation);
    frame.mounts.clear();
    for (const Joint& joint : skeleton_.joints) frame.mounts.push_back(shift_by(joint.offset));
    for (std::size_t i = 0; i < values.size(); ++i) apply(channels_[i], number(values[i]), frame);
    return true;
  }

  // Some exporters write the last frame's index, or leave a rest pose out of the count.
  std::optional<std::string> warning() const override {
    if (frames_read_ <= frames_) return std::nullopt;
    return fmt::format("{} has {}, though Frames: announces {}; all are used", file_.name(),
                       counted(frames_read_, "frame"), with_commas(frames_));
  }

 private:
  static void apply(const BvhChannel& channel, double value, Frame& frame) {
    if (channel.kind == BvhChannel::Kind::position)
      frame.mounts[channel.joint][3][static_cast<int>(channel.axis)] = value;
    if (channel.kind != BvhChannel::Kind::rotation) return;
    const double half_angle = value * std::numbers::pi / 360;
    Rotation turn = {0, 0, 0, std::cos(half_angle)};
    turn[channel.axis] = std::sin(half_angle);
    frame.rotations[channel.joint] = composed(frame.rotations[channel.joint], turn);
  }

  std::string_view rest_of_line() const { return std::string_view(line_).substr(position_); }

  // A word, a brace or a colon. Empty at the end of the file.
  std::string_view peek() {
    position_ = std::min(line_.find_first_not_of(kSpace, position_), line_.size());
    if (position_ == line_.size()) {
      line_ = trim(with_plain_spaces(file_.next_line().value_or("")));
      position_ = 0;
    }
    const std::string_view rest = rest_of_line();
    return rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t{}:"), 1));
  }

  std::string_view token() {
    const std::string_view next = peek();
    position_ += next.size();
    return next;
  }

  bool take(std::string_view keyword) {
    if (lower(peek()) != lower(keyword)) return false;
    token();
    return true;
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) {
    file_.fail(fmt::format("expected {}, and found {}", wanted,
                           peek().empty() ? "the end of the file" : in_quotes(peek())));
  }

  void expect(std::string_view keyword) {
    if (!take(keyword)) fail_expecting(keyword);
  }

  double number(std::string_view text) const {
    std::optional<double> value = parse_real(text);
    if (!value) {  // BVH has no other use for a comma, so it can only be a decimal one
      std::string pointed(text);
      std::replace(pointed.begin(), pointed.end(), ',', '.');
      value = parse_real(pointed);
    }
    if (!value)
      file_.fail(fmt::format("expected a number, and found {}",
                             text.empty() ? "the end of the file" : in_quotes(text)));
    if (std::abs(*value) > kMaxCoordinate)
      file_.fail(fmt::format("{} is beyond the limit of 1e12", in_quotes(text)));
    return *value;
  }

  std::int64_t count(std::string_view what, std::int64_t least, std::int64_t most) {
    const std::optional<std::int64_t> value = parse_integer(peek());
    if (!value || *value < least || *value > most)
      fail_expecting(
          fmt::format("a number of {} from {} to the limit of {}", what, least, with_commas(most)));
    token();
    return *value;
  }

  Position read_offset() {
    Position offset{};
    for (int axis = 0; axis < 3; ++axis) offset[axis] = number(token());
    return offset;
  }

  // A name runs to the brace or the end of the line, so it may hold spaces and colons.
  std::string read_name_and_brace() {
    const std::string_view name = rest_of_line().substr(0, rest_of_line().find('{'));
    position_ += name.size();
    std::string kept(trim(name).substr(0, 256));
    expect("{");
    return kept;
  }

  void read_channels(std::size_t joint) {
    constexpr std::array<std::string_view, 3> kKinds = {"position", "rotation", "scale"};
    if (channels_.size() > kMaxJoints * kMaxChannels)
      file_.fail("more channels than the joints can have");
    for (std::int64_t left = count("channels", 0, kMaxChannels); left > 0; --left) {
      const std::string name = lower(peek());
      const auto kind = std::find(kKinds.begin(), kKinds.end(),
                                  std::string_view(name).substr(name.empty() ? 0 : 1));
      if (kind == kKinds.end() || name[0] < 'x' || name[0] > 'z')
        fail_expecting("a channel such as Xposition or Zrotation");
      token();
      channels_.push_back({joint, static_cast<BvhChannel::Kind>(kind - kKinds.begin()),
                           static_cast<std::size_t>(name[0] - 'x')});
    }
  }

  void read_hierarchy() {
    std::vector<Joint>& joints = skeleton_.joints;
    std::vector<std::size_t> open;
    while (!open.empty() || joints.empty() || !take("motion")) {
      if (take(open.empty() ? "root" : "joint")) {
        if (joints.size() == kMaxJoints)
          file_.fail(fmt::format("more joints than the limit of {}", with_commas(kMaxJoints)));
        if (open.size() == kMaxDepth)
          file_.fail(fmt::format("joints are nested deeper than the limit of {}", kMaxDepth));
        joints.push_back(
            {read_name_and_brace(), open.empty() ? -1 : static_cast<int>(open.back())});
        open.push_back(joints.size() - 1);
        skeleton_.parents_first.push_back(static_cast<int>(open.back()));
      } else if (open.empty()) {
        fail_expecting(joints.empty() ? "ROOT" : "MOTION");
      } else if (take("offset")) {
        joints[open.back()].offset = read_offset();
      } else if (take("channels")) {
        read_channels(open.back());
      } else if (take("end") || take("endsite")) {
        read_name_and_brace();
        expect("OFFSET");
        joints[open.back()].end_site = read_offset();
        expect("}");
      } else if (take("}")) {
        open.pop_back();
      } else {
        fail_expecting(fmt::format("OFFSET, CHANNELS, JOINT, End Site or the }} of {}",
                                   in_quotes(joints[open.back()].name)));
      }
    }
  }

  void read_motion_header() {
    if (channels_.empty()) file_.fail("no joint has a channel");
    expect("Frames");
    take(":");
    frames_ = static_cast<std::uint64_t>(count("frames", 0, kMaxFrames));
    expect("Frame");
    expect("Time");
    take(":");
    const double seconds = number(token());
    if (!(seconds >= 1 / kMaxRate && seconds <= 1 / kMinRate))
      file_.fail("the frame time must be from 0.00001 to 1000 seconds");
    rate_ = 1 / seconds;
    if (!trim(rest_of_line()).empty()) fail_expecting("the end of the line");
  }

  TextFile file_;
  std::string line_;
  std::size_t position_ = 0;
  Skeleton skeleton_;
  std::vector<BvhChannel> channels_;
  std::uint64_t frames_ = 0;
  std::uint64_t frames_read_ = 0;
  double rate_ = 0;
};

}  // namespace

std::unique_ptr<Clip> open_bvh(TextFile file, const std::string& first_line) {
  return std::make_unique<Bvh>(std::move(file), first_line);
}

}  // namespace posewire::suite
