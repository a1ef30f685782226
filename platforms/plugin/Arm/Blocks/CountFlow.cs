using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Antmicro.Renode.Peripherals.Motes.Arm.RegisterFile;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Follows a timer's count through one pass of a loop, from one read of it to the next. It keeps the few instructions
// that compute with the count or test it, so that those alone can be tried with later counts.
//
// Each register, flag and word of RAM has a mark. 0 says that its value does not depend on the count, and a positive
// mark is its place in Values. A negative one says that it depends on the count of that many passes ago: such a value
// may be left lying about, but must decide nothing.
internal sealed class CountFlow(byte[] ram)
{
    // The count has just been read into register `head`. What is left over is taken to be as after the last pass.
    public void Begin(in RegisterFile r, int head)
    {
        (before, written, used, stepCount) = (r, 0, Count + 1, 0);
        for(var i = 0; i < Used; i++)
        {
            marks[i] = -ages[i];
        }
        marks[head] = Count;
        words.RemoveAll(word => word.Age == 0);
        foreach(ref var word in CollectionsMarshal.AsSpan(words))
        {
            (word.Mark, word.Before, word.IsWritten) = (-word.Age, WordAt(word.Offset), false);
        }
    }

    // For another loop.
    public void Forget()
    {
        Array.Clear(ages);
        words.Clear();
    }

    // Before an instruction runs. False if its effect or its time could depend on the count in any other way.
    public bool Note(in ThumbOp op, in RegisterFile r, uint condition, bool holds, bool setsFlags,
        bool reachesMemory = true)
    {
        if(stepCount + 2 > MaxSteps || (condition < ThumbOp.Always && !NoteTest(r, condition, holds)))
        {
            return false;
        }
        var isPlain = (marks[op.Rn] | marks[op.Rm]) == 0;
        return op.Kind switch
        {
            >= OpKind.Branch and <= OpKind.AddPc => isPlain && (!holds || Set(op.Rd, 0)),
            _ when !holds => true,
            >= OpKind.Add and <= OpKind.Orn or OpKind.Ubfx or OpKind.Sbfx => NoteArithmetic(op, r, setsFlags),
            > OpKind.Orn and <= OpKind.Sdiv => isPlain && NoteRarerArithmetic(op, setsFlags),
            OpKind.LoadExclusive or OpKind.StoreExclusive => false,
            >= OpKind.Load and <= OpKind.StoreMultiple or OpKind.LoadPc or OpKind.TableBranch =>
                isPlain && (!reachesMemory || NoteTransfers(op, r[op.Rn] + (r[op.Rm] << op.Amount) + op.Imm)),
            OpKind.Cbz or OpKind.Cbnz => marks[op.Rn] == 0 || NoteZeroTest(marks[op.Rn], r[op.Rn] == 0),
            OpKind.It or OpKind.Nop or OpKind.Isb or OpKind.Barrier => true,
            OpKind.Cps => (op.Imm & CortexM3.CpsF) == 0,
            OpKind.Mrs => op.Imm == (uint)CortexM3.Special.PRIMASK && Set(op.Rd, 0),
            OpKind.Msr => op.Imm == (uint)CortexM3.Special.PRIMASK && isPlain,
            _ => false,
        };
    }

    // The same for a single store to a register, which must not get the count.
    public bool NoteQuestion(in ThumbOp op, in RegisterFile r, uint condition) =>
        Note(op, r, condition, holds: true, setsFlags: false, reachesMemory: false) && marks[op.Rd] == 0;

    // Up to four bytes are about to be read or written in a way that is not followed. False if the count is in them.
    public bool NoteUse(uint address, int size)
    {
        var (first, last) = (address - CortexM3.RamStart, address - CortexM3.RamStart + (uint)size - 1);
        return first >= ram.Length || (Written(first, IndexOf(first)).Mark | Written(last, IndexOf(last)).Mark) == 0;
    }

