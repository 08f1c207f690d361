#include "motion/gltf.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "clip_helpers.hpp"

namespace posewire::suite {
namespace {

// The skin lists the hand first. The arm turns about z, and the hand is 1 along its x.
const std::string kGltfArm = R"({"asset":{"version":"2.0"},
"nodes":[{"name":"scene","children":[1]},{"name":"arm","children":[2]},
  {"name":"wrist","translation":[1,0,0],"children":[3]},{"name":"hand"}],
"skins":[{"joints":[3,1]}],
"images":[{"uri":"../missing.png"},{"uri":"data:image/png;base64,"},{"bufferView":9}],
"meshes":[{"primitives":[{"attributes":{},"indices":9}]}],
"buffers":[{"uri":"a+b%20c.bin","byteLength":128}],
"bufferViews":[{"buffer":0,"byteLength":8},{"buffer":0,"byteOffset":8,"byteLength":120}],
"accessors":[{"bufferView":0,"componentType":5126,"count":2,"type":"SCALAR"},
  {"bufferView":1,"componentType":5126,"count":2,"type":"VEC4"}],
"animations":[{"name":"Rig|Wave","samplers":[{"input":0,"output":1,"interpolation":"LINEAR"}],
  "channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}}]}]})";

std::string little_endian(Word value, int size = 4) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string float_bytes(const std::vector<float>& numbers) {
  std::string bytes;
  for (const float number : numbers) bytes += little_endian(std::bit_cast<Word>(number));
  return bytes;
}

// No turn, and then 120 degrees, written the long way round.
std::string turn_keys() { return float_bytes({0, 0, 0, 1, 0, 0, -std::sqrt(0.75F), -0.5}); }

}  // namespace

class Gltf : public ::testing::Test {
 protected:
  using Edits = std::vector<std::pair<std::string, std::string>>;

  static std::string buffer(const std::string& keys) {
    return (float_bytes({1, 3}) + keys + std::string(128, '\0')).substr(0, 128);
  }

  std::string saved(const Edits& edits, const std::string& keys = turn_keys()) const {
    std::string json = kGltfArm;
    for (const auto& [old_text, new_text] : edits) json = replaced(json, old_text, new_text);
    scratch.write("a+b c.bin", buffer(keys));
    return scratch.write("arm.gltf", json);
  }

  // Where the hand is, twice a second.
  static std::vector<Position> hand_in(const std::string& path) {
    ClipSet clips({.paths = {path}, .rate = 2});
    std::vector<Position> places;
    for (Frame frame; clips.next(frame);) places.push_back(placed(clips.skeleton(), frame)[0][3]);
    return places;
  }

  static std::vector<double> angles_in(const std::string& path) {
    std::vector<double> angles;
    for (const Position& hand : hand_in(path))
      angles.push_back(std::round(std::atan2(hand[1], hand[0]) * 180 / std::numbers::pi));
    return angles;
  }

  Scratch scratch;
};

TEST_F(Gltf, TheRigIsTheSkinAndIsSampledAt30HzFromTheFirstKey) {
  const Measurement measurement = measured_with(ClipSet({{saved({})}}), {Table()});
  EXPECT_THAT(measurement.motion.slots, ElementsAre("arm", "hand"));
  EXPECT_THAT(measurement.motion.selection, ElementsAre(1, 0));
  EXPECT_EQ(measurement.motion.frames(), 61U);
  EXPECT_EQ(measurement.motion.rate(), 30);
}

TEST_F(Gltf, InterpolatesAsTheSpecificationSays) {
  EXPECT_THAT(angles_in(saved({})), ElementsAre(0, 30, 60, 90, 120));
  EXPECT_THAT(angles_in(saved({{"LINEAR", "STEP"}})), ElementsAre(0, 0, 0, 0, 120));

  // x = t^3 from t = 1 to 3, which a cubic gives exactly. The outer tangents play no part.
  const Edits cubic = {{"LINEAR", "CUBICSPLINE"},
                       {R"(2,"type":"VEC4")", R"(6,"type":"VEC3")"},
                       {R"("rotation")", R"("translation")"}};
  std::vector<double> xs;
  for (const Position& hand : hand_in(
           saved(cubic, float_bytes({9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9})))) {
    xs.push_back(hand[0] - 1);
  }
  EXPECT_THAT(xs, ElementsAre(1, 3.375, 8, 15.625, 27));

  // Flat tangents: a quarter of the way, z and w are 5/32 and 27/32 before they are normalised.
  std::vector<float> flat(24);
  flat[7] = flat[18] = 1;
  EXPECT_THAT(
      angles_in(saved({cubic[0], {R"(2,"type":"VEC4")", R"(6,"type":"VEC4")"}}, float_bytes(flat))),
      ElementsAre(0, 21, 90, 159, 180));
}

TEST_F(Gltf, ReadsIntegerStridedAndSparseKeys) {
  for (const auto& [type, size, one] :
       {std::array{5120, 1, -127}, {5121, 1, 255}, {5122, 2, -32767}, {5123, 2, 65535}}) {
    std::string keys;
    for (const int part : {0, 0, 0, one, 0, 0, std::abs(one), one})
      keys += little_endian(static_cast<Word>(part), size);
    const Edits edits = {{R"(5126,"count":2,"type":"VEC4")",
                          fmt::format(R"({},"normalized":true,"count":2,"type":"VEC4")", type)}};
    const std::vector<double> angles = angles_in(saved(edits, keys));
    EXPECT_EQ(angles.at(2), one < 0 ? -45 : 45) << type;
    EXPECT_EQ(angles.at(4), one < 0 ? -90 : 90) << type;
  }
  EXPECT_EQ(angles_in(saved({{":120", R"(:120,"byteStride":20)"}},
                            float_bytes({0, 0, 0, 1, 7, 0, 0, 1, 1})))
                .back(),
            90);
  const Edits sparse = {{R"("VEC4")",
                         R"("VEC4","sparse":{"count":1,"values":{"bufferView":1,"byteOffset":32},)"
                         R"("indices":{"bufferView":1,"byteOffset":48,"componentType":5121}})"}};
  const std::string replacement = turn_keys() + float_bytes({0, 0, 1, 1});
  EXPECT_EQ(angles_in(saved(sparse, replacement + '\1')).back(), 90);
  EXPECT_THAT(error_of([&] { hand_in(saved(sparse, replacement + '\2')); }),
              HasSubstr("a sparse index is past its end"));
}

TEST_F(Gltf, PositionsGoThroughEveryScaleAndMatrix) {
  // The scene stretches y, after the arm has doubled and turned.
  const std::string path =
      saved({{R"("scene",)", R"("scene","matrix":[1,0,0,0, 0,3,0,0, 0,0,1,0, 0,0,5,1],)"},
             {R"("arm",)", R"("arm","scale":[2,2,2],)"}});
  EXPECT_LT(glm::distance(hand_in(path).at(1), Position{std::sqrt(3), 3, 5}), 1e-6);

  const FitAnswer best =
      fitted(ClipSet({.paths = {path}, .joints = {"engine"}, .replay = Replay::allowed}), {"5cm"});
  const TableCost cost = measured_with(ClipSet({{path}}), {best.table.value()}).tables[0];
  EXPECT_NEAR(best.characters[0].on_frames.distance, cost.miss.distance, 1e-12);
  EXPECT_LE(cost.miss.distance, 0.05);

  const Edits grows = {{R"("VEC4")", R"("VEC3")"}, {R"("rotation")", R"("scale")"}};
  EXPECT_EQ(hand_in(saved(grows, float_bytes({1, 1, 1, 5, 1, 1}))).at(1)[0], 2);
}

TEST_F(Gltf, AJointThatIsAMatrixSendsItsRotation) {
  for (const char* x_axis : {"0,2,0", "0,-2,0"}) {  // the second is a mirror
    const std::string matrix =
        fmt::format(R"("arm","matrix":[{},0, -3,0,0,0, 0,0,4,0, 0,0,7,1],)", x_axis);
    const std::string path = saved({{R"("arm",)", matrix}, {R"("node":1)", R"("node":3)"}});
    ClipSet clips({{path}});
    Frame frame;
    ASSERT_TRUE(clips.next(frame));
    EXPECT_LT(degrees_between(frame.rotations[1], {0, 0, 1, 1}), 1e-6);
    EXPECT_LT(glm::distance(hand_in(path)[0], Position{0, x_axis[2] == '-' ? -2.0 : 2.0, 7}), 1e-6);
  }
}

TEST_F(Gltf, ABinaryFileAndOneWithAByteOrderMarkReadTheSame) {
  const std::vector<Position> plain = hand_in(saved({}));
  EXPECT_EQ(hand_in(scratch.write("ARM.GLTF", "\xEF\xBB\xBF" + kGltfArm)), plain);

  std::string json = replaced(kGltfArm, R"("uri":"a+b%20c.bin",)", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks = little_endian(json.size()) + "JSON" + json + little_endian(128) +
                             std::string("BIN\0", 4) + buffer(turn_keys());
  const std::string binary = "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
  EXPECT_EQ(hand_in(scratch.write("arm.vrm", binary)), plain);
  for (std::size_t size = 0; size < binary.size(); ++size)
    EXPECT_THAT(error_of([&] { parse_gltf("cut.glb", binary.substr(0, size)); }),
                HasSubstr("cut.glb: "));
}

TEST_F(Gltf, ABufferMayBeInTheFile) {
  const std::string path = source_path("fuzz/corpus/gltf/arm.gltf");
  const std::string odd = replaced(read_file(path), "application/octet-stream", "x/y");
  const std::vector<Position> binary = hand_in(source_path("fuzz/corpus/gltf/arm.glb"));
  EXPECT_EQ(hand_in(path), binary);
  EXPECT_EQ(hand_in(scratch.write("odd.gltf", odd)), binary);
}

TEST_F(Gltf, UsesEveryAnimationThatMovesAJointUnlessSomeAreNamed) {
  const std::string other =
      R"("samplers":[{"input":0,"output":1}],"channels":[{"sampler":0,"target":{"path":"rotation",)";
  const std::string path =
      saved({{R"("animations":[)", R"("animations":[{"name":"Camera",)" + other +
                                       R"("node":0}}]},{)" + other + R"("node":3}}]},)"}});
  const auto played = [&](const std::vector<std::string>& wanted) {
    std::vector<std::string> names;
    const Measurement measurement = measured_with(ClipSet({{path}, wanted}), {Table()});
    for (const ClipFacts& clip : measurement.motion.clips) names.push_back(clip.animation);
    return names;
  };
  EXPECT_THAT(played({}), ElementsAre("#1", "Rig|Wave"));
  EXPECT_THAT(played({"wave"}), ElementsAre("Rig|Wave"));
  EXPECT_THAT(played({"#2"}), ElementsAre("Rig|Wave"));
  EXPECT_THAT(played({"Wave, #1"}), ElementsAre("#1", "Rig|Wave"));
  EXPECT_THAT(error_of([&] { played({"Camera"}); }), HasSubstr("that move a joint: #1, Rig|Wave"));
}

TEST_F(Gltf, WhatIsNotUsedCausesNoRefusal) {
  const std::string extras =
      R"("hand","extras":{"a":NaN,"b":[1e999,18446744073709551616],"c":"\"]\ud800","d":)" +
      std::string(99, '[') + std::string(99, ']') + '}';
  EXPECT_THAT(
      angles_in(saved({{R"("hand")", extras},
                       {R"("count":2,)", R"("count":2.0,"max":[Infinity],)"},
                       {R"("skins")", R"("extensionsRequired":["KHR_texture_basisu"],"skins")"}})),
      ElementsAre(0, 30, 60, 90, 120));
}

TEST_F(Gltf, FollowsAnAnimationPointer) {
  const auto pointing_to = [&](const std::string& pointer) {
    return angles_in(
        saved({{R"("node":1,"path":"rotation")",
                R"("path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" + pointer +
                    "\"}}"}}));
  };
  EXPECT_THAT(pointing_to("/nodes/1/rotation"), ElementsAre(0, 30, 60, 90, 120));
  EXPECT_THAT(error_of([&] { pointing_to("/nodes/1/rotation/2"); }),
              HasSubstr("KHR_animation_pointer"));
}

TEST_F(Gltf, TheRigIsTheLargestAnimatedSkeletonUnlessASkinIsNamed) {
  const std::string path = saved(
      {{R"("hand"})", R"("hand"},{"children":[5,6]},{},{},{"name":"tail"})"},
       {R"("skins":[)", R"("skins":[{"joints":[4,5,6]},{"name":"Pet","joints":[7]},)"},
       {R"("channels":[)", R"("channels":[{"sampler":0,"target":{"node":7,"path":"rotation"}},)"}});
  EXPECT_THAT(ClipSet({{path}}).facts().names, ElementsAre("hand", "arm"));
  EXPECT_THAT(ClipSet({{path}}).facts().warnings, ElementsAre(HasSubstr("has 3 skeletons")));
  EXPECT_THAT(ClipSet({.paths = {path}, .skin = "pet"}).facts().names, ElementsAre("tail"));
  EXPECT_THAT(error_of([&] { ClipSet({.paths = {path}, .skin = "Cat"}); }),
              HasSubstr("#0, Pet, #2"));
}

TEST_F(Gltf, TheSkinDistanceIsThatOfTheFurthestVertex) {
  // Two vertices, at x = 2 and 6. The arm has half of the second, and a still joint the rest.
  const std::string keys = turn_keys() +
                           float_bytes({2, 0, 0, 6, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0}) +
                           little_endian(1) + little_endian(0x201);
  Edits edits = {
      {R"({"attributes":{},"indices":9})",
       R"({"attributes":{"POSITION":2,"WEIGHTS_0":3,"JOINTS_0":4}})"},
      {R"("VEC4"}])",
       R"("VEC4"},{"bufferView":1,"byteOffset":32,"componentType":5126,"count":2,"type":"VEC3"},)"
       R"({"bufferView":1,"byteOffset":56,"componentType":5126,"count":2,"type":"VEC4"},)"
       R"({"bufferView":1,"byteOffset":88,"componentType":5121,"count":2,"type":"VEC4"}])"},
      {"[3,1]", "[3,1,0]"}};
  const auto with = [&](const std::string& old_text, const std::string& new_text) {
    Edits all = edits;
    all.emplace_back(old_text, new_text);
    return saved(all, keys);
  };
  // With the arm held at rest, what it turns by 120 degrees is off by the root of 3 times its
  // reach.
  const auto reach_in = [&](const std::vector<std::string>& paths) {
    const Measurement all = measured_with(ClipSet({.paths = paths, .joints = {"hand"}}), {Table()});
    return furthest_of(all.tables[0].skin).distance / std::sqrt(3);
  };
  const std::string skinned = scratch.write(
      "skinned.gltf", read_file(with(R"("hand"})", R"("hand"},{"mesh":0,"skin":0})")));
  EXPECT_NEAR(reach_in({skinned}), 3, 1e-6);
  EXPECT_EQ(ClipSet({{skinned}}).facts().size, 4);
  EXPECT_NEAR(reach_in({with(R"("wrist",)", R"("wrist","mesh":0,"scale":[2,1,1],)")}), 13, 1e-6);
  EXPECT_NEAR(reach_in({with(R"("arm",)", R"("arm","mesh":0,"scale":[2,1,1],)")}), 12, 1e-6);

  // An animation with no skin borrows the joints and the mesh of a file with no animation.
  const std::string body =
      scratch.write("body.gltf", replaced(read_file(skinned), R"("animations")", R"("unused")"));
  EXPECT_NEAR(reach_in({with(R"("skins")", R"("unused")"), body}), 3, 1e-6);

  edits[0].second =
      R"({"attributes":{"POSITION":2},"extensions":{"KHR_draco_mesh_compression":{}}})";
  edits.emplace_back(R"("bufferView":1,"byteOffset":32,)", "");
  const std::string draco = with(R"("arm",)", R"("arm","mesh":0,)");
  EXPECT_FALSE(measured_with(ClipSet({{draco}}), {Table()}).has_skin);
  EXPECT_THAT(run_posewire({"fit", draco, "--within", "1"}).errors,
              HasSubstr("KHR_draco_mesh_compression"));
}

TEST(GltfQuirks, EachGivesTheFiguresOfThePlainFile) {
  for (const std::string name : {"plain", "step-keys", "an-animation-a-joint", "hat-skin-first",
                                 "longer-buffer", "long-prefix"}) {
    SCOPED_TRACE(name);
    const Measurement all = measured_with(
        ClipSet({{source_path("conformance/tests/data/gltf/" + name + ".gltf")}}), {Table()});
    EXPECT_EQ(all.motion.frames(), 61U);
    EXPECT_NEAR(all.tables[0].bits.mean(), 131.7, 0.05);
    EXPECT_NEAR(all.tables[0].miss.distance, 0.00147, 5e-6);
    EXPECT_THAT(measurement_text(all), ContainsRegex("0 [^ ]*Hips .*1 [^ ]*Spine .*2 [^ ]*Head "));
  }
}

TEST_F(Gltf, OpensNoFileOutsideItsFolderAndOverwritesNoBuffer) {
  const Scratch elsewhere;
  const std::string outside = elsewhere.write("keys.bin", buffer(turn_keys()));
  std::filesystem::create_symlink(outside, scratch.path("link.bin"));
  const std::string climb = std::filesystem::relative(outside, scratch.path()).string();
  for (const std::string& uri :
       {outside, climb, replaced(climb, "..", "%2E%2E"), std::string("link.bin")}) {
    EXPECT_THAT(error_of([&] {
                  hand_in(saved({{"a+b%20c.bin", uri}}));
                }),
                HasSubstr("is outside the model's folder"));
  }
  EXPECT_THAT(error_of([&] {
                hand_in(saved({{"a+b%20c.bin", "none/../link.bin"}}));
              }),
              HasSubstr("cannot read the buffer"));
  const std::string path = saved({});
  EXPECT_EQ(run_posewire({"measure", path, "--json", scratch.path("a+b c.bin")}).status, 2);
  EXPECT_EQ(read_file(scratch.path("a+b c.bin")), buffer(turn_keys()));
}

TEST_F(Gltf, ADamagedFileGetsThePlaceAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {R"("2.0")", R"("1.0")", "`version` must be 2.0"},
      {R"("skins")", R"("extensionsRequired":["EXT_meshopt_compression"],"skins")", "meshopt"},
      {R"("samplers")", R"("extensions":{"EXT_property_animation":{}},"samplers")",
       "extension EXT_property_animation"},
      {R"("skins")", R"("extensionsRequired":["X_retarget"],"skins")", "extension X_retarget"},
      {R"("animations")", R"("animationz")", "no animation moves a joint"},
      {"a+b%20c.bin", "gone.bin", "cannot read the buffer \"gone.bin\""},
      {":128", ":129", "has 128 bytes, but its byteLength is 129"},
      {"[3,1]", "[3,4]", "there is no node 4"},
      {"[3,1]", "[3,-1]", "`joints` must be an integer from 0"},
      {"[3,1]", "[3,3]", "lists node 3 twice"},
      {R"("hand")", R"("hand","children":[0])", "node 3 is in a cycle"},
      {R"("hand")", R"("hand","children":[1])", "node 1 has two parents"},
      {R"("hand")", R"("hand","children":[9])", "there is no node 9"},
      {R"("hand")", R"("hand","rotation":[0,0,0,0])", "node 3: `rotation` has no length"},
      {R"("arm",)", R"("arm","scale":[1e12,1,1],"translation":[1e12,0,0],)", "beyond the limit"},
      {"[1,0,0]", "[null,0,0]", "`translation` must be a number"},
      {"[1,0,0]", "[1,0]", "node 2: `translation` must be 3 numbers"},
      {R"("node":1)", R"("node":7)", "animation \"Rig|Wave\": there is no node 7"},
      {R"("sampler":0)", R"("sampler":1)", "there is no sampler 1"},
      {R"("output":1)", R"("output":2)", "there is no accessor 2"},
      {R"("output":1)", R"("output":0)", "accessor 0: its elements must have 4 numbers"},
      {"LINEAR", "BEZIER", "unknown interpolation"},
      {"LINEAR", "CUBICSPLINE", "sampler 0 has 2 values for 2 times"},
      {R"("bufferView":0,)", R"("bufferView":1,"byteOffset":12,)", "out of order"},
      {R"("bufferView":1,)", R"("bufferView":2,)", "accessor 1: there is no buffer view 2"},
      {R"("bufferView":1,)", R"("bufferView":1,"byteOffset":92,)", "past the end of buffer view 1"},
      {R"(2,"type":"VEC4")", R"(0,"type":"VEC4")", "accessor 1: it is empty"},
      {R"(2,"type":"VEC4")", R"(4611686018427387904,"type":"VEC4")", "limit of 100,000,000"},
      {R"(5126,"count":2,"type":"VEC4")", R"(5125,"count":2,"type":"VEC4")", "componentType 5125"},
      {R"("buffer":0,"byteOffset")", R"("buffer":1,"byteOffset")", "there is no buffer 1"},
      {R"("bufferView":1,)", R"("bufferView":1,"byteOffset":18446744073709551608,)",
       "`byteOffset` must be an integer"},
      {R"("byteOffset":8)", R"("byteOffset":12)", "buffer view 1 runs past the end of its buffer"},
      {R"("byteOffset":8)", R"("byteOffset":-8)", "`byteOffset` must be an integer"},
      {R"("byteOffset":8)", R"("byteOffset":8.5)", "`byteOffset` must be an integer"},
      {":120", R"(:120,"byteStride":4)", "larger than the byteStride"}};
  for (const auto& each : cases) {
    const std::string error = error_of([&] { hand_in(saved({{each[0], each[1]}})); });
    EXPECT_THAT(error, HasSubstr(each[2]));
    EXPECT_THAT(error, HasSubstr("arm.gltf: "));
  }
  EXPECT_THAT(error_of([&] { hand_in(saved({}, float_bytes({NAN}))); }), HasSubstr("not a number"));
  EXPECT_THAT(error_of([&] { hand_in(saved({}, "")); }), HasSubstr("\"arm\" has no length"));
}

TEST_F(Gltf, FbxIsToldHowToBecomeIt) {
  for (const std::string& start :
       {std::string("Kaydara FBX Binary  \0\x1A\0", 23), std::string("; FBX 7.4.0\n")})
    EXPECT_THAT(error_of([&] { hand_in(scratch.write("a.fbx", start)); }), HasSubstr("FBX2glTF"));
}

}  // namespace posewire::suite
