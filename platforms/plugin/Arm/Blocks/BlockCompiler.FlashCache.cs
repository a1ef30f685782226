using System.Numerics;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Arm.Blocks.HostLayout;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;
using static Antmicro.Renode.Peripherals.Motes.X64.Reg;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Guards that each read of flash finds the FlashCache as the recorded one did, and then changes it in the same way.
// All the lines are constants, but for that of a load from a table, which is the last that its instruction reads.
// The cache's LastLine is kept up to date only where the situation does not know it, and for the bus.
internal sealed partial class BlockCompiler
{
    // The guards come before any line is filled, so no fill may bear on a later reading.
    private static bool HandlesReadings(Step candidate)
    {
        var readings = candidate.Readings;
        for(var later = 1; later < readings.Count; later++)
        {
            for(var earlier = 0; earlier < later; earlier++)
            {
                if(Misses(candidate, readings[earlier]) && readings[later].Line != readings[later].Last
                    && (readings[earlier].Line - readings[later].Line) % FlashCache.Sets == 0)
                {
                    return false;
                }
            }
        }
        return true;
    }

    private static bool Misses(Step step, FlashCache.Reading reading) =>
        Caches(step) && reading.Line != reading.Last && !reading.WasCached;

    private static bool Caches(Step step) => (step.Before.Mode & Situation.Modes.Caches) != 0;

    private void GuardReadings()
    {
        for(var i = 0; i < FixedReadings; i++)
        {
            var reading = step.Readings[i];
            if(i == 0 && !knowsLastLine)
            {
                asm.Move(Rcx, reading.Line);
                RequireDistance(reading, LastLine);
            }
            if(Caches(step) && reading.Line != reading.Last && !cachedLines.Contains(reading.Line))
            {
                Require(Cached(reading.Line), reading.WasCached ? When.NotEqual : When.Equal, 0, size: 1);
                if(reading.WasCached)
                {
                    cachedLines.Add(reading.Line);
                }
            }
        }
    }

    // It keeps RAX, which Locate has set.
    private void GuardTableReading()
    {
        var reading = step.Readings[^1];
        asm.Move(Rdx, Rax);
        asm.Do(Shifts.Shr, Rdx, BitOperations.Log2(FlashCache.LineBytes / op.Width));
        asm.Do(Alu.Add, Rdx, chip.FlashStart / FlashCache.LineBytes);
        asm.Move(TableLine, Rdx);
        asm.Move(Rcx, Rdx);
        RequireDistance(reading, FixedReadings > 0 || knowsLastLine ? reading.Last : LastLine);
        if(!Caches(step) || reading.Line == reading.Last)
        {
            return;
        }
        Require(Cached(Rdx), reading.WasCached ? When.NotEqual : When.Equal, 0, size: 1);
        asm.Do(Alu.And, Rdx, FlashCache.Sets - 1);
        for(var i = 0; i < FixedReadings; i++)
        {
            if(Misses(step, step.Readings[i]))
            {
                Require(Rdx, When.NotEqual, step.Readings[i].Line % FlashCache.Sets);
            }
        }
    }

    // The line in RCX is the last one, the next, or neither.
    private void RequireDistance(FlashCache.Reading reading, Operand last)
    {
        var distance = reading.Line - reading.Last;
        asm.Do(Alu.Sub, Rcx, last);
        Require(Rcx, distance > 1 ? When.Above : When.Equal, Math.Min(distance, 1));
    }

    private void ApplyReadings()
    {
        for(var i = 0; i < step.Readings.Count; i++)
        {
            if(Misses(step, step.Readings[i]))
            {
                cachedLines.Clear();
                asm.Move(Rcx, i < FixedReadings ? step.Readings[i].Line : TableLine);
                asm.Call(step.Readings[i].Waited ? Routines.FillAndMoveOn : Routines.Fill);
            }
        }
        knowsLastLine = step.Readings.Count > 0 ? !step.ReadsTable : knowsLastLine;
        var isImplied = step.After.KnowsLastLine && step.Place != Step.Places.Bus;
        if(isImplied || (step.Before.Mode & Situation.Modes.Buffers) == 0)
        {
            return;
        }
        if(step.ReadsTable)
        {
            asm.Move(Rcx, TableLine);
            asm.Move(LastLine, Rcx);
        }
        else if(step.Readings.Count > 0)
        {
            asm.Move(LastLine, step.Readings[^1].Line);
        }
        else if(step.Before.KnowsLastLine)
        {
            asm.Move(LastLine, FlashCache.LastFetched(step.Before));
        }
    }

    private int FixedReadings => step.Readings.Count - (step.ReadsTable && chip.HasFlashCache ? 1 : 0);

    // Whether the line that was read last is a constant at this point of the block.
    private bool knowsLastLine;

    // Lines that this block has found in the cache since it last filled one.
    private readonly List<uint> cachedLines = [];
}
