using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// One of the digital ports P1 to P8 (SLAU144, chapter 8). Mote.Pins counts them from 0.
public sealed class Msp430Port : MotePeripheral
{
    // `vector` is null for a port with no interrupts. The 1xx family has no PxSEL2 and no PxREN.
    public Msp430Port(Mote mote, Msp430Core cpu, Msp430Family family, int index, int? vector) : base(mote)
    {
        this.cpu = cpu;
        (this.index, this.vector) = (index, vector);
        mote.Pins.Declare(index, 8);
        addresses = Addresses[index];
        foreach(var address in addresses)
        {
            if(family == Msp430Family.X2xx || RegisterAt(address) is not (Registers.PxSEL2 or Registers.PxREN))
            {
                cpu.Memory.Map(this, (address, 1));
            }
        }
        mote.Pins.Applied += (port, pin, level) =>
        {
            if(port == index)
            {
                Apply(pin, level);
            }
        };
    }

    public override void Reset()
    {
        Array.Clear(registers);
        cpu.Show(addresses[(int)Registers.PxOUT], 0);
        Publish();
    }

    public override uint Read(uint offset, int size)
    {
        var register = RegisterAt(offset);
        if(register != Registers.PxIN)
        {
            return this[register];
        }
        Sampling?.Invoke();
        var fromOut = this[Registers.PxDIR] | this[Registers.PxREN] & ~connected;
        Mote.Pins.Sample(index, inputs & ~this[Registers.PxDIR]);
        return this[Registers.PxOUT] & fromOut | inputs & ~fromOut;
    }

    public override long SteadyUntil(uint offset, int size) =>
        offset == addresses[(int)Registers.PxIN] && Sampling != null ? SampleLastsUntil() : Ps.Never;

    public override void Write(uint offset, int size, uint value)
    {
        var register = RegisterAt(offset);
        var newBits = value & ~this[register];
        registers[(int)register] = value;
        cpu.Show(offset, value, isPlain: register == Registers.PxOUT);
        Publish();
        if(register == Registers.PxIE)
        {
            InterruptsEnabled?.Invoke(newBits);
        }
    }

    // Something outside the chip drives a pin.
    public void Apply(int pin, bool level)
    {
        var bit = 1u << pin;
        connected |= bit;
        if(level != ((inputs & bit) != 0))
        {
            inputs ^= bit;
            var wantsFall = (this[Registers.PxIES] & bit) != 0;
            registers[(int)Registers.PxIFG] |= level != wantsFall ? bit & ~this[Registers.PxSEL] : 0;
            Publish();
            InputChanged?.Invoke(pin, level);
        }
    }

    public bool IsApplied(int pin, bool level) => (connected >> pin & 1) != 0 && (inputs >> pin & 1) != 0 == level;

    public event Action<int, bool> InputChanged;

    // With the pins whose bit in PxIE has just been set.
    public event Action<uint> InterruptsEnabled;

    // Before PxIN is read, for a level that is only worked out on demand.
    public event Action Sampling;

    // Until when Sampling changes nothing.
    public Func<long> SampleLastsUntil { get; set; } = () => Unsteady;

    private void Publish()
    {
        if(vector is { } number)
        {
            cpu.Request(number, (this[Registers.PxIFG] & this[Registers.PxIE]) != 0);
        }
        var driven = this[Registers.PxDIR] & ~this[Registers.PxSEL];
        var levels = (driven & this[Registers.PxOUT], driven & ~this[Registers.PxOUT]);
        if(levels != (high, low))
        {
            (high, low) = levels;
            Mote.Pins.Drive(index, high, low);
        }
    }

    private Registers RegisterAt(uint offset)
    {
        var register = Registers.PxIN;
        while(addresses[(int)register] != offset)
        {
            register++;
        }
        return register;
    }

    private uint this[Registers register] => registers[(int)register];

    private readonly Msp430Core cpu;
    private readonly int index;
    private readonly int? vector;
    private readonly byte[] addresses;
    private readonly uint[] registers = new uint[9];

    // A bit for each pin: what the port drives, what the outside applies, and where it has applied anything.
    private uint high, low, inputs, connected;

    // In the order of Registers. Only P1 and P2 have interrupts.
    private static readonly byte[][] Addresses =
    [
        [0x20, 0x21, 0x22, 0x26, 0x41, 0x27, 0x23, 0x24, 0x25],
        [0x28, 0x29, 0x2A, 0x2E, 0x42, 0x2F, 0x2B, 0x2C, 0x2D],
        [0x18, 0x19, 0x1A, 0x1B, 0x43, 0x10],
        [0x1C, 0x1D, 0x1E, 0x1F, 0x44, 0x11],
        [0x30, 0x31, 0x32, 0x33, 0x45, 0x12],
        [0x34, 0x35, 0x36, 0x37, 0x46, 0x13],
        [0x38, 0x3A, 0x3C, 0x3E, 0x47, 0x14],
        [0x39, 0x3B, 0x3D, 0x3F, 0x48, 0x15],
    ];

    private enum Registers { PxIN, PxOUT, PxDIR, PxSEL, PxSEL2, PxREN, PxIFG, PxIES, PxIE }
}
