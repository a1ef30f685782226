using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Lets a loop that waits for a deadline be skipped although it keeps asking a peripheral, as MotePeripheral.AnswerTo
// describes. The question and its answer are then both part of the pass that is followed.
public partial class CortexM3
{
    [MethodImpl(Inline)]
    private bool IsNearAnswer(long now) => now - NearAnswer < bus.AnsweredAt;

    // Whether the same call last came here after another answer, as it does in a loop that keeps asking.
    private bool FollowsEachAnswer(ref BusAccess read)
    {
        var (last, now) = (read.LastCall, read.LastCall = (Sp ^ r[ThumbOp.Lr], (uint)bus.AnsweredAt));
        return last.Caller == now.Caller && now.Answer - last.Answer is > 0 and < LongestAskingPass;
    }

    // The core must stop. If that is for the answer to the pass's own question, the pass takes it in and goes on.
    private bool TryAnswer(ref Alarm answer)
    {
        var (steadyFor, isPlain) = (bus.SteadyFor, true);
        (Cycles, bus.AnswerSteadyFor) = (pipeline.Free, 0);
        bus.MemoryUsed = (address, size) => isPlain &= flow.NoteUse(address, size);
        var hasRung = answer != null && Mote.TryRing(answer);
        (answer, bus.MemoryUsed, bus.SteadyFor) = (null, null, Math.Min(steadyFor, bus.AnswerSteadyFor));
        return hasRung && isPlain && bus.SteadyFor > 0 && pipeline.Free < StopAt;
    }

    // In cycles: how soon after an answer a read of the timer may belong to the same loop, and that loop's length.
    private const int NearAnswer = 500, LongestAskingPass = 4000;
}
