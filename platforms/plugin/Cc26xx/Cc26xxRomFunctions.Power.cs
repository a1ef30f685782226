using AonRegisters = Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxAon.Registers;
using AuxRegisters = Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxAux.Registers;
using PrcmRegisters = Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxPrcm.Registers;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRomFunction;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Power domains, clocks, oscillators and wake-up events.
public sealed partial class Cc26xxRomFunctions
{
    private void CallPrcm(Cc26xxRomFunction function)
    {
        var which = Argument(0);
        switch(function)
        {
        case PRCMPowerDomainOn or PRCMPowerDomainOff: PowerDomains(which, function == PRCMPowerDomainOn); break;
        case >= PRCMPeripheralRunEnable and <= PRCMPeripheralDeepSleepDisable:
            // They come in pairs, for run, sleep and deep sleep, as a peripheral's three gates do.
            var (mode, disables) = Math.DivRem(function - PRCMPeripheralRunEnable, 2);
            var gate = Prcm(Gates[PeripheralGate.Of(which)]) + 4 * (uint)mode;
            Switch(gate, 1u << (int)PeripheralBit.Of(which), on: disables == 0);
            break;
        case PRCMPowerDomainStatus:
            var allAreOn = (Read(Prcm(PrcmRegisters.PDSTAT0)) & which) == (which & Cc26xxPrcm.Domains0);
            Return(allAreOn ? DOMAIN_POWER_ON : DOMAIN_POWER_OFF);
            break;
        default: throw NotModelled(function);
        }
    }

    private void PowerDomains(uint domains, bool on)
    {
        Switch(Prcm(PrcmRegisters.PDCTL0), domains & Cc26xxPrcm.Domains0, on);
        var others = ((domains & DOMAIN_RFCORE) != 0 ? Cc26xxPrcm.RFC_ON1 : 0)
            | ((domains & DOMAIN_VIMS) != 0 ? Cc26xxPrcm.VIMS_MODE : 0)
            | ((domains & DOMAIN_CPU) != 0 ? Cc26xxPrcm.CPU_ON : 0);
        Switch(Prcm(PrcmRegisters.PDCTL1), others, on);
    }

    private void CallAonEvent(Cc26xxRomFunction function)
    {
        var selector = new Cc26xxField(8 * (int)Argument(0), 6);
        var register = Aon(function <= AONEventMcuWakeUpGet ? AonRegisters.MCUWUSEL : AonRegisters.AUXWUSEL);
        switch(function)
        {
        case AONEventMcuWakeUpSet or AONEventAuxWakeUpSet:
            Change(register, selector.Mask, selector.Holding(Argument(1)));
            break;
        case AONEventMcuWakeUpGet or AONEventAuxWakeUpGet: Return(selector.Of(Read(register))); break;
        default: throw NotModelled(function);
        }
    }

    private void CallAuxWuc(Cc26xxRomFunction function)
    {
        var which = Argument(0);
        switch(function)
        {
        case AUXWUCClockEnable or AUXWUCClockDisable: SetAuxClocks(which, function == AUXWUCClockEnable); break;
        case AUXWUCClockStatus: Return(AuxClocksRun(which) ? CLOCK_READY : CLOCK_OFF); break;
        case AUXWUCPowerCtrl:
            Write(Aux(AuxRegisters.PWROFFREQ), (which & POWER_OFF) != 0 ? Cc26xxAux.REQ : 0);
            Write(Aux(AuxRegisters.PWRDWNREQ), (which & POWER_DOWN) != 0 ? Cc26xxAux.REQ : 0);
            Switch(Aux(AuxRegisters.MCUBUSCTL), (which & (POWER_OFF | POWER_DOWN)) != 0 ? Cc26xxAux.REQ : 0, on: true);
            break;
        }
    }

    // Eight modules have a bit each. The TDC's, the ADC's and the reference's clocks have a register each.
    private void SetAuxClocks(uint clocks, bool on)
    {
        Switch(Aux(AuxRegisters.MODCLKEN0), clocks & ModuleClocks, on);
        foreach(var (clock, register) in AuxClockRequests)
        {
            if((clocks & clock) != 0)
            {
                Switch(Aux(register), Cc26xxAux.REQ, on);
            }
        }
    }

