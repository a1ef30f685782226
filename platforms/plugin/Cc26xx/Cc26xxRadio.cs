using Antmicro.Renode.Peripherals.Motes.Kernel;
using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxCommonLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The radio's own processor, modelled by what its commands do: the common ones here (TI's rf_common_cmd.h), and a
// protocol's in its mode. Patches and register overrides are accepted and have no effect.
public sealed class Cc26xxRadio
{
    public Cc26xxRadio(Mote mote, Cc26xxRfCore doorbell, Cc26xxAux aux, Cc26xxRtc rtc, bool subGhz)
    {
        (Mote, Doorbell, this.aux, this.rtc) = (mote, doorbell, aux, rtc);
        Air = new Transceiver(mote, subGhz ? Cc26xxPropFormat.Unconfigured : Phy.Ieee802154, NominalDbm);
        Levels = new ChannelAssessment(Air);
        Timer = new Cc26xxRadioTimer(mote, rtc);
        Background = new Cc26xxRfChain(mote, doorbell, Timer, Run, foreground: false);
        Foreground = new Cc26xxRfChain(mote, doorbell, Timer, Run, foreground: true);
        mode = subGhz ? new Cc26xxPropMode(this) : new Cc26xxIeeeMode(this);
        aux.CrystalChanged += () =>
        {
            if(Air.ListeningFrom == Ps.Never && Air.Outgoing == null)
            {
                Rest();
            }
        };
    }

    // The RF core keeps nothing across a change of its power.
    public void Reset(bool powered)
    {
        (IsPowered, IsSetUp, IsTuned) = (powered, false, false);
        Background.Drop();
        Foreground.Drop();
        Timer.Stop();
        mode.Reset();
        Rest();
    }

    // What was written to CMDR: a direct command, or a pointer to a structure. Returns CMDSTA.
    public uint Obey(uint command)
    {
        if(CommandKind.Of(command) == Direct)
        {
            var direct = DirectId.Of(command);
            return Immediate(direct, default) ?? Unknown(direct, UnknownDirectCommand);
        }
        var structure = new Cc26xxRfStruct(Mote.Bus, command);
        if(CommandKind.Of(command) != Pointer || !structure.IsInMemory)
        {
            return IllegalPointer;
        }
        var id = structure[RadioOp.commandNo];
        if((id & IsOperation) == 0)
        {
            return Immediate(id, structure) ?? Unknown(id, UnknownCommand);
        }
        var chain = (id & IsForeground) != 0 ? Foreground : Background;
        if(chain.IsBusy || Foreground.IsBusy)
        {
            return SchedulingError;
        }
        chain.Submit(structure);
        return Done;
    }

    // Whether that value of CMDR only asks what is on the air.
    public bool OnlyAsks(uint command)
    {
        var structure = new Cc26xxRfStruct(Mote.Bus, command);
        var id = CommandKind.Of(command) == Direct ? DirectId.Of(command)
            : CommandKind.Of(command) == Pointer && structure.IsInMemory ? structure[RadioOp.commandNo]
            : 0;
        return (Commands)id == Commands.GET_RSSI || mode.OnlyAsks(id);
    }

    // Aborts a chain, or gently stops it after the frame in hand.
    public void End(Cc26xxRfChain chain, bool gently)
    {
        if(chain.IsBusy && !(chain.IsActive && mode.End(chain, gently)))
        {
            chain.Finish(gently ? Cc26xxRfChain.DoneStopped : Cc26xxRfChain.DoneAbort, null);
        }
    }

    public void Rest() => Air.Rest(IsPowered || aux.CrystalIsOn ? "idle" : Ledger.Off);

    // TI's RF driver sets the radio up while the crystal starts, so only the synthesiser needs it.
    public void Tune(double megahertz)
    {
        if(!aux.RunsOnCrystal)
        {
            throw new MoteFault("tuned its radio before switching to the 24 MHz crystal");
        }
        (Air.Channel, IsTuned) = (Phy.ChannelAt(megahertz), true);
    }

    // Takes the level whose setting is nearest in its low byte, the amplifier's bias and gain, since TI's tools give
    // several settings for one level.
    public void SetPower(uint setting)
    {
        var (known, dbm) = mode.PowerSettings
            .MinBy(level => (level.Setting != setting, Math.Abs((byte)level.Setting - (byte)setting)));
        Air.TxDbm = dbm;
        if(known != setting)
        {
            Mote.Warn($"set transmit power 0x{setting:X4}, which is not a known level and is taken as {dbm} dBm");
        }
    }

    public byte Rssi => (byte)(!CanAssess ? NoRssi : Air.LevelDbm);

    public bool CanAssess => AssessesFrom <= Mote.Now;

    public long AssessesFrom =>
        Air.ListeningFrom == Ps.Never ? Ps.Never : Air.ListeningFrom + Cc26xxTimes.ChannelAssessment;

    public Mote Mote { get; }

    public Cc26xxRfCore Doorbell { get; }

    public Transceiver Air { get; }

    public ChannelAssessment Levels { get; }

    public Cc26xxRadioTimer Timer { get; }

    public Cc26xxRfChain Background { get; }

    public Cc26xxRfChain Foreground { get; }

    public bool IsPowered { get; private set; }

    public bool IsSetUp { get; private set; }

    public bool IsTuned { get; set; }

    public const uint Done = 0x01, UnknownDirectCommand = 0x83, ContextError = 0x85, ParameterError = 0x87;

