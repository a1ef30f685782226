using Antmicro.Renode.Peripherals.Motes.Kernel;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRfField;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Puts received frames into the firmware's queue of general or pointer entries (TI's rf_data_entry.h).
public sealed class Cc26xxRxQueue
{
    // Claims the current entry for a frame that has begun, if the firmware has handed it back.
    public void Open(Cc26xxRfStruct dataQueue)
    {
        queue = dataQueue;
        var current = queue.IsNull ? queue : queue.Follow(pCurrEntry);
        entry = !current.IsNull && current[status] <= Active ? current : default;
        entry.Set(status, Busy);
    }

    // The frame came to nothing.
    public void Abandon()
    {
        entry.Set(status, Pending);
        entry = default;
    }

    // Writes the element behind its length and moves the queue on. False if there is no entry, or too small a one.
    public bool Close(List<byte> element)
    {
        var (type, prefix) = entry.IsNull ? (General, 0) : (entry[entryType], (int)entry[lenSz]);
        if(type is not (General or Pointer))
        {
            throw new MoteFault($"gave the radio a receive entry of type {type}, which is not modelled");
        }
        if(entry.IsNull || prefix + element.Count > entry[length])
        {
            Abandon();
            return false;
        }
        var data = type == Pointer ? entry[pData] : entry.Address + pData.Offset;
        entry.Bus.WriteBytes(data, [.. BitConverter.GetBytes(element.Count)[..prefix], .. element]);
        entry.Set(status, Finished);
        queue.Set(pCurrEntry, entry.Address == queue[pLastEntry] ? 0 : entry[pNextEntry]);
        entry = default;
        return true;
    }

    private Cc26xxRfStruct queue, entry;

    // dataQueue_t
    private static readonly Cc26xxRfField pCurrEntry = Word(0), pLastEntry = Word(4);

    // rfc_dataEntry_t. A general entry has its data where a pointer entry has pData.
    private static readonly Cc26xxRfField pNextEntry = Word(0), status = Byte(4), length = Half(6), pData = Word(8);
    private static readonly Cc26xxRfField entryType = Byte(5).Part(0, 2), lenSz = Byte(5).Part(2, 2);

    private const uint Pending = 0, Active = 1, Busy = 2, Finished = 3;
    private const uint General = 0, Pointer = 2;
}
