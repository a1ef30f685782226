using static Antmicro.Renode.Peripherals.Motewatt.Cc26xxPropLayouts;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC1310's proprietary-mode commands (TI's rf_prop_cmd.h). The set-up gives the bit rate, the preamble, the sync
// word's length and the checksum. A frame's data is all that follows the sync word.
public sealed class Cc26xxPropMode(Cc26xxRadio radio) : Cc26xxRfMode(radio)
{
    public override void Reset()
    {
        base.Reset();
        running = null;
    }

    public override uint SetUp(Cc26xxRfStruct operation)
    {
        var bitsPerSecond = 24e6 * operation[Setup.rateWord] / (operation[Setup.preScale] << 20);
        var isProprietary = operation[Cc26xxCommonLayouts.RadioOp.protocol] == Proprietary;
        if(!isProprietary || !double.IsNormal(bitsPerSecond) || operation.Has(Setup.fecMode))
        {
            throw new MoteFault("set up its radio in a way that is not modelled; "
                + "the CC1310 has proprietary mode with plain binary FSK");
        }
        Air.Phy = UnconfiguredPhy with
        {
            ByteTime = (long)Math.Round(8 * Ps.Second / bitsPerSecond),
            SyncBytes = (int)(operation[Setup.nPreamBytes] + (operation[Setup.nSwBits] + 7) / 8),
        };
        whitening = operation[Setup.whitenMode];
        Radio.SetPower(operation[Setup.txPower]);
        return DoneOk;
    }

    public override bool Run(uint id, Cc26xxRfChain chain)
    {
        if(!Enum.IsDefined((Commands)id))
        {
            return false;
        }
        if(!Radio.IsSetUp || !Radio.IsTuned)
        {
            chain.Finish(Radio.IsSetUp ? ErrorNoFs : ErrorNoSetup, null);
            return true;
        }
        (running, stopStatus) = ((Commands)id, 0);
        if(running is Commands.PROP_TX or Commands.PROP_TX_ADV)
        {
            Transmit();
            return true;
        }
        var end = chain.Trigger(IsAdvanced ? RxAdv.endTrigger : Rx.endTrigger);
        chain.At(Math.Max(Radio.Mote.Now, end), () => Stop(DoneTimeout));
        Air.Listen();
        return true;
    }

    public override bool End(Cc26xxRfChain chain, bool gently)
    {
        if(running == null)
        {
            return false;
        }
        if(gently)
        {
            Stop(DoneStopped);
        }
        else
        {
            Finish(DoneAbort, null);
        }
        return true;
    }

    public override (int Setting, int Dbm)[] PowerSettings => Levels;

    public static readonly Phy UnconfiguredPhy = new(40 * Ps.Microsecond, 8, 0, Cc26xxTimes.ProprietaryTurnaround);

    protected override void SyncHeard(AirFrame frame)
    {
        Queue.Open(Operation.Follow(IsAdvanced ? RxAdv.pQueue : Rx.pQueue));
        var data = frame.Data;
        headerBytes = IsAdvanced ? (int)Operation[RxAdv.numHdrBits] / 8 : Operation.Has(PktConf.bVarLen) ? 1 : 0;
        var limit = Operation[IsAdvanced ? RxAdv.maxPktLen : Rx.maxPktLen];
        accepted = IsAdvanced || !Operation.Has(PktConf.bChkAddress)
            || (data.Length > headerBytes && IsOwn(data[headerBytes]));
        if(limit != 0 && data.Length - headerBytes - CrcBytes(data) > limit)
        {
            Reject(frame, headerBytes, GiveUp);
        }
        else if(!accepted && !Operation.Has(PktConf.filterOp))
        {
            Reject(frame, headerBytes + 1, GiveUp);
        }
    }

    protected override void Heard(AirFrame frame, bool intact)
    {
        var (data, crcBytes) = (frame.Data, CrcBytes(frame.Data));
        intact &= data.Length >= headerBytes + crcBytes && data.AsSpan().EndsWith(Checksum(data[..^crcBytes]));
        var flushed = intact
            ? !accepted && Operation.Has(RxConf.bAutoFlushIgnored)
            : Operation.Has(RxConf.bAutoFlushCrcErr);
        if(flushed)
        {
            Queue.Abandon();
        }
        else if(!Queue.Close(Element(frame, intact)))
        {
            Output.Increment(RxOutput.nRxBufFull);
            Radio.Doorbell.Raise(Cc26xxRfEvents.RxBufferFull);
            Finish(ErrorNoBuffer, false);
            return;
        }
        var (counter, outcome) = !intact ? (RxOutput.nRxNok, Cc26xxRfEvents.RxNok)
            : !accepted ? (RxOutput.nRxIgnored, Cc26xxRfEvents.RxIgnored)
            : (RxOutput.nRxOk, Cc26xxRfEvents.RxOk);
        Output.Increment(counter);
        Output.Set(RxOutput.lastRssi, unchecked((byte)Cc26xxRadio.SignalDbm));
        Output.Set(RxOutput.timeStamp, Radio.Timer.CountAt(frame.Start));
        Radio.Doorbell.Raise(outcome | (flushed ? 0 : Cc26xxRfEvents.RxEntryDone));
        if(!Operation.Has(intact ? PktConf.bRepeatOk : PktConf.bRepeatNok))
        {
            Finish(intact ? DoneOk : DoneRxError, intact);
        }
        else if(stopStatus != 0)
        {
            Finish(stopStatus == DoneTimeout ? DoneEnded : stopStatus, false);
        }
    }

