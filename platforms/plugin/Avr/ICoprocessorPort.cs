namespace Antmicro.Renode.Peripherals.Motes.Avr;

// The wires between the Mica2 and its coprocessor.
public interface ICoprocessorPort
{
    // The result is ready to go back.
    void Offer(byte[] result);
}
