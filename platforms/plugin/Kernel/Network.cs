using Antmicro.Renode.Peripherals.Motes.Probes;
using Antmicro.Renode.Peripherals.Motes.Radio;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A run of some motes. It starts once, runs until a time or an event, and goes on from there until it is finished.
public sealed class Network
{
    // With `measureFrom`, any firmware is measured from then until `limit`. Without it, the firmware is motewatt's:
    // it marks its own run and prints a last line, and has hung if it has not done so by `limit`.
    public Network(IEnumerable<Mote> motes, int seed, long limit, long? measureFrom)
    {
        this.limit = limit;
        Motes = [.. motes.OrderBy(mote => mote.Id)];
        Medium = new Medium(Motes, seed);
        scheduler = new Scheduler(Motes, Medium);
        foreach(var mote in Motes)
        {
            mote.Start(scheduler, seed);
            if(measureFrom is { } start)
            {
                mote.Pins.ReadsMarkers = false;
                mote.FromOutside(start, () => mote.Power.Mark(mote.Power.Run, true));
                watches[mote] = new WaitWatch(mote, start, limit);
                mote.Sampler = new SpinSampler(mote);
            }
            else
            {
                unfinished.Add(mote);
                mote.Serial.PrintedLastLine += () => Retire(mote);
            }
            Report(mote);
        }
    }

    // Runs until `time`, the end, or the first of the `events` on that node, or on any if it is null. Returns that
    // event, if one came. Other motes may be a radio's turnaround ahead by then, so the pause is that much later.
    public Happening RunUntil(long time, Events events = Events.None, int? node = null)
    {
        if(!HasEnded)
        {
            (awaited, awaitedNode) = (events, node);
            happened = null;
            RunWithinAllowances(Math.Min(time, limit));
        }
        Allowances.Clear();
        return happened;
    }

    // Keeps News from now on. A user's firmware may then run until `end`, in place of the limit.
    public void Follow(long end)
    {
        News = new News(this);
        limit = watches.Count > 0 ? end : limit;
        foreach(var mote in Motes)
        {
            mote.Serial.Printed += _ => Happen(Events.Byte, mote);
        }
    }

    public bool Awaits(Events kind, Mote mote) => (awaited & kind) != 0 && (awaitedNode ?? mote.Id) == mote.Id;

    // Closes the accounts, at the time that the run has reached.
    public void Finish()
    {
        IsFinished = true;
        Fault = scheduler.Fault ?? (Now >= limit ? Hang() : null);
        foreach(var mote in Motes)
        {
            mote.Power.Close(Now);
            mote.Core.Profile?.Close(Now);
            mote.WarnOfRenodeTimers();
            if(watches.GetValueOrDefault(mote)?.Verdict(Now) is { } verdict)
            {
                mote.Warnings.Insert(0, verdict);
            }
        }
    }

    public Mote[] Motes { get; }

    public Medium Medium { get; }

    // The next RunUntil also pauses when one of these is used up.
    public List<Allowance> Allowances { get; } = [];

    // Null until Follow.
    public News News { get; private set; }

    public long Now => scheduler.Now;

    public bool HasEnded => scheduler.Fault != null || Now >= limit || (watches.Count == 0 && unfinished.Count == 0);

    // Raised between runs of the scheduler, at least every Stride.
    public event Action Advanced;

    public bool IsFinished { get; private set; }

    // Once it is finished: what ended the run early, or null.
    public Incident Fault { get; private set; }

    [Flags]
    public enum Events
    {
        None = 0,

        // A mote has printed a line, has begun to send a frame, or has changed a pin that it drives.
        Line = 1,
        Frame = 2,
        Pin = 4,

        // It has printed anything. Only a run that is followed tells.
        Byte = 8,
    }

    public sealed record Happening(Events Kind, int Node, long Time);

    // Each step ends on a whole microsecond, which the host can name.
    private void RunWithinAllowances(long end)
    {
        for(var isFirst = true; isFirst || (Now < end && happened == null && !HasEnded); isFirst = false)
        {
            var safe = Allowances.Count == 0 ? end : Allowances.Min(allowance => allowance.LastsUntil(Now));
            if(safe < end && safe < Now + Ps.Microsecond && !isFirst)
            {
                return;
            }
            var strideEnd = Math.Min(end, (Now / Stride + 1) * Stride);
            scheduler.RunUntil(Math.Min(strideEnd, (safe / Ps.Microsecond + 1) * Ps.Microsecond));
            Advanced?.Invoke();
        }
    }

    private void Report(Mote mote)
    {
        mote.Serial.PrintedLine += () => Happen(Events.Line, mote);
        mote.Pins.Changed += () => Happen(Events.Pin, mote);
        mote.Radio?.Sending += () => Happen(Events.Frame, mote);
    }

    // The scheduler may come upon a later event first.
    private void Happen(Events kind, Mote mote)
    {
        if(Awaits(kind, mote)
            && (happened == null || (mote.Now, mote.Id).CompareTo((happened.Time, happened.Node)) < 0))
        {
            happened = new Happening(kind, mote.Id, mote.Now);
            scheduler.StopAt(scheduler.Ahead(mote.Now + 1));
        }
    }

    private void Retire(Mote mote)
    {
        if(unfinished.Remove(mote) && unfinished.Count == 0)
        {
            scheduler.StopAt(mote.Now);
        }
    }

    private Incident Hang()
    {
        if(unfinished.MinBy(mote => (mote.Core.Asleep, mote.Id)) is not { } late)
        {
            return null;
        }
        var doing = !late.IsOn ? "switched off"
            : !late.Core.Asleep ? "running"
            : late.NextEvent == Ps.Never ? "asleep with nothing to wake it"
            : "asleep";
        return new Incident(late.Id, limit, late.Core.Pc, $"did not finish, and was still {doing}");
    }

    private readonly Scheduler scheduler;
    private readonly HashSet<Mote> unfinished = [];
    private readonly Dictionary<Mote, WaitWatch> watches = [];
    private long limit;
    private Events awaited;
    private int? awaitedNode;
    private Happening happened;

    private const long Stride = Ps.Second / 4;
}
