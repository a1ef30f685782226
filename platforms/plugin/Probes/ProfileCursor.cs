using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;
using static Antmicro.Renode.Peripherals.Motes.X64.Reg;

namespace Antmicro.Renode.Peripherals.Motes.Probes;

// Where a profile stands. Compiled code moves it on by itself, over the crossings that the profile remembers.
// From the first that it cannot find, it writes a log, which the profile reads when it catches up.
[StructLayout(LayoutKind.Explicit)]
internal unsafe struct ProfileCursor
{
    // Charges the present path up to `cycles`, and goes on with that of the crossing.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Cross(Crossing* crossing, long cycles)
    {
        Totals->Cycles += cycles - Since;
        Since = cycles;
        Latest = crossing;
        Totals = (PathTotals*)(Row + crossing->Totals);
        Totals->Calls += crossing->Calls;
    }

    // Writes the routine that compiled code calls at a crossing, with the instruction's address in RAX and its cycle,
    // less `origin`, in RDX. It spoils those, RCX and `spare`.
    public static nint EmitCross(Assembler asm, Reg cursor, Reg spare, Operand sp, Operand origin)
    {
        var (start, latest, found) = (asm.Here, Rcx, spare);
        asm.Move(Rcx, sp);
        asm.Do(Shifts.Shl, Rcx, 32, 8);
        asm.Do(Alu.Or, Rax, Rcx, 8);
        asm.Do(Alu.Add, Rdx, origin, 8);
        asm.Do(Alu.Cmp, At(cursor, LogsAt), 0, 1);
        var logs = asm.JumpIf(When.NotEqual);
        asm.Move(latest, At(cursor, LatestAt), 8);
        asm.LoadLong(found, At(latest, Crossing.NextAt));
        asm.Do(Alu.Add, found, latest, 8);
        asm.Do(Alu.Cmp, At(found, Crossing.KeyAt), Rax, 8);
        var isOther = asm.JumpIf(When.NotEqual);

        var cross = asm.Here;
        asm.Move(At(cursor, LatestAt), found, 8);
        asm.Move(Rax, Rdx, 8);
        asm.Do(Alu.Sub, Rax, At(cursor, SinceAt), 8);
        asm.Move(At(cursor, SinceAt), Rdx, 8);
        asm.Move(Rcx, At(cursor, TotalsAt), 8);
        asm.Do(Alu.Add, At(Rcx, PathTotals.CyclesAt), Rax, 8);
        asm.Move(Rcx, At(found, Crossing.TotalsAt));
        asm.Do(Alu.Add, Rcx, At(cursor, RowAt), 8);
        asm.Move(At(cursor, TotalsAt), Rcx, 8);
        asm.Load(Rax, At(found, Crossing.CallsAt), sizeof(ushort));
        asm.Do(Alu.Add, At(Rcx, PathTotals.CallsAt), Rax, 8);
        asm.Return();

        // Round the ring, and back to where the search began.
        Assembler.Aim(isOther, asm.Here);
        asm.Move(At(cursor, SearchedFromAt), found, 8);
        var search = asm.Here;
        asm.LoadLong(Rcx, At(found, Crossing.SiblingAt));
        asm.Do(Alu.Add, found, Rcx, 8);
        asm.Do(Alu.Cmp, At(cursor, SearchedFromAt), found, 8);
        var isUnknown = asm.JumpIf(When.Equal);
        asm.Do(Alu.Cmp, At(found, Crossing.KeyAt), Rax, 8);
        asm.JumpIf(When.NotEqual, search);
        asm.Move(latest, At(cursor, LatestAt), 8);
        asm.Move(Rax, found, 8);
        asm.Do(Alu.Sub, Rax, latest, 8);
        asm.Move(At(latest, Crossing.NextAt), Rax);
        asm.Jump(cross);

        Assembler.Aim(isUnknown, asm.Here);
        asm.Move(At(cursor, LogsAt), 1, 1);
        Assembler.Aim(logs, asm.Here);
        asm.Move(Rcx, At(cursor, LogEndAt), 8);
        asm.Move(At(Rcx), Rax, 8);
        asm.Move(At(Rcx, sizeof(ulong)), Rdx, 8);
        asm.Do(Alu.Add, At(cursor, LogEndAt), sizeof(Arrival), 8);
        asm.Return();
        return start;
    }

    // The latest crossing, and its cycle.
    [FieldOffset(LatestAt)] public Crossing* Latest;
    [FieldOffset(SinceAt)] public long Since;

    // The totals of the present power state, and among them those of the present path.
    [FieldOffset(RowAt)] public byte* Row;
    [FieldOffset(TotalsAt)] public PathTotals* Totals;

    // Whether compiled code is to log even the crossings that it could find.
    [FieldOffset(LogsAt)] public bool Logs;
    [FieldOffset(LogEndAt)] public Arrival* LogEnd;

    [FieldOffset(SearchedFromAt)] public Crossing* SearchedFrom;

    // Cores take turns, and each lets its profile catch up before its turn ends, so there is only one.
    public static readonly Arrival* Log = (Arrival*)NativeMemory.Alloc(LogLength, (nuint)sizeof(Arrival));

    public const int LogLength = 8192;

    private const int LatestAt = 0, SinceAt = 8, RowAt = 16, TotalsAt = 24, LogsAt = 32, LogEndAt = 40;
    private const int SearchedFromAt = 48;
}
