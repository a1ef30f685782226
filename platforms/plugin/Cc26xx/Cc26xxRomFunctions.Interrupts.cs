using Antmicro.Renode.Peripherals.Motes.Arm;
using NvicRegisters = Antmicro.Renode.Peripherals.Motes.Arm.Nvic.Registers;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRomFunction;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The interrupt controller. TI numbers its interrupts as exceptions, so line 0 is 16.
public sealed partial class Cc26xxRomFunctions
{
    private void CallInterrupt(Cc26xxRomFunction function)
    {
        var exception = Argument(0);
        var isLine = exception >= ArmExceptions.FirstLine;
        var line = exception - ArmExceptions.FirstLine;
        var priority = isLine
            ? Scs(NvicRegisters.IPR) + line
            : Scs(NvicRegisters.SHPR) + exception - ArmExceptions.MemManage;
        switch(function)
        {
        case IntPriorityGroupingSet:
            Write(Scs(NvicRegisters.AIRCR), Nvic.VECTKEY | PriorityGroup.Holding(7 - Argument(0)));
            break;
        case IntPriorityGroupingGet: Return(7 - PriorityGroup.Of(Read(Scs(NvicRegisters.AIRCR)))); break;
        case IntPrioritySet: mote.Bus.Write(priority, 1, Argument(1)); break;
        case IntPriorityGet: Return(mote.Bus.Read(priority, 1)); break;
        case IntEnable when isLine: WriteLine(NvicRegisters.ISER, line); break;
        case IntDisable when isLine: WriteLine(NvicRegisters.ICER, line); break;
        case IntPendSet when isLine: WriteLine(NvicRegisters.ISPR, line); break;
        case IntPendClear when isLine: WriteLine(NvicRegisters.ICPR, line); break;
        case IntPendGet: Return(isLine ? Read(Scs(NvicRegisters.ISPR) + line / 32 * 4) >> (int)line & 1 : 0); break;
        case IntEnable or IntDisable when exception == ArmExceptions.SysTick:
            Switch(Scs(NvicRegisters.SYST_CSR), ArmSysTick.TICKINT, function == IntEnable);
            break;
        case IntEnable or IntDisable:
            Switch(Scs(NvicRegisters.SHCSR), BitsOf(exception).Enable, function == IntEnable);
            break;
        case IntPendSet: Write(Scs(NvicRegisters.ICSR), BitsOf(exception).Pend); break;
        case IntPendClear: Write(Scs(NvicRegisters.ICSR), BitsOf(exception).Unpend); break;
        }
    }

    // A system exception's bit in SHCSR, and its two in ICSR. Zero where it has none.
    private static (uint Enable, uint Pend, uint Unpend) BitsOf(uint exception) => exception switch
    {
        ArmExceptions.Nmi => (0, Nvic.NMIPENDSET, 0),
        ArmExceptions.MemManage => (Nvic.MEMFAULTENA, 0, 0),
        BusFault => (Nvic.BUSFAULTENA, 0, 0),
        UsageFault => (Nvic.USGFAULTENA, 0, 0),
        ArmExceptions.PendSv => (0, Nvic.PENDSVSET, Nvic.PENDSVCLR),
        ArmExceptions.SysTick => (0, Nvic.PENDSTSET, Nvic.PENDSTCLR),
        _ => default,
    };

    private void WriteLine(NvicRegisters bank, uint line) => Write(Scs(bank) + line / 32 * 4, 1u << (int)line);

    private static uint Scs(NvicRegisters register) => CPU_SCS_BASE + (uint)register;

    private static readonly Cc26xxField PriorityGroup = new(Nvic.PriGroupShift, 3);

    private const uint CPU_SCS_BASE = 0xE000E000;
    private const uint BusFault = 5, UsageFault = 6;
}
