using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The radio's RAM with its patches, then the flash controller (TI's hw_flash.h), then ADI2 and ADI3.
// They change nothing that is modelled, so they keep what is written.
public class Cc26xxTrims(Mote mote) : Cc26xxBlock(mote)
{
    public override void Reset()
    {
        words = FlashAtReset.ToDictionary(entry => (uint)entry.Register, entry => entry.Value);
        Array.ForEach(analogue, adi => adi.Reset());
    }

    public override uint Read(uint offset, int size) =>
        offset < ADI2 ? base.Read(offset, size) : Adi(offset).Read(offset % AdiBytes, size);

    public override void Write(uint offset, int size, uint value)
    {
        if(offset < ADI2)
        {
            base.Write(offset, size, value);
        }
        else
        {
            Adi(offset).Write(offset % AdiBytes, size, value);
        }
    }

    protected override uint ReadRegister(uint offset) => (Registers)offset == Registers.STAT
        ? Flag((words.GetValueOrDefault((uint)Registers.CFG) & DIS_IDLE) != 0, SAMHOLD_DIS)
        : words.GetValueOrDefault(offset);

    protected override void WriteRegister(uint offset, uint value)
    {
        words[offset] = value;
        WarnIf((Registers)offset == Registers.FSM_EXECUTE && FSMEXECUTE.Of(value) == Execute,
            "told the flash controller to program or erase, which is not modelled. The flash keeps its contents, "
            + "and the result leaves out the time and current of the operation");
    }

    private Cc26xxAdi Adi(uint offset) => analogue[(offset - ADI2) / AdiBytes];

    private readonly Cc26xxAdi[] analogue = [new(), new()];
    private Dictionary<uint, uint> words = [];

    // The flash's geometry is 32 sectors of 4 KB in one bank. The rest are the manual's reset values (SWCU117).
    private static readonly (Registers Register, uint Value)[] FlashAtReset =
    [
        (Registers.FLASH_SIZE, 32), (Registers.FCFG_B0_SSIZE0, 0x00200004), (Registers.FCFG_BANK, 0x401),
        (Registers.FBFALLBACK, 0x0505FFFF), (Registers.FBPRDY, 0x00FF00FE), (Registers.FPAC1, 0x02082081),
    ];

    private static readonly Cc26xxField FSMEXECUTE = new(0, 5);

    private const uint Flash = 0x10000, ADI2 = 0x20000, AdiBytes = 0x200;
    private const uint DIS_IDLE = 1 << 0, SAMHOLD_DIS = 1 << 2, Execute = 0x15;

    private enum Registers : uint
    {
        STAT = Flash + 0x001C,
        CFG = Flash + 0x0024,
        FLASH_SIZE = Flash + 0x002C,
        FBFALLBACK = Flash + 0x2040,
        FBPRDY = Flash + 0x2044,
        FPAC1 = Flash + 0x2048,
        FSM_EXECUTE = Flash + 0x22B4,
        FCFG_BANK = Flash + 0x2400,
        FCFG_B0_SSIZE0 = Flash + 0x2430,
    }
}
