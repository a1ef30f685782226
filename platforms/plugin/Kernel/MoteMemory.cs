using Antmicro.Renode.Peripherals.Memory;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// RAM or flash that Renode can load and inspect, and whose bytes a core uses with no bus call.
public class MoteMemory(ulong size, byte fill = 0) : ArrayMemory(size, fill)
{
    public byte[] Bytes => array;
}
