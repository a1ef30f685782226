using static Antmicro.Renode.Peripherals.Motes.Cc26xx.Cc26xxRfField;

namespace Antmicro.Renode.Peripherals.Motes.Cc26xx;

// The fields of the IEEE 802.15.4 commands, by the names in TI's ieee_cmd.h.
internal static class Cc26xxIeeeLayouts
{
    // frameFiltOpt
    public static readonly Cc26xxField frameFiltEn = new(0), frameFiltStop = new(1), autoAckEn = new(2);
    public static readonly Cc26xxField slottedAckEn = new(3), autoPendEn = new(4), defaultPend = new(5);
    public static readonly Cc26xxField bPendDataReqOnly = new(6), bPanCoord = new(7), maxFrameVersion = new(8, 2);
    public static readonly Cc26xxField fcfReservedMask = new(10, 3), modifyFtFilter = new(13, 2);
    public static readonly Cc26xxField bStrictLenFilter = new(15);

    // ccaOpt
    public static readonly Cc26xxField ccaEnEnergy = new(0), ccaEnCorr = new(1), ccaEnSync = new(2);
    public static readonly Cc26xxField ccaCorrOp = new(3), ccaSyncOp = new(4);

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
        public static readonly Cc26xxRfField ccaOpt = Byte(27), ccaRssiThr = Byte(28);
        public static readonly Cc26xxRfField numExtEntries = Byte(30), numShortEntries = Byte(31);
        public static readonly Cc26xxRfField pExtEntryList = Word(32), pShortEntryList = Word(36);
        public static readonly Cc26xxRfField localExtAddrLow = Word(40), localExtAddrHigh = Word(44);
        public static readonly Cc26xxRfField localShortAddr = Half(48), localPanID = Half(50);
        public static readonly Cc26xxRfTrigger endTrigger = new(55, 56);
    }

    public static class RxOutput
    {
        // nRxBeacon, nRxData, nRxAck, nRxMacCmd or nRxReserved
        public static Cc26xxRfField CounterOf(int frameType) => Byte(1 + (uint)Math.Min(frameType, 4));

        public static readonly Cc26xxRfField nTxAck = Byte(0), nRxNok = Byte(6), nRxIgnored = Byte(7);
        public static readonly Cc26xxRfField nRxBufFull = Byte(8), lastRssi = Byte(9), maxRssi = Byte(10);
        public static readonly Cc26xxRfField beaconTimeStamp = Word(12);
    }

    public static class Tx
    {
        public static readonly Cc26xxRfField bIncludePhyHdr = Byte(14).Part(0), bIncludeCrc = Byte(14).Part(1);
        public static readonly Cc26xxRfField payloadLenMsb = Byte(14).Part(3, 5);
        public static readonly Cc26xxRfField payloadLen = Byte(15), pPayload = Word(16), timeStamp = Word(20);
    }

    public static class Csma
    {
        public static readonly Cc26xxRfField macMaxBE = Byte(16), macMaxCSMABackoffs = Byte(17);
        public static readonly Cc26xxRfField initCW = Byte(18).Part(0, 5), bSlotted = Byte(18).Part(5);
        public static readonly Cc26xxRfField rxOffMode = Byte(18).Part(6, 2);
        public static readonly Cc26xxRfField NB = Byte(19), BE = Byte(20), remainingPeriods = Byte(21);
        public static readonly Cc26xxRfField lastRssi = Byte(22), lastTimeStamp = Word(24);
        public static readonly Cc26xxRfTrigger endTrigger = new(23, 28);
    }

    public static class RxAck
    {
        public static readonly Cc26xxRfField seqNo = Byte(14);
        public static readonly Cc26xxRfTrigger endTrigger = new(15, 16);
    }

    public static class ModCca
    {
        public static readonly Cc26xxRfField newCcaOpt = Byte(2), newCcaRssiThr = Byte(3);
    }

    public static class ModSrcMatch
    {
        public static readonly Cc26xxRfField bEnable = Byte(2).Part(0), srcPend = Byte(2).Part(1);
        public static readonly Cc26xxRfField entryType = Byte(2).Part(2), entryNo = Byte(3);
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
