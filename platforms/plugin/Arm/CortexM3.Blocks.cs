using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Probes;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Gives hot code to compiled blocks, and leaves the rest to the interpreter. No result depends on which of the two
// runs an instruction.
public partial class CortexM3
{
    // Starting the compiler costs as much as a short run does, so this waits for the process and the mote to warm up.
    private bool FindBlocks()
    {
        (interpretedByAll, countedTo) = (interpretedByAll + pipeline.Free - countedTo, pipeline.Free);
        if(pipeline.Free < blocksFrom || interpretedByAll < CyclesBeforeCompiler)
        {
            return false;
        }
        var chip = new BlockCache.Chip(
            flashStart, flash.Length, ram.Length, vims != null, registerWaitStates, entry, Profile?.Functions);
        (blocks, functions, last) = (BlockCache.For(chip, flash, [.. natives.Keys]), chip.Functions, null);
        blocksFrom = blocks == null ? long.MaxValue : blocksFrom;
        return blocks != null;
    }

    // Runs until the core must stop, or has to find other blocks.
    [MethodImpl(Hot)]
    private void Dispatch()
    {
        blocks = functions == Profile?.Functions ? blocks : null;
        while(pipeline.Free < StopAt && blocks != null)
        {
            var block = Find();
            if(block is { Code: not 0 } && Sp - stackFloor <= stackSpan)
            {
                block = Run(block);
            }
            if(timerExit != 0)
            {
                SkipTicks();
                continue;
            }
            last = block ?? last;
            if(pipeline.Free >= StopAt || blocks == null)
            {
                break;
            }
            if(block is { NativeExit: not 0 })
            {
                CallNative(block);
                continue;
            }
            StopWatching();
            if(block is { Code: 0 } && --block.Patience < -blocks.Reluctance)
            {
                Record(block);
            }
            else if(block is { Code: not 0 } && NeedsCut(block))
            {
                RecordCut(block);
            }
            else
            {
                Interpret(block is { Code: 0, Refusals: > 0 } ? 1 : int.MaxValue, endsAtBranch: true);
            }
        }
        StopWatching();
    }

    // The block for the present situation, or null where the code is cold or in RAM.
    [MethodImpl(Inline)]
    private Block Find()
    {
        if(pc >= RamStart || !blocks.Warm(pc) || !Save(out var situation))
        {
            return null;
        }
        if(last?.Next is { } next && next.Start.Is(situation))
        {
            return next;
        }
        var block = blocks.At(situation);
        last?.Next = block;
        return block;
    }

    [MethodImpl(Inline)]
    private bool Save(out Situation situation)
    {
        situation = new Situation { Pc = pc, ItState = (byte)itState, Mode = Mode };
        return pipeline.Save(ref situation);
    }

    // Something other than the core's own stores has written to memory.
    private void NoticeWrite(uint address, int size)
    {
        if(address - flashStart < flash.Length)
        {
            code.Forget(address, size);
            blocks = blocks?.Image.AdmitWrite(address - flashStart, size) == true ? blocks : null;
            Yield();
        }
    }

    private Situation.Modes Mode
    {
        [MethodImpl(Inline)]
        get => (vims?.Cache.Mode ?? 0) | (Guard != null ? Situation.Modes.GuardsWrites : 0);
    }

    private BlockCache blocks;
    private FunctionMap functions;
    private long blocksFrom, countedTo;

    // The latest block at which the interpreter took over.
    private Block last;

    private static long interpretedByAll;

    private const int StepsWithoutBlocks = 10_000, CyclesBeforeBlocks = 20_000, CyclesBeforeCompiler = 500_000;
}
