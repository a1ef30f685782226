using System.Runtime.InteropServices;
using static Antmicro.Renode.Peripherals.Motes.X64.Libc;

namespace Antmicro.Renode.Peripherals.Motes.X64;

// A long array of zeros that never moves, and of which only the pages that are written cost memory.
internal sealed unsafe class SparseArray<T> : IDisposable where T : unmanaged
{
    public SparseArray(int length)
    {
        Length = length;
        var start = OperatingSystem.IsLinux()
            ? mmap(0, Bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : (nint)NativeMemory.AllocZeroed((nuint)Bytes);
        First = start != MAP_FAILED ? (T*)start : throw new OutOfMemoryException();
        if(OperatingSystem.IsLinux())
        {
            madvise(start, Bytes, MADV_NOHUGEPAGE);
        }
    }

    ~SparseArray() => Dispose();

    public void Dispose()
    {
        if(!OperatingSystem.IsLinux())
        {
            NativeMemory.Free(First);
        }
        else if(First != null)
        {
            munmap((nint)First, Bytes);
        }
        First = null;
        GC.SuppressFinalize(this);
    }

    public T* First { get; private set; }

    public int Length { get; }

    private nint Bytes => (nint)Length * sizeof(T);
}
