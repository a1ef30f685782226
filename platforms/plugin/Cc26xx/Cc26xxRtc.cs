using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// AON_RTC (TI's hw_aon_rtc.h): 32.32 seconds that advance at each edge of the 32 kHz crystal, and three compare
// channels.
public sealed class Cc26xxRtc : Cc26xxBlock
{
    public Cc26xxRtc(Mote mote) : base(mote)
    {
        alarms = [.. Enumerable.Range(0, Channels).Select(channel => new Alarm(mote, () => Fire(channel)))];
    }

    public override void Reset()
    {
        crystal = Mote.Crystal(32768);
        control = flags = enabled = increment = 0;
        Array.Clear(compare);
        syncedAt = 0;
        Set(0);
        IRQ.Unset();
    }

    // The CPU's copy of the registers is stale until the next edge, as after a write or after standby.
    public void Desynchronise() => syncedAt = NextEdge;

    public bool HasEvent(int channel) => (flags & ChannelBit(channel)) != 0;

    public long NextEdge => crystal.TimeOf(Edge + 1);

    // In units of 2^-32 s.
    public ulong Count => countAtOrigin + (IsRunning ? (ulong)(Edge - origin) << EdgeShift : 0);

    public GPIO IRQ { get; } = new();

    public const int Channels = 3;

    protected override uint ReadRegister(uint offset) => (Registers)offset switch
    {
        Registers.SEC => (uint)(Count >> 32),
        Registers.SUBSEC => (uint)Count,
        Registers.CTL => control,
        Registers.EVFLAGS => flags,
        Registers.SUBSECINC => NominalIncrement,
        Registers.CHCTL => enabled,
        >= Registers.CH0CMP and <= Registers.CH2CMP => compare[ChannelAt(offset)],
        Registers.CH2CMPINC => increment,
        Registers.SYNC => Synchronise(),
        _ => Unmodelled(offset),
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
        for(var channel = 0; channel < Channels; channel++)
        {
            if((changed & ChannelBit(channel)) != 0)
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
        var isArmed = IsRunning && (enabled & ChannelBit(channel)) != 0;
        alarms[channel].At(isArmed ? crystal.TimeOf(Edge + edges) : Ps.Never);
    }

    private void Fire(int channel)
    {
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
        var channels = Flag(HasEvent(0), 1) | Flag(HasEvent(1), 2) | Flag(HasEvent(2), 4);
        IRQ.Set((channels & COMB_EV_MASK.Of(control)) != 0);
    }

    // Its flag in EVFLAGS, and its enable bit in CHCTL.
    private static uint ChannelBit(int channel) => 1u << 8 * channel;

    private static int ChannelAt(uint offset) => (int)(offset - (uint)Registers.CH0CMP) / 4;

    private bool IsRunning => (control & EN) != 0;

    private long Edge => crystal.EdgeAt(Mote.Now);

    private readonly Alarm[] alarms;
    private readonly uint[] compare = new uint[Channels];
    private Clock crystal;
    private ulong countAtOrigin;
    private long origin, syncedAt;
    private uint control, flags, enabled, increment;

    private static readonly Cc26xxField COMB_EV_MASK = new(16, 3);

    private const int EdgeShift = 17;
    private const uint NominalIncrement = 0x800000, CompareSecond = 1 << 16;

    // CTL and CHCTL
    private const uint EN = 1 << 0, RESET = 1 << 7, CH2_CONT_EN = 1 << 18;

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
