using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The interpreter. Cycle counts are those of the instruction set summaries of the ATmega328P and ATmega128.
public unsafe partial class AvrCore
{
    // Runs until `limit`, or until an instruction has called out of the core. The state is in locals meanwhile.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void Run<TMode>(long limit) where TMode : struct
    {
        var watched = typeof(TMode) == typeof(Watched);
        var guarded = typeof(TMode) == typeof(Guarded);
        var (pc, sreg, left) = (this.pc, this.sreg, limit - Cycles);
        // A probe must see every access, so then none takes the short way.
        var plainBytes = watched ? 0 : (uint)(data.Length - RamStart);
        fixed(byte* r = data, flags = flagTable)
        fixed(AvrInstruction* code = this.code)
        {
            // A probe may ask the core to stop.
            while(left > 0 && !(watched && limit - left >= StopAt))
            {
                if((watched || (uint)(pc - insideStart) >= insideWords) && !Cross(pc, limit - left))
                {
                    Save(this.pc, sreg, limit - left);
                    throw new MoteFault($"ran into erased flash at 0x{2 * pc:X}");
                }
                if(watched && Probe != null && code[pc].Op > AvrOp.Entry)
                {
                    Save(pc, sreg, limit - left);
                    Probe.Step(Pc);
                    if(Probe == null)
                    {
                        return;
                    }
                }
                ref var op = ref code[pc];
                var d = r + op.D;
                int a, b, result, next;
                left--;
                switch(op.Op)
                {
                    case AvrOp.Undecoded: op = Decode(pc); left++; continue;
                    case AvrOp.Entry: Save(this.pc, sreg, limit - left - 1); Enter(); return;

                    case AvrOp.Add: (a, b) = (*d, r[op.R]); *d = (byte)(result = a + b); goto arithmetic;
                    case AvrOp.Adc: (a, b) = (*d, r[op.R]); *d = (byte)(result = a + b + (sreg & C)); goto arithmetic;
                    case AvrOp.Sub: (a, b) = (*d, r[op.R]); *d = (byte)(result = a - b); goto arithmetic;
                    case AvrOp.Subi: (a, b) = (*d, op.R); *d = (byte)(result = a - b); goto arithmetic;
                    case AvrOp.Neg: (a, b) = (0, *d); *d = (byte)(result = -b); goto arithmetic;
                    case AvrOp.Cp: (a, b) = (*d, r[op.R]); result = a - b; goto arithmetic;
                    case AvrOp.Cpi: (a, b) = (*d, op.R); result = a - b; goto arithmetic;
                    case AvrOp.Sbc: (a, b) = (*d, r[op.R]); *d = (byte)(result = a - b - (sreg & C)); goto chained;
                    case AvrOp.Sbci: (a, b) = (*d, op.R); *d = (byte)(result = a - b - (sreg & C)); goto chained;
                    case AvrOp.Cpc: (a, b) = (*d, r[op.R]); result = a - b - (sreg & C); goto chained;

                    case AvrOp.And: result = *d & r[op.R]; goto logic;
                    case AvrOp.Andi: result = *d & op.R; goto logic;
                    case AvrOp.Or: result = *d | r[op.R]; goto logic;
                    case AvrOp.Ori: result = *d | op.R; goto logic;
                    case AvrOp.Eor: result = *d ^ r[op.R]; goto logic;
                    case AvrOp.Com: result = *d ^ 0xFF; sreg |= C; goto logic;
                    case AvrOp.Inc:
                        result = ++*d;
                        sreg = sreg & ~(S | V | N | Z) | flags[result == Sign ? CarryIntoSign | Sign : result];
                        break;
                    case AvrOp.Dec:
                        result = --*d;
                        sreg = sreg & ~(S | V | N | Z) | flags[result == Sign - 1 ? CarryIntoSign | Sign - 1 : result];
                        break;

                    case AvrOp.Asr: result = *d & Sign; goto shift;
                    case AvrOp.Lsr: result = 0; goto shift;
                    case AvrOp.Ror: result = (sreg & C) << 7; goto shift;
                    case AvrOp.Swap: *d = (byte)(*d << 4 | *d >> 4); break;

                    case AvrOp.Adiw: a = *(ushort*)d; result = a + op.R; goto wide;
                    case AvrOp.Sbiw: a = *(ushort*)d; result = a - op.R; goto wide;
                    case AvrOp.Mul: a = result = *d * r[op.R]; goto product;
                    case AvrOp.MulOther:
                        a = (op.Flags & AvrInstruction.SignedD) != 0 ? (sbyte)*d : *d;
                        a *= (op.Flags & AvrInstruction.SignedR) != 0 ? (sbyte)r[op.R] : r[op.R];
                        result = (op.Flags & AvrInstruction.Fractional) != 0 ? a << 1 : a;
                        goto product;

                    case AvrOp.Mov: *d = r[op.R]; break;
                    case AvrOp.Movw: *(ushort*)d = *(ushort*)(r + op.R); break;
                    case AvrOp.Ldi: *d = op.R; break;
                    case AvrOp.Bld: *d = (byte)((sreg & T) != 0 ? *d | op.R : *d & ~op.R); break;
                    case AvrOp.Bst: sreg = (*d & op.R) != 0 ? sreg | T : sreg & ~T; break;
                    case AvrOp.Bset: sreg |= op.R; break;
                    case AvrOp.Bclr: sreg &= ~op.R; break;
                    case AvrOp.Nop: break;

                    // RunRare holds back an interrupt that is pending, or that may be by the next instruction.
                    case AvrOp.Sei when !watched && Requests == 0 && left > 0: sreg |= I; break;
                    case AvrOp.Out when !watched && op.K == Status && Requests == 0 && left > 0: sreg = *d; break;
                    case AvrOp.In when !watched && op.K == Status: *d = (byte)sreg; break;

                    case AvrOp.Ldd: a = (ushort)(*(ushort*)(r + op.R) + op.K); goto load;
                    case AvrOp.LdIncrement: a = (*(ushort*)(r + op.R))++; goto load;
                    case AvrOp.LdDecrement: a = --*(ushort*)(r + op.R); goto load;
                    case AvrOp.Pop when sp + 1 < RamStart + plainBytes: a = ++sp; goto load;
                    case AvrOp.Lds when (uint)(op.K - RamStart) < plainBytes: a = op.K; pc++; goto load;
                    case AvrOp.Std: b = *d; a = (ushort)(*(ushort*)(r + op.R) + op.K); goto store;
                    case AvrOp.StIncrement: b = *d; a = (*(ushort*)(r + op.R))++; goto store;
                    case AvrOp.StDecrement: b = *d; a = --*(ushort*)(r + op.R); goto store;
                    case AvrOp.Push when sp >= stackFloor: b = *d; a = sp--; goto store;
                    case AvrOp.Sts when (uint)(op.K - RamStart) < plainBytes: b = *d; a = op.K; pc++; goto store;
                    case AvrOp.Lpm when op.Flags < AvrInstruction.Extended:
                        a = *(ushort*)(r + AvrInstruction.Z);
                        *(ushort*)(r + AvrInstruction.Z) += op.Flags;
                        *d = flash[a & (flash.Length - 1)];
                        if(watched)
                        {
                            Probe?.Access((uint)a, *d, write: false);
                        }
                        left -= 2;
                        break;

                    case AvrOp.Brbs when (sreg & op.R) != 0:
                    case AvrOp.Brbc when (sreg & op.R) == 0:
                    case AvrOp.Rjmp: left--; goto jump;
                    case AvrOp.Brbs or AvrOp.Brbc: break;
                    case AvrOp.Jmp: left -= 2; goto jump;
                    case AvrOp.Ijmp: this.pc = pc; pc = *(ushort*)(r + AvrInstruction.Z); left--; continue;
                    case AvrOp.Rcall: (a, next) = (op.K, pc + 1); left -= 2; goto call;
                    case AvrOp.Icall: (a, next) = (*(ushort*)(r + AvrInstruction.Z), pc + 1); left -= 2; goto call;
                    case AvrOp.Call: (a, next) = (op.K, pc + 2); left -= 3; goto call;
                    case AvrOp.Ret: left -= 3; Save(pc, sreg, limit - left); pc = PopAddress(); continue;
                    case AvrOp.Cpse: if(*d == r[op.R]) goto skip; break;
                    case AvrOp.Sbrc: if((*d & op.R) == 0) goto skip; break;
                    case AvrOp.Sbrs: if((*d & op.R) != 0) goto skip; break;

                    default:
                        Save(pc, sreg, limit - left);
                        RunRare(op);
                        return;
                }
                pc++;
                continue;

            arithmetic:
                sreg = sreg & (I | T) | ArithmeticFlags(flags, a, b, result);
                pc++;
                continue;
            chained: // Z can only stay set
                sreg = sreg & (I | T) | ArithmeticFlags(flags, a, b, result) & (sreg | ~Z);
                pc++;
                continue;
            logic:
                *d = (byte)result;
                sreg = sreg & ~(S | V | N | Z) | flags[result];
                pc++;
                continue;
            shift: // V is N xor C
                result |= *d >> 1 | (*d & 1) << 8;
                *d = (byte)result;
                sreg = sreg & (I | T | H) | flags[result | (result & Sign) << 2];
                pc++;
                continue;
            wide:
                *(ushort*)d = (ushort)result;
                sreg = sreg & (I | T | H)
                    | flags[result >> 8 & ByteAndCarry | (a ^ result) >> 6 & CarryIntoSign]
                    & ((byte)result == 0 ? ~0 : ~Z);
                left--;
                pc++;
                continue;
            product:
                *(ushort*)r = (ushort)result;
                sreg = sreg & ~(Z | C) | a >> 15 & C | ((ushort)result == 0 ? Z : 0);
                left--;
                pc++;
                continue;
            skip:
                a = SkippedWords(pc);
                left -= a;
                pc += 1 + a;
                continue;
            jump: // One back, but not to address 0, may close a loop.
                (this.pc, a, pc) = (pc, pc, op.K);
                if(watched || (uint)(pc - 1) >= (uint)a || --loops[a].Wait >= 0)
                {
                    continue;
                }
                Save(pc, sreg, limit - left);
                SkipLoop(a);
                return;
            call:
                Save(pc, sreg, limit - left);
                PushAddress(next);
                pc = a;
                continue;
            load:
                left--;
                if((uint)(a - RamStart) < plainBytes)
                {
                    *d = r[a];
                    pc++;
                    continue;
                }
                Save(pc, sreg, limit - left);
                *d = (byte)Read(a);
                this.pc++;
                return;
            store:
                left--;
                if((uint)(a - RamStart) < plainBytes && (!guarded || Locked[a - RamStart] == 0))
                {
                    r[a] = (byte)b;
                    pc++;
                    continue;
                }
                Save(pc, sreg, limit - left);
                Write(a, b);
                this.pc++;
                return;
            }
        }
        Save(pc, sreg, limit - left);
    }

