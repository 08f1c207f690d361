// spec/identity.md

import { type Manifest, Refused } from "./posewire/codec.js";
import type { Table } from "./table.js";

function fnv1a(units: number[]): number {
  return units.reduce((hash, unit) => Math.imul(hash ^ unit, 16777619) >>> 0, 2166136261);
}

export function typeName({ widths }: Table): string {
  const bare = "Vixen.Net.Animation.NetworkBones";
  if (widths.every((width) => width === 10)) return bare;
  return `${bare}[${widths.map((width) => width.toString(16).toUpperCase()).join("")}]`;
}

export function typeId(name: string): number {
  // Iterating over the string would give code points, not UTF-16 units.
  return fnv1a(name.split("").map((unit) => unit.charCodeAt(0))) || 1;
}

export function manifest(ids: number[]): Manifest {
  if (new Set(ids).size < ids.length) throw new Refused("two types have the same id");
  const typeIds = [...ids].sort((a, b) => a - b);
  return {
    hash: fnv1a(typeIds.flatMap((id) => [0, 8, 16, 24].map((shift) => (id >>> shift) & 0xff))),
    typeIds,
  };
}

/** The poses' wire index in a registry that also holds `names`. */
export function wireIndex(table: Table, names: string[]): number {
  const own = typeId(typeName(table));
  return names.filter((name) => typeId(name) < own).length;
}
