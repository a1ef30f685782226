using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Memory;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// RAM or flash that Renode can load and inspect, and whose bytes a core uses with no bus call.
public class MoteMemory(ulong size, byte fill = 0) : ArrayMemory(size, fill), IMultibyteWritePeripheral
{
    public override void WriteByte(long offset, byte value) => Patch(offset, [value]);

    public override void WriteWord(long offset, ushort value) => Patch(offset, BitConverter.GetBytes(value));

    public override void WriteDoubleWord(long offset, uint value) => Patch(offset, BitConverter.GetBytes(value));

    public override void WriteQuadWord(long offset, ulong value) => Patch(offset, BitConverter.GetBytes(value));

    public new void WriteBytes(long offset, byte[] bytes, int startingIndex, int count, IPeripheral context = null)
    {
        base.WriteBytes(offset, bytes, startingIndex, count, context);
        for(var each = offset; each < Math.Min(offset + count, array.Length); each++)
        {
            Patched?.Invoke((uint)each);
        }
    }

    public byte[] Bytes => array;

    // With the offset of each byte that Renode has written, as for a command in the Monitor.
    internal event Action<uint> Patched;

    private void Patch(long offset, byte[] bytes) => WriteBytes(offset, bytes, 0, bytes.Length);
}