    private uint? Immediate(uint id, Cc26xxRfStruct structure)
    {
        switch((Commands)id)
        {
        case Commands.PING or Commands.BUS_REQUEST or Commands.FORCE_CLK_ENA: break;
        case Commands.START_RAT: Timer.Start(0); break;
        case Commands.GET_RSSI: return Background.IsActive ? ReturnedRssi.Holding(Rssi) | Done : ContextError;
        case Commands.SET_TX_POWER when structure.IsNull: return UnknownDirectCommand;
        case Commands.SET_TX_POWER: SetPower(structure[SetTxPower.txPower]); break;
        case Commands.ABORT or Commands.STOP:
            End(Foreground, gently: (Commands)id == Commands.STOP);
            End(Background, gently: (Commands)id == Commands.STOP);
            break;
        default: return mode.Immediate(id, structure);
        }
        return Done;
    }

    private void Run(Cc26xxRfChain chain)
    {
        var operation = chain.Operation;
        var id = operation[RadioOp.commandNo];
        switch((Commands)id)
        {
        case Commands.NOP: Complete(chain, Mote.Now, null); break;
        case Commands.COUNT or Commands.COUNT_BRANCH: CountDown(chain, (Commands)id == Commands.COUNT_BRANCH); break;
        case Commands.FS when !IsSetUp: chain.Finish(ErrorNoSetup, null); break;
        case Commands.FS:
            var megahertz = operation[Fs.frequency] + operation[Fs.fractFreq] / 65536.0;
            Complete(chain, Mote.Now + Cc26xxTimes.Synthesiser, () => Tune(megahertz));
            break;
        case Commands.FS_OFF or Commands.FS_POWERDOWN: Complete(chain, Mote.Now, () => IsTuned = false); break;
        case Commands.SYNC_START_RAT:
            Complete(chain, rtc.NextEdge, () => Timer.Start(operation[SyncRat.rat0] + Timer.RtcCount));
            break;
        case Commands.SYNC_STOP_RAT:
            Complete(chain, rtc.NextEdge, () =>
            {
                operation.Set(SyncRat.rat0, Timer.CountAt(Mote.Now) - Timer.RtcCount);
                Timer.Stop();
            });
            break;
        case Commands.RADIO_SETUP or Commands.PROP_RADIO_SETUP or Commands.PROP_RADIO_DIV_SETUP:
            var keepsMode = IsSetUp && (Commands)id == Commands.RADIO_SETUP && operation[RadioSetup.mode] == KeepMode;
            chain.At(Mote.Now + Cc26xxTimes.RfSetup, () =>
            {
                (IsSetUp, IsTuned) = (true, false);
                chain.Finish(keepsMode ? Cc26xxRfChain.DoneOk : mode.SetUp(operation), true);
            });
            break;
        default:
            if(!mode.Run(id, chain))
            {
                chain.Finish(Unknown(id, ErrorCommandId), null);
            }
            break;
        }
    }

    private static void CountDown(Cc26xxRfChain chain, bool branches)
    {
        var operation = chain.Operation;
        if(!operation.Has(Count.counter))
        {
            chain.Finish(ErrorParameter, null);
            return;
        }
        operation.Set(Count.counter, operation[Count.counter] - 1);
        if(!operation.Has(Count.counter))
        {
            chain.Finish(DoneCountdown, false);
        }
        else if(branches)
        {
            chain.Continue(Cc26xxRfChain.DoneOk, operation.Follow(Count.pNextOpIfOk));
        }
        else
        {
            chain.Finish(Cc26xxRfChain.DoneOk, true);
        }
    }

    private static void Complete(Cc26xxRfChain chain, long time, Action effect) => chain.At(time, () =>
    {
        effect?.Invoke();
        chain.Finish(Cc26xxRfChain.DoneOk, true);
    });

    private uint Unknown(uint id, uint status)
    {
        // The chip has no command 0 either. Contiki-NG's SimpleLink port sends it at boot.
        if(id != 0)
        {
            Mote.Warn($"gave the radio command 0x{id:X4}, which is not modelled. It does nothing, and fails");
        }
        return status;
    }

    private readonly Cc26xxAux aux;
    private readonly Cc26xxRtc rtc;
    private readonly Cc26xxRfMode mode;

    // CMDR and CMDSTA
    private static readonly Cc26xxField CommandKind = new(0, 2), DirectId = new(16, 16), ReturnedRssi = new(16, 8);

    private const uint Pointer = 0, Direct = 1, KeepMode = 0xFF;
    private const uint IsOperation = 0x0800, IsForeground = 0x0400;
    private const uint IllegalPointer = 0x81, UnknownCommand = 0x82, SchedulingError = 0x86;
    private const uint DoneCountdown = 0x0401, ErrorParameter = 0x0803, ErrorCommandId = 0x0805, ErrorNoSetup = 0x0807;
    private const int NoRssi = -128, NominalDbm = -60;

    private enum Commands : uint
    {
        SET_TX_POWER = 0x0010,
        ABORT = 0x0401,
        STOP = 0x0402,
        GET_RSSI = 0x0403,
        START_RAT = 0x0405,
        PING = 0x0406,
        BUS_REQUEST = 0x040E,
        FORCE_CLK_ENA = 0x0607,
        NOP = 0x0801,
        RADIO_SETUP = 0x0802,
        FS = 0x0803,
        FS_OFF = 0x0804,
        SYNC_STOP_RAT = 0x0809,
        SYNC_START_RAT = 0x080A,
        COUNT = 0x080B,
        FS_POWERDOWN = 0x080D,
        COUNT_BRANCH = 0x0812,
        PROP_RADIO_SETUP = 0x3806,
        PROP_RADIO_DIV_SETUP = 0x3807,
    }
}
