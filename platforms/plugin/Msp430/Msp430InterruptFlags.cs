using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// An enable register and a flag register that several modules share, such as IE2 and IFG2.
public sealed class Msp430InterruptFlags : MotePeripheral
{
    // Each line is a vector and the bits that raise it.
    public Msp430InterruptFlags(
        Mote mote, Msp430Core cpu, int enableAddress, int flagAddress, uint flagsAtReset,
        params (int Vector, uint Bits)[] lines) : base(mote)
    {
        this.cpu = cpu;
        (this.enableAddress, this.flagAddress) = (enableAddress, flagAddress);
        this.flagsAtReset = flagsAtReset;
        this.lines = lines;
        cpu.Memory.Map(this, (enableAddress, 1), (flagAddress, 1));
    }

    public override void Reset() => Update(0, flagsAtReset);

    public override uint Read(uint offset, int size) => offset == enableAddress ? enabled : flags;

    public override long SteadyUntil(uint offset, int size) => Ps.Never;

    public override void Write(uint offset, int size, uint value) =>
        Update(offset == enableAddress ? value : enabled, offset == enableAddress ? flags : value);

    public void AddLine(int vector, uint bits) => lines = [.. lines, (vector, bits)];

    public void Set(uint bits, bool raised) => Update(enabled, raised ? flags | bits : flags & ~bits);

    public void Disable(uint bits) => Update(enabled & ~bits, flags);

    public bool IsSet(uint bits) => (flags & bits) != 0;

    // With the flags that have just been set while their interrupts are disabled. The DMA controller takes those.
    public Action<uint> Offered { get; set; }

    private void Update(uint nowEnabled, uint nowFlags)
    {
        var offered = nowFlags & ~flags & ~nowEnabled;
        var changed = (enabled & flags) ^ (nowEnabled & nowFlags);
        (enabled, flags) = (nowEnabled, nowFlags);
        cpu.Show((uint)flagAddress, flags);
        if(changed != 0)
        {
            foreach(var (vector, bits) in lines)
            {
                cpu.Request(vector, (enabled & flags & bits) != 0);
            }
        }
        if(Offered != null && offered != 0)
        {
            Offered(offered);
        }
    }

    private readonly Msp430Core cpu;
    private readonly int enableAddress, flagAddress;
    private readonly uint flagsAtReset;
    private (int Vector, uint Bits)[] lines;
    private uint enabled, flags;
}
