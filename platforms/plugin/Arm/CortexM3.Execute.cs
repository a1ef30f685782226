using System.Buffers.Binary;
using System.Numerics;
using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Arm.RegisterFile;

namespace Antmicro.Renode.Peripherals.Motes.Arm;

// What each instruction does (ARMv7-M Architecture Reference Manual, A7.7).
public partial class CortexM3
{
    [MethodImpl(Hot)]
    protected sealed override void Execute()
    {
        pipeline.Extend(Math.Max(0, Cycles - pipeline.Free));
        if(exceptions.Next != 0)
        {
            TakeException();
        }
        while(pipeline.Free < StopAt)
        {
            if(Probe == null && (blocks != null || FindBlocks()))
            {
                Dispatch();
            }
            else
            {
                Interpret(StepsWithoutBlocks, endsAtBranch: false);
            }
        }
        Cycles = pipeline.Free;
    }

    // Runs up to `steps` instructions.
    [MethodImpl(Hot)]
    private void Interpret(int steps, bool endsAtBranch)
    {
        ref var op = ref code.Known(pc);
        while(pipeline.Free < StopAt && --steps >= 0)
        {
            var from = pc;
            Cycles = pipeline.Free;
            Profile?.Step(from, Sp, Cycles);
            var traits = op.Traits;
            var setsFlags = op.Flags != FlagUse.Keeps;
            if((traits & OpTraits.Ordinary) == 0 || itState != 0 || Probe != null)
            {
                if(op.Kind == OpKind.Undecoded)
                {
                    op = ref code.At(pc);
                    (traits, setsFlags) = (op.Traits, op.Flags != FlagUse.Keeps);
                }
                if(itState != 0)
                {
                    (traits, setsFlags) = (traits & ~OpTraits.TakesIt, op.Flags == FlagUse.Sets);
                }
                if(FinishesInDecode(op))
                {
                    steps = endsAtBranch && pc != from + op.Size ? 0 : steps;
                    op = ref code.Known(pc);
                    continue;
                }
            }
            pipeline.Issue(op, pc, traits);
            var (a, b) = (r[op.Rn], r[op.Rm] + op.Imm);
            uint result;
            if(op.Kind is >= OpKind.Add and <= OpKind.Sdiv)
            {
                result = Compute(op, a, b, setsFlags);
            }
            else if(op.Kind is OpKind.Load or OpKind.Store)
            {
                result = op.Kind == OpKind.Load ? LoadSingle(op) : StoreSingle(op);
            }
            else
            {
                var exception = ipsr;
                Control(op, a, b, pc + op.Size);
                if(Sp - stackFloor > stackSpan || pc == entry)
                {
                    Arrive(op, from, endedHandler: exception != ipsr);
                }
                steps = endsAtBranch && pc != from + op.Size ? 0 : steps;
                op = ref code.Known(pc);
                continue;
            }
            r[op.Rd] = result;
            if(Sp - stackFloor > stackSpan)
            {
                Stack.Moved(GrowsStack(op, pc), pc);
            }
            pc += op.Size;
            op = ref ThumbCode.After(ref op);
        }
    }

    // True for an instruction that is skipped, folds or branches early. It then sets the PC.
    [MethodImpl(Hot)]
    private bool FinishesInDecode(in ThumbOp op)
    {
        Probe?.Step(pc);
        var (next, target) = (pc + op.Size, r[op.Rm] + op.Imm);
        var condition = itState != 0 ? itState >> 4 : op.Condition;
        itState = (itState & ItRemaining) == 0 ? 0 : itState & ItBaseCondition | itState << 1 & ItShifting;
        var holds = Holds(condition);
        if(pipeline.BranchesEarly(op) && target < ExceptionReturns)
        {
            pipeline.IssueBranch(op, pc, target, holds);
            if(holds)
            {
                r[op.Rd] = next | 1;
                next = op.Kind == OpKind.BranchExchange ? ThumbAddress(target) : target & ~1u;
                if(next == entry)
                {
                    Mote.Reenter(pc, entry, isPlainJump: op.Kind == OpKind.Branch && op.Rd != ThumbOp.Lr);
                }
            }
        }
        else if(!holds)
        {
            pipeline.Skip(op, pc);
        }
        else if(op.Kind == OpKind.It && pipeline.Folds(pc))
        {
            itState = op.Imm;
        }
        else
        {
            return false;
        }
        pc = next;
        return true;
    }

