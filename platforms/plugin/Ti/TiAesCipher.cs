using System.Buffers.Binary;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Parameters;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiAesRegisters.AESCTL;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Ti;

// One message on its way through TI's AES engine, in the mode that AESCTL names: what comes out,
// and how many block operations it takes.
public sealed class TiAesCipher
{
    public TiAesCipher(byte[] key, uint control, byte[] iv, long dataBytes, long associatedBytes)
    {
        (this.control, this.iv, DataLeft) = (control, iv, dataBytes);
        core.Init(!RunsBackwards, new KeyParameter(key));
        AssociatedLeft = Has(CCM | GCM) ? associatedBytes : 0;
        lengths = (UInt128)(ulong)(8 * AssociatedLeft) << 64 | (ulong)(8 * dataBytes);
        if(Has(CCM))
        {
            StartCcm();
        }
        else if(Has(GCM))
        {
            hashKey = Number(Cipher(new byte[BlockBytes]));
        }
        else if(Has(CBC_MAC))
        {
            mac = Number(iv);
        }
        else if(RunsBackwards)
        {
            // The engine runs the key schedule forwards to reach the last round key.
            Operations++;
        }
        if(Has(CCM | GCM))
        {
            tagMask = Number(Keystream());
        }
    }

    // Takes what one DMA transfer brings, and returns what leaves by the other channel.
    public byte[] Take(byte[] input)
    {
        if(AssociatedLeft > 0)
        {
            var used = (int)Math.Min(input.Length, AssociatedLeft);
            associated.AddRange(input[..used]);
            if((AssociatedLeft -= used) == 0)
            {
                associated.Chunk(BlockBytes).ToList().ForEach(Authenticate);
            }
            return [];
        }
        // A length of zero lets the basic modes run for as long as data comes.
        var data = DataLeft > 0 ? input[..(int)Math.Min(input.Length, DataLeft)] : input;
        DataLeft = Math.Max(0, DataLeft - data.Length);
        return [.. data.Chunk(BlockBytes).SelectMany(Process)];
    }

    public byte[] Tag() => Block((Has(GCM) ? Multiply(mac ^ lengths, hashKey) : mac) ^ tagMask);

    public bool GivesOutput => AssociatedLeft == 0 && !Has(CBC_MAC);

    public bool IsComplete => AssociatedLeft == 0 && DataLeft == 0;

    // Passes through the AES core since the engine last reset this count. GCM's multiplier works beside the core.
    public int Operations { get; set; }

    public const int BlockBytes = 16;

    // NIST SP 800-38C, appendix A: the first block holds the flags, the nonce and the data's length.
    private void StartCcm()
    {
        var (tagCode, lengthCode) = (Field(control, CCM_M), Field(control, CCM_L));
        var flags = Flag(AssociatedLeft > 0, Adata) | tagCode << 3 | lengthCode;
        var nonceBits = UInt128.MaxValue >> 8 & UInt128.MaxValue << 8 * (int)(lengthCode + 1);
        Authenticate(Block((UInt128)flags << 120 | Number(iv) & nonceBits | (ulong)DataLeft));
        if(AssociatedLeft > 0)
        {
            var length = Block((ulong)AssociatedLeft);
            associated.AddRange(AssociatedLeft < 0xFF00 ? length[14..] : [0xFF, 0xFE, .. length[12..]]);
        }
    }

    private byte[] Process(byte[] input)
    {
        if(Has(CBC_MAC))
        {
            Authenticate(input);
            return [];
        }
        if(Has(CTR))
        {
            var output = Block(Number(input) ^ Number(Keystream()))[..input.Length];
            if(Has(CCM | GCM))
            {
                Authenticate(Has(CCM) == Has(DIR) ? input : output);
            }
            return output;
        }
        var (block, chained) = (Number(input), Has(CBC) ? Number(iv) : 0);
        var result = Has(DIR) ? Cipher(Block(block ^ chained)) : Block(Number(Cipher(Block(block))) ^ chained);
        if(Has(CBC))
        {
            (Has(DIR) ? result : Block(block)).CopyTo(iv, 0);
        }
        return result;
    }

    private byte[] Keystream()
    {
        var (stream, counter) = (Cipher(iv), Number(iv));
        var width = UInt128.MaxValue >> 96 - 32 * (int)Field(control, CTR_WIDTH);
        Block(counter & ~width | counter + 1 & width).CopyTo(iv, 0);
        return stream;
    }

    private void Authenticate(byte[] block) =>
        mac = Has(GCM) ? Multiply(mac ^ Number(block), hashKey) : Number(Cipher(Block(mac ^ Number(block))));

    private byte[] Cipher(byte[] block)
    {
        var result = new byte[BlockBytes];
        core.ProcessBlock(block, 0, result, 0);
        Operations++;
        return result;
    }

    // In GF(2^128), as in NIST SP 800-38D, 6.3.
    private static UInt128 Multiply(UInt128 x, UInt128 y)
    {
        UInt128 product = 0;
        for(var bit = 127; bit >= 0; bit--)
        {
            product ^= (x >> bit & 1) * y;
            y = y >> 1 ^ (y & 1) * ((UInt128)0xE1 << 120);
        }
        return product;
    }

    // A short block is padded with zeros.
    private static UInt128 Number(byte[] block) =>
        BinaryPrimitives.ReadUInt128BigEndian((byte[])[.. block, .. new byte[BlockBytes - block.Length]]);

    private static byte[] Block(UInt128 number)
    {
        var block = new byte[BlockBytes];
        BinaryPrimitives.WriteUInt128BigEndian(block, number);
        return block;
    }

    private bool Has(uint bits) => (control & bits) != 0;

    private bool RunsBackwards => !Has(DIR | CTR | CBC_MAC);

    private long AssociatedLeft { get; set; }

    private long DataLeft { get; set; }

    private readonly AesEngine core = new();
    private readonly uint control;
    // The engine's own AESIV registers, which follow the chain or the counter.
    private readonly byte[] iv;
    private readonly List<byte> associated = [];
    private readonly UInt128 lengths, hashKey, tagMask;
    private UInt128 mac;

    // The flag of CCM's first block that announces associated data.
    private const uint Adata = 0x40;
}