    // The count has been read again. True if nothing else has changed, but for what Begin took to be left over.
    public bool End(in RegisterFile r, int head)
    {
        var isSame = true;
        Depth = 1;
        for(var i = 0; i < Used; i++)
        {
            var isFree = i == head || i is ThumbOp.Pc or ThumbOp.Discard;
            var mark = isFree || (written >> i & 1) == 0 ? 0 : marks[i];
            isSame &= Settle(ref ages[i], mark, isFree || r[i] == before[i]);
        }
        foreach(ref var word in CollectionsMarshal.AsSpan(words))
        {
            isSame &= Settle(ref word.Age, word.IsWritten ? word.Mark : 0, WordAt(word.Offset) == word.Before);
        }
        return isSame;
    }

    public ReadOnlySpan<Step> Steps => steps.AsSpan(0, stepCount);

    // After End: how many passes it takes to bring all that is left over up to date.
    public int Depth { get; private set; }

    public readonly uint[] Values = new uint[Count + 1 + MaxSteps * ValuesPerStep];

    // The place of the count itself.
    public const int Count = 1;

    // A test has `Condition`, and the flags N, Z, C and V in its four places. Any other step computes from the first
    // three, which are Rn, Rm and C, and puts its result, C and V from the last on.
    public readonly record struct Step(int A, int B, int C, int D, ThumbOp Op, uint? Condition, bool Held);

    private bool NoteArithmetic(in ThumbOp op, in RegisterFile r, bool setsFlags)
    {
        var adds = op.Kind <= OpKind.Rsb;
        var carry = op.Kind is OpKind.Adc or OpKind.Sbc || op.Shift == ShiftKind.Rrx ? marks[Carry] : 0;
        var mark = Math.Min(carry, Math.Min(marks[op.Rn], marks[op.Rm]));
        if(mark >= 0 && (marks[op.Rn] | marks[op.Rm] | carry) != 0)
        {
            var (a, b, c) = (PlaceOf(op.Rn, r), PlaceOf(op.Rm, r), PlaceOf(Carry, r));
            steps[stepCount++] = new Step(a, b, c, mark = used, op, null, false);
            used += 3;
        }
        if(setsFlags)
        {
            SetResultFlags(mark);
            _ = (adds || op.Shift != ShiftKind.None) && Set(Carry, mark > 0 ? mark + 1 : mark);
            _ = adds && Set(Overflow, mark > 0 ? mark + 2 : mark);
        }
        return Set(op.Rd, mark);
    }

    // These may take longer for some values, so the count must not reach them.
    private bool NoteRarerArithmetic(in ThumbOp op, bool setsFlags)
    {
        var readsRd = op.Kind is OpKind.Bfi or OpKind.Umlal or OpKind.Smlal;
        if(marks[op.Ra] != 0 || (readsRd && marks[op.Rd] != 0))
        {
            return false;
        }
        if(setsFlags)
        {
            SetResultFlags(0);
        }
        // A shift by a register may or may not set C.
        return (!setsFlags || op.Kind != OpKind.ShiftByRegister || marks[Carry] == 0) && Set(op.Rd, 0);
    }

    private bool NoteTest(in RegisterFile r, uint condition, bool holds)
    {
        var (least, any) = (0, 0);
        for(var flags = FlagsOf[(int)condition / 2]; flags != 0; flags &= flags - 1)
        {
            var mark = marks[BitOperations.TrailingZeroCount(flags)];
            (least, any) = (Math.Min(least, mark), any | mark);
        }
        if(any > 0)
        {
            steps[stepCount++] = new Step(
                PlaceOf(Negative, r), PlaceOf(NonZero, r), PlaceOf(Carry, r), PlaceOf(Overflow, r), default, condition,
                holds);
        }
        return least == 0;
    }

    private bool NoteZeroTest(int mark, bool isZero)
    {
        steps[stepCount++] = new Step(0, mark, 0, 0, default, Condition: 0, isZero);
        return mark > 0;
    }