    // What calls out of the core, faults, or lets an interrupt in. Its first cycle is counted already.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private void RunRare(AvrInstruction op)
    {
        switch(op.Op)
        {
            case AvrOp.In: data[op.D] = (byte)Read(op.K); break;
            case AvrOp.Out: Write(op.K, data[op.D]); break;
            case AvrOp.Lds: Cycles++; data[op.D] = (byte)Read(op.K); pc++; break;
            case AvrOp.Sts: Cycles++; Write(op.K, data[op.D]); pc++; break;
            case AvrOp.Pop: Cycles++; RequireOnStack(1); data[op.D] = (byte)Read(++sp); break;
            case AvrOp.Push: Cycles++; GrowStack(1); Write(sp + 1, data[op.D]); break;
            case AvrOp.SetIoBit: Cycles++; Write(op.K, (Io.IsStrobe(op.K) ? 0 : Read(op.K)) & ~op.R | op.Flags); break;
            case AvrOp.SkipOnIoBit:
                var words = (Read(op.K) & op.R) == op.Flags ? SkippedWords(pc) : 0;
                (Cycles, pc) = (Cycles + words, pc + words);
                break;
            case AvrOp.Lpm: Cycles += 2; LoadFar(op); break;
            case AvrOp.Sei: SetStatus(sreg | I); break;
            case AvrOp.Reti: Cycles += 3; pc = PopAddress() - 1; hasStarted &= pc >= 0; SetStatus(sreg | I); break;
            case AvrOp.Sleep: NoteEffect(); SleepExecuted(); break;
            case AvrOp.Wdr: NoteEffect(); WdrExecuted(); break;
            case AvrOp.Spm: Mote.Warn("tried to write its own flash, which is not modelled"); break;
            default: throw new MoteFault($"ran 0x{Word(pc):X4}, which is not an instruction of this chip");
        }
        pc++;
    }

