using System.Buffers.Binary;
using Antmicro.Renode.Peripherals.Motes.Arm;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Stands in for TI's ROM, which may not be redistributed. It has the same tables of function pointers (TI's rom.h),
// and Cc26xxRomFunctions does what the functions behind them do.
public class Cc26xxRom : MoteMemory
{
    public Cc26xxRom(Mote mote, CortexM3 cpu) : base(RomBytes)
    {
        var functions = new Cc26xxRomFunctions(mote, cpu);
        var (slots, entry) = (FirstTable, Start + RomBytes);
        foreach(var (table, count) in Cc26xxRomFunctions.Tables)
        {
            var at = table == Cc26xxRomTable.HardApi ? HardApi : slots;
            if(table != Cc26xxRomTable.HardApi)
            {
                Put(DriverApi + 4 * (int)table, Start + (uint)slots);
                slots += 4 * count;
            }
            for(var i = 0; i < count; i++, entry += 2)
            {
                var function = (Cc26xxRomFunction)((int)table << 8 | i);
                var code = function == Cc26xxRomFunction.PRCMDeepSleep ? Start + DeepSleepCode : entry;
                Put(at + 4 * i, code | Thumb);
                var onlyUsesBus = table != Cc26xxRomTable.Flash;
                cpu.AddNative(entry, Cc26xxTimes.RomCycles, () => functions.Call(function), onlyUsesBus);
            }
        }
        cpu.Rom = new AddressRange(Start, RomBytes);
        Buffer.BlockCopy(DeepSleepInstructions, 0, Bytes, DeepSleepCode, 2 * DeepSleepInstructions.Length);
    }

    private void Put(int offset, uint value) => BinaryPrimitives.WriteUInt32LittleEndian(Bytes.AsSpan(offset), value);

    // PRCMDeepSleep has to stop the core, so it is real code: a WFI with SLEEPDEEP set around it.
    private static readonly ushort[] DeepSleepInstructions =
    [
        0x4804,         // ldr  r0, =SCR
        0x6801,         // ldr  r1, [r0]
        0x2204,         // movs r2, #SLEEPDEEP
        0x4311,         // orrs r1, r2
        0x6001,         // str  r1, [r0]
        0xBF30,         // wfi
        0x4391,         // bics r1, r2
        0x6001,         // str  r1, [r0]
        0x4770,         // bx   lr
        0xBF00,         // nop
        0xED10, 0xE000, // SCR
    ];

    private const uint Start = 0x10000000, RomBytes = 0x800, Thumb = 1;
    private const int HardApi = 0x48, DeepSleepCode = 0x100, DriverApi = 0x180, FirstTable = 0x200;
}
