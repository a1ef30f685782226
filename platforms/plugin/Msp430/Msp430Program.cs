using System.Runtime.CompilerServices;
using Antmicro.Renode.Peripherals.Motes.Probes;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The code in flash, decoded when it is first reached and compiled once it has run often.
// Code in RAM may change, so it is neither kept nor compiled.
internal sealed class Msp430Program
{
    // Motes with the same firmware share one, in this run and in the next few. `functions` is null with no profile.
    public static Msp430Program For(Msp430Memory memory, Msp430Timing timing, FunctionMap functions)
    {
        var program = Recent.Find(known => known.Timing.GetType() == timing.GetType() && known.Functions == functions
            && known.memory.HasFlashOf(memory)) ?? new(memory.Copy(), timing, functions);
        Recent.Remove(program);
        Recent.Add(program);
        Recent.RemoveRange(0, Math.Max(0, Recent.Count - MaxRecent));
        return program;
    }

    // The address must be one of flash.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref Msp430Instruction At(uint address)
    {
        var index = indexes[address / 2];
        index = index == 0 ? Decode(address) : index;
        return ref instructions[index];
    }

    // Whether compiled code may go to that address. The program's first instruction is left out, so that the
    // interpreter sees a restart.
    public bool MayCompile(uint address) => memory.IsFlash(address) && address != entry;

    // Counts a run of an instruction that has no compiled code. Returns whether it has some now.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool CompileIfHot(uint address, int hot) => At(address).Runs++ >= hot && Compile(address);

    // Null until something is compiled, and for good on a host that cannot run it.
    public Msp430Code Code { get; private set; }

    public Msp430Timing Timing { get; }

    public FunctionMap Functions { get; }

    public Msp430Layout Layout => memory.Layout;

    private Msp430Program(Msp430Memory memory, Msp430Timing timing, FunctionMap functions)
    {
        (this.memory, Timing, Functions, entry) = (memory, timing, functions, memory.Fetch(ResetVector) & ~1u);
        indexes = new ushort[Layout.End / 2];
    }

    private bool Compile(uint address)
    {
        At(address).Runs = 0;
        if(!hasReserved)
        {
            (Code, hasReserved) = (Msp430Code.Reserve(indexes.Length), true);
        }
        if(Code is not { HasRoom: true } || !MayCompile(address))
        {
            return false;
        }
        (compiler ??= new Msp430Compiler(this)).Compile(address);
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ushort Decode(uint address)
    {
        if(count == instructions.Length)
        {
            Array.Resize(ref instructions, 2 * count);
        }
        instructions[count] = Msp430Decoder.Decode(memory, address, Timing);
        return indexes[address / 2] = count++;
    }

    private readonly Msp430Memory memory;
    private readonly uint entry;

    // By half the address, with 0 for an instruction that is not decoded yet.
    private readonly ushort[] indexes;
    private Msp430Instruction[] instructions = new Msp430Instruction[FirstInstructions];
    private ushort count = 1;
    private Msp430Compiler compiler;
    private bool hasReserved;

    private static readonly List<Msp430Program> Recent = [];

    private const int FirstInstructions = 256, MaxRecent = 8;
    private const uint ResetVector = 0xFFFE;
}
