using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Arm.RegisterFile;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Skips a loop that compares a timer with a deadline, over many ticks at once. The interpreter runs one pass, and
// CountFlow picks out what the count decides. Every count to come is then tried on that, until one takes another path.
public partial class CortexM3
{
    // Monitor: how many of SkippedCycles were skipped in this way.
    public long DeadlineCycles { get; private set; }

    // False if MeetsTimer is sure to be, for a read at about that cycle while no pass is watched.
    [MethodImpl(Inline)]
    private bool MayMeetTimer(in BusAccess read, long now) => IsFollowed(read.Pc) || IsNearAnswer(now);

    [MethodImpl(Inline)]
    private bool IsFollowed(uint at) =>
        at == followedLoop.Pc && Sp == followedLoop.Sp && r[ThumbOp.Lr] == followedLoop.Lr;

    // A block has just read that address. Whether it is a timer in a loop, for which the core is to leave its blocks.
    [MethodImpl(Inline)]
    private bool MeetsTimer(ref BusAccess read, int number, uint address) =>
        (hasRepeated || IsFollowed(read.Pc) || (IsNearAnswer(Cycles) && FollowsEachAnswer(ref read)))
        && Cycles > followsFrom && HasCacheSettled(ref read) && read.Timer.IsDue()
        && IsWorthFollowing(number, ref read, address);

    // After a sleep, a loop's first passes fill the flash cache.
    private bool HasCacheSettled(ref BusAccess read) => read.Fills == (read.Fills = FlashState.Fills);

    private bool IsWorthFollowing(int number, ref BusAccess read, uint address)
    {
        if(read.Op is not { Kind: OpKind.Load, Base: ThumbOp.Discard, Rd: not ThumbOp.Sp }
            || bus.CountingAt(address, read.Op.Width) is not { } found)
        {
            return false;
        }
        if(found.Clock.TimeOf(found.Edge + LeastTicks) > Mote.NextAlarm
            || CycleAt(found.Clock.TimeOf(found.Edge + TicksForPass)) > StopAt)
        {
            read.Timer.Succeed();
            followsFrom = StopAt;
            return false;
        }
        (timerExit, timerAddress, counting) = (number, address, found);
        return true;
    }

    private void SkipTicks()
    {
        StopWatching();
        ref var read = ref blocks.Compiler.Exits.AccessOf(blocks.Compiler.Exits.All[timerExit]);
        var loop = (read.Pc, Sp, r[ThumbOp.Lr]);
        if(loop != followedLoop)
        {
            flow.Forget();
        }
        (followedLoop, timerExit) = (loop, 0);
        for(var i = 0; i < MaxFollowedPasses && FollowPass(read, out var isSame, out var steadyFor); i++)
        {
            if(isSame)
            {
                if(SkipFollowed(read, steadyFor))
                {
                    read.Timer.Succeed();
                }
                StopFollowing();
                return;
            }
            if(bus.CountingAt(timerAddress, read.Op.Width) is not { } next)
            {
                break;
            }
            counting = next;
        }
        followedLoop = default;
        StopFollowing();
    }

    // Interprets up to the end of the next read of the timer. `steadyFor` is the bus's, without that read.
    private bool FollowPass(in BusAccess read, out bool isSame, out long steadyFor)
    {
        (isSame, steadyFor, passBegan, firstCount) = (false, 0, Cycles = pipeline.Free, r[read.Op.Rd]);
        var (cache, returns) = (FlashState, exceptions.Returns);
        flow.Begin(r, read.Op.Rd);
        bus.Watch();
        Profile?.BeginPass();
        var isKnown = Save(out var began);
        Alarm answer = null;
        for(var steps = 0; isKnown && steps < MaxFollowedSteps && bus.SteadyFor > 0; steps++)
        {
            if(pipeline.Free >= StopAt && !TryAnswer(ref answer))
            {
                return false;
            }
            ref readonly var op = ref code.At(pc);
            var isLast = IsFollowed(pc);
            var condition = itState != 0 ? itState >> 4 : op.Condition;
            var setsFlags = itState != 0 ? op.Flags == FlagUse.Sets : op.Flags != FlagUse.Keeps;
            var holds = Holds(condition);
            var asks = holds && answer == null && op is { Kind: OpKind.Store, Width: 4 }
                && (answer = bus.AnswerTo(Address(op))) != null;
            if(!(asks ? flow.NoteQuestion(op, r, condition) : flow.Note(op, r, condition, holds, setsFlags))
                || isLast != (holds && op.Kind == OpKind.Load && Address(op) == timerAddress)
                || (isLast && answer != null))
            {
                return false;
            }
            steadyFor = bus.SteadyFor;
            Interpret(1, endsAtBranch: false);
            // A store that the flow has accepted changes nothing unseen, even if it went through the bus.
            bus.SteadyFor = op.Kind == OpKind.Store ? steadyFor : bus.SteadyFor;
            if(isLast)
            {
                isSame = flow.End(r, read.Op.Rd) && Save(out var ended) && ended.Is(began) && cache == FlashState;
                return bus.SteadyFor > 0 && exceptions.Returns == returns && Cycles == accessedAt;
            }
        }
        return false;
    }

