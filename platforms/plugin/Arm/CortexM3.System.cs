using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Arm.ArmExceptions;
using static Antmicro.Renode.Peripherals.Motes.Arm.RegisterFile;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// Exceptions, sleep and the special registers (ARMv7-M Architecture Reference Manual, B1.4, B1.5 and B5.2).
public partial class CortexM3
{
    // What is pending, or what masks it, has changed.
    internal void NoticeExceptions()
    {
        isDescribed = false;
        if(exceptions.Next == 0)
        {
            return;
        }
        if(Asleep && Preempts(heedPrimask: waitsForEvent))
        {
            RequestWake();
        }
        else if(!Asleep && Preempts(heedPrimask: true))
        {
            Yield();
        }
    }

    internal void SendEvent()
    {
        if(Asleep && waitsForEvent)
        {
            RequestWake();
        }
        else
        {
            eventPending = true;
        }
    }

    internal uint Ipsr => ipsr;

    // The bits of CPS that choose FAULTMASK and PRIMASK.
    internal const uint CpsF = 1 << 0, CpsI = 1 << 1;

    protected internal sealed override void SwitchOff()
    {
        base.SwitchOff();
        wakeRequested = true;
    }

    private void ControlSystem(in ThumbOp op, uint value, uint next)
    {
        switch(op.Kind)
        {
        case OpKind.Undefined:
            throw Fault(op.Encoding >> 8 == UDF ? "hit a trap" : $"ran the undefined instruction 0x{op.Encoding:X4}");
        case OpKind.Breakpoint:
            throw Fault("hit a breakpoint instruction");
        case OpKind.Native:
            CallNative(natives.GetAt((int)op.Imm).Value);
            return;
        case OpKind.Svc:
            if(exceptions.GroupPriority(SvCall) >= ExecutionPriority(heedPrimask: true))
            {
                throw Fault("made a supervisor call while it was masked");
            }
            nvic.Raise(SvCall);
            break;
        case OpKind.Wfe when eventPending: eventPending = false; break;
        case OpKind.Wfe or OpKind.Wfi: WaitFor(events: op.Kind == OpKind.Wfe); break;
        case OpKind.Sev: eventPending = true; break;
        case OpKind.Clrex: exclusive = false; break;
        case OpKind.Mrs: r[op.Rd] = ReadSpecial((Special)op.Imm); break;
        case OpKind.Msr: WriteSpecial((Special)op.Imm, value); break;
        case OpKind.Cps:
            if((op.Imm & CpsI) != 0)
            {
                WriteSpecial(Special.PRIMASK, op.Imm >> 4);
            }
            if((op.Imm & CpsF) != 0)
            {
                WriteSpecial(Special.FAULTMASK, op.Imm >> 4);
            }
            break;
        }
        pc = next;
    }

    private void CallNative(Native native)
    {
        pipeline.Extend(native.Cycles);
        Cycles = pipeline.Free;
        var done = native.Step();
        pipeline.Extend(Cycles - pipeline.Free);
        if(done)
        {
            pc = Exchange(r[ThumbOp.Lr], delay: 0);
        }
        else
        {
            pipeline.Branch(pc);
        }
    }

    private uint ReadSpecial(Special register) => register switch
    {
        < Special.MSP =>
            (((int)register & WithoutApsr) == 0 ? Apsr : 0) | (((int)register & WithIpsr) != 0 ? ipsr : 0),
        Special.CONTROL => control,
        _ when !IsPrivileged => 0,
        Special.MSP or Special.PSP => StackPointer(register == Special.PSP),
        Special.PRIMASK => r[Primask],
        Special.BASEPRI or Special.BASEPRI_MAX => basePriority,
        Special.FAULTMASK => faultMask ? 1u : 0,
        _ => 0,
    };

