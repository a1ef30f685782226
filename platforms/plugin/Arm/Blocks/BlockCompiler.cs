using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Arm.Blocks.HostLayout;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;
using static Antmicro.Renode.Peripherals.Motes.X64.Reg;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Turns recorded steps into the host's code. It writes x86-64 itself, since a protocol stack has thousands of warm
// blocks, and .NET would spend longer on compiling them than most runs take.
// Each step first passes all its guards, and only then changes anything. This file has the frame of a block, its
// conditions and its branches. The other parts have arithmetic, memory and the flash cache.
internal sealed partial class BlockCompiler
{
    // Exits and other rare code go to the second half of the memory, so that the rest is dense.
    public BlockCompiler(BlockCache cache, BlockCache.Chip chip, CodeMemory memory)
    {
        (this.cache, this.chip, this.memory) = (cache, chip, memory);
        var middle = memory.Start + memory.Size / 2;
        (asm, aside) = (new Assembler(memory.Start, middle), new Assembler(middle, memory.Start + memory.Size));
        Routines = new BlockRoutines(aside);
    }

    // Whether there is code for that step.
    public bool Handles(Step candidate) => HandlesReadings(candidate) && (!candidate.Holds || candidate.Op.Kind switch
    {
        >= OpKind.Add and <= OpKind.Sdiv => HandlesArithmetic(candidate),
        >= OpKind.Load and <= OpKind.StoreMultiple or OpKind.LoadPc or OpKind.TableBranch => HandlesAccess(candidate),
        >= OpKind.Branch and <= OpKind.Cbnz or OpKind.It or OpKind.Nop or OpKind.Isb or OpKind.Barrier => true,
        OpKind.Cps or OpKind.Mrs or OpKind.Msr when candidate.Masking == Masking.Other => false,
        OpKind.Cps => (candidate.Op.Imm & CortexM3.CpsF) == 0,
        OpKind.Mrs or OpKind.Msr =>
            candidate.Op.Imm == (uint)CortexM3.Special.PRIMASK && candidate.Op.Rd != ThumbOp.Sp,
        _ => false,
    });

    // Returns the block that follows it. An `ending` of the kind Time is never linked to that.
    public Block Compile(Block block, List<Step> steps, BlockExit.Kinds ending = BlockExit.Kinds.End)
    {
        foreach(var each in steps)
        {
            block.Cycles += each.Cycles;
        }
        if(Exits.Latest is { Kind: BlockExit.Kinds.End } end && end.Target == block)
        {
            asm.TryRunOn(end.Site);
        }
        (block.Code, left, flagsFrom) = (asm.Here, block.Cycles, FlagSource.None);
        (knowsLastLine, BlockCount) = (block.Start.KnowsLastLine, BlockCount + 1);
        cachedLines.Clear();
        asm.Do(Alu.Add, Cycle, block.Cycles - block.Refund, 8);
        Leave(asm.JumpIf(When.NotNegative), new() { Kind = BlockExit.Kinds.Time, Target = block });
        foreach(var each in steps)
        {
            (step, op, depth) = (each, each.Op, each == steps[0] ? block.Depth + 1 : 1);
            Instruction(knowsCondition: each == steps[0] && block.KnowsCondition);
            left -= each.Cycles;
        }
        var next = cache.At(step.After);
        if(step.Place != Step.Places.Bus || ReachBus(next))
        {
            Leave(asm.Jump(), new() { Kind = ending, Target = next });
        }
        return next;
    }

    // From now on that exit leads straight to its target, which has code.
    public static void Link(in BlockExit exit) => Assembler.Aim(exit.Site, exit.Target.Code);

    public BlockRoutines Routines { get; }

    public int BlockCount { get; private set; }

    public BlockExits Exits { get; } = new();

    public bool IsFull => Math.Min(asm.Room, aside.Room) < MaxSteps * MaxStepBytes;

    public const int MaxSteps = 40;

    private void Instruction(bool knowsCondition)
    {
        if(step.Condition < ThumbOp.Always && !knowsCondition)
        {
            var holds = Evaluate(step.Condition);
            Require(step.Holds ? holds : Opposite(holds), testsCondition: true);
        }
        GuardReadings();
        if(op.Kind is >= OpKind.Branch and <= OpKind.AddPc && op.Rm != ThumbOp.Zero)
        {
            // Even one that is not taken may fetch its target.
            Require(R(op.Rm), When.Equal, step.B - op.Imm);
        }
        if(step.Holds)
        {
            Perform();
        }
        ApplyReadings();
        if(chip.Functions?.Crosses(step.Before.Pc, step.After.Pc) == true)
        {
            TellProfile();
        }
    }

