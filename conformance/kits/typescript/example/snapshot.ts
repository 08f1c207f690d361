// spec/snapshot.md

import { Reader, Writer } from "./bits.js";
import { wireIndex } from "./identity.js";
import { type EntityPose, Refused } from "./posewire/codec.js";
import { Table } from "./table.js";

const HISTORY = 16;
const REACH = 16;
const BUDGET = 9600;

/** What both ends of a connection keep. */
class Peer {
  protected readonly table: Table;
  protected readonly wireIndex: number;
  /** Each entity's last records, newest first. */
  protected readonly entities = new Map<number, { captured: number; record: number[] }[]>();

  constructor(widths: number[], names: string[]) {
    this.table = new Table(widths);
    this.wireIndex = wireIndex(this.table, names);
  }

  protected remember(entity: number, captured: number, record: number[]): void {
    const older = this.entities.get(entity) ?? [];
    this.entities.set(entity, [{ captured, record }, ...older.slice(0, HISTORY - 1)]);
  }
}

export class Receiver extends Peer {
  private applied?: number;

  receive(snapshot: Uint8Array): "applied" | "stale" {
    const input = new Reader(snapshot);
    const tick = input.read(32);
    if (this.applied !== undefined && ((tick - this.applied) | 0) <= 0) return "stale";
    while (input.flag()) this.entities.delete(input.varint());
    while (input.flag()) this.readEntry(tick, input);
    this.applied = tick;
    return "applied";
  }

  poses(): EntityPose[] {
    return [...this.entities].map(([entity, history]) => ({ entity, ...this.table.pose(history[0].record) }));
  }

  private readEntry(tick: number, input: Reader): void {
    const entity = input.varint();
    if (input.varint() !== this.wireIndex) throw new Refused("an entry is not a pose");
    const captured = (tick - (input.flag() ? input.varint() : 0)) >>> 0;
    if (!input.flag()) {
      this.remember(entity, captured, this.table.read(input));
      return;
    }
    const wanted = (captured - input.read(4) - 1) >>> 0;
    // RCV-8: of several, the oldest.
    const baseline = this.entities
      .get(entity)
      ?.filter((held) => held.captured === wanted)
      .pop();
    if (!baseline) throw new Refused(`no baseline from tick ${String(wanted)}`);
    this.remember(entity, captured, this.table.readDelta(baseline.record, input));
  }
}

/** Sends a record at every step until it is acknowledged, as a new capture and so with no age. */
export class Sender extends Peer {
  private readonly acknowledged = new Set<number>();
  private readonly owed = new Set<number>();
  /** The removals in each snapshot that is not yet acknowledged. */
  private readonly listed = new Map<number, number[]>();

  acknowledge(tick: number): void {
    this.acknowledged.add(tick);
    for (const entity of this.listed.get(tick) ?? []) this.owed.delete(entity);
    this.listed.delete(tick);
  }

  send(tick: number, world: EntityPose[]): Uint8Array | null {
    const live = new Set(world.map((pose) => pose.entity));
    for (const entity of this.entities.keys()) {
      if (live.has(entity)) continue;
      this.entities.delete(entity);
      this.owed.add(entity);
    }
    // Those that have waited longest go first, so that none starves.
    const due = world
      .map((pose) => ({
        entity: pose.entity,
        record: this.table.record(pose),
        waited: this.waited(pose.entity, tick),
      }))
      .filter(({ entity, record }) => !this.delivered(entity, record))
      .sort((a, b) => b.waited - a.waited);
    if (due.length === 0 && this.owed.size === 0) return null;

    const out = new Writer();
    out.write(tick, 32);
    this.writeRemovals(tick, out);
    for (const { entity, record } of due) {
      const entry = this.entry(tick, entity, record);
      if (out.bits + entry.bits + 1 > BUDGET) break;
      out.append(entry);
      this.remember(entity, tick, record);
    }
    out.flag(false);
    return out.bytes;
  }

  private waited(entity: number, tick: number): number {
    const last = this.entities.get(entity)?.[0];
    return last ? (tick - last.captured) >>> 0 : 2 ** 32;
  }

  /** SND-9: it was acknowledged, and nothing different was sent after it. */
  private delivered(entity: number, record: number[]): boolean {
    for (const sent of this.entities.get(entity) ?? []) {
      if (sent.record.some((value, lane) => value !== record[lane])) return false;
      if (this.acknowledged.has(sent.captured)) return true;
    }
    return false;
  }

  private writeRemovals(tick: number, out: Writer): void {
    const listed: number[] = [];
    for (const entity of this.owed) {
      const removal = new Writer();
      removal.flag(true);
      removal.varint(entity);
      // Each of the two lists still needs its closing bit.
      if (out.bits + removal.bits + 2 > BUDGET) break;
      out.append(removal);
      listed.push(entity);
    }
    out.flag(false);
    this.listed.set(tick, listed);
  }

  private entry(tick: number, entity: number, record: number[]): Writer {
    const out = new Writer();
    out.flag(true);
    out.varint(entity);
    out.varint(this.wireIndex);
    out.flag(false);
    const whole = this.table.write(record);
    const baseline = this.entities.get(entity)?.find((sent) => this.acknowledged.has(sent.captured));
    const distance = baseline ? (tick - baseline.captured) >>> 0 : Infinity;
    const delta = baseline && distance <= REACH ? this.table.writeDelta(baseline.record, record) : whole;
    const shorter = delta.bits < whole.bits;
    out.flag(shorter);
    if (shorter) out.write(distance - 1, 4);
    out.append(shorter ? delta : whole);
    return out;
  }
}
