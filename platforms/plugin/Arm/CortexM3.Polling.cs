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
            // The bits that a BitWait ignores may have changed, so a real pass has to bring the registers up to date.
            var period = now - polls.Began;
            (skipped, tries) = (Skip(period, exit.Wait.Bits != 0 ? end + period : end), 0);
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
        ForgetSteady();
        polls.Begin(number, everyBlock: exit.Kind == BlockExit.Kinds.Time, r, Cycles);
        Profile?.BeginPass();
        return skipped;
    }

    [MethodImpl(Inline)]
    private long Skip(long period, long end)
    {
        var passes = PassesWithin(bus.SteadyFor, period, end);
        if(passes <= 0 || Profile?.RepeatPass(passes) == false)
        {
            return 0;
        }
        SkippedCycles += passes * period;
        return passes * period;
    }

    // As many as end before the core must stop, and before anything that they read changes.
    [MethodImpl(Inline)]
    private long PassesWithin(long steadyFor, long period, long end)
    {
        // Times are rounded down to picoseconds, so a little is held back.
        var steady = (steadyFor - 2) * (Hz / Ps.Second) * (1 - 1e-9);
        return period == 0 ? 0 : (long)Math.Min(steady, Math.Max(StopAt, end) - 1 - end) / period;
    }

    // A loop that counts its passes cannot be skipped. If it reads only one register, blocks are given its value.
    [MethodImpl(Inline)]
    private uint ReadRegister(in ThumbOp op, uint address)
    {
        var isAgain = address == lastRead && polls.Station == 0 && op.LoadsWord;
        ForgetSteady();
        lastRead = address;
        if(address - PeripheralStart >= PeripheralBitBand - PeripheralStart)
        {
            return AccessBus(address, op.Width, null);
        }
        var until = isAgain ? bus.SteadyUntil(address, 4) : MotePeripheral.Unsteady;
        var value = bus.Read(address, op.Width);
        if(until != MotePeripheral.Unsteady)
        {
            steadyUntil = until == Ps.Never ? long.MaxValue : CycleAt(until);
            (BlockContext.Shared->SteadyAddress, BlockContext.Shared->SteadyValue) = (address, value);
        }
        return value;
    }

    [MethodImpl(Inline)]
    private void ForgetSteady() => (BlockContext.Shared->SteadyAddress, steadyUntil, lastRead) = (1, long.MaxValue, 1);

    // A ROM's function that only uses the bus may be part of a loop, or be one itself.
    [MethodImpl(Hot)]
    private void CallNative(Block block)
    {
        var now = Cycles = pipeline.Free;
        Profile?.Step(pc);
        ref var exit = ref blocks.Compiler.Exits[block.NativeExit];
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

    // The address of the last access from a block, if that was a read, and the cycle at which SteadyValue runs out.
    private uint lastRead;
    private long steadyUntil;

    private const int MaxStations = 24, MaxTries = 2;
}
