// spec/rotation.md and spec/narrowing.md

import type { Quat } from "./posewire/codec.js";

const f32 = Math.fround;
/** The bits 0x3F3504F3. */
const R = f32(Math.SQRT1_2);
const T = f32(f32(1e-6) * f32(1e-6));

function squares(a: number, b: number, c: number): number {
  return f32(f32(f32(a * a) + f32(b * b)) + f32(c * c));
}

function normalise([x, y, z, w]: number[]): Quat {
  const s = f32(squares(x, y, z) + f32(w * w));
  if (s < T) return [0, 0, 0, 1];
  const k = f32(1 / f32(Math.sqrt(s)));
  return [f32(x * k), f32(y * k), f32(z * k), f32(w * k)];
}

function quantise(value: number): number {
  const u = (value + R) / (2 * R);
  if (u > 1) return 1023;
  return u > 0 ? Math.floor(u * 1023 + 0.5) : 0;
}

function dequantise(level: number): number {
  return f32(-R + (level / 1023) * (2 * R));
}

function level(word: number, index: number, width: number): number {
  return (word >>> (2 + index * width)) & ((1 << width) - 1);
}

function join(selector: number, width: number, levelAt: (index: number) => number): number {
  return (selector | (levelAt(0) << 2) | (levelAt(1) << (2 + width)) | (levelAt(2) << (2 + 2 * width))) >>> 0;
}

export function pack(rotation: Quat): number {
  const q = normalise(rotation);
  let selector = 0;
  for (let index = 1; index < 4; index++) if (Math.abs(q[index]) > Math.abs(q[selector])) selector = index;
  const sign = q[selector] < 0 ? -1 : 1;
  return join(selector, 10, (index) => quantise(sign * q[index < selector ? index : index + 1]));
}

export function unpack(word: number): Quat {
  const q = [0, 1, 2].map((index) => dequantise(level(word, index, 10)));
  q.splice(word & 3, 0, f32(Math.sqrt(Math.max(0, f32(1 - squares(q[0], q[1], q[2]))))));
  return normalise(q);
}

export function narrow(word: number, width: number): number {
  return join(word & 3, width, (index) => level(word, index, 10) >>> (10 - width));
}

export function widen(lane: number, width: number): number {
  const dropped = 10 - width;
  const middle = (1 << dropped) >>> 1;
  return join(lane & 3, 10, (index) => (level(lane, index, width) << dropped) | middle);
}
