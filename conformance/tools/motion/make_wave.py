"""Prints wave.bvh: a made-up figure that sways and waves its right arm."""

import math
from typing import Iterator

FRAMES = 60
RATE = 30
# Name, depth, offset in centimetres, and how far it swings about z, x and y in degrees.
JOINTS = [
    ("Hips", 0, (0, 95, 0), (3, 0, 12)),
    ("Spine", 1, (0, 12, 0), (-4, 2, 6)),
    ("Chest", 2, (0, 22, 0), (-3, 2, 5)),
    ("Head", 3, (0, 26, 0), (6, 4, 18)),
    ("LeftArm", 3, (19, 17, 0), (8, 10, 0)),
    ("LeftForearm", 4, (28, 0, 0), (0, 0, 9)),
    ("LeftHand", 5, (25, 0, 0), (0, 0, 0)),
    ("RightArm", 3, (-19, 17, 0), (35, 12, 8)),
    ("RightForearm", 4, (-28, 0, 0), (55, 0, 15)),
    ("RightHand", 5, (-25, 0, 0), (25, 10, 0)),
    ("LeftThigh", 1, (9, -4, 0), (-3, 5, 0)),
    ("LeftShin", 2, (0, -44, 0), (0, 6, 0)),
    ("LeftFoot", 3, (0, -42, 0), (0, 0, 0)),
    ("RightThigh", 1, (-9, -4, 0), (-3, -5, 0)),
    ("RightShin", 2, (0, -44, 0), (0, 6, 0)),
    ("RightFoot", 3, (0, -42, 0), (0, 0, 0)),
]


def hierarchy() -> Iterator[str]:
    next_depths = [depth for _, depth, _, _ in JOINTS[1:]] + [0]
    for (name, depth, (x, y, z), _), next_depth in zip(JOINTS, next_depths):
        indent = "  " * depth
        yield f"{indent}{'JOINT' if depth else 'ROOT'} {name}\n{indent}{{"
        yield f"{indent}  OFFSET {x} {y} {z}\n{indent}  CHANNELS 3 Zrotation Xrotation Yrotation"
        if next_depth <= depth:
            yield f"{indent}  End Site\n{indent}  {{"
            yield f"{indent}    OFFSET {x // 2} {y // 3} {z}\n{indent}  }}"
        for closed in range(depth, next_depth - 1, -1):
            yield "  " * closed + "}"


def frame(number: int) -> str:
    phase = 2 * math.pi * number / FRAMES
    return " ".join(f"{swing * math.sin((2 if abs(swing) > 20 else 1) * phase + joint) + 0:.2f}"
                    for joint, (_, _, _, swings) in enumerate(JOINTS) for swing in swings)


if __name__ == "__main__":
    print("HIERARCHY", *hierarchy(), "MOTION", f"Frames: {FRAMES}", f"Frame Time: {1 / RATE:.6f}",
          *map(frame, range(FRAMES)), sep="\n")
