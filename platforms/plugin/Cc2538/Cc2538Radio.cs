using static Antmicro.Renode.Peripherals.Motewatt.Cc2538RadioRegisters;
using static Antmicro.Renode.Peripherals.Motewatt.TiBits;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The RF core: its state machine, the immediate strobes, the TX FIFO, automatic acknowledgements and interrupts.
// Source matching is not modelled.
public sealed class Cc2538Radio : MotePeripheral
{
    public Cc2538Radio(Mote mote, Cc2538SysCtrl system) : base(mote)
    {
        this.system = system;
        timer = new Cc2538MacTimer(mote);
        air = new Transceiver(mote, Phy.Ieee802154);
        receiver = new Cc2538Receiver(mote, registers, air);
        processor = new Cc2538StrobeProcessor(mote, registers, timer, this);
        receiver.Accepted += () => Raise(Registers.RFIRQF0, RFIRQF0.FRAME_ACCEPTED);
        receiver.FifopRose += () => Raise(Registers.RFIRQF0, RFIRQF0.FIFOP);
        receiver.Overflow += () => Raise(Registers.RFERRF, RFERRF.RXOVERF);
        air.SyncSent += Delimiter;
        air.Sent += FinishSending;
        air.SyncHeard += StartReceiving;
        air.Heard += FinishReceiving;
        system.ClocksChanged += FollowClocks;
    }

    public override void Reset()
    {
        registers.Reset();
        processor.Clear();
        receiver.Flush();
        txFifo.Clear();
        acknowledging = sampledClear = false;
        air.Rest(Ledger.Off);
        UpdateInterrupts();
    }

    public override uint Read(uint offset, int size)
    {
        var register = Clocked(offset);
        receiver.CatchUp();
        return register switch
        {
            < Registers.TXFIFO => receiver.Memory[offset / 4],
            Registers.CSPSTAT => processor.Status,
            Registers.FSMSTAT0 => (uint)State | Flag(Calibrating, FSMSTAT0.CAL_RUNNING),
            Registers.FSMSTAT1 => Status,
            Registers.RSSI when !RssiIsValid => InvalidRssi,
            Registers.RSSI => air.ChannelClear ? Cc2538Receiver.NoiseRssi : Cc2538Receiver.SignalRssi,
            Registers.RSSISTAT => RssiIsValid ? 1u : 0,
            Registers.RXFIRST => receiver.First,
            Registers.RXFIFOCNT => (uint)receiver.Count,
            Registers.TXFIFOCNT => (uint)txFifo.Count,
            Registers.RFRND => Listening ? (uint)Mote.Random.Next(4) : 0,
            Registers.RFDATA => Take(),
            Registers.RXENABLE or Registers.RFERRF or Registers.RFIRQF0 or Registers.RFIRQF1 => registers[register],
            >= Registers.MTCSPCFG and < Registers.RFDATA => timer.Read(register - Registers.MTCSPCFG, size),
            _ => IsSetting(register) ? registers[register] : Unmodelled(offset),
        };
    }

    public override void Write(uint offset, int size, uint value)
    {
        var register = Clocked(offset);
        switch(register)
        {
        case Registers.RFDATA: Put((byte)value); return;
        case >= Registers.TXFIFO when (register - Registers.TXFIFO) / 4 is var index && index < txFifo.Count:
            txFifo[(int)index] = (byte)value;
            break;
        case Registers.RFST: Execute((byte)value); break;
        case Registers.RXENABLE: EnableReceiver(value); break;
        case Registers.RXMASKSET: EnableReceiver(ReceiverMask | value); break;
        case Registers.RXMASKCLR: EnableReceiver(ReceiverMask & ~value); break;
        case Registers.RFERRF or Registers.RFIRQF0 or Registers.RFIRQF1: registers[register] &= (byte)value; break;
        case >= Registers.MTCSPCFG and < Registers.RFDATA:
            timer.Write(register - Registers.MTCSPCFG, size, value);
            break;
        case var _ when IsSetting(register): registers[register] = (byte)value; break;
        default: Unmodelled(offset); break;
        }
        UpdateInterrupts();
    }

    private Registers Clocked(uint offset)
    {
        if(system.GatedHz(Cc2538SysCtrl.Gate.Radio, 0) == 0)
        {
            Mote.Warn("used its radio's registers while RCGCRFC gave them no clock");
        }
        return (Registers)offset;
    }

