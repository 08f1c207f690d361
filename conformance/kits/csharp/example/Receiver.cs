#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>The receiver of spec/snapshot.md. A refused snapshot changes nothing.</summary>
    sealed class Receiver
    {
        sealed record Arrival(uint CaptureTick, PoseRecord Record)
        {
            public Pose Pose { get; } = Record.ToPose();
        }

        readonly Table table;
        readonly uint wireIndex;

        // Oldest first, so the last arrival is the entity's pose.
        Dictionary<uint, Arrival[]> histories = new();
        uint? lastAppliedTick;

        public Receiver(Table table, uint wireIndex) => (this.table, this.wireIndex) = (table, wireIndex);

        public Received Receive(byte[] snapshot)
        {
            var reader = new BitReader(snapshot);
            uint tick = reader.Read(Snapshot.TickBits);
            bool stale = lastAppliedTick is { } last && !Snapshot.IsAfter(tick, last);
            if (!stale)
            {
                histories = ReadChanges(reader, tick);
                lastAppliedTick = tick;
            }
            return new Received(stale, histories.ToDictionary(held => held.Key, held => held.Value[^1].Pose));
        }

        Dictionary<uint, Arrival[]> ReadChanges(BitReader reader, uint tick)
        {
            var changed = new Dictionary<uint, Arrival[]>(histories);
            while (reader.ReadFlag()) changed.Remove(reader.ReadVarint());
            while (reader.ReadFlag())
            {
                uint entity = reader.ReadVarint();
                var history = changed.GetValueOrDefault(entity, Array.Empty<Arrival>());
                changed[entity] = history.TakeLast(Snapshot.HistoryLength - 1).Append(ReadEntry(reader, tick, history)).ToArray();
            }
            return changed;
        }

        Arrival ReadEntry(BitReader reader, uint tick, Arrival[] history)
        {
            uint index = reader.ReadVarint();
            if (index != wireIndex) throw new RefusedException($"wire index {index} is not that of poses");

            uint captureTick = tick - (reader.ReadFlag() ? reader.ReadVarint() : 0);
            bool isDelta = reader.ReadFlag();
            if (!isDelta) return new Arrival(captureTick, PoseRecord.Read(table, reader));

            uint baselineTick = captureTick - (reader.Read(Snapshot.DistanceBits) + 1);
            var baseline = history.FirstOrDefault(arrival => arrival.CaptureTick == baselineTick)
                ?? throw new RefusedException($"no baseline was captured at tick {baselineTick}");
            return new Arrival(captureTick, Delta.Read(reader, baseline.Record));
        }
    }
}
