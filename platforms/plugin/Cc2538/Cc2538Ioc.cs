using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The I/O controller: a function and an override for each of the 32 pads, then the inputs of the peripherals.
// Only the pull-ups have an effect. The UARTs reach the console whichever pads they are routed to.
public class Cc2538Ioc(Mote mote) : MotePeripheral(mote)
{
    public override void Reset()
    {
        Array.Clear(registers);
        Array.Fill(registers, (byte)OVER.PUE, FirstOverride, Pads);
        PulledUp = uint.MaxValue;
    }

    public override uint Read(uint offset, int size) =>
        offset / 4 < registers.Length ? registers[offset / 4] : Unmodelled(offset);

    public override void Write(uint offset, int size, uint value)
    {
        if(offset / 4 >= registers.Length)
        {
            Unmodelled(offset);
            return;
        }
        registers[offset / 4] = (byte)(value & WidestField);
        if((int)offset / 4 - FirstOverride is >= 0 and < Pads and var pad)
        {
            PulledUp = PulledUp & ~(1u << pad) | Flag(Has(value, OVER.PUE), 1u << pad);
            PullsChanged?.Invoke();
        }
    }

    // One bit a pad, from PA0 to PD7.
    public uint PulledUp { get; private set; }

    public event Action PullsChanged;

    private readonly byte[] registers = new byte[IOC_GPT3OCP2 / 4 + 1];

    private const int IOC_PA0_OVER = 0x080, IOC_GPT3OCP2 = 0x150;
    private const int Pads = 32, FirstOverride = IOC_PA0_OVER / 4;
    private const uint WidestField = 0x1F;

    private static class OVER
    {
        public const uint PUE = 1 << 2;
    }
}
