using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.X64;

namespace Antmicro.Renode.Peripherals.Motes.Msp430;

// The memory of one program's compiled code, and of the tables that this uses. They start as zeros.
internal sealed unsafe class Msp430Code
{
    // Null on a host that cannot run it. `words` is half the address at which the flash ends.
    public static Msp430Code Reserve(int words) => CodeMemory.Reserve(Bytes) is { } memory ? new(memory, words) : null;

    // By half the address: the code of the block that starts there, or 0; and the loop that has its head there.
    public nint* Blocks { get; }

    public LoopRecord* Loops { get; }

    public Assembler Assembler { get; }

    // Sites count from here.
    public nint Start { get; }

    // Once it is full, the rest of the program is interpreted.
    public bool HasRoom => Assembler.Room > MostAtOnce;

    // The host slows down when code and data share a page.
    private Msp430Code(CodeMemory memory, int words)
    {
        (this.memory, Start) = (memory, memory.Start);
        Blocks = (nint*)Start;
        Loops = (LoopRecord*)(Blocks + words);
        Assembler = new Assembler((nint)(Loops + words) + PageBytes, Start + Bytes);
    }

    // It is given back when nothing refers to it.
    private readonly CodeMemory memory;

    private const int Bytes = 16 << 20, MostAtOnce = 256 << 10, PageBytes = 4096;
}
