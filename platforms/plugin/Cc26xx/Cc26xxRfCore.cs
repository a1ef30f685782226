using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The RF core as the main CPU sees it (TI's hw_rfc_*.h): the doorbell, its interrupts and the radio timer's count.
public class Cc26xxRfCore : Cc26xxBlock
{
    public Cc26xxRfCore(Mote mote, Cc26xxPrcm prcm, Cc26xxAux aux, Cc26xxRtc rtc, bool subGhz) : base(mote)
    {
        this.prcm = prcm;
        prcm.IsSubGhz = subGhz;
        prcm.RadioModes = subGhz ? Cc1310Modes : Cc2650Modes;
        radio = new Cc26xxRadio(mote, this, aux, rtc, subGhz);
        booted = new Alarm(mote, () => Raise(Cc26xxRfEvents.BootDone | Cc26xxRfEvents.ModulesUnlocked));
        answered = new Alarm(mote, Answer);
        prcm.DomainsChanged += () =>
        {
            if(prcm.RfCoreIsOn != radio.IsPowered)
            {
                Reset();
            }
        };
    }

    public override void Reset()
    {
        clocks = command = status = hardwareFlags = hardwareEnable = flags = acknowledged = outputs = 0;
        (enable, select) = (uint.MaxValue, UpperHalfToCpe1);
        booted.Cancel();
        answered.Cancel();
        radio.Reset(prcm.RfCoreIsOn);
        UpdateInterrupts();
    }

    public void Raise(Cc26xxRfEvents events)
    {
        flags |= (uint)events;
        UpdateInterrupts();
    }

    // The modem's flag, which drivers poll to learn that a frame is coming in.
    public void FlagSyncWord()
    {
        hardwareFlags |= MDMSOFT;
        UpdateInterrupts();
    }

    public override Alarm AnswerTo(uint offset) =>
        (Registers)offset == Registers.CMDR && command == 0 && !booted.IsSet ? answered : null;

    public GPIO Cpe0 => cpe0.Gpio;

    public GPIO Cpe1 => cpe1.Gpio;

    public GPIO Hardware => hardware.Gpio;

    public GPIO Acknowledge => acknowledge.Gpio;

    protected override uint ReadRegister(uint offset) => Reach(offset) switch
    {
        Registers.PWMCLKEN => clocks | RFC,
        Registers.CMDR => command,
        Registers.CMDSTA => Held(status),
        Registers.RFHWIFG => hardwareFlags,
        Registers.RFHWIEN => hardwareEnable,
        Registers.RFCPEIFG => flags,
        Registers.RFCPEIEN => enable,
        Registers.RFCPEISL => select,
        Registers.RFACKIFG => acknowledged,
        Registers.SYSGPOCTL => outputs,
        Registers.RATCNT => radio.Timer.CountAt(Mote.Now),
        _ => Unmodelled(offset),
    };

    protected override long SteadyUntil(uint offset) =>
        (Registers)offset is Registers.PWMCLKEN or (>= Registers.CMDR and <= Registers.SYSGPOCTL)
            ? Ps.Never
            : Unsteady;

    // Flags are cleared by writing zero.
    protected override void WriteRegister(uint offset, uint value)
    {
        switch(Reach(offset))
        {
        case Registers.PWMCLKEN:
            if((value & ~clocks & CPE) != 0)
            {
                booted.After(Cc26xxTimes.RfBoot);
            }
            clocks = value;
            Ring();
            break;
        case Registers.CMDR:
            (command, lastStatus, status) = (value, status, 0);
            Ring();
            break;
        case Registers.RFHWIFG: hardwareFlags &= value; break;
        case Registers.RFHWIEN: hardwareEnable = value; break;
        case Registers.RFCPEIFG: flags &= value; break;
        case Registers.RFCPEIEN: enable = value; break;
        case Registers.RFCPEISL: select = value; break;
        case Registers.RFACKIFG: acknowledged &= value; break;
        case Registers.SYSGPOCTL: outputs = value; break;
        // TI's driver turns the synthesiser off through these, just before it cuts the RF core's power.
        case >= Registers.FSCA: radio.IsTuned = false; break;
        default: Unmodelled(offset); break;
        }
        UpdateInterrupts();
    }

    private Registers Reach(uint offset)
    {
        if(!radio.IsPowered)
        {
            throw new MoteFault("used the RF core while its power domain was off");
        }
        WarnIf(!prcm.RfCoreIsClocked,
            "used the RF core while PRCM had its clock off. The radio works here, but on the chip it would not");
        return (Registers)offset;
    }

    // The radio's processor looks at the doorbell once it has a clock and has booted.
    private void Ring()
    {
        if(command != 0 && (clocks & CPE) != 0)
        {
            answered.At((booted.IsSet ? booted.Time : Mote.Now) + Cc26xxTimes.RfCommand);
        }
    }

    private void Answer()
    {
        var (wasAcknowledged, onlyAsks) = (acknowledged != 0, radio.OnlyAsks(command));
        (status, command, acknowledged) = (radio.Obey(command), 0, 1);
        UpdateInterrupts();
        if(onlyAsks && wasAcknowledged && status == lastStatus)
        {
            Mote.Bus.Answer(Math.Min(radio.Air.SteadyUntil(), IfAhead(radio.AssessesFrom)));
        }
    }

    private void UpdateInterrupts()
    {
        cpe0.Set((flags & enable & ~select) != 0);
        cpe1.Set((flags & enable & select) != 0);
        hardware.Set((hardwareFlags & hardwareEnable) != 0);
        acknowledge.Set(acknowledged != 0);
    }

    private readonly Cc26xxPrcm prcm;
    private readonly Cc26xxRadio radio;
    private readonly InterruptLine cpe0 = new(), cpe1 = new(), hardware = new(), acknowledge = new();
    private readonly Alarm booted, answered;
    private uint clocks, command, status, hardwareFlags, hardwareEnable, flags, enable, select, acknowledged, outputs;

    // CMDSTA before the latest command.
    private uint lastStatus;

    // A bit for each mode: 0 sub-GHz, 1 Bluetooth, 2 IEEE 802.15.4, 3 proprietary, 5 several. CMEmu's authors read the
    // CC2650's from a chip. The CC1310's has the two modes that TI's and Contiki's drivers select, and is unverified.
    private const uint Cc2650Modes = 0x2F, Cc1310Modes = 0x09;

    // PWMCLKEN
    private const uint RFC = 1 << 0, CPE = 1 << 1;

    // RFHWIFG, and the reset value of RFCPEISL
    private const uint MDMSOFT = 1 << 5, UpperHalfToCpe1 = 0xFFFF0000;

    private enum Registers : uint
    {
        PWMCLKEN = 0x0000,
        CMDR = 0x1000,
        CMDSTA = 0x1004,
        RFHWIFG = 0x1008,
        RFHWIEN = 0x100C,
        RFCPEIFG = 0x1010,
        RFCPEIEN = 0x1014,
        RFCPEISL = 0x1018,
        RFACKIFG = 0x101C,
        SYSGPOCTL = 0x1020,
        RATCNT = 0x3004,
        FSCA = 0x4000,
    }
}
