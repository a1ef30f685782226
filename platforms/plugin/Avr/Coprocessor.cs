using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Motes.Kernel;
using Org.BouncyCastle.Crypto;
using Org.BouncyCastle.Crypto.Engines;
using Org.BouncyCastle.Crypto.Parameters;

namespace Antmicro.Renode.Peripherals.Motes.Avr;

// An FPGA beside the Mica2 that holds one block cipher, after Rizvi, Pham, McDermott and Brown. It takes a command
// byte and then a key or a block; after a block it computes, and offers the result. It is powered all the time.
public class Coprocessor(Mote mote, Atmega128 chip) : IPeripheral
{
    // Monitor: `cycles` of its `hz` make one block. A `baud` of 0 puts it on the parallel port.
    public void Attach(string cipher, int keyBytes, int cycles, int hz, int baud)
    {
        engine = cipher switch
        {
            "aes" => new AesEngine(),
            "xtea" => new XteaEngine(),
            "present" => new PresentEngine(),
            _ => throw new RecoverableException("The coprocessor holds aes, xtea or present."),
        };
        key = new byte[keyBytes];
        blockTime = cycles * Ps.Second / hz;
        computed = new Alarm(mote, Finish);
        port = baud == 0 ? new CoprocessorParallelPort(chip, Take) : new CoprocessorUart(mote, chip, baud, Take);
        mote.Resetting += Reset;
    }

    public void Reset()
    {
        input.Clear();
        computed?.Cancel();
        mote.Power.Accelerator = engine == null ? Ledger.Off : Idle;
    }

    // Returns whether a result will follow.
    private bool Take(byte value)
    {
        input.Add(value);
        var command = (Commands)input[0];
        if(command > Commands.Decrypt || computed.IsSet)
        {
            throw new MoteFault($"sent the coprocessor 0x{value:X2}, which it did not expect");
        }
        if(input.Count <= (command == Commands.Key ? key.Length : engine.GetBlockSize()))
        {
            return false;
        }
        var data = input[1..].ToArray();
        input.Clear();
        if(command == Commands.Key)
        {
            key = data;
            return false;
        }
        engine.Init(command == Commands.Encrypt, new KeyParameter(key));
        engine.ProcessBlock(data, 0, result = new byte[data.Length], 0);
        mote.Power.Accelerator = Busy;
        computed.After(blockTime);
        return true;
    }

    private void Finish()
    {
        mote.Power.Accelerator = Idle;
        port.Offer(result);
    }

    private readonly List<byte> input = [];
    private IBlockCipher engine;
    private ICoprocessorPort port;
    private Alarm computed;
    private byte[] key, result;
    private long blockTime;

    private const string Idle = "coprocessor-idle", Busy = "coprocessor-busy";

    private enum Commands
    {
        Key,
        Encrypt,
        Decrypt,
    }
}
