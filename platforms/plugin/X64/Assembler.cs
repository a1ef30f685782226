using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;

namespace Antmicro.Renode.Peripherals.Motes.X64;

// Writes x86-64 instructions from `start` up to `end`. It knows only those that every such processor has.
// Targets come first, and sizes are in bytes. Of the registers, only RAX, RCX and RDX may be used as bytes.
internal sealed unsafe class Assembler(nint start, nint end)
{
    public void Move(Operand target, Operand source, int size = 4)
    {
        if(source.Kind == Kinds.Constant && target.Kind == Kinds.Register && size == 4)
        {
            WithRegister(0xB8, target.Base);
            Put(source.Value, 4);
        }
        else if(source.Kind == Kinds.Constant)
        {
            Encode(size == 1 ? 0xC6 : 0xC7, 0, target, size);
            Put(source.Value, Math.Min(size, 4));
        }
        else
        {
            Between(0x88, target, source, size);
        }
    }

    // Widens a source of 1, 2 or 4 bytes to 4.
    public void Load(Reg target, Operand source, int size, bool signed = false) =>
        Encode(size == 4 ? 0x8B : (signed ? 0x0FBD : 0x0FB5) + size, (int)target, source, 4);

    // Widens a signed source of 4 bytes to 8.
    public void LoadLong(Reg target, Operand source) => Encode(0x63, (int)target, source, 8);

    public void LoadAddress(Reg target, Operand source, int size = 4) => Encode(0x8D, (int)target, source, size);

    public void MoveIf(When condition, Reg target, Operand source) =>
        Encode(0x0F40 + (int)condition, (int)target, source, 4);

    public void SetIf(When condition, Operand target) => Encode(0x0F90 + (int)condition, 0, target, 1);

    public void SwapBytes(Reg register)
    {
        Put(0x0F);
        Put(0xC8 + (int)register);
    }

    public void Do(Alu operation, Operand target, Operand source, int size = 4)
    {
        FlagChanges++;
        if(source.Kind != Kinds.Constant)
        {
            Between(8 * (int)operation, target, source, size);
            return;
        }
        var isShort = size == 1 || source.Value == (sbyte)source.Value;
        Encode(size == 1 ? 0x80 : isShort ? 0x83 : 0x81, (int)operation, target, size);
        Put(source.Value, isShort ? 1 : Math.Min(size, 4));
    }

    // `count` is a constant or RCX.
    public void Do(Shifts operation, Operand target, Operand count, int size = 4)
    {
        FlagChanges++;
        Encode(count.Kind == Kinds.Constant ? 0xC1 : 0xD3, (int)operation, target, size);
        Put(count.Value, count.Kind == Kinds.Constant ? 1 : 0);
    }

    public void Do(Unary operation, Operand operand)
    {
        FlagChanges++;
        Encode(0xF7, (int)operation, operand, 4);
    }

    public void Test(Operand first, Operand second, int size = 4)
    {
        FlagChanges++;
        var isConstant = second.Kind == Kinds.Constant;
        Encode(isConstant ? 0xF7 : 0x85, isConstant ? 0 : (int)second.Base, first, size);
        Put(second.Value, isConstant ? 4 : 0);
    }

    public void Multiply(Reg target, Operand source)
    {
        FlagChanges++;
        Encode(0x0FAF, (int)target, source, 4);
    }

    // For a source of zero it sets Equal, and the target is undefined.
    public void HighestBit(Reg target, Operand source)
    {
        FlagChanges++;
        Encode(0x0FBD, (int)target, source, 4);
    }

    public void InvertCarry()
    {
        FlagChanges++;
        Put(0xF5);
    }

    public void Push(Reg register) => WithRegister(0x50, register);

    public void Pop(Reg register) => WithRegister(0x58, register);

    // Jumps return their site, for Aim.
    public nint Jump(nint target = 0) => Relative(0xE9, target);

    public nint JumpIf(When condition, nint target = 0)
    {
        Put(0x0F);
        return Relative(0x80 + (int)condition, target);
    }

    public void JumpTo(Reg register) => Encode(0xFF, 4, register, 4);

    public void Call(nint target)
    {
        FlagChanges++;
        Relative(0xE8, target);
    }

    public void Return() => Put(0xC3);

    // Takes back the jump at `site`, if it is unconditional and the last instruction, so that the code runs on.
    public bool TryRunOn(nint site)
    {
        var isLast = site == Here && ((byte*)site)[-JumpBytes] == 0xE9;
        Here -= isLast ? JumpBytes : 0;
        return isLast;
    }

    public static void Aim(nint site, nint target) => ((int*)site)[-1] = (int)(target - site);

    public nint Here { get; private set; } = start;

    public nint Room => end - Here;

    // While this stays the same, so do the host's flags.
    public int FlagChanges { get; private set; }

    private nint Relative(int opcode, nint target)
    {
        Put(opcode);
        Put((int)(target - Here - 4), 4);
        return Here;
    }

    private void WithRegister(int opcode, Reg register)
    {
        Put(Rex | RexB, register >= Reg.R8 ? 1 : 0);
        Put(opcode + ((int)register & 7));
    }

    // Bit 0 of such an opcode says that it is wider than a byte, and bit 1 that the register is the target.
    private void Between(int opcode, Operand target, Operand source, int size)
    {
        var (register, other, direction) = source.Kind == Kinds.Register ? (source, target, 0) : (target, source, 2);
        Encode(opcode + direction + (size == 1 ? 0 : 1), (int)register.Base, other, size);
    }

    // Prefixes, the opcode, ModR/M, SIB and the displacement (Intel's Software Developer's Manual, volume 2, 2.1).
    private void Encode(int opcode, int register, Operand other, int size)
    {
        var (start, index) = ((int)other.Base, (int)other.Index);
        var extensions = (size == 8 ? RexW : 0) | register >> 3 << 2 | index >> 3 << 1 | start >> 3;
        Put(0x66, size == 2 ? 1 : 0);
        Put(Rex | extensions, extensions != 0 ? 1 : 0);
        Put(opcode >> 8, opcode > 0xFF ? 1 : 0);
        Put(opcode);
        if(other.Kind == Kinds.Register)
        {
            Put(0xC0 | (register & 7) << 3 | start & 7);
            return;
        }
        var isShort = other.Value == (sbyte)other.Value;
        var isIndexed = other.Index != Reg.Rsp || other.Base == Reg.R12;
        Put((isShort ? 0x40 : 0x80) | (register & 7) << 3 | (isIndexed ? 4 : start & 7));
        Put(other.Shift << 6 | (index & 7) << 3 | start & 7, isIndexed ? 1 : 0);
        Put(other.Value, isShort ? 1 : 4);
    }

    // The low bytes of `value`, of which there may be none.
    private void Put(int value, int bytes = 1)
    {
        if(Room < sizeof(int))
        {
            throw new InvalidOperationException("There is no room for more code.");
        }
        *(int*)Here = value;
        Here += bytes;
    }

    private const int Rex = 0x40, RexW = 8, RexB = 1, JumpBytes = 5;
}
