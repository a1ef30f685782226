using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A core that skips polling loops. A pass of a loop that leaves the registers and memory as it found them repeats
// until something that it read changes. So one pass runs and is watched, and those that are sure to be the same are
// only counted. A pass may call functions, and may change memory if it changes it back.
public abstract class SkippingCore : MoteCore
{
    // Monitor: how many of Cycles were in passes that did not have to run.
    public long SkippedCycles { get; protected set; }

    protected SkippingCore(Mote mote, double hz) : base(mote, hz)
    {
    }

    // The core has just jumped back to the head of a loop. Runs a pass, or a part of one, and skips what it can.
    protected void SkipPolling(ref LoopRecord loop)
    {
        var samples = Mote.Pins.Samples;
        SaveState(before);
        var isSame = RunPass() && IsAsBefore();
        // WaitWatch adds up the time between two reads of a port, so the last read has to be a real one.
        Repeat(ref loop, isSame ? long.MaxValue : 0, endsWithRealPass: Mote.Pins.Samples != samples);
    }

    // The same for a loop that does nothing but count down, and will go round `most` more times after this pass.
    // Returns how many passes the caller has to take from the count. A real one follows, and sets the flags.
    protected long SkipCounting(ref LoopRecord loop, long most) =>
        Repeat(ref loop, RunPass() ? most : 0, endsWithRealPass: true);

    // While IsInPass, the core calls this before it reads anything but memory, with MotePeripheral.SteadyUntil.
    protected void NoteRead(long until) => (steadyUntil, reads) = (Math.Min(steadyUntil, until), reads + 1);

    // The same before it writes a byte of RamBytes.
    protected void NoteWrite(int index, byte value)
    {
        var old = RamBytes[index];
        if(value == old || changedAt.AsSpan(0, changes).Contains(index))
        {
            return;
        }
        if(changes == MaxChanges)
        {
            NoteEffect();
            return;
        }
        (changedAt[changes], changedFrom[changes]) = (index, old);
        changes++;
    }

    // The same for anything else that it does to the world, such as writing a peripheral's register.
    protected void NoteEffect() => steadyUntil = MotePeripheral.Unsteady;

    // Everything but memory that decides what the core does next.
    protected abstract void SaveState(Span<byte> state);

    // Runs one instruction in such a way that all its accesses are noted.
    protected abstract void StepInPass();

    // Whether the next instruction runs now, with no interrupt and no alarm before it.
    protected abstract bool GoesOn { get; }

    // The cycle of something that the core itself is to do, and that the mote's alarms do not know of.
    protected long OwnEventAt = long.MaxValue;

    // The cycle by which something else may happen.
    protected long RunsUntil => Math.Min(StopAt, OwnEventAt);

    protected abstract byte[] RamBytes { get; }

    protected bool IsInPass { get; private set; }

    // Whether it came back to the head, having read only what is steady.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private bool RunPass()
    {
        var (head, sp) = (Pc, Sp);
        (began, steadyUntil, changes, steps, reads) = (Cycles, Ps.Never, 0, 0, 0);
        if(!GoesOn)
        {
            return false;
        }
        Profile?.Step(head);
        Profile?.BeginPass();
        IsInPass = true;
        var isBack = false;
        while(!isBack && steadyUntil != MotePeripheral.Unsteady && steps++ < MaxSteps && Sp <= sp && GoesOn)
        {
            StepInPass();
            isBack = Pc == head && Sp == sp;
        }
        IsInPass = false;
        return isBack && steadyUntil > Now && GoesOn;
    }

    private bool IsAsBefore()
    {
        for(var i = 0; i < changes; i++)
        {
            if(RamBytes[changedAt[i]] != changedFrom[i])
            {
                return false;
            }
        }
        SaveState(after);
        return before.AsSpan().SequenceEqual(after);
    }

    private long Repeat(ref LoopRecord loop, long most, bool endsWithRealPass)
    {
        var (period, passes, sure) = (Cycles - began, 0L, 0L);
        if(most > 0)
        {
            var (end, kept) = (CycleAt(Math.Min(steadyUntil, Now + LongestSkip)), endsWithRealPass ? 1 : 0);
            sure = Math.Min((Math.Min(end, OwnEventAt) - 1 - Cycles) / period, most) * period + Cycles;
            passes = Math.Clamp((Math.Min(end, RunsUntil) - 1 - Cycles) / period - kept, 0, most);
            Profile?.Step(Pc);
        }
        if(passes == 0 || Profile?.RepeatPass(passes) == false)
        {
            Profile?.DropPass();
            passes = 0;
        }
        Cycles += passes * period;
        SkippedCycles += passes * period;
        var isIdle = most > 0 && sure > StopAt && Mote.Idle(TimeOf(sure));
        loop.Note(isIdle || passes * (steps + ReadCost * reads) >= TryCost + WatchedCost * (steps + reads));
        return passes;
    }

    private readonly byte[] before = new byte[MaxStateBytes], after = new byte[MaxStateBytes];

    // The bytes of RAM that the pass has changed, and what they held before.
    private readonly int[] changedAt = new int[MaxChanges];
    private readonly byte[] changedFrom = new byte[MaxChanges];
    private long began, steadyUntil;
    private int changes, steps, reads;

    private const int MaxStateBytes = 80, MaxChanges = 48, MaxSteps = 250;

    // Roughly, in the time that an instruction takes on the fast path: a read of a peripheral, a try as such, and
    // an instruction or a read that is watched.
    private const int ReadCost = 10, TryCost = 40, WatchedCost = 8;

    // Less than the gap between two reads of a port that WaitWatch still takes for waiting.
    private const long LongestSkip = 100 * Ps.Millisecond;
}
