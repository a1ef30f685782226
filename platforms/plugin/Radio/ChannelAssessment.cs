using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Radio;

// Clear-channel assessment (CCA) for one radio. The medium has no signal levels, so the radio measures one of two:
// frameDbm while a neighbour's frame is on the air, and noiseDbm otherwise. Its RSSI and its CCA follow from them.
public sealed class ChannelAssessment(Mote mote, int frameDbm, int noiseDbm)
{
    public int LevelDbm(bool frameOnAir) => frameOnAir ? frameDbm : noiseDbm;

    // `carrier` is the chip's own test for a frame, such as having found its sync word.
    public bool IsClear(CcaMode mode, bool frameOnAir, bool carrier, int thresholdDbm, int hysteresisDb = 0) =>
        mode switch
        {
            CcaMode.Energy => !SensesEnergy(frameOnAir, thresholdDbm, hysteresisDb),
            CcaMode.Carrier => !carrier,
            CcaMode.EnergyOrCarrier => !(carrier || SensesEnergy(frameOnAir, thresholdDbm, hysteresisDb)),
            CcaMode.EnergyAndCarrier => !(carrier && SensesEnergy(frameOnAir, thresholdDbm, hysteresisDb)),
            _ => true,
        };

    // True from when the level reaches the threshold until it is more than the hysteresis below it.
    // Call it only when the firmware uses the answer, since it warns of an answer that a real level could change.
    public bool SensesEnergy(bool frameOnAir, int thresholdDbm, int hysteresisDb = 0)
    {
        var neverClears = noiseDbm >= thresholdDbm - hysteresisDb;
        var hearsFrames = frameDbm >= thresholdDbm;
        if(neverClears || (frameOnAir ? thresholdDbm > HighestUsualDbm : thresholdDbm < LowestUsualDbm))
        {
            Warn(thresholdDbm, neverClears, hearsFrames);
        }
        return neverClears || (frameOnAir && hearsFrames);
    }

    private void Warn(int thresholdDbm, bool neverClears, bool hearsFrames)
    {
        // A driver may poll, and one that adapts its threshold tries many. The first of each kind says it all.
        var effect = neverClears ? "the channel always seems busy, and a sender that waits for it never sends"
            : !hearsFrames ? "no frame reaches the threshold, and the node may send over its neighbours"
            : thresholdDbm < LowestUsualDbm ? "noise never makes the channel seem busy, though real noise would"
            : "every neighbour's frame makes the channel seem busy, though a distant one would not";
        if(warnedOf.Add(effect))
        {
            mote.Warn($"assessed the channel with an unusual CCA threshold of {thresholdDbm} dBm. Signal levels are "
                + $"not modelled: every frame arrives at {frameDbm} dBm, over noise at {noiseDbm} dBm. So {effect}");
        }
    }

    private readonly HashSet<string> warnedOf = [];

    // Our own choice, around the defaults of TI's radios and of Contiki's drivers, which are from -90 to -77 dBm.
    // A threshold in this range is meant to lie above the noise and below any neighbour's frame.
    private const int LowestUsualDbm = -95, HighestUsualDbm = -70;
}
