using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Core;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Exit;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The compiled form of what Msp430Alu does. The source is in RCX, and the target and then the result in RAX.
internal sealed unsafe partial class Msp430Compiler
{
    private void Operate()
    {
        CheckTarget();
        CheckSource();
        var wantedAtLast = wanted;
        for(var left = it.Count - 1; left >= 0; left--)
        {
            wanted = left == 0 ? wantedAtLast : Flags.Carry;
            Load(Reg.Rcx, it.Source, SourceAddress);
            Increment();
            LoadTarget();
            Apply();
            StoreResult();
        }
    }

    private void OperateOnModule()
    {
        if(it.Form == Msp430Form.ReadModule)
        {
            CheckTarget();
            ReadModule(it.Source);
            Locate(it.Target, TargetAddress, checks: false);
            x.Move(Reg.Rcx, Value);
            LoadTarget();
            Apply();
            StoreResult();
            return;
        }
        CheckSource();
        if(it.Op != Msp430Op.Mov)
        {
            ReadModule(it.Target);
            Locate(it.Source, SourceAddress, checks: false);
            x.Move(Reg.Rax, Value);
        }
        Load(Reg.Rcx, it.Source, SourceAddress);
        Increment();
        Apply();
        if(it.WritesTarget)
        {
            x.Move(Value, Reg.Rax);
            AccessModule(Reasons.WritesByte, it.Target);
        }
    }

    private void LoadTarget()
    {
        if(it.Op != Msp430Op.Mov)
        {
            Load(Reg.Rax, it.Target, TargetAddress);
        }
    }

    // It leaves the bits above the width clear.
    private void Apply()
    {
        if(it.ZeroCarry)
        {
            x.Move(Carry, 0, 1);
        }
        switch(it.Op)
        {
        case Msp430Op.Add or Msp430Op.Addc or Msp430Op.Sub or Msp430Op.Subc or Msp430Op.Cmp:
            Arithmetic();
            return;
        case Msp430Op.Bit or Msp430Op.And or Msp430Op.Xor:
            Logic();
            return;
        case Msp430Op.Rrc or Msp430Op.Rra:
            ShiftRight();
            return;
        case Msp430Op.Sxt:
            x.Load(Reg.Rax, Reg.Rax, 1, signed: true);
            x.Do(Alu.And, Reg.Rax, program.Layout.RegisterMask);
            SetFlagsOfResult(Msp430Instruction.Bits16, carries: true, overflows: false);
            return;
        case Msp430Op.Mov:
            x.Move(Reg.Rax, Reg.Rcx);
            break;
        case Msp430Op.Bic:
            x.Do(Unary.Not, Reg.Rcx);
            x.Do(Alu.And, Reg.Rax, Reg.Rcx);
            break;
        case Msp430Op.Bis:
            x.Do(Alu.Or, Reg.Rax, Reg.Rcx);
            break;
        case Msp430Op.Swpb:
            x.Do(Shifts.Rol, Reg.Rax, 8, 2);
            break;
        }
        Truncate(Reg.Rax);
    }

    // The host's carry is a borrow where it subtracts. It has no width of 20 bits, so those go to the top of 32.
    private void Arithmetic()
    {
        var adds = it.Op is Msp430Op.Add or Msp430Op.Addc;
        var chains = it.Op is Msp430Op.Addc or Msp430Op.Subc;
        if(it.Bytes == 4)
        {
            x.Do(Shifts.Shl, Reg.Rax, (int)it.Shift);
            x.Do(Shifts.Shl, Reg.Rcx, (int)it.Shift);
        }
        if(chains)
        {
            x.Do(Alu.Cmp, Carry, 1, 1);
        }
        if(chains && adds)
        {
            x.InvertCarry();
        }
        x.Do(adds ? chains ? Alu.Adc : Alu.Add : chains ? Alu.Sbb : Alu.Sub, Reg.Rax, Reg.Rcx, it.Bytes);
        if(wanted != Flags.None)
        {
            x.SetIf(adds ? When.Below : When.AboveOrEqual, Carry);
        }
        if(wanted == Flags.All)
        {
            x.SetIf(When.Equal, IsZero);
            x.SetIf(When.Negative, IsNegative);
            x.SetIf(When.Overflow, Overflow);
        }
        if(it.WritesTarget && it.Bytes == 4)
        {
            x.Do(Shifts.Shr, Reg.Rax, (int)it.Shift);
        }
        else if(it.WritesTarget)
        {
            Truncate(Reg.Rax);
        }
    }

