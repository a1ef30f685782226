using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxCommonLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Runs a chain of radio operations (TI's rf_common_cmd.h): waits for each one's start trigger, keeps its status, and
// follows its condition to the next. IEEE mode has two of these, one in the background and one in the foreground.
public sealed class Cc26xxRfChain
{
    public Cc26xxRfChain(Mote mote, Cc26xxRfCore doorbell, Cc26xxRadioTimer timer, Action<Cc26xxRfChain> run,
        bool foreground)
    {
        (this.mote, this.doorbell, this.timer) = (mote, doorbell, timer);
        (done, lastDone) = foreground
            ? (Cc26xxRfEvents.ForegroundDone, Cc26xxRfEvents.LastForegroundDone)
            : (Cc26xxRfEvents.CommandDone, Cc26xxRfEvents.LastCommandDone);
        due = new Alarm(mote, () => step());
        start = () =>
        {
            (previousStarted, started, IsActive) = (started, mote.Now, true);
            firstStarted = Math.Min(firstStarted, started);
            SetStatus(Active);
            run(this);
        };
    }

    public void Submit(Cc26xxRfStruct operation)
    {
        (submitted, firstStarted) = (mote.Now, Ps.Never);
        Schedule(operation);
    }

    // The running operation's next step. It replaces an earlier one, and is dropped when the operation ends.
    public void At(long time, Action action)
    {
        step = action;
        due.At(time);
    }

    // When that trigger of the running operation comes. That may be past, or Ps.Never.
    public long Trigger(Cc26xxRfTrigger trigger)
    {
        var delay = Operation[trigger.Time] * Cc26xxRadioTimer.Period;
        return (Triggers)Operation[trigger.Type] switch
        {
            Triggers.NOW => mote.Now,
            Triggers.NEVER => Ps.Never,
            Triggers.ABSTIME => AbsoluteTime(Operation[trigger.Time]),
            Triggers.REL_SUBMIT => submitted + delay,
            Triggers.REL_START => started + delay,
            Triggers.REL_PREVSTART => (IsActive ? previousStarted : started) + delay,
            Triggers.REL_FIRSTSTART => Math.Min(firstStarted, mote.Now) + delay,
            Triggers.REL_PREVEND => ended + delay,
            var other => throw new MoteFault($"gave the radio trigger type {(uint)other}, which is not modelled"),
        };
    }

    // When that trigger ends something. One that is past either comes now, or never.
    public long EndTime(Cc26xxRfTrigger trigger)
    {
        var time = Trigger(trigger);
        return time >= mote.Now ? time : Operation.Has(trigger.PastTrig) ? mote.Now : Ps.Never;
    }

    // `result` is what the chain's condition tests. Null ends the chain, as an error or an abort does.
    public void Finish(uint status, bool? result) => Continue(status, result is { } known ? Next(known) : default);

    // Ends the operation, and goes on with `next` unless that is null.
    public void Continue(uint status, Cc26xxRfStruct next)
    {
        SetStatus(status);
        Drop();
        ended = mote.Now;
        doorbell.Raise(next.IsNull ? done | lastDone : done);
        if(!next.IsNull)
        {
            Schedule(next);
        }
    }

    // Forgets the chain without a word to the firmware, as a loss of power does.
    public void Drop()
    {
        due.Cancel();
        (Operation, IsActive) = (default, false);
    }

    public void SetStatus(uint status) => Operation.Set(RadioOp.status, status);

    public Cc26xxRfStruct Operation { get; private set; }

    public bool IsBusy => !Operation.IsNull;

    // Busy, and past its start trigger.
    public bool IsActive { get; private set; }

    public const uint Active = 2, DoneOk = 0x0400, DoneStopped = 0x0404, DoneAbort = 0x0405;

    private Cc26xxRfStruct Next(bool result)
    {
        var (next, rule) = (Operation.Follow(RadioOp.pNextOp), (Conditions)Operation[RadioOp.rule]);
        return (rule, result) switch
        {
            (Conditions.NEVER, _) or (Conditions.STOP_ON_FALSE, false) or (Conditions.STOP_ON_TRUE, true) => default,
            (Conditions.SKIP_ON_FALSE, false) or (Conditions.SKIP_ON_TRUE, true) => Skip(),
            _ when Enum.IsDefined(rule) || next.IsNull => next,
            _ => throw new MoteFault($"gave the radio chain condition {(uint)rule}, which does not exist"),
        };
    }

    // Zero runs the same operation again, one the next, and two the one after that.
    private Cc26xxRfStruct Skip()
    {
        var next = Operation;
        for(var i = 0; i < Operation[RadioOp.nSkip] && !next.IsNull; i++)
        {
            if(i > 0)
            {
                next.Set(RadioOp.status, Skipped);
            }
            next = next.Follow(RadioOp.pNextOp);
        }
        return next;
    }

    private long AbsoluteTime(uint count)
    {
        if(!timer.IsRunning)
        {
            mote.Warn("timed a radio command while the radio timer was stopped. The time is counted as if the timer "
                + "started now, but the chip would wait until it did");
        }
        return timer.TimeOf(count);
    }

    private void Schedule(Cc26xxRfStruct operation)
    {
        Operation = operation;
        SetStatus(Pending);
        var time = Trigger(RadioOp.startTrigger);
        if(time < mote.Now && !operation.Has(RadioOp.startTrigger.PastTrig))
        {
            Finish(ErrorPastStart, null);
            return;
        }
        // Each link takes a moment, so even a chain that loops lets time pass.
        At(Math.Max(time, mote.Now + Cc26xxRadioTimer.Period), start);
    }

    private readonly Mote mote;
    private readonly Cc26xxRfCore doorbell;
    private readonly Cc26xxRadioTimer timer;
    private readonly Cc26xxRfEvents done, lastDone;
    private readonly Alarm due;
    private readonly Action start;
    private Action step;
    private long submitted, firstStarted, previousStarted, started, ended;

    private const uint Pending = 1, Skipped = 3, ErrorPastStart = 0x0800;

    private enum Triggers : uint
    {
        NOW = 0,
        NEVER = 1,
        ABSTIME = 2,
        REL_SUBMIT = 3,
        REL_START = 4,
        REL_PREVSTART = 5,
        REL_FIRSTSTART = 6,
        REL_PREVEND = 7,
    }

    private enum Conditions : uint
    {
        ALWAYS = 0,
        NEVER = 1,
        STOP_ON_FALSE = 2,
        STOP_ON_TRUE = 3,
        SKIP_ON_FALSE = 4,
        SKIP_ON_TRUE = 5,
    }
}
