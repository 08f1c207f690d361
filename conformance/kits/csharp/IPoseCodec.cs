#nullable enable
using System;
using System.Collections.Generic;

namespace Posewire
{
    /// <summary>
    /// A codec under test. Every operation is optional: the adapter offers those that the codec
    /// implements. Throw <see cref="RefusedException"/> to refuse an input.
    /// </summary>
    /// <remarks>Each <c>widths</c> is the argument of <c>For</c>, so it may be shorter than 24.</remarks>
    public interface IPoseCodec
    {
        string Name { get; }
        string Version { get; }

        /// <summary>Whether a receiver may be given more snapshots after one that it refused.</summary>
        bool FeedsOn => false;

        // spec/table.md. The `table` operation needs both.
        TableInfo TableFor(int[] widths) => throw new NotImplementedException();
        TableInfo UniformTable(int width) => throw new NotImplementedException();

        // spec/rotation.md
        uint Pack(Quat rotation) => throw new NotImplementedException();
        Quat Unpack(uint packed) => throw new NotImplementedException();

        // spec/narrowing.md
        uint Narrow(uint packed, int width) => throw new NotImplementedException();
        uint Widen(uint lane, int width) => throw new NotImplementedException();

        // spec/record.md
        Encoded Encode(int[] widths, Pose pose) => throw new NotImplementedException();
        Decoded Decode(int[] widths, byte[] record) => throw new NotImplementedException();

        // spec/delta.md
        Encoded DeltaEncode(int[] widths, byte[] baseline, byte[] current) => throw new NotImplementedException();
        Rebuilt DeltaDecode(int[] widths, byte[] baseline, byte[] delta) => throw new NotImplementedException();

        // spec/identity.md
        uint TypeId(string name) => throw new NotImplementedException();
        ManifestInfo Manifest(RegisteredType[] types) => throw new NotImplementedException();

        // spec/selection.md
        Pose Capture(Quat[] rig, int[] selection) => throw new NotImplementedException();
        Applied Apply(Quat[] rig, int[] selection, Pose pose) => throw new NotImplementedException();

        // spec/snapshot.md. The registry holds the pose replicator and a type for each of `names`.
        ReceiveStep NewReceiver(int[] widths, string[] names) => throw new NotImplementedException();
        SendStep NewSender(int[] widths, string[] names) => throw new NotImplementedException();

        // spec/lanes.md
        Encoded LanesEncode(LaneSpec[] lanes, byte[] baseline, byte[] current) => throw new NotImplementedException();
        Rebuilt LanesDecode(LaneSpec[] lanes, byte[] baseline, byte[] delta) => throw new NotImplementedException();

        // spec/transform.md. `held` is what the entity had, if anything.
        TypeDescription TransformType(int axes) => throw new NotImplementedException();
        Encoded TransformEncode(int axes, TransformState transform) => throw new NotImplementedException();
        DecodedTransform TransformDecode(int axes, byte[] record, TransformState? held) => throw new NotImplementedException();

        // spec/mixed.md. `types` is the whole registry, in order of registration.
        TypeDescription EngineType(string name) => throw new NotImplementedException();
        MixedReceiveStep NewMixedReceiver(MixedType[] types) => throw new NotImplementedException();

        /// <summary>The place to free what was held for a request, such as a receiver's native memory.</summary>
        void AfterRequest() { }
    }

    /// <summary>The input is invalid. Any other exception counts as a fault in the codec.</summary>
    public sealed class RefusedException : Exception
    {
        public RefusedException(string why) : base(why) { }
    }

    /// <summary>Feeds one snapshot to a receiver, which may refuse it.</summary>
    public delegate Received ReceiveStep(byte[] snapshot);

    /// <summary>
    /// Delivers the acknowledgements to a sender, then captures the world, which maps entities to poses.
    /// Gives the snapshot, or null if there is nothing to send.
    /// </summary>
    public delegate byte[]? SendStep(uint tick, uint[] acks, IReadOnlyDictionary<uint, Pose> world);

    /// <summary>Feeds one snapshot to a receiver of several types, which may refuse it.</summary>
    public delegate MixedReceived MixedReceiveStep(byte[] snapshot);

