using System.Numerics;
using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// An 8-bit AVR with a 16-bit program counter: its state, its interrupts and its faults.
// `sram` is the whole data space: the registers, then the I/O addresses, then RAM.
public partial class AvrCore : SkippingCore
{
    public AvrCore(Mote mote, MoteMemory flash, MoteMemory sram, uint frequency) : base(mote, frequency)
    {
        this.flash = flash.Bytes;
        flash.Patched += offset => Forget((int)offset / 2);
        data = sram.Bytes;
        SetRam(DataBase + RamStart, (uint)(data.Length - RamStart));
        Io = new AvrIo(mote);
        Io.Map(Registers.SPL, () => sp, value => SetStack(sp & 0xFF00 | value, Registers.SPH));
        Io.Map(Registers.SPH, () => sp >> 8, value => SetStack(value << 8 | sp & 0xFF, Registers.SPL));
        Io.Map(Registers.SREG, () => sreg, SetStatus);
        if(HasRampz)
        {
            Io.Map(Registers.RAMPZ, () => rampz, value => rampz = value & RAMPZ0);
        }
    }

    public sealed override void Reset()
    {
        code = new AvrInstruction[(flash.AsSpan().LastIndexOfAnyExcept(Erased) + 2) / 2];
        loops = new LoopRecord[code.Length];
        (first, hasStarted) = (Decode(0), false);
        if(code.Length > 0)
        {
            code[0] = new AvrInstruction(AvrOp.Entry);
        }
        (pc, sp, spBeforeWrite, sreg, rampz, holdInterrupts) = (0, data.Length - 1, null, 0, 0, false);
    }

    public sealed override uint GetRegister(int index) => data[index];

    public sealed override InstructionClass Classify(uint address) => Decode((int)address / 2).Class;

    public sealed override bool IsRegister(uint address) =>
        IsIo((int)(address - DataBase)) && !IsCoreRegister((int)(address - DataBase));

    public sealed override string NameRegister(uint address) => $"the I/O register at 0x{address - DataBase:X}";

    // Raises or withdraws the request for a vector.
    public void Request(int vector, bool on)
    {
        Requests = on ? Requests | 1UL << vector : Requests & ~(1UL << vector);
        if(on && Asleep)
        {
            RequestedAsleep();
        }
    }

    public void Halt() => Sleep();

    public sealed override uint Pc => (uint)pc * 2;

    public sealed override uint Sp => DataBase + (uint)(spBeforeWrite ?? sp);

    public sealed override uint StackLow => Sp + 1;

    public sealed override int RegisterCount => 32;

    public AvrIo Io { get; }

    // One bit a vector.
    public ulong Requests { get; private set; }

    // By vector: what the peripheral does when the core takes its interrupt.
    public Action[] Taken { get; } = new Action[64];

    public Action SleepExecuted, RequestedAsleep, WdrExecuted;

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    protected sealed override void Execute()
    {
        insideWords = 0;
        while(Cycles < StopAt)
        {
            if(MustInterrupt)
            {
                Interrupt(BitOperations.TrailingZeroCount(Requests));
                continue;
            }
            var limit = holdInterrupts ? Cycles + 1 : StopAt;
            holdInterrupts = false;
            Run(limit);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Run(long limit)
    {
        if(IsWatched)
        {
            Run<Watched>(limit);
        }
        else if(Guard != null)
        {
            Run<Guarded>(limit);
        }
        else
        {
            Run<Unwatched>(limit);
        }
    }

    private void Interrupt(int vector)
    {
        PushAddress(pc);
        (pc, sreg) = (2 * vector, sreg & ~I);
        Cycles += 4;
        Taken[vector]?.Invoke();
        Probe?.Interrupt();
        Profile?.Interrupt();
        insideWords = 0;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void PushAddress(int address)
    {
        GrowStack(2);
        if(!IsWatched && Guard == null)
        {
            (data[sp + 2], data[sp + 1]) = ((byte)address, (byte)(address >> 8));
            return;
        }
        Write(sp + 2, address & 0xFF);
        Write(sp + 1, address >> 8);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private int PopAddress()
    {
        RequireOnStack(2);
        return Probe == null && sp + 1 >= RamStart ? data[++sp] << 8 | data[++sp] : Read(++sp) << 8 | Read(++sp);
    }

    // One more instruction runs after interrupts are enabled.
    private void SetStatus(int value) => (holdInterrupts, sreg) = ((value & ~sreg & I) != 0, value);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private int Read(int address)
    {
        if(IsInPass)
        {
            NoteAccess(address, null);
        }
        var value = IsIo(address) ? Io.Read(address)
            : address < data.Length ? data[address]
            : throw NoMemory("read", address);
        Probe?.Access(DataBase + (uint)address, (uint)value, write: false);
        return value;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Write(int address, int value)
    {
        Probe?.Access(DataBase + (uint)address, (uint)value, write: true);
        if(IsInPass)
        {
            NoteAccess(address, value);
        }
        if(Guard != null && !IsCoreRegister(address))
        {
            Guard.Check(DataBase + (uint)address, 1);
        }
        if(IsIo(address))
        {
            Io.Write(address, value);
        }
        else
        {
            data[address < data.Length ? address : throw NoMemory("wrote", address)] = (byte)value;
        }
    }

    private AvrInstruction Decode(int at)
    {
        var instruction = AvrInstruction.Decode(at, Word(at), Word(at + 1));
        return instruction.Op switch
        {
            AvrOp.Rjmp or AvrOp.Rcall => instruction with { K = instruction.K & (flash.Length / 2 - 1) },
            AvrOp.Lpm when (instruction.Flags & AvrInstruction.Extended) != 0 && !HasRampz => new(AvrOp.Illegal),
            _ => instruction,
        };
    }

    // The Monitor has written that word of flash, which may be the second of an instruction.
    private void Forget(int word)
    {
        for(var at = Math.Max(word - 1, 0); at <= word && at < code?.Length; at++)
        {
            (at == 0 ? ref first : ref code[at]) = Decode(at);
        }
    }

    private int Word(int at) => BitConverter.ToUInt16(flash, 2 * at & (flash.Length - 1));

    private bool MustInterrupt => Requests != 0 && (sreg & I) != 0 && !holdInterrupts;

    private bool IsWatched => Probe != null || IsInPass || !Mote.FastPaths;

    private bool HasRampz => flash.Length > 0x10000;

    private static bool IsCoreRegister(int address) =>
        (Registers)address is Registers.RAMPZ or Registers.SPL or Registers.SPH or Registers.SREG;

    private static bool IsIo(int address) => address is >= AvrInstruction.IoBase and < RamStart;

    private static MoteFault NoMemory(string verb, int address) =>
        new($"{verb} data address 0x{address:X}, past the end of RAM");

    private readonly byte[] flash, data;

    // One entry for each word of the firmware, decoded at its first use.
    private AvrInstruction[] code;

    // `pc` counts words.
    private int pc, sp, sreg, rampz;
    private AvrInstruction first;
    private bool holdInterrupts, hasStarted;

    // Where the ELF and the bus put the data space.
    private const uint DataBase = 0x800000;
    private const int RamStart = 0x100;
    private const byte Erased = 0xFF;
    private const int RAMPZ0 = 1 << 0;

    // SREG
    private const int C = 1 << 0, Z = 1 << 1, N = 1 << 2, V = 1 << 3, S = 1 << 4, H = 1 << 5, T = 1 << 6, I = 1 << 7;

    private enum Registers
    {
        RAMPZ = 0x5B,
        SPL = 0x5D,
        SPH = 0x5E,
        SREG = 0x5F,
    }
}