    // Rd, from Rn and from the second operand before its shift.
    [MethodImpl(Inline)]
    private uint Compute(in ThumbOp op, uint a, uint b, bool setsFlags)
    {
        var shiftedOut = r[Carry];
        if(op.Shift != ShiftKind.None)
        {
            (b, shiftedOut) = Shift(b, op.Shift, op.Amount);
        }
        return op.Kind switch
        {
            OpKind.Add => AddWithCarry(a, b, 0, setsFlags),
            OpKind.Adc => AddWithCarry(a, b, r[Carry], setsFlags),
            OpKind.Sub => AddWithCarry(a, ~b, 1, setsFlags),
            OpKind.Sbc => AddWithCarry(a, ~b, r[Carry], setsFlags),
            OpKind.Rsb => AddWithCarry(~a, b, 1, setsFlags),
            OpKind.And => Logical(a & b, shiftedOut, setsFlags),
            OpKind.Orr => Logical(a | b, shiftedOut, setsFlags),
            OpKind.Eor => Logical(a ^ b, shiftedOut, setsFlags),
            OpKind.Bic => Logical(a & ~b, shiftedOut, setsFlags),
            OpKind.Orn => Logical(a | ~b, shiftedOut, setsFlags),
            OpKind.Mul => Logical(a * b, shiftedOut, setsFlags),
            OpKind.Ubfx => BitOperations.RotateRight(a, op.Amount) << (int)b >> (int)b,
            OpKind.Sbfx => (uint)((int)BitOperations.RotateRight(a, op.Amount) << (int)b >> (int)b),
            OpKind.Movt => a & 0xFFFF | b,
            _ => Calculate(op, a, b, setsFlags),
        };
    }

    // The rarer ways to compute Rd.
    [MethodImpl(Hot)]
    private uint Calculate(in ThumbOp op, uint a, uint b, bool setsFlags)
    {
        switch(op.Kind)
        {
        case OpKind.ShiftByRegister:
            var (shifted, shiftedOut) = (byte)b == 0 ? (a, r[Carry]) : Shift(a, (ShiftKind)op.Amount, (byte)b);
            return Logical(shifted, shiftedOut, setsFlags);
        case OpKind.Bfi: return r[op.Rd] & ~b | a << op.Amount & b;
        case OpKind.Ssat: return Saturate((int)b, -1L << op.Width, (1L << op.Width) - 1);
        case OpKind.Usat: return Saturate((int)b, 0, (1L << op.Width) - 1);
        case OpKind.Clz: return (uint)BitOperations.LeadingZeroCount(b);
        case OpKind.Rbit: return BinaryPrimitives.ReverseEndianness(ReverseEachByte(b));
        case OpKind.Rev: return BinaryPrimitives.ReverseEndianness(b);
        case OpKind.Rev16: return Swap(b, 8, 0x00FF00FF);
        case OpKind.Revsh: return (uint)BinaryPrimitives.ReverseEndianness((short)b);
        case OpKind.Mla or OpKind.Mls:
            pipeline.Extend(1);
            return op.Kind == OpKind.Mla ? r[op.Ra] + a * b : r[op.Ra] - a * b;
        case OpKind.Udiv or OpKind.Sdiv:
            pipeline.Extend(ArmLatency.Divide(a, b, op.Kind == OpKind.Sdiv) - 1);
            return b != 0 ? op.Kind == OpKind.Udiv ? a / b : (uint)((long)(int)a / (int)b)
                : (nvic.Configuration & Nvic.TrapDivideByZero) == 0 ? 0u
                : throw Fault("divided by zero");
        default:
            var signed = op.Kind is OpKind.Smull or OpKind.Smlal;
            var accumulates = op.Kind is OpKind.Umlal or OpKind.Smlal;
            pipeline.Extend(ArmLatency.LongMultiply(a, b, signed, accumulates) - 1);
            var product = signed ? (ulong)((long)(int)a * (int)b) : (ulong)a * b;
            product += accumulates ? (ulong)r[op.Rd] << 32 | r[op.Ra] : 0;
            r[op.Ra] = (uint)product;
            return (uint)(product >> 32);
        }
    }

