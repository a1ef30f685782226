using System.Reflection.Emit;
using static Antmicro.Renode.Peripherals.Motes.Msp430.Msp430Core;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// Turns a much-used stretch of Msp430Program into the host's code, by way of .NET's. It only strings together
// calls of what the interpreter uses; with their arguments constant, .NET folds them into a few instructions.
public sealed unsafe class Msp430Compiler
{
    // Takes its cycles from `left`, which stays positive, and returns the entry that is to run next.
    public delegate int Stretch(uint* registers, byte* memory, ref Msp430Alu alu, ref long left, byte* locks);

    // Finds the entries that can be reached from `start`, among the next few.
    public Msp430Compiler(Msp430Program program, int start)
    {
        (this.program, this.start) = (program, start);
        var (aluRef, leftRef) = (typeof(Msp430Alu).MakeByRefType(), typeof(long).MakeByRefType());
        Type[] parameters = [typeof(object), typeof(uint*), typeof(byte*), aluRef, leftRef, typeof(byte*)];
        method = new DynamicMethod("Msp430Stretch", typeof(int), parameters, typeof(Msp430Core), skipVisibility: true);
        il = method.GetILGenerator();
        (alu, left, next) = (Local<Msp430Alu>(), Local<long>(), Local<int>());
        (from, to, value) = (Local<uint>(), Local<uint>(), Local<uint>());
        var reached = new HashSet<int> { start };
        for(var index = start; index < start + MaxInstructions; index++)
        {
            if(reached.Contains(index) && program.Entries[index] is var it && Handles(it))
            {
                labels[index] = il.DefineLabel();
                mostCycles += it.Cycles;
                reached.UnionWith([it.FallsThrough ? index + 1 : start, IsJump(it) ? Destination(it) : start]);
                loops |= IsJump(it) && labels.ContainsKey(Destination(it));
                byte[] used = [it.Source.Register, it.Target.Register, it.Form == Msp430Form.Push ? SP : Zero];
                foreach(var register in used)
                {
                    registers[register] ??= register == Zero ? null : Local<uint>();
                }
            }
        }
    }

    public Stretch Emit()
    {
        var end = il.DefineLabel();
        Exchange(loads: true);
        GoTo(start, checksTime: true);
        foreach(var (index, label) in labels)
        {
            il.MarkLabel(label);
            Instruction(index, program.Entries[index]);
        }
        foreach(var (index, label) in exits)
        {
            il.MarkLabel(label);
            il.Emit(OpCodes.Ldc_I4, index);
            il.Emit(OpCodes.Stloc, next);
            il.Emit(OpCodes.Br, end);
        }
        il.MarkLabel(end);
        Exchange(loads: false);
        il.Emit(OpCodes.Ldloc, next);
        il.Emit(OpCodes.Ret);
        return (Stretch)method.CreateDelegate(typeof(Stretch), this);
    }

    // How much more often than the longest stretch this one must run to repay compiling it. 0 if it never would.
    public int Patience => labels.Count >= MinInstructions || loops ? MaxInstructions / labels.Count : 0;

    // Between the core's state and local variables.
    private void Exchange(bool loads)
    {
        var places = registers
            .Select((local, number) => (local, Argument: 1, Offset: 4 * number))
            .Where(place => place.local != null);
        foreach(var (local, argument, offset) in places.Append((alu, 3, 0)).Append((left, 4, 0)))
        {
            il.Emit(OpCodes.Ldarg_S, (byte)argument);
            Apply(OpCodes.Add, offset);
            if(loads)
            {
                il.Emit(OpCodes.Ldobj, local.LocalType);
                il.Emit(OpCodes.Stloc, local);
            }
            else
            {
                il.Emit(OpCodes.Ldloc, local);
                il.Emit(OpCodes.Stobj, local.LocalType);
            }
        }
    }

    private void Instruction(int index, Msp430Instruction it)
    {
        if(it.Form == Msp430Form.Push)
        {
            Push(index, it);
        }
        else if(it.Form == Msp430Form.ClearCarry)
        {
            il.Emit(OpCodes.Ldloca, alu);
            il.Emit(OpCodes.Ldc_I4_0);
            il.Emit(OpCodes.Stfld, typeof(Msp430Alu).GetField(nameof(Msp430Alu.Carry)));
        }
        else if(it.Form != Msp430Form.Nop && !IsJump(it))
        {
            Operate(index, it);
        }
        il.Emit(OpCodes.Ldloc, left);
        il.Emit(OpCodes.Ldc_I8, (long)it.Cycles);
        il.Emit(OpCodes.Sub);
        il.Emit(OpCodes.Stloc, left);
        if(IsJump(it) && it.FallsThrough)
        {
            il.Emit(OpCodes.Ldloca, alu);
            il.Emit(OpCodes.Ldc_I4, (int)it.Form);
            Call<Msp430Alu>(nameof(Msp430Alu.Holds));
            il.Emit(OpCodes.Brfalse, Entry(index + 1));
        }
        GoTo(IsJump(it) ? Destination(it) : index + 1, checksTime: IsJump(it) && Destination(it) <= index);
    }