    private void WriteSpecial(Special register, uint value)
    {
        var before = ExecutionPriority(heedPrimask: true);
        var priority = value & PriorityMask;
        switch(register)
        {
        case < Special.MSP when ((int)register & WithoutApsr) == 0: Apsr = value; break;
        case var _ when !IsPrivileged: break;
        case Special.MSP or Special.PSP: StackPointer(register == Special.PSP) = value & ~3u; break;
        case Special.PRIMASK: r[Primask] = value & 1; break;
        case Special.FAULTMASK: faultMask = (value & 1) != 0 && ipsr != Nmi; break;
        case Special.BASEPRI:
        case Special.BASEPRI_MAX when priority != 0 && (priority < basePriority || basePriority == 0):
            basePriority = priority;
            break;
        case Special.CONTROL:
            control = control & ~nPRIV | value & nPRIV;
            SelectStack(ipsr == 0 && (value & SPSEL) != 0);
            break;
        }
        // Masking more takes a cycle, so that it holds for the very next instruction.
        pipeline.Extend(ExecutionPriority(heedPrimask: true) < before ? 1 : 0);
        NoticeExceptions();
    }

    private ref uint StackPointer(bool process) => ref process == OnProcessStack ? ref r[ThumbOp.Sp] : ref otherSp;

    private void SelectStack(bool process)
    {
        if(process != OnProcessStack)
        {
            (r[ThumbOp.Sp], otherSp, control) = (otherSp, r[ThumbOp.Sp], control ^ SPSEL);
            CheckStack(grew: false);
        }
    }

    private Masking Masking
    {
        [MethodImpl(Inline)]
        get => !IsPrivileged || (exceptions.Next != 0 && Preempts(heedPrimask: false)) ? Masking.Other
            : ExecutionPriority(heedPrimask: false) > 0 ? Masking.MasksMore
            : Masking.MasksNoMore;
    }

    [MethodImpl(Inline)]
    private int ExecutionPriority(bool heedPrimask)
    {
        var masked = faultMask ? -1
            : r[Primask] != 0 && heedPrimask ? 0
            : basePriority != 0 ? exceptions.Group(basePriority)
            : ThreadPriority;
        return Math.Min(masked, exceptions.ActivePriority);
    }

    private bool Preempts(bool heedPrimask) =>
        exceptions.Next != 0 && exceptions.GroupPriority(exceptions.Next) < ExecutionPriority(heedPrimask);

    private void TakeException()
    {
        if(!Preempts(heedPrimask: true))
        {
            return;
        }
        var padded = (nvic.Configuration & Nvic.AlignStack) != 0 ? Sp & 4 : 0;
        r[ThumbOp.Sp] -= FrameBytes + padded;
        CheckStack(grew: true);
        ReadOnlySpan<uint> frame = [r[0], r[1], r[2], r[3], r[12], r[ThumbOp.Lr], pc, Xpsr | padded << PaddedShift];
        for(var i = 0; i < frame.Length; i++)
        {
            AccessFrame(i, frame[i]);
        }
        r[ThumbOp.Lr] = ipsr != 0 ? ToHandler : OnProcessStack ? ToProcessStack : ToMainStack;
        SelectStack(process: false);
        pc = EnterHandler(EntryCycles);
    }

    // Without wait states, the handler's first instruction begins `cycles` from now.
    private uint EnterHandler(int cycles)
    {
        ipsr = (uint)exceptions.Next;
        exceptions.Activate(exceptions.Next);
        (itState, exclusive) = (0, false);
        pipeline.Pause(cycles - VectorCycles);
        var vector = Load(nvic.VectorTable + 4 * ipsr, 4);
        if((vector & 1) == 0 || vector == uint.MaxValue)
        {
            var what = ipsr < FirstLine ? $"exception {ipsr}" : $"interrupt {ipsr - FirstLine}";
            throw Fault($"has no handler for {what}");
        }
        pipeline.Branch(vector, delay: 1);
        Probe?.Interrupt();
        Profile?.Interrupt();
        if(vector - 1 == entry)
        {
            Mote.Reenter(pc, entry, isPlainJump: false);
        }
        return vector - 1;
    }

