using System.Numerics;
using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Instruction;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The MSP430 and MSP430X CPUs (SLAU144, chapters 3 and 4) with their interrupts and low-power modes (chapter 2).
// Step can run any instruction. Msp430Core.Compiled.cs runs the much-used ones, and Msp430Core.Loops.cs skips.
public unsafe partial class Msp430Core : SkippingCore
{
    // `lower` is the first 64 KB from the information memory on, and `upper` any flash above that.
    // The defaults are the MSP430F2617's, since the .repl files in stored results give none.
    public Msp430Core(
        Mote mote, MoteMemory lower, MoteMemory upper = null, uint ramSize = 0x2000, uint flashAddress = 0x3100,
        bool cpux = true) : base(mote, 1e6)
    {
        var end = Msp430Memory.UpperStart + (uint)(upper?.Bytes.Length ?? 0);
        Memory = new Msp430Memory(mote, lower, upper, new Msp430Layout(ramSize, flashAddress, end, cpux));
        (registerMask, flashStart, flashSize) = (Memory.Layout.RegisterMask, flashAddress, end - flashAddress);
        Timing = "mspsim";
        SetRam(Msp430Memory.RamStart, ramSize);
        lower.Patched += offset => isPatched |= Memory.IsFlash(Msp430Memory.LowerStart + offset);
        upper?.Patched += _ => isPatched = true;
    }

    // The sum of a register and an index. An MSP430 instruction that starts in the lower 64 KB stays there.
    public static uint Offset(uint origin, uint index, bool wide) =>
        origin + index & (wide || origin > NearMask ? AddressMask : NearMask);

    public sealed override void Reset()
    {
        (state.Mode, state.Alu.Bits, defersInterrupt) = (0, 0, false);
        Release();
        SetInRam(false);
        FindProgram();
        pc = entry = Vector(ResetVector, "has no reset vector at");
    }

    public sealed override uint GetRegister(int index) =>
        index == PC ? pc : index == SR ? state.Mode | state.Alu.Bits : state.Registers[index & 15];

    public sealed override InstructionClass Classify(uint address)
    {
        var it = Msp430Decoder.Decode(Memory, address, Table);
        var stores = it.Op is Msp430Op.Push or Msp430Op.PushMany || (it.WritesTarget && it.Target.InMemory);
        return it.Op is Msp430Op.Jump or Msp430Op.Call || !it.FallsThrough ? InstructionClass.Branch
            : stores ? InstructionClass.Store
            : it.Op is Msp430Op.PopMany || it.Source.InMemory || it.Target.InMemory ? InstructionClass.Load
            : InstructionClass.Alu;
    }

    public sealed override bool IsRegister(uint address) => address < Msp430Memory.ModulesEnd;

    // A module raises or drops its interrupt line. The highest vector goes first. Vectors count from 0xFFC0, so
    // those of a chip that has only 16 start at 16.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Request(int vector, bool raised)
    {
        state.Requests = raised ? state.Requests | 1u << vector : state.Requests & ~(1u << vector);
        if(Asleep && MustInterrupt)
        {
            WakeUp();
        }
    }

    // Sets an alarm to ring between two instructions, that many cycles from now. The running core can look after
    // one such alarm itself, which is far quicker than stopping for it. False if it cannot take this one.
    public bool RingAfter(Alarm alarm, long cycles)
    {
        if(Asleep || OwnEventAt != Never)
        {
            return false;
        }
        (soon, OwnEventAt) = (alarm, Cycles + cycles);
        return true;
    }

    public void Dismiss(Alarm alarm) => OwnEventAt = alarm == soon ? Never : OwnEventAt;

    // Monitor: chooses the cycle table, before the mote starts.
    public string Timing
    {
        set => Table = Msp430Timing.Named(value);
    }

    // Monitor: the word of RAM at that address is the node's id, whatever the firmware writes to it, as in Cooja.
    public void KeepId(uint address)
    {
        if(Ram.Holds(address) && address % 2 == 0)
        {
            idAt = address;
            Locked.AsSpan((int)(address - Ram.Start), 2).Fill(1);
        }
    }

    public bool KeepsId => idAt != NoAddress;

    public Msp430Timing Table { get; private set; }

    public Msp430Memory Memory { get; }

    // Its chip gives it.
    public Msp430Draw Draw { get; set; }

    public sealed override uint Pc => pc;

    public sealed override uint Sp => state.Registers[SP];

    public sealed override int RegisterCount => 16;

