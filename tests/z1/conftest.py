import pytest

from motewatt.errors import ToolError
from motewatt.producing.engines import open_engine


@pytest.fixture(scope="session")
def cooja():
    """The user's own Cooja. CI has none."""
    try:
        engine = open_engine("cooja")
    except ToolError as error:
        pytest.skip(str(error))
    yield engine
    engine.close()
