using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The 32 pins: GPIO (TI's hw_gpio.h), and from offset 0x1000 the I/O controller (hw_ioc.h), with one word a pin.
// The UART reaches the console whichever pins it is given.
public sealed class Cc26xxGpio : Cc26xxBlock
{
    public Cc26xxGpio(Mote mote, Cc26xxPrcm prcm, Cc26xxAon aon) : base(mote)
    {
        (this.prcm, this.aon) = (prcm, aon);
        aon.LatchChanged += Drive;
        mote.Pins.Applied += (_, pin, level) => Apply(pin, level);
    }

    public override void Reset()
    {
        Array.Fill(configuration, PULL_DIS);
        output = outputEnable = events = otherFunction = 0;
        Drive();
        IRQ.Unset();
    }

    public GPIO IRQ { get; } = new();

    // IOCFGn
    internal const uint PORT_ID = 0x3F, IOSTR = 3 << 8, IOCURR = 3 << 10, SLEW_RED = 1 << 12;
    internal const uint PULL_CTL = 3 << 13, PULL_UP = 2 << 13, PULL_DIS = 3 << 13;
    internal const uint EDGE_NEG = 1 << 16, EDGE_POS = 1 << 17, EDGE_IRQ_EN = 1 << 18;
    internal const uint IOMODE = 7 << 24, IOMODE_OPENDR = 4 << 24, WU_CFG = 3 << 27, IE = 1 << 29, HYST_EN = 1 << 30;

    protected override uint ReadRegister(uint offset) => Reach(offset) switch
    {
        <= Registers.DOUT31_28 => OneBitToAByte(output >> (int)offset),
        Registers.DOUT31_0 => output,
        Registers.DOUTSET31_0 or Registers.DOUTCLR31_0 or Registers.DOUTTGL31_0 => 0,
        Registers.DIN31_0 => PinsWhere(Input),
        Registers.DOE31_0 => outputEnable,
        Registers.EVFLAGS31_0 => events,
        >= Registers.IOCFG0 and <= Registers.IOCFG31 => configuration[offset / 4 % Pins],
        _ => Unmodelled(offset),
    };

    protected override void WriteRegister(uint offset, uint value)
    {
        switch(Reach(offset))
        {
        case <= Registers.DOUT31_28:
            for(var i = 0; i < 4; i++)
            {
                output = WithBits(output, 1u << (int)offset + i, (value >> 8 * i & 1) != 0);
            }
            break;
        case Registers.DOUT31_0: output = value; break;
        case Registers.DOUTSET31_0: output |= value; break;
        case Registers.DOUTCLR31_0: output &= ~value; break;
        case Registers.DOUTTGL31_0: output ^= value; break;
        case Registers.DOE31_0: outputEnable = value; break;
        case Registers.EVFLAGS31_0:
            events &= ~value;
            UpdateInterrupt();
            break;
        case >= Registers.IOCFG0 and <= Registers.IOCFG31:
            configuration[offset / 4 % Pins] = value;
            otherFunction = WithBits(otherFunction, 1u << (int)offset / 4 % Pins, (value & PORT_ID) != 0);
            UpdateInterrupt();
            break;
        default: Unmodelled(offset); break;
        }
        Drive();
    }

    // The I/O controller is always powered.
    private Registers Reach(uint offset)
    {
        if((Registers)offset < Registers.IOCFG0)
        {
            prcm.Require(Cc26xxClock.Gpio);
        }
        return (Registers)offset;
    }

    private void Drive()
    {
        if(!aon.PinsAreFrozen)
        {
            Mote.Pins.Drive(0, output & Driven);
        }
    }

    private void Apply(int pin, bool level)
    {
        var before = Input(pin);
        applied[pin] = level;
        if(Input(pin) != before && (configuration[pin] & (level ? EDGE_POS : EDGE_NEG)) != 0)
        {
            events |= 1u << pin;
            UpdateInterrupt();
        }
    }

    private bool Input(int pin)
    {
        var outside = applied[pin] ?? (configuration[pin] & PULL_CTL) == PULL_UP;
        var level = (Driven >> pin & 1) != 0 ? (output >> pin & 1) != 0 : outside;
        return level && (configuration[pin] & IE) != 0;
    }

    private void UpdateInterrupt() =>
        IRQ.Set((events & PinsWhere(pin => (configuration[pin] & EDGE_IRQ_EN) != 0)) != 0);

    private static uint PinsWhere(Func<int, bool> holds) =>
        Enumerable.Range(0, Pins).Aggregate(0u, (pins, pin) => pins | Flag(holds(pin), 1u << pin));

    private static uint OneBitToAByte(uint bits) => bits & 1 | (bits & 2) << 7 | (bits & 4) << 14 | (bits & 8) << 21;

    private uint Driven => outputEnable & ~otherFunction;

    private readonly Cc26xxPrcm prcm;
    private readonly Cc26xxAon aon;
    private readonly uint[] configuration = new uint[Pins];
    private readonly bool?[] applied = new bool?[Pins];
    private uint output, outputEnable, events, otherFunction;

    private const int Pins = 32;

    internal enum Registers : uint
    {
        DOUT31_28 = 0x1C,
        DOUT31_0 = 0x80,
        DOUTSET31_0 = 0x90,
        DOUTCLR31_0 = 0xA0,
        DOUTTGL31_0 = 0xB0,
        DIN31_0 = 0xC0,
        DOE31_0 = 0xD0,
        EVFLAGS31_0 = 0xE0,
        IOCFG0 = 0x1000,
        IOCFG31 = 0x107C,
    }
}
