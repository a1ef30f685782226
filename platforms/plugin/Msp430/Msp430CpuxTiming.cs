namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The CPUX of the MSP430F2617 (SLAU144, 4.5.1.5 and 4.5.2.7). An extension word costs a cycle,
// and so does each access to the upper word of a 20-bit operand in memory.
public sealed class Msp430CpuxTiming : Msp430Timing
{
    public override int InterruptEntry => 5;

    public override int Repetition(in Msp430Instruction it) => 1;

    protected override int DoubleOperand(in Msp430Instruction it, uint word, Fields fields)
    {
        // MOV does not read its destination, and BIT and CMP do not write it.
        var accesses = !it.Target.InMemory ? 0 : it.Op is Msp430Op.Mov or Msp430Op.Bit or Msp430Op.Cmp ? 1 : 2;
        var cycles = ToRegister[fields.Mode] + (it.Target.InMemory ? ToMemoryExtra - 2 + accesses : 0);
        if(it.Target.Is(Msp430Core.PC))
        {
            cycles += (fields.Mode, fields.Extended) switch
            {
                (1, true) => it.Op is Msp430Op.Mov or Msp430Op.Add or Msp430Op.Sub ? 0 : 1,
                (1, false) or (2, true) => 0,
                _ => 1,
            };
        }
        return cycles + Extension(it, fields, accesses + (it.Source.InMemory ? 1 : 0));
    }

    protected override int SingleOperand(in Msp430Instruction it, Fields fields) => it.Op switch
    {
        Msp430Op.Push =>
            (fields.Mode == 1 ? 4 : 3) + FromStack(it.Source) + Extension(it, fields, it.Source.InMemory ? 2 : 1),
        Msp430Op.Call => (fields.Mode == 0 ? 3 : 4) + FromStack(it.Source),
        _ => InPlace[fields.Mode] + Extension(it, fields, it.Target.InMemory ? 2 : 0),
    };

    protected override int AddressInstruction(in Msp430Instruction it, int kind) =>
        ByKind[kind] + (kind >= 8 && it.Target.Is(Msp430Core.PC) ? 1 : 0);

    protected override int FarCall(Msp430Operand source) => source.Mode switch
    {
        Msp430Mode.Register or Msp430Mode.Constant => 4,
        Msp430Mode.Indirect or Msp430Mode.Increment => 5,
        _ => 6 + FromStack(source),
    };

    protected override int Multiple(int count, bool wide) => 2 + (wide ? 2 * count : count);

    protected override int InterruptReturn => 3;

    private static int Extension(in Msp430Instruction it, Fields fields, int accesses) =>
        !fields.Extended ? 0 : it.Shift == Msp430Instruction.Bits20 ? 1 + accesses : 1;

    private static int FromStack(Msp430Operand source) =>
        source is { Mode: Msp430Mode.Indexed, Register: Msp430Core.SP } ? 1 : 0;

    private static ReadOnlySpan<byte> ByKind => [3, 3, 4, 4, 1, 1, 4, 4, 2, 2, 2, 2, 1, 1, 1, 1];
}
