using System.Runtime.InteropServices;
using static Antmicro.Renode.Peripherals.Motes.X64.Libc;

namespace Antmicro.Renode.Peripherals.Motes.X64;

// Memory that may be both written and run. Pages that are never touched cost nothing.
internal sealed class CodeMemory
{
    // Null on another host than Linux on x86-64, or where the system forbids such memory.
    public static CodeMemory Reserve(int bytes)
    {
        if(!OperatingSystem.IsLinux() || RuntimeInformation.ProcessArchitecture != Architecture.X64)
        {
            return null;
        }
        var start = mmap(0, bytes, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return start == MAP_FAILED ? null : new CodeMemory(start, bytes);
    }

    ~CodeMemory() => munmap(Start, Size);

    public nint Start { get; }

    public int Size { get; }

    private CodeMemory(nint start, int size) => (Start, Size) = (start, size);
}
