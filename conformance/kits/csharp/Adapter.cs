using System.Buffers;
using System.Buffers.Binary;
using System.Text;
using System.Text.Json;

namespace Posewire;

/// <summary>Speaks spec/adapter-protocol.md on behalf of an <see cref="IPoseCodec"/>.</summary>
public sealed class Adapter
{
    const int Protocol = 1;
    const int MaxSweepCount = 1 << 24;

    readonly IPoseCodec codec;
    readonly Dictionary<string, Action<JsonElement>> operations = [];
    readonly ArrayBufferWriter<byte> replyLine = new();
    readonly Utf8JsonWriter reply;
    byte[] rawAfterReply = [];

    /// <summary>Answers the requests on standard input until it ends.</summary>
    public static void Run(IPoseCodec codec)
    {
        using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, false, 1 << 16);
        using var output = new BufferedStream(Console.OpenStandardOutput(), 1 << 16);
        // A Console.WriteLine in the codec must not land among the replies.
        Console.SetOut(Console.Error);

        var adapter = new Adapter(codec);
        while (input.ReadLine() is { } line)
        {
            if (string.IsNullOrWhiteSpace(line)) continue;
            adapter.Answer(line, output);
            output.Flush();
        }
    }

    Adapter(IPoseCodec codec)
    {
        this.codec = codec;
        reply = new Utf8JsonWriter(replyLine);

        // A method that the codec leaves out resolves to the interface's own default.
        var map = codec.GetType().GetInterfaceMap(typeof(IPoseCodec));
        var implemented = map.InterfaceMethods
            .Where((_, i) => map.TargetMethods[i].DeclaringType != typeof(IPoseCodec))
            .Select(method => method.Name)
            .ToHashSet();

        void Offer(string op, Action<JsonElement> handler, params string[] needs)
        {
            if (needs.All(implemented.Contains)) operations[op] = handler;
        }

        Offer("table", Table, nameof(codec.TableFor), nameof(codec.UniformTable));
        Offer("pack", Pack, nameof(codec.Pack));
        Offer("unpack", Unpack, nameof(codec.Unpack));
        Offer("narrow", Narrow, nameof(codec.Narrow));
        Offer("widen", Widen, nameof(codec.Widen));
        Offer("encode", Encode, nameof(codec.Encode));
        Offer("decode", Decode, nameof(codec.Decode));
        Offer("delta_encode", DeltaEncode, nameof(codec.DeltaEncode));
        Offer("delta_decode", DeltaDecode, nameof(codec.DeltaDecode));
        Offer("type_id", TypeId, nameof(codec.TypeId));
        Offer("manifest", Manifest, nameof(codec.Manifest));
        Offer("capture", Capture, nameof(codec.Capture));
        Offer("apply", Apply, nameof(codec.Apply));
        Offer("receive", Receive, nameof(codec.NewReceiver));
        Offer("send", Send, nameof(codec.NewSender));
        Offer("sweep", Sweep, nameof(codec.Pack), nameof(codec.Unpack), nameof(codec.Narrow), nameof(codec.Widen));
    }

    void Answer(string line, Stream output)
    {
        long? id = null;
        try
        {
            using var document = JsonDocument.Parse(line);
            var request = document.RootElement;
            if (request.TryGetProperty("id", out var given)) id = given.GetInt64();
            StartReply(id);

            string op = ReadText(Field(request, "op"));
            if (op == "hello") Hello();
            else if (operations.TryGetValue(op, out var handler)) handler(request);
            else reply.WriteBoolean("unsupported", true);
        }
        catch (RefusedException refusal)
        {
            StartReply(id);
            reply.WriteString("refused", refusal.Message);
        }
        catch (Exception fault)
        {
            Console.Error.WriteLine(fault);
            StartReply(id);
            reply.WriteString("error", $"{fault.GetType().Name}: {fault.Message}");
        }

        reply.WriteEndObject();
        reply.Flush();
        output.Write(replyLine.WrittenSpan);
        output.WriteByte((byte)'\n');
        output.Write(rawAfterReply);
    }

    /// <summary>Also discards whatever a failed operation had written.</summary>
    void StartReply(long? id)
    {
        reply.Reset();
        replyLine.Clear();
        rawAfterReply = [];
        reply.WriteStartObject();
        if (id is { } known) reply.WriteNumber("id", known);
    }

    void Hello()
    {
        reply.WriteNumber("protocol", Protocol);
        reply.WriteString("name", codec.Name);
        reply.WriteString("version", codec.Version);
        WriteArray("ops", operations.Keys, reply.WriteStringValue);
    }

    void Table(JsonElement request)
    {
        var table = request.TryGetProperty("widths", out _)
            ? codec.TableFor(ReadIntegers(request, "widths"))
            : codec.UniformTable(Field(request, "uniform").GetInt32());
        WriteArray("widths", table.Widths, reply.WriteNumberValue);
        WriteArray("lanes", table.Lanes, reply.WriteNumberValue);
        reply.WriteString("type_name", table.TypeName);
        reply.WriteNumber("type_id", table.TypeId);
    }

    void Pack(JsonElement request) =>
        WriteWords("packed", ReadArray(request, "quaternions", ReadQuat).Select(codec.Pack));

    void Unpack(JsonElement request) =>
        WriteArray("quaternions", ReadWords(request, "packed").Select(codec.Unpack), WriteQuat);

    void Narrow(JsonElement request)
    {
        int width = ReadWidth(request);
        WriteWords("narrowed", ReadWords(request, "packed").Select(packed => codec.Narrow(packed, width)));
    }

    void Widen(JsonElement request)
    {
        int width = ReadWidth(request);
        WriteWords("packed", ReadWords(request, "narrowed").Select(lane => codec.Widen(lane, width)));
    }

    void Encode(JsonElement request)
    {
        var record = codec.Encode(ReadIntegers(request, "widths"), ReadPose(request));
        WriteBytesAndBits(record.Bytes, record.BitsWritten);
    }

    void Decode(JsonElement request)
    {
        var decoded = codec.Decode(ReadIntegers(request, "widths"), ReadBytes(Field(request, "bytes")));
        WritePose(decoded.Pose);
        reply.WriteNumber("bits", decoded.BitsRead);
    }

    void DeltaEncode(JsonElement request)
    {
        var delta = codec.DeltaEncode(
            ReadIntegers(request, "widths"), ReadBytes(Field(request, "baseline")), ReadBytes(Field(request, "current")));
        WriteBytesAndBits(delta.Bytes, delta.BitsWritten);
    }

    void DeltaDecode(JsonElement request)
    {
        var rebuilt = codec.DeltaDecode(
            ReadIntegers(request, "widths"), ReadBytes(Field(request, "baseline")), ReadBytes(Field(request, "delta")));
        WriteBytesAndBits(rebuilt.Record, rebuilt.DeltaBitsRead);
    }

    void TypeId(JsonElement request) =>
        reply.WriteNumber("type_id", codec.TypeId(ReadText(Field(request, "name"))));

    void Manifest(JsonElement request)
    {
        var manifest = codec.Manifest(ReadArray(request, "types", ReadRegisteredType));
        reply.WriteNumber("hash", manifest.Hash);
        WriteWords("type_ids", manifest.TypeIdsInWireOrder);
    }

    void Capture(JsonElement request) =>
        WritePose(codec.Capture(ReadArray(request, "rig", ReadQuat), ReadIntegers(request, "selection")));

    void Apply(JsonElement request)
    {
        var applied = codec.Apply(
            ReadArray(request, "rig", ReadQuat), ReadIntegers(request, "selection"), ReadPose(request));
        WriteArray("rig", applied.Rig, WriteQuat);
        reply.WriteBoolean("mismatch", applied.Mismatch);
    }

    void Receive(JsonElement request)
    {
        var receive = codec.NewReceiver(ReadIntegers(request, "widths"), ReadArray(request, "names", ReadText));
        reply.WriteStartArray("steps");
        foreach (byte[] snapshot in ReadArray(request, "snapshots", ReadBytes))
        {
            try
            {
                WriteReceived(receive(snapshot));
            }
            catch (RefusedException)
            {
                reply.WriteStartObject();
                reply.WriteString("outcome", "refused");
                reply.WriteEndObject();
                break;
            }
        }
        reply.WriteEndArray();
    }

    void Send(JsonElement request)
    {
        var send = codec.NewSender(ReadIntegers(request, "widths"), ReadArray(request, "names", ReadText));
        var sentTicks = new HashSet<uint>();
        WriteArray("snapshots", Field(request, "steps").EnumerateArray(), step =>
        {
            uint tick = Field(step, "tick").GetUInt32();
            uint[] acks = ReadWords(step, "acks").Where(sentTicks.Contains).ToArray();
            var world = Field(step, "poses").EnumerateArray()
                .ToDictionary(pose => Field(pose, "entity").GetUInt32(), ReadPose);
            if (send(tick, acks, world) is { } snapshot)
            {
                sentTicks.Add(tick);
                reply.WriteStringValue(Hex(snapshot));
            }
            else
            {
                reply.WriteNullValue();
            }
        });
    }

    void Sweep(JsonElement request)
    {
        uint start = Field(request, "start").GetUInt32();
        int count = Field(request, "count").GetInt32();
        if (count is < 0 or > MaxSweepCount || (long)start + count > 1L << 32)
            throw new FormatException($"cannot sweep {count} words from {start}");

        rawAfterReply = ReadText(Field(request, "of")) switch
        {
            "narrow" => SweepWords(start, count, ReadWidth(request), codec.Narrow),
            "widen" => SweepWords(start, count, ReadWidth(request), codec.Widen),
            "pack" => SweepWords(start, count, 0, (y, _) => codec.Pack(QuatFromBits(0x3DCCCCCD, y, 0xBE99999A, 0x3F333333))),
            "unpack" => SweepUnpack(start, count),
            var other => throw new FormatException($"cannot sweep '{other}'"),
        };
        reply.WriteNumber("raw", rawAfterReply.Length);
    }

    static byte[] SweepWords(uint start, int count, int width, Func<uint, int, uint> function)
    {
        var raw = new byte[4 * count];
        for (int i = 0; i < count; i++)
            BinaryPrimitives.WriteUInt32LittleEndian(raw.AsSpan(4 * i), function(start + (uint)i, width));
        return raw;
    }

    byte[] SweepUnpack(uint start, int count)
    {
        var raw = new byte[16 * count];
        for (int i = 0; i < count; i++)
        {
            var rotation = codec.Unpack(start + (uint)i);
            var place = raw.AsSpan(16 * i, 16);
            BinaryPrimitives.WriteSingleLittleEndian(place, rotation.X);
            BinaryPrimitives.WriteSingleLittleEndian(place[4..], rotation.Y);
            BinaryPrimitives.WriteSingleLittleEndian(place[8..], rotation.Z);
            BinaryPrimitives.WriteSingleLittleEndian(place[12..], rotation.W);
        }
        return raw;
    }

    static JsonElement Field(JsonElement owner, string name) =>
        owner.TryGetProperty(name, out var value) ? value : throw new FormatException($"the field '{name}' is missing");

    static T[] ReadArray<T>(JsonElement owner, string name, Func<JsonElement, T> readItem) =>
        Field(owner, name).EnumerateArray().Select(readItem).ToArray();

    static uint[] ReadWords(JsonElement owner, string name) => ReadArray(owner, name, item => item.GetUInt32());

    static int[] ReadIntegers(JsonElement owner, string name) => ReadArray(owner, name, item => item.GetInt32());

    static string ReadText(JsonElement value) => value.GetString() ?? throw new FormatException("null is not a string");

    static byte[] ReadBytes(JsonElement value) => Convert.FromHexString(ReadText(value));

    static int ReadWidth(JsonElement request)
    {
        int width = Field(request, "width").GetInt32();
        return width is >= 4 and <= 10 ? width : throw new FormatException($"width {width} is outside 4..10");
    }

    static Quat ReadQuat(JsonElement value) => value.GetArrayLength() == 4
        ? QuatFromBits(value[0].GetUInt32(), value[1].GetUInt32(), value[2].GetUInt32(), value[3].GetUInt32())
        : throw new FormatException("a quaternion has 4 components");

    static Quat QuatFromBits(uint x, uint y, uint z, uint w) => new(
        BitConverter.UInt32BitsToSingle(x), BitConverter.UInt32BitsToSingle(y),
        BitConverter.UInt32BitsToSingle(z), BitConverter.UInt32BitsToSingle(w));

    static Pose ReadPose(JsonElement owner)
    {
        uint[] packed = ReadWords(owner, "packed");
        if (packed.Length != Pose.Slots) throw new FormatException($"a pose has {Pose.Slots} packed words");
        return new Pose(Field(owner, "count").GetByte(), packed);
    }

    static RegisteredType ReadRegisteredType(JsonElement type) => type.TryGetProperty("widths", out _)
        ? new RegisteredType(ReadIntegers(type, "widths"), null)
        : new RegisteredType(null, ReadText(Field(type, "name")));

    void WriteArray<T>(string name, IEnumerable<T> items, Action<T> writeItem)
    {
        reply.WriteStartArray(name);
        foreach (var item in items) writeItem(item);
        reply.WriteEndArray();
    }

    void WriteWords(string name, IEnumerable<uint> words) => WriteArray(name, words, reply.WriteNumberValue);

    void WriteQuat(Quat rotation)
    {
        reply.WriteStartArray();
        reply.WriteNumberValue(BitConverter.SingleToUInt32Bits(rotation.X));
        reply.WriteNumberValue(BitConverter.SingleToUInt32Bits(rotation.Y));
        reply.WriteNumberValue(BitConverter.SingleToUInt32Bits(rotation.Z));
        reply.WriteNumberValue(BitConverter.SingleToUInt32Bits(rotation.W));
        reply.WriteEndArray();
    }

    void WritePose(Pose pose)
    {
        reply.WriteNumber("count", pose.Count);
        WriteWords("packed", pose.Packed);
    }

    void WriteReceived(Received received)
    {
        reply.WriteStartObject();
        reply.WriteString("outcome", received.Stale ? "stale" : "applied");
        WriteArray("poses", received.Poses.OrderBy(held => held.Key), held =>
        {
            reply.WriteStartObject();
            reply.WriteNumber("entity", held.Key);
            WritePose(held.Value);
            reply.WriteEndObject();
        });
        reply.WriteEndObject();
    }

    void WriteBytesAndBits(byte[] bytes, int bits)
    {
        reply.WriteString("bytes", Hex(bytes));
        reply.WriteNumber("bits", bits);
    }

    static string Hex(byte[] bytes) => Convert.ToHexString(bytes).ToLowerInvariant();
}
