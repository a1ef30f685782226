namespace Antmicro.Renode.Peripherals.Motewatt;

// The M25P16: 2 MB of flash on the SPI bus. It holds the node's id where Contiki's tools burn it.
// Writing and erasing take no time here, and its current is not counted, so they give a warning.
public sealed class Z1SerialFlash(Mote mote)
{
    // The byte that it shifts out while `value` shifts in.
    public byte Exchange(byte value)
    {
        if(!selected)
        {
            return 0;
        }
        if(++count == 1)
        {
            command = (Commands)value;
            address = 0;
            return 0;
        }
        switch(command)
        {
        case Commands.RDSR:
            return (byte)(writable ? WEL : 0);
        case Commands.RDID:
            return count - 2 < Identity.Length ? Identity[count - 2] : (byte)0;
        case var _ when count <= HeaderBytes:
            address = (address << 8 | value) % Size;
            return 0;
        case Commands.READ:
        case Commands.FAST_READ when count > HeaderBytes + 1:
            var stored = Page[address % PageSize];
            address = (address + 1) % Size;
            return stored;
        case Commands.PP when writable:
            Page[(address + count - HeaderBytes - 1) % PageSize] &= value;
            return 0;
        default:
            return 0;
        }
    }

    public bool Selected
    {
        get => selected;
        set
        {
            if(selected && !value && count > 0)
            {
                Finish();
            }
            selected = value;
            count = value ? count : 0;
        }
    }

    private void Finish()
    {
        switch(command)
        {
        case Commands.WREN:
            writable = true;
            break;
        case Commands.WRDI or Commands.WRSR:
            writable = false;
            break;
        case Commands.PP when writable:
            StartWriting();
            break;
        case Commands.SE when writable:
            Erase(address - address % SectorSize, SectorSize);
            StartWriting();
            break;
        case Commands.BE when writable:
            Erase(0, Size);
            StartWriting();
            break;
        }
    }

    private void StartWriting()
    {
        mote.Warn("wrote to the serial flash, whose time and current are not modelled");
        writable = false;
    }

    private void Erase(int start, int size)
    {
        for(var number = start / PageSize; number < (start + size) / PageSize; number++)
        {
            pages.Remove(number);
        }
        holdsId &= start > 0;
    }

    private byte[] Page
    {
        get
        {
            if(!pages.TryGetValue(address / PageSize, out var page))
            {
                page = pages[address / PageSize] = new byte[PageSize];
                Array.Fill(page, Erased);
                if(address < PageSize && holdsId)
                {
                    // Contiki stores every byte inverted: 0xAD, 0xDE, and then the id, high byte first.
                    BitConverter.TryWriteBytes(page, ~(0xDEAD | (mote.Id >> 8 & 0xFF) << 16 | mote.Id << 24));
                }
            }
            return page;
        }
    }

    // By number. A page that is not here is erased.
    private readonly Dictionary<int, byte[]> pages = [];
    private Commands command;
    private int count, address;
    private bool selected, writable, holdsId = true;

    private static ReadOnlySpan<byte> Identity => [0x20, 0x20, 0x15];

    // A command's header is its code and three bytes of address.
    private const int Size = 1 << 21, SectorSize = 1 << 16, PageSize = 256, HeaderBytes = 4;
    private const byte Erased = 0xFF;

    // The status register.
    private const int WEL = 0x02;

    private enum Commands
    {
        WRSR = 0x01, PP, READ, WRDI, RDSR, WREN,
        FAST_READ = 0x0B, RDID = 0x9F, BE = 0xC7, SE = 0xD8,
    }
}