    internal void Execute(int strobe)
    {
        switch((Strobe)strobe)
        {
        case < Strobe.ISSTART: processor.Append((byte)strobe); break;
        case Strobe.ISSTART: processor.Start(); break;
        case Strobe.ISSTOP: processor.Stop(); break;
        case Strobe.ISCLEAR: processor.Clear(); break;
        case Strobe.ISRXON:
            ReceiverMask |= (byte)RXENABLE.SRXON;
            AbortReception();
            Settle();
            break;
        case Strobe.ISTXON: Send(); break;
        case Strobe.ISTXONCCA:
            if(sampledClear = ChannelIsClear)
            {
                Send();
            }
            break;
        case Strobe.ISSAMPLECCA: sampledClear = ChannelIsClear; break;
        case Strobe.ISRXMASKBITSET: EnableReceiver(ReceiverMask | RXENABLE.SRXMASKBITSET); break;
        case Strobe.ISRXMASKBITCLR: EnableReceiver(ReceiverMask & ~RXENABLE.SRXMASKBITSET); break;
        case Strobe.ISFLUSHRX:
            receiver.Flush();
            FollowMask();
            break;
        case Strobe.ISFLUSHTX: txFifo.Clear(); break;
        case Strobe.ISRFOFF:
            Raise(Registers.RFERRF, Flag(!Listening && !Sending, RFERRF.STROBEERR));
            TurnOff();
            break;
        default: Mote.Warn($"gave its radio the strobe 0x{strobe:X2}, which is not modelled"); break;
        }
    }

    private void Put(byte value)
    {
        // A frame stays for a retransmission until the first byte of the next.
        if(txFifoWasSent)
        {
            txFifo.Clear();
            txFifoWasSent = false;
        }
        if(txFifo.Count < FifoBytes)
        {
            txFifo.Add(value);
        }
        else
        {
            Raise(Registers.RFERRF, RFERRF.TXOVERF);
        }
    }

    private byte Take()
    {
        if(receiver.Take() is { } value)
        {
            return value;
        }
        Raise(Registers.RFERRF, RFERRF.RXUNDERF);
        return 0;
    }

    private void Send()
    {
        var addsFcs = Has(FrameControl, FRMCTRL0.AUTOCRC);
        var length = txFifo.Count == 0 ? 0 : (txFifo[0] & LengthMask) - (addsFcs ? FcsBytes : 0);
        if(length <= 0 || txFifo.Count <= length || Has(FrameControl, FRMCTRL0.TX_MODE))
        {
            Mote.Warn("started to send in a test mode or without a whole frame in its TX FIFO, which is not modelled");
            Raise(Registers.RFERRF, RFERRF.TXUNDERF);
        }
        else if(HasCrystal())
        {
            AbortReception();
            var listensAfter = Has(registers[Registers.FRMCTRL1], FRMCTRL1.SET_RXENMASK_ON_TX);
            ReceiverMask |= (byte)Flag(listensAfter, RXENABLE.STXON);
            var body = txFifo.GetRange(1, length).ToArray();
            txFifoWasSent = true;
            Transmit(addsFcs ? MacFrame.WithFcs(body) : body, acknowledgement: false);
        }
    }

    private void Transmit(byte[] frame, bool acknowledgement)
    {
        (acknowledging, air.Channel, air.TxDbm) = (acknowledgement, registers.Channel, registers.TxDbm);
        air.Transmit(frame);
    }

    private void FinishSending()
    {
        Settle();
        Raise(Registers.RFIRQF1, acknowledging ? RFIRQF1.TXACKDONE : RFIRQF1.TXDONE);
    }

    private void StartReceiving(AirFrame frame)
    {
        if(receiver.Overflowed || Has(FrameControl, FRMCTRL0.RX_MODE) || frame.Data.Length < 3)
        {
            air.Ignore();
            return;
        }
        receiver.Begin(frame);
        Delimiter();
    }

    private void FinishReceiving(AirFrame frame, bool intact)
    {
        if(receiver.Finish(intact))
        {
            var mac = new MacFrame(frame.Data);
            if(Has(FrameControl, FRMCTRL0.AUTOACK) && receiver.Filtered && intact && mac.WantsAck && mac.FcsIsRight)
            {
                var pending = Has(registers[Registers.FRMCTRL1], FRMCTRL1.PENDING_OR);
                Transmit(mac.Acknowledgement(pending), acknowledgement: true);
            }
            Raise(Registers.RFIRQF0, RFIRQF0.RXPKTDONE);
        }
        FollowMask();
    }

    private void Delimiter()
    {
        timer.Capture();
        Raise(Registers.RFIRQF0, RFIRQF0.SFD);
    }

    private void EnableReceiver(uint mask)
    {
        Raise(Registers.RFIRQF0, Flag(ReceiverMask != 0 && (byte)mask == 0, RFIRQF0.RXMASKZERO));
        ReceiverMask = (byte)mask;
        FollowMask();
    }

    // A change of RXENABLE waits for the frame that is going out or coming in.
    private void FollowMask()
    {
        if(!Sending && !receiver.Receiving && Listening != (ReceiverMask != 0))
        {
            Settle();
        }
    }

    // Listens or rests, as RXENABLE says.
    private void Settle()
    {
        if(ReceiverMask != 0 && HasCrystal())
        {
            air.Channel = registers.Channel;
            air.Listen();
        }
        else
        {
            air.Rest(Ledger.Off);
            Raise(Registers.RFIRQF1, RFIRQF1.RFIDLE);
        }
    }

