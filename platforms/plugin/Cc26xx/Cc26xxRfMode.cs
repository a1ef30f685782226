using Antmicro.Renode.Peripherals.Motes.Radio;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The commands of one radio protocol.
public abstract class Cc26xxRfMode
{
    public virtual void Reset() => Queue = new();

    // Applies a set-up operation, and returns its status.
    public abstract uint SetUp(Cc26xxRfStruct operation);

    // Starts the chain's operation. False if it is not one of this mode's.
    public abstract bool Run(uint id, Cc26xxRfChain chain);

    // Aborts the chain's active operation, or gently stops it after its frame. False if it is not this mode's.
    public abstract bool End(Cc26xxRfChain chain, bool gently);

    // CMDSTA, or null if the command is not one of this mode's.
    public virtual uint? Immediate(uint id, Cc26xxRfStruct command) => null;

    // Whether that command only asks what is on the air.
    public virtual bool OnlyAsks(uint id) => false;

    // The settings that Contiki-NG's drivers use for each level.
    public abstract (int Setting, int Dbm)[] PowerSettings { get; }

    protected Cc26xxRfMode(Cc26xxRadio radio)
    {
        (Radio, Air) = (radio, radio.Air);
        Air.SyncHeard += frame =>
        {
            radio.Doorbell.FlagSyncWord();
            SyncHeard(frame);
        };
        Air.Heard += Heard;
        Air.Sent += Sent;
    }

    protected abstract void SyncHeard(AirFrame frame);

    protected abstract void Heard(AirFrame frame, bool intact);

    protected abstract void Sent();

    // Gives up the incoming frame once that many of its bytes have come, unless it has ended by then.
    protected void Reject(AirFrame frame, int bytes, Action rejected)
    {
        Radio.Mote.At(frame.SyncEnd + (Air.Phy.HeaderBytes + bytes) * Air.Phy.ByteTime, () =>
        {
            if(Air.Incoming == frame)
            {
                Air.Ignore();
                Queue.Abandon();
                rejected();
            }
        });
    }

    // Frames are stamped with the radio timer's count at their first bit.
    protected byte[] Timestamp(AirFrame frame) => BitConverter.GetBytes(Radio.Timer.CountAt(frame.Start));

    protected readonly Cc26xxRadio Radio;
    protected readonly Transceiver Air;
    protected Cc26xxRxQueue Queue = new();
}
