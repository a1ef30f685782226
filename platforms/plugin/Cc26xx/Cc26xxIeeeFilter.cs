using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxIeeeLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// What a running CMD_IEEE_RX makes of a frame's header: whether the frame is accepted, whether its source is on one of
// the firmware's lists, and how it is acknowledged.
public sealed class Cc26xxIeeeFilter(Mote mote, Cc26xxRfStruct rx)
{
    public void Configure(uint options, uint frameTypes)
    {
        (this.options, this.frameTypes) = (options, frameTypes);
        if(slottedAckEn.IsSetIn(options))
        {
            mote.Warn("asked for slotted acknowledgements, which are not modelled. Each is sent 192 us after its "
                + "frame, up to 320 us too early");
        }
    }

    public bool Accepts(byte[] data, bool awaitsAck)
    {
        if(!frameFiltEn.IsSetIn(options))
        {
            return true;
        }
        var mac = new MacFrame(data);
        if(!mac.HasWholeHeader || mac.Version > maxFrameVersion.Of(options)
            || (mac.ReservedBits & fcfReservedMask.Of(options)) != 0)
        {
            return false;
        }
        var type = ModifiedType(mac.Type);
        if((frameTypes >> type & 1) == 0 && !(type == MacFrame.Ack && awaitsAck))
        {
            return false;
        }
        var pan = (ushort)rx[Rx.localPanID];
        if(type == MacFrame.Ack && bStrictLenFilter.IsSetIn(options) && data.Length != AckBytes)
        {
            return false;
        }
        if(mac.HasDestination)
        {
            var longAddress = (ulong)rx[Rx.localExtAddrHigh] << 32 | rx[Rx.localExtAddrLow];
            return mac.IsAddressedTo(pan, (ushort)rx[Rx.localShortAddr], longAddress);
        }
        return type switch
        {
            MacFrame.Ack => true,
            MacFrame.Beacon => mac.Source is { } source && (source.Pan == pan || pan == MacFrame.Everyone),
            _ => bPanCoord.IsSetIn(options) && mac.Source?.Pan == pan,
        };
    }

    public bool Acknowledges(MacFrame mac) =>
        frameFiltEn.IsSetIn(options) && autoAckEn.IsSetIn(options) && mac.WantsAck && !mac.IsBroadcast;

    // The frame-pending bit of the acknowledgement.
    public bool HasPendingFor(MacFrame mac)
    {
        if(!autoPendEn.IsSetIn(options))
        {
            return defaultPend.IsSetIn(options);
        }
        if(bPendDataReqOnly.IsSetIn(options) && !mac.IsDataRequest)
        {
            return false;
        }
        return Match(mac) is var (list, index)
            ? list.Memory.Has(list.Pending(index))
            : defaultPend.IsSetIn(options);
    }

    public byte SourceIndex(MacFrame mac) => Match(mac) is var (_, index) ? (byte)index : NoMatch;

    // CMD_IEEE_MOD_SRC_MATCH. False if the list has no such entry.
    public bool ChangeEntry(Cc26xxRfStruct command)
    {
        var (list, index) = (List(command.Has(ModSrcMatch.entryType)), command[ModSrcMatch.entryNo]);
        if(index >= list.Count)
        {
            return false;
        }
        list.Memory.Set(list.Enabled(index), command[ModSrcMatch.bEnable]);
        if(command.Has(ModSrcMatch.bEnable))
        {
            list.Memory.Set(list.Pending(index), command[ModSrcMatch.srcPend]);
        }
        return true;
    }

    public bool StopsEarly => frameFiltStop.IsSetIn(options);

    private (SourceList List, uint Index)? Match(MacFrame mac)
    {
        if(!frameFiltEn.IsSetIn(options) || mac.Source is not { } source)
        {
            return null;
        }
        var list = List(source.IsShort);
        var wanted = source.IsShort ? (ulong)source.Pan << 16 | source.Address : source.Address;
        for(var index = 0u; index < list.Count; index++)
        {
            if(list.Memory.Has(list.Enabled(index)) && list.Entry(index) == wanted)
            {
                return (list, index);
            }
        }
        return null;
    }

    private SourceList List(bool isShort) => isShort
        ? new(rx.Follow(Rx.pShortEntryList), rx[Rx.numShortEntries], EntryBytes: 4)
        : new(rx.Follow(Rx.pExtEntryList), rx[Rx.numExtEntries], EntryBytes: 8);

    private int ModifiedType(int type) => modifyFtFilter.Of(options) switch
    {
        InvertTypeMsb => type ^ TypeMsb,
        ClearTypeMsb => type & ~TypeMsb,
        SetTypeMsb => type | TypeMsb,
        _ => type,
    };

    private uint options, frameTypes;

    private const int AckBytes = 5, TypeMsb = 4;
    private const uint InvertTypeMsb = 1, ClearTypeMsb = 2, SetTypeMsb = 3;
    private const byte NoMatch = 0xFF;

    // Words with an enable bit for each entry, then as many with a pending bit for each, then the entries.
    private readonly record struct SourceList(Cc26xxRfStruct Memory, uint Count, uint EntryBytes)
    {
        public Cc26xxRfField Enabled(uint index) => Cc26xxRfField.Byte(index / 8).Part((int)index % 8);

        public Cc26xxRfField Pending(uint index) => Enabled(8 * BitmapBytes + index);

        public ulong Entry(uint index)
        {
            var offset = 2 * BitmapBytes + index * EntryBytes;
            var high = EntryBytes == 8 ? Memory[Cc26xxRfField.Word(offset + 4)] : 0;
            return (ulong)high << 32 | Memory[Cc26xxRfField.Word(offset)];
        }

        private uint BitmapBytes => (Count + 31) / 32 * 4;
    }
}
