using Antmicro.Renode.Peripherals.Motes.Radio;
using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxIeeeLayouts;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// Clear-channel assessment in IEEE mode, from the three sources that ccaOpt combines: the signal's level, the
// correlator, which sees any frame that is strong enough to be received, and the sync word of an incoming frame.
public sealed class Cc26xxIeeeCca(Cc26xxRadio radio)
{
    public void Configure(uint options, uint threshold) => (this.options, thresholdDbm) = (options, (sbyte)threshold);

    // The ccaInfo of CMD_IEEE_CCA_REQ.
    public uint Describe()
    {
        var air = Sense();
        return ccaState.Holding(StateWith(air))
            | ccaEnergy.Holding(Verdict(air.LevelDbm >= thresholdDbm))
            | ccaCorr.Holding(Verdict(air.HasFrame))
            | ccaSync.Holding(HasSync ? Busy : Idle);
    }

    public uint State => StateWith(Sense());

    public const uint Idle = 0, Busy = 1, Invalid = 2;

    // A frame whose sender has stopped early counts until the receiver has taken all of its length.
    private (int LevelDbm, bool HasFrame) Sense()
    {
        var hearsFrame = radio.Air.HearsFrame;
        return (HasSync && !hearsFrame ? radio.Air.FrameDbm : radio.Air.LevelDbm, HasSync || hearsFrame);
    }

    private uint StateWith((int LevelDbm, bool HasFrame) air)
    {
        var syncDecides = ccaEnSync.IsSetIn(options)
            && (Mode == CcaMode.AlwaysClear || HasSync != ccaSyncOp.IsSetIn(options));
        if(radio.Air.Outgoing != null || (syncDecides && HasSync))
        {
            return Busy;
        }
        if(syncDecides || Mode == CcaMode.AlwaysClear)
        {
            return Idle;
        }
        return Verdict(IsValid && !radio.Levels.IsClear(Mode, air.LevelDbm, carrier: air.HasFrame, thresholdDbm));
    }

    // A radio that is sending calls the channel busy.
    private uint Verdict(bool busy) => radio.Air.Outgoing != null ? Busy : !IsValid ? Invalid : busy ? Busy : Idle;

    private CcaMode Mode => (ccaEnEnergy.IsSetIn(options), ccaEnCorr.IsSetIn(options)) switch
    {
        (true, true) => ccaCorrOp.IsSetIn(options) ? CcaMode.EnergyAndCarrier : CcaMode.EnergyOrCarrier,
        (true, false) => CcaMode.Energy,
        (false, true) => CcaMode.Carrier,
        (false, false) => CcaMode.AlwaysClear,
    };

    private bool HasSync => radio.Air.Incoming != null;

    private bool IsValid => HasSync || radio.CanAssess;

    private uint options;
    private int thresholdDbm;
}