    private void Operate(int index, Msp430Instruction it)
    {
        if(it.Target.InMemory)
        {
            Locate(it.Target, to);
            il.Emit(OpCodes.Ldarg_S, LocksArgument);
            il.Emit(OpCodes.Ldc_I4, (int)it.Shift);
            Require(nameof(IsWritable), index);
        }
        if(it.Form == Msp430Form.GrowStack)
        {
            LocateOnStack(it.Growth, index);
        }
        if(it.Source.InMemory)
        {
            Locate(it.Source, from);
            Require(nameof(IsReadable), index);
        }
        if(it.Source.Increment != 0)
        {
            Sum(it.Source with { Value = it.Source.Increment });
            il.Emit(OpCodes.Stloc, registers[it.Source.Register]);
        }
        il.Emit(OpCodes.Ldloca, alu);
        il.Emit(OpCodes.Ldc_I4, (int)it.Op);
        Load(it.Source, from, it.Shift);
        Load(it.Op == Msp430Op.Mov ? Msp430Operand.Constant(0) : it.Target, to, it.Shift);
        il.Emit(OpCodes.Ldc_I4, (int)it.Shift);
        Call<Msp430Alu>(nameof(Msp430Alu.Apply));
        il.Emit(OpCodes.Stloc, it.WritesTarget && !it.Target.InMemory ? registers[it.Target.Register] : value);
        if(it.WritesTarget && it.Target.InMemory)
        {
            Store(it.Shift);
        }
    }

    private void Push(int index, Msp430Instruction it)
    {
        LocateOnStack(2, index);
        Sum(it.Source);
        il.Emit(OpCodes.Stloc, value);
        Store(it.Shift);
        il.Emit(OpCodes.Ldloc, to);
        il.Emit(OpCodes.Stloc, registers[SP]);
    }

    private void LocateOnStack(int below, int index)
    {
        Locate(new Msp430Operand(Msp430Mode.Indexed, SP, 0, (uint)-below), to);
        il.Emit(OpCodes.Ldarg_1);
        Require(nameof(IsStack), index);
    }

    // The address is also left as the first argument of a test.
    private void Locate(Msp430Operand operand, LocalBuilder address)
    {
        Sum(operand with { Value = 0 });
        il.Emit(OpCodes.Ldc_I4, (int)operand.Value);
        Call<Msp430Core>(nameof(Near));
        il.Emit(OpCodes.Stloc, address);
        il.Emit(OpCodes.Ldloc, address);
    }

    // Leaves the instruction to the interpreter unless the test holds.
    private void Require(string test, int index)
    {
        Call<Msp430Core>(test);
        il.Emit(OpCodes.Brfalse, Exit(index));
    }

    private void Load(Msp430Operand operand, LocalBuilder address, int shift)
    {
        if(operand.InMemory)
        {
            Point(address, shift);
            il.Emit(shift == Msp430Instruction.Bits8 ? OpCodes.Ldind_U1 : OpCodes.Ldind_U2);
        }
        else
        {
            Sum(operand);
        }
    }

    private void Store(int shift)
    {
        Point(to, shift);
        il.Emit(OpCodes.Ldloc, value);
        il.Emit(shift == Msp430Instruction.Bits8 ? OpCodes.Stind_I1 : OpCodes.Stind_I2);
    }

    private void Point(LocalBuilder address, int shift)
    {
        il.Emit(OpCodes.Ldarg_2);
        il.Emit(OpCodes.Ldloc, address);
        Apply(OpCodes.And, shift == Msp430Instruction.Bits8 ? ~0 : ~1);
        il.Emit(OpCodes.Conv_U);
        il.Emit(OpCodes.Add);
    }

    private void Sum(Msp430Operand operand)
    {
        il.Emit(OpCodes.Ldc_I4, (int)operand.Value);
        if(operand.Register != Zero)
        {
            il.Emit(OpCodes.Ldloc, registers[operand.Register]);
            il.Emit(OpCodes.Add);
        }
    }

    // No entry runs twice between two checks of the time, so the interpreter gets to run the last few cycles.
    private void GoTo(int index, bool checksTime)
    {
        if(checksTime)
        {
            il.Emit(OpCodes.Ldloc, left);
            il.Emit(OpCodes.Ldc_I8, mostCycles);
            il.Emit(OpCodes.Ble, Exit(index));
        }
        il.Emit(OpCodes.Br, Entry(index));
    }

    private void Apply(OpCode operation, int constant)
    {
        il.Emit(OpCodes.Ldc_I4, constant);
        il.Emit(operation);
    }

    private LocalBuilder Local<T>() => il.DeclareLocal(typeof(T));

    private void Call<T>(string name) => il.Emit(OpCodes.Call, typeof(T).GetMethod(name));

    private Label Entry(int index) => labels.TryGetValue(index, out var label) ? label : Exit(index);

    private Label Exit(int index) => exits.TryGetValue(index, out var label) ? label : exits[index] = il.DefineLabel();

    private bool Handles(Msp430Instruction it) => it.Form switch
    {
        >= Msp430Form.Mov and <= Msp430Form.ClearCarry => true,
        >= Msp430Form.LoadByte and <= Msp430Form.ToMemory => true,
        Msp430Form.Push or Msp430Form.GrowStack => true,
        _ => IsJump(it) && Destination(it) != 0,
    };

    private int Destination(Msp430Instruction jump) => program.Destination(jump.Source.Value);

    private static bool IsJump(Msp430Instruction it) => it.Form is >= Msp430Form.Jne and <= Msp430Form.Jmp;

    private readonly Msp430Program program;
    private readonly DynamicMethod method;
    private readonly ILGenerator il;
    private readonly SortedDictionary<int, Label> labels = [], exits = [];
    private readonly LocalBuilder[] registers = new LocalBuilder[16];
    private readonly LocalBuilder alu, left, next, from, to, value;
    private readonly int start;
    private readonly long mostCycles;
    private readonly bool loops;

    // .NET stops inlining in a method that has too many variables.
    private const int MinInstructions = 10, MaxInstructions = 80;
    private const byte LocksArgument = 5;
}
