using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Antmicro.Renode.Peripherals.Motes.Ti;

// The SHA-256 core beside the CC2538's AES core, fed by the same DMA. Software reads and restores its state between
// blocks, which no library's SHA-256 allows, so the compression function of FIPS 180-4 is here.
public sealed class TiHashEngine
{
    public void Reset()
    {
        Array.Clear(state);
        (bits, pads, digestIsReady) = (0, false, false);
    }

    // Null for a register that is not modelled.
    public uint? Read(uint offset) => (Registers)offset switch
    {
        Registers.HASH_IO_BUF_CTRL => IO_BUF_CTRL.RFD_IN | Flag(digestIsReady, IO_BUF_CTRL.OUTPUT_FULL),
        >= Registers.HASH_DIGEST_A and <= Registers.HASH_DIGEST_H => ReverseEndianness(Word(offset)),
        _ => null,
    };

    // False for a register or a bit that is not modelled.
    public bool Write(uint offset, uint value)
    {
        switch((Registers)offset)
        {
        case Registers.HASH_IO_BUF_CTRL when !Has(value, IO_BUF_CTRL.DATA_IN_AV | IO_BUF_CTRL.PAD_MESSAGE):
            pads = Has(value, IO_BUF_CTRL.PAD_DMA_MESSAGE);
            digestIsReady &= !Has(value, IO_BUF_CTRL.OUTPUT_FULL);
            break;
        case Registers.HASH_MODE_IN when Has(value, MODE_IN.NEW_HASH): InitialState.CopyTo(state, 0); break;
        case Registers.HASH_MODE_IN: break;
        case Registers.HASH_LENGTH_IN_L: bits = bits >> 32 << 32 | value; break;
        case Registers.HASH_LENGTH_IN_H: bits = (ulong)value << 32 | (uint)bits; break;
        case >= Registers.HASH_DIGEST_A and <= Registers.HASH_DIGEST_H: Word(offset) = ReverseEndianness(value); break;
        default: return false;
        }
        return true;
    }

    public bool Fits(uint bytes) => pads || bytes % BlockBytes == 0;

    // Takes what one DMA transfer brings, pads it if software asked for that, and returns the cycles that it takes.
    public int Take(byte[] data)
    {
        if(pads)
        {
            var length = BitConverter.GetBytes(ReverseEndianness(bits));
            data = [.. data, 0x80, .. new byte[-(data.Length + 1 + length.Length) & BlockBytes - 1], .. length];
        }
        var blocks = data.Length / BlockBytes;
        for(var i = 0; i < blocks; i++)
        {
            Compress(data.AsSpan(i * BlockBytes));
        }
        (pads, digestIsReady) = (false, true);
        return blocks * CyclesPerBlock;
    }

    public byte[] Digest() => [.. state.SelectMany(word => BitConverter.GetBytes(ReverseEndianness(word)))];

    private static uint Rotations(uint x, int first, int second) =>
        uint.RotateRight(x, first) ^ uint.RotateRight(x, second);

    // The first 32 bits of the fractions of the roots of the first primes (FIPS 180-4, 4.2.2 and 5.3.3).
    private static uint[] Fractions(Func<double, double> root, int count) =>
    [
        .. Enumerable.Range(2, 310)
            .Where(number => Enumerable.Range(2, number - 2).All(divisor => number % divisor != 0))
            .Take(count)
            .Select(prime => (uint)(root(prime) % 1 * (1L << 32))),
    ];

    private void Compress(ReadOnlySpan<byte> block)
    {
        Span<uint> w = stackalloc uint[RoundConstants.Length];
        var (a, b, c, d) = (state[0], state[1], state[2], state[3]);
        var (e, f, g, h) = (state[4], state[5], state[6], state[7]);
        for(var t = 0; t < w.Length; t++)
        {
            w[t] = t < 16
                ? ReadUInt32BigEndian(block[(4 * t)..])
                : (Rotations(w[t - 2], 17, 19) ^ w[t - 2] >> 10) + w[t - 7]
                    + (Rotations(w[t - 15], 7, 18) ^ w[t - 15] >> 3) + w[t - 16];
            var t1 = h + (Rotations(e, 6, 11) ^ uint.RotateRight(e, 25)) + (e & f ^ ~e & g) + RoundConstants[t] + w[t];
            var t2 = (Rotations(a, 2, 13) ^ uint.RotateRight(a, 22)) + (a & b ^ a & c ^ b & c);
            (a, b, c, d, e, f, g, h) = (t1 + t2, a, b, c, d + t1, e, f, g);
        }
        ReadOnlySpan<uint> result = [a, b, c, d, e, f, g, h];
        for(var i = 0; i < state.Length; i++)
        {
            state[i] += result[i];
        }
    }

    private ref uint Word(uint offset) => ref state[(offset - (uint)Registers.HASH_DIGEST_A) / 4];

    private readonly uint[] state = new uint[8];
    private ulong bits;
    private bool pads, digestIsReady;

    private static readonly uint[] InitialState = Fractions(Math.Sqrt, 8), RoundConstants = Fractions(Math.Cbrt, 64);

    // The cycles are assumed: one for each round, and one to add the result to the state.
    private const int BlockBytes = 64, CyclesPerBlock = 65;

    private static class IO_BUF_CTRL
    {
        public const uint OUTPUT_FULL = 1 << 0;
        public const uint DATA_IN_AV = 1 << 1;
        public const uint RFD_IN = 1 << 2;
        public const uint PAD_MESSAGE = 1 << 5;
        public const uint PAD_DMA_MESSAGE = 1 << 7;
    }

    private static class MODE_IN
    {
        public const uint NEW_HASH = 1 << 0;
    }

    private enum Registers : uint
    {
        HASH_IO_BUF_CTRL = 0x640,
        HASH_MODE_IN = 0x644,
        HASH_LENGTH_IN_L = 0x648,
        HASH_LENGTH_IN_H = 0x64C,
        HASH_DIGEST_A = 0x650,
        HASH_DIGEST_H = 0x66C,
    }
}
