namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The bits of RFCPEIFG (TI's rf_mailbox.h).
[Flags]
public enum Cc26xxRfEvents : uint
{
    CommandDone = 1 << 0,
    LastCommandDone = 1 << 1,
    ForegroundDone = 1 << 2,
    LastForegroundDone = 1 << 3,
    TxDone = 1 << 4,
    TxAck = 1 << 5,
    RxOk = 1 << 16,
    RxNok = 1 << 17,
    RxIgnored = 1 << 18,
    RxBufferFull = 1 << 22,
    RxEntryDone = 1 << 23,
    RxAborted = 1 << 26,
    ModulesUnlocked = 1 << 29,
    BootDone = 1 << 30,
}
