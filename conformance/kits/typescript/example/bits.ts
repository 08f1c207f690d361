// spec/bits.md

import { Refused } from "./posewire/codec.js";

export class Writer {
  private readonly filled: number[] = [];
  bits = 0;

  get bytes(): Uint8Array {
    return Uint8Array.from(this.filled);
  }

  /** `value` must fit in `size` bits. */
  write(value: number, size: number): void {
    for (let done = 0; done < size;) {
      const used = this.bits % 8;
      const taken = Math.min(8 - used, size - done);
      if (used === 0) this.filled.push(0);
      this.filled[this.filled.length - 1] |= ((value >>> done) << used) & 0xff;
      done += taken;
      this.bits += taken;
    }
  }

  flag(set: boolean): void {
    this.write(Number(set), 1);
  }

  varint(value: number): void {
    for (; value > 0x7f; value >>>= 7) this.write((value & 0x7f) | 0x80, 8);
    this.write(value, 8);
  }

  append(other: Writer): void {
    for (const [index, byte] of other.filled.entries()) this.write(byte, Math.min(8, other.bits - 8 * index));
  }
}

export class Reader {
  bits = 0;

  constructor(private readonly bytes: Uint8Array) {}

  read(size: number): number {
    if (this.bits + size > 8 * this.bytes.length) throw new Refused(`cut short at bit ${String(this.bits)}`);
    let value = 0;
    for (let done = 0; done < size;) {
      const used = this.bits % 8;
      const taken = Math.min(8 - used, size - done);
      value |= ((this.bytes[this.bits >>> 3] >>> used) & ((1 << taken) - 1)) << done;
      done += taken;
      this.bits += taken;
    }
    return value >>> 0;
  }

  flag(): boolean {
    return this.read(1) === 1;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const group = this.read(8);
      if (shift === 28 && group > 0x0f) throw new Refused("a varint overflows a word");
      value |= (group & 0x7f) << shift;
      if (group < 0x80) return value >>> 0;
    }
  }
}
