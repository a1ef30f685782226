using System.IO;
using System.Text;
using System.Text.Json;
using Antmicro.Renode.Peripherals.Motes.Radio;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Writes a finished run as the JSON that src/motewatt/values/trace.py defines.
// Its line breaks, after the format and around each frame and serial line, let that module read it in pieces.
public static class TraceWriter
{
    public static void Write(Recording recording, string path)
    {
        var network = recording.Network;
        recording.CollectRest();
        using var file = File.Create(path);
        using var json = new Utf8JsonWriter(file);
        json.WriteStartObject();
        json.WriteNumber("format", 1);
        json.Flush();
        file.Write("\n"u8);
        json.WriteList("nodes", network.Motes, (_, mote) => WriteNode(json, mote, recording.Serial[mote], file));
        recording.Packets.WriteAs("packets", json, file);
        json.WriteList("warnings", network.Motes.SelectMany(mote => mote.Warnings), WriteIncident);
        if(network.Fault != null)
        {
            json.WritePropertyName("fault");
            WriteIncident(json, network.Fault);
        }
        json.WriteEndObject();
    }

    public static void WriteList<T>(
        this Utf8JsonWriter json, string name, IEnumerable<T> items, Action<Utf8JsonWriter, T> write)
    {
        json.WriteStartArray(name);
        foreach(var item in items)
        {
            write(json, item);
        }
        json.WriteEndArray();
    }

    public static void WriteNumbers(this Utf8JsonWriter json, string name, IEnumerable<long> numbers) =>
        json.WriteList(name, numbers, (writer, number) => writer.WriteNumberValue(number));

    private static void WriteNode(Utf8JsonWriter json, Mote mote, Spool serial, Stream file)
    {
        var ledger = mote.Power;
        json.WriteStartObject();
        json.WriteNumber("id", mote.Id);
        json.WriteList("states", ledger.States, (_, state) => WriteState(json, state, ledger));
        WritePhase(json, ledger.Run, ledger);
        json.WriteStartObject("phases");
        foreach(var phase in ledger.Phases.Where(phase => phase.Count > 0))
        {
            WritePhase(json, phase, ledger);
        }
        json.WriteEndObject();
        ledger.Timeline.Write(json, ledger.States.Count);
        ledger.WriteWaste(json);
        json.WriteStartObject("marks");
        foreach(var (ns, totals) in ledger.Marks)
        {
            json.WriteNumbers($"{ns}", totals.Concat(new long[ledger.States.Count - totals.Length]));
        }
        json.WriteEndObject();
        if(mote.EmptiedAt is { } emptiedAt)
        {
            json.WriteNumber("empty_ns", emptiedAt / Ps.Nanosecond);
        }
        serial.WriteAs("serial", json, file);
        if(mote.StackBytes is { } stackBytes)
        {
            json.WriteNumber("stack_bytes", stackBytes);
        }
        mote.Sampler?.Write(json);
        json.WriteStartObject("probes");
        foreach(var probe in mote.Core.Probes.OfType<IRecordingProbe>())
        {
            json.WritePropertyName(probe.Name);
            probe.Write(json);
        }
        json.WriteEndObject();
        json.WriteEndObject();
    }

    private static void WriteState(Utf8JsonWriter json, PowerState state, Ledger ledger)
    {
        json.WriteStartObject();
        json.WriteString("cpu", state.Cpu);
        json.WriteString("radio", state.Radio);
        json.WriteNumber("tx_dbm", state.TxDbm);
        json.WriteString("accelerator", state.Accelerator);
        json.WriteNumber("clock_hz", state.ClockHz);
        json.WriteList("loads", ledger.LoadNames(state), (_, name) => json.WriteStringValue(name));
        json.WriteEndObject();
    }

    private static void WritePhase(Utf8JsonWriter json, Phase phase, Ledger ledger)
    {
        json.WriteStartObject(phase.Name);
        json.WriteNumber("count", phase.Count);
        json.WriteNumber("cycles", phase.Cycles);
        json.WriteNumber("start_ns", phase.StartNs);
        var times = Enumerable.Range(0, ledger.States.Count).Select(i => i < phase.Times.Length ? phase.Times[i] : 0);
        json.WriteNumbers("times_ns", times);
        json.WriteStartObject("loads_ns");
        foreach(var (name, ns) in ledger.LoadsNs(phase).Where(load => load.Ns > 0))
        {
            json.WriteNumber(name, ns);
        }
        json.WriteEndObject();
        json.WriteEndObject();
    }

    // A line that is not plain UTF-8 with a line feed also carries its bytes.
    internal static void WriteLine(Utf8JsonWriter json, (long Time, long Held, byte[] Bytes) line)
    {
        var text = Encoding.UTF8.GetString(line.Bytes).Replace("\r", "").TrimEnd('\n');
        json.WriteStartObject();
        json.WriteNumber("time_ns", line.Time / Ps.Nanosecond);
        json.WriteString("text", text);
        if(line.Held >= Ps.Nanosecond)
        {
            json.WriteNumber("held_ns", line.Held / Ps.Nanosecond);
        }
        if(!Encoding.UTF8.GetBytes($"{text}\n").SequenceEqual(line.Bytes))
        {
            json.WriteString("hex", Convert.ToHexStringLower(line.Bytes));
        }
        json.WriteEndObject();
    }

    internal static void WritePacket(Utf8JsonWriter json, AirFrame frame)
    {
        json.WriteStartObject();
        json.WriteNumber("sender", frame.Sender);
        json.WriteNumber("start_ns", frame.Start / Ps.Nanosecond);
        json.WriteNumber("end_ns", frame.End / Ps.Nanosecond);
        json.WriteString("hex", Convert.ToHexStringLower(frame.Data));
        json.WriteNumbers("heard_by", frame.HeardBy.Order().Select(id => (long)id));
        if(frame.CollidedAt != null)
        {
            json.WriteNumbers("collided_at", frame.CollidedAt.Order().Select(id => (long)id));
        }
        if(frame.HeardDbm != null)
        {
            var levels = frame.HeardBy.Zip(frame.HeardDbm).Order().Select(heard => Math.Round(heard.Second, 2));
            json.WriteList("heard_dbm", levels, (writer, dbm) => writer.WriteNumberValue(dbm));
        }
        json.WriteEndObject();
    }

    private static void WriteIncident(Utf8JsonWriter json, Incident incident)
    {
        json.WriteStartObject();
        json.WriteNumber("node", incident.Node);
        json.WriteNumber("time_ns", incident.Time / Ps.Nanosecond);
        if(incident.HasPc)
        {
            json.WriteNumber("pc", incident.Pc);
        }
        json.WriteString("text", incident.Text);
        if(incident.Address is { } address)
        {
            json.WriteNumber("address", address);
        }
        if(incident.Grave)
        {
            json.WriteBoolean("grave", true);
        }
        json.WriteEndObject();
    }
}
