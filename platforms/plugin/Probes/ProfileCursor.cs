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
    // Charges the present stack up to `cycles`, and goes on with that of the crossing.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Cross(Crossing* crossing, long cycles)
    {
        Totals->Cycles += cycles - Since;
        Totals->Calls += Calls;
        (Since, Calls) = (cycles, crossing->Calls);
        Totals = (PathTotals*)(Row + crossing->Totals);
        Latest = crossing;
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
        asm.Do(Alu.Cmp, At(cursor, DutiesAt), 0, 1);
        var hasDuties = asm.JumpIf(When.NotEqual);
        var search = asm.Here;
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
        asm.Move(Rax, At(cursor, CallsAt));
        asm.Do(Alu.Add, At(Rcx, PathTotals.CallsAt), Rax, 8);
        asm.Move(Rcx, At(found, Crossing.TotalsAt));
        asm.Do(Alu.Add, Rcx, At(cursor, RowAt), 8);
        asm.Move(At(cursor, TotalsAt), Rcx, 8);
        asm.Move(Rax, At(found, Crossing.CallsAt));
        asm.Move(At(cursor, CallsAt), Rax);
        asm.Return();

        // Round the ring, and back to where the search began.
        Assembler.Aim(isOther, asm.Here);
        asm.Move(At(cursor, SearchedFromAt), found, 8);
        var onward = asm.Here;
        asm.LoadLong(Rcx, At(found, Crossing.SiblingAt));
        asm.Do(Alu.Add, found, Rcx, 8);
        asm.Do(Alu.Cmp, At(cursor, SearchedFromAt), found, 8);
        var isUnknown = asm.JumpIf(When.Equal);
        asm.Do(Alu.Cmp, At(found, Crossing.KeyAt), Rax, 8);
        asm.JumpIf(When.NotEqual, onward);
        asm.Move(latest, At(cursor, LatestAt), 8);
        asm.Move(Rax, found, 8);
        asm.Do(Alu.Sub, Rax, latest, 8);
        asm.Move(At(latest, Crossing.NextAt), Rax);
        asm.Jump(cross);

        Assembler.Aim(isUnknown, asm.Here);
        asm.Do(Alu.Or, At(cursor, DutiesAt), (int)Duty.Logs, 1);
        var log = asm.Here;
        asm.Move(Rcx, At(cursor, LogEndAt), 8);
        asm.Move(At(Rcx), Rax, 8);
        asm.Move(At(Rcx, sizeof(ulong)), Rdx, 8);
        asm.Do(Alu.Add, At(cursor, LogEndAt), sizeof(Arrival), 8);
        asm.Return();

        Assembler.Aim(hasDuties, asm.Here);
        asm.Do(Alu.Cmp, At(cursor, DutiesAt), (int)Duty.Notes, 1);
        asm.JumpIf(When.NotEqual, log);
        asm.Call(search);
        EmitNote(asm, cursor);
        return start;
    }

    // Notes the latest crossing, until there is no more room.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Note()
    {
        NextTurn->Crossing = Latest;
        NextTurn++->Cycles = Since;
        Duties &= NextTurn == TurnsEnd ? ~Duty.Notes : Duties;
    }

    // The latest crossing, and its cycle. Its call is added to the totals only as its turn ends, since the host is
    // slow to store at an address that it has only just looked up.
    [FieldOffset(LatestAt)] public Crossing* Latest;
    [FieldOffset(SinceAt)] public long Since;
    [FieldOffset(CallsAt)] public uint Calls;

    // The totals of the present power state, and among them those of the present stack.
    [FieldOffset(RowAt)] public byte* Row;
    [FieldOffset(TotalsAt)] public PathTotals* Totals;

    [FieldOffset(DutiesAt)] public Duty Duties;
    [FieldOffset(LogEndAt)] public Arrival* LogEnd;
    [FieldOffset(NextTurnAt)] public Turn* NextTurn;
    [FieldOffset(TurnsEndAt)] public Turn* TurnsEnd;
    [FieldOffset(SearchedFromAt)] public Crossing* SearchedFrom;

    // Cores take turns, and each lets its profile catch up before its turn ends, so there is only one.
    public static readonly Arrival* Log = (Arrival*)NativeMemory.Alloc(LogLength, (nuint)sizeof(Arrival));

    public const int LogLength = 8192;

    // Compiled code may have to log even the crossings that it could find, or to note each in a pass of a loop.
    [Flags]
    public enum Duty : byte { Logs = 1, Notes = 2 }

    // At `Cycles`, a crossing began a stack's turn.
    public struct Turn
    {
        public Crossing* Crossing;
        public long Cycles;
    }

    // As Note does, unless the crossing went into the log.
    private static void EmitNote(Assembler asm, Reg cursor)
    {
        asm.Do(Alu.Cmp, At(cursor, DutiesAt), (int)Duty.Notes, 1);
        var isLogged = asm.JumpIf(When.NotEqual);
        asm.Move(Rcx, At(cursor, NextTurnAt), 8);
        asm.Move(Rax, At(cursor, LatestAt), 8);
        asm.Move(At(Rcx), Rax, 8);
        asm.Move(At(Rcx, sizeof(Crossing*)), Rdx, 8);
        asm.Do(Alu.Add, Rcx, sizeof(Turn), 8);
        asm.Move(At(cursor, NextTurnAt), Rcx, 8);
        asm.Do(Alu.Cmp, Rcx, At(cursor, TurnsEndAt), 8);
        var hasRoom = asm.JumpIf(When.NotEqual);
        asm.Move(At(cursor, DutiesAt), 0, 1);
        Assembler.Aim(isLogged, asm.Here);
        Assembler.Aim(hasRoom, asm.Here);
        asm.Return();
    }

    private const int LatestAt = 0, SinceAt = 8, RowAt = 16, TotalsAt = 24, CallsAt = 32, DutiesAt = 36;
    private const int LogEndAt = 40, NextTurnAt = 48, TurnsEndAt = 56, SearchedFromAt = 64;
}
