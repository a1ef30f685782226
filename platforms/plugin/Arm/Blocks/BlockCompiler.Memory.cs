using System.Numerics;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Arm.Blocks.HostLayout;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;
using static Antmicro.Renode.Peripherals.Motes.X64.Reg;

namespace Antmicro.Renode.Peripherals.Motes.Arm.Blocks;

// Loads and stores. Once the address has passed its guards, RAX holds its offset in the memory, in units of op.Width
// and rounded down.
internal sealed partial class BlockCompiler
{
    private bool HandlesAccess(Step candidate)
    {
        var it = candidate.Op;
        var isSingle = it.Kind is OpKind.Load or OpKind.LoadSigned or OpKind.Store;
        var isDual = it.Kind is OpKind.LoadDual or OpKind.StoreDual;
        var loadsSp = !candidate.IsStore && (it.Rd == ThumbOp.Sp || it.Ra == ThumbOp.Sp || Has(it.List, ThumbOp.Sp));
        return it.Kind is not (OpKind.LoadExclusive or OpKind.StoreExclusive)
            && !loadsSp && !(isDual && (it.Base == it.Rd || it.Base == it.Ra))
            && candidate.Place switch
            {
                Step.Places.Ram => !candidate.HasFixedAddress && (isSingle || candidate.Misalignment == 0),
                Step.Places.Flash => isSingle || it.Kind > OpKind.StoreMultiple || candidate.HasFixedAddress
                    || !chip.HasFlashCache,
                Step.Places.Rom => true,
                Step.Places.Bus => isSingle && it.Base != ThumbOp.Sp
                    && chip.Functions?.Crosses(candidate.Before.Pc, candidate.After.Pc) != true,
                _ => false,
            };
    }

    private void Access()
    {
        if(step.Place == Step.Places.Bus)
        {
            Address(0);
            asm.Move(AddressField, Rax);
            asm.Do(Alu.And, Rax, CortexM3.BitBandMask | op.Width - 1u);
            Require(Rax, When.Equal, step.Address & CortexM3.BitBandMask);
            return;
        }
        if(step.Place == Step.Places.Rom)
        {
            Address(0);
            Require(Rax, When.Equal, step.Address);
            asm.Move(R(op.Rd), step.Result);
            return;
        }
        if(!step.HasFixedAddress)
        {
            Locate();
        }
        if(step.ReadsTable && chip.HasFlashCache)
        {
            GuardTableReading();
        }
        if(op.Base == ThumbOp.Sp)
        {
            asm.Move(Rcx, R(ThumbOp.Sp));
            asm.Do(Alu.Add, Rcx, op.Step);
            RequireInStackWindow(Rcx);
        }
        if(step.IsStore)
        {
            Store();
        }
        else
        {
            Load();
        }
    }

    // Leaves the access to the core, unless it reads a held register. Returns whether the code may run on.
    private bool ReachBus(Block next)
    {
        var isRead = op is { Kind: OpKind.Load, Base: ThumbOp.Discard }
            && (step.Address & CortexM3.BitBandMask) == CortexM3.PeripheralStart;
        var access = new BusAccess { Op = op, Pc = step.Before.Pc, Cycle = step.AccessCycle, Wait = step.Wait };
        var exit = new BlockExit
        {
            Kind = isRead ? BlockExit.Kinds.Read : BlockExit.Kinds.Bus, Target = next, Detail = Exits.Add(access),
        };
        if(!op.LoadsWord)
        {
            Leave(asm.Jump(), exit);
            return false;
        }
        var held = Held(step.Address);
        asm.Move(Rax, AddressField);
        asm.Do(Alu.Cmp, Rax, held.Address);
        var isOther = asm.JumpIf(When.NotEqual);
        asm.Move(Rax, Limit, 8);
        asm.Do(Alu.Add, Rax, Cycle, 8);
        asm.Do(Alu.Cmp, Rax, held.Until, 8);
        Assembler.Aim(isOther, aside.Here);
        Leave(asm.JumpIf(When.GreaterOrEqual), exit);
        asm.Move(Rax, held.Value);
        asm.Move(R(op.Rd), Rax);
        return true;
    }

