using System.Security.Cryptography;
using static Antmicro.Renode.Peripherals.Motewatt.Cc2420Map;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420's AES (SWRS041, section 21). RAM holds a key with its last byte first.
public sealed class Cc2420Security(Mote mote, byte[] ram)
{
    // Stand-alone encryption.
    public void EncryptBuffer(int secctrl0)
    {
        using var aes = Aes.Create();
        aes.Key = Reversed((secctrl0 & SEC_SAKEYSEL) != 0 ? KEY1 : KEY0);
        aes.EncryptEcb(ram.AsSpan(SABUF, BlockSize), PaddingMode.None).CopyTo(ram, SABUF);
        busyUntil = mote.Now + BlockTime;
    }

    public bool IsBusy => mote.Now < busyUntil;

    private byte[] Reversed(int address)
    {
        var block = ram[address..(address + BlockSize)];
        Array.Reverse(block);
        return block;
    }

    private long busyUntil;

    private const int BlockSize = 16;
    private const long BlockTime = 14 * Ps.Microsecond;
}
