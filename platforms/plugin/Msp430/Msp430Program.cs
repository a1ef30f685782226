using System.Runtime.CompilerServices;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The code in flash, decoded when it is first reached. An instruction that falls through has its successor
// as the next entry, so straight code runs with no look-up. Index 0 stands for none.
public sealed class Msp430Program
{
    // Motes that start one after another with the same firmware share one, which spares the host's cache.
    public static Msp430Program For(Msp430Memory memory, Msp430Timing timing)
    {
        var isSame = last?.timing.GetType() == timing.GetType() && last.memory.HasFlashOf(memory);
        return last = isSame ? last : new(memory, timing);
    }

    // 0 outside flash: code in RAM may change, so it is not kept.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Find(uint address) => Known(address) is var index and not 0 ? index : DecodeFrom(address);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Known(uint address) => pages[address / PageBytes] is { } page ? page[address % PageBytes / 2] : 0;

    // Where a jump may lead with no more ado.
    // The program's first instruction is left out, so that Step sees a restart.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Destination(uint address) => address == entry ? 0 : Known(address);

    // The compiled code that starts at an entry whose Heat has reached `hot`. Null if it is not yet worth compiling.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Msp430Compiler.Stretch Stretch(int index, int hot) => stretches[index] ??= Compile(index, hot);

    public Msp430Instruction[] Entries = new Msp430Instruction[FirstEntries];

    private Msp430Program(Msp430Memory memory, Msp430Timing timing) =>
        (this.memory, this.timing, entry) = (memory, timing, memory.Fetch(ResetVector) & ~1u);

    private Msp430Compiler.Stretch Compile(int index, int hot)
    {
        var compiler = new Msp430Compiler(this, index);
        if(compiler.Patience == 1 || (compiler.Patience > 1 && !postponed.Add(index)))
        {
            return compiler.Emit();
        }
        Entries[index].Heat = compiler.Patience == 0 ? int.MinValue : hot * (2 - compiler.Patience);
        return null;
    }

    private int DecodeFrom(uint start)
    {
        if(!Msp430Memory.IsFlash(start))
        {
            return 0;
        }
        var address = start;
        while(Known(address) == 0)
        {
            var instruction = Msp430Decoder.Decode(memory, address, timing);
            (pages[address / PageBytes] ??= new int[PageBytes / 2])[address % PageBytes / 2] = count;
            Append(instruction);
            if(!instruction.FallsThrough)
            {
                return Known(start);
            }
            address += instruction.Length;
        }
        // The code goes on in a part that was decoded before: a jump of no cycles leads there.
        var onward = Msp430Operand.Constant(address);
        Append(new Msp430Instruction
        {
            Op = Msp430Op.Jump, Form = Msp430Form.Jmp, Address = address, Source = onward, Target = onward,
        });
        return Known(start);
    }

    private void Append(in Msp430Instruction instruction)
    {
        if(count == Entries.Length)
        {
            Array.Resize(ref Entries, 2 * count);
            Array.Resize(ref stretches, 2 * count);
        }
        Entries[count++] = instruction;
    }

    private readonly int[][] pages = new int[(Msp430Core.AddressMask + 1) / PageBytes][];
    private readonly HashSet<int> postponed = [];
    private readonly Msp430Memory memory;
    private readonly Msp430Timing timing;
    private readonly uint entry;
    private Msp430Compiler.Stretch[] stretches = new Msp430Compiler.Stretch[FirstEntries];
    private int count = 1;

    private static Msp430Program last;

    private const int PageBytes = 2048, FirstEntries = 256;
    private const uint ResetVector = 0xFFFE;
}
