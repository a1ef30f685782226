using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Probes;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Runs compiled blocks, and does what they return for. Meanwhile `pc`, `itState` and the pipeline are out of date.
public unsafe partial class CortexM3
{
    // Monitor: how many of its cycles have passed in compiled code, skipped loops included.
    public long CompiledCycles { get; private set; }

    // Goes from block to block. Returns the one that it could not run, or null if the core is at none.
    [MethodImpl(Hot)]
    private Block Run(Block block)
    {
        var began = Cycles = pipeline.Free;
        Profile?.Step(pc, Sp, began);
        ref var cacheState = ref vims == null ? ref Unsafe.NullRef<FlashCache.State>() : ref vims.Cache.Tags;
        fixed(ProfileCursor* cursor = &Cursor)
        fixed(byte* ramBytes = ram, flashBytes = flash, locks = locked)
        fixed(FlashCache.State* tags = &cacheState)
        fixed(RegisterFile* registers = &r)
        {
            context->Ram = ramBytes;
            context->Flash = flashBytes;
            context->Locks = locks;
            context->Tags = tags;
            context->Registers = registers;
            context->Cursor = cursor;
            Describe();
            ReleaseHeld();
            block = RunPinned(block, began);
        }
        CompiledCycles += pipeline.Free - began;
        return block;
    }

    [MethodImpl(Inline)]
    private Block RunPinned(Block block, long now)
    {
        var (exits, routines) = (blocks.Compiler.Exits, blocks.Compiler.Routines);
        while(block.Code != 0 && now + block.Cycles < StopAt)
        {
            var span = polls.StopsAtEveryBlock ? block.Cycles + 1 : BlockContext.MaxCycles;
            var limit = Math.Min(StopAt, now + span);
            (context->Limit, context->Time) = (limit, now - limit + block.Refund);
            var number = Enter(exits, routines, block.Code);
            ref var exit = ref exits.All[Math.Abs(number)];
            now = context->Limit + context->Time - exit.Refund;
            block = exit.Target ?? exits.AddAlternative(ref exit);
            if(exit.Kind >= BlockExit.Kinds.Bus)
            {
                ref var access = ref exits.Accesses[exit.Detail];
                var isDone = number < 0;
                now += isDone || access.Op.Kind == OpKind.Store ? 0 : Pass(number, ref exit, now + access.Cycle, now);
                if(!GoesOn(isDone || AccessForBlock(number, ref access, block, now), block, now + access.Cycle, now))
                {
                    return null;
                }
            }
            else if(exit.Kind == BlockExit.Kinds.Time)
            {
                now += Pass(number, ref exit, now, now);
            }
            else if(block.Code != 0)
            {
                BlockCompiler.Link(exit);
            }
        }
        if(CutOf(block, StopAt - now) is { Code: not 0 } cut)
        {
            RunCut(cut, now);
            return null;
        }
        LeaveBlocks(block.Start, now);
        return block;
    }

    [MethodImpl(Inline)]
    private void LeaveBlocks(in Situation situation, long now)
    {
        Restore(situation, now);
        if(situation.KnowsLastLine)
        {
            vims.Cache.LastLine = FlashCache.LastFetched(situation);
        }
    }

    // Runs compiled code, and does the reads for it that have nothing to do with a loop. Returns the number of the
    // exit that needs more. It is negative if that is a read which has been done.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private int Enter(BlockExits exits, BlockRoutines routines, nint code)
    {
        while(true)
        {
            var number = routines.Enter(context, code);
            Profile?.CatchUp();
            ref var exit = ref exits.All[number];
            if(exit.Kind != BlockExit.Kinds.Read || context->Address == lastRead || polls.Station != 0)
            {
                return number;
            }
            ref var access = ref exits.Accesses[exit.Detail];
            var now = context->Limit + context->Time - exit.Refund;
            if(MayMeetTimer(access, now) || !exit.Station.Waits())
            {
                return number;
            }
            (pc, Cycles) = (access.Pc, now + access.Cycle);
            r[access.Op.Rd] = ReadAndHold(context->Address, access.Op.Width);
            code = exit.Target.Code;
            if(Cycles != now + access.Cycle || now >= StopAt || !isDescribed || code == 0)
            {
                return -number;
            }
            var limit = Math.Min(StopAt, now + BlockContext.MaxCycles);
            (context->Limit, context->Time) = (limit, now - limit);
        }
    }

    // After an access at cycle `at`. If blocks cannot just go on, it brings the core up to date.
    [MethodImpl(Inline)]
    private bool GoesOn(bool may, Block next, long at, long now)
    {
        if(!isDescribed)
        {
            Describe();
        }
        if(Cycles == at && now < StopAt && may)
        {
            return true;
        }
        Restore(next.Start, now);
        if(Cycles != at)
        {
            pipeline.HoldAfterwards(Cycles - at);
        }
        return false;
    }

    // What an access to a register may change.
    [MethodImpl(Hot)]
    private void Describe()
    {
        (context->StackFloor, context->StackSpan, context->Masking) = (stackFloor, stackSpan, Masking);
        isDescribed = true;
    }

    [MethodImpl(Inline)]
    private void Restore(in Situation situation, long now)
    {
        (pc, itState) = (situation.Pc, situation.ItState);
        pipeline.Restore(situation, now);
    }

    private readonly BlockContext* context = BlockContext.Shared;

    // Whether BlockContext has what Describe would give it.
    private bool isDescribed;
}
