using static Antmicro.Renode.Peripherals.Motewatt.Cc26xxCommonLayouts;
using static Antmicro.Renode.Peripherals.Motewatt.Cc26xxIeeeLayouts;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2650's IEEE 802.15.4 commands (TI's ieee_cmd.h): a receiver in the background, with its filter and its
// automatic acknowledgements, which a transmission in the foreground suspends.
public sealed class Cc26xxIeeeMode(Cc26xxRadio radio) : Cc26xxRfMode(radio)
{
    public override void Reset()
    {
        base.Reset();
        (rx, acknowledging, stopStatus) = (default, false, 0);
    }

    public override uint SetUp(Cc26xxRfStruct operation)
    {
        if(operation[RadioOp.commandNo] != RADIO_SETUP || operation[RadioSetup.mode] != IeeeMode)
        {
            throw new MoteFault("set up its radio for Bluetooth or a proprietary mode; "
                + "only IEEE 802.15.4 is modelled on the CC2650");
        }
        Radio.SetPower(operation[RadioSetup.txPower]);
        return Cc26xxRfChain.DoneOk;
    }

    public override bool Run(uint id, Cc26xxRfChain chain)
    {
        switch((Commands)id)
        {
        case Commands.IEEE_RX or Commands.IEEE_TX when !Radio.IsSetUp: chain.Finish(ErrorNoSetup, null); break;
        case Commands.IEEE_RX: StartReceiver(chain.Operation); break;
        case Commands.IEEE_TX when !Radio.IsTuned: chain.Finish(ErrorNoFs, null); break;
        case Commands.IEEE_TX when acknowledging: chain.At(Air.Outgoing.End, () => Run(id, chain)); break;
        case Commands.IEEE_TX: Transmit(chain.Operation); break;
        case Commands.IEEE_ABORT_BG:
            if(!rx.IsNull)
            {
                EndReceiver(DoneAbort, null);
            }
            chain.Finish(DoneOk, true);
            break;
        default: return false;
        }
        return true;
    }

    public override bool End(Cc26xxRfChain chain, bool gently)
    {
        if(chain == Radio.Foreground)
        {
            if(!gently)
            {
                Resume();
                chain.Finish(DoneAbort, null);
            }
            return true;
        }
        if(rx.IsNull)
        {
            return false;
        }
        if(gently)
        {
            StopReceiver(DoneStopped);
        }
        else
        {
            EndReceiver(DoneAbort, null);
        }
        return true;
    }

    public override uint? Immediate(uint id, Cc26xxRfStruct command)
    {
        switch((Commands)id)
        {
        case Commands.IEEE_CCA_REQ or Commands.IEEE_MOD_FILT when rx.IsNull: return Cc26xxRadio.ContextError;
        case Commands.IEEE_MOD_FILT:
            (filter, frameTypes) = (command[ModFilt.newFrameFiltOpt], command[ModFilt.newFrameTypes]);
            break;
        case Commands.IEEE_CCA_REQ:
            var state = Air.Outgoing != null || Air.Incoming != null ? Busy
                : !Radio.CanAssess ? Invalid : Air.ChannelClear ? Clear : Busy;
            command.Set(CcaReq.currentRssi, Radio.Rssi);
            command.Set(CcaReq.maxRssi, Radio.Rssi);
            var sync = Air.Incoming != null ? Busy : Clear;
            command.Set(CcaReq.ccaInfo,
                ccaState.Holding(state) | ccaEnergy.Holding(state) | ccaCorr.Holding(state) | ccaSync.Holding(sync));
            break;
        default: return null;
        }
        return Cc26xxRadio.Done;
    }

    public override (int Setting, int Dbm)[] PowerSettings => Levels;

    protected override void SyncHeard(AirFrame frame)
    {
        Queue.Open(rx.Follow(Rx.pRxQ));
        accepted = !frameFiltEn.IsSetIn(filter) || Passes(frame.Data);
        if(!accepted && frameFiltStop.IsSetIn(filter))
        {
            Reject(frame, AddressedAfterBytes, () =>
            {
                Count(RxOutput.nRxIgnored, Cc26xxRfEvents.RxIgnored);
                StopIfAsked();
            });
        }
    }

    protected override void Heard(AirFrame frame, bool intact)
    {
        var mac = new MacFrame(frame.Data);
        intact &= mac.FcsIsRight;
        var flushed = intact ? !accepted && rx.Has(Rx.bAutoFlushIgn) : rx.Has(Rx.bAutoFlushCrc);
        if(flushed)
        {
            Queue.Abandon();
        }
        else if(!Queue.Close(Element(frame, intact)))
        {
            Count(RxOutput.nRxBufFull, Cc26xxRfEvents.RxBufferFull);
            StopIfAsked();
            return;
        }
        var (counter, outcome) = !intact ? (RxOutput.nRxNok, Cc26xxRfEvents.RxNok)
            : !accepted ? (RxOutput.nRxIgnored, Cc26xxRfEvents.RxIgnored)
            : (RxOutput.CounterOf(mac.Type), Cc26xxRfEvents.RxOk);
        Count(counter, outcome | (flushed ? 0 : Cc26xxRfEvents.RxEntryDone));
        if(intact && accepted && mac.WantsAck && frameFiltEn.IsSetIn(filter) && autoAckEn.IsSetIn(filter))
        {
            acknowledging = true;
            Air.Transmit(mac.Acknowledgement(framePending: defaultPend.IsSetIn(filter)));
        }
        StopIfAsked();
    }