    protected override void Sent()
    {
        Radio.Doorbell.Raise(Cc26xxRfEvents.TxDone);
        Finish(stopStatus == 0 ? DoneOk : stopStatus, stopStatus == 0);
    }

    // The amplifier is on for the air time only: that is the width of the pulse that Hung and Hsu measured.
    private void Transmit()
    {
        headerBytes = IsAdvanced ? (int)Operation[TxAdv.numHdrBits] / 8 : Operation.Has(PktConf.bVarLen) ? 1 : 0;
        var length = Operation[IsAdvanced ? TxAdv.pktLen : Tx.pktLen];
        var packet = Operation.Follow(IsAdvanced ? TxAdv.pPkt : Tx.pPkt).Bytes(length);
        byte[] body = IsAdvanced ? packet : [.. Enumerable.Repeat((byte)length, headerBytes), .. packet];
        Air.Transmit([.. body, .. Checksum(body)]);
        Radio.Mote.Power.SetRadio("idle");
        Radio.Background.At(Air.Outgoing.Start, () => Radio.Mote.Power.SetRadio("tx", Air.TxDbm));
    }

    private void Stop(uint status)
    {
        stopStatus = status;
        if(Air.Incoming == null && Air.Outgoing == null)
        {
            Finish(status, false);
        }
    }

    private void GiveUp()
    {
        Output.Increment(RxOutput.nRxStopped);
        Radio.Doorbell.Raise(Cc26xxRfEvents.RxAborted);
        if(stopStatus != 0)
        {
            Finish(stopStatus, false);
        }
    }

    private void Finish(uint status, bool? result)
    {
        Queue.Abandon();
        Radio.IsTuned &= !Operation.Has(PktConf.bFsOff);
        running = null;
        Radio.Rest();
        Radio.Background.Finish(status, result);
    }

    // A second address of 0xFF lets in 0x00 as well.
    private bool IsOwn(byte address) => address == Operation[Rx.address0] || address == Operation[Rx.address1]
        || (address == 0 && Operation[Rx.address1] == byte.MaxValue);

    // Some whitening modes have IEEE 802.15.4g's 32-bit checksum. In others, a bit of that standard's header chooses.
    private int CrcBytes(byte[] data) => !Operation.Has(PktConf.bUseCrc) ? 0
        : whitening < Crc32 || (whitening >= DynamicCrc && data.Length > 1 && (data[1] & FcsType) != 0) ? 2 : 4;

    // Polynomial 0x8005 or 0x04C11DB7 from all ones, high bit first. It is never compared with a real chip's.
    private byte[] Checksum(byte[] body)
    {
        var bytes = CrcBytes(body);
        var (crc, polynomial) = bytes == 4 ? (uint.MaxValue, 0x04C11DB7u) : (0xFFFF0000, 0x80050000);
        foreach(var value in body)
        {
            crc ^= (uint)value << 24;
            for(var bit = 0; bit < 8; bit++)
            {
                crc = crc << 1 ^ (crc >> 31) * polynomial;
            }
        }
        return [.. Enumerable.Range(0, bytes).Select(i => (byte)(crc >> 24 - 8 * i))];
    }

    // The payload with what the receiver's rxConf asks for before and behind it.
    private List<byte> Element(AirFrame frame, bool intact) =>
    [
        .. frame.Data
            .Skip(Operation.Has(RxConf.bIncludeHdr) ? 0 : headerBytes)
            .SkipLast(Operation.Has(RxConf.bIncludeCrc) ? 0 : CrcBytes(frame.Data)),
        .. Operation.Has(RxConf.bAppendRssi) ? [unchecked((byte)Cc26xxRadio.SignalDbm)] : Array.Empty<byte>(),
        .. Operation.Has(RxConf.bAppendTimestamp) ? Timestamp(frame) : [],
        .. Operation.Has(RxConf.bAppendStatus) ? [Status(intact)] : Array.Empty<byte>(),
    ];

    private byte Status(bool intact) => (byte)result.Holding(!intact ? CrcError : accepted ? Received : Ignored);

    private Cc26xxRfStruct Operation => Radio.Background.Operation;

    private Cc26xxRfStruct Output => Operation.Follow(IsAdvanced ? RxAdv.pOutput : Rx.pOutput);

    private bool IsAdvanced => running is Commands.PROP_TX_ADV or Commands.PROP_RX_ADV;

    private Commands? running;
    private uint whitening, stopStatus;
    private int headerBytes;
    private bool accepted;

    private static readonly (int, int)[] Levels =
    [
        (0xA73F, 14), (0xA63F, 13), (0xB818, 12), (0x50DA, 11), (0x38D3, 10), (0x2CCD, 9), (0x24CB, 8), (0x20C9, 7),
        (0x1CC7, 6), (0x18C6, 5), (0x18C5, 4), (0x14C4, 3), (0x1042, 2), (0x10C3, 1), (0x0041, 0), (0x08C0, -10),
    ];

    private const uint Proprietary = 3;

    // The first of the whitening modes with each checksum, and the bit in the second byte of 802.15.4g's header.
    private const uint Crc32 = 4, DynamicCrc = 6, FcsType = 1 << 4;

    private const uint DoneOk = 0x3400, DoneTimeout = 0x3401, DoneEnded = 0x3403;
    private const uint DoneStopped = 0x3404, DoneAbort = 0x3405, DoneRxError = 0x3406;
    private const uint ErrorNoBuffer = 0x3801, ErrorNoSetup = 0x3803, ErrorNoFs = 0x3804;

    private enum Commands : uint
    {
        PROP_TX = 0x3801,
        PROP_RX = 0x3802,
        PROP_TX_ADV = 0x3803,
        PROP_RX_ADV = 0x3804,
    }
}
