using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Arm.Blocks;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Reaches peripherals for compiled blocks, and gives them the registers that they need not ask for again.
public unsafe partial class CortexM3
{
    // Does the load or store that ends at `now`, and returns false if it gives blocks a reason to stop.
    [MethodImpl(Inline)]
    private bool AccessForBlock(int number, ref BusAccess access, Block next, long now)
    {
        ref readonly var op = ref access.Op;
        var (at, address, mayGoOn) = (now + access.Cycle, context->Address, true);
        (pc, Cycles, pipeline.Free) = (access.Pc, at, at + 1);
        if(op.Kind == OpKind.Store)
        {
            ReleaseHeld();
            if((address & BitBandMask) == PeripheralStart)
            {
                Guard?.Check(address, op.Width);
                bus.WriteRegister(address, op.Width, r[op.Rd] & Mask(op.Width));
            }
            else
            {
                AccessBus(address, op.Width, r[op.Rd] & Mask(op.Width));
            }
            r[op.Base] = r[op.Rn] + (uint)op.Step;
            mayGoOn = Mode == next.Start.Mode;
        }
        else
        {
            var value = ReadRegister(address, op.Width, access.Wait);
            if(polls.Station == number && access.Wait.GoesRoundWith(value))
            {
                bus.WatchOnly(address, access.Wait.Bits);
            }
            r[op.Base] = r[op.Rn] + (uint)op.Step;
            r[op.Rd] = op.Kind == OpKind.Load ? value : (uint)(op.Width == 1 ? (sbyte)value : (short)value);
            mayGoOn = Cycles != at || !MeetsTimer(ref access, number, address);
        }
        return mayGoOn;
    }

    // A loop that counts its passes cannot be skipped. If it reads only one register, blocks are given its value.
    // That would hide a BitWait from its station.
    [MethodImpl(Inline)]
    private uint ReadRegister(uint address, int width, BitWait wait)
    {
        if(address - PeripheralStart >= PeripheralBitBand - PeripheralStart || polls.Station != 0)
        {
            ReleaseHeld();
            return AccessBus(address, width, null);
        }
        var until = address == lastRead && width == 4 ? bus.SteadyUntil(address, 4) : MotePeripheral.Unsteady;
        var value = ReadAndHold(address, width);
        if(until != MotePeripheral.Unsteady && bus.HeldUntil == 0 && !wait.GoesRoundWith(value))
        {
            Hold(address, value, until);
            holdsLastRead = true;
        }
        return value;
    }

    // No pass must be being watched.
    [MethodImpl(Inline)]
    private uint ReadAndHold(uint address, int width)
    {
        if(holdsLastRead)
        {
            ReleaseHeld();
        }
        (lastRead, bus.HeldUntil) = (address, 0);
        var value = bus.ReadRegister(address, width);
        if(bus.HeldUntil != 0 && width == 4)
        {
            Hold(address, value, bus.HeldUntil);
        }
        return value;
    }

    private void Hold(uint address, uint value, long until) =>
        context->Held.Hold(address, value, until == Ps.Never ? long.MaxValue : CycleAt(until));

    [MethodImpl(Inline)]
    private void ReleaseHeld()
    {
        context->Held.Release();
        (lastRead, holdsLastRead) = (HeldRegisters.None, false);
    }

    // The address of the last access from a block, if that was a read, and whether it is held only until another.
    private uint lastRead;
    private bool holdsLastRead;
}