    private bool NoteTransfers(in ThumbOp op, uint address)
    {
        // What is not aligned may reach into a second word. Neither must have to do with the count.
        var isFollowed = address % op.Width == 0 || (op.Kind is OpKind.Load or OpKind.LoadSigned or OpKind.Store
            && address - CortexM3.RamStart < ram.Length - 4 && (op.Kind != OpKind.Store || marks[op.Rd] == 0)
            && NoteUse(address, op.Width));
        for(uint list = op.List; list != 0; list &= list - 1, address += 4)
        {
            isFollowed = isFollowed && Move(op, BitOperations.TrailingZeroCount(list), address);
        }
        return isFollowed && (op.List != 0 || (Move(op, op.Kind > OpKind.StoreMultiple ? ThumbOp.Pc : op.Rd, address)
            && (op.Kind is not (OpKind.LoadDual or OpKind.StoreDual) || Move(op, op.Ra, address + 4))));
    }

    private bool Move(in ThumbOp op, int register, uint address)
    {
        var (offset, stores) = (address - CortexM3.RamStart, op.Kind is >= OpKind.Store and <= OpKind.StoreMultiple);
        if(offset >= ram.Length)
        {
            return !stores && address is < CortexM3.RamStart or >= CortexM3.PeripheralStart && Set(register, 0);
        }
        var index = IndexOf(offset);
        if(!stores)
        {
            var mark = index < words.Count ? words[index].Mark : 0;
            return (mark == 0 || op.Width == 4) && Set(register, mark);
        }
        ref var word = ref Written(offset, index);
        var isWhole = op.Width == 4 || (word.Mark | marks[register]) == 0;
        word.Mark = marks[register];
        return isWhole;
    }

    // Of the word with that byte, or the end of the list.
    private int IndexOf(uint offset)
    {
        var all = CollectionsMarshal.AsSpan(words);
        var index = 0;
        while(index < all.Length && all[index].Offset != (offset & ~3u))
        {
            index++;
        }
        return index;
    }

    private ref Word Written(uint offset, int index)
    {
        if(index == words.Count)
        {
            words.Add(new Word { Offset = offset & ~3u, Before = WordAt(offset & ~3u) });
        }
        ref var word = ref CollectionsMarshal.AsSpan(words)[index];
        word.IsWritten = true;
        return ref word;
    }

    private void SetResultFlags(int mark) => _ = Set(Negative, mark) && Set(NonZero, mark);

    // False for a count in the stack pointer or the PC.
    private bool Set(int register, int mark)
    {
        (marks[register], written) = (mark, written | 1u << register);
        return mark == 0 || register is not (ThumbOp.Sp or ThumbOp.Pc);
    }

    // A value that does not follow this pass's count gets a place as a constant.
    private int PlaceOf(int register, in RegisterFile r)
    {
        if(marks[register] > 0)
        {
            return marks[register];
        }
        Values[used] = r[register];
        return used++;
    }

    private bool Settle(ref int age, int mark, bool isUnchanged)
    {
        var assumed = age;
        age = mark > 0 ? 1 : mark < 0 ? 1 - mark : 0;
        Depth = Math.Max(Depth, age);
        return age == 0 ? isUnchanged : age <= assumed;
    }

    private uint WordAt(uint offset) => Unsafe.As<byte, uint>(ref ram[offset]);

    private readonly int[] marks = new int[Used], ages = new int[Used];
    private readonly List<Word> words = [];
    private readonly Step[] steps = new Step[MaxSteps];
    private RegisterFile before;
    private uint written;
    private int used, stepCount;

    private const int MaxSteps = 40, ValuesPerStep = 6;
    private const uint N = 1u << Negative, Z = 1u << NonZero, C = 1u << Carry, V = 1u << Overflow;

    // What each pair of conditions looks at: EQ, CS, MI, VS, HI, GE and GT.
    private static ReadOnlySpan<uint> FlagsOf => [Z, C, N, V, C | Z, N | V, N | V | Z];

    private struct Word
    {
        public uint Offset, Before;
        public int Mark, Age;
        public bool IsWritten;
    }
}
