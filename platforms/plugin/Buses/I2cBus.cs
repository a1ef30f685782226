using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Buses;

// The devices on an I2C master, by their addresses of 7 bits.
public sealed class I2cBus
{
    public I2cBus(Mote mote)
    {
        this.mote = mote;
        mote.Resetting += Stop;
    }

    // It takes the place of any device at that address.
    public void Attach(II2cDevice device, uint address) => devices[address] = device;

    public bool Has(uint address) => devices.ContainsKey(address);

    // A start or a repeated start, and an address. Returns whether a device acknowledges it.
    public bool Start(uint address, bool reads)
    {
        var device = devices.GetValueOrDefault(address);
        if(device != addressed)
        {
            Stop();
        }
        if(device == null)
        {
            // A scanner tries every address, and the first few say it all.
            var isNamed = unanswered.Contains(address) || (unanswered.Count < MaxNamed && unanswered.Add(address));
            var which = isNamed ? $"I2C address 0x{address:X2}" : "more I2C addresses";
            mote.Missing($"got no answer from {which}, since no sensor is modelled");
        }
        addressed = device?.Start(reads) == true ? device : null;
        return addressed != null;
    }

    // Returns whether the byte is acknowledged.
    public bool Write(byte value) => addressed?.Write(value) ?? false;

    // With nobody to pull it down, the line stays high.
    public byte Read() => addressed?.Read() ?? byte.MaxValue;

    public void Stop()
    {
        addressed?.Stop();
        addressed = null;
    }

    private readonly Mote mote;
    private readonly Dictionary<uint, II2cDevice> devices = [];
    private readonly HashSet<uint> unanswered = [];
    private II2cDevice addressed;

    private const int MaxNamed = 4;
}
