using System.Buffers.Binary;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Parameters;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// PRESENT with a 128-bit key (Bogdanov et al., 2007), for the coprocessor. BouncyCastle has the other two.
public sealed class PresentEngine : IBlockCipher
{
    public void Init(bool forEncryption, ICipherParameters parameters)
    {
        encrypts = forEncryption;
        var register = BinaryPrimitives.ReadUInt128BigEndian(((KeyParameter)parameters).GetKey());
        for(var round = 0; round <= Rounds; round++)
        {
            keys[round] = (ulong)(register >> 64);
            register = UInt128.RotateLeft(register, 61);
            var top = Substitute((ulong)(register >> 120), Box) & 0xFF;
            register = ((UInt128)top << 120 | register << 8 >> 8) ^ (UInt128)(round + 1) << 62;
        }
    }

    public int ProcessBlock(byte[] input, int inputOffset, byte[] output, int outputOffset)
    {
        var state = BinaryPrimitives.ReadUInt64BigEndian(input.AsSpan(inputOffset)) ^ keys[encrypts ? 0 : Rounds];
        for(var round = 1; round <= Rounds; round++)
        {
            state = encrypts
                ? Permute(Substitute(state, Box), 16) ^ keys[round]
                : Substitute(Permute(state, 4), InverseBox) ^ keys[Rounds - round];
        }
        BinaryPrimitives.WriteUInt64BigEndian(output.AsSpan(outputOffset), state);
        return GetBlockSize();
    }

    public int GetBlockSize() => 8;

    public void Reset()
    {
    }

    public string AlgorithmName => "PRESENT";

    public bool IsPartialBlockOkay => false;

    // Nibble n of `box` is what n becomes.
    private static ulong Substitute(ulong state, ulong box)
    {
        var result = 0UL;
        for(var at = 0; at < 64; at += 4)
        {
            result |= (box >> 4 * (int)(state >> at & 15) & 15) << at;
        }
        return result;
    }

    // Bit i goes to i * factor modulo 63, and bit 63 stays.
    private static ulong Permute(ulong state, int factor)
    {
        var result = state & 1UL << 63;
        for(var i = 0; i < 63; i++)
        {
            result |= (state >> i & 1) << i * factor % 63;
        }
        return result;
    }

    private readonly ulong[] keys = new ulong[Rounds + 1];
    private bool encrypts;

    private const int Rounds = 31;
    private const ulong Box = 0x21748FE3DA09B65C, InverseBox = 0xA970364BD21C8FE5;
}
