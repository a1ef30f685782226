using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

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
        fixed(byte* ramBytes = ram, flashBytes = flash, locks = locked)
        fixed(FlashCache.State* tags = &cacheState)
        fixed(RegisterFile* registers = &r)
        {
            var context = BlockContext.Shared;
            context->Ram = ramBytes;
            context->Flash = flashBytes;
            context->Locks = locks;
            context->Tags = tags;
            context->Cursor = Profile == null ? null : Profile.Cursor;
            Describe();
            ForgetSteady();
            block = RunPinned(block, registers, began);
        }
        CompiledCycles += pipeline.Free - began;
        return block;
    }

    [MethodImpl(Inline)]
    private Block RunPinned(Block block, RegisterFile* registers, long now)
    {
        var compiler = blocks.Compiler;
        while(block.Code != 0 && now + block.Cycles < StopAt)
        {
            var number = Enter(compiler, block, registers, ref now);
            ref var exit = ref compiler.Exits[number];
            now -= exit.Refund;
            block = exit.Target ?? exit.AddAlternative();
            if(exit.Kind == BlockExit.Kinds.Bus)
            {
                now += exit.Op.Kind == OpKind.Store ? 0 : Pass(number, ref exit, now + exit.AccessCycle, now);
                if(!TryAccessBus(number, ref exit, now))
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
        Restore(block.Start, now);
        if(block.Start.KnowsLastLine)
        {
            vims.Cache.LastLine = FlashCache.LastFetched(block.Start);
        }
        return block;
    }

    // Runs compiled code from that block, which must fit in the time that is left. Returns the number of its exit.
    [MethodImpl(Inline)]
    private int Enter(BlockCompiler compiler, Block block, RegisterFile* registers, ref long now)
    {
        if(now + block.Cycles >= steadyUntil)
        {
            ForgetSteady();
        }
        var span = polls.StopsAtEveryBlock ? block.Cycles + 1 : BlockContext.MaxCycles;
        var limit = Math.Min(Math.Min(StopAt, steadyUntil), now + span);
        var context = BlockContext.Shared;
        (context->Limit, context->Time) = (limit, now - limit + block.Refund);
        var number = compiler.Routines.Enter(registers, context, block.Code);
        Profile?.CatchUp();
        now = limit + context->Time;
        return number;
    }

    // Does the load or store that ends at `now`. If blocks cannot just go on after it, it brings the core up to date.
    [MethodImpl(Inline)]
    private bool TryAccessBus(int number, ref BlockExit exit, long now)
    {
        ref readonly var op = ref exit.Op;
        var (at, address, goesOn) = (now + exit.AccessCycle, Address(op), true);
        (pc, Cycles, pipeline.Free) = (exit.Pc, at, at + 1);
        if(op.Kind == OpKind.Store)
        {
            ForgetSteady();
            AccessBus(address, op.Width, r[op.Rd] & Mask(op.Width));
            r[op.Base] = r[op.Rn] + (uint)op.Step;
            goesOn = Mode == exit.Target.Start.Mode;
        }
        else
        {
            var value = ReadRegister(op, address);
            if(polls.Station == number && exit.Wait.GoesRoundWith(value))
            {
                bus.WatchOnly(address, exit.Wait.Bits);
            }
            r[op.Base] = r[op.Rn] + (uint)op.Step;
            r[op.Rd] = op.Kind == OpKind.Load ? value : (uint)(op.Width == 1 ? (sbyte)value : (short)value);
            goesOn = Cycles != at || !MeetsTimer(number, ref exit, address);
        }
        if(!isDescribed)
        {
            Describe();
        }
        if(Cycles == at && now < StopAt && goesOn)
        {
            return true;
        }
        Restore(exit.Target.Start, now);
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
        var context = BlockContext.Shared;
        (context->StackFloor, context->StackSpan, context->Masking) = (stackFloor, stackSpan, Masking);
        isDescribed = true;
    }

    [MethodImpl(Inline)]
    private void Restore(in Situation situation, long now)
    {
        (pc, itState) = (situation.Pc, situation.ItState);
        pipeline.Restore(situation, now);
    }

    // Whether BlockContext has what Describe would give it.
    private bool isDescribed;
}
