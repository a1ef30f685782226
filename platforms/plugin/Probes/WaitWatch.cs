using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Notices firmware that spends its run waiting for hardware that never answers. A few times in the measured run,
// it looks at the next few thousand cycles. The firmware is waiting if it stays awake and
//  - it has asked something that is not there, since the last look; or
//  - it has printed, sent and driven nothing since then, and it polls a register that keeps its value,
//    or has done nothing at all since it asked something that is not there.
// A loop that also reads a register that changes, such as a timer, is a delay and no wait.
public sealed class WaitWatch : IProbe
{
    public WaitWatch(Mote mote, long start, long end)
    {
        (this.mote, core) = (mote, mote.Core);
        this.start = Math.Max(start, mote.PowerOnNs * Ps.Nanosecond);
        period = (end - this.start) / Looks;
        mote.Pins.Changed += () => progress++;
        mote.Asked += text => (missing, missingAt, progressAtMissing) = (text, mote.Now, Progress);
        if(period > 0)
        {
            mote.FromOutside(this.start + period / 2, Begin);
        }
    }

    public void Step(uint pc) => this.pc = pc;

    public void Access(uint address, uint value, bool write)
    {
        if(!write && core.IsRegister(address))
        {
            var seen = reads.GetValueOrDefault(address, new Poll(0, value, false, pc));
            reads[address] = seen with { Count = seen.Count + 1, Changed = seen.Changed || seen.Value != value };
        }
    }

    // Null unless it waited for half of the run or more.
    public Incident Verdict()
    {
        if(waits.GroupBy(wait => wait.Text).MaxBy(same => same.Count()) is not { } most || 2 * most.Count() < Looks)
        {
            return null;
        }
        var pc = most.GroupBy(wait => wait.Pc).MaxBy(same => same.Count()).Key;
        var share = most.Count() == Looks ? "all" : $"about {100 * most.Count() / Looks}%";
        var text = $"spent {share} of its run waiting for hardware that does not answer: it {most.Key}. "
            + "Its energy is that of the wait, and not of its work";
        return most.First() with { Pc = pc, Text = text, Grave = true };
    }

    private void Begin()
    {
        looks++;
        if(core.Asleep)
        {
            Next();
            return;
        }
        reads.Clear();
        (pc, cycles) = (core.Pc, core.Cycles);
        core.Attach(this);
        var length = Math.Min(period / 2, (long)(LookCycles * Ps.Second / core.Hz));
        mote.FromOutside(mote.Now + length, () => End(length));
    }

    private void End(long length)
    {
        core.Detach(this);
        var stayedAwake = !core.Asleep && core.Cycles - cycles >= 0.9 * length * core.Hz / Ps.Second;
        if(stayedAwake && Cause() is var (text, at) && text != null)
        {
            waits.Add(new Incident(mote.Id, mote.Now, at, text));
        }
        Next();
    }

    private (string Text, uint Pc) Cause()
    {
        if(missing != null && missingAt > lastLook)
        {
            return ($"{missing}, over and over", pc);
        }
        if(Progress != progressAtLastLook && looks > 1)
        {
            return (null, pc);
        }
        var polls = reads.Where(read => read.Value.Count >= MinPolls).ToList();
        var keepsChanging = polls.Any(poll => poll.Value.Changed || lastValues.GetValueOrDefault(poll.Key, poll.Value.Value) != poll.Value.Value);
        polls.ForEach(poll => lastValues[poll.Key] = poll.Value.Value);
        if(polls.Count > 0 && !keepsChanging)
        {
            var (address, poll) = polls.MaxBy(each => each.Value.Count);
            return ($"polls {core.NameRegister(address)}, which stays 0x{poll.Value:X}", poll.Pc);
        }
        var spins = reads.Count == 0 && missing != null && Progress == progressAtMissing;
        return (spins ? $"{missing}, and has been in a loop since" : null, pc);
    }

    private void Next()
    {
        (lastLook, progressAtLastLook) = (mote.Now, Progress);
        if(looks < Looks)
        {
            mote.FromOutside(start + looks * period + period / 2, Begin);
        }
    }

    private long Progress => progress + mote.Serial.ByteCount + mote.Power.RadioChanges;

    private readonly Mote mote;
    private readonly MoteCore core;
    private readonly long start, period;
    private readonly Dictionary<uint, Poll> reads = [];
    private readonly Dictionary<uint, uint> lastValues = [];
    private readonly List<Incident> waits = [];
    private string missing;
    private long missingAt, lastLook = -1, progress, progressAtMissing, progressAtLastLook, cycles;
    private uint pc;
    private int looks;

    private const int Looks = 20, LookCycles = 5000, MinPolls = 3;

    private readonly record struct Poll(int Count, uint Value, bool Changed, uint Pc);
}
