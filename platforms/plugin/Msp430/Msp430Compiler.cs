using Antmicro.Renode.Peripherals.Motes.Probes;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Exit;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Turns the much-used code of an Msp430Program into x86-64, a block at a time. A block ends at a jump, at an access
// to a module, or where another function begins. It counts all of its cycles first, and runs only if they fit.
// Between two instructions all state is in Msp430State, so the code can leave before any that it cannot do.
// This file has the blocks and the ways out of them. The other parts have the operands, the operations and the jumps.
internal sealed unsafe partial class Msp430Compiler(Msp430Program program)
{
    // Compiles the block at that address, and the first few that it runs on into.
    public void Compile(uint address)
    {
        for(var left = MaxBlocks - 1; Block(ref address); left--)
        {
            if(left == 0 || code.Blocks[address / 2] != 0)
            {
                Link(x.Jump(), address);
                break;
            }
        }
        foreach(var stub in stubs)
        {
            Assembler.Aim(stub.Site, x.Here);
            if(stub.Unspent != 0)
            {
                x.Do(Alu.Sub, Cycles, stub.Unspent, 8);
            }
            Leave(stub.Exit, stub.Exit.Reason == Reasons.Arrived ? stub.Site : 0);
        }
        stubs.Clear();
    }

    // Returns whether it runs on, and leaves `address` at the block that it then comes to.
    private bool Block(ref uint address)
    {
        code.Blocks[address / 2] = x.Here;
        var count = Gather(address);
        if(count == 0)
        {
            // The block before may have used up the time.
            x.Test(Cycles, Cycles, 8);
            LeaveIf(When.NotNegative, new(Reasons.OutOfTime, address), 0);
            Leave(new(Reasons.Refused, address));
            return false;
        }
        x.Do(Alu.Add, Cycles, unspent, 8);
        it = block[count - 1];
        x.Do(Alu.Cmp, Cycles, MustEndInTime ? 0 : CyclesOf(it), 8);
        LeaveIf(When.GreaterOrEqual, new(Reasons.OutOfTime, address), unspent);
        for(var i = 0; i < count; i++)
        {
            (it, wanted) = (block[i], WantedAfter(i, count));
            Instruction();
            unspent -= CyclesOf(it);
        }
        address = it.Next;
        if(!it.FallsThrough || it.Op == Msp430Op.Call)
        {
            return false;
        }
        if(it.Form is Msp430Form.ReadModule or Msp430Form.WriteModule && Crosses(address))
        {
            // An interrupt may come first.
            Leave(new(Reasons.Arrived, address), 0);
            return false;
        }
        TellIfCrossing(address);
        return true;
    }

    // The last instruction of a block has only to begin in time, unless it counts on the next one to follow at once.
    private bool MustEndInTime => it.Form is Msp430Form.EnableInterrupts or Msp430Form.RestoreInterrupts
        or Msp430Form.Branch or Msp430Form.Call
        || Crosses(it.Next) || (it.Form == Msp430Form.Jump && Crosses(Destination));

    // Fills `block`, and adds up its cycles.
    private int Gather(uint address)
    {
        var count = 0;
        for(unspent = 0; count < block.Length && (count == 0 || code.Blocks[address / 2] == 0); address = it.Next)
        {
            it = program.At(address);
            it.Form = Msp430Forms.Of(it, program.Layout.RamSize);
            if(it.Form == Msp430Form.General || !LeadsToFlash())
            {
                break;
            }
            block[count++] = it;
            unspent += CyclesOf(it);
            if(it.Form is Msp430Form.ReadModule or Msp430Form.WriteModule or >= Msp430Form.Jump || Crosses(it.Next))
            {
                break;
            }
        }
        return count;
    }

    private void Instruction()
    {
        switch(it.Form)
        {
        case Msp430Form.Operate: Operate(); break;
        case Msp430Form.MoveStack: MoveStack(); break;
        case Msp430Form.ReadModule or Msp430Form.WriteModule: OperateOnModule(); break;
        case Msp430Form.SetCarry: x.Move(Carry, 1, 1); break;
        case Msp430Form.ClearCarry: x.Move(Carry, 0, 1); break;
        case Msp430Form.DisableInterrupts: x.Do(Alu.And, Field(Msp430State.ModeAt), ~Msp430Core.GIE); break;
        case Msp430Form.EnableInterrupts or Msp430Form.RestoreInterrupts: EnableInterrupts(); break;
        case Msp430Form.Push or Msp430Form.PushMany: Push(); break;
        case Msp430Form.PopMany: PopMany(); break;
        case Msp430Form.Jump: Jump(); break;
        case Msp430Form.Branch or Msp430Form.Call: BranchOrCall(); break;
        }
    }

    // Which of the flags that an instruction sets may be looked at before another sets them again.
    private Flags WantedAfter(int index, int count)
    {
        while(++index < count)
        {
            var later = block[index];
            if(!CannotLeave(later) || later.Source.Is(Msp430Core.SR))
            {
                break;
            }
            if(later.Op is not (Msp430Op.Mov or Msp430Op.Bic or Msp430Op.Bis or Msp430Op.Swpb))
            {
                return later.Op is Msp430Op.Addc or Msp430Op.Subc or Msp430Op.Rrc ? Flags.Carry : Flags.None;
            }
        }
        return Flags.All;
    }

    private static bool CannotLeave(in Msp430Instruction it) => it.Form == Msp430Form.Operate && !it.Target.InMemory
        && (!it.Source.InMemory || it.Source.Mode == Msp430Mode.Absolute);

    private int CyclesOf(in Msp430Instruction it) =>
        it.Cycles + (it.Form == Msp430Form.Operate ? (it.Count - 1) * program.Timing.Repetition(it) : 0);

    // Leaves the instruction, of which nothing must be done yet, to the interpreter.
    private void RefuseIf(When condition) => LeaveIf(condition, new(Reasons.Refused, it.Address), unspent);

    private void LeaveIf(When condition, Msp430Exit exit, int cycles) =>
        stubs.Add(new Stub(x.JumpIf(condition), exit, cycles));

    private void Leave(Msp430Exit exit, nint site = 0)
    {
        if(exit.Reason == Reasons.Arrived)
        {
            x.Move(Field(Msp430State.SiteAt), site == 0 ? 0 : (int)(site - code.Start));
        }
        x.Move(Reg.Rax, exit.Bits);
        x.Move(Field(Msp430State.CyclesAt), Cycles, 8);
        x.Return();
    }

    private static Operand Field(int offset) => At(State, offset);

    private readonly Msp430Code code = program.Code;
    private readonly Assembler x = program.Code.Assembler;
    private readonly nint cross = ProfileCursor.EmitCross(
        program.Code.Assembler, Cursor, spare: SourceAddress, Register(Msp430Core.SP), Field(Msp430State.LimitAt));
    private readonly Msp430Instruction[] block = new Msp430Instruction[MaxInstructions];
    private readonly List<Stub> stubs = [];

    // The instruction that is being compiled, and the cycles of its block from it on.
    private Msp430Instruction it;
    private Flags wanted;
    private int unspent;

    private const int MaxInstructions = 32, MaxBlocks = 6;

    // Where the host passes the first two arguments and the last two. The other registers that it need not keep
    // are scratch. Memory is where address 0 would be, and Cycles are counted from the limit.
    private const Reg State = Reg.Rdi, Memory = Reg.Rsi, Cycles = Reg.R8, Cursor = Reg.R9;

    private enum Flags { None, Carry, All }

    // A way out that is rarely taken, and so goes after the blocks.
    private sealed record Stub(nint Site, Msp430Exit Exit, int Unspent);
}
