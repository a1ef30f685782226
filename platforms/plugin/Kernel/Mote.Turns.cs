using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// A mote's own time: its alarms, and what it does in a turn that the scheduler gives it.
public partial class Mote
{
    // Monitor: how often it has ended its turn because it only polled.
    public long IdleTurns { get; private set; }

    public long Now
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => executing ? Core.TimeOf(Core.Cycles) : now;
    }

    // Runs the core and the alarms in order of time, until the next of either is at Horizon or later.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal void Run()
    {
        idleUntil = 0;
        while(true)
        {
            var alarm = alarms?.Time ?? Ps.Never;
            var until = Math.Min(alarm, Horizon);
            if(!Core.Asleep && Core.Now < until)
            {
                executing = true;
                runningUntil = until;
                Core.RunUntil(until);
                executing = false;
                now = Core.Now;
            }
            else if(alarm < Horizon && (alarm <= OthersAt || !alarms.AwaitsOthers))
            {
                var due = alarms;
                due.Cancel();
                now = alarm;
                due.Action();
            }
            else
            {
                return;
            }
        }
    }

    // The running core has stopped for that alarm, and for nothing else. It rings, and the core may go on.
    internal bool TryRing(Alarm alarm)
    {
        var until = Math.Min(alarm.Next?.Time ?? Ps.Never, Horizon);
        if(alarm != alarms || alarm.Time != runningUntil || Core.Now >= until || !Core.TryGoOn(alarm.Time, until))
        {
            return false;
        }
        (now, runningUntil, executing) = (alarm.Time, until, false);
        alarm.Cancel();
        alarm.Action();
        executing = true;
        YieldBefore(Math.Min(NextAlarm, Horizon));
        return true;
    }

    // The core is sure to do nothing but go round a loop until `time`, unless an alarm rings or the air changes.
    // If that is past the horizon, the mote ends its turn and lets the others run on, as if it were asleep. It comes
    // back to the loop once it can skip all of it.
    internal bool Idle(long time)
    {
        time = Math.Min(Math.Min(time, NextAlarm), scheduler.End - 1);
        if(time <= Horizon)
        {
            return false;
        }
        (idleUntil, IdleTurns) = (time, IdleTurns + 1);
        LowerHorizon(Now);
        return true;
    }

    // What an idle core reads may change at that time.
    internal void Rouse(long time)
    {
        if(time < idleUntil)
        {
            idleUntil = time;
            Reschedule();
        }
    }

    internal void LowerHorizon(long time)
    {
        Horizon = Math.Min(Horizon, time);
        YieldBefore(time);
    }

    internal void Enqueue(Alarm alarm)
    {
        ref var link = ref alarms;
        while(link != null && (link.Time < alarm.Time || (link.Time == alarm.Time && link.Rank <= alarm.Rank)))
        {
            link = ref link.Next;
        }
        (alarm.Next, link) = (link, alarm);
        YieldBefore(alarm.Time);
        Reschedule();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Dequeue(Alarm alarm)
    {
        ref var link = ref alarms;
        while(link != alarm)
        {
            link = ref link.Next;
        }
        link = alarm.Next;
    }

    internal void Reschedule()
    {
        if(!IsRunning)
        {
            scheduler?.Reschedule(this);
        }
    }

    // The earliest time at which this mote may do anything.
    internal long NextEvent
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Math.Min(alarms?.Time ?? Ps.Never, Core.Asleep ? Ps.Never : Math.Max(Core.Now, idleUntil));
    }

    internal long NextAlarm => alarms?.Time ?? Ps.Never;

    // It has its turn, after which the scheduler looks at NextEvent anyway.
    internal bool IsRunning { get; set; }

    internal long Horizon { get; set; }

    // The earliest next event of any other mote.
    internal long OthersAt { get; set; }

    // Among the scheduler's motes.
    internal int Index { get; set; }

    private void YieldBefore(long time)
    {
        if(executing && time < runningUntil)
        {
            Core.StopBy(runningUntil = time);
        }
    }

    private Alarm alarms;
    private long now, runningUntil, idleUntil;
    private bool executing;
}
