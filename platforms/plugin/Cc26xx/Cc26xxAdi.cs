namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Sixteen bytes of analogue trims behind the analogue-digital interface (TI's hw_adi.h). They only read back.
public sealed class Cc26xxAdi
{
    public void Reset() => Array.Clear(trims);

    public uint Read(uint offset, int size) =>
        Enumerable.Range(0, size).Aggregate(0u, (value, i) => value | (uint)trims[(offset + i) % Count] << 8 * i);

    public void Write(uint offset, int size, uint value)
    {
        switch(offset)
        {
        case < SET: Change(offset, size, uint.MaxValue, value); break;
        case < CLR: Change(offset - SET, size, value, value); break;
        case < CLR + Count: Change(offset - CLR, size, value, 0); break;
        case >= MASK4B:
            // The upper half of the value is a mask for the lower half, and each byte of the window is for four bits.
            var (nibble, bits) = (offset % (2 * Count), 4 * size);
            var shift = 4 * (int)(nibble % 2);
            var mask = new Cc26xxField(bits, bits).Of(value);
            Change(nibble / 2, (size + 1) / 2, mask << shift, value << shift);
            break;
        }
    }

    private void Change(uint first, int count, uint mask, uint value)
    {
        for(var i = 0; i < count; i++)
        {
            ref var trim = ref trims[(first + i) % Count];
            trim = (byte)(trim & ~(mask >> 8 * i) | (value & mask) >> 8 * i);
        }
    }

    private readonly byte[] trims = new byte[Count];

    private const uint Count = 16, SET = 0x10, CLR = 0x20, MASK4B = 0x40;
}
