// Finds the vertices that a glTF rig moves.
#include <fmt/format.h>

#include <algorithm>

#include "motion/gltf_reader.hpp"
#include "support/escape.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxVertices = 5'000'000;
constexpr std::size_t kMaxTriangles = 10'000'000;

// The values of a primitive's `mode`.
constexpr int kTriangles = 4;
constexpr int kTriangleFan = 6;

void add_triangles(GltfFile& file, const JsonValue& primitive, int first_vertex, MeshParts& mesh) {
  const int mode = primitive.find("mode") ? primitive["mode"].int32() : kTriangles;
  const GltfNumbers indices =
      primitive.find("indices") ? file.numbers(primitive["indices"], 1) : nullptr;
  const std::size_t vertices = mesh.vertices.size() - first_vertex;
  const auto corner = [&](std::size_t i) {
    const double index = indices ? (*indices)[i] : static_cast<double>(i);
    if (index < 0 || index >= static_cast<double>(vertices))
      throw InputError("a triangle has a corner that is no vertex");
    return first_vertex + static_cast<int>(index);
  };
  const std::size_t corners = mode < kTriangles ? 0 : indices ? indices->size() : vertices;
  for (std::size_t i = 0; i + 2 < corners && mesh.triangles.size() < kMaxTriangles;
       i += mode == kTriangles ? 3 : 1)
    mesh.triangles.push_back({corner(mode == kTriangleFan ? 0 : i), corner(i + 1), corner(i + 2)});
}

}  // namespace

void GltfReader::read_mesh(const Rig& rig) {
  std::vector<Anchor>& anchors = model_.mesh.anchors;
  std::map<int, std::pair<int, int>> anchors_of_skin;  // the first, and how many
  int props = 0;
  for (int node = 0; node < std::ssize(parents_); ++node) {
    const JsonValue& given = file_.list("nodes")[node];
    if (!given.find("mesh")) continue;
    std::pair<int, int> own = {static_cast<int>(anchors.size()), 0};
    if (given.find("skin")) {
      const int skin = file_.index_in("skins", given["skin"], "skin");
      if (std::count(rig.skins.begin(), rig.skins.end(), skin) == 0) continue;
      if (!anchors_of_skin.contains(skin)) {
        for (const Anchor& anchor : skin_anchors(file_.list("skins")[skin]))
          anchors.push_back(anchor);
        anchors_of_skin[skin] = {own.first, static_cast<int>(anchors.size()) - own.first};
      }
      own = anchors_of_skin[skin];
    } else {
      const std::vector<int> line = line_of(node);
      const auto holder =
          std::find_if(line.begin(), line.end(), [&](int each) { return is_joint(each); });
      if (holder == line.end()) continue;
      const int own_place = place(node);
      if (*holder != node) model_.nodes[own_place].prop = props++;
      anchors.push_back(
          {.joint = model_.nodes[places_[*holder]].joint, .prop = model_.nodes[own_place].prop});
    }
    const int mesh = file_.index_in("meshes", given["mesh"], "mesh");
    for (const JsonValue& primitive : items_under(file_.list("meshes")[mesh], "primitives"))
      read_primitive(primitive, own.first, own.second);
  }
  const Frame rest = pose_of(model_.nodes);
  for (Anchor& anchor : anchors) {
    if (anchor.prop >= 0) anchor.bind = rest.props[anchor.prop];
  }
}

std::vector<Anchor> GltfReader::skin_anchors(const JsonValue& skin) {
  const std::optional<JsonValue> accessor = skin.find("inverseBindMatrices");
  const GltfNumbers matrices = accessor ? file_.numbers(*accessor, 16) : nullptr;
  std::vector<Anchor> anchors;
  for (const int node : skin["joints"].int32s()) {
    const std::size_t at = 16 * anchors.size();
    Anchor& anchor = anchors.emplace_back(Anchor{model_.nodes[places_[node]].joint});
    if (matrices && at >= matrices->size())
      throw InputError("a skin has fewer inverse bind matrices than joints");
    for (int i = 0; matrices && i < 12; ++i)
      anchor.bind[i / 3][i % 3] = (*matrices)[at + i / 3 * 4 + i % 3];
  }
  return anchors;
}

// A rigid one has no joints in a skin, and follows `first_anchor` alone.
void GltfReader::read_primitive(const JsonValue& primitive, int first_anchor, int joints_in_skin) {
  const JsonValue attributes = primitive["attributes"];
  const std::optional<JsonValue> position = attributes.find("POSITION");
  if (!position) return;
  const JsonValue& stored =
      file_.list("accessors")[file_.index_in("accessors", *position, "accessor")];
  for (const std::string_view extension : extensions_of(primitive)) {
    if (!stored.find("bufferView") && extension.ends_with("_compression"))
      throw InputError(
          fmt::format("it is stored with {}; export it without compression", excerpt(extension)));
  }
  std::vector<Vertex>& vertices = model_.mesh.vertices;
  if (stored["count"].natural() > kMaxVertices - vertices.size())
    throw InputError("it has more vertices than the limit of " + with_commas(kMaxVertices));
  const std::vector<float>& places = *file_.numbers(*position, 3);
  const std::size_t first = vertices.size();
  for (std::size_t i = 0; i < places.size(); i += 3)
    vertices.push_back({{places[i], places[i + 1], places[i + 2]}, {}, joints_in_skin > 0});

  for (int set = 0;
       joints_in_skin > 0 && (set == 0 || attributes.find(fmt::format("JOINTS_{}", set))); ++set) {
    const std::vector<float>& joints = *file_.numbers(attributes[fmt::format("JOINTS_{}", set)], 4);
    const std::vector<float>& weights =
        *file_.numbers(attributes[fmt::format("WEIGHTS_{}", set)], 4);
    if (joints.size() != weights.size() || joints.size() / 4 != places.size() / 3)
      throw InputError("a primitive's positions, joints and weights differ in number");
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] <= 0) continue;
      if (joints[i] < 0 || joints[i] >= static_cast<float>(joints_in_skin))
        throw InputError("a vertex follows a joint that its skin lacks");
      vertices[first + i / 4].pulls.push_back(
          {first_anchor + static_cast<int>(joints[i]), weights[i]});
    }
  }
  for (std::size_t i = first; i < vertices.size(); ++i) {
    std::vector<Vertex::Pull>& pulls = vertices[i].pulls;
    if (pulls.empty()) pulls = {{first_anchor}};
    sort_by_descending(pulls, [](const Vertex::Pull& pull) { return pull.weight; });
    double sum = 0;
    for (const Vertex::Pull& pull : pulls) sum += pull.weight;
    for (Vertex::Pull& pull : pulls) pull.weight /= sum;
  }
  add_triangles(file_, primitive, static_cast<int>(first), model_.mesh);
}

}  // namespace posewire::suite
