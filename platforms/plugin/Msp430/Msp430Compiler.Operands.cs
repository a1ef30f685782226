using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Core;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Exit;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Memory;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// How compiled code reaches registers, memory, the stack and the modules. An instruction makes all of its checks
// before it changes anything. They use RAX, and leave the source's address in R10 and the target's in R11.
internal sealed unsafe partial class Msp430Compiler
{
    private void CheckSource()
    {
        if(it.Source is { Mode: Msp430Mode.Increment, Register: SP })
        {
            CheckStack(0, it.Source.Increment);
            x.Move(SourceAddress, Register(SP));
        }
        else if(Locate(it.Source, SourceAddress, checks: true))
        {
            RefuseOutside(SourceAddress, LowerStart, Msp430Forms.ReadableBytes);
        }
    }

    private void CheckTarget()
    {
        if(Locate(it.Target, TargetAddress, checks: true))
        {
            var (start, span) = it.WritesTarget
                ? (RamStart, program.Layout.RamSize + 1 - (uint)it.Bytes)
                : (LowerStart, Msp430Forms.ReadableBytes);
            RefuseOutside(TargetAddress, start, span);
        }
        if(it.Target.InMemory && it.WritesTarget)
        {
            x.Move(Reg.Rax, Field(Msp430State.LocksAt), 8);
            x.Do(Alu.Cmp, Place(it.Target, Reg.Rax, TargetAddress), 0, it.Bytes);
            RefuseIf(When.NotEqual);
        }
    }

    // The stack pointer may move anywhere in the bytes from `offset` on, with no word to StackWatch.
    private void CheckStack(int offset, int bytes)
    {
        x.Move(Reg.Rax, Register(SP));
        x.Do(Alu.Sub, Reg.Rax, Field(Msp430State.StackFloorAt));
        if(offset != 0)
        {
            x.Do(Alu.Add, Reg.Rax, offset);
        }
        x.Do(Alu.Add, Reg.Rax, bytes, 8);
        x.Move(Reg.Rdx, Field(Msp430State.StackRoomAt));
        x.Do(Alu.Cmp, Reg.Rax, Reg.Rdx, 8);
        RefuseIf(When.Above);
    }

    private void RefuseOutside(Reg address, uint start, uint span)
    {
        x.LoadAddress(Reg.Rax, At(address, -(int)start));
        x.Do(Alu.Cmp, Reg.Rax, span);
        RefuseIf(When.AboveOrEqual);
    }

    // Works out an address as Msp430Core.Offset does, and returns true, unless it is fixed or there is none.
    private bool Locate(Msp430Operand operand, Reg address, bool checks)
    {
        if(!operand.InMemory || operand.Mode == Msp430Mode.Absolute)
        {
            return false;
        }
        x.Move(address, Register(operand.Register));
        if(operand.Value == 0)
        {
            if(it.Bytes > 1)
            {
                x.Do(Alu.And, address, ~1);
            }
            return true;
        }
        if(checks && !it.Wide)
        {
            x.Do(Alu.Cmp, address, NearMask);
            RefuseIf(When.Above);
        }
        x.Do(Alu.Add, address, operand.Value);
        x.Do(Alu.And, address, (it.Wide ? AddressMask : NearMask) & Alignment);
        return true;
    }

    private Operand Place(Msp430Operand operand, Reg start, Reg address) =>
        operand.Mode == Msp430Mode.Absolute ? At(start, (int)(operand.Value & Alignment)) : At(start, address, 1);

    // Bits above the instruction's width may be anything. It may use RDX.
    private void Load(Reg value, Msp430Operand operand, Reg address)
    {
        if(operand.InMemory)
        {
            x.Load(value, Place(operand, Memory, address), it.Bytes);
        }
        else if(operand.Is(SR))
        {
            LoadStatus(value);
        }
        else
        {
            x.Move(value, operand.Mode == Msp430Mode.Constant ? operand.Value : Register(operand.Register));
        }
    }

    private void LoadStatus(Reg value)
    {
        x.Move(value, Field(Msp430State.ModeAt));
        ReadOnlySpan<int> shifts = [0, 1, 2, Msp430Alu.VShift];
        for(var flag = 0; flag < shifts.Length; flag++)
        {
            x.Load(Reg.Rdx, Field(Msp430State.AluAt + flag), 1);
            x.Do(Shifts.Shl, Reg.Rdx, shifts[flag]);
            x.Do(Alu.Or, value, Reg.Rdx);
        }
    }

    private void Increment()
    {
        if(it.Source.Increment != 0)
        {
            x.Do(Alu.Add, Register(it.Source.Register), (int)it.Source.Increment);
        }
    }

    private void Truncate(Reg value)
    {
        if(it.Bytes == 4)
        {
            x.Do(Alu.And, value, AddressMask);
        }
        else
        {
            x.Load(value, value, it.Bytes);
        }
    }

    private void StoreResult()
    {
        if(it.WritesTarget)
        {
            var target = it.Target;
            var place = target.InMemory ? Place(target, Memory, TargetAddress) : Register(target.Register);
            x.Move(place, Reg.Rax, target.InMemory ? it.Bytes : 4);
        }
    }

    // Puts a module's register in Msp430State.Value, with no word to the core if that is shown or held.
    private void ReadModule(Msp430Operand register)
    {
        var address = register.Value & Alignment;
        if(it.Bytes == 1 && address >= WordModulesStart)
        {
            AccessModule(Reasons.ReadsByte, register);
            return;
        }
        x.Move(Reg.Rax, Field(Msp430State.ShownAt + sizeof(uint) * (int)address));
        x.Test(Reg.Rax, Reg.Rax);
        x.Load(Reg.Rax, Reg.Rax, address < WordModulesStart ? 1 : 2);
        x.Move(Value, Reg.Rax);
        var isShown = x.JumpIf(When.Negative);
        var isHeld = it.Bytes == 1 ? isShown : ReadIfHeld(register);
        AccessModule(Reasons.ReadsByte, register);
        Assembler.Aim(isShown, x.Here);
        Assembler.Aim(isHeld, x.Here);
    }

    // Returns the jump that is taken if it is.
    private nint ReadIfHeld(Msp430Operand register)
    {
        x.Do(Alu.Cmp, Field(Msp430State.HeldRegisterAt), register.Value);
        var isOther = x.JumpIf(When.NotEqual);
        x.Move(Reg.Rax, Field(Msp430State.HeldValueAt));
        x.Move(Value, Reg.Rax);
        x.Move(Reg.Rax, Field(Msp430State.HeldUntilAt), 8);
        x.Do(Alu.Sub, Reg.Rax, Field(Msp430State.LimitAt), 8);
        x.Do(Alu.Cmp, Cycles, Reg.Rax, 8);
        var isHeld = x.JumpIf(When.Less);
        Assembler.Aim(isOther, x.Here);
        return isHeld;
    }

    // Returns to the core, which makes the access and comes back here. Only what is in Msp430State lasts.
    private void AccessModule(Reasons ofByte, Msp430Operand register)
    {
        x.Move(Field(Msp430State.SiteAt), 0);
        var site = (int*)x.Here - 1;
        Leave(new(ofByte + it.Bytes - 1, it.Address, register.Value & Alignment));
        *site = (int)(x.Here - code.Start);
    }

    private uint Alignment => it.Bytes == 1 ? ~0u : ~1u;

    private static Operand Register(int number) => Field(Msp430State.RegistersAt + sizeof(uint) * number);

    private const Reg SourceAddress = Reg.R10, TargetAddress = Reg.R11;
}