    // Puts the address, less `origin`, in RAX.
    private void Address(uint origin)
    {
        asm.Move(Rax, R(op.Rn));
        var offset = (int)(op.Imm - origin);
        if(op.Rm != ThumbOp.Zero)
        {
            asm.Move(Rcx, R(op.Rm));
        }
        asm.LoadAddress(Rax, op.Rm == ThumbOp.Zero ? At(Rax, offset) : At(Rax, Rcx, 1 << op.Amount, offset));
    }

    // The rotation turns an address that is aligned in another way into one that is out of range.
    private void Locate()
    {
        var isRam = step.Place == Step.Places.Ram;
        var (start, size) = isRam ? (CortexM3.RamStart, chip.RamBytes) : (chip.FlashStart, chip.FlashBytes);
        Address(start + (uint)step.Misalignment);
        if(op.Width > 1)
        {
            asm.Do(Shifts.Ror, Rax, BitOperations.Log2(op.Width));
        }
        if(!isRam && op.Kind > OpKind.StoreMultiple)
        {
            Require(Rax, When.Equal, (step.Address - start) / op.Width);
        }
        else
        {
            Require(Rax, When.BelowOrEqual, (size - Math.Max(step.Bytes, 4) - step.Misalignment) / op.Width);
        }
    }

    private void Load()
    {
        if(op.Kind == OpKind.TableBranch)
        {
            asm.Load(Rcx, Data(0), op.Width);
            Require(Rcx, When.Equal, (step.After.Pc - step.Before.Pc - op.Size) / 2);
        }
        else if(op.Kind == OpKind.LoadPc || Has(op.List, ThumbOp.Pc))
        {
            Require(Data(step.Bytes - 4), When.Equal, step.After.Pc | 1);
        }
        WriteBack();
        for(var offset = 0; offset < step.Bytes; offset += 4)
        {
            if(Transferred(offset / 4) is var register and < ThumbOp.Pc)
            {
                asm.Load(Rcx, Data(offset), op.Width, signed: op.Kind == OpKind.LoadSigned);
                asm.Move(R(register), Rcx);
            }
        }
    }

    private void Store()
    {
        if((step.Before.Mode & Situation.Modes.GuardsWrites) != 0)
        {
            asm.Move(Rdx, LocksField, 8);
            for(var offset = 0; offset < step.Bytes; offset += 4)
            {
                Require(At(Rdx, Rax, op.Width, offset + step.Misalignment), When.Equal, 0, op.Width);
            }
        }
        asm.Test(NextWrite, NextWrite, 8);
        var watched = asm.JumpIf(When.NotEqual, aside.Here);
        aside.Move(Rdx, Rax);
        aside.Do(Shifts.Shl, Rdx, BitOperations.Log2(op.Width));
        aside.Do(Alu.Add, Rdx, step.Misalignment);
        aside.Move(Rcx, (step.Bytes + 3) / 4);
        aside.Call(Routines.LogWrites);
        aside.Jump(watched);
        for(var offset = 0; offset < step.Bytes; offset += 4)
        {
            asm.Move(Rcx, R(Transferred(offset / 4)));
            asm.Move(Data(offset), Rcx, op.Width);
        }
        WriteBack();
    }

    private void WriteBack()
    {
        if(op.Base != ThumbOp.Discard)
        {
            asm.Do(Alu.Add, R(op.Base), op.Step);
        }
    }

    // The register that the instruction's transfer of that number loads or stores.
    private int Transferred(int number)
    {
        uint list = op.List;
        for(var i = 0; i < number; i++)
        {
            list &= list - 1;
        }
        return op.List != 0 ? BitOperations.TrailingZeroCount(list) : number == 0 ? op.Rd : op.Ra;
    }

    private Operand Data(int offset) => step.HasFixedAddress
        ? At(Flash, (int)(step.Address - chip.FlashStart) + offset)
        : At(step.Place == Step.Places.Ram ? Ram : Flash, Rax, op.Width, offset + step.Misalignment);

    private static bool Has(ushort list, int register) => (list >> register & 1) != 0;
}
