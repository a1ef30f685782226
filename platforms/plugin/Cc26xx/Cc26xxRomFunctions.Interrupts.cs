using static Antmicro.Renode.Peripherals.Motewatt.Cc26xxRomFunction;
using NvicRegisters = Antmicro.Renode.Peripherals.Motewatt.Nvic.Registers;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The interrupt controller. TI numbers its interrupts as exceptions, so line 0 is 16.
public sealed partial class Cc26xxRomFunctions
{
    private void CallInterrupt(Cc26xxRomFunction function)
    {
        var exception = Argument(0);
        var isLine = exception >= ArmExceptions.FirstLine;
        var line = exception - ArmExceptions.FirstLine;
        switch(function)
        {
        case IntPrioritySet when isLine: mote.Bus.Write(Scs(NvicRegisters.IPR) + line, 1, Argument(1)); break;
        case IntEnable when isLine: WriteLine(NvicRegisters.ISER, line); break;
        case IntDisable when isLine: WriteLine(NvicRegisters.ICER, line); break;
        case IntPendSet when isLine: WriteLine(NvicRegisters.ISPR, line); break;
        case IntPendClear when isLine: WriteLine(NvicRegisters.ICPR, line); break;
        case IntEnable or IntDisable when exception == ArmExceptions.SysTick:
            Switch(Scs(NvicRegisters.SYST_CSR), ArmSysTick.TICKINT, function == IntEnable);
            break;
        default: throw NotModelled(function);
        }
    }

    private void WriteLine(NvicRegisters bank, uint line) => Write(Scs(bank) + line / 32 * 4, 1u << (int)line);

    private static uint Scs(NvicRegisters register) => 0xE000E000 + (uint)register;
}