    private void Perform()
    {
        switch(op.Kind)
        {
        case >= OpKind.Add and <= OpKind.Sdiv:
            Arithmetic();
            break;
        case >= OpKind.Load and <= OpKind.StoreMultiple or OpKind.LoadPc or OpKind.TableBranch:
            Access();
            break;
        case OpKind.Branch or OpKind.BranchExchange when op.Rd == ThumbOp.Lr:
            asm.Move(R(ThumbOp.Lr), step.Before.Pc + op.Size | 1);
            break;
        case OpKind.Cbz or OpKind.Cbnz:
            Require(R(op.Rn), step.A == 0 ? When.Equal : When.NotEqual, 0);
            break;
        case OpKind.Mrs:
            Require(MaskingField, When.NotEqual, (int)Masking.Other, size: 1);
            asm.Move(Rax, R(RegisterFile.Primask));
            asm.Move(R(op.Rd), Rax);
            break;
        case OpKind.Cps when (op.Imm & CortexM3.CpsI) != 0:
            SetPrimask(op.Imm >> 4 & 1);
            break;
        case OpKind.Msr:
            RequireBits(op.Rn, 1, step.A);
            SetPrimask(step.A & 1);
            break;
        }
    }

    // Setting it takes a cycle more if that masks more than before.
    private void SetPrimask(uint value)
    {
        Require(MaskingField, value != 0 ? When.Equal : When.NotEqual, value != 0 ? (int)step.Masking : 0, size: 1);
        if(value != 0 && step.Masking == Masking.MasksMore)
        {
            Require(R(RegisterFile.Primask), When.Equal, step.Primask);
        }
        asm.Move(R(RegisterFile.Primask), value);
    }

    // Sets the host's flags, unless they are still those of the instruction that set the core's.
    private When Evaluate(uint condition)
    {
        var pair = (Conditions)(condition / 2);
        var isInHost = asm.FlagChanges == flagsAt && flagsFrom switch
        {
            FlagSource.Subtraction => true,
            FlagSource.Addition => pair is not (Conditions.CS or Conditions.HI),
            FlagSource.Result => pair is Conditions.EQ or Conditions.MI,
            _ => false,
        };
        var holds = isInHost ? AfterSubtraction[(int)pair] : EvaluateStored(pair);
        return condition % 2 == 0 ? holds : Opposite(holds);
    }

    private When EvaluateStored(Conditions pair)
    {
        switch(pair)
        {
        case Conditions.EQ or Conditions.MI:
            asm.Do(Alu.Cmp, R(pair == Conditions.EQ ? RegisterFile.NonZero : RegisterFile.Negative), 0);
            return AfterSubtraction[(int)pair];
        case Conditions.CS or Conditions.VS:
            asm.Do(Alu.Cmp, R(pair == Conditions.CS ? RegisterFile.Carry : RegisterFile.Overflow), 0, 1);
            return When.NotEqual;
        case Conditions.HI:
            asm.Load(Rax, R(RegisterFile.Carry), 1);
            asm.Do(Unary.Neg, Rax);
            break;
        default:
            asm.Move(Rax, R(RegisterFile.Negative));
            asm.Do(Shifts.Shr, Rax, 31);
            asm.Do(Alu.Xor, Rax, R(RegisterFile.Overflow), 1);
            if(pair == Conditions.GE)
            {
                return When.Equal;
            }
            asm.Do(Alu.Sub, Rax, 1);
            break;
        }
        // RAX is all ones if the rest of the condition holds, and otherwise zero.
        asm.Test(R(RegisterFile.NonZero), Rax);
        return When.NotEqual;
    }

    // A block runs only if it ends before the core must stop, so the instruction after it is sure to be the next.
    private void TellProfile()
    {
        asm.Move(Rax, step.After.Pc);
        asm.LoadAddress(Rdx, At(Cycle, step.Cycles - left), 8);
        asm.Call(Routines.Cross);
    }

    // The stack pointer is about to get the value in `register`, which this spoils.
    private void RequireInStackWindow(Reg register)
    {
        asm.Do(Alu.Sub, register, StackFloor);
        Require(register, When.BelowOrEqual, StackSpan);
    }

    private void Require(Operand first, When relation, Operand second, int size = 4)
    {
        asm.Do(Alu.Cmp, first, second, size);
        Require(relation);
    }

    private void Require(When condition, bool testsCondition = false) => Leave(asm.JumpIf(Opposite(condition)), new()
    {
        Kind = BlockExit.Kinds.Guard, Detail = Exits.Add(step.Before), Depth = (byte)depth,
        TestsCondition = testsCondition,
    });

    private void Leave(nint site, BlockExit exit)
    {
        (exit.Site, exit.Refund) = (site, (short)left);
        Assembler.Aim(site, aside.Here);
        aside.Move(Rax, Exits.Add(exit));
        aside.Jump(Routines.Leave);
    }

    private readonly BlockCache cache;
    private readonly BlockCache.Chip chip;
    private readonly Assembler asm, aside;

    // Held so that it is not freed.
    private readonly CodeMemory memory;

    // The step that is being compiled, the Depth of its alternatives, and the block's cycles from its start on.
    private Step step;
    private ThumbOp op;
    private int depth, left;

    // What last set the core's flags, and the assembler's FlagChanges then.
    private FlagSource flagsFrom;
    private int flagsAt;

    private static readonly When[] AfterSubtraction =
        [When.Equal, When.AboveOrEqual, When.Negative, When.Overflow, When.Above, When.GreaterOrEqual, When.Greater];

    private const int MaxStepBytes = 2048;

    // Arm's conditions come in pairs, of which the second is the opposite of the first.
    private enum Conditions { EQ, CS, MI, VS, HI, GE, GT }

    private enum FlagSource { None, Result, Addition, Subtraction }
}
