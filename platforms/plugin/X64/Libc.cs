using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.X64;

// Linux's calls for pages of memory.
internal static class Libc
{
    [DllImport("libc")]
    public static extern nint mmap(nint address, nint length, int protection, int flags, int file, nint offset);

    [DllImport("libc")]
    public static extern int munmap(nint address, nint length);

    [DllImport("libc")]
    public static extern int madvise(nint address, nint length, int advice);

    public const int PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4, MAP_PRIVATE = 2, MAP_ANONYMOUS = 0x20;
    public const int MADV_NOHUGEPAGE = 15;
    public const nint MAP_FAILED = -1;
}
