using static Antmicro.Renode.Peripherals.Motewatt.Cc26xxRfField;

namespace Antmicro.Renode.Peripherals.Motewatt;

// The fields of the IEEE 802.15.4 commands, by the names in TI's ieee_cmd.h.
internal static class Cc26xxIeeeLayouts
{
    // frameFiltOpt
    public static readonly Cc26xxField frameFiltEn = new(0), frameFiltStop = new(1), autoAckEn = new(2);
    public static readonly Cc26xxField defaultPend = new(5);

    // ccaInfo
    public static readonly Cc26xxField ccaState = new(0, 2), ccaEnergy = new(2, 2), ccaCorr = new(4, 2);
    public static readonly Cc26xxField ccaSync = new(6);

    // The byte that holds a received frame's correlation value
    public const int bIgnore = 1 << 6, bCrcErr = 1 << 7;

    public static class Rx
    {
        public static readonly Cc26xxRfField channel = Byte(14);
        public static readonly Cc26xxRfField bAutoFlushCrc = Byte(15).Part(0), bAutoFlushIgn = Byte(15).Part(1);
        public static readonly Cc26xxRfField bIncludePhyHdr = Byte(15).Part(2), bIncludeCrc = Byte(15).Part(3);
        public static readonly Cc26xxRfField bAppendRssi = Byte(15).Part(4), bAppendCorrCrc = Byte(15).Part(5);
        public static readonly Cc26xxRfField bAppendSrcInd = Byte(15).Part(6), bAppendTimestamp = Byte(15).Part(7);
        public static readonly Cc26xxRfField pRxQ = Word(16), pOutput = Word(20);
        public static readonly Cc26xxRfField frameFiltOpt = Half(24), frameTypes = Byte(26);
        public static readonly Cc26xxRfField localExtAddrLow = Word(40), localExtAddrHigh = Word(44);
        public static readonly Cc26xxRfField localShortAddr = Half(48), localPanID = Half(50);
        public static readonly Cc26xxRfTrigger endTrigger = new(55, 56);
    }

    public static class RxOutput
    {
        // nRxBeacon, nRxData, nRxAck, nRxMacCmd or nRxReserved
        public static Cc26xxRfField CounterOf(int frameType) => Byte(1 + (uint)Math.Min(frameType, 4));

        public static readonly Cc26xxRfField nTxAck = Byte(0), nRxNok = Byte(6), nRxIgnored = Byte(7);
        public static readonly Cc26xxRfField nRxBufFull = Byte(8);
    }

    public static class Tx
    {
        public static readonly Cc26xxRfField bIncludePhyHdr = Byte(14).Part(0), bIncludeCrc = Byte(14).Part(1);
        public static readonly Cc26xxRfField payloadLen = Byte(15), pPayload = Word(16), timeStamp = Word(20);
    }

    public static class ModFilt
    {
        public static readonly Cc26xxRfField newFrameFiltOpt = Half(2), newFrameTypes = Byte(4);
    }

    public static class CcaReq
    {
        public static readonly Cc26xxRfField currentRssi = Byte(2), maxRssi = Byte(3), ccaInfo = Byte(4);
    }
}
