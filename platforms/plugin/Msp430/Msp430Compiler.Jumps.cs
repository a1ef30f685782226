using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.X64;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Core;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Exit;
using static Antmicro.Renode.Peripherals.Motes.X64.Mnemonics;
using static Antmicro.Renode.Peripherals.Motes.X64.Operand;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Compiled jumps, calls and returns, with what the profile and the skipping of loops need of them.
internal sealed unsafe partial class Msp430Compiler
{
    // Whether it may go wherever it is known to lead.
    private bool LeadsToFlash() => (!it.FallsThrough || it.Op == Msp430Op.Call || program.MayCompile(it.Next))
        && (it.Form < Msp430Form.Jump || !HasFixedDestination || program.MayCompile(Destination));

    private void Jump()
    {
        if(!it.FallsThrough)
        {
            GoToDestination();
            return;
        }
        var isTaken = TestCondition();
        if(!LeadsBack && !Crosses(Destination))
        {
            Link(x.JumpIf(isTaken), Destination);
            return;
        }
        var past = x.JumpIf(Opposite(isTaken));
        GoToDestination();
        Assembler.Aim(past, x.Here);
    }

    private When TestCondition()
    {
        if(it.Condition is Msp430Condition.Jge or Msp430Condition.Jl)
        {
            x.Load(Reg.Rax, IsNegative, 1);
            x.Do(Alu.Cmp, Reg.Rax, Overflow, 1);
        }
        else
        {
            var isOfZero = it.Condition is Msp430Condition.Jne or Msp430Condition.Jeq;
            x.Do(Alu.Cmp, isOfZero ? IsZero : it.Condition == Msp430Condition.Jn ? IsNegative : Carry, 0, 1);
        }
        return it.Condition is Msp430Condition.Jne or Msp430Condition.Jnc or Msp430Condition.Jge
            ? When.Equal
            : When.NotEqual;
    }

    private void BranchOrCall()
    {
        if(!HasFixedDestination)
        {
            FindBlock();
        }
        if(it.Op == Msp430Op.Call)
        {
            CheckStack(-it.Bytes, it.Bytes);
            x.Move(Reg.Rax, Register(SP));
            x.Do(Alu.Sub, Reg.Rax, it.Bytes);
            x.Move(At(Memory, Reg.Rax, 1), it.Next, it.Bytes);
            x.Move(Register(SP), Reg.Rax);
        }
        if(HasFixedDestination)
        {
            GoToDestination();
            return;
        }
        Increment();
        if(program.Functions != null)
        {
            var inside = program.Functions.Locate(it.Address).Inside;
            x.LoadAddress(Reg.Rax, At(Reg.Rcx, -(int)inside.Start));
            x.Do(Alu.Cmp, Reg.Rax, inside.Size);
            var staysInside = x.JumpIf(When.Below);
            TellProfile(Reg.Rcx);
            Assembler.Aim(staysInside, x.Here);
        }
        x.JumpTo(TargetAddress);
    }

    // Puts the destination in RCX and its block in TargetAddress. The interpreter goes where there is none.
    private void FindBlock()
    {
        CheckSource();
        Load(Reg.Rcx, it.Source, SourceAddress);
        x.Do(Alu.And, Reg.Rcx, DestinationMask);
        if(DestinationMask >= program.Layout.End)
        {
            x.Do(Alu.Cmp, Reg.Rcx, program.Layout.End);
            RefuseIf(When.AboveOrEqual);
        }
        x.Move(TargetAddress, Field(Msp430State.BlocksAt), 8);
        x.Move(TargetAddress, At(TargetAddress, Reg.Rcx, sizeof(nint) / 2), 8);
        x.Test(TargetAddress, TargetAddress, 8);
        RefuseIf(When.Equal);
    }

    private void GoToDestination()
    {
        TellIfCrossing(Destination);
        if(LeadsBack)
        {
            x.Move(Reg.Rax, Field(Msp430State.LoopsAt), 8);
            x.Do(Alu.Sub, At(Reg.Rax, (int)Destination / 2 * sizeof(LoopRecord)), 1);
            LeaveIf(When.Negative, new(Reasons.Looped, Destination), 0);
        }
        Link(x.Jump(), Destination);
    }

    // Until there is a block at that address, the jump leaves. The core aims it anew once there is one.
    private void Link(nint site, uint address)
    {
        if(code.Blocks[address / 2] != 0)
        {
            Assembler.Aim(site, code.Blocks[address / 2]);
        }
        else
        {
            stubs.Add(new Stub(site, new(Reasons.Arrived, address), 0));
        }
    }

    private void TellIfCrossing(uint to)
    {
        if(Crosses(to))
        {
            TellProfile(to);
        }
    }

    private void TellProfile(Operand pc)
    {
        x.Move(Reg.Rax, pc);
        x.Move(Reg.Rdx, Cycles, 8);
        x.Call(cross);
    }

    private bool Crosses(uint to) => program.Functions?.Crosses(it.Address, to) ?? false;

    private bool HasFixedDestination => it.Source.Mode == Msp430Mode.Constant;

    private uint Destination => it.Source.Value & DestinationMask;

    private uint DestinationMask => (it.Op == Msp430Op.Jump || it.Bytes == 4 ? AddressMask : NearMask) & ~1u;

    private bool LeadsBack => it.Op != Msp430Op.Call && Destination <= it.Address;
}
