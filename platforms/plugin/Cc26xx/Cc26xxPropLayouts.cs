using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRfField;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The fields of the proprietary-mode commands, by the names in TI's rf_prop_cmd.h.
internal static class Cc26xxPropLayouts
{
    // The status byte behind a received packet, and the values of its result
    public static readonly Cc26xxField addressInd = new(0, 5), syncWordId = new(5), result = new(6, 2);
    public const uint Received = 0, CrcError = 1, Ignored = 2;

    public static class Setup
    {
        public static readonly Cc26xxRfField preScale = Word(16).Part(0, 4), rateWord = Word(16).Part(8, 21);
        public static readonly Cc26xxRfField nPreamBytes = Byte(21).Part(0, 6), nSwBits = Half(22).Part(0, 6);
        public static readonly Cc26xxRfField fecMode = Half(22).Part(8, 4), whitenMode = Half(22).Part(13, 3);
        public static readonly Cc26xxRfField bitOrderAndPolarity = Half(22).Part(6, 2), txPower = Half(26);
    }

    // Of every command that sends or receives. The advanced ones have no bVarLen and no bChkAddress.
    public static class PktConf
    {
        public static readonly Cc26xxRfField bFsOff = Byte(14).Part(0);
        public static readonly Cc26xxRfField bRepeatOk = Byte(14).Part(1), bRepeatNok = Byte(14).Part(2);
        public static readonly Cc26xxRfField bUseCrc = Byte(14).Part(3), bVarLen = Byte(14).Part(4);
        public static readonly Cc26xxRfField bChkAddress = Byte(14).Part(5);
        public static readonly Cc26xxRfField endType = Byte(14).Part(6), filterOp = Byte(14).Part(7);
    }

    // Of every command that receives.
    public static class RxConf
    {
        public static readonly Cc26xxRfField bAutoFlushIgnored = Byte(15).Part(0), bAutoFlushCrcErr = Byte(15).Part(1);
        public static readonly Cc26xxRfField bIncludeHdr = Byte(15).Part(3), bIncludeCrc = Byte(15).Part(4);
        public static readonly Cc26xxRfField bAppendRssi = Byte(15).Part(5), bAppendTimestamp = Byte(15).Part(6);
        public static readonly Cc26xxRfField bAppendStatus = Byte(15).Part(7);
    }

    public static class Tx
    {
        public static readonly Cc26xxRfField pktLen = Byte(15), syncWord = Word(16), pPkt = Word(20);
    }

    public static class TxAdv
    {
        public static readonly Cc26xxRfField numHdrBits = Byte(15), pktLen = Half(16), bExtTxTrig = Byte(18).Part(0);
        public static readonly Cc26xxRfTrigger preTrigger = new(19, 20);
        public static readonly Cc26xxRfField syncWord = Word(24), pPkt = Word(28);
    }

    public static class Rx
    {
        public static readonly Cc26xxRfField syncWord = Word(16);
        public static readonly Cc26xxRfField maxPktLen = Byte(20), address0 = Byte(21), address1 = Byte(22);
        public static readonly Cc26xxRfTrigger endTrigger = new(23, 24);
        public static readonly Cc26xxRfField pQueue = Word(28), pOutput = Word(32);

        // Where CMD_PROP_RX_SNIFF goes on with its carrier sense.
        public const uint Sniff = 36;
    }

    public static class RxAdv
    {
        public static readonly Cc26xxRfField syncWord0 = Word(16), syncWord1 = Word(20);
        public static readonly Cc26xxRfField maxPktLen = Half(24), numHdrBits = Half(26).Part(0, 6);
        public static readonly Cc26xxRfField lenPos = Half(26).Part(6, 5), numLenBits = Half(26).Part(11, 5);
        public static readonly Cc26xxRfField addrType = Half(28).Part(0), addrSize = Half(28).Part(1, 5);
        public static readonly Cc26xxRfField addrPos = Half(28).Part(6, 5), numAddr = Half(28).Part(11, 5);
        public static readonly Cc26xxRfField lenOffset = Byte(30);
        public static readonly Cc26xxRfTrigger endTrigger = new(31, 32);
        public static readonly Cc26xxRfField pAddr = Word(36), pQueue = Word(40), pOutput = Word(44);

        // Where CMD_PROP_RX_ADV_SNIFF goes on with its carrier sense.
        public const uint Sniff = 48;
    }

    public static class PropCs
    {
        public static readonly Cc26xxRfField bFsOffIdle = Byte(14).Part(0), bFsOffBusy = Byte(14).Part(1);

        public const uint Settings = 16;
    }

    // rfc_carrierSense_t, which is a part of three commands.
    public static class Cs
    {
        public static Cc26xxRfTrigger EndTrigger(uint start) => new(start + 7, start + 8);

        public static readonly Cc26xxRfField bEnaRssi = Byte(0).Part(0), bEnaCorr = Byte(0).Part(1);
        public static readonly Cc26xxRfField operation = Byte(0).Part(2), busyOp = Byte(0).Part(3);
        public static readonly Cc26xxRfField idleOp = Byte(0).Part(4), timeoutRes = Byte(0).Part(5);
        public static readonly Cc26xxRfField rssiThr = Byte(1), numRssiIdle = Byte(2), numRssiBusy = Byte(3);
        public static readonly Cc26xxRfField corrPeriod = Half(4);
    }

    public static class RxOutput
    {
        public static readonly Cc26xxRfField nRxOk = Half(0), nRxNok = Half(2), nRxIgnored = Byte(4);
        public static readonly Cc26xxRfField nRxStopped = Byte(5), nRxBufFull = Byte(6);
        public static readonly Cc26xxRfField lastRssi = Byte(7), timeStamp = Word(8);
    }
}
