using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Compiles the instructions before a stop that keeps coming at the same place, as a peripheral's answer does in the
// loop that waits for it. The block there does not fit in the time that is left, and would be interpreted.
public unsafe partial class CortexM3
{
    [MethodImpl(Inline)]
    private static Block CutOf(Block block, long left)
    {
        var cut = block.Cut;
        while(cut != null && cut.Left != left)
        {
            cut = cut.Cut;
        }
        return cut;
    }

    // The core is at a compiled block that it could not run.
    [MethodImpl(Inline)]
    private bool NeedsCut(Block block)
    {
        var left = StopAt - pipeline.Free;
        if(left > block.Cycles || CutOf(block, left) != null)
        {
            return false;
        }
        (block.Patience, block.Left) = (left == block.Left ? block.Patience - 1 : StopsBeforeCut, (int)left);
        return block.Patience == 0 && !blocks.IsFull;
    }

    // An interrupt may follow the last instruction. So that is left out if it would tell the profile of the next.
    private void RecordCut(Block block)
    {
        var cache = blocks;
        block.Cut = new Block(block.Start) { Cut = block.Cut, Left = block.Left };
        RecordSteps(block.Cut, joinsOthers: false);
        if(recorded is [.., var end]
            && (end.Place == Step.Places.Bus || functions?.Crosses(end.Before.Pc, end.After.Pc) == true))
        {
            recorded.Remove(end);
        }
        if(recorded.Count > 0)
        {
            cache.Compiler.Compile(block.Cut, recorded, ending: BlockExit.Kinds.Time);
        }
    }

    // Where one of its guards fails, the interpreter goes on: an alternative might run past the stop.
    [MethodImpl(Hot)]
    private void RunCut(Block cut, long now)
    {
        var exits = blocks.Compiler.Exits;
        (context->Limit, context->Time) = (now + cut.Cycles + 1, -cut.Cycles - 1);
        ref var exit = ref exits.All[Enter(exits, blocks.Compiler.Routines, cut.Code)];
        var next = exit.Target ?? exits.AddAlternative(ref exit);
        LeaveBlocks(next.Start, context->Limit + context->Time - exit.Refund);
    }

    private const int StopsBeforeCut = 32;
}
