using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRfField;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The fields of the commands that every mode has, by the names in TI's rf_common_cmd.h.
internal static class Cc26xxCommonLayouts
{
    // What every radio operation begins with.
    public static class RadioOp
    {
        public static readonly Cc26xxRfField commandNo = Half(0), protocol = Half(0).Part(12, 4);
        public static readonly Cc26xxRfField status = Half(2), pNextOp = Word(4);
        public static readonly Cc26xxRfTrigger startTrigger = new(12, 8);
        public static readonly Cc26xxRfField rule = Byte(13).Part(0, 4), nSkip = Byte(13).Part(4, 4);
    }

    public static class RadioSetup
    {
        public static readonly Cc26xxRfField mode = Byte(14), txPower = Half(18);
    }

    public static class Fs
    {
        public static readonly Cc26xxRfField frequency = Half(14), fractFreq = Half(16);
    }

    public static class SyncRat
    {
        public static readonly Cc26xxRfField rat0 = Word(16);
    }

    public static class Count
    {
        public static readonly Cc26xxRfField counter = Half(14), pNextOpIfOk = Word(16);
    }

    public static class SetTxPower
    {
        public static readonly Cc26xxRfField txPower = Half(2);
    }
}
