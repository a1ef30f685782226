using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Cc2538.Cc2538RadioRegisters;
using static Antmicro.Renode.Peripherals.Motes.Ti.TiBits;

namespace Antmicro.Renode.Peripherals.Motes.Cc2538;

// The radio's command strobe processor (CSP): a program of up to 24 instructions, with which drivers run CSMA-CA
// while the CPU sleeps. It waits in periods of the MAC timer.
public sealed class Cc2538StrobeProcessor
{
    public Cc2538StrobeProcessor(Mote mote, Cc2538RadioRegisters registers, Cc2538MacTimer timer, Cc2538Radio radio)
    {
        (this.mote, this.registers, this.timer, this.radio) = (mote, registers, timer, radio);
        next = new Alarm(mote, Step);
    }

    public void Append(byte instruction)
    {
        if(program.Count < Capacity)
        {
            program.Add(instruction);
        }
        else
        {
            mote.Warn($"gave its strobe processor more than {Capacity} instructions. The rest are dropped");
        }
    }

    public void Clear()
    {
        Halt();
        program.Clear();
        counter = 0;
    }

    public void Start()
    {
        (running, counter, label) = (true, 0, 0);
        next.After(Cycle);
    }

    public void Stop()
    {
        radio.Raise(Registers.RFIRQF1, Flag(running, RFIRQF1.CSP_STOP));
        Halt();
    }

    public uint Status => Flag(running, CSPSTAT.CSP_RUNNING) | (uint)counter;

    private void Halt()
    {
        running = waited = false;
        next.Cancel();
    }

    private void Step()
    {
        radio.Raise(Registers.RFIRQF1, Flag(waited, RFIRQF1.CSP_WAIT));
        waited = false;
        var instruction = counter < program.Count ? program[counter++] : SSTOP;
        ref var y = ref registers[Registers.CSPY];
        next.After(Cycle);
        switch(instruction)
        {
        case < WAITW when Skipped(instruction) == 0 && Holds(instruction):
            // Skipping no instruction waits while the condition holds. Here it is tested once a microsecond.
            counter--;
            next.After(Ps.Microsecond);
            break;
        case < WAITW: counter += Holds(instruction) ? Skipped(instruction) : 0; break;
        case < RPT: Wait(instruction == WAITW ? LongestWait : instruction - WAITW); break;
        case < RPT + 16: counter = Holds(instruction) ? label : counter; break;
        case INT: radio.Raise(Registers.RFIRQF1, RFIRQF1.CSP_MANINT); break;
        case LABEL: label = counter; break;
        case WAITX when registers[Registers.CSPX] > 0:
            Wait(registers[Registers.CSPX]);
            registers[Registers.CSPX] = 0;
            break;
        case WAITX or SNOP: break;
        case RANDXY: registers[Registers.CSPX] = (byte)mote.Random.Next(1 << Math.Min((int)y, 8)); break;
        case >= INCX and < DECX: registers[Registers.CSPX + 4 * (uint)(instruction - INCX)]++; break;
        case >= DECX and < DECX + 3: registers[Registers.CSPX + 4 * (uint)(instruction - DECX)]--; break;
        case >= INCMAXY and < SNOP: y = (byte)Math.Min(y + 1, instruction - INCMAXY); break;
        case SSTOP: Stop(); break;
        case > SSTOP: radio.Execute(instruction + ToImmediate); break;
        default:
            mote.Warn($"ran the strobe processor's instruction 0x{instruction:X2}, which is not modelled and so "
                + "neither waits nor does anything");
            break;
        }
    }

    private void Wait(int periods)
    {
        waited = true;
        next.At(timer.PeriodEnd(periods));
        if(!next.IsSet)
        {
            mote.Warn("made its strobe processor wait while the MAC timer was stopped. The program never goes on");
        }
    }

    private static int Skipped(int instruction) => (int)Field((uint)instruction, SkipCountBits);

    private bool Holds(int instruction) =>
        ((instruction & Negated) == 0) == Test((Condition)(instruction & ConditionBits));

    private bool Test(Condition condition) => condition switch
    {
        Condition.ChannelClear => radio.ChannelIsClear,
        Condition.InFrame => radio.InFrame,
        Condition.McuControl => Has(registers[Registers.CSPCTRL], CSPCTRL.MCU_CTRL),
        Condition.XIsZero => registers[Registers.CSPX] == 0,
        Condition.YIsZero => registers[Registers.CSPY] == 0,
        Condition.ZIsZero => registers[Registers.CSPZ] == 0,
        Condition.RssiValid => radio.RssiIsValid,
        _ => false,
    };

    private readonly Mote mote;
    private readonly Cc2538RadioRegisters registers;
    private readonly Cc2538MacTimer timer;
    private readonly Cc2538Radio radio;
    private readonly Alarm next;
    private readonly List<byte> program = [];
    private int counter, label;
    private bool running, waited;

    private const long Cycle = Ps.Microsecond / 32;
    private const int Capacity = 24, LongestWait = 32;

    // The operands of SKIP and RPT.
    private const int ConditionBits = 0x07, Negated = 0x08, SkipCountBits = 0x70;

    // Below WAITW is SKIP. From SNOP on are the strobes, each a little below its immediate form.
    private const int WAITW = 0x80, RPT = 0xA0, INT = 0xBA, LABEL = 0xBB, WAITX = 0xBC, RANDXY = 0xBD;
    private const int INCX = 0xC0, DECX = 0xC3, INCMAXY = 0xC8, SNOP = 0xD0, SSTOP = 0xD2, ToImmediate = 0x10;

    private enum Condition
    {
        ChannelClear = 0,
        InFrame = 1,
        McuControl = 2,
        XIsZero = 4,
        YIsZero = 5,
        ZIsZero = 6,
        RssiValid = 7,
    }
}
