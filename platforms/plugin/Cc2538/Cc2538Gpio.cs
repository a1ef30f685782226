using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// GPIO ports A to D, 4 KB apart. Every field holds all 32 pads, a byte for each port.
// The ordinary interrupts need a clock, so only the power-up interrupts wake the chip from PM1 to PM3.
public class Cc2538Gpio : MotePeripheral
{
    public Cc2538Gpio(Mote mote, Cc2538SysCtrl system, Cc2538Ioc ioc) : base(mote)
    {
        this.system = system;
        this.ioc = ioc;
        ioc.PullsChanged += Update;
        for(var port = 0; port < 4; port++)
        {
            mote.Pins.Declare(port, 8);
        }
        system.PowerModeChanged += (_, _) =>
        {
            if(clockedLevels != levels)
            {
                Update();
            }
        };
        mote.Pins.Applied += (port, pin, level) =>
        {
            var pad = 1u << 8 * port + pin;
            applied |= pad;
            outside = level ? outside | pad : outside & ~pad;
            Update();
        };
    }

    public override void Reset()
    {
        data = output = alternate = 0;
        byLevel = bothEdges = rising = enabled = edges = 0;
        wakeOnFalling = wakeEnabled = woken = 0;
        levels = clockedLevels = Levels;
        Update();
    }

    public override uint Read(uint offset, int size)
    {
        var port = (int)(offset / PortBytes);
        return (Registers)(offset % PortBytes) switch
        {
            < Registers.DIR => Sample(port, Field(offset, DataAddressMask)),
            Registers.DIR => ByteOf(output, port),
            Registers.IS => ByteOf(byLevel, port),
            Registers.IBE => ByteOf(bothEdges, port),
            Registers.IEV => ByteOf(rising, port),
            Registers.IE => ByteOf(enabled, port),
            Registers.RIS => ByteOf(Raw, port),
            Registers.MIS => ByteOf(Raw & enabled, port),
            Registers.IC => 0,
            Registers.AFSEL => ByteOf(alternate, port),
            Registers.P_EDGE_CTRL => wakeOnFalling,
            Registers.PI_IEN => wakeEnabled,
            Registers.IRQ_DETECT_ACK => woken,
            _ => Unmodelled(offset),
        };
    }

    public override void Write(uint offset, int size, uint value)
    {
        var port = (int)(offset / PortBytes);
        void Set(ref uint field, uint mask = 0xFF) =>
            field = WithByte(field, port, ByteOf(field, port) & ~mask | value & mask);
        switch((Registers)(offset % PortBytes))
        {
        case < Registers.DIR: Set(ref data, Field(offset, DataAddressMask)); break;
        case Registers.DIR: Set(ref output); break;
        case Registers.IS: Set(ref byLevel); break;
        case Registers.IBE: Set(ref bothEdges); break;
        case Registers.IEV: Set(ref rising); break;
        case Registers.IE: Set(ref enabled); break;
        case Registers.IC: edges &= ~WithByte(0, port, value); break;
        case Registers.AFSEL: Set(ref alternate); break;
        case Registers.P_EDGE_CTRL: wakeOnFalling = value; break;
        case Registers.PI_IEN: wakeEnabled = value; break;
        case Registers.IRQ_DETECT_ACK: woken &= ~value; break;
        default: Unmodelled(offset); break;
        }
        Update();
    }

    private uint Sample(int port, uint pins)
    {
        // Firmware also reads its outputs here, to change one of them.
        if((pins & ~ByteOf(output, port)) != 0)
        {
            Mote.Pins.Sample(port, ByteOf(levels & ~output, port));
        }
        return ByteOf(levels, port) & pins;
    }

    private void Update()
    {
        var now = Levels;
        woken |= (now ^ levels) & (now ^ wakeOnFalling) & wakeEnabled;
        levels = now;
        if(system.PowerMode == 0)
        {
            edges |= (now ^ clockedLevels) & (bothEdges | ~(now ^ rising));
            clockedLevels = now;
        }
        var (nowDriven, nowLow) = (data & Driving, ~data & Driving);
        var nowAsserted = Raw & enabled | woken;
        var (drivenChanges, assertedChanges) = (nowDriven ^ driven | nowLow ^ low, nowAsserted ^ asserted);
        (driven, low, asserted) = (nowDriven, nowLow, nowAsserted);
        for(var port = 0; port < 4; port++)
        {
            if(ByteOf(drivenChanges, port) != 0)
            {
                Mote.Pins.Drive(port, ByteOf(driven, port), ByteOf(low, port));
            }
            if(ByteOf(assertedChanges, port) != 0)
            {
                system.Interrupt(port, ByteOf(asserted, port) != 0);
            }
        }
    }

    private uint Driving => output & ~alternate;

    // A pad that nothing drives follows its pull-up, and is low without one.
    private uint Levels => data & Driving | ~Driving & (outside | ~applied & ioc.PulledUp);

    private uint Raw => edges & ~byLevel | ~(clockedLevels ^ rising) & byLevel;

    private readonly Cc2538SysCtrl system;
    private readonly Cc2538Ioc ioc;
    private uint data, output, byLevel, bothEdges, rising, enabled, edges, alternate;
    private uint wakeOnFalling, wakeEnabled, woken;
    private uint applied, outside, levels, clockedLevels, driven, low, asserted;

    private const uint PortBytes = 0x1000, DataAddressMask = 0xFF << 2;

    private enum Registers : uint
    {
        // Below DIR is DATA, where part of the address masks the access.
        DIR = 0x400,
        IS = 0x404,
        IBE = 0x408,
        IEV = 0x40C,
        IE = 0x410,
        RIS = 0x414,
        MIS = 0x418,
        IC = 0x41C,
        AFSEL = 0x420,
        P_EDGE_CTRL = 0x704,
        PI_IEN = 0x710,
        IRQ_DETECT_ACK = 0x718,
    }
}
