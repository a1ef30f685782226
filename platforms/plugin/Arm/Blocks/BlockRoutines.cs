using Antmicro.Renode.Peripherals.Motes.Probes;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Arm.Blocks.HostLayout;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;
using static Antmicro.Renode.Peripherals.Motes.X64.Reg;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// The few routines that all of a cache's blocks share.
internal sealed unsafe class BlockRoutines
{
    public BlockRoutines(Assembler asm)
    {
        this.asm = asm;
        Enter = (delegate*<BlockContext*, nint, int>)EmitEnter();
        (Leave, LogWrites) = (EmitLeave(), EmitLogWrites());
        (Fill, FillAndMoveOn) = (EmitFill(movesOn: false), EmitFill(movesOn: true));
        Cross = ProfileCursor.EmitCross(asm, Cursor, Spare, R(ThumbOp.Sp), Limit);
    }

    // Runs the code at the last argument, and returns the number of its exit.
    public readonly delegate*<BlockContext*, nint, int> Enter;

    // To be jumped to, with the number of the exit in RAX.
    public readonly nint Leave;

    // Logs RCX words of RAM from the offset RDX on, as far as the log has room. It keeps RAX.
    public readonly nint LogWrites;

    // The two cases of FlashCache.Fill. The line is in RCX.
    public readonly nint Fill, FillAndMoveOn;

    // As ProfileCursor.EmitCross says.
    public readonly nint Cross;

    // The System V convention has the arguments in RDI and RSI, and RBX, RBP and R12 must be kept.
    private nint EmitEnter()
    {
        var start = asm.Here;
        asm.Push(Context);
        asm.Push(Flash);
        asm.Push(Spare);
        asm.Move(Context, Rdi, 8);
        asm.Move(Rdx, Rsi, 8);
        asm.Move(Registers, RegistersField, 8);
        asm.Move(Tags, TagsField, 8);
        asm.Move(Ram, RamField, 8);
        asm.Move(Flash, FlashField, 8);
        asm.Move(Cycle, TimeField, 8);
        asm.Move(Cursor, CursorField, 8);
        asm.Move(NextWrite, NextWriteField, 8);
        asm.JumpTo(Rdx);
        return start;
    }

    private nint EmitLeave()
    {
        var start = asm.Here;
        asm.Move(TimeField, Cycle, 8);
        asm.Move(NextWriteField, NextWrite, 8);
        asm.Pop(Spare);
        asm.Pop(Flash);
        asm.Pop(Context);
        asm.Return();
        return start;
    }

    private nint EmitLogWrites()
    {
        var start = asm.Here;
        asm.Push(Rax);
        var again = asm.Here;
        asm.LoadAddress(Rax, WriteLogEnd, 8);
        asm.Do(Alu.Cmp, NextWrite, Rax, 8);
        var full = asm.JumpIf(When.Equal);
        asm.Move(At(NextWrite), Rdx);
        asm.Move(Rax, At(Ram, Rdx, 1));
        asm.Move(At(NextWrite, 4), Rax);
        asm.Do(Alu.Add, NextWrite, sizeof(BlockContext.Write), 8);
        asm.Do(Alu.Add, Rdx, 4);
        asm.Do(Alu.Sub, Rcx, 1);
        asm.JumpIf(When.NotEqual, again);
        Assembler.Aim(full, asm.Here);
        asm.Pop(Rax);
        asm.Return();
        return start;
    }

    // RDX is the set, and RAX the way within all sets.
    private nint EmitFill(bool movesOn)
    {
        var start = asm.Here;
        var (filled, way) = (At(Tags, Rdx, 1, FilledOffset), At(Tags, Rax, 2, WaysOffset));
        asm.Move(Rdx, Rcx);
        asm.Do(Alu.And, Rdx, FlashCache.Sets - 1);
        asm.Load(Rax, filled, 1);
        asm.Do(Alu.Cmp, Rax, FlashCache.Ways);
        var full = asm.JumpIf(When.Equal);
        asm.Do(Alu.Add, filled, 1, 1);
        asm.LoadAddress(Rax, At(Rax, Rdx, FlashCache.Ways));
        var chosen = asm.Here;
        asm.Move(way, Rcx, 2);
        asm.Move(Cached(Rcx), 1, 1);
        asm.Do(Alu.Add, Fills, 1);
        if(movesOn)
        {
            EmitNextVictim();
        }
        asm.Return();

        Assembler.Aim(full, asm.Here);
        asm.Move(Rax, Victims);
        asm.Do(Alu.And, Rax, FlashCache.Ways - 1);
        asm.LoadAddress(Rax, At(Rax, Rdx, FlashCache.Ways));
        asm.Load(Rdx, way, 2);
        asm.Move(Cached(Rdx), 0, 1);
        asm.Jump(chosen);
        return start;
    }

    private void EmitNextVictim()
    {
        asm.Move(Rax, Victims);
        asm.Test(Rax, FlashCache.VictimTaps);
        asm.SetIf(When.OddParity, Rcx);
        asm.LoadAddress(Rax, At(Rcx, Rax, 2));
        asm.Load(Rax, Rax, 1);
        asm.Move(Victims, Rax);
    }

    private readonly Assembler asm;
}
