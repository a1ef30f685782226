namespace Antmicro.Renode.Peripherals.Motes.Buses;

// A slave on an I2C bus. The master keeps the time.
public interface II2cDevice
{
    // A start, or a repeated start, with its address. Returns whether it acknowledges.
    bool Start(bool reads);

    // Returns whether it acknowledges.
    bool Write(byte value);

    byte Read();

    void Stop();
}
