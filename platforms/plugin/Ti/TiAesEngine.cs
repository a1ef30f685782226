using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The AES engine of the CC2538 and the CC26xx (TI's hw_crypto.h): a key store, the AES core, and a DMA channel in and one out.
// Only the CC2538's is `full`, with GCM and keys of 192 and 256 bits. docs/boards/aes-engine.md has the sources of its timing.
public sealed class TiAesEngine : MotePeripheral
{
    public TiAesEngine(Mote mote, bool full) : base(mote)
    {
        this.full = full;
        transferred = new Alarm(mote, FinishTransfer);
    }

    // A chip also calls this when the engine loses its power.
    public override void Reset()
    {
        transferred.Cancel();
        store.Size = 1;
        (input, output, key, cipher, finish, saved) = (default, default, null, null, null, false);
        algorithm = writeAreas = control = dataBytes = associatedBytes = status = enabled = interruptType = 0;
        Update();
    }

    public override uint Read(uint offset, int size) => Reach(offset) switch
    {
        Registers.DMACH0CTL => input.Control,
        Registers.DMACH0EXTADDR => input.Address,
        Registers.DMACH0LEN => input.Length,
        Registers.DMACH1CTL => output.Control,
        Registers.DMACH1EXTADDR => output.Address,
        Registers.DMACH1LEN => output.Length,
        Registers.DMASTAT => (input.IsActive ? 1u : 0) | (output.IsActive ? 2u : 0) | ((status & BusError) != 0 ? 1u << 17 : 0),
        Registers.KEYWRITEAREA => writeAreas,
        Registers.KEYWRITTENAREA => store.Written,
        Registers.KEYSIZE => store.Size,
        Registers.KEYREADAREA => Mote.Now < keyReady ? 1u << 31 : 0,
        >= Registers.AESIV0 and <= Registers.AESIV3 => BitConverter.ToUInt32(iv, (int)offset & 12),
        Registers.AESCTL => control | (saved ? 1u << 30 : 0) | (cipher == null ? 1u << 31 : 0),
        >= Registers.AESTAGOUT0 and <= Registers.AESTAGOUT3 => BitConverter.ToUInt32(tag, (int)offset & 12),
        Registers.ALGSEL => algorithm,
        Registers.SWRESET => 0,
        Registers.IRQTYPE => interruptType,
        Registers.IRQEN => enabled,
        Registers.IRQSTAT => status & ~Disabled,
        _ => Unmodelled(offset),
    };

    public override void Write(uint offset, int size, uint value)
    {
        var register = Reach(offset);
        if(clockHz == 0)
        {
            Mote.Warn("wrote to the AES engine while its clock was off, which has no effect");
            return;
        }
        switch(register)
        {
        case Registers.DMACH0CTL: input.Control = value; break;
        case Registers.DMACH0EXTADDR: input.Address = value; break;
        case Registers.DMACH0LEN: input.Length = value & 0xFFFF; break;
        case Registers.DMACH1CTL: output.Control = value; break;
        case Registers.DMACH1EXTADDR: output.Address = value; break;
        case Registers.DMACH1LEN: output.Length = value & 0xFFFF; break;
        case Registers.KEYWRITEAREA: writeAreas = value & 0xFF; break;
        case Registers.KEYWRITTENAREA: store.Written &= ~value; break;
        case Registers.KEYSIZE: store.Size = full || (value & 3) <= 1 ? value & 3 : throw Lacks("keys of over 128 bits"); break;
        case Registers.KEYREADAREA:
            key = store.Read((int)value & 15);
            keyReady = Mote.Now + Duration(KeyReadCycles);
            status |= key == null ? KeyReadError : 0;
            break;
        case >= Registers.AESIV0 and <= Registers.AESIV3: BitConverter.TryWriteBytes(iv.AsSpan((int)offset & 12), value); break;
        case Registers.AESCTL:
            control = full || (value & TiAesCipher.Gcm) == 0 ? value & 0x3FFFFFFC : throw Lacks("GCM");
            (cipher, saved) = (null, false);
            break;
        case Registers.AESDATALEN0: dataBytes = value; break;
        case Registers.AESDATALEN1 when value == 0: break;
        case Registers.AESAUTHLEN: associatedBytes = value; break;
        case Registers.ALGSEL when (value & ~(ToKeyStore | ToAes)) == 0: algorithm = value; break;
        case Registers.SWRESET: Reset(); break;
        case Registers.IRQTYPE: interruptType = value & 1; break;
        case Registers.IRQEN:
            status &= ~(Disabled & value);
            enabled = value & 3;
            break;
        case Registers.IRQCLR: status &= ~value; break;
        case Registers.IRQSET: status |= value & 3; break;
        default: Unmodelled(offset); break;
        }
        StartTransfer();
        Update();
    }

    // The chip sets this, to 0 while the clock is stopped. Work in hand waits for the clock.
    public double ClockHz
    {
        get => clockHz;
        set
        {
            if(value == clockHz)
            {
                return;
            }
            if(transferred.IsSet)
            {
                cyclesLeft = (transferred.Time - Mote.Now) * clockHz / Ps.Second;
            }
            clockHz = value;
            transferred.At(finish != null && value > 0 ? Mote.Now + Duration(cyclesLeft) : Ps.Never);
            Update();
        }
    }

    public GPIO IRQ { get; } = new();

    // With no clock, an access is a bus fault on the CC26xx. The CC2538's registers can still be read, and Contiki-NG does.
    private Registers Reach(uint offset) =>
        full || clockHz > 0 ? (Registers)offset : throw new MoteFault("used the AES engine while its power or its clock was off");

    private static MoteFault Lacks(string feature) => new($"asked its AES engine for {feature}, which this chip lacks");

    // A transfer starts once the channels that it needs are set up. Its results appear together, at its end.
    private void StartTransfer()
    {
        if(finish != null || !input.IsActive)
        {
            return;
        }
        if(!IsReachable(input) || (output.IsActive && !IsReachable(output)))
        {
            (input.Length, output.Length) = (0, 0);
            status |= BusError | ResultAvailable;
        }
        else if(algorithm == ToKeyStore)
        {
            var keys = Fetch();
            Occupy(keys.Length / 4, () => status |= ResultAvailable | (store.Write(writeAreas, keys) ? 0 : KeyWriteError));
        }
        else if(algorithm == ToAes && key != null)
        {
            cipher ??= new TiAesCipher(key, control, iv, dataBytes, associatedBytes);
            if(output.IsActive || !cipher.GivesOutput)
            {
                var running = cipher;
                var result = running.Take(Fetch());
                var rounds = 6 + key.Length / 4;
                Occupy(running.Operations * (2 + 3 * rounds), () => Deliver(running, result));
                running.Operations = 0;
            }
        }
    }

    private void Occupy(int cycles, Action action)
    {
        finish = action;
        transferred.After(Duration(TransferCycles + cycles));
    }

    private void Deliver(TiAesCipher running, byte[] result)
    {
        var count = (uint)Math.Min(result.Length, output.Length);
        Mote.Bus.WriteBytes(output.Address, result.AsSpan(0, (int)count));
        output.Address += count;
        output.Length -= count;
        if(running.IsComplete)
        {
            (tag, cipher, saved) = (running.Tag(), null, (control & SaveContext) != 0);
            status |= ResultAvailable;
        }
    }

    private void FinishTransfer()
    {
        finish();
        (finish, input.Length) = (null, 0);
        status |= InputDone;
        Update();
    }

    private byte[] Fetch() => Mote.Bus.ReadBytes(input.Address, (int)input.Length);

    private bool IsReachable(Channel channel) => Mote.Bus.Find(channel.Address, (int)channel.Length)?.Bytes != null;

    private void Update()
    {
        IRQ.Set((status & enabled) != 0);
        Mote.Power.Accelerator = clockHz == 0 ? Ledger.Off : finish == null ? "idle" : "busy";
    }

    private long Duration(double cycles) => (long)(cycles * Ps.Second / clockHz);

    // IRQSTAT shows the two interrupt outputs, and one that IRQEN disables stays at 0 (TI's hw_aes.h): what happens
    // meanwhile is forgotten. With neither enabled both show here, since stored firmware polls them that way.
    private uint Disabled => enabled == 0 ? 0 : (ResultAvailable | InputDone) & ~enabled;

    private readonly bool full;
    private readonly Alarm transferred;
    private readonly TiAesKeyStore store = new();
    private readonly byte[] iv = new byte[TiAesCipher.BlockBytes];
    private byte[] key, tag = new byte[TiAesCipher.BlockBytes];
    private TiAesCipher cipher;
    private Channel input, output;
    // What the transfer in hand does at its end, or null.
    private Action finish;
    private double clockHz, cyclesLeft;
    private long keyReady;
    private uint algorithm, writeAreas, control, dataBytes, associatedBytes, status, enabled, interruptType;
    private bool saved;

    // Both are assumed: to fill and drain the DMA's pipeline, and to move a key from the store to the core.
    private const int TransferCycles = 20, KeyReadCycles = 8;
    private const uint ToKeyStore = 1, ToAes = 2, SaveContext = 1 << 29;
    private const uint ResultAvailable = 1, InputDone = 2, KeyReadError = 1 << 29, KeyWriteError = 1 << 30, BusError = 1u << 31;

    private struct Channel
    {
        public readonly bool IsActive => (Control & 1) != 0 && Length > 0;

        public uint Control, Address, Length;
    }

    private enum Registers : uint
    {
        DMACH0CTL = 0x000,
        DMACH0EXTADDR = 0x004,
        DMACH0LEN = 0x00C,
        DMASTAT = 0x018,
        DMACH1CTL = 0x020,
        DMACH1EXTADDR = 0x024,
        DMACH1LEN = 0x02C,
        KEYWRITEAREA = 0x400,
        KEYWRITTENAREA = 0x404,
        KEYSIZE = 0x408,
        KEYREADAREA = 0x40C,
        AESIV0 = 0x540,
        AESIV3 = 0x54C,
        AESCTL = 0x550,
        AESDATALEN0 = 0x554,
        AESDATALEN1 = 0x558,
        AESAUTHLEN = 0x55C,
        AESTAGOUT0 = 0x570,
        AESTAGOUT3 = 0x57C,
        ALGSEL = 0x700,
        SWRESET = 0x740,
        IRQTYPE = 0x780,
        IRQEN = 0x784,
        IRQCLR = 0x788,
        IRQSET = 0x78C,
        IRQSTAT = 0x790,
    }
}
