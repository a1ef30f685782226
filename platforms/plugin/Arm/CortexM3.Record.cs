using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Makes blocks, by watching the interpreter. So the rules of timing are in ArmPipeline alone.
public partial class CortexM3
{
    // Interprets one instruction or more. Hot code leads to hot code, so it goes on until it meets a compiled block.
    private void Record(Block block)
    {
        for(var i = 0; i < MaxBlocksInARow && block.Code == 0 && pipeline.Free < StopAt; i++)
        {
            var cache = blocks;
            if(cache.IsFull)
            {
                blocks = null;
                return;
            }
            var isWhole = RecordSteps(block, joinsOthers: true);
            if(recorded.Count == 0)
            {
                block.Patience = Block.FirstPatience << Math.Min(++block.Refusals, MaxRefusals);
                block.NativeExit = natives.GetValueOrDefault(block.Start.Pc) is { OnlyUsesBus: true }
                    ? cache.Compiler.Exits.Add(new BlockExit { Kind = BlockExit.Kinds.End })
                    : 0;
                return;
            }
            block = cache.Compiler.Compile(block, recorded);
            if(!isWhole)
            {
                return;
            }
        }
    }

    // False if it has also run an instruction that cannot be compiled.
    private bool RecordSteps(Block block, bool joinsOthers)
    {
        recorded.Clear();
        var (before, cycles) = (block.Start, 0);
        while(recorded.Count < BlockCompiler.MaxSteps && cycles < MaxBlockCycles && pipeline.Free < StopAt)
        {
            var step = (steps[recorded.Count] ??= new Step()).Reset(before);
            if(!RecordStep(step) || (recorded.Count == 0 && block.Depth > MaxAlternatives))
            {
                return false;
            }
            recorded.Add(step);
            (before, cycles) = (step.After, cycles + step.Cycles);
            // A call is followed, which makes a short function's return predictable.
            var isCall = step.Op.Kind == OpKind.Branch && step.Op.Rd == ThumbOp.Lr;
            if(step.Place == Step.Places.Bus || (pc != step.Before.Pc + step.Op.Size && !isCall))
            {
                break;
            }
            // Paths that part at a miss in the flash cache soon meet again. Each pattern of misses would otherwise
            // need code of its own.
            if(joinsOthers && (before.Mode & Situation.Modes.Caches) != 0
                && ((block.Depth > 0 && step.Readings.Count > 0) || blocks.HasCodeAt(before)))
            {
                break;
            }
        }
        return true;
    }

    // Interprets an instruction, and returns whether compiled code could do the same.
    private bool RecordStep(Step step)
    {
        Cycles = pipeline.Free;
        Profile?.Step(pc);
        var (op, began, cache, returns) = (code.At(pc), pipeline.Free, blocks, exceptions.Returns);
        var (floor, span) = (stackFloor, stackSpan);
        (step.Op, step.A, step.B, step.Primask) = (op, r[op.Rn], r[op.Rm] + op.Imm, r[RegisterFile.Primask]);
        (step.Holds, step.Masking) = (Holds(step.Condition), Masking);
        if(step.Holds && op.Width > 0 && op.Kind >= OpKind.Load)
        {
            step.Address = Address(op);
            step.Place = PlaceOf(step);
            step.Wait = step.Place == Step.Places.Bus && itState == 0 ? BitWait.Of(op, pc, code) : default;
        }
        var isPlain = Sp - floor <= span && op.Kind != OpKind.Native;
        vims?.Cache.Log = step.Readings;
        accessedAt = -1;
        Interpret(1, endsAtBranch: false);
        vims?.Cache.Log = null;
        step.Result = r[op.Rd];
        (step.Cycles, step.AccessCycle) = ((int)(pipeline.Free - began), (int)(accessedAt - pipeline.Free));
        isPlain &= Save(out step.After) && (step.Place != Step.Places.None || accessedAt < 0);
        // The last line that was read may be that of the last fetch only by chance.
        step.After.KnowsLastLine &= !step.ReadsTable && (step.Before.KnowsLastLine || step.Readings.Count > 0);
        return isPlain && Sp - floor <= span && pc != entry && exceptions.Returns == returns
            && (accessedAt < 0 || (Cycles == accessedAt && (step.Place >= Step.Places.Rom || step.Misalignment != 0)))
            && blocks == cache && step.After.Mode == step.Before.Mode
            && cache.Compiler.Handles(step) && cache.Image.TryUse(step.Before.Pc - flashStart, op);
    }

    private Step.Places PlaceOf(Step step)
    {
        var (address, reach) = (step.Address, Math.Max(step.Bytes, 4));
        var bank = address & BitBandMask;
        return address - RamStart <= ram.Length - reach ? Step.Places.Ram
            : step.Misalignment != 0 ? Step.Places.None
            : address - flashStart <= flash.Length - reach && !step.IsStore ? Step.Places.Flash
            : Rom.Holds(address) && step.Op.LoadsWord ? Step.Places.Rom
            : bank == RamStart || (vims != null && bank == (flashStart & BitBandMask)) ? Step.Places.None
            : Step.Places.Bus;
    }

    private readonly List<Step> recorded = [];

    // Used again for each block.
    private readonly Step[] steps = new Step[BlockCompiler.MaxSteps];

    private const int MaxBlocksInARow = 8, MaxBlockCycles = 100, MaxAlternatives = 32, MaxRefusals = 16;
}
