// spec/table.md, spec/record.md and spec/delta.md. A record is held as the values of its lanes.

import { type Reader, Writer } from "./bits.js";
import { type Pose, Refused } from "./posewire/codec.js";
import { narrow, widen } from "./rotation.js";

export const SLOTS = 24;

export class Table {
  readonly widths: number[];
  readonly lanes: number[];

  constructor(list: number[]) {
    if (list.length > SLOTS) throw new Refused("there are more widths than slots");
    if (list.some((width) => width < 4 || width > 10)) throw new Refused("a width is outside 4..10");
    this.widths = list.concat(Array<number>(SLOTS - list.length).fill(10));
    this.lanes = [8, ...this.widths.map((width) => 2 + 3 * width)];
  }

  record(pose: Pose): number[] {
    return [pose.count, ...this.widths.map((width, slot) => narrow(pose.packed[slot], width))];
  }

  pose(record: number[]): Pose {
    const packed = this.widths.map((width, slot) => widen(record[slot + 1], width));
    return { count: Math.min(record[0], SLOTS), packed };
  }

  write(record: number[]): Writer {
    const out = new Writer();
    for (const [lane, size] of this.lanes.entries()) out.write(record[lane], size);
    return out;
  }

  read(input: Reader): number[] {
    return this.lanes.map((size) => input.read(size));
  }

  writeDelta(baseline: number[], current: number[]): Writer {
    const out = new Writer();
    for (const [lane, size] of this.lanes.entries()) {
      const changed = current[lane] !== baseline[lane];
      out.flag(changed);
      if (changed) out.write(current[lane], size);
    }
    return out;
  }

  readDelta(baseline: number[], input: Reader): number[] {
    return this.lanes.map((size, lane) => (input.flag() ? input.read(size) : baseline[lane]));
  }
}
