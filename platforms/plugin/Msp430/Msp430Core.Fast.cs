using System.Runtime.CompilerServices;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Instruction;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Memory;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The loops in which nearly all time is spent.
public unsafe partial class Msp430Core
{
    // An operand's address, if it is in the lower 64 KB; or else one that is neither readable nor writable.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static uint Near(uint origin, uint index) => origin + index & NearMask | origin & FarBits;

    public static bool IsReadable(uint address) => address - LowerStart < UpperStart - LowerStart;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsWritable(uint address, byte* locks, int shift) =>
        address - RamStart < RamSize && Read(locks, address, shift) == 0;

    // Whether the stack may reach down to that address with no word to StackWatch.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsStack(uint address, uint* r) => address - r[StackFloor] < r[StackRoom];

    // Runs from that entry of the program, until time is up, an interrupt is due, or Step has had to jump.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void RunFrom(int index)
    {
        fixed(Msp430Instruction* first = program.Entries)
        fixed(uint* r = registers)
        fixed(byte* lower = Memory.Lower, locks = Locked)
        {
            var it = first + index;
            do
            {
                if(it->Form > Msp430Form.ToModule)
                {
                    if(it->Heat >= CompileAfter)
                    {
                        it = RunCompiled(first, it, r, lower - LowerStart, locks - RamStart);
                    }
                    it = RunInMemory(first, it, r, lower - LowerStart, locks - RamStart, out var isHot);
                    if(isHot || Cycles >= Until)
                    {
                        continue;
                    }
                }
                if(it->Form is not (Msp430Form.FromModule or Msp430Form.ToModule))
                {
                    Step(*it);
                    if(defersInterrupt || !it->FallsThrough || pc != (++it)->Address)
                    {
                        return;
                    }
                    continue;
                }
                AccessModule(it, r);
                it++;
                // A test of the register mostly follows, and entering RunInMemory would cost more than that jump.
                if(it->Form is >= Msp430Form.Jne and < Msp430Form.Jmp && Cycles < Until && !MustInterrupt)
                {
                    it = FollowJump(first, it);
                }
                pc = it->Address;
            }
            while((Cycles < Until || RingSoon()) && !MustInterrupt);
        }
    }

    // Rings the core's own alarm if that is all that is due. Returns whether there is time left after it.
    private bool RingSoon()
    {
        if(Cycles >= StopAt)
        {
            return false;
        }
        Dismiss(soon);
        soon.Action();
        return Cycles < Until;
    }

    // Gives the jump itself, not yet run, if it is taken to where it has never led before.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Msp430Instruction* FollowJump(Msp430Instruction* first, Msp430Instruction* it)
    {
        var isTaken = alu.Holds(it->Form);
        if(isTaken && it->Link == 0)
        {
            return it;
        }
        Cycles += it->Cycles;
        return isTaken ? first + it->Link : it + 1;
    }

