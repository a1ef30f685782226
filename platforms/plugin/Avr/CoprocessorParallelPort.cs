using Antmicro.Renode.Peripherals.Motes.Kernel;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// Eight data lines on port C, and one on PE4 that the mote toggles for each step. After a block's last byte, one
// toggle asks to reverse the port and a second says that the mote has let go. The coprocessor then shows 0x80 once
// it is ready, and a byte of the result at each toggle. One more toggle gives the lines back.
public sealed class CoprocessorParallelPort : ICoprocessorPort
{
    public CoprocessorParallelPort(Atmega128 chip, Func<byte, bool> take)
    {
        this.take = take;
        lines = chip.Port('C');
        chip.Port('E').Changed += pins =>
        {
            if((pins & Strobe) != 0)
            {
                Toggle();
            }
        };
    }

    public void Offer(byte[] result)
    {
        output = new Queue<byte>(result);
        ShowReady();
    }

    private void Toggle()
    {
        switch(step)
        {
            case Steps.Listening:
                step = take((byte)lines.Levels) ? Steps.AwaitingRequest : step;
                break;
            case Steps.AwaitingRequest:
                step = Steps.AwaitingLines;
                break;
            case Steps.AwaitingLines when lines.Outputs == 0:
                step = Steps.Driving;
                ShowReady();
                break;
            case Steps.Driving when output?.Count > 0:
                lines.Apply(0xFF, output.Dequeue());
                break;
            case Steps.Driving when output != null:
                (step, output) = (Steps.Listening, null);
                lines.Release(0xFF);
                break;
            default:
                throw new MoteFault(
                    "toggled the coprocessor's strobe while it drove the port, or before the result was ready");
        }
    }

    private void ShowReady()
    {
        if(step == Steps.Driving)
        {
            lines.Apply(0xFF, output == null ? 0 : Ready);
        }
    }

    private readonly Func<byte, bool> take;
    private readonly AvrPort lines;
    private Queue<byte> output;
    private Steps step;

    private const int Strobe = 0x10, Ready = 0x80;

    private enum Steps
    {
        Listening,
        AwaitingRequest,
        AwaitingLines,
        Driving,
    }
}
