using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// An alarm that counts a peripheral's clock, so it stands still while PRCM has that clock off.
public sealed class Cc26xxGatedAlarm
{
    public Cc26xxGatedAlarm(Mote mote, Cc26xxPrcm prcm, Cc26xxClock clock, Action action)
    {
        (this.mote, this.prcm, this.clock) = (mote, prcm, clock);
        alarm = new Alarm(mote, action);
        prcm.ClocksChanged += FollowClock;
    }

    public void AfterCycles(double cycles)
    {
        Cancel();
        held = (long)(cycles / Cc26xxPrcm.Hz * Ps.Second);
        FollowClock();
    }

    public void Cancel()
    {
        alarm.Cancel();
        held = null;
    }

    public bool IsSet => alarm.IsSet || held != null;

    private void FollowClock()
    {
        if(held is { } delay && prcm.Runs(clock))
        {
            held = null;
            alarm.After(delay);
        }
        else if(alarm.IsSet && !prcm.Runs(clock))
        {
            held = Math.Max(0, alarm.Time - mote.Now);
            alarm.Cancel();
        }
    }

    private readonly Mote mote;
    private readonly Cc26xxPrcm prcm;
    private readonly Cc26xxClock clock;
    private readonly Alarm alarm;

    // The time that is left, while the clock is off.
    private long? held;
}
