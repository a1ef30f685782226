using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Radio;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Steps every mote on one thread, always the one that is furthest behind, and skips over sleep.
// A radio needs its turnaround time before its first bit is on the air, so nothing that one mote does
// can reach another sooner. A mote may therefore run that far past the next event of all the others.
// One that only goes round a polling loop has its next event where that may end.
// No result depends on the order in which the motes run, and so none on where a run is paused.
public sealed class Scheduler
{
    public Scheduler(Mote[] motes, Medium medium)
    {
        (this.medium, this.motes) = (medium, motes);
        (queue, places) = (new int[motes.Length], new int[motes.Length]);
        due = new long[queue.Length];
        Array.Fill(due, Ps.Never);
        for(var i = 0; i < queue.Length; i++)
        {
            motes[i].Index = queue[i] = places[i] = i;
        }
    }

    // Does all that comes before `time`, or before what StopAt gives meanwhile. A fault ends it.
    public void RunUntil(long time)
    {
        End = Math.Max(time, Now);
        while(due[0] < End)
        {
            try
            {
                TakeTurns();
            }
            catch(Exception error)
            {
                Fail(motes[running], error);
            }
        }
        (running, Now) = (None, Fault?.Time ?? End);
    }

    // Brings the end of RunUntil forward.
    public void StopAt(long time)
    {
        End = Math.Min(End, time);
        Running?.LowerHorizon(End);
        medium.Rouse(End - 1);
    }

    // The earliest time that no mote has passed, when the running one is at `time`.
    public long Ahead(long time) => queue.Length > 1 ? time + medium.Lookahead : time;

    // Between runs: every mote has done all that comes before this.
    public long Now { get; private set; }

    // What ended the run early, or null.
    public Incident Fault { get; private set; }

    // Of the present RunUntil.
    internal long End { get; private set; }

    // A mote has something to do sooner than the queue knew.
    internal void Reschedule(Mote mote)
    {
        if(mote.NextEvent >= due[places[mote.Index]])
        {
            return;
        }
        if(Running is { } other)
        {
            other.OthersAt = Math.Min(other.OthersAt, mote.NextEvent);
            other.LowerHorizon(Reach(mote.NextEvent));
        }
        Place(mote, mote.NextEvent);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void TakeTurns()
    {
        while(due[0] < End)
        {
            var mote = motes[running = queue[0]];
            mote.OthersAt = Math.Min(due.Length > 1 ? due[1] : Ps.Never, due.Length > 2 ? due[2] : Ps.Never);
            (mote.Horizon, mote.IsRunning) = (Reach(mote.OthersAt), true);
            mote.Run();
            mote.IsRunning = false;
            Place(mote, mote.NextEvent);
        }
    }

    // The mote stays IsRunning, so nothing gives it another turn. The others may be behind it or ahead, and all go on
    // to the same time. One of them may then come upon an earlier fault.
    private void Fail(Mote failed, Exception error)
    {
        failed.Core.Profile?.CatchUp();
        if(Fault == null || (failed.Now, failed.Id).CompareTo((Fault.Time, Fault.Node)) < 0)
        {
            var fault = error as MoteFault;
            var text = fault?.Message ?? $"broke the simulator ({error.GetType().Name}: {error.Message})";
            Fault = new Incident(failed.Id, failed.Now, fault?.Pc ?? failed.Core.Pc, text, fault?.Address);
        }
        running = None;
        StopAt(Ahead(Fault.Time));
        Place(failed, Ps.Never);
    }

    // The earliest that something done at `time` can matter to another mote.
    private long Reach(long time) => time >= End - medium.Lookahead ? End : time + medium.Lookahead;

    // Moves a mote to its place in the binary heap.
    private void Place(Mote mote, long time)
    {
        var i = places[mote.Index];
        while(i > 0 && due[(i - 1) / 2] > time)
        {
            i = Move((i - 1) / 2, i);
        }
        for(var child = 2 * i + 1; child < due.Length; child = 2 * i + 1)
        {
            child += child + 1 < due.Length && due[child + 1] < due[child] ? 1 : 0;
            if(due[child] >= time)
            {
                break;
            }
            i = Move(child, i);
        }
        (queue[i], due[i], places[mote.Index]) = (mote.Index, time, i);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int Move(int from, int to)
    {
        (queue[to], due[to]) = (queue[from], due[from]);
        places[queue[to]] = to;
        return from;
    }

    private Mote Running => running == None ? null : motes[running];

    private readonly Medium medium;
    private readonly Mote[] motes;

    // The heap, with each mote's index and the time of its next event, and each mote's place in it.
    private readonly int[] queue, places;
    private readonly long[] due;

    private int running = None;

    private const int None = -1;
}