    // Every instruction that does more than set Rd. It sets the PC.
    [MethodImpl(Hot)]
    private void Control(in ThumbOp op, uint a, uint b, uint next)
    {
        switch(op.Kind)
        {
        case > OpKind.Load and <= OpKind.StoreMultiple:
            pc = Transfer(op, next);
            return;
        case OpKind.It:
            (itState, pc) = (b, next);
            return;
        case OpKind.BranchExchange:
            r[op.Rd] = next | 1;
            pc = Exchange(b, delay: 0);
            return;
        case OpKind.LoadPc:
            pc = Exchange(LoadSingle(op), delay: 1);
            return;
        case OpKind.Cbz when a == 0:
        case OpKind.Cbnz when a != 0:
        case OpKind.MovePc:
            pipeline.Branch(pc = b & ~1u);
            return;
        case OpKind.AddPc:
            pipeline.Branch(pc = b & ~1u, delay: 1);
            return;
        case OpKind.TableBranch:
            pipeline.Branch(pc = next + 2 * Load(Address(op), op.Width), delay: 2);
            return;
        case OpKind.Isb:
            pipeline.Branch(pc = next);
            return;
        case OpKind.Cbz or OpKind.Cbnz or OpKind.Nop or OpKind.Barrier:
            pc = next;
            return;
        default:
            ControlSystem(op, a, next);
            return;
        }
    }

    // Branches to an address with the Thumb bit, or returns from an exception.
    private uint Exchange(uint target, int delay)
    {
        if(target >= ExceptionReturns && ipsr != 0)
        {
            return ReturnFromException(target);
        }
        pipeline.Branch(target, delay);
        return ThumbAddress(target);
    }

    [MethodImpl(Inline)]
    private uint ThumbAddress(uint target) => (target & 1) != 0 ? target - 1 : throw NotThumb(target);

    private MoteFault NotThumb(uint target) => Fault(target == 0
        ? "called or returned to a null pointer"
        : $"jumped to 0x{target:X}, which is not the address of Thumb code");

    private MoteFault Fault(string reason)
    {
        Cycles = Math.Max(Cycles, pipeline.Free);
        return new MoteFault(reason);
    }

    [MethodImpl(Inline)]
    private bool Holds(uint condition)
    {
        var nzcv = r[Negative] >> 31 << 3 | (r[NonZero] == 0 ? 4u : 0) | r[Carry] << 1 | r[Overflow];
        return (Conditions[(int)condition] >> (int)nzcv & 1) != 0;
    }

    // For each condition, a bit for each value of NZCV at which it holds.
    private static ReadOnlySpan<ushort> Conditions =>
    [
        0xF0F0, 0x0F0F, 0xCCCC, 0x3333, 0xFF00, 0x00FF, 0xAAAA, 0x5555, // EQ NE CS CC MI PL VS VC
        0x0C0C, 0xF3F3, 0xAA55, 0x55AA, 0x0A05, 0xF5FA, 0xFFFF, 0xFFFF, // HI LS GE LT GT LE AL
    ];

    [MethodImpl(Inline)]
    private uint AddWithCarry(uint a, uint b, uint carryIn, bool setsFlags)
    {
        var sum = (ulong)a + b + carryIn;
        if(setsFlags)
        {
            r[Negative] = r[NonZero] = (uint)sum;
            (r[Carry], r[Overflow]) = ((uint)(sum >> 32), ((a ^ (uint)sum) & (b ^ (uint)sum)) >> 31);
        }
        return (uint)sum;
    }

    [MethodImpl(Inline)]
    private uint Logical(uint result, uint carryOut, bool setsFlags)
    {
        if(setsFlags)
        {
            r[Negative] = r[NonZero] = result;
            r[Carry] = carryOut;
        }
        return result;
    }

    // `amount` is from 1 to 255.
    [MethodImpl(Inline)]
    private (uint Value, uint Out) Shift(uint value, ShiftKind kind, int amount)
    {
        switch(kind)
        {
        case ShiftKind.Lsl:
            var left = (ulong)value << Math.Min(amount, 33);
            return ((uint)left, (uint)(left >> 32) & 1);
        case ShiftKind.Lsr or ShiftKind.Asr:
            var right = (kind == ShiftKind.Asr ? (int)value : (long)value) << 1 >> Math.Min(amount, 33);
            return ((uint)(right >> 1), (uint)right & 1);
        case ShiftKind.Rrx:
            return (r[Carry] << 31 | value >> 1, value & 1);
        default:
            var rotated = BitOperations.RotateRight(value, amount);
            return (rotated, rotated >> 31);
        }
    }

    private uint Saturate(long value, long low, long high)
    {
        saturated |= value < low || value > high;
        return (uint)Math.Clamp(value, low, high);
    }

    [MethodImpl(Inline)]
    private static uint ReverseEachByte(uint value) =>
        Swap(Swap(Swap(value, 1, 0x55555555), 2, 0x33333333), 4, 0x0F0F0F0F);

    private static uint Swap(uint value, int distance, uint mask) =>
        (value & mask) << distance | value >> distance & mask;
}
