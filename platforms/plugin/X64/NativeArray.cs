using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Motes.X64;

// An array that compiled code may hold addresses in. .NET's pinned arrays would set off full collections.
internal unsafe class NativeArray<T> where T : unmanaged
{
    ~NativeArray() => NativeMemory.Free(First);

    // It may move. What is added is zero.
    public void Lengthen(int length)
    {
        var before = Length;
        Reserve(length);
        NativeMemory.Clear(First + before, (nuint)((length - before) * sizeof(T)));
    }

    // The same, but what is added may hold anything. It costs no memory until it is written.
    public void Reserve(int length)
    {
        First = (T*)NativeMemory.Realloc(First, (nuint)(length * sizeof(T)));
        Length = length;
    }

    public T* First { get; private set; }

    public int Length { get; private set; }
}