    private bool AuxClocksRun(uint clocks)
    {
        var running = Read(Aux(AuxRegisters.MODCLKEN0));
        foreach(var (clock, register) in AuxClockRequests)
        {
            running |= (clocks & clock) != 0 && (Read(Aux(register)) & Cc26xxAux.REQ) != 0 ? clock : 0;
        }
        return (running & clocks) == clocks;
    }

    // Each works on the half of a register in which its mask lies.
    private void CallDdi(Cc26xxRomFunction function)
    {
        var (block, register, mask) = (Argument(0), Argument(1), Argument(2));
        var half = mask > ushort.MaxValue ? 16 : 0;
        switch(function)
        {
        case DDI16BitWrite: WriteHalf(IsTrue(3) ? mask : 0); break;
        case DDI16BitfieldWrite: WriteHalf((uint)(ushort)Argument(4) << (int)Argument(3)); break;
        case DDI16BitRead: Return((Read(block + register) & mask) >> half); break;
        case DDI16BitfieldRead: Return((Read(block + register) & mask) >> (int)Argument(3)); break;
        }

        void WriteHalf(uint value) =>
            Write(block + DDI_MASK16B + 2 * register + (uint)half / 4, mask >> half << 16 | (ushort)(value >> half));
    }

    // Lets the switch through, and waits until the source is the one that was asked for.
    private bool SwitchOscillator()
    {
        Write(Aux(AuxRegisters.SET), Cc26xxAux.ALLOW_SCLK_HF_SWITCHING);
        Write(Aux(AuxRegisters.CLR), Cc26xxAux.ALLOW_SCLK_HF_SWITCHING);
        var runsOnCrystal = (Read(Aux(AuxRegisters.STAT0)) & Cc26xxAux.SCLK_HF_SRC) != 0;
        var wantsCrystal = (Read(Aux(AuxRegisters.CTL0)) & Cc26xxAux.SCLK_HF_SRC_SEL) != 0;
        return runsOnCrystal == wantsCrystal;
    }

    private static uint Prcm(PrcmRegisters register) => PRCM_BASE + (uint)register;

    private static uint Aon(AonRegisters register) => AON_SYSCTL_BASE + (uint)register;

    private static uint Aux(AuxRegisters register) => AUX_WUC_BASE + (uint)register;

    // The two parts of a PRCM_PERIPH_ constant. The first is an index into Gates.
    private static readonly Cc26xxField PeripheralGate = new(8, 3), PeripheralBit = new(0, 4);

    private static readonly PrcmRegisters[] Gates =
    [
        PrcmRegisters.GPTCLKGR, PrcmRegisters.SSICLKGR, PrcmRegisters.UARTCLKGR, PrcmRegisters.I2CCLKGR,
        PrcmRegisters.SECDMACLKGR, PrcmRegisters.GPIOCLKGR, PrcmRegisters.I2SCLKGR,
    ];

    private static readonly (uint Clock, AuxRegisters Register)[] AuxClockRequests =
    [
        (TDC_CLOCK, AuxRegisters.TDCCLKCTL), (ADC_CLOCK, AuxRegisters.ADCCLKCTL), (REF_CLOCK, AuxRegisters.REFCLKCTL),
    ];

    // TI's hw_memmap.h
    private const uint PRCM_BASE = 0x40082000, AON_SYSCTL_BASE = 0x40090000, AUX_WUC_BASE = 0x400C6000;

    // TI's prcm.h
    private const uint DOMAIN_RFCORE = 1 << 0, DOMAIN_VIMS = 1 << 4, DOMAIN_CPU = 1 << 5;
    private const uint DOMAIN_POWER_ON = 1, DOMAIN_POWER_OFF = 2;

    // TI's aux_wuc.h
    private const uint ModuleClocks = 0xFF, TDC_CLOCK = 1 << 8, ADC_CLOCK = 1 << 9, REF_CLOCK = 1 << 10;
    private const uint CLOCK_OFF = 0, CLOCK_READY = 0x11, POWER_OFF = 1, POWER_DOWN = 2;

    private const uint DDI_MASK16B = 0x200;
}
