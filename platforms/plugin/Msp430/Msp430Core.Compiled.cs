using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Probes;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Runs compiled code, and does for it what it cannot do itself. It never calls out, but returns and is called again.
public unsafe partial class Msp430Core
{
    // Monitor: code is compiled once it has run this often. No result depends on it.
    public int CompileAfter { get; set; } = 40;

    // Monitor: how many of Cycles ran as compiled code.
    public long CompiledCycles { get; private set; }

    // A word register that has just been read will give that value until then, unless Release comes first.
    // Firmware reads a timer's count several times for each time that it changes.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Hold(uint register, uint value, long now, long until)
    {
        if(until - now > ShortestHold)
        {
            (state.HeldRegister, state.HeldValue) = (register, value);
            state.HeldUntil = CycleAt(Math.Min(until, now + Ps.Second));
        }
    }

    public void Release() => state.HeldUntil = 0;

    // Until its module says otherwise, a read of that register gives that value and has no effect. Compiled code then
    // does not ask. It is a byte below Msp430Memory.WordModulesStart, and a word from there on.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Show(uint register, uint value, bool isPlain = true) =>
        state.Shown[register] = isPlain ? value | 1u << 31 : 0;

    // The instruction at the PC is in flash, and the profile knows of it. Runs it, and maybe many more.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void RunFast()
    {
        if((program.Code is { } code && code.Blocks[pc / 2] != 0) || program.CompileIfHot(pc, CompileAfter))
        {
            RunCompiled(program.Code);
        }
        else
        {
            Step(program.At(pc));
        }
    }

    // Compiled code begins no instruction at `limit` or later, and tells of no crossing to one that would.
    // An instruction takes a cycle or more, so the profile's log has room for all of them.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void RunCompiled(Msp430Code code)
    {
        Msp430Exit exit;
        var (began, tellsBeforeWrites) = (Cycles, Profile?.MayWait == false);
        var limit = state.Limit = Math.Min(RunsUntil, Cycles + ProfileCursor.LogLength);
        fixed(ProfileCursor* cursor = &Cursor)
        fixed(Msp430State* shared = &state)
        fixed(byte* lower = Memory.Lower, locks = Locked)
        {
            state.Locks = locks - Msp430Memory.RamStart;
            state.Blocks = code.Blocks;
            state.Loops = code.Loops;
            for(var block = code.Blocks[pc / 2]; ; block = code.Start + state.Site)
            {
                // The arguments arrive in the host's registers that Msp430Compiler names.
                var run = (delegate*<void*, void*, nint, nint, long, void*, uint>)block;
                exit = new Msp430Exit(run(shared, lower - Msp430Memory.LowerStart, 0, 0, Cycles - limit, cursor));
                (Cycles, pc) = (limit + state.Cycles, exit.Pc);
                if(exit.Reason <= Msp430Exit.Reasons.ReadsWord)
                {
                    state.Value = Memory.Read(exit.Register, exit.Bytes);
                }
                else if(exit.Reason <= Msp430Exit.Reasons.WritesWord)
                {
                    if(tellsBeforeWrites)
                    {
                        Profile?.CatchUp();
                    }
                    Guard?.Check(exit.Register, exit.Bytes);
                    Memory.Write(exit.Register, exit.Bytes, state.Value);
                }
                else
                {
                    break;
                }
                if(StopAt < limit || OwnEventAt < limit || MustInterrupt)
                {
                    limit = state.Limit = MustInterrupt ? Cycles : Math.Max(Cycles, RunsUntil);
                }
            }
        }
        Profile?.CatchUp();
        CompiledCycles += Cycles - began;
        switch(exit.Reason)
        {
        case Msp430Exit.Reasons.Arrived when state.Site != 0 && code.Blocks[pc / 2] != 0:
            Assembler.Aim(code.Start + state.Site, code.Blocks[pc / 2]);
            break;
        case Msp430Exit.Reasons.Refused:
        case Msp430Exit.Reasons.OutOfTime when limit == RunsUntil && Cycles < limit && !MustInterrupt:
            Step(program.At(pc));
            break;
        case Msp430Exit.Reasons.Looped:
            SkipPolling(ref code.Loops[pc / 2]);
            break;
        }
    }

    private const long ShortestHold = 2 * Ps.Microsecond;
}