    // Returns the next PC.
    private uint ReturnFromException(uint how)
    {
        if(how is not (ToHandler or ToMainStack or ToProcessStack))
        {
            throw Fault($"returned from an exception with the invalid code 0x{how:X}");
        }
        faultMask &= ipsr == Nmi;
        exceptions.Deactivate((int)ipsr);
        (exclusive, eventPending) = (false, true);
        if(Preempts(heedPrimask: true))
        {
            r[ThumbOp.Lr] = how;
            return EnterHandler(TailChainCycles);
        }
        SelectStack(how == ToProcessStack);
        Span<uint> frame = stackalloc uint[8];
        for(var i = 0; i < frame.Length; i++)
        {
            frame[i] = AccessFrame(i, null);
        }
        (r[0], r[1], r[2], r[3], r[12], r[ThumbOp.Lr]) = (frame[0], frame[1], frame[2], frame[3], frame[4], frame[5]);
        var (target, status) = (frame[6] & ~1u, frame[7]);
        r[ThumbOp.Sp] += FrameBytes + (status >> PaddedShift & 4);
        (Apsr, ipsr) = (status, status & IpsrMask);
        itState = status >> ItLowShift & ItLow | status >> ItHighShift & ItHigh;
        var modeAgrees = how == ToHandler ? ipsr < FirstLine + Lines && Has(exceptions.Active, (int)ipsr) : ipsr == 0;
        if((status & EPSR_T) == 0 || !modeAgrees)
        {
            throw Fault("returned from an exception to a corrupt stack frame");
        }
        pipeline.Branch(target, delay: ReturnCycles - RefillCycles);
        if(ipsr == 0 && nvic.SleepsOnExit)
        {
            WaitFor(events: false);
        }
        return target;
    }

    [MethodImpl(Inline)]
    private uint AccessFrame(int index, uint? value)
    {
        var address = Sp + 4 * (uint)index;
        if(address - RamStart < (uint)ram.Length - 3 && Probe == null)
        {
            ref var word = ref Unsafe.As<byte, uint>(ref ram[address - RamStart]);
            return word = value ?? word;
        }
        var result = Access(address, 4, value);
        Probe?.Access(address, result, value != null);
        return result;
    }

    private void WaitFor(bool events)
    {
        if(!Preempts(heedPrimask: events))
        {
            (Cycles, waitsForEvent, wakeRequested) = (pipeline.Free, events, false);
            Sleep();
            SleepControl?.EnterSleep(nvic.SleepsDeeply);
        }
    }

    private void RequestWake()
    {
        if(wakeRequested)
        {
            return;
        }
        wakeRequested = true;
        if(SleepControl == null)
        {
            Wake();
        }
        else
        {
            SleepControl.RequestWake(wake ??= Wake);
        }
    }

    private bool IsPrivileged => ipsr != 0 || (control & nPRIV) == 0;

    private bool OnProcessStack => (control & SPSEL) != 0;

    private readonly ArmExceptions exceptions;
    private Action wake;
    private uint ipsr, control, basePriority, otherSp;
    private bool faultMask, eventPending, waitsForEvent;

    // True before power-on too, when the core is asleep but nothing may wake it.
    private bool wakeRequested = true;

    private const uint FrameBytes = 32;

    // CONTROL
    private const uint nPRIV = 1 << 0, SPSEL = 1 << 1;

    // EXC_RETURN
    private const uint ExceptionReturns = 0xF0000000;
    private const uint ToHandler = 0xFFFFFFF1, ToMainStack = 0xFFFFFFF9, ToProcessStack = 0xFFFFFFFD;

    // The upper byte of UDF.
    private const uint UDF = 0xDE;

    // The special registers below MSP are views of the xPSR. These bits of their number choose its parts.
    private const int WithIpsr = 1 << 0, WithoutApsr = 1 << 2;

    // Bit 9 of the stacked xPSR says that a word of padding, 4 bytes, aligns the frame.
    private const int PaddedShift = 7;

    // Arm's figures without wait states. Reading the vector and refilling the pipeline are part of them.
    private const int EntryCycles = 12, ReturnCycles = 10, TailChainCycles = 6, VectorCycles = 5, RefillCycles = 2;

    internal enum Special
    {
        MSP = 8,
        PSP = 9,
        PRIMASK = 16,
        BASEPRI = 17,
        BASEPRI_MAX = 18,
        FAULTMASK = 19,
        CONTROL = 20,
    }
}
