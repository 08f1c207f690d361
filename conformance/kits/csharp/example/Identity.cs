using System;
using System.Collections.Generic;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>Type names, ids and the registry (spec/identity.md).</summary>
    static class Identity
    {
        const string BareName = "Vixen.Net.Animation.NetworkBones";

        public static string TypeName(Table table) => table.Widths.All(width => width == Table.MaxWidth)
            ? BareName
            : $"{BareName}[{string.Concat(table.Widths.Select(width => $"{width:X}"))}]";

        public static uint TypeId(string name) => Math.Max(1, Fnv1a(name.Select(unit => (uint)unit)));

        /// <summary>The types' ids in wire order.</summary>
        public static uint[] Registry(IEnumerable<string> names)
        {
            var ids = new SortedSet<uint>();
            foreach (string name in names)
            {
                if (!ids.Add(TypeId(name))) throw new RefusedException($"the TypeId of '{name}' is taken");
            }
            return ids.ToArray();
        }

        public static uint ManifestHash(uint[] registry) =>
            Fnv1a(registry.SelectMany(id => new[] { id & 0xFF, id >> 8 & 0xFF, id >> 16 & 0xFF, id >> 24 }));

        public static uint WireIndex(Table table, string[] otherNames)
        {
            string name = TypeName(table);
            return (uint)Array.IndexOf(Registry(otherNames.Prepend(name)), TypeId(name));
        }

        static uint Fnv1a(IEnumerable<uint> units) => units.Aggregate(2166136261, (hash, unit) => (hash ^ unit) * 16777619);
    }
}
