using System.Numerics;
using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// The words that compiled code may read with no call to their peripherals, each until some cycle.
internal unsafe struct HeldRegisters
{
    public static int SlotOf(uint address) => (int)(address / sizeof(uint) % Slots);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Hold(uint address, uint value, long until)
    {
        var slot = SlotOf(address);
        (Addresses[slot], Values[slot], Until[slot], used) = (address, value, until, used | 1u << slot);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Release()
    {
        for(var left = used; left != 0; left &= left - 1)
        {
            Addresses[BitOperations.TrailingZeroCount(left)] = None;
        }
        used = 0;
    }

    // A slot that has never been used has run out.
    public fixed uint Addresses[Slots];
    public fixed uint Values[Slots];
    public fixed long Until[Slots];

    // It is not the address of a word.
    public const uint None = 1;

    private uint used;

    private const int Slots = 16;
}
