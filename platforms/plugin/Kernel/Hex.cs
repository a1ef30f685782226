using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.Motes.Kernel;

// Bytes in a Monitor command.
public static class Hex
{
    // Any other exception than a recoverable one would end Renode.
    public static byte[] Bytes(string hex) => hex.Length % 2 == 0 && hex.All(char.IsAsciiHexDigit)
        ? Convert.FromHexString(hex)
        : throw new RecoverableException($"'{hex}' is not bytes in hex, such as \"6f6b\".");
}