    private void LoadFar(AvrInstruction op)
    {
        var address = rampz << 16 | BitConverter.ToUInt16(data, AvrInstruction.Z);
        var after = address + (op.Flags & AvrInstruction.Increment);
        BitConverter.TryWriteBytes(data.AsSpan(AvrInstruction.Z), (ushort)after);
        rampz = after >> 16 & RAMPZ0;
        data[op.D] = flash[address];
        Probe?.Access((uint)address, flash[address], write: false);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int SkippedWords(int at) => AvrInstruction.IsLong(Word(at + 1)) ? 2 : 1;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Save(int pc, int sreg, long cycles) => (this.pc, this.sreg, Cycles) = (pc, sreg, cycles);

    // Bit n of a ^ b ^ result is the carry, or the borrow, into bit n.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int ArithmeticFlags(byte* flags, int a, int b, int result)
    {
        var carries = a ^ b ^ result;
        return flags[result & ByteAndCarry | (carries & Sign) << 2] | (carries & CarryIntoBit4) << 1;
    }

    // S, V, N, Z and C for an index of the flag table.
    private static byte FlagsOf(int index)
    {
        var (negative, carry) = (index >> 7 & 1, index >> 8 & 1);
        var overflow = carry ^ index >> 9;
        var zero = (byte)index == 0 ? 1 : 0;
        return (byte)(carry * C | zero * Z | negative * N | overflow * V | (negative ^ overflow) * S);
    }

    private readonly byte[] flagTable = SharedFlagTable;

    private static readonly byte[] SharedFlagTable = [.. Enumerable.Range(0, 2 * CarryIntoSign).Select(FlagsOf)];

    // An index of the flag table has the result in bits 0 to 7, the carry out of it in bit 8,
    // and the carry into its sign in bit 9.
    private const int Sign = 1 << 7, CarryOut = 1 << 8, CarryIntoSign = 1 << 9;
    private const int ByteAndCarry = CarryOut | byte.MaxValue;
    private const int CarryIntoBit4 = 1 << 4;

    private const int Status = (int)Registers.SREG;

    // The JIT compiles Run once for each.
    private struct Watched;

    private struct Guarded;

    private struct Unwatched;
}
