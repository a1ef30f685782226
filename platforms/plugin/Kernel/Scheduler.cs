namespace Antmicro.Renode.Peripherals.Motewatt;

// Steps every mote on one thread, always the one that is furthest behind, and skips over sleep.
// A radio needs its turnaround time before its first bit is on the air, so nothing that one mote does
// can reach another sooner. A mote may therefore run that far past the next event of all the others.
public sealed class Scheduler
{
    public Scheduler(IEnumerable<Mote> motes, int seed)
    {
        Motes = [.. motes.OrderBy(mote => mote.Id)];
        Medium = new Medium(Motes, seed);
        queue = [.. Motes];
        due = new long[queue.Length];
        Array.Fill(due, Ps.Never);
        for(var i = 0; i < queue.Length; i++)
        {
            queue[i].QueueIndex = i;
        }
        foreach(var mote in Motes)
        {
            mote.Start(this, seed);
        }
    }

    // For motewatt's firmware, which marks its own run and prints a last line.
    public void RunToLastLine(long limit)
    {
        unfinished = [.. Motes];
        Run(limit);
        if(Fault == null && unfinished.Count > 0)
        {
            var late = unfinished.MinBy(mote => (mote.Core.Asleep, mote.Id));
            var doing = !late.Core.Asleep ? "running" : late.NextEvent == Ps.Never ? "asleep with nothing to wake it" : "asleep";
            Fault = new Incident(late.Id, limit, late.Core.Pc, $"did not finish, and was still {doing}");
        }
    }

    // For any firmware: measures from `start` to `end`.
    public void RunWindow(long start, long end)
    {
        foreach(var mote in Motes)
        {
            mote.Pins.ReadsMarkers = false;
            mote.At(start, () => mote.Power.Mark(mote.Power.Run, true));
        }
        var watches = Array.ConvertAll(Motes, mote => new WaitWatch(mote, start, end));
        Run(end);
        foreach(var (mote, watch) in Motes.Zip(watches))
        {
            if(watch.Verdict() is { } verdict)
            {
                mote.Warnings.Insert(0, verdict);
            }
        }
    }

    public Mote[] Motes { get; }

    public Medium Medium { get; }

    // What ended the run early, or null.
    public Incident Fault { get; private set; }

    // A mote has something to do sooner than the queue knew.
    internal void Reschedule(Mote mote)
    {
        if(mote != running && mote.NextEvent < due[mote.QueueIndex])
        {
            running?.LowerHorizon(Reach(mote.NextEvent));
            Place(mote);
        }
    }

    internal void Finish(Mote mote)
    {
        if(unfinished != null && unfinished.Remove(mote) && unfinished.Count == 0)
        {
            end = mote.Now;
            mote.LowerHorizon(end);
        }
    }

    private void Run(long limit)
    {
        end = limit;
        try
        {
            while(due[0] < end)
            {
                running = queue[0];
                var others = Math.Min(due.Length > 1 ? due[1] : Ps.Never, due.Length > 2 ? due[2] : Ps.Never);
                running.Horizon = Reach(others);
                running.Run();
                Place(running);
            }
        }
        catch(Exception error)
        {
            var text = error is MoteFault ? error.Message : $"broke the simulator ({error.GetType().Name}: {error.Message})";
            Fault = new Incident(running.Id, end = running.Now, (error as MoteFault)?.Pc ?? running.Core.Pc, text, (error as MoteFault)?.Address);
        }
        running = null;
        foreach(var mote in Motes)
        {
            mote.Power.Close(end);
        }
    }

    // The earliest that something done at `time` can matter to another mote.
    private long Reach(long time) => time >= end - Medium.Lookahead ? end : time + Medium.Lookahead;

    // Moves a mote to its place in the binary heap.
    private void Place(Mote mote)
    {
        var (i, time) = (mote.QueueIndex, mote.NextEvent);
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
        (queue[i], due[i], mote.QueueIndex) = (mote, time, i);
    }

    private int Move(int from, int to)
    {
        (queue[to], due[to]) = (queue[from], due[from]);
        queue[to].QueueIndex = to;
        return from;
    }

    private readonly Mote[] queue;
    private readonly long[] due;
    private HashSet<Mote> unfinished;
    private Mote running;
    private long end;
}
