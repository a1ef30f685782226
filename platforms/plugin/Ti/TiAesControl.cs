namespace Antmicro.Renode.Peripherals.Motewatt;

// The bits of the AES engine's AESCTL register, which its registers and its cipher both read.
internal static class TiAesControl
{
    public const uint OUTPUT_RDY = 1 << 0;
    public const uint INPUT_RDY = 1 << 1;
    public const uint DIR = 1 << 2;
    public const uint KEY_SIZE = 3 << 3;
    public const uint CBC = 1 << 5;
    public const uint CTR = 1 << 6;
    public const uint CTR_WIDTH = 3 << 7;
    public const uint CBC_MAC = 1 << 15;
    public const uint GCM = 3 << 16;
    public const uint CCM = 1 << 18;
    public const uint CCM_L = 7 << 19;
    public const uint CCM_M = 7 << 22;
    public const uint SAVE_CONTEXT = 1 << 29;
    public const uint SAVED_CONTEXT_RDY = 1 << 30;
    public const uint CONTEXT_RDY = 1u << 31;
}