    protected override void Sent()
    {
        var wasAck = acknowledging;
        Resume();
        if(wasAck)
        {
            Count(RxOutput.nTxAck, Cc26xxRfEvents.TxAck);
        }
        else
        {
            Radio.Doorbell.Raise(Cc26xxRfEvents.TxDone);
            Radio.Foreground.Finish(DoneOk, true);
        }
        StopIfAsked();
    }

    private void StartReceiver(Cc26xxRfStruct operation)
    {
        // Zero keeps the frequency of CMD_FS. 11 to 26 are the standard's channels, and from 60 on it is the
        // megahertz above 2300.
        var channel = operation[Rx.channel];
        if(channel != 0)
        {
            Radio.Tune(channel < 60 ? 2350 + 5 * channel : 2300 + channel);
        }
        if(!Radio.IsTuned)
        {
            Radio.Background.Finish(ErrorNoFs, null);
            return;
        }
        (rx, stopStatus) = (operation, 0);
        (filter, frameTypes) = (operation[Rx.frameFiltOpt], operation[Rx.frameTypes]);
        var end = Radio.Background.Trigger(Rx.endTrigger);
        Radio.Background.At(Math.Max(Radio.Mote.Now, end), () => StopReceiver(DoneOk));
        Air.Listen();
    }

    private void Transmit(Cc26xxRfStruct operation)
    {
        var payload = operation.Follow(Tx.pPayload).Bytes(operation[Tx.payloadLen]);
        var body = operation.Has(Tx.bIncludePhyHdr) ? payload.Skip(1).ToArray() : payload;
        var frame = operation.Has(Tx.bIncludeCrc) ? body : MacFrame.WithFcs(body);
        if(frame.Length > MaxFrame)
        {
            Radio.Foreground.Finish(ErrorParameter, null);
            return;
        }
        Queue.Abandon();
        rx.Set(RadioOp.status, Suspended);
        Air.Transmit(frame);
        operation.Set(Tx.timeStamp, Radio.Timer.CountAt(Air.Outgoing.Start));
    }

    // After a transmission.
    private void Resume()
    {
        acknowledging = false;
        if(rx.IsNull)
        {
            Radio.Rest();
            return;
        }
        rx.Set(RadioOp.status, Cc26xxRfChain.Active);
        Air.Listen();
    }

    // Ends the receiver once it has no frame and no acknowledgement in hand.
    private void StopReceiver(uint status)
    {
        stopStatus = status;
        StopIfAsked();
    }

    private void StopIfAsked()
    {
        if(stopStatus != 0 && Air.Incoming == null && Air.Outgoing == null)
        {
            EndReceiver(stopStatus, stopStatus == DoneOk);
        }
    }

    private void EndReceiver(uint status, bool? result)
    {
        Queue.Abandon();
        (rx, stopStatus) = (default, 0);
        Resume();
        Radio.Background.Finish(status, result);
    }

    private bool Passes(byte[] data)
    {
        var mac = new MacFrame(data);
        var longAddress = (ulong)rx[Rx.localExtAddrHigh] << 32 | rx[Rx.localExtAddrLow];
        return data.Length > 0 && (frameTypes >> mac.Type & 1) != 0
            && mac.IsFor((ushort)rx[Rx.localPanID], (ushort)rx[Rx.localShortAddr], longAddress);
    }

    // The frame with what the receiver's rxConfig asks for before and behind it.
    private List<byte> Element(AirFrame frame, bool intact)
    {
        var quality = (byte)(BestCorrelation | (accepted ? 0 : bIgnore) | (intact ? 0 : bCrcErr));
        return
        [
            .. rx.Has(Rx.bIncludePhyHdr) ? [(byte)frame.Data.Length] : Array.Empty<byte>(),
            .. frame.Data.SkipLast(rx.Has(Rx.bIncludeCrc) ? 0 : 2),
            .. rx.Has(Rx.bAppendRssi) ? [unchecked((byte)Cc26xxRadio.SignalDbm)] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendCorrCrc) ? [quality] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendSrcInd) ? [NoSourceMatch] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendTimestamp) ? Timestamp(frame) : [],
        ];
    }

    private void Count(Cc26xxRfField counter, Cc26xxRfEvents events)
    {
        rx.Follow(Rx.pOutput).Increment(counter);
        Radio.Doorbell.Raise(events);
    }

    // The running CMD_IEEE_RX, or null.
    private Cc26xxRfStruct rx;
    private uint filter, frameTypes, stopStatus;
    private bool accepted, acknowledging;

    private static readonly (int, int)[] Levels =
    [
        (0x9330, 5), (0x9324, 4), (0x5A1C, 3), (0x4E18, 2), (0x4214, 1), (0x3161, 0), (0x2558, -3),
        (0x1D52, -6), (0x194E, -9), (0x144B, -12), (0x0CCB, -15), (0x0CC9, -18), (0x0CC7, -21),
    ];

    private const uint RADIO_SETUP = 0x0802, IeeeMode = 1;
    private const uint Clear = 0, Busy = 1, Invalid = 2;
    private const uint Suspended = 0x2001, DoneOk = 0x2400, DoneStopped = 0x2402, DoneAbort = 0x2407;
    private const uint ErrorParameter = 0x2800, ErrorNoSetup = 0x2801, ErrorNoFs = 0x2802;
    private const int MaxFrame = 127, AddressedAfterBytes = 7, BestCorrelation = 63;
    private const byte NoSourceMatch = 0xFF;

    private enum Commands : uint
    {
        IEEE_MOD_FILT = 0x2002,
        IEEE_CCA_REQ = 0x2403,
        IEEE_RX = 0x2801,
        IEEE_TX = 0x2C01,
        IEEE_ABORT_BG = 0x2C04,
    }
}