    private void Logic()
    {
        var isXor = it.Op == Msp430Op.Xor;
        if(isXor && wanted == Flags.All)
        {
            x.Move(Reg.Rdx, Reg.Rax);
            x.Do(Alu.And, Reg.Rdx, Reg.Rcx);
            x.Do(Shifts.Shl, Reg.Rdx, (int)it.Shift);
            x.SetIf(When.Negative, Overflow);
        }
        x.Do(isXor ? Alu.Xor : Alu.And, Reg.Rax, Reg.Rcx);
        Truncate(Reg.Rax);
        SetFlagsOfResult(it.Shift, carries: true, overflows: isXor);
    }

    private void ShiftRight()
    {
        Truncate(Reg.Rax);
        if(it.Op == Msp430Op.Rrc)
        {
            x.Load(Reg.Rdx, Carry, 1);
            x.Do(Shifts.Shl, Reg.Rdx, 31 - it.Shift);
        }
        else
        {
            x.Move(Reg.Rdx, Reg.Rax);
            x.Do(Alu.And, Reg.Rdx, 1 << 31 - it.Shift);
        }
        x.Do(Shifts.Shr, Reg.Rax, 1);
        x.SetIf(When.Below, Carry);
        x.Do(Alu.Or, Reg.Rax, Reg.Rdx);
        SetFlagsOfResult(it.Shift, carries: false, overflows: false);
    }

    // With `carries`, C is the opposite of Z. With `overflows`, V is set already; otherwise it is cleared.
    private void SetFlagsOfResult(int shift, bool carries, bool overflows)
    {
        if(wanted == Flags.None || (wanted == Flags.Carry && !carries))
        {
            return;
        }
        x.Move(Reg.Rdx, Reg.Rax);
        x.Do(Shifts.Shl, Reg.Rdx, shift);
        if(carries)
        {
            x.SetIf(When.NotEqual, Carry);
        }
        x.SetIf(When.Equal, IsZero);
        x.SetIf(When.Negative, IsNegative);
        if(!overflows)
        {
            x.Move(Overflow, 0, 1);
        }
    }

    private void MoveStack()
    {
        CheckStack(Math.Min(0, -it.Growth), Math.Abs(it.Growth));
        Operate();
    }

    private void Push()
    {
        CheckSource();
        CheckStack(-it.Count * it.Bytes, it.Count * it.Bytes);
        x.Move(TargetAddress, Register(SP));
        for(var i = 0; i < it.Count; i++)
        {
            var listed = it.Target with { Register = (byte)(it.Target.Register - i) };
            Load(Reg.Rax, it.Op == Msp430Op.Push ? it.Source : listed, SourceAddress);
            if(it.Bytes == 4)
            {
                Truncate(Reg.Rax);
            }
            x.Move(At(Memory, TargetAddress, 1, -(i + 1) * it.Bytes), Reg.Rax, it.Bytes);
        }
        x.Do(Alu.Sub, Register(SP), it.Count * it.Bytes);
    }

    private void PopMany()
    {
        CheckStack(0, it.Count * it.Bytes);
        x.Move(SourceAddress, Register(SP));
        for(var i = 0; i < it.Count; i++)
        {
            x.Load(Reg.Rax, At(Memory, SourceAddress, 1, i * it.Bytes), it.Bytes);
            if(it.Bytes == 4)
            {
                Truncate(Reg.Rax);
            }
            x.Move(Register(it.Target.Register + i), Reg.Rax);
        }
        x.Do(Alu.Add, Register(SP), it.Count * it.Bytes);
    }

    // The interpreter defers an interrupt that is pending. No other can come before the next instruction has run.
    private void EnableInterrupts()
    {
        Load(Reg.Rcx, it.Source, SourceAddress);
        if(it.Form == Msp430Form.RestoreInterrupts)
        {
            x.Test(Reg.Rcx, NearMask & ~GIE);
            RefuseIf(When.NotEqual);
            x.Do(Alu.And, Reg.Rcx, GIE);
        }
        x.Do(Alu.Cmp, Field(Msp430State.RequestsAt), 0);
        RefuseIf(When.NotEqual);
        x.Do(Alu.Or, Field(Msp430State.ModeAt), Reg.Rcx);
    }

    // In the order of Msp430Alu's fields.
    private static Operand Carry => Field(Msp430State.AluAt);

    private static Operand IsZero => Field(Msp430State.AluAt + 1);

    private static Operand IsNegative => Field(Msp430State.AluAt + 2);

    private static Operand Overflow => Field(Msp430State.AluAt + 3);

    private static Operand Value => Field(Msp430State.ValueAt);
}
