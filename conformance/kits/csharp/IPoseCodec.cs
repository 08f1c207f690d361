namespace Posewire;

/// <summary>
/// A codec under test. Every operation is optional: the adapter offers those that the codec
/// implements. Throw <see cref="RefusedException"/> to refuse an input.
/// </summary>
/// <remarks>Each <c>widths</c> is the argument of <c>For</c>, so it may be shorter than 24.</remarks>
public interface IPoseCodec
{
    string Name { get; }
    string Version { get; }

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
}

/// <summary>The input is invalid. Any other exception counts as a fault in the codec.</summary>
public sealed class RefusedException(string why) : Exception(why);

/// <summary>Feeds one snapshot to a receiver, which may refuse it.</summary>
public delegate Received ReceiveStep(byte[] snapshot);

/// <summary>
/// Delivers the acknowledgements to a sender, then captures the world, which maps entities to poses.
/// Gives the snapshot, or null if there is nothing to send.
/// </summary>
public delegate byte[]? SendStep(uint tick, uint[] acks, IReadOnlyDictionary<uint, Pose> world);

public readonly record struct Quat(float X, float Y, float Z, float W);

/// <summary>A count, and always <see cref="Slots"/> packed words.</summary>
public sealed record Pose(byte Count, uint[] Packed)
{
    public const int Slots = 24;
}

/// <summary>All 24 widths, the sizes in bits of the 25 lanes, and the table's identity.</summary>
public sealed record TableInfo(int[] Widths, int[] Lanes, string TypeName, uint TypeId);

public sealed record Encoded(byte[] Bytes, int BitsWritten);

public sealed record Decoded(Pose Pose, int BitsRead);

/// <summary>The record that a delta gives, written afresh with zero padding.</summary>
public sealed record Rebuilt(byte[] Record, int DeltaBitsRead);

/// <summary>A pose replicator, which has widths, or another type, which has a name.</summary>
public sealed record RegisteredType(int[]? Widths, string? Name);

public sealed record ManifestInfo(uint Hash, uint[] TypeIdsInWireOrder);

public sealed record Applied(Quat[] Rig, bool Mismatch);

/// <summary>Whether the snapshot was stale, and every entity's pose afterwards.</summary>
public sealed record Received(bool Stale, IReadOnlyDictionary<uint, Pose> Poses);