    private void AbortReception()
    {
        Raise(Registers.RFERRF, Flag(receiver.Receiving, RFERRF.RXABO));
        receiver.Abort();
    }

    private void TurnOff()
    {
        ReceiverMask = 0;
        AbortReception();
        Settle();
    }

    private void FollowClocks()
    {
        if((Listening || Sending) && !HasCrystal())
        {
            TurnOff();
        }
        if(system.PowerMode >= 2)
        {
            receiver.Flush();
            txFifo.Clear();
        }
    }

    private bool HasCrystal()
    {
        var has = system.OnCrystal && system.GatedHz(Cc2538SysCtrl.Gate.Radio, 0) > 0;
        if(!has)
        {
            Mote.Warn("lost its radio, which needs the 32 MHz crystal and an open clock gate");
        }
        return has;
    }

    internal void Raise(Registers flags, uint bits)
    {
        if(bits != 0)
        {
            registers[flags] |= (byte)bits;
            UpdateInterrupts();
        }
    }

    private void UpdateInterrupts()
    {
        var news = registers[Registers.RFIRQF0] & registers[Registers.RFIRQM0]
            | registers[Registers.RFIRQF1] & registers[Registers.RFIRQM1];
        system.Interrupt(Irq, news != 0);
        system.Interrupt(ErrorIrq, (registers[Registers.RFERRF] & registers[Registers.RFERRM]) != 0);
    }

    private ref byte ReceiverMask => ref registers[Registers.RXENABLE];

    private byte FrameControl => registers[Registers.FRMCTRL0];

    private bool Listening => air.ListeningFrom != Ps.Never;

    private bool Sending => air.Outgoing != null;

    // It is a mean over eight symbols.
    internal bool RssiIsValid => Mote.Now - 4 * air.Phy.ByteTime >= air.ListeningFrom;

    internal bool ChannelIsClear => RssiIsValid && air.ChannelClear;

    // The SFD signal: from a frame's delimiter to its end.
    internal bool InFrame =>
        receiver.Receiving || (Sending && Mote.Now >= air.Outgoing.Start + air.Phy.SyncBytes * air.Phy.ByteTime);

    private bool Calibrating => Mote.Now < (Sending ? air.Outgoing.Start : Listening ? air.ListeningFrom : 0);

    private FsmState State
    {
        get
        {
            if(Sending)
            {
                return acknowledging
                    ? Calibrating ? FsmState.AckCalibration : FsmState.Ack
                    : Calibrating ? FsmState.TxCalibration : FsmState.Tx;
            }
            return !Listening ? FsmState.Idle
                : Calibrating ? FsmState.RxCalibration
                : receiver.Overflowed ? FsmState.RxOverflow
                : receiver.Receiving ? FsmState.Rx
                : FsmState.SfdWait;
        }
    }

    private uint Status =>
        Flag(receiver.Count > 0 && !receiver.Overflowed, FSMSTAT1.FIFO)
        | Flag(receiver.Fifop, FSMSTAT1.FIFOP)
        | Flag(InFrame, FSMSTAT1.SFD)
        | Flag(ChannelIsClear, FSMSTAT1.CCA)
        | Flag(sampledClear, FSMSTAT1.SAMPLED_CCA)
        | Flag((Sending || Listening) && !Calibrating, FSMSTAT1.LOCK_STATUS)
        | Flag(Sending, FSMSTAT1.TX_ACTIVE)
        | Flag(Listening, FSMSTAT1.RX_ACTIVE);

    private readonly Cc2538SysCtrl system;
    private readonly Cc2538RadioRegisters registers = new();
    private readonly Cc2538Receiver receiver;
    private readonly Cc2538MacTimer timer;
    private readonly Cc2538StrobeProcessor processor;
    private readonly Transceiver air;
    private readonly List<byte> txFifo = [];
    private bool acknowledging, sampledClear, txFifoWasSent;

    private const int Irq = 141, ErrorIrq = 142;
    private const int FifoBytes = 128, FcsBytes = 2, LengthMask = 0x7F;
    private const uint InvalidRssi = 0x80;

    // The first number of each range of FSM_FFCTRL_STATE.
    private enum FsmState : uint
    {
        Idle = 0,
        RxCalibration = 2,
        SfdWait = 3,
        Rx = 7,
        RxOverflow = 17,
        TxCalibration = 32,
        Tx = 34,
        AckCalibration = 48,
        Ack = 49,
    }

    private enum Strobe
    {
        ISSTART = 0xE1,
        ISSTOP = 0xE2,
        ISRXON = 0xE3,
        ISRXMASKBITSET = 0xE4,
        ISRXMASKBITCLR = 0xE5,
        ISTXON = 0xE9,
        ISTXONCCA = 0xEA,
        ISSAMPLECCA = 0xEB,
        ISFLUSHRX = 0xED,
        ISFLUSHTX = 0xEE,
        ISRFOFF = 0xEF,
        ISCLEAR = 0xFF,
    }
}
