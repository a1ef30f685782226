using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Probes.ProfileCursor;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Charges the passes of a loop that a core skips, exactly as if they had run. The cursor notes a pass's crossings, and
// whatever would make that pass a wrong pattern for the next drops it.
public sealed unsafe partial class FunctionProfile
{
    // The core is at the head of a loop, and its Cycles are up to date. One pass is to run as usual.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void BeginPass()
    {
        Cursor.Duties |= Duty.Notes;
        Cursor.NextTurn = Cursor.TurnsEnd - MaxTurns;
        (passBegan, originAtPass) = (core.Cycles, Origin);
    }

    // No passes are to be skipped after all.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void DropPass() => Cursor.Duties &= ~Duty.Notes;

    // The core is back at the head, and has told of it only if it had done so at BeginPass. Charges that many more
    // passes like the last; the core then adds their cycles. If it returns false it has not, and none may be skipped.
    public bool RepeatPass(long passes)
    {
        var isSame = IsInPass && Origin == originAtPass;
        DropPass();
        if(isSame && Cursor.NextTurn != turns.First)
        {
            Repeat(passes, core.Cycles - passBegan);
        }
        return isSame;
    }

    // The last turn of a pass goes on into the next.
    private void Repeat(long passes, long period)
    {
        var first = turns.First;
        for(var turn = first; turn != Cursor.NextTurn; turn++)
        {
            var totals = (PathTotals*)(Cursor.Row + turn->Crossing->Totals);
            var end = turn + 1 != Cursor.NextTurn ? turn[1].Cycles : first->Cycles + period;
            totals->Cycles += passes * (end - turn->Cycles);
            totals->Calls += passes * turn->Crossing->Calls;
        }
        Cursor.Since += passes * period;
    }

    private void MakeRoomForTurns()
    {
        turns.Reserve(MaxTurns);
        Cursor.TurnsEnd = turns.First + MaxTurns;
    }

    private bool IsInPass
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => (Cursor.Duties & Duty.Notes) != 0;
    }

    // What decides the meaning of the next crossing.
    private Standing Origin
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(Cursor.Latest->Totals, interrupted, Inside.Start);
    }

    private readonly NativeArray<Turn> turns = new();
    private long passBegan;
    private Standing originAtPass;

    private const int MaxTurns = 64;

    private readonly record struct Standing(int Totals, uint Interrupted, uint InsideStart);
}
