#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Posewire.Example
{
    /// <summary>
    /// A sender of spec/snapshot.md. It sends a change at once, repeats an unacknowledged record every
    /// few steps with an age, and lists entries by descending entity.
    /// </summary>
    sealed class Sender
    {
        const int BudgetBits = 9600;
        const int FramingBits = Snapshot.TickBits + 2;

        sealed record Removal(uint Entity)
        {
            public uint? FirstListedTick { get; set; }
        }

        readonly Table table;
        readonly uint wireIndex;
        readonly HashSet<uint> acknowledgedTicks = new();

        // Only entities that have been sent have a history, and only they are owed a removal.
        readonly Dictionary<uint, SentHistory> histories = new();

        // Listed oldest first, so one that has been listed is in every later snapshot too.
        readonly Queue<Removal> owedRemovals = new();

        public Sender(Table table, uint wireIndex) => (this.table, this.wireIndex) = (table, wireIndex);

        public byte[]? Step(uint tick, uint[] acks, IReadOnlyDictionary<uint, Pose> world)
        {
            foreach (uint ack in acks) Acknowledge(ack);
            foreach (uint gone in histories.Keys.Where(entity => !world.ContainsKey(entity)).ToList())
            {
                histories.Remove(gone);
                owedRemovals.Enqueue(new Removal(gone));
            }

            int room = BudgetBits - FramingBits;
            var removals = TakeRemovals(tick, ref room);
            var entries = TakeEntries(tick, world, room);
            if (removals.Count == 0 && entries.Count == 0) return null;

            var writer = new BitWriter();
            writer.Write(tick, Snapshot.TickBits);
            foreach (uint entity in removals)
            {
                writer.WriteFlag(true);
                writer.WriteVarint(entity);
            }
            writer.WriteFlag(false);
            foreach (var entry in entries.OrderByDescending(entry => entry.Entity)) entry.Write(writer);
            writer.WriteFlag(false);
            return writer.ToBytes();
        }

        void Acknowledge(uint tick)
        {
            acknowledgedTicks.Add(tick);
            while (owedRemovals.TryPeek(out var oldest) && oldest.FirstListedTick is { } first && !Snapshot.IsAfter(first, tick))
                owedRemovals.Dequeue();
        }

        List<uint> TakeRemovals(uint tick, ref int room)
        {
            var listed = new List<uint>();
            foreach (var removal in owedRemovals)
            {
                int bits = 1 + BitWriter.VarintBits(removal.Entity);
                if (bits > room) break;
                room -= bits;
                removal.FirstListedTick ??= tick;
                listed.Add(removal.Entity);
            }
            return listed;
        }

        List<Entry> TakeEntries(uint tick, IReadOnlyDictionary<uint, Pose> world, int room)
        {
            // The longest wait goes first, so that a crowded world starves nobody.
            var queue = world
                .Select(live => (live.Key, live.Value, History: histories.GetValueOrDefault(live.Key) ?? new SentHistory(acknowledgedTicks)))
                .OrderByDescending(live => live.History.StepsSinceSent(tick));

            var entries = new List<Entry>();
            foreach (var (entity, pose, history) in queue)
            {
                var record = PoseRecord.FromPose(table, pose);
                if (!history.IsDue(tick, record)) continue;

                Entry EntryAged(uint age) => new(entity, wireIndex, age, record, history.BaselineFor(tick, age, record));
                var entry = EntryAged(history.AgeOf(tick, record));
                // "Everything fits" leaves no room for an age, and SND-8 binds all the same.
                if (entry.Bits > room) entry = EntryAged(0);
                if (entry.Bits > room) break;

                room -= entry.Bits;
                entries.Add(entry);
                history.Add(tick, entry);
                histories[entity] = history;
            }
            return entries;
        }
    }
}