    /// <summary>A record struct, spelt out because C# 9 has none.</summary>
    public readonly struct Quat : IEquatable<Quat>
    {
        public float X { get; init; }
        public float Y { get; init; }
        public float Z { get; init; }
        public float W { get; init; }

        public Quat(float X, float Y, float Z, float W) => (this.X, this.Y, this.Z, this.W) = (X, Y, Z, W);
        public void Deconstruct(out float X, out float Y, out float Z, out float W) => (X, Y, Z, W) = (this.X, this.Y, this.Z, this.W);

        public bool Equals(Quat other) => (X, Y, Z, W).Equals((other.X, other.Y, other.Z, other.W));
        public override bool Equals(object? obj) => obj is Quat other && Equals(other);
        public override int GetHashCode() => (X, Y, Z, W).GetHashCode();
        public override string ToString() => $"Quat {{ X = {X}, Y = {Y}, Z = {Z}, W = {W} }}";
        public static bool operator ==(Quat left, Quat right) => left.Equals(right);
        public static bool operator !=(Quat left, Quat right) => !left.Equals(right);
    }

    /// <summary>A count, and always <see cref="Slots"/> packed words.</summary>
    public sealed record Pose(byte Count, uint[] Packed)
    {
        public const int Slots = 24;

        /// <summary>What a decoder may give instead: a rotation for each bone.</summary>
        public static Pose FromRotations(params Quat[] rotations) =>
            new(checked((byte)rotations.Length), Array.Empty<uint>()) { Rotations = rotations };

        internal Quat[]? Rotations { get; private init; }
    }

    /// <summary>All 24 widths, the sizes in bits of the 25 lanes, and the table's identity.</summary>
    public sealed record TableInfo(int[] Widths, int[] Lanes, string TypeName, uint TypeId);

    public sealed record Encoded(byte[] Bytes, int BitsWritten);

    public sealed record Decoded(Pose Pose, int BitsRead);

    /// <summary>The record that a delta gives, written afresh with zero padding.</summary>
    public sealed record Rebuilt(byte[] Record, int DeltaBitsRead)
    {
        /// <summary>For a decoder with no bit writer: the value of each lane.</summary>
        public static Rebuilt FromValues(uint[] values, int deltaBitsRead) => new(Array.Empty<byte>(), deltaBitsRead) { Values = values };

        internal uint[]? Values { get; private init; }
    }

    /// <summary>A pose replicator, which has widths, or another type, which has a name.</summary>
    public sealed record RegisteredType(int[]? Widths, string? Name);

    public sealed record ManifestInfo(uint Hash, uint[] TypeIdsInWireOrder);

    public sealed record Applied(Quat[] Rig, bool Mismatch);

    /// <summary>Whether the snapshot was stale, and every entity's pose afterwards.</summary>
    public sealed record Received(bool Stale, IReadOnlyDictionary<uint, Pose> Poses);

    public sealed record LaneSpec(int Bits, bool Offset);

    public sealed record TypeDescription(string TypeName, uint TypeId, int Priority, LaneSpec[] Lanes);

    /// <summary>A NetworkTransform. The position is x, y and z.</summary>
    public sealed record TransformState(float[] Position, Quat Rotation, byte Teleports);

    public sealed record DecodedTransform(TransformState Transform, int BitsRead);

    /// <summary>It has no lanes if they are unknown.</summary>
    public sealed record MixedType(string Name, LaneSpec[] Lanes);

    /// <summary>An entity's current record of one type, written afresh with zero padding.</summary>
    public sealed record HeldRecord(uint Entity, uint WireIndex, byte[] Bytes)
    {
        // The same in a game's own terms. `values` has one for each lane, and suits any type.
        public static HeldRecord FromRotations(uint entity, uint wireIndex, params Quat[] rotations) => From(entity, wireIndex, Pose.FromRotations(rotations));
        public static HeldRecord FromTransform(uint entity, uint wireIndex, TransformState transform) => From(entity, wireIndex, transform);
        public static HeldRecord FromValues(uint entity, uint wireIndex, params uint[] values) => From(entity, wireIndex, values);

        internal object? Content { get; private init; }

        static HeldRecord From(uint entity, uint wireIndex, object content) => new(entity, wireIndex, Array.Empty<byte>()) { Content = content };
    }

    /// <summary>Whether the snapshot was stale, and everything held afterwards, in any order.</summary>
    public sealed record MixedReceived(bool Stale, IEnumerable<HeldRecord> Records);
}

#if !NET5_0_OR_GREATER
namespace System.Runtime.CompilerServices
{
    /// <summary>Records need this, and .NET Standard lacks it. Delete it if your assembly has its own.</summary>
    static class IsExternalInit { }
}
#endif