    // By vector: what its module does when the core has taken it. Some flags clear by themselves then.
    public Action[] Accepted { get; } = new Action[32];

    // Whether SMCLK and ACLK run, whenever the status register changes that.
    public event Action<bool, bool> ClocksGated;

    public const byte PC = 0, SP = 1, SR = 2, Zero = 3;
    public const uint AddressMask = 0xFFFFF;

    // An address's bits 15:0, which are all that the MSP430 has, and bits 19:16, which the MSP430X adds.
    public const uint NearMask = 0xFFFF, FarBits = AddressMask & ~NearMask;

    // The status register's mode bits. Msp430Alu has its flags.
    public const uint GIE = 1 << 3, CPUOFF = 1 << 4, OSCOFF = 1 << 5, SCG0 = 1 << 6, SCG1 = 1 << 7;

    // A word of erased flash.
    public const uint Erased = 0xFFFF;

    protected internal sealed override void SwitchOff()
    {
        base.SwitchOff();
        for(var i = 0; i < RegisterCount; i++)
        {
            state.Registers[i] = 0;
        }
        (state.Mode, OwnEventAt) = (0, Never);
    }

    protected internal sealed override void SetStackWindow(uint floor, uint ceiling)
    {
        (stackFloor, stackSpan) = (floor, ceiling - floor);
        state.StackFloor = Math.Clamp(floor, Ram.Start, Ram.End);
        state.StackRoom = Math.Clamp(ceiling, Ram.Start, Ram.End) - state.StackFloor;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    protected sealed override void Execute()
    {
        if(isPatched || program.Functions != Profile?.Functions)
        {
            FindProgram();
        }
        while(Cycles < StopAt)
        {
            if(Cycles >= OwnEventAt)
            {
                Dismiss(soon);
                soon.Action();
            }
            else if(MustInterrupt && !defersInterrupt)
            {
                Interrupt();
            }
            else
            {
                Profile?.Step(pc, Sp, Cycles);
                if(Probe == null && !defersInterrupt && Mote.FastPaths && IsInFlash)
                {
                    RunFast();
                }
                else
                {
                    Interpret();
                }
            }
        }
        // A handler that returns into a sleep has ended, though no instruction follows it. Its phase must end too.
        if(Asleep && Profile?.MayWait == false)
        {
            Profile.Step(pc);
        }
    }

    private void FindProgram() => (program, isPatched) = (Msp430Program.For(Memory, Table, Profile?.Functions), false);

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    private void WakeUp()
    {
        Release();
        Wake();
        Draw.Wake();
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Interpret()
    {
        if(IsInFlash)
        {
            Step(program.At(pc));
        }
        else
        {
            StepOutsideFlash();
        }
    }

    // Such code is never compiled, so only this and an interrupt need to tell where the code is.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void StepOutsideFlash()
    {
        SetInRam(Memory.IsRam(pc));
        Step(Msp430Decoder.Decode(Memory, pc, Table));
        SetInRam(Memory.IsRam(pc));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void SetInRam(bool holds)
    {
        if(holds != isInRam)
        {
            NoteEffect();
            Draw.SetInRam(isInRam = holds);
        }
    }

    // The cycles are counted first, so that a module sees an access at the end of its instruction.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Step(in Msp430Instruction it)
    {
        Probe?.Step(pc);
        Cycles += it.Cycles;
        (next, defersInterrupt) = (pc + it.Length, false);
        switch(it.Op)
        {
        case Msp430Op.Illegal:
            throw Lost();
        case Msp430Op.Jump:
            next = state.Alu.Holds(it.Condition) ? it.Source.Value : next;
            break;
        case Msp430Op.Call:
            var callee = Value(it.Source, it);
            Push(next, it.Shift);
            SetRegister(PC, callee << it.Shift >> it.Shift);
            break;
        case Msp430Op.Reti:
            var status = Pop(Bits16);
            SetRegister(PC, Pop(Bits16) | status >> StackedFarShift << 16);
            SetStatus(status);
            defersInterrupt = false;
            break;
        case Msp430Op.PushMany:
            for(var i = 0; i < it.Count; i++)
            {
                Push(Register(it.Target.Register - i & 15), it.Shift);
            }
            break;
        case Msp430Op.PopMany:
            for(var i = 0; i < it.Count; i++)
            {
                SetRegister(it.Target.Register + i & 15, Pop(it.Shift));
            }
            break;
        default:
            var count = it.Count < InRegister ? it.Count : (int)(Register(it.Count - InRegister) & 15) + 1;
            Cycles += count > 1 ? (count - 1) * Table.Repetition(it) : 0;
            for(; count > 0; count--)
            {
                Operate(it);
            }
            break;
        }
        if(Sp - stackFloor > stackSpan || next == entry)
        {
            Arrive(it);
        }
        pc = next;
    }

    // Tells the kernel of the stack pointer, or of a jump to the program's first instruction.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Arrive(in Msp430Instruction it)
    {
        NoteEffect();
        if(Sp - stackFloor > stackSpan)
        {
            Stack.Moved(GrowsStack(it), pc);
        }
        if(next == entry && it.Op != Msp430Op.Reti)
        {
            Mote.Reenter(pc, entry, isPlainJump: it.Op == Msp430Op.Jump);
        }
    }

    // For an array of variable length, a compiler may copy SP, subtract from the copy, and move that back.
    private bool GrowsStack(in Msp430Instruction it)
    {
        var (copied, subtracted) = (false, false);
        for(var address = pc - LookBackBytes; it.Source.Mode == Msp430Mode.Register && address != pc; address += 2)
        {
            var earlier = Msp430Decoder.Decode(Memory, address & AddressMask, Table);
            copied |= earlier.Op == Msp430Op.Mov && earlier.Source.Is(SP) && earlier.Target.Is(it.Source.Register);
            subtracted |= copied && earlier.Op == Msp430Op.Sub && earlier.Target.Is(it.Source.Register);
        }
        return it.Op != Msp430Op.Mov || subtracted;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Operate(in Msp430Instruction it)
    {
        var source = Value(it.Source, it);
        if(it.Op == Msp430Op.Push)
        {
            Push(source, it.Shift);
            return;
        }
        var address = it.Target.InMemory ? Locate(it.Target, it.Wide) : 0;
        var target = it.Op == Msp430Op.Mov ? 0
            : it.Target.InMemory ? Load(address, it.Shift)
            : Register(it.Target.Register);
        if(it.ZeroCarry)
        {
            state.Alu.ClearCarry();
        }
        var result = it.Op == Msp430Op.Dadd
            ? state.Alu.AddDecimal(source, target, it.Shift)
            : state.Alu.Apply(it.Op, source, target, it.Shift);
        if(it.WritesTarget && it.Target.InMemory)
        {
            Store(address, it.Shift, result);
        }
        else if(it.WritesTarget)
        {
            SetRegister(it.Target.Register, result);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Interrupt()
    {
        var vector = BitOperations.Log2(state.Requests);
        SetInRam(false);
        Cycles += Table.InterruptEntry;
        Push(pc, Bits16);
        Push(pc >> 16 << StackedFarShift | GetRegister(SR), Bits16);
        if(Sp - stackFloor > stackSpan)
        {
            Stack.Moved(grew: true, pc);
        }
        SetStatus(0);
        Probe?.Interrupt();
        Profile?.Interrupt();
        Accepted[vector]?.Invoke();
        var handler = Vector(vector, "took an interrupt that has no handler at");
        if(handler == entry)
        {
            Mote.Reenter(pc, entry, isPlainJump: false);
        }
        pc = handler;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Vector(int number, string ifMissing)
    {
        var slot = (uint)(VectorTable + 2 * number);
        var handler = Memory.Read(slot, 2);
        return handler is not (0 or Erased) ? handler & ~1u : throw FaultAt(ifMissing, slot, "");
    }

    // Apart, so that the code that may need it stays short.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static MoteFault FaultAt(string text, uint address, string rest) => new($"{text} 0x{address:X}{rest}");

    private MoteFault Lost() => new(Memory.Fetch(pc) switch
    {
        0 => $"jumped to 0x{pc:X}, where there is no code",
        Erased => $"ran into erased flash at 0x{pc:X}",
        var word => $"ran the illegal instruction 0x{word:X4}",
    });

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Value(in Msp430Operand operand, in Msp430Instruction it) =>
        operand.InMemory ? Load(Locate(operand, it.Wide), it.Shift) : Register(operand.Register) + operand.Value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Locate(in Msp430Operand operand, bool wide)
    {
        var origin = state.Registers[operand.Register];
        state.Registers[operand.Register] = origin + operand.Increment & registerMask;
        return Offset(origin, operand.Value, wide || operand.Mode == Msp430Mode.Absolute);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Register(int index) => index == PC ? next : GetRegister(index);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void SetRegister(int index, uint value)
    {
        switch(index)
        {
        case PC: next = value & ~1u; break;
        case SP: state.Registers[SP] = value & ~1u; break;
        case SR: SetStatus(value); break;
        case not Zero: state.Registers[index] = value & registerMask; break;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void SetStatus(uint value)
    {
        var changed = (state.Mode ^ value) & ModeMask;
        (state.Mode, state.Alu.Bits) = (value & ModeMask, value);
        // The instruction after the one that sets GIE always runs.
        defersInterrupt = (changed & value & GIE) != 0 && (value & CPUOFF) == 0;
        if((changed & (SCG1 | OSCOFF)) != 0)
        {
            NoteEffect();
            ClocksGated?.Invoke((state.Mode & SCG1) == 0, (state.Mode & OSCOFF) == 0);
        }
        if((state.Mode & CPUOFF) != 0 && !MustInterrupt)
        {
            Draw.Sleep(state.Mode);
            if(OwnEventAt != Never)
            {
                soon.At(Now + (long)((OwnEventAt - Cycles) * Ps.Second / Hz));
                OwnEventAt = Never;
            }
            Sleep();
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Push(uint value, int shift)
    {
        var top = state.Registers[SP] = state.Registers[SP] - (shift == Bits20 ? 4u : 2) & AddressMask;
        if(!Memory.IsRam(top))
        {
            throw FaultAt("ran out of stack: it pushed to", top, ", outside RAM");
        }
        Store(top, shift, value);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Pop(int shift) =>
        Load(Locate(new(Msp430Mode.Increment, SP, (byte)(shift == Bits20 ? 4 : 2)), wide: true), shift);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private uint Load(uint address, int shift)
    {
        address = shift == Bits8 ? address : address == Msp430Memory.IE2 ? StrayAddress() : address & ~1u;
        if(IsInPass && !Memory.IsRam(address) && !Memory.IsFlash(address))
        {
            NoteRead(Memory.SteadyUntil(address, BytesOf(shift)));
        }
        var value = Memory.Read(address, shift == Bits8 ? 1 : 2);
        value |= shift == Bits20 ? (Memory.Read(address + 2, 2) & 15) << 16 : 0;
        Probe?.Access(address, value, false);
        return value;
    }

    // Contiki 2.7's Collect View takes the length of a list at address 0, where IE1 holds 1. It ends only in MSPSim,
    // which takes no notice of that address being odd.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private uint StrayAddress()
    {
        Mote.Warn("read a word at address 1, as code does that follows a null pointer. With Cooja's timing that gives "
            + "IE2, as in Cooja. A real chip reads address 0 again, and may go round in circles");
        return Table.FollowsMspSim ? Msp430Memory.IE2 : 0;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Store(uint address, int shift, uint value)
    {
        address &= shift == Bits8 ? ~0u : ~1u;
        Probe?.Access(address, value << shift >> shift, true);
        if(IsInPass)
        {
            NoteStore(address, BytesOf(shift), value);
        }
        Guard?.Check(address, BytesOf(shift));
        Memory.Write(address, shift == Bits8 ? 1 : 2, value);
        if(shift == Bits20)
        {
            Memory.Write(address + 2, 2, value >> 16);
        }
        if((address & ~1u) == idAt)
        {
            NoteEffect();
            Memory.Write(idAt, 2, (uint)Mote.Id);
        }
    }

    private bool IsInFlash => pc - flashStart < flashSize;

    private bool MustInterrupt => state.Requests != 0 && (state.Mode & GIE) != 0;

    // Copied from the layout, since every instruction needs them.
    private readonly uint registerMask, flashStart, flashSize;
    private Msp430State state;
    private Msp430Program program;

    // Whether the Monitor has written to flash since the program was found.
    private bool isPatched;

    // `next` is where the running instruction leads.
    private uint pc, entry, next;
    private uint stackFloor, stackSpan = uint.MaxValue, idAt = NoAddress;
    private bool defersInterrupt, isInRam;

    // It rings at OwnEventAt.
    private Alarm soon;

    // By SCG1 and SCG0.
    private const uint AllClocksOff = SCG1 | SCG0 | OSCOFF, ModeMask = AllClocksOff | CPUOFF | GIE;
    private const uint NoAddress = uint.MaxValue;
    private const long Never = long.MaxValue;
    private const int VectorTable = 0xFFC0, ResetVector = 31, LookBackBytes = 12;

    // An interrupt stacks bits 19:16 of the PC in bits 15:12 of the status register's word.
    private const int StackedFarShift = 12;
}
