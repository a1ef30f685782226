using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Skips the passes of a loop that waits. It looks for one at three kinds of station: a load from a register, a call
// of a ROM's function, and the block that compiled code has reached when its time is up.
public unsafe partial class CortexM3
{
    // Monitor: how many of its cycles have passed in loops that were skipped.
    public long SkippedCycles { get; private set; }

    // The core is at an exit's station, at cycle `now`, in an instruction that ends by `end`.
    // Returns the cycles to skip.
    [MethodImpl(Inline)]
    private long Pass(int number, ref BlockExit exit, long now, long end)
    {
        var matters = polls.Station == 0
            ? exit.Station.IsDue()
            : polls.Station == number || ++polls.Passed > MaxStations || bus.SteadyFor <= 0;
        return matters ? Look(number, ref exit, now, end) : 0;
    }

    // Begins to watch a pass, or ends one.
    [MethodImpl(Hot)]
    private long Look(int number, ref BlockExit exit, long now, long end)
    {
        var (skipped, isBack) = (0L, polls.Station == number && bus.SteadyFor > 0);
        Cycles = now;
        if(polls.Station == 0)
        {
            tries = 0;
        }
        else if(isBack && polls.FindsNoChange(ref r))
        {
            exit.Station.Succeed();
            hasRepeated = true;
            (skipped, tries) = (Skip(now - polls.Began, end), 0);
        }
        else if(isBack && !polls.IsSameCall(r) && ++polls.Passed <= MaxStations)
        {
            return 0;
        }
        else if(polls.Station != number || ++tries > MaxTries)
        {
            StopWatching();
            return 0;
        }
        Cycles += skipped;
        ReleaseHeld();
        polls.Begin(number, everyBlock: exit.Kind == BlockExit.Kinds.Time, r, Cycles);
        Profile?.BeginPass();
        return skipped;
    }

    // A real pass comes before the core stops. It brings up to date the bits that a BitWait ignores, and a peripheral
    // that notes when it was last read.
    [MethodImpl(Inline)]
    private long Skip(long period, long end)
    {
        if(period == 0)
        {
            return 0;
        }
        var (sure, fitting) = (SteadyPasses(bus.SteadyFor, period), PassesBefore(StopAt, period, end + period));
        var passes = Math.Min(sure, fitting);
        passes = passes <= 0 || Profile?.RepeatPass(passes) == false ? 0 : passes;
        SkippedCycles += passes * period;
        if(sure > fitting)
        {
            Mote.Idle(TimeOf(Cycles + sure * period));
        }
        return passes * period;
    }

    // As many as come before anything that they read changes, up to a second's. Times are rounded down to picoseconds,
    // so a little is held back.
    [MethodImpl(Inline)]
    private long SteadyPasses(long steadyFor, long period) =>
        (long)((Math.Min(steadyFor, Ps.Second) - 2) * (Hz / Ps.Second) * (1 - 1e-9)) / period;

    // As many more as end before `stop`, if this one does at `end`.
    [MethodImpl(Inline)]
    private static long PassesBefore(long stop, long period, long end) => stop > end ? (stop - 1 - end) / period : 0;

    // A ROM's function that only uses the bus may be part of a loop, or be one itself.
    [MethodImpl(Hot)]
    private void CallNative(Block block)
    {
        var now = Cycles = pipeline.Free;
        Profile?.Step(pc);
        ref var exit = ref blocks.Compiler.Exits.All[block.NativeExit];
        if(Pass(block.NativeExit, ref exit, now, now) is var skipped and > 0)
        {
            Restore(block.Start, now + skipped);
        }
        Interpret(1, endsAtBranch: true);
    }

    [MethodImpl(Inline)]
    private void StopWatching()
    {
        if(polls.Station != 0)
        {
            polls.End();
            hasRepeated = false;
            Profile?.DropPass();
        }
    }

    private PollWatch polls;

    // Passes in a row that have changed something. After a timer's tick, a loop takes one or two to settle.
    private int tries;

    // Whether the loop that is being watched has had a pass that changed nothing.
    private bool hasRepeated;

    private const int MaxStations = 24, MaxTries = 2;
}
