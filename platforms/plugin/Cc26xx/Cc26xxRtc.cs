using System.Runtime.CompilerServices;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// AON_RTC (TI's hw_aon_rtc.h): 32.32 seconds that advance at each edge of the 32 kHz crystal, and three compare
// channels.
public class Cc26xxRtc : Cc26xxBlock
{
    public Cc26xxRtc(Mote mote) : base(mote)
    {
        alarms = [.. Enumerable.Range(0, Channels).Select(channel => new Alarm(mote, () => Fire(channel)))];
        delays = [.. Enumerable.Range(0, Channels).Select(_ => new Alarm(mote, UpdateInterrupt))];
    }

    public override void Reset()
    {
        crystal = Mote.Crystal(32768);
        counter = new EdgeCounter(Mote, crystal);
        control = flags = enabled = increment = 0;
        Array.Clear(compare);
        Array.ForEach(delays, delay => delay.Cancel());
        syncedAt = 0;
        latchedSecond = null;
        Set(0);
        line.Set(false);
    }

    // The CPU's copy of the registers is stale until the next edge, as after a write or after standby.
    public void Desynchronise() => syncedAt = NextEdge;

    public bool HasEvent(int channel) => (flags & ChannelBit(channel)) != 0;

    public long NextEdge => counter.NextEdgeTime;