    // The last few passes that are sure to be the same are left to run, so that no older count stays behind.
    private bool SkipFollowed(in BusAccess read, long steadyFor)
    {
        var (period, at, clock) = (pipeline.Free - passBegan, accessedAt, counting.Clock);
        var fitting = PassesBefore(StopAt, period, pipeline.Free);
        var sure = Math.Min(SteadyPasses(steadyFor, period), fitting + CyclesOfLookAhead / period);
        var edge = clock.EdgeAt(TimeOf(at));
        var lastEdge = Math.Min(
            clock.EdgeAt(Math.Min(TimeOf(at + sure * period), Mote.NextAlarm)), counting.Edge + counting.Edges);
        var kept = r;
        while(edge <= lastEdge && KeepsItsPath(CountAt(edge)))
        {
            edge++;
        }
        r = kept;
        sure = Math.Min(sure, (CycleAt(clock.TimeOf(edge)) - 1 - at) / period);
        var passes = Math.Min(sure, fitting);
        (Cycles, followsFrom) = (pipeline.Free, at + (passes + 1) * period);
        if(sure > fitting && Mote.Idle(TimeOf(at + sure * period)))
        {
            followsFrom = 0;
            return true;
        }
        passes -= flow.Depth;
        if(passes <= 0 || Profile?.RepeatPass(passes) == false)
        {
            return false;
        }
        r[read.Op.Rd] = CountAt(clock.EdgeAt(TimeOf(at + passes * period)));
        Save(out var situation);
        var cycles = passes * period;
        Restore(situation, pipeline.Free + cycles);
        DeadlineCycles += cycles;
        SkippedCycles += cycles;
        CompiledCycles += cycles;
        return true;
    }

    // It spoils the flags.
    private bool KeepsItsPath(uint count)
    {
        var values = flow.Values;
        values[CountFlow.Count] = count;
        foreach(ref readonly var step in flow.Steps)
        {
            r[Carry] = values[step.C];
            if(step.Condition is not { } condition)
            {
                values[step.D] = Compute(step.Op, values[step.A], values[step.B] + step.Op.Imm, setsFlags: true);
                (values[step.D + 1], values[step.D + 2]) = (r[Carry], r[Overflow]);
                continue;
            }
            (r[Negative], r[NonZero], r[Overflow]) = (values[step.A], values[step.B], values[step.D]);
            if(Holds(condition) != step.Held)
            {
                return false;
            }
        }
        return true;
    }

    private void StopFollowing()
    {
        bus.SteadyFor = 0;
        Profile?.DropPass();
    }

    private uint CountAt(long edge) => firstCount + (uint)(edge - counting.Edge) * counting.Step;

    private (uint LastLine, uint Fills) FlashState =>
        vims == null ? default : (vims.Cache.LastLine, vims.Cache.Tags.Fills);

    private CountFlow flow;

    // The read that SkipTicks is to start from: the number of its exit, or 0, and its address.
    private int timerExit;
    private uint timerAddress;

    // The read's place with the stack pointer and LR, which tell the loops apart that call one function for the time.
    private (uint Pc, uint Sp, uint Lr) followedLoop;

    // Nothing is to be gained before this cycle.
    private long followsFrom;

    // As the followed pass began.
    private Counting counting;
    private long passBegan;
    private uint firstCount;

    // Following a pass costs as much as this many ticks do, when each is skipped by itself.
    private const int LeastTicks = 4;

    // The time that a pass is given to fit in, and how far past the core's stop later counts are tried.
    private const int TicksForPass = 2, MaxFollowedSteps = 1000, CyclesOfLookAhead = 400_000;

    // It takes a pass to learn where a count is left over, and one more for each time that it is passed on.
    private const int MaxFollowedPasses = 4;
}
