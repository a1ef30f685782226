using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The operations and the four status bits (SLAU144, 4.6). The bits are kept in the form that is cheapest to set.
public struct Msp430Alu
{
    // All but DADD. Bits above the operation's width are ignored in the operands, and clear in the result.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint Apply(Msp430Op op, uint source, uint target, int shift) => op switch
    {
        Msp430Op.Mov => source << shift >> shift,
        Msp430Op.Add => Add(source, target, 0, shift),
        Msp430Op.Addc => Add(source, target, Carry, shift),
        Msp430Op.Subc => Add(~source, target, Carry, shift),
        Msp430Op.Sub or Msp430Op.Cmp => Add(~source, target, 1, shift),
        Msp430Op.Bit or Msp430Op.And => And(source, target, shift),
        Msp430Op.Bic => (~source & target) << shift >> shift,
        Msp430Op.Bis => (source | target) << shift >> shift,
        Msp430Op.Xor => Xor(source, target, shift),
        Msp430Op.Rrc => ShiftRight(target, Carry, shift),
        Msp430Op.Rra => ShiftRight(target, target << shift >> 31, shift),
        Msp430Op.Swpb => SwapBytes(target) << shift >> shift,
        _ => ExtendSign(target),
    };

    public uint AddDecimal(uint source, uint target, int shift)
    {
        var sum = 0u;
        for(var bit = 0; bit < 32 - shift; bit += 4)
        {
            var digit = (source >> bit & 15) + (target >> bit & 15) + Carry;
            Carry = digit > 9 ? 1u : 0;
            sum |= (digit - 10 * Carry & 15) << bit;
        }
        result = (int)(sum << shift);
        return sum;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint Add(uint source, uint target, uint carry, int shift)
    {
        var (a, b) = (source << shift, target << shift);
        var sum = (ulong)a + b + (carry << shift);
        overflow = (int)((a ^ (uint)sum) & (b ^ (uint)sum));
        Carry = (uint)(sum >> 32);
        result = (int)sum;
        return (uint)sum >> shift;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint And(uint source, uint target, int shift)
    {
        overflow = 0;
        return Test((source & target) << shift) >> shift;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint Xor(uint source, uint target, int shift)
    {
        overflow = (int)((source & target) << shift);
        return Test((source ^ target) << shift) >> shift;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint ShiftRight(uint target, uint topBit, int shift)
    {
        var value = (target << shift >> 1 | topBit << 31) >> shift;
        Carry = target & 1;
        overflow = 0;
        result = (int)(value << shift);
        return value;
    }

    // The MSP430X extends the sign to all 20 bits of a register, whatever the width.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint ExtendSign(uint target) => And(uint.MaxValue, (uint)(sbyte)target, Msp430Instruction.Bits20);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static uint SwapBytes(uint target) =>
        target & Msp430Core.FarBits | target >> 8 & 0xFF | (target & 0xFF) << 8;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool Holds(Msp430Form jump) => jump switch
    {
        Msp430Form.Jne => !IsZero,
        Msp430Form.Jeq => IsZero,
        Msp430Form.Jnc => Carry == 0,
        Msp430Form.Jc => Carry != 0,
        Msp430Form.Jn => IsNegative,
        Msp430Form.Jge => !IsLess,
        Msp430Form.Jl => IsLess,
        _ => true,
    };

    // C, Z, N and V, where the status register has them.
    public uint Bits
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        readonly get => Carry | (IsZero ? Z : 0) | (IsNegative ? N : 0) | (overflow < 0 ? V : 0);
        set
        {
            Carry = value & C;
            result = ((value & N) != 0 ? long.MinValue : 0) | (~value & Z);
            overflow = (int)(value << 31 - VShift);
        }
    }

    public readonly bool IsZero => (int)result == 0;

    public readonly bool IsNegative => result < 0;

    public readonly bool IsLess => (result ^ overflow) < 0;

    // 0 or 1.
    public uint Carry;

    public const uint C = 1 << 0, Z = 1 << 1, N = 1 << 2, V = 1 << VShift;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint Test(uint value)
    {
        Carry = value != 0 ? 1u : 0;
        result = (int)value;
        return value;
    }

    // Z is set when the low half is 0, N when the whole is negative, and V when `overflow` is.
    private long result;
    private int overflow;

    private const int VShift = 8;
}