    // In units of 2^-32 s.
    public ulong Count
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => countAtOrigin + (IsRunning ? (ulong)(counter.Edge - origin) << EdgeShift : 0);
    }

    public GPIO IRQ => line.Gpio;

    public override Counting? CountingAt(uint offset, int size) =>
        (Registers)offset == Registers.SUBSEC && size == 4 && IsRunning && isFractionTrue
            ? new(crystal, Edge, 1 << EdgeShift, EdgesLeft)
            : null;

    public const int Channels = 3;

    // The time is read far more often than any other register of the chip.
    public override uint Read(uint offset, int size) => ((Registers)offset, size) switch
    {
        (Registers.SEC, 4) => ReadSecond(),
        (Registers.SUBSEC, 4) => ReadFraction(),
        _ => base.Read(offset, size),
    };

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.SEC => ReadSecond(),
        Registers.SUBSEC => ReadFraction(),
        Registers.CTL => control,
        Registers.EVFLAGS => flags,
        Registers.SUBSECINC => NominalIncrement,
        Registers.CHCTL => enabled,
        >= Registers.CH0CMP and <= Registers.CH2CMP => compare[ChannelAt(offset)],
        Registers.CH2CMPINC => increment,
        Registers.SYNC => Synchronise(),
        _ => Unmodelled(offset),
    };

    // The latch grows old, so a loop that reads SUBSEC repeats only if it reads SEC in the same pass.
    protected override long SteadyUntil(uint offset) => (Registers)offset switch
    {
        Registers.SEC => crystal.TimeOf(Edge + EdgesLeft + 1),
        Registers.SUBSEC when latchedSecond == Count >> 32 && latchedAt >= Mote.Bus.WatchedFrom => NextEdge,
        Registers.SYNC when syncedAt <= Mote.Now => Ps.Never,
        Registers.CTL or Registers.EVFLAGS or Registers.CHCTL or (>= Registers.CH0CMP and <= Registers.CH2CMP) =>
            Ps.Never,
        _ => Unsteady,
    };

    protected override void WriteRegister(uint offset, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.CTL: Control(value); break;
        case Registers.EVFLAGS: flags &= ~value; break;
        case Registers.SEC: Set((ulong)value << 32 | (uint)Count); break;
        case Registers.SUBSEC: Set(Count >> 32 << 32 | value); break;
        case Registers.CHCTL: Enable(value); break;
        case >= Registers.CH0CMP and <= Registers.CH2CMP:
            compare[ChannelAt(offset)] = value;
            Arm(ChannelAt(offset));
            break;
        case Registers.CH2CMPINC: increment = value; break;
        case Registers.SYNC: break;
        default: Unmodelled(offset); break;
        }
        Desynchronise();
        UpdateInterrupt();
    }

    protected override bool KeepsItsValue(uint offset) => (Registers)offset != Registers.EVFLAGS;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint ReadSecond()
    {
        (latchedSecond, latchedEdge, latchedAt) = ((uint)(Count >> 32), Edge, Mote.Core.Cycles);
        return Held(latchedSecond.Value, NextEdge);
    }

    // The chip latches the fraction when SEC is read, so that the two agree. Here it runs until that second ends.
    private uint ReadFraction()
    {
        var (count, age) = (Count, Edge - latchedEdge);
        var isLatched = latchedSecond != null && age <= LatchEdges;
        WarnIf(!isLatched, "read the RTC's SUBSEC without reading SEC first. It gets the current time here, "
            + "but the chip would give the time of the last read of SEC");
        isFractionTrue = isLatched && latchedSecond == count >> 32;
        return isFractionTrue && age == 0 ? Held((uint)count, NextEdge)
            : isFractionTrue || !isLatched ? (uint)count
            : uint.MaxValue << EdgeShift;
    }

    private uint Synchronise()
    {
        Mote.Core.Stall(Math.Max(0, syncedAt - Mote.Now));
        return 0;
    }

    private void Control(uint value)
    {
        var (count, changed) = (Count, value ^ control);
        control = value & ~RESET;
        if((value & RESET) != 0 || (changed & EN) != 0)
        {
            Set((value & RESET) != 0 ? 0 : count);
        }
    }

    private void Set(ulong count)
    {
        (countAtOrigin, origin) = (count, Edge);
        for(var channel = 0; channel < Channels; channel++)
        {
            Arm(channel);
        }
    }

    private void Enable(uint value)
    {
        var changed = value ^ enabled;
        enabled = value;
        WarnIf((value & CH1_CAPT_EN) != 0,
            "put channel 1 of the RTC in capture mode, which is not modelled, so that channel has no events");
        for(var channel = 0; channel < Channels; channel++)
        {
            if((changed & (ChannelBit(channel) | Flag(channel == 1, CH1_CAPT_EN))) != 0)
            {
                Arm(channel);
            }
        }
    }

    // A compare value is 16.16 seconds. One that is up to a second in the past fires at the next edge.
    private void Arm(int channel)
    {
        var ahead = compare[channel] - (uint)(Count >> 16);
        var edges = ahead > uint.MaxValue - CompareSecond ? 1 : Math.Max(1, (ahead + 1L) / 2);
        var captures = channel == 1 && (enabled & CH1_CAPT_EN) != 0;
        var isArmed = IsRunning && !captures && (enabled & ChannelBit(channel)) != 0;
        alarms[channel].At(isArmed ? crystal.TimeOf(Edge + edges) : Ps.Never);
    }

    private void Fire(int channel)
    {
        if(EV_DELAY.IsSetIn(control) && !HasEvent(channel))
        {
            delays[channel].At(crystal.TimeOf(Edge + DelayEdges[EV_DELAY.Of(control)]));
        }
        flags |= ChannelBit(channel);
        if(channel == 2 && (enabled & CH2_CONT_EN) != 0)
        {
            compare[channel] += increment;
            Arm(channel);
        }
        UpdateInterrupt();
    }

    private void UpdateInterrupt()
    {
        var channels = Flag(HasDelayedEvent(0), 1) | Flag(HasDelayedEvent(1), 2) | Flag(HasDelayedEvent(2), 4);
        line.Set((channels & COMB_EV_MASK.Of(control)) != 0);
    }

    private bool HasDelayedEvent(int channel) => HasEvent(channel) && !delays[channel].IsSet;

    // Its flag in EVFLAGS, and its enable bit in CHCTL.
    private static uint ChannelBit(int channel) => 1u << 8 * channel;

    private static int ChannelAt(uint offset) => (int)(offset - (uint)Registers.CH0CMP) / 4;

    private bool IsRunning => (control & EN) != 0;

    // Within this second.
    private long EdgesLeft => ~(uint)Count >> EdgeShift;

    private long Edge => counter.Edge;

    private readonly InterruptLine line = new();
    private readonly Alarm[] alarms, delays;
    private readonly uint[] compare = new uint[Channels];
    private Clock crystal;
    private EdgeCounter counter;

    // What SEC last gave, and the edge and the core's count of cycles then.
    private uint? latchedSecond;
    private long latchedEdge, latchedAt;

    // Whether the last read of SUBSEC fell in the second that SEC gave.
    private bool isFractionTrue;

    private ulong countAtOrigin;
    private long origin, syncedAt;
    private uint control, flags, enabled, increment;

    private static readonly Cc26xxField EV_DELAY = new(8, 4), COMB_EV_MASK = new(16, 3);

    // By EV_DELAY. The manual gives no delay for its last two values.
    private static readonly int[] DelayEdges = [0, 1, 2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128, 144, 144, 144];

    // A fraction that is read 10 ms after SEC, or later, is not taken to belong to it.
    private const int EdgeShift = 17, LatchEdges = 328;
    private const uint NominalIncrement = 0x800000, CompareSecond = 1 << 16;

    // CTL and CHCTL
    private const uint EN = 1 << 0, RESET = 1 << 7, CH1_CAPT_EN = 1 << 9, CH2_CONT_EN = 1 << 18;

    private enum Registers : uint
    {
        CTL = 0x00,
        EVFLAGS = 0x04,
        SEC = 0x08,
        SUBSEC = 0x0C,
        SUBSECINC = 0x10,
        CHCTL = 0x14,
        CH0CMP = 0x18,
        CH2CMP = 0x20,
        CH2CMPINC = 0x24,
        SYNC = 0x2C,
    }
}
