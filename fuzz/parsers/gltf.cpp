#include "motion/gltf.hpp"

#include <cmath>

#include "parser_target.hpp"

namespace posewire::suite {
namespace {

void gltf(std::string_view bytes) {
  // The folder is not there, so no buffer's file is ever opened.
  const auto model = std::make_shared<const GltfModel>(parse_gltf("no-such-folder/input", bytes));
  if (!model->mesh.vertices.empty())
    require(!(Mesh(model->mesh, skeleton_of(model->nodes), pose_of(model->nodes)).size() < 0),
            "a size is not negative");
  for (std::size_t animation = 0; animation < model->animations.size(); ++animation) {
    const std::unique_ptr<Clip> clip = open_animation(model, animation, 7);
    Frame frame;
    require(clip->next(frame), "an animation has a frame");
    for (int left = 20; left > 0 && clip->next(frame); --left) {
      for (const Rotation& rotation : frame.rotations)
        require(std::abs(dot(rotation, rotation) - 1) < 1e-9, "a rotation has unit length");
    }
  }
}

const ParserTarget kGltfTarget("gltf", gltf);

}  // namespace
}  // namespace posewire::suite
