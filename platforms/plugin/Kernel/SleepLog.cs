using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// The measured run's time in sleeps that were lighter than the deepest, by the set of blockers that held.
public sealed class SleepLog(Mote mote)
{
    // `text` says what is so, as a sentence without its full stop.
    public SleepBlocker NotAsked(string register, string bits, string text) =>
        Add(SleepBlocker.Kinds.NotAsked, register, bits, text);

    public SleepBlocker Refused(string register, string bits, string text) =>
        Add(SleepBlocker.Kinds.Refused, register, bits, text);

    // The CPU has changed its state. `held` is 0 unless the new one is such a sleep.
    internal void Begin(ulong held)
    {
        if(lengthNs > 0)
        {
            var power = BitOperations.Log2((ulong)lengthNs);
            current.Counts[power]++;
            current.LengthsNs[power] += lengthNs;
            (current.IsMeasured, lengthNs) = (true, 0);
        }
        current = held == 0 ? null : latest?.Held == held ? latest : latest = Find(held);
        if(current is { IsMeasured: false })
        {
            for(var i = 0; i < blockers.Count; i++)
            {
                current.Places[i] = (held >> i & 1) != 0 ? blockers[i].Place : null;
            }
        }
    }

    // Measured time has passed in the power state with that index.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Add(int state, long ns)
    {
        if(current != null)
        {
            if(state >= current.TimesNs.Length)
            {
                Array.Resize(ref current.TimesNs, state + 8);
            }
            current.TimesNs[state] += ns;
            lengthNs += ns;
        }
    }

    // As `LightSleep` in src/motewatt/values/waste.py.
    internal void Write(Utf8JsonWriter json)
    {
        Begin(0);
        json.WriteList("light_sleeps", tallies.Where(tally => tally.IsMeasured), Write);
    }

    private void Write(Utf8JsonWriter json, Tally tally)
    {
        json.WriteStartObject();
        var held = blockers.Index().Where(each => (tally.Held & each.Item.Bit) != 0);
        json.WriteList("blockers", held, (_, each) => each.Item.Write(json, tally.Places[each.Index]));
        json.WriteNumbers("times_ns", tally.TimesNs.AsSpan().TrimEnd(0L).ToArray());
        json.WriteList("lengths", Enumerable.Range(0, Powers).Where(power => tally.Counts[power] > 0), (_, power) =>
        {
            json.WriteStartObject();
            json.WriteNumber("from_ns", 1L << power);
            json.WriteNumber("count", tally.Counts[power]);
            json.WriteNumber("total_ns", tally.LengthsNs[power]);
            json.WriteEndObject();
        });
        json.WriteEndObject();
    }

    private SleepBlocker Add(SleepBlocker.Kinds kind, string register, string bits, string text)
    {
        blockers.Add(new SleepBlocker(mote, blockers.Count, kind, register, bits, text));
        return blockers[^1];
    }

    private Tally Find(ulong held)
    {
        foreach(var tally in tallies)
        {
            if(tally.Held == held)
            {
                return tally;
            }
        }
        tallies.Add(new Tally(held, new CodePlace?[blockers.Count]));
        return tallies[^1];
    }

    private readonly List<SleepBlocker> blockers = [];
    private readonly List<Tally> tallies = [];
    private Tally current, latest;
    private long lengthNs;

    private const int Powers = 63;

    // The places are those of the first sleep that was measured. Sleeps are counted by powers of two of their length.
    private sealed class Tally(ulong held, CodePlace?[] places)
    {
        public readonly ulong Held = held;
        public readonly CodePlace?[] Places = places;
        public readonly long[] Counts = new long[Powers], LengthsNs = new long[Powers];
        public long[] TimesNs = [];
        public bool IsMeasured;
    }
}
