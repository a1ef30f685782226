using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Charges the passes of a loop that a core skips, exactly as if they had run.
public sealed unsafe partial class FunctionProfile
{
    // The core is at the head of a loop, and its Cycles are up to date. One pass is to run as usual.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void BeginPass()
    {
        (isInPass, Cursor->Logs, isPassRepeatable, noted) = (true, true, true, 0);
        (passBegan, originAtPass, insideAtPass) = (core.Cycles, OriginAfter(*Cursor->Latest), Inside);
    }

    // No passes are to be skipped after all.
    public void DropPass() => isInPass = false;

    // The core is back at the head, and has told of it only if it had done so at BeginPass. Charges that many more
    // passes like the last; the core then adds their cycles. If it returns false it has not, and none may be skipped.
    public bool RepeatPass(long passes)
    {
        var isSame = isInPass && isPassRepeatable
            && OriginAfter(*Cursor->Latest) == originAtPass && Inside == insideAtPass;
        isInPass = false;
        if(isSame && noted > 0)
        {
            Repeat(passes, core.Cycles - passBegan);
        }
        return isSame;
    }

    // The last turn of a pass goes on into the next.
    private void Repeat(long passes, long period)
    {
        for(var i = 0; i < noted; i++)
        {
            var totals = (PathTotals*)(Cursor->Row + turns[i].Totals);
            var end = i + 1 < noted ? turns[i + 1].Cycles : turns[0].Cycles + period;
            totals->Cycles += passes * (end - turns[i].Cycles);
            totals->Calls += passes * turns[i].Calls;
        }
        Cursor->Since += passes * period;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Note(Crossing* crossing, long cycles)
    {
        isInPass = noted < turns.Length;
        if(isInPass)
        {
            turns[noted++] = new Turn(crossing->Totals, crossing->Calls, cycles);
        }
    }

    private readonly Turn[] turns = new Turn[MaxTurns];
    private bool isInPass, isPassRepeatable;
    private int noted, originAtPass;
    private long passBegan;
    private AddressRange insideAtPass;

    private const int MaxTurns = 64;

    // At `Cycles`, a crossing began a path's turn.
    private readonly record struct Turn(int Totals, int Calls, long Cycles);
}
