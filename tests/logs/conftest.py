import pytest

from motewatt.producing.logs.log import LogOptions, read_log


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads lines, text or bytes as a log of a board that ticks at 32768 Hz."""
    path = tmp_path_factory.mktemp("logs") / "mote.log"

    def read(content, **options):
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(path, LogOptions({"contiki": 32768, "motewatt": 32768}, **options))

    return read
