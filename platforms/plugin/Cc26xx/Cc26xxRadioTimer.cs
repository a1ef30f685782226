using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The radio timer, which counts at 4 MHz. Firmware carries its count across a power-down as an offset from the RTC.
public sealed class Cc26xxRadioTimer(Mote mote, Cc26xxRtc rtc)
{
    public void Start(uint count) => (countAtStart, start) = (count, mote.Now);

    public void Stop() => (countAtStart, start) = (CountAt(mote.Now), Ps.Never);

    public uint CountAt(long time) => countAtStart + (IsRunning ? (uint)((time - start) / Period) : 0);

    // The nearest time with that count, which may be past.
    public long TimeOf(uint count) => mote.Now + (int)(count - CountAt(mote.Now)) * Period;

    // The RTC's time in this timer's units.
    public uint RtcCount => (uint)((UInt128)rtc.Count * (Ps.Second / Period) >> 32);

    public bool IsRunning => start != Ps.Never;

    public const long Period = 250 * Ps.Nanosecond;

    private long start = Ps.Never;
    private uint countAtStart;
}
