using System.Runtime.CompilerServices;
using System.Text.Json;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A mote's power states over time: each change for one part of the run, and an overview of the whole
// if that part is not all of it. The part is the run's start, unless a window is asked for.
internal sealed class Timeline
{
    // The window may reach into the time before the measured run.
    public void KeepBetween(long fromNs, long toNs, int mostChanges) =>
        (window, this.mostChanges) = ((fromNs, toNs), mostChanges);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Add(long fromNs, long toNs, int state, bool isMeasured)
    {
        if(!isFull)
        {
            KeepPart(fromNs, toNs, state, isMeasured);
        }
        if(isMeasured)
        {
            overview?.Add(fromNs, toNs, state);
        }
    }

    // As `Timeline` in src/motewatt/values/trace.py.
    public void Write(Utf8JsonWriter json, int states)
    {
        json.WriteStartObject("timeline");
        json.WriteNumbers("times_ns", changes.Select(change => change.Ns));
        json.WriteNumbers("states", changes.Select(change => (long)change.State));
        json.WriteNumber("end_ns", endNs);
        if(overview != null)
        {
            json.WriteStartObject("overview");
            json.WriteNumber("start_ns", overview.StartNs);
            json.WriteNumber("step_ns", overview.StepNs);
            json.WriteList("times_ns", Enumerable.Range(0, states), WriteSlices);
            json.WriteEndObject();
        }
        json.WriteEndObject();
    }

    private void WriteSlices(Utf8JsonWriter json, int state)
    {
        json.WriteStartArray();
        foreach(var slice in overview.Slices)
        {
            json.WriteNumberValue(state < slice.Length ? slice[state] : 0);
        }
        json.WriteEndArray();
    }

    private void KeepPart(long fromNs, long toNs, int state, bool isMeasured)
    {
        if(window is { } kept)
        {
            if(toNs > kept.FromNs && fromNs < kept.ToNs && changes.Count < mostChanges)
            {
                Keep(Math.Max(fromNs, kept.FromNs), Math.Min(toNs, kept.ToNs), state);
            }
            overview ??= isMeasured ? new Overview(fromNs) : null;
        }
        else if(isMeasured && changes.Count < mostChanges)
        {
            Keep(fromNs, toNs, state);
        }
        else if(isMeasured)
        {
            (overview, isFull) = (OverviewSoFar(), true);
        }
    }

    private void Keep(long fromNs, long toNs, int state)
    {
        if(changes.Count == 0 || changes[^1].State != state)
        {
            changes.Add((fromNs, state));
        }
        endNs = toNs;
    }

    private Overview OverviewSoFar()
    {
        var made = new Overview(changes[0].Ns);
        for(var i = 0; i < changes.Count; i++)
        {
            made.Add(changes[i].Ns, i + 1 < changes.Count ? changes[i + 1].Ns : endNs, changes[i].State);
        }
        return made;
    }

    // When each state began, and its index in the ledger's States. They are complete up to endNs.
    private readonly List<(long Ns, int State)> changes = [];
    private long endNs;
    private int mostChanges = 20_000;
    private (long FromNs, long ToNs)? window;
    private Overview overview;
    private bool isFull;
}
