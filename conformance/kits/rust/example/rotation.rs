//! spec/rotation.md and spec/narrowing.md. Rust never fuses or widens floating-point operations.

use posewire_kit::Quat;

pub const IDENTITY: Quat = [0.0, 0.0, 0.0, 1.0];
/// The bits 0x3F3504F3, widened.
const R: f64 = std::f32::consts::FRAC_1_SQRT_2 as f64;
const T: f32 = 1e-6 * 1e-6;

fn normalise(q: Quat) -> Quat {
    let [x, y, z, w] = q;
    let s = x * x + y * y + z * z + w * w;
    if s < T {
        return IDENTITY;
    }
    let k = 1.0 / s.sqrt();
    q.map(|component| component * k)
}

/// The indices of the three kept components.
fn kept(selector: usize) -> [usize; 3] {
    [0, 1, 2].map(|index| index + usize::from(index >= selector))
}

fn quantise(value: f32) -> u32 {
    let u = (f64::from(value) + R) / (2.0 * R);
    // The cast rounds down, and turns NaN into 0 (ROT-8).
    (u.clamp(0.0, 1.0) * 1023.0 + 0.5) as u32
}

fn dequantise(level: u32) -> f32 {
    (-R + f64::from(level) / 1023.0 * (2.0 * R)) as f32
}

fn join(selector: u32, [a, b, c]: [u32; 3], width: u32) -> u32 {
    selector | a << 2 | b << (2 + width) | c << (2 + 2 * width)
}

fn levels(word: u32, width: u32) -> [u32; 3] {
    [0, 1, 2].map(|index| word >> (2 + index * width) & ((1 << width) - 1))
}

pub fn pack(rotation: Quat) -> u32 {
    let mut q = normalise(rotation);
    let mut selector = 0;
    for index in 1..4 {
        if q[index].abs() > q[selector].abs() {
            selector = index;
        }
    }
    if q[selector] < 0.0 {
        q = q.map(|component| -component);
    }
    let levels = kept(selector).map(|index| quantise(q[index]));
    join(selector as u32, levels, 10)
}

pub fn unpack(word: u32) -> Quat {
    let [a, b, c] = levels(word, 10).map(dequantise);
    let mut q = [(1.0 - (a * a + b * b + c * c)).max(0.0).sqrt(); 4];
    let [i, j, k] = kept(word as usize & 3);
    (q[i], q[j], q[k]) = (a, b, c);
    normalise(q)
}

pub fn narrow(word: u32, width: u32) -> u32 {
    let narrowed = levels(word, 10).map(|level| level >> (10 - width));
    join(word & 3, narrowed, width)
}

pub fn widen(lane: u32, width: u32) -> u32 {
    let dropped = 10 - width;
    let middle = (1 << dropped) >> 1;
    let widened = levels(lane, width).map(|level| level << dropped | middle);
    join(lane & 3, widened, 10)
}
