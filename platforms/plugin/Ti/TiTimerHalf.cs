using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Ti;

// Timer A or B of a general-purpose timer. It counts the system clock while its gate is open.
public sealed class TiTimerHalf
{
    public TiTimerHalf(Mote mote, Func<double> gatedHz, Action<bool> interrupt, bool wide)
    {
        (this.mote, this.gatedHz, this.interrupt, wideAtReset) = (mote, gatedHz, interrupt, wide);
        timeout = new Alarm(mote, Expire);
        matched = new Alarm(mote, () => Raised |= Events.Match);
        Reset();
    }

    public void Reset()
    {
        (enabled, Wide, Mode, Prescaler) = (false, wideAtReset, 0, 0);
        Load = uint.MaxValue;
        Match = uint.MaxValue;
        Unmasked = Raised = 0;
    }

    public void FollowClock()
    {
        if(enabled && gatedHz() != hz)
        {
            RunFrom(Elapsed);
        }
    }

    // Both halves count as one of 32 bits, which has no prescaler.
    public bool Wide { get; set; }

    public uint Mode
    {
        get => mode;
        set
        {
            mode = value;
            Replan();
        }
    }

    public uint Prescaler
    {
        get => prescaler;
        set
        {
            prescaler = value;
            Replan();
        }
    }

    // A timer that counts down starts again from a new value. One that counts up goes on towards it.
    public uint Load
    {
        get => Wide ? load : (ushort)load;
        set
        {
            load = value;
            WarnIfDeferred(TnMR.ILD);
            RunFrom(enabled && CountsUp ? Elapsed : 0);
        }
    }

    public bool Enabled
    {
        get => enabled;
        set
        {
            if(value && Limit is { } limit)
            {
                mote.Warn($"started a general-purpose timer {limit}");
            }
            var elapsed = Elapsed;
            enabled = value;
            RunFrom(elapsed);
        }
    }

    public uint Match
    {
        get => Wide ? match : (ushort)match;
        set
        {
            match = value;
            WarnIfDeferred(TnMR.MRSU);
            PlanMatch(Elapsed + 1);
        }
    }

    public Events Unmasked
    {
        get => unmasked;
        set => interrupt(((unmasked = value) & raised) != 0);
    }

    public Events Raised
    {
        get => raised;
        set => interrupt(((raised = value) & unmasked) != 0);
    }

    public uint Value => (uint)(CountsUp ? Elapsed : Load - Elapsed / Divisor);

    [Flags]
    public enum Events
    {
        TimeOut = 1,
        Match = 2,
    }

    private void Replan()
    {
        if(enabled)
        {
            RunFrom(Elapsed);
        }
    }

    private void WarnIfDeferred(uint modeBit)
    {
        if(enabled && Has(Mode, modeBit))
        {
            mote.Warn("changed a timer's load or match value for its next period. Here the change applies at once");
        }
    }

    private void RunFrom(long elapsed)
    {
        elapsedAtOrigin = elapsed;
        hz = enabled ? gatedHz() : 0;
        clock = hz > 0 ? new Clock(hz, mote.Now) : default;
        timeout.At(hz > 0 ? clock.TimeOf(Math.Max(Period - elapsed, 1)) : Ps.Never);
        PlanMatch(elapsed);
    }

    // The match interrupt of this period, if it is not before `earliest`.
    private void PlanMatch(long earliest)
    {
        var at = CountsUp ? Match : ((long)Load - Match) * Divisor;
        var comes = hz > 0 && Has(Mode, TnMR.MIE) && at >= earliest;
        matched.At(comes ? clock.TimeOf(at - elapsedAtOrigin) : Ps.Never);
    }

    private void Expire()
    {
        enabled = (Mode & TnMR.MODE) == TnMR.PERIODIC;
        RunFrom(0);
        Raised |= Events.TimeOut;
    }

    // What the model would not follow if the timer started now, or null.
    private string Limit =>
        (Mode & (TnMR.MODE | TnMR.AMS)) is not (TnMR.ONE_SHOT or TnMR.PERIODIC)
            ? "in capture or PWM mode, which is not modelled: it neither reads nor drives a pin"
        : Has(Mode, TnMR.WOT) ? "that waits for another, which is not modelled: it counts at once"
        : Has(Mode, TnMR.SNAPS) ? "in snapshot mode, which is not modelled: it reads as its running count"
        : gatedHz() == 0 ? "that has no clock. It counts once it has one, where a chip would not take the setting"
        : null;

    private long Elapsed => elapsedAtOrigin + (hz > 0 ? clock.EdgeAt(mote.Now) : 0);

    private bool CountsUp => Has(Mode, TnMR.CDIR);

    private long Divisor => Wide ? 1 : Prescaler + 1;

    // Counting up, the prescaler holds the count's top bits.
    private long Period => CountsUp && !Wide ? ((long)Prescaler << 16 | Load) + 1 : (Load + 1L) * Divisor;

    private readonly Mote mote;
    private readonly Func<double> gatedHz;
    private readonly Alarm timeout, matched;
    private readonly Action<bool> interrupt;
    private readonly bool wideAtReset;
    private Clock clock;
    private double hz;
    private long elapsedAtOrigin;
    private uint mode, prescaler, load, match;
    private bool enabled;
    private Events unmasked, raised;

    // TAMR and TBMR.
    private static class TnMR
    {
        public const uint MODE = 3;
        public const uint ONE_SHOT = 1;
        public const uint PERIODIC = 2;
        public const uint AMS = 1 << 3;
        public const uint CDIR = 1 << 4;
        public const uint MIE = 1 << 5;
        public const uint WOT = 1 << 6;
        public const uint SNAPS = 1 << 7;
        public const uint ILD = 1 << 8;
        public const uint MRSU = 1 << 10;
    }
}
