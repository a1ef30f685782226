using static Antmicro.Renode.Peripherals.Motewatt.Cc2420Map;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The CC2420 radio (SWRS041) in its buffered mode: its supply, its commands and its registers.
// Under MSPSim's timing, a sender sees its own frame one byte later than its receivers do, an acknowledgement
// follows one byte later than the standard's 12 symbols, and a receiver needs the whole preamble.
public sealed partial class Cc2420
{
    public Cc2420(Mote mote, Msp430Core cpu)
    {
        this.mote = mote;
        this.cpu = cpu;
        air = new Transceiver(mote, Phy.Ieee802154);
        security = new Cc2420Security(mote, Ram);
        crystalStarted = new Alarm(mote, () => crystalIsStable = true);
        syncSent = new Alarm(mote, () => ShowSfd(true));
        sent = new Alarm(mote, Listen);
        byteHeard = new Alarm(mote, Absorb);
        air.SyncSent += () => syncSent.After(Lag);
        air.Sent += () => sent.After(Lag);
        air.SyncHeard += StartFrame;
        air.Heard += EndFrame;
    }

    // The levels of VREG_EN and of the inverse of RESETn.
    public void Supply(bool regulator, bool reset)
    {
        var powered = regulator && !reset;
        if(regulator == regulatorIsOn && powered == IsPowered)
        {
            return;
        }
        regulatorIsOn = regulator;
        IsPowered = powered;
        if(!regulator)
        {
            Array.Clear(Ram);
        }
        Reset();
    }

    public void Strobe(Strobes strobe)
    {
        if(!crystalIsStable && strobe is not (Strobes.SXOSCON or Strobes.SXOSCOFF))
        {
            return;
        }
        switch(strobe)
        {
        case Strobes.SXOSCON when !crystalIsStable && !crystalStarted.IsSet:
            air.Rest("idle");
            crystalStarted.After(CrystalStartup);
            break;
        case Strobes.SXOSCOFF:
            StopCrystal();
            break;
        case Strobes.SRXON when !IsListening && !isSending:
            Listen();
            break;
        case Strobes.STXON when !isSending:
        case Strobes.STXONCCA when Cca:
            Transmit();
            break;
        case Strobes.SRFOFF:
            Stop("idle");
            break;
        case Strobes.SFLUSHRX:
            FlushReceiver();
            break;
        case Strobes.SFLUSHTX:
            FlushTransmitter();
            break;
        case Strobes.SACK or Strobes.SACKPEND:
            OrderAck(pending: strobe == Strobes.SACKPEND);
            break;
        case Strobes.SAES:
            security.EncryptBuffer(this[Registers.SECCTRL0]);
            break;
        case Strobes.SRXDEC or Strobes.STXENC:
            mote.Warn("used the CC2420's in-line security, which is not modelled");
            break;
        }
    }

    public int this[Registers register]
    {
        get => register == Registers.RSSI ? Stored(register) & CCA_THR | (byte)RssiValue : Stored(register);
        set
        {
            registers[(int)register] = value;
            switch(register)
            {
            case Registers.MAIN when (value & RESETn) == 0:
                Reset();
                break;
            case Registers.MDMCTRL1 when (value & (TX_MODE | RX_MODE)) != 0:
            case Registers.SECCTRL0 when (value & SEC_MODE) != 0:
                mote.Warn("chose a test mode or in-line security on the CC2420, which is not modelled");
                break;
            case Registers.IOCFG0:
                ShowFifo();
                break;
            }
        }
    }

    public byte Status => (byte)(
        (crystalIsStable ? XOSC16M_STABLE : 0)
        | (underflowed ? TX_UNDERFLOW : 0)
        | (security.IsBusy ? ENC_BUSY : 0)
        | (isSending ? TX_ACTIVE : 0)
        | (IsLocked ? LOCK : 0)
        | (RssiIsValid ? RSSI_VALID : 0));

    // The CCA pin, which IOCFG1 can give to the crystal instead.
    public bool Cca => Get(Registers.IOCFG1, CCAMUX) == CCAMUX_XOSC16M_STABLE
        ? crystalIsStable
        : RssiIsValid && SeemsClear && air.Incoming == null;

    public bool IsPowered { get; private set; }

    public byte[] Ram { get; } = new byte[RamSize];

    // The other output pins.
    public Action<bool> Fifo, Fifop, Sfd;

    private void Reset()
    {
        ResetValues.CopyTo(registers.AsSpan((int)Registers.MAIN));
        framePending = false;
        FlushTransmitter();
        StopCrystal();
    }

    private void StopCrystal()
    {
        crystalIsStable = false;
        crystalStarted.Cancel();
        Stop(regulatorIsOn ? "power-down" : Ledger.Off);
        FlushReceiver();
    }

    private void Stop(string state)
    {
        Abandon();
        air.Rest(state);
    }

    private void Listen()
    {
        Abandon();
        air.Phy = cpu.Table.FollowsMspSim ? WholePreamble : Phy.Ieee802154;
        air.Listen();
    }

    // Ends whatever frame is coming in or going out, and tunes the synthesiser for the next.
    private void Abandon()
    {
        Absorb();
        byteHeard.Cancel();
        syncSent.Cancel();
        sent.Cancel();
        isSending = false;
        lastGood = null;
        air.Channel = Channel;
        ShowSfd(false);
    }

    private void ShowSfd(bool active) => Sfd(active);

    private int Stored(Registers register) => registers[(int)register];

    private int Get(Registers register, int field) => Field(Stored(register), field);

    private bool Has(Registers register, int bit) => (Stored(register) & bit) != 0;

    private int Channel => FirstChannel + (Get(Registers.FSCTRL, FREQ) - FirstChannelFreq) / ChannelSpacingMhz;

    private bool IsListening => air.ListeningFrom != Ps.Never;

    private bool IsLocked => isSending || mote.Now >= air.ListeningFrom;

    private bool RssiIsValid => IsListening && mote.Now >= air.ListeningFrom + RssiPeriod;

    private int RssiValue => !RssiIsValid ? sbyte.MinValue : (SeemsClear ? NoiseDbm : FrameDbm) - RSSI_OFFSET;

    // RSSI is a mean, so it crosses the threshold about half a period after the signal does.
    private bool SeemsClear => air.ClearAt(mote.Now - RssiPeriod / 2);

    private long Lag => cpu.Table.FollowsMspSim ? ByteTime : 0;

    private readonly Mote mote;
    private readonly Msp430Core cpu;
    private readonly Transceiver air;
    private readonly Cc2420Security security;
    private readonly Alarm crystalStarted, syncSent, sent, byteHeard;
    private readonly int[] registers = new int[(int)Registers.RXFIFO + 1];
    private bool regulatorIsOn, crystalIsStable;

    private static readonly Phy WholePreamble = Phy.Ieee802154 with { SpareBytes = 1 };

    private const long ByteTime = 32 * Ps.Microsecond, RssiPeriod = 4 * ByteTime, CrystalStartup = Ps.Millisecond;

    // FREQ counts megahertz from 2048.
    private const int FirstChannel = 11, FirstChannelFreq = 2405 - 2048, ChannelSpacingMhz = 5;

    // Every link is a good one.
    private const int FrameDbm = -45, NoiseDbm = -100, Correlation = 105;
    private const int FcsBytes = 2;
}
