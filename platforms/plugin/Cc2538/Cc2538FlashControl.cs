using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// FLASH_CTRL: the cache mode, and the die's description of itself. TI's description of FCTL says which modes are
// faster, but not by how much. docs/accuracy.md has the measurements that chose the line and its wait state.
public class Cc2538FlashControl : FlashController
{
    public Cc2538FlashControl(Mote mote) : base(mote) =>
        Cache = new(FlashStart, FlashBytes, flashWaitStates: 1, readsAhead: true);

    public override void Reset() => Control(FCTL.CM_CACHE);

    public override uint Read(uint offset, int size) => (Registers)offset switch
    {
        Registers.FCTL => control,
        Registers.DIECFG0 => InField(ChipId, DIECFG0.CHIPID) | DIECFG0.SRAM_32_KB | DIECFG0.FLASH_512_KB,
        Registers.DIECFG2 => DIECFG2.REVISION_2_0 | DIECFG2.RF_CORE_EN | DIECFG2.AES_EN | DIECFG2.PKA_EN,
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        if((Registers)offset != Registers.FCTL)
        {
            Unmodelled(offset);
            return;
        }
        Control(value & (FCTL.UPPER_PAGE_ACCESS | FCTL.SEL_INFO_PAGE | FCTL.CM));
        if(Has(value, FCTL.WRITE | FCTL.ERASE))
        {
            Mote.Warn("wrote or erased flash through FCTL, which is not modelled: it takes no time, and the flash "
                + "stays as it was. The ROM's functions work");
        }
        else if((value & FCTL.CM) is not (FCTL.CM_CACHE or FCTL.CM_PREFETCH))
        {
            Mote.Warn("turned its flash cache off. Each read of flash then takes a wait state, which was not checked "
                + "on a chip, and the current that this adds is not modelled");
        }
    }

    public const uint ChipId = 0xB964;

    // The real-time mode takes as long as no cache does.
    private void Control(uint value)
    {
        control = value;
        var mode = value & FCTL.CM;
        Cache.Configure(cache: false, mode is FCTL.CM_CACHE or FCTL.CM_PREFETCH, prefetch: mode == FCTL.CM_PREFETCH);
    }

    private uint control;

    // With the information page.
    private const uint FlashStart = 0x200000, FlashBytes = 0x80800;

    private static class FCTL
    {
        public const uint ERASE = 1 << 0;
        public const uint WRITE = 1 << 1;
        public const uint CM = 3 << 2;
        public const uint CM_CACHE = 1 << 2;
        public const uint CM_PREFETCH = 2 << 2;
        public const uint SEL_INFO_PAGE = 1 << 8;
        public const uint UPPER_PAGE_ACCESS = 1 << 9;
    }

    private static class DIECFG0
    {
        public const uint FLASH_512_KB = 4 << 4;
        public const uint SRAM_32_KB = 4 << 7;
        public const uint CHIPID = 0xFFFFu << 16;
    }

    private static class DIECFG2
    {
        public const uint PKA_EN = 1 << 0;
        public const uint AES_EN = 1 << 1;
        public const uint RF_CORE_EN = 1 << 2;
        public const uint REVISION_2_0 = 2 << 12;
    }

    private enum Registers : uint
    {
        FCTL = 0x08,
        DIECFG0 = 0x14,
        DIECFG2 = 0x1C,
    }
}
