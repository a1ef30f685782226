using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// A point in the code at which the core looks for a polling loop. Where it finds none, it looks less and less often.
internal struct Station
{
    // Once it has said so, it waits twice as long as before, unless Succeed comes first.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool IsDue()
    {
        if(Waits())
        {
            return false;
        }
        wait = patience = (byte)(2 * patience + 1 & MaxPatience);
        return true;
    }

    // The same where it is not due. Otherwise it is left so.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Waits()
    {
        if(wait == 0)
        {
            return false;
        }
        wait--;
        return true;
    }

    public void Succeed() => (wait, patience) = (0, 0);

    private byte wait, patience;

    private const int MaxPatience = 255;
}
