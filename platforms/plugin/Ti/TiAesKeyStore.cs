namespace Antmicro.Renode.Peripherals.Motes.Ti;

// The AES engine's eight areas of 16 bytes. A key of 192 or 256 bits takes two, from an even one.
public sealed class TiAesKeyStore
{
    // An area that holds a key must be erased before it takes another.
    public bool Write(uint areas, byte[] keys)
    {
        var targets = Enumerable.Range(0, Areas).Where(area => (areas >> area & 1) != 0).ToList();
        if((areas & Written) != 0 || targets.Count % AreasPerKey != 0 || targets.Count * AreaBytes != keys.Length)
        {
            return false;
        }
        for(var i = 0; i < targets.Count; i++)
        {
            Array.Copy(keys, i * AreaBytes, bytes, targets[i] * AreaBytes, AreaBytes);
        }
        Written |= areas;
        return true;
    }

    // Null if there is no key in that area.
    public byte[] Read(int area)
    {
        var holdsKey = (Written >> area & 1) != 0 && area % AreasPerKey == 0;
        return holdsKey ? bytes.AsSpan(area * AreaBytes, KeyBytes).ToArray() : null;
    }

    // 1, 2 or 3, for 128, 192 or 256 bits. Setting it erases every area.
    public uint Size
    {
        get => size;
        set => (size, Written) = (Math.Max(1, value), 0);
    }

    public uint Written { get; set; }

    private int KeyBytes => 8 + 8 * (int)size;

    private int AreasPerKey => size == 1 ? 1 : 2;

    private readonly byte[] bytes = new byte[Areas * AreaBytes];
    private uint size = 1;

    private const int Areas = 8, AreaBytes = 16;
}
