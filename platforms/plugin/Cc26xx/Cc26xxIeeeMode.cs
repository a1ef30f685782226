using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxCommonLayouts;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxIeeeLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The CC2650's IEEE 802.15.4 commands (TI's ieee_cmd.h): a receiver in the background, with its filter and its
// automatic acknowledgements. In the foreground are CSMA-CA, the wait for an acknowledgement, and a transmission,
// which suspends the receiver.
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
        case Commands.IEEE_CSMA or Commands.IEEE_RX_ACK when rx.IsNull:
            chain.Finish(ErrorWrongBackground, null);
            break;
        case Commands.IEEE_CSMA: new Cc26xxIeeeCsma(Radio, cca, chain).Start(); break;
        case Commands.IEEE_RX_ACK:
            chain.At(chain.EndTime(RxAck.endTrigger), () => chain.Finish(DoneTimeout, false));
            break;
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
            var isSending = Air.Outgoing != null && !acknowledging;
            if(isSending && !gently)
            {
                Resume();
            }
            if(!isSending || !gently)
            {
                chain.Finish(gently ? DoneStopped : DoneAbort, null);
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
        case Commands.IEEE_ABORT_FG: Radio.End(Radio.Foreground, gently: false); break;
        case Commands.IEEE_STOP_FG: Radio.End(Radio.Foreground, gently: true); break;
        case not (Commands.IEEE_CCA_REQ or (>= Commands.IEEE_MOD_CCA and <= Commands.IEEE_MOD_SRC_MATCH)): return null;
        case var _ when command.IsNull: return Cc26xxRadio.UnknownDirectCommand;
        case var _ when rx.IsNull: return Cc26xxRadio.ContextError;
        case Commands.IEEE_MOD_CCA: cca.Configure(command[ModCca.newCcaOpt], command[ModCca.newCcaRssiThr]); break;
        case Commands.IEEE_MOD_FILT:
            filter.Configure(command[ModFilt.newFrameFiltOpt], command[ModFilt.newFrameTypes]);
            break;
        case Commands.IEEE_MOD_SRC_MATCH:
            return filter.ChangeEntry(command) ? Cc26xxRadio.Done : Cc26xxRadio.ParameterError;
        case Commands.IEEE_CCA_REQ:
            var rssi = Radio.Rssi;
            NoteLevel((sbyte)rssi);
            command.Set(CcaReq.currentRssi, rssi);
            command.Set(CcaReq.maxRssi, (byte)highestDbm);
            command.Set(CcaReq.ccaInfo, cca.Describe());
            break;
        }
        return Cc26xxRadio.Done;
    }

    public override bool OnlyAsks(uint id) => (Commands)id == Commands.IEEE_CCA_REQ;

    public override (int Setting, int Dbm)[] PowerSettings => Levels;

    public const uint DoneOk = 0x2400, DoneBusy = 0x2401, DoneTimeout = 0x2405;

    protected override void SyncHeard(AirFrame frame)
    {
        Queue.Open(rx.Follow(Rx.pRxQ));
        NoteLevel(Air.FrameDbm);
        accepted = filter.Accepts(frame.Data, InForeground(Commands.IEEE_RX_ACK));
        if(!accepted && filter.StopsEarly)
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
        Report(frame, intact && accepted);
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
        if(intact && accepted && filter.Acknowledges(mac))
        {
            acknowledging = true;
            Air.Transmit(mac.Acknowledgement(filter.HasPendingFor(mac)));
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
        if(channel is not (0 or (>= 11 and <= 26) or (>= 60 and <= 207)))
        {
            Radio.Background.Finish(ErrorParameter, null);
            return;
        }
        if(channel != 0)
        {
            Radio.Tune(channel < 60 ? 2350 + 5 * channel : 2300 + channel);
        }
        if(!Radio.IsTuned)
        {
            Radio.Background.Finish(ErrorNoFs, null);
            return;
        }
        (rx, stopStatus, highestDbm) = (operation, 0, sbyte.MinValue);
        filter = new Cc26xxIeeeFilter(Radio.Mote, operation);
        filter.Configure(operation[Rx.frameFiltOpt], operation[Rx.frameTypes]);
        cca.Configure(operation[Rx.ccaOpt], operation[Rx.ccaRssiThr]);
        Radio.Background.At(Radio.Background.EndTime(Rx.endTrigger), () => StopReceiver(DoneOk));
        Air.Listen();
    }

    private void Transmit(Cc26xxRfStruct operation)
    {
        if(operation.Has(Tx.payloadLenMsb))
        {
            throw new MoteFault("sent a test frame of more than 255 bytes, which is not modelled");
        }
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
        if(InForeground(Commands.IEEE_CSMA) || InForeground(Commands.IEEE_RX_ACK))
        {
            Radio.Foreground.Finish(DoneBackgroundEnded, null);
        }
        if(Radio.CanAssess)
        {
            NoteLevel((sbyte)Radio.Rssi);
        }
        Queue.Abandon();
        (rx, stopStatus) = (default, 0);
        Resume();
        Radio.Background.Finish(status, result);
    }

    // Fills in the receiver's output, and ends the wait for an acknowledgement if this is the one.
    private void Report(AirFrame frame, bool isGood)
    {
        var (mac, output) = (new MacFrame(frame.Data), rx.Follow(Rx.pOutput));
        output.Set(RxOutput.lastRssi, (byte)Air.FrameDbm);
        if(!isGood || !mac.HasWholeHeader)
        {
            return;
        }
        if(mac.Type == MacFrame.Beacon)
        {
            output.Set(RxOutput.beaconTimeStamp, Radio.Timer.CountAt(frame.Start));
        }
        if(mac.Type == MacFrame.Ack && InForeground(Commands.IEEE_RX_ACK)
            && mac.Sequence == Radio.Foreground.Operation[RxAck.seqNo])
        {
            Radio.Foreground.Finish(mac.HasFramePending ? DoneAckPending : DoneAck, mac.HasFramePending);
        }
    }

    private void NoteLevel(int dbm)
    {
        highestDbm = Math.Max(highestDbm, dbm);
        rx.Follow(Rx.pOutput).Set(RxOutput.maxRssi, (byte)highestDbm);
    }

    private bool InForeground(Commands command) =>
        Radio.Foreground.IsActive && (Commands)Radio.Foreground.Operation[RadioOp.commandNo] == command;

    // The frame with what the receiver's rxConfig asks for before and behind it.
    private List<byte> Element(AirFrame frame, bool intact)
    {
        var correlation = Air.Correlation(0, BestCorrelation);
        var quality = (byte)(correlation | (accepted ? 0 : bIgnore) | (intact ? 0 : bCrcErr));
        return
        [
            .. rx.Has(Rx.bIncludePhyHdr) ? [(byte)frame.Data.Length] : Array.Empty<byte>(),
            .. frame.Data.SkipLast(rx.Has(Rx.bIncludeCrc) ? 0 : 2),
            .. rx.Has(Rx.bAppendRssi) ? [(byte)Air.FrameDbm] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendCorrCrc) ? [quality] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendSrcInd) ? [filter.SourceIndex(new MacFrame(frame.Data))] : Array.Empty<byte>(),
            .. rx.Has(Rx.bAppendTimestamp) ? Timestamp(frame) : [],
        ];
    }

    private void Count(Cc26xxRfField counter, Cc26xxRfEvents events)
    {
        rx.Follow(Rx.pOutput).Increment(counter);
        Radio.Doorbell.Raise(events);
    }

    private readonly Cc26xxIeeeCca cca = new(radio);

    // The running CMD_IEEE_RX, or null.
    private Cc26xxRfStruct rx;
    private Cc26xxIeeeFilter filter;
    private uint stopStatus;
    private int highestDbm;
    private bool accepted, acknowledging;

    private static readonly (int, int)[] Levels =
    [
        (0x9330, 5), (0x9324, 4), (0x5A1C, 3), (0x4E18, 2), (0x4214, 1), (0x3161, 0), (0x2558, -3),
        (0x1D52, -6), (0x194E, -9), (0x144B, -12), (0x0CCB, -15), (0x0CC9, -18), (0x0CC7, -21),
    ];

    private const uint RADIO_SETUP = 0x0802, IeeeMode = 1;
    private const uint Suspended = 0x2001, DoneStopped = 0x2402, DoneAck = 0x2403, DoneAckPending = 0x2404;
    private const uint DoneBackgroundEnded = 0x2406, DoneAbort = 0x2407, ErrorWrongBackground = 0x0806;
    private const uint ErrorParameter = 0x2800, ErrorNoSetup = 0x2801, ErrorNoFs = 0x2802;
    private const int MaxFrame = 127, AddressedAfterBytes = 7, BestCorrelation = 63;

    private enum Commands : uint
    {
        IEEE_MOD_CCA = 0x2001,
        IEEE_MOD_FILT = 0x2002,
        IEEE_MOD_SRC_MATCH = 0x2003,
        IEEE_ABORT_FG = 0x2401,
        IEEE_STOP_FG = 0x2402,
        IEEE_CCA_REQ = 0x2403,
        IEEE_RX = 0x2801,
        IEEE_TX = 0x2C01,
        IEEE_CSMA = 0x2C02,
        IEEE_RX_ACK = 0x2C03,
        IEEE_ABORT_BG = 0x2C04,
    }
}
