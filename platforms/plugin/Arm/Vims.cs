using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// The CC26xx's Versatile Instruction Memory System: the flash cache and its line buffers (TI's hw_vims.h).
// A change of mode takes no time here.
public class Vims : FlashController
{
    public Vims(Mote mote) : base(mote) => Cache = new(0, FlashCache.Lines * FlashCache.LineBytes, flashWaitStates: 2);

    public override void Reset() => Control(0);

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.STAT => control & (MODE | SYSBUS_LB_DIS | IDCODE_LB_DIS),
        Registers.CTL => control,
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        if((Registers)offset != Registers.CTL)
        {
            Unmodelled(offset);
            return;
        }
        Control(value);
    }

    // Empties the cache, as a loss of power does.
    public void Invalidate() => Cache.Invalidate();

    // CTL. STAT has the mode and the line buffers' bits in the same places.
    internal const uint MODE = 3, MODE_CACHE = 1, MODE_SPLIT = 2, PREF_EN = 1 << 2, ARB_CFG = 1 << 3;
    internal const uint SYSBUS_LB_DIS = 1 << 4, IDCODE_LB_DIS = 1 << 5;

    private void Control(uint value)
    {
        control = value;
        Cache.Configure((value & MODE) == MODE_CACHE, (value & IDCODE_LB_DIS) == 0, (value & PREF_EN) != 0);
        if((value & MODE) == MODE_SPLIT)
        {
            Mote.Warn("put the cache in split mode, which is timed as if the cache were off, so code runs too slowly");
        }
    }

    private uint control;

    internal enum Registers : uint
    {
        STAT = 0x0,
        CTL = 0x4,
    }
}