    // From one compiled stretch to the next, for as long as they get anywhere.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private Msp430Instruction* RunCompiled(
        Msp430Instruction* first, Msp430Instruction* it, uint* r, byte* memory, byte* locks)
    {
        var left = Until - Cycles;
        long before;
        do
        {
            if(program.Stretch((int)(it - first), CompileAfter) is not { } stretch)
            {
                break;
            }
            before = left;
            it = first + stretch(r, memory, ref alu, ref left, locks);
        }
        while(left != before && IsHot(it));
        Cycles = Until - left;
        return it;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsHot(Msp430Instruction* it) => it->Heat >= CompileAfter || ++it->Heat == CompileAfter;

    // A short cut through Step, for an instruction with a module's register at a fixed address.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void AccessModule(Msp430Instruction* it, uint* r)
    {
        Cycles += it->Cycles;
        var reads = it->Form == Msp430Form.FromModule;
        var size = it->Shift == Bits8 ? 1 : 2;
        var address = (reads ? it->Source.Value : it->Target.Value) & (uint)-size;
        var held = reads || it->Op != Msp430Op.Mov ? Memory.Read(address, size) : 0;
        var result = alu.Apply(it->Op, reads ? held : Plain(it, r), reads ? r[it->Target.Register] : held, it->Shift);
        if(it->Op is Msp430Op.Cmp or Msp430Op.Bit)
        {
            return;
        }
        if(reads)
        {
            r[it->Target.Register] = result;
        }
        else
        {
            Guard?.Check(address, size);
            Memory.Write(address, size, result);
        }
    }

    // Returns the next instruction, untouched, when that is hot, it cannot run it, or time is up.
    // It calls nothing, so that its state stays in the host's registers.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private Msp430Instruction* RunInMemory(
        Msp430Instruction* first, Msp430Instruction* it, uint* r, byte* memory, byte* locks, out bool isHot)
    {
        isHot = false;
        var flags = alu;
        var left = Until - Cycles;
        uint from, to, value;
        do
        {
            int shift = it->Shift;
            switch(it->Form)
            {
            case Msp430Form.Mov:
                r[it->Target.Register] = Plain(it, r) << shift >> shift;
                break;
            case Msp430Form.Add:
                r[it->Target.Register] = flags.Add(Plain(it, r), r[it->Target.Register], 0, shift);
                break;
            case Msp430Form.Addc:
                r[it->Target.Register] = flags.Add(Plain(it, r), r[it->Target.Register], flags.Carry, shift);
                break;
            case Msp430Form.Subc:
                r[it->Target.Register] = flags.Add(~Plain(it, r), r[it->Target.Register], flags.Carry, shift);
                break;
            case Msp430Form.Sub:
                r[it->Target.Register] = flags.Add(~Plain(it, r), r[it->Target.Register], 1, shift);
                break;
            case Msp430Form.Cmp:
                flags.Add(~Plain(it, r), r[it->Target.Register], 1, shift);
                break;
            case Msp430Form.Bit:
                flags.And(Plain(it, r), r[it->Target.Register], shift);
                break;
            case Msp430Form.Bic:
                r[it->Target.Register] = (r[it->Target.Register] & ~Plain(it, r)) << shift >> shift;
                break;
            case Msp430Form.Bis:
                r[it->Target.Register] = (r[it->Target.Register] | Plain(it, r)) << shift >> shift;
                break;
            case Msp430Form.Xor:
                r[it->Target.Register] = flags.Xor(Plain(it, r), r[it->Target.Register], shift);
                break;
            case Msp430Form.And:
                r[it->Target.Register] = flags.And(Plain(it, r), r[it->Target.Register], shift);
                break;
            case Msp430Form.Rrc:
                r[it->Target.Register] = flags.ShiftRight(r[it->Target.Register], flags.Carry, shift);
                break;
            case Msp430Form.Rra:
                value = r[it->Target.Register];
                r[it->Target.Register] = flags.ShiftRight(value, value << shift >> 31, shift);
                break;
            case Msp430Form.Swpb:
                r[it->Target.Register] = Msp430Alu.SwapBytes(r[it->Target.Register]) << shift >> shift;
                break;
            case Msp430Form.Sxt:
                r[it->Target.Register] = flags.ExtendSign(r[it->Target.Register]);
                break;
            case Msp430Form.ClearCarry: flags.Carry = 0; break;
            case Msp430Form.Nop: break;
            case Msp430Form.DisableInterrupts: mode &= ~GIE; break;
            case Msp430Form.EnableInterrupts:
                // Step defers an interrupt that is pending, or that may be by the next instruction.
                if(requests != 0 || left <= it->Cycles) goto Leave;
                mode |= GIE;
                break;

            case Msp430Form.LoadByte:
                if(!IsReadable(from = Near(r[it->Source.Register], it->Source.Value))) goto Leave;
                r[it->Source.Register] += it->Source.Increment;
                r[it->Target.Register] = memory[from];
                break;
            case Msp430Form.LoadWord:
                if(!IsReadable(from = Near(r[it->Source.Register], it->Source.Value))) goto Leave;
                r[it->Source.Register] += it->Source.Increment;
                r[it->Target.Register] = *Word(memory, from);
                break;
            case Msp430Form.StoreByte:
                if(!IsWritable(to = Near(r[it->Target.Register], it->Target.Value), locks, Bits8)) goto Leave;
                memory[to] = (byte)Plain(it, r);
                break;
            case Msp430Form.StoreWord:
                if(!IsWritable(to = Near(r[it->Target.Register], it->Target.Value), locks, Bits16)) goto Leave;
                *Word(memory, to) = (ushort)Plain(it, r);
                break;
            case Msp430Form.FromMemory:
                if(!IsReadable(from = Near(r[it->Source.Register], it->Source.Value))) goto Leave;
                r[it->Source.Register] += it->Source.Increment;
                value = flags.Apply(it->Op, Read(memory, from, shift), r[it->Target.Register], shift);
                if(it->Op is not (Msp430Op.Cmp or Msp430Op.Bit)) r[it->Target.Register] = value;
                break;
            case Msp430Form.ToMemory:
                if(!IsWritable(to = Near(r[it->Target.Register], it->Target.Value), locks, shift)) goto Leave;
                value = Plain(it, r);
                if(it->Source.InMemory)
                {
                    if(!IsReadable(from = Near(r[it->Source.Register], it->Source.Value))) goto Leave;
                    r[it->Source.Register] += it->Source.Increment;
                    value = Read(memory, from, shift);
                }
                value = flags.Apply(it->Op, value, Read(memory, to, shift), shift);
                if(it->Op is Msp430Op.Cmp or Msp430Op.Bit) break;
                if(shift == Bits8) memory[to] = (byte)value;
                else *Word(memory, to) = (ushort)value;
                break;

            case Msp430Form.Jne: if(flags.IsZero) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jeq: if(!flags.IsZero) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jnc: if(flags.Carry != 0) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jc: if(flags.Carry == 0) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jn: if(!flags.IsNegative) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jge: if(flags.IsLess) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jl: if(!flags.IsLess) break; goto case Msp430Form.Jmp;
            case Msp430Form.Jmp:
                if(it->Link == 0 && (it->Link = program.Destination(it->Source.Value)) == 0) goto Leave;
                to = (uint)it->Link;
            Land:
                left -= it->Cycles;
                if(!IsHot(it = first + to)) continue;
                isHot = true;
                goto Leave;

            case Msp430Form.Push:
                if(!IsStack(to = r[SP] - 2, r)) goto Leave;
                *Word(memory, to) = (ushort)Plain(it, r);
                r[SP] = to;
                break;
            case Msp430Form.RestoreInterrupts:
                if((value = r[it->Source.Register] & NearMask) == 0 || (value == GIE && (mode & GIE) != 0)) break;
                if(value != GIE) goto Leave;
                goto case Msp430Form.EnableInterrupts;
            case Msp430Form.ReadStatus:
                value = mode | flags.Bits;
                r[it->Target.Register] = it->Op == Msp430Op.Mov ? value : r[it->Target.Register] & ~value & NearMask;
                break;
            case Msp430Form.GrowStack:
                if(!IsStack(r[SP] - (uint)it->Growth, r)) goto Leave;
                r[SP] = flags.Apply(it->Op, it->Source.Value, r[SP], shift);
                break;
            case Msp430Form.Call:
                if(!IsStack(to = r[SP] - 2, r)) goto Leave;
                if(it->Link == 0 && (it->Link = program.Destination(it->Source.Value)) == 0) goto Leave;
                *Word(memory, to) = (ushort)(it->Address + it->Length);
                r[SP] = to;
                goto case Msp430Form.Jmp;
            case Msp430Form.Return:
                if(!IsReadable(from = r[SP])) goto Leave;
                if((to = (uint)program.Destination(*Word(memory, from))) == 0) goto Leave;
                r[SP] = from + 2;
                goto Land;
            default:
                goto Leave;
            }
            left -= it->Cycles;
            it++;
        }
        while(left > 0);
    Leave:
        (alu, Cycles, pc) = (flags, Until - left, it->Address);
        return it;
    }

    // The value of a source that is a register or a constant.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static uint Plain(Msp430Instruction* it, uint* r) => r[it->Source.Register] + it->Source.Value;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static uint Read(byte* memory, uint address, int shift) =>
        shift == Bits8 ? memory[address] : *Word(memory, address);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ushort* Word(byte* memory, uint address) => (ushort*)(memory + (address & ~1u));
}
