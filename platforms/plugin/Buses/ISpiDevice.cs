namespace Antmicro.Renode.Peripherals.Motes.Buses;

// A slave on an SPI bus.
public interface ISpiDevice
{
    // Its chip select has changed.
    void Select(bool selected);

    // The byte that it shifts out while `value` shifts in, both with the highest bit first. Only while it is selected.
    byte Exchange(byte value);
}
